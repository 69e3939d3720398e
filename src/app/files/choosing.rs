//! The system's file dialog.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::{Files, Message};
use crate::editor::Editor;
use crate::formats::{self, Contents};
use crate::ui::{Dialog, Interface, Purpose, Request};

/// A dialog that cannot open answers just as one that was cancelled, but sooner than a person could.
const QUICKEST_ANSWER: Duration = Duration::from_millis(400);

impl Files {
    pub(super) fn choose(&mut self, purpose: Purpose, editor: &Editor) {
        if self.is_choosing {
            return;
        }
        self.is_choosing = true;
        let mut dialog = rfd::AsyncFileDialog::new();
        if let Some(Ok(file)) = editor.file().rig_path().map(|path| path.canonicalize())
            && let Some(folder) = file.parent()
        {
            dialog = dialog.set_directory(folder);
        }

        let start = Instant::now();
        let chosen = move |files: Vec<rfd::FileHandle>| Message::Chosen {
            purpose,
            paths: files.into_iter().map(PathBuf::from).collect(),
            took: start.elapsed(),
        };
        let stem = editor.asset().path.file_stem().unwrap_or_default().to_string_lossy();
        if let Some(name) = purpose.suggested_name(&stem) {
            let answer = dialog.set_file_name(name).save_file();
            self.spawn(move || chosen(Vec::from_iter(pollster::block_on(answer))));
        } else if matches!(purpose, Purpose::OpenFolder | Purpose::OpenMotionFolder) {
            let answer = dialog.pick_folder();
            self.spawn(move || chosen(Vec::from_iter(pollster::block_on(answer))));
        } else {
            let (kind, ends) = match purpose {
                Purpose::OpenBoneMap => ("Bone maps", vec!["json"]),
                _ => ("Skeletons and motion", formats::extensions()),
            };
            let extensions: Vec<String> =
                ends.iter().flat_map(|end| [end.to_lowercase(), end.to_uppercase()]).collect();
            let answer = dialog.add_filter(kind, &extensions).pick_files();
            self.spawn(move || chosen(pollster::block_on(answer).unwrap_or_default()));
        }
    }

    /// Completes the name of a file to be written, and asks before replacing one unless the system's dialog has.
    pub(super) fn confirm_path(
        mut purpose: Purpose,
        mut path: PathBuf,
        mut was_asked: bool,
        editor: &Editor,
        interface: &mut Interface,
    ) {
        if let Purpose::Export(choice) = &mut purpose {
            *choice = choice.suited_to(&formats::extension(&path));
        }
        if let Some(extension) = purpose.extension()
            && formats::extension(&path) != extension
            && path.add_extension(extension)
        {
            // The dialog asked about another name.
            was_asked = false;
        }
        // There is no point in asking about a file that saving will refuse to replace.
        let is_refused = match purpose {
            Purpose::Export(_) => formats::refuse_overwrite(&path, editor.workspace().input_files()).is_err(),
            Purpose::SavePose => formats::check_toml_target(&path, Contents::Pose).is_err(),
            Purpose::SaveClips => formats::check_toml_target(&path, Contents::Motion).is_err(),
            Purpose::SaveRig => formats::check_toml_target(&path, Contents::Rig).is_err(),
            _ => false,
        };
        if was_asked || is_refused || purpose.extension().is_none() || !path.exists() {
            interface.requests.push(Request::Chosen(purpose, path));
            return;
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
        editor: &Editor,
        interface: &mut Interface,
    ) {
        self.is_choosing = false;
        match (paths.first().cloned(), purpose) {
            (Some(_), Purpose::Open) => interface.requests.push(Request::OpenAll(paths)),
            (Some(_), Purpose::Add) => interface.requests.push(Request::Add(paths)),
            (Some(_), Purpose::OpenMotion) => interface.requests.push(Request::PlayMotions(paths)),
            (Some(path), _) => Self::confirm_path(purpose, path, true, editor, interface),
            (None, _) if took < QUICKEST_ANSWER => interface.dialog = Some(Dialog::Path(purpose, String::new())),
            (None, _) => self.after_saving = None,
        }
    }
}
