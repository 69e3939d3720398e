//! A whole rig as a function of some of its joints, with the axis of each.

use glam::{DAffine3, DMat3, DVec3};

use crate::eval::steps::multiply_steps;
use crate::rig::{AngleUnit, Drive, Rig, Step};

/// A constant matrix, and then a turn or a move by `times · variable + plus`.
#[derive(Clone, Copy)]
pub struct Freedom {
    before: DAffine3,
    axis: DVec3,
    pub is_turn: bool,
    pub variable: usize,
    pub times: f64,
    plus: f64,
    /// The nearest one toward the root.
    pub above: Option<usize>,
    /// From the last evaluation: the world matrix just after it, and its axis in the world.
    pub world: DAffine3,
    pub direction: DVec3,
}

pub struct Kinematics {
    pub freedoms: Vec<Freedom>,
    /// For each node, the last freedom that moves it, and the constant matrix after that.
    pub tails: Vec<(Option<usize>, DAffine3)>,
    pub worlds: Vec<DAffine3>,
    /// The first freedom of the floating node.
    floating: Option<usize>,
}

impl Kinematics {
    /// Variable `n` is `joints[n]`, and all other joints keep their values in `pose`. If a node is `floating`, six more
    /// variables move it along the world's axes and turn it about its own, from wherever [`set_base`](Self::set_base)
    /// puts it. They stay small, so they meet no gimbal lock.
    pub fn new(rig: &Rig, pose: &[f64], joints: &[usize], floating: Option<usize>, root: DAffine3) -> Self {
        let worlds = vec![DAffine3::IDENTITY; rig.nodes().len()];
        let mut own = Self { freedoms: Vec::new(), tails: Vec::new(), worlds, floating: None };
        for (index, node) in rig.nodes().iter().enumerate() {
            let mut tail = node.parent.map_or((None, root), |parent| own.tails[parent]);
            if floating == Some(index) {
                (own.floating, tail) = (Some(own.freedoms.len()), (None, DAffine3::IDENTITY));
                for freedom in 0..6 {
                    own.push(&mut tail, DVec3::AXES[freedom % 3], freedom >= 3, (joints.len() + freedom, 1.0, 0.0));
                }
            } else {
                for step in &node.steps {
                    own.add_step(rig, pose, joints, step, &mut tail);
                }
            }
            own.tails.push(tail);
        }
        own
    }

    fn add_step(
        &mut self,
        rig: &Rig,
        pose: &[f64],
        joints: &[usize],
        step: &Step,
        tail: &mut (Option<usize>, DAffine3),
    ) {
        let (parts, is_turn) = match step.drive() {
            Some(&Drive::Hinge { joint, axis }) => (vec![(joint, axis)], true),
            Some(&Drive::Slide { joint, axis }) => (vec![(joint, axis)], false),
            Some(&Drive::Ball { first, order }) => {
                (order.axes().map(|axis| (first + axis.index(), axis.vector())).to_vec(), true)
            }
            _ => {
                tail.1 = multiply_steps(rig, &[*step], pose, tail.1);
                return;
            }
        };
        let unit = if is_turn { AngleUnit::Radians.convert(1.0, rig.angle_unit()) } else { 1.0 };
        for (joint, axis) in parts {
            let (leader, ratio) = (rig.leader(joint).0, rig.gear_ratio(joint, pose));
            match joints.iter().position(|&own| own == leader) {
                Some(variable) => {
                    self.push(
                        tail,
                        axis,
                        is_turn,
                        (variable, unit * ratio, unit * (pose[joint] - ratio * pose[leader])),
                    );
                }
                None => tail.1 = after(tail.1, axis, is_turn, unit * pose[joint]),
            }
        }
    }

    fn push(&mut self, tail: &mut (Option<usize>, DAffine3), axis: DVec3, is_turn: bool, rule: (usize, f64, f64)) {
        let (variable, times, plus) = rule;
        let (above, before) = std::mem::replace(tail, (Some(self.freedoms.len()), DAffine3::IDENTITY));
        self.freedoms.push(Freedom {
            before,
            axis,
            is_turn,
            variable,
            times,
            plus,
            above,
            world: before,
            direction: axis,
        });
    }

    /// The world matrix of the floating node where its six variables are 0.
    pub fn set_base(&mut self, world: DAffine3) {
        if let Some(first) = self.floating {
            self.freedoms[first].before = DAffine3::from_translation(world.translation);
            self.freedoms[first + 3].before = DAffine3::from_mat3(world.matrix3);
        }
    }

    pub fn evaluate(&mut self, values: &[f64]) {
        for index in 0..self.freedoms.len() {
            let Freedom { before, axis, is_turn, variable, times, plus, above, .. } = self.freedoms[index];
            let frame = above.map_or(before, |above| self.freedoms[above].world * before);
            let direction = frame.matrix3 * axis;
            self.freedoms[index].direction = if is_turn { direction.normalize_or_zero() } else { direction };
            self.freedoms[index].world = after(frame, axis, is_turn, times * values[variable] + plus);
        }
        for (world, &(freedom, tail)) in self.worlds.iter_mut().zip(&self.tails) {
            *world = freedom.map_or(tail, |freedom| self.freedoms[freedom].world * tail);
        }
    }
}

fn after(frame: DAffine3, axis: DVec3, is_turn: bool, amount: f64) -> DAffine3 {
    if is_turn {
        DAffine3 { matrix3: frame.matrix3 * DMat3::from_axis_angle(axis, amount), ..frame }
    } else {
        DAffine3 { translation: frame.transform_point3(axis * amount), ..frame }
    }
}
