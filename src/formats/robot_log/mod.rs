//! The logs of robots: rows of joint values, with or without the place of the base.
//!
//! `arrays` and `table` find the numbers in a file, `columns` says which joints they are, and `evidence` decides what
//! the file leaves unsaid. ROS bags name their joints, and are read by `bag` alone.

pub mod arrays;
pub mod bag;
mod columns;
mod evidence;
pub mod table;

use std::path::Path;

use super::contents::BareMotion;
use super::context::Context;
use super::joint_csv::frame_rate;
use super::qpos::Qpos;
use super::{RATES, paths};
use crate::Result;
use crate::error::bail;
use crate::eval::BakedClip;
use crate::rig::{Asset, NoteKind, QuaternionOrder, Rig};
use crate::words::number;

const USUAL_RATE: f64 = 30.0;
/// On average, once uneven rows are spaced evenly.
const MOST_FRAMES_A_ROW: usize = 1000;

/// Numbers of one kind, frame after frame.
#[derive(Clone, Default)]
struct Rows {
    width: usize,
    values: Vec<f64>,
}

impl Rows {
    fn iter(&self) -> impl ExactSizeIterator<Item = &[f64]> + Clone {
        self.values.chunks_exact(self.width.max(1))
    }

    /// A few from all through it.
    fn sample(&self) -> impl Iterator<Item = (usize, &[f64])> + Clone {
        const MOST_ROWS: usize = 60;
        self.iter().enumerate().step_by(self.iter().len().div_ceil(MOST_ROWS).max(1))
    }
}

#[derive(Default)]
struct Log {
    /// The base's position and quaternion come first, if it has them.
    rows: Rows,
    /// Whether it does, if the file says.
    has_base: Option<bool>,
    /// Of the columns after those. A log that has none is in some order of the robot's.
    joint_names: Vec<String>,
    /// Where some links are, which shows whether the joints have been read in the right order.
    link_places: Option<Rows>,
    /// What the file states, and what files of its kind usually have.
    stated_order: Option<QuaternionOrder>,
    usual_order: Option<QuaternionOrder>,
    fps: Option<f64>,
}

impl Log {
    /// The clip is for the robot with a floating base, if it moves that.
    fn into_motion(mut self, path: &Path, asset: &Asset, context: &mut Context) -> Result<BareMotion> {
        if self.rows.iter().len() == 0 {
            bail!("the log has no rows");
        }
        let rig = asset.rig.with_floating_base();
        let candidates = match columns::candidates(&self, &rig, asset, context) {
            Err(error) if self.drop_clock_column(context)? => {
                columns::candidates(&self, &rig, asset, context).or(Err(error))?
            }
            outcome => outcome?,
        };
        let fps = self.rate(context);
        let (qpos, order) = evidence::choose(&self, &rig, candidates, fps, context);
        let mut is_logged = vec![false; rig.joints().len()];
        for slot in &qpos.0 {
            is_logged[slot.joints()].fill(true);
        }
        if self.rows.values.iter().any(|value| !value.is_finite()) {
            context.note(NoteKind::Numbers, "Some values are `nan`, and their joints hold the last good one.");
        }
        let baked = self.bake(&rig, &qpos, order, fps)?;
        let clip = baked.to_clip_of(&rig, &paths::stem(path), |joint| is_logged[joint]);
        Ok(BareMotion { is_log: true, ..BareMotion::of(vec![clip]) })
    }

    /// Takes out a first column of bare rows that only ever rises, as a time or a row's number does.
    fn drop_clock_column(&mut self, context: &mut Context) -> Result<bool> {
        let times: Vec<f64> = self.rows.iter().map(|row| row[0]).collect();
        let is_bare = self.has_base.is_none() && self.joint_names.is_empty() && self.rows.width > 1;
        if !is_bare || times.len() < 2 || !times.is_sorted_by(|a, b| a < b) {
            return Ok(false);
        }
        let values = self.rows.iter().flat_map(|row| &row[1..]).copied().collect();
        self.rows = Rows { width: self.rows.width - 1, values };
        if times.iter().any(|time| time.fract() != 0.0) {
            context.note(NoteKind::Guess, "The first column is taken to be the time, in seconds.");
            self.space_evenly(&times)?;
        }
        Ok(true)
    }

    /// Each frame gets the row that is nearest in time.
    fn space_evenly(&mut self, times: &[f64]) -> Result<()> {
        let (Some(first), Some(last)) = (times.first(), times.last()) else { return Ok(()) };
        if !times.is_sorted() || !(last - first).is_finite() {
            bail!("the time goes backward, or is missing from a row");
        }
        let fps = frame_rate(times, last - first);
        let frames = (((last - first) * fps).round() as usize).saturating_add(1);
        if frames > times.len().saturating_mul(MOST_FRAMES_A_ROW) {
            bail!(kind: PastLimit, "its times make {frames} frames of {} rows, which is past the limit of 1,000 a row", times.len());
        }
        let nearest = |frame: usize| {
            let time = first + frame as f64 / fps;
            let after = times.partition_point(|&own| own < time).min(times.len() - 1);
            let before = after.saturating_sub(1);
            if time - times[before] < times[after] - time { before } else { after }
        };
        for rows in [&mut self.rows].into_iter().chain(&mut self.link_places) {
            rows.values =
                (0..frames).flat_map(|frame| rows.iter().nth(nearest(frame)).unwrap_or_default()).copied().collect();
        }
        self.fps = Some(fps);
        Ok(())
    }

    fn rate(&self, context: &mut Context) -> f64 {
        if let Some(fps) = self.fps.filter(|fps| RATES.contains(fps)).or(context.options.rate) {
            return fps;
        }
        let text =
            format!("The log states no rate, so it plays at {} a second; --rate gives another.", number(USUAL_RATE, 0));
        context.note(NoteKind::Guess, text);
        USUAL_RATE
    }

    fn bake(&self, rig: &Rig, qpos: &Qpos, order: QuaternionOrder, fps: f64) -> Result<BakedClip> {
        let mut baked = BakedClip::empty(rig, fps, self.rows.iter().len())?;
        let mut pose: Vec<f64> = rig.joints().iter().map(|joint| joint.rest).collect();
        for row in self.rows.iter() {
            qpos.read(row, order, &mut pose);
            baked.push(&pose);
        }
        if baked.table.values.iter().any(|value| !value.is_finite()) {
            bail!("a value is too large for a 32-bit number");
        }
        Ok(baked)
    }
}
