//! The driven steps that a clip moves. Each is an *operand* of the kernel: four numbers that vary with time.

use std::ops::Range;
use std::sync::Arc;

use glam::DVec4;

use crate::eval::compiled::DriveValue;
use crate::eval::sample::{Moment, finish_pose};
use crate::rig::{Clip, Drive, Edits, Rig, Step};

pub(super) struct Operand {
    pub drive: Drive,
    /// The joints that decide it: its own, or the leaders that they follow.
    pub sources: Vec<usize>,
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
        let mut track_of = vec![None; rig.joints().len()];
        for (index, track) in clip.iter().flat_map(|clip| clip.tracks.iter().enumerate()) {
            track_of[track.joints()].fill(Some(index));
        }
        let mut source_of: Vec<usize> = (0..rig.joints().len()).collect();
        for &(joint, follows) in rig.followers() {
            source_of[joint] = source_of[follows.leader];
        }
        let drives = rig.nodes().iter().flat_map(|node| &node.steps).filter_map(Step::drive);
        let list = drives.filter_map(|&drive| {
            let sources = source_of[drive.joints()].to_vec();
            let mut tracks: Vec<usize> = sources.iter().filter_map(|&joint| track_of[joint]).collect();
            tracks.dedup();
            let moves = |clip: &Arc<Clip>| tracks.iter().any(|&track| clip.moves(&clip.tracks[track]));
            clip.as_ref().is_some_and(moves).then_some(Operand { drive, sources, tracks })
        });
        Self { list: list.collect(), rig, clip }
    }

    /// An operand's value: a quaternion, or a vector and 0. `pose` is scratch that starts as the clip's first pose.
    pub fn value(&self, operand: &Operand, time: f64, edits: &Edits, pose: &mut [f64]) -> DVec4 {
        if let Some(clip) = &self.clip {
            let moment = Moment { clip, time };
            let first = &clip.tracks[operand.tracks[0]];
            let whole = |joints: Range<usize>| joints == first.joints() && edits.range(joints).next().is_none();
            if whole(operand.drive.joints())
                && let Some(rotation) = moment.rotation(first)
            {
                return rotation.into();
            }
            operand.tracks.iter().for_each(|&track| moment.sample(&clip.tracks[track], pose));
        }
        finish_pose(&self.rig, edits, pose);
        match DriveValue::of(&operand.drive, pose, self.rig.angle_unit()) {
            DriveValue::Turn(rotation) => rotation.into(),
            DriveValue::Move(vector) | DriveValue::Stretch(vector) => vector.extend(0.0),
        }
    }

    pub fn first_pose(&self, edits: &Edits) -> Vec<f64> {
        crate::eval::pose_at(&self.rig, self.clip.as_deref().map(|clip| Moment { clip, time: 0.0 }), edits)
    }
}
