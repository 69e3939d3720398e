//! The rotation of a pelvis, by where its joints are. A file may roll its root, and turn the hips below it back.

use glam::{DAffine3, DMat3, DVec3};

use super::resting_rig::{RestingRig, midpoint};
use crate::math::{nearest_rotation, without_scale};
use crate::rig::BodyPart;

/// The point that gives the pelvis its up is at least this share of the leg's length from the hip joints.
const LEAST_HEIGHT: f64 = 0.05;

pub struct Pelvis {
    pub node: usize,
    thighs: [usize; 2],
    above: usize,
    /// The node's rotation in the frame of the joints, at rest.
    in_joints: DMat3,
}

impl Pelvis {
    /// Nothing where the thighs hang straight from the hips' node, whose own rotation is then right.
    pub fn of(rig: &RestingRig) -> Option<Self> {
        let (node, thighs) = (rig.body.hips()?, rig.body.bone_pair(BodyPart::Thigh)?);
        if thighs.iter().all(|&thigh| rig.rig.nodes()[thigh].parent == Some(node)) {
            return None;
        }
        let (middle, leftward) = (midpoint(&rig.rest, thighs), rig.bone(thighs[1], thighs[0]).try_normalize()?);
        let least = LEAST_HEIGHT * rig.leg_length()?;
        let is_apart = |&own: &usize| (rig.rest[own].translation - middle).cross(leftward).length() > least;
        let above = [node].into_iter().chain(rig.body.spine().iter().copied()).find(is_apart)?;
        let mut pelvis = Self { node, thighs, above, in_joints: DMat3::IDENTITY };
        pelvis.in_joints = pelvis.rotation(&rig.rest).transpose() * without_scale(rig.rest[node].matrix3);
        Some(pelvis)
    }

    /// What the node's rotation would be if it alone had put the joints there.
    pub fn rotation(&self, worlds: &[DAffine3]) -> DMat3 {
        let leftward = worlds[self.thighs[0]].translation - worlds[self.thighs[1]].translation;
        let upward = worlds[self.above].translation - midpoint(worlds, self.thighs);
        DMat3::from_quat(nearest_rotation(DMat3::from_cols(leftward, upward, DVec3::ZERO))) * self.in_joints
    }
}
