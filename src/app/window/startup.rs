//! From the command line, an address or a page's scene to what the window first shows.

use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use crate::app::cli::WindowArgs;
use crate::app::files::{Files, FirstLoad, document_of_clips, unread_document};
use crate::app::load_options::LoadOptions;
use crate::app::opening::{self, editor_with_view};
use crate::app::values::{LayoutSettings, ViewSettings};
use crate::app::{system, unused_options};
use crate::editor::{Editor, OpenDocument, OpenFile};
use crate::formats::Progress;
use crate::output::OpeningView;
use crate::output::opening::OpeningScene;
use crate::rig::{BodyChoice, OpenOptions};
use crate::scene::{Figure, Layer, Layers, Status};
use crate::ui::{Interface, Notice};
use crate::{Error, ErrorKind, Result};

/// Most files are read, or refused, within this time. The others are waited for in the window.
const WAIT_BEFORE_OPENING: Duration = Duration::from_secs(1);

/// The first editor, and what is still to be read for it.
pub(super) struct Startup {
    editor: Editor,
    pending: Pending,
    /// Of the window, if that was given.
    pub size: Option<[u32; 2]>,
    /// What joins the recent files.
    recent: Option<(PathBuf, OpenOptions)>,
    /// Nothing was asked for.
    is_bare: bool,
}

enum Pending {
    Nothing,
    /// The files of the editor's document.
    Figures(Box<LoadOptions>),
    /// One file, whose editor will take this one's place.
    File(Box<PendingFile>),
}

struct PendingFile {
    path: PathBuf,
    options: OpenOptions,
    progress: Progress,
    /// Or the load has failed already, for want of arguments that the window can ask for.
    loaded: Result<mpsc::Receiver<Result<Editor>>>,
    again: FirstLoad,
}

impl Startup {
    /// `usual_body` is for a command line that names none.
    pub fn new(args: &WindowArgs, usual_body: Option<BodyChoice>) -> Result<Self> {
        let view = opening::opening_view(args)?;
        let (files, layout, mut load) = opening::load_options(args, usual_body)?;
        let (editor, pending) = if files.len() > 1 {
            let time = opening::shared_time(load.frames)?;
            // The list of files has each one's warnings.
            load.prints_warnings = false;
            let document = unread_document(args.input.paths(), &files, &load, &layout)?;
            (editor_with_view(document, time, &view)?, Pending::Figures(Box::new(load)))
        } else {
            open_one(args, files.first().cloned().unwrap_or_default(), load, layout, view)?
        };
        let recent = match (&args.input.linked_from, &args.input.paths()[..]) {
            (Some(path), _) | (None, [path]) => Some((path.clone(), args.input.options()?)),
            _ => None,
        };
        let is_bare = files.is_empty() && recent.is_none() && args.input.example.is_none();
        Ok(Self { editor, pending, size: ViewSettings::read(&args.view)?.size, recent, is_bare })
    }

    pub fn of_scene(scene: OpeningScene) -> Result<Self> {
        let files = scene.figures.into_iter().map(|figure| OpenFile::new(figure, None)).collect();
        let document = OpenDocument::of_several(files, scene.layout, Vec::new())?;
        let editor = editor_with_view(document, scene.time, &scene.view)?;
        Ok(Self { editor, pending: Pending::Nothing, size: None, recent: None, is_bare: false })
    }

    /// Why the file has not opened. It is the better message if no window opens either.
    pub fn failure(&self) -> Option<Error> {
        if let Pending::File(file) = &self.pending { file.loaded.as_ref().err().cloned() } else { None }
    }

    /// Hands the rest of the reading to the window.
    pub fn go_on(self, files: &mut Files, interface: &mut Interface) -> Editor {
        let preferences = &mut interface.preferences;
        if let Some(size) = self.size {
            preferences.size = size;
            preferences.is_maximized = false;
        }
        if let Some((path, options)) = &self.recent {
            preferences.add_recent(path, options);
        }
        if self.is_bare && !preferences.has_seen_hint {
            interface.notice = Some(Notice::Welcome);
        }
        match self.pending {
            Pending::Nothing => {
                let unfiled = self.editor.document().figures().iter().filter(|file| file.rig_path().is_none());
                files.remember_given(unfiled.map(|file| file.figure.asset().clone()).collect());
            }
            Pending::Figures(options) => files.load_figures(&self.editor.workspace().open, *options),
            Pending::File(file) => {
                let PendingFile { path, options, progress, loaded, again } = *file;
                let wait = move || loaded?.recv().map_err(|error| Error::new(error.to_string()))?;
                files.load_first((path, options), progress, wait, again, interface);
            }
        }
        self.editor
    }
}

fn open_one(
    args: &WindowArgs,
    path: PathBuf,
    load: LoadOptions,
    layout: LayoutSettings,
    view: OpeningView,
) -> Result<(Editor, Pending)> {
    let options = load.open.clone();
    let (input, has_layout) = (args.input.clone(), args.layout.layout.is_some());
    let again: FirstLoad = Arc::new(move |open, progress| {
        let mut loaded = LoadOptions { open: open.clone(), ..load.clone() }.load_input(&input, progress)?;
        layout.style(0, &mut loaded.figure);
        let time = if load.frames.is_one_moment() { Some(loaded.time) } else { None };
        let of_clips = if has_layout { document_of_clips(&loaded.figure, layout.layout)? } else { None };
        if has_layout && of_clips.is_none() {
            unused_options::for_lone_clip();
        }
        let document = of_clips.unwrap_or_else(|| OpenDocument::of(OpenFile::new(loaded.figure, loaded.pose_file)));
        editor_with_view(document, time, &view)
    });

    let progress = Progress::default();
    let (load, own_options, own_progress) = (again.clone(), options.clone(), progress.clone());
    let loaded = match system::wait_for(WAIT_BEFORE_OPENING, move || load(&own_options, &own_progress)) {
        Ok(Ok(editor)) => return Ok((editor, Pending::Nothing)),
        Ok(Err(error)) if matches!(error.kind, ErrorKind::Arguments(_)) => Err(error),
        Ok(Err(error)) => return Err(error),
        Err(receiver) => Ok(receiver),
    };
    Ok((empty_editor(), Pending::File(Box::new(PendingFile { path, options, progress, loaded, again }))))
}

fn empty_editor() -> Editor {
    let figure = Figure::unread("no file".as_ref(), OpenOptions::default(), Status::Ready);
    let mut editor = Editor::of_document(OpenDocument::of(OpenFile::new(figure, None)));
    editor.viewport.layers = Layers::from_iter([Layer::Ground]);
    editor
}
