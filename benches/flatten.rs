//! Poses crowds of a 64-joint figure with skelview and with a plain glam loop, in one run.

use std::fmt::Write;
use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

use skelview::eval::{Crowd, Figure, Moment, SimdLevel, WorldMatrices, pose_at};
use skelview::glam::{Affine3A, DAffine3, Mat4, Quat, Vec3};
use skelview::rig::{Asset, Edits};

const FRAMES: usize = 120;
const FPS: f64 = 30.0;
const NODES: usize = 64;
const REQUIRED_RATIO: f64 = 2.0;

/// A spine, a head, two legs, and two arms with five fingers each. Every joint turns in every frame.
fn humanoid() -> Asset {
    let chain = |name: &str, links: usize, tip: &str| {
        let link = |i| format!("JOINT {name}{i}\n{{\nOFFSET 1 9 2\nCHANNELS 3 Zrotation Xrotation Yrotation\n");
        (0..links).map(link).collect::<String>() + tip + &"}\n".repeat(links)
    };
    let arm =
        |side: &str| chain(side, 4, &(0..5).map(|i| chain(&format!("{side}finger{i}_"), 4, "")).collect::<String>());
    let upper = chain("spine", 3, &(chain("neck", 2, "") + &arm("left") + &arm("right")));
    let mut text = format!(
        "HIERARCHY\nROOT hips\n{{\nOFFSET 0 0 0\nCHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n\
         {upper}{}{}}}\nMOTION\nFrames: {FRAMES}\nFrame Time: {}\n",
        chain("lleg", 5, ""),
        chain("rleg", 5, ""),
        1.0 / FPS
    );
    for frame in 0..FRAMES {
        (0..3 + 3 * NODES)
            .for_each(|column| write!(text, "{:.4} ", 30.0 * (0.1 * frame as f64 + column as f64).sin()).unwrap());
        text.push('\n');
    }
    skelview::formats::read("humanoid.bvh".as_ref(), text.as_bytes()).unwrap()
}

/// What most programs write: keys of translation and rotation, lerp, and one matrix product a joint.
struct PlainLoop {
    parents: Vec<Option<usize>>,
    keys: Vec<(Vec3, Quat)>,
}

impl PlainLoop {
    fn new(asset: &Asset) -> Self {
        let parents: Vec<Option<usize>> = asset.rig.nodes().iter().map(|node| node.parent).collect();
        let mut keys = Vec::new();
        for frame in 0..FRAMES {
            let moment = Moment { clip: &asset.clips[0], time: frame as f64 / FPS };
            let worlds = skelview::eval::evaluate(&asset.rig, &pose_at(&asset.rig, Some(moment), &Edits::new()));
            keys.extend(worlds.iter().zip(&parents).map(|(&world, parent)| {
                let local = parent.map_or(world, |parent| worlds[parent].inverse() * world);
                let (_, rotation, translation) = local.as_mat4().to_scale_rotation_translation();
                (translation, rotation)
            }));
        }
        Self { parents, keys }
    }

    fn pose(&self, figures: &[Figure], out: &mut [Affine3A]) {
        for (figure, worlds) in figures.iter().zip(out.chunks_exact_mut(NODES)) {
            let frame = figure.time * FPS;
            let (keys, fraction) = (&self.keys[frame as usize * NODES..], frame.fract() as f32);
            for (node, ((from, to), parent)) in keys.iter().zip(&keys[NODES..]).zip(&self.parents).enumerate() {
                let local =
                    Affine3A::from_rotation_translation(from.1.lerp(to.1, fraction), from.0.lerp(to.0, fraction));
                worlds[node] = parent.map_or(local, |parent| worlds[parent] * local);
            }
        }
    }
}

/// The median, in nanoseconds a joint.
fn time(figures: usize, mut work: impl FnMut()) -> f64 {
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

/// Prints one table, and returns the ratio of the plain loop to the best SIMD level on one thread.
fn compare(asset: &Asset, count: usize) -> f64 {
    let seconds = asset.clips[0].seconds;
    let figure = |index: usize| Figure { time: seconds * index as f64 / count as f64, offset: Vec3::ZERO };
    let figures: Vec<Figure> = (0..count).map(figure).collect();
    let (plain, mut expected) = (PlainLoop::new(asset), vec![Affine3A::IDENTITY; count * NODES]);
    let baseline = time(count, || plain.pose(&figures, black_box(&mut expected)));
    let report = |name: &str, nanoseconds: f64| {
        println!("  {name:28}{nanoseconds:7.2} ns a joint {:6.2}×", baseline / nanoseconds);
        baseline / nanoseconds
    };
    println!("{count} figures of {NODES} joints");
    report("plain glam loop", baseline);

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

fn main() -> ExitCode {
    let asset = humanoid();
    assert_eq!(asset.rig.nodes().len(), NODES);
    let ratios = [1_000, 16_000].map(|count| compare(&asset, count));
    if ratios.iter().all(|&ratio| ratio >= REQUIRED_RATIO) {
        return ExitCode::SUCCESS;
    }
    eprintln!("one thread should be at least {REQUIRED_RATIO} times as fast as the plain loop");
    ExitCode::FAILURE
}
