//! Samples and flattens one block of figures at a time.
//!
//! Everything here is inlined, so that it is compiled once for each SIMD level. For that reason the vector code
//! has no closures, which would be compiled without the level's instructions.

use bytemuck::Zeroable;
use fearless_simd::f32x4;
use fearless_simd::prelude::*;
use glam::DAffine3;

use super::matrices::{BLOCK, CacheLine};
use super::operands::Operands;
use super::plan::{Op, Plan};
use super::spline::Spline;
use super::{Figure, WorldMatrices};

/// Four numbers for each figure of a block.
type Quads = [[f32; 4]; BLOCK];
/// The top three rows of one matrix in each lane.
type Matrix<S> = [[<S as Simd>::f32s; 4]; 3];

pub(super) struct Scratch {
    values: Vec<CacheLine>,
    /// Twelve lines for each saved matrix.
    slots: Vec<CacheLine>,
    pose: Vec<f64>,
}

impl Scratch {
    pub fn new(operands: &Operands, plan: &Plan) -> Self {
        Self {
            values: vec![CacheLine::zeroed(); operands.list.len() * 4],
            slots: vec![CacheLine::zeroed(); plan.slots * 12],
            pose: operands.first_pose(&plan.edits),
        }
    }
}

pub(super) struct Job<'a> {
    pub operands: &'a Operands,
    pub spline: &'a Spline,
    pub plan: &'a Plan,
    pub root: DAffine3,
}

impl Job<'_> {
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, figures: &[Figure], scratch: &mut Scratch, out: &mut [[f32; 4]]) {
        let values: &mut [Quads] = bytemuck::cast_slice_mut(&mut scratch.values);
        let slots: &mut [[[f32; BLOCK]; 12]] = bytemuck::cast_slice_mut(&mut scratch.slots);
        let out: &mut [[Quads; 3]] = bytemuck::cast_slice_mut(out);
        let root = WorldMatrices::rows_of(self.root);
        let mut piece = 0;
        for (block, out) in figures.chunks(BLOCK).zip(out.chunks_exact_mut(self.operands.rig.nodes().len())) {
            for (lane, figure) in block.iter().enumerate() {
                if !self.spline.is_empty() {
                    let (cubics, t) = self.spline.at(figure.time, &mut piece);
                    sample(simd, cubics, t, lane, values);
                }
                for &number in &self.plan.direct {
                    let operand = &self.operands.list[number];
                    let value = self.operands.value(operand, figure.time, &self.plan.edits, &mut scratch.pose);
                    values[number][lane] = value.as_vec4().into();
                }
            }
            for first in (0..block.len()).step_by(S::f32s::LEN) {
                for row in 0..3 {
                    for column in 0..4 {
                        slots[0][row * 4 + column] = [root[row][column]; BLOCK];
                    }
                    for (entry, figure) in slots[0][row * 4 + 3].iter_mut().zip(&block[first..]) {
                        *entry += figure.offset[row];
                    }
                }
                flatten(simd, &self.plan.ops, values, slots, first, out);
            }
        }
    }
}

#[inline(always)]
fn sample<S: Simd>(simd: S, cubics: &[super::spline::Cubic], t: f32, lane: usize, values: &mut [Quads]) {
    let t = f32x4::splat(simd, t);
    for (cubic, value) in cubics.iter().zip(values) {
        let mut sum = f32x4::load_array_ref(simd, &cubic[3]);
        for power in (0..3).rev() {
            sum = sum.mul_add(t, f32x4::load_array_ref(simd, &cubic[power]));
        }
        sum.store_array(&mut value[lane % BLOCK]);
    }
}

/// Runs the plan for the figures of the block from `first` on, one a lane.
#[inline(always)]
fn flatten<S: Simd>(
    simd: S,
    ops: &[Op],
    values: &[Quads],
    slots: &mut [[[f32; BLOCK]; 12]],
    first: usize,
    out: &mut [[Quads; 3]],
) {
    let lanes = S::f32s::LEN;
    let first = first.min(BLOCK - lanes);
    let zero = S::f32s::splat(simd, 0.0);
    let mut m: Matrix<S> = [[zero; 4]; 3];
    let mut out = out.iter_mut();
    for op in ops {
        match *op {
            Op::Load(slot) => {
                for (entry, saved) in m.as_flattened_mut().iter_mut().zip(&slots[slot]) {
                    *entry = S::f32s::from_slice(simd, &saved[..lanes]);
                }
            }
            Op::Save(slot) => {
                for (entry, saved) in m.as_flattened().iter().zip(&mut slots[slot]) {
                    entry.store_slice(&mut saved[..lanes]);
                }
            }
            Op::Shift(offset) => shift::<S>(&mut m, splat3(simd, offset)),
            Op::Multiply([a, b, c]) => {
                shift::<S>(&mut m, splat3(simd, [a[3], b[3], c[3]]));
                let x = splat3(simd, [a[0], b[0], c[0]]);
                let y = splat3(simd, [a[1], b[1], c[1]]);
                let z = splat3(simd, [a[2], b[2], c[2]]);
                multiply::<S>(&mut m, [x, y, z]);
            }
            Op::Turn(operand) => {
                multiply::<S>(&mut m, rotation_columns(simd, load_quads(simd, &values[operand][first..first + lanes])));
            }
            Op::Move(operand) => {
                let [x, y, z, _] = load_quads(simd, &values[operand][first..first + lanes]);
                shift::<S>(&mut m, [x, y, z]);
            }
            Op::Stretch(operand) => {
                let [x, y, z, _] = load_quads(simd, &values[operand][first..first + lanes]);
                for row in &mut m {
                    *row = [row[0] * x, row[1] * y, row[2] * z, row[3]];
                }
            }
            Op::Emit => {
                let Some(rows) = out.next() else { return };
                for (row, quads) in m.iter().zip(rows) {
                    store_quads::<S>(*row, &mut quads[first..first + lanes]);
                }
            }
        }
    }
}

#[inline(always)]
fn splat3<S: Simd>(simd: S, [x, y, z]: [f32; 3]) -> [S::f32s; 3] {
    [S::f32s::splat(simd, x), S::f32s::splat(simd, y), S::f32s::splat(simd, z)]
}

#[inline(always)]
fn shift<S: Simd>(m: &mut Matrix<S>, [x, y, z]: [S::f32s; 3]) {
    for row in m {
        row[3] = row[0].mul_add(x, row[1].mul_add(y, row[2].mul_add(z, row[3])));
    }
}

/// Multiplies on the right by the 3×3 matrix with these columns.
#[inline(always)]
fn multiply<S: Simd>(m: &mut Matrix<S>, columns: [[S::f32s; 3]; 3]) {
    for row in m {
        let [a, b, c, _] = *row;
        for (entry, [x, y, z]) in row.iter_mut().zip(columns) {
            *entry = a.mul_add(x, b.mul_add(y, c * z));
        }
    }
}

/// The matrix of a quaternion, with its normalisation folded in.
#[inline(always)]
fn rotation_columns<S: Simd>(simd: S, [x, y, z, w]: [S::f32s; 4]) -> [[S::f32s; 3]; 3] {
    let one = S::f32s::splat(simd, 1.0);
    let scale = S::f32s::splat(simd, 2.0) / (x.mul_add(x, y * y) + z.mul_add(z, w * w));
    let (sx, sy, sz) = (x * scale, y * scale, z * scale);
    let (xx, yy, zz) = (x * sx, y * sy, z * sz);
    let (wx, wy, wz) = (w * sx, w * sy, w * sz);
    [
        [one - yy - zz, x.mul_add(sy, wz), x.mul_sub(sz, wy)],
        [x.mul_sub(sy, wz), one - xx - zz, y.mul_add(sz, wx)],
        [x.mul_add(sz, wy), y.mul_sub(sz, wx), one - xx - yy],
    ]
}

/// One quad a lane becomes one vector a component.
#[inline(always)]
fn load_quads<S: Simd>(simd: S, quads: &[[f32; 4]]) -> [S::f32s; 4] {
    let (numbers, n) = (quads.as_flattened(), S::f32s::LEN);
    let (xz_low, yw_low) =
        S::f32s::from_slice(simd, &numbers[..n]).deinterleave(S::f32s::from_slice(simd, &numbers[n..2 * n]));
    let (xz_high, yw_high) =
        S::f32s::from_slice(simd, &numbers[2 * n..3 * n]).deinterleave(S::f32s::from_slice(simd, &numbers[3 * n..]));
    let ((x, z), (y, w)) = (xz_low.deinterleave(xz_high), yw_low.deinterleave(yw_high));
    [x, y, z, w]
}

/// The inverse of [`load_quads`].
#[inline(always)]
fn store_quads<S: Simd>([x, y, z, w]: [S::f32s; 4], quads: &mut [[f32; 4]]) {
    let ((xz_low, xz_high), (yw_low, yw_high)) = (x.interleave(z), y.interleave(w));
    let ((a, b), (c, d)) = (xz_low.interleave(yw_low), xz_high.interleave(yw_high));
    for (vector, numbers) in [a, b, c, d].iter().zip(quads.as_flattened_mut().chunks_exact_mut(S::f32s::LEN)) {
        vector.store_slice(numbers);
    }
}
