//! Poses crowds of a 64-joint figure with skelview and with other code, in one run.

use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

use skelview::eval::{Crowd, CrowdMember, Moment, SimdLevel, WorldMatrices, pose_at};
use skelview::glam::{Affine3A, DAffine3, Mat4, Quat, Vec3, Vec3A};
use skelview::rig::{Asset, Edits};

use super::humanoid::{FPS, NODES, humanoid_bvh};

const FRAMES: usize = 120;
const REQUIRED_RATIO: f64 = 3.5;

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
            keys.extend(worlds.iter().zip(&parents).map(|(&world, parent)| {
                let local = parent.map_or(world, |parent| worlds[parent].inverse() * world);
                let (_, rotation, translation) = local.as_mat4().to_scale_rotation_translation();
                (translation.into(), rotation)
            }));
        }
        Self { parents, keys }
    }

    #[inline]
    pub fn sample(&self, time: f64) -> impl Iterator<Item = (Vec3A, Quat)> {
        let frame = time * FPS;
        let (keys, fraction) =
            (&self.keys[frame as usize * NODES..][..2 * NODES], (frame - (frame as usize) as f64) as f32);
        keys.iter()
            .zip(&keys[NODES..])
            .map(move |(from, to)| (from.0.lerp(to.0, fraction), from.1.lerp(to.1, fraction)))
    }

    /// The plain loop. Sampling a whole figure first lets the processor overlap its joints.
    fn pose(&self, figures: &[CrowdMember], out: &mut [Affine3A]) {
        let mut locals = [(Vec3A::ZERO, Quat::IDENTITY); NODES];
        for (figure, worlds) in figures.iter().zip(out.chunks_exact_mut(NODES)) {
            locals.iter_mut().zip(self.sample(figure.time)).for_each(|(local, sampled)| *local = sampled);
            for (node, (&(translation, rotation), parent)) in locals.iter().zip(&self.parents).enumerate() {
                let local = Affine3A { translation, ..Affine3A::from_quat(rotation) };
                worlds[node] = parent.map_or(local, |parent| worlds[parent] * local);
            }
        }
    }
}

/// The median, in nanoseconds a joint.
pub fn time(figures: usize, mut work: impl FnMut()) -> f64 {
    let mut times: Vec<f64> = (0..(300_000 / figures).max(15))
        .map(|_| {
            let start = Instant::now();
            work();
            start.elapsed().as_secs_f64()
        })
        .collect();
    times.sort_by(f64::total_cmp);
    times[times.len() / 2] * 1e9 / (figures * NODES) as f64
}

/// A name, and a function that gives its time and the last joint's position for the last figure.
pub type Peer = (&'static str, fn(&Keys, &[CrowdMember]) -> (f64, [f32; 3]));

/// Prints one table, and returns the ratio of the plain loop to the best SIMD level on one thread.
fn compare(asset: &Asset, count: usize, peers: &[Peer]) -> f64 {
    let seconds = asset.clips[0].seconds;
    let figure = |index: usize| CrowdMember { time: seconds * index as f64 / count as f64, offset: Vec3::ZERO };
    let figures: Vec<CrowdMember> = (0..count).map(figure).collect();
    let (plain, mut expected) = (Keys::new(asset), vec![Affine3A::IDENTITY; count * NODES]);
    let baseline = time(count, || plain.pose(&figures, black_box(&mut expected)));
    let report = |name: &str, nanoseconds: f64| {
        println!("  {name:28}{nanoseconds:7.2} ns a joint {:6.2}×", baseline / nanoseconds);
        baseline / nanoseconds
    };
    println!("{count} figures of {NODES} joints");
    report("plain glam loop", baseline);

    for (name, measure) in peers {
        let (nanoseconds, place) = measure(&plain, &figures);
        assert!(
            expected[expected.len() - 1].translation.abs_diff_eq(place.into(), 0.02),
            "{name} must give the same pose"
        );
        report(name, nanoseconds);
    }
    let ours = |level: SimdLevel, threads: usize| {
        let crowd = Crowd::new(asset.rig.clone(), Some(asset.clips[0].clone()), level, threads);
        let mut out = WorldMatrices::default();
        let nanoseconds = time(count, || crowd.pose(DAffine3::IDENTITY, &figures, black_box(&mut out)));
        let agrees = |(index, &world): (usize, &Affine3A)| {
            out.get(index / NODES, index % NODES).abs_diff_eq(Mat4::from(world), 0.02)
        };
        assert!(expected.iter().enumerate().all(agrees), "the two ways of posing must give the same matrices");
        report(&format!("skelview, {}, {threads} thread(s)", level.name), nanoseconds)
    };
    let ratios: Vec<f64> = SimdLevel::available().into_iter().map(|level| ours(level, 1)).collect();
    ours(SimdLevel::best(), rayon::current_num_threads());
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
