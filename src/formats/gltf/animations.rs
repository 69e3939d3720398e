//! Animations, as clips.

use std::collections::HashSet;
use std::ops::{Range, RangeInclusive};

use glam::DVec4;

use super::data::{Data, unit_quaternion};
use super::json::Json;
use super::nodes::Targets;
use crate::Result;
use crate::formats::context::Context;
use crate::math::EulerOrder;
use crate::rig::{Clip, Curve, CurveKey, Ease, NoteKind, Track, Turns};
use crate::words::clipped;

/// In order of preference. The first also serves keys that fall on none of them.
const COMMON_FPS: [f64; 11] = [30.0, 24.0, 25.0, 48.0, 50.0, 60.0, 90.0, 100.0, 120.0, 240.0, 20.0];
/// How far a key may be from a frame and still be on it, in frames.
const ON_FRAME_TOLERANCE: f64 = 0.02;
/// Of the rate that skelview's own exports state.
const BELIEVABLE_FPS: RangeInclusive<f64> = 1e-3..=1e6;
const LATEST_KEY_SECONDS: f64 = 1e7;

pub fn read_clip(data: &Data, json: &Json, name: String, targets: &[Targets], context: &mut Context) -> Result<Clip> {
    let samplers = json.list("samplers");
    let mut tracks = Vec::new();
    let mut seconds = 0.0;
    let mut densest_times = Vec::new();
    let mut animated = HashSet::new();
    for channel in json.list("channels") {
        let reference = channel.need("sampler")?;
        let sampler = samplers.get(reference.index()?).ok_or_else(|| reference.error("there is no such sampler"))?;
        let sampler = Sampler::read(data, sampler)?;
        let Some(node) = channel.get("target/node") else {
            note_channel_without_node(&channel, &name, context);
            continue;
        };
        data.root.follow("nodes", &node)?;
        let node = &targets[node.index()?];
        let path = channel.need("target")?.text("path").unwrap_or_default();
        let joints = node.joints_of(path);
        if joints.is_empty() || sampler.times.is_empty() {
            // Weights for a mesh that is not drawn, or that has no targets, would have moved nothing.
            let kind = if path == "weights" { NoteKind::Appearance } else { NoteKind::Numbers };
            let text = format!("The `{}` channels of these nodes are left out", clipped(path));
            context.note_about(kind, text, &node.name);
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
        tracks.extend(sampler.tracks(&channel, path, node, joints)?);
        seconds = sampler.times.iter().copied().fold(seconds, f64::max);
        if sampler.times.len() > densest_times.len() {
            densest_times = sampler.times;
        }
    }
    let fps = match json.get("extras/fps").map(|fps| fps.number()) {
        Some(Ok(stated)) if BELIEVABLE_FPS.contains(&stated) => stated,
        _ => frame_rate(&densest_times),
    };
    // A 32-bit time can fall just short of a long clip's last frame.
    let last_frame_time = (seconds * fps).round() / fps;
    if last_frame_time as f32 == seconds as f32 {
        seconds = last_frame_time;
    }
    Ok(Clip::keyed(name, fps, seconds, tracks))
}

fn note_channel_without_node(channel: &Json, clip_name: &str, context: &mut Context) {
    let pointer = channel.get("target/extensions/KHR_animation_pointer/pointer");
    let pointer = pointer.map_or("", |pointer| pointer.as_text());
    let moves_no_node = ["/materials/", "/cameras/", "/extensions/"].iter().any(|start| pointer.starts_with(start));
    let kind = if moves_no_node { NoteKind::Detail } else { NoteKind::Numbers };
    context.note_about(kind, "Channels that name no node are left out of these clips", clip_name);
}

/// glTF has no frame rate. This is the first common one at which every key is on a frame, and some two are neighbours.
fn frame_rate(times: &[f64]) -> f64 {
    for fps in COMMON_FPS {
        let is_on_frames = times.iter().all(|time| (time * fps - (time * fps).round()).abs() < ON_FRAME_TOLERANCE);
        if is_on_frames && times.windows(2).any(|pair| ((pair[1] - pair[0]) * fps).round() <= 1.0) {
            return fps;
        }
    }
    COMMON_FPS[0]
}

struct Sampler<'a> {
    times: Vec<f64>,
    values: Vec<f64>,
    interpolation: &'a str,
}

impl<'a> Sampler<'a> {
    fn read(data: &Data, json: &Json<'a>) -> Result<Self> {
        let times = data.accessor(&json.need("input")?)?.values;
        let values = data.accessor(&json.need("output")?)?.values;
        if !times.is_sorted() || times.iter().any(|time| time.is_nan() || time.abs() > LATEST_KEY_SECONDS) {
            return Err(json.error("its times do not increase, or are past ten million seconds"));
        }
        if values.iter().any(|value| !value.is_finite()) {
            return Err(json.error("it has a value that is not finite"));
        }
        Ok(Self { times, values, interpolation: json.text("interpolation").unwrap_or("LINEAR") })
    }

    fn is_cubic(&self) -> bool {
        self.interpolation == "CUBICSPLINE"
    }

    /// One track for a rotation, and otherwise one for each of `joints`.
    fn tracks(&self, channel: &Json, path: &str, node: &Targets, joints: Range<usize>) -> Result<Vec<Track>> {
        let width = if path == "rotation" { 4 } else { joints.len() };
        // A cubic key has a tangent on either side of its value.
        let rows_per_key = if self.is_cubic() { 3 } else { 1 };
        let (numbers, keys) = (self.values.len(), self.times.len());
        if numbers != keys * width * rows_per_key {
            return Err(channel.error(format!("its sampler has {numbers} numbers for {keys} keys of `{path}`")));
        }
        if path == "rotation" {
            let rest = node.rest_rotation;
            return Ok(vec![Track::Rotation {
                first: joints.start,
                order: EulerOrder::XYZ,
                rest,
                turns: self.turns(),
            }]);
        }
        Ok(joints.enumerate().map(|(column, joint)| Track::Curve { joint, curve: self.curve(column, width) }).collect())
    }

    /// Each key's time and value. A step gets a second point, so that the value holds and then jumps.
    fn points<T>(&self, value_of: impl Fn(usize) -> T) -> Vec<(f64, T)> {
        let is_stepped = self.interpolation == "STEP";
        let mut points = Vec::with_capacity(self.times.len());
        for (key, &time) in self.times.iter().enumerate() {
            if is_stepped && key > 0 {
                points.push((time, value_of(key - 1)));
            }
            points.push((time, value_of(key)));
        }
        points
    }

    fn curve(&self, column: usize, width: usize) -> Curve {
        let number = |row: usize| self.values[row * width + column];
        if !self.is_cubic() {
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
        if self.is_cubic() {
            return Turns::Cubic([0, 1, 2, 3].map(|column| self.curve(column, 4)));
        }
        Turns::Slerp(self.points(|key| unit_quaternion(DVec4::from_slice(&self.values[4 * key..]))))
    }
}
