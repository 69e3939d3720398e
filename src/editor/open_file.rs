//! A figure that is open in the window, with what of it is on disk and what is not yet.

use std::borrow::{Borrow, BorrowMut};
use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::revision::{Matching, Revision, own_clips_text};
use crate::Result;
use crate::formats::{self, RigEdit, RigLink};
use crate::rig::{Asset, Clip, Edits, Placement, Rig, RigSource, TextFile, Track};
use crate::scene::Figure;

/// A number that no other file or document has.
pub(super) fn new_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

pub struct OpenFile {
    pub figure: Figure,
    pub(super) id: u64,
    /// These three are as in a [`Revision`].
    stranded: Vec<(String, f64)>,
    clips_text: Arc<str>,
    pub(super) disk_version: u64,
    /// The state at the end of the last gesture.
    pub(super) committed: Revision,
    pub(super) saved: Saved,
    /// The time in its clip when the tools last acted on it.
    pub(super) last_time: f64,
    /// The name of the clip whose keys the user last changed.
    pub(super) last_keyed_clip: String,
    /// The user has answered "Don't save". That holds only for the closing or the removing that asked.
    pub(super) is_abandoned: bool,
}

/// What is on disk. Undo does not change that, so it does not change this.
#[derive(Default)]
pub(super) struct Saved {
    /// Joint values by name, which outlast changes to the rig.
    pose: Vec<(String, f64)>,
    pub source: Option<Arc<RigSource>>,
    /// Grows whenever another program changes the rig's file.
    pub disk_version: u64,
    clips_text: Arc<str>,
    /// Where the keys were last saved.
    pub clips_file: Option<TextFile>,
    pub rig_path: Option<PathBuf>,
    pub pose_file: Option<TextFile>,
}

impl Borrow<Figure> for OpenFile {
    fn borrow(&self) -> &Figure {
        &self.figure
    }
}

impl BorrowMut<Figure> for OpenFile {
    fn borrow_mut(&mut self) -> &mut Figure {
        &mut self.figure
    }
}

impl OpenFile {
    /// The figure's edits count as saved. `pose_file` is where they came from, if from a file.
    pub fn new(figure: Figure, pose_file: Option<TextFile>) -> Self {
        let asset = figure.asset().clone();
        let clips_text = own_clips_text(&asset);
        let saved = Saved {
            source: asset.source.clone(),
            rig_path: asset.inputs.read.first().cloned(),
            clips_text: clips_text.clone(),
            ..Saved::default()
        };
        let edits = figure.edits().clone();
        let committed =
            Revision { asset, edits, stranded: Vec::new(), clips_text: clips_text.clone(), disk_version: 0 };
        let mut file = Self {
            figure,
            id: new_id(),
            stranded: Vec::new(),
            clips_text,
            disk_version: 0,
            committed,
            saved,
            last_time: 0.0,
            last_keyed_clip: String::new(),
            is_abandoned: false,
        };
        file.mark_pose_saved(pose_file);
        file
    }

    /// In the clip that a file opens with when it is by itself.
    pub fn of_asset(asset: Asset) -> Self {
        let mut figure = Figure::new(asset);
        figure.set_asset(figure.asset().clone(), figure.asset().opening_clip());
        Self::new(figure, None)
    }

    /// The same through every edit and reload.
    pub fn id(&self) -> u64 {
        self.id
    }

    pub(super) fn asset(&self) -> &Asset {
        self.figure.asset()
    }

    pub fn title(&self) -> String {
        self.rig_path().map_or_else(|| self.asset().title(), |path| formats::file_name(path))
    }

    pub(super) fn revision(&self) -> Revision {
        Revision {
            asset: self.figure.asset().clone(),
            edits: self.figure.edits().clone(),
            stranded: self.stranded.clone(),
            clips_text: self.clips_text.clone(),
            disk_version: self.disk_version,
        }
    }

    /// Goes on playing the clip of the same name.
    pub(super) fn set_revision(&mut self, revision: Revision) {
        let (old, new) = (self.figure.asset().clone(), revision.asset);
        if !Arc::ptr_eq(&old, &new) {
            let same_clip = |clip: &Arc<Clip>| new.clips.iter().position(|other| other.name == clip.name);
            // Undo or redo may bring back a clip of keys, or its name, and that is then the one to see.
            let is_unknown = |clip: &Arc<Clip>| old.clips.iter().all(|known| known.name != clip.name);
            let brought_back = new.clips.iter().position(is_unknown);
            let clip = match brought_back {
                Some(index) if Arc::ptr_eq(&old.rig, &new.rig) => Some(index),
                _ => self.figure.clip().and_then(same_clip),
            };
            self.figure.set_asset(new.clone(), clip);
            if old.placement != new.placement {
                // A file's own unit has been checked by its reader.
                _ = self.figure.set_placement(Placement { floor: self.figure.placement().floor, ..new.placement });
            }
        }
        self.figure.edits = revision.edits;
        self.stranded = revision.stranded;
        self.clips_text = revision.clips_text;
        self.disk_version = revision.disk_version;
    }

    /// Takes the same rig with other clips, and plays one of them.
    pub(super) fn set_clips(&mut self, asset: Asset, playing: Option<usize>) {
        self.clips_text = own_clips_text(&asset);
        self.figure.set_asset(Arc::new(asset), playing);
    }

    pub(super) fn has_uncommitted_change(&self) -> bool {
        !Arc::ptr_eq(self.figure.asset(), &self.committed.asset) || *self.figure.edits() != self.committed.edits
    }

    /// Changes a node of a rig file, and returns the node to select. If the rig would not be valid, nothing changes.
    pub(super) fn edit_rig(&mut self, node: usize, edit: &RigEdit) -> Result<Option<usize>> {
        let edited = formats::edit_rig(self.asset(), node, edit)?;
        self.set_revision(self.revision().on_new_rig(edited.asset, Matching::Renamed(&edited.renamed_joints)));
        Ok(edited.selected.and_then(|name| self.figure.rig().find_node(&name)))
    }

    pub fn reset_joint(&mut self, joint: usize) {
        self.figure.edits.remove(&joint);
    }

    pub fn reset_nodes(&mut self, nodes: Range<usize>) {
        let rig = self.asset().rig.clone();
        self.figure.edits.retain(|&joint, _| !nodes.contains(&rig.owner(joint)));
    }

    pub fn reset_all_joints(&mut self) {
        self.figure.edits.clear();
    }

    /// Takes the values of a pose file, which need no saving.
    pub fn load_pose(&mut self, edits: Edits, file: TextFile) {
        self.figure.edits = edits;
        self.mark_pose_saved(Some(file));
    }

    pub(super) fn named_edits(&self) -> Vec<(String, f64)> {
        let joints = self.figure.rig().joints();
        self.figure.edits().iter().map(|(&joint, &value)| (joints[joint].name.clone(), value)).collect()
    }

    pub fn has_unsaved_pose(&self) -> bool {
        !self.is_abandoned && !self.figure.edits().is_empty() && self.named_edits() != self.saved.pose
    }

    pub fn has_unsaved_rig(&self) -> bool {
        match (&self.asset().source, &self.saved.source) {
            _ if self.is_abandoned => false,
            (Some(open), Some(saved)) => !Arc::ptr_eq(open, saved) && open.text != saved.text,
            (open, saved) => open.is_some() != saved.is_some(),
        }
    }

    pub fn has_unsaved_clips(&self) -> bool {
        !self.is_abandoned && !self.clips_text.is_empty() && self.clips_text != self.saved.clips_text
    }

    pub fn is_unsaved(&self) -> bool {
        self.has_unsaved_pose() || self.has_unsaved_clips() || self.has_unsaved_rig()
    }

    /// The first thing that Save would write.
    pub fn unsaved_part(&self) -> Option<&'static str> {
        if self.has_unsaved_rig() {
            Some("rig")
        } else if self.has_unsaved_clips() {
            Some("keys")
        } else if self.has_unsaved_pose() {
            Some("pose")
        } else {
            None
        }
    }

    /// The user's own clips as a clip file, or nothing.
    pub fn clips_text(&self) -> &str {
        &self.clips_text
    }

    /// What Save keys writes: the clips that have no place in the rig's file or, with none, a copy of those in it.
    pub fn clips_for_a_clip_file(&self) -> String {
        if self.clips_text.is_empty() && self.is_own_rig() {
            return formats::clips_text(self.figure.rig(), &self.asset().clips);
        }
        self.clips_text.to_string()
    }

    pub(super) fn own_keyed_clips(&self) -> impl Iterator<Item = &Arc<Clip>> {
        self.asset().added_clips().filter(|clip| clip.keyframes.is_some())
    }

    /// Where Save puts the keys if it need not ask: where they were last saved, or the one file that they came from.
    pub fn clips_file(&self) -> Option<TextFile> {
        if self.saved.clips_file.is_some() {
            return self.saved.clips_file.clone();
        }
        let path = self.own_keyed_clips().next()?.origin.motion_file()?;
        if self.own_keyed_clips().any(|clip| clip.origin.motion_file() != Some(path)) {
            return None;
        }
        let file = self.asset().motion_files.iter().find(|file| file.path == path)?;
        Some(TextFile { path: path.to_owned(), text: file.text.clone()? })
    }

    /// Where Save puts the pose, if it need not ask.
    pub fn pose_file(&self) -> Option<TextFile> {
        self.saved.pose_file.clone()
    }

    /// The file that the rig was read from or last saved to. An example has none.
    pub fn rig_path(&self) -> Option<&PathBuf> {
        self.saved.rig_path.as_ref()
    }

    /// What a pose or clip file should remember. Nothing for a rig that has no file yet.
    pub fn rig_link(&self) -> Option<RigLink> {
        if let Some(path) = self.rig_path() {
            return Some(RigLink::File { path: path.clone(), arguments: self.asset().options.arguments.clone() });
        }
        let example = formats::EXAMPLES.iter().find(|example| self.asset().path.as_os_str() == example.name)?;
        if self.has_unsaved_rig() { None } else { Some(RigLink::Example(example.name.to_owned())) }
    }

    /// The rig file's text as it was last read or written.
    pub fn saved_text(&self) -> Option<&str> {
        self.saved.source.as_ref().map(|source| source.text.as_str())
    }

    /// Whether saving the rig over `text` would lose changes that were made elsewhere.
    pub fn would_overwrite(&self, text: &str) -> bool {
        self.disk_version != self.saved.disk_version || Some(text) != self.saved_text()
    }

    /// Whatever the user answers, this is now what is on disk, and all else is unsaved.
    pub fn note_source_on_disk(&mut self, asset: &Asset) {
        self.saved.source = asset.source.clone();
        self.saved.disk_version += 1;
    }

    pub fn mark_pose_saved(&mut self, file: Option<TextFile>) {
        self.saved.pose = self.named_edits();
        self.saved.pose_file = file;
    }

    pub fn mark_clips_saved(&mut self, file: Option<TextFile>) {
        self.saved.clips_text = self.clips_text.clone();
        self.saved.clips_file = file;
    }

    /// Lets the unsaved work go, so that nothing asks about it until `Workspace::reclaim_abandoned`.
    pub fn abandon_work(&mut self) {
        self.is_abandoned = true;
    }

    /// The joints that the user's keys move, and that this version of the rig lacks.
    pub fn keyed_joints_missing_from(&self, rig: &Rig) -> Vec<&str> {
        let joints = self.own_keyed_clips().flat_map(|clip| &clip.tracks).flat_map(Track::joints);
        let names: BTreeSet<&str> = joints.map(|joint| self.figure.rig().joints()[joint].name.as_str()).collect();
        names.into_iter().filter(|name| rig.find_free_joint(name).is_none()).collect()
    }

    /// The same for the joints of an unsaved pose.
    pub fn unsaved_joints_missing_from(&self, rig: &Rig) -> Vec<&str> {
        if !self.has_unsaved_pose() {
            return Vec::new();
        }
        let names = self.figure.edits().keys().map(|&joint| self.figure.rig().joints()[joint].name.as_str());
        names.filter(|name| rig.find_free_joint(name).is_none()).collect()
    }

    /// Every file that it was read from or saved to, and all that those name.
    pub(super) fn input_files(&self) -> Vec<&Path> {
        let mut files = self.figure.input_files();
        files.extend(self.saved.rig_path.as_deref());
        files.extend(self.saved.pose_file.iter().chain(&self.saved.clips_file).map(|file| file.path.as_path()));
        files
    }
}
