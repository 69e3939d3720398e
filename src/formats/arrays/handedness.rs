//! Points from a left-handed program are a mirror image, which no rotations can fit.

use crate::Result;
use crate::formats::tracking::{Points, Samples, Skeleton};
use crate::math::SignedAxis;
use crate::rig::{AngleUnit, BodyPart};

/// On average, as a share of the leg's length. A straight leg in a noisy estimate can be a little behind.
const LEAST_BACKWARD_KNEE: f64 = 0.03;

/// If the knees bend backward, swaps the left and the right points, and returns true.
pub fn swap_sides_if_mirrored(takes: &mut [Points], skeleton: &Skeleton) -> Result<bool> {
    let (rig, order) = skeleton.builder(SignedAxis::Y).build_with_order(AngleUnit::Degrees)?;
    let pair = |part: BodyPart| rig.body().bone_pair(part).map(|pair| pair.map(|node| order[node]));
    let [Some(hips), Some(knees), Some(ankles)] = BodyPart::LEG.map(pair) else { return Ok(false) };
    let mut advances = Vec::new();
    for frame in &Samples::of(takes).frames {
        let leftward = (frame[hips[0]] - frame[hips[1]]).normalize();
        for side in 0..2 {
            let (hip, knee, ankle) = (frame[hips[side]], frame[knees[side]], frame[ankles[side]]);
            let forward = leftward.cross((hip - ankle).normalize());
            advances.push((knee - hip).dot(forward) / (hip.distance(knee) + knee.distance(ankle)));
        }
    }
    advances.retain(|advance| advance.is_finite());
    if advances.iter().sum::<f64>() >= -LEAST_BACKWARD_KNEE * advances.len() as f64 {
        return Ok(false);
    }
    for take in takes {
        for frame in take.positions.chunks_exact_mut(take.count) {
            for &[left, right] in rig.body().mirror_pairs() {
                frame.swap(order[left], order[right]);
            }
        }
    }
    Ok(true)
}
