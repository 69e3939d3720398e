//! The calibration pose that many captures have before their motion.

use glam::{DAffine3, DVec3};

use super::{CompiledRig, Moment, pose_at};
use crate::rig::{BodyPart, Clip, Edits, Rig, Side};

const MOST_FRAMES: usize = 3;
/// The joints leave it by at least this share of an arm's length on average, which is this many times their next step.
const LEAST_JUMP: f64 = 0.12;
const LEAST_RATIO: f64 = 4.0;
/// In degrees: the most that its elbows are bent, and the least that its arms are raised from its trunk.
const STRAIGHT_ELBOW: f64 = 30.0;
const RAISED_ARM: f64 = 30.0;

/// How many frames at the start of the clip are a T pose or an A pose, from which it then jumps. Usually 0 or 1.
pub fn t_pose_frames(rig: &Rig, clip: &Clip) -> usize {
    let body = rig.body();
    let arm = |side: Side| BodyPart::ARM.map(|part| body.bone(side, part));
    let ([Some(a), Some(b), Some(c)], [Some(d), Some(e), Some(f)], Some(hips)) =
        (arm(Side::Left), arm(Side::Right), body.hips())
    else {
        return 0;
    };
    let compiled = CompiledRig::new(rig);
    let worlds_on = |frame: usize| {
        let pose = pose_at(rig, Some(Moment { clip, time: frame as f64 / clip.fps }), &Edits::new());
        compiled.worlds(&pose, DAffine3::IDENTITY)
    };
    let first = worlds_on(0);
    let bone = |from: usize, to: usize| first[to].translation - first[from].translation;
    let down: DVec3 = bone(a, hips) + bone(d, hips);
    let is_held_out = |[shoulder, elbow, wrist]: [usize; 3]| {
        bone(shoulder, elbow).angle_between(bone(elbow, wrist)).to_degrees() < STRAIGHT_ELBOW
            && bone(shoulder, wrist).angle_between(down).to_degrees() > RAISED_ARM
    };
    if !is_held_out([a, b, c]) || !is_held_out([d, e, f]) {
        return 0;
    }
    let frames: Vec<Vec<DAffine3>> = (0..clip.frames.min(MOST_FRAMES + 2)).map(worlds_on).collect();
    let step = |pair: &[Vec<DAffine3>]| {
        [a, b, c, d, e, f].map(|node| pair[0][node].translation.distance(pair[1][node].translation)).iter().sum::<f64>()
            / 6.0
    };
    let steps: Vec<f64> = frames.windows(2).map(step).collect();
    let is_jump = |pair: &[f64]| pair[0] > LEAST_JUMP * bone(a, c).length() && pair[0] > LEAST_RATIO * pair[1];
    steps.windows(2).position(is_jump).map_or(0, |last| last + 1)
}
