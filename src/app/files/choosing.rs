//! The system's file dialog.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::{Files, Message};
use crate::editor::Editor;
use crate::formats;
use crate::ui::{Dialog, Interface, Purpose, Request};

impl Files {
    pub(super) fn choose(&mut self, purpose: Purpose, editor: &Editor) {
        if std::mem::replace(&mut self.is_choosing, true) {
            return;
        }
        let mut dialog = rfd::AsyncFileDialog::new();
        if let Some(folder) =
            editor.rig_path().and_then(|path| path.canonicalize().ok()).as_deref().and_then(Path::parent)
        {
            dialog = dialog.set_directory(folder);
        }
        let start = Instant::now();
        let done = move |files: Vec<rfd::FileHandle>| Message::Chosen {
            purpose,
            paths: files.into_iter().map(PathBuf::from).collect(),
            took: start.elapsed(),
        };
        let stem = editor.asset().path.file_stem().unwrap_or_default().to_string_lossy();
        match purpose.suggested_name(&stem) {
            Some(name) => {
                let answer = dialog.set_file_name(name).save_file();
                self.spawn(move || done(Vec::from_iter(pollster::block_on(answer))));
            }
            None if purpose == Purpose::OpenFolder => {
                let answer = dialog.pick_folder();
                self.spawn(move || done(Vec::from_iter(pollster::block_on(answer))));
            }
            None => {
                let extensions: Vec<String> =
                    formats::extensions().iter().flat_map(|end| [end.to_lowercase(), end.to_uppercase()]).collect();
                let answer = dialog.add_filter("Skeletons and motion", &extensions).pick_files();
                self.spawn(move || done(pollster::block_on(answer).unwrap_or_default()));
            }
        }
    }

    /// Completes the name of a file to be written, and asks before replacing one unless the system's dialog has.
    pub(super) fn confirm_path(
        mut purpose: Purpose,
        mut path: PathBuf,
        mut was_asked: bool,
        interface: &mut Interface,
    ) {
        if let Purpose::Export(choice) = &mut purpose {
            *choice = choice.suited_to(&formats::extension(&path));
        }
        if let Some(extension) =
            purpose.extension().filter(|&own| path.extension().is_none_or(|given| !given.eq_ignore_ascii_case(own)))
        {
            was_asked &= !path.add_extension(extension);
        }
        if was_asked || purpose.extension().is_none() || !path.exists() {
            return interface.requests.push(Request::Chosen(purpose, path));
        }
        let text = format!("{} exists already.", path.display());
        let choices = vec![("Replace", Request::Chosen(purpose, path))];
        interface.dialog = Some(Dialog::Question { text, choices, way_out: "Cancel" });
    }

    pub(super) fn take_choice(
        &mut self,
        purpose: Purpose,
        paths: Vec<PathBuf>,
        took: Duration,
        interface: &mut Interface,
    ) {
        self.is_choosing = false;
        match paths.first().cloned() {
            Some(_) if purpose == Purpose::Open => interface.requests.push(Request::OpenAll(paths)),
            Some(path) => Self::confirm_path(purpose, path, true, interface),
            // A dialog that cannot open answers just as one that was cancelled, but sooner than a person could.
            None if took < Duration::from_millis(400) => interface.dialog = Some(Dialog::Path(purpose, String::new())),
            None => self.after_saving = None,
        }
    }
}
