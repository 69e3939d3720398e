//! Takes, as clips. ufbx blends the layers and evaluates the curves, and cubics are fitted to what it gives.

use std::collections::BTreeMap;

use glam::DVec4;
use rayon::prelude::*;

use super::nodes::{DEFORM_PERCENT, ROTATION, SCALING, TRANSLATION, Targets};
use super::vector;
use crate::Result;
use crate::error::bail;
use crate::math::fit_cubic;
use crate::rig::{Clip, Curve, CurveKey, Track};

const LONGEST_TAKE_SECONDS: f64 = 1e7;
/// Of the span between two keys.
const MOST_HALVINGS: u32 = 6;
/// As shares of a piece's size: how far its cubic may stray, and how near a key's own value must be to replace its start.
const FIT_TOLERANCE: f64 = 1e-6;
const SNAP_TOLERANCE: f64 = 1e-4;
/// A piece whose values are all near 0 counts as this large.
const SMALLEST_SIZE: f64 = 1e-3;
/// As shares of a value: a coefficient that is only rounding, and a gap between two pieces that is a real jump.
const NOISE: f64 = 1e-11;
const JUMP: f64 = 1e-5;

/// A cubic on a span of time. Its variable runs from 0 to 1.
struct Piece {
    start: f64,
    end: f64,
    /// From the constant term up, for each of a property's numbers.
    terms: [DVec4; 4],
}

pub fn read(take: &ufbx::AnimStack, name: String, fps: f64, targets: &Targets) -> Result<Clip> {
    // The layers of each property, by the id of its element and its name.
    let mut properties: BTreeMap<(u32, &str), Vec<&ufbx::AnimProp>> = BTreeMap::new();
    for property in take.layers.iter().flat_map(|layer| layer.anim_props.iter()) {
        properties.entry((property.element.element_id, &property.prop_name)).or_default().push(property);
    }
    let start = take.time_begin;
    let mut end = take.time_end;
    // Some exporters give a take no length, and then its keys do.
    if end <= start {
        end = properties.values().flat_map(|layers| key_times(layers)).fold(start, f64::max);
    }
    if !(0.0..LONGEST_TAKE_SECONDS).contains(&(end - start)) {
        bail!("take `{name}` lasts more than ten million seconds");
    }

    let mut fitted = Vec::new();
    for (&(element, property), layers) in &properties {
        let known = [TRANSLATION, ROTATION, SCALING, DEFORM_PERCENT].into_iter().find(|known| *known == property);
        let Some(ranges) = known.and_then(|known| targets.get(&(element, known))) else { continue };
        let pieces = fit_property(take, layers, start, end);
        if pieces.iter().any(|piece| !piece.terms.iter().all(|term| term.is_finite())) {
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

fn key_times(layers: &[&ufbx::AnimProp]) -> Vec<f64> {
    let mut times = Vec::new();
    for curve in layers.iter().flat_map(|layer| layer.anim_value.curves.iter().flatten()) {
        times.extend(curve.keyframes.iter().map(|key| key.time));
    }
    times
}

/// The last piece holds the value at `end`.
fn fit_property(take: &ufbx::AnimStack, layers: &[&ufbx::AnimProp], start: f64, end: f64) -> Vec<Piece> {
    let mut times = key_times(layers);
    times.retain(|time| (start..end).contains(time));
    times.extend([start, end]);
    times.sort_unstable_by(f64::total_cmp);
    times.dedup();

    let property = layers[0];
    let scale = if property.prop_name == DEFORM_PERCENT { 0.01 } else { 1.0 };
    let value_at = |time: f64| {
        let value = if take.layers.count == 1 {
            vector(ufbx::evaluate_anim_value_vec3(&property.anim_value, time))
        } else {
            let blended = ufbx::evaluate_prop(&take.anim, &property.element, &property.prop_name, time).value_vec4;
            glam::dvec3(blended.x, blended.y, blended.z)
        };
        value.extend(0.0) * scale
    };
    let mut pieces = Vec::new();
    for span in times.windows(2) {
        fit(&value_at, span[0], span[1], 0, &mut pieces);
    }
    pieces.push(Piece { start: end, end: end + 1.0, terms: [value_at(end), DVec4::ZERO, DVec4::ZERO, DVec4::ZERO] });
    pieces
}

/// A span between keys is one cubic already, unless its tangents are weighted or its layers blend rotations.
fn fit(value_at: &impl Fn(f64) -> DVec4, start: f64, end: f64, halvings: u32, pieces: &mut Vec<Piece>) {
    let (mut terms, error) = fit_cubic(|t| value_at(start + t * (end - start)));
    let size = terms[0].length().max(terms[1].length()).max(SMALLEST_SIZE);
    if halvings < MOST_HALVINGS && error > FIT_TOLERANCE * size {
        fit(value_at, start, start.midpoint(end), halvings + 1, pieces);
        fit(value_at, start.midpoint(end), end, halvings + 1, pieces);
        return;
    }
    // On a key, the value is the file's own number.
    let exact = value_at(start);
    if exact.distance(terms[0]) < SNAP_TOLERANCE * size {
        terms[0] = exact;
    }
    pieces.push(Piece { start, end, terms });
}

/// One of a property's numbers, with its times counted from `origin`.
fn curve(pieces: &[Piece], column: usize, origin: f64) -> Curve {
    let mut keys: Vec<CurveKey> = Vec::with_capacity(pieces.len());
    // The value and the slope at the end of the piece before.
    let mut arrival: Option<(f64, f64)> = None;
    for piece in pieces {
        let time = piece.start - origin;
        let seconds = piece.end - piece.start;
        let value = piece.terms[0][column];
        let size = 1.0 + value.abs();
        let without_noise = |term: f64| if term.abs() < NOISE * size { 0.0 } else { term };
        let [linear, square, cube] = [1, 2, 3].map(|power| without_noise(piece.terms[power][column]));
        let (reached, slope_in) = arrival.unwrap_or((value, 0.0));
        if (reached - value).abs() > JUMP * size {
            keys.push(CurveKey { time, value: reached, slope_in, slope_out: 0.0 });
        }
        keys.push(CurveKey { time, value, slope_in, slope_out: linear / seconds });
        arrival = Some((value + linear + square + cube, (linear + 2.0 * square + 3.0 * cube) / seconds));
    }
    let mut curve = Curve { keys };
    if !curve.varies() {
        curve.keys.truncate(1);
    }
    curve
}
