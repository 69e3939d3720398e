//! The step-by-step evaluator on the matrix stack.

use std::ops::Range;

use glam::DMat4;

use super::checks::{check_pose, or_panic};
use crate::Result;
use crate::math::{MatrixStack, Transform};
use crate::rig::Rig;

/// One line of the program that draws a rig.
#[derive(Debug, Clone, PartialEq)]
pub enum Instruction {
    /// Saves the parent's matrix.
    Push,
    /// Multiplies the current matrix by a transform that these joints, if any, drive.
    Apply(Transform, Range<usize>),
    /// The current matrix is now the node's world matrix.
    Draw,
    /// Goes back to the parent's matrix, once the node and all below it are drawn.
    Pop,
}

impl Instruction {
    /// Does to `stack` what the line says. `Draw` does nothing to it.
    pub fn run(&self, stack: &mut MatrixStack) {
        match self {
            Self::Push => stack.push(),
            Self::Apply(transform, _) => stack.multiply(transform.matrix()),
            Self::Draw => {}
            Self::Pop => {
                stack.pop();
            }
        }
    }
}

/// Calls `visit` with each line of the program that draws `rig` in `pose`, and the node that the line is for.
pub fn walk(rig: &Rig, pose: &[f64], mut visit: impl FnMut(usize, Instruction)) {
    for (index, node) in rig.nodes().iter().enumerate() {
        visit(index, Instruction::Push);
        for step in &node.steps {
            step.resolve(pose, rig.angle_unit(), |transform, joints| {
                visit(index, Instruction::Apply(transform, joints))
            });
        }
        visit(index, Instruction::Draw);
        // Every subtree that ends with this node is now finished.
        for finished in rig.lineage(index).take_while(|&node| rig.subtree(node).end == index + 1) {
            visit(finished, Instruction::Pop);
        }
    }
}

/// Each node's world matrix in `pose`, in the file's own axes and units.
///
/// # Panics
///
/// Where [`try_evaluate`] gives an error.
#[track_caller]
pub fn evaluate(rig: &Rig, pose: &[f64]) -> Vec<DMat4> {
    or_panic(try_evaluate(rig, pose))
}

/// The checked form of [`evaluate`].
///
/// # Errors
///
/// Unless `pose` has one number for each joint.
pub fn try_evaluate(rig: &Rig, pose: &[f64]) -> Result<Vec<DMat4>> {
    check_pose(pose, rig.joints().len())?;
    let mut stack = MatrixStack::new();
    let mut worlds = Vec::with_capacity(rig.nodes().len());
    walk(rig, pose, |_, instruction| {
        instruction.run(&mut stack);
        if instruction == Instruction::Draw {
            worlds.push(stack.current());
        }
    });
    Ok(worlds)
}
