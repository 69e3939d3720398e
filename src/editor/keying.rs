//! The user's own clips, made of keys. Times here are in the figure's clip.
//!
//! In the user's own rig file they are part of its text. For any other rig they go into a clip file.

use std::sync::Arc;

use super::OpenFile;
use crate::error::bail;
use crate::eval::{Moment, pose_at, turn_the_short_way};
use crate::rig::{Asset, Clip, ClipOrigin, Ease, Edits, Keyframes};
use crate::{Result, formats, words};

const NEW_CLIP_FPS: f64 = 30.0;
const NEW_CLIP_NAME: &str = "keys";
/// Between a clip's last key and a pose that is added from outside it.
const GAP_SECONDS: f64 = 0.5;

/// The clips of the rig's own file.
fn clips_in_text(asset: &Asset) -> Vec<Clip> {
    asset.clips.iter().filter(|clip| !clip.is_added()).map(|clip| Clip::clone(clip)).collect()
}

impl OpenFile {
    /// True for a rig file that the user has opened or built, and false for an example as it came.
    pub fn is_own_rig(&self) -> bool {
        self.asset().source.is_some() && (self.rig_path().is_some() || self.has_unsaved_rig())
    }

    /// Whether the clip that is playing can be keyed in place, renamed and deleted.
    pub fn can_change_clip(&self) -> bool {
        self.figure.clip().is_some_and(|clip| self.is_own_clip(clip))
    }

    fn is_own_clip(&self, clip: &Clip) -> bool {
        clip.keyframes.is_some() && (clip.is_added() || self.is_own_rig())
    }

    /// The keys of the clip that is playing, if it is made of keys.
    pub fn keyframes(&self) -> Option<&Keyframes> {
        self.figure.clip()?.keyframes.as_ref()
    }

    pub fn key_at(&self, time: f64) -> Option<usize> {
        self.keyframes()?.find(time)
    }

    /// The clip that takes a key which is set at rest or in a captured clip. With none, that starts a new one.
    fn clip_for_new_keys(&self) -> Option<usize> {
        let clips = &self.asset().clips;
        let last_keyed = clips.iter().position(|clip| self.is_own_clip(clip) && clip.name == self.last_keyed_clip);
        last_keyed.or_else(|| clips.iter().position(|clip| clip.is_added() && clip.keyframes.is_some()))
    }

    /// Keys a pose, and returns the key's time. At rest or in a captured clip, it goes at the end of the user's own,
    /// unless there is a `shared_time`: that of a timeline on which other figures play too.
    pub(super) fn set_key(&mut self, mut time: f64, shared_time: Option<f64>, mut pose: Vec<f64>) -> f64 {
        if self.keyframes().is_none() {
            self.figure.set_asset(self.figure.asset().clone(), self.clip_for_new_keys());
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
        self.add_key(time, &pose);
        time
    }

    /// Starts another clip, whose first key is this pose.
    pub(super) fn start_clip(&mut self, pose: &[f64]) {
        self.figure.set_asset(self.figure.asset().clone(), None);
        self.add_key(0.0, pose);
    }

    fn add_key(&mut self, time: f64, pose: &[f64]) {
        let mut keyframes = self.keyframes().cloned().unwrap_or(Keyframes { ease: Ease::Smooth, keys: Vec::new() });
        keyframes.set(time, self.figure.rig(), pose);
        self.reset_all_joints();
        self.store_keys(keyframes);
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

    /// Fails for a name that is empty or taken, or if the clip that is playing is not the user's own.
    pub fn rename_clip(&mut self, name: &str) -> Result<()> {
        let Some(clip) = self.figure.clip().filter(|clip| self.is_own_clip(clip)).cloned() else {
            bail!("only a clip of your own keys can be renamed");
        };
        if name.is_empty() || name.contains(char::is_control) {
            bail!("a clip needs a name of plain text");
        }
        if self.asset().clips.iter().any(|other| other.name == name && !Arc::ptr_eq(other, &clip)) {
            bail!("there is a clip called `{name}` already");
        }
        self.replace_clip(Some(Clip { name: name.to_owned(), ..Clip::clone(&clip) }));
        Ok(())
    }

    /// Removes the clip that is playing, if it is the user's own, and leaves the figure at rest.
    pub fn delete_clip(&mut self) {
        if self.can_change_clip() {
            self.replace_clip(None);
        }
    }

    /// A clip that is not the user's own stays as it is, and the change goes into a copy.
    fn store_keys(&mut self, keyframes: Keyframes) {
        let playing = self.figure.clip().cloned();
        let fps = playing.as_ref().map_or(NEW_CLIP_FPS, |clip| clip.fps);
        match playing {
            Some(own) if self.is_own_clip(&own) => {
                if keyframes.keys.is_empty() {
                    self.replace_clip(None);
                } else {
                    let origin = own.origin.clone();
                    self.replace_clip(Some(Clip { origin, ..keyframes.into_clip(own.name.clone(), fps) }));
                }
            }
            _ if keyframes.keys.is_empty() => self.figure.set_asset(self.figure.asset().clone(), None),
            other => {
                let stem = other.map_or(NEW_CLIP_NAME.into(), |clip| format!("{} edit", clip.name));
                let name = words::free_name(&stem, |name| self.asset().clips.iter().all(|clip| clip.name != name));
                self.add_clip(keyframes.into_clip(name, fps));
            }
        }
    }

    fn add_clip(&mut self, clip: Clip) {
        self.last_keyed_clip = clip.name.clone();
        let mut clips = clips_in_text(self.asset());
        clips.push(clip.clone());
        if self.is_own_rig()
            && let Some(asset) = formats::with_own_clips(self.asset(), clips)
        {
            let last = asset.clips.len() - 1;
            self.set_clips(asset, Some(last));
        } else {
            self.set_clips(self.asset().clone().with_clips_first(vec![clip]), Some(0));
        }
    }

    /// Puts `new` in the place of the clip that is playing.
    fn replace_clip(&mut self, new: Option<Clip>) {
        let Some(index) = self.figure.clip_index() else { return };
        let mut asset = self.asset().clone();
        let is_in_text = !asset.clips.remove(index).is_added();
        if let Some(new) = &new {
            self.last_keyed_clip = new.name.clone();
            asset.clips.insert(index, Arc::new(new.clone()));
        }
        let playing = if new.is_some() { Some(index) } else { None };
        if !is_in_text {
            self.set_clips(asset, playing);
        } else if let Some(asset) = formats::with_own_clips(&asset, clips_in_text(&asset)) {
            self.set_clips(asset, playing);
        } else if let Some(new) = new {
            // The rig's text is too large to edit, so the change goes into a copy for a clip file.
            let name = words::free_name(&new.name, |name| self.asset().clips.iter().all(|clip| clip.name != name));
            self.set_clips(self.asset().clone().with_clips_first(vec![Clip { name, ..new }]), Some(0));
        }
    }

    /// Puts the keys that have no file yet into the rig's text, which is about to be saved. A rig that has had no file
    /// takes all its keys, since their clip file is for the example that it was.
    pub fn move_keys_into_rig(&mut self) {
        let (is_new_rig, has_clips_file) = (self.rig_path().is_none(), self.clips_file().is_some());
        let is_loose = |clip: &Clip| {
            clip.keyframes.is_some()
                && clip.is_added()
                && (is_new_rig || (clip.origin == ClipOrigin::User && !has_clips_file))
        };
        if !self.asset().clips.iter().any(|clip| is_loose(clip)) {
            return;
        }
        let (mut asset, mut clips) = (self.asset().clone(), clips_in_text(self.asset()));
        clips.extend(asset.clips.extract_if(.., |clip| is_loose(clip)).map(Arc::unwrap_or_clone));
        if is_new_rig {
            asset.motion_files.retain(|file| file.text.is_none());
        }
        if let Some(asset) = formats::with_own_clips(&asset, clips) {
            let playing = self.figure.clip().and_then(|clip| asset.clip_named(&clip.name).ok());
            self.set_clips(asset, playing);
            if is_new_rig {
                self.mark_clips_saved(None);
            }
        }
    }
}
