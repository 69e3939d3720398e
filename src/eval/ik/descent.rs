//! Damped least squares within limits.
//!
//! The damping grows with what is left to go, which keeps steps small near a singularity and out of reach.
//! A step is taken only if it comes nearer, so the result cannot oscillate.

use super::linkage::Linkage;

/// A cost below this is a hit. Costs are squared distances, as shares of the rig's size.
pub(super) const HIT: f64 = 1e-14;
const MOST_ROUNDS: usize = 120;
/// Both in paces.
const LONGEST_STEP: f64 = 0.6;
const ROOMY: f64 = 2.0;

#[derive(Debug, Clone, Copy)]
pub(super) struct Variable {
    pub low: f64,
    pub high: f64,
    /// A change that counts as much as a radian of any other.
    pub pace: f64,
}

pub(super) struct Term {
    pub linkage: Linkage,
    /// Of the position and of the rotation.
    pub weights: [f64; 2],
}

impl Term {
    /// How many of its two vectors count.
    fn parts(&self) -> usize {
        1 + usize::from(self.linkage.goal.rotation.is_some())
    }
}

pub(super) struct Problem {
    pub variables: Vec<Variable>,
    pub terms: Vec<Term>,
}

impl Problem {
    fn errors(&mut self, values: &[f64]) -> Vec<f64> {
        let mut errors = Vec::new();
        for term in &mut self.terms {
            let weighted = term.linkage.error(values).into_iter().zip(term.weights).take(term.parts());
            errors.extend(weighted.flat_map(|(error, weight)| (error * weight).to_array()));
        }
        errors
    }

    /// One column of `rows` numbers for each variable, at the last values that were tried.
    fn jacobian(&self, rows: usize) -> Vec<f64> {
        let (mut columns, mut top) = (vec![0.0; rows * self.variables.len()], 0);
        for term in &self.terms {
            for rate in term.linkage.rates() {
                let entries =
                    [rate.velocity * term.weights[0], rate.spin * term.weights[1]].map(|part| part.to_array());
                let column = &mut columns[rate.variable * rows + top..][..3 * term.parts()];
                let pace = self.variables[rate.variable].pace;
                column.iter_mut().zip(entries.as_flattened()).for_each(|(sum, entry)| *sum += entry * pace);
            }
            top += 3 * term.parts();
        }
        columns
    }

    /// Moves `values` downhill, and returns the cost that is left.
    pub fn descend(&mut self, values: &mut Vec<f64>) -> f64 {
        let mut errors = self.errors(values);
        let (mut cost, mut columns, mut caution) = (dot(&errors, &errors), self.jacobian(errors.len()), 1.0);
        for _ in 0..MOST_ROUNDS {
            if cost < HIT || caution > 1e9 || !cost.is_finite() {
                break;
            }
            let trial = self.step(values, &columns, &errors, caution * (cost + 1e-10));
            let trial_errors = self.errors(&trial);
            let gain = cost - dot(&trial_errors, &trial_errors);
            if gain <= 0.0 || gain.is_nan() {
                caution *= 8.0;
                continue;
            }
            (*values, errors, columns) = (trial, trial_errors, self.jacobian(errors.len()));
            (cost, caution) = (dot(&errors, &errors), (0.5 * caution).max(0.5));
            if gain < 1e-6 * cost {
                break;
            }
        }
        cost
    }

    fn step(&self, values: &[f64], columns: &[f64], errors: &[f64], damping: f64) -> Vec<f64> {
        let rows = errors.len();
        // A joint slows as it nears a limit, so that a limb does not wedge itself while other joints have room.
        let share = |((column, value), own): ((&[f64], &f64), &Variable)| {
            let room = if dot(column, errors) > 0.0 { own.high - value } else { value - own.low };
            (room / (ROOMY * own.pace)).clamp(0.15, 1.0)
        };
        let shares: Vec<f64> = columns.chunks_exact(rows).zip(values).zip(&self.variables).map(share).collect();
        let columns: Vec<f64> = columns.iter().enumerate().map(|(index, entry)| entry * shares[index / rows]).collect();
        let mut is_free = vec![true; values.len()];
        loop {
            let mut square = vec![0.0; rows * rows];
            for (column, _) in columns.chunks_exact(rows).zip(&is_free).filter(|pair| *pair.1) {
                for (row, &entry) in square.chunks_exact_mut(rows).zip(column) {
                    row.iter_mut().zip(column).for_each(|(sum, other)| *sum += entry * other);
                }
            }
            (0..rows).for_each(|row| square[row * (rows + 1)] += damping);
            let pull = solve(square, errors.to_vec());
            let change = |(column, &is_free): (&[f64], &bool)| if is_free { dot(column, &pull) } else { 0.0 };
            let changes: Vec<f64> = columns
                .chunks_exact(rows)
                .zip(&is_free)
                .map(change)
                .zip(&shares)
                .map(|(change, share)| change * share)
                .collect();

            // A joint that is pushed against its limit drops out, and the others take up its share.
            let is_blocked = |&index: &usize| {
                let (value, variable) = (values[index], self.variables[index]);
                (changes[index] < 0.0 && value <= variable.low) || (changes[index] > 0.0 && value >= variable.high)
            };
            let blocked: Vec<usize> = (0..values.len()).filter(is_blocked).collect();
            if blocked.is_empty() {
                let share = LONGEST_STEP / changes.iter().fold(LONGEST_STEP, |most, change| change.abs().max(most));
                let moved = values.iter().zip(changes).zip(&self.variables);
                return moved
                    .map(|((value, change), own)| (value + share * change * own.pace).clamp(own.low, own.high))
                    .collect();
            }
            blocked.into_iter().for_each(|index| is_free[index] = false);
        }
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Gaussian elimination. The matrix is positive definite, so it needs no pivoting.
fn solve(mut matrix: Vec<f64>, mut vector: Vec<f64>) -> Vec<f64> {
    let n = vector.len();
    for pivot in 0..n {
        for row in pivot + 1..n {
            let factor = matrix[row * n + pivot] / matrix[pivot * n + pivot];
            (pivot..n).for_each(|column| matrix[row * n + column] -= factor * matrix[pivot * n + column]);
            vector[row] -= factor * vector[pivot];
        }
    }
    for row in (0..n).rev() {
        let known = dot(&matrix[row * n..][row + 1..n], &vector[row + 1..]);
        vector[row] = (vector[row] - known) / matrix[row * n + row];
    }
    vector
}
