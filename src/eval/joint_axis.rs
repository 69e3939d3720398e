//! A joint's axis in the world.

use glam::{DAffine3, DVec3};

use crate::math::{Axis, Transform};
use crate::rig::{AngleUnit, Drive, Rig, Step};

/// One freedom of a node: a turn about an axis, or a move along one.
#[derive(Debug, Clone, Copy)]
pub struct JointAxis {
    pub joint: usize,
    pub is_turn: bool,
    /// The frame in which the joint acts, and its axis there.
    pub frame: DAffine3,
    pub axis: DVec3,
    /// For a turn, where its zero is drawn: a unit vector across the axis, in that frame.
    pub zero: DVec3,
    pub angle_unit: AngleUnit,
}

impl JointAxis {
    /// Every freedom of `node`, whose parent's world matrix is `frame`.
    pub fn of_node(rig: &Rig, pose: &[f64], node: usize, mut frame: DAffine3) -> Vec<Self> {
        let (mut handles, angle_unit) = (Vec::new(), rig.angle_unit());
        for step in &rig.nodes()[node].steps {
            step.resolve(pose, angle_unit, |transform, joints| {
                let mut add = |joint, is_turn, axis: DVec3| {
                    handles.push(Self { joint, is_turn, frame, axis, zero: axis.any_orthonormal_vector(), angle_unit });
                };
                match (step, transform) {
                    (Step::Driven(_), Transform::Rotate { axis, .. }) => add(joints.start, true, axis),
                    (Step::Driven(Drive::Slide { joint, axis }), _) => add(*joint, false, *axis),
                    (Step::Driven(Drive::Position { .. }), _) => {
                        joints.zip(Axis::ALL).for_each(|(joint, axis)| add(joint, false, axis.vector()))
                    }
                    _ => {}
                }
                frame *= transform.affine();
            });
        }
        handles
    }

    pub fn origin(&self) -> DVec3 {
        self.frame.translation
    }

    /// The axis in the world, of length 1, or zero where a scale has flattened it.
    pub fn direction(&self) -> DVec3 {
        self.frame.transform_vector3(self.axis).normalize_or_zero()
    }

    /// Where the joint's `value` is drawn: on a ring of `radius` for a turn, and on the axis for a move.
    pub fn point_at(&self, value: f64, radius: f64) -> DVec3 {
        if !self.is_turn {
            return self.frame.transform_point3(self.axis * value);
        }
        let spoke = Transform::Rotate { axis: self.axis, degrees: self.angle_unit.to_degrees(value) }
            .affine()
            .transform_vector3(self.zero);
        self.origin() + self.frame.transform_vector3(spoke).normalize_or_zero() * radius
    }
}
