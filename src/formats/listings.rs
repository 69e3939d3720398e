//! What folders hold. Each is listed once, so that looking up many names costs no more than their number.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::files;

/// Clones share their listings, so one serves all the files that are opened together.
#[derive(Clone, Default)]
pub struct Listings(Arc<Mutex<HashMap<PathBuf, Arc<Listing>>>>);

impl Listings {
    /// Empty for a folder that cannot be read.
    pub(super) fn of(&self, folder: &Path) -> Arc<Listing> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(folder.to_owned()).or_insert_with(|| Arc::new(Listing::read(folder))).clone()
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Entry {
    extension: String,
    /// See [`stem_words`].
    pub words: Vec<String>,
    pub name: OsString,
}

/// In sorted order.
pub(super) struct Listing(Vec<Entry>);

impl Listing {
    fn read(folder: &Path) -> Self {
        let mut entries = Vec::new();
        for found in std::fs::read_dir(folder.join(".")).into_iter().flatten().flatten() {
            let name = found.file_name();
            entries.push(Entry { extension: files::extension(name.as_ref()), words: stem_words(name.as_ref()), name });
        }
        entries.sort();
        Self(entries)
    }

    /// Those with this extension whose names start with `words`, the shortest name first.
    pub fn starting_with(&self, words: &[String], extension: &str) -> &[Entry] {
        let start = self.0.partition_point(|entry| (&*entry.extension, &*entry.words) < (extension, words));
        let rest = &self.0[start..];
        &rest[..rest.partition_point(|entry| entry.extension == extension && entry.words.starts_with(words))]
    }

    /// The entry with this name in any letter case.
    pub fn find(&self, name: &Path) -> Option<&Entry> {
        let words = stem_words(name);
        let alike = self.starting_with(&words, &files::extension(name));
        alike.iter().take_while(|entry| entry.words == words).find(|entry| entry.name.eq_ignore_ascii_case(name))
    }
}

/// The words of a file's name, in lower case and without its extension.
pub(super) fn stem_words(path: &Path) -> Vec<String> {
    files::stem(path).to_lowercase().split(['_', '-', ' ', '.']).map(String::from).collect()
}
