//! Newer versions of a rig or of a motion file, and clips from other files.

use std::path::Path;
use std::sync::Arc;

use super::revision::{Matching, Revision};
use super::{OpenDocument, OpenFile};
use crate::formats::merge_clips;
use crate::rig::{Asset, Clip, Motion};

fn has_keys(clips: &[Clip]) -> bool {
    clips.iter().any(|clip| clip.keyframes.is_some())
}

impl OpenFile {
    /// Takes the same asset with the clips of some motion files in front, and plays the first of them.
    pub fn add_motions(&mut self, asset: Asset) {
        let had_unsaved_clips = self.has_unsaved_clips();
        let text_before = self.clips_text().to_owned();
        let first = asset.default_clip();
        self.set_clips(asset, first);
        if !had_unsaved_clips && self.clips_text() != text_before {
            self.mark_clips_saved(None);
        }
    }

    /// Takes out the clips that came from a motion file.
    pub fn remove_motion(&mut self, path: &Path) {
        let asset = self.asset().clone().without_motion(path);
        let clip = asset.opening_clip();
        self.set_clips(asset, clip);
    }

    /// It takes effect as each motion file is read again.
    pub fn set_motion_options(&mut self, options: crate::rig::OpenOptions) {
        let mut asset = self.asset().clone();
        asset.options = options;
        self.set_clips(asset, self.figure.clip_index());
    }

    /// Whether a newer version of the rig's file would replace unsaved changes to it. Keys can often be carried over.
    pub fn would_lose_rig_to(&self, newer: &Asset) -> bool {
        self.has_unsaved_rig() && self.saved_text().and_then(|base| merge_clips(base, self.asset(), newer)).is_none()
    }

    /// True if this is a clip file as the window itself last wrote it.
    pub fn has_saved(&self, motion: &Motion) -> bool {
        self.saved.clips_file.as_ref().is_some_and(|file| Some(&file.text) == motion.file.text.as_ref())
    }

    /// Whether a newer version of a motion file would replace keys that it did not have.
    pub fn would_lose_keys_to(&self, motion: &Motion) -> bool {
        let is_saved_elsewhere = self.saved.clips_file.is_some() && !self.saves_keys_to(motion);
        has_keys(&motion.clips) && (self.has_unsaved_clips() || is_saved_elsewhere)
    }

    fn saves_keys_to(&self, motion: &Motion) -> bool {
        self.saved.clips_file.as_ref().is_some_and(|file| file.path == motion.file.path)
    }
}

impl OpenDocument {
    /// Takes a newer version of a figure's rig, and keeps its pose. Undo passes over that, unless work is dropped.
    pub fn reload_rig(&mut self, index: usize, asset: Asset) {
        self.commit(index);
        let file = self.file_at(index);
        let base = file.saved_text().map(String::from);
        let drops_work = file.would_lose_rig_to(&asset)
            || !file.keyed_joints_missing_from(&asset.rig).is_empty()
            || !file.unsaved_joints_missing_from(&asset.rig).is_empty();
        file.note_source_on_disk(&asset);
        let disk_version = file.saved.disk_version;
        let reloaded = |state: &Revision| {
            let is_changed = |base: &&str| state.asset.source.as_ref().is_some_and(|source| source.text != *base);
            let merged = base.as_deref().filter(is_changed).and_then(|base| merge_clips(base, &state.asset, &asset));
            Revision { disk_version, ..state.on_new_rig(merged.unwrap_or_else(|| asset.clone()), Matching::ByName) }
        };
        self.revise(index, reloaded, drops_work);
    }

    /// The same for one of its motion files.
    pub fn reload_motion(&mut self, index: usize, motion: Motion) {
        self.commit(index);
        let file = self.file_at(index);
        // Saving put every key in that file, wherever it had come from.
        let replaces_all_keys = file.saves_keys_to(&motion);
        let is_source_of_keys = file.clips_file().is_some_and(|own| own.path == motion.file.path);
        let stays_saved = !file.has_unsaved_clips() || replaces_all_keys || is_source_of_keys;
        let reloaded = |state: &Revision| {
            if state.asset.motion_files.iter().all(|own| own.path != motion.file.path) {
                return state.clone();
            }
            let mut others = Asset::clone(&state.asset);
            if replaces_all_keys {
                others.clips.retain(|clip| !clip.is_added() || clip.keyframes.is_none());
            }
            state.with_clips_of(others.with_revised_motion(motion.clone()))
        };
        // Undo may hold keys that the file does not, so for those the reload is a step of its own.
        self.revise(index, reloaded, has_keys(&motion.clips));
        if has_keys(&motion.clips) && stays_saved {
            self.file_at(index).mark_clips_saved(None);
        }
    }

    /// Makes a change that is not the user's. Unless it is a step, it is made to the states in the history too.
    fn revise(&mut self, index: usize, change: impl Fn(&Revision) -> Revision, is_a_step: bool) {
        let file = self.file_at(index);
        let (id, before) = (file.id(), file.revision());
        let after = change(&before);
        file.set_revision(after.clone());
        if is_a_step {
            self.commit(index);
            return;
        }
        file.committed = after.clone();

        // States that shared an asset still do, and the change is worked out once for each run of them.
        let mut last = (before.asset.clone(), after.clone());
        for state in self.history.revisions_of(id) {
            if !Arc::ptr_eq(&state.asset.rig, &before.asset.rig) {
                continue;
            }
            if !Arc::ptr_eq(&state.asset, &last.0) {
                let is_present = Arc::ptr_eq(&state.asset, &before.asset);
                last = (state.asset.clone(), if is_present { after.clone() } else { change(state) });
            }
            let Revision { asset, clips_text, disk_version, .. } = last.1.clone();
            *state = Revision { disk_version, clips_text, ..state.posed_on(asset, Matching::ByName) };
        }
    }
}
