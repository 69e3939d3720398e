//! Clips as linear samplers. Only what moves is sampled and stored, so memory follows the size of the file.

use glam::Vec4;
use serde_json::json;

use super::Writer;
use super::joints::Trs;
use super::sampling::{Sampler, moving_joints};
use crate::Result;
use crate::formats::export::{Take, check_size};
use crate::rig::Step;

const FLOAT_BYTES: usize = size_of::<f32>();

/// The values of one path of one glTF node.
struct Channel {
    node: usize,
    path: &'static str,
    first: Vec<f32>,
    /// Key after key. It stays empty for as long as every key is the same as the first.
    values: Vec<f32>,
}

impl Channel {
    fn new(node: usize, path: &'static str, first: &[f32]) -> Self {
        Self { node, path, first: first.to_vec(), values: Vec::new() }
    }

    /// Adds the key that has `earlier` keys before it, of about `expected` in all. Returns how many bytes that took.
    fn push(&mut self, value: &[f32], earlier: usize, expected: usize) -> usize {
        let before = self.values.len();
        if before == 0 && value == self.first {
            return 0;
        }
        if before == 0 {
            self.values.reserve_exact(expected.max(earlier + 1) * value.len());
            self.values.extend(self.first.iter().cycle().take(earlier * value.len()));
        }
        self.values.extend(value);
        FLOAT_BYTES * (self.values.len() - before)
    }
}

/// The numbers of a node's translation, rotation and scale.
fn paths_of(trs: &Trs) -> [Vec<f32>; 3] {
    let [translation, rotation, scale] = trs.numbers();
    [translation[..3].to_vec(), rotation.to_vec(), scale[..3].to_vec()]
}

impl Writer<'_> {
    pub fn add_animation(&mut self, take: &Take, name: &str) -> Result<()> {
        let (times, channels) = self.sample_channels(take)?;
        // A channel that holds still needs only the two ends.
        let mut ends = vec![times[0], times[times.len() - 1]];
        ends.dedup();
        let mut ends_accessor = None;
        let mut times_accessor = None;
        let mut samplers = Vec::new();
        let mut targets = Vec::new();
        for channel in channels {
            let is_still = channel.values.is_empty();
            let path = channel.path;
            let (accessor, keys) = if is_still { (&mut ends_accessor, &ends) } else { (&mut times_accessor, &times) };
            let input = match *accessor {
                Some(known) => known,
                None => self.document.bounded(keys, None)?,
            };
            *accessor = Some(input);
            let values = if is_still { channel.first.repeat(ends.len()) } else { channel.values };
            targets.push(json!({ "sampler": samplers.len(), "target": { "node": channel.node, "path": path } }));
            samplers.push(json!({ "input": input, "output": self.output(path, values)? }));
        }
        let animation =
            json!({ "name": name, "samplers": samplers, "channels": targets, "extras": { "fps": take.fps() } });
        self.document.push("animations", animation);
        Ok(())
    }

    /// The times of the keys, and the channels that differ from the rest pose.
    fn sample_channels(&self, take: &Take) -> Result<(Vec<[f32; 1]>, Vec<Channel>)> {
        let rig = &self.export.asset.rig;
        let moves = moving_joints(self.export, take);
        let node_moves = |node: &usize| {
            rig.nodes()[*node].steps.iter().filter_map(Step::drive).any(|drive| moves[drive.joints()].contains(&true))
        };
        let (moving, still): (Vec<usize>, Vec<usize>) = (0..rig.nodes().len()).partition(node_moves);
        // Each frame needs a time, and at least a vector for each node that moves.
        check_size(take.frames.saturating_mul(FLOAT_BYTES * (1 + 3 * moving.len())))?;
        let weights: Vec<usize> = self.morphed.iter().flat_map(|(_, joints)| joints.clone()).collect();
        let sampler = Sampler { export: self.export, take, nodes: moving, weights };
        let mut channels = self.first_channels(&sampler);

        let mut times = Vec::new();
        let mut bytes = 0;
        sampler.each_key(|sample| {
            let values = sample.nodes.iter().flat_map(paths_of).chain(self.weight_sets(&sample.weights));
            for (channel, value) in channels.iter_mut().zip(values) {
                bytes += channel.push(&value, times.len(), take.frames);
            }
            times.push([sampler.stored_time(sample.time)]);
            check_size(bytes + FLOAT_BYTES * times.len())
        })?;
        channels.extend(self.first_channels(&Sampler { nodes: still, weights: Vec::new(), ..sampler }));

        let is_at_rest = |channel: &Channel| {
            let Some(path) = Trs::PATHS.iter().position(|path| *path == channel.path) else { return false };
            channel.values.is_empty() && channel.first == paths_of(&self.rest[channel.node])[path]
        };
        // An animation needs a channel, even where nothing moves.
        if channels.iter().all(is_at_rest) {
            channels.truncate(1);
        } else {
            channels.retain(|channel| !is_at_rest(channel));
        }
        Ok((times, channels))
    }

    /// A channel for each value of the sampler's samples, in their order.
    fn first_channels(&self, sampler: &Sampler) -> Vec<Channel> {
        let sample = sampler.at(sampler.take.start);
        let mut channels = Vec::new();
        // A node's chain starts after the glTF node of the one before it.
        let chain_of = |&node: &usize| {
            let first = if node == 0 { 0 } else { self.gltf_nodes[node - 1] + 1 };
            first..=self.gltf_nodes[node]
        };
        for (node, trs) in sampler.nodes.iter().flat_map(chain_of).zip(&sample.nodes) {
            for (path, value) in Trs::PATHS.into_iter().zip(paths_of(trs)) {
                channels.push(Channel::new(node, path, &value));
            }
        }
        for ((node, _), weights) in self.morphed.iter().zip(self.weight_sets(&sample.weights)) {
            channels.push(Channel::new(*node, "weights", &weights));
        }
        channels
    }

    /// The weights of each node that has morph targets, as far as `weights` goes.
    fn weight_sets(&self, mut weights: &[f64]) -> Vec<Vec<f32>> {
        let sets = self.morphed.iter().map_while(|(_, joints)| weights.split_off(..joints.len()));
        sets.map(|set| set.iter().map(|&weight| weight as f32).collect()).collect()
    }

    fn output(&mut self, path: &str, mut values: Vec<f32>) -> Result<usize> {
        match path {
            "rotation" => {
                // Each quaternion takes the sign that is nearer to the one before.
                let turns = values.as_chunks_mut::<4>().0;
                for key in 1..turns.len() {
                    let turn = Vec4::from(turns[key]);
                    turns[key] = (turn * turn.dot(turns[key - 1].into()).signum()).into();
                }
                self.document.accessor(turns, None)
            }
            "weights" => self.document.accessor(values.as_chunks::<1>().0, None),
            _ => self.document.accessor(values.as_chunks::<3>().0, None),
        }
    }
}
