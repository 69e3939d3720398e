//! The scene as the program that draws it on a matrix stack.

use glam::{DAffine3, DMat4};

use super::PosedRig;
use crate::eval::{Instruction, walk};
use crate::math::{Camera, MatrixStack, Transform};
use crate::rig::{Rig, Role};

#[derive(Debug, Clone, PartialEq)]
pub struct ProgramLine {
    pub owner: LineOwner,
    pub instruction: Instruction,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LineOwner {
    Camera,
    Placement,
    Node(usize),
    /// A node, and the index of one of its shapes.
    Shape(usize, usize),
}

impl ProgramLine {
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

impl PosedRig {
    /// The camera's lines, the placement, then the rig. It starts from the identity.
    pub fn program(&self, camera: &Camera) -> Vec<ProgramLine> {
        let apply = |owner, transform| ProgramLine { owner, instruction: Instruction::Apply(transform, 0..0) };
        let mut lines = camera.view_transforms().map(|transform| apply(LineOwner::Camera, transform)).to_vec();
        lines.push(apply(LineOwner::Placement, Transform::Matrix(self.animation().placement.world_from_file())));
        walk(self.rig(), self.pose(), |node, instruction| {
            let shapes = if instruction == Instruction::Draw { &self.rig().nodes()[node].shapes[..] } else { &[] };
            lines.push(ProgramLine { owner: LineOwner::Node(node), instruction });
            for (index, shape) in shapes.iter().enumerate().filter(|(_, shape)| shape.role != Role::Collision) {
                let line = |instruction| ProgramLine { owner: LineOwner::Shape(node, index), instruction };
                let whole = (shape.steps.is_empty() && shape.node_from_shape != DAffine3::IDENTITY)
                    .then_some(Transform::Matrix(shape.node_from_shape));
                let steps: Vec<ProgramLine> = shape
                    .steps
                    .iter()
                    .copied()
                    .chain(whole)
                    .map(|step| apply(LineOwner::Shape(node, index), step))
                    .collect();
                let [push, pop] = [Instruction::Push, Instruction::Pop]
                    .map(|instruction| (!steps.is_empty()).then(|| line(instruction)));
                lines.extend(push.into_iter().chain(steps).chain([line(Instruction::Draw)]).chain(pop));
            }
        });
        lines
    }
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
                (Instruction::Pop, _) => _ = machine.pushed_by.pop(),
                (Instruction::Draw, LineOwner::Shape(_, shape)) => machine.shapes_drawn = shape + 1,
                (Instruction::Draw, _) => (machine.drawn, machine.shapes_drawn) = (machine.drawn + 1, 0),
                _ => {}
            }
        }
        Self { pen: DAffine3::from_mat4(model.current()), ..machine }
    }

    pub fn current(&self) -> DMat4 {
        self.modelview.current()
    }
}
