//! Breaks in the motion itself: jumps, flips, jitter, bones that stretch, and gaps.

use glam::DVec3;

use super::trace::Trace;
use super::{Cause, Finding, FindingKind, Marks, Rule};
use crate::eval::steps::drives;
use crate::math::quantile;
use crate::rig::{Clip, Drive};

/// A jump is past a length, and past what an acceleration in metres a second squared could do in one frame.
const LEAST_JUMP: f64 = 0.07;
const USUAL_ACCELERATION: f64 = 25.0;
/// It is also this many times as far from the steps around it as those are from one another.
const JUMP_RATIO: f64 = 5.0;
const DOUBT_AT_ENDS: f64 = 2.0;
/// Of the usual person, from the feet to raised hands.
const LONGEST_REACH: f64 = 2.1;
/// Each way, in frames.
const NEIGHBOURS: usize = 3;
/// A node whose fault is this share of the worst one's, and that is above it, is where the fault starts.
const SHARE_AT_SOURCE: f64 = 0.6;

/// In degrees, and in degrees a second. A flip is past both, and this many times the turns around it.
const LEAST_FLIP: f64 = 75.0;
const FASTEST_TURN: f64 = 1800.0;
const FLIP_RATIO: f64 = 4.0;
const SUREST_FLIP: f64 = 150.0;

/// A joint shakes if it zigzags by this much on this share of the frames in so many seconds.
const LEAST_SHAKE: f64 = 0.004;
const SHAKING_SHARE: f64 = 0.5;
const SHAKING_SECONDS: f64 = 0.4;
const FEWEST_SHAKING_FRAMES: usize = 10;

/// As a length, and as a share of the bone's own.
const LEAST_STRETCH: f64 = 0.04;
const LEAST_STRETCH_SHARE: f64 = 0.15;
const LONGEST_BREAK_IN_STRETCH: f64 = 0.2;
/// In seconds. A gap of any length is reported, and this only ranks it.
const USUAL_GAP: f64 = 0.25;

pub fn find(trace: &Trace, clip: &Clip) -> Vec<Finding> {
    let (flips, mut jumps, mut stretches) = (flips(trace), jumps(trace), stretches(trace));
    let is_within = |inner: &Finding, outer: &Finding| {
        outer.frames.start <= inner.frames.start && inner.frames.end <= outer.frames.end
    };
    // One fault is reported once, as its cause.
    let is_below =
        |jump: &Finding, flip: &Finding| jump.node != flip.node && trace.rig.subtree(flip.node).contains(&jump.node);
    jumps.retain(|jump| !flips.iter().any(|flip| is_within(jump, flip) && is_below(jump, flip)));
    stretches.retain(|stretch| !jumps.iter().any(|jump| is_within(stretch, jump)));
    [flips, jumps, stretches, jitters(trace), gaps(clip), Vec::from_iter(t_pose(trace))].concat()
}

/// For each frame, where the worst fault starts. `amount` is 0 for a frame and a node that have none.
fn marks(trace: &Trace, nodes: &[usize], amount: impl Fn(usize, usize) -> f64) -> Marks {
    let mut marks = vec![None; trace.frames];
    for (frame, mark) in marks.iter_mut().enumerate().skip(trace.start) {
        let amounts = nodes.iter().map(|&node| (node, amount(frame, node)));
        let faults: Vec<(usize, f64)> = amounts.filter(|&(_, amount)| amount > 0.0).collect();
        if let Some(&(worst, most)) = faults.iter().max_by(|a, b| a.1.total_cmp(&b.1)) {
            let is_source = |&&(node, amount): &&(usize, f64)| {
                amount >= SHARE_AT_SOURCE * most && trace.rig.subtree(node).contains(&worst)
            };
            *mark = faults.iter().find(is_source).copied();
        }
    }
    marks
}

/// The frames around this one that have a step into them.
fn neighbours(trace: &Trace, frame: usize) -> impl Iterator<Item = usize> {
    let first = frame.saturating_sub(NEIGHBOURS).max(trace.start + 1);
    (first..trace.frames.min(frame + NEIGHBOURS + 1)).filter(move |&other| other != frame)
}

fn jumps(trace: &Trace) -> Vec<Finding> {
    // A stylised figure may have very short legs and a long reach.
    let scale = trace.scale.max(trace.stage.size / LONGEST_REACH);
    let least = scale * (LEAST_JUMP + USUAL_ACCELERATION / (trace.fps * trace.fps));
    let jump = |frame: usize, node: usize| {
        let step = |frame: usize| trace.place(frame, node) - trace.place(frame - 1, node);
        let is_unlike = |other: usize| {
            other > trace.start
                && other < trace.frames
                && step(frame).distance_squared(step(other)) > least * least / 4.0
        };
        if frame <= trace.start || !(is_unlike(frame - 1) || is_unlike(frame + 1)) {
            return 0.0;
        }
        let steps: Vec<DVec3> = neighbours(trace, frame).map(step).filter(|step| step.is_finite()).collect();
        if steps.len() < NEIGHBOURS {
            return 0.0;
        }
        let usual = DVec3::from([0, 1, 2].map(|axis| quantile(steps.iter().map(|step| step[axis]), 0.5)));
        let spread = quantile(steps.iter().map(|step| step.distance(usual)), 0.5);
        let distance = step(frame).distance(usual);
        // With steps on one side only, speeding up looks like a jump.
        let doubt = if frame == trace.start + 1 || frame + 1 == trace.frames { DOUBT_AT_ENDS } else { 1.0 };
        if distance > doubt * least.max(JUMP_RATIO * spread) { distance } else { 0.0 }
    };
    Rule { kind: FindingKind::Jump, least, longest_break: NEIGHBOURS, shortest: 1 }.findings(&marks(
        trace,
        &trace.main_joints,
        jump,
    ))
}

fn flips(trace: &Trace) -> Vec<Finding> {
    let least = (FASTEST_TURN / trace.fps).clamp(LEAST_FLIP, SUREST_FLIP);
    let least_cosine = least.to_radians().cos();
    let flip = |frame: usize, node: usize| {
        if frame <= trace.start || trace.turn_cosine(frame, node) > least_cosine {
            return 0.0;
        }
        let degrees = |frame: usize| trace.turn_cosine(frame, node).clamp(-1.0, 1.0).acos().to_degrees();
        let is_seen = (trace.place(frame, node) + trace.place(frame - 1, node)).is_finite();
        let has_neighbours = neighbours(trace, frame).next().is_some();
        let is_sudden =
            has_neighbours && degrees(frame) > FLIP_RATIO * quantile(neighbours(trace, frame).map(degrees), 0.5);
        if is_seen && is_sudden { degrees(frame) } else { 0.0 }
    };
    Rule { kind: FindingKind::Flip, least, longest_break: NEIGHBOURS, shortest: 1 }.findings(&marks(
        trace,
        &trace.main_joints,
        flip,
    ))
}

/// Noise reverses the acceleration from each frame to the next, and real motion seldom does.
fn jitters(trace: &Trace) -> Vec<Finding> {
    let (least, window) = (LEAST_SHAKE * trace.scale, trace.frames_in(SHAKING_SECONDS).max(FEWEST_SHAKING_FRAMES));
    let mut amounts: Vec<Vec<f64>> = vec![Vec::new(); trace.rig.nodes().len()];
    for &node in &trace.main_joints {
        let acceleration =
            |frame: usize| trace.place(frame + 1, node) - 2.0 * trace.place(frame, node) + trace.place(frame - 1, node);
        let inner = trace.start + 2..trace.frames.saturating_sub(1);
        // For noise, this is about the square of how far a point is from its true place.
        let squared = |frame: usize| -acceleration(frame).dot(acceleration(frame - 1)) / 4.0;
        let shaking: Vec<usize> = inner.filter(|&frame| squared(frame) > least * least).collect();
        for near in shaking.windows((SHAKING_SHARE * window as f64) as usize + 1) {
            let frames = near[0]..near[near.len() - 1] + 1;
            if frames.len() <= window {
                amounts[node].resize(trace.frames, 0.0);
                amounts[node][frames].fill(quantile(near.iter().map(|&frame| squared(frame).sqrt()), 0.5));
            }
        }
    }
    let shaking: Vec<usize> = trace.main_joints.iter().copied().filter(|&node| !amounts[node].is_empty()).collect();
    let rule = Rule { kind: FindingKind::Jitter, least, longest_break: window, shortest: window };
    rule.findings(&marks(trace, &shaking, |frame, node| amounts[node][frame]))
}

/// Only a person's bones are known to be rigid, and a picture shortens them.
fn stretches(trace: &Trace) -> Vec<Finding> {
    let (rig, least) = (trace.rig, LEAST_STRETCH * trace.scale);
    let length = |frame: usize, node: usize| {
        trace.place(frame, node).distance(trace.place(frame, rig.nodes()[node].parent.unwrap_or(node)))
    };
    let is_bone = |node: usize| {
        let is_in_body = rig.body().hips().is_some_and(|hips| hips != node && rig.subtree(hips).contains(&node));
        let can_stretch = |node: usize| {
            drives(rig, node).any(|drive| matches!(drive, Drive::Position { .. } | Drive::Stretch { .. }))
        };
        is_in_body && trace.feet.is_some() && can_stretch(node) && rig.body().landmarks().any(|own| own == node)
    };
    let bones: Vec<usize> = trace.main_joints.iter().copied().filter(|&node| is_bone(node)).collect();
    let mut usual = vec![0.0; rig.nodes().len()];
    for &node in &bones {
        let lengths: Vec<f64> =
            (0..trace.frames).map(|frame| length(frame, node)).filter(|length| length.is_finite()).collect();
        usual[node] = if lengths.is_empty() { 0.0 } else { quantile(lengths.into_iter(), 0.5) };
    }
    let stretch = |frame: usize, node: usize| {
        let change = (length(frame, node) - usual[node]).abs();
        if change > least.max(LEAST_STRETCH_SHARE * usual[node]) { change } else { 0.0 }
    };
    let longest_break = trace.frames_in(LONGEST_BREAK_IN_STRETCH);
    Rule { kind: FindingKind::Stretch, least, longest_break, shortest: 1 }.findings(&marks(trace, &bones, stretch))
}

/// Nodes that are missing on the same frames are one finding.
fn gaps(clip: &Clip) -> Vec<Finding> {
    let mut gaps: Vec<_> = clip.gaps.iter().collect();
    gaps.sort_by_key(|gap| (gap.frames.start, gap.frames.end));
    gaps.dedup_by_key(|gap| gap.frames.clone());
    let rule = Rule { kind: FindingKind::Gap, least: USUAL_GAP, longest_break: 0, shortest: 1 };
    gaps.into_iter().map(|gap| rule.finding(gap.node, gap.frames.clone(), gap.frames.len() as f64 / clip.fps)).collect()
}

/// It ranks last, since it is easily cut.
fn t_pose(trace: &Trace) -> Option<Finding> {
    let (last, node) = (trace.start.checked_sub(1)?, trace.rig.body().hips()?);
    let steps = trace.main_joints.iter().map(|&node| trace.place(last, node).distance(trace.place(trace.start, node)));
    let amount = steps.fold(0.0, f64::max);
    Some(Finding::remark(FindingKind::Jump, Cause::TPose, node, 0..trace.start, amount))
}
