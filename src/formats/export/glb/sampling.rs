//! The keys of a clip: one on each frame, and more wherever blending those would not give the same motion.

use glam::DVec3;

use super::joints::{Trs, add_chain};
use crate::Result;
use crate::formats::export::{Export, Take};
use crate::math::slerp;
use crate::rig::{Rig, Track};

/// Halvings of the time between two frames.
const MAX_DEPTH: u32 = 7;
/// In radians.
const TURN_TOLERANCE: f64 = 0.004;
/// As a share of a translation or a scale.
const SHARE_TOLERANCE: f64 = 0.002;
/// That share is of a length between these, in metres or as a factor.
const SHORTEST_LENGTH: f64 = 0.05;
const LONGEST_LENGTH: f64 = 1.0;
/// A key that is within this share of a frame of one needs no sample of its own.
const ON_FRAME_TOLERANCE: f64 = 0.01;
const WEIGHT_TOLERANCE: f64 = 0.005;
/// Where between two keys the motion is checked. An odd place keeps a fast spin from matching by chance.
const PROBE: f64 = 0.5137;

pub struct Sample {
    pub time: f64,
    /// For each glTF node that stands for steps of the sampled nodes.
    pub nodes: Vec<Trs>,
    /// For each sampled morph target.
    pub weights: Vec<f64>,
}

impl Sample {
    /// True if blending `from` and `to` gives this sample, near enough.
    fn lies_between(&self, from: &Self, to: &Self) -> bool {
        let share = (self.time - from.time) / (to.time - from.time);
        let is_near = |own: DVec3, from: DVec3, to: DVec3| {
            own.distance(from.lerp(to, share)) <= SHARE_TOLERANCE * own.length().clamp(SHORTEST_LENGTH, LONGEST_LENGTH)
        };
        let node_fits = |((own, from), to): ((&Trs, &Trs), &Trs)| {
            let turn = own.rotation.inverse() * slerp(from.rotation, to.rotation, share);
            2.0 * turn.xyz().length() < TURN_TOLERANCE
                && is_near(own.translation, from.translation, to.translation)
                && is_near(own.scale, from.scale, to.scale)
        };
        let weight_fits =
            |((own, from), to): ((&f64, &f64), &f64)| (from + (to - from) * share - own).abs() < WEIGHT_TOLERANCE;
        self.nodes.iter().zip(&from.nodes).zip(&to.nodes).all(node_fits)
            && self.weights.iter().zip(&from.weights).zip(&to.weights).all(weight_fits)
    }
}

/// For each joint, whether the take changes it.
pub fn moving_joints(export: &Export, take: &Take) -> Vec<bool> {
    let rig: &Rig = &export.asset.rig;
    let mut moves = vec![false; rig.joints().len()];
    if let Some(clip) = &take.clip {
        for joint in clip.tracks.iter().filter(|track| clip.moves(track)).flat_map(Track::joints) {
            moves[joint] = !export.edits.contains_key(&joint);
        }
    }
    for (joint, follows) in rig.followers() {
        moves[*joint] = moves[follows.leader];
    }
    moves
}

pub struct Sampler<'a> {
    pub export: &'a Export,
    pub take: &'a Take,
    /// The nodes of the rig, and the joints of morph targets, that are sampled.
    pub nodes: Vec<usize>,
    pub weights: Vec<usize>,
}

impl Sampler<'_> {
    pub fn at(&self, time: f64) -> Sample {
        let Export { asset, edits, placement, .. } = self.export;
        let mut nodes = Vec::new();
        let pose = self.take.pose(&asset.rig, time, edits);
        for &node in &self.nodes {
            add_chain(&asset.rig, node, &pose, *placement, &mut nodes);
        }
        Sample { time, nodes, weights: self.weights.iter().map(|&joint| pose[joint]).collect() }
    }

    /// A time as the file has it. Keys must differ in this.
    pub fn stored_time(&self, time: f64) -> f32 {
        (time - self.take.start) as f32
    }

    /// Every frame, and the clip's own keys between frames.
    fn times(&self) -> Vec<f64> {
        let take = self.take;
        let mut times: Vec<f64> = (0..take.frames).map(|frame| take.time(frame)).collect();
        if let Some(clip) = &take.clip {
            let is_to_end = clip.frame_at(take.time(take.frames - 1)) == clip.last_frame();
            let span = take.start..=if is_to_end { clip.seconds } else { take.time(take.frames - 1) };
            let is_off_frame = |time: &f64| {
                span.contains(time) && (time * clip.fps - (time * clip.fps).round()).abs() > ON_FRAME_TOLERANCE
            };
            times.extend(clip.tracks.iter().flat_map(Track::key_times).chain([clip.seconds]).filter(is_off_frame));
            times.sort_by(f64::total_cmp);
        }
        times.dedup_by_key(|time| self.stored_time(*time));
        times
    }

    /// Gives each key to `keep`, in order of time.
    pub fn each_key(&self, mut keep: impl FnMut(&Sample) -> Result<()>) -> Result<()> {
        let times = self.times();
        let mut last = self.at(times[0]);
        keep(&last)?;
        for (index, &time) in times.iter().enumerate().skip(1) {
            self.export.progress.step("key", index, times.len())?;
            let mut pending = vec![(self.at(time), 0)];
            while let Some((next, depth)) = pending.pop() {
                let inner = self.at(last.time + PROBE * (next.time - last.time));
                let [start, middle, end] = [&last, &inner, &next].map(|sample| self.stored_time(sample.time));
                if depth == MAX_DEPTH || middle <= start || middle >= end || inner.lies_between(&last, &next) {
                    keep(&next)?;
                    last = next;
                } else {
                    pending.extend([(next, depth + 1), (inner, depth + 1)]);
                }
            }
        }
        Ok(())
    }
}
