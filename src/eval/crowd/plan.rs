//! The kernel's program for a rig, a clip and a set of edits. All that stays still is folded into constants.

use glam::{DAffine3, DMat3};

use super::WorldMatrices;
use super::operands::Operands;
use super::spline::Spline;
use crate::eval::steps::DriveValue;
use crate::rig::{Drive, Edits, Step};

/// Each acts on a current matrix that the kernel keeps in registers.
#[derive(Debug, Clone, Copy)]
pub(super) enum Op {
    Matrix(MatrixOp),
    /// Writes the current matrix as the next node's, and perhaps widens the figure's extents to hold its origin.
    Emit {
        is_in_extents: bool,
    },
    /// The usual node in one: a shift, a turn by an operand, and then `Emit`.
    Joint {
        offset: [f32; 3],
        turn: usize,
        is_in_extents: bool,
    },
}

#[derive(Debug, Clone, Copy)]
pub(super) enum MatrixOp {
    // These take the index of a slot for a saved matrix. Slot 0 holds the root matrix.
    Load(usize),
    Save(usize),
    // These multiply by a constant.
    Shift([f32; 3]),
    Multiply([[f32; 4]; 3]),
    // These multiply by the operand with this index.
    Turn(usize),
    Move(usize),
    Stretch(usize),
}

pub(super) struct Plan {
    pub ops: Vec<Op>,
    /// How many matrices are saved at once, at most.
    pub slots: usize,
    pub edits: Edits,
    /// The operands that the spline does not give, which are sampled for each figure.
    pub sampled_directly: Vec<usize>,
}

impl Plan {
    pub fn new(operands: &Operands, spline: &Spline, edits: &Edits) -> Self {
        let rig = &*operands.rig;
        let mut planner = Planner {
            plan: Self { ops: Vec::new(), slots: 1, edits: edits.clone(), sampled_directly: Vec::new() },
            operands,
            has_spline: !spline.is_empty(),
            first_pose: operands.first_pose(edits),
            next_operand: 0,
        };
        // A node with several children saves its matrix, in the slot after its nearest such ancestor's.
        let mut slot_of = vec![0; rig.nodes().len()];
        for (index, node) in rig.nodes().iter().enumerate() {
            slot_of[index] = node.parent.map_or(0, |parent| slot_of[parent]);
            let follows_its_parent = node.parent.is_some_and(|parent| parent + 1 == index);
            if !follows_its_parent {
                planner.add(MatrixOp::Load(slot_of[index]));
            }
            planner.add_steps(&node.steps);
            planner.emit(node.is_in_figure());
            if rig.children(index).nth(1).is_some() {
                slot_of[index] += 1;
                planner.plan.slots = planner.plan.slots.max(slot_of[index] + 1);
                planner.add(MatrixOp::Save(slot_of[index]));
            }
        }
        planner.plan
    }
}

struct Planner<'a> {
    plan: Plan,
    operands: &'a Operands,
    has_spline: bool,
    /// It gives the values of the joints that stay still.
    first_pose: Vec<f64>,
    next_operand: usize,
}

impl Planner<'_> {
    fn add(&mut self, op: MatrixOp) {
        self.plan.ops.push(Op::Matrix(op));
    }

    /// Adds one node's steps, with each run of still ones as a single constant.
    fn add_steps(&mut self, steps: &[Step]) {
        let mut constant = DAffine3::IDENTITY;
        for step in steps {
            let drive = match step {
                Step::Fixed(transform) => {
                    constant *= transform.affine();
                    continue;
                }
                Step::Driven(drive) => drive,
            };
            let Some(operand) = self.take_operand(drive) else {
                constant = DriveValue::of(drive, &self.first_pose, self.operands.rig.angle_unit()).after(constant);
                continue;
            };
            self.add_constant(constant);
            constant = DAffine3::IDENTITY;
            self.add(match drive {
                Drive::Hinge { .. } | Drive::Ball { .. } => MatrixOp::Turn(operand),
                Drive::Slide { .. } | Drive::Position { .. } => MatrixOp::Move(operand),
                Drive::Stretch { .. } => MatrixOp::Stretch(operand),
            });
        }
        self.add_constant(constant);
    }

    /// The operand of the next driven step, or `None` if the clip or the edits hold that step still.
    fn take_operand(&mut self, drive: &Drive) -> Option<usize> {
        let index = self.next_operand;
        let operand = self.operands.list.get(index)?;
        if operand.drive != *drive {
            return None;
        }
        self.next_operand += 1;
        let edited = operand.leaders.iter().filter(|joint| self.plan.edits.contains_key(joint)).count();
        if edited == operand.leaders.len() {
            return None;
        }
        if edited > 0 || !self.has_spline {
            self.plan.sampled_directly.push(index);
        }
        Some(index)
    }

    fn add_constant(&mut self, matrix: DAffine3) {
        if matrix.matrix3 != DMat3::IDENTITY {
            self.add(MatrixOp::Multiply(WorldMatrices::rows_of(matrix)));
        } else if matrix != DAffine3::IDENTITY {
            self.add(MatrixOp::Shift(matrix.translation.as_vec3().into()));
        }
    }

    fn emit(&mut self, is_in_extents: bool) {
        let ops = &mut self.plan.ops;
        if let [.., Op::Matrix(MatrixOp::Shift(offset)), Op::Matrix(MatrixOp::Turn(turn))] = ops[..] {
            ops.truncate(ops.len() - 2);
            ops.push(Op::Joint { offset, turn, is_in_extents });
        } else {
            ops.push(Op::Emit { is_in_extents });
        }
    }
}
