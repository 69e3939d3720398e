//! Poses crowds of a 64-joint figure with skelview and with other code, in one run.

use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

use skelview::eval::{Crowd, CrowdMember, Moment, SimdLevel, WorldMatrices, pose_at};
use skelview::glam::{Affine3A, DAffine3, Mat4, Quat, Vec3, Vec3A};
use skelview::rig::{Asset, Edits};

use super::humanoid::{FPS, NODES, humanoid_bvh};

const FRAMES: usize = 120;
/// How many times as fast as the plain loop one thread must be.
const REQUIRED_RATIO: f64 = 3.5;
/// In the file's units. The plain loop blends rotations linearly, so its matrices differ a little.
const TOLERANCE: f32 = 0.02;
/// A timing poses about this many figures in all, in at least so many runs.
const FIGURES_PER_TIMING: usize = 300_000;
const FEWEST_RUNS: usize = 15;

/// A clip as most programs keep it: a translation and a rotation for each joint on each frame.
pub struct Keys {
    pub parents: Vec<Option<usize>>,
    keys: Vec<(Vec3A, Quat)>,
}

impl Keys {
    fn new(asset: &Asset) -> Self {
        let parents: Vec<Option<usize>> = asset.rig.nodes().iter().map(|node| node.parent).collect();
        let mut keys = Vec::new();
        for frame in 0..FRAMES {
            let moment = Moment { clip: &asset.clips[0], time: frame as f64 / FPS };
            let worlds = skelview::eval::evaluate(&asset.rig, &pose_at(&asset.rig, Some(moment), &Edits::new()));
            for (&world, parent) in worlds.iter().zip(&parents) {
                let local = parent.map_or(world, |parent| worlds[parent].inverse() * world);
                let (_, rotation, translation) = local.as_mat4().to_scale_rotation_translation();
                keys.push((translation.into(), rotation));
            }
        }
        Self { parents, keys }
    }

    /// Each joint's translation and rotation at `time`, which must be before the last frame.
    #[inline]
    pub fn sample(&self, time: f64) -> impl Iterator<Item = (Vec3A, Quat)> {
        let frame = time * FPS;
        let before = frame as usize;
        let fraction = (frame - before as f64) as f32;
        let keys = &self.keys[before * NODES..][..2 * NODES];
        keys.iter()
            .zip(&keys[NODES..])
            .map(move |(from, to)| (from.0.lerp(to.0, fraction), from.1.lerp(to.1, fraction)))
    }

    /// The plain loop. Sampling a whole figure first lets the processor overlap its joints.
    fn pose(&self, figures: &[CrowdMember], out: &mut [Affine3A]) {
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

/// The median, in nanoseconds a joint.
pub fn time(figures: usize, mut work: impl FnMut()) -> f64 {
    let mut times = Vec::new();
    for _ in 0..(FIGURES_PER_TIMING / figures).max(FEWEST_RUNS) {
        let start = Instant::now();
        work();
        times.push(start.elapsed().as_secs_f64());
    }
    times.sort_by(f64::total_cmp);
    times[times.len() / 2] * 1e9 / (figures * NODES) as f64
}

/// A name, and a function that gives its time and the last joint's position for the last figure.
pub type Peer = (&'static str, fn(&Keys, &[CrowdMember]) -> (f64, [f32; 3]));

/// The nanoseconds a joint that skelview takes. Its matrices must be those in `expected`.
fn time_crowd(asset: &Asset, figures: &[CrowdMember], level: SimdLevel, threads: usize, expected: &[Affine3A]) -> f64 {
    let crowd = Crowd::new(asset.rig.clone(), Some(asset.clips[0].clone()), level, threads).unwrap();
    let mut out = WorldMatrices::default();
    let nanoseconds = time(figures.len(), || crowd.pose(DAffine3::IDENTITY, figures, black_box(&mut out)));
    for (index, &world) in expected.iter().enumerate() {
        let ours = out.get(index / NODES, index % NODES).unwrap();
        assert!(ours.abs_diff_eq(Mat4::from(world), TOLERANCE), "the two ways of posing must give the same matrices");
    }
    nanoseconds
}

/// Prints one table, and returns the ratio of the plain loop to the best SIMD level on one thread.
fn compare(asset: &Asset, count: usize, peers: &[Peer]) -> f64 {
    let seconds = asset.clips[0].seconds;
    let figure = |index: usize| CrowdMember { time: seconds * index as f64 / count as f64, offset: Vec3::ZERO };
    let figures: Vec<CrowdMember> = (0..count).map(figure).collect();
    let plain = Keys::new(asset);
    let mut expected = vec![Affine3A::IDENTITY; count * NODES];
    let baseline = time(count, || plain.pose(&figures, black_box(&mut expected)));
    let report = |name: &str, nanoseconds: f64| {
        println!("  {name:28}{nanoseconds:7.2} ns a joint {:6.2}×", baseline / nanoseconds);
    };
    println!("{count} figures of {NODES} joints");
    report("plain glam loop", baseline);

    for (name, measure) in peers {
        let (nanoseconds, place) = measure(&plain, &figures);
        assert!(
            expected[expected.len() - 1].translation.abs_diff_eq(place.into(), TOLERANCE),
            "{name} must give the same pose"
        );
        report(name, nanoseconds);
    }
    let mut runs: Vec<(SimdLevel, usize)> = SimdLevel::available().into_iter().map(|level| (level, 1)).collect();
    runs.push((SimdLevel::best(), rayon::current_num_threads()));
    let mut ratios = Vec::new();
    for (level, threads) in runs {
        let nanoseconds = time_crowd(asset, &figures, level, threads, &expected);
        report(&format!("skelview, {}, {threads} thread(s)", level.name), nanoseconds);
        ratios.push(baseline / nanoseconds);
    }
    let mut rows = vec![[0.0_f32; 12]; count * NODES];
    report("just writing the matrices", time(count, || black_box(&mut rows).fill(black_box([1.0; 12]))));
    ratios[0]
}

pub fn run(peers: &[Peer]) -> ExitCode {
    let asset = skelview::formats::read("humanoid.bvh".as_ref(), humanoid_bvh(FRAMES).as_bytes()).unwrap();
    assert_eq!(asset.rig.nodes().len(), NODES);
    let ratios = [1_000, 16_000].map(|count| compare(&asset, count, peers));
    if ratios.iter().all(|&ratio| ratio >= REQUIRED_RATIO) {
        return ExitCode::SUCCESS;
    }
    eprintln!("one thread should be at least {REQUIRED_RATIO} times as fast as the plain loop");
    ExitCode::FAILURE
}
