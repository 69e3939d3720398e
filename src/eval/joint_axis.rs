//! A joint's axis in the world.

use glam::{DAffine3, DVec3};

use crate::math::{Axis, Transform};
use crate::rig::{AngleUnit, Drive, Rig, Step};

/// One degree of freedom of a posed node: a turn about an axis, or a move along one.
#[derive(Debug, Clone, Copy)]
pub struct JointAxis {
    /// The index of the joint in the pose.
    pub joint: usize,
    /// False for a move.
    pub is_turn: bool,
    /// The world matrix of the frame in which the joint acts.
    pub frame: DAffine3,
    /// A unit vector in that frame.
    pub axis: DVec3,
    /// For a turn, where its zero is drawn: a unit vector across the axis, in that frame.
    pub zero: DVec3,
    /// The unit of the joint's value, if it is a turn.
    pub angle_unit: AngleUnit,
}

impl JointAxis {
    /// Every degree of freedom of `node`, in the order of its steps.
    pub(crate) fn of_node(rig: &Rig, pose: &[f64], node: usize, world_from_parent: DAffine3) -> Vec<Self> {
        let angle_unit = rig.angle_unit();
        let mut axes = Vec::new();
        let mut frame = world_from_parent;
        for step in &rig.nodes()[node].steps {
            step.resolve(pose, angle_unit, |transform, joints| {
                match (step, transform) {
                    (Step::Driven(_), Transform::Rotate { axis, .. }) => {
                        axes.push(Self { is_turn: true, ..Self::slide(joints.start, frame, axis, angle_unit) });
                    }
                    (Step::Driven(Drive::Slide { joint, axis }), _) => {
                        axes.push(Self::slide(*joint, frame, *axis, angle_unit));
                    }
                    (Step::Driven(Drive::Position { .. }), _) => {
                        for (joint, axis) in joints.zip(Axis::ALL) {
                            axes.push(Self::slide(joint, frame, axis.vector(), angle_unit));
                        }
                    }
                    _ => {}
                }
                frame *= transform.affine();
            });
        }
        axes
    }

    fn slide(joint: usize, frame: DAffine3, axis: DVec3, angle_unit: AngleUnit) -> Self {
        Self { joint, is_turn: false, frame, axis, zero: axis.any_orthonormal_vector(), angle_unit }
    }

    /// The point of the world that a turn is about, or at which a move's value is 0.
    pub fn origin(&self) -> DVec3 {
        self.frame.translation
    }

    /// The axis in the world, of length 1, or zero where a scale has flattened it.
    pub fn direction(&self) -> DVec3 {
        self.frame.transform_vector3(self.axis).normalize_or_zero()
    }

    /// Where in the world the joint's `value` is drawn: on a ring of `radius` for a turn, and on the axis for a move.
    pub fn point_at(&self, value: f64, radius: f64) -> DVec3 {
        if !self.is_turn {
            return self.frame.transform_point3(self.axis * value);
        }
        let turn = Transform::Rotate { axis: self.axis, degrees: self.angle_unit.to_degrees(value) };
        let spoke = turn.affine().transform_vector3(self.zero);
        self.origin() + self.frame.transform_vector3(spoke).normalize_or_zero() * radius
    }
}
