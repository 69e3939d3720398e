//! A source as readers use it: within the limits, and with each folder listed once, so that looking up many names costs
//! no more than their number.

use std::collections::HashMap;
use std::ffi::OsString;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::{Disk, PathKind, Source};
use crate::Result;
use crate::error::bail;
use crate::formats::{paths, text};
use crate::limits::{FILE_LIMIT_IN_WORDS, MAX_FILE_BYTES};

/// Clones share their listings, so one serves all the files that are opened together.
#[derive(Clone)]
pub struct CachedSource {
    source: Arc<dyn Source>,
    listings: Arc<Mutex<HashMap<PathBuf, Arc<Listing>>>>,
}

impl Default for CachedSource {
    fn default() -> Self {
        Self::new(Arc::new(Disk))
    }
}

impl Deref for CachedSource {
    type Target = dyn Source;

    fn deref(&self) -> &Self::Target {
        &*self.source
    }
}

impl CachedSource {
    pub fn new(source: Arc<dyn Source>) -> Self {
        Self { source, listings: Arc::default() }
    }

    pub fn exists(&self, path: &Path) -> bool {
        self.kind(path).is_ok()
    }

    pub fn is_file(&self, path: &Path) -> bool {
        matches!(self.kind(path), Ok(PathKind::File { .. }))
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.kind(path) == Ok(PathKind::Folder)
    }

    pub fn read_bytes(&self, path: &Path) -> Result<Vec<u8>> {
        self.read_with_progress(path, &|_| {})
    }

    /// Only regular files are read, and only to their stated length: a device or a pipe could block, or never end.
    pub fn read_with_progress(&self, path: &Path, report_share: &dyn Fn(f32)) -> Result<Vec<u8>> {
        match self.kind(path)? {
            PathKind::Folder => bail!("this is a folder, not a regular file"),
            PathKind::Special => bail!("this is a device or a pipe, not a regular file"),
            PathKind::File { length } if length > MAX_FILE_BYTES => {
                bail!(kind: PastLimit, "the file is larger than the limit of {FILE_LIMIT_IN_WORDS}")
            }
            PathKind::File { length } => self.read(path, length, report_share),
        }
    }

    pub fn read_text(&self, path: &Path) -> Result<String> {
        Ok(text::decode(&self.read_bytes(path)?).0.into_owned())
    }

    /// Empty for a folder that cannot be read.
    pub fn listing(&self, folder: &Path) -> Arc<Listing> {
        let mut known = self.listings.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(folder.to_owned()).or_insert_with(|| Arc::new(Listing::read(&*self.source, folder))).clone()
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    extension: String,
    /// See [`stem_words`].
    pub words: Vec<String>,
    pub name: OsString,
}

/// In sorted order.
pub struct Listing(Vec<Entry>);

impl Listing {
    fn read(source: &dyn Source, folder: &Path) -> Self {
        let mut entries = Vec::new();
        for found in source.list(folder).into_iter().flatten() {
            let name = found.name;
            entries.push(Entry { extension: paths::extension(name.as_ref()), words: stem_words(name.as_ref()), name });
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
        let alike = self.starting_with(&words, &paths::extension(name));
        alike.iter().take_while(|entry| entry.words == words).find(|entry| entry.name.eq_ignore_ascii_case(name))
    }
}

/// The words of a file's name, in lower case and without its extension.
pub fn stem_words(path: &Path) -> Vec<String> {
    paths::stem(path).to_lowercase().split(['_', '-', ' ', '.']).map(String::from).collect()
}
