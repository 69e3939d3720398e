//! The scene as the program that draws it on a matrix stack.

#![allow(missing_docs, reason = "it is public only for the tests")]

use glam::{DAffine3, DMat4};

use super::PosedRig;
use crate::eval::{Instruction, walk};
use crate::math::{MatrixStack, Transform};
use crate::rig::{Rig, Role, Shape};

#[derive(Debug, Clone, PartialEq)]
pub struct ProgramLine {
    pub owner: LineOwner,
    pub instruction: Instruction,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LineOwner {
    Camera,
    /// Where the layout puts the figure among others.
    Place,
    Placement,
    Node(usize),
    /// A node, and the index of one of its shapes.
    Shape(usize, usize),
}

impl ProgramLine {
    fn apply(owner: LineOwner, transform: Transform) -> Self {
        Self { owner, instruction: Instruction::Apply(transform, 0..0) }
    }

    /// True if running it adds to the picture.
    pub fn draws(&self, rig: &Rig) -> bool {
        self.instruction == Instruction::Draw && (matches!(self.owner, LineOwner::Shape(..)) || !rig.has_shapes())
    }
}

/// The machine after some lines of the program.
#[derive(Debug, Clone, Default)]
pub struct StackMachine {
    pub modelview: MatrixStack,
    /// What pushed each saved matrix.
    pub pushed_by: Vec<LineOwner>,
    /// The current matrix without the camera's lines: where the program's pen is in the world.
    pub pen: DAffine3,
    /// Nodes are drawn in order, and this many have been.
    pub drawn: usize,
    /// How many shapes of the last of them have been.
    pub shapes_drawn: usize,
}

#[doc(hidden)]
impl PosedRig {
    /// The camera's lines, the place and the placement, then the rig. It starts from the identity.
    pub fn program(&self, view_transforms: &[Transform]) -> Vec<ProgramLine> {
        let mut lines = Vec::new();
        for &transform in view_transforms {
            lines.push(ProgramLine::apply(LineOwner::Camera, transform));
        }
        if self.place() != DAffine3::IDENTITY {
            lines.push(ProgramLine::apply(LineOwner::Place, Transform::Matrix(self.place())));
        }
        for transform in self.animation().placement().transforms() {
            if !transform.is_identity() {
                lines.push(ProgramLine::apply(LineOwner::Placement, transform));
            }
        }

        walk(self.rig(), self.pose(), |node, instruction| {
            let draws_shapes = instruction == Instruction::Draw;
            lines.push(ProgramLine { owner: LineOwner::Node(node), instruction });
            for (index, shape) in self.rig().nodes()[node].shapes.iter().enumerate() {
                if draws_shapes && shape.role != Role::Collision {
                    add_shape_lines(&mut lines, LineOwner::Shape(node, index), shape);
                }
            }
        });
        lines
    }
}

fn add_shape_lines(lines: &mut Vec<ProgramLine>, owner: LineOwner, shape: &Shape) {
    let mut steps = shape.steps.clone();
    if steps.is_empty() && shape.node_from_shape != DAffine3::IDENTITY {
        steps.push(Transform::Matrix(shape.node_from_shape));
    }
    if steps.is_empty() {
        lines.push(ProgramLine { owner, instruction: Instruction::Draw });
        return;
    }
    lines.push(ProgramLine { owner, instruction: Instruction::Push });
    for step in steps {
        lines.push(ProgramLine::apply(owner, step));
    }
    lines.push(ProgramLine { owner, instruction: Instruction::Draw });
    lines.push(ProgramLine { owner, instruction: Instruction::Pop });
}

impl StackMachine {
    pub fn after(lines: &[ProgramLine]) -> Self {
        let (mut machine, mut model) = (Self::default(), MatrixStack::new());
        for ProgramLine { owner, instruction } in lines {
            instruction.run(&mut machine.modelview);
            if *owner != LineOwner::Camera {
                instruction.run(&mut model);
            }
            match (instruction, *owner) {
                (Instruction::Push, owner) => machine.pushed_by.push(owner),
                (Instruction::Pop, _) => {
                    machine.pushed_by.pop();
                }
                (Instruction::Draw, LineOwner::Shape(_, shape)) => machine.shapes_drawn = shape + 1,
                (Instruction::Draw, _) => {
                    machine.drawn += 1;
                    machine.shapes_drawn = 0;
                }
                _ => {}
            }
        }
        Self { pen: DAffine3::from_mat4(model.current()), ..machine }
    }

    pub fn current(&self) -> DMat4 {
        self.modelview.current()
    }
}
