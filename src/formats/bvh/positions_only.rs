//! A BVH whose bones move by their position channels alone, as some pose estimators write it.

use glam::Vec3;

use crate::Result;
use crate::eval::Positions;
use crate::formats::tracking::{self, Points, Samples, Skeleton};
use crate::math::SignedAxis;
use crate::rig::{Clip, Edits, JointKind, Rig};

/// Whether the rig is of a person, none of whose bones ever turns, and most of whose bones change their offsets.
pub fn applies(rig: &Rig, clip: &Clip) -> bool {
    let mut is_shifted = vec![false; rig.nodes().len()];
    for track in &clip.tracks {
        let joint = track.joints().start;
        if rig.joints()[joint].kind == JointKind::Slide {
            is_shifted[rig.owner(joint)] |= clip.moves(track);
        } else if clip.moves(track) || track.columns().iter().any(|&column| clip.table.get(0, column) != 0.0) {
            return false;
        }
    }
    let shifted_bones = rig.body().bones().filter(|&(.., node)| is_shifted[node]).count();
    2 * shifted_bones > rig.body().bones().count()
}

/// The same positions, with a rotation for each joint.
pub fn with_rotations(rig: Rig, clip: Clip, up: SignedAxis) -> Result<(Rig, Vec<Clip>)> {
    let mut skeleton = Skeleton::of_rig(&rig);
    // An end site keeps its offset whichever way its bone points, so it would only hold that bone still.
    let kept: Vec<usize> = (0..rig.nodes().len())
        .filter(|&node| rig.subtree(node).len() > 1 || rig.nodes()[node].joints().next().is_some())
        .collect();
    let (count, fps, name) = (rig.nodes().len(), clip.fps, clip.name.clone());
    let times: Vec<f64> = (0..clip.frames).map(|frame| frame as f64 / fps).collect();
    let mut places = vec![[0.0; 3]; count * clip.frames];
    Positions::new(rig.into(), Some(clip.into()), &Edits::new())?.at(&times, &mut places)?;
    let points = Points { name, count, positions: places.into_iter().map(Vec3::from).collect() }.reordered(&kept);
    skeleton = skeleton.only(&kept);

    // Some programs write every OFFSET as 0.
    if skeleton.joints.iter().all(|joint| joint.rest == skeleton.joints[0].rest) {
        for (joint, place) in skeleton.joints.iter_mut().zip(Samples::of(std::slice::from_ref(&points)).fullest_frame())
        {
            joint.rest = place;
        }
    }
    tracking::fit(&skeleton, vec![points], up, fps)
}
