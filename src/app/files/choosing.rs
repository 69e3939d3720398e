//! Asks the user for files, and for names to save under.

use std::path::PathBuf;

use super::{Files, Finished, Message};
use crate::app::system::{self, Answer};
use crate::editor::Editor;
use crate::formats::{self, Contents};
use crate::ui::{Dialog, Interface, Notice, Purpose, Request};

impl Files {
    pub(super) fn choose(&mut self, purpose: Purpose, editor: &Editor) {
        if self.is_choosing {
            return;
        }
        self.is_choosing = true;
        let name = purpose.suggested_name(&editor.asset().path.file_stem().unwrap_or_default().to_string_lossy());
        let (near, messenger) = (editor.file().rig_path().map(PathBuf::as_path), self.messenger.clone());
        system::choose(purpose, name, near, move |answer| messenger(Finished(Message::Chosen { purpose, answer })));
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

    pub(super) fn take_choice(&mut self, purpose: Purpose, answer: Answer, editor: &Editor, interface: &mut Interface) {
        self.is_choosing = false;
        let paths = match answer {
            Answer::Paths(paths) => paths,
            Answer::NoDialog(text) => {
                interface.dialog = Some(Dialog::Path(purpose, text));
                return;
            }
            Answer::Failed(error) => {
                interface.notice = Some(Notice::Failed(error.to_string()));
                Vec::new()
            }
        };
        match (paths.first().cloned(), purpose) {
            (Some(_), Purpose::Open) => interface.requests.push(Request::OpenAll(paths)),
            (Some(_), Purpose::Add) => interface.requests.push(Request::Add(paths)),
            (Some(_), Purpose::OpenMotion) => interface.requests.push(Request::PlayMotions(paths)),
            (Some(path), _) => Self::confirm_path(purpose, path, true, editor, interface),
            (None, _) => self.after_saving = None,
        }
    }
}
