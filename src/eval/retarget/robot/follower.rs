//! Solves one frame after another, each from the one before.

use std::ops::Range;

use glam::{DAffine3, DVec3};

use super::goals::Goal;
use super::weights;
use crate::eval::ik::{Effort, Kinematics, Point, Tasks, Variable, solve};
use crate::eval::retarget::RestingRig;
use crate::eval::robot::{ARMS, Contact, Humanoid, LEGS, Solids};
use crate::math::{largest_scale, without_scale};

const NEXT_FRAME: Effort = Effort { most_iterations: 10, least_gain: 0.02, damping: 0.01, slows_near_limits: false };
const AFRESH: Effort = Effort { most_iterations: 40, least_gain: 0.002, ..NEXT_FRAME };
const RESTART: Effort = Effort { most_iterations: 15, ..NEXT_FRAME };
/// How often a frame is solved at most, each time with the contacts that the last has led to.
const MOST_ROUNDS: usize = 4;
/// In radians a second, and as a share of a joint's own rating.
const FASTEST_JOINT: f64 = 20.0;
const SHARE_OF_RATING: f64 = 0.95;
/// As shares of the leg's length: solids this near are watched, and one this deep in another needs another round.
const NEAR: f64 = 0.03;
const TOO_DEEP: f64 = 0.008;
/// Likewise, points this near the floor are watched. They are sought with a solid tipped by this slope.
const NEAR_FLOOR: f64 = 0.06;
const TIPPING: f64 = 0.25;

/// An arm may have jammed if one of its bones is off by more than the angle with this cosine: about 20°.
const JAMMED_COSINE: f64 = 0.94;
/// Then other poses are tried, this many at a time, and not again for so many seconds.
const RESTARTS: usize = 6;
const RESTART_SECONDS: f64 = 0.3;
/// One is taken if it leaves less than this share of the cost.
const BETTER_SHARE: f64 = 0.35;
/// The same two for the first frame, where another pose costs no movement.
const FIRST_RESTARTS: usize = 24;
const FIRST_BETTER_SHARE: f64 = 0.9;
/// In radians. An escape ends when every joint is this near.
const ARRIVED: f64 = 0.25;

pub struct Follower<'a> {
    /// Those that are solved for. The six variables of the base come after them.
    pub joints: Vec<usize>,
    body: Body<'a>,
    kinematics: Kinematics,
    values: Vec<f64>,
    limits: Vec<Variable>,
    /// The most that each joint may change in a frame.
    steps: Vec<f64>,
    /// The last frame's goal, and the world matrix of the base then.
    last: Option<(Goal, DAffine3)>,
    /// For each limb, the frames until it may restart, and the values that it is escaping to.
    escapes: [(usize, Option<Vec<f64>>); 4],
    normals: Vec<DVec3>,
    random: fastrand::Rng,
}

/// What is the same on every frame.
struct Body<'a> {
    robot: &'a RestingRig<'a>,
    base: usize,
    humanoid: &'a Humanoid,
    solids: &'a Solids,
    /// The variables of each limb.
    ranges: Vec<Range<usize>>,
    rests: Vec<f64>,
    fps: f64,
    scale: f64,
}

/// What must not be run into, near the present pose.
struct Obstacles {
    contacts: Vec<Contact>,
    /// Points that are near the floor, each with the radius around it.
    low: Vec<(Point, f64)>,
}

impl<'a> Follower<'a> {
    pub fn new(robot: &'a RestingRig, base: usize, humanoid: &'a Humanoid, solids: &'a Solids, fps: f64) -> Self {
        let (rig, mut joints, mut ranges) = (robot.rig, Vec::new(), Vec::new());
        for limb in &humanoid.limbs {
            ranges.push(joints.len()..joints.len() + limb.joints.len());
            joints.extend(&limb.joints);
        }
        // The waist and the neck.
        for end in humanoid.limbs.iter().map(|limb| limb.end).chain(humanoid.head.map(|head| head.0)) {
            for joint in rig.lineage(end).take_while(|&node| node > base).flat_map(|node| rig.nodes()[node].joints()) {
                if !joints.contains(&joint)
                    && rig.joints()[joint].kind.is_angle()
                    && rig.joints()[joint].follows.is_none()
                {
                    joints.push(joint);
                }
            }
        }
        let (mut limits, mut steps, mut rests) = (Vec::new(), Vec::new(), Vec::new());
        for joint in joints.iter().map(|&joint| &rig.joints()[joint]) {
            let (min, max) = (joint.min.unwrap_or(f64::MIN), joint.max.unwrap_or(f64::MAX));
            limits.push(Variable { min, max, scale: 1.0 });
            steps.push(joint.max_speed.map_or(FASTEST_JOINT, |rated| FASTEST_JOINT.min(SHARE_OF_RATING * rated)) / fps);
            rests.push(joint.rest.clamp(min, max));
        }
        let free = |scale: f64| Variable { min: f64::MIN, max: f64::MAX, scale };
        limits.extend([free(humanoid.leg_length()); 3].into_iter().chain([free(1.0); 3]));
        let scale = largest_scale(robot.rest[base].matrix3);
        Self {
            kinematics: Kinematics::new(rig, &robot.rest_pose, &joints, Some(base), robot.world_from_file),
            values: [&rests[..], &[0.0; 6]].concat(),
            body: Body { robot, base, humanoid, solids, ranges, rests, fps, scale },
            joints,
            limits,
            steps,
            last: None,
            escapes: Default::default(),
            normals: Vec::new(),
            random: fastrand::Rng::with_seed(1),
        }
    }

    /// Sets the joints in `pose`, and returns the world matrix of the base.
    pub fn follow(&mut self, goal: &Goal, pose: &mut [f64]) -> DAffine3 {
        self.carry_base(goal);
        let (mut variables, mut effort, before) = (self.limits.clone(), NEXT_FRAME, self.values.clone());
        if self.last.is_some() {
            for ((variable, value), step) in variables.iter_mut().zip(&before).zip(&self.steps) {
                (variable.min, variable.max) = (variable.min.max(value - step), variable.max.min(value + step));
            }
        } else {
            effort = AFRESH;
            self.start(goal);
        }
        let before = self.last.as_ref().map(|_| &before[..]);
        let mut obstacles = self.obstacles();
        for _ in 0..MOST_ROUNDS {
            solve(&mut self.kinematics, &variables, effort, &mut self.values, |tasks| {
                self.body.add_goals(tasks, goal, before);
                self.body.add_obstacles(tasks, &obstacles, goal);
                for ((_, escape), range) in self.escapes.iter().zip(&self.body.ranges) {
                    for (variable, &value) in range.clone().zip(escape.iter().flatten()) {
                        tasks.hold(variable, value, weights::ESCAPE);
                    }
                }
            });
            obstacles = self.obstacles();
            let (worlds, least) = (&self.kinematics.worlds, -TOO_DEEP * self.body.humanoid.leg_length());
            let heights = obstacles.low.iter().map(|(point, radius)| point.place(worlds).z - radius);
            if heights.chain(obstacles.contacts.iter().map(|contact| contact.gap(worlds))).all(|gap| gap > least) {
                break;
            }
        }
        let world = self.kinematics.worlds[self.body.base];
        for (&joint, &value) in self.joints.iter().zip(&self.values) {
            pose[joint] = value;
        }
        self.watch_arms(goal);
        self.last = Some((goal.clone(), world));
        world
    }

    /// The base starts as far from the last frame's as the person's hips have gone.
    fn carry_base(&mut self, goal: &Goal) {
        let Body { robot, humanoid, base, .. } = self.body;
        let (pelvis, hips, world) = match &self.last {
            Some((last, world)) => (last.pelvis, last.hips, *world),
            None => {
                let [left, right] = [0, 1].map(|side| humanoid.limbs[side].points[0].place(&robot.rest));
                (robot.rest_rotation(humanoid.pelvis.0) * humanoid.pelvis.1, left.midpoint(right), robot.rest[base])
            }
        };
        let turn = goal.pelvis * pelvis.transpose();
        // Rounding must not build up in it from frame to frame.
        let rotation = glam::DMat3::from_quat(crate::math::nearest_rotation(turn * without_scale(world.matrix3)));
        let translation = goal.hips + turn * (world.translation - hips);
        self.kinematics.set_base(DAffine3::from_mat3_translation(rotation * self.body.scale, translation));
        self.values[self.joints.len()..].fill(0.0);
        self.kinematics.evaluate(&self.values);
    }

    /// The first frame has no other to start from, so each limb takes the best of many starts.
    fn start(&mut self, goal: &Goal) {
        solve(&mut self.kinematics, &self.limits, AFRESH, &mut self.values, |tasks| {
            self.body.add_goals(tasks, goal, None)
        });
        for limb in LEGS.chain(ARMS) {
            if let Some(better) = self.better_pose(limb, goal, FIRST_RESTARTS, FIRST_BETTER_SHARE) {
                self.values[self.body.ranges[limb].clone()].copy_from_slice(&better);
            }
        }
        self.kinematics.evaluate(&self.values);
    }

    fn watch_arms(&mut self, goal: &Goal) {
        let is_jammed = [0, 1, 2, 3].map(|limb| {
            let [top, bend, bottom] =
                self.body.humanoid.limbs[limb].points.map(|point| point.place(&self.kinematics.worlds));
            [bend - top, bottom - bend]
                .iter()
                .zip(goal.bones[limb])
                .any(|(own, way)| own.normalize().dot(way) < JAMMED_COSINE)
        });
        for arm in ARMS {
            let (wait, escape) = &mut self.escapes[arm];
            let own = &self.values[self.body.ranges[arm].clone()];
            *wait = wait.saturating_sub(1);
            escape.take_if(|to| *wait == 0 || to.iter().zip(own).all(|(to, own)| (to - own).abs() < ARRIVED));
            if *wait == 0 && is_jammed[arm] {
                let wait = (RESTART_SECONDS * self.body.fps).ceil() as usize;
                self.escapes[arm] = (wait, self.better_pose(arm, goal, RESTARTS, BETTER_SHARE));
            }
        }
    }

    /// Values for one limb's joints that leave less than this `share` of the cost that it can reach from where it is.
    fn better_pose(&mut self, limb: usize, goal: &Goal, restarts: usize, share: f64) -> Option<Vec<f64>> {
        use std::f64::consts::PI;
        let range = self.body.ranges[limb].clone();
        let mut variables = self.limits.clone();
        for (_, variable) in variables.iter_mut().enumerate().filter(|(index, _)| !range.contains(index)) {
            variable.scale = 0.0;
        }
        let (mut best, mut least) = (None, f64::INFINITY);
        for attempt in 0..=restarts {
            let mut values = self.values.clone();
            for index in range.clone().filter(|_| attempt > 0) {
                let (Variable { min, max, .. }, rest) = (variables[index], self.body.rests[index]);
                let (min, max) = (min.max(rest - PI), max.min(rest + PI));
                values[index] = if attempt == 1 { rest } else { min + (max - min) * self.random.f64() };
            }
            let cost = solve(&mut self.kinematics, &variables, RESTART, &mut values, |tasks| {
                self.body.add_limb(tasks, limb, goal)
            });
            if attempt == 0 {
                least = share * cost;
                // What holds the limb back is no limit of its own.
                if cost < 1.0 - JAMMED_COSINE && self.last.is_some() {
                    break;
                }
            } else if cost < least {
                (best, least) = (Some(values[range.clone()].to_vec()), cost);
            }
        }
        best
    }

    fn obstacles(&mut self) -> Obstacles {
        let (worlds, Body { solids, base, scale, humanoid, robot, .. }) = (&self.kinematics.worlds, &self.body);
        let (near, near_floor) = (NEAR * humanoid.leg_length(), NEAR_FLOOR * humanoid.leg_length());
        let mut low = Vec::new();
        for solid in &solids.all {
            if !robot.rig.subtree(*base).contains(&solid.node) || solid.least_height(worlds, *scale) > near_floor {
                continue;
            }
            // The corners that it would come down on if it tipped a little.
            let first = low.len();
            for lean in [DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::NEG_X, DVec3::NEG_Y] {
                let point = solid.farthest(TIPPING * lean - DVec3::Z, worlds);
                let is_new = low[first..].iter().all(|(own, _): &(Point, f64)| own.local != point.local);
                if is_new && point.place(worlds).z - scale * solid.radius < near_floor {
                    low.push((point, scale * solid.radius));
                }
            }
        }
        Obstacles { contacts: solids.contacts(worlds, *scale, near, &mut self.normals), low }
    }
}

impl Body<'_> {
    fn add_limb(&self, tasks: &mut Tasks, index: usize, goal: &Goal) {
        let limb = &self.humanoid.limbs[index];
        for (ends, direction) in limb.points.windows(2).zip(goal.bones[index]) {
            tasks.aim([ends[0]], [ends[1]], direction, weights::LIMB);
        }
        tasks.align(limb.points[1].node, limb.hinge, goal.hinges[index], weights::HINGE);
        match goal.ends[index] {
            Some(foot) if LEGS.contains(&index) => tasks.orient(limb.end, limb.end_axes, foot, weights::FOOT_TURN),
            Some(hand) if limb.has_wrist => tasks.orient(limb.end, limb.end_axes, hand, weights::HAND_TURN),
            _ => {}
        }
        for variable in self.ranges[index].clone() {
            tasks.hold(variable, self.rests[variable], weights::REST);
        }
    }

    /// `before` has the values of the last frame.
    fn add_goals(&self, tasks: &mut Tasks, goal: &Goal, before: Option<&[f64]>) {
        let humanoid = self.humanoid;
        for limb in LEGS.chain(ARMS) {
            self.add_limb(tasks, limb, goal);
        }
        let [left_hip, right_hip, left_shoulder, right_shoulder] = humanoid.limbs.each_ref().map(|limb| limb.points[0]);
        tasks.aim([left_hip, right_hip], [left_shoulder, right_shoulder], goal.trunk, weights::TRUNK);
        tasks.aim([right_shoulder], [left_shoulder], goal.shoulders, weights::ACROSS);
        tasks.align(humanoid.pelvis.0, humanoid.pelvis.1.y_axis, goal.pelvis.y_axis, weights::ACROSS);
        tasks.align(humanoid.pelvis.0, humanoid.pelvis.1.x_axis, goal.pelvis.x_axis, weights::PELVIS);
        if let Some(((node, axes), head)) = humanoid.head.zip(goal.head) {
            tasks.orient(node, axes, head, weights::HEAD_TURN);
        }
        let per_leg = humanoid.leg_length().recip();
        tasks.place([left_hip, right_hip], goal.hips, per_leg * DVec3::splat(weights::TRAVEL).with_z(weights::HEIGHT));
        for (side, point) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let weight = weights::IN_AIR * (weights::PLANTED / weights::IN_AIR).powf(goal.grips[side][point]);
            tasks.place(
                [humanoid.soles[side][point]],
                goal.soles[side][point],
                per_leg * DVec3::splat(weight).with_z(weights::IN_AIR),
            );
        }
        for variable in self.ranges[ARMS.end - 1].end..self.rests.len() {
            tasks.hold(variable, self.rests[variable], weights::REST);
        }
        for (variable, &value) in before.unwrap_or_default().iter().enumerate().take(self.rests.len()) {
            tasks.hold(variable, value, weights::SPEED * self.fps);
        }
    }

    fn add_obstacles(&self, tasks: &mut Tasks, obstacles: &Obstacles, goal: &Goal) {
        let (worlds, per_leg) = (tasks.worlds, self.humanoid.leg_length().recip());
        for contact in obstacles.contacts.iter().filter(|contact| contact.gap(worlds) < 0.0) {
            let (weight, [first, second]) = (per_leg * weights::OVERLAP, contact.points);
            tasks.add(
                -weight * contact.gap(worlds),
                &[(first, -weight * contact.normal), (second, weight * contact.normal)],
            );
        }
        let height = |&(point, radius): &(Point, f64)| point.place(worlds).z - radius;
        let ends = self.humanoid.soles.as_flattened().iter().map(|&point| (point, 0.0));
        for low in obstacles.low.iter().copied().chain(ends).filter(|low| height(low) < 0.0) {
            let weight = per_leg * weights::UNDER_FLOOR;
            tasks.add(-weight * height(&low), &[(low.0, weight * DVec3::Z)]);
        }
        // A planted foot comes down until any part of it touches.
        for side in LEGS {
            let grip = goal.grips[side][0].max(goal.grips[side][1]);
            let own = obstacles.low.iter().copied().filter(|low| low.0.node == self.humanoid.limbs[side].end);
            let points = own.chain(self.humanoid.soles[side].map(|point| (point, 0.0)));
            if let Some(low) = points.min_by(|a, b| height(a).total_cmp(&height(b))).filter(|_| grip > 0.0) {
                let weight = per_leg * weights::IN_AIR * (weights::ON_FLOOR / weights::IN_AIR).powf(grip);
                let wanted = goal.soles[side][0].z.min(goal.soles[side][1].z).max(0.0);
                tasks.add(weight * (wanted - height(&low)), &[(low.0, weight * DVec3::Z)]);
            }
        }
    }
}
