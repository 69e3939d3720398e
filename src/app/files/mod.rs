//! Serves the panels' requests. Dialogs and reading are tasks of the system's, which report back when they are done.

mod choosing;
mod exporting;
mod figures;
mod loaded;
mod loading;
mod recovering;
mod reloading;
mod retargeting;
mod reviewing;
mod saving;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use self::figures::Arrivals;
pub use self::figures::{document_of_clips, unread_document};
use self::loaded::Loaded;
pub use self::loading::FirstLoad;
use self::recovering::Recovery;
use self::reloading::Reloads;
use super::system::{self, Answer, Watcher};
use crate::editor::{Editor, OpenFile, Workspace};
use crate::output::Writer;
use crate::rig::{BodyChoice, OpenOptions};
use crate::{Result, formats};

use crate::ui::{Dialog, ExportChoice, Interface, Notice, Purpose, Request};

/// A message from another thread, to be passed to [`Files::finish`].
pub struct Finished(Message);

enum Message {
    Chosen {
        purpose: Purpose,
        answer: Answer,
    },
    Loaded {
        number: u64,
        path: PathBuf,
        outcome: Result<Box<Loaded>>,
    },
    /// Some of a set of files have been read.
    Arrived(Arrivals),
    ChangedOnDisk(Vec<PathBuf>),
    /// Some clips now have their reviews.
    Reviewed,
    Exported {
        choice: ExportChoice,
        path: PathBuf,
        outcome: Result<Vec<String>>,
    },
}

type Messenger = Arc<dyn Fn(Finished) + Send + Sync>;

pub struct Files {
    messenger: Messenger,
    watcher: Watcher,
    reloads: Reloads,
    recovery: Recovery,
    /// It keeps its graphics device from one picture to the next.
    writer: Arc<Mutex<Writer>>,

    /// Only the newest load is used.
    loads: u64,
    is_loading: bool,
    /// What was dropped on the window, while that is being read.
    dropped: Option<Vec<PathBuf>>,
    /// The file whose error may still be on screen.
    last_failed: Option<PathBuf>,
    /// The command line's file, until it has opened.
    first_load: Option<(PathBuf, FirstLoad)>,
    /// A file that has been read, and waits for the user's word on unsaved work.
    waiting: Option<OpenFile>,

    is_choosing: bool,
    is_reviewing: bool,
    after_saving: Option<Request>,
    after_export: Option<Request>,
    /// Set once the window may close.
    pub may_exit: bool,
}

impl Files {
    pub fn new(messenger: impl Fn(Finished) + Send + Sync + 'static) -> Self {
        let messenger: Messenger = Arc::new(messenger);
        let for_watcher = messenger.clone();
        Self {
            messenger,
            watcher: Watcher::new(move |paths| for_watcher(Finished(Message::ChangedOnDisk(paths)))),
            reloads: Reloads::default(),
            recovery: Recovery::default(),
            writer: Arc::default(),
            loads: 0,
            is_loading: false,
            dropped: None,
            last_failed: None,
            first_load: None,
            waiting: None,
            is_choosing: false,
            is_reviewing: false,
            after_saving: None,
            after_export: None,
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
        let is_still_asking = interface.dialog.is_some() || self.is_choosing;
        if !is_still_asking && !self.may_exit && editor.workspace().has_abandoned() {
            editor.edit_workspace(Workspace::reclaim_abandoned);
        }
        self.follow_disk(editor, interface);
        self.start_reviews(editor, interface);
        self.keep_work(editor, interface);
        had_requests
    }

    fn serve_one(&mut self, request: Request, editor: &mut Editor, interface: &mut Interface) {
        match request {
            Request::Choose(purpose) => {
                self.after_saving = None;
                self.choose(purpose, editor);
            }
            Request::Typed(purpose, path) => Self::confirm_path(purpose, path, false, editor, interface),
            Request::Chosen(purpose, path) => self.use_path(purpose, path, editor, interface),

            Request::OpenAll(paths) => self.open_all(paths, editor, interface),
            Request::Drop(paths) => {
                self.open_all(paths.clone(), editor, interface);
                self.dropped = Some(paths);
            }
            Request::Add(paths) => self.add(paths, editor, interface),
            Request::AddInstead { paths, were_motion } => self.add_instead(paths, were_motion, editor, interface),
            Request::OpenInstead(path) => {
                editor.edit(|file| file.remove_motion(&path));
                self.load_alone(path, loading::load_options(editor, interface).open, interface);
            }
            Request::PlayInstead(paths) => {
                editor.edit_workspace(Workspace::take_back_replacing);
                self.load_motions(paths, editor, interface);
            }
            Request::PlayMotions(paths) => self.load_motions(paths, editor, interface),
            Request::Reopen(path, _) if formats::is_folder(&path) => self.open_all(vec![path], editor, interface),
            Request::Reopen(path, options) => self.load_alone(path, options, interface),
            Request::OpenWith(path, options) => self.open_with(path, options, editor, interface),
            Request::OpenExample(name) => self.open_built_in(formats::example(name), editor, interface),
            Request::New => self.open_built_in(formats::empty_rig(), editor, interface),
            Request::SetMotionOptions(options) => {
                if let Err(error) = self.set_motion_options(options, editor, interface) {
                    interface.notice = Some(Notice::Failed(error.to_string()));
                }
            }
            Request::ShowSource => self.show_source(editor, interface),
            Request::ShowAllClips => self.show_all_clips(editor, interface),
            Request::ShowAlone(index) => self.show_alone(index, editor, interface),
            Request::RemoveFigure if editor.file().is_unsaved() => {
                interface.dialog = Some(Dialog::unsaved(editor.file(), Request::RemoveFigure));
            }
            Request::RemoveFigure => editor.edit_workspace(|workspace| workspace.open.remove_active()),
            Request::OpenWaiting => self.open_waiting(editor, interface),
            Request::ReloadWaiting => self.reload_waiting_rig(editor),
            Request::ReloadWaitingMotion => self.reload_waiting_motion(editor),

            Request::Save => self.save(None, editor, interface),
            Request::SaveThen(next) => self.save(Some(*next), editor, interface),
            Request::AbandonThen(next) => {
                editor.edit(OpenFile::abandon_work);
                interface.requests.push(*next);
            }
            Request::AbandonPoseThen(next) => {
                editor.edit(|file| file.mark_pose_saved(file.pose_file()));
                interface.requests.push(*next);
            }
            Request::Restore => self.restore(),
            Request::DiscardRecovered => self.discard_recovered(interface),
            Request::StopExportThen(next) => self.stop_export(*next, interface),
            #[cfg(target_family = "wasm")]
            Request::CopyLink => interface.notice = Some(super::address::copy_link(editor)),
            // Only its user can close a page.
            Request::Quit if cfg!(target_family = "wasm") => {}
            Request::Quit => self.quit(editor, interface),
        }
    }

    fn use_path(&mut self, purpose: Purpose, path: PathBuf, editor: &mut Editor, interface: &mut Interface) {
        match purpose {
            Purpose::Open | Purpose::OpenFolder => self.open_all(vec![path], editor, interface),
            Purpose::Add => self.add(vec![path], editor, interface),
            Purpose::OpenMotion | Purpose::OpenMotionFolder => self.load_motions(vec![path], editor, interface),
            Purpose::OpenBodyModel => {
                let options = OpenOptions { body: Some(BodyChoice::Model(path)), ..editor.asset().options.clone() };
                self.reload(editor.file(), options);
            }
            Purpose::OpenSkeleton => {
                self.reload(editor.file(), OpenOptions { skeleton: Some(path), ..editor.asset().options.clone() })
            }
            Purpose::OpenBoneMap => match formats::read_bone_map(&path) {
                Ok(bone_map) => interface.requests.push(Request::SetMotionOptions(crate::rig::OpenOptions {
                    bone_map,
                    ..editor.asset().options.clone()
                })),
                Err(error) => interface.notice = Some(Notice::Failed(error.to_string())),
            },
            Purpose::SaveBoneMap => {
                interface.notice = Some(notice_of_saving(retargeting::save_bone_map(&path, editor), &path))
            }
            Purpose::SaveTable => {
                interface.notice = Some(notice_of_saving(reviewing::save_table(&path, editor, interface), &path))
            }
            Purpose::Export(choice) => self.export(choice, path, editor, interface),
            Purpose::SavePose | Purpose::SaveClips | Purpose::SaveRig => self.save_to(purpose, path, editor, interface),
        }
    }

    fn quit(&mut self, editor: &mut Editor, interface: &mut Interface) {
        if interface.exporting.is_some() {
            let choices = vec![("Stop it and quit", Request::StopExportThen(Request::Quit.into()))];
            interface.dialog =
                Some(Dialog::Question { text: "An export is still running.".into(), choices, way_out: "Wait" });
        } else if editor.edit_workspace(|workspace| workspace.return_to_unsaved_work()) {
            editor.select_figure(Some(editor.workspace().open.active()));
            interface.dialog = Some(Dialog::unsaved(editor.file(), Request::Quit));
        } else {
            self.may_exit = true;
        }
    }

    pub fn finish(&mut self, Finished(message): Finished, editor: &mut Editor, interface: &mut Interface) {
        match message {
            Message::Chosen { purpose, answer } => self.take_choice(purpose, answer, editor, interface),
            Message::Loaded { number, path, outcome } if number == self.loads => {
                self.take_loaded(outcome.map(|loaded| *loaded), path, editor, interface);
            }
            Message::Loaded { .. } => {}
            Message::Reviewed => self.is_reviewing = false,
            Message::Arrived(arrivals) => self.take_arrivals(&arrivals, editor),
            Message::ChangedOnDisk(paths) => self.reloads.note_changes(&paths, editor),
            Message::Exported { choice, path, outcome } => self.take_export(choice, &path, outcome, interface),
        }
    }

    /// `sign` says what is being done, for a system on which the window must wait.
    fn spawn(&self, sign: String, work: impl FnOnce() -> Message + Send + 'static) {
        let messenger = self.messenger.clone();
        system::spawn(sign, move || messenger(Finished(work())));
    }
}

fn notice_of_saving(outcome: Result<()>, path: &std::path::Path) -> Notice {
    match outcome {
        Ok(()) => Notice::Done(format!("Saved {}", path.display())),
        Err(error) => Notice::Failed(error.to_string()),
    }
}
