//! One choice of joints and goals, solved from the present pose and from others.

use super::descent::{HIT, Problem, Term, Variable};
use super::linkage::Linkage;
use super::{Goal, Solver};
use crate::eval::sample::finish_pose;
use crate::rig::{AngleUnit, Edits};

/// How much more a held node counts than the goal.
const HOLD: f64 = 10.0;
/// A cost that is not worth another start.
pub(super) const NEAR_ENOUGH: f64 = 1e-10;

/// By enough to be worth a different pose.
pub(super) fn is_nearer(cost: f64, than: f64) -> bool {
    cost < NEAR_ENOUGH || cost.sqrt() < than.sqrt() - 2e-4
}

/// One problem, and the best values that have been found for it.
pub(super) struct Attempt<'a> {
    solver: &'a Solver,
    joints: Vec<usize>,
    problem: Problem,
    held: usize,
    pub values: Vec<f64>,
    pub cost: f64,
}

impl<'a> Attempt<'a> {
    pub fn new(solver: &'a Solver, pose: &[f64], mut joints: Vec<usize>, goal: Option<Goal>, held: &[Goal]) -> Self {
        let (rig, size) = (&*solver.rig, solver.size);
        joints.sort_unstable();
        joints.dedup();
        let values: Vec<f64> = joints.iter().map(|&joint| pose[joint]).collect();
        let term = |goal: Goal, weights| Term { linkage: Linkage::new(rig, pose, &joints, goal), weights };
        let terms =
            held.iter().map(|&pin| term(pin, [HOLD / size, 0.3])).chain(goal.map(|goal| term(goal, [1.0 / size, 0.4])));
        let mut terms: Vec<Term> = terms.collect();

        // A slide's pace is the rig's size in its own unit, which a scale above it changes.
        let mut speeds = vec![0.0_f64; joints.len()];
        for term in &mut terms {
            term.linkage.error(&values);
            term.linkage
                .rates()
                .for_each(|rate| speeds[rate.variable] = rate.velocity.length().max(speeds[rate.variable]));
        }
        let variable = |(&index, speed): (&usize, f64)| {
            let (joint, value) = (&rig.joints()[index], pose[index]);
            let radian = rig.angle_unit().convert(1.0, AngleUnit::Radians);
            let pace = if joint.kind.is_angle() {
                radian
            } else if speed.is_normal() {
                size / speed
            } else {
                size
            };
            // A value that is outside its limits already may come back, but must not jump.
            let (low, high) =
                (joint.min.map_or(f64::MIN, |min| min.min(value)), joint.max.map_or(f64::MAX, |max| max.max(value)));
            // A short slide, such as a gripper's, leaves the work to the arm.
            let pace = if joint.kind.is_angle() { pace } else { pace.min(high - low) };
            Variable { low, high, pace: pace * solver.habits[index].ease }
        };
        let problem = Problem { variables: joints.iter().zip(speeds).map(variable).collect(), terms };
        Self { solver, joints, problem, held: held.len(), values, cost: f64::INFINITY }
    }

    pub fn keep_to_limits(&mut self) {
        for ((variable, value), &joint) in self.problem.variables.iter_mut().zip(&mut self.values).zip(&self.joints) {
            let joint = &self.solver.rig.joints()[joint];
            (variable.low, variable.high) = (joint.min.unwrap_or(f64::MIN), joint.max.unwrap_or(f64::MAX));
            *value = value.clamp(variable.low, variable.high);
        }
    }

    /// The best values so far, with each angle changed to `change(value, usual value, radian, variable)`.
    fn varied(&self, mut change: impl FnMut(f64, f64, f64, &Variable) -> f64) -> Vec<f64> {
        let (rig, habits) = (&self.solver.rig, &self.solver.habits);
        let radian = rig.angle_unit().convert(1.0, AngleUnit::Radians);
        let vary = |((&value, &joint), variable): ((&f64, &usize), &Variable)| {
            let is_angle = rig.joints()[joint].kind.is_angle();
            let new = if is_angle { change(value, habits[joint].usual, radian, variable) } else { value };
            new.clamp(variable.low, variable.high)
        };
        self.values.iter().zip(&self.joints).zip(&self.problem.variables).map(vary).collect()
    }

    /// A straight limb has no slope toward a point on its own line, so it is also tried a little bent.
    pub fn descend(&mut self) {
        self.cost = self.problem.descend(&mut self.values);
        for stir in [0.0, 0.1] {
            if self.cost < NEAR_ENOUGH {
                return;
            }
            let mut values = self.varied(|value, usual, radian, variable| {
                let is_far = (usual - value).abs() > 0.55 * radian;
                value + if is_far { 0.25 * radian * (usual - value).signum() } else { stir * variable.pace }
            });
            let cost = self.problem.descend(&mut values);
            if cost < 0.7 * self.cost {
                (self.values, self.cost) = (values, cost);
            }
        }
    }

    /// Eases the joints that are near a limit away from it, by about as much as the goal has moved, and solves from
    /// there. Done at each move of a drag, it swivels a limb round before it can wedge.
    pub fn relax(&mut self, moved: f64) {
        let mut values = self.varied(|value, usual, radian, variable| {
            let nearness = ((value - usual).abs() / (variable.high - usual).abs().min((usual - variable.low).abs())
                - 0.5)
                .clamp(0.0, 0.5);
            value + (usual - value).signum() * nearness * (12.0 * moved).min(0.8) * radian
        });
        let cost = self.problem.descend(&mut values);
        if cost < (0.7 * self.cost).max(NEAR_ENOUGH) {
            (self.values, self.cost) = (values, cost);
        }
    }

    pub fn restart(&mut self, times: usize) {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..times {
            if self.cost < NEAR_ENOUGH {
                return;
            }
            let mut values = self.varied(|_, usual, radian, variable| {
                let half_turn = std::f64::consts::PI * radian;
                let (low, high) = (variable.low.max(usual - half_turn), variable.high.min(usual + half_turn));
                low + (high - low) * random.f64()
            });
            let cost = self.problem.descend(&mut values);
            if is_nearer(cost, self.cost) {
                (self.values, self.cost) = (values, cost);
            }
        }
    }

    pub fn finish(mut self, pose: &mut [f64]) {
        // Where not all can be had, the held nodes keep their places.
        if self.held > 0 && self.cost > HIT {
            self.problem.terms.truncate(self.held);
            self.problem.terms.iter_mut().for_each(|term| term.linkage.goal.rotation = None);
            self.problem.descend(&mut self.values);
        }
        finish_pose(&self.solver.rig, &self.joints.into_iter().zip(self.values).collect::<Edits>(), pose);
    }
}
