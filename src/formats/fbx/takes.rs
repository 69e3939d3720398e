//! Takes, as clips. ufbx blends the layers and evaluates the curves, and cubics are fitted to what it gives.

use std::collections::BTreeMap;

use glam::DVec4;
use rayon::prelude::*;

use super::nodes::{DEFORM_PERCENT, Targets};
use super::vector;
use crate::Result;
use crate::error::bail;
use crate::math::fit_cubic;
use crate::rig::{Clip, Curve, CurveKey, Track};

pub fn read(take: &ufbx::AnimStack, name: String, fps: f64, targets: &Targets) -> Result<Clip> {
    let mut properties: BTreeMap<(u32, &str), Vec<&ufbx::AnimProp>> = BTreeMap::new();
    for property in take.layers.iter().flat_map(|layer| layer.anim_props.iter()) {
        properties.entry((property.element.element_id, &property.prop_name)).or_default().push(property);
    }
    let key_times = |property: &ufbx::AnimProp| -> Vec<f64> {
        property
            .anim_value
            .curves
            .iter()
            .flatten()
            .flat_map(|curve| curve.keyframes.iter().map(|key| key.time))
            .collect()
    };
    // Some exporters give a take no length, and then its keys do.
    let (start, end) = if take.time_end > take.time_begin {
        (take.time_begin, take.time_end)
    } else {
        let times = properties.values().flatten().flat_map(|property| key_times(property));
        (take.time_begin, times.fold(take.time_begin, f64::max))
    };
    if !(0.0..1e7).contains(&(end - start)) {
        bail!("take `{name}` lasts more than ten million seconds");
    }

    let mut fitted = Vec::new();
    for (&(element, property_name), layers) in &properties {
        let Some(ranges) = ["Lcl Translation", "Lcl Rotation", "Lcl Scaling", DEFORM_PERCENT]
            .into_iter()
            .find(|known| *known == property_name)
            .and_then(|known| targets.get(&(element, known)))
        else {
            continue;
        };
        let mut times: Vec<f64> = layers
            .iter()
            .flat_map(|layer| key_times(layer))
            .filter(|time| (start..end).contains(time))
            .chain([start, end])
            .collect();
        times.sort_unstable_by(f64::total_cmp);
        times.dedup();
        let scale = if property_name == DEFORM_PERCENT { 0.01 } else { 1.0 };
        let value = |time: f64| {
            let value = if take.layers.count == 1 {
                vector(ufbx::evaluate_anim_value_vec3(&layers[0].anim_value, time))
            } else {
                let blended = ufbx::evaluate_prop(&take.anim, &layers[0].element, property_name, time).value_vec4;
                glam::dvec3(blended.x, blended.y, blended.z)
            };
            value.extend(0.0) * scale
        };
        let mut pieces = Vec::new();
        times.windows(2).for_each(|span| fit(&value, span[0], span[1], 0, &mut pieces));
        pieces.push((end, end + 1.0, [value(end), DVec4::ZERO, DVec4::ZERO, DVec4::ZERO]));
        if pieces.iter().any(|piece| !piece.2.iter().all(|term| term.is_finite())) {
            bail!("take `{name}` has a value of `{}` that is not finite", layers[0].element.name);
        }
        fitted.push((ranges, pieces));
    }
    let tracks = fitted.par_iter().flat_map_iter(|(ranges, pieces)| {
        let joints = ranges.iter().flat_map(|range| range.clone().enumerate());
        joints.map(|(column, joint)| Track::Curve { joint, curve: curve(pieces, column, start) })
    });
    Ok(Clip::keyed(name, fps, end - start, tracks.collect()))
}

/// Its start, its end, and the coefficients of its cubic.
type Piece = (f64, f64, [DVec4; 4]);

/// A span between keys is one cubic already, unless its tangents are weighted or its layers blend rotations.
fn fit(value: &impl Fn(f64) -> DVec4, start: f64, end: f64, depth: u32, pieces: &mut Vec<Piece>) {
    let (mut terms, error) = fit_cubic(|t| value(start + t * (end - start)));
    let size = terms[0].length().max(terms[1].length()).max(1e-3);
    if depth < 6 && error > 1e-6 * size {
        fit(value, start, start.midpoint(end), depth + 1, pieces);
        return fit(value, start.midpoint(end), end, depth + 1, pieces);
    }
    // On a key, the value is the file's own number.
    let exact = value(start);
    if exact.distance(terms[0]) < 1e-4 * size {
        terms[0] = exact;
    }
    pieces.push((start, end, terms));
}

fn curve(pieces: &[Piece], column: usize, origin: f64) -> Curve {
    let mut keys: Vec<CurveKey> = Vec::with_capacity(pieces.len());
    let mut arrival: Option<(f64, f64)> = None;
    for &(start, end, terms) in pieces {
        let (time, value) = (start - origin, terms[0][column]);
        let [b, c, d] = [1, 2, 3]
            .map(|power| terms[power][column])
            .map(|term| if term.abs() < 1e-11 * (1.0 + value.abs()) { 0.0 } else { term });
        let (reached, slope_in) = arrival.unwrap_or((value, 0.0));
        if (reached - value).abs() > 1e-5 * (1.0 + value.abs()) {
            keys.push(CurveKey { time, value: reached, slope_in, slope_out: 0.0 });
        }
        keys.push(CurveKey { time, value, slope_in, slope_out: b / (end - start) });
        arrival = Some((value + b + c + d, (b + 2.0 * c + 3.0 * d) / (end - start)));
    }
    let mut curve = Curve { keys };
    if !curve.varies() {
        curve.keys.truncate(1);
    }
    curve
}
