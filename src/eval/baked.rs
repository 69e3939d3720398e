//! A clip as a pose for each frame, which can be changed frame by frame.

use glam::{DAffine3, DVec3};

use super::aim::{aim_node, shift_node, turn_the_short_way};
use super::sample::rest_pose;
use super::steps::{drives, node_world, parent_world};
use super::{Moment, sample_into};
use crate::Result;
use crate::error::bail;
use crate::math::{nearest_turn, without_scale};
use crate::rig::{AngleUnit, Clip, Drive, Edits, Rig, Table, Track};

/// Frames times joints. The table would take 2 GB.
const MOST_NUMBERS: usize = crate::limits::MAX_ARRAY_NUMBERS;

/// Joint `n` is in column `n`.
#[derive(Clone)]
pub struct BakedClip {
    pub fps: f64,
    pub frames: usize,
    pub table: Table,
}

impl BakedClip {
    /// With room for so many frames, and none yet.
    pub fn empty(rig: &Rig, fps: f64, frames: usize) -> Result<Self> {
        let columns = rig.joints().len();
        if frames.saturating_mul(columns.max(1)) > MOST_NUMBERS {
            bail!(kind: PastLimit, "{frames} frames of {columns} joints are past the limit of {}", crate::limits::ARRAY_LIMIT_IN_WORDS);
        }
        Ok(Self { fps, frames: 0, table: Table { columns, values: Vec::with_capacity(columns * frames) } })
    }

    /// So many frames of `clip` from the time `start` on. No angle jumps by a whole turn between them.
    pub fn of(rig: &Rig, clip: &Clip, edits: &Edits, start: f64, fps: f64, frames: usize) -> Result<Self> {
        let mut baked = Self::empty(rig, fps, frames)?;
        let mut pose = rest_pose(rig);
        let mut before = None;
        for frame in 0..frames {
            sample_into(rig, Some(Moment { clip, time: start + frame as f64 / fps }), edits, &mut pose);
            let before = before.get_or_insert_with(|| pose.clone());
            turn_the_short_way(rig, &mut pose, before);
            for track in &clip.tracks {
                if let Track::Column { joint, wraps: true, .. } = *track {
                    pose[joint] = nearest_turn(pose[joint], before[joint]);
                }
            }
            baked.push(&pose);
            before.clone_from(&pose);
        }
        Ok(baked)
    }

    pub fn push(&mut self, pose: &[f64]) {
        self.table.values.extend(pose.iter().map(|&value| value as f32));
        self.frames += 1;
    }

    pub fn pose(&self, frame: usize) -> Vec<f64> {
        (0..self.table.columns).map(|joint| self.table.get(frame, joint)).collect()
    }

    pub fn set_pose(&mut self, frame: usize, pose: &[f64]) {
        for (stored, &value) in self.table.values[frame * self.table.columns..].iter_mut().zip(pose) {
            *stored = value as f32;
        }
    }

    /// With a track for each joint that is ever away from its rest.
    pub fn to_clip(&self, rig: &Rig, name: &str) -> Clip {
        let rest = |joint: usize| rig.joints()[joint].rest as f32;
        self.to_clip_of(rig, name, |joint| {
            (0..self.frames).any(|frame| self.table.get(frame, joint) as f32 != rest(joint))
        })
    }

    /// With a track for each free joint that `is_wanted`.
    pub fn to_clip_of(&self, rig: &Rig, name: &str, is_wanted: impl Fn(usize) -> bool) -> Clip {
        let is_used = |joint: usize| rig.joints()[joint].follows.is_none() && is_wanted(joint);
        let mut tracks = Vec::new();
        let mut has_track = vec![false; self.table.columns];
        for drive in (0..rig.nodes().len()).flat_map(|node| drives(rig, node)) {
            // An Euler track blends as a rotation, but its table must hold degrees.
            if let Drive::Ball { first, order } = *drive
                && rig.angle_unit() == AngleUnit::Degrees
                && !has_track[first]
                && drive.joints().any(is_used)
            {
                tracks.push(Track::Euler { first, order, columns: [first, first + 1, first + 2] });
                has_track[drive.joints()].fill(true);
            }
        }
        for joint in (0..self.table.columns).filter(|&joint| !has_track[joint] && is_used(joint)) {
            tracks.push(Track::Column { joint, column: joint, wraps: false });
        }
        Clip::captured(name.into(), self.fps, self.frames, self.table.clone(), tracks)
    }
}

/// Moves a whole figure by a rigid `motion`, which is in the file's own axes. The highest nodes that can carry it do.
pub fn move_figure(rig: &Rig, motion: DAffine3, pose: &mut [f64]) {
    /// Of a matrix's entries, as a share of its size.
    const TOLERANCE: f64 = 1e-9;
    let count = rig.nodes().len();
    let (before, mut worlds) = (pose.to_vec(), vec![DAffine3::IDENTITY; count]);
    let mut originals = worlds.clone();
    let mut node = 0;
    while node < count {
        originals[node] = node_world(rig, node, &before, parent_world(rig, node, &originals, DAffine3::IDENTITY));
        let (wanted, world_from_parent) =
            (motion * originals[node], parent_world(rig, node, &worlds, DAffine3::IDENTITY));
        if drives(rig, node).any(|drive| matches!(drive, Drive::Ball { .. })) && motion.matrix3 != glam::DMat3::IDENTITY
        {
            aim_node(rig, node, world_from_parent, without_scale(wanted.matrix3), pose);
        }
        if rig.nodes()[node].has_free_position() {
            let offset: DVec3 = wanted.translation - node_world(rig, node, pose, world_from_parent).translation;
            shift_node(rig, node, world_from_parent, offset, pose);
        }
        worlds[node] = node_world(rig, node, pose, world_from_parent);
        let size = wanted.translation.length() + wanted.matrix3.x_axis.length();
        node = if worlds[node].abs_diff_eq(wanted, TOLERANCE * size) { rig.subtree(node).end } else { node + 1 };
    }
}
