//! Where an asset's data came from.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// The files behind an asset, which the guards on writing and on exporting ask about.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Inputs {
    /// Every file that was read, the opened one first. An example has none.
    pub read: Vec<PathBuf>,
    /// Every file that those name, even if it is missing or skelview has no use for it.
    pub named: BTreeSet<PathBuf>,
    /// What came from beyond the model's own folders. An export refuses to hold it unless it is allowed to.
    pub outside: BTreeSet<OutsideData>,
}

impl Inputs {
    /// The files that must never be written over.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.read.iter().chain(&self.named).map(PathBuf::as_path)
    }

    pub(crate) fn extend(&mut self, other: Self) {
        let known: BTreeSet<PathBuf> = self.read.iter().cloned().collect();
        self.read.extend(other.read.into_iter().filter(|path| !known.contains(path)));
        self.named.extend(other.named);
        self.outside.extend(other.outside);
    }
}

/// A pose or clip file as it was last read or written, by which a change on disk can be told.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TextFile {
    /// Where it was read from, or written to.
    pub path: PathBuf,
    /// All of it.
    pub text: std::sync::Arc<str>,
}

/// Something that a model took from beyond its own folders, and that may be private.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum OutsideData {
    /// A mesh or a texture. Only an export that has shapes would hold it.
    Shape(PathBuf),
    /// Any other file, which may have given names or numbers.
    File(PathBuf),
    /// What a xacro substitution such as `$(env HOME)` gave, in words.
    Environment(String),
}

impl fmt::Display for OutsideData {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Shape(path) | Self::File(path) => path.display().fmt(f),
            Self::Environment(what) => f.write_str(what),
        }
    }
}
