//! A pose seen in a mirror, which stands between the body's left and right at rest.

use std::cmp::Reverse;

use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::aim::{aim_node, shift_node, turn_the_short_way};
use super::checks::check_pose;
use super::sample::rest_pose;
use super::steps::{node_world, parent_world};
use super::{CompiledRig, JointAxis};
use crate::Result;
use crate::math::{Transform, VectorPair, aligning_rotation, without_scale};
use crate::rig::{Rig, Side};

/// In the file's units. A shorter bone has no direction.
const SHORTEST_BONE: f64 = 1e-9;
/// The line between two twins is square to the mirror if its cosine with the normal is above this: about 2°.
const SQUARE_COSINE: f64 = 0.9995;
/// A normal within about 5° of an axis is taken to be that axis.
const ALONG_AXIS_COSINE: f64 = 0.996;
/// A rest pose is symmetric if that holds for more than this share of the twins.
const SYMMETRIC_SHARE: f64 = 0.7;
/// Two joints' axes mirror each other if the cosine between one and the other's image is above this: under 1°.
const SAME_AXIS_COSINE: f64 = 0.9999;
/// Of the bones that leave a node, so many are enough to fix its rotation.
const MOST_BONES_OF_NODE: usize = 3;

/// Swaps left and right in the poses of one rig, by its body's [`mirror_pairs`](crate::rig::Body::mirror_pairs).
pub struct Mirror<'a> {
    rig: &'a Rig,
    /// For each node.
    twins: Vec<Twin>,
    /// In the file's axes.
    pub(crate) reflection: DMat3,
    rest: FlatPose,
    /// The rest pose's own mirror image. In most rigs that is the rest pose.
    image: FlatPose,
}

/// What lies across the mirror from a node.
#[derive(Clone, Copy)]
struct Twin {
    /// A node in the middle is its own twin.
    node: usize,
    /// The side of the node that has this twin.
    seen_from: Option<Side>,
}

/// A pose with its world matrices, in the file's own axes.
#[derive(Clone)]
struct FlatPose {
    pose: Vec<f64>,
    worlds: Vec<DAffine3>,
}

impl FlatPose {
    fn parent_world(&self, rig: &Rig, node: usize) -> DAffine3 {
        parent_world(rig, node, &self.worlds, DAffine3::IDENTITY)
    }

    fn rotation(&self, node: usize) -> DMat3 {
        without_scale(self.worlds[node].matrix3)
    }

    fn bone(&self, from: usize, to: usize) -> DVec3 {
        self.worlds[to].translation - self.worlds[from].translation
    }

    fn joint_axes(&self, rig: &Rig, node: usize) -> Vec<JointAxis> {
        JointAxis::of_node(rig, &self.pose, node, self.parent_world(rig, node))
    }
}

impl<'a> Mirror<'a> {
    /// `None` for a rig with no left and right.
    pub fn new(rig: &'a Rig) -> Option<Self> {
        let pairs = rig.body().mirror_pairs();
        let pose = rest_pose(rig);
        let rest = FlatPose { worlds: CompiledRig::new(rig).worlds(&pose, DAffine3::IDENTITY), pose };
        let mut twins: Vec<Twin> = (0..rig.nodes().len()).map(|node| Twin { node, seen_from: None }).collect();
        for &[left, right] in pairs {
            twins[left] = Twin { node: right, seen_from: Some(Side::Left) };
            twins[right] = Twin { node: left, seen_from: Some(Side::Right) };
        }

        // The lines from right to left, with those nearest the root first.
        let mut pairs = pairs.to_vec();
        pairs.sort_by_key(|&[left, _]| rig.depth(left));
        let mut lines: Vec<DVec3> = pairs.iter().map(|&[left, right]| rest.bone(right, left)).collect();
        lines.retain(|line| line.length() > SHORTEST_BONE);
        if lines.is_empty() {
            // Twins that start from one point still have their shapes apart.
            let centre =
                |node: usize| Some((rest.worlds[node] * rig.nodes()[node].shapes.first()?.node_from_shape).translation);
            lines.extend(pairs.iter().filter_map(|&[left, right]| Some(centre(left)? - centre(right)?)));
            lines.retain(|line| line.length() > SHORTEST_BONE);
        }
        let sum: DVec3 = lines.iter().sum();
        let square_lines = lines.iter().filter(|line| line.normalize().dot(sum.normalize()) > SQUARE_COSINE).count();
        let is_symmetric = square_lines as f64 / lines.len() as f64 > SYMMETRIC_SHARE;
        // Otherwise the bases of the limbs are the least affected by how the figure stands.
        let normal = if is_symmetric { sum } else { *lines.first()? };

        // A figure that was measured, and not built, is only nearly square to its axes.
        let normal = normal.try_normalize()?;
        let axis = DVec3::AXES.into_iter().find(|axis| axis.dot(normal).abs() > ALONG_AXIS_COSINE);
        let reflection = Transform::Reflect(axis.unwrap_or(normal)).affine().matrix3;
        let mut mirror = Self { rig, twins, reflection, image: rest.clone(), rest };
        if !is_symmetric {
            mirror.pose_image();
        }
        Some(mirror)
    }

    fn has_twin(&self, node: usize) -> bool {
        self.twins[node].seen_from.is_some()
    }

    /// Poses `image` so that each node's bones lie along the reflections of its twin's.
    fn pose_image(&mut self) {
        let rig = self.rig;
        let mut turns: Vec<DQuat> = Vec::new();
        // Whether the node is at or below one that has a child with a twin. Nodes above the body are left alone.
        let mut is_in_body: Vec<bool> = Vec::new();
        for node in 0..rig.nodes().len() {
            let parent = rig.nodes()[node].parent;
            let is_under_body = parent.is_some_and(|parent| is_in_body[parent]);
            is_in_body.push(is_under_body || rig.children(node).any(|child| self.has_twin(child)));

            let bones = if is_in_body[node] { self.bones_and_images(node) } else { Vec::new() };
            let inherited = parent.map_or(DQuat::IDENTITY, |parent| turns[parent]);
            turns.push(aligning_rotation(&bones, inherited));

            let wanted = DMat3::from_quat(turns[node]) * self.rest.rotation(node);
            let world_from_parent = self.image.parent_world(rig, node);
            aim_node(rig, node, world_from_parent, wanted, &mut self.image.pose);
            self.image.worlds[node] = node_world(rig, node, &self.image.pose, world_from_parent);
        }
    }

    /// The main bones that leave `node` at rest, each with the reflection of its twin's.
    fn bones_and_images(&self, node: usize) -> Vec<VectorPair> {
        let mut children: Vec<usize> = self.rig.children(node).collect();
        if self.has_twin(node) {
            children.retain(|&child| self.has_twin(child));
        }
        // Children with twins come first, since a child with none may be off to one side for good.
        children.sort_by_key(|&child| (!self.has_twin(child), Reverse(self.rig.subtree(child).len())));

        let mut bones = Vec::new();
        for &child in children.iter().take(MOST_BONES_OF_NODE) {
            let bone = self.rest.bone(node, child);
            let image = self.reflection * self.rest.bone(self.twins[node].node, self.twins[child].node);
            if bone.length() > SHORTEST_BONE && image.length() > SHORTEST_BONE {
                bones.push(VectorPair { from: bone, to: image });
            }
        }
        bones
    }

    /// The whole pose mirrored or, given a side, that side copied onto the other.
    ///
    /// # Errors
    ///
    /// Unless `pose` has one number for each joint.
    pub fn apply(&self, pose: &[f64], from: Option<Side>) -> Result<Vec<f64>> {
        check_pose(pose, self.rig.joints().len())?;
        let mut mirrored = pose.to_vec();
        for (node, twin) in self.twins.iter().enumerate() {
            if from.is_some() && twin.seen_from != from {
                continue;
            }
            let is_copied = self.copy_joint_values(node, twin.node, pose, &mut mirrored);
            if !is_copied {
                self.copy_in_space(node, twin.node, pose, &mut mirrored);
            }
        }
        turn_the_short_way(self.rig, &mut mirrored, pose);
        Ok(mirrored)
    }

    /// The same for a frame of motion. Nodes that can be moved go to the very images of their twins, so that a clip of
    /// positions is mirrored exactly, even if its left and right bones differ in length.
    pub(crate) fn apply_to_frame(&self, pose: &[f64], is_moved: &[bool]) -> Result<Vec<f64>> {
        let (rig, mut mirrored) = (self.rig, self.apply(pose, None)?);
        let originals = CompiledRig::new(rig).worlds(pose, DAffine3::IDENTITY);
        let mut worlds = originals.clone();
        for node in 0..worlds.len() {
            let world_from_parent = parent_world(rig, node, &worlds, DAffine3::IDENTITY);
            if is_moved[node] {
                let wanted = self.reflection * originals[self.twin_of(node)].translation;
                let offset = wanted - node_world(rig, node, &mirrored, world_from_parent).translation;
                shift_node(rig, node, world_from_parent, offset, &mut mirrored);
            }
            worlds[node] = node_world(rig, node, &mirrored, world_from_parent);
        }
        Ok(mirrored)
    }

    /// A node in the middle is its own.
    pub(crate) fn twin_of(&self, node: usize) -> usize {
        self.twins[node].node
    }

    /// Copies each joint's change from rest to the twin's joint, which keeps the user's own numbers. False if the
    /// axes of the two nodes do not all mirror each other.
    fn copy_joint_values(&self, from: usize, to: usize, pose: &[f64], mirrored: &mut [f64]) -> bool {
        let sources = self.rest.joint_axes(self.rig, from);
        let targets = self.image.joint_axes(self.rig, to);
        let mut is_copied = sources.len() == targets.len();
        for (source, target) in sources.iter().zip(&targets) {
            // A mirror reverses a turn, besides reflecting its axis.
            let reversal = if source.is_turn { -1.0 } else { 1.0 };
            let cosine = reversal * (self.reflection * acting_direction(source)).dot(acting_direction(target));
            if source.is_turn == target.is_turn && cosine.abs() > SAME_AXIS_COSINE {
                let change = pose[source.joint] - self.rest.pose[source.joint];
                mirrored[target.joint] = self.image.pose[target.joint] + cosine.signum() * change;
            } else {
                is_copied = false;
            }
        }
        is_copied
    }

    /// Mirrors the node's whole turn and move from rest, and solves the twin's joints for those.
    fn copy_in_space(&self, from: usize, to: usize, pose: &[f64], mirrored: &mut [f64]) {
        let Self { rig, rest, image, reflection, .. } = self;
        let posed = node_world(rig, from, pose, rest.parent_world(rig, from));
        let world_from_parent = image.parent_world(rig, to);

        let turn = *reflection * without_scale(posed.matrix3) * rest.rotation(from).transpose() * *reflection;
        aim_node(rig, to, world_from_parent, turn * image.rotation(to), mirrored);

        let wanted = image.worlds[to].translation + *reflection * (posed.translation - rest.worlds[from].translation);
        let present = node_world(rig, to, mirrored, world_from_parent).translation;
        shift_node(rig, to, world_from_parent, wanted - present, mirrored);
    }
}

/// The direction in the world along which the joint moves, or about which it turns anticlockwise, as its value grows.
fn acting_direction(axis: &JointAxis) -> DVec3 {
    let is_reversed = axis.is_turn && axis.frame.matrix3.determinant().is_sign_negative();
    if is_reversed { -axis.direction() } else { axis.direction() }
}
