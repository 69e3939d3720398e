//! Multiplies a node's steps together, for the evaluators that do not use the matrix stack.

use glam::{DAffine3, DMat3, DQuat, DVec3};

use crate::rig::{AngleUnit, Drive, Rig, Step};

/// What a driven step does in one pose.
#[derive(Debug, Clone, Copy)]
pub enum DriveValue {
    Turn(DQuat),
    Move(DVec3),
    Stretch(DVec3),
}

impl DriveValue {
    pub fn of(drive: &Drive, pose: &[f64], unit: AngleUnit) -> Self {
        let triple = |first: usize| DVec3::from_slice(&pose[first..]);
        match *drive {
            Drive::Hinge { joint, axis } => {
                Self::Turn(DQuat::from_axis_angle(axis, AngleUnit::Radians.convert(pose[joint], unit)))
            }
            Drive::Ball { first, order } => Self::Turn(order.rotation(triple(first).map(|a| unit.to_degrees(a)))),
            Drive::Slide { joint, axis } => Self::Move(axis * pose[joint]),
            Drive::Position { first } => Self::Move(triple(first)),
            Drive::Stretch { first, inverse } => Self::Stretch(Drive::stretch_factors(pose, first, inverse)),
        }
    }

    /// `matrix` times this step's matrix.
    pub fn after(self, matrix: DAffine3) -> DAffine3 {
        match self {
            Self::Turn(rotation) => DAffine3 { matrix3: matrix.matrix3 * DMat3::from_quat(rotation), ..matrix },
            Self::Stretch(factors) => DAffine3 { matrix3: matrix.matrix3 * DMat3::from_diagonal(factors), ..matrix },
            Self::Move(offset) => DAffine3 { translation: matrix.transform_point3(offset), ..matrix },
        }
    }
}

/// `start` times each of `steps` in `pose`, left to right.
pub fn multiply_steps(rig: &Rig, steps: &[Step], pose: &[f64], start: DAffine3) -> DAffine3 {
    steps.iter().fold(start, |matrix, step| match step {
        Step::Fixed(transform) => matrix * transform.affine(),
        Step::Driven(drive) => DriveValue::of(drive, pose, rig.angle_unit()).after(matrix),
    })
}

/// The world matrix of `node` in `pose`, where that of its parent is `world_from_parent`.
pub fn node_world(rig: &Rig, node: usize, pose: &[f64], world_from_parent: DAffine3) -> DAffine3 {
    multiply_steps(rig, &rig.nodes()[node].steps, pose, world_from_parent)
}

/// The entry of `worlds` for the parent of `node`, or `root` if it has no parent.
pub fn parent_world(rig: &Rig, node: usize, worlds: &[DAffine3], root: DAffine3) -> DAffine3 {
    rig.nodes()[node].parent.map_or(root, |parent| worlds[parent])
}

/// The steps of `node` that read the pose, left to right.
pub fn drives(rig: &Rig, node: usize) -> impl Iterator<Item = &Drive> {
    rig.nodes()[node].steps.iter().filter_map(Step::drive)
}
