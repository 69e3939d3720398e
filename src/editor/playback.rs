//! The clip, the time in it, and the transport controls.

use std::sync::Arc;

use super::Editor;
use crate::rig::{Asset, Clip};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Playback {
    /// With no clip, the figure is at rest.
    pub clip: Option<usize>,
    pub time: f64,
    pub playing: bool,
    pub speed: f64,
    pub looping: bool,
}

impl Playback {
    pub(super) fn opening(asset: &Asset) -> Self {
        let clip = asset.opening_clip();
        let playing = clip.is_some_and(|clip| asset.clips[clip].seconds > 0.0);
        Self { clip, time: 0.0, playing, speed: 1.0, looping: true }
    }
}

impl Editor {
    pub fn clip(&self) -> Option<&Arc<Clip>> {
        self.asset().clips.get(self.playback.clip?)
    }

    fn seconds(&self) -> f64 {
        self.clip().map_or(0.0, |clip| clip.seconds)
    }

    /// Plays a clip from its start, or goes back to rest.
    pub fn choose_clip(&mut self, clip: Option<usize>) {
        (self.playback.clip, self.playback.time) = (clip, 0.0);
        self.playback.playing = self.seconds() > 0.0;
    }

    pub fn toggle_play(&mut self) {
        if self.playback.clip.is_none() {
            return self.choose_clip(self.asset().default_clip());
        }
        self.playback.playing = !self.playback.playing && self.seconds() > 0.0;
        if self.playback.playing && self.playback.time >= self.seconds() {
            self.playback.time = 0.0;
        }
    }

    /// Lets `seconds` of real time pass.
    pub fn advance(&mut self, seconds: f64) {
        let (length, playback) = (self.seconds(), &mut self.playback);
        if !playback.playing {
            return;
        }
        playback.time += seconds * playback.speed;
        if playback.time >= length {
            playback.playing = playback.looping && length > 0.0;
            playback.time = if playback.playing { playback.time % length } else { length };
        }
    }

    pub fn frame(&self) -> usize {
        self.clip().map_or(0, |clip| clip.frame_at(self.playback.time))
    }

    /// Pauses on a frame of the clip or, from rest, of the default clip.
    pub fn go_to_frame(&mut self, frame: usize) {
        self.playback.clip = self.playback.clip.or(self.asset().default_clip());
        self.playback.playing = false;
        self.playback.time =
            self.clip().map_or(0.0, |clip| (frame.min(clip.last_frame()) as f64 / clip.fps).min(clip.seconds));
    }

    /// Moves by whole frames, round the ends if the clip loops.
    pub fn step(&mut self, frames: i64) {
        let count = self.clip().map_or(1, |clip| clip.frames.max(1)) as i64;
        let frame = self.frame() as i64 + frames;
        self.go_to_frame(if self.playback.looping { frame.rem_euclid(count) } else { frame.max(0) } as usize);
    }
}
