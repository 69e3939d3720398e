//! The kernel's program for a rig, a clip and a set of edits. All that stays still is folded into constants.

use glam::{DAffine3, DMat3};

use super::WorldMatrices;
use super::operands::Operands;
use super::spline::Spline;
use crate::eval::compiled::Motion;
use crate::rig::{Drive, Edits, Step};

/// Each acts on a current matrix that the kernel keeps in registers.
#[derive(Debug, Clone, Copy)]
pub(super) enum Op {
    /// Slot 0 holds the root matrix.
    Load(usize),
    Save(usize),
    Shift([f32; 3]),
    Multiply([[f32; 4]; 3]),
    /// These take the index of an operand.
    Turn(usize),
    Move(usize),
    Stretch(usize),
    /// Writes the current matrix as the next node's. If true, that node counts toward the figure's extents.
    Emit(bool),
}

pub(super) struct Plan {
    pub ops: Vec<Op>,
    pub slots: usize,
    pub edits: Edits,
    /// The operands that the spline does not give, which are sampled for each figure.
    pub direct: Vec<usize>,
}

impl Plan {
    pub fn new(operands: &Operands, spline: &Spline, edits: &Edits) -> Self {
        let rig = &*operands.rig;
        let pose = operands.first_pose(edits);
        let mut plan = Self { ops: Vec::new(), slots: 1, edits: edits.clone(), direct: Vec::new() };
        let mut moving = operands.list.iter().enumerate().peekable();
        // A node with several children saves its matrix, in the slot after its nearest such ancestor's.
        let mut slot_of = vec![0; rig.nodes().len()];
        for (index, node) in rig.nodes().iter().enumerate() {
            slot_of[index] = node.parent.map_or(0, |parent| slot_of[parent]);
            if node.parent.is_none_or(|parent| parent + 1 != index) {
                plan.ops.push(Op::Load(slot_of[index]));
            }
            let mut still = DAffine3::IDENTITY;
            for step in &node.steps {
                let drive = match step {
                    Step::Fixed(transform) => {
                        still *= transform.affine();
                        continue;
                    }
                    Step::Driven(drive) => drive,
                };
                let edited = |joint: &usize| edits.contains_key(joint);
                let next = moving.next_if(|(_, operand)| operand.drive == *drive);
                let Some((number, operand)) = next.filter(|(_, operand)| !operand.sources.iter().all(edited)) else {
                    still = Motion::of(drive, &pose, rig.angle_unit()).after(still);
                    continue;
                };
                plan.multiply(std::mem::take(&mut still));
                plan.ops.push(match drive {
                    Drive::Hinge { .. } | Drive::Ball { .. } => Op::Turn(number),
                    Drive::Slide { .. } | Drive::Position { .. } => Op::Move(number),
                    Drive::Stretch { .. } => Op::Stretch(number),
                });
                if spline.is_empty() || operand.sources.iter().any(edited) {
                    plan.direct.push(number);
                }
            }
            plan.multiply(still);
            plan.ops.push(Op::Emit(node.is_in_figure()));
            if rig.children(index).nth(1).is_some() {
                slot_of[index] += 1;
                plan.slots = plan.slots.max(slot_of[index] + 1);
                plan.ops.push(Op::Save(slot_of[index]));
            }
        }
        plan
    }

    fn multiply(&mut self, matrix: DAffine3) {
        if matrix.matrix3 != DMat3::IDENTITY {
            self.ops.push(Op::Multiply(WorldMatrices::rows_of(matrix)));
        } else if matrix != DAffine3::IDENTITY {
            self.ops.push(Op::Shift(matrix.translation.as_vec3().into()));
        }
    }
}
