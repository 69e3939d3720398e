//! Many figures of one rig, each at its own time, with the SIMD lanes across figures.

mod kernel;
mod lanes;
mod matrices;
mod operands;
mod plan;
mod positions;
mod spline;

use std::sync::{Arc, Mutex, PoisonError};

use fearless_simd::{Level, Simd, dispatch};
use glam::{DAffine3, Vec3};
use rayon::prelude::*;

pub use matrices::{Extents, WorldMatrices};
pub use positions::Positions;

use self::kernel::{Job, Scratch};
use self::matrices::BLOCK;
use self::operands::Operands;
use self::plan::Plan;
use self::spline::Spline;
use crate::rig::{Clip, Edits, Rig};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct CrowdMember {
    pub time: f64,
    /// Added to the figure's world position.
    pub offset: Vec3,
}

/// An instruction set that this machine has.
#[derive(Debug, Clone, Copy)]
pub struct SimdLevel {
    pub name: &'static str,
    level: Level,
}

impl SimdLevel {
    /// Every level, best first.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let levels = [
            ("avx512", best.as_avx512().map(Simd::level)),
            ("avx2", best.as_avx2().map(Simd::level)),
            ("sse4.2", best.as_sse4_2().map(Simd::level)),
            ("sse2", best.as_sse2().map(Simd::level)),
        ];
        #[cfg(target_arch = "aarch64")]
        let levels = [("neon", best.as_neon().map(Simd::level))];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
        let levels: [(&str, Option<Level>); 0] = [];
        let found: Vec<Self> =
            levels.into_iter().filter_map(|(name, level)| Some(Self { name, level: level? })).collect();
        if found.is_empty() { vec![Self { name: "scalar", level: best }] } else { found }
    }

    pub fn best() -> Self {
        Self::available()[0]
    }
}

pub struct Crowd {
    operands: Operands,
    spline: Spline,
    plan: Plan,
    level: SimdLevel,
    /// One for each thread.
    scratch: Vec<Mutex<Scratch>>,
}

impl Crowd {
    /// Figures in a block of [`WorldMatrices`].
    pub const LANES: usize = BLOCK;

    /// Prepares `clip` for crowds, at a cost in proportion to its length. With no clip, the figures are at rest.
    pub fn new(rig: Arc<Rig>, clip: Option<Arc<Clip>>, level: SimdLevel, threads: usize) -> Self {
        let operands = Operands::new(rig, clip);
        let spline = Spline::fit(&operands);
        let plan = Plan::new(&operands, &spline, &Edits::new());
        let scratch = (0..threads.max(1)).map(|_| Scratch::new(&operands, &plan).into()).collect();
        Self { operands, spline, plan, level, scratch }
    }

    /// Overrides joints on every figure.
    pub fn set_edits(&mut self, edits: &Edits) {
        if *edits != self.plan.edits {
            self.plan = Plan::new(&self.operands, &self.spline, edits);
            self.scratch.fill_with(|| Scratch::new(&self.operands, &self.plan).into());
        }
    }

    /// Samples and flattens every figure, with `root` in front of each. Allocates only to enlarge `out`.
    pub fn pose(&self, root: DAffine3, figures: &[CrowdMember], out: &mut WorldMatrices) {
        let (rows, extents) = out.reshape(figures.len(), self.operands.rig.nodes().len(), BLOCK);
        self.pose_into(root, figures, rows, extents);
    }

    /// The same into the caller's memory, which has room for whole blocks. `rows` is never read.
    pub fn pose_into(&self, root: DAffine3, figures: &[CrowdMember], rows: &mut [[f32; 4]], extents: &mut [Extents]) {
        // Below this many matrices, waking another thread costs more than it saves.
        const SMALLEST_SHARE: usize = 16_000;
        // More than this would not stay in the caches anyway.
        const CACHED_BYTES: usize = 16 << 20;
        let (nodes, streams) = (self.operands.rig.nodes().len(), size_of_val(rows) > CACHED_BYTES);
        let job = Job { operands: &self.operands, spline: &self.spline, plan: &self.plan, root };
        let run =
            |figures: &[CrowdMember], rows: &mut [[f32; 4]], extents: &mut [Extents], scratch: &Mutex<Scratch>| {
                let scratch = &mut scratch.lock().unwrap_or_else(PoisonError::into_inner);
                if streams {
                    dispatch!(self.level.level, simd => job.run::<_, true>(simd, figures, scratch, rows, extents));
                } else {
                    dispatch!(self.level.level, simd => job.run::<_, false>(simd, figures, scratch, rows, extents));
                }
            };
        let threads = self.scratch.len().min(figures.len() * nodes / SMALLEST_SHARE);
        if threads <= 1 {
            return run(figures, rows, extents, &self.scratch[0]);
        }
        let share = figures.len().div_ceil(threads).next_multiple_of(BLOCK);
        (
            figures.par_chunks(share),
            rows.par_chunks_mut(share * nodes * 3),
            extents.par_chunks_mut(share / BLOCK),
            &self.scratch,
        )
            .into_par_iter()
            .for_each(|(figures, rows, extents, scratch)| run(figures, rows, extents, scratch));
    }
}
