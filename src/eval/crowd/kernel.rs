//! Samples and flattens one block of figures at a time. It is inlined, as `lanes` is.

use bytemuck::Zeroable;
use fearless_simd::f32x4;
use fearless_simd::prelude::*;
use glam::DAffine3;

use super::lanes::{
    Matrix, finish_streams, lane_of, load_quads, member_in, multiply, prefetch, prepare_page_after, rotation_columns,
    shift, splat3, store_quads,
};
use super::matrices::{BLOCK, CacheLine, Extents};
use super::operands::Operands;
use super::plan::{MatrixOp, Op, Plan};
use super::spline::{Cubic, Spline};
use super::{CrowdMember, WorldMatrices};

/// Four numbers for each figure of a block.
pub(super) type Quads = [[f32; 4]; BLOCK];
/// The twelve entries of a matrix, each for every lane.
type SavedMatrix = [[f32; BLOCK]; 12];

/// One thread's working memory.
pub(super) struct Scratch {
    /// Four lines for each operand.
    values: Vec<CacheLine>,
    /// Twelve lines for each saved matrix.
    slots: Vec<CacheLine>,
    /// For the operands that are sampled directly.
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

    /// The operands' values, the saved matrices and the pose.
    #[inline(always)]
    pub fn parts(&mut self) -> (&mut [Quads], &mut [SavedMatrix], &mut [f64]) {
        (bytemuck::cast_slice_mut(&mut self.values), bytemuck::cast_slice_mut(&mut self.slots), &mut self.pose)
    }
}

/// Where the kernel gets each operand's four numbers.
pub(super) trait OperandSource<S: Simd> {
    fn get(&self, operand: usize) -> [S::f32s; 4];
}

/// Values that were worked out one lane at a time.
pub(super) struct Gathered<'a, S> {
    pub simd: S,
    pub values: &'a [Quads],
    pub first: usize,
}

impl<S: Simd> OperandSource<S> for Gathered<'_, S> {
    #[inline(always)]
    fn get(&self, operand: usize) -> [S::f32s; 4] {
        load_quads(self.simd, &self.values[operand][self.first..self.first + S::f32s::LEN])
    }
}

/// Figures near in time share a piece of the spline, whose cubics can then be evaluated for all lanes at once.
struct SharedPieces<'a, S: Simd> {
    simd: S,
    /// How far each lane is through its piece, from 0 to 1.
    t: S::f32s,
    /// Each piece, with the lanes of the figures from its first on.
    pieces: &'a [(&'a [Cubic], S::mask32s)],
}

impl<S: Simd> SharedPieces<'_, S> {
    #[inline(always)]
    fn component(&self, cubic: &Cubic, index: usize) -> S::f32s {
        let mut sum = S::f32s::splat(self.simd, cubic[3][index]);
        for terms in cubic[..3].iter().rev() {
            sum = sum.mul_add(self.t, S::f32s::splat(self.simd, terms[index]));
        }
        sum
    }
}

impl<S: Simd> OperandSource<S> for SharedPieces<'_, S> {
    #[inline(always)]
    fn get(&self, operand: usize) -> [S::f32s; 4] {
        let cubic = &self.pieces[0].0[operand];
        // The next figures will need about as many pieces, which drawing has pushed out of the caches.
        let next_piece = self.pieces[self.pieces.len() - 1].0.as_ptr_range().end;
        for line in 0..self.pieces.len() {
            prefetch(next_piece.wrapping_add(operand * self.pieces.len() + line));
        }
        let mut value =
            [self.component(cubic, 0), self.component(cubic, 1), self.component(cubic, 2), self.component(cubic, 3)];
        for (cubics, lanes) in &self.pieces[1..] {
            for (index, part) in value.iter_mut().enumerate() {
                *part = lanes.select(self.component(&cubics[operand], index), *part);
            }
        }
        value
    }
}

pub(super) struct Kernel<'a> {
    pub operands: &'a Operands,
    pub spline: &'a Spline,
    pub plan: &'a Plan,
    pub root: DAffine3,
}

/// With more pieces than this among its lanes, a vector is faster to gather.
const MOST_SHARED_PIECES: usize = 3;

impl Kernel<'_> {
    /// Poses `members`, a *group* of one vector's width at a time. See [`store_quads`] for `STREAMS`.
    #[inline(always)]
    pub fn run<S: Simd, const STREAMS: bool>(
        &self,
        simd: S,
        members: &[CrowdMember],
        scratch: &mut Scratch,
        out: &mut [[f32; 4]],
        extents: &mut [Extents],
    ) {
        let (values, slots, pose) = scratch.parts();
        let out: &mut [[Quads; 3]] = bytemuck::cast_slice_mut(out);
        let root = WorldMatrices::rows_of(self.root);
        let lanes = S::f32s::LEN;
        let mut piece = 0;
        let index_in_lane = S::f32s::from_fn(simd, |lane| member_in::<S>(lane) as f32);
        let outs = out.chunks_exact_mut(self.operands.rig.nodes().len());
        for ((block, out), extents) in members.chunks(BLOCK).zip(outs).zip(extents) {
            for (first, group) in (0..).step_by(lanes).zip(block.chunks(lanes)) {
                // Find each member's root matrix and its piece of the spline, and list the first few distinct pieces.
                start_at(&mut slots[0], root);
                let mut t = [0.0; BLOCK];
                let mut piece_count = 0;
                let mut cubics: [&[Cubic]; BLOCK] = [&[]; BLOCK];
                let mut pieces = [(cubics[0], index_in_lane.simd_ge(0.0)); MOST_SHARED_PIECES + 1];
                for (index, member) in group.iter().enumerate() {
                    let lane = lane_of::<S>(index);
                    for row in 0..3 {
                        slots[0][row * 4 + 3][lane] += member.offset[row];
                    }
                    if self.spline.is_empty() {
                        continue;
                    }
                    (cubics[index], t[lane]) = self.spline.at(member.time, &mut piece);
                    if piece_count <= MOST_SHARED_PIECES
                        && (index == 0 || cubics[index].as_ptr() != cubics[index - 1].as_ptr())
                    {
                        pieces[piece_count] = (cubics[index], index_in_lane.simd_ge(index as f32));
                        piece_count += 1;
                    }
                }
                // With few pieces, their cubics are evaluated for all lanes at once.
                let output = BlockOutput { out, extents, first };
                if self.plan.sampled_directly.is_empty()
                    && (1..=MOST_SHARED_PIECES.min(lanes / 4)).contains(&piece_count)
                {
                    let source = SharedPieces {
                        simd,
                        t: S::f32s::from_slice(simd, &t[..lanes]),
                        pieces: &pieces[..piece_count],
                    };
                    flatten::<S, STREAMS>(simd, &self.plan.ops, &source, slots, output);
                    continue;
                }
                // Otherwise each member's values are worked out alone, and then gathered into vectors.
                for (index, member) in group.iter().enumerate() {
                    sample(simd, cubics[index], t[lane_of::<S>(index)], first + index, values);
                    for &number in &self.plan.sampled_directly {
                        let value =
                            self.operands.value(&self.operands.list[number], member.time, &self.plan.edits, pose);
                        values[number][first + index] = value.as_vec4().into();
                    }
                }
                flatten::<S, STREAMS>(simd, &self.plan.ops, &Gathered { simd, values, first }, slots, output);
            }
        }
        finish_streams();
    }
}

/// Puts the same matrix in every lane.
#[inline(always)]
pub(super) fn start_at(slot: &mut SavedMatrix, rows: [[f32; 4]; 3]) {
    for (entry, &number) in slot.iter_mut().zip(rows.as_flattened()) {
        *entry = [number; BLOCK];
    }
}

/// Evaluates one member's cubics, with the four numbers of an operand in one vector.
#[inline(always)]
fn sample<S: Simd>(simd: S, cubics: &[Cubic], t: f32, lane: usize, values: &mut [Quads]) {
    let t = f32x4::splat(simd, t);
    for (cubic, value) in cubics.iter().zip(values) {
        let mut sum = f32x4::load_array_ref(simd, &cubic[3]);
        for power in (0..3).rev() {
            sum = sum.mul_add(t, f32x4::load_array_ref(simd, &cubic[power]));
        }
        sum.store_array(&mut value[lane % BLOCK]);
    }
}

/// A block's matrices, of which the lanes from `first` on are written.
pub(super) struct BlockOutput<'a> {
    pub out: &'a mut [[Quads; 3]],
    pub extents: &'a mut Extents,
    pub first: usize,
}

/// Runs the plan for one figure in each lane.
#[inline(always)]
pub(super) fn flatten<S: Simd, const STREAMS: bool>(
    simd: S,
    ops: &[Op],
    source: &impl OperandSource<S>,
    slots: &mut [SavedMatrix],
    output: BlockOutput,
) {
    let lanes = S::f32s::LEN;
    // It is never more than this. Saying so lets the compiler drop the bounds checks below.
    let first = output.first.min(BLOCK - lanes);
    let mut m: Matrix<S> = [[S::f32s::splat(simd, 0.0); 4]; 3];
    let mut low = splat3(simd, [f32::MAX; 3]);
    let mut high = splat3(simd, [f32::MIN; 3]);
    let mut out = output.out.iter_mut();
    for op in ops {
        let is_in_extents = match *op {
            Op::Joint { offset, turn, is_in_extents } => {
                shift::<S>(&mut m, splat3(simd, offset));
                multiply::<S>(&mut m, rotation_columns(simd, source.get(turn)));
                is_in_extents
            }
            Op::Emit { is_in_extents } => is_in_extents,
            Op::Matrix(op) => {
                apply(simd, op, &mut m, source, slots);
                continue;
            }
        };
        let Some(rows) = out.next() else { break };
        if STREAMS {
            prepare_page_after(rows.as_ptr());
        }
        for row in 0..3 {
            if is_in_extents {
                low[row] = low[row].min(m[row][3]);
                high[row] = high[row].max(m[row][3]);
            }
            store_quads::<S, STREAMS>(m[row], &mut rows[row][first..first + lanes]);
        }
    }
    for row in 0..3 {
        for lane in 0..lanes {
            output.extents.low[row][first + member_in::<S>(lane)] = low[row].as_slice()[lane];
            output.extents.high[row][first + member_in::<S>(lane)] = high[row].as_slice()[lane];
        }
    }
}

#[inline(always)]
fn apply<S: Simd>(simd: S, op: MatrixOp, m: &mut Matrix<S>, source: &impl OperandSource<S>, slots: &mut [SavedMatrix]) {
    let lanes = S::f32s::LEN;
    match op {
        MatrixOp::Load(slot) => {
            for (entry, saved) in m.as_flattened_mut().iter_mut().zip(&slots[slot]) {
                *entry = S::f32s::from_slice(simd, &saved[..lanes]);
            }
        }
        MatrixOp::Save(slot) => {
            for (entry, saved) in m.as_flattened().iter().zip(&mut slots[slot]) {
                entry.store_slice(&mut saved[..lanes]);
            }
        }
        MatrixOp::Shift(offset) => shift::<S>(m, splat3(simd, offset)),
        MatrixOp::Multiply([a, b, c]) => {
            shift::<S>(m, splat3(simd, [a[3], b[3], c[3]]));
            let x = splat3(simd, [a[0], b[0], c[0]]);
            let y = splat3(simd, [a[1], b[1], c[1]]);
            let z = splat3(simd, [a[2], b[2], c[2]]);
            multiply::<S>(m, [x, y, z]);
        }
        MatrixOp::Turn(operand) => {
            multiply::<S>(m, rotation_columns(simd, source.get(operand)));
        }
        MatrixOp::Move(operand) => {
            let [x, y, z, _] = source.get(operand);
            shift::<S>(m, [x, y, z]);
        }
        MatrixOp::Stretch(operand) => {
            let [x, y, z, _] = source.get(operand);
            for row in m {
                *row = [row[0] * x, row[1] * y, row[2] * z, row[3]];
            }
        }
    }
}
