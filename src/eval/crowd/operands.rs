//! The driven steps that a clip moves. Each is an *operand* of the kernel: four numbers that vary with time.

use std::sync::Arc;

use glam::DVec4;

use crate::eval::sample::{Moment, finish_pose, pose_at};
use crate::eval::steps::DriveValue;
use crate::rig::{Clip, Drive, Edits, Rig, Step};

pub(super) struct Operand {
    pub drive: Drive,
    /// The free joints that decide it: its own, or the leaders that they follow.
    pub leaders: Vec<usize>,
    /// The clip's tracks for those joints. With a clip, there is at least one.
    pub tracks: Vec<usize>,
}

pub(super) struct Operands {
    pub rig: Arc<Rig>,
    pub clip: Option<Arc<Clip>>,
    /// In the order of the rig's steps.
    pub list: Vec<Operand>,
}

impl Operands {
    pub fn new(rig: Arc<Rig>, clip: Option<Arc<Clip>>) -> Self {
        let list = clip.as_deref().map_or_else(Vec::new, |clip| moving_steps(&rig, clip));
        Self { rig, clip, list }
    }

    /// For poses that come from no clip, so that any step may move.
    pub fn of_every_step(rig: Arc<Rig>) -> Self {
        let drives = rig.nodes().iter().flat_map(|node| &node.steps).filter_map(Step::drive);
        let list =
            drives.map(|&drive| Operand { drive, leaders: drive.joints().collect(), tracks: Vec::new() }).collect();
        Self { rig, clip: None, list }
    }

    /// An operand's value: a quaternion, or a vector and 0. `pose` is scratch that starts as the clip's first pose.
    pub fn value(&self, operand: &Operand, time: f64, edits: &Edits, pose: &mut [f64]) -> DVec4 {
        if let Some(clip) = &self.clip {
            let moment = Moment { clip, time };
            let first_track = &clip.tracks[operand.tracks[0]];
            let joints = operand.drive.joints();
            let is_one_track = joints == first_track.joints() && edits.range(joints).next().is_none();
            if is_one_track && let Some(rotation) = moment.rotation(first_track) {
                return rotation.into();
            }
            for &track in &operand.tracks {
                moment.sample(&clip.tracks[track], pose);
            }
        }
        finish_pose(&self.rig, edits, pose);
        match DriveValue::of(&operand.drive, pose, self.rig.angle_unit()) {
            DriveValue::Turn(rotation) => rotation.into(),
            DriveValue::Move(vector) | DriveValue::Stretch(vector) => vector.extend(0.0),
        }
    }

    pub fn first_pose(&self, edits: &Edits) -> Vec<f64> {
        pose_at(&self.rig, self.clip.as_deref().map(|clip| Moment { clip, time: 0.0 }), edits)
    }
}

fn moving_steps(rig: &Rig, clip: &Clip) -> Vec<Operand> {
    let mut track_of = vec![None; rig.joints().len()];
    for (index, track) in clip.tracks.iter().enumerate() {
        track_of[track.joints()].fill(Some(index));
    }
    let mut leader_of: Vec<usize> = (0..rig.joints().len()).collect();
    for &(joint, follows) in rig.followers() {
        leader_of[joint] = leader_of[follows.leader];
    }
    let mut operands = Vec::new();
    for &drive in rig.nodes().iter().flat_map(|node| &node.steps).filter_map(Step::drive) {
        let leaders = leader_of[drive.joints()].to_vec();
        let mut tracks: Vec<usize> = leaders.iter().filter_map(|&joint| track_of[joint]).collect();
        tracks.dedup();
        if tracks.iter().any(|&track| clip.moves(&clip.tracks[track])) {
            operands.push(Operand { drive, leaders, tracks });
        }
    }
    operands
}
