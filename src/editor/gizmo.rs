//! The rings and arrows on the selected node.

use glam::{DAffine3, DVec3};

use super::Control;
use super::pose_context::PoseContext;
use crate::eval::JointAxis;
use crate::math::nearest_rotation;
use crate::rig::{AngleUnit, Step};

/// In points, which are the pixels of a plain screen.
const RADIUS: f64 = 62.0;
/// Each ring is smaller than the one before by this share, so that they stay apart in gimbal lock.
const RING_SHRINKING: f64 = 0.1;
const MOST_SHRUNK_RINGS: usize = 4;

/// One for each of the node's joints or, if it is moved as a tip, for each of its six freedoms.
pub(super) fn controls(context: &PoseContext, node: usize, moves_tip: bool) -> Vec<Control> {
    let mut controls = if moves_tip { tip_controls(context, node) } else { joint_controls(context, node) };
    // A node behind the camera has no size on the screen.
    controls.retain(|control| control.radius > 0.0);
    controls
}

fn radius_at(context: &PoseContext, point: DVec3) -> f64 {
    RADIUS * context.pixels_per_point * context.view.pixel_size(point)
}

fn tip_controls(context: &PoseContext, node: usize) -> Vec<Control> {
    let world = context.posed().worlds()[node];
    let frame = DAffine3::from_rotation_translation(nearest_rotation(world.matrix3), world.translation);
    let radius = radius_at(context, world.translation);
    let mut controls = Vec::new();
    for is_turn in [false, true] {
        for axis in DVec3::AXES {
            let zero = axis.any_orthonormal_vector();
            let handle = JointAxis { joint: 0, is_turn, frame, axis, zero, angle_unit: AngleUnit::Degrees };
            controls.push(Control { handle, is_joint: false, value: 0.0, limits: [None; 2], radius });
        }
    }
    controls
}

/// The ring or the arrow of one joint, even one that a drag leaves alone. A scale or a morph has none.
pub(super) fn of_joint(context: &PoseContext, index: usize) -> Option<Control> {
    let posed = context.posed();
    let joint = posed.rig().joints().get(index)?;
    let handle = posed.handles(posed.rig().owner(index)).into_iter().find(|handle| handle.joint == index)?;
    let value = posed.pose()[index];
    let radius = radius_at(context, handle.point_at(value, 0.0));
    let is_visible = radius > 0.0 && handle.frame.inverse().is_finite();
    if is_visible {
        Some(Control { handle, is_joint: true, value, limits: [joint.min, joint.max], radius })
    } else {
        None
    }
}

fn joint_controls(context: &PoseContext, node: usize) -> Vec<Control> {
    let posed = context.posed();
    let drives = posed.rig().nodes()[node].steps.iter().filter_map(Step::drive);
    let posable_drives = drives.filter(|drive| context.solver().is_posable(node, drive));
    let posable_joints: Vec<usize> = posable_drives.flat_map(|drive| drive.joints()).collect();

    let mut controls = Vec::new();
    let mut rings = 0;
    for mut handle in posed.handles(node) {
        let (joint, value) = (&posed.rig().joints()[handle.joint], posed.pose()[handle.joint]);
        if !handle.is_turn {
            // An arrow starts at the node, whatever other slides come after its own.
            handle.frame.translation += posed.worlds()[node].translation - handle.point_at(value, 0.0);
        }
        // A zero scale above the joint leaves nothing to take hold of.
        let has_size = handle.frame.inverse().is_finite();
        if joint.follows.is_some() || !has_size || !posable_joints.contains(&handle.joint) {
            continue;
        }
        let shrinking = RING_SHRINKING * rings.min(MOST_SHRUNK_RINGS) as f64;
        let radius = radius_at(context, handle.point_at(value, 0.0)) * (1.0 - shrinking);
        controls.push(Control { handle, is_joint: true, value, limits: [joint.min, joint.max], radius });
        if handle.is_turn {
            rings += 1;
        }
    }
    controls
}
