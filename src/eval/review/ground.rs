//! Feet that slide, and figures that sink or float.

use super::trace::Trace;
use super::{Cause, Finding, FindingKind, Marks, Rule};
use crate::eval::feet::{BALL, Contacts, Leg};
use crate::math::{quantile, runs};

/// A foot this near the ground may bear the figure. One whose heel and ball are both within the second is flat on it.
const BEARING_HEIGHT: f64 = 0.025;
const FLAT_HEIGHT: f64 = 0.012;
/// In metres a second, metres and seconds. A foot that is only flat may be swinging past, and must slide for longer.
const SLIDING_SPEED: f64 = 0.18;
const SHORTEST_SLIDE: f64 = 0.08;
const BRIEFEST_SLIDE: f64 = 0.15;
const BRIEFEST_FLAT_SLIDE: f64 = 0.4;

const LEAST_DEPTH: f64 = 0.035;
const BRIEFEST_PENETRATION: f64 = 0.08;
/// A sole is only estimated, so it may be this much deeper than a joint.
const SOLE_DOUBT: f64 = 0.025;
const LEAST_FLOATING: f64 = 0.06;
const BRIEFEST_FLOATING: f64 = 0.3;
/// In metres a second squared. Animators and models often give a jump less than its true gravity.
const LEAST_GRAVITY: f64 = 2.5;

pub fn find(trace: &Trace, contacts: &Contacts) -> Vec<Finding> {
    [slides(trace, contacts), penetrations(trace), floatings(trace), Vec::from_iter(on_the_spot(trace, contacts))]
        .concat()
}

/// Every step of such a clip slides, and that is mostly meant. It is one finding, which ranks last.
fn on_the_spot(trace: &Trace, contacts: &Contacts) -> Option<Finding> {
    let amount = contacts.belt.length() * trace.frames as f64;
    let node = trace.rig.body().hips().filter(|_| amount > 0.0)?;
    Some(Finding::remark(FindingKind::Slide, Cause::OnTheSpot, node, 0..trace.frames, amount))
}

fn legs<'a>(trace: &'a Trace) -> impl Iterator<Item = (usize, &'a Leg)> {
    trace.feet.iter().flat_map(|feet| feet.legs.iter().enumerate())
}

/// For each frame, the speed along the ground of the slowest point of a foot that is on it.
fn bearing_speeds(trace: &Trace, contacts: &Contacts, side: usize) -> Vec<Option<f64>> {
    let mut slowest = vec![None; trace.frames];
    for point in 0..2 {
        let at = |frame: usize| (trace.soles[frame][side][point] - contacts.belt * frame as f64).truncate();
        let speeds = Contacts::speeds(trace.frames, trace.fps, |from, to| at(from).distance(at(to)));
        for (frame, speed) in speeds.into_iter().enumerate().skip(trace.start) {
            let height = contacts.heights(&trace.soles[frame], side)[point];
            if height < BEARING_HEIGHT * trace.scale || contacts.planted[frame][side][point] {
                slowest[frame] = Some(slowest[frame].map_or(speed, |other: f64| other.min(speed)));
            }
        }
    }
    slowest
}

fn slides(trace: &Trace, contacts: &Contacts) -> Vec<Finding> {
    let rule = Rule { kind: FindingKind::Slide, least: SHORTEST_SLIDE * trace.scale, longest_break: 0, shortest: 1 };
    let speeds = [0, 1].map(|side| bearing_speeds(trace, contacts, side));
    let moves = |frame: usize, side: usize| speeds[side][frame].map(|speed| speed > SLIDING_SPEED * trace.scale);
    let mut findings = Vec::new();
    for (side, leg) in legs(trace) {
        let is_flat = |frame: usize| {
            contacts.heights(&trace.soles[frame], side).iter().all(|height| height.abs() < FLAT_HEIGHT * trace.scale)
        };
        // A low foot that moves while the other stands may only be swinging.
        let bears = |frame: usize| moves(frame, 1 - side) != Some(false);
        let slides = |frame: usize| moves(frame, side) == Some(true) && (bears(frame) || is_flat(frame));
        for frames in runs(trace.frames, 1, slides) {
            let distance = frames.clone().filter_map(|frame| speeds[side][frame]).sum::<f64>() / trace.fps;
            let is_long = frames.clone().filter(|&frame| bears(frame)).count() >= trace.frames_in(BRIEFEST_SLIDE)
                || frames.len() >= trace.frames_in(BRIEFEST_FLAT_SLIDE);
            if is_long && distance > rule.least && frames.clone().all(|frame| trace.place(frame, leg.foot).is_finite())
            {
                findings.push(rule.finding(leg.foot, frames, distance));
            }
        }
    }
    findings
}

/// The lowest joint or sole, with its height above the floor. Each sole is taken to be `doubt` higher.
fn lowest_with_soles(trace: &Trace, frame: usize, doubt: f64) -> Option<(usize, f64)> {
    let (mut lowest, floor) = (trace.lowest(frame, &trace.main_joints)?, trace.stage.floor?);
    for (side, leg) in legs(trace).filter(|(_, leg)| trace.place(frame, leg.foot).is_finite()) {
        for (point, place) in trace.soles[frame][side].iter().enumerate() {
            if place.z + doubt - floor < lowest.1 {
                lowest = (leg.toes.filter(|_| point == BALL).unwrap_or(leg.foot), place.z + doubt - floor);
            }
        }
    }
    Some(lowest)
}

fn penetrations(trace: &Trace) -> Vec<Finding> {
    let (least, shortest) = (LEAST_DEPTH * trace.scale, trace.frames_in(BRIEFEST_PENETRATION).min(trace.frames));
    let mut marks: Marks = vec![None; trace.frames];
    for (frame, mark) in marks.iter_mut().enumerate().skip(trace.start) {
        let lowest = lowest_with_soles(trace, frame, SOLE_DOUBT * trace.scale);
        *mark = lowest.map(|(node, height)| (node, -height)).filter(|&(_, depth)| depth > least);
    }
    Rule { kind: FindingKind::Penetration, least, longest_break: shortest, shortest }.findings(&marks)
}

fn floatings(trace: &Trace) -> Vec<Finding> {
    let (least, shortest) = (LEAST_FLOATING * trace.scale, trace.frames_in(BRIEFEST_FLOATING));
    let rule = Rule { kind: FindingKind::Floating, least, longest_break: 0, shortest };
    let lowest: Marks = (0..trace.frames).map(|frame| lowest_with_soles(trace, frame, 0.0)).collect();
    let is_up = |frame: usize| frame >= trace.start && lowest[frame].is_some_and(|(_, height)| height > least);
    let mut findings = Vec::new();
    for frames in runs(trace.frames, 0, is_up).into_iter().filter(|frames| frames.len() >= shortest.max(3)) {
        let (first, last) = (frames.start, frames.end - 1);
        let middle = first.midpoint(last);
        let speed = |from: usize, to: usize| {
            (middle_height(trace, to) - middle_height(trace, from)) * trace.fps / (to - from) as f64
        };
        let fall = (speed(first, middle) - speed(middle, last)) * 2.0 * trace.fps / (last - first) as f64;
        if fall < LEAST_GRAVITY
            && let Some((node, _)) = lowest[middle]
        {
            let height = quantile(lowest[frames.clone()].iter().flatten().map(|&(_, height)| height), 0.5);
            findings.push(rule.finding(node, frames, height));
        }
    }
    findings
}

/// It stands for that of the centre of mass.
fn middle_height(trace: &Trace, frame: usize) -> f64 {
    let heights: Vec<f64> =
        trace.main_joints.iter().map(|&node| trace.place(frame, node).z).filter(|z| z.is_finite()).collect();
    heights.iter().sum::<f64>() / heights.len() as f64
}
