//! The steps of undo and redo in one document.

use std::ops::Range;

use super::OpenFile;
use super::revision::Revision;

const MOST_STEPS: usize = 500;

/// What to do to the document. Doing it gives the step that takes it back, so one kind serves undo and redo.
pub(super) enum UndoStep {
    /// Gives the file with this id another state.
    Restore {
        file: u64,
        revision: Revision,
    },
    Insert {
        index: usize,
        files: Vec<OpenFile>,
    },
    Remove(Range<usize>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Undo,
    Redo,
}

#[derive(Default)]
pub(super) struct History {
    undo: Vec<UndoStep>,
    redo: Vec<UndoStep>,
    /// Grows with every step, forward or back.
    pub moves: u64,
    /// Whether undo can no longer reach the state that was opened.
    pub has_dropped_steps: bool,
}

impl History {
    /// Notes how to take back what the user has just done.
    pub fn record(&mut self, way_back: UndoStep) {
        self.redo.clear();
        self.undo.push(way_back);
        self.moves += 1;
        if self.undo.len() > MOST_STEPS {
            self.undo.remove(0);
            self.has_dropped_steps = true;
        }
    }

    pub fn next(&self, direction: Direction) -> Option<&UndoStep> {
        match direction {
            Direction::Undo => self.undo.last(),
            Direction::Redo => self.redo.last(),
        }
    }

    pub fn take_next(&mut self, direction: Direction) -> Option<UndoStep> {
        match direction {
            Direction::Undo => self.undo.pop(),
            Direction::Redo => self.redo.pop(),
        }
    }

    /// Notes how to take back a step that has just been taken in `direction`.
    pub fn note_taken(&mut self, direction: Direction, way_back: UndoStep) {
        self.moves += 1;
        match direction {
            Direction::Undo => self.redo.push(way_back),
            Direction::Redo => self.undo.push(way_back),
        }
    }

    pub fn forget_redo(&mut self) {
        self.redo.clear();
    }

    /// Every state of one file that undo or redo can bring back.
    pub fn revisions_of(&mut self, id: u64) -> impl Iterator<Item = &mut Revision> {
        self.undo.iter_mut().chain(&mut self.redo).filter_map(move |step| match step {
            UndoStep::Restore { file, revision } if *file == id => Some(revision),
            _ => None,
        })
    }
}
