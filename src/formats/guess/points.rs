//! The up axis and the unit of some tracked points.

use glam::DVec3;

use super::{FLOOR_CLEARANCE, STATURE};
use crate::formats::tracking::Samples;
use crate::math::{Axis, Bounds, SignedAxis, quantile};

/// How much each of these counts, against 1 for a figure that is upright all through the clip. The floor and the
/// custom of the file's kind outvote that only together, as for a person who lies on the ground.
const FLOOR_WEIGHT: f64 = 0.6;
const CUSTOM_WEIGHT: f64 = 0.55;
const TRAVEL_WEIGHT: f64 = 0.5;
/// With no head and feet to go by, being long on an axis counts this much.
const LENGTH_WEIGHT: f64 = 0.8;
/// For the axes in the order of [`SignedAxis::ALL`], by how common each is as up.
const PRIORS: [f64; 6] = [-0.2, 0.1, 0.1, -0.3, 0.05, -0.2];
/// A figure is on the floor if it comes down to it in this share of the clip. One that climbs or jumps does.
const GROUNDED_SHARE: f64 = 0.1;
/// A figure that reaches below 0 by more than this share of its extent only lies across that plane.
const DEEPEST_SHARE: f64 = 0.2;
/// A winner by less than this is said to be doubtful.
const CLEAR_LEAD: f64 = 0.15;

const METRIC_UNITS: [f64; 3] = [1.0, 0.01, 0.001];
/// A figure that would be too large or too small by more than this factor is in none of those.
const GREATEST_MISFIT: f64 = 1.9;

/// What is known besides the points.
#[derive(Default, Clone)]
pub struct UpHints {
    /// Points that are high on the figure when it stands, and points that are low.
    pub top: Vec<usize>,
    pub bottom: Vec<usize>,
    /// What files of this kind mostly have.
    pub custom: Option<SignedAxis>,
}

/// The likeliest up axis, and whether it clearly is.
pub fn up_axis(samples: &Samples, hints: &UpHints) -> (SignedAxis, bool) {
    let (boxes, size): (Vec<Bounds>, f64) = (samples.boxes().collect(), samples.size());
    if boxes.is_empty() || size == 0.0 {
        return (hints.custom.unwrap_or(SignedAxis::Y), false);
    }
    let upright = mean_upward(samples, hints);
    let travel = Bounds::of(boxes.iter().map(Bounds::centre)).size();
    let mut scores = Vec::new();
    for (up, prior) in SignedAxis::ALL.into_iter().zip(PRIORS) {
        let index = up.axis.index();
        let extent = quantile(boxes.iter().map(|bounds| bounds.size()[index]), 0.5);
        let lowest_of = |bounds: &Bounds| if up.is_negative { -bounds.max[index] } else { bounds.min[index] };
        let lowest = quantile(boxes.iter().map(lowest_of), GROUNDED_SHARE);
        let mut score = prior + upright.map_or(LENGTH_WEIGHT * extent / size, |upright| upright.dot(up.vector()));
        if lowest.abs() < (FLOOR_CLEARANCE * size).min(DEEPEST_SHARE * extent) {
            score += FLOOR_WEIGHT;
        }
        if hints.custom == Some(up) {
            score += CUSTOM_WEIGHT;
        }
        if travel[index] > size && travel.max_position() == index {
            score -= TRAVEL_WEIGHT;
        }
        // A picture has no depth to stand up in.
        if extent > 0.0 || up.axis != Axis::Z {
            scores.push((score, up));
        }
    }
    scores.sort_by(|a, b| b.0.total_cmp(&a.0));
    (scores[0].1, scores[0].0 - scores[1].0 > CLEAR_LEAD)
}

/// The mean direction from the bottom to the top.
fn mean_upward(samples: &Samples, hints: &UpHints) -> Option<DVec3> {
    let middle = |frame: &[DVec3], points: &[usize]| {
        let seen: Vec<DVec3> = points.iter().map(|&point| frame[point]).filter(|point| point.is_finite()).collect();
        seen.iter().sum::<DVec3>() / seen.len() as f64
    };
    let upward = |frame: &Vec<DVec3>| (middle(frame, &hints.top) - middle(frame, &hints.bottom)).try_normalize();
    let directions: Vec<DVec3> = samples.frames.iter().filter_map(upward).collect();
    if directions.is_empty() { None } else { Some(directions.iter().sum::<DVec3>() / directions.len() as f64) }
}

/// Metres in a unit, where `fitting` would give the figure just its usual size. Pixels and the like get that, rounded.
pub fn unit_near(fitting: f64, custom: Option<f64>) -> f64 {
    const DIGITS: f64 = 2.0;
    if !fitting.is_normal() {
        return 1.0;
    }
    let misfit = |unit: f64| (unit / fitting).ln().abs();
    let nearest = METRIC_UNITS.into_iter().chain(custom).min_by(|&a, &b| misfit(a).total_cmp(&misfit(b)));
    let steps = 10_f64.powf(DIGITS - fitting.log10().ceil());
    nearest.filter(|&unit| misfit(unit) < GREATEST_MISFIT.ln()).unwrap_or((fitting * steps).round() / steps)
}

/// For a figure of an unknown kind, which may be a mouse or a crane: the metric unit that is nearest to a person's size.
pub fn metric_unit(size: f64) -> f64 {
    let misfit = |unit: f64| (size * unit / STATURE).ln().abs();
    METRIC_UNITS.into_iter().min_by(|&a, &b| misfit(a).total_cmp(&misfit(b))).unwrap_or(1.0)
}
