//! The figures that are open together: which one the tools act on, and their history.

use std::path::PathBuf;
use std::sync::{Arc, Weak};

use super::OpenFile;
use super::history::{Direction, History, UndoStep};
use super::open_file::new_id;
use crate::scene::{Document, Layout, Status};
use crate::{Result, words};

/// Joints' values by their names, which outlast a reload of the rig.
pub type NamedValues = std::collections::BTreeMap<String, f64>;

pub struct OpenDocument {
    id: Arc<u64>,
    document: Document<OpenFile>,
    /// The figure that the tools act on.
    active: usize,
    pub(super) history: History,
    /// The files and folders that stand for all its figures, if there are such.
    pub(super) sources: Vec<PathBuf>,
}

impl OpenDocument {
    pub fn of(file: OpenFile) -> Self {
        Self::with_sources(Document::of(file), Vec::new())
    }

    pub fn of_several(files: Vec<OpenFile>, layout: Layout, sources: Vec<PathBuf>) -> Result<Self> {
        Ok(Self::with_sources(Document::new(files, layout)?, sources))
    }

    fn with_sources(document: Document<OpenFile>, sources: Vec<PathBuf>) -> Self {
        Self { id: Arc::new(new_id()), document, active: 0, history: History::default(), sources }
    }

    pub(super) fn id(&self) -> u64 {
        *self.id
    }

    /// Lasts as long as the document does, which tells a loader when to give up.
    pub fn weak_id(&self) -> Weak<u64> {
        Arc::downgrade(&self.id)
    }

    pub fn document(&self) -> &Document<OpenFile> {
        &self.document
    }

    pub fn active(&self) -> usize {
        self.active
    }

    pub fn file(&self) -> &OpenFile {
        &self.document.figures()[self.active]
    }

    pub(super) fn file_mut(&mut self) -> &mut OpenFile {
        self.file_at(self.active)
    }

    pub(super) fn file_at(&mut self, index: usize) -> &mut OpenFile {
        &mut self.document.figures_mut()[index]
    }

    pub fn index_of(&self, file: u64) -> Option<usize> {
        self.document.figures().iter().position(|own| own.id() == file)
    }

    pub fn title(&self) -> String {
        if self.document.shows_several() {
            words::count(self.document.figures().len(), "file")
        } else {
            self.file().title()
        }
    }

    pub fn is_unsaved(&self) -> bool {
        self.document.figures().iter().any(OpenFile::is_unsaved)
    }

    pub fn is_loading(&self) -> bool {
        self.document.figures().iter().any(|file| matches!(file.figure.status(), Status::Loading))
    }

    /// Puts a file that has been read in the place that was kept for it, which was at `index` when it was asked for.
    pub(super) fn receive(&mut self, index: usize, id: u64, mut file: OpenFile) {
        let is_unmoved = self.document.figures().get(index).is_some_and(|own| own.id() == id);
        let Some(index) = (if is_unmoved { Some(index) } else { self.index_of(id) }) else { return };
        let kept = self.file_at(index);
        file.id = id;
        file.figure.label = std::mem::take(&mut kept.figure.label);
        file.figure.color = kept.figure.color;
        *kept = file;
    }

    /// Makes the tools act on this figure. If one is shown alone, it is now this one.
    pub fn activate(&mut self, index: usize) {
        self.commit(self.active);
        self.active = index.min(self.document.figures().len() - 1);
        if self.document.alone().is_some() {
            self.document.set_alone(Some(self.active));
        }
    }

    pub fn show_alone(&mut self, index: usize) {
        self.activate(index);
        self.document.set_alone(Some(self.active));
    }

    pub fn show_all(&mut self) {
        self.document.set_alone(None);
    }

    /// Activates a figure, and shows it alone if it is out of the picture.
    pub(super) fn reveal(&mut self, index: usize) {
        if self.document.shown().contains(&index) {
            self.activate(index);
        } else {
            self.show_alone(index);
        }
    }

    pub fn set_layout(&mut self, layout: Layout) {
        self.document.set_layout(layout);
    }

    pub fn toggle_chosen(&mut self, index: usize) {
        self.document.toggle_chosen(index);
    }

    pub(super) fn set_grid_aspect(&mut self, aspect: f64) {
        self.document.grid_aspect = aspect;
    }

    /// With no text, the active figure is named after its file again.
    pub fn set_label(&mut self, text: &str) {
        self.file_mut().figure.label =
            if text.is_empty() { Default::default() } else { crate::scene::Label::given(text) };
        self.document.label_by_files();
    }

    /// The next figure from `from`, forward or back and round the ends, that has been read and can be shown now.
    pub fn neighbour(&self, from: Option<usize>, is_forward: bool) -> Option<usize> {
        let document = &self.document;
        let mut candidates =
            if document.shows_several() { document.shown() } else { (0..document.figures().len()).collect() };
        candidates.retain(|&index| document.figure(index).is_ready());
        candidates.sort_unstable();
        if is_forward {
            candidates.iter().find(|&&index| Some(index) > from).or(candidates.first()).copied()
        } else {
            candidates.iter().rfind(|&&index| from.is_none_or(|from| index < from)).or(candidates.last()).copied()
        }
    }

    /// A script's values are not the user's work, so they are no step of undo, and leave nothing unsaved.
    pub fn set_from_script(&mut self, index: usize, values: &NamedValues) {
        let Some(file) = self.document.figures_mut().get_mut(index) else { return };
        let was_saved = !file.has_unsaved_pose();
        for (name, &value) in values {
            if let Some(joint) = file.figure.rig().find_free_joint(name).filter(|_| value.is_finite()) {
                file.figure.edits.insert(joint, value);
                file.committed.edits.insert(joint, value);
            }
        }
        if was_saved {
            file.mark_pose_saved(file.pose_file());
        }
    }

    /// For poses that a script is being given.
    pub fn hand_over_poses(&mut self) {
        for file in self.document.figures_mut() {
            file.mark_pose_saved(file.pose_file());
        }
    }

    /// Adds figures at the end, as one step of undo.
    pub fn add(&mut self, files: Vec<OpenFile>) {
        self.commit(self.active);
        let way_back = self.take_step(UndoStep::Insert { index: self.document.figures().len(), files });
        self.history.record(way_back);
    }

    /// Takes the active figure out, unless it is the last.
    pub fn remove_active(&mut self) {
        if self.document.figures().len() > 1 {
            self.commit(self.active);
            let way_back = self.take_step(UndoStep::Remove(self.active..self.active + 1));
            self.history.record(way_back);
        }
    }

    /// Makes a file's changes since the last call one step of undo. False if there are none.
    pub(super) fn commit(&mut self, index: usize) -> bool {
        let file = self.file_at(index);
        if !file.has_uncommitted_change() {
            return false;
        }
        let present = file.revision();
        let way_back = UndoStep::Restore { file: file.id(), revision: std::mem::replace(&mut file.committed, present) };
        self.history.record(way_back);
        true
    }

    /// Undoes or redoes a step. One on a figure that is out of sight only brings that up. False if there is none.
    pub(super) fn travel(&mut self, direction: Direction) -> bool {
        if let Some(UndoStep::Restore { file, .. }) = self.history.next(direction)
            && let Some(index) = self.index_of(*file)
        {
            let is_in_sight = self.document.shown().contains(&index);
            self.reveal(index);
            if !is_in_sight {
                return true;
            }
        }
        let Some(step) = self.history.take_next(direction) else { return false };
        let way_back = self.take_step(step);
        self.history.note_taken(direction, way_back);
        true
    }

    /// Returns the step that takes it back. The file of a `Restore` must be the active one.
    fn take_step(&mut self, step: UndoStep) -> UndoStep {
        match step {
            UndoStep::Restore { file: id, revision } => {
                let file = self.file_mut();
                let way_back = UndoStep::Restore { file: id, revision: file.revision() };
                file.committed = revision.clone();
                file.set_revision(revision);
                way_back
            }
            UndoStep::Insert { index, files } => {
                let way_back = UndoStep::Remove(index..index + files.len());
                self.document.insert(index, files);
                self.active = index;
                self.sources.clear();
                way_back
            }
            UndoStep::Remove(range) => {
                let mut files = self.document.remove(range.clone());
                // If undo brings them back, their work is unsaved again.
                for file in &mut files {
                    file.is_abandoned = false;
                }
                self.active = range.start.min(self.document.figures().len() - 1);
                self.sources.clear();
                UndoStep::Insert { index: range.start, files }
            }
        }
    }

    pub fn mark_rig_saved(&mut self, path: PathBuf) {
        let file = self.file_mut();
        file.saved.source = file.asset().source.clone();
        file.saved.rig_path = Some(path);
        let (id, version) = (file.id(), file.saved.disk_version);
        if file.disk_version == version {
            return;
        }
        // The user has agreed to replace what was there, so no state of this file need ask again.
        file.disk_version = version;
        file.committed.disk_version = version;
        for revision in self.history.revisions_of(id) {
            revision.disk_version = version;
        }
    }
}
