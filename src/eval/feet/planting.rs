//! Changes a clip so that its feet stay where they are planted, and stand on the floor.
//!
//! Each foot gets a *shift* on each frame, by least squares over the whole clip. While the foot is planted, the shift
//! takes out what it should not move. In between, it fades smoothly toward nothing. The hips then sink wherever a leg
//! could not reach, and the legs bend to suit.

use glam::{DAffine3, DVec3};

use super::two_bones::{farthest_reach, place_ankle};
use super::{BALL, Contacts, Feet, HEEL, SolePoints};
use crate::eval::CompiledRig;
use crate::eval::aim::shift_node;
use crate::eval::baked::BakedClip;
use crate::eval::retarget::RestingRig;
use crate::math::{Link, quantile, smooth};

/// In seconds: how fast a shift along the floor fades in the air and while planted, and one in height anywhere.
const FADE_IN_AIR: f64 = 0.1;
const FADE_WHILE_PLANTED: f64 = 30.0;
const FADE_OF_HEIGHT: f64 = 0.05;
/// A foot is held for this much longer at each end of a contact.
const HOLD_SECONDS: f64 = 0.03;
/// How much the height of a foot counts, against 1 for keeping the leg as it is: planted, and just over the floor.
const WEIGHT_WHILE_PLANTED: f64 = 60.0;
const WEIGHT_WHILE_LOW: f64 = 6.0;
/// In the usual person's metres.
const LOW_FOOT: f64 = 0.08;
const LARGEST_SHIFT: f64 = 0.3;
const DEEPEST_SINKING: f64 = 0.15;
/// A foot that is farther under the ground than this is on a lower step, and may stay there.
const LOWER_STEP: f64 = 0.06;
/// The hips sink before a leg is stretched past this share of its length, where the knee turns fastest.
const EASY_REACH: f64 = 0.975;
/// Each way.
const SINKING_SECONDS: f64 = 0.15;
/// The change in a leg's length is smoothed over this long. Its foot may be off in height for that, by the lesser of a
/// length in true metres and one in the usual person's.
const KNEE_SECONDS: f64 = 0.06;
const MOST_GIVE: [f64; 2] = [0.009, 0.025];

/// What the feet should do, by the example of some motion with as many frames.
pub struct Footwork {
    pub contacts: Contacts,
    /// The example's sole points, and its guide points.
    pub soles: Vec<SolePoints>,
    pub guides: Vec<SolePoints>,
    pub uses_toes: bool,
    /// The share of the example's own movement that a planted point keeps.
    pub kept_movement: f64,
    /// The figure's size over the example's.
    pub scale: f64,
    /// The height of a planted sole.
    pub floor: f64,
}

/// One leg on one frame, before the change.
pub struct Stride {
    hip: DVec3,
    ankle: DVec3,
    reach: f64,
    guides: [DVec3; 2],
    lowest: f64,
}

/// How a figure is to be moved. Each list has an entry for each frame.
pub struct FootPlan {
    /// Of all of it, upward.
    pub lift: f64,
    /// Of each foot, besides that.
    pub shifts: [Vec<DVec3>; 2],
    /// Of the hips, downward.
    pub sinking: Vec<f64>,
}

impl FootPlan {
    /// `size` is the figure's over the usual person's.
    pub fn new(work: &Footwork, strides: &[Vec<Stride>; 2], fps: f64, size: f64) -> Self {
        let planner = Planner { work, strides, fps, size };
        let lift = planner.lift();
        let shifts = [0, 1].map(|side| planner.shifts(side, lift));
        Self { lift, sinking: planner.sinking(&shifts), shifts }
    }

    /// A knee that is nearly straight turns far for a small change in its leg's length.
    fn ease_knees(&mut self, strides: &[Vec<Stride>; 2], fps: f64, size: f64) {
        let most = MOST_GIVE[0].min(MOST_GIVE[1] * size);
        for (shifts, strides) in self.shifts.iter_mut().zip(strides) {
            let mut changes = Vec::new();
            for ((stride, &shift), sinking) in strides.iter().zip(shifts.iter()).zip(&self.sinking) {
                let leg = stride.ankle - stride.hip;
                changes.push((leg + shift + DVec3::Z * *sinking).length() - leg.length());
            }
            let mut eased = changes.clone();
            smooth(&mut eased, &vec![1.0; changes.len()], |_| Link::even(KNEE_SECONDS * fps));
            for ((shift, eased), change) in shifts.iter_mut().zip(eased).zip(changes) {
                shift.z -= (eased - change).clamp(-most, most);
            }
        }
    }
}

/// `mover` is the node that carries the figure. Returns how far the whole clip was raised.
pub fn plant_feet(rig: &RestingRig, feet: &Feet, mover: usize, work: &Footwork, clip: &mut BakedClip) -> f64 {
    let compiled = CompiledRig::new(rig.rig);
    let mut worlds = rig.rest.clone();
    let mut strides: [Vec<Stride>; 2] = [Vec::new(), Vec::new()];
    for frame in 0..clip.frames {
        compiled.flatten(&clip.pose(frame), rig.world_from_file, &mut worlds);
        for (side, strides) in strides.iter_mut().enumerate() {
            strides.push(Stride::of(feet, side, &worlds, work.uses_toes));
        }
    }
    let mut plan = FootPlan::new(work, &strides, clip.fps, feet.scale);
    plan.ease_knees(&strides, clip.fps, feet.scale);
    let FootPlan { lift, shifts, sinking } = plan;

    for frame in 0..clip.frames {
        let mut pose = clip.pose(frame);
        compiled.flatten(&pose, rig.world_from_file, &mut worlds);
        shift_node(rig.rig, mover, rig.parent_world(mover, &worlds), DVec3::Z * (lift - sinking[frame]), &mut pose);
        compiled.flatten(&pose, rig.world_from_file, &mut worlds);
        for (side, leg) in feet.legs.iter().enumerate() {
            let goal = strides[side][frame].ankle + DVec3::Z * lift + shifts[side][frame];
            place_ankle(rig, leg, goal, &mut pose, &mut worlds);
        }
        if pose.iter().all(|value| value.is_finite()) {
            clip.set_pose(frame, &pose);
        }
    }
    lift
}

impl Stride {
    fn of(feet: &Feet, side: usize, worlds: &[DAffine3], uses_toes: bool) -> Self {
        let leg = &feet.legs[side];
        let joints = [leg.thigh, leg.shin, leg.foot].map(|node| worlds[node].translation);
        Self::new(joints, feet.sole_points(worlds)[side], feet.guide_points(worlds, uses_toes)[side])
    }

    pub fn new([hip, knee, ankle]: [DVec3; 3], [heel, ball]: [DVec3; 2], guides: [DVec3; 2]) -> Self {
        Self { hip, ankle, reach: farthest_reach(hip, knee, ankle, EASY_REACH), guides, lowest: heel.z.min(ball.z) }
    }
}

struct Planner<'a> {
    work: &'a Footwork,
    strides: &'a [Vec<Stride>; 2],
    fps: f64,
    size: f64,
}

impl Planner<'_> {
    fn frames(&self) -> usize {
        self.strides[0].len()
    }

    fn is_planted(&self, frame: usize, side: usize) -> bool {
        self.work.contacts.planted[frame][side].contains(&true)
    }

    /// How far the example's foot is above its ground, at the figure's size.
    fn clearance(&self, frame: usize, side: usize) -> f64 {
        let [heel, ball] = self.work.contacts.heights(&self.work.soles[frame], side);
        self.work.scale * heel.min(ball)
    }

    /// How far a foot that is on or just over the floor should rise.
    fn rise(&self, frame: usize, side: usize) -> Option<f64> {
        let clearance = if self.is_planted(frame, side) { 0.0 } else { self.clearance(frame, side) };
        let is_low = (-LOWER_STEP..LOW_FOOT).contains(&(clearance / self.size));
        if is_low { Some(self.work.floor + clearance.max(0.0) - self.strides[side][frame].lowest) } else { None }
    }

    /// The median is not swayed by a few bad frames.
    fn lift(&self) -> f64 {
        let rises: Vec<f64> =
            (0..self.frames()).flat_map(|frame| [0, 1].map(|side| self.rise(frame, side))).flatten().collect();
        if rises.is_empty() { 0.0 } else { quantile(rises.into_iter(), 0.5) }
    }

    /// The point that a foot turns on from this frame to the next, if it is held.
    fn pivot(&self, frame: usize, side: usize) -> Option<usize> {
        let hold = (HOLD_SECONDS * self.fps) as usize;
        let planted = &self.work.contacts.planted;
        let pivot_within = |reach: usize| {
            let near = &planted[(frame + 1).saturating_sub(reach.max(1))..planted.len().min(frame + reach.max(1) + 1)];
            [BALL, HEEL].into_iter().find(|&point| match reach {
                0 => near.iter().all(|planted| planted[side][point]),
                _ => near.iter().any(|planted| planted[side][point]),
            })
        };
        pivot_within(0).or_else(|| pivot_within(hold))
    }

    fn shifts(&self, side: usize, lift: f64) -> Vec<DVec3> {
        let (frames, strides, work) = (self.frames(), &self.strides[side], self.work);
        let pivots: Vec<Option<usize>> = (1..frames).map(|next| self.pivot(next - 1, side)).collect();
        let along = |axis: usize| {
            let mut shifts = vec![0.0; frames];
            smooth(&mut shifts, &vec![1.0; frames], |frame| {
                let Some(point) = pivots[frame] else { return Link::even(FADE_IN_AIR * self.fps) };
                let example = work.guides[frame + 1][side][point] - work.guides[frame][side][point];
                let wanted = work.scale * work.contacts.belt + work.kept_movement * (example - work.contacts.belt);
                let own = strides[frame + 1].guides[point] - strides[frame].guides[point];
                Link { change: (wanted - own)[axis], ..Link::even(FADE_WHILE_PLANTED * self.fps) }
            });
            shifts
        };
        let (xs, ys, zs) = (along(0), along(1), self.height_shifts(side, lift));
        (0..frames)
            .map(|frame| DVec3::new(xs[frame], ys[frame], zs[frame]).clamp_length_max(LARGEST_SHIFT * self.size))
            .collect()
    }

    fn height_shifts(&self, side: usize, lift: f64) -> Vec<f64> {
        let (mut shifts, mut weights) = (vec![0.0; self.frames()], vec![1.0; self.frames()]);
        for frame in 0..self.frames() {
            if let Some(rise) = self.rise(frame, side) {
                shifts[frame] = rise - lift;
                weights[frame] = if self.is_planted(frame, side) { WEIGHT_WHILE_PLANTED } else { WEIGHT_WHILE_LOW };
            }
        }
        smooth(&mut shifts, &weights, |_| Link::even(FADE_OF_HEIGHT * self.fps));
        for (frame, shift) in shifts.iter_mut().enumerate() {
            let deepest = self.work.floor + (self.clearance(frame, side) + LOWER_STEP * self.size).min(0.0);
            *shift = shift.max(deepest - lift - self.strides[side][frame].lowest);
        }
        shifts
    }

    /// How far the hips go down on each frame, so that every foot on or near the floor is in reach.
    fn sinking(&self, shifts: &[Vec<DVec3>; 2]) -> Vec<f64> {
        let frames = self.frames();
        let mut needs = vec![0.0_f64; frames];
        for (side, shifts) in shifts.iter().enumerate() {
            for frame in (0..frames).filter(|&frame| self.rise(frame, side).is_some()) {
                let Stride { hip, ankle, reach, .. } = self.strides[side][frame];
                let leg = hip - (ankle + shifts[frame]);
                let highest = (reach * reach - leg.truncate().length_squared()).max(0.0).sqrt();
                needs[frame] = needs[frame].max((leg.z - highest).min(DEEPEST_SINKING * self.size));
            }
        }
        // The mean of the nearby peaks is never less than what a frame needs.
        let reach = (SINKING_SECONDS * self.fps) as usize;
        let near = |frame: usize| frame.saturating_sub(reach)..frames.min(frame + reach + 1);
        let peaks: Vec<f64> = (0..frames).map(|frame| needs[near(frame)].iter().copied().fold(0.0, f64::max)).collect();
        (0..frames).map(|frame| peaks[near(frame)].iter().sum::<f64>() / near(frame).len() as f64).collect()
    }
}
