//! When each heel and each ball of the foot is planted: near the ground that the clip stands on, and nearly still.

use glam::DVec3;

use super::SolePoints;
use crate::math::{quantile, runs};
use crate::rig::Side;

/// In metres a second. A point is planted from when it is slower than the first, for as long on each side as it is
/// slower than the second.
const STILL_SPEED: f64 = 0.2;
const SLOW_SPEED: f64 = 0.35;
/// In metres, from a point's own level. Floors tilt, and markers shift.
const NEAR_GROUND: f64 = 0.045;
/// The ground is the height that this share of the frames have their lowest point under.
const GROUND_SHARE: f64 = 0.3;
/// A point's own level is the height that it is under in this share of the clip, and at most so far above the ground.
const LEVEL_SHARE: f64 = 0.15;
const HIGHEST_LEVEL: f64 = 0.04;
/// In seconds: each way, over which speed is measured; the shortest contact; and the longest break in one.
const SPEED_WINDOW: f64 = 1.0 / 60.0;
const SHORTEST_CONTACT: f64 = 0.05;
const LONGEST_BREAK: f64 = 0.07;

/// A clip is on the spot if the figure travels at less than this share of the speed at which its feet push the ground back.
const TRAVEL_ON_THE_SPOT: f64 = 0.2;

/// When the heels and the balls of a person's feet are planted, through one clip.
#[derive(Debug, Clone)]
pub struct Contacts {
    /// The height in the world that the clip stands on, in metres. That is not the floor if the clip sinks or floats.
    pub ground: f64,
    /// How far that ground moves in a frame. A treadmill's does, and so does that of a game's cycle on the spot.
    pub(in crate::eval) belt: DVec3,
    /// For each side and point, the height that it has on that ground.
    levels: [[f64; 2]; 2],
    /// For each frame, side and point.
    pub(in crate::eval) planted: Vec<[[bool; 2]; 2]>,
}

impl Contacts {
    /// `points` has one entry for each frame. `scale` is the figure's size over the usual person's.
    pub(crate) fn find(points: &[SolePoints], fps: f64, scale: f64) -> Self {
        let frames = points.len();
        let lowest = points.iter().map(|all| all.as_flattened().iter().map(|point| point.z).fold(f64::MAX, f64::min));
        let ground = quantile(lowest, GROUND_SHARE);
        let belt = belt_step(points, ground + NEAR_GROUND * scale / 2.0, SLOW_SPEED * scale / fps);
        let mut contacts = Self { ground, belt, levels: [[ground; 2]; 2], planted: vec![[[false; 2]; 2]; frames] };
        for (side, point) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let at = |frame: usize| points[frame][side][point] - belt * frame as f64;
            let level = quantile((0..frames).map(|frame| at(frame).z), LEVEL_SHARE);
            let level = if level < ground + HIGHEST_LEVEL * scale { level.max(ground) } else { ground };
            contacts.levels[side][point] = level;

            let speeds = Self::speeds(frames, fps, |from, to| at(from).distance(at(to)) / scale);
            let may_be_planted =
                |frame: usize| speeds[frame] < SLOW_SPEED && (at(frame).z - level).abs() < NEAR_GROUND * scale;
            for run in runs(frames, (LONGEST_BREAK * fps) as usize, may_be_planted) {
                let is_long = run.len() as f64 >= SHORTEST_CONTACT * fps || run.start == 0 || run.end == frames;
                if is_long && run.clone().any(|frame| speeds[frame] < STILL_SPEED) {
                    for planted in &mut contacts.planted[run] {
                        planted[side][point] = true;
                    }
                }
            }
        }
        contacts
    }

    /// For each frame, the lesser of the speeds just before and just after it, so that a contact keeps both its ends.
    pub(in crate::eval) fn speeds(frames: usize, fps: f64, distance: impl Fn(usize, usize) -> f64) -> Vec<f64> {
        let reach = ((2.0 * SPEED_WINDOW * fps).round() as usize).max(1);
        let mut speeds = Vec::with_capacity(frames);
        for frame in 0..frames {
            let ends = [frame.checked_sub(reach), Some(frame + reach).filter(|&end| end < frames)];
            let each = ends.into_iter().flatten().map(|end| distance(frame, end) * fps / reach as f64);
            speeds.push(each.reduce(f64::min).unwrap_or(0.0));
        }
        speeds
    }

    /// Whether the heel and the ball of one foot are planted. Past the end of the clip, neither is.
    pub fn planted(&self, frame: usize, side: Side) -> [bool; 2] {
        self.planted.get(frame).map_or([false; 2], |planted| planted[side as usize])
    }

    /// How far the heel and the ball of one foot are above the ground.
    pub(in crate::eval) fn heights(&self, points: &SolePoints, side: usize) -> [f64; 2] {
        [0, 1].map(|point| points[side][point].z - self.levels[side][point])
    }
}

/// The usual step of the lowest point while it is under `top`, if that is over `least` and the figure stays where it is.
fn belt_step(points: &[SolePoints], top: f64, least: f64) -> DVec3 {
    let mut steps = Vec::new();
    for pair in points.windows(2) {
        let moves = pair[0].as_flattened().iter().zip(pair[1].as_flattened());
        let lowest = moves.min_by(|a, b| (a.0.z + a.1.z).total_cmp(&(b.0.z + b.1.z)));
        steps.extend(lowest.filter(|(from, to)| from.z.max(to.z) < top).map(|(from, to)| *to - *from));
    }
    if steps.len() < 2 {
        return DVec3::ZERO;
    }
    let [x, y] = [0, 1].map(|axis| quantile(steps.iter().map(|step| step[axis]), 0.5));
    let step = DVec3::new(x, y, 0.0);
    let centre = |points: &SolePoints| points.as_flattened().iter().sum::<DVec3>() / 4.0;
    let travel = centre(&points[0]).distance(centre(&points[points.len() - 1])) / points.len() as f64;
    if step.length() > least.max(travel / TRAVEL_ON_THE_SPOT) { step } else { DVec3::ZERO }
}
