//! The plain glam loop that posing is measured against.

use std::time::Instant;

use skelview::eval::{CrowdMember, Moment, evaluate, pose_at};
use skelview::glam::{Affine3A, Quat, Vec3, Vec3A};
use skelview::rig::{Asset, Edits};

/// How many times as fast as the plain loop one thread must be.
pub const REQUIRED_RATIO: f64 = 3.5;
/// A timing poses about this many figures in all, in at least so many runs.
const FIGURES_PER_TIMING: usize = 300_000;
const FEWEST_RUNS: usize = 15;

/// A clip as most programs keep it: a translation and a rotation for each of `NODES` joints on each frame.
pub struct Keys<const NODES: usize> {
    pub parents: Vec<Option<usize>>,
    keys: Vec<(Vec3A, Quat)>,
    fps: f64,
}

impl<const NODES: usize> Keys<NODES> {
    pub fn new(asset: &Asset) -> Self {
        let parents: Vec<Option<usize>> = asset.rig.nodes().iter().map(|node| node.parent).collect();
        assert_eq!(parents.len(), NODES);
        let clip = &asset.clips[0];
        let mut keys = Vec::new();
        for frame in 0..clip.frames {
            let moment = Moment { clip, time: frame as f64 / clip.fps };
            let worlds = evaluate(&asset.rig, &pose_at(&asset.rig, Some(moment), &Edits::new()));
            for (&world, parent) in worlds.iter().zip(&parents) {
                let local = parent.map_or(world, |parent| worlds[parent].inverse() * world);
                let (_, rotation, translation) = local.as_mat4().to_scale_rotation_translation();
                keys.push((translation.into(), rotation));
            }
        }
        Self { parents, keys, fps: clip.fps }
    }

    /// Each joint's translation and rotation at `time`, which must be before the last frame.
    #[inline]
    pub fn sample(&self, time: f64) -> impl Iterator<Item = (Vec3A, Quat)> {
        let frame = time * self.fps;
        let before = frame as usize;
        let fraction = (frame - before as f64) as f32;
        let keys = &self.keys[before * NODES..][..2 * NODES];
        keys.iter()
            .zip(&keys[NODES..])
            .map(move |(from, to)| (from.0.lerp(to.0, fraction), from.1.lerp(to.1, fraction)))
    }

    /// The plain loop. Sampling a whole figure first lets the processor overlap its joints.
    pub fn pose(&self, figures: &[CrowdMember], out: &mut [Affine3A]) {
        let mut locals = [(Vec3A::ZERO, Quat::IDENTITY); NODES];
        for (figure, worlds) in figures.iter().zip(out.chunks_exact_mut(NODES)) {
            for (local, sampled) in locals.iter_mut().zip(self.sample(figure.time)) {
                *local = sampled;
            }
            for (node, (&(translation, rotation), parent)) in locals.iter().zip(&self.parents).enumerate() {
                let local = Affine3A { translation, ..Affine3A::from_quat(rotation) };
                worlds[node] = parent.map_or(local, |parent| worlds[parent] * local);
            }
        }
    }
}

/// Spread evenly through the asset's clip.
pub fn members(asset: &Asset, count: usize) -> Vec<CrowdMember> {
    let seconds = asset.clips[0].seconds;
    (0..count).map(|index| CrowdMember { time: seconds * index as f64 / count as f64, offset: Vec3::ZERO }).collect()
}

/// The median, in nanoseconds a joint.
pub fn time(figures: usize, nodes: usize, mut work: impl FnMut()) -> f64 {
    let mut times = Vec::new();
    for _ in 0..(FIGURES_PER_TIMING / figures).max(FEWEST_RUNS) {
        let start = Instant::now();
        work();
        times.push(start.elapsed().as_secs_f64());
    }
    times.sort_by(f64::total_cmp);
    times[times.len() / 2] * 1e9 / (figures * nodes) as f64
}
