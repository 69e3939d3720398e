//! The open document, and the earlier ones whose unsaved work undo can bring back.

use std::path::Path;

use super::history::Direction;
use super::{OpenDocument, OpenFile};

pub struct Workspace {
    pub open: OpenDocument,
    /// Oldest first. Each has unsaved work.
    left_behind: Vec<OpenDocument>,
    /// Those that undo has gone back from, for redo.
    undone: Vec<OpenDocument>,
    /// The one before the open one, if that had no unsaved work and a drop may yet be added to it.
    replaced: Option<OpenDocument>,
}

impl Workspace {
    pub(super) fn new(open: OpenDocument) -> Self {
        Self { open, left_behind: Vec::new(), undone: Vec::new(), replaced: None }
    }

    /// Replaces the open document. If that one had unsaved work, undo brings it back.
    pub fn replace(&mut self, document: OpenDocument) {
        self.end_gesture();
        self.undone.clear();
        self.replaced = None;
        let mut old = std::mem::replace(&mut self.open, document);
        old.history.forget_redo();
        if old.is_unsaved() {
            self.left_behind.push(old);
        } else if !old.is_loading() {
            self.replaced = Some(old);
        }
    }

    /// Goes back to the document that the open one replaced, if it is still there.
    pub fn take_back_replacing(&mut self) {
        if let Some(earlier) = self.replaced.take().or_else(|| self.left_behind.pop()) {
            self.replace(earlier);
            self.replaced = None;
        }
    }

    /// Frees the memory of that document.
    pub fn forget_replaced(&mut self) {
        self.replaced = None;
    }

    pub(super) fn end_gesture(&mut self) {
        if self.open.commit(self.open.active()) {
            self.undone.clear();
        }
    }

    pub fn can_undo(&self) -> bool {
        self.open.history.next(Direction::Undo).is_some() || !self.left_behind.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        self.open.history.next(Direction::Redo).is_some() || !self.undone.is_empty()
    }

    pub fn undo(&mut self) {
        self.end_gesture();
        if !self.open.travel(Direction::Undo) {
            self.go_to_left_behind();
        }
    }

    pub fn redo(&mut self) {
        self.end_gesture();
        if !self.open.travel(Direction::Redo)
            && let Some(later) = self.undone.pop()
        {
            let earlier = std::mem::replace(&mut self.open, later);
            if earlier.is_unsaved() {
                self.left_behind.push(earlier);
            }
        }
    }

    fn go_to_left_behind(&mut self) {
        let Some(earlier) = self.left_behind.pop() else { return };
        let later = std::mem::replace(&mut self.open, earlier);
        // Where undo ran out of steps before it ran out of work, that work must still be asked about.
        let is_abandoned = later.document().figures().iter().any(|file| file.is_abandoned);
        if is_abandoned || (later.history.has_dropped_steps && later.is_unsaved()) {
            self.left_behind.insert(0, later);
        } else {
            self.undone.push(later);
        }
    }

    /// Brings up a file with unsaved work. False if this and the earlier documents have none.
    pub fn return_to_unsaved_work(&mut self) -> bool {
        self.end_gesture();
        while !self.open.is_unsaved() && self.left_behind.iter().any(OpenDocument::is_unsaved) {
            self.go_to_left_behind();
        }
        let unsaved = self.open.document().figures().iter().position(OpenFile::is_unsaved);
        let Some(first) = unsaved else { return false };
        self.open.reveal(if self.open.file().is_unsaved() { self.open.active() } else { first });
        true
    }

    pub fn has_abandoned(&self) -> bool {
        self.files().any(|file| file.is_abandoned)
    }

    /// Makes abandoned work unsaved again if it is still here, since the user has cancelled or undone its closing.
    pub fn reclaim_abandoned(&mut self) {
        for document in self.left_behind.iter_mut().chain([&mut self.open]) {
            for index in 0..document.document().figures().len() {
                document.file_at(index).is_abandoned = false;
            }
        }
    }

    /// Gives a file that has been read to the document that kept a place for it.
    pub fn receive(&mut self, document: u64, index: usize, id: u64, file: OpenFile) {
        let mut documents = self.left_behind.iter_mut().chain(&mut self.undone).chain([&mut self.open]);
        if let Some(own) = documents.find(|own| own.id() == document) {
            own.receive(index, id, file);
        }
    }

    /// Those of the earlier documents, and then of the open one.
    pub(super) fn files(&self) -> impl Iterator<Item = &OpenFile> {
        self.left_behind.iter().chain([&self.open]).flat_map(|own| own.document().figures())
    }

    /// Every file on disk that is open or that undo can bring back, and all that those name.
    pub fn input_files(&self) -> Vec<&Path> {
        self.files().flat_map(OpenFile::input_files).collect()
    }
}
