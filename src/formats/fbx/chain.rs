//! FBX's chain of pivots, and its three ways of inheriting scale, as steps.

use glam::DVec3;

use super::{property, vector};
use crate::math::{EulerOrder, Transform};
use crate::rig::{Drive, JointRole, RigBuilder, Step};

/// By ufbx's number for an order. FBX names the rotations in the order in which they act, which is from the right.
const ORDERS: [&str; 7] = ["zyx", "yzx", "xzy", "zxy", "yxz", "xyz", "zyx"];

/// T · Roff · Rp · Rpre · R · Rpost⁻¹ · Rp⁻¹ · Soff · Sp · S · Sp⁻¹
pub struct Chain<'a> {
    node: &'a ufbx::Node,
    pub position: Drive,
    pub ball: Drive,
    order: EulerOrder,
    pub stretch: Option<Drive>,
}

impl<'a> Chain<'a> {
    /// Adds the node's joints. It has a stretch only if its scale is animated or is not 1.
    pub fn new(node: &'a ufbx::Node, name: &str, is_scale_animated: bool, builder: &mut RigBuilder) -> Self {
        let order_name = ORDERS[if node.use_rotation_space { node.rotation_order as usize } else { 0 }];
        let order = EulerOrder::from_name(order_name).unwrap_or(EulerOrder::XYZ);
        let translation = property(node, "Lcl Translation").unwrap_or_default();
        let position = builder.add_position(name, JointRole::Offset, translation);
        let ball = builder.add_ball(name, order, vector(node.euler_rotation));
        let scale = property(node, "Lcl Scaling").unwrap_or(DVec3::ONE);
        let stretch =
            if is_scale_animated || scale != DVec3::ONE { Some(builder.add_stretch(name, scale)) } else { None };
        Self { node, position, ball, order, stretch }
    }

    /// `undone` and `inherited` are stretches of ancestors, by their first joints. The parent's, `undone`, come out
    /// between the translation and the rotation, and `inherited` go in last.
    pub fn steps(&self, undone: &[usize], inherited: &[usize]) -> Vec<Step> {
        let rotation_pivot = self.vector("RotationPivot");
        let scaling_pivot = self.vector("ScalingPivot");
        let to_scaling_pivot = self.vector("ScalingOffset") + scaling_pivot - rotation_pivot;
        let has_pivots = to_scaling_pivot != DVec3::ZERO || scaling_pivot != DVec3::ZERO;

        let mut steps = vec![Step::Driven(self.position)];
        push_shift(&mut steps, self.vector("RotationOffset") + rotation_pivot);
        if has_pivots {
            self.push_rotation(&mut steps);
            push_shift(&mut steps, to_scaling_pivot);
            self.push_own_scale(&mut steps, false);
            push_shift(&mut steps, -scaling_pivot);
        }
        if has_pivots && !undone.is_empty() {
            // The pivots' share of the translation is complete only now, so the scale and the turn are taken back.
            self.push_own_scale(&mut steps, true);
            self.push_inverse_rotation(&mut steps);
        }
        if !has_pivots || !undone.is_empty() {
            steps.extend(undone.iter().map(|&first| Step::Driven(Drive::Stretch { first, inverse: true })));
            self.push_rotation(&mut steps);
            self.push_own_scale(&mut steps, false);
        }
        steps.extend(inherited.iter().map(|&first| Step::Driven(Drive::Stretch { first, inverse: false })));
        steps
    }

    fn vector(&self, name: &str) -> DVec3 {
        property(self.node, name).unwrap_or_default()
    }

    /// Rpre · R · Rpost⁻¹
    fn push_rotation(&self, steps: &mut Vec<Step>) {
        steps.extend(self.fixed_turn("PreRotation", false));
        steps.push(Step::Driven(self.ball));
        steps.extend(self.fixed_turn("PostRotation", true));
    }

    fn push_inverse_rotation(&self, steps: &mut Vec<Step>) {
        steps.extend(self.fixed_turn("PostRotation", false));
        for axis in self.order.axes().into_iter().rev() {
            let joint = self.ball.joints().start + axis.index();
            steps.push(Step::Driven(Drive::Hinge { joint, axis: -axis.vector() }));
        }
        steps.extend(self.fixed_turn("PreRotation", true));
    }

    fn fixed_turn(&self, name: &str, inverse: bool) -> Option<Step> {
        let angles = if self.node.use_rotation_space { self.vector(name) } else { DVec3::ZERO };
        let rotation = EulerOrder::ZYX.rotation(angles);
        Transform::turn(if inverse { rotation.inverse() } else { rotation }).map(Step::Fixed)
    }

    fn push_own_scale(&self, steps: &mut Vec<Step>, inverse: bool) {
        if let Some(stretch) = self.stretch {
            steps.push(Step::Driven(Drive::Stretch { first: stretch.joints().start, inverse }));
        }
    }
}

fn push_shift(steps: &mut Vec<Step>, offset: DVec3) {
    if offset != DVec3::ZERO {
        steps.push(Step::Fixed(Transform::Translate(offset)));
    }
}
