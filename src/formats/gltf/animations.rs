//! Animations, as clips.

use std::collections::HashSet;

use glam::DVec4;

use super::data::{Data, unit_quaternion};
use super::json::Json;
use super::nodes::Targets;
use crate::Result;
use crate::formats::context::Context;
use crate::math::EulerOrder;
use crate::rig::{Clip, Curve, CurveKey, Ease, NoteKind, Track, Turns};
use crate::words::clipped;

pub fn read_clip(data: &Data, json: &Json, name: String, targets: &[Targets], context: &mut Context) -> Result<Clip> {
    let (mut tracks, mut seconds, mut times_seen, samplers) = (Vec::new(), 0.0_f64, Vec::new(), json.list("samplers"));
    let mut animated = HashSet::new();
    for channel in json.list("channels") {
        let reference = channel.need("sampler")?;
        let sampler = Sampler::read(
            data,
            samplers.get(reference.index()?).ok_or_else(|| reference.error("there is no such sampler"))?,
        )?;
        let node = channel
            .get("target/node")
            .map(|node| data.root.follow("nodes", &node).and_then(|_| node.index()))
            .transpose()?;
        let Some(node) = node.map(|node| &targets[node]) else {
            let pointer = channel.get("target/extensions/KHR_animation_pointer/pointer");
            let pointer = pointer.map_or("", |pointer| pointer.as_text());
            let moves_no_node =
                ["/materials/", "/cameras/", "/extensions/"].iter().any(|start| pointer.starts_with(start));
            let kind = if moves_no_node { NoteKind::Detail } else { NoteKind::Numbers };
            context.note_about(kind, "Channels that name no node are left out of these clips", &name);
            continue;
        };
        let path = channel.need("target")?.text("path").unwrap_or_default();
        let joints = match path {
            "translation" => node.position.clone(),
            "scale" => node.stretch.clone(),
            "weights" => node.morphs.clone(),
            "rotation" => node.ball.clone(),
            _ => 0..0,
        };
        let width = if path == "rotation" { 4 } else { joints.len() };
        if joints.is_empty() || sampler.times.is_empty() {
            // Weights for a mesh that is not drawn, or that has no targets, would have moved nothing.
            let kind = if path == "weights" { NoteKind::Appearance } else { NoteKind::Numbers };
            context.note_about(
                kind,
                format!("The `{}` channels of these nodes are left out", clipped(path)),
                &node.name,
            );
            continue;
        }
        if !["LINEAR", "STEP", "CUBICSPLINE"].contains(&sampler.interpolation) {
            let text = "These kinds of interpolation are unknown, and are taken as linear";
            context.note_about(NoteKind::Numbers, text, sampler.interpolation);
        }
        if !animated.insert(joints.start) {
            let text = "Two channels of a clip move the same part of these nodes, and the later one is used";
            context.note_about(NoteKind::Numbers, text, &node.name);
        }
        if sampler.values.len() != sampler.times.len() * width * sampler.rows_a_key() {
            return Err(channel.error(format!(
                "its sampler has {} numbers for {} keys of `{path}`",
                sampler.values.len(),
                sampler.times.len()
            )));
        }
        if path == "rotation" {
            tracks.push(Track::Rotation {
                first: joints.start,
                order: EulerOrder::XYZ,
                rest: node.rest_rotation,
                turns: sampler.turns(),
            });
        } else {
            tracks.extend(
                joints.enumerate().map(|(column, joint)| Track::Curve { joint, curve: sampler.curve(column, width) }),
            );
        }
        seconds = sampler.times.iter().copied().fold(seconds, f64::max);
        if sampler.times.len() > times_seen.len() {
            times_seen = sampler.times;
        }
    }
    let stated = json.get("extras/fps").and_then(|fps| fps.number().ok()).filter(|fps| (1e-3..=1e6).contains(fps));
    let fps = stated.unwrap_or_else(|| frame_rate(&times_seen));
    // A 32-bit time can fall just short of a long clip's last frame.
    let last_frame = (seconds * fps).round() / fps;
    Ok(Clip::keyed(name, fps, if last_frame as f32 == seconds as f32 { last_frame } else { seconds }, tracks))
}

/// glTF has no frame rate. This is the first common one that the keys fall on, with 30 before the others.
fn frame_rate(times: &[f64]) -> f64 {
    let fits = |fps: &f64| times.iter().all(|time| (time * fps - (time * fps).round()).abs() < 0.02);
    let is_dense = |fps: &f64| times.windows(2).any(|pair| (pair[1] - pair[0]) * fps < 1.5);
    [30.0, 24.0, 25.0, 48.0, 50.0, 60.0, 90.0, 100.0, 120.0, 240.0, 20.0]
        .into_iter()
        .filter(fits)
        .find(is_dense)
        .unwrap_or(30.0)
}

struct Sampler<'a> {
    times: Vec<f64>,
    values: Vec<f64>,
    interpolation: &'a str,
}

impl<'a> Sampler<'a> {
    fn read(data: &Data, json: &Json<'a>) -> Result<Self> {
        let (times, values) =
            (data.accessor(&json.need("input")?)?.values, data.accessor(&json.need("output")?)?.values);
        if !times.is_sorted() || times.iter().any(|time| time.is_nan() || time.abs() > 1e7) {
            return Err(json.error("its times do not increase, or are past ten million seconds"));
        }
        if values.iter().any(|value| !value.is_finite()) {
            return Err(json.error("it has a value that is not finite"));
        }
        Ok(Self { times, values, interpolation: json.text("interpolation").unwrap_or("LINEAR") })
    }

    /// A cubic key has a tangent on either side of its value.
    fn rows_a_key(&self) -> usize {
        if self.interpolation == "CUBICSPLINE" { 3 } else { 1 }
    }

    /// With a second key at each step, so that the value holds and then jumps.
    fn points<T>(&self, value: impl Fn(usize) -> T) -> Vec<(f64, T)> {
        let held = |key: usize| key.checked_sub(1).filter(|_| self.interpolation == "STEP");
        (0..self.times.len())
            .flat_map(|key| held(key).into_iter().chain([key]).map(move |from| (key, from)))
            .map(|(key, from)| (self.times[key], value(from)))
            .collect()
    }

    fn curve(&self, column: usize, width: usize) -> Curve {
        let number = |row: usize| self.values[row * width + column];
        if self.rows_a_key() == 1 {
            return Curve::through(&self.points(number), Ease::Linear);
        }
        let key = |(index, &time): (usize, &f64)| CurveKey {
            time,
            slope_in: number(3 * index),
            value: number(3 * index + 1),
            slope_out: number(3 * index + 2),
        };
        Curve { keys: self.times.iter().enumerate().map(key).collect() }
    }

    fn turns(&self) -> Turns {
        if self.rows_a_key() == 3 {
            return Turns::Cubic([0, 1, 2, 3].map(|column| self.curve(column, 4)));
        }
        Turns::Slerp(self.points(|key| unit_quaternion(DVec4::from_slice(&self.values[4 * key..]))))
    }
}
