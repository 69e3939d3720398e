//! The compiled flatten for one figure: runs of constant steps are folded, and Euler triples are fused.

use glam::DAffine3;

use super::checks::{check_pose, check_room, or_panic};
use super::steps::DriveValue;
use crate::Result;
use crate::rig::{AngleUnit, Drive, Rig, Step};

#[derive(Debug, Clone, Copy)]
enum CompiledStep {
    /// The product of a run of constant steps.
    Fixed(DAffine3),
    Driven(Drive),
}

#[derive(Debug, Clone, Copy)]
struct CompiledNode {
    parent: Option<usize>,
    /// Its steps start where those of the node before it end.
    steps_end: usize,
}

/// A rig prepared for flattening many poses. It gives the matrices of [`evaluate`](super::evaluate), faster.
#[derive(Debug, Clone)]
pub struct CompiledRig {
    nodes: Vec<CompiledNode>,
    steps: Vec<CompiledStep>,
    joint_count: usize,
    angle_unit: AngleUnit,
}

impl CompiledRig {
    /// Takes about as long as flattening one pose, and keeps no reference to `rig`.
    pub fn new(rig: &Rig) -> Self {
        let mut steps = Vec::new();
        let mut nodes = Vec::with_capacity(rig.nodes().len());
        for node in rig.nodes() {
            let start = steps.len();
            for step in &node.steps {
                match (step, steps[start..].last_mut()) {
                    (Step::Fixed(transform), Some(CompiledStep::Fixed(run))) => *run *= transform.affine(),
                    (Step::Fixed(transform), _) => steps.push(CompiledStep::Fixed(transform.affine())),
                    (Step::Driven(drive), _) => steps.push(CompiledStep::Driven(*drive)),
                }
            }
            nodes.push(CompiledNode { parent: node.parent, steps_end: steps.len() });
        }
        Self { nodes, steps, joint_count: rig.joints().len(), angle_unit: rig.angle_unit() }
    }

    /// Writes each node's world matrix in `pose` to the start of `worlds`, with `root` in front of them all. With the
    /// identity for `root`, they are in the file's own axes and units. Allocates nothing.
    ///
    /// # Panics
    ///
    /// Where [`try_flatten`](Self::try_flatten) gives an error.
    #[track_caller]
    pub fn flatten(&self, pose: &[f64], root: DAffine3, worlds: &mut [DAffine3]) {
        or_panic(self.try_flatten(pose, root, worlds));
    }

    /// The checked form of [`flatten`](Self::flatten).
    ///
    /// # Errors
    ///
    /// Unless `pose` has one number for each joint, and `worlds` has room for each node.
    pub fn try_flatten(&self, pose: &[f64], root: DAffine3, worlds: &mut [DAffine3]) -> Result<()> {
        check_pose(pose, self.joint_count)?;
        check_room(worlds.len(), self.nodes.len(), "matrices")?;
        let mut steps_start = 0;
        for (index, node) in self.nodes.iter().enumerate() {
            let mut world = node.parent.map_or(root, |parent| worlds[parent]);
            for step in &self.steps[steps_start..node.steps_end] {
                world = match step {
                    CompiledStep::Fixed(run) => world * *run,
                    CompiledStep::Driven(drive) => DriveValue::of(drive, pose, self.angle_unit).after(world),
                };
            }
            worlds[index] = world;
            steps_start = node.steps_end;
        }
        Ok(())
    }

    /// [`flatten`](Self::flatten) into a new list.
    pub(crate) fn worlds(&self, pose: &[f64], root: DAffine3) -> Vec<DAffine3> {
        let mut worlds = vec![DAffine3::IDENTITY; self.nodes.len()];
        self.flatten(pose, root, &mut worlds);
        worlds
    }
}
