//! Exports from the window, on another thread.

use std::path::{Path, PathBuf};

use super::{Files, News};
use crate::Result;
use crate::app::studio::{Look, Medium, Production, Reel, Span, Subject};
use crate::editor::Editor;
use crate::formats::{self, Export, Progress, Take};
use crate::scene::Scene;
use crate::ui::{ExportChoice, Interface, Notice};

impl Files {
    pub(super) fn export(&mut self, choice: ExportChoice, path: PathBuf, editor: &Editor, interface: &mut Interface) {
        if interface.exporting.is_some() {
            return interface.notice = Some(Notice::Failed("Wait for the export that is running, or stop it.".into()));
        }
        let progress = Progress::default();
        interface.exporting = Some((path.file_name().unwrap_or_default().to_string_lossy().into(), progress.clone()));
        if choice.is_view() {
            let (reel, mut notes) = view_reel(choice, &path, editor);
            let inputs: Vec<PathBuf> = editor.asset().inputs().map(PathBuf::from).collect();
            let production = Production { is_turntable: choice.is_turntable, ..Production::of(reel) };
            return self.spawn(move || {
                let outcome = formats::refuse_overwrite(&path, inputs.iter().map(PathBuf::as_path))
                    .and_then(|()| production.write(&path, &progress));
                News::Exported { outcome: outcome.map(|more| notes.drain(..).chain(more).collect()), path }
            });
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
                progress,
            });
        self.spawn(move || News::Exported { outcome: export.and_then(|export| export.write(&path)), path });
    }

    pub(super) fn take_export(&mut self, path: &Path, outcome: Result<Vec<String>>, interface: &mut Interface) {
        interface.exporting = None;
        interface.requests.extend(self.after_export.take());
        let done = format!("Exported {}", path.display());
        interface.notice = Some(match outcome {
            Ok(notes) if notes.is_empty() => Notice::Done(done),
            Ok(notes) => Notice::Report(format!("{done}\n{}", notes.join("\n"))),
            Err(error) => Notice::Failed(error.to_string()),
        });
    }
}

/// The viewport without its selection and tools, and what could not be as asked.
fn view_reel(choice: ExportChoice, path: &Path, editor: &Editor) -> (Reel, Vec<String>) {
    let (medium, mut notes) = (Medium::of(path).unwrap_or(Medium::Png), Vec::new());
    let (size, background) = medium.suited(choice.size, choice.backdrop.unwrap_or(editor.background), &mut notes);
    let subject = editor.many().map(|gallery| Subject::Many(gallery.twin())).unwrap_or_else(|| {
        let mut scene = Scene::new(editor.scene().cast().clone());
        scene.set_pose(editor.playback.time, editor.edits());
        Subject::one(scene, editor.layers, editor.traced_nodes(), editor.follow)
    });
    let ([first, last], fps) = (choice.frames, editor.length().map_or(30.0, |length| length.0));
    let (start, frames) =
        if medium == Medium::Png { (editor.playback.time, 1) } else { (first as f64 / fps, last + 1 - first) };
    let look = Look { size, background, layers: editor.layers, is_figure: false };
    (Reel { subject, camera: editor.camera, span: Span { start, frames, fps }, look, caption: None }, notes)
}
