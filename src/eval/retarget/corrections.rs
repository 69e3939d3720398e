//! Compares the rest poses of the two rigs, bone by bone.

use glam::{DMat3, DQuat};

use super::posture::rest_orientations;
use super::resting_rig::RestingRig;
use crate::math::{Axis, SignedAxis, VectorPair, aligning_rotation, without_scale};
use crate::rig::{BodyPart, Placement, Side};

/// In metres. A shorter bone has no direction.
const SHORTEST_BONE: f64 = 1e-6;
/// Another up axis must raise the mean cosine between matched bones by this much to overrule the file's guess.
const GUESSED_UP_BONUS: f64 = 0.2;
/// Two bones point the same way in their nodes' frames if the cosine between them is above this: about 20°.
const SAME_DIRECTION_COSINE: f64 = 0.94;
/// Two rigs have the same frames if that holds for this share of their bones.
const AGREEING_SHARE: f64 = 0.9;
/// A correction that turns by more than this is a different roll of the bone, and no mere difference of rest pose.
const ROLLED_DEGREES: f64 = 70.0;
/// A hand with fewer matched fingers, such as a thumb and one stump, says less of its rotation than its forearm.
const FEWEST_FINGERS: usize = 3;

/// From a matched node of the target to one of its nearest matched descendants, and between their two sources.
struct MatchedBone {
    in_source: [usize; 2],
    in_target: [usize; 2],
    /// From the target's bone at rest to the source's, in the world.
    vectors: VectorPair,
}

pub struct MatchedBones<'a> {
    source: &'a RestingRig<'a>,
    target: &'a RestingRig<'a>,
    matches: &'a [Option<usize>],
    bones: Vec<MatchedBone>,
}

impl<'a> MatchedBones<'a> {
    /// `matches` has the source's node for each node of the target.
    pub fn new(source: &'a RestingRig, target: &'a RestingRig, matches: &'a [Option<usize>]) -> Self {
        let mut bones = Vec::new();
        // For each node of the target, the nearest matched node at or above it, and that node's source.
        let mut nearest_matched: Vec<Option<(usize, usize)>> = Vec::new();
        for (index, node) in target.rig.nodes().iter().enumerate() {
            let above = node.parent.and_then(|parent| nearest_matched[parent]);
            let Some(source_end) = matches[index] else {
                nearest_matched.push(above);
                continue;
            };
            nearest_matched.push(Some((index, source_end)));
            let Some((start, source_start)) = above else { continue };
            let vectors = VectorPair { from: target.bone(start, index), to: source.bone(source_start, source_end) };
            if vectors.from.length() > SHORTEST_BONE && vectors.to.length() > SHORTEST_BONE {
                bones.push(MatchedBone { in_source: [source_start, source_end], in_target: [start, index], vectors });
            }
        }
        Self { source, target, matches, bones }
    }

    /// The target's size over the source's: by their legs if both have them, and otherwise by all matched bones.
    pub fn scale(&self) -> f64 {
        if let (Some(target_leg), Some(source_leg)) = (self.target.leg_length(), self.source.leg_length()) {
            return target_leg / source_leg;
        }
        let target_length: f64 = self.bones.iter().map(|bone| bone.vectors.from.length()).sum();
        let source_length: f64 = self.bones.iter().map(|bone| bone.vectors.to.length()).sum();
        if source_length > 0.0 { target_length / source_length } else { 1.0 }
    }

    /// The up axis with which the start of the source's clip is most like the target at rest.
    pub fn best_source_up(&self, guess: SignedAxis) -> SignedAxis {
        let score = |up: SignedAxis| self.likeness_with_up(up) + if up == guess { GUESSED_UP_BONUS } else { 0.0 };
        Axis::ALL.into_iter().map(SignedAxis::from).max_by(|&a, &b| score(a).total_cmp(&score(b))).unwrap_or(guess)
    }

    /// The mean cosine between matched bones, if the source had this up axis.
    fn likeness_with_up(&self, up: SignedAxis) -> f64 {
        let file_from_world = without_scale(self.source.world_from_file.matrix3).transpose();
        let turn = Placement::new(up, 1.0).world_from_file().matrix3 * file_from_world;
        let worlds = &self.source.moments[0];
        let mut sum = 0.0;
        for bone in &self.bones {
            let [start, end] = bone.in_source.map(|node| worlds[node].translation);
            sum += (turn * (end - start)).normalize_or_zero().dot(bone.vectors.from.normalize());
        }
        sum / self.bones.len().max(1) as f64
    }

    /// Whether the bones have the same axes in both rigs, so that no correction is needed.
    pub fn frames_agree(&self, corrections: &[DMat3]) -> bool {
        let points_alike = |bone: &MatchedBone| {
            let in_source = self.source.rest_rotation(bone.in_source[0]).transpose() * bone.vectors.to.normalize();
            let in_target = self.target.rest_rotation(bone.in_target[0]).transpose() * bone.vectors.from.normalize();
            in_source.dot(in_target) > SAME_DIRECTION_COSINE
        };
        let agreeing = self.bones.iter().filter(|bone| points_alike(bone)).count();
        agreeing as f64 >= AGREEING_SHARE * self.bones.len() as f64 && !self.has_rolled_limbs(corrections)
    }

    /// Bones that run along the same axis can still be rolled about it. Only a person's posture shows that.
    fn has_rolled_limbs(&self, corrections: &[DMat3]) -> bool {
        if rest_orientations(self.source).is_none() || rest_orientations(self.target).is_none() {
            return false;
        }
        // The trace of a rotation is 1 + 2 cos(angle).
        let is_rolled = |node: usize| {
            let DMat3 { x_axis, y_axis, z_axis } = corrections[node];
            x_axis.x + y_axis.y + z_axis.z < 1.0 + 2.0 * ROLLED_DEGREES.to_radians().cos()
        };
        let mut pairs =
            [BodyPart::Thigh, BodyPart::UpperArm].into_iter().filter_map(|part| self.target.body.bone_pair(part));
        pairs.any(|[left, right]| is_rolled(left) && is_rolled(right))
    }

    /// For each node of the target, the constant that gives it the source's rest pose when the source is at rest.
    pub fn corrections(&self) -> Vec<DMat3> {
        let (source, target) = (self.source, self.target);
        let orientations = rest_orientations(source).zip(rest_orientations(target));
        let bones_of_node = self.bones_of_each_node(orientations.is_some());

        // For each node of the target, the turn in the world from its own rest pose to the source's.
        let mut turns: Vec<DQuat> = Vec::new();
        let mut corrections = vec![DMat3::IDENTITY; self.matches.len()];
        for (node, &matched) in self.matches.iter().enumerate() {
            let turn = if let Some((in_source, in_target)) = &orientations
                && let Some(source_orientation) = matched.and_then(|source_node| in_source[source_node])
                && let Some(target_orientation) = in_target[node]
            {
                source_orientation * target_orientation.inverse()
            } else {
                let inherited = target.rig.nodes()[node].parent.map_or(DQuat::IDENTITY, |parent| turns[parent]);
                aligning_rotation(&bones_of_node[node], inherited)
            };
            turns.push(turn);
            if let Some(source_node) = matched {
                corrections[node] =
                    source.rest_rotation(source_node).transpose() * DMat3::from_quat(turn) * target.rest_rotation(node);
            }
        }
        corrections
    }

    /// For each node of the target, the bones that leave it and that should decide its rotation.
    fn bones_of_each_node(&self, are_people: bool) -> Vec<Vec<VectorPair>> {
        let mut bones_of_node = vec![Vec::new(); self.matches.len()];
        for bone in &self.bones {
            bones_of_node[bone.in_target[0]].push(bone.vectors);
        }
        for hand in Side::BOTH.into_iter().filter_map(|side| self.target.body.bone(side, BodyPart::Hand)) {
            if are_people && bones_of_node[hand].len() < FEWEST_FINGERS {
                bones_of_node[hand].clear();
            }
        }
        bones_of_node
    }
}
