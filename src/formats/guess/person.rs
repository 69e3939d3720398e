//! The up axis of a figure whose names show a head and two feet: it runs from those to that.

use glam::DVec3;

use super::SampledFigure;
use crate::math::Axis;

/// Against 1 for the motion, which is the best witness. The other two outvote it only together, as for a sleeper.
const REST_WEIGHT: f64 = 0.55;
const FLOOR_WEIGHT: f64 = 0.5;
/// How common x, y and z are as up.
const PRIORS: [f64; 3] = [-0.3, 0.1, 0.0];

/// Nothing for any other figure. `tips` are the ends of its limbs.
pub fn up_axis(figure: &SampledFigure, tips: &[usize]) -> Option<Axis> {
    let (head, feet) = (figure.named(&["head", "neck"]), figure.named(&["foot", "ankle", "toe", "heel"]));
    let legs = tips.iter().filter(|tip| feet.iter().any(|&foot| figure.rig.subtree(foot).contains(tip)));
    if head.is_empty() || feet.is_empty() || legs.count() > 2 {
        return None;
    }
    let upward = |places: &Vec<DVec3>| {
        let mean = |nodes: &[usize]| nodes.iter().map(|&node| places[node]).sum::<DVec3>() / nodes.len() as f64;
        (mean(&figure.nodes).midpoint(mean(&head)) - mean(&feet)).normalize_or_zero()
    };
    let in_motion = figure.moments.iter().map(upward).sum::<DVec3>() / figure.moments.len() as f64;
    let at_rest = upward(&figure.at_rest);
    let score = |axis: &Axis| {
        let i = axis.index();
        let floor = if figure.is_on_floor(i) { FLOOR_WEIGHT } else { 0.0 };
        in_motion[i] + REST_WEIGHT * at_rest[i].max(0.0) + floor + PRIORS[i]
    };
    Axis::ALL.into_iter().max_by(|a, b| score(a).total_cmp(&score(b)))
}
