//! What is on disk, and what is not yet.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Editor;
use super::document::Document;
use crate::rig::{Asset, Rig, TextFile, Track};
use crate::scene::Gallery;

impl Editor {
    pub fn has_unsaved_rig(&self) -> bool {
        self.document.has_unsaved_rig()
    }

    pub fn has_unsaved_pose(&self) -> bool {
        self.document.has_unsaved_pose()
    }

    pub fn has_unsaved_clips(&self) -> bool {
        self.document.has_unsaved_clips()
    }

    /// The user's own clips as a clip file, or nothing.
    pub fn clips_text(&self) -> &str {
        &self.document.clips_text
    }

    /// Where Save puts the keys, if it need not ask.
    pub fn clips_file(&self) -> Option<TextFile> {
        self.document.clips_file()
    }

    pub fn mark_clips_saved(&mut self, file: Option<TextFile>) {
        (self.document.saved.clips_text, self.document.saved.clips_file) = (self.document.clips_text.clone(), file);
    }

    pub fn has_unsaved_work(&self) -> bool {
        self.document.is_unsaved()
    }

    /// The first thing that Save would write.
    pub fn unsaved_part(&self) -> Option<&'static str> {
        let parts =
            [("rig", self.has_unsaved_rig()), ("keys", self.has_unsaved_clips()), ("pose", self.has_unsaved_work())];
        parts.into_iter().find(|part| part.1).map(|part| part.0)
    }

    /// The joints that the user's keys move, and that this version of the rig lacks.
    pub fn keyed_joints_missing_from(&self, rig: &Rig) -> BTreeSet<&str> {
        let own = self.asset().added_clips().filter(|clip| clip.keyframes.is_some());
        let joints = own.flat_map(|clip| &clip.tracks).flat_map(Track::joints);
        joints
            .map(|joint| &*self.rig().joints()[joint].name)
            .filter(|name| rig.find_free_joint(name).is_none())
            .collect()
    }

    /// The same for the joints of an unsaved pose.
    pub fn unsaved_joints_missing_from(&self, rig: &Rig) -> Vec<&str> {
        if !self.has_unsaved_pose() {
            return Vec::new();
        }
        let posed = self.edits().keys().map(|&joint| &*self.rig().joints()[joint].name);
        posed.filter(|name| rig.find_free_joint(name).is_none()).collect()
    }

    /// The latest state of each file that undo can bring back, and then of the open one.
    pub(super) fn latest_states(&self) -> Vec<&Document> {
        let states: Vec<&Document> = self.history.past().iter().chain([&self.document]).collect();
        states.chunk_by(|a, b| a.opening == b.opening).filter_map(|run| run.last().copied()).collect()
    }

    /// Brings up a file with unsaved work, if this or an earlier one has any.
    pub fn return_to_unsaved_work(&mut self) -> bool {
        self.end_gesture();
        let (past, opening) = (self.history.past(), self.document.opening);
        let is_last_state =
            |index: usize| past[index].opening != past.get(index + 1).map_or(opening, |next| next.opening);
        let found = (0..past.len()).rfind(|&index| is_last_state(index) && past[index].is_unsaved());
        if let Some(steps) = found.map(|index| past.len() - index).filter(|_| !self.has_unsaved_work()) {
            (0..steps).for_each(|_| self.undo());
        }
        self.has_unsaved_work().then(|| self.show_gallery(false)).is_some()
    }

    /// Lets the unsaved work go, so that nothing asks about it again.
    pub fn abandon_work(&mut self) {
        self.document.saved.source = self.asset().source.clone();
        self.document.saved.pose = self.document.named_edits();
        self.document.saved.clips_text = self.document.clips_text.clone();
    }

    /// The file that the rig was read from or last saved to. An example has none.
    pub fn rig_path(&self) -> Option<&PathBuf> {
        self.document.saved.rig_path.as_ref()
    }

    /// Every file that is open in the window or that undo can bring back, and all that those name.
    pub fn input_files(&self) -> Vec<&Path> {
        let mut files = self.gallery().map(Gallery::input_files).unwrap_or_default();
        for Document { asset, saved, .. } in self.latest_states() {
            files.extend(asset.input_files());
            files.extend(saved.rig_path.as_deref());
            files.extend(saved.pose_file.iter().chain(&saved.clips_file).map(|file| &*file.path));
        }
        files
    }

    /// Where Save puts the pose, if it need not ask.
    pub fn pose_file(&self) -> Option<TextFile> {
        self.document.saved.pose_file.clone()
    }

    /// The rig file's text as it was last read or written.
    pub fn saved_text(&self) -> Option<&str> {
        self.document.saved.source.as_ref().map(|source| source.text.as_str())
    }

    /// Whatever the user answers, this is now what is on disk, and all else is unsaved.
    pub fn note_source_on_disk(&mut self, asset: &Asset) {
        self.document.saved.source = asset.source.clone();
        self.document.saved.disk_version += 1;
    }

    /// Whether saving over `text` would lose changes that were made elsewhere.
    pub fn would_overwrite(&self, text: &str) -> bool {
        self.document.disk_version != self.document.saved.disk_version || Some(text) != self.saved_text()
    }

    pub fn mark_rig_saved(&mut self, path: PathBuf) {
        (self.document.saved.source, self.document.saved.rig_path) = (self.asset().source.clone(), Some(path));
        // The user has agreed to replace what was there, so no state of this file need ask again.
        let (opening, version) = (self.document.opening, self.document.saved.disk_version);
        let is_agreed = self.document.disk_version != version;
        self.document.disk_version = version;
        self.history.rewrite(|state| {
            if is_agreed && state.opening == opening {
                state.disk_version = version;
            }
        });
    }

    pub fn mark_pose_saved(&mut self, file: Option<TextFile>) {
        (self.document.saved.pose, self.document.saved.pose_file) = (self.document.named_edits(), file);
    }
}
