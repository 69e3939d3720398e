//! The up axis of a figure with a head and no more than two legs: it runs from the feet to the head.

use glam::DVec3;

use super::SampledFigure;
use crate::math::{Axis, SignedAxis};
use crate::rig::LimbKind;

/// How much the rest pose and standing at height 0 count, against 1 for the direction through the clip. They
/// outvote it only together, as for a person who lies asleep.
const REST_WEIGHT: f64 = 0.55;
const FLOOR_WEIGHT: f64 = 0.5;
/// Added to the scores of x, y and z, for how common each is as up.
const PRIORS: [f64; 3] = [-0.3, 0.1, 0.0];

/// The cosine with an axis below which a person stands the other way along it.
const UPSIDE_DOWN: f64 = -0.8;

/// `None` for any other figure.
pub fn up_axis(figure: &SampledFigure) -> Option<SignedAxis> {
    let body = figure.rig.body();
    let hips = body.hips()?;
    let head = body.head()?;
    let legs = figure.long_limbs(hips).filter(|limb| limb.kind == LimbKind::Leg);
    let feet: Vec<usize> = legs.map(|leg| leg.end.unwrap_or(leg.tip)).collect();
    if !(1..=2).contains(&feet.len()) {
        return None;
    }
    // A head alone leans far forward, so the middle of the whole body has an equal say.
    let upward = |positions: &[DVec3]| {
        let top = mean(figure.rig.subtree(hips).map(|node| positions[node])).midpoint(positions[head]);
        (top - mean(feet.iter().map(|&foot| positions[foot]))).normalize_or_zero()
    };
    let in_clip = mean(figure.samples.iter().map(|sample| upward(&sample.positions)));
    let at_rest = upward(&figure.at_rest);
    // A handstand is upside down only in the clip.
    if let Some(axis) = Axis::ALL.into_iter().find(|axis| in_clip.max(at_rest)[axis.index()] < UPSIDE_DOWN) {
        return Some(SignedAxis::from(axis).opposite());
    }
    let score = |axis: Axis| {
        let index = axis.index();
        let floor = if figure.is_on_floor(index) { FLOOR_WEIGHT } else { 0.0 };
        in_clip[index] + REST_WEIGHT * at_rest[index].max(0.0) + floor + PRIORS[index]
    };
    Axis::ALL.into_iter().max_by(|&a, &b| score(a).total_cmp(&score(b))).map(SignedAxis::from)
}

fn mean(vectors: impl ExactSizeIterator<Item = DVec3>) -> DVec3 {
    let count = vectors.len();
    vectors.sum::<DVec3>() / count as f64
}
