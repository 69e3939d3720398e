//! Notices when the open files change on disk.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use notify::{RecursiveMode, Watcher as _};

use super::{Finished, Messenger, News};

/// Editors save in several steps, so a change counts once the file has been quiet this long.
const QUIET: Duration = Duration::from_millis(150);

pub(super) struct Watcher {
    messenger: Messenger,
    files: Vec<PathBuf>,
    active: Option<notify::RecommendedWatcher>,
}

impl Watcher {
    pub fn new(messenger: Messenger) -> Self {
        Self { messenger, files: Vec::new(), active: None }
    }

    /// Watches just these files. Where the system cannot watch, they are not reloaded.
    pub fn watch<'a>(&mut self, files: impl Iterator<Item = &'a PathBuf> + Clone) {
        if self.files.iter().eq(files.clone()) {
            return;
        }
        self.files = files.cloned().collect();
        let targets: BTreeSet<PathBuf> = self.files.iter().filter_map(|file| file.canonicalize().ok()).collect();
        // Folders are watched, because saving often replaces a file with a new one.
        let folders: BTreeSet<PathBuf> = targets.iter().filter_map(|file| file.parent().map(Path::to_owned)).collect();
        let (sender, changes) = mpsc::channel();
        let handler = move |event: notify::Result<notify::Event>| {
            if event.is_ok_and(|event| !event.kind.is_access() && event.paths.iter().any(|path| targets.contains(path)))
            {
                _ = sender.send(());
            }
        };
        self.active = notify::recommended_watcher(handler).ok();
        if let Some(watcher) = &mut self.active {
            folders.iter().for_each(|folder| _ = watcher.watch(folder, RecursiveMode::NonRecursive));
        }
        let messenger = self.messenger.clone();
        // The thread ends when the watcher is dropped.
        std::thread::spawn(move || {
            while changes.recv().is_ok() {
                while changes.recv_timeout(QUIET).is_ok() {}
                messenger(Finished(News::ChangedOnDisk));
            }
        });
    }
}
