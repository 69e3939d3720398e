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

    /// The end of the timeline. The user's own clip has room after its last key.
    pub fn last_frame(&self) -> usize {
        match (self.playback.clip, self.clip()) {
            (Some(index), Some(clip)) if self.is_own_clip(index) => {
                (2.0 * (clip.seconds / 2.0 + 1.0).round() * clip.fps) as usize
            }
            (_, clip) => clip.map_or(0, |clip| clip.last_frame()),
        }
    }

    /// The rate and the last frame of the timeline. At rest, it is that of the clip that would play.
    pub fn timeline(&self) -> Option<(f64, usize)> {
        let usual = || {
            self.asset().clips.get(self.asset().default_clip().unwrap_or(0)).map(|clip| (clip.fps, clip.last_frame()))
        };
        self.clip().map(|clip| (clip.fps, self.last_frame())).or_else(usual)
    }

    /// False at rest.
    pub fn is_in_time(&self) -> bool {
        self.playback.clip.is_some()
    }

    pub fn frame(&self) -> usize {
        self.clip().map_or(0, |clip| ((self.playback.time * clip.fps + 1e-3) as usize).min(self.last_frame()))
    }

    /// Pauses on a frame of the clip or, from rest, of the default clip.
    pub fn go_to_frame(&mut self, frame: usize) {
        self.playback.clip = self.playback.clip.or(self.asset().default_clip());
        self.playback.playing = false;
        self.playback.time = self.clip().map_or(0.0, |clip| frame.min(self.last_frame()) as f64 / clip.fps);
    }

    /// Moves by whole frames, round the ends if the clip loops.
    pub fn step(&mut self, frames: i64) {
        let count = self.last_frame() as i64 + 1;
        let frame = self.frame() as i64 + frames;
        self.go_to_frame(if self.playback.looping { frame.rem_euclid(count) } else { frame.max(0) } as usize);
    }
}
