//! The up axis of a figure whose names show a head and two feet: it runs from those to that.

use glam::DVec3;

use super::SampledFigure;
use crate::math::Axis;
use crate::rig::LimbKind;

/// Against 1 for the motion, which is the best witness. The other two outvote it only together, as for a sleeper.
const REST_WEIGHT: f64 = 0.55;
const FLOOR_WEIGHT: f64 = 0.5;
/// How common x, y and z are as up.
const PRIORS: [f64; 3] = [-0.3, 0.1, 0.0];

/// `None` for any other figure.
pub fn up_axis(figure: &SampledFigure) -> Option<Axis> {
    let body = figure.rig.body();
    let (hips, head) = (body.hips()?, body.head()?);
    let legs = figure.long_limbs(hips).filter(|limb| limb.kind == LimbKind::Leg);
    let feet: Vec<usize> = legs.map(|leg| leg.end.unwrap_or(leg.tip)).collect();
    if !(1..=2).contains(&feet.len()) {
        return None;
    }
    let whole: Vec<usize> = figure.rig.subtree(hips).collect();
    let upward = |places: &Vec<DVec3>| {
        let mean = |nodes: &[usize]| nodes.iter().map(|&node| places[node]).sum::<DVec3>() / nodes.len() as f64;
        (mean(&whole).midpoint(places[head]) - mean(&feet)).normalize_or_zero()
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
