//! The world matrices of many poses that no clip gives, with the SIMD lanes across the poses.

use std::sync::Arc;

use bytemuck::Zeroable;
use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use glam::{DAffine3, DVec3};
use rayon::prelude::*;

use super::kernel::{BlockOutput, Gathered, Quads, Scratch, flatten, start_at};
use super::lanes::{axis_rotation, euler_rotation, load_quads, store_quads};
use super::matrices::{BLOCK, Extents};
use super::operands::Operands;
use super::plan::Plan;
use super::spline::Spline;
use super::{MOST_NODES_IN_LANES, SimdLevel, WorldMatrices};
use crate::Result;
use crate::error::bail;
use crate::eval::CompiledRig;
use crate::eval::sample::finish_pose;
use crate::rig::{Drive, Edits, Rig};

/// A matrix as its four rows.
type Rows = [[f32; 4]; 4];

const LAST_ROW: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

/// A rig, prepared for giving the matrices of many poses at once in 32-bit floats.
pub struct PoseBatch {
    operands: Operands,
    plan: Plan,
    /// The instructions to use, which start as the best.
    pub level: SimdLevel,
}

impl PoseBatch {
    /// With fewer matrices than this for each, more threads do not pay, and [`flatten`](Self::flatten) uses none.
    pub const FEWEST_MATRICES_PER_THREAD: usize = 50_000;

    /// Takes about as long as flattening a few poses.
    pub fn new(rig: Arc<Rig>) -> Self {
        let operands = Operands::of_every_step(rig);
        let plan = Plan::new(&operands, &Spline::default(), &Edits::new());
        Self { operands, plan, level: SimdLevel::best() }
    }

    /// For each pose in turn, writes the four rows of each node's matrix, in the file's own axes and units.
    ///
    /// `poses` has one number for each joint of each pose. Those of joints that follow others are not read.
    ///
    /// # Errors
    ///
    /// Unless `poses` and `out` are for the same whole number of poses.
    pub fn flatten(&self, poses: &[f64], out: &mut [Rows]) -> Result<()> {
        let (joints, nodes) = (self.operands.rig.joints().len(), self.operands.rig.nodes().len());
        let count = out.len() / nodes;
        if count * nodes != out.len() || count.checked_mul(joints) != Some(poses.len()) {
            let (values, matrices) = (poses.len(), out.len());
            bail!(
                "{values} values and {matrices} matrices are not for the same poses of {joints} joints and {nodes} nodes"
            );
        }
        let threads = out.len() / Self::FEWEST_MATRICES_PER_THREAD;
        if threads <= 1 {
            self.flatten_share(poses, out);
            return Ok(());
        }
        let per_thread = count.div_ceil(threads.min(rayon::current_num_threads())).next_multiple_of(BLOCK);
        let shares = out.par_chunks_mut(per_thread * nodes).enumerate();
        shares.for_each(|(share, out)| self.flatten_share(&poses[share * per_thread * joints..], out));
        Ok(())
    }

    fn flatten_share(&self, poses: &[f64], out: &mut [Rows]) {
        let rig = &self.operands.rig;
        if rig.nodes().len() <= MOST_NODES_IN_LANES {
            dispatch!(self.level.level, simd => self.run(simd, poses, out));
            return;
        }
        let (compiled, joints) = (CompiledRig::new(rig), rig.joints().len());
        for (index, out) in out.chunks_mut(rig.nodes().len()).enumerate() {
            let mut pose = poses[index * joints..][..joints].to_vec();
            finish_pose(rig, &Edits::new(), &mut pose);
            for (matrix, world) in out.iter_mut().zip(compiled.worlds(&pose, DAffine3::IDENTITY)) {
                let [x, y, z] = WorldMatrices::rows_of(world);
                *matrix = [x, y, z, LAST_ROW];
            }
        }
    }

    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, poses: &[f64], out: &mut [Rows]) {
        let rig = &*self.operands.rig;
        let (joints, nodes) = (rig.joints().len(), rig.nodes().len());
        let mut scratch = Scratch::new(&self.operands, &self.plan);
        let (values, slots, _) = scratch.parts();
        let mut block_poses = vec![0.0; BLOCK * joints];
        let mut matrices = vec![[Quads::zeroed(); 3]; nodes];
        let mut extents = Extents::zeroed();
        start_at(&mut slots[0], WorldMatrices::rows_of(DAffine3::IDENTITY));
        for (block, out) in out.chunks_mut(BLOCK * nodes).enumerate() {
            let count = out.len() / nodes;
            block_poses[..count * joints].copy_from_slice(&poses[block * BLOCK * joints..][..count * joints]);
            if !rig.followers().is_empty() {
                for pose in block_poses.chunks_mut(joints) {
                    finish_pose(rig, &self.plan.edits, pose);
                }
            }
            for (operand, quads) in self.operands.list.iter().zip(&mut *values) {
                self.gather(operand.drive, &block_poses, quads);
                turn_into_quaternions(simd, operand.drive, quads);
            }
            for first in (0..count).step_by(S::f32s::LEN) {
                let output = BlockOutput { out: &mut matrices, extents: &mut extents, first };
                flatten::<S, false>(simd, &self.plan.ops, &Gathered { simd, values, first }, slots, output);
            }
            for (lane, out) in out.chunks_exact_mut(nodes).enumerate().take(BLOCK) {
                for (matrix, [x, y, z]) in out.iter_mut().zip(&matrices) {
                    *matrix = [x[lane], y[lane], z[lane], LAST_ROW];
                }
            }
        }
    }

    /// Writes a step's numbers for each pose of a block: its vector, or its angles in degrees.
    #[inline(always)]
    fn gather(&self, drive: Drive, poses: &[f64], quads: &mut Quads) {
        let rig = &*self.operands.rig;
        let degrees = rig.angle_unit().to_degrees(1.0);
        for (quad, pose) in quads.iter_mut().zip(poses.chunks_exact(rig.joints().len())) {
            let numbers = match drive {
                Drive::Hinge { joint, .. } => DVec3::new(pose[joint] * degrees, 0.0, 0.0),
                Drive::Ball { first, .. } => DVec3::from_slice(&pose[first..]) * degrees,
                Drive::Slide { joint, axis } => axis * pose[joint],
                Drive::Position { first } => DVec3::from_slice(&pose[first..]),
                Drive::Stretch { first, inverse } => Drive::stretch_factors(pose, first, inverse),
            };
            *quad = numbers.as_vec3().extend(0.0).into();
        }
    }
}

#[inline(always)]
fn turn_into_quaternions<S: Simd>(simd: S, drive: Drive, quads: &mut Quads) {
    for quads in quads.chunks_exact_mut(S::f32s::LEN) {
        let rotations = match drive {
            Drive::Hinge { axis, .. } => axis_rotation(simd, axis.as_vec3().into(), load_quads(simd, quads)[0]),
            Drive::Ball { order, .. } => euler_rotation(simd, order, load_quads(simd, quads)),
            Drive::Slide { .. } | Drive::Position { .. } | Drive::Stretch { .. } => return,
        };
        store_quads::<S, false>(rotations, quads);
    }
}
