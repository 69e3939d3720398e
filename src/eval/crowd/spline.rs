//! A clip's operands as cubics on pieces of time that they all share.
//!
//! The cubics are fitted to the plain sampler, and a piece is halved until they agree with it. So the kernel
//! needs no trigonometry, and knows nothing of keys, easing, slerp or followers.

use glam::DVec4;
use rayon::prelude::*;

use super::operands::{Operand, Operands};
use crate::math::fit_cubic;
use crate::rig::{Clip, Edits, Track};

/// The error allowed in a unit quaternion, or in a vector as a share of its length.
const TOLERANCE: f64 = 2e-6;
const MAX_BYTES: usize = 512 << 20;
/// Halvings of the time between two keys. Only a hinge that spins hundreds of times needs more.
const MAX_DEPTH: u32 = 14;

/// The coefficients of 1, t, t² and t³, for t from 0 to 1.
pub(super) type Cubic = [[f32; 4]; 4];

/// With no pieces, the clip could not be fitted and is sampled directly.
#[derive(Default)]
pub(super) struct Spline {
    /// The start of each piece. The last piece holds the final values.
    starts: Vec<f64>,
    /// For each piece, one cubic an operand.
    cubics: Vec<Cubic>,
    operands: usize,
}

impl Spline {
    pub fn fit(operands: &Operands) -> Self {
        let Some(clip) = operands.clip.as_deref().filter(|_| !operands.list.is_empty()) else { return Self::default() };
        let breaks = breaks(clip);
        let max_pieces = MAX_BYTES / (operands.list.len() * size_of::<Cubic>());
        if breaks.len() > max_pieces {
            return Self::default();
        }
        let spans: Vec<(f64, f64)> =
            breaks.iter().zip(breaks.iter().skip(1).chain(breaks.last())).map(|(a, b)| (*a, *b)).collect();
        let shares = spans.par_chunks(256).map(|share| {
            let mut fitter = Fitter { operands, pose: operands.first_pose(&Edits::new()), spline: Self::default() };
            let budget = max_pieces * share.len() / spans.len();
            share.iter().all(|&(start, end)| fitter.add(start, end, 0, budget)).then_some(fitter.spline)
        });
        let Some(shares) = shares.collect::<Option<Vec<Self>>>() else { return Self::default() };
        let mut spline = Self { operands: operands.list.len(), ..Self::default() };
        for share in shares {
            spline.starts.extend(share.starts);
            spline.cubics.extend(share.cubics);
        }
        spline
    }

    pub fn is_empty(&self) -> bool {
        self.starts.is_empty()
    }

    /// The cubics at `time`, and their t. `piece` is a guess, which is corrected: neighbours often share a piece.
    #[inline(always)]
    pub fn at(&self, time: f64, piece: &mut usize) -> (&[Cubic], f32) {
        let holds = |piece: usize| {
            self.starts.get(piece).is_some_and(|&start| start <= time)
                && self.starts.get(piece + 1).is_none_or(|&end| time < end)
        };
        if !holds(*piece) {
            let search = || self.starts.partition_point(|&start| start <= time).saturating_sub(1);
            *piece = if holds(*piece + 1) { *piece + 1 } else { search() };
        }
        let start = self.starts[*piece];
        let t = self.starts.get(*piece + 1).map_or(0.0, |end| ((time - start) / (end - start)).max(0.0));
        (&self.cubics[*piece * self.operands..][..self.operands], t as f32)
    }
}

/// Every time at which some track may have a corner or a jump.
fn breaks(clip: &Clip) -> Vec<f64> {
    let frames = (0..clip.table.rows()).map(|frame| frame as f64 / clip.fps);
    let mut times: Vec<f64> = clip.tracks.iter().flat_map(Track::key_times).chain(frames).chain([0.0]).collect();
    times.sort_unstable_by(f64::total_cmp);
    times.dedup();
    times
}

struct Fitter<'a> {
    operands: &'a Operands,
    pose: Vec<f64>,
    spline: Spline,
}

impl Fitter<'_> {
    /// Adds pieces that cover `start..end`. False if that takes more than `budget` in all.
    fn add(&mut self, start: f64, end: f64, depth: u32, budget: usize) -> bool {
        if depth > MAX_DEPTH || self.spline.starts.len() >= budget {
            return false;
        }
        let before = self.spline.cubics.len();
        for operand in &self.operands.list {
            let Some(cubic) = self.fit(operand, start, end) else {
                self.spline.cubics.truncate(before);
                let middle = start.midpoint(end);
                return self.add(start, middle, depth + 1, budget) && self.add(middle, end, depth + 1, budget);
            };
            self.spline.cubics.push(cubic);
        }
        self.spline.starts.push(start);
        true
    }

    fn fit(&mut self, operand: &Operand, start: f64, end: f64) -> Option<Cubic> {
        let mut previous = DVec4::ZERO;
        let (terms, error) = fit_cubic(|t| {
            let value = self.operands.value(operand, start + t * (end - start), &Edits::new(), &mut self.pose);
            previous = if operand.drive.is_turn() && value.dot(previous) < 0.0 { -value } else { value };
            previous
        });
        (error <= TOLERANCE * previous.length().max(terms[0].length())).then(|| terms.map(|term| term.as_vec4().into()))
    }
}
