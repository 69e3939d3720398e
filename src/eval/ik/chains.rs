//! Which joints a goal may move.

use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::Goal;
use crate::eval::steps::drives;
use crate::rig::{Drive, JointRole, Rig};

/// A node this near the hips, as a share of the figure's size, is at the same place.
const SAME_PLACE: f64 = 1e-3;

pub struct Chains {
    rig: Arc<Rig>,
    /// For each node, whether it is the hips or above them, so that a drag on it moves the whole figure.
    is_base: Vec<bool>,
    /// The node whose position moves the whole figure.
    mover: Option<usize>,
}

impl Chains {
    /// `worlds` are those of the first pose, and `size` is the figure's longest side in it.
    pub fn new(rig: Arc<Rig>, anchor: usize, worlds: &[DAffine3], size: f64) -> Self {
        let body = rig.body();
        // In a file of several figures, the body's hips may be those of another than the one that moves.
        let top = match body.hips() {
            Some(hips) if rig.subtree(anchor).contains(&hips) => hips,
            _ => anchor,
        };
        let hips = rig.subtree(top).find(|&node| body.is_fork(node)).unwrap_or(anchor);

        let mut is_base = vec![false; worlds.len()];
        for node in rig.lineage(hips) {
            is_base[node] = true;
        }
        // Some rigs hang the legs from a second node at the same place.
        for child in rig.children(hips) {
            let distance = worlds[child].translation.distance(worlds[hips].translation);
            is_base[child] = body.is_fork(child) && distance < SAME_PLACE * size;
        }
        let mover = rig.lineage(hips).find(|&node| rig.nodes()[node].has_free_position());
        Self { rig, is_base, mover }
    }

    /// False for scales, and for the positions that files give every bone, which would stretch the figure.
    pub fn is_posable(&self, node: usize, drive: &Drive) -> bool {
        if self.rig.role_of(drive) == JointRole::Articulation {
            return !matches!(drive, Drive::Stretch { .. });
        }
        let carries_figure = self.mover == Some(node) || self.rig.nodes()[node].parent.is_none();
        carries_figure && matches!(drive, Drive::Position { .. })
    }

    /// The nodes from `node` up to its root that have joints to pose.
    pub fn chain(&self, node: usize) -> Vec<usize> {
        let can_be_posed = |link: usize| drives(&self.rig, link).any(|drive| self.is_posable(link, drive));
        self.rig.lineage(node).filter(|&link| can_be_posed(link)).collect()
    }

    /// The lengths of the goal's chain that stop just short of a fork, shortest first, and then its whole length.
    pub fn lengths_to_forks(&self, goal: &Goal) -> Vec<usize> {
        let rig = &*self.rig;
        let chain = self.chain(goal.node);
        // A node's own turns cannot move its origin, so the chain must then reach past the node.
        let is_for_origin = goal.point == DVec3::ZERO && goal.rotation.is_none();
        let shortest = if is_for_origin && drives(rig, goal.node).any(Drive::is_turn) { 2 } else { 1 };

        let mut lengths = Vec::new();
        if !self.is_base[goal.node] {
            for fork in rig.lineage(goal.node).skip(1).filter(|&node| rig.body().is_fork(node)) {
                let length = chain.partition_point(|&link| link > fork);
                if length >= shortest {
                    lengths.push(length);
                }
            }
        }
        lengths.push(chain.len());
        lengths.dedup();
        lengths
    }

    /// The joints of the first `length` nodes of the chain, with leaders standing for their followers.
    pub fn joints(&self, node: usize, length: usize) -> Vec<usize> {
        let rig = &*self.rig;
        let mut joints = Vec::new();
        for link in self.chain(node).into_iter().take(length) {
            for drive in drives(rig, link).filter(|drive| self.may_move(node, link, drive)) {
                joints.extend(drive.joints().map(|joint| rig.leader(joint).0));
            }
        }
        // Hips that can go anywhere follow a drag without turning.
        let slides: Vec<usize> = joints.iter().copied().filter(|&joint| !rig.joints()[joint].kind.is_angle()).collect();
        let is_hips = self.is_base[node] && rig.body().is_fork(node);
        if is_hips && slides.len() >= 3 { slides } else { joints }
    }

    /// Whether a goal on `node` may change this drive of `link`, which is in its chain.
    fn may_move(&self, node: usize, link: usize, drive: &Drive) -> bool {
        match drive {
            // Only a drag on the hips carries a figure off. Otherwise nothing would be out of its reach.
            Drive::Position { .. } if self.rig.role_of(drive) == JointRole::Offset => {
                self.is_base[node] && (self.mover == Some(link) || link == node)
            }
            _ => self.is_posable(link, drive),
        }
    }
}
