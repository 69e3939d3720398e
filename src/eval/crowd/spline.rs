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
/// A clip whose cubics would take more is sampled directly.
const MAX_BYTES: usize = 512 << 20;
/// How many spans between keys one thread fits at a time.
const SPANS_PER_TASK: usize = 256;
/// Halvings of the time between two keys. Only a hinge that spins hundreds of times needs more.
const MAX_DEPTH: u32 = 14;

/// The coefficients of 1, t, t² and t³, for t from 0 to 1.
pub(super) type Cubic = [[f32; 4]; 4];

/// With no pieces, the clip could not be fitted and is sampled directly.
#[derive(Default)]
pub(super) struct Spline {
    /// The start of each piece. The last piece holds the final values.
    starts: Vec<f64>,
    /// For each piece, a cubic for each operand.
    cubics: Vec<Cubic>,
    operand_count: usize,
}

impl Spline {
    pub fn fit(operands: &Operands) -> Self {
        Self::fit_within_limits(operands).unwrap_or_default()
    }

    fn fit_within_limits(operands: &Operands) -> Option<Self> {
        let clip = operands.clip.as_deref()?;
        let max_pieces = MAX_BYTES.checked_div(operands.list.len() * size_of::<Cubic>())?;
        let breaks = breaks(clip);
        if breaks.len() > max_pieces {
            return None;
        }
        // The last span has no length, and holds the final values.
        let ends = breaks.iter().skip(1).chain(breaks.last());
        let spans: Vec<(f64, f64)> = breaks.iter().copied().zip(ends.copied()).collect();
        let fit_task = |task: &[(f64, f64)]| Fitter::fit_spans(operands, task, max_pieces * task.len() / spans.len());
        let parts: Vec<Self> = spans.par_chunks(SPANS_PER_TASK).map(fit_task).collect::<Option<_>>()?;

        let mut spline = Self { operand_count: operands.list.len(), ..Self::default() };
        for part in parts {
            spline.starts.extend(part.starts);
            spline.cubics.extend(part.cubics);
        }
        Some(spline)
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
        (&self.cubics[*piece * self.operand_count..][..self.operand_count], t as f32)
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
    max_pieces: usize,
}

impl Fitter<'_> {
    /// `None` if these spans need more than `max_pieces`.
    fn fit_spans(operands: &Operands, spans: &[(f64, f64)], max_pieces: usize) -> Option<Spline> {
        let pose = operands.first_pose(&Edits::new());
        let mut fitter = Fitter { operands, pose, spline: Spline::default(), max_pieces };
        for &(start, end) in spans {
            if !fitter.add(start, end, 0) {
                return None;
            }
        }
        Some(fitter.spline)
    }

    /// Adds pieces that cover `start..end`, which has been halved `depth` times. False if that takes too many.
    fn add(&mut self, start: f64, end: f64, depth: u32) -> bool {
        if depth > MAX_DEPTH || self.spline.starts.len() >= self.max_pieces {
            return false;
        }
        let before = self.spline.cubics.len();
        for operand in &self.operands.list {
            let Some(cubic) = self.fit(operand, start, end) else {
                self.spline.cubics.truncate(before);
                let middle = start.midpoint(end);
                return self.add(start, middle, depth + 1) && self.add(middle, end, depth + 1);
            };
            self.spline.cubics.push(cubic);
        }
        self.spline.starts.push(start);
        true
    }

    /// `None` if one cubic is not near enough.
    fn fit(&mut self, operand: &Operand, start: f64, end: f64) -> Option<Cubic> {
        let mut previous = DVec4::ZERO;
        let (terms, error) = fit_cubic(|t| {
            let value = self.operands.value(operand, start + t * (end - start), &Edits::new(), &mut self.pose);
            // A quaternion and its negative are the same rotation. Only the nearer of them makes a smooth curve.
            previous = if operand.drive.is_turn() && value.dot(previous) < 0.0 { -value } else { value };
            previous
        });
        let magnitude = previous.length().max(terms[0].length());
        if error <= TOLERANCE * magnitude { Some(terms.map(|term| term.as_vec4().into())) } else { None }
    }
}
