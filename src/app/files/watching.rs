//! Notices when the open files change on disk.
//!
//! It looks at each path in turn. The system's own notices follow a folder and not its name, so they stop when a build
//! or a checkout replaces that folder, and network drives give none.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant, SystemTime};

use super::{Finished, Messenger, News};

/// Editors save in several steps, so a change counts once the file has stayed the same for one of these.
const INTERVAL: Duration = Duration::from_millis(200);
/// With very many files, the wait is this many times as long as looking at them took.
const REST_FACTOR: u32 = 100;

/// What tells one version of a file from another. A missing file has none.
#[derive(Clone, Copy, PartialEq)]
struct Version {
    length: u64,
    modified: Option<SystemTime>,
    /// A copy may keep the other two.
    created: Option<SystemTime>,
}

fn version_of(path: &Path) -> Option<Version> {
    let metadata = path.metadata().ok().filter(|metadata| metadata.is_file())?;
    Some(Version { length: metadata.len(), modified: metadata.modified().ok(), created: metadata.created().ok() })
}

struct Watched {
    reported: Option<Version>,
    last_seen: Option<Version>,
}

pub(super) struct Watcher {
    files: Vec<PathBuf>,
    sender: mpsc::Sender<BTreeMap<PathBuf, Watched>>,
}

impl Watcher {
    pub fn new(messenger: Messenger) -> Self {
        let (sender, lists) = mpsc::channel();
        std::thread::spawn(move || watch_until_dropped(&lists, &messenger));
        Self { files: Vec::new(), sender }
    }

    /// Watches just these files.
    pub fn watch(&mut self, files: &[&Path]) {
        if self.files.iter().eq(files) {
            return;
        }
        self.files = files.iter().map(|file| file.to_path_buf()).collect();
        let watched = |file: &PathBuf| {
            let version = version_of(file);
            (file.clone(), Watched { reported: version, last_seen: version })
        };
        _ = self.sender.send(self.files.iter().map(watched).collect());
    }
}

fn watch_until_dropped(lists: &mpsc::Receiver<BTreeMap<PathBuf, Watched>>, messenger: &Messenger) {
    let (mut files, mut wait) = (BTreeMap::<PathBuf, Watched>::new(), INTERVAL);
    loop {
        match lists.recv_timeout(if files.is_empty() { Duration::MAX } else { wait }) {
            Ok(list) => {
                // A file that stays in the list may be in the middle of a change.
                let mut before = std::mem::replace(&mut files, list);
                before.retain(|path, _| files.contains_key(path));
                files.append(&mut before);
            }
            Err(RecvTimeoutError::Timeout) => {
                let start = Instant::now();
                let changed = changed_files(&mut files);
                wait = INTERVAL.max(start.elapsed() * REST_FACTOR);
                if !changed.is_empty() {
                    messenger(Finished(News::ChangedOnDisk(changed)));
                }
            }
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}

fn changed_files(files: &mut BTreeMap<PathBuf, Watched>) -> Vec<PathBuf> {
    let mut changed = Vec::new();
    for (path, watched) in files {
        let version = version_of(path);
        if version == watched.last_seen && version != watched.reported {
            watched.reported = version;
            changed.push(path.clone());
        }
        watched.last_seen = version;
    }
    changed
}
