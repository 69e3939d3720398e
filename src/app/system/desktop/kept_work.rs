//! Unsaved work on disk.
//!
//! Each window has a folder, with a file that it holds locked. The system drops the lock however the window ends.

use std::fs::{self, File};
use std::path::PathBuf;

use crate::editor::UnsavedWork;
use crate::{Result, formats};

const WORK_FILE: &str = "work.json";

/// A folder of work that no other window is using.
pub struct FoundWork {
    folder: PathBuf,
    lock: File,
}

impl FoundWork {
    fn claim(folder: PathBuf) -> std::io::Result<Self> {
        let lock = File::options().create(true).append(true).read(true).open(folder.join("lock"))?;
        lock.try_lock()?;
        Ok(Self { folder, lock })
    }

    /// Where it is, in words.
    pub fn place(&self) -> String {
        self.folder.join(WORK_FILE).display().to_string()
    }

    pub fn remove(self) {
        drop(self.lock);
        // What cannot be removed is only offered again.
        _ = fs::remove_dir_all(self.folder);
    }
}

pub struct WorkStore {
    home: PathBuf,
    own: Option<FoundWork>,
}

impl From<PathBuf> for WorkStore {
    fn from(home: PathBuf) -> Self {
        Self { home, own: None }
    }
}

impl WorkStore {
    pub fn usual() -> Option<Self> {
        Some(dirs::state_dir().or_else(dirs::data_local_dir)?.join("skelview").join("unsaved").into())
    }

    pub fn has_own_work(&self) -> bool {
        self.own.is_some()
    }

    pub fn write(&mut self, works: &[UnsavedWork]) -> Result<()> {
        if works.is_empty() {
            if let Some(own) = self.own.take() {
                own.remove();
            }
            return Ok(());
        }
        let own = match self.own.take() {
            Some(own) => own,
            None => {
                fs::create_dir_all(&self.home)?;
                FoundWork::claim(tempfile::tempdir_in(&self.home)?.keep())?
            }
        };
        let path = self.own.insert(own).folder.join(WORK_FILE);
        formats::write_atomically(&path, |out| {
            Ok(serde_json::to_writer_pretty(out, works).map_err(std::io::Error::from)?)
        })
    }

    /// What some window that has ended has left.
    pub fn find(&self) -> Option<(FoundWork, Vec<UnsavedWork>)> {
        let folders = fs::read_dir(&self.home).ok()?.flatten().map(|entry| entry.path());
        folders.filter(|folder| folder.join(WORK_FILE).exists()).find_map(|folder| {
            let found = FoundWork::claim(folder).ok()?;
            let works = serde_json::from_str(&formats::file_text(&found.folder.join(WORK_FILE)).ok()?).ok()?;
            Some((found, works))
        })
    }
}
