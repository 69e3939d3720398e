//! What is changed in a motion on its way out, if that is asked for.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3};

use super::{Export, Take};
use crate::Result;
use crate::error::bail;
use crate::eval::{BakedClip, CompiledRig, Mirror, Stage, clean, move_figure, pose_at, t_pose_frames};
use crate::math::{Axis, SignedAxis, Transform};
use crate::rig::{BodyPart, Clip, Edits, Gap, JointKind, JointRole, NoteKind, Placement, Report, Rig, frame_at};

/// What an export changes. By default, nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Changes {
    /// Resamples to this many frames a second.
    pub fps: Option<f64>,
    /// Converts to this up axis. A GLB always has Y.
    pub up: Option<Axis>,
    /// Converts to a unit of this many metres. A GLB is always in metres.
    pub unit: Option<f64>,
    /// Swaps left and right.
    pub mirrors: bool,
    /// Starts the figure over the origin, facing as it does at rest.
    pub recenters: bool,
    /// Takes out jumps, stands the clip on the floor, and pins planted feet.
    pub cleans: bool,
    /// Gives a robot's `.npy` or `.csv` one MuJoCo `qpos` a row, in place of positions.
    pub as_qpos: bool,
}

impl Changes {
    pub(crate) fn check(&self) -> Result<()> {
        if self.fps.is_some_and(|fps| !crate::formats::RATES.contains(&fps)) {
            bail!("--fps takes a number from 0.01 to 100000");
        }
        if self.unit.is_some_and(|unit| !(unit.is_normal() && unit > 0.0)) {
            bail!("--out-unit takes a length above 0");
        }
        if self.as_qpos && (self.up.is_some() || self.unit.is_some()) {
            bail!("--qpos is in the robot's own axes and units, so it takes no --out-up or --out-unit");
        }
        Ok(())
    }

    pub(crate) fn touches_motion(&self) -> bool {
        self.fps.is_some() || self.mirrors || self.recenters || self.cleans
    }
}

impl Export {
    /// The same export with its take changed and, if the format `holds_other_clips`, those too.
    pub(crate) fn with_motion_changed(
        &self,
        changes: Changes,
        stage: Stage,
        holds_other_clips: bool,
        report: &mut Report,
    ) -> Result<Self> {
        let mut export = Self { edits: Edits::new(), ..self.clone() };
        let Some(own) = &self.take.clip else {
            report.note(NoteKind::Numbers, "There is no motion to resample, mirror, recenter or clean.");
            return Ok(self.clone());
        };
        let changed = Arc::new(self.changed_clip(own, &self.take, changes, stage, report)?);
        export.take = Take::whole(Some(changed.clone()));
        for clip in &mut export.asset.clips {
            if self.take.is_of(clip) {
                *clip = changed.clone();
            } else if holds_other_clips && self.with_other_clips && clip.has_motion() {
                self.progress.check()?;
                *clip = Arc::new(self.changed_clip(clip, &Take::whole(Some(clip.clone())), changes, stage, report)?);
            }
        }
        Ok(export)
    }

    fn changed_clip(
        &self,
        clip: &Clip,
        take: &Take,
        changes: Changes,
        stage: Stage,
        report: &mut Report,
    ) -> Result<Clip> {
        let rig = &*self.asset.rig;
        let mut baked = BakedClip::of(rig, clip, &self.edits, take.start, clip.fps, take.frames)?;
        let mut gaps = resampled_gaps(&clip.gaps, clip.fps, take.start, clip.fps, take.frames);
        if changes.cleans {
            clean(rig, stage, &mut baked, report)?;
        }
        if changes.mirrors {
            mirror(rig, clip, stage.placement.up.vector(), &mut baked, &mut gaps)?;
        }
        if changes.recenters {
            recenter(rig, stage, &mut baked, report);
        }
        if let Some(fps) = changes.fps {
            let frames = frame_at((take.frames - 1) as f64 / clip.fps, fps).saturating_add(1);
            baked = BakedClip::of(rig, &baked.to_clip(rig, ""), &Edits::new(), 0.0, fps, frames)?;
            gaps = resampled_gaps(&gaps, clip.fps, 0.0, fps, frames);
        }
        Ok(Clip { gaps, origin: clip.origin.clone(), ..baked.to_clip(rig, &clip.name) })
    }

    /// The same export in other axes and units.
    pub(crate) fn converted(mut self, changes: Changes) -> Self {
        let old = self.placement;
        let new = Placement {
            up: changes.up.map_or(old.up, SignedAxis::from),
            unit: changes.unit.unwrap_or(old.unit),
            ..old
        };
        if new == old {
            return self;
        }
        let [[old_turn, _], [new_turn, _]] = [old, new].map(|placement| placement.transforms());
        let mut transforms = vec![Transform::Scale(DVec3::splat(old.unit / new.unit))];
        if let Transform::Rotate { axis, degrees } = new_turn {
            transforms.push(Transform::Rotate { axis, degrees: -degrees });
        }
        transforms.push(old_turn);
        self.asset.rig = Arc::new(Arc::unwrap_or_clone(self.asset.rig).behind(&transforms));
        // A BVH's own channels are in its own axes.
        self.asset.channels = None;
        Self { placement: new, ..self }
    }
}

/// Those of the `frames` from the time `start` on, at `fps`. A frame that blends a missing one is missing too.
fn resampled_gaps(gaps: &[Gap], old_fps: f64, start: f64, fps: f64, frames: usize) -> Vec<Gap> {
    /// Of a frame.
    const ROUNDING: f64 = 1e-3;
    let in_new_frames = |old_frame: f64| (old_frame / old_fps - start) * fps;
    let resampled = gaps.iter().map(|gap| {
        let first = (in_new_frames(gap.frames.start as f64 - 1.0) + ROUNDING).floor() + 1.0;
        let end = (in_new_frames(gap.frames.end as f64) - ROUNDING).ceil();
        Gap { node: gap.node, frames: first as usize..frames.min(end as usize) }
    });
    resampled.filter(|gap| !gap.frames.is_empty()).collect()
}

fn mirror(rig: &Rig, clip: &Clip, up: DVec3, baked: &mut BakedClip, gaps: &mut [Gap]) -> Result<()> {
    let Some(mirror) = Mirror::new(rig) else { bail!("--mirror needs a figure with a left and a right") };
    let mut is_moved = vec![false; rig.nodes().len()];
    for joint in clip.tracks.iter().filter(|track| clip.moves(track)).flat_map(|track| track.joints()) {
        let own = &rig.joints()[joint];
        if own.kind == JointKind::Slide && own.role == JointRole::Offset {
            is_moved[rig.owner(joint)] = true;
            is_moved[mirror.twin_of(rig.owner(joint))] = true;
        }
    }
    // The rest pose may lie down or lean, and its mirror with it.
    let upright = DAffine3::from_quat(DQuat::from_rotation_arc((mirror.reflection * up).normalize(), up));
    for frame in 0..baked.frames {
        let mut pose = mirror.apply_to_frame(&baked.pose(frame), &is_moved)?;
        if upright != DAffine3::IDENTITY {
            move_figure(rig, upright, &mut pose);
            crate::eval::turn_the_short_way(rig, &mut pose, &baked.pose(frame.saturating_sub(1)));
        }
        baked.set_pose(frame, &pose);
    }
    for gap in gaps.iter_mut() {
        gap.node = mirror.twin_of(gap.node);
    }
    gaps.sort_by_key(|gap| gap.node);
    Ok(())
}

fn recenter(rig: &Rig, stage: Stage, baked: &mut BakedClip, report: &mut Report) {
    let centre = rig.body().hips().filter(|_| !rig.has_markers()).unwrap_or(stage.anchor);
    if !rig.lineage(centre).any(|node| rig.nodes()[node].has_free_position()) {
        report.note(NoteKind::Numbers, "The figure cannot travel, so it is not recentered.");
        return;
    }
    let (compiled, up) = (CompiledRig::new(rig), stage.placement.up.vector());
    let first = compiled.worlds(&baked.pose(t_pose_frames(rig, &baked.to_clip(rig, ""))), DAffine3::IDENTITY);
    let leftward = |worlds: &[DAffine3]| {
        let [left, right] = rig.body().bone_pair(BodyPart::Thigh).filter(|_| !rig.has_markers())?;
        (worlds[left].translation - worlds[right].translation).reject_from_normalized(up).try_normalize()
    };
    let at_rest = leftward(&compiled.worlds(&pose_at(rig, None, &Edits::new()), DAffine3::IDENTITY));
    let mut turn = DQuat::IDENTITY;
    if let Some((now, at_rest)) = leftward(&first).zip(at_rest).filter(|_| stage.floor.is_some()) {
        let index = at_rest.abs().max_position();
        let wanted = DVec3::AXES[index] * at_rest[index].signum();
        turn = DQuat::from_axis_angle(up, now.cross(wanted).dot(up).atan2(now.dot(wanted)));
    } else {
        report.note(NoteKind::Numbers, "The figure has no hips that show its front, so it is moved but not turned.");
    }
    let motion =
        DAffine3::from_quat(turn) * DAffine3::from_translation(-first[centre].translation.reject_from_normalized(up));
    let mut before = None;
    for frame in 0..baked.frames {
        let mut pose = baked.pose(frame);
        move_figure(rig, motion, &mut pose);
        crate::eval::turn_the_short_way(rig, &mut pose, before.get_or_insert_with(|| baked.pose(frame)));
        baked.set_pose(frame, &pose);
        before = Some(pose);
    }
}
