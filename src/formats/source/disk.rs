//! The file system and the environment of this process.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::{FolderEntry, PathKind, Source};
use crate::Result;
use crate::formats::paths::{folder_of, without_verbatim_prefix};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;
const BYTES_BETWEEN_REPORTS: u64 = 16 << 20;

/// The computer's own files and environment variables. Relative paths start from the working folder.
#[derive(Debug, Clone, Copy, Default)]
pub struct Disk;

impl Source for Disk {
    fn kind(&self, path: &Path) -> Result<PathKind> {
        let metadata = fs::metadata(path)?;
        if metadata.is_file() {
            Ok(PathKind::File { length: metadata.len() })
        } else if metadata.is_dir() {
            Ok(PathKind::Folder)
        } else {
            Ok(PathKind::Special)
        }
    }

    fn read(&self, path: &Path, length: u64, report_share: &dyn Fn(f32)) -> Result<Vec<u8>> {
        let mut file = File::open(path)?.take(length);
        let mut bytes = Vec::with_capacity(length as usize);
        while file.by_ref().take(BYTES_BETWEEN_REPORTS).read_to_end(&mut bytes)? > 0 {
            report_share(bytes.len() as f32 / length as f32);
        }
        Ok(bytes)
    }

    fn list(&self, folder: &Path) -> Result<Box<dyn Iterator<Item = FolderEntry> + '_>> {
        // The system does not take an empty path for the working folder.
        let entries = fs::read_dir(folder.join("."))?.flatten();
        Ok(Box::new(entries.map(|entry| FolderEntry {
            name: entry.file_name(),
            is_folder: entry.file_type().is_ok_and(|kind| kind.is_dir()),
        })))
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        std::path::absolute(Path::new(".").join(path)).unwrap_or_default()
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        real_path(path)
    }

    fn variable(&self, name: &str) -> Option<String> {
        std::env::var(name).ok()
    }
}

/// The absolute path on disk with every link followed, even one that leads to a file that does not exist.
pub fn real_path(path: &Path) -> PathBuf {
    let mut path = Path::new(".").join(path);
    for _ in 0..MOST_LINKS {
        if let Ok(real) = path.canonicalize() {
            return plain_path(real);
        }
        match path.read_link() {
            Ok(target) => path = folder_of(&path).join(target),
            Err(_) => break,
        }
    }
    match (folder_of(&path).canonicalize(), path.file_name()) {
        (Ok(folder), Some(name)) => plain_path(folder).join(name),
        _ => path,
    }
}

fn plain_path(path: PathBuf) -> PathBuf {
    match path.to_str() {
        Some(text) if cfg!(windows) => without_verbatim_prefix(text).into(),
        _ => path,
    }
}
