//! Opening files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Files, Message};
use crate::editor::{Editor, UnsavedWork};
use crate::formats::{self, Contents, Progress};
use crate::rig::{Asset, Edits, Motion, OpenOptions, Rig, TextFile};
use crate::ui::{ArgumentForm, Dialog, Interface, Notice, Purpose, Request};
use crate::{Error, ErrorKind, Result};

pub(super) enum Loaded {
    Rig(Asset),
    /// What was asked for, and the files that it stands for.
    Many(Vec<PathBuf>, Vec<PathBuf>),
    Revision(Asset),
    Session(Box<Editor>),
    /// Each file as it is on disk, and as the work left it.
    Recovered(Vec<Result<(Asset, Asset, UnsavedWork)>>),
    /// Each with the rig that it was read for.
    Pose((Edits, TextFile), Arc<Rig>),
    Motion(Motion, Arc<Rig>),
    MotionRevision(Motion, Arc<Rig>),
    /// A xacro file that failed, and that other arguments may open.
    NeedsArguments(ArgumentForm, Error),
}

impl Loaded {
    pub fn of_failure(error: Error, path: &Path, options: OpenOptions) -> Result<Self> {
        let ErrorKind::Arguments(arguments) = &error.kind else { return Err(error) };
        Ok(Self::NeedsArguments(ArgumentForm::new(path, options, arguments, Some(&error)), error))
    }
}

/// Opens the command line's file with these options in place of its own, and applies its other options.
pub type FirstLoad = Arc<dyn Fn(&OpenOptions, &Progress) -> Result<Editor> + Send + Sync>;

pub(super) fn read_rig(path: &Path, options: &OpenOptions, progress: &Progress) -> Result<Asset> {
    let mut asset = formats::open_with(path, options, progress)?;
    progress.set("decoding textures", 0.9);
    asset.decode_textures();
    Ok(asset)
}

impl Files {
    /// The open file's packages serve the next one too, but its arguments do not.
    pub(super) fn load(&mut self, path: PathBuf, editor: &Editor, interface: &mut Interface) {
        let options = OpenOptions { packages: editor.asset().options.packages.clone(), ..OpenOptions::default() };
        self.load_with(path, options, editor, interface);
    }

    pub(super) fn load_with(
        &mut self,
        path: PathBuf,
        options: OpenOptions,
        editor: &Editor,
        interface: &mut Interface,
    ) {
        let (open, progress) = (editor.asset().clone(), Progress::default());
        interface.loading = Some((formats::file_name(&path), progress.clone()));
        // Shift with a drop opens the file by itself, whatever it would fit.
        let may_borrow = !interface.is_shift_held && editor.many().is_none();
        self.start_load(path, move |path| {
            let borrowed = |motion| Loaded::Motion(motion, open.rig.clone());
            match formats::contents(path) {
                Contents::Pose => formats::read_pose(path, &open.rig).map(|pose| Loaded::Pose(pose, open.rig.clone())),
                Contents::Motion => formats::read_motion(path, &open).map(borrowed),
                Contents::Rig => match read_rig(path, &options, &progress) {
                    Ok(asset) if may_borrow && formats::is_motion_for(&asset, &open) => {
                        formats::motion_from(&asset, &open).map(borrowed)
                    }
                    // An AMC file with no skeleton of its own may still be for this one.
                    Err(error) if formats::is_native_motion(path, &open) => {
                        formats::read_motion(path, &open).map(borrowed).or(Err(error))
                    }
                    Ok(asset) => Ok(Loaded::Rig(asset)),
                    Err(error) => Loaded::of_failure(error, path, options),
                },
            }
        });
    }

    pub(super) fn load_motion(&mut self, path: PathBuf, editor: &Editor) {
        let open = editor.asset().clone();
        self.start_load(path, move |path| {
            formats::read_motion(path, &open).map(|motion| Loaded::Motion(motion, open.rig.clone()))
        });
    }

    /// Shows the progress of the command line's own load, which then takes the editor's place. If `wait` fails for
    /// want of arguments, `again` is given those that the user fills in.
    pub fn load_first(
        &mut self,
        (path, options): (PathBuf, OpenOptions),
        progress: Progress,
        wait: impl FnOnce() -> Result<Editor> + Send + 'static,
        again: FirstLoad,
        interface: &mut Interface,
    ) {
        interface.loading = Some((formats::file_name(&path), progress));
        self.first_load = Some((path.clone(), again));
        self.start_load(path, |path| match wait() {
            Ok(editor) => Ok(Loaded::Session(Box::new(editor))),
            Err(error) => Loaded::of_failure(error, path, options),
        });
    }

    /// For the file that is open, this keeps the pose and the camera.
    pub(super) fn open_with(
        &mut self,
        path: PathBuf,
        options: OpenOptions,
        editor: &Editor,
        interface: &mut Interface,
    ) {
        if editor.rig_path() == Some(&path) && editor.many().is_none() {
            self.reload(options, editor);
        } else if let Some((_, again)) =
            self.first_load.clone().filter(|first| first.0 == path && !editor.has_unsaved_work())
        {
            let progress = Progress::default();
            let (load, own_options, own_progress) = (again.clone(), options.clone(), progress.clone());
            self.load_first((path, options), progress, move || load(&own_options, &own_progress), again, interface);
        } else {
            self.load_with(path, options, editor, interface);
        }
    }

    pub(super) fn start_load(&mut self, path: PathBuf, read: impl FnOnce(&Path) -> Result<Loaded> + Send + 'static) {
        self.is_loading = true;
        self.loads += 1;
        let number = self.loads;
        self.spawn(move || Message::Loaded { number, outcome: read(&path).map(Box::new), path });
    }

    pub(super) fn take(
        &mut self,
        outcome: Result<Loaded>,
        path: PathBuf,
        editor: &mut Editor,
        interface: &mut Interface,
    ) {
        (self.is_loading, interface.loading) = (false, None);
        if !matches!(outcome, Ok(Loaded::NeedsArguments(..))) {
            self.first_load = None;
        }
        // A motion file that reloads says nothing of a rig that is still broken.
        if !matches!(outcome, Ok(Loaded::MotionRevision(..))) || self.last_failed.as_ref() == Some(&path) {
            interface.notice.take_if(|notice| matches!(notice, Notice::Failed(_)));
        }
        match outcome {
            Ok(Loaded::Rig(asset)) => {
                if let Some(path) = asset.inputs.read.first() {
                    interface.preferences.add_recent(path, &asset.options);
                }
                self.waiting = Some(asset);
                self.open_waiting(editor, interface);
            }
            Ok(Loaded::Many(_, paths)) if paths.len() == 1 => self.load(paths[0].clone(), editor, interface),
            Ok(Loaded::Many(sources, paths)) => {
                (sources.len() == 1).then(|| interface.preferences.add_recent(&sources[0], &OpenOptions::default()));
                self.open_gallery(sources, paths, Default::default(), editor);
            }
            Ok(Loaded::Session(loaded)) => {
                *editor = *loaded;
                interface.preferences.add_recent(&path, &editor.asset().options);
            }
            Ok(Loaded::NeedsArguments(form, error)) => {
                interface.dialog = Some(Dialog::Arguments(form));
                // This is what stays if the form is cancelled.
                interface.notice = Some(Notice::Failed(error.of_kind(ErrorKind::Invalid).to_string()));
            }
            Ok(Loaded::MotionRevision(motion, rig)) if Arc::ptr_eq(&rig, &editor.asset().rig) => {
                self.take_motion_revision(motion, editor, interface)
            }
            Ok(Loaded::MotionRevision(..)) => {
                self.changed.insert(path);
            }
            Ok(Loaded::Recovered(works)) => self.take_recovered(works, editor, interface),
            Ok(Loaded::Revision(asset)) => self.take_revision(asset, editor, interface),
            Ok(Loaded::Pose(_, rig) | Loaded::Motion(_, rig)) if !Arc::ptr_eq(&rig, &editor.asset().rig) => {
                self.load(path, editor, interface);
            }
            Ok(Loaded::Pose(..) | Loaded::Motion(..)) if editor.many().is_some() => {
                interface.notice =
                    Some(Notice::Failed("A pose or a motion is for one figure. Show it alone first.".into()));
            }
            Ok(Loaded::Pose(..)) if editor.has_unsaved_pose() => {
                let name = formats::file_name(&path);
                let text = format!("Opening {name} would replace your unsaved pose.");
                let replace = Request::AbandonPoseThen(Request::Chosen(Purpose::Open, path).into());
                interface.dialog =
                    Some(Dialog::Question { text, choices: vec![("Replace", replace)], way_out: "Cancel" });
            }
            Ok(Loaded::Pose((edits, file), _)) => editor.load_pose(edits, Some(file)),
            Ok(Loaded::Motion(motion, _)) => {
                let summary = format!("Playing {} on {}.", formats::file_name(&path), editor.title());
                interface.notice = Some(Notice::Done(summary));
                editor.add_motion(motion);
            }
            Err(error) => {
                interface.notice = Some(Notice::Failed(error.to_string()));
                self.last_failed = Some(path);
            }
        }
    }

    pub(super) fn open_waiting(&mut self, editor: &mut Editor, interface: &mut Interface) {
        if editor.has_unsaved_rig() || editor.has_unsaved_clips() {
            editor.show_gallery(false);
            interface.dialog = Some(Dialog::unsaved(editor, Request::OpenWaiting));
        } else if let Some(asset) = self.waiting.take() {
            if editor.has_unsaved_work() {
                interface.notice = Some(Notice::Done(format!(
                    "Ctrl+Z brings back {} with your unsaved pose.",
                    editor.asset().title()
                )));
            }
            editor.open(asset);
        }
    }
}
