//! Samples and flattens one block of figures at a time. It is inlined, as `lanes` is.

use bytemuck::Zeroable;
use fearless_simd::f32x4;
use fearless_simd::prelude::*;
use glam::DAffine3;

use super::lanes::{
    Matrix, figure_in, finish_streams, lane_of, load_quads, multiply, rotation_columns, shift, splat3, store_quads,
};
use super::matrices::{BLOCK, CacheLine, Extents};
use super::operands::Operands;
use super::plan::{Op, Plan, Step};
use super::spline::{Cubic, Spline};
use super::{CrowdMember, WorldMatrices};

/// Four numbers for each figure of a block.
pub(super) type Quads = [[f32; 4]; BLOCK];
type Slot = [[f32; BLOCK]; 12];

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

    #[inline(always)]
    pub fn parts(&mut self) -> (&mut [Quads], &mut [Slot], &mut [f64]) {
        (bytemuck::cast_slice_mut(&mut self.values), bytemuck::cast_slice_mut(&mut self.slots), &mut self.pose)
    }
}

/// Where the kernel gets each operand's four numbers.
pub(super) trait Source<S: Simd> {
    fn get(&self, operand: usize) -> [S::f32s; 4];
}

/// Values that were worked out one lane at a time.
pub(super) struct Gathered<'a, S> {
    pub simd: S,
    pub values: &'a [Quads],
    pub first: usize,
}

impl<S: Simd> Source<S> for Gathered<'_, S> {
    #[inline(always)]
    fn get(&self, operand: usize) -> [S::f32s; 4] {
        load_quads(self.simd, &self.values[operand][self.first..self.first + S::f32s::LEN])
    }
}

/// Figures near in time share a piece of the spline, whose cubics can then be evaluated for all lanes at once.
struct Shared<'a, S: Simd> {
    simd: S,
    t: S::f32s,
    /// Each piece, with the lanes of the figures from its first on.
    pieces: &'a [(&'a [Cubic], S::mask32s)],
}

impl<S: Simd> Shared<'_, S> {
    #[inline(always)]
    fn component(&self, cubic: &Cubic, index: usize) -> S::f32s {
        let mut sum = S::f32s::splat(self.simd, cubic[3][index]);
        for terms in cubic[..3].iter().rev() {
            sum = sum.mul_add(self.t, S::f32s::splat(self.simd, terms[index]));
        }
        sum
    }
}

impl<S: Simd> Source<S> for Shared<'_, S> {
    #[inline(always)]
    fn get(&self, operand: usize) -> [S::f32s; 4] {
        let cubic = &self.pieces[0].0[operand];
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

pub(super) struct Job<'a> {
    pub operands: &'a Operands,
    pub spline: &'a Spline,
    pub plan: &'a Plan,
    pub root: DAffine3,
}

/// With more pieces than this among its lanes, a vector is faster to gather.
const MOST_SHARED: usize = 3;

impl Job<'_> {
    #[inline(always)]
    pub fn run<S: Simd, const STREAMS: bool>(
        &self,
        simd: S,
        figures: &[CrowdMember],
        scratch: &mut Scratch,
        out: &mut [[f32; 4]],
        extents: &mut [Extents],
    ) {
        let (values, slots, pose) = scratch.parts();
        let out: &mut [[Quads; 3]] = bytemuck::cast_slice_mut(out);
        let (root, lanes, mut piece) = (WorldMatrices::rows_of(self.root), S::f32s::LEN, 0);
        let members = S::f32s::from_fn(simd, |lane| figure_in::<S>(lane) as f32);
        let outs = out.chunks_exact_mut(self.operands.rig.nodes().len());
        for ((block, out), extents) in figures.chunks(BLOCK).zip(outs).zip(extents) {
            for (first, group) in (0..).step_by(lanes).zip(block.chunks(lanes)) {
                start_at(&mut slots[0], root);
                let (mut t, mut count) = ([0.0; BLOCK], 0);
                let mut own: [&[Cubic]; BLOCK] = [&[]; BLOCK];
                let mut pieces = [(own[0], members.simd_ge(0.0)); MOST_SHARED + 1];
                for (member, figure) in group.iter().enumerate() {
                    let lane = lane_of::<S>(member);
                    for row in 0..3 {
                        slots[0][row * 4 + 3][lane] += figure.offset[row];
                    }
                    if self.spline.is_empty() {
                        continue;
                    }
                    (own[member], t[lane]) = self.spline.at(figure.time, &mut piece);
                    if count <= MOST_SHARED && (member == 0 || own[member].as_ptr() != own[member - 1].as_ptr()) {
                        pieces[count] = (own[member], members.simd_ge(member as f32));
                        count += 1;
                    }
                }
                let sink = Sink { out, extents, first };
                if self.plan.direct.is_empty() && (1..=MOST_SHARED.min(lanes / 4)).contains(&count) {
                    let source = Shared { simd, t: S::f32s::from_slice(simd, &t[..lanes]), pieces: &pieces[..count] };
                    flatten::<S, STREAMS>(simd, &self.plan.ops, &source, slots, sink);
                    continue;
                }
                for (member, figure) in group.iter().enumerate() {
                    sample(simd, own[member], t[lane_of::<S>(member)], first + member, values);
                    for &number in &self.plan.direct {
                        let value =
                            self.operands.value(&self.operands.list[number], figure.time, &self.plan.edits, pose);
                        values[number][first + member] = value.as_vec4().into();
                    }
                }
                flatten::<S, STREAMS>(simd, &self.plan.ops, &Gathered { simd, values, first }, slots, sink);
            }
        }
        finish_streams();
    }
}

/// Puts the same matrix in every lane.
#[inline(always)]
pub(super) fn start_at(slot: &mut Slot, rows: [[f32; 4]; 3]) {
    for (entry, &number) in slot.iter_mut().zip(rows.as_flattened()) {
        *entry = [number; BLOCK];
    }
}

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
pub(super) struct Sink<'a> {
    pub out: &'a mut [[Quads; 3]],
    pub extents: &'a mut Extents,
    pub first: usize,
}

/// Runs the plan for one figure in each lane.
#[inline(always)]
pub(super) fn flatten<S: Simd, const STREAMS: bool>(
    simd: S,
    ops: &[Op],
    source: &impl Source<S>,
    slots: &mut [Slot],
    sink: Sink,
) {
    let lanes = S::f32s::LEN;
    let first = sink.first.min(BLOCK - lanes);
    let mut m: Matrix<S> = [[S::f32s::splat(simd, 0.0); 4]; 3];
    let (mut low, mut high) = (splat3(simd, [f32::MAX; 3]), splat3(simd, [f32::MIN; 3]));
    let mut out = sink.out.iter_mut();
    for op in ops {
        let counts = match *op {
            Op::Joint { offset, turn, counts } => {
                shift::<S>(&mut m, splat3(simd, offset));
                multiply::<S>(&mut m, rotation_columns(simd, source.get(turn)));
                counts
            }
            Op::Emit(counts) => counts,
            Op::Step(step) => {
                apply(simd, step, &mut m, source, slots);
                continue;
            }
        };
        let Some(rows) = out.next() else { break };
        for row in 0..3 {
            if counts {
                (low[row], high[row]) = (low[row].min(m[row][3]), high[row].max(m[row][3]));
            }
            store_quads::<S, STREAMS>(m[row], &mut rows[row][first..first + lanes]);
        }
    }
    for row in 0..3 {
        for lane in 0..lanes {
            sink.extents.low[row][first + figure_in::<S>(lane)] = low[row].as_slice()[lane];
            sink.extents.high[row][first + figure_in::<S>(lane)] = high[row].as_slice()[lane];
        }
    }
}

#[inline(always)]
fn apply<S: Simd>(simd: S, step: Step, m: &mut Matrix<S>, source: &impl Source<S>, slots: &mut [Slot]) {
    let lanes = S::f32s::LEN;
    match step {
        Step::Load(slot) => {
            for (entry, saved) in m.as_flattened_mut().iter_mut().zip(&slots[slot]) {
                *entry = S::f32s::from_slice(simd, &saved[..lanes]);
            }
        }
        Step::Save(slot) => {
            for (entry, saved) in m.as_flattened().iter().zip(&mut slots[slot]) {
                entry.store_slice(&mut saved[..lanes]);
            }
        }
        Step::Shift(offset) => shift::<S>(m, splat3(simd, offset)),
        Step::Multiply([a, b, c]) => {
            shift::<S>(m, splat3(simd, [a[3], b[3], c[3]]));
            let x = splat3(simd, [a[0], b[0], c[0]]);
            let y = splat3(simd, [a[1], b[1], c[1]]);
            let z = splat3(simd, [a[2], b[2], c[2]]);
            multiply::<S>(m, [x, y, z]);
        }
        Step::Turn(operand) => {
            multiply::<S>(m, rotation_columns(simd, source.get(operand)));
        }
        Step::Move(operand) => {
            let [x, y, z, _] = source.get(operand);
            shift::<S>(m, [x, y, z]);
        }
        Step::Stretch(operand) => {
            let [x, y, z, _] = source.get(operand);
            for row in m {
                *row = [row[0] * x, row[1] * y, row[2] * z, row[3]];
            }
        }
    }
}
