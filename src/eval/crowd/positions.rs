//! Where every node is at many times of one clip, with the SIMD lanes across those times.

use std::sync::Arc;

use bytemuck::Zeroable;
use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use glam::DAffine3;
use rayon::prelude::*;

use super::kernel::{Gathered, Quads, Scratch, Sink, flatten, start_at};
use super::lanes::{euler_rotation, load_quads, store_quads};
use super::matrices::{BLOCK, Extents};
use super::operands::{Operand, Operands};
use super::plan::Plan;
use super::spline::Spline;
use super::{SimdLevel, WorldMatrices};
use crate::eval::{CompiledRig, Moment, pose_at};
use crate::math::EulerOrder;
use crate::rig::{Clip, Drive, Edits, Rig, Track};

/// A larger rig would fill the caches with one block, and a deep one would gather rounding in 32 bits.
const MOST_NODES_IN_LANES: usize = 2_000;

/// An operand that is three columns of the clip's table: a position, or Euler angles in this order.
type Columns = ([usize; 3], Option<EulerOrder>);

pub struct Positions {
    operands: Operands,
    plan: Plan,
    /// For each operand.
    columns: Vec<Option<Columns>>,
    pub level: SimdLevel,
}

fn columns(operand: &Operand, clip: &Clip, edits: &Edits) -> Option<Columns> {
    let column = |index: usize| match clip.tracks[*operand.tracks.get(index)?] {
        Track::Column { joint, column, .. } if joint == operand.drive.joints().start + index => Some(column),
        _ => None,
    };
    match (operand.drive, &clip.tracks[operand.tracks[0]]) {
        _ if operand.sources.iter().any(|joint| edits.contains_key(joint)) => None,
        (Drive::Ball { first, .. }, &Track::Euler { first: own, order, columns }) if first == own => {
            Some((columns, Some(order)))
        }
        (Drive::Position { .. }, _) => Some(([column(0)?, column(1)?, column(2)?], None)),
        _ => None,
    }
}

impl Positions {
    pub fn new(rig: Arc<Rig>, clip: Option<Arc<Clip>>, edits: &Edits) -> Self {
        let operands = Operands::new(rig, clip);
        let columns = operands.list.iter().map(|operand| columns(operand, operands.clip.as_ref()?, edits)).collect();
        Self { plan: Plan::new(&operands, &Spline::default(), edits), columns, operands, level: SimdLevel::best() }
    }

    /// Writes each node's position for each time in turn, in the file's own axes and units.
    pub fn at(&self, times: &[f64], out: &mut [[f32; 3]]) {
        let (rig, nodes) = (&self.operands.rig, self.operands.rig.nodes().len());
        if nodes <= MOST_NODES_IN_LANES {
            let share = times.len().div_ceil(rayon::current_num_threads()).next_multiple_of(BLOCK).max(BLOCK);
            let run = |(times, out)| dispatch!(self.level.level, simd => self.run(simd, times, out));
            return times.par_chunks(share).zip(out.par_chunks_mut(share * nodes)).for_each(run);
        }
        let compiled = CompiledRig::new(rig);
        times.par_iter().zip(out.par_chunks_mut(nodes)).for_each(|(&time, out)| {
            let pose = pose_at(rig, self.operands.clip.as_deref().map(|clip| Moment { clip, time }), &self.plan.edits);
            let worlds = compiled.worlds(&pose, DAffine3::IDENTITY);
            out.iter_mut().zip(worlds).for_each(|(place, world)| *place = world.translation.as_vec3().into());
        });
    }

    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, times: &[f64], out: &mut [[f32; 3]]) {
        let (nodes, mut scratch) = (self.operands.rig.nodes().len(), Scratch::new(&self.operands, &self.plan));
        let (values, slots, pose) = scratch.parts();
        let (mut matrices, mut extents) = (vec![[Quads::zeroed(); 3]; nodes], Extents::zeroed());
        start_at(&mut slots[0], WorldMatrices::rows_of(DAffine3::IDENTITY));
        for (block, out) in times.chunks(BLOCK).zip(out.chunks_mut(BLOCK * nodes)) {
            self.sample(simd, block, values, pose);
            for first in (0..block.len()).step_by(S::f32s::LEN) {
                let sink = Sink { out: &mut matrices, extents: &mut extents, first };
                flatten::<S, false>(simd, &self.plan.ops, &Gathered { simd, values, first }, slots, sink);
            }
            for (lane, out) in out.chunks_exact_mut(nodes).enumerate() {
                for (place, [x, y, z]) in out.iter_mut().zip(&matrices) {
                    *place = [x[lane][3], y[lane][3], z[lane][3]];
                }
            }
        }
    }

    #[inline(always)]
    fn sample<S: Simd>(&self, simd: S, times: &[f64], values: &mut [Quads], pose: &mut [f64]) {
        let Some(clip) = self.operands.clip.as_deref() else { return };
        // The table's own numbers serve only for times that fall on its rows.
        let row = |&time: &f64| {
            let ([row, _], fraction) = Moment { clip, time }.rows();
            clip.table.values.get(row * clip.table.columns..).filter(|_| fraction == 0.0)
        };
        let rows: Option<Vec<&[f32]>> = times.iter().map(row).collect();
        for &number in &self.plan.direct {
            let (Some(([x, y, z], order)), Some(rows)) = (self.columns[number], &rows) else {
                for (value, &time) in values[number].iter_mut().zip(times) {
                    *value =
                        self.operands.value(&self.operands.list[number], time, &self.plan.edits, pose).as_vec4().into();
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
