//! A node's joints as they are drawn in the world.

use glam::DVec3;

use super::PosedRig;
use crate::eval::JointAxis;
use crate::math::Transform;

impl PosedRig {
    pub fn handles(&self, node: usize) -> Vec<JointAxis> {
        let (rig, worlds) = (self.rig(), self.worlds());
        let parent =
            rig.nodes()[node].parent.map_or(self.animation().placement.world_from_file(), |parent| worlds[parent]);
        let mut handles = JointAxis::of_node(rig, self.pose(), node, parent);
        // The present value is drawn toward the limb, so that the arc shows where the limb can go.
        let beyond = rig.subtree(node).take(8).map(|other| worlds[other].translation);
        for handle in handles.iter_mut().filter(|handle| handle.is_turn) {
            let degrees = -handle.angle_unit.to_degrees(self.pose()[handle.joint]);
            let at_zero = Transform::Rotate { axis: handle.axis, degrees }.affine() * handle.frame.inverse();
            let across = |point: DVec3| {
                let local = at_zero.transform_point3(point);
                local
                    .reject_from_normalized(handle.axis)
                    .try_normalize()
                    .filter(|across| across.dot(local) > 0.2 * local.length())
            };
            let is_apart = |point: &DVec3| point.distance(handle.origin()) > 1e-3 * self.stats().size;
            handle.zero = beyond.clone().filter(is_apart).find_map(across).unwrap_or(handle.zero);
        }
        handles
    }
}
