//! A clip of positions as one of rotations only, for the formats and the tools that want bones of one length.

use glam::{DAffine3, DQuat, DVec3};

use super::{Points, PosedPoints};
use crate::eval::{CompiledRig, Moment, pose_at, sample_into};
use crate::rig::{Clip, Edits, Rig, Track};

/// How far the joints end up from the file's positions, in its unit.
#[derive(Default)]
pub struct FitError {
    pub mean: f64,
    pub worst: f64,
}

/// For a rig that [`fit`](super::fit) has made. Each bone points from where it now starts to where it should end, so
/// that errors do not add up along a limb.
pub fn with_fixed_bones(rig: &Rig, clip: &Clip) -> (Clip, FitError) {
    let (compiled, no_edits, count) = (CompiledRig::new(rig), Edits::new(), rig.nodes().len());
    let mut pose = pose_at(rig, None, &no_edits);
    let rest = compiled.worlds(&pose, DAffine3::IDENTITY);
    let offset = |parent: usize, node: usize| rest[node].translation - rest[parent].translation;

    let mut worlds = rest.clone();
    let mut points = Points { name: clip.name.clone(), count, positions: Vec::with_capacity(count * clip.frames) };
    let mut rotations = vec![Vec::with_capacity(clip.frames); count];
    let mut placed = vec![(DVec3::ZERO, DQuat::IDENTITY); count];
    let mut error = FitError::default();
    for frame in 0..clip.frames {
        sample_into(rig, Some(Moment { clip, time: frame as f64 / clip.fps }), &no_edits, &mut pose);
        compiled.flatten(&pose, DAffine3::IDENTITY, &mut worlds);
        for (node, world) in worlds.iter().enumerate() {
            let place = match rig.nodes()[node].parent {
                Some(parent) => placed[parent].0 + placed[parent].1 * offset(parent, node),
                None => world.translation,
            };
            let mut rotation = DQuat::from_mat3(&world.matrix3).normalize();
            if rig.children(node).count() == 1
                && let Some(from) = (rotation * offset(node, node + 1)).try_normalize()
                && let Some(to) = (worlds[node + 1].translation - place).try_normalize()
            {
                rotation = DQuat::from_rotation_arc(from, to) * rotation;
            }
            placed[node] = (place, rotation);
            points.positions.push(place.as_vec3());
            rotations[node].push(rotation.as_quat());
            error.mean += place.distance(world.translation) / (count * clip.frames) as f64;
            error.worst = error.worst.max(place.distance(world.translation));
        }
    }
    let mut fixed = PosedPoints { points, rotations, gaps: clip.gaps.clone() }.into_clip(rig, clip.fps);
    let is_offset = |track: &Track| matches!(*track, Track::Column { joint, .. } if rig.depth(rig.owner(joint)) > 0);
    fixed.tracks.retain(|track| !is_offset(track));
    (fixed, error)
}
