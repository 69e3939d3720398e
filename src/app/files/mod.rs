//! Serves the panels' requests. Dialogs and reading run on other threads, so the window never waits.

mod browsing;
mod capturing;
mod choosing;
mod exporting;
mod loading;
mod recovering;
mod reloading;
mod saving;
mod watching;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::time::Duration;

pub use self::loading::FirstLoad;
use self::loading::Loaded;
use self::recovering::Recovery;
use self::watching::Watcher;
use crate::editor::Editor;
use crate::rig::{Asset, Motion, OpenOptions, Rig};
use crate::scene::Slot;
use crate::ui::{Dialog, ExportChoice, Interface, Purpose, Request};
use crate::{Result, formats};

/// News from another thread, to be passed to [`Files::finish`].
pub struct Finished(Message);

enum Message {
    Chosen { purpose: Purpose, paths: Vec<PathBuf>, took: Duration },
    Loaded { number: u64, path: PathBuf, outcome: Result<Box<Loaded>> },
    Arrived { gallery: u64, index: usize, slot: Slot },
    ChangedOnDisk(Vec<PathBuf>),
    Exported { choice: ExportChoice, path: PathBuf, outcome: Result<Vec<String>> },
}

type Messenger = Arc<dyn Fn(Finished) + Send + Sync>;

pub struct Files {
    messenger: Messenger,
    watcher: Watcher,
    /// The open files that have changed on disk, and have yet to be read again.
    changed: BTreeSet<PathBuf>,
    is_loading: bool,
    /// The file whose error may still be on screen.
    last_failed: Option<PathBuf>,
    /// The command line's file, until it has opened.
    first_load: Option<(PathBuf, FirstLoad)>,
    /// Only the newest load is used.
    loads: u64,
    /// The same for galleries. Their loaders stop when it changes.
    galleries: Arc<AtomicU64>,
    is_choosing: bool,
    /// A file that has been read, and waits for the user's word on unsaved work.
    waiting: Option<Asset>,
    /// The same for a motion file, with the rig that it was read for.
    waiting_motion: Option<(Motion, Arc<Rig>)>,
    after_saving: Option<Request>,
    after_export: Option<Request>,
    recovery: Recovery,
    /// Set once the window may close.
    pub may_exit: bool,
}

impl Files {
    pub fn new(messenger: impl Fn(Finished) + Send + Sync + 'static) -> Self {
        let messenger: Messenger = Arc::new(messenger);
        let watcher = Watcher::new(messenger.clone());
        Self {
            messenger,
            watcher,
            changed: BTreeSet::new(),
            is_loading: false,
            last_failed: None,
            first_load: None,
            waiting_motion: None,
            loads: 0,
            galleries: Arc::default(),
            is_choosing: false,
            waiting: None,
            after_saving: None,
            after_export: None,
            recovery: Recovery::default(),
            may_exit: false,
        }
    }

    /// Serves every pending request. True if there were any.
    pub fn serve(&mut self, editor: &mut Editor, interface: &mut Interface) -> bool {
        let had_requests = !interface.requests.is_empty();
        while !interface.requests.is_empty() {
            let request = interface.requests.remove(0);
            self.serve_one(request, editor, interface);
        }
        self.follow_disk(editor, interface);
        self.keep_work(editor, interface);
        had_requests
    }

    fn serve_one(&mut self, request: Request, editor: &mut Editor, interface: &mut Interface) {
        match request {
            Request::Choose(purpose) => {
                self.after_saving = None;
                self.choose(purpose, editor);
            }
            Request::Chosen(Purpose::Open | Purpose::OpenFolder, path) => self.open_all(vec![path], editor, interface),
            Request::Reopen(path, options) if path.is_dir() || options == OpenOptions::default() => {
                self.open_all(vec![path], editor, interface)
            }
            Request::Reopen(path, options) => self.load_with(path, options, editor, interface),
            Request::OpenWith(path, options) => self.open_with(path, options, editor, interface),
            Request::ReloadWaitingMotion => self.reload_waiting_motion(editor),
            Request::OpenAll(paths) => self.open_all(paths, editor, interface),
            Request::ShowAlone(index) => self.show_alone(index, editor, interface),
            Request::Save if editor.many().is_some() => {}
            Request::Chosen(Purpose::OpenMotion, path) => self.load_motion(path, editor),
            Request::Typed(purpose, path) => Self::confirm_path(purpose, path, false, interface),
            Request::Chosen(Purpose::Export(choice), path) => self.export(choice, path, editor, interface),
            Request::Restore => self.restore(),
            Request::DiscardRecovered => self.discard_recovered(interface),
            Request::StopExportThen(next) => match &interface.exporting {
                Some((_, progress)) => {
                    progress.cancel();
                    self.after_export = Some(*next);
                }
                None => interface.requests.push(*next),
            },
            Request::Quit if interface.exporting.is_some() => {
                let choices = vec![("Stop it and quit", Request::StopExportThen(Request::Quit.into()))];
                interface.dialog =
                    Some(Dialog::Question { text: "An export is still running.".into(), choices, way_out: "Wait" });
            }
            Request::Chosen(purpose, path) => self.save_to(purpose, path, editor, interface),
            Request::OpenExample(name) => {
                self.loads += 1;
                self.take(formats::example(name).map(Loaded::Rig), name.into(), editor, interface);
            }
            Request::Save => self.save(None, editor, interface),
            Request::SaveThen(next) => self.save(Some(*next), editor, interface),
            Request::AbandonThen(next) => {
                editor.abandon_work();
                interface.requests.push(*next);
            }
            Request::AbandonPoseThen(next) => {
                editor.mark_pose_saved(editor.pose_file());
                interface.requests.push(*next);
            }
            Request::OpenWaiting => self.open_waiting(editor, interface),
            Request::ReloadWaiting => {
                if let Some(asset) = self.waiting.take() {
                    self.reload_rig(asset, editor);
                }
            }
            Request::Quit if editor.return_to_unsaved_work() => {
                interface.dialog = Some(Dialog::unsaved(editor, Request::Quit))
            }
            Request::Quit => self.may_exit = true,
        }
    }

    pub fn finish(&mut self, Finished(news): Finished, editor: &mut Editor, interface: &mut Interface) {
        match news {
            Message::Chosen { purpose, paths, took } => self.take_choice(purpose, paths, took, interface),
            Message::Loaded { number, path, outcome } if number == self.loads => {
                self.take(outcome.map(|loaded| *loaded), path, editor, interface);
            }
            Message::Loaded { .. } => {}
            Message::Exported { choice, path, outcome } => self.take_export(choice, &path, outcome, interface),
            Message::Arrived { gallery, index, slot } => self.take_arrival(gallery, index, slot, editor),
            Message::ChangedOnDisk(paths) => self.changed.extend(paths),
        }
    }

    fn spawn(&self, work: impl FnOnce() -> Message + Send + 'static) {
        let messenger = self.messenger.clone();
        std::thread::spawn(move || messenger(Finished(work())));
    }
}
