//! A pose seen in a mirror. The mirror stands between the body's left and right at rest.

use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::aim::{aim, alignment, axes, product, shift, turn_the_short_way};
use super::{CompiledRig, JointAxis, pose_at};
use crate::math::Transform;
use crate::rig::{Edits, Rig, Side};

pub struct Mirror<'a> {
    rig: &'a Rig,
    /// For each node, its side and the node across from it. One in the middle is across from itself.
    twins: Vec<(Option<Side>, usize)>,
    reflection: DMat3,
    rest: Stance,
    /// The rest pose's own mirror image. In most rigs that is the rest pose.
    image: Stance,
}

#[derive(Clone)]
struct Stance {
    pose: Vec<f64>,
    worlds: Vec<DAffine3>,
}

impl Stance {
    fn parent(&self, rig: &Rig, node: usize) -> DAffine3 {
        rig.nodes()[node].parent.map_or(DAffine3::IDENTITY, |parent| self.worlds[parent])
    }

    fn bone(&self, from: usize, to: usize) -> DVec3 {
        self.worlds[to].translation - self.worlds[from].translation
    }
}

impl<'a> Mirror<'a> {
    /// Nothing for a rig with no left and right.
    pub fn new(rig: &'a Rig) -> Option<Self> {
        let (pose, pairs) = (pose_at(rig, None, &Edits::new()), rig.body().mirror_pairs());
        let rest = Stance { worlds: CompiledRig::new(rig).worlds(&pose, DAffine3::IDENTITY), pose };
        let mut twins: Vec<(Option<Side>, usize)> = (0..rest.worlds.len()).map(|node| (None, node)).collect();
        for &[left, right] in pairs {
            (twins[left], twins[right]) = ((Some(Side::Left), right), (Some(Side::Right), left));
        }
        // The bases of the limbs are the least affected by how the figure stands.
        let mut apart: Vec<&[usize; 2]> =
            pairs.iter().filter(|pair| rest.bone(pair[1], pair[0]).length() > 1e-9).collect();
        apart.sort_by_key(|pair| rig.depth(pair[0]));
        let whole: DVec3 = apart.iter().map(|pair| rest.bone(pair[1], pair[0])).sum();
        let is_across = |pair: &&&[usize; 2]| rest.bone(pair[1], pair[0]).normalize().dot(whole.normalize()) > 0.9995;
        let is_symmetric = 10 * apart.iter().filter(is_across).count() > 7 * apart.len();
        let across = if is_symmetric { whole } else { rest.bone(apart.first()?[1], apart[0][0]) };
        let reflection = Transform::Reflect(across.try_normalize()?).affine().matrix3;
        let mut mirror = Self { rig, twins, reflection, image: rest.clone(), rest };
        (!is_symmetric).then(|| mirror.find_image());
        Some(mirror)
    }

    /// Lays each node's bones along the reflections of its twin's.
    fn find_image(&mut self) {
        let (rig, rest, mut turns, mut is_in_body) = (self.rig, &self.rest, Vec::<DQuat>::new(), Vec::<bool>::new());
        for (node, own) in rig.nodes().iter().enumerate() {
            let (side, twin) = self.twins[node];
            // Twins come first, and a node in the middle may have a child that is off to one side for good.
            let mut below: Vec<usize> =
                rig.children(node).filter(|&child| side.is_none() || self.twins[child].0.is_some()).collect();
            below.sort_by_key(|&child| (self.twins[child].0.is_none(), std::cmp::Reverse(rig.subtree(child).len())));
            let bones = below
                .iter()
                .take(3)
                .map(|&child| [self.reflection * rest.bone(twin, self.twins[child].1), rest.bone(node, child)]);
            let bones: Vec<[DVec3; 2]> = bones.filter(|pair| pair.iter().all(|bone| bone.length() > 1e-9)).collect();
            is_in_body.push(
                own.parent.is_some_and(|parent| is_in_body[parent])
                    || below.iter().any(|&child| self.twins[child].0.is_some()),
            );
            turns.push(alignment(
                if is_in_body[node] { &bones } else { &[] },
                own.parent.map_or(DQuat::IDENTITY, |parent| turns[parent]),
            ));
            let parent = self.image.parent(rig, node);
            aim(
                rig,
                node,
                parent,
                DMat3::from_quat(turns[node]) * axes(rest.worlds[node].matrix3),
                &mut self.image.pose,
            );
            self.image.worlds[node] = product(rig, &own.steps, &self.image.pose, parent);
        }
    }

    /// The whole pose mirrored or, given a side, that side copied onto the other.
    pub fn apply(&self, pose: &[f64], from: Option<Side>) -> Vec<f64> {
        let mut mirrored = pose.to_vec();
        for (node, &(_, twin)) in self.twins.iter().enumerate().filter(|(_, twin)| from.is_none() || twin.0 == from) {
            self.copy(node, twin, pose, &mut mirrored);
        }
        turn_the_short_way(self.rig, &mut mirrored, pose);
        mirrored
    }

    fn copy(&self, from: usize, to: usize, pose: &[f64], mirrored: &mut [f64]) {
        let Self { rig, rest, image, reflection, .. } = self;
        let handles =
            |stance: &Stance, node: usize| JointAxis::of_node(rig, &stance.pose, node, stance.parent(rig, node));
        // A mirror reverses a turn, besides reflecting its axis.
        let sense = |handle: &JointAxis| if handle.is_turn { handle.frame.matrix3.determinant().signum() } else { 1.0 };
        let (theirs, ours) = (handles(rest, from), handles(image, to));
        let mut is_exact = theirs.len() == ours.len();
        for (their, our) in theirs.iter().zip(&ours) {
            let seen = *reflection * their.direction() * if their.is_turn { -sense(their) } else { 1.0 };
            let agreement = seen.dot(our.direction()) * sense(our);
            if their.is_turn == our.is_turn && agreement.abs() > 0.9999 {
                let change = pose[their.joint] - rest.pose[their.joint];
                mirrored[our.joint] = image.pose[our.joint] + agreement.signum() * change;
            } else {
                is_exact = false;
            }
        }
        if is_exact {
            return;
        }
        // The two sides have different axes, so the turn from rest is mirrored as a whole.
        let posed = product(rig, &rig.nodes()[from].steps, pose, rest.parent(rig, from));
        let turn = *reflection * axes(posed.matrix3) * axes(rest.worlds[from].matrix3).transpose() * *reflection;
        let place = image.worlds[to].translation + *reflection * (posed.translation - rest.worlds[from].translation);
        let parent = image.parent(rig, to);
        aim(rig, to, parent, turn * axes(image.worlds[to].matrix3), mirrored);
        shift(rig, to, parent, place - product(rig, &rig.nodes()[to].steps, mirrored, parent).translation, mirrored);
    }
}
