//! Clips as linear samplers, with a key on each frame and more wherever those would not give the same motion.

use glam::Vec4;
use serde_json::json;

use super::Writer;
use super::joints::{Trs, add_chain};
use crate::Result;
use crate::formats::export::{Export, Take, check_size};
use crate::math::slerp;
use crate::rig::Track;

/// Halvings of the time between two frames.
const MAX_DEPTH: u32 = 7;
const TURN_TOLERANCE: f64 = 0.004;
const SHARE_TOLERANCE: f64 = 0.002;

struct Sample {
    time: f64,
    /// For each glTF node that stands for steps of the rig.
    nodes: Vec<Trs>,
    /// For each set of morph targets.
    weights: Vec<f64>,
}

impl Sample {
    /// True if blending `from` and `to` gives this sample, near enough.
    fn lies_between(&self, from: &Self, to: &Self) -> bool {
        let share = (self.time - from.time) / (to.time - from.time);
        let is_near = |own: glam::DVec3, from: glam::DVec3, to: glam::DVec3| {
            own.distance(from.lerp(to, share)) <= SHARE_TOLERANCE * own.length().clamp(0.05, 1.0)
        };
        let node_fits = |((own, from), to): ((&Trs, &Trs), &Trs)| {
            let turn = own.rotation.inverse() * slerp(from.rotation, to.rotation, share);
            2.0 * turn.xyz().length() < TURN_TOLERANCE
                && is_near(own.translation, from.translation, to.translation)
                && is_near(own.scale, from.scale, to.scale)
        };
        let weight_fits = |((own, from), to): ((&f64, &f64), &f64)| (from + (to - from) * share - own).abs() < 0.005;
        self.nodes.iter().zip(&from.nodes).zip(&to.nodes).all(node_fits)
            && self.weights.iter().zip(&from.weights).zip(&to.weights).all(weight_fits)
    }
}

impl Writer<'_> {
    fn sample(&self, take: &Take, time: f64) -> Sample {
        let (Export { asset, edits, placement, .. }, mut nodes) = (self.export, Vec::new());
        let pose = take.pose(&asset.rig, time, edits);
        (0..asset.rig.nodes().len()).for_each(|node| add_chain(&asset.rig, node, &pose, *placement, &mut nodes));
        let weights = self.morphed.iter().flat_map(|(_, joints)| &pose[joints.clone()]).copied().collect();
        Sample { time, nodes, weights }
    }

    fn samples(&self, take: &Take) -> Result<Vec<Sample>> {
        let check = |count: usize| check_size(count.saturating_mul(16 * self.rest.len()));
        check(take.frames)?;
        let mut times: Vec<f64> = (0..take.frames).map(|frame| take.time(frame)).collect();
        if let Some(clip) = &take.clip {
            let is_to_end = clip.frame_at(take.time(take.frames - 1)) == clip.last_frame();
            let span = take.start..=if is_to_end { clip.seconds } else { take.time(take.frames - 1) };
            let is_off_frame =
                |time: &f64| span.contains(time) && (time * clip.fps - (time * clip.fps).round()).abs() > 0.01;
            times.extend(clip.tracks.iter().flat_map(Track::key_times).chain([clip.seconds]).filter(is_off_frame));
            times.sort_by(f64::total_cmp);
        }
        // Keys must differ as 32-bit numbers.
        let stored = |time: f64| (time - take.start) as f32;
        times.dedup_by_key(|time| stored(*time));
        let mut samples = vec![self.sample(take, times[0])];
        for (index, &time) in times.iter().enumerate().skip(1) {
            self.export.progress.step("key", index, times.len())?;
            check(samples.len())?;
            let mut pending = vec![(self.sample(take, time), 0)];
            while let (Some(from), Some((to, depth))) = (samples.last(), pending.pop()) {
                // An odd place keeps a fast spin from matching by chance.
                let inner = self.sample(take, from.time + 0.5137 * (to.time - from.time));
                let is_apart = stored(from.time) < stored(inner.time) && stored(inner.time) < stored(to.time);
                if depth == MAX_DEPTH || !is_apart || inner.lies_between(from, &to) {
                    samples.push(to);
                } else {
                    pending.extend([(to, depth + 1), (inner, depth + 1)]);
                }
            }
        }
        Ok(samples)
    }

    pub fn add_animation(&mut self, take: &Take, name: &str) -> Result<()> {
        let samples = self.samples(take)?;
        let times: Vec<[f32; 1]> = samples.iter().map(|sample| [(sample.time - take.start) as f32]).collect();
        let (input, mut outputs) = (self.document.bounded(&times, None)?, Vec::new());
        for (node, (index, path)) in
            (0..self.rest.len()).flat_map(|node| Trs::PATHS.into_iter().enumerate().map(move |path| (node, path)))
        {
            let mut values: Vec<[f32; 4]> = samples.iter().map(|sample| sample.nodes[node].numbers()[index]).collect();
            // An animation needs a channel, even where nothing moves.
            let is_needed = outputs.is_empty() && node + 1 == self.rest.len() && path == "rotation";
            if !is_needed && values.iter().all(|value| *value == self.rest[node].numbers()[index]) {
                continue;
            }
            let output = if path == "rotation" {
                for key in 1..values.len() {
                    let turn = Vec4::from(values[key]);
                    values[key] = (turn * turn.dot(values[key - 1].into()).signum()).into();
                }
                self.document.accessor(&values, None)?
            } else {
                self.document.accessor(&values.iter().map(|&[x, y, z, _]| [x, y, z]).collect::<Vec<_>>(), None)?
            };
            outputs.push((node, path, output));
        }
        let mut first = 0;
        for (node, joints) in &self.morphed {
            let own = first..first + joints.len();
            let weights = samples.iter().flat_map(|sample| &sample.weights[own.clone()]).map(|&weight| [weight as f32]);
            outputs.push((*node, "weights", self.document.accessor(&weights.collect::<Vec<_>>(), None)?));
            first = own.end;
        }
        let samplers: Vec<_> = outputs.iter().map(|output| json!({ "input": input, "output": output.2 })).collect();
        let channel =
            |(sampler, (node, path, _))| json!({ "sampler": sampler, "target": { "node": node, "path": path } });
        let channels: Vec<_> = outputs.into_iter().enumerate().map(channel).collect();
        let animation =
            json!({ "name": name, "samplers": samplers, "channels": channels, "extras": { "fps": take.fps() } });
        self.document.push("animations", animation);
        Ok(())
    }
}
