//! Unsaved work in the browser's storage, which keeps the files that it needs too.

use super::page;
use crate::editor::UnsavedWork;
use crate::{Error, Result};

/// The work of an earlier page that is being offered.
pub struct FoundWork;

impl FoundWork {
    /// Where it is, in words.
    pub fn place(&self) -> String {
        "this browser, and will be offered again".into()
    }

    pub fn remove(self) {
        page::drop_found_work(true);
    }
}

pub struct WorkStore;

impl WorkStore {
    pub fn usual() -> Option<Self> {
        Some(Self)
    }

    pub fn write(&mut self, works: &[UnsavedWork]) -> Result<()> {
        let json = serde_json::to_string(works).map_err(|error| Error::new(error.to_string()))?;
        page::keep_work(if works.is_empty() { None } else { Some(json) });
        Ok(())
    }

    pub fn find(&self) -> Option<(FoundWork, Vec<UnsavedWork>)> {
        loop {
            match serde_json::from_str(&page::found_work()?) {
                Ok(works) => return Some((FoundWork, works)),
                Err(_) => page::drop_found_work(false),
            }
        }
    }
}
