//! Joint values that give one node a rotation and a place, as far as its own joints can.

use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::steps::{drives, multiply_steps};
use crate::math::{Axis, EulerOrder, Transform, nearest_rotation, nearest_turn, without_scale};
use crate::rig::{AngleUnit, Drive, Rig, Step};

/// A joint that turns: a hinge, or one of a ball's three angles.
#[derive(Clone, Copy)]
struct Hinge {
    joint: usize,
    axis: DVec3,
}

/// Sets the node's first run of turning joints so that its rotation in the world comes nearest to `wanted`.
pub fn aim_node(rig: &Rig, node: usize, world_from_parent: DAffine3, wanted: DMat3, pose: &mut [f64]) {
    let steps = &rig.nodes()[node].steps;
    let is_turn = |step: &Step| step.drive().is_some_and(Drive::is_turn);
    let Some(start) = steps.iter().position(is_turn) else { return };
    let end = start + steps[start..].iter().take_while(|step| is_turn(step)).count();

    // before · rotation · after = wanted
    let before = without_scale(multiply_steps(rig, &steps[..start], pose, world_from_parent).matrix3);
    let after = without_scale(multiply_steps(rig, &steps[end..], pose, DAffine3::IDENTITY).matrix3);
    let rotation = nearest_rotation(before.transpose() * wanted * after.transpose());

    let hinges = hinges_of(&steps[start..end], pose, rig.angle_unit());
    match euler_order_of(&hinges) {
        Some(order) => set_euler_angles(&hinges, order, rotation, rig.angle_unit(), pose),
        None => set_twist(hinges[0], rotation, rig.angle_unit(), pose),
    }
}

/// The turning joints of `steps`, left to right.
fn hinges_of(steps: &[Step], pose: &[f64], unit: AngleUnit) -> Vec<Hinge> {
    let mut hinges = Vec::new();
    for step in steps {
        step.resolve(pose, unit, |transform, joints| {
            if let Transform::Rotate { axis, .. } = transform {
                hinges.push(Hinge { joint: joints.start, axis });
            }
        });
    }
    hinges
}

/// The order that two or three hinges follow, if they turn about different coordinate axes.
fn euler_order_of(hinges: &[Hinge]) -> Option<EulerOrder> {
    let mut axes: Vec<Axis> = hinges.iter().map(|hinge| Axis::of(hinge.axis)).collect::<Option<_>>()?;
    if hinges.len() == 2 {
        // The missing axis goes last, and its angle is dropped.
        axes.push(Axis::ALL.into_iter().find(|axis| !axes.contains(axis))?);
    }
    EulerOrder::new(&axes)
}

fn set_euler_angles(hinges: &[Hinge], order: EulerOrder, rotation: DQuat, unit: AngleUnit, pose: &mut [f64]) {
    let mut present = DVec3::ZERO;
    for (hinge, axis) in hinges.iter().zip(order.axes()) {
        present[axis.index()] = unit.to_degrees(pose[hinge.joint]);
    }
    let angles = order.angles_near(rotation, present);
    for (hinge, axis) in hinges.iter().zip(order.axes()) {
        pose[hinge.joint] = unit.convert(angles[axis.index()], AngleUnit::Degrees);
    }
}

/// Gives one hinge the part of `rotation` that is about its axis.
fn set_twist(hinge: Hinge, rotation: DQuat, unit: AngleUnit, pose: &mut [f64]) {
    let twist = 2.0 * rotation.xyz().dot(hinge.axis).atan2(rotation.w).to_degrees();
    let present = unit.to_degrees(pose[hinge.joint]);
    pose[hinge.joint] = unit.convert(nearest_turn(twist, present), AngleUnit::Degrees);
}

/// Moves the node by `offset` in the world, as far as its joints can.
pub fn shift_node(rig: &Rig, node: usize, world_from_parent: DAffine3, offset: DVec3, pose: &mut [f64]) {
    let steps = &rig.nodes()[node].steps;
    let mut remaining = offset;
    for (index, step) in steps.iter().enumerate() {
        let world_from_step = multiply_steps(rig, &steps[..index], pose, world_from_parent).matrix3;
        match step.drive() {
            Some(&Drive::Position { first }) if world_from_step.inverse().is_finite() => {
                let position = DVec3::from_slice(&pose[first..]) + world_from_step.inverse() * remaining;
                position.write_to_slice(&mut pose[first..]);
                return;
            }
            Some(&Drive::Slide { joint, axis }) if world_from_step * axis != DVec3::ZERO => {
                let direction = world_from_step * axis;
                let along = remaining.dot(direction) / direction.length_squared();
                pose[joint] += along;
                remaining -= along * direction;
            }
            _ => {}
        }
    }
}

/// Changes the angles of each ball that has no limits to the ones nearest `near` that give the same rotation.
pub fn turn_the_short_way(rig: &Rig, pose: &mut [f64], near: &[f64]) {
    let unit = rig.angle_unit();
    let degrees = |pose: &[f64], first: usize| DVec3::from_slice(&pose[first..]).map(|angle| unit.to_degrees(angle));
    for drive in (0..rig.nodes().len()).flat_map(|node| drives(rig, node)) {
        let Drive::Ball { first, order } = *drive else { continue };
        let present = degrees(pose, first);
        let wanted = degrees(near, first);
        let is_unlimited = rig.joints()[drive.joints()].iter().all(|joint| joint.min.is_none() && joint.max.is_none());
        if is_unlimited && (present - wanted).abs().max_element() > 180.0 {
            let angles = order.angles_near(order.rotation(present), wanted);
            angles.map(|angle| unit.convert(angle, AngleUnit::Degrees)).write_to_slice(&mut pose[first..]);
        }
    }
}
