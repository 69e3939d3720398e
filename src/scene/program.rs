//! The scene as the program that draws it on a matrix stack.

use glam::{DAffine3, DMat4};

use super::Scene;
use crate::eval::{Instruction, walk};
use crate::math::{Camera, MatrixStack, Transform};

#[derive(Debug, Clone, PartialEq)]
pub struct Line {
    pub owner: Owner,
    pub instruction: Instruction,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Camera,
    Placement,
    Node(usize),
}

/// The machine after some lines of the program.
#[derive(Debug, Clone, Default)]
pub struct Machine {
    pub modelview: MatrixStack,
    /// The node that pushed each saved matrix.
    pub pushed_by: Vec<usize>,
    /// The current matrix without the camera's lines: where the program's pen is in the world.
    pub pen: DAffine3,
    /// Nodes are drawn in order, and this many have been.
    pub drawn: usize,
}

impl Scene {
    /// The camera's lines, the placement, then the rig. It starts from the identity.
    pub fn program(&self, camera: &Camera) -> Vec<Line> {
        let apply = |owner, transform| Line { owner, instruction: Instruction::Apply(transform, 0..0) };
        let mut lines = camera.view_transforms().map(|transform| apply(Owner::Camera, transform)).to_vec();
        lines.push(apply(Owner::Placement, Transform::Matrix(self.cast().placement.world_from_file())));
        walk(self.rig(), self.pose(), |node, instruction| lines.push(Line { owner: Owner::Node(node), instruction }));
        lines
    }
}

impl Machine {
    pub fn after(lines: &[Line]) -> Self {
        let (mut machine, mut model) = (Self::default(), MatrixStack::new());
        for Line { owner, instruction } in lines {
            instruction.run(&mut machine.modelview);
            if *owner != Owner::Camera {
                instruction.run(&mut model);
            }
            match (instruction, *owner) {
                (Instruction::Push, Owner::Node(node)) => machine.pushed_by.push(node),
                (Instruction::Pop, _) => _ = machine.pushed_by.pop(),
                (Instruction::Draw, _) => machine.drawn += 1,
                _ => {}
            }
        }
        Self { pen: DAffine3::from_mat4(model.current()), ..machine }
    }

    pub fn current(&self) -> DMat4 {
        self.modelview.current()
    }
}
