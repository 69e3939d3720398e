//! What a robot should do on each frame, by a person's example. All is in the world.

use glam::{DAffine3, DMat3, DQuat, DVec3};

use crate::eval::feet::{Contacts, Feet, FootPlan, Footwork, SolePoints, Stride, USUAL_LEG};
use crate::eval::retarget::{RestingRig, rest_orientations};
use crate::eval::robot::{Humanoid, LEGS, axes};
use crate::eval::sample::sample_unchecked;
use crate::eval::{CompiledRig, Moment};
use crate::math::{Link, smooth, without_scale};
use crate::rig::{Asset, BodyPart, Clip, Edits, Side};

/// The share of its own small movement that a person's planted foot passes on.
const KEPT_MOVEMENT: f64 = 0.3;
/// In seconds: how fast a foot is laid flat, and how fast it is let go.
const FLATTENING: f64 = 0.04;
const RELEASE: f64 = 0.12;
/// Against the square of the sine of a limb's bend.
const WEIGHT_OF_USUAL_HINGE: f64 = 0.2;
/// In the usual person's metres, under the ground that the clip mostly stands on.
const DEEPEST_STEP: f64 = 0.03;
/// In radians.
const MOST_ANKLE_TWIST: f64 = 0.6;

/// A rotation's x is along its part, or up for a foot, the pelvis and the head. Its y is the hinge, or the left.
#[derive(Clone)]
pub struct Goal {
    /// For each limb, along its two bones, and its hinge.
    pub bones: [[DVec3; 2]; 4],
    pub hinges: [DVec3; 4],
    /// The feet and then the hands.
    pub ends: [Option<DMat3>; 4],
    pub pelvis: DMat3,
    pub head: Option<DMat3>,
    pub trunk: DVec3,
    /// From the right shoulder to the left.
    pub shoulders: DVec3,
    pub hips: DVec3,
    pub soles: SolePoints,
    /// From 0 to 1, how firmly each of those is held.
    pub grips: [[f64; 2]; 2],
}

pub struct Person<'a> {
    pub rig: RestingRig<'a>,
    feet: Feet,
    /// The nodes of each limb.
    limbs: Vec<[usize; 3]>,
    hips: usize,
    /// For each node that has them, its part's axes in its own frame.
    parts: Vec<Option<DMat3>>,
}

impl<'a> Person<'a> {
    pub fn of(asset: &'a Asset) -> Option<Self> {
        let rig = RestingRig::new(asset, asset.placement.up);
        let orientations = rest_orientations(&rig)?;
        let in_node =
            |node: usize, orientation: DQuat| rig.rest_rotation(node).transpose() * DMat3::from_quat(orientation);
        let mut parts: Vec<_> = (0..).zip(&orientations).map(|(node, own)| Some(in_node(node, (*own)?))).collect();
        let mut limbs = Vec::new();
        for (bones, side) in
            [BodyPart::LEG, BodyPart::ARM].into_iter().flat_map(|bones| Side::BOTH.map(|side| (bones, side)))
        {
            let [upper, lower, end] = bones.map(|part| rig.body.bone(side, part));
            let (lower, end) = (lower?, end.or(rig.rig.children(lower?).next())?);
            // At rest a hand is in line with its forearm. One with nothing below it says nothing of its rotation.
            if bones == BodyPart::ARM && (rig.rig.subtree(end).len() > 1 || !asset.has_fitted_rotations) {
                parts[end] = orientations[lower].map(|orientation| in_node(end, orientation));
            }
            limbs.push([upper?, lower, end]);
        }
        Some(Self { feet: Feet::of(&rig)?, limbs, hips: rig.body.hips()?, parts, rig })
    }

    fn part(&self, node: usize, worlds: &[DAffine3]) -> Option<DMat3> {
        Some(without_scale(worlds[node].matrix3) * self.parts[node]?)
    }

    /// As yet without the feet's places.
    fn goal(&self, worlds: &[DAffine3], scale: f64) -> Goal {
        let places = [0, 1, 2, 3].map(|limb| self.limbs[limb].map(|node| worlds[node].translation));
        let [left_hip, right_hip, left_shoulder, right_shoulder] = places.map(|limb| limb[0]);
        let trunk = (left_shoulder + right_shoulder - left_hip - right_hip).normalize_or(DVec3::Z);
        // The hip joints come first, since a file may roll its root.
        let across = axes(left_hip - right_hip, self.part(self.hips, worlds).map_or(trunk, |pelvis| pelvis.x_axis));
        let bones = places.map(|[top, bend, bottom]| [bend - top, bottom - bend].map(DVec3::normalize_or_zero));
        let hinges = [0, 1, 2, 3].map(|limb| {
            let usual = self.part(self.limbs[limb][0], worlds).map_or(DVec3::ZERO, |upper| upper.y_axis);
            let bend = bones[limb][0].cross(bones[limb][1]);
            // A limb that is a little past straight still folds the usual way.
            (bend * bend.length() + WEIGHT_OF_USUAL_HINGE * usual).normalize_or_zero()
        });
        let mut ends = [0, 1, 2, 3].map(|limb| self.part(self.limbs[limb][2], worlds));
        for (foot, hinge) in ends[LEGS].iter_mut().zip(hinges) {
            *foot = foot.map(|foot| in_line_with_knee(foot, hinge));
        }
        Goal {
            bones,
            hinges,
            ends,
            pelvis: axes(across.y_axis, across.x_axis),
            head: self.rig.body.head().and_then(|head| self.part(head, worlds)),
            trunk,
            shoulders: (left_shoulder - right_shoulder).normalize_or_zero(),
            hips: left_hip.midpoint(right_hip) * scale,
            soles: Default::default(),
            grips: Default::default(),
        }
    }

    /// For the frames from `start` on.
    pub fn goals(&self, clip: &Clip, start: usize, humanoid: &Humanoid, robot: &RestingRig) -> Vec<Goal> {
        let scale = humanoid.leg_length() / (USUAL_LEG * self.feet.scale);
        let (compiled, mut pose, mut worlds) =
            (CompiledRig::new(self.rig.rig), self.rig.rest_pose.clone(), self.rig.rest.clone());
        let (mut goals, mut soles) = (Vec::new(), Vec::new());
        for frame in start..clip.frames {
            sample_unchecked(
                self.rig.rig,
                Some(Moment { clip, time: frame as f64 / clip.fps }),
                &Edits::new(),
                &mut pose,
            );
            compiled.flatten(&pose, self.rig.world_from_file, &mut worlds);
            goals.push(self.goal(&worlds, scale));
            soles.push(self.feet.sole_points(&worlds));
        }
        if goals.is_empty() {
            return goals;
        }
        // The robot has no lower step to go down to, so the person is raised out of any.
        let lowest_step = Contacts::find(&soles, clip.fps, self.feet.scale).ground - DEEPEST_STEP * self.feet.scale;
        for (goal, points) in goals.iter_mut().zip(&mut soles) {
            let rise = DVec3::Z * points.as_flattened().iter().map(|point| lowest_step - point.z).fold(0.0, f64::max);
            goal.hips += rise * scale;
            *points = points.map(|sole| sole.map(|point| point + rise));
        }
        let contacts = Contacts::find(&soles, clip.fps, self.feet.scale);
        let strides = [0, 1].map(|side| {
            flatten_foot(&mut goals, &contacts, side, clip.fps);
            grip(&mut goals, &contacts, side, clip.fps);
            goals.iter_mut().map(|goal| stride(goal, side, humanoid, robot)).collect()
        });
        let kept_movement = KEPT_MOVEMENT * scale.min(1.0);
        let work =
            Footwork { contacts, guides: soles.clone(), soles, uses_toes: false, kept_movement, scale, floor: 0.0 };
        let plan = FootPlan::new(&work, &strides, clip.fps, humanoid.leg_length() / USUAL_LEG);
        for (frame, goal) in goals.iter_mut().enumerate() {
            goal.hips.z += plan.lift - plan.sinking[frame];
            for (sole, shifts) in goal.soles.iter_mut().zip(&plan.shifts) {
                *sole = sole.map(|point| point + DVec3::Z * plan.lift + shifts[frame]);
            }
        }
        goals
    }
}

/// A robot's ankle cannot twist, so a foot that a bad capture has turned round would take the whole leg with it.
fn in_line_with_knee(foot: DMat3, hinge: DVec3) -> DMat3 {
    let twist = hinge.dot(foot.z_axis).atan2(hinge.dot(foot.y_axis));
    foot * DMat3::from_rotation_x(twist - twist.clamp(-MOST_ANKLE_TWIST, MOST_ANKLE_TWIST))
}

/// A robot's sole is rigid, and should lie wholly on the floor where a person's heel and ball both do.
fn flatten_foot(goals: &mut [Goal], contacts: &Contacts, side: usize, fps: f64) {
    /// The cosine of the steepest foot that may be flat.
    const NEARLY_FLAT: f64 = 0.94;
    let is_flat = |(goal, planted): (&Goal, &[[bool; 2]; 2])| {
        planted[side] == [true; 2] && goal.ends[side].is_some_and(|foot| foot.x_axis.z > NEARLY_FLAT)
    };
    let mut shares: Vec<f64> = goals.iter().zip(&contacts.planted).map(|frame| f64::from(is_flat(frame))).collect();
    smooth(&mut shares, &vec![1.0; goals.len()], |_| Link::even(FLATTENING * fps));
    for (goal, share) in goals.iter_mut().zip(shares) {
        let foot = goal.ends[side].get_or_insert(axes(DVec3::Z, goal.hinges[side]));
        let leveling = DQuat::IDENTITY.slerp(DQuat::from_rotation_arc(foot.x_axis.normalize(), DVec3::Z), share);
        *foot = DMat3::from_quat(leveling) * *foot;
    }
}

/// A hold fades before and after each contact, so that the leg does not jerk.
fn grip(goals: &mut [Goal], contacts: &Contacts, side: usize, fps: f64) {
    let frames = goals.len();
    for point in 0..2 {
        let (mut forward, mut backward) = (0.0_f64, 0.0_f64);
        for step in 0..frames {
            for (frame, grip) in [(step, &mut forward), (frames - 1 - step, &mut backward)] {
                *grip = if contacts.planted[frame][side][point] { 1.0 } else { *grip - 1.0 / (RELEASE * fps) };
                goals[frame].grips[side][point] = goals[frame].grips[side][point].max(*grip);
            }
        }
    }
}

/// Where the robot's leg would be if it only pointed as the person's does. That sets the goal's sole too.
fn stride(goal: &mut Goal, side: usize, humanoid: &Humanoid, robot: &RestingRig) -> Stride {
    let leg = &humanoid.limbs[side];
    let [own, other] = [side, 1 - side].map(|side| humanoid.limbs[side].points[0].place(&robot.rest));
    let hip = goal.hips + goal.pelvis.y_axis * own.distance(other) * if side == 0 { 0.5 } else { -0.5 };
    let knee = hip + goal.bones[side][0] * humanoid.leg_bones[0];
    let ankle = knee + goal.bones[side][1] * humanoid.leg_bones[1];
    let turn = goal.ends[side].unwrap_or(goal.pelvis) * (robot.rest_rotation(leg.end) * leg.end_axes).transpose();
    let from_ankle = |point: crate::eval::ik::Point| point.place(&robot.rest) - leg.points[2].place(&robot.rest);
    goal.soles[side] = humanoid.soles[side].map(|point| ankle + turn * from_ankle(point));
    Stride::new([hip, knee, ankle], goal.soles[side], goal.soles[side])
}
