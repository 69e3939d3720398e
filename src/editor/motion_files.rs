//! Clips from other files: adding them, and taking a newer version from disk.

use std::sync::Arc;

use super::Editor;
use super::document::Document;
use crate::rig::{Asset, Clip, Motion};

fn has_keys(clips: &[Clip]) -> bool {
    clips.iter().any(|clip| clip.keyframes.is_some())
}

impl Editor {
    /// Puts clips from another file first, and plays the first of them.
    pub fn add_motion(&mut self, motion: Motion) {
        let stays_saved = has_keys(&motion.clips) && !self.has_unsaved_clips();
        self.document.set_asset(Arc::new(self.asset().clone().with_motion(motion)));
        if stays_saved {
            self.mark_clips_saved(None);
        }
        self.choose_clip(self.asset().default_clip());
        self.update_scene();
    }

    /// True if this is a clip file as the window itself last wrote it.
    pub fn has_saved(&self, motion: &Motion) -> bool {
        self.document.saved.clips_file.as_ref().is_some_and(|file| Some(&file.text) == motion.file.text.as_ref())
    }

    /// Whether a newer version of a motion file would replace keys that it did not have.
    pub fn would_lose_keys_to(&self, motion: &Motion) -> bool {
        let is_saved_elsewhere = self.document.saved.clips_file.is_some() && !self.saves_keys_to(motion);
        has_keys(&motion.clips) && (self.has_unsaved_clips() || is_saved_elsewhere)
    }

    fn saves_keys_to(&self, motion: &Motion) -> bool {
        self.document.saved.clips_file.as_ref().is_some_and(|file| file.path == motion.file.path)
    }

    /// Takes a newer version of a motion file, and keeps the pose, the time and the camera.
    pub fn reload_motion(&mut self, motion: Motion) {
        let was_hidden = self.many().is_some();
        self.show_gallery(false);
        self.end_gesture();
        // Saving put every key in that file, wherever it had come from.
        let replaces_all_keys = self.saves_keys_to(&motion);
        let reloaded = |state: &Document| {
            let mut state = state.clone();
            if state.asset.motion_files.iter().any(|file| file.path == motion.file.path) {
                let others = Asset::clone(&state.asset);
                let others = if replaces_all_keys { without_own_keys(others) } else { others };
                state.set_asset(Arc::new(others.with_revised_motion(motion.clone())));
            }
            state
        };
        let after = reloaded(&self.document);
        // Undo may hold keys that the file does not, so for those the reload is a step of its own.
        if !has_keys(&motion.clips) {
            self.pass_over(&after, reloaded);
        }
        let stays_saved = !self.has_unsaved_clips() || replaces_all_keys || self.clips_file_is(&motion);
        self.show(after);
        if has_keys(&motion.clips) && stays_saved {
            self.mark_clips_saved(None);
        }
        self.end_gesture();
        self.show_gallery(was_hidden);
    }

    fn clips_file_is(&self, motion: &Motion) -> bool {
        self.document.clips_file().is_some_and(|file| file.path == motion.file.path)
    }
}

fn without_own_keys(mut asset: Asset) -> Asset {
    asset.clips.retain(|clip| !clip.is_added() || clip.keyframes.is_none());
    asset
}
