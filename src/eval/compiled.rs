//! The compiled flatten for one figure: runs of constant steps are folded, and Euler triples are fused.

use glam::{DAffine3, DMat3, DQuat, DVec3};

use crate::rig::{AngleUnit, Drive, Rig, Step};

/// What a driven step does in one pose.
#[derive(Debug, Clone, Copy)]
pub(super) enum DriveValue {
    Turn(DQuat),
    Move(DVec3),
    Stretch(DVec3),
}

impl DriveValue {
    pub(super) fn of(drive: &Drive, pose: &[f64], unit: AngleUnit) -> Self {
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

    /// `matrix` times this motion.
    pub(super) fn after(self, matrix: DAffine3) -> DAffine3 {
        match self {
            Self::Turn(rotation) => DAffine3 { matrix3: matrix.matrix3 * DMat3::from_quat(rotation), ..matrix },
            Self::Stretch(factors) => DAffine3 { matrix3: matrix.matrix3 * DMat3::from_diagonal(factors), ..matrix },
            Self::Move(offset) => DAffine3 { translation: matrix.transform_point3(offset), ..matrix },
        }
    }
}

#[derive(Debug, Clone, Copy)]
enum Op {
    Fixed(DAffine3),
    Driven(Drive),
}

#[derive(Debug, Clone)]
pub struct CompiledRig {
    /// Each node's parent, and the end of its run of `ops`.
    nodes: Vec<(Option<usize>, usize)>,
    ops: Vec<Op>,
    angle_unit: AngleUnit,
}

impl CompiledRig {
    pub fn new(rig: &Rig) -> Self {
        let mut ops = Vec::new();
        let mut nodes = Vec::with_capacity(rig.nodes().len());
        for node in rig.nodes() {
            let start = ops.len();
            for step in &node.steps {
                match (step, ops[start..].last_mut()) {
                    (Step::Fixed(transform), Some(Op::Fixed(run))) => *run *= transform.affine(),
                    (Step::Fixed(transform), _) => ops.push(Op::Fixed(transform.affine())),
                    (Step::Driven(drive), _) => ops.push(Op::Driven(*drive)),
                }
            }
            nodes.push((node.parent, ops.len()));
        }
        Self { nodes, ops, angle_unit: rig.angle_unit() }
    }

    /// Writes each node's world matrix, with `root` in front of them all. Allocates nothing.
    pub fn flatten(&self, pose: &[f64], root: DAffine3, worlds: &mut [DAffine3]) {
        let mut start = 0;
        for (index, &(parent, end)) in self.nodes.iter().enumerate() {
            let world_from_parent = parent.map_or(root, |parent| worlds[parent]);
            worlds[index] = self.ops[start..end].iter().fold(world_from_parent, |matrix, op| match op {
                Op::Fixed(run) => matrix * *run,
                Op::Driven(drive) => DriveValue::of(drive, pose, self.angle_unit).after(matrix),
            });
            start = end;
        }
    }

    /// [`flatten`](Self::flatten) into a new list.
    pub fn worlds(&self, pose: &[f64], root: DAffine3) -> Vec<DAffine3> {
        let mut worlds = vec![DAffine3::IDENTITY; self.nodes.len()];
        self.flatten(pose, root, &mut worlds);
        worlds
    }
}
