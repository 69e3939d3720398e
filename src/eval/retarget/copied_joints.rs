//! The joints whose numbers go straight from the source to the target, with no detour through matrices.

use std::collections::HashMap;

use super::Retarget;
use super::matching::matched_pairs;
use super::resting_rig::RestingRig;
use crate::eval::steps::drives;
use crate::rig::{Clip, Drive, JointKind, Rig, Step};

/// Two joints whose rest values are closer than this rest alike.
const SAME_REST_VALUE: f64 = 1e-6;

/// An offset, a scale or a morph weight of the target, which changes from rest by `ratio` times the source's change.
#[derive(Clone, Copy)]
pub struct CopiedJoint {
    pub in_target: usize,
    pub in_source: usize,
    pub ratio: f64,
}

impl Retarget<'_> {
    /// The offsets, scales and morph weights that `clip` drives. `mover` is the node that the travel moves instead.
    pub(super) fn copied_joints(&self, clip: &Clip, mover: Option<usize>) -> Vec<CopiedJoint> {
        let target_of: HashMap<usize, usize> =
            matched_pairs(&self.matches).map(|(node, source_node)| (source_node, node)).collect();
        let mut copied = Vec::new();
        for track in &clip.tracks {
            let moves = clip.moves(track);
            for source_joint in track.joints() {
                let Some(&node) = target_of.get(&self.source.rig.owner(source_joint)) else { continue };
                let Some(joint) = self.copied_joint(source_joint, node, mover) else { continue };
                // A value that the clip only holds means the same just where both rigs rest at the same one.
                let rest_difference = self.target.rest_pose[joint.in_target] - self.source.rest_pose[source_joint];
                if joint.ratio.is_finite() && (moves || rest_difference.abs() < SAME_REST_VALUE) {
                    copied.push(joint);
                }
            }
        }
        copied
    }

    /// The joint of the target's `node` that has the same name within its node as `in_source`, if it can be copied.
    fn copied_joint(&self, in_source: usize, node: usize, mover: Option<usize>) -> Option<CopiedJoint> {
        let (source, target) = (&self.source, &self.target);
        let source_node = source.rig.owner(in_source);
        let source_joint = &source.rig.joints()[in_source];
        let suffix = source_joint.name.strip_prefix(&source.rig.nodes()[source_node].name)?;
        let in_target = target.rig.find_joint(&format!("{}{suffix}", target.rig.nodes()[node].name))?;
        let ratio = match source_joint.kind {
            JointKind::Morph => 1.0,
            JointKind::Scale if self.has_same_frames => target.rest_pose[in_target] / source.rest_pose[in_source],
            JointKind::Slide if self.has_same_frames && mover != Some(node) => {
                self.scale * metres_per_unit(source, source_node) / metres_per_unit(target, node)
            }
            _ => return None,
        };
        Some(CopiedJoint { in_target, in_source, ratio })
    }

    /// For each node of the target, whether it and all above it have their sources' steps. Such a node takes the same
    /// angles, which is right under shear too, and keeps the file's own numbers.
    pub(super) fn identical_nodes(&self) -> Vec<bool> {
        let (source, target) = (&self.source, &self.target);
        let mut is_identical = vec![false; self.matches.len()];
        if !self.has_same_frames
            || source.world_from_file != target.world_from_file
            || source.rig.angle_unit() != target.rig.angle_unit()
        {
            return is_identical;
        }
        for (index, source_index) in matched_pairs(&self.matches) {
            let node = &target.rig.nodes()[index];
            let source_node = &source.rig.nodes()[source_index];
            let hangs_alike = match node.parent {
                Some(parent) => is_identical[parent] && self.matches[parent] == source_node.parent,
                None => source_node.parent.is_none(),
            };
            is_identical[index] = hangs_alike && are_same_steps(&node.steps, &source_node.steps);
        }
        is_identical
    }
}

/// The length in the world of one unit of the node's offset from its parent.
fn metres_per_unit(rig: &RestingRig, node: usize) -> f64 {
    rig.parent_world(node, &rig.rest).matrix3.x_axis.length()
}

/// Whether they differ in nothing but the numbers of their joints.
fn are_same_steps(a: &[Step], b: &[Step]) -> bool {
    let first_joint = |step: &Step| step.drive().map_or(0, |drive| drive.joints().start);
    let is_same = |(a, b): (&Step, &Step)| a.with_joint_offset(first_joint(b)) == b.with_joint_offset(first_joint(a));
    a.len() == b.len() && a.iter().zip(b).all(is_same)
}

/// The joints that turn `node`, left to right.
pub fn turning_joints(rig: &Rig, node: usize) -> impl Iterator<Item = usize> {
    drives(rig, node).filter(|drive| drive.is_turn()).flat_map(Drive::joints)
}
