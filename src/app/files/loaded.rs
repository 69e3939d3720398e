//! What a load has brought, and what the window does with it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Files;
use super::figures::{options_for_several, unread_document};
use crate::app::values::LayoutSettings;
use crate::editor::{Editor, OpenDocument, OpenFile, UnsavedWork};
use crate::rig::{Asset, Edits, Motion, NoteKind, OpenOptions, Rig, Role, TextFile};
use crate::ui::{ArgumentForm, Dialog, Interface, Notice, Purpose, Request};
use crate::{Error, ErrorKind, Result, formats, words};

const LACKS_FILES: &str = "This names files that the page has not been given. To find them, drop its whole folder, or use File > Open folder.";

pub(super) enum Loaded {
    Figure(OpenFile),
    /// What was asked for, and the files that it stands for.
    Several {
        sources: Vec<PathBuf>,
        files: Vec<PathBuf>,
    },
    Added(Vec<OpenFile>),
    /// The motion that the figure is playing, on its own skeleton.
    Source(OpenFile),
    /// With all that the command line asked for.
    Editor(Box<Editor>),
    /// Each file as it is on disk, and as the work left it.
    Recovered(Vec<Result<(Asset, Asset, UnsavedWork)>>),
    /// With the rig that it was read for.
    Pose {
        edits: Edits,
        file: TextFile,
        rig: Arc<Rig>,
    },
    Motions {
        paths: Vec<PathBuf>,
        read_for: Arc<Asset>,
        with_motion: Asset,
        could_be_figure: bool,
    },
    /// A newer version of the rig of the open file with this id.
    RigRevision {
        file: u64,
        asset: Asset,
    },
    /// The same for one of its motion files, with the rig that it was read for.
    MotionRevision {
        file: u64,
        motion: Motion,
        rig: Arc<Rig>,
    },
    /// A xacro file that failed, and that other arguments may open.
    NeedsArguments(ArgumentForm, Error),
}

impl Loaded {
    pub fn of_failure(error: Error, path: &Path, options: OpenOptions) -> Result<Self> {
        let ErrorKind::Arguments(arguments) = &error.kind else { return Err(error) };
        Ok(Self::NeedsArguments(ArgumentForm::new(path, options, arguments, Some(&error)), error))
    }
}

impl Files {
    pub(super) fn take_loaded(
        &mut self,
        outcome: Result<Loaded>,
        path: PathBuf,
        editor: &mut Editor,
        interface: &mut Interface,
    ) {
        self.is_loading = false;
        interface.loading = None;
        if !matches!(outcome, Ok(Loaded::NeedsArguments(..))) {
            self.first_load = None;
        }
        // A motion file that reloads says nothing of a rig that is still broken.
        if !matches!(outcome, Ok(Loaded::MotionRevision { .. })) || self.last_failed.as_ref() == Some(&path) {
            interface.notice.take_if(|notice| matches!(notice, Notice::Failed(_)));
        }
        match outcome {
            Ok(loaded) => self.apply_loaded(loaded, path, editor, interface),
            Err(error) => {
                interface.notice = Some(Notice::Failed(error.to_string()));
                self.last_failed = Some(path);
            }
        }
    }

    fn apply_loaded(&mut self, loaded: Loaded, path: PathBuf, editor: &mut Editor, interface: &mut Interface) {
        match loaded {
            Loaded::Figure(file) => {
                let has_brought_its_rig = formats::Loader::default().rig_link(&path).is_ok_and(|link| link.is_some());
                if let Some(path) = if has_brought_its_rig { Some(&path) } else { file.rig_path() } {
                    interface.preferences.add_recent(path, &file.figure.asset().options);
                }
                let lacks_files = lacks_files(file.figure.asset());
                self.waiting = Some(file);
                self.open_waiting(editor, interface);
                if lacks_files {
                    interface.notice = Some(Notice::Report(LACKS_FILES.into()));
                }
            }
            Loaded::Several { sources, files } => self.open_several(sources, &files, editor, interface),
            Loaded::Added(files) => editor.edit_workspace(|workspace| workspace.open.add(files)),
            Loaded::Source(file) => {
                let result = editor.workspace().open.active();
                editor.edit_workspace(|workspace| {
                    workspace.open.add(vec![file]);
                    workspace.open.set_layout(crate::scene::Layout::Grid);
                });
                editor.select_figure(Some(result));
            }
            Loaded::Editor(loaded) => {
                *editor = *loaded;
                interface.preferences.add_recent(&path, &editor.asset().options);
            }
            Loaded::NeedsArguments(form, error) => {
                interface.dialog = Some(Dialog::Arguments(form));
                // This is what stays if the form is cancelled.
                interface.notice = Some(Notice::Failed(error.of_kind(ErrorKind::Invalid).to_string()));
            }
            Loaded::Recovered(works) => self.take_recovered(works, editor, interface),
            Loaded::RigRevision { file, asset } => self.take_rig_revision(file, asset, editor, interface),
            Loaded::MotionRevision { file, motion, rig } => {
                self.take_motion_revision(file, motion, &rig, editor, interface)
            }

            Loaded::Pose { .. } | Loaded::Motions { .. } if !editor.can_pose() => {
                interface.notice =
                    Some(Notice::Failed("A pose or a motion is for one figure. Select it first.".into()));
            }
            // The figure has changed while these were read, so they are read again.
            Loaded::Pose { rig, .. } if !Arc::ptr_eq(&rig, &editor.asset().rig) => self.load(path, editor, interface),
            Loaded::Motions { paths, read_for, .. } if !Arc::ptr_eq(&read_for, editor.figure().asset()) => {
                self.load_motions(paths, editor, interface);
            }
            Loaded::Pose { .. } if editor.file().has_unsaved_pose() => {
                let text = format!("Opening {} would replace your unsaved pose.", formats::file_name(&path));
                let replace = Request::AbandonPoseThen(Request::Chosen(Purpose::Open, path).into());
                interface.dialog =
                    Some(Dialog::Question { text, choices: vec![("Replace", replace)], way_out: "Cancel" });
            }
            Loaded::Pose { edits, file, .. } => editor.edit(|open| open.load_pose(edits, file)),
            Loaded::Motions { paths, with_motion, could_be_figure, .. } => {
                self.play_motions(paths, with_motion, could_be_figure, editor, interface);
            }
        }
    }

    fn play_motions(
        &mut self,
        paths: Vec<PathBuf>,
        with_motion: Asset,
        could_be_figure: bool,
        editor: &mut Editor,
        interface: &mut Interface,
    ) {
        let files = with_motion.motion_files.len().saturating_sub(editor.asset().motion_files.len());
        let what = match &paths[..] {
            [path] if !formats::is_folder(path) => formats::file_name(path),
            _ => format!("the first of {}", words::count(files, "file")),
        };
        let text = format!("Playing {what} on {}.", editor.file().title());
        interface.notice = Some(if could_be_figure {
            let open = ("Open it by itself", Request::OpenInstead(paths[0].clone()));
            Notice::Offer(text, vec![open, ("Add it as a figure", Request::AddInstead { paths, were_motion: true })])
        } else {
            Notice::Done(text)
        });
        editor.edit(|file| file.add_motions(with_motion));
        editor.choose_clip(editor.figure().clip_index());
    }

    fn open_several(
        &mut self,
        sources: Vec<PathBuf>,
        files: &[PathBuf],
        editor: &mut Editor,
        interface: &mut Interface,
    ) {
        if let [file] = files {
            let dropped = self.dropped.take();
            self.load(file.clone(), editor, interface);
            self.dropped = dropped;
            return;
        }
        if let [source] = &sources[..] {
            interface.preferences.add_recent(source, &OpenOptions::default());
        }
        let options = options_for_several(editor, interface);
        match unread_document(sources, files, &options, &LayoutSettings::default()) {
            Ok(document) => {
                self.load_figures(&document, options);
                self.replace_document(document, editor, interface);
            }
            Err(error) => interface.notice = Some(Notice::Failed(error.to_string())),
        }
    }

    /// An unsaved pose is only put aside, but changes to a rig or to keys are asked about.
    pub(super) fn open_waiting(&mut self, editor: &mut Editor, interface: &mut Interface) {
        let needs_asking = |file: &OpenFile| file.has_unsaved_rig() || file.has_unsaved_clips();
        if let Some(index) = editor.document().figures().iter().position(needs_asking) {
            editor.reveal_figure(index);
            interface.dialog = Some(Dialog::unsaved(editor.file(), Request::OpenWaiting));
        } else if let Some(file) = self.waiting.take() {
            self.replace_document(OpenDocument::of(file), editor, interface);
        }
    }

    pub(super) fn replace_document(&mut self, document: OpenDocument, editor: &mut Editor, interface: &mut Interface) {
        let old = &editor.workspace().open;
        let mut text = String::new();
        if old.is_unsaved() {
            text = format!("Ctrl+Z brings back {} with your unsaved work.", old.title());
        }
        // What the window starts with is nothing that a user would want a file beside.
        let is_own_scene = old.document().figures().iter().any(|file| file.rig_path().is_some());
        let (old_title, new_title) = (old.title(), document.title());
        let has_motion = document.document().figures().iter().any(|file| file.figure.clip().is_some());
        let may_play_instead = editor.can_pose() && (has_motion || document.is_loading());
        let may_add_instead = is_own_scene && !old.is_loading() && !lacks_files(editor.asset());

        editor.edit_workspace(|workspace| workspace.replace(document));
        interface.notice.take_if(|notice| matches!(notice, Notice::Offer(..)));
        if let Some(paths) = self.dropped.take()
            && may_add_instead
        {
            let text = format!("Opened {new_title} in place of {old_title}. {text}").trim_end().to_owned();
            let add = Request::AddInstead { paths: paths.clone(), were_motion: false };
            let mut choices = vec![("Add to the scene instead", add)];
            if may_play_instead {
                choices.push(("Play as motion instead", Request::PlayInstead(paths)));
            }
            interface.notice = Some(Notice::Offer(text, choices));
            return;
        }
        editor.edit_workspace(|workspace| workspace.forget_replaced());
        if !text.is_empty() {
            interface.notice = Some(Notice::Done(text));
        }
    }
}

/// Whether its picture lacks a mesh or a texture, in a browser, where the cause is most likely that none was given.
fn lacks_files(asset: &Asset) -> bool {
    if !cfg!(target_family = "wasm") {
        return false;
    }
    let has_lost_looks = asset.notes.iter().any(|note| note.kind == NoteKind::Appearance);
    asset.rig.shapes().any(|shape| shape.role == Role::Placeholder)
        || (has_lost_looks && asset.inputs.named.iter().any(|named| !formats::exists(named)))
}
