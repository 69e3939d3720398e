//! Weighted goals on any nodes of a rig, as errors and their derivatives.

use glam::{DAffine3, DMat3, DVec3};

use super::descent::{Effort, Objectives, Problem, Variable};
use super::kinematics::Kinematics;
use crate::math::nearest_rotation;

/// A point that moves with a node.
#[derive(Debug, Clone, Copy)]
pub struct Point {
    pub node: usize,
    /// In that node's frame.
    pub local: DVec3,
}

impl Point {
    /// The one that is at `place` when the nodes are at `worlds`.
    pub fn at(node: usize, place: DVec3, worlds: &[DAffine3]) -> Self {
        Self { node, local: worlds[node].inverse().transform_point3(place) }
    }

    pub fn place(self, worlds: &[DAffine3]) -> DVec3 {
        worlds[self.node].transform_point3(self.local)
    }
}

/// How one error depends on one node: by the work that this force and this torque about the origin do as it moves.
struct Wrench {
    row: usize,
    node: usize,
    force: DVec3,
    torque: DVec3,
}

/// The goals at one set of values. Each method adds some.
pub struct Tasks<'a> {
    pub worlds: &'a [DAffine3],
    values: &'a [f64],
    rows: &'a mut Rows,
}

#[derive(Default)]
struct Rows {
    errors: Vec<f64>,
    wrenches: Vec<Wrench>,
    /// Each row that is of one variable alone, with that and its weight.
    holds: Vec<(usize, usize, f64)>,
}

impl Tasks<'_> {
    /// The sum of these points' moves, each along its own vector, should be `error`.
    pub fn add(&mut self, error: f64, pushes: &[(Point, DVec3)]) {
        let row = self.rows.errors.len();
        self.rows.errors.push(error);
        for &(point, force) in pushes {
            self.rows.wrenches.push(Wrench {
                row,
                node: point.node,
                force,
                torque: point.place(self.worlds).cross(force),
            });
        }
    }

    /// The middle of some points should be at `target`. Each axis has its own weight.
    pub fn place<const N: usize>(&mut self, points: [Point; N], target: DVec3, weights: DVec3) {
        let error = target - self.middle(points);
        for axis in (0..3).filter(|&axis| weights[axis] > 0.0) {
            self.add(
                weights[axis] * error[axis],
                &points.map(|point| (point, DVec3::AXES[axis] * weights[axis] / N as f64)),
            );
        }
    }

    /// The way from the middle of some points to that of others should be the unit vector `target`.
    pub fn aim<const N: usize>(&mut self, from: [Point; N], to: [Point; N], target: DVec3, weight: f64) {
        let (direction, length) = (self.middle(to) - self.middle(from)).normalize_and_length();
        if length == 0.0 {
            return;
        }
        for axis in DVec3::AXES {
            let force = axis.reject_from_normalized(direction) * weight / (length * N as f64);
            let pushes = [from.map(|point| (point, -force)), to.map(|point| (point, force))];
            self.add(weight * (target - direction).dot(axis), pushes.as_flattened());
        }
    }

    /// The vector `local` of a node should point along the unit vector `target`.
    pub fn align(&mut self, node: usize, local: DVec3, target: DVec3, weight: f64) {
        let direction = (self.worlds[node].matrix3 * local).normalize_or_zero();
        for axis in DVec3::AXES {
            self.turn(node, weight * (target - direction).dot(axis), weight * direction.cross(axis));
        }
    }

    /// The axes `local` of a node should be the rotation `target`.
    pub fn orient(&mut self, node: usize, local: DMat3, target: DMat3, weight: f64) {
        let turn = nearest_rotation(target * (self.worlds[node].matrix3 * local).transpose());
        // For a small turn this is its axis times its angle.
        let error = 2.0 * turn.xyz() * turn.w.signum();
        for axis in DVec3::AXES {
            self.turn(node, weight * error.dot(axis), weight * axis);
        }
    }

    /// A variable should have this value.
    pub fn hold(&mut self, variable: usize, target: f64, weight: f64) {
        self.rows.holds.push((self.rows.errors.len(), variable, weight));
        self.rows.errors.push(weight * (target - self.values[variable]));
    }

    fn turn(&mut self, node: usize, error: f64, torque: DVec3) {
        self.rows.wrenches.push(Wrench { row: self.rows.errors.len(), node, force: DVec3::ZERO, torque });
        self.rows.errors.push(error);
    }

    fn middle<const N: usize>(&self, points: [Point; N]) -> DVec3 {
        points.iter().map(|point| point.place(self.worlds)).sum::<DVec3>() / N as f64
    }
}

struct TaskList<'a, F> {
    kinematics: &'a mut Kinematics,
    state: F,
    rows: Rows,
}

impl<F: Fn(&mut Tasks)> Objectives for TaskList<'_, F> {
    fn errors(&mut self, values: &[f64]) -> Vec<f64> {
        self.kinematics.evaluate(values);
        self.rows.errors.clear();
        self.rows.wrenches.clear();
        self.rows.holds.clear();
        (self.state)(&mut Tasks { worlds: &self.kinematics.worlds, values, rows: &mut self.rows });
        self.rows.errors.clone()
    }

    fn jacobian(&self, rows: usize, variables: &[Variable]) -> Vec<f64> {
        let mut jacobian = vec![0.0; rows * variables.len()];
        for &Wrench { row, node, force, torque } in &self.rows.wrenches {
            let mut next = self.kinematics.tails[node].0;
            while let Some(freedom) = next.map(|index| &self.kinematics.freedoms[index]) {
                let load = if freedom.is_turn { torque - freedom.world.translation.cross(force) } else { force };
                jacobian[freedom.variable * rows + row] +=
                    freedom.times * freedom.direction.dot(load) * variables[freedom.variable].scale;
                next = freedom.above;
            }
        }
        for &(row, variable, weight) in &self.rows.holds {
            jacobian[variable * rows + row] = weight * variables[variable].scale;
        }
        jacobian
    }
}

/// Moves `values` toward the goals that `state` adds, and returns the cost that is left. `kinematics` ends at them.
pub fn solve(
    kinematics: &mut Kinematics,
    variables: &[Variable],
    effort: Effort,
    values: &mut Vec<f64>,
    state: impl Fn(&mut Tasks),
) -> f64 {
    let objectives = TaskList { kinematics, state, rows: Rows::default() };
    let cost = Problem { variables: variables.to_vec(), objectives, effort }.descend(values);
    kinematics.evaluate(values);
    cost
}
