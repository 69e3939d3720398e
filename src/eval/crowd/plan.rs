//! The kernel's program for a rig, a clip and a set of edits. All that stays still is folded into constants.

use glam::{DAffine3, DMat3};

use super::WorldMatrices;
use super::operands::Operands;
use super::spline::Spline;
use crate::eval::compiled::DriveValue;
use crate::rig::{self, Drive, Edits};

/// Each acts on a current matrix that the kernel keeps in registers.
#[derive(Debug, Clone, Copy)]
pub(super) enum Op {
    Step(Step),
    /// Writes the current matrix as the next node's. If true, that node counts toward the figure's extents.
    Emit(bool),
    /// The usual node in one: a shift, a turn by an operand, and then `Emit`.
    Joint {
        offset: [f32; 3],
        turn: usize,
        counts: bool,
    },
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Step {
    /// Slot 0 holds the root matrix.
    Load(usize),
    Save(usize),
    Shift([f32; 3]),
    Multiply([[f32; 4]; 3]),
    /// These take the index of an operand.
    Turn(usize),
    Move(usize),
    Stretch(usize),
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
                plan.add(Step::Load(slot_of[index]));
            }
            let mut still = DAffine3::IDENTITY;
            for step in &node.steps {
                let drive = match step {
                    rig::Step::Fixed(transform) => {
                        still *= transform.affine();
                        continue;
                    }
                    rig::Step::Driven(drive) => drive,
                };
                let edited = |joint: &usize| edits.contains_key(joint);
                let next = moving.next_if(|(_, operand)| operand.drive == *drive);
                let Some((number, operand)) = next.filter(|(_, operand)| !operand.sources.iter().all(edited)) else {
                    still = DriveValue::of(drive, &pose, rig.angle_unit()).after(still);
                    continue;
                };
                plan.multiply(std::mem::take(&mut still));
                plan.add(match drive {
                    Drive::Hinge { .. } | Drive::Ball { .. } => Step::Turn(number),
                    Drive::Slide { .. } | Drive::Position { .. } => Step::Move(number),
                    Drive::Stretch { .. } => Step::Stretch(number),
                });
                if spline.is_empty() || operand.sources.iter().any(edited) {
                    plan.direct.push(number);
                }
            }
            plan.multiply(still);
            plan.emit(node.is_in_figure());
            if rig.children(index).nth(1).is_some() {
                slot_of[index] += 1;
                plan.slots = plan.slots.max(slot_of[index] + 1);
                plan.add(Step::Save(slot_of[index]));
            }
        }
        plan
    }

    fn add(&mut self, step: Step) {
        self.ops.push(Op::Step(step));
    }

    fn emit(&mut self, counts: bool) {
        let (op, fused) = match self.ops[..] {
            [.., Op::Step(Step::Shift(offset)), Op::Step(Step::Turn(turn))] => (Op::Joint { offset, turn, counts }, 2),
            _ => (Op::Emit(counts), 0),
        };
        self.ops.splice(self.ops.len() - fused.., [op]);
    }

    fn multiply(&mut self, matrix: DAffine3) {
        if matrix.matrix3 != DMat3::IDENTITY {
            self.add(Step::Multiply(WorldMatrices::rows_of(matrix)));
        } else if matrix != DAffine3::IDENTITY {
            self.add(Step::Shift(matrix.translation.as_vec3().into()));
        }
    }
}
