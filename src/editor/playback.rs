//! The clip, the time in it, and the transport controls.

use std::sync::Arc;

use super::Editor;
use crate::rig::{Asset, Clip, frame_at};
use crate::scene::Gallery;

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

    /// The frame rate and the length of what is playing. At rest there is none.
    pub fn length(&self) -> Option<(f64, f64)> {
        self.many().map(Gallery::length).or_else(|| self.clip().map(|clip| (clip.fps, clip.seconds)))
    }

    fn seconds(&self) -> f64 {
        self.length().map_or(0.0, |length| length.1)
    }

    /// Plays a clip from its start, or goes back to rest.
    pub fn choose_clip(&mut self, clip: Option<usize>) {
        (self.playback.clip, self.playback.time) = (clip, 0.0);
        self.playback.playing = self.seconds() > 0.0;
    }

    pub fn toggle_play(&mut self) {
        if self.length().is_none() {
            return self.choose_clip(self.asset().default_clip());
        }
        self.playback.playing = !self.playback.playing && self.seconds() > 0.0;
        if self.playback.playing && self.playback.time >= self.seconds() {
            self.playback.time = 0.0;
        }
    }

    /// Lets `seconds` of real time pass.
    pub fn advance(&mut self, seconds: f64) {
        // Until a clip has loaded there is nothing to play, but it should start by itself.
        let is_waiting = self.many().is_some() && self.seconds() == 0.0;
        let (length, playback) = (self.seconds(), &mut self.playback);
        if !playback.playing || is_waiting {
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
            (_, Some(clip)) => clip.last_frame(),
            _ => self.length().map_or(0, |(fps, seconds)| frame_at(seconds, fps)),
        }
    }

    /// The rate and the last frame of the timeline. At rest, it is that of the clip that would play.
    pub fn timeline(&self) -> Option<(f64, usize)> {
        let usual = || {
            self.asset().clips.get(self.asset().default_clip().unwrap_or(0)).map(|clip| (clip.fps, clip.last_frame()))
        };
        self.length().map(|(fps, _)| (fps, self.last_frame())).or_else(usual)
    }

    pub fn frame(&self) -> usize {
        self.length().map_or(0, |(fps, _)| frame_at(self.playback.time, fps).min(self.last_frame()))
    }

    /// Pauses on a frame of the clip or, from rest, of the default clip.
    pub fn go_to_frame(&mut self, frame: usize) {
        self.playback.clip = self.playback.clip.or(self.asset().default_clip().filter(|_| self.many().is_none()));
        self.playback.playing = false;
        self.playback.time = self.length().map_or(0.0, |(fps, _)| frame.min(self.last_frame()) as f64 / fps);
    }

    /// Moves by whole frames, round the ends if the clip loops.
    pub fn step(&mut self, frames: i64) {
        let count = self.last_frame() as i64 + 1;
        let frame = self.frame() as i64 + frames;
        self.go_to_frame(if self.playback.looping { frame.rem_euclid(count) } else { frame.max(0) } as usize);
    }
}
