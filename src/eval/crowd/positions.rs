//! Where every node is at many times of one clip, with the SIMD lanes across those times.

use std::sync::Arc;

use bytemuck::Zeroable;
use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use glam::DAffine3;
use rayon::prelude::*;

use super::kernel::{BlockOutput, Gathered, Quads, Scratch, flatten, start_at};
use super::lanes::{euler_rotation, load_quads, store_quads};
use super::matrices::{BLOCK, Extents};
use super::operands::{Operand, Operands};
use super::plan::Plan;
use super::spline::Spline;
use super::{MOST_NODES_IN_LANES, SimdLevel, WorldMatrices};
use crate::Result;
use crate::eval::checks::{check_clip, check_edits, check_room};
use crate::eval::{CompiledRig, Moment, pose_at};
use crate::math::EulerOrder;
use crate::rig::{Clip, Drive, Edits, Rig, Track};

/// An operand that can be read straight from three columns of the clip's table.
#[derive(Clone, Copy)]
struct TableOperand {
    columns: [usize; 3],
    /// With an order they are Euler angles, and without one they are a position.
    order: Option<EulerOrder>,
}

impl TableOperand {
    fn of(operand: &Operand, clip: &Clip, edits: &Edits) -> Option<Self> {
        if operand.leaders.iter().any(|joint| edits.contains_key(joint)) {
            return None;
        }
        let column = |index: usize| match clip.tracks[*operand.tracks.get(index)?] {
            Track::Column { joint, column, .. } if joint == operand.drive.joints().start + index => Some(column),
            _ => None,
        };
        match (operand.drive, &clip.tracks[operand.tracks[0]]) {
            (Drive::Ball { first, .. }, &Track::Euler { first: track_first, order, columns })
                if first == track_first =>
            {
                Some(Self { columns, order: Some(order) })
            }
            (Drive::Position { .. }, _) => Some(Self { columns: [column(0)?, column(1)?, column(2)?], order: None }),
            _ => None,
        }
    }
}

/// A rig and a clip, prepared for giving the position of every node at many times, on all cores.
pub struct Positions {
    operands: Operands,
    plan: Plan,
    /// For each operand.
    table_operands: Vec<Option<TableOperand>>,
    /// The instructions to use, which start as the best.
    pub level: SimdLevel,
}

impl Positions {
    /// With no clip, every time gives the rest pose. `edits` override the clip throughout.
    ///
    /// # Errors
    ///
    /// If the clip is for another rig, or an edit is of a joint that does not exist.
    pub fn new(rig: Arc<Rig>, clip: Option<Arc<Clip>>, edits: &Edits) -> Result<Self> {
        check_clip(&rig, clip.as_deref())?;
        check_edits(&rig, edits)?;
        let operands = Operands::new(rig, clip);
        let table_operands =
            operands.list.iter().map(|operand| TableOperand::of(operand, operands.clip.as_ref()?, edits)).collect();
        let plan = Plan::new(&operands, &Spline::default(), edits);
        Ok(Self { operands, plan, table_operands, level: SimdLevel::best() })
    }

    /// Writes each node's position for each of `times`, in seconds, in turn. They are in the file's own axes and units.
    ///
    /// # Errors
    ///
    /// Unless `out` has room for every node at every time. What it has beyond that is left alone.
    pub fn at(&self, times: &[f64], out: &mut [[f32; 3]]) -> Result<()> {
        let nodes = self.operands.rig.nodes().len();
        let needed = times.len().saturating_mul(nodes);
        check_room(out.len(), needed, "positions")?;
        let out = &mut out[..needed];
        if nodes > MOST_NODES_IN_LANES {
            self.run_without_lanes(times, out);
        } else {
            let per_thread = times.len().div_ceil(rayon::current_num_threads()).next_multiple_of(BLOCK).max(BLOCK);
            let shares = times.par_chunks(per_thread).zip(out.par_chunks_mut(per_thread * nodes));
            shares.for_each(|(times, out)| dispatch!(self.level.level, simd => self.run(simd, times, out)));
        }
        Ok(())
    }

    fn run_without_lanes(&self, times: &[f64], out: &mut [[f32; 3]]) {
        let rig = &self.operands.rig;
        let compiled = CompiledRig::new(rig);
        times.par_iter().zip(out.par_chunks_mut(rig.nodes().len())).for_each(|(&time, out)| {
            let moment = self.operands.clip.as_deref().map(|clip| Moment { clip, time });
            let worlds = compiled.worlds(&pose_at(rig, moment, &self.plan.edits), DAffine3::IDENTITY);
            for (position, world) in out.iter_mut().zip(worlds) {
                *position = world.translation.as_vec3().into();
            }
        });
    }

    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, times: &[f64], out: &mut [[f32; 3]]) {
        let nodes = self.operands.rig.nodes().len();
        let mut scratch = Scratch::new(&self.operands, &self.plan);
        let (values, slots, pose) = scratch.parts();
        let mut matrices = vec![[Quads::zeroed(); 3]; nodes];
        let mut extents = Extents::zeroed();
        start_at(&mut slots[0], WorldMatrices::rows_of(DAffine3::IDENTITY));
        for (block, out) in times.chunks(BLOCK).zip(out.chunks_mut(BLOCK * nodes)) {
            self.sample(simd, block, values, pose);
            for first in (0..block.len()).step_by(S::f32s::LEN) {
                let output = BlockOutput { out: &mut matrices, extents: &mut extents, first };
                flatten::<S, false>(simd, &self.plan.ops, &Gathered { simd, values, first }, slots, output);
            }
            for (lane, out) in out.chunks_exact_mut(nodes).enumerate() {
                for (position, [x, y, z]) in out.iter_mut().zip(&matrices) {
                    *position = [x[lane][3], y[lane][3], z[lane][3]];
                }
            }
        }
    }

    /// Writes the value of each operand at each time of one block.
    #[inline(always)]
    fn sample<S: Simd>(&self, simd: S, times: &[f64], values: &mut [Quads], pose: &mut [f64]) {
        let Some(clip) = self.operands.clip.as_deref() else { return };
        let rows: Option<Vec<&[f32]>> = times.iter().map(|&time| row_at(clip, time)).collect();
        for &number in &self.plan.sampled_directly {
            let (Some(TableOperand { columns: [x, y, z], order }), Some(rows)) = (self.table_operands[number], &rows)
            else {
                let operand = &self.operands.list[number];
                for (value, &time) in values[number].iter_mut().zip(times) {
                    *value = self.operands.value(operand, time, &self.plan.edits, pose).as_vec4().into();
                }
                continue;
            };
            for (value, row) in values[number].iter_mut().zip(rows) {
                *value = [row[x], row[y], row[z], 0.0];
            }
            if let Some(order) = order {
                for quads in values[number].chunks_exact_mut(S::f32s::LEN) {
                    store_quads::<S, false>(euler_rotation(simd, order, load_quads(simd, quads)), quads);
                }
            }
        }
    }
}

/// The clip's table from the row of `time` on, or `None` if the time is between two rows.
#[inline]
fn row_at(clip: &Clip, time: f64) -> Option<&[f32]> {
    let ([row, _], fraction) = Moment { clip, time }.rows();
    if fraction == 0.0 { clip.table.values.get(row * clip.table.columns..) } else { None }
}
