//! Facts about a whole clip, from a few of its poses.

use glam::{DAffine3, DVec3};

use super::compiled::DriveValue;
use super::sample::finish_pose;
use super::{CompiledRig, Moment, pose_at};
use crate::math::Bounds;
use crate::rig::{Clip, Drive, Edits, Rig, Step, Track};

/// The longest that a bone of the trunk is, as a share of the figure's radius. Hips are higher over the floor.
const LONGEST_TRUNK_BONE: f64 = 0.4;
/// A node that moves less than this share of the figure's radius stands still.
const LEAST_TRAVEL: f64 = 0.005;
const FEWEST_NODES_OF_LIMB: usize = 3;

/// Poses spread evenly over the clip, from its first to its last, or else the rest pose alone.
pub fn sample_poses(rig: &Rig, clip: Option<&Clip>) -> Vec<Vec<f64>> {
    let Some(clip) = clip else { return vec![pose_at(rig, None, &Edits::new())] };
    let count = (500_000 / rig.nodes().len()).clamp(2, 48).min(clip.frames).max(1);
    let time = |index: usize| clip.seconds * index as f64 / (count - 1).max(1) as f64;
    (0..count).map(|index| pose_at(rig, Some(Moment { clip, time: time(index) }), &Edits::new())).collect()
}

/// The node that carries the figure about: usually the root, but the hips where a helper above them stays behind.
pub fn find_anchor(rig: &Rig, poses: &[Vec<f64>]) -> usize {
    let Some(first_pose) = poses.first() else { return 0 };
    let worlds = CompiledRig::new(rig).worlds(first_pose, DAffine3::IDENTITY);
    // A scene's cameras can stand so far off that a whole walk would count for nothing.
    let body = rig.nodes().iter().zip(&worlds).skip(1).filter(|(node, _)| !node.is_helper);
    let size = Bounds::of(body.map(|(_, world)| world.translation)).radius();
    // For a node that is free to move: where it is from its parent, through the clip.
    let offsets = |node: usize| {
        let from_parent = rig.nodes()[node].parent.map_or(DAffine3::IDENTITY, |parent| worlds[parent]);
        rig.nodes()[node].steps.iter().find_map(|step| {
            let Step::Driven(Drive::Position { first }) = *step else { return None };
            Some(Bounds::of(poses.iter().map(|pose| from_parent.transform_vector3(DVec3::from_slice(&pose[first..])))))
        })
    };
    let travels = |node: usize| offsets(node).is_some_and(|offsets| offsets.radius() > LEAST_TRAVEL * size);
    let movers: Vec<usize> = (0..rig.nodes().len()).filter(|&node| travels(node)).collect();
    let Some(&outer) = movers.iter().rev().max_by_key(|&&node| rig.subtree(node).len()) else { return 0 };
    let body = rig.subtree(outer);
    let carries_most = |node: &usize| body.contains(node) && rig.subtree(*node).len() * 5 > body.len() * 4;
    let mut anchor = movers.into_iter().rfind(carries_most).unwrap_or(outer);

    // A depth camera moves every joint a little, and a chest with many fingers carries most of the nodes. So the
    // anchor goes back up for as long as it hangs from its parent by a bone.
    while let Some(parent) = rig.nodes()[anchor].parent {
        let at_first = worlds[anchor].translation.distance(worlds[parent].translation);
        let longest = at_first + offsets(anchor).map_or(0.0, |offsets| offsets.size().length());
        let is_trunk = rig.body().is_trunk(parent);
        let has_limb =
            rig.children(parent).any(|child| child != anchor && rig.subtree(child).len() >= FEWEST_NODES_OF_LIMB);
        let is_short = longest < LONGEST_TRUNK_BONE * size;
        if !((is_trunk && longest < size) || (is_short && (has_limb || travels(parent)))) {
            break;
        }
        anchor = parent;
    }
    anchor
}

/// True for a helper, or a bare node above the anchor. It is no part of the figure, so it is neither drawn nor framed.
pub fn is_carrier(rig: &Rig, anchor: usize, node: usize) -> bool {
    let is_above = node < anchor && rig.subtree(node).contains(&anchor);
    rig.nodes()[node].is_helper || (is_above && rig.nodes()[node].shapes.is_empty())
}

/// Where `node` is at each of `times`, in the file's own axes. Only the tracks that move it are sampled.
pub fn path_of(rig: &Rig, clip: &Clip, edits: &Edits, node: usize, times: impl Iterator<Item = f64>) -> Vec<DVec3> {
    let steps: Vec<&Step> = rig.lineage(node).flat_map(|node| rig.nodes()[node].steps.iter().rev()).collect();
    let joints = steps.iter().filter_map(|step| step.drive()).flat_map(Drive::joints);
    sample_some(rig, clip, edits, joints, times, |pose| {
        steps.iter().fold(DVec3::ZERO, |point, step| {
            let matrix = match step {
                Step::Fixed(transform) => transform.affine(),
                Step::Driven(drive) => DriveValue::of(drive, pose, rig.angle_unit()).after(DAffine3::IDENTITY),
            };
            matrix.transform_point3(point)
        })
    })
}

/// The values of `joints` at each of `times`.
pub fn values_of(rig: &Rig, clip: &Clip, joints: &[usize], times: impl Iterator<Item = f64>) -> Vec<Vec<f64>> {
    let values = |pose: &[f64]| joints.iter().map(|&joint| pose[joint]).collect();
    sample_some(rig, clip, &Edits::new(), joints.iter().copied(), times, values)
}

/// Calls `read` for each time, with a pose in which only `joints` are sure to be right.
fn sample_some<T>(
    rig: &Rig,
    clip: &Clip,
    edits: &Edits,
    joints: impl Iterator<Item = usize>,
    times: impl Iterator<Item = f64>,
    read: impl Fn(&[f64]) -> T,
) -> Vec<T> {
    let mut matters = vec![false; rig.joints().len()];
    joints.for_each(|joint| matters[joint] = true);
    rig.followers().iter().rev().for_each(|&(joint, follows)| matters[follows.leader] |= matters[joint]);
    let tracks: Vec<&Track> = clip.tracks.iter().filter(|track| matters[track.joints()].contains(&true)).collect();
    let mut pose = pose_at(rig, None, edits);
    let sample = |time: f64| {
        tracks.iter().for_each(|track| Moment { clip, time }.sample(track, &mut pose));
        finish_pose(rig, edits, &mut pose);
        read(&pose)
    };
    times.map(sample).collect()
}
