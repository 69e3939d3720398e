//! Motion: joint values over time.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use glam::DQuat;
use serde::{Deserialize, Serialize};

use super::{Curve, Keyframes, Turns};
use crate::Result;
use crate::error::bail;
use crate::math::EulerOrder;
use crate::words::{count, number};

/// Files round their frame time, and people round the length that they read off. So a time may be past a clip's end by
/// this share of its length, and by so many seconds more.
const END_SLACK_SHARE: f64 = 1e-4;
const END_SLACK_SECONDS: f64 = 5e-5;
/// A time that is this share of a frame short of one is in it.
const FRAME_ROUNDING: f64 = 1e-3;

/// Motion for one rig: the values of some of its joints over time. The other joints stay at rest.
///
/// Build one with [`from_table`](Self::from_table), [`from_curves`](Self::from_curves) or
/// [`from_keyframes`](Self::from_keyframes). After changing a field, [`check`](Self::check) tells whether it is still
/// sound.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Clip {
    /// What `--clip` takes, and what an exported GLB calls it.
    pub name: String,
    /// Frames a second. For curves, it only decides where stepping and exports sample them.
    pub fps: f64,
    /// The time of the last frame or key. Frame 0 is at time 0.
    pub seconds: f64,
    /// How many there are, with the one at time 0.
    pub frames: usize,
    /// Where two move the same joint, the later one wins.
    pub tracks: Vec<Track>,
    /// The numbers that tracks of columns read. It is empty if there are none.
    pub table: Table,
    /// What the tracks were made from, if it can be edited.
    pub keyframes: Option<Keyframes>,
    /// Where it came from.
    pub origin: ClipOrigin,
    /// Where the file has no data, in the order of the nodes. The tracks bridge these.
    pub gaps: Vec<Gap>,
}

/// Some frames on which a marker or a joint was not seen.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Gap {
    /// Its index in the rig.
    pub node: usize,
    /// The end is left out.
    pub frames: Range<usize>,
}

/// Where a clip came from, which decides whether it outlasts a reload of its rig and where changed keys are saved.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub enum ClipOrigin {
    /// It was read with the rig.
    #[default]
    Rig,
    /// It was read from this motion file, and made to play on the rig. Changing its keys keeps that origin.
    MotionFile(Arc<Path>),
    /// It was keyed in the window, or built by a caller of the library.
    User,
}

impl ClipOrigin {
    /// The path, for a clip from a motion file.
    pub fn motion_file(&self) -> Option<&Path> {
        match self {
            Self::MotionFile(path) => Some(path),
            Self::Rig | Self::User => None,
        }
    }
}

/// Captured motion: one row of numbers a frame.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Table {
    /// The numbers in each row.
    pub columns: usize,
    /// One row after another.
    pub values: Vec<f32>,
}

impl Table {
    /// One for each frame.
    pub fn rows(&self) -> usize {
        self.values.len().checked_div(self.columns).unwrap_or(0)
    }

    /// One number, which must be in the table.
    pub fn get(&self, row: usize, column: usize) -> f64 {
        self.values[row * self.columns + column].into()
    }
}

/// The motion of one joint, or of the three joints of a ball.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Track {
    /// A joint that follows keys of its own.
    Curve {
        /// Its index in the rig.
        joint: usize,
        /// In the joint's own unit.
        curve: Curve,
    },
    /// A joint that reads a column of the table, blended linearly between frames.
    Column {
        /// Its index in the rig.
        joint: usize,
        /// From 0.
        column: usize,
        /// True for degrees that should take the short way round from one frame to the next.
        wraps: bool,
    },
    /// A ball that reads three columns of Euler angles in degrees, blended as rotations.
    Euler {
        /// The index of its x joint. Its y and z come next.
        first: usize,
        /// The same as the ball's.
        order: EulerOrder,
        /// Those of the x, y and z angles.
        columns: [usize; 3],
    },
    /// A ball that follows keyed rotations.
    Rotation {
        /// The index of its x joint. Its y and z come next.
        first: usize,
        /// The same as the ball's.
        order: EulerOrder,
        /// The fixed rotation that comes before the ball. The ball's angles are the turn from there.
        rest: DQuat,
        /// The whole rotation, with `rest` in it.
        turns: Turns,
    },
}

impl Track {
    /// The indices of the joints that it moves.
    pub fn joints(&self) -> Range<usize> {
        match *self {
            Self::Curve { joint, .. } | Self::Column { joint, .. } => joint..joint + 1,
            Self::Euler { first, .. } | Self::Rotation { first, .. } => first..first + 3,
        }
    }

    /// The times of the track's own keys. A track that reads the table has one at every frame instead.
    pub fn key_times(&self) -> Vec<f64> {
        match self {
            Self::Curve { curve, .. } | Self::Rotation { turns: Turns::Cubic([curve, ..]), .. } => {
                curve.keys.iter().map(|key| key.time).collect()
            }
            Self::Rotation { turns: Turns::Slerp(keys), .. } => keys.iter().map(|key| key.0).collect(),
            Self::Column { .. } | Self::Euler { .. } => Vec::new(),
        }
    }

    /// Nothing if one of its joints is gone, or they are no longer next to one another.
    fn renumbered(&self, new_index: impl Fn(usize) -> Option<usize>) -> Option<Self> {
        let start = new_index(self.joints().start)?;
        if self.joints().zip(start..).any(|(old, new)| new_index(old) != Some(new)) {
            return None;
        }
        let mut track = self.clone();
        match &mut track {
            Self::Curve { joint, .. } | Self::Column { joint, .. } => *joint = start,
            Self::Euler { first, .. } | Self::Rotation { first, .. } => *first = start,
        }
        Some(track)
    }
}

impl Clip {
    /// A clip of `frames` rows of a table.
    pub(crate) fn captured(name: String, fps: f64, frames: usize, table: Table, tracks: Vec<Track>) -> Self {
        Self {
            name,
            fps,
            seconds: frames.saturating_sub(1) as f64 / fps,
            frames,
            tracks,
            table,
            keyframes: None,
            origin: ClipOrigin::Rig,
            gaps: Vec::new(),
        }
    }

    /// A clip of curves that lasts `seconds`.
    pub(crate) fn keyed(name: String, fps: f64, seconds: f64, tracks: Vec<Track>) -> Self {
        let frames = frame_at(seconds, fps).saturating_add(1);
        Self { seconds, ..Self::captured(name, fps, frames, Table::default(), tracks) }
    }

    /// The same motion for a rig whose joints are numbered differently. Tracks with no new place are left out.
    pub(crate) fn renumbered(&self, new_index: impl Fn(usize) -> Option<usize>) -> Self {
        Self {
            tracks: self.tracks.iter().filter_map(|track| track.renumbered(&new_index)).collect(),
            name: self.name.clone(),
            table: self.table.clone(),
            keyframes: self.keyframes.as_ref().map(|keyframes| keyframes.renumbered(&new_index)),
            origin: self.origin.clone(),
            gaps: Vec::new(),
            ..*self
        }
    }

    /// False for a track that holds one value throughout.
    pub fn moves(&self, track: &Track) -> bool {
        let column_varies =
            |column| (1..self.table.rows()).any(|row| self.table.get(row, column) != self.table.get(0, column));
        match track {
            Track::Curve { curve, .. } => curve.varies(),
            Track::Rotation { turns, .. } => turns.varies(),
            Track::Column { column, .. } => column_varies(*column),
            Track::Euler { columns, .. } => columns.iter().copied().any(column_varies),
        }
    }

    /// False for a still pose, however many frames it lasts.
    pub fn moves_any_joint(&self) -> bool {
        self.tracks.iter().any(|track| self.moves(track))
    }

    /// True unless it came with the rig.
    pub fn is_added(&self) -> bool {
        self.origin != ClipOrigin::Rig
    }

    /// Whether it has a frame and a track. A still pose counts.
    pub fn has_motion(&self) -> bool {
        self.frames > 0 && !self.tracks.is_empty()
    }

    /// Frames count from 0, so this is one less than their number.
    pub fn last_frame(&self) -> usize {
        self.frames.saturating_sub(1)
    }

    /// The frame that is showing at `time`.
    pub fn frame_at(&self, time: f64) -> usize {
        frame_at(time, self.fps).min(self.last_frame())
    }

    /// The nodes that have no data on the frame that is showing at `time`, in order.
    pub fn missing_at(&self, time: f64) -> impl Iterator<Item = usize> + '_ {
        let frame = self.frame_at(time);
        self.gaps.iter().filter(move |gap| gap.frames.contains(&frame)).map(|gap| gap.node)
    }

    /// The time at which nearly all is seen that ever is at once. A capture often starts before its subject is in view.
    pub(crate) fn first_time_in_view(&self) -> f64 {
        /// Of the most nodes that are missing at one time and seen at another.
        const SHARE_STILL_MISSING: f64 = 0.05;
        if self.gaps.is_empty() {
            return 0.0;
        }
        let mut missing = vec![0_usize; self.frames];
        for frame in self.gaps.iter().flat_map(|gap| gap.frames.clone()) {
            missing[frame] += 1;
        }
        let [fewest, most] = [missing.iter().min(), missing.iter().max()].map(|count| count.copied().unwrap_or(0));
        let enough = fewest + (SHARE_STILL_MISSING * (most - fewest) as f64) as usize;
        missing.iter().position(|&count| count <= enough).unwrap_or(0) as f64 / self.fps
    }

    /// The time of a frame, or an error that gives the range.
    pub fn time_of_frame(&self, frame: i64) -> Result<f64> {
        if !usize::try_from(frame).is_ok_and(|frame| frame < self.frames) {
            let frames = count(self.frames, "frame");
            let last = self.last_frame();
            bail!("there is no frame {frame}: clip `{}` has {frames}, 0 to {last}", self.name);
        }
        Ok((frame as f64 / self.fps).min(self.seconds))
    }

    /// `time` if it is in the clip, or an error that gives the range.
    pub fn checked_time(&self, time: f64) -> Result<f64> {
        let slack = (END_SLACK_SHARE * self.seconds + END_SLACK_SECONDS).min(0.5 / self.fps);
        if !(0.0..=self.seconds + slack).contains(&time) {
            bail!("there is no time {time} s: clip `{}` runs from 0 to {} s", self.name, number(self.seconds, 4));
        }
        Ok(time.min(self.seconds))
    }
}

impl Keyframes {
    /// A clip with a curve for each joint that the keys name. It keeps the keys, so that they can be changed.
    pub(crate) fn into_clip(self, name: String, fps: f64) -> Clip {
        let mut points: BTreeMap<usize, Vec<(f64, f64)>> = BTreeMap::new();
        for (time, values) in &self.keys {
            for (&joint, &value) in values {
                points.entry(joint).or_default().push((*time, value));
            }
        }
        let mut tracks = Vec::new();
        for (joint, points) in points {
            tracks.push(Track::Curve { joint, curve: Curve::through(&points, self.ease) });
        }
        let seconds = self.keys.last().map_or(0.0, |(time, _)| *time);
        Clip { keyframes: Some(self), ..Clip::keyed(name, fps, seconds, tracks) }
    }
}

/// The last frame that has begun by `time`. A time that rounding has left just short of a frame is in it.
pub fn frame_at(time: f64, fps: f64) -> usize {
    (time * fps + FRAME_ROUNDING) as usize
}
