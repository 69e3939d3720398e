//! Where a rig's limbs begin, and which joints a drag may move.

use glam::DAffine3;

use super::Goal;
use crate::rig::{AngleUnit, Drive, Rig, Step};

pub struct Limbs {
    /// The hips of a figure, and all above them.
    is_trunk: Vec<bool>,
    /// The node whose position moves the whole figure.
    mover: Option<usize>,
}

fn drives(rig: &Rig, node: usize) -> impl Iterator<Item = &Drive> {
    rig.nodes()[node].steps.iter().filter_map(Step::drive)
}

impl Limbs {
    pub(super) fn new(rig: &Rig, anchor: usize, worlds: &[DAffine3], size: f64) -> Self {
        let body = rig.body();
        let top = body.hips().filter(|hips| rig.subtree(anchor).contains(hips)).unwrap_or(anchor);
        let hips = rig.subtree(top).find(|&node| body.is_fork(node)).unwrap_or(anchor);
        let is_at_hips = |&node: &usize| worlds[node].translation.distance(worlds[hips].translation) < 1e-3 * size;
        let mut is_trunk = vec![false; worlds.len()];
        let pelvis = rig.children(hips).filter(|&child| body.is_fork(child)).filter(is_at_hips);
        rig.lineage(hips).chain(pelvis).for_each(|node| is_trunk[node] = true);
        let has_position = |&node: &usize| drives(rig, node).any(|drive| matches!(drive, Drive::Position { .. }));
        Self { is_trunk, mover: rig.lineage(hips).find(has_position) }
    }

    /// False for the positions that files give every bone, which would stretch the figure.
    pub fn is_posable(&self, rig: &Rig, node: usize, drive: &Drive) -> bool {
        match drive {
            Drive::Position { .. } => {
                self.mover == Some(node) || rig.nodes()[node].parent.is_none() || rig.angle_unit() == AngleUnit::Radians
            }
            Drive::Stretch { .. } => false,
            _ => true,
        }
    }

    /// The nodes from `node` up to its root that have joints to pose.
    pub fn chain(&self, rig: &Rig, node: usize) -> Vec<usize> {
        rig.lineage(node).filter(|&link| drives(rig, link).any(|drive| self.is_posable(rig, link, drive))).collect()
    }

    /// The lengths of the chain at which a limb begins, shortest first. The last is the whole chain.
    pub fn bases(&self, rig: &Rig, goal: &Goal) -> Vec<usize> {
        let chain = self.chain(rig, goal.node);
        // A node's own turns cannot move its origin.
        let is_idle =
            goal.point == glam::DVec3::ZERO && goal.rotation.is_none() && drives(rig, goal.node).any(Drive::is_turn);
        let forks =
            rig.lineage(goal.node).skip(1).filter(|&node| rig.body().is_fork(node) && !self.is_trunk[goal.node]);
        let lengths = forks.map(|fork| chain.partition_point(|&link| link > fork));
        let mut lengths: Vec<usize> =
            lengths.filter(|&length| length > usize::from(is_idle)).chain([chain.len()]).collect();
        lengths.dedup();
        lengths
    }

    /// The joints of the first `length` nodes of the chain, with leaders standing for their followers.
    pub(super) fn joints(&self, rig: &Rig, node: usize, length: usize) -> Vec<usize> {
        let is_free = |link: usize, drive: &Drive| match drive {
            // Only a drag on the hips carries a figure off. Otherwise nothing would be out of its reach.
            Drive::Position { .. } if rig.angle_unit() == AngleUnit::Degrees => {
                self.is_trunk[node] && (self.mover == Some(link) || link == node)
            }
            drive => self.is_posable(rig, link, drive),
        };
        let chain = self.chain(rig, node).into_iter().take(length);
        let free = chain.flat_map(|link| drives(rig, link).filter(move |drive| is_free(link, drive)));
        let joints: Vec<usize> = free.flat_map(Drive::joints).map(|joint| rig.leader(joint).0).collect();
        let slides: Vec<usize> = joints.iter().copied().filter(|&joint| !rig.joints()[joint].kind.is_angle()).collect();
        if self.is_trunk[node] && rig.body().is_fork(node) && slides.len() >= 3 { slides } else { joints }
    }
}
