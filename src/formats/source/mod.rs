//! Where files come from. Everything that a reader reads, lists or looks for goes through a [`Source`].

#[cfg_attr(target_family = "wasm", path = "page.rs")]
pub mod disk;
pub mod finder;
pub mod listings;
mod memory;
pub mod own_folders;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub use self::disk::{Disk, real_path};
pub use self::memory::MemoryFiles;
use crate::Result;

/// A tree of files, and the environment around it: the [`Disk`], [`MemoryFiles`], or one of the caller's own.
///
/// The limits on sizes and the guards on outside data are applied above this trait, so they hold for every source.
pub trait Source: Send + Sync {
    /// What is at `path`, with links followed. If nothing is, the error says why.
    fn kind(&self, path: &Path) -> Result<PathKind>;

    /// At most the first `length` bytes of a regular file. A slow source calls `report_share` with the share that it
    /// has read, from 0 to 1.
    fn read(&self, path: &Path, length: u64, report_share: &dyn Fn(f32)) -> Result<Vec<u8>>;

    /// The entries of a folder, in any order. The caller may stop early.
    fn list(&self, folder: &Path) -> Result<Box<dyn Iterator<Item = FolderEntry> + '_>>;

    /// `path` from the root of the tree, with its links left as they are.
    fn absolute(&self, path: &Path) -> PathBuf;

    /// The one absolute path by which a file is known, however it was reached. The file need not exist.
    fn real_path(&self, path: &Path) -> PathBuf;

    /// An environment variable, which a xacro file can ask for.
    fn variable(&self, name: &str) -> Option<String>;
}

/// What a path leads to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PathKind {
    /// A regular file.
    File {
        /// In bytes.
        length: u64,
    },
    /// Something that can be listed.
    Folder,
    /// A device or a pipe. It is never read, since it could block or never end.
    Special,
}

/// One item of a folder's listing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FolderEntry {
    /// Without the folder's own path.
    pub name: OsString,
    /// False for a link to a folder, which a scan does not follow because it may loop.
    pub is_folder: bool,
}
