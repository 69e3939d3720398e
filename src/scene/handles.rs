//! A node's joints as they are drawn in the world.

use glam::DVec3;

use super::PosedRig;
use crate::eval::JointAxis;
use crate::math::Transform;

/// How many nodes of a subtree are tried as the direction of its limb.
const NODES_TRIED: usize = 8;
/// Such a node is farther from the joint than this share of the figure's size.
const LEAST_DISTANCE: f64 = 1e-3;
/// And it is off the joint's axis by more than the angle with this sine.
const LEAST_SINE: f64 = 0.2;

impl PosedRig {
    pub(crate) fn handles(&self, node: usize) -> Vec<JointAxis> {
        let world_from_parent = match self.rig().nodes()[node].parent {
            Some(parent) => self.worlds()[parent],
            None => self.world_from_file(),
        };
        let mut handles = JointAxis::of_node(self.rig(), self.pose(), node, world_from_parent);
        // The present value is drawn toward the limb, so that the arc shows where the limb can go.
        for handle in handles.iter_mut().filter(|handle| handle.is_turn) {
            if let Some(direction) = self.limb_direction_at_zero(node, handle) {
                handle.zero = direction;
            }
        }
        handles
    }

    /// The way across the joint's axis, in the joint's frame, that the limb would point if the joint were at 0.
    fn limb_direction_at_zero(&self, node: usize, handle: &JointAxis) -> Option<DVec3> {
        let degrees = -handle.angle_unit.to_degrees(self.pose()[handle.joint]);
        let unturned_from_world = Transform::Rotate { axis: handle.axis, degrees }.affine() * handle.frame.inverse();
        for other in self.rig().subtree(node).take(NODES_TRIED) {
            let point = self.worlds()[other].translation;
            if point.distance(handle.origin()) <= LEAST_DISTANCE * self.size() {
                continue;
            }
            let local = unturned_from_world.transform_point3(point);
            if let Some(across) = local.reject_from_normalized(handle.axis).try_normalize()
                && across.dot(local) > LEAST_SINE * local.length()
            {
                return Some(across);
            }
        }
        None
    }
}
