//! Tells which layout some points have, from the lengths of the bones that each would give them.

use glam::DVec3;

use super::layouts::{LAYOUTS, Layout, LayoutJoints};
use crate::formats::tracking::{Samples, Skeleton, SkeletonJoint, Spacing};
use crate::math::quantile;

/// How far a layout's bones may be from the default person's and from one length each. A picture shortens them.
struct Tolerance {
    /// The root mean square, over the long bones, of the logarithm of their ratio.
    proportion: f64,
    /// How much longer any bone may be, as a share of a long bone.
    excess: f64,
    looseness: f64,
    /// A bone's length is the one that it stays under in this share of the frames.
    length_quantile: f64,
}

const IN_SPACE: Tolerance = Tolerance { proportion: 0.27, excess: 0.6, looseness: 0.22, length_quantile: 0.5 };
const IN_A_PICTURE: Tolerance = Tolerance { proportion: 0.4, excess: 0.9, looseness: 0.5, length_quantile: 0.8 };
/// A bone may be this many times the default person's, before that excess.
const LONGEST_SHARE: f64 = 1.25;
/// Stands for the deviation of a bone in a still pose, as a share of its length.
const LEAST_DEVIATION: f64 = 0.01;

/// A layout, measured against some points.
pub struct Candidate {
    pub layout: &'static Layout,
    pub joints: LayoutJoints,
    /// Whether they are in the order of a rig's nodes, as skelview exports them.
    pub is_depth_first: bool,

    pub is_plausible: bool,
    /// Mean length times mean deviation. False bones are longer and change more.
    score: f64,
}

/// The layouts that have so many joints, each in its own order and in skelview's. The likeliest comes first.
pub fn candidates(samples: &Samples, is_flat: bool) -> Vec<Candidate> {
    // Zeros are gaps in some layouts, and no layout needs them to be known by.
    let mut samples = samples.clone();
    for point in samples.frames.iter_mut().flatten().filter(|point| **point == DVec3::ZERO) {
        *point = DVec3::NAN;
    }
    let mut candidates = Vec::new();
    for layout in &LAYOUTS {
        let own = layout.joints();
        if own.stored() == samples.count {
            candidates.push(measure(layout, own.clone(), false, &samples, is_flat));
        }
        if own.skeleton.joints.len() == samples.count
            && let Ok((skeleton, order)) = own.skeleton.depth_first()
            && !(order.is_sorted() && own.added.is_empty())
        {
            candidates.push(measure(layout, LayoutJoints { skeleton, added: Vec::new() }, true, &samples, is_flat));
        }
    }
    candidates.sort_by(|a, b| b.is_plausible.cmp(&a.is_plausible).then(a.score.total_cmp(&b.score)));
    candidates
}

fn measure(
    layout: &'static Layout,
    joints: LayoutJoints,
    is_depth_first: bool,
    stored: &Samples,
    is_flat: bool,
) -> Candidate {
    let tolerance = if is_flat { IN_A_PICTURE } else { IN_SPACE };
    let mut samples = stored.clone();
    samples.count += joints.added.len();
    for frame in &mut samples.frames {
        for &[a, b] in &joints.added {
            frame.push(frame[a].midpoint(frame[b]));
        }
    }
    let bones = measure_bones(&joints.skeleton, &samples, &tolerance);
    let has_limbs = joints.skeleton.joints.iter().any(ends_long_bone);
    let long: Vec<&MeasuredBone> = bones.iter().filter(|bone| bone.is_long || !has_limbs).collect();
    let mean = |values: &mut dyn ExactSizeIterator<Item = f64>| {
        let count = values.len();
        values.sum::<f64>() / count as f64
    };
    let usual_long = mean(&mut long.iter().map(|bone| bone.usual));
    let fitting_unit = usual_long / mean(&mut long.iter().map(|bone| bone.length));
    let proportion = mean(&mut long.iter().map(|bone| (bone.length * fitting_unit / bone.usual).ln().powi(2))).sqrt();
    let excess = tolerance.excess * usual_long;
    let is_plausible = proportion < tolerance.proportion
        && bones.iter().all(|bone| bone.length * fitting_unit < LONGEST_SHARE * bone.usual + excess)
        && Spacing::looseness(&samples, &joints.skeleton.parents()) < tolerance.looseness;
    let length = mean(&mut bones.iter().map(|bone| bone.spacing.mean));
    let deviation = mean(&mut bones.iter().map(|bone| bone.spacing.deviation));
    let score = length * (deviation + LEAST_DEVIATION * length);
    Candidate { layout, joints, is_depth_first, is_plausible, score }
}

struct MeasuredBone {
    /// In the default person, in metres.
    usual: f64,
    length: f64,
    spacing: Spacing,
    is_long: bool,
}

/// Every layout agrees on where the joints of an arm and a leg are, and on little else.
fn ends_long_bone(joint: &SkeletonJoint) -> bool {
    let ends = ["LowerLeg", "Foot", "LowerArm", "Hand"];
    joint.part.as_ref().is_some_and(|part| ends.iter().any(|end| part.ends_with(end)))
}

/// Those whose ends are ever seen together.
fn measure_bones(skeleton: &Skeleton, samples: &Samples, tolerance: &Tolerance) -> Vec<MeasuredBone> {
    let mut bones = Vec::new();
    for (index, joint) in skeleton.joints.iter().enumerate() {
        let Some(parent) = joint.parent else { continue };
        let Some(spacing) = Spacing::between(samples, index, parent) else { continue };
        bones.push(MeasuredBone {
            usual: joint.rest.distance(skeleton.joints[parent].rest),
            length: quantile(samples.distances(index, parent), tolerance.length_quantile),
            spacing,
            is_long: ends_long_bone(joint),
        });
    }
    bones
}
