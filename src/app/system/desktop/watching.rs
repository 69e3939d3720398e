//! Notices when the open files change on disk.
//!
//! It looks at each path in turn. The system's own notices follow a folder and not its name, so they stop when a build
//! or a checkout replaces that folder, and network drives give none.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant, SystemTime};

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

#[derive(Clone, Copy)]
struct Watched {
    reported: Option<Version>,
    last_seen: Option<Version>,
}

type WatchedFiles = BTreeMap<PathBuf, Watched>;

fn current_versions<'a>(files: impl IntoIterator<Item = &'a Path>) -> WatchedFiles {
    let watched = |file: &Path| {
        let version = version_of(file);
        (file.to_owned(), Watched { reported: version, last_seen: version })
    };
    files.into_iter().map(watched).collect()
}

enum Command {
    Watch(WatchedFiles),
    Remember(WatchedFiles),
}

pub struct Watcher {
    files: Vec<PathBuf>,
    sender: mpsc::Sender<Command>,
}

impl Watcher {
    /// `report` is called on another thread, with the files that have changed.
    pub fn new(report: impl Fn(Vec<PathBuf>) + Send + 'static) -> Self {
        let (sender, commands) = mpsc::channel();
        std::thread::spawn(move || watch_until_dropped(&commands, &report));
        Self { files: Vec::new(), sender }
    }

    /// Watches just these files. One that has changed since it was last watched or remembered is reported.
    pub fn watch(&mut self, files: &[&Path]) {
        if !self.files.iter().eq(files) {
            self.files = files.iter().map(|file| file.to_path_buf()).collect();
            _ = self.sender.send(Command::Watch(current_versions(files.iter().copied())));
        }
    }

    /// For files that have just been read, and may be shown later.
    pub fn remember<'a>(&self, files: impl IntoIterator<Item = &'a Path>) {
        _ = self.sender.send(Command::Remember(current_versions(files)));
    }
}

fn watch_until_dropped(commands: &mpsc::Receiver<Command>, report: &dyn Fn(Vec<PathBuf>)) {
    let mut files = WatchedFiles::new();
    let mut off_screen = WatchedFiles::new();
    let mut wait = INTERVAL;
    loop {
        match commands.recv_timeout(if files.is_empty() { Duration::MAX } else { wait }) {
            Ok(Command::Watch(list)) => {
                off_screen.append(&mut files);
                for (path, now) in list {
                    let known = off_screen.remove(&path).unwrap_or(now);
                    files.insert(path, known);
                }
            }
            Ok(Command::Remember(list)) => off_screen.extend(list),
            Err(RecvTimeoutError::Timeout) => {
                let start = Instant::now();
                let changed = changed_files(&mut files);
                wait = INTERVAL.max(start.elapsed() * REST_FACTOR);
                if !changed.is_empty() {
                    report(changed);
                }
            }
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}

fn changed_files(files: &mut WatchedFiles) -> Vec<PathBuf> {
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
