//! Finds the *anchor*: the node that carries a figure about through a clip.

use glam::{DAffine3, DVec3};

use super::checks::check_clip;
use super::steps::{drives, parent_world};
use super::{CompiledRig, sample_poses};
use crate::Result;
use crate::math::{Bounds, quantile};
use crate::rig::{Clip, Drive, Rig};

/// The longest that a bone of the trunk is, as a share of the figure's radius. Hips are higher over the floor.
const LONGEST_TRUNK_BONE: f64 = 0.4;
/// A node that moves less than this share of the figure's radius stands still.
const LEAST_TRAVEL: f64 = 0.005;
/// A node with more than this share of a moving subtree below it carries that subtree's figure.
const CARRIED_SHARE: f64 = 0.8;
/// A branch with fewer nodes is a marker or a prop, and no sign that its parent is part of the body.
const FEWEST_NODES_OF_BRANCH: usize = 3;
const FINGER_NODES: std::ops::RangeInclusive<usize> = 3..=5;
const FEWEST_FINGERS: usize = 4;

/// The node that carries the figure about in `clip`: usually the root, but the hips where a helper above them stays
/// behind. It is node 0 if nothing travels.
///
/// # Errors
///
/// If the clip is for another rig.
pub fn anchor_of(rig: &Rig, clip: &Clip) -> Result<usize> {
    check_clip(rig, Some(clip))?;
    Ok(find_anchor(rig, &sample_poses(rig, Some(clip))))
}

/// [`anchor_of`], for a caller that has the clip's [`sample_poses`] already.
pub fn find_anchor(rig: &Rig, poses: &[Vec<f64>]) -> usize {
    let Some(first_pose) = poses.first() else { return 0 };
    let worlds = CompiledRig::new(rig).worlds(first_pose, DAffine3::IDENTITY);
    if rig.has_markers() {
        return central_marker(rig, poses);
    }
    // A scene's cameras can stand so far off that a whole walk would count for nothing.
    let in_figure = rig.nodes().iter().zip(&worlds).skip(1).filter(|(node, _)| !node.is_helper);
    let radius = Bounds::of(in_figure.map(|(_, world)| world.translation)).radius();
    let search = AnchorSearch { rig, poses, worlds, radius };

    let Some(mut anchor) = search.innermost_mover() else { return 0 };
    // A depth camera moves every joint a little, and a chest with many fingers carries most of the nodes. So the
    // anchor goes back up for as long as it hangs from its parent by a bone.
    while let Some(parent) = rig.nodes()[anchor].parent
        && search.is_bone(parent, anchor)
    {
        anchor = parent;
    }
    anchor
}

/// The marker that stays nearest to the middle of them all, which is one on the trunk.
fn central_marker(rig: &Rig, poses: &[Vec<f64>]) -> usize {
    let compiled = CompiledRig::new(rig);
    let mut distances = vec![0.0; rig.nodes().len()];
    for pose in poses {
        let worlds = compiled.worlds(pose, DAffine3::IDENTITY);
        let median = |axis: usize| quantile(worlds.iter().map(|world| world.translation[axis]), 0.5);
        let middle = DVec3::from([0, 1, 2].map(median));
        for (distance, world) in distances.iter_mut().zip(&worlds) {
            *distance += world.translation.distance(middle);
        }
    }
    (0..distances.len()).min_by(|&a, &b| distances[a].total_cmp(&distances[b])).unwrap_or(0)
}

/// True for a helper, or a bare node above the anchor. It is no part of the figure, so it is neither drawn nor framed.
pub fn is_carrier(rig: &Rig, anchor: usize, node: usize) -> bool {
    let is_above = node < anchor && rig.subtree(node).contains(&anchor);
    rig.nodes()[node].is_helper || (is_above && rig.nodes()[node].shapes.is_empty())
}

struct AnchorSearch<'a> {
    rig: &'a Rig,
    poses: &'a [Vec<f64>],
    /// In the first pose.
    worlds: Vec<DAffine3>,
    /// Of the figure in the first pose, in the file's units.
    radius: f64,
}

impl AnchorSearch<'_> {
    /// The box around the node's offsets from its parent through the poses. It is empty if the node cannot move.
    fn offsets(&self, node: usize) -> Bounds {
        let world_from_parent = parent_world(self.rig, node, &self.worlds, DAffine3::IDENTITY);
        for drive in drives(self.rig, node) {
            if let Drive::Position { first } = *drive {
                let offsets = self.poses.iter().map(|pose| DVec3::from_slice(&pose[first..]));
                return Bounds::of(offsets.map(|offset| world_from_parent.transform_vector3(offset)));
            }
        }
        Bounds::EMPTY
    }

    fn travels(&self, node: usize) -> bool {
        self.offsets(node).radius() > LEAST_TRAVEL * self.radius
    }

    /// Within the largest subtree that travels, the deepest node that travels and still carries most of it.
    fn innermost_mover(&self) -> Option<usize> {
        let rig = self.rig;
        let movers: Vec<usize> = (0..rig.nodes().len()).filter(|&node| self.travels(node)).collect();
        // Reversed, so that the first of equals wins.
        let largest = movers.iter().rev().map(|&node| rig.subtree(node)).max_by_key(ExactSizeIterator::len)?;
        let fewest_carried = CARRIED_SHARE * largest.len() as f64;
        movers.into_iter().rfind(|&node| largest.contains(&node) && rig.subtree(node).len() as f64 > fewest_carried)
    }

    /// Whether the way from `parent` to `child` is part of the body, and not the way from a helper to the body.
    fn is_bone(&self, parent: usize, child: usize) -> bool {
        let rig = self.rig;
        let first_length = self.worlds[child].translation.distance(self.worlds[parent].translation);
        let greatest_length = first_length + self.offsets(child).size().length();
        if rig.body().is_trunk(parent) && greatest_length < self.radius {
            return true;
        }
        // The bones of a palm are long beside its fingers.
        let is_finger = |node: usize| FINGER_NODES.contains(&rig.subtree(node).len());
        if rig.children(parent).count() >= FEWEST_FINGERS && rig.children(parent).all(is_finger) {
            return true;
        }
        let has_other_branch =
            rig.children(parent).any(|other| other != child && rig.subtree(other).len() >= FEWEST_NODES_OF_BRANCH);
        greatest_length < LONGEST_TRUNK_BONE * self.radius && (has_other_branch || self.travels(parent))
    }
}
