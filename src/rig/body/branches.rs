//! Finds the limbs of any rig from the way that its tree branches.

use glam::DVec3;

use super::Side;
use super::names::{Labels, Word};
use crate::math::Bounds;
use crate::rig::Rig;

/// A branch with this many jointed nodes is a limb. With fewer, it is a gripper's finger, a wheel or a twist bone.
const FEWEST_JOINTED_NODES: usize = 2;
/// A branch with one joint is a limb too if that joint swings this share of the rig's size, as a toy's stiff leg does.
const SHORTEST_STIFF_LIMB: f64 = 0.15;

/// The subtree of one node. Lengths run along the bones at rest, in the file's units.
#[derive(Clone, Copy)]
struct Branch {
    /// How many of its nodes have a joint that follows no other.
    jointed_nodes: usize,
    /// The node that is farthest from its root, and how far that is.
    tip: usize,
    length: f64,
    /// The greatest length that hangs from one of its joints.
    swung_length: f64,
    /// Whether its root is a bone with a name such as `leg-left`, which may be all that a toy has of a limb.
    is_named_limb: bool,
}

/// The branch that starts at each node of a rig.
pub struct Branches {
    branches: Vec<Branch>,
    /// The longest side of the rig at rest, in the file's units.
    pub size: f64,
}

impl Branches {
    /// `positions` has the origin of each node at rest.
    pub fn measure(rig: &Rig, labels: &Labels, positions: &[DVec3]) -> Self {
        let leaf = |node| {
            let is_named_limb =
                Side::BOTH.iter().any(|&side| labels.is_bone(node, Some(side), &[Word::Arm, Word::Leg]));
            Branch { jointed_nodes: 0, tip: node, length: 0.0, swung_length: 0.0, is_named_limb }
        };
        let mut branches: Vec<Branch> = (0..positions.len()).map(leaf).collect();
        for (index, node) in rig.nodes().iter().enumerate().rev() {
            if node.joints().any(|joint| rig.joints()[joint].follows.is_none()) {
                branches[index].jointed_nodes += 1;
                branches[index].swung_length = branches[index].length;
            }
            let Some(parent) = node.parent else { continue };
            let child = branches[index];
            let length = child.length + positions[index].distance(positions[parent]);
            let branch = &mut branches[parent];
            branch.jointed_nodes += child.jointed_nodes;
            branch.swung_length = branch.swung_length.max(child.swung_length);
            if length >= branch.length {
                branch.length = length;
                branch.tip = child.tip;
            }
        }
        let in_figure = rig.nodes().iter().zip(positions).filter(|(node, _)| !node.is_helper);
        let size = Bounds::of(in_figure.map(|(_, &position)| position)).size().max_element();
        Self { branches, size }
    }

    pub fn tip(&self, node: usize) -> usize {
        self.branches[node].tip
    }

    /// Whether the subtree of `node` is enough to be a limb. It may be more, such as a spine with two arms.
    pub fn is_major(&self, node: usize) -> bool {
        let branch = &self.branches[node];
        branch.is_named_limb
            || branch.jointed_nodes >= FEWEST_JOINTED_NODES
            || branch.swung_length > SHORTEST_STIFF_LIMB * self.size
    }

    /// For each node, whether the trunk divides there. `own_sides` has each node's side, without inheritance.
    pub fn forks(&self, rig: &Rig, own_sides: &[Option<Side>]) -> Vec<bool> {
        let mut is_fork = vec![false; own_sides.len()];
        let mut node = 0;
        while node < own_sides.len() {
            // A hand divides into fingers, but is part of its arm. So nothing in a limb that has a side is a fork.
            let hangs_from_fork = rig.nodes()[node].parent.is_some_and(|parent| is_fork[parent]);
            if hangs_from_fork && own_sides[node].is_some() {
                node = rig.subtree(node).end;
                continue;
            }
            is_fork[node] = rig.children(node).filter(|&child| self.is_major(child)).count() >= 2;
            node += 1;
        }
        is_fork
    }

    /// The first node of each major branch that holds no fork, and is in no larger such branch.
    pub fn limb_roots(&self, rig: &Rig, is_fork: &[bool]) -> Vec<usize> {
        let mut holds_fork = is_fork.to_vec();
        for (index, node) in rig.nodes().iter().enumerate().rev() {
            if let Some(parent) = node.parent {
                holds_fork[parent] |= holds_fork[index];
            }
        }
        let is_root = |node: usize| {
            let leaves_trunk = rig.nodes()[node].parent.is_none_or(|parent| holds_fork[parent]);
            leaves_trunk && !holds_fork[node] && self.is_major(node)
        };
        (0..is_fork.len()).filter(|&node| is_root(node)).collect()
    }
}
