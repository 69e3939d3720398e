//! Finds the files that a model names.

use std::path::{Path, PathBuf};

use super::listings::CachedSource;
use crate::formats::paths::{folder_of, network_share};

#[derive(Clone, Default)]
pub struct Finder {
    pub source: CachedSource,
    /// The network shares that the user has opened something from.
    shares: Vec<String>,
}

impl Finder {
    /// `chosen` are the files and folders that the user gave.
    pub fn new<'a>(source: CachedSource, chosen: impl Iterator<Item = &'a Path>) -> Self {
        let mut shares = Vec::new();
        if cfg!(windows) {
            for path in chosen {
                shares.extend(network_share(path));
                shares.extend(network_share(&source.real_path(path)));
            }
        }
        Self { source, shares }
    }

    /// False for a path on some other share. Even to look there would send the user's credentials to its server.
    pub fn may_look_at(&self, path: &Path) -> bool {
        !cfg!(windows) || network_share(path).is_none_or(|share| self.shares.contains(&share))
    }

    /// The file at `path`. Files made on Windows often name one another in the wrong letter case.
    pub fn existing(&self, path: &Path) -> Option<PathBuf> {
        if !self.may_look_at(path) {
            return None;
        }
        if self.source.exists(path) {
            return Some(path.to_owned());
        }
        let listing = self.source.listing(folder_of(path));
        let found = path.with_file_name(&listing.find(path.file_name()?.as_ref())?.name);
        if self.source.exists(&found) { Some(found) } else { None }
    }
}
