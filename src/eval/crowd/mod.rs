//! Many figures of one rig, each at its own time, with the SIMD lanes across figures.
//!
//! `operands` lists the steps that a clip moves, `spline` fits cubics to them, `plan` compiles the rig into
//! operations on a matrix, and `kernel` runs those for a block of figures at a time.

mod batch;
mod kernel;
mod lanes;
mod level;
mod matrices;
mod operands;
mod plan;
mod positions;
mod spline;

use std::sync::{Arc, Mutex, PoisonError};

use fearless_simd::dispatch;
use glam::{DAffine3, Vec3};
use rayon::prelude::*;

pub use batch::PoseBatch;
pub use level::SimdLevel;
pub use matrices::{Extents, WorldMatrices};
pub use positions::Positions;

use self::kernel::{Kernel, Scratch};
use self::matrices::BLOCK;
use self::operands::Operands;
use self::plan::Plan;
use self::spline::Spline;
use super::checks::{check_clip, check_edits};
use crate::Result;
use crate::rig::{Clip, Edits, Rig};

/// With fewer matrices than this to write, waking another thread costs more than it saves.
const FEWEST_MATRICES_PER_THREAD: usize = 16_000;
/// More bytes of matrices than this would not stay in the caches anyway, so they are written past them.
const MOST_CACHED_BYTES: usize = 16 << 20;

/// For [`Positions`] and [`PoseBatch`]. A larger rig would fill the caches with one block, and a deep one would gather
/// rounding in 32 bits.
const MOST_NODES_IN_LANES: usize = 2_000;

/// One figure of a [`Crowd`].
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct CrowdMember {
    /// Its time in the clip, in seconds. Before the start and after the end, the clip holds still.
    pub time: f64,
    /// Added to its position after the crowd's root matrix, so it is in the world's axes and units.
    pub offset: Vec3,
}

/// A rig and a clip, prepared for posing thousands of figures at once in 32-bit floats.
pub struct Crowd {
    operands: Operands,
    spline: Spline,
    plan: Plan,
    level: SimdLevel,
    /// One for each thread.
    scratch: Vec<Mutex<Scratch>>,
}

impl Crowd {
    /// How many figures are in a block of [`WorldMatrices`].
    pub const LANES: usize = BLOCK;

    /// Prepares `clip` for crowds, at a cost in proportion to its length. With no clip, the figures are at rest.
    /// Posing uses up to `threads` threads, and at least one.
    ///
    /// # Errors
    ///
    /// If the clip is for another rig.
    pub fn new(rig: Arc<Rig>, clip: Option<Arc<Clip>>, level: SimdLevel, threads: usize) -> Result<Self> {
        check_clip(&rig, clip.as_deref())?;
        let operands = Operands::new(rig, clip);
        let spline = Spline::fit(&operands);
        let plan = Plan::new(&operands, &spline, &Edits::new());
        let scratch = (0..threads.max(1)).map(|_| Mutex::new(Scratch::new(&operands, &plan))).collect();
        Ok(Self { operands, spline, plan, level, scratch })
    }

    /// Overrides joints on every figure, in place of any earlier edits.
    ///
    /// # Errors
    ///
    /// If an edit is of a joint that does not exist. The earlier edits then stay.
    pub fn set_edits(&mut self, edits: &Edits) -> Result<()> {
        check_edits(&self.operands.rig, edits)?;
        if *edits != self.plan.edits {
            self.plan = Plan::new(&self.operands, &self.spline, edits);
            self.scratch.fill_with(|| Mutex::new(Scratch::new(&self.operands, &self.plan)));
        }
        Ok(())
    }

    /// Samples and flattens every member, with `root` in front of each. Allocates only to enlarge `out`.
    pub fn pose(&self, root: DAffine3, members: &[CrowdMember], out: &mut WorldMatrices) {
        let (rows, extents) = out.reshape(members.len(), self.operands.rig.nodes().len(), BLOCK);
        self.pose_with(size_of_val(rows) > MOST_CACHED_BYTES, root, members, rows, extents);
    }

    /// The same into memory that a GPU will read, which has room for whole blocks. `rows` is never read. Drawing has
    /// emptied the caches of it, so it is written past them whatever its size.
    pub(crate) fn pose_into(
        &self,
        root: DAffine3,
        members: &[CrowdMember],
        rows: &mut [[f32; 4]],
        extents: &mut [Extents],
    ) {
        self.pose_with(true, root, members, rows, extents);
    }

    fn pose_with(
        &self,
        streams: bool,
        root: DAffine3,
        members: &[CrowdMember],
        rows: &mut [[f32; 4]],
        extents: &mut [Extents],
    ) {
        let nodes = self.operands.rig.nodes().len();
        let kernel = Kernel { operands: &self.operands, spline: &self.spline, plan: &self.plan, root };
        let run =
            |members: &[CrowdMember], rows: &mut [[f32; 4]], extents: &mut [Extents], scratch: &Mutex<Scratch>| {
                let scratch = &mut scratch.lock().unwrap_or_else(PoisonError::into_inner);
                if streams {
                    dispatch!(self.level.level, simd => kernel.run::<_, true>(simd, members, scratch, rows, extents));
                } else {
                    dispatch!(self.level.level, simd => kernel.run::<_, false>(simd, members, scratch, rows, extents));
                }
            };
        let threads = self.scratch.len().min(members.len() * nodes / FEWEST_MATRICES_PER_THREAD);
        if threads <= 1 {
            run(members, rows, extents, &self.scratch[0]);
            return;
        }
        let per_thread = members.len().div_ceil(threads).next_multiple_of(BLOCK);
        let shares = (
            members.par_chunks(per_thread),
            rows.par_chunks_mut(per_thread * nodes * 3),
            extents.par_chunks_mut(per_thread / BLOCK),
            &self.scratch,
        );
        shares.into_par_iter().for_each(|(members, rows, extents, scratch)| run(members, rows, extents, scratch));
    }
}
