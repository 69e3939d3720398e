//! How the target goes where the source goes.

use glam::{DAffine3, DVec3};

use super::Retarget;
use super::resting_rig::midpoint;
use crate::eval::aim::shift_node;
use crate::eval::steps::drives;
use crate::eval::{find_anchor, sample_poses};
use crate::rig::{BodyPart, Clip, Drive, Rig};

/// The node that is moved is the hips or one of their nearest ancestors: one of this many.
const MOST_MOVER_CANDIDATES: usize = 8;
/// A lift of less than this share of the leg's length is not worth telling of.
const LEAST_VISIBLE_LIFT: f64 = 0.05;

/// The point between two nodes of the target is put at the scaled point between two of the source.
#[derive(Clone, Copy)]
pub struct Travel {
    /// The target's node that is moved.
    pub mover: usize,
    in_target: [usize; 2],
    in_source: [usize; 2],
    /// In metres upward. It sets the target's feet on its own floor, unless the source clearly sinks or floats.
    lift: f64,
}

impl Retarget<'_> {
    /// How far every clip is raised to put the target's feet on its floor, in metres, if that is enough to be seen.
    pub(crate) fn visible_lift(&self) -> Option<f64> {
        let lift = self.travel_by_hips()?.lift;
        if lift.abs() > LEAST_VISIBLE_LIFT * self.target.leg_length()? { Some(lift) } else { None }
    }

    /// `None` if the target has to stay where it is.
    pub(super) fn travel(&self, clip: &Clip) -> Option<Travel> {
        self.travel_by_hips().or_else(|| self.travel_by_anchor(clip))
    }

    /// Moves the target, whose matrices in `pose` are `worlds`, to where the source is.
    pub(super) fn move_target(
        &self,
        travel: Travel,
        source_worlds: &[DAffine3],
        worlds: &[DAffine3],
        pose: &mut [f64],
    ) {
        let offset = midpoint(source_worlds, travel.in_source) * self.scale - midpoint(worlds, travel.in_target);
        let world_from_parent = self.target.parent_world(travel.mover, worlds);
        shift_node(self.target.rig, travel.mover, world_from_parent, offset + travel.lift * DVec3::Z, pose);
    }

    /// Rigs put their root at different heights, but their hip joints a leg's length above the floor.
    fn travel_by_hips(&self) -> Option<Travel> {
        if self.has_same_frames {
            return None;
        }
        let (source, target) = (&self.source, &self.target);
        let in_target = target.body.bone_pair(BodyPart::Thigh)?;
        let in_source = source.body.bone_pair(BodyPart::Thigh)?;
        let candidates = target.rig.lineage(target.body.hips()?).take(MOST_MOVER_CANDIDATES);
        let movers: Vec<usize> = candidates.filter(|&node| can_move(target.rig, node)).collect();
        // Controls and props that hang beside the hips must not stay behind.
        let mover = *movers.iter().find(|&&node| carries_whole_figure(target.rig, node)).or(movers.first())?;

        let mut lift = 0.0;
        if let (Some(target_ankle), Some(source_ankle)) = (target.lowest_ankle(), source.lowest_ankle()) {
            lift = target_ankle - self.scale * (source_ankle - source.gap_to_floor().unwrap_or(0.0));
        }
        Some(Travel { mover, in_target, in_source, lift })
    }

    /// The first matched node under the source's anchor carries its travel, unless that would tear it from the body.
    fn travel_by_anchor(&self, clip: &Clip) -> Option<Travel> {
        let source = self.source.rig;
        let carried = source.subtree(find_anchor(source, &sample_poses(source, Some(clip))));
        let mover = self.matches.iter().position(|matched| matched.is_some_and(|node| carried.contains(&node)))?;
        if !carries_most_bones(self.target.rig, mover) {
            return None;
        }
        Some(Travel { mover, in_target: [mover; 2], in_source: [self.matches[mover]?; 2], lift: 0.0 })
    }
}

fn can_move(rig: &Rig, node: usize) -> bool {
    drives(rig, node).any(|drive| matches!(drive, Drive::Position { .. } | Drive::Slide { .. }))
}

fn root_of(rig: &Rig, node: usize) -> usize {
    rig.lineage(node).last().unwrap_or(node)
}

/// Whether all of the figure in the node's tree is either below it or above it.
fn carries_whole_figure(rig: &Rig, node: usize) -> bool {
    rig.subtree(root_of(rig, node)).all(|other| {
        let is_in_line = rig.subtree(node).contains(&other) || rig.subtree(other).contains(&node);
        is_in_line || !rig.nodes()[other].is_in_figure()
    })
}

/// Whether the node is a root, or has over half of its tree's bones below it.
fn carries_most_bones(rig: &Rig, node: usize) -> bool {
    let is_bone = |node: usize| !rig.nodes()[node].is_helper && rig.subtree(node).len() > 1;
    let bones_under = |top: usize| rig.subtree(top).filter(|&node| is_bone(node)).count();
    rig.depth(node) == 0 || 2 * bones_under(node) > bones_under(root_of(rig, node))
}
