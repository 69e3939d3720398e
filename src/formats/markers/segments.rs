//! Theia's segments, each of which has a whole matrix on every frame, as a skeleton.

use glam::{DMat3, Quat, Vec3};

use crate::Result;
use crate::formats::context::Context;
use crate::formats::tracking::{self, Points, PosedPoints, Skeleton, SkeletonJoint};
use crate::math::nearest_rotation;
use crate::rig::{AngleUnit, Asset, Format, NoteKind, Placement};

/// Each segment with its bone in VRM's words, and those that it may hang from, the nearest first.
const SEGMENTS: [(&str, &str, &[&str]); 14] = [
    ("pelvis", "hips", &[]),
    ("abdomen", "spine", &["pelvis"]),
    ("thorax", "chest", &["abdomen", "pelvis"]),
    ("torso", "upperChest", &["thorax", "abdomen", "pelvis"]),
    ("neck", "neck", &["torso", "thorax"]),
    ("head", "head", &["neck", "torso", "thorax"]),
    ("thigh", "UpperLeg", &["pelvis"]),
    ("shank", "LowerLeg", &["thigh"]),
    ("foot", "Foot", &["shank"]),
    ("toes", "Toes", &["foot"]),
    ("clavicle", "Shoulder", &["torso", "thorax"]),
    ("uarm", "UpperArm", &["clavicle", "torso", "thorax"]),
    ("larm", "LowerArm", &["uarm"]),
    ("hand", "Hand", &["larm"]),
];
const SUFFIX: &str = "_4x4";
/// The lab's own frame, which is no part of the person.
const WORLD: &str = "worldbody";

/// `matrices` has one for each label on each frame, by columns. One that is not finite is missing.
pub fn asset(
    format: Format,
    name: String,
    mut labels: Vec<String>,
    matrices: &[[f32; 16]],
    placement: Placement,
    fps: f64,
    context: &mut Context,
) -> Result<Asset> {
    context.unique_names(&mut labels);
    let count = labels.len();
    let (skeleton, order) = skeleton(labels).depth_first()?;
    let positions = matrices.iter().map(|matrix| Vec3::from_slice(&matrix[12..])).collect();
    let mut points = Points { name, count, positions }.reordered(&order);
    let gaps = points.bridge_gaps();
    let rotations = order.iter().map(|&segment| held_rotations(matrices.iter().skip(segment).step_by(count))).collect();
    let take = PosedPoints { points, rotations, gaps };
    let skeleton = skeleton.with_measured_rest(std::slice::from_ref(&take), placement.up);

    let mut builder = skeleton.builder(placement.up);
    for node in &mut builder.nodes {
        node.is_helper = node.name.starts_with(WORLD);
    }
    let rig = builder.build_imported(AngleUnit::Degrees)?;
    let clips = vec![take.into_clip(&rig, fps)];
    context.note(
        NoteKind::Detail,
        "The file has segments, as Theia writes them, and they are joined into a skeleton by their names.",
    );
    tracking::note_gaps(&rig, &clips, context);
    Ok(Asset::new(format, rig, clips, placement))
}

fn skeleton(labels: Vec<String>) -> Skeleton {
    let stems: Vec<String> =
        labels.iter().map(|label| label.to_lowercase().trim_end_matches(SUFFIX).to_owned()).collect();
    let mut joints = Vec::new();
    for (label, stem) in labels.into_iter().zip(&stems) {
        let sided = [("l_", "left"), ("r_", "right")].into_iter().find(|(prefix, _)| stem.starts_with(prefix));
        let (prefix, side) = sided.unwrap_or_default();
        let mut joint = SkeletonJoint::new(label, None, Default::default());
        if let Some((_, part, parents)) = SEGMENTS.iter().find(|segment| segment.0 == &stem[prefix.len()..]) {
            let index_of = |name: &&str| stems.iter().position(|own| own.strip_prefix(prefix).unwrap_or(own) == *name);
            joint.parent = parents.iter().find_map(index_of);
            joint.part = Some(format!("{side}{part}"));
        }
        joints.push(joint);
    }
    Skeleton { joints }
}

/// A missing one is the last good one or, at the start, the first.
fn held_rotations<'a>(matrices: impl Iterator<Item = &'a [f32; 16]> + Clone) -> Vec<Quat> {
    let rotation = |matrix: &[f32; 16]| {
        let [x, y, z] = [0, 4, 8].map(|start| Vec3::from_slice(&matrix[start..]).as_dvec3());
        if matrix.iter().all(|number| number.is_finite()) {
            Some(nearest_rotation(DMat3::from_cols(x, y, z)).as_quat())
        } else {
            None
        }
    };
    let mut held = matrices.clone().find_map(rotation).unwrap_or(Quat::IDENTITY);
    let mut rotations = Vec::new();
    for matrix in matrices {
        held = rotation(matrix).unwrap_or(held);
        rotations.push(held);
    }
    rotations
}
