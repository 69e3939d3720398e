//! The time, and the transport controls.

use super::{Editor, OpenDocument};
use crate::rig::{Clip, frame_at};

/// The timeline of the user's own clip ends on a multiple of this, and at least half of it after the last key.
const KEYING_ROOM_SECONDS: f64 = 2.0;

/// The frames that can be played.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Timeline {
    pub fps: f64,
    /// Of the longest clip.
    pub seconds: f64,
    /// The user's own clip has room after its last key, so this may be past the end of the motion.
    pub last_frame: usize,
}

impl Timeline {
    /// At rest there is none.
    pub(super) fn of(open: &OpenDocument) -> Option<Self> {
        let (fps, seconds) = open.document().length()?;
        let mut end = seconds;
        let figure = &open.file().figure;
        // Among several, merely selecting a rig file must not change the timeline.
        let is_being_keyed =
            !open.document().shows_several() || figure.plays_own_keys() || open.file().has_unsaved_rig();
        if open.file().can_change_clip() && is_being_keyed {
            end = end.max(KEYING_ROOM_SECONDS * (figure.animation().seconds() / KEYING_ROOM_SECONDS + 1.0).round());
        }
        Some(Self { fps, seconds, last_frame: frame_at(end, fps) })
    }

    pub fn of_clip(clip: &Clip) -> Self {
        Self { fps: clip.fps, seconds: clip.seconds, last_frame: clip.last_frame() }
    }

    pub fn last_frame_of_motion(&self) -> usize {
        frame_at(self.seconds, self.fps)
    }

    pub fn frame_at(&self, time: f64) -> usize {
        frame_at(time, self.fps).min(self.last_frame)
    }

    pub fn time_of(&self, frame: usize) -> f64 {
        frame.min(self.last_frame) as f64 / self.fps
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Playback {
    /// In seconds.
    pub time: f64,
    pub playing: bool,
    pub speed: f64,
    pub looping: bool,
    /// The first and the last frame of the part that plays, and that films and exports take. With none, it is all.
    pub range: Option<[usize; 2]>,
}

impl Default for Playback {
    fn default() -> Self {
        Self { time: 0.0, playing: false, speed: 1.0, looping: true, range: None }
    }
}

impl Playback {
    /// From the start of a clip, all of it.
    pub fn start(&mut self) {
        self.range = None;
        self.time = 0.0;
        self.playing = true;
    }

    pub fn pause_at(&mut self, time: f64) {
        self.time = time;
        self.playing = false;
    }

    /// While files are loading there may be nothing to play yet, but it should start by itself.
    pub(super) fn stay_within(&mut self, timeline: Option<Timeline>, is_loading: bool) {
        if is_loading {
            return;
        }
        let end = timeline.map_or(0.0, |timeline| timeline.seconds.max(timeline.time_of(timeline.last_frame)));
        self.time = self.time.min(end);
        let last_frame = timeline.map_or(0, |timeline| timeline.last_frame);
        self.range.take_if(|[_, last]| *last > last_frame);
        self.playing &= timeline.is_some_and(|timeline| timeline.seconds > 0.0);
    }

    /// The frames that play, both included: the range, as far as the motion goes.
    pub fn frames(&self, timeline: Timeline) -> [usize; 2] {
        let last = timeline.last_frame_of_motion();
        self.range.map_or([0, last], |range| range.map(|frame| frame.min(last)))
    }

    /// The same in seconds. A range is timed as it is shown, even where it goes on past the last key.
    fn times(&self, timeline: Timeline) -> [f64; 2] {
        self.range.map_or([0.0, timeline.seconds], |range| range.map(|frame| timeline.time_of(frame)))
    }

    /// Starts the range on `frame`. An end that is no later goes back to that of the motion, or of the timeline.
    pub fn loop_from(&mut self, frame: usize, timeline: Timeline) {
        let end_of_motion = timeline.last_frame_of_motion();
        let mut last = self.range.map_or(end_of_motion, |[_, last]| last);
        if last <= frame {
            last = if frame < end_of_motion { end_of_motion } else { timeline.last_frame };
        }
        self.set_range(frame, last, timeline);
    }

    /// Ends the range on `frame`. A start that is no earlier goes back to 0.
    pub fn loop_to(&mut self, frame: usize, timeline: Timeline) {
        let first = self.range.map_or(0, |[first, _]| first);
        self.set_range(if first < frame { first } else { 0 }, frame, timeline);
    }

    fn set_range(&mut self, first: usize, last: usize, timeline: Timeline) {
        let is_whole = first == 0 && last == timeline.last_frame_of_motion();
        self.range = if first < last && !is_whole { Some([first, last]) } else { None };
    }

    /// Lets `seconds` of real time pass.
    pub fn advance(&mut self, seconds: f64, timeline: Option<Timeline>) {
        let Some([start, end]) = timeline.map(|timeline| self.times(timeline)) else { return };
        if !self.playing || end <= start {
            return;
        }
        self.time = self.time.max(start) + seconds * self.speed;
        if self.time < end {
            return;
        }
        if self.looping {
            self.time = start + (self.time - start) % (end - start);
        } else {
            self.pause_at(end);
        }
    }
}

impl Editor {
    /// Of all that is showing. At rest there is none.
    pub fn timeline(&self) -> Option<Timeline> {
        self.derived.timeline
    }

    pub fn frame(&self) -> usize {
        self.timeline().map_or(0, |timeline| timeline.frame_at(self.playback.time))
    }

    /// Plays one of the figure's clips from its start, or puts the figure at rest.
    pub fn choose_clip(&mut self, clip: Option<usize>) {
        self.playback.start();
        if self.edit(|file| file.figure.set_clip(clip)).is_ok() {
            self.playback.stay_within(self.timeline(), self.workspace.open.is_loading());
        }
    }

    /// From rest, this plays the default clip.
    pub fn toggle_play(&mut self) {
        let Some(timeline) = self.timeline() else {
            self.choose_clip(self.asset().default_clip());
            return;
        };
        self.playback.playing = !self.playback.playing && timeline.seconds > 0.0;
        let [start, end] = self.playback.times(timeline);
        if self.playback.playing && !(start..end).contains(&self.playback.time) {
            self.playback.time = start;
        }
    }

    /// Pauses on a frame of the timeline or, from rest, of the default clip.
    pub fn go_to_frame(&mut self, frame: usize) {
        if self.timeline().is_none() {
            self.choose_clip(self.asset().default_clip());
        }
        self.playback.pause_at(self.timeline().map_or(0.0, |timeline| timeline.time_of(frame)));
    }

    /// Moves by whole frames, round the ends if the clip loops.
    pub fn step(&mut self, frames: i64) {
        let count = self.timeline().map_or(0, |timeline| timeline.last_frame) as i64 + 1;
        let wanted = self.frame() as i64 + frames;
        let frame = if self.playback.looping { wanted.rem_euclid(count) } else { wanted.max(0) };
        self.go_to_frame(frame as usize);
    }
}
