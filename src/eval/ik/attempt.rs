//! One choice of joints and goals, solved from the present pose and from others.

use std::f64::consts::PI;

use super::descent::{EXACT_COST, Effort, Objective, Problem, Variable};
use super::linkage::Linkage;
use super::{Goal, Solver};
use crate::eval::sample::finish_pose;
use crate::rig::{AngleUnit, Edits};

/// How much an error of the rig's size counts, and one of a radian. A pin's place outweighs all else.
const GOAL_POSITION_WEIGHT: f64 = 1.0;
const GOAL_ROTATION_WEIGHT: f64 = 0.4;
const PIN_POSITION_WEIGHT: f64 = 10.0;
const PIN_ROTATION_WEIGHT: f64 = 0.3;

/// A cost that is not worth another start: an error of 0.001% of the rig's size.
const SOLVED_COST: f64 = 1e-10;
/// A nearby start is kept only if it leaves less than this share of the cost, so that a drag does not flicker.
const BETTER_COST_SHARE: f64 = 0.7;
/// A distant start is kept only if it comes nearer by this share of the rig's size, since the pose may differ wholly.
const WORTHWHILE_DISTANCE: f64 = 2e-4;

/// In radians: a joint farther than the first from its usual value is bent toward it by the second.
const FAR_FROM_USUAL: f64 = 0.55;
const BEND: f64 = 0.25;
/// What is added to the other joints, in units of their scale, on the first try and on the second.
const NUDGES: [f64; 2] = [0.0, 0.1];

/// A joint is eased off a limit once it is past this share of the way there from its usual value.
const EASING_START: f64 = 0.5;
/// By that excess times these radians for each rig's size that the goal has moved, up to the second number.
const EASING_RADIANS_PER_SIZE: f64 = 12.0;
const MOST_EASING_RADIANS: f64 = 0.8;

/// One problem, and the best values that have been found for it.
pub struct Attempt<'a> {
    solver: &'a Solver,
    /// The joint of each variable, sorted.
    joints: Vec<usize>,
    /// The objectives of the pins come first.
    problem: Problem,
    pin_count: usize,
    values: Vec<f64>,
    cost: f64,
}

/// An angle of the best values so far, all in the rig's unit.
struct Angle {
    value: f64,
    usual_value: f64,
    variable: Variable,
}

impl<'a> Attempt<'a> {
    /// `joints` are those that it may move, in any order and with repeats.
    pub fn new(solver: &'a Solver, pose: &[f64], mut joints: Vec<usize>, goal: Option<Goal>, pins: &[Goal]) -> Self {
        joints.sort_unstable();
        joints.dedup();
        let values: Vec<f64> = joints.iter().map(|&joint| pose[joint]).collect();

        let objective = |goal: Goal, position_weight: f64, rotation_weight: f64| Objective {
            linkage: Linkage::new(&solver.rig, pose, &joints, goal),
            position_weight: position_weight / solver.size,
            rotation_weight,
        };
        let mut objectives: Vec<Objective> =
            pins.iter().map(|&pin| objective(pin, PIN_POSITION_WEIGHT, PIN_ROTATION_WEIGHT)).collect();
        if let Some(goal) = goal {
            objectives.push(objective(goal, GOAL_POSITION_WEIGHT, GOAL_ROTATION_WEIGHT));
        }

        let speeds = greatest_speeds(&mut objectives, &values);
        let variables =
            joints.iter().zip(speeds).map(|(&joint, speed)| variable(solver, joint, pose[joint], speed)).collect();
        let problem = Problem { variables, objectives, effort: Effort::EXACT };
        Self { solver, joints, problem, pin_count: pins.len(), values, cost: f64::INFINITY }
    }

    pub fn joint_count(&self) -> usize {
        self.joints.len()
    }

    pub fn is_solved(&self) -> bool {
        self.cost < SOLVED_COST
    }

    /// Whether it comes nearer than `other`, by enough to be worth a different pose.
    pub fn beats(&self, other: &Self) -> bool {
        is_clearly_nearer(self.cost, other.cost)
    }

    /// Brings the values that are outside their limits inside at once.
    pub fn keep_to_limits(&mut self) {
        for ((variable, value), &joint) in self.problem.variables.iter_mut().zip(&mut self.values).zip(&self.joints) {
            let joint = &self.solver.rig.joints()[joint];
            variable.min = joint.min.unwrap_or(f64::MIN);
            variable.max = joint.max.unwrap_or(f64::MAX);
            *value = value.clamp(variable.min, variable.max);
        }
    }

    /// Solves from the present values. A straight limb has no slope toward a point on its own line, so it is also
    /// tried a little bent.
    pub fn descend(&mut self) {
        self.cost = self.problem.descend(&mut self.values);
        let radian = one_radian(self.solver);
        for nudge in NUDGES {
            if self.is_solved() {
                return;
            }
            let (values, cost) = self.descend_from(|angle| {
                let to_usual = angle.usual_value - angle.value;
                if to_usual.abs() > FAR_FROM_USUAL * radian {
                    angle.value + BEND * radian * to_usual.signum()
                } else {
                    angle.value + nudge * angle.variable.scale
                }
            });
            if cost < BETTER_COST_SHARE * self.cost {
                self.adopt(values, cost);
            }
        }
    }

    /// Eases the joints that are near a limit away from it, and solves from there. Done at each move of a drag, it
    /// swivels a limb round before it can wedge. `moved` is how far the goal has gone, as a share of the rig's size.
    pub fn ease_off_limits(&mut self, moved: f64) {
        let radian = one_radian(self.solver);
        let radians = (EASING_RADIANS_PER_SIZE * moved).min(MOST_EASING_RADIANS);
        let (values, cost) = self.descend_from(|Angle { value, usual_value, variable }| {
            let room = (variable.max - usual_value).abs().min((usual_value - variable.min).abs());
            let excess = ((value - usual_value).abs() / room - EASING_START).clamp(0.0, 1.0 - EASING_START);
            value + (usual_value - value).signum() * excess * radians * radian
        });
        if cost < (BETTER_COST_SHARE * self.cost).max(SOLVED_COST) {
            self.adopt(values, cost);
        }
    }

    /// Solves from up to `times` random poses, which are the same on every run.
    pub fn restart(&mut self, times: usize) {
        let mut random = fastrand::Rng::with_seed(1);
        let half_turn = PI * one_radian(self.solver);
        for _ in 0..times {
            if self.is_solved() {
                return;
            }
            let (values, cost) = self.descend_from(|angle| {
                let min = angle.variable.min.max(angle.usual_value - half_turn);
                let max = angle.variable.max.min(angle.usual_value + half_turn);
                min + (max - min) * random.f64()
            });
            if is_clearly_nearer(cost, self.cost) {
                self.adopt(values, cost);
            }
        }
    }

    /// Writes the best values into `pose`.
    pub fn finish(mut self, pose: &mut [f64]) {
        // Where not all can be had, the pins keep their places.
        if self.pin_count > 0 && self.cost > EXACT_COST {
            self.problem.objectives.truncate(self.pin_count);
            for objective in &mut self.problem.objectives {
                objective.linkage.goal.rotation = None;
            }
            self.problem.descend(&mut self.values);
        }
        let edits: Edits = self.joints.into_iter().zip(self.values).collect();
        finish_pose(&self.solver.rig, &edits, pose);
    }

    /// Solves from the best values so far with each angle replaced by `new_angle`. Gives the values and their cost.
    fn descend_from(&mut self, mut new_angle: impl FnMut(Angle) -> f64) -> (Vec<f64>, f64) {
        let mut values = self.values.clone();
        for ((value, &joint), &variable) in values.iter_mut().zip(&self.joints).zip(&self.problem.variables) {
            if self.solver.rig.joints()[joint].kind.is_angle() {
                let usual_value = self.solver.priors[joint].usual_value;
                *value = new_angle(Angle { value: *value, usual_value, variable });
            }
            *value = value.clamp(variable.min, variable.max);
        }
        let cost = self.problem.descend(&mut values);
        (values, cost)
    }

    fn adopt(&mut self, values: Vec<f64>, cost: f64) {
        self.values = values;
        self.cost = cost;
    }
}

fn is_clearly_nearer(cost: f64, other_cost: f64) -> bool {
    cost < SOLVED_COST || cost.sqrt() < other_cost.sqrt() - WORTHWHILE_DISTANCE
}

/// A radian in the rig's unit of angle.
fn one_radian(solver: &Solver) -> f64 {
    solver.rig.angle_unit().convert(1.0, AngleUnit::Radians)
}

/// For each variable, the farthest that one unit of it moves the point of any objective, at `values`.
fn greatest_speeds(objectives: &mut [Objective], values: &[f64]) -> Vec<f64> {
    let mut speeds = vec![0.0_f64; values.len()];
    for objective in objectives {
        objective.linkage.error(values);
        for derivative in objective.linkage.derivatives() {
            speeds[derivative.variable] = derivative.velocity.length().max(speeds[derivative.variable]);
        }
    }
    speeds
}

/// The variable for a joint that is now at `value`, and of which one unit moves a goal's point by `speed`.
fn variable(solver: &Solver, index: usize, value: f64, speed: f64) -> Variable {
    let joint = &solver.rig.joints()[index];
    // A value that is outside its limits already may come back, but must not jump.
    let min = joint.min.map_or(f64::MIN, |min| min.min(value));
    let max = joint.max.map_or(f64::MAX, |max| max.max(value));
    let scale = if joint.kind.is_angle() {
        one_radian(solver)
    } else {
        // The rig's size in the slide's own unit, which a scale above it changes.
        let rig_size = if speed.is_normal() { solver.size / speed } else { solver.size };
        // A short slide, such as a gripper's, leaves the work to the arm.
        rig_size.min(max - min)
    };
    Variable { min, max, scale: scale * solver.priors[index].mobility }
}
