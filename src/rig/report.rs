//! The load report: what was guessed, repaired or left out, and how much each of those matters.

use std::collections::{HashMap, HashSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::words::{list_up_to, printable};

const MOST_NOTES_OF_A_KIND: usize = 200;
const NAMES_IN_A_WARNING: usize = 4;
const NAMES_IN_A_REPORT: usize = 200;

/// How much a note matters. The most serious sorts first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum NoteKind {
    /// Positions, joint values or times may differ from what the file means. Every command warns of it.
    Numbers,
    /// Shapes or colours differ from what the file means. Whatever draws or exports them warns of it.
    Appearance,
    /// The file does not say, so skelview decided from the evidence.
    Guess,
    /// A harmless repair, or something left out that moves no node.
    Detail,
}

/// One line of a load report, or of an export's. Printing it gives a whole sentence.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Note {
    /// What a program should match on. The wording may change.
    pub kind: NoteKind,
    /// A sentence or, if there are names, the words that lead up to them.
    pub text: String,
    /// The nodes, joints or files that it is about.
    pub names: Vec<String>,
}

impl Note {
    /// A whole sentence, with no names.
    pub fn new(kind: NoteKind, text: impl Into<String>) -> Self {
        Self { kind, text: text.into(), names: Vec::new() }
    }

    /// True if the result may differ from what the file means.
    pub fn is_warning(&self) -> bool {
        matches!(self.kind, NoteKind::Numbers | NoteKind::Appearance)
    }

    /// A line or two, with only the first few names.
    pub fn brief(&self) -> String {
        self.sentence(NAMES_IN_A_WARNING)
    }

    fn sentence(&self, most_names: usize) -> String {
        let text = printable(&self.text);
        if self.names.is_empty() { text } else { format!("{text}: {}.", list_up_to(most_names, &self.names)) }
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.sentence(NAMES_IN_A_REPORT))
    }
}

/// Gathers notes, each once, so that forty missing meshes make one line.
#[derive(Debug, Clone, Default)]
pub struct Report {
    notes: Vec<Note>,
    indices: HashMap<(NoteKind, String), usize>,
    counts: HashMap<NoteKind, usize>,
    /// Each name with the index of the note that lists it.
    listed: HashSet<(usize, String)>,
}

impl Report {
    pub fn note(&mut self, kind: NoteKind, text: impl Into<String>) {
        self.index_of(kind, text.into());
    }

    /// Adds `name` to the note that has this text.
    pub fn note_about(&mut self, kind: NoteKind, text: impl Into<String>, name: &str) {
        let index = self.index_of(kind, text.into());
        if self.listed.insert((index, name.to_owned())) {
            self.notes[index].names.push(name.to_owned());
        }
    }

    pub fn add(&mut self, note: Note) {
        for name in &note.names {
            self.note_about(note.kind, &note.text, name);
        }
        self.note(note.kind, note.text);
    }

    fn index_of(&mut self, kind: NoteKind, text: String) -> usize {
        let count = self.counts.entry(kind).or_default();
        let mut key = (kind, text);
        if *count >= MOST_NOTES_OF_A_KIND && !self.indices.contains_key(&key) {
            key.1 = "There were more faults like those".into();
        }
        *self.indices.entry(key).or_insert_with_key(|(_, text)| {
            *count += 1;
            self.notes.push(Note::new(kind, text));
            self.notes.len() - 1
        })
    }

    /// The most serious first.
    pub fn into_notes(mut self) -> Vec<Note> {
        self.notes.sort_by_key(|note| note.kind);
        self.notes
    }
}
