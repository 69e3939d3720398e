//! Damped least squares within limits.
//!
//! The *cost* is the sum of the squared, weighted errors. A position's error counts as a share of the rig's size.
//! The damping grows with the cost, which keeps steps small near a singularity and out of reach. A step is taken
//! only if it lowers the cost, so the result cannot oscillate.

use super::least_squares::{LeastSquares, add_scaled, dot};
use super::linkage::Linkage;

/// A cost below this is as exact as 64-bit floats allow.
pub const EXACT_COST: f64 = 1e-14;

/// The damping is a factor times the cost plus this, so that it is never zero.
const DAMPING_BIAS: f64 = 1e-10;
/// The factor starts at 1. It is multiplied by these after a step that fails, and after one that succeeds.
const DAMPING_RISE: f64 = 8.0;
const DAMPING_FALL: f64 = 0.5;
const LEAST_DAMPING_FACTOR: f64 = 0.5;
/// Past this, no step helps: the values are at a minimum.
const MOST_DAMPING_FACTOR: f64 = 1e9;

/// The most that a variable changes in one step, in units of its `scale`.
const LONGEST_STEP: f64 = 0.6;
/// A variable slows when it is heading for a limit that is nearer than this, in units of its `scale`.
const SLOWING_DISTANCE: f64 = 2.0;
/// It keeps at least this share of its speed, so that it can still arrive there.
const SLOWEST_SPEED: f64 = 0.15;

/// A joint that the solver may move. All three numbers are in the joint's own unit.
#[derive(Debug, Clone, Copy)]
pub struct Variable {
    pub min: f64,
    pub max: f64,
    /// The change that counts as 1 to the solver: about a radian for an angle. A smaller scale makes it stiffer.
    pub scale: f64,
}

/// A goal, and how much its errors count.
pub struct Objective {
    pub linkage: Linkage,
    /// For each of the file's units.
    pub position_weight: f64,
    /// For each radian.
    pub rotation_weight: f64,
}

impl Objective {
    /// Three for the position, and three more if the goal has a rotation.
    fn row_count(&self) -> usize {
        if self.linkage.goal.rotation.is_some() { 6 } else { 3 }
    }
}

/// What is to be brought to zero.
pub trait Objectives {
    /// What is left to go at these values, weighted. Their number may change with the values.
    fn errors(&mut self, values: &[f64]) -> Vec<f64>;

    /// One column of `rows` numbers for each variable, in units of its scale, at the last values that were tried.
    fn jacobian(&self, rows: usize, variables: &[Variable]) -> Vec<f64>;
}

impl Objectives for Vec<Objective> {
    fn errors(&mut self, values: &[f64]) -> Vec<f64> {
        let mut errors = Vec::new();
        for objective in self {
            let error = objective.linkage.error(values);
            errors.extend((error.position * objective.position_weight).to_array());
            if objective.linkage.goal.rotation.is_some() {
                errors.extend((error.rotation * objective.rotation_weight).to_array());
            }
        }
        errors
    }

    fn jacobian(&self, rows: usize, variables: &[Variable]) -> Vec<f64> {
        let mut jacobian = vec![0.0; rows * variables.len()];
        let mut first_row = 0;
        for objective in self {
            for derivative in objective.linkage.derivatives() {
                let entries = [
                    (derivative.velocity * objective.position_weight).to_array(),
                    (derivative.angular_velocity * objective.rotation_weight).to_array(),
                ];
                let column = &mut jacobian[derivative.variable * rows + first_row..][..objective.row_count()];
                add_scaled(column, entries.as_flattened(), variables[derivative.variable].scale);
            }
            first_row += objective.row_count();
        }
        jacobian
    }
}

/// How far a descent goes, and how warily.
#[derive(Clone, Copy)]
pub struct Effort {
    pub most_iterations: usize,
    /// It ends when a step lowers the cost by less than this share.
    pub least_gain: f64,
    /// Times the cost. Goals that can never all be met need less.
    pub damping: f64,
    pub slows_near_limits: bool,
}

impl Effort {
    /// For goals that are to be met exactly, from wherever the pose is.
    pub const EXACT: Self = Self { most_iterations: 120, least_gain: 1e-6, damping: 1.0, slows_near_limits: true };
}

pub struct Problem<O = Vec<Objective>> {
    pub variables: Vec<Variable>,
    pub objectives: O,
    pub effort: Effort,
}

impl<O: Objectives> Problem<O> {
    /// Moves `values` downhill, and returns the cost that is left.
    pub fn descend(&mut self, values: &mut Vec<f64>) -> f64 {
        let mut errors = self.objectives.errors(values);
        let mut cost = dot(&errors, &errors);
        let mut jacobian = self.objectives.jacobian(errors.len(), &self.variables);
        let mut damping_factor = 1.0;
        for _ in 0..self.effort.most_iterations {
            if cost < EXACT_COST || damping_factor > MOST_DAMPING_FACTOR || !cost.is_finite() {
                break;
            }
            let damping = self.effort.damping * damping_factor * (cost + DAMPING_BIAS);
            let trial = self.step(values, &jacobian, &errors, damping);
            let trial_errors = self.objectives.errors(&trial);
            let trial_cost = dot(&trial_errors, &trial_errors);
            let gain = cost - trial_cost;
            if gain <= 0.0 || gain.is_nan() {
                damping_factor *= DAMPING_RISE;
                continue;
            }
            *values = trial;
            errors = trial_errors;
            cost = trial_cost;
            if gain < self.effort.least_gain * cost {
                break;
            }
            jacobian = self.objectives.jacobian(errors.len(), &self.variables);
            damping_factor = (DAMPING_FALL * damping_factor).max(LEAST_DAMPING_FACTOR);
        }
        cost
    }

    /// The values after one damped step.
    fn step(&self, values: &[f64], jacobian: &[f64], errors: &[f64], damping: f64) -> Vec<f64> {
        let speeds = self.speeds(values, jacobian, errors);
        let changes = self.changes_within_limits(values, jacobian, &speeds, errors, damping);
        let largest = changes.iter().fold(LONGEST_STEP, |largest, change| change.abs().max(largest));
        let shortening = LONGEST_STEP / largest;
        let mut stepped = values.to_vec();
        for ((value, change), variable) in stepped.iter_mut().zip(changes).zip(&self.variables) {
            *value = (*value + shortening * change * variable.scale).clamp(variable.min, variable.max);
        }
        stepped
    }

    /// Up to 1 for each variable. A joint slows as it nears a limit, so that a limb does not wedge itself while
    /// other joints have room.
    fn speeds(&self, values: &[f64], jacobian: &[f64], errors: &[f64]) -> Vec<f64> {
        if !self.effort.slows_near_limits {
            return vec![1.0; values.len()];
        }
        let mut speeds = Vec::with_capacity(values.len());
        for ((column, value), variable) in jacobian.chunks_exact(errors.len()).zip(values).zip(&self.variables) {
            let is_rising = dot(column, errors) > 0.0;
            let room = if is_rising { variable.max - value } else { value - variable.min };
            speeds.push((room / (SLOWING_DISTANCE * variable.scale)).clamp(SLOWEST_SPEED, 1.0));
        }
        speeds
    }

    /// Each variable's change, in units of its scale. A joint that would be pushed against its limit drops out, and
    /// the others take up its share.
    fn changes_within_limits(
        &self,
        values: &[f64],
        jacobian: &[f64],
        speeds: &[f64],
        errors: &[f64],
        damping: f64,
    ) -> Vec<f64> {
        let mut system = LeastSquares::new(jacobian, speeds, errors, damping);
        loop {
            let mut changes = system.solve();
            let mut is_any_blocked = false;
            for (index, variable) in self.variables.iter().enumerate() {
                changes[index] *= speeds[index];
                let is_blocked = (changes[index] < 0.0 && values[index] <= variable.min)
                    || (changes[index] > 0.0 && values[index] >= variable.max);
                if is_blocked {
                    system.leave_out(index);
                    is_any_blocked = true;
                }
            }
            if !is_any_blocked {
                return changes;
            }
        }
    }
}
