//! One of the two rigs, measured in the world: Z up, in metres.

use std::ops::Range;

use glam::{DAffine3, DMat3, DVec3};

use crate::eval::sample::rest_pose;
use crate::eval::steps::parent_world;
use crate::eval::{CompiledRig, sample_poses};
use crate::math::{SignedAxis, quantile, without_scale};
use crate::rig::{Asset, Body, BodyPart, Clip, Placement, Rig, Side};

/// How high an ankle is when its foot is flat, as a share of the leg's length.
const USUAL_ANKLE_HEIGHT: f64 = 0.1;
/// The gaps to the floor that are kept, as shares of the leg's length. A smaller one is the noise of a capture. With
/// a larger one, the file's floor cannot be at height 0.
const KEPT_GAPS: Range<f64> = 0.12..0.5;
const USUAL_LOWEST_SHARE: f64 = 0.15;
/// In metres. A shorter leg cannot give a scale.
const SHORTEST_LEG: f64 = 1e-9;

pub struct RestingRig<'a> {
    pub rig: &'a Rig,
    pub body: &'a Body,
    pub world_from_file: DAffine3,
    pub rest_pose: Vec<f64>,
    /// The world matrices of the rest pose.
    pub rest: Vec<DAffine3>,
    /// The world matrices at a few moments of its default clip.
    pub moments: Vec<Vec<DAffine3>>,
}

impl<'a> RestingRig<'a> {
    /// `up` takes the place of the asset's own up axis.
    pub fn new(asset: &'a Asset, up: SignedAxis) -> Self {
        let clip = asset.default_clip().map(|clip| &*asset.clips[clip]);
        Self::in_clip(&asset.rig, clip, Placement { up, ..asset.placement })
    }

    pub fn in_clip(rig: &'a Rig, clip: Option<&Clip>, placement: Placement) -> Self {
        let world_from_file = placement.world_from_file();
        let compiled = CompiledRig::new(rig);
        let rest_pose = rest_pose(rig);
        let rest = compiled.worlds(&rest_pose, world_from_file);
        let poses = sample_poses(rig, clip);
        let moments = poses.iter().map(|pose| compiled.worlds(pose, world_from_file)).collect();
        Self { rig, body: rig.body(), world_from_file, rest_pose, rest, moments }
    }

    /// From one node to another, at rest.
    pub fn bone(&self, from: usize, to: usize) -> DVec3 {
        self.rest[to].translation - self.rest[from].translation
    }

    pub fn rest_rotation(&self, node: usize) -> DMat3 {
        without_scale(self.rest[node].matrix3)
    }

    /// The matrix of the node's parent among `worlds`, which are this rig's in some pose.
    pub fn parent_world(&self, node: usize, worlds: &[DAffine3]) -> DAffine3 {
        parent_world(self.rig, node, worlds, self.world_from_file)
    }

    /// From the hip joint to the ankle, along the bones.
    pub fn leg_length(&self) -> Option<f64> {
        let [thigh, shin] = [BodyPart::Thigh, BodyPart::Shin].map(|part| self.body.bone(Side::Left, part));
        let foot = self.body.ankle(Side::Left);
        let length = self.bone(thigh?, shin?).length() + self.bone(shin?, foot?).length();
        if length > SHORTEST_LEG { Some(length) } else { None }
    }

    /// How low some nodes usually come through the clip. A few bad frames do not count.
    fn usual_lowest(&self, nodes: impl Iterator<Item = usize> + Clone) -> f64 {
        let lowest =
            |worlds: &Vec<DAffine3>| nodes.clone().map(|node| worlds[node].translation.z).fold(f64::MAX, f64::min);
        quantile(self.moments.iter().map(lowest), USUAL_LOWEST_SHARE)
    }

    pub fn lowest_ankle(&self) -> Option<f64> {
        Some(self.usual_lowest(self.body.ankles()?.into_iter()))
    }

    /// How far the clip floats above its floor, or below 0 how far it sinks. It is 0 outside [`KEPT_GAPS`].
    pub fn gap_to_floor(&self) -> Option<f64> {
        let feet = self.body.ankles()?;
        let leg_length = self.leg_length()?;
        let lowest_ankle = self.lowest_ankle()?;
        let lowest_toe = self.usual_lowest(feet.into_iter().flat_map(|foot| self.rig.subtree(foot)));
        let mut standing_ankle = (lowest_ankle - lowest_toe).max(USUAL_ANKLE_HEIGHT * leg_length);
        // A character stands on its floor at rest, however large its shoes are.
        if self.rig.has_shapes() {
            standing_ankle = standing_ankle.max(self.rest[feet[0]].translation.z);
        }
        let gap = lowest_ankle - standing_ankle;
        Some(if KEPT_GAPS.contains(&(gap.abs() / leg_length)) { gap } else { 0.0 })
    }
}

/// The point halfway between two nodes.
pub fn midpoint(worlds: &[DAffine3], [a, b]: [usize; 2]) -> DVec3 {
    worlds[a].translation.midpoint(worlds[b].translation)
}
