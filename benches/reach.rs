//! Solves `--reach` for random points that an arm can reach. `cargo bench --bench reach -- FILE NODE` tries another.

use std::process::ExitCode;
use std::time::Instant;

use skelview::eval::{Goal, Solver, evaluate, pose_at};
use skelview::glam::DAffine3;
use skelview::rig::{Edits, Rig};

const POINTS: usize = 1000;
const LEAST_HITS: usize = 995;
const MOST_MEDIAN_MILLISECONDS: f64 = 1.0;
/// A hit is within this many metres and, where a rotation was asked for, this much in every entry of the matrix.
const HIT_METRES: f64 = 1e-3;
const HIT_MATRIX_ENTRY: f64 = 2e-3;
/// A joint with no limits is set within this many radians of 0, which is just over half a turn.
const UNLIMITED_RANGE: f64 = 3.2;
/// Pairs of a file and the node at its tip.
const DEFAULT_ARMS: [&str; 4] = ["tests/fixtures/six-joints.urdf", "tip", "tests/fixtures/seven-joints.urdf", "tip"];

fn random_pose(rig: &Rig, random: &mut fastrand::Rng) -> Vec<f64> {
    let mut edits = Edits::new();
    for joint in rig.free_joints() {
        let min = rig.joints()[joint].min.unwrap_or(-UNLIMITED_RANGE);
        let max = rig.joints()[joint].max.unwrap_or(UNLIMITED_RANGE);
        edits.insert(joint, min + (max - min) * random.f64());
    }
    pose_at(rig, None, &edits)
}

/// Prints one line, and returns whether the solver is accurate and fast enough.
fn measure(path: &str, node_name: &str, with_rotation: bool) -> bool {
    let asset = skelview::formats::open(path.as_ref()).unwrap();
    let rig = &asset.rig;
    let node = rig.node_named(node_name).unwrap();
    let mut random = fastrand::Rng::with_seed(7);
    let mut hits = 0;
    let mut milliseconds = Vec::new();
    for _ in 0..POINTS {
        let wanted = evaluate(rig, &random_pose(rig, &mut random))[node];
        let mut goal = Goal::at(node, DAffine3::from_mat4(wanted));
        if !with_rotation {
            goal.rotation = None;
        }
        let mut pose = pose_at(rig, None, &Edits::new());
        let start = Instant::now();
        Solver::new(rig.clone(), None).reach(&mut pose, goal, &[]);
        milliseconds.push(start.elapsed().as_secs_f64() * 1e3);

        let reached = evaluate(rig, &pose)[node];
        let is_near = reached.w_axis.distance(wanted.w_axis) * asset.placement.unit < HIT_METRES;
        let is_turned = !with_rotation || reached.abs_diff_eq(wanted, HIT_MATRIX_ENTRY);
        let is_allowed = rig.free_joints().all(|joint| rig.joints()[joint].allows(pose[joint]));
        if is_near && is_turned && is_allowed {
            hits += 1;
        }
    }
    milliseconds.sort_by(f64::total_cmp);
    let median = milliseconds[POINTS / 2];
    let slowest = milliseconds[POINTS - 1];
    let kind = if with_rotation { "poses " } else { "points" };
    println!("{:24} {hits} of {POINTS} {kind}  median {median:.3} ms  slowest {slowest:.1} ms", asset.title());
    hits >= LEAST_HITS && median < MOST_MEDIAN_MILLISECONDS
}

fn main() -> ExitCode {
    let mut arms: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if arms.is_empty() {
        arms = DEFAULT_ARMS.map(String::from).into();
    }
    let mut all_pass = true;
    for arm in arms.chunks_exact(2) {
        for with_rotation in [false, true] {
            all_pass &= measure(&arm[0], &arm[1], with_rotation);
        }
    }
    if !all_pass {
        eprintln!("at least {LEAST_HITS} should come within 1 mm, with a median under {MOST_MEDIAN_MILLISECONDS} ms");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
