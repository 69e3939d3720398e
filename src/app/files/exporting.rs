//! Exports from the window, on another thread.

use std::path::{Path, PathBuf};
use std::sync::PoisonError;

use super::{Files, Message};
use crate::editor::Editor;
use crate::formats::{self, Progress};
use crate::ui::{Dialog, ExportChoice, Interface, Notice, Purpose, Request};
use crate::words::printable;
use crate::{Error, ErrorKind, Result};

impl Files {
    pub(super) fn export(&mut self, choice: ExportChoice, path: PathBuf, editor: &Editor, interface: &mut Interface) {
        if interface.exporting.is_some() {
            interface.notice = Some(Notice::Failed("Wait for the export that is running, or stop it.".into()));
            return;
        }
        if let Err(error) = formats::refuse_overwrite(&path, editor.workspace().input_files()) {
            interface.notice = Some(Notice::Failed(error.to_string()));
            return;
        }
        let (request, writer, progress) = (choice.request(editor), self.writer.clone(), Progress::default());
        interface.exporting = Some((formats::file_name(&path), progress.clone()));
        self.spawn(format!("Writing {}", formats::file_name(&path)), move || {
            let outcome = writer.lock().unwrap_or_else(PoisonError::into_inner).write(&request, &path, &progress);
            Message::Exported { outcome, choice, path }
        });
    }

    /// `next` follows once no export is running.
    pub(super) fn stop_export(&mut self, next: Request, interface: &mut Interface) {
        if let Some((_, progress)) = &interface.exporting {
            progress.cancel();
            self.after_export = Some(next);
        } else {
            interface.requests.push(next);
        }
    }

    pub(super) fn take_export(
        &mut self,
        choice: ExportChoice,
        path: &Path,
        outcome: Result<Vec<String>>,
        interface: &mut Interface,
    ) {
        let was_stopped = interface.exporting.take().is_some_and(|(_, progress)| progress.check().is_err());
        interface.requests.extend(self.after_export.take());
        let done = format!("Exported {}", path.display());
        interface.notice = Some(match outcome {
            Ok(notes) if notes.is_empty() => Notice::Done(done),
            Ok(notes) => Notice::Report(format!("{done}\n{}", notes.join("\n"))),
            Err(_) if was_stopped => Notice::Done("Stopped. Nothing was written.".into()),
            Err(Error { kind: ErrorKind::OutsideData(names), .. }) => {
                interface.dialog = Some(ask_about_outside_data(&names, choice, path));
                return;
            }
            Err(error) => Notice::Failed(error.to_string()),
        });
    }
}

fn ask_about_outside_data(names: &[String], choice: ExportChoice, path: &Path) -> Dialog {
    let names: Vec<String> = names.iter().map(|name| printable(name)).collect();
    let text =
        format!("This model takes data from outside its own folders, which the export may hold.\n{}", names.join("\n"));
    let allowed = Purpose::Export(ExportChoice { allows_outside: true, ..choice });
    Dialog::Question {
        text,
        choices: vec![("Include it", Request::Chosen(allowed, path.to_owned()))],
        way_out: "Cancel",
    }
}
