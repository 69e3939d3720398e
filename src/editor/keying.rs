//! The user's own clips, made of keys. Times here are in the figure's clip.

use super::OpenFile;
use crate::eval::{Moment, pose_at, turn_the_short_way};
use crate::rig::{Clip, ClipOrigin, Ease, Edits, Keyframes};
use crate::words;

const NEW_CLIP_FPS: f64 = 30.0;
/// Between a clip's last key and a pose that is added from outside it.
const GAP_SECONDS: f64 = 0.5;

impl OpenFile {
    /// The keys of the clip that is playing, if it is made of keys.
    pub fn keyframes(&self) -> Option<&Keyframes> {
        self.figure.clip()?.keyframes.as_ref()
    }

    pub fn key_at(&self, time: f64) -> Option<usize> {
        self.keyframes()?.find(time)
    }

    /// Keys a pose, and returns the key's time. At rest or in a captured clip, it goes at the end of the user's own,
    /// unless there is a `shared_time`: that of a timeline on which other figures play too.
    pub(super) fn set_key(&mut self, mut time: f64, shared_time: Option<f64>, mut pose: Vec<f64>) -> f64 {
        if self.keyframes().is_none() {
            let own = self.asset().clips.iter().position(|clip| clip.is_added() && clip.keyframes.is_some());
            self.figure.set_asset(self.figure.asset().clone(), own);
            time = 0.0;
            if let Some(clip) = self.figure.clip() {
                time = clip.seconds + GAP_SECONDS;
                let last = pose_at(self.figure.rig(), Some(Moment { clip, time: clip.seconds }), &Edits::new());
                turn_the_short_way(self.figure.rig(), &mut pose, &last);
            }
            time = shared_time.unwrap_or(time);
        }
        if self.key_at(time).is_none() {
            time = self.nearest_frame_time(time);
        }
        let mut keyframes = self.keyframes().cloned().unwrap_or(Keyframes { ease: Ease::Smooth, keys: Vec::new() });
        keyframes.set(time, self.figure.rig(), &pose);
        self.reset_all_joints();
        self.store_keys(keyframes);
        time
    }

    fn nearest_frame_time(&self, time: f64) -> f64 {
        let fps = self.figure.clip().map_or(NEW_CLIP_FPS, |clip| clip.fps);
        (time * fps).round() / fps
    }

    /// False if there is no key at that time.
    pub fn delete_key(&mut self, time: f64) -> bool {
        let (Some(key), Some(mut keyframes)) = (self.key_at(time), self.keyframes().cloned()) else { return false };
        keyframes.keys.remove(key);
        self.store_keys(keyframes);
        true
    }

    /// Moves the key at `from` to the frame nearest `to`, and returns that frame's time. It cannot land on another.
    pub fn move_key(&mut self, from: f64, to: f64) -> Option<f64> {
        let (key, mut keyframes) = (self.key_at(from)?, self.keyframes()?.clone());
        let time = self.nearest_frame_time(to);
        if !keyframes.shift(key, time) {
            return None;
        }
        self.store_keys(keyframes);
        Some(time)
    }

    pub fn set_ease(&mut self, ease: Ease) {
        if let Some(keyframes) = self.keyframes().cloned() {
            self.store_keys(Keyframes { ease, ..keyframes });
        }
    }

    /// A clip of the rig's own file stays as it is, and the change goes into a copy.
    fn store_keys(&mut self, keyframes: Keyframes) {
        let mut asset = self.asset().clone();
        let fps = self.figure.clip().map_or(NEW_CLIP_FPS, |clip| clip.fps);
        let (name, origin) = match self.figure.clip_index() {
            Some(index) if self.figure.plays_own_keys() => {
                let old = asset.clips.remove(index);
                (old.name.clone(), old.origin.clone())
            }
            _ => {
                let stem = self.figure.clip().map_or("keys".into(), |clip| format!("{} edit", clip.name));
                (words::free_name(&stem, |name| asset.clips.iter().all(|clip| clip.name != name)), ClipOrigin::User)
            }
        };
        if keyframes.keys.is_empty() {
            self.set_clips(asset, None);
        } else {
            let clip = Clip { origin, ..keyframes.into_clip(name, fps) };
            self.set_clips(asset.with_clips_first(vec![clip]), Some(0));
        }
    }
}
