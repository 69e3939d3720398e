//! The open file and the user's changes to it: what undo restores, and what can be unsaved.

use std::path::PathBuf;
use std::sync::Arc;

use super::history::History;
use super::{Editor, Playback};
use crate::Result;
use crate::formats::{RigEdit, clips_text, edit_rig};
use crate::rig::{Asset, Clip, Edits, Placement, Rig, RigSource, TextFile};
use crate::scene::{Framing, Layers};

#[derive(Debug, Clone)]
pub(super) struct Document {
    /// The same through every edit and reload of one file.
    pub opening: u64,
    pub asset: Arc<Asset>,
    pub edits: Edits,
    /// Edits of joints that a later version of the rig lacked, in case they come back.
    pub stranded: Vec<(String, f64)>,
    /// The user's own clips, as a clip file.
    pub clips_text: Arc<str>,
    /// The version on disk that this rig was made from.
    pub disk_version: u64,
    pub saved: Saved,
}

/// What is on disk. Undo does not change that, so it does not change this.
#[derive(Debug, Clone, Default)]
pub(super) struct Saved {
    /// Joint values by name, which outlast changes to the rig.
    pub pose: Vec<(String, f64)>,
    pub source: Option<Arc<RigSource>>,
    /// Grows whenever another program changes the rig's file.
    pub disk_version: u64,
    pub clips_text: Arc<str>,
    /// Where the keys were last saved.
    pub clips_file: Option<TextFile>,
    pub rig_path: Option<PathBuf>,
    pub pose_file: Option<TextFile>,
}

fn own_clips_text(asset: &Asset) -> Arc<str> {
    clips_text(&asset.rig, asset.added_clips()).into()
}

impl Document {
    pub fn new(asset: Asset, opening: u64) -> Self {
        let clips_text = own_clips_text(&asset);
        let (source, rig_path) = (asset.source.clone(), asset.inputs.read.first().cloned());
        let saved = Saved { source, rig_path, clips_text: clips_text.clone(), ..Saved::default() };
        Self {
            opening,
            asset: Arc::new(asset),
            edits: Edits::new(),
            stranded: Vec::new(),
            clips_text,
            disk_version: 0,
            saved,
        }
    }

    pub fn set_asset(&mut self, asset: Arc<Asset>) {
        (self.clips_text, self.asset) = (own_clips_text(&asset), asset);
    }

    pub fn named_edits(&self) -> Vec<(String, f64)> {
        self.edits.iter().map(|(&joint, &value)| (self.asset.rig.joints()[joint].name.clone(), value)).collect()
    }

    pub fn has_unsaved_pose(&self) -> bool {
        !self.edits.is_empty() && self.named_edits() != self.saved.pose
    }

    pub fn has_unsaved_rig(&self) -> bool {
        self.asset.source.as_ref().map(|source| &source.text) != self.saved.source.as_ref().map(|source| &source.text)
    }

    pub fn has_unsaved_clips(&self) -> bool {
        !self.clips_text.is_empty() && self.clips_text != self.saved.clips_text
    }

    /// Where the keys were last saved, or else the one clip file that they all came from.
    pub fn clips_file(&self) -> Option<TextFile> {
        let asset = &self.asset;
        let keyed = asset.added_clips().filter(|clip| clip.keyframes.is_some());
        let source = || {
            let path = keyed.clone().next()?.origin.motion_file()?;
            let file = asset.motion_files.iter().find(|file| file.path == path)?;
            let text =
                file.text.clone().filter(|_| keyed.clone().all(|clip| clip.origin.motion_file() == Some(path)))?;
            Some(TextFile { path: path.to_owned(), text })
        };
        self.saved.clips_file.clone().or_else(source)
    }

    pub fn is_unsaved(&self) -> bool {
        self.has_unsaved_pose() || self.has_unsaved_clips() || self.has_unsaved_rig()
    }

    /// The same document on a new version of its rig. Joints are matched by name or, if only names changed, by place.
    pub fn revised(&self, asset: Asset, only_renames: bool) -> Self {
        let (old, new) = (&self.asset, asset.rig.clone());
        let renumbered = |clip: &Arc<Clip>| clip.renumbered(|joint| self.new_index(joint, &new, only_renames));
        let borrowed = old.added_clips().map(renumbered).collect();
        let asset = asset.with_clips_first(borrowed);
        let asset = Arc::new(Asset { motion_files: old.motion_files.clone(), ..asset });
        Self { clips_text: own_clips_text(&asset), ..self.posed_on(asset, only_renames) }
    }

    fn new_index(&self, joint: usize, new: &Rig, only_renames: bool) -> Option<usize> {
        let found = if only_renames { Some(joint) } else { new.find_joint(&self.asset.rig.joints()[joint].name) };
        found.filter(|&joint| new.joints()[joint].follows.is_none())
    }

    fn posed_on(&self, asset: Arc<Asset>, only_renames: bool) -> Self {
        let (old, new) = (&self.asset, &asset.rig);
        let new_index = |joint: usize| self.new_index(joint, new, only_renames);
        let (mut edits, mut stranded) = (Edits::new(), Vec::new());
        let current =
            self.edits.iter().map(|(&joint, &value)| (new_index(joint), &old.rig.joints()[joint].name, value));
        let earlier = self.stranded.iter().map(|(name, value)| (new.find_free_joint(name), name, *value));
        for (joint, name, value) in earlier.chain(current) {
            match joint {
                Some(joint) => _ = edits.insert(joint, value),
                None => stranded.push((name.clone(), value)),
            }
        }
        Self { asset, edits, stranded, ..self.clone() }
    }
}

impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.asset, &other.asset) && self.edits == other.edits
    }
}

impl Editor {
    /// Replaces the open file. If that one had unsaved work, undo brings it back.
    pub fn open(&mut self, asset: Asset) {
        self.end_gesture();
        self.openings += 1;
        let left_behind = self.document.clone();
        // Coming back to one of a gallery's files brings back the work on it.
        let earlier = self.history.past().iter().rfind(|past| Arc::ptr_eq(&past.asset.rig, &asset.rig));
        let earlier = earlier.filter(|past| past.is_unsaved() && past.opening != left_behind.opening).cloned();
        earlier.iter().for_each(|earlier| self.history.forget(|document| document.opening == earlier.opening));
        self.show(earlier.unwrap_or_else(|| Document::new(asset, self.openings)));
        self.open_lab_for_lesson();
        self.end_gesture();
        if !left_behind.is_unsaved() {
            self.history.forget(|document| document.opening == left_behind.opening);
        }
    }

    /// Takes a newer version of the open file from disk, and keeps the pose and the camera.
    pub fn reload(&mut self, asset: Asset) {
        let was_hidden = self.many().is_some();
        self.show_gallery(false);
        self.take_revision(asset);
        self.show_gallery(was_hidden);
    }

    fn take_revision(&mut self, asset: Asset) {
        self.end_gesture();
        let drops_work = self.has_unsaved_rig()
            || !self.keyed_joints_missing_from(&asset.rig).is_empty()
            || !self.unsaved_joints_missing_from(&asset.rig).is_empty();
        self.note_source_on_disk(&asset);
        let (before, disk_version) = (self.document.clone(), self.document.saved.disk_version);
        let after = Document { disk_version, ..before.revised(asset.clone(), false) };
        if !drops_work {
            self.pass_over(&after, |state| Document { disk_version, ..state.revised(asset.clone(), false) });
        }
        self.show(after);
        self.end_gesture();
    }

    /// Makes a change that is not the user's to every state of the open rig, so that undo passes over it. `after` is
    /// the present state with that change. States that shared a rig and clips still do.
    pub(super) fn pass_over(&mut self, after: &Document, change: impl Fn(&Document) -> Document) {
        let before = &self.document;
        let mut last = (before.asset.clone(), after.clone());
        self.history.rewrite(|state| {
            if state.opening != before.opening || !Arc::ptr_eq(&state.asset.rig, &before.asset.rig) {
                return;
            }
            if !Arc::ptr_eq(&state.asset, &last.0) {
                let is_present = Arc::ptr_eq(&state.asset, &before.asset);
                last = (state.asset.clone(), if is_present { after.clone() } else { change(state) });
            }
            let Document { asset, clips_text, disk_version, .. } = last.1.clone();
            *state = Document { disk_version, clips_text, ..state.posed_on(asset, false) };
        });
    }

    /// Changes a node of a rig file. If the result would not be a valid rig, nothing changes.
    pub fn edit_rig(&mut self, node: usize, edit: &RigEdit) -> Result<()> {
        let (asset, in_hand) = edit_rig(self.asset(), node, edit)?;
        let may_rename = matches!(edit, RigEdit::Rename(_) | RigEdit::Set(..));
        let only_renames = may_rename && asset.rig.joints().len() == self.rig().joints().len();
        self.show(self.document.revised(asset, only_renames));
        self.selection = in_hand.and_then(|name| self.rig().find_node(&name));
        Ok(())
    }

    pub(super) fn show(&mut self, document: Document) {
        let before = std::mem::replace(&mut self.document, document);
        let (old, new) = (&before.asset, self.document.asset.clone());
        self.release();
        if before.opening != self.document.opening {
            self.leave_for(old, &new);
            (self.pose_tool, self.traced) = Default::default();
            if before.is_unsaved() {
                self.left_at.insert(before.opening, Playback { playing: false, ..self.playback });
            }
            let earlier = self
                .left_at
                .remove(&self.document.opening)
                .filter(|at| at.clip.is_none_or(|clip| clip < new.clips.len()));
            self.playback = Playback { speed: self.playback.speed, ..earlier.unwrap_or(Playback::opening(&new)) };
            (self.selection, self.lab.relative_to, self.placement, self.figures) = (None, None, new.placement, 1);
            (self.lab.planes_before, self.lab.before_readings) = Default::default();
            self.layers = Layers::usual(&new.rig);
            self.pending_framing = Some(Framing { orthographic: self.camera.orthographic, ..Framing::default() });
            self.update_scene();
            self.follow = self.scene.stats().roams();
        } else if !Arc::ptr_eq(old, &new) {
            let same_count = old.rig.nodes().len() == new.rig.nodes().len();
            let same_node = |node: usize| new.rig.find_node(&old.rig.nodes()[node].name).or(same_count.then_some(node));
            (self.selection, self.lab.relative_to) =
                (self.selection.and_then(same_node), self.lab.relative_to.and_then(same_node));
            for nodes in [&mut self.pose_tool.pins, &mut self.traced] {
                *nodes = nodes.iter().copied().filter_map(same_node).collect();
            }
            (self.pose_tool.hover, self.pose_tool.chain) = (None, None);
            let same_clip = |clip: usize| new.clips.iter().position(|other| other.name == old.clips[clip].name);
            // Redo may bring back a clip of keys, which is then the one to see.
            let returned = (new.added_clips().count() > old.added_clips().count()).then_some(0);
            self.playback.clip = returned.or(self.playback.clip.and_then(same_clip));
            let seconds = self.clip().map_or(0.0, |clip| clip.seconds);
            self.playback.time = self
                .playback
                .time
                .min(self.clip().map_or(0.0, |clip| seconds.max(self.last_frame() as f64 / clip.fps)));
            self.playback.playing &= seconds > 0.0;
            if old.placement != new.placement {
                self.placement = Placement { floor: self.placement.floor, ..new.placement };
            }
            if old.rig.has_shapes() != new.rig.has_shapes() {
                self.layers = Layers::usual(&new.rig);
            }
            self.update_scene();
        }
    }

    /// Makes all changes since the last call one step of undo.
    pub fn end_gesture(&mut self) {
        // The last state of a file that was left is all that holds the work on it.
        self.history.commit(&self.document, |state, next| state.opening != next.opening && state.is_unsaved());
        self.pose_tool.pinned_at = None;
    }

    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    pub fn undo(&mut self) {
        self.travel_in_history(History::undo);
    }

    pub fn redo(&mut self) {
        self.travel_in_history(History::redo);
    }

    fn travel_in_history(&mut self, step: fn(&mut History<Document>) -> Option<&Document>) {
        self.end_gesture();
        self.show_gallery(false);
        if let Some(mut document) = step(&mut self.history).cloned() {
            if document.opening == self.document.opening {
                document.saved = self.document.saved.clone();
            }
            self.show(document);
        }
    }

    pub fn title(&self) -> String {
        if let Some(gallery) = self.many() {
            return crate::words::count(gallery.entries.len(), "file");
        }
        self.rig_path()
            .and_then(|path| path.file_name())
            .map_or_else(|| self.asset().title(), |name| name.to_string_lossy().into())
    }

    /// A number that changes when another file is opened, but not when this one is edited or reloaded.
    pub fn opening(&self) -> u64 {
        self.document.opening
    }
}
