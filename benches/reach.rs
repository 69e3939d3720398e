//! Solves `--reach` for random points that an arm can reach. `cargo bench --bench reach -- FILE NODE` tries another.

use std::process::ExitCode;
use std::time::Instant;

use skelview::eval::{Goal, Solver, evaluate, pose_at};
use skelview::glam::DAffine3;
use skelview::rig::Edits;

const POINTS: usize = 1000;
const LEAST_HITS: usize = 995;

/// True if it is accurate and fast enough.
fn measure(path: &str, node: &str, with_rotation: bool) -> bool {
    let asset = skelview::formats::open(path.as_ref()).unwrap();
    let (rig, node, mut random) = (&asset.rig, asset.rig.node_named(node).unwrap(), fastrand::Rng::with_seed(7));
    let (mut hits, mut times) = (0, Vec::new());
    for _ in 0..POINTS {
        let value = |joint: usize| {
            let (low, high) = (rig.joints()[joint].min.unwrap_or(-3.2), rig.joints()[joint].max.unwrap_or(3.2));
            (joint, low + (high - low) * random.f64())
        };
        let wanted = evaluate(rig, &pose_at(rig, None, &rig.free_joints().map(value).collect()))[node];
        let goal = Goal::at(node, DAffine3::from_mat4(wanted));
        let (mut pose, start) = (pose_at(rig, None, &Edits::new()), Instant::now());
        Solver::new(rig.clone(), None).reach(
            &mut pose,
            Goal { rotation: goal.rotation.filter(|_| with_rotation), ..goal },
            &[],
        );
        times.push(start.elapsed().as_secs_f64() * 1e3);
        let got = evaluate(rig, &pose)[node];
        let is_near = got.w_axis.distance(wanted.w_axis) * asset.placement.unit < 1e-3;
        let is_allowed = rig.free_joints().all(|joint| rig.joints()[joint].allows(pose[joint]));
        hits += usize::from(is_near && is_allowed && (!with_rotation || got.abs_diff_eq(wanted, 2e-3)));
    }
    times.sort_by(f64::total_cmp);
    let (median, slowest, kind) =
        (times[POINTS / 2], times[POINTS - 1], if with_rotation { "poses " } else { "points" });
    println!("{:24} {hits} of {POINTS} {kind}  median {median:.3} ms  slowest {slowest:.1} ms", asset.title());
    hits >= LEAST_HITS && median < 1.0
}

fn main() -> ExitCode {
    let given: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let own = ["tests/fixtures/six-joints.urdf", "tip", "tests/fixtures/seven-joints.urdf", "tip"].map(String::from);
    let arms = if given.is_empty() { &own[..] } else { &given }.chunks_exact(2);
    let results: Vec<bool> = arms.flat_map(|arm| [false, true].map(|turns| measure(&arm[0], &arm[1], turns))).collect();
    if results.contains(&false) {
        eprintln!("at least {LEAST_HITS} should come within 1 mm, with a median under 1 ms");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
