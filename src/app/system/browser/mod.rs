//! The page's one thread, its pickers, and the browser's storage. Their other halves are in `web/`.

mod choosing;
mod kept_work;
pub mod page;
mod tasks;

use std::path::{Path, PathBuf};

pub use self::choosing::{choose, files_to_open};
pub use self::kept_work::{FoundWork, WorkStore};
pub use self::page::{read_settings, write_settings};
pub use self::tasks::{spawn, spawn_each, wait_for};

/// A page is given copies of files, so there is never a change to report.
pub struct Watcher;

impl Watcher {
    pub fn new(_report: impl Fn(Vec<PathBuf>)) -> Self {
        Self
    }

    pub fn watch(&mut self, _files: &[&Path]) {}

    pub fn remember<'a>(&self, _files: impl IntoIterator<Item = &'a Path>) {}
}
