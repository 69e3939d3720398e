//! Sets of files: loading many at once, adding some to the scene, and showing one alone.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use super::loaded::Loaded;
use super::loading::{figure_with_companions, load_options};
use super::{Files, Finished, Message};
use crate::app::companions::SortedFiles;
use crate::app::load_options::{LoadOptions, Start};
use crate::app::system;
use crate::app::values::LayoutSettings;
use crate::editor::{Editor, OpenDocument, OpenFile};
use crate::error::bail;
use crate::formats::{Loader, Progress};
use crate::limits::MAX_FILES;
use crate::scene::{Figure, Layout, Status};
use crate::ui::{Interface, Notice};
use crate::{Error, ErrorKind, Result};

/// A file that has been read, and the place that was kept for it.
struct Arrival {
    document: u64,
    index: usize,
    id: u64,
    file: OpenFile,
}

/// Files wait here, so that the window takes in all that came during a frame at once.
#[derive(Clone, Default)]
pub(super) struct Arrivals(Arc<Mutex<Vec<Arrival>>>);

impl Arrivals {
    /// True if the window has yet to be told that there are some.
    fn push(&self, arrival: Arrival) -> bool {
        let mut waiting = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        waiting.push(arrival);
        waiting.len() == 1
    }

    fn take(&self) -> Vec<Arrival> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// A document with a place for each of `files`, which `sources` stand for. [`Files::load_figures`] fills it.
pub fn unread_document(
    sources: Vec<PathBuf>,
    files: &[PathBuf],
    options: &LoadOptions,
    layout: &LayoutSettings,
) -> Result<OpenDocument> {
    let mut open_files = Vec::new();
    for (index, path) in files.iter().enumerate() {
        let mut figure = options.unread(path, Status::Loading);
        layout.style(index, &mut figure);
        open_files.push(OpenFile::new(figure, None));
    }
    OpenDocument::of_several(open_files, layout.layout, sources)
}

/// A figure for each clip of one file. Nothing if it has only one.
pub fn document_of_clips(figure: &Figure, layout: Layout) -> Result<Option<OpenDocument>> {
    let files: Vec<OpenFile> = figure.one_for_each_clip().into_iter().map(|copy| OpenFile::new(copy, None)).collect();
    if files.is_empty() { Ok(None) } else { OpenDocument::of_several(files, layout, Vec::new()).map(Some) }
}

/// For files that the window's user has chosen.
pub(super) fn options_for_several(editor: &Editor, interface: &Interface) -> LoadOptions {
    LoadOptions { start: Start::InClip, is_one_of_several: true, ..load_options(editor, interface) }
}

impl Files {
    /// Reads the files of a new document, and hands each over as it arrives.
    pub(in crate::app) fn load_figures(&self, open: &OpenDocument, options: LoadOptions) {
        let files = open.document().figures().iter();
        let wanted: Vec<(u64, PathBuf)> = files.map(|file| (file.id(), file.figure.asset().path.clone())).collect();
        let (document, messenger) = (open.weak_id(), self.messenger.clone());
        let (loader, arrivals) = (Loader::default(), Arrivals::default());
        // In order, so that the grid fills from its first cell.
        system::spawn_each(wanted.len(), move |index| {
            let Some(document) = document.upgrade().map(|id| *id) else { return };
            let (id, path) = &wanted[index];
            let loaded = options.load_or_failed(path, index, &loader);
            let file = OpenFile::new(loaded.figure, loaded.pose_file);
            if arrivals.push(Arrival { document, index, id: *id, file }) {
                messenger(Finished(Message::Arrived(arrivals.clone())));
            }
        });
    }

    pub(super) fn take_arrivals(&self, arrivals: &Arrivals, editor: &mut Editor) {
        editor.edit_workspace(|workspace| {
            for Arrival { document, index, id, file } in arrivals.take() {
                self.watcher.remember(file.figure.input_files());
                workspace.receive(document, index, id, file);
            }
        });
    }

    /// Reads files and folders as figures beside the open ones.
    pub(super) fn add(&mut self, paths: Vec<PathBuf>, editor: &Editor, interface: &mut Interface) {
        // A pose or a motion is no figure, so it goes to the selected one.
        if SortedFiles::of(&paths).rigs.is_empty() {
            self.open_all(paths, editor, interface);
            return;
        }
        let options = options_for_several(editor, interface);
        let room = MAX_FILES.saturating_sub(editor.document().figures().len());
        let first = paths.first().cloned().unwrap_or_default();
        let progress = interface.show_loading(&first);
        self.start_load(first, move |_| Ok(Loaded::Added(read_added(&paths, &options, room, &progress)?)));
    }

    /// Takes back what a drop did, and adds its files to the scene that was there.
    pub(super) fn add_instead(
        &mut self,
        paths: Vec<PathBuf>,
        were_motion: bool,
        editor: &mut Editor,
        interface: &mut Interface,
    ) {
        if were_motion {
            for path in &paths {
                editor.edit(|file| file.remove_motion(path));
            }
        } else {
            editor.edit_workspace(|workspace| workspace.take_back_replacing());
        }
        self.add(paths, editor, interface);
    }

    /// Undo brings back the one figure, if it has unsaved work.
    pub(super) fn show_all_clips(&mut self, editor: &mut Editor, interface: &mut Interface) {
        match document_of_clips(editor.figure(), Layout::Grid) {
            Ok(Some(document)) => self.replace_document(document, editor, interface),
            Ok(None) => {}
            Err(error) => interface.notice = Some(Notice::Failed(error.to_string())),
        }
    }

    pub(super) fn show_alone(&mut self, index: usize, editor: &mut Editor, interface: &mut Interface) {
        let Some(file) = editor.document().figures().get(index) else { return };
        match file.figure.status() {
            Status::Ready => editor.edit_workspace(|workspace| workspace.open.show_alone(index)),
            Status::Failed(Error { kind: ErrorKind::Arguments(_), .. }) => {
                // It fails again by itself, and that brings up the form for its arguments.
                let asset = file.figure.asset();
                self.load_with(asset.path.clone(), asset.options.clone(), editor, interface);
            }
            Status::Failed(_) | Status::Loading => {}
        }
    }
}

/// One file that fails is an error. Among more, it is listed as failed.
fn read_added(paths: &[PathBuf], options: &LoadOptions, room: usize, progress: &Progress) -> Result<Vec<OpenFile>> {
    let (loader, sorted) = (Loader::default(), SortedFiles::of(paths));

    let files = loader.find_files(if sorted.rig_with_companions().is_some() { &sorted.rigs } else { paths })?;
    if files.len() > room {
        bail!(kind: PastLimit, "the scene would have more files than the limit of 10,000 at once");
    }
    if let [file] = &files[..] {
        return Ok(vec![figure_with_companions(file, &sorted, options.clone(), progress)?]);
    }
    let load = |(index, file): (usize, &PathBuf)| {
        progress.step("file", index, files.len())?;
        Ok(OpenFile::new(options.load_or_failed(file, index, &loader).figure, None))
    };
    files.iter().enumerate().map(load).collect()
}
