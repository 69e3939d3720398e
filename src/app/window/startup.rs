//! From the command line to what the window first shows.

use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use crate::app::cli::WindowArgs;
use crate::app::files::{Files, FirstLoad, document_of_clips, unread_document};
use crate::app::load_options::{LoadOptions, Start};
use crate::app::unused_options;
use crate::app::values::{LayoutSettings, ViewSettings};
use crate::editor::{Editor, OpenDocument, OpenFile};
use crate::error::bail;
use crate::formats::{self, Progress};
use crate::output::Frames;
use crate::rig::{BodyChoice, OpenOptions};
use crate::scene::{Figure, Layer, Layers, Status};
use crate::ui::Interface;
use crate::{Error, ErrorKind, Result};

/// Most files are read, or refused, within this time. The others are waited for in the window.
const WAIT_BEFORE_OPENING: Duration = Duration::from_secs(1);

/// The first editor, and what is still to be read for it.
pub(super) struct Startup {
    pub editor: Editor,
    pending: Pending,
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
    loaded: mpsc::Receiver<Result<Editor>>,
    /// The load has failed already, for want of arguments that the window can ask for.
    failure: Option<Error>,
    again: FirstLoad,
}

impl Startup {
    /// `usual_body` is for a command line that names none.
    pub fn new(args: &WindowArgs, view: &ViewSettings, usual_body: Option<BodyChoice>) -> Result<Self> {
        let files = formats::find_files(&args.input.paths())?;
        let layout = LayoutSettings::read(&args.layout, files.len().max(1))?;
        unused_options::for_layout(&args.layout, &args.view, layout.layout, files.len());

        let is_posed = args.pose.pose_file.is_some() || !args.pose.set.is_empty() || !args.pose.reach.is_empty();
        // A user's rig file opens animated, as any other file does. An example starts at rest.
        let is_plain_file = files.len() == 1 && !is_posed;
        let plays_clip = is_plain_file || files.len() > 1 || args.pose.names_a_clip() || view.crowd > Some(1);
        let start = if plays_clip { Start::InClip } else { Start::AsItOpens };
        let mut load = LoadOptions::from_command_line(&args.input, &args.pose, start)?;
        load.placement = view.placement.clone();
        load.is_for_drawing = true;
        load.open.body = load.open.body.or(usual_body);
        if files.len() > 1 {
            Self::of_several(args, &files, load, &layout, view)
        } else {
            load.crowd = view.crowd;
            Self::of_one(args, files.first().cloned().unwrap_or_default(), load, layout, view)
        }
    }

    fn of_several(
        args: &WindowArgs,
        files: &[PathBuf],
        mut load: LoadOptions,
        layout: &LayoutSettings,
        view: &ViewSettings,
    ) -> Result<Self> {
        load.check_counts(files.len())?;
        unused_options::for_files(&args.input.options()?, files);
        let time = match load.frames {
            Frames::All => None,
            Frames::Frame(0) => Some(0.0),
            Frames::Time(time) if time >= 0.0 => Some(time),
            Frames::Time(time) => bail!("--time takes a number of seconds from 0 up, not `{time}`"),
            _ => bail!("many files have no frames in common, so give --time in place of --frame"),
        };
        load.is_one_of_several = true;
        // The list of files has each one's warnings.
        load.prints_warnings = false;
        let document = unread_document(args.input.paths(), files, &load, layout)?;
        Ok(Self { editor: editor_with_view(document, time, view), pending: Pending::Figures(Box::new(load)) })
    }

    fn of_one(
        args: &WindowArgs,
        path: PathBuf,
        load: LoadOptions,
        layout: LayoutSettings,
        view: &ViewSettings,
    ) -> Result<Self> {
        let options = load.open.clone();
        let (input, view, has_layout) = (args.input.clone(), view.clone(), args.layout.layout.is_some());
        let again: FirstLoad = Arc::new(move |open, progress| {
            let mut loaded = LoadOptions { open: open.clone(), ..load.clone() }.load_input(&input, progress)?;
            layout.style(0, &mut loaded.figure);
            let time = if load.frames.is_one_moment() { Some(loaded.time) } else { None };
            let of_clips = if has_layout { document_of_clips(&loaded.figure, layout.layout)? } else { None };
            if has_layout && of_clips.is_none() {
                unused_options::for_lone_clip();
            }
            let document = of_clips.unwrap_or_else(|| OpenDocument::of(OpenFile::new(loaded.figure, loaded.pose_file)));
            Ok(editor_with_view(document, time, &view))
        });

        let (sender, loaded) = mpsc::channel();
        let progress = Progress::default();
        let (load, own_options, own_progress) = (again.clone(), options.clone(), progress.clone());
        // Sending fails only once the window has closed.
        std::thread::spawn(move || _ = sender.send(load(&own_options, &own_progress)));
        let failure = match loaded.recv_timeout(WAIT_BEFORE_OPENING) {
            Ok(Ok(editor)) => return Ok(Self { editor, pending: Pending::Nothing }),
            Ok(Err(error)) if matches!(error.kind, ErrorKind::Arguments(_)) => Some(error),
            Ok(Err(error)) => return Err(error),
            Err(_) => None,
        };
        let pending = PendingFile { path, options, progress, loaded, failure, again };
        Ok(Self { editor: empty_editor(), pending: Pending::File(Box::new(pending)) })
    }

    /// Why the file has not opened. It is the better message if no window opens either.
    pub fn failure(&self) -> Option<Error> {
        if let Pending::File(file) = &self.pending { file.failure.clone() } else { None }
    }

    /// Hands the rest of the reading to the window.
    pub fn go_on(self, files: &mut Files, interface: &mut Interface) -> Editor {
        match self.pending {
            Pending::Nothing => {}
            Pending::Figures(options) => files.load_figures(&self.editor.workspace().open, *options),
            Pending::File(file) => {
                let PendingFile { path, options, progress, loaded, failure, again } = *file;
                let wait = move || match failure {
                    Some(error) => Err(error),
                    None => loaded.recv().map_err(|error| Error::new(error.to_string()))?,
                };
                files.load_first((path, options), progress, wait, again, interface);
            }
        }
        self.editor
    }
}

/// With a `time`, it is paused there.
fn editor_with_view(document: OpenDocument, time: Option<f64>, view: &ViewSettings) -> Editor {
    let mut editor = Editor::of_document(document);
    if let Some(time) = time {
        editor.playback.pause_at(time);
    }
    let viewport = &mut editor.viewport;
    viewport.background = view.background;
    viewport.layers = view.layers.unwrap_or(viewport.layers);
    viewport.follow &= view.framing.target.is_none();
    viewport.frame_with(view.framing);
    editor
}

fn empty_editor() -> Editor {
    let figure = Figure::unread("no file".as_ref(), OpenOptions::default(), Status::Ready);
    let mut editor = Editor::of_document(OpenDocument::of(OpenFile::new(figure, None)));
    editor.viewport.layers = Layers::from_iter([Layer::Ground]);
    editor
}
