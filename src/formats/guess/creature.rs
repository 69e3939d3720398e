//! The up axis of a figure that may be anything. Its longest side says nothing, so it is Y unless the evidence is strong.

use glam::DVec3;

use super::SampledFigure;
use crate::math::{Axis, Bounds, quantile};

/// A tip this near the end of the figure, as a share of its size, is at that end.
const END_DEPTH: f64 = 0.12;
/// Legs hold a body at least this far off the floor.
const LEAST_BODY_HEIGHT: f64 = 0.06;
/// A person stands on two limbs of five, with the head as one.
const LEAST_SHARE_OF_LIMBS: f64 = 0.39;

/// Against 1 for standing on every limb.
const FLOOR_WEIGHT: f64 = 0.5;
const TRAVEL_WEIGHT: f64 = 1.0;
/// By this much, another axis must beat Y.
const MARGIN: f64 = 0.35;

pub fn up_axis(figure: &SampledFigure) -> Axis {
    let tips: Vec<usize> = figure.long_limbs(figure.anchor).map(|limb| limb.tip).collect();
    let score = |axis: Axis| evidence(figure, &tips, axis.index()) + if axis == Axis::Y { MARGIN } else { 0.0 };
    Axis::ALL.into_iter().max_by(|&a, &b| score(a).total_cmp(&score(b))).unwrap_or(Axis::Y)
}

fn evidence(figure: &SampledFigure, tips: &[usize], axis: usize) -> f64 {
    let moments = || figure.moments.iter().zip(&figure.bounds);
    let body_height = quantile(moments().map(|(places, bounds)| places[figure.anchor][axis] - bounds.min[axis]), 0.5);
    let mut score = 0.0;
    if body_height > LEAST_BODY_HEIGHT * figure.size {
        score += quantile(moments().map(|(places, bounds)| standing_share(figure, tips, places, bounds, axis)), 0.5);
        // A thin figure that lies across 0 is near it on both sides.
        let is_all_above = quantile(figure.bounds.iter().map(|bounds| bounds.min[axis].abs()), 0.5) < body_height / 2.0;
        if figure.is_on_floor(axis) && is_all_above {
            score += FLOOR_WEIGHT;
        }
    }
    let travel = Bounds::of(figure.moments.iter().map(|places| places[figure.anchor])).size();
    if travel[axis] > figure.size && travel.max_position() == axis {
        score -= TRAVEL_WEIGHT;
    }
    score
}

/// The share of the limbs that reach the low end of the figure, or 0 if it could not be standing on them.
fn standing_share(figure: &SampledFigure, tips: &[usize], places: &[DVec3], bounds: &Bounds, axis: usize) -> f64 {
    let depth = (END_DEPTH * figure.size).min(bounds.size()[axis] / 3.0);
    let at_end = |end: f64| tips.iter().filter(|&&tip| (places[tip][axis] - end).abs() < depth).count();
    let (low, high) = (at_end(bounds.min[axis]), at_end(bounds.max[axis]));
    let share = low as f64 / tips.len().max(1) as f64;
    // Seen from the side or the back, legs come out at both ends alike.
    if low >= 2 && low > high && share >= LEAST_SHARE_OF_LIMBS { share } else { 0.0 }
}
