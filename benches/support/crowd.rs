//! Poses crowds of a 64-joint figure with skelview and with other code, in one run.

use skelview::eval::{Crowd, CrowdMember, SimdLevel, WorldMatrices};
use skelview::glam::{Affine3A, DAffine3, Mat4};
use skelview::rig::Asset;
use std::hint::black_box;
use std::process::ExitCode;

use super::humanoid::{NODES, humanoid_bvh};
use super::plain::{Keys, REQUIRED_RATIO, members, time};

const FRAMES: usize = 120;
/// In the file's units. The plain loop blends rotations linearly, so its matrices differ a little.
const TOLERANCE: f32 = 0.02;

/// A name, and a function that gives its time and the last joint's position for the last figure.
pub type Peer = (&'static str, fn(&Keys<NODES>, &[CrowdMember]) -> (f64, [f32; 3]));

/// The nanoseconds a joint that skelview takes. Its matrices must be those in `expected`.
fn time_crowd(asset: &Asset, figures: &[CrowdMember], level: SimdLevel, threads: usize, expected: &[Affine3A]) -> f64 {
    let crowd = Crowd::new(asset.rig.clone(), Some(asset.clips[0].clone()), level, threads).unwrap();
    let mut out = WorldMatrices::default();
    let nanoseconds = time(figures.len(), NODES, || crowd.pose(DAffine3::IDENTITY, figures, black_box(&mut out)));
    for (index, &world) in expected.iter().enumerate() {
        let ours = out.get(index / NODES, index % NODES).unwrap();
        assert!(ours.abs_diff_eq(Mat4::from(world), TOLERANCE), "the two ways of posing must give the same matrices");
    }
    nanoseconds
}

/// Prints one table, and returns the ratio of the plain loop to the best SIMD level on one thread.
fn compare(asset: &Asset, count: usize, peers: &[Peer]) -> f64 {
    let figures = members(asset, count);
    let plain = Keys::<NODES>::new(asset);
    let mut expected = vec![Affine3A::IDENTITY; count * NODES];
    let baseline = time(count, NODES, || plain.pose(&figures, black_box(&mut expected)));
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
    report("just writing the matrices", time(count, NODES, || black_box(&mut rows).fill(black_box([1.0; 12]))));
    ratios[0]
}

pub fn run(peers: &[Peer]) -> ExitCode {
    let asset = skelview::formats::read("humanoid.bvh".as_ref(), humanoid_bvh(FRAMES).as_bytes()).unwrap();
    let ratios = [1_000, 16_000].map(|count| compare(&asset, count, peers));
    if ratios.iter().all(|&ratio| ratio >= REQUIRED_RATIO) {
        return ExitCode::SUCCESS;
    }
    eprintln!("one thread should be at least {REQUIRED_RATIO} times as fast as the plain loop");
    ExitCode::FAILURE
}
