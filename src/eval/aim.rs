//! Joint values that give one node a rotation and a place, as far as its own joints can.

use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::compiled::DriveValue;
use crate::math::{Axis, EulerOrder, nearest_rotation, nearest_turn};
use crate::rig::{AngleUnit, Drive, Rig, Step};

/// A matrix without its scale. A mirror stays.
pub fn axes(matrix: DMat3) -> DMat3 {
    DMat3::from_cols(
        matrix.x_axis.normalize_or(DVec3::X),
        matrix.y_axis.normalize_or(DVec3::Y),
        matrix.z_axis.normalize_or(DVec3::Z),
    )
}

pub fn product(rig: &Rig, steps: &[Step], pose: &[f64], start: DAffine3) -> DAffine3 {
    steps.iter().fold(start, |matrix, step| match step {
        Step::Fixed(transform) => matrix * transform.affine(),
        Step::Driven(drive) => DriveValue::of(drive, pose, rig.angle_unit()).after(matrix),
    })
}

/// Sets the node's joints so that its world rotation is `wanted`, as far as they can.
pub fn aim(rig: &Rig, node: usize, parent: DAffine3, wanted: DMat3, pose: &mut [f64]) {
    let (steps, unit) = (&rig.nodes()[node].steps, rig.angle_unit());
    let is_turn = |step: &Step| step.drive().is_some_and(Drive::is_turn);
    if let Some(first) = steps.iter().position(is_turn) {
        let end = first + steps[first..].iter().take_while(|step| is_turn(step)).count();
        let [before, after] = [(&steps[..first], parent), (&steps[end..], DAffine3::IDENTITY)]
            .map(|(steps, start)| axes(product(rig, steps, pose, start).matrix3));
        let rotation = nearest_rotation(before.transpose() * wanted * after.transpose());
        // Each joint with its axis, left to right.
        let mut hinges: Vec<(usize, DVec3)> = Vec::new();
        for step in &steps[first..end] {
            step.resolve(pose, unit, |transform, joints| {
                if let crate::math::Transform::Rotate { axis, .. } = transform {
                    hinges.push((joints.start, axis));
                }
            });
        }
        let mut order: Vec<Axis> = hinges.iter().filter_map(|hinge| Axis::of(hinge.1)).collect();
        order.extend(Axis::ALL.into_iter().find(|axis| hinges.len() == 2 && !order.contains(axis)));
        match EulerOrder::new(&order).filter(|_| hinges.len() <= 3) {
            Some(order) => {
                let mut near = DVec3::ZERO;
                hinges
                    .iter()
                    .zip(order.axes())
                    .for_each(|(hinge, axis)| near[axis.index()] = unit.to_degrees(pose[hinge.0]));
                let angles = order.angles_near(rotation, near);
                hinges
                    .iter()
                    .zip(order.axes())
                    .for_each(|(hinge, axis)| pose[hinge.0] = unit.convert(angles[axis.index()], AngleUnit::Degrees));
            }
            None => {
                let (joint, axis) = hinges[0];
                let twist = 2.0 * rotation.xyz().dot(axis).atan2(rotation.w).to_degrees();
                pose[joint] = unit.convert(nearest_turn(twist, unit.to_degrees(pose[joint])), AngleUnit::Degrees);
            }
        }
    }
}

/// Moves the node by `gap` in the world, as far as its joints can.
pub fn shift(rig: &Rig, node: usize, parent: DAffine3, mut gap: DVec3, pose: &mut [f64]) {
    let steps = &rig.nodes()[node].steps;
    for (index, step) in steps.iter().enumerate() {
        let frame = product(rig, &steps[..index], pose, parent).matrix3;
        match step.drive() {
            Some(&Drive::Position { first }) if frame.inverse().is_finite() => {
                return (DVec3::from_slice(&pose[first..]) + frame.inverse() * gap).write_to_slice(&mut pose[first..]);
            }
            Some(&Drive::Slide { joint, axis }) if frame * axis != DVec3::ZERO => {
                let along = gap.dot(frame * axis) / (frame * axis).length_squared();
                (pose[joint], gap) = (pose[joint] + along, gap - along * (frame * axis));
            }
            _ => {}
        }
    }
}

/// The turn that lays the target's bones along the source's, as near to `start` as they leave free.
pub fn alignment(bones: &[[DVec3; 2]], start: DQuat) -> DQuat {
    let spread = |(a, b): &(&[DVec3; 2], &[DVec3; 2])| {
        (0..2).map(|side| a[side].normalize().cross(b[side].normalize()).length()).fold(1.0, f64::min)
    };
    let pairs = bones.iter().take(8).enumerate().flat_map(|(index, a)| bones[..index].iter().map(move |b| (a, b)));
    match (pairs.max_by(|a, b| spread(a).total_cmp(&spread(b))).filter(|pair| spread(pair) > 0.3), bones.first()) {
        (Some((a, b)), _) => {
            // The middle of the two bones, and the plane that they span.
            let frame = |side: usize| {
                nearest_rotation(DMat3::from_cols(a[side].normalize() + b[side].normalize(), a[side], DVec3::ZERO))
            };
            frame(0) * frame(1).inverse()
        }
        (None, Some([theirs, ours])) => DQuat::from_rotation_arc(start * ours.normalize(), theirs.normalize()) * start,
        (None, None) => start,
    }
}

/// Changes the angles of each ball that has no limits to the ones nearest `near` that give the same rotation.
pub fn turn_the_short_way(rig: &Rig, pose: &mut [f64], near: &[f64]) {
    let unit = rig.angle_unit();
    for drive in rig.nodes().iter().flat_map(|node| &node.steps).filter_map(Step::drive) {
        let Drive::Ball { first, order } = *drive else { continue };
        let [own, near] =
            [&*pose, near].map(|pose| DVec3::from_slice(&pose[first..]).map(|angle| unit.to_degrees(angle)));
        let is_free = rig.joints()[drive.joints()].iter().all(|joint| joint.min.or(joint.max).is_none());
        if is_free && (own - near).abs().max_element() > 180.0 {
            let angles = order.angles_near(order.rotation(own), near);
            angles.map(|angle| unit.convert(angle, AngleUnit::Degrees)).write_to_slice(&mut pose[first..]);
        }
    }
}
