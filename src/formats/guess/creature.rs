//! The up axis of a figure of any kind. Its longest side says nothing, so it is Y unless the evidence is strong.

use super::{Sample, SampledFigure};
use crate::math::{Axis, Bounds, quantile};

/// A tip is at one end of the figure if it is within this share of the figure's size, and of its extent on that axis.
const END_SHARE_OF_SIZE: f64 = 0.12;
const END_SHARE_OF_EXTENT: f64 = 1.0 / 3.0;
/// Legs hold a body at least this share of its size off the floor.
const LEAST_BODY_HEIGHT: f64 = 0.06;
/// A person stands on two limbs of five, with the head as one.
const LEAST_SHARE_OF_LIMBS: f64 = 0.39;

/// What standing at height 0 adds to an axis's score, and travel along it takes away. Standing on every limb adds 1.
const FLOOR_WEIGHT: f64 = 0.5;
const TRAVEL_WEIGHT: f64 = 1.0;
/// By this much, another axis must beat Y.
const PREFERENCE_FOR_Y: f64 = 0.35;

pub fn up_axis(figure: &SampledFigure) -> Axis {
    let tips: Vec<usize> = figure.long_limbs(figure.anchor).map(|limb| limb.tip).collect();
    let score =
        |axis: Axis| evidence(figure, &tips, axis.index()) + if axis == Axis::Y { PREFERENCE_FOR_Y } else { 0.0 };
    Axis::ALL.into_iter().max_by(|&a, &b| score(a).total_cmp(&score(b))).unwrap_or(Axis::Y)
}

/// How well the figure would stand with this axis up. `tips` are the far ends of its limbs.
fn evidence(figure: &SampledFigure, tips: &[usize], axis: usize) -> f64 {
    let mut score = 0.0;
    let body_height = median(figure, |sample| sample.positions[figure.anchor][axis] - sample.bounds.min[axis]);
    if body_height > LEAST_BODY_HEIGHT * figure.size {
        score += median(figure, |sample| standing_share(figure, tips, sample, axis));
        // A thin figure that lies across 0 is near it on both sides.
        let is_all_above = median(figure, |sample| sample.bounds.min[axis].abs()) < body_height / 2.0;
        if figure.is_on_floor(axis) && is_all_above {
            score += FLOOR_WEIGHT;
        }
    }
    let travel = Bounds::of(figure.samples.iter().map(|sample| sample.positions[figure.anchor])).size();
    if travel[axis] > figure.size && travel.max_position() == axis {
        score -= TRAVEL_WEIGHT;
    }
    score
}

fn median(figure: &SampledFigure, measure: impl Fn(&Sample) -> f64) -> f64 {
    quantile(figure.samples.iter().map(measure), 0.5)
}

/// The share of the limbs that reach the low end of the figure, or 0 if it could not be standing on them.
fn standing_share(figure: &SampledFigure, tips: &[usize], sample: &Sample, axis: usize) -> f64 {
    let Sample { positions, bounds } = sample;
    let margin = (END_SHARE_OF_SIZE * figure.size).min(END_SHARE_OF_EXTENT * bounds.size()[axis]);
    let tips_at = |end: f64| tips.iter().filter(|&&tip| (positions[tip][axis] - end).abs() < margin).count();
    let low = tips_at(bounds.min[axis]);
    let high = tips_at(bounds.max[axis]);
    let share = low as f64 / tips.len().max(1) as f64;
    // Seen from the side or the back, legs come out at both ends alike.
    if low >= 2 && low > high && share >= LEAST_SHARE_OF_LIMBS { share } else { 0.0 }
}
