//! Opening and saving for the window. Dialogs and reading run on other threads, so the window never waits.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use winit::event_loop::EventLoopProxy;

use crate::Result;
use crate::editor::Editor;
use crate::formats::{self, Contents, Motion};
use crate::rig::{Asset, Edits, Rig};
use crate::ui::{Dialog, Interface, Notice, Purpose, Request};

pub enum Loaded {
    Rig(Asset),
    Pose(Edits),
    Motion(Motion),
}

/// The end of some work on another thread.
pub enum Finished {
    Dialog { purpose: Purpose, path: Option<PathBuf>, took: Duration },
    Load { number: u64, path: PathBuf, outcome: Result<Loaded> },
}

pub struct Files {
    proxy: EventLoopProxy<Finished>,
    /// The rig and motion files that are open. Saving a pose never replaces one.
    inputs: Vec<PathBuf>,
    pose_path: Option<PathBuf>,
    /// Only the newest load is used.
    loads: u64,
    is_choosing: bool,
    quit_after_saving: bool,
}

impl Files {
    pub fn new(proxy: EventLoopProxy<Finished>, mut inputs: Vec<PathBuf>, pose_path: Option<PathBuf>) -> Self {
        inputs.retain(|input| Some(input) != pose_path.as_ref());
        Self { proxy, inputs, pose_path, loads: 0, is_choosing: false, quit_after_saving: false }
    }

    pub fn serve(&mut self, request: Request, editor: &mut Editor, interface: &mut Interface) {
        match request {
            Request::Choose(purpose) => {
                self.quit_after_saving = false;
                self.choose(purpose, editor);
            }
            Request::Chosen(Purpose::Open, path) => self.load(path, editor.asset().rig.clone(), interface),
            Request::Chosen(Purpose::SavePose, path) => self.save_pose(path, editor, interface),
            Request::OpenExample(name) => {
                self.loads += 1;
                self.take(formats::example(name).map(Loaded::Rig), name.as_ref(), editor, interface);
            }
            Request::Save | Request::SaveAndQuit => {
                self.quit_after_saving = request == Request::SaveAndQuit;
                match self.pose_path.clone() {
                    Some(path) => self.save_pose(path, editor, interface),
                    None => self.choose(Purpose::SavePose, editor),
                }
            }
            Request::Quit if editor.has_unsaved_work() => interface.dialog = Some(Dialog::Unsaved),
            Request::Quit | Request::QuitWithoutSaving => interface.requests.push(Request::QuitWithoutSaving),
        }
    }

    pub fn finish(&mut self, finished: Finished, editor: &mut Editor, interface: &mut Interface) {
        match finished {
            Finished::Dialog { purpose, path, took } => {
                self.is_choosing = false;
                match path {
                    Some(path) => interface.requests.push(Request::Chosen(purpose, path)),
                    // A dialog that cannot open answers just as one that was cancelled, but sooner than a person could.
                    None if took < Duration::from_millis(300) => {
                        interface.dialog = Some(Dialog::Path(purpose, String::new()))
                    }
                    None => {}
                }
            }
            Finished::Load { number, path, outcome } if number == self.loads => {
                self.take(outcome, &path, editor, interface)
            }
            Finished::Load { .. } => {}
        }
    }

    fn spawn(&self, work: impl FnOnce() -> Finished + Send + 'static) {
        let proxy = self.proxy.clone();
        // Sending fails only once the window has closed.
        std::thread::spawn(move || drop(proxy.send_event(work())));
    }

    fn choose(&mut self, purpose: Purpose, editor: &Editor) {
        if std::mem::replace(&mut self.is_choosing, true) {
            return;
        }
        let mut dialog = rfd::AsyncFileDialog::new();
        if let Some(folder) = editor.asset().path.canonicalize().ok().as_deref().and_then(Path::parent) {
            dialog = dialog.set_directory(folder);
        }
        let start = Instant::now();
        let done = move |file: Option<rfd::FileHandle>| Finished::Dialog {
            purpose,
            path: file.map(PathBuf::from),
            took: start.elapsed(),
        };
        if purpose == Purpose::Open {
            let extensions: Vec<String> =
                formats::EXTENSIONS.iter().flat_map(|end| [end.to_lowercase(), end.to_uppercase()]).collect();
            let answer = dialog.add_filter("Skeletons and motion", &extensions).pick_file();
            self.spawn(move || done(pollster::block_on(answer)));
        } else {
            let answer = dialog.set_file_name("pose.toml").save_file();
            self.spawn(move || done(pollster::block_on(answer)));
        }
    }

    fn load(&mut self, path: PathBuf, rig: Arc<Rig>, interface: &mut Interface) {
        self.loads += 1;
        let number = self.loads;
        interface.loading = Some(path.file_name().unwrap_or_default().to_string_lossy().into_owned());
        self.spawn(move || {
            let outcome = match formats::contents(&path) {
                Contents::Rig => formats::open(&path).map(Loaded::Rig),
                Contents::Pose => formats::read_pose(&path, &rig).map(Loaded::Pose),
                Contents::Motion => formats::read_motion(&path, &rig).map(Loaded::Motion),
            };
            Finished::Load { number, path, outcome }
        });
    }

    fn take(&mut self, outcome: Result<Loaded>, path: &Path, editor: &mut Editor, interface: &mut Interface) {
        (interface.loading, interface.notice) = (None, None);
        match outcome {
            Ok(Loaded::Rig(asset)) => {
                if editor.has_unsaved_work() {
                    let title = editor.asset().title();
                    interface.notice =
                        Some(Notice::Done(format!("Ctrl+Z brings back {title} with your unsaved pose.")));
                }
                editor.open(asset);
                self.pose_path = None;
                self.inputs.push(path.to_owned());
            }
            Ok(Loaded::Pose(edits)) => {
                editor.load_pose(edits);
                self.pose_path = Some(path.to_owned());
            }
            Ok(Loaded::Motion(motion)) => {
                editor.add_clips(motion.clips, motion.notes);
                self.inputs.push(path.to_owned());
            }
            Err(error) => interface.notice = Some(Notice::Failed(error.to_string())),
        }
    }

    fn save_pose(&mut self, mut path: PathBuf, editor: &mut Editor, interface: &mut Interface) {
        if path.extension().is_none() {
            path.set_extension("toml");
        }
        let saved = formats::refuse_overwrite(&path, self.inputs.iter().map(PathBuf::as_path))
            .and_then(|()| formats::write_pose(&path, editor.rig(), &editor.pose_to_save()));
        interface.notice = Some(match saved {
            Ok(()) => {
                editor.mark_pose_saved();
                interface.requests.extend(self.quit_after_saving.then_some(Request::Quit));
                Notice::Done(format!("Saved the pose as {}", self.pose_path.insert(path).display()))
            }
            Err(error) => Notice::Failed(error.to_string()),
        });
    }
}
