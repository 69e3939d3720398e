//! The commands that pose the selected figure: sliders, drags, mirroring and keys.

use glam::DVec2;

use super::pose_context::PoseContext;
use super::pose_tool::Change;
use super::{Control, Editor, Hover, gizmo};
use crate::Result;
use crate::eval::{Mirror, close_loops};
use crate::formats::RigEdit;
use crate::rig::{Edits, Side};

/// A joint that the solver has moved by less than this has not been set.
const LEAST_CHANGE: f64 = 1e-9;

impl Editor {
    pub fn joint_value(&self, joint: usize) -> f64 {
        self.posed().pose()[joint]
    }

    /// The ends of a joint's slider.
    pub fn slider_range(&self, joint: usize) -> [f64; 2] {
        self.derived.slider_range(joint)
    }

    /// Overrides the clip for this joint until it is reset. The pinned nodes stay where they are.
    pub fn set_joint(&mut self, joint: usize, value: f64) {
        if !value.is_finite() {
            return;
        }
        let pins = self.pose_tool.pin_goals(self.derived.posed(), self.rig().owner(joint));
        self.edit(|file| file.figure.edits.insert(joint, value));
        if self.rig().has_loops() {
            self.pose();
            self.adopt_pose_holding(self.posed().pose().to_vec(), &[joint]);
        }
        if !pins.is_empty() {
            let mut pose = self.posed().pose().to_vec();
            self.derived.solver().hold(&mut pose, &pins, joint);
            self.adopt_pose(&pose);
        }
    }

    /// Sets each joint that `pose` changes.
    fn adopt_pose(&mut self, pose: &[f64]) {
        self.adopt_pose_holding(pose.to_vec(), &[]);
    }

    /// A robot's loops are closed too, by any joints but those that are `held`.
    fn adopt_pose_holding(&mut self, mut pose: Vec<f64>, held: &[usize]) {
        if self.rig().has_loops() && close_loops(self.rig(), &mut pose, held).is_err() {
            return;
        }
        let mut edits = self.figure().edits().clone();
        for joint in self.rig().free_joints() {
            if (pose[joint] - self.joint_value(joint)).abs() > LEAST_CHANGE {
                edits.insert(joint, pose[joint]);
            }
        }
        self.edit(|file| file.figure.edits = edits);
    }

    /// Mirrors the whole pose or, given a side, copies that side onto the other. False if the rig has no sides.
    pub fn mirror(&mut self, from: Option<Side>) -> bool {
        self.playback.playing = false;
        self.pose();
        let Some(mirror) = Mirror::new(self.rig()) else { return false };
        let Ok(pose) = mirror.apply(self.posed().pose(), from) else { return false };
        self.adopt_pose(&pose);
        true
    }

    /// Of the free joints.
    pub fn all_values(&self) -> Edits {
        self.rig().free_joints().map(|joint| (joint, self.joint_value(joint))).collect()
    }

    /// Keys the pose that is showing, and goes to that key.
    pub fn set_key(&mut self) {
        self.pose();
        let (time, pose) = (self.posed().time(), self.posed().pose().to_vec());
        let shared_time = if self.document().shows_several() { Some(self.playback.time) } else { None };
        let key_time = self.edit(|file| file.set_key(time, shared_time, pose));
        self.playback.pause_at(key_time);
    }

    /// Starts another clip from the pose that is showing.
    pub fn start_clip(&mut self) {
        self.pose();
        let pose = self.posed().pose().to_vec();
        self.edit(|file| file.start_clip(&pose));
        self.playback.pause_at(0.0);
    }

    /// The key that is showing, if there is one.
    pub fn delete_key(&mut self) {
        self.pose();
        let time = self.posed().time();
        if self.edit(|file| file.delete_key(time)) {
            self.playback.playing = false;
        }
    }

    /// Changes a node of a rig file. If the result would not be a valid rig, nothing changes.
    pub fn edit_rig(&mut self, node: usize, edit: &RigEdit) -> Result<()> {
        self.selection.node = self.edit(|file| file.edit_rig(node, edit))?;
        Ok(())
    }

    /// False while the lab looks at the camera from outside, and while the handles of Build have the pointer.
    pub fn poses_by_hand(&self) -> bool {
        !self.lab.has_outside_view() && self.can_pose() && !self.shows_handles()
    }

    /// The controls of the selected node: one for each freedom that it has.
    pub fn gizmo(&self) -> Vec<Control> {
        match self.selection.node {
            Some(node) if self.poses_by_hand() => {
                let context = PoseContext::new(&self.derived, self.view(), &self.viewport);
                gizmo::controls(&context, node, self.pose_tool.moves_tip)
            }
            _ => Vec::new(),
        }
    }

    /// The control of the joint whose slider the user is pointing at.
    pub fn pointed_control(&self) -> Option<Control> {
        let context = PoseContext::new(&self.derived, self.view(), &self.viewport);
        gizmo::of_joint(&context, self.selection.pointed_joint?)
    }

    /// What of the selected figure, or of its gizmo, is at `pixel`.
    pub fn under(&self, pixel: DVec2) -> Option<Hover> {
        if !self.can_pose() {
            return None;
        }
        PoseContext::new(&self.derived, self.view(), &self.viewport).under(pixel, &self.gizmo())
    }

    /// The nodes that a drag on `node` could move, from it upward, and how many of them it does.
    pub fn chain(&self, node: usize) -> (Vec<usize>, usize) {
        self.pose_tool.chain_of(self.derived.solver(), node)
    }

    /// Takes hold of what is at `pixel`. False if nothing is.
    pub fn grab(&mut self, pixel: DVec2) -> bool {
        if !self.poses_by_hand() {
            return false;
        }
        let context = PoseContext::new(&self.derived, self.view(), &self.viewport);
        let grabbed = match (self.under(pixel), self.selection.node) {
            (Some(Hover::Control(index)), Some(node)) => {
                let control = self.gizmo()[index];
                self.pose_tool.grab_control(&context, pixel, node, control)
            }
            (Some(Hover::Figure(hit)), _) => self.pose_tool.grab_point(&context, pixel, hit),
            _ => None,
        };
        if grabbed.is_some() {
            self.selection.node = grabbed;
            self.playback.playing = false;
        }
        grabbed.is_some()
    }

    pub fn drag_to(&mut self, pixel: DVec2, snaps: bool) {
        let context = PoseContext::new(&self.derived, self.view(), &self.viewport);
        match self.pose_tool.drag_to(&context, pixel, snaps) {
            Some(Change::Joint { joint, value }) => self.set_joint(joint, value),
            Some(Change::Pose(pose)) => self.adopt_pose(&pose),
            None => {}
        }
    }

    /// Puts back all that the drag has changed. False if there is no drag.
    pub fn cancel_drag(&mut self) -> bool {
        let Some(edits) = self.pose_tool.cancel() else { return false };
        self.edit(|file| file.figure.edits = edits);
        true
    }
}
