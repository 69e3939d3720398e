//! The user's own clips, made of keys.

use std::sync::Arc;

use super::Editor;
use crate::eval::{Moment, pose_at, turn_the_short_way};
use crate::rig::{Clip, ClipOrigin, Ease, Edits, Keyframes};

const NEW_CLIP_FPS: f64 = 30.0;
/// Between a clip's last key and a pose that is added from outside it.
const GAP_SECONDS: f64 = 0.5;

impl Editor {
    /// The keys of the clip that is showing, if it is made of keys.
    pub fn keyframes(&self) -> Option<&Keyframes> {
        self.clip()?.keyframes.as_ref()
    }

    /// True for a clip of keys that is not part of the rig's file, and so can be changed where it is.
    pub(super) fn is_own_clip(&self, clip: usize) -> bool {
        self.asset().clips[clip].is_added() && self.asset().clips[clip].keyframes.is_some()
    }

    pub fn key_here(&self) -> Option<usize> {
        self.keyframes()?.find(self.playback.time)
    }

    /// Keys the pose that is showing. At rest or in a captured clip, it goes at the end of the user's own clip.
    pub fn set_key(&mut self) {
        self.update_scene();
        let mut pose = self.scene.pose().to_vec();
        if self.keyframes().is_none() {
            self.playback.clip = (0..self.asset().clips.len()).find(|&clip| self.is_own_clip(clip));
            self.playback.time = self.clip().map_or(0.0, |clip| clip.seconds + GAP_SECONDS);
            if let Some(clip) = self.clip() {
                let last = pose_at(self.rig(), Some(Moment { clip, time: clip.seconds }), &Edits::new());
                turn_the_short_way(self.rig(), &mut pose, &last);
            }
        }
        if let Some(fps) = self.clip().map(|clip| clip.fps).filter(|_| self.key_here().is_none()) {
            self.playback.time = (self.playback.time * fps).round() / fps;
        }
        let mut keyframes = self.keyframes().cloned().unwrap_or(Keyframes { ease: Ease::Smooth, keys: Vec::new() });
        keyframes.set(self.playback.time, self.rig(), &pose);
        self.document.edits.clear();
        self.store(keyframes);
    }

    pub fn delete_key(&mut self) {
        if let Some((key, mut keyframes)) = self.key_here().zip(self.keyframes().cloned()) {
            keyframes.keys.remove(key);
            self.store(keyframes);
        }
    }

    /// Moves the key that is showing, and goes with it. It cannot land on another.
    pub fn move_key(&mut self, frame: usize) {
        let Some(((key, mut keyframes), clip)) = self.key_here().zip(self.keyframes().cloned()).zip(self.clip()) else {
            return;
        };
        let time = frame as f64 / clip.fps;
        if keyframes.shift(key, time) {
            self.playback.time = time;
            self.store(keyframes);
        }
    }

    pub fn set_ease(&mut self, ease: Ease) {
        self.keyframes().cloned().into_iter().for_each(|keyframes| self.store(Keyframes { ease, ..keyframes }));
    }

    /// A clip of the rig's own file stays as it is, and the change goes into a copy.
    fn store(&mut self, keyframes: Keyframes) {
        let (mut asset, is_empty) = (self.asset().clone(), keyframes.keys.is_empty());
        let own = self.playback.clip.filter(|&clip| self.is_own_clip(clip));
        let (stem, fps) =
            self.clip().map_or(("keys".into(), NEW_CLIP_FPS), |clip| (format!("{} edit", clip.name), clip.fps));
        let origin = own.map_or(ClipOrigin::User, |own| asset.clips[own].origin.clone());
        let name = match own {
            Some(own) => asset.clips.remove(own).name.clone(),
            None => crate::words::free_name(&stem, |name| asset.clips.iter().all(|clip| clip.name != name)),
        };
        let clips: Vec<Clip> =
            (!is_empty).then(|| Clip { origin, ..keyframes.into_clip(name, fps) }).into_iter().collect();
        self.document.set_asset(Arc::new(asset.with_clips_first(clips)));
        (self.playback.clip, self.playback.playing) = ((!is_empty).then_some(0), false);
        self.update_scene();
    }
}
