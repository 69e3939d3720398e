//! Files that are held in memory.

use std::collections::BTreeMap;
use std::io;
use std::path::{Component, Path, PathBuf};

use super::{FolderEntry, PathKind, Source};
use crate::{Error, ErrorKind, Result};

/// A set of files that reaches nothing else: no disk, and no environment but the variables that it is given.
///
/// Its working folder is its root, so `arm/base.stl` and `/arm/base.stl` are one file. A folder exists if a file is in it.
#[derive(Debug, Clone, Default)]
pub struct MemoryFiles {
    files: BTreeMap<PathBuf, Vec<u8>>,
    variables: BTreeMap<String, String>,
}

impl MemoryFiles {
    /// Adds a file, or replaces the one at that path.
    pub fn insert(&mut self, path: impl AsRef<Path>, contents: impl Into<Vec<u8>>) {
        self.files.insert(from_root(path.as_ref()), contents.into());
    }

    /// Gives xacro's `$(env name)` a value.
    pub fn set_variable(&mut self, name: impl Into<String>, value: impl Into<String>) {
        self.variables.insert(name.into(), value.into());
    }

    /// The paths of the files in and below `folder`, relative to it and in order.
    fn paths_below(&self, folder: &Path) -> impl Iterator<Item = &Path> + use<'_> {
        let folder = from_root(folder);
        // Paths sort by their components, so a folder's files are together.
        self.files.range(folder.clone()..).map_while(move |(path, _)| path.strip_prefix(&folder).ok())
    }
}

impl<P: AsRef<Path>, C: Into<Vec<u8>>> FromIterator<(P, C)> for MemoryFiles {
    fn from_iter<I: IntoIterator<Item = (P, C)>>(files: I) -> Self {
        let mut all = Self::default();
        for (path, contents) in files {
            all.insert(path, contents);
        }
        all
    }
}

impl Source for MemoryFiles {
    fn kind(&self, path: &Path) -> Result<PathKind> {
        if let Some(bytes) = self.files.get(&from_root(path)) {
            Ok(PathKind::File { length: bytes.len() as u64 })
        } else if self.paths_below(path).next().is_some() {
            Ok(PathKind::Folder)
        } else {
            Err(not_found())
        }
    }

    fn read(&self, path: &Path, length: u64, _report_share: &dyn Fn(f32)) -> Result<Vec<u8>> {
        let bytes = self.files.get(&from_root(path)).ok_or_else(not_found)?;
        Ok(bytes[..length.min(bytes.len() as u64) as usize].to_vec())
    }

    fn list(&self, folder: &Path) -> Result<Box<dyn Iterator<Item = FolderEntry> + '_>> {
        if self.kind(folder)? != PathKind::Folder {
            return Err(io::Error::from(io::ErrorKind::NotADirectory).into());
        }
        let mut entries: Vec<FolderEntry> = Vec::new();
        for path in self.paths_below(folder) {
            let mut parts = path.iter();
            let Some(name) = parts.next() else { continue };
            if entries.last().is_none_or(|last| last.name != name) {
                entries.push(FolderEntry { name: name.to_owned(), is_folder: parts.next().is_some() });
            }
        }
        Ok(Box::new(entries.into_iter()))
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        from_root(path)
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        from_root(path)
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.variables.get(name).cloned()
    }
}

fn not_found() -> Error {
    Error::new("No such file or directory").of_kind(ErrorKind::Unavailable)
}

/// With every `.` and `..` worked out. There are no links, so the text alone decides.
pub(super) fn from_root(path: &Path) -> PathBuf {
    let mut absolute = PathBuf::from("/");
    for component in path.components() {
        match component {
            Component::Normal(name) => absolute.push(name),
            Component::ParentDir => {
                absolute.pop();
            }
            Component::CurDir | Component::RootDir | Component::Prefix(_) => {}
        }
    }
    absolute
}
