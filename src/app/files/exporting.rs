//! Exports from the window, on another thread.

use std::path::{Path, PathBuf};

use super::capturing::view_job;
use super::{Files, Message};
use crate::editor::Editor;
use crate::formats::{self, Export, Progress, Take};
use crate::rig::Note;
use crate::ui::{Dialog, ExportChoice, Interface, Notice, Purpose, Request};
use crate::words::printable;
use crate::{Error, ErrorKind, Result};

impl Files {
    pub(super) fn export(&mut self, choice: ExportChoice, path: PathBuf, editor: &Editor, interface: &mut Interface) {
        if interface.exporting.is_some() {
            return interface.notice = Some(Notice::Failed("Wait for the export that is running, or stop it.".into()));
        }
        if let Err(error) = formats::refuse_overwrite(&path, editor.input_files()) {
            interface.notice = Some(Notice::Failed(error.to_string()));
            return;
        }
        let progress = Progress::default();
        interface.exporting = Some((formats::file_name(&path), progress.clone()));
        if choice.is_view() {
            let job = view_job(&choice.capture(editor), &path, editor);
            return self.spawn(move || Message::Exported { outcome: job.and_then(|job| job(&progress)), choice, path });
        }
        let frames = choice.frames[0]..choice.frames[1] + 1;
        let export =
            editor.clip().cloned().map_or(Ok(Take::whole(None)), |clip| Take::part(clip, frames)).map(|take| Export {
                asset: editor.asset().clone(),
                placement: editor.placement,
                edits: editor.edits().clone(),
                take,
                // At rest, the joints that were set would freeze every clip.
                with_other_clips: choice.is_whole() && (editor.clip().is_some() || editor.edits().is_empty()),
                allows_outside: choice.allows_outside,
                progress,
            });
        self.spawn(move || {
            let notes = export.and_then(|export| export.write(&path));
            Message::Exported { outcome: notes.map(|notes| notes.iter().map(Note::brief).collect()), choice, path }
        });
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
