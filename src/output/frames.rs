//! Which part of the motion is asked for.

use crate::error::bail;
use crate::formats::Take;
use crate::rig::{Clip, frame_at};
use crate::scene::{Document, Figure};
use crate::{Result, words};

/// The rate of a timeline that has no clip.
const FPS_AT_REST: f64 = 30.0;
/// The last frame of a film lasts as long as the others do, but no longer than this, as they may be waypoints.
const LONGEST_LAST_FRAME_SECONDS: f64 = 0.1;
/// Rates that differ by less than this share are one rate, rounded in two ways.
const SAME_RATE: f64 = 1e-3;

/// A part of a figure's clip, or of the longest clip of several.
///
/// A picture or an export of a `Time` or a `Frame` is that one moment. A film or a row of poses runs on from there,
/// unless a turntable is to go round that pose.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Frames {
    /// The whole clip. A film, a row and a sheet leave out a T pose at its start. A picture shows its start, or for markers the first frame on which they are in view.
    #[default]
    All,
    /// In seconds.
    Time(f64),
    /// Counting from 0.
    Frame(i64),
    /// A run of frames.
    Range {
        /// Counting from 0.
        first: usize,
        /// The first frame that is left out. With none, it runs to the end.
        end: Option<usize>,
    },
}

impl Frames {
    pub(crate) fn is_one_moment(self) -> bool {
        matches!(self, Self::Time(_) | Self::Frame(_))
    }

    /// These frames of the figure's clip. Fails if it does not have them.
    pub(crate) fn take(self, figure: &Figure) -> Result<Take> {
        self.take_of_clip(figure).map_err(|error| error.in_file(&figure.asset().path))
    }

    fn take_of_clip(self, figure: &Figure) -> Result<Take> {
        let moment = |start: f64| Take { clip: figure.clip().cloned(), start, frames: 1 };
        match (self, figure.clip()) {
            (Self::All, clip) => Ok(Take::whole(clip.cloned())),
            (Self::Time(time), Some(clip)) => Ok(moment(clip.checked_time(time)?)),
            (Self::Frame(frame), Some(clip)) => Ok(moment(clip.time_of_frame(frame)?)),
            (Self::Range { first, end }, Some(clip)) => Take::part(clip.clone(), first..end.unwrap_or(clip.frames)),
            (Self::Range { .. }, None) => bail!("the file has no motion, so it has no frames to choose from"),
            (_, None) => bail!("the file has no motion, so it has no frames or times to choose from"),
        }
    }

    /// The nearest frames that a clip has. This is for one of several clips, which differ in length.
    pub(crate) fn within(self, clip: Option<&Clip>) -> Self {
        let Some(clip) = clip else { return Self::All };
        match self {
            Self::Time(time) => Self::Time(time.min(clip.seconds)),
            Self::Frame(frame) if frame as f64 / clip.fps > clip.seconds => Self::Time(clip.seconds),
            Self::Range { first, end } if end.is_none_or(|end| end > first) => {
                Self::Range { first: first.min(clip.last_frame()), end: end.map(|end| end.min(clip.frames)) }
            }
            _ => self,
        }
    }

    /// These frames of the document's timeline. From one moment they go on to the end if the motion `runs_on`.
    pub(super) fn span(self, document: &Document, runs_on: bool) -> Result<Span> {
        let mut span = if document.shows_several() {
            self.span_of_several(document)?
        } else {
            let take = self.take(document.figure(document.shown()[0]))?;
            Span { start: take.start, frames: take.frames, fps: take.fps() }
        };
        if let Some((fps, seconds)) = document.length()
            && runs_on
            && self.is_one_moment()
        {
            span.frames = frame_at(seconds, fps).saturating_sub(frame_at(span.start, fps)) + 1;
        }
        Ok(span)
    }

    fn span_of_several(self, document: &Document) -> Result<Span> {
        let (fps, seconds) = document.length().unwrap_or((FPS_AT_REST, 0.0));
        let count = frame_at(seconds, fps) + 1;
        let (start, frames) = match self {
            Self::All => (0.0, count),
            Self::Time(time) => (time, 1),
            Self::Frame(frame) => {
                let mut clips = document.drawn().into_iter().filter_map(|index| document.figure(index).clip());
                if frame != 0 && clips.any(|clip| (clip.fps / fps - 1.0).abs() > SAME_RATE) {
                    bail!("the files have different frame rates, so give --time in place of --frame");
                }
                (frame as f64 / fps, 1)
            }
            Self::Range { first, end } => (first as f64 / fps, end.unwrap_or(count).saturating_sub(first)),
        };
        let is_inside = start >= 0.0 && frames > 0 && frame_at(start, fps).saturating_add(frames) <= count;
        if !is_inside {
            bail!("the longest clip has frames 0..{count}, and ends at {} s", words::number(seconds, 4));
        }
        Ok(Span { start, frames, fps })
    }
}

/// The stretch of the timeline that a picture or a film covers.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Span {
    pub start: f64,
    pub frames: usize,
    pub fps: f64,
}

impl Span {
    /// From its first frame to its last.
    fn length(&self) -> f64 {
        self.frames.saturating_sub(1) as f64 / self.fps
    }

    pub fn end(&self) -> f64 {
        self.start + self.length()
    }

    /// From `time` on, if that leaves any of it.
    pub fn from(self, time: f64) -> Self {
        let skipped = ((time - self.start) * self.fps).round() as usize;
        if skipped < self.frames { Self { start: time, frames: self.frames - skipped, ..self } } else { self }
    }

    /// How long a film of it lasts.
    pub fn seconds(&self) -> f64 {
        self.length() + self.fps.recip().min(LONGEST_LAST_FRAME_SECONDS)
    }

    /// The time on the timeline, `elapsed` seconds into that film.
    pub fn time(&self, elapsed: f64) -> f64 {
        self.start + elapsed.min(self.length())
    }

    /// `count` even moments of it, from its first frame to its last if it `has_ends`.
    pub fn moments(&self, count: usize, has_ends: bool) -> Vec<f64> {
        /// With fewer frames than this for each moment, snapping would draw the same waypoint several times.
        const FRAMES_TO_SNAP: usize = 4;
        let mut times = Vec::new();
        for index in 0..count {
            let share = if has_ends && count > 1 {
                index as f64 / (count - 1) as f64
            } else {
                (index as f64 + 0.5) / count as f64
            };
            let mut frame = share * self.frames.saturating_sub(1) as f64;
            // Captured frames are truer than blends.
            if self.frames > FRAMES_TO_SNAP * count {
                frame = frame.round();
            }
            times.push(self.start + frame / self.fps);
        }
        times
    }
}
