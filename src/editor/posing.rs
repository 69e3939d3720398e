//! The user's joint values.

use std::ops::Range;

use super::Editor;
use crate::eval::{Mirror, sample_poses};
use crate::rig::{AngleUnit, Edits, JointKind, Side, TextFile};
use crate::scene::PosedRig;

impl Editor {
    pub fn edits(&self) -> &Edits {
        &self.document.edits
    }

    pub fn joint_value(&self, joint: usize) -> f64 {
        self.edits().get(&joint).copied().unwrap_or_else(|| self.scene.pose()[joint])
    }

    /// Overrides the clip for this joint until it is reset.
    pub fn set_joint(&mut self, joint: usize, value: f64) {
        if !value.is_finite() {
            return;
        }
        let pins = self.pin_goals(self.rig().owner(joint));
        self.document.edits.insert(joint, value);
        if !pins.is_empty() {
            self.update_scene();
            let mut pose = self.scene.pose().to_vec();
            self.solver().hold(&mut pose, &pins, joint);
            self.adopt_pose(&pose);
        }
    }

    /// Sets each joint that `pose` changes.
    pub(super) fn adopt_pose(&mut self, pose: &[f64]) {
        let changed = |&joint: &usize| (pose[joint] - self.scene.pose()[joint]).abs() > 1e-9;
        self.document.edits.extend(self.scene.rig().free_joints().filter(changed).map(|joint| (joint, pose[joint])));
        self.update_scene();
    }

    pub fn can_mirror(&self) -> bool {
        Mirror::new(self.rig()).is_some()
    }

    /// Mirrors the whole pose or, given a side, copies that side onto the other.
    pub fn mirror(&mut self, from: Option<Side>) {
        self.playback.playing = false;
        self.update_scene();
        if let Some(Ok(pose)) = Mirror::new(self.rig()).map(|mirror| mirror.apply(self.scene.pose(), from)) {
            self.adopt_pose(&pose);
        }
    }

    pub fn reset_nodes(&mut self, nodes: Range<usize>) {
        self.document.edits.retain(|&joint, _| !nodes.contains(&self.scene.rig().owner(joint)));
    }

    pub fn reset_joint(&mut self, joint: usize) {
        self.document.edits.remove(&joint);
    }

    pub fn reset_all_joints(&mut self) {
        self.document.edits.clear();
    }

    /// Takes the values of a pose file or of the command line, which need no saving.
    pub fn load_pose(&mut self, edits: Edits, file: Option<TextFile>) {
        self.document.edits = edits;
        self.mark_pose_saved(file);
    }

    /// The values that reproduce what is on screen: the edits at rest, and every free joint during a clip.
    pub fn pose_to_save(&self) -> Edits {
        if self.playback.clip.is_none() {
            return self.edits().clone();
        }
        self.all_values()
    }

    /// Of the free joints.
    pub fn all_values(&self) -> Edits {
        self.rig().free_joints().map(|joint| (joint, self.joint_value(joint))).collect()
    }

    /// The ends of a joint's slider.
    pub fn slider_range(&self, joint: usize) -> [f64; 2] {
        self.slider_ranges[joint]
    }
}

/// Where a joint has no limit, its slider covers half a turn or the figure's size each way, and all that the clip does.
pub(super) fn slider_ranges(scene: &PosedRig) -> Vec<[f64; 2]> {
    let (rig, animation) = (scene.rig(), scene.animation());
    let poses = sample_poses(rig, animation.clip.as_deref());
    let half_turn = rig.angle_unit().convert(180.0, AngleUnit::Degrees);
    let length = scene.stats().size;
    let parent_scale = |joint: usize| {
        let parent = rig.nodes()[rig.owner(joint)].parent.map(|parent| scene.worlds()[parent].matrix3.x_axis.length());
        parent.filter(|scale| scale.is_normal()).unwrap_or(animation.placement.unit)
    };
    let ranges = rig.joints().iter().enumerate().map(|(index, joint)| {
        let (middle, reach) = match joint.kind {
            JointKind::Hinge | JointKind::Ball => (0.0, half_turn),
            JointKind::Slide => (joint.rest, length / parent_scale(index)),
            JointKind::Scale => (joint.rest, joint.rest.abs().max(1e-3)),
            JointKind::Morph => (0.5, 0.5),
        };
        let seen = poses.iter().map(|pose| pose[index]);
        let (low, high) = (seen.clone().fold(middle - reach, f64::min), seen.fold(middle + reach, f64::max));
        let low = joint.min.unwrap_or(joint.max.map_or(low, |max| low.min(max - reach)));
        [low, joint.max.unwrap_or(high.max(low + reach))]
    });
    ranges.collect()
}
