//! A pose seen in a mirror. Left and right are paired by name, and the mirror stands between them at rest.

use std::collections::HashMap;

use glam::{DAffine3, DMat3, DVec3};

use super::aim::{aim, axes, product};
use super::{CompiledRig, Handle, pose_at};
use crate::math::Transform;
use crate::rig::{Edits, Rig, Side};

pub struct Mirror<'a> {
    rig: &'a Rig,
    /// For each node, its side and the node across from it. One in the middle is across from itself.
    twins: Vec<(Option<Side>, usize)>,
    reflection: DMat3,
    rest_pose: Vec<f64>,
    rest: Vec<DAffine3>,
}

/// Pairs of a left node and the right one whose name differs just in that word or letter.
fn pairs(rig: &Rig) -> Vec<[usize; 2]> {
    let on = |side: Side| {
        let nodes = rig.nodes().iter().enumerate().filter(move |(_, node)| Side::of_name(&node.name) == Some(side));
        nodes.map(|(index, node)| (node.name.to_lowercase(), index))
    };
    let rights: HashMap<String, usize> = on(Side::Right).collect();
    let pair = |(name, left): (String, usize)| {
        let by_letter = name.match_indices('l').take(64).map(|(at, _)| format!("{}r{}", &name[..at], &name[at + 1..]));
        let right = [name.replace("left", "right")].into_iter().chain(by_letter).find_map(|other| rights.get(&other));
        Some([left, *right?])
    };
    on(Side::Left).filter_map(pair).collect()
}

impl<'a> Mirror<'a> {
    /// Nothing for a rig with no left and right.
    pub fn new(rig: &'a Rig) -> Option<Self> {
        let rest_pose = pose_at(rig, None, &Edits::new());
        let (rest, pairs) = (CompiledRig::new(rig).worlds(&rest_pose, DAffine3::IDENTITY), pairs(rig));
        let mut twins: Vec<(Option<Side>, usize)> = (0..rest.len()).map(|node| (None, node)).collect();
        for &[left, right] in &pairs {
            (twins[left], twins[right]) = ((Some(Side::Left), right), (Some(Side::Right), left));
        }
        let across: DVec3 = pairs.iter().map(|&[left, right]| rest[left].translation - rest[right].translation).sum();
        let reflection = Transform::Reflect(across.try_normalize()?).affine().matrix3;
        Some(Self { rig, twins, reflection, rest_pose, rest })
    }

    /// The whole pose mirrored or, given a side, that side copied onto the other.
    pub fn apply(&self, pose: &[f64], from: Option<Side>) -> Vec<f64> {
        let mut mirrored = pose.to_vec();
        for (node, &(_, twin)) in self.twins.iter().enumerate().filter(|(_, twin)| from.is_none() || twin.0 == from) {
            self.copy(node, twin, pose, &mut mirrored);
        }
        mirrored
    }

    fn rest_parent(&self, node: usize) -> DAffine3 {
        self.rig.nodes()[node].parent.map_or(DAffine3::IDENTITY, |parent| self.rest[parent])
    }

    fn copy(&self, from: usize, to: usize, pose: &[f64], mirrored: &mut [f64]) {
        let handles = |node: usize| Handle::of_node(self.rig, &self.rest_pose, node, self.rest_parent(node));
        // A mirror reverses a turn, besides reflecting its axis.
        let sense = |handle: &Handle| if handle.is_turn { handle.frame.matrix3.determinant().signum() } else { 1.0 };
        let (theirs, ours) = (handles(from), handles(to));
        let mut is_exact = theirs.len() == ours.len();
        for (their, our) in theirs.iter().zip(&ours) {
            let seen = self.reflection * their.direction() * if their.is_turn { -sense(their) } else { 1.0 };
            let agreement = seen.dot(our.direction()) * sense(our);
            if their.is_turn == our.is_turn && agreement.abs() > 0.999 {
                let change = pose[their.joint] - self.rest_pose[their.joint];
                mirrored[our.joint] = self.rest_pose[our.joint] + agreement.signum() * change;
            } else {
                is_exact = false;
            }
        }
        if is_exact {
            return;
        }
        // The two sides have different axes, so the turn from rest is mirrored as a whole.
        let posed = product(self.rig, &self.rig.nodes()[from].steps, pose, self.rest_parent(from));
        let turn = self.reflection * axes(posed.matrix3) * axes(self.rest[from].matrix3).transpose() * self.reflection;
        let place = self.rest[to].translation + self.reflection * (posed.translation - self.rest[from].translation);
        aim(self.rig, to, self.rest_parent(to), turn * axes(self.rest[to].matrix3), Some(place), mirrored);
    }
}
