//! The load report, and the strip that shows its warnings without a click.

use egui::{Align, Button, Layout, Panel, RichText, Ui};

use super::theme::{self, WARNING, legible};
use crate::editor::Editor;
use crate::formats::file_name;
use crate::rig::Note;
use crate::scene::Figure;
use crate::words::count;

const MOST_IN_THE_STRIP: usize = 3;
/// In a viewport with fewer square points than this, the strip shows only its first warning.
const ROOMY_AREA: f32 = 500.0 * 400.0;

/// The panels set no text as code.
fn plain(text: &str) -> String {
    text.replace('`', "")
}

pub fn list<'a>(ui: &mut Ui, notes: impl IntoIterator<Item = &'a Note>) {
    for note in notes {
        let text = RichText::new(plain(&note.to_string())).small();
        ui.label(if note.is_warning() { text.color(legible(ui.ctx(), WARNING)) } else { text.weak() });
    }
}

/// Those of the rig's file, and of the motion file whose clip is playing. The other motion files change nothing now.
fn warnings_of(figure: &Figure) -> Vec<String> {
    let asset = figure.asset();
    let mut warnings: Vec<String> = asset.notes.iter().filter(|note| note.is_warning()).map(Note::brief).collect();
    let playing = figure.clip().and_then(|clip| clip.origin.motion_file());
    for file in asset.motion_files.iter().filter(|file| Some(file.path.as_path()) == playing) {
        for note in file.notes.iter().filter(|note| note.is_warning()) {
            warnings.push(format!("{}: {}", file_name(&file.path), note.brief()));
        }
    }
    warnings
}

#[derive(Default)]
pub struct WarningStrip {
    /// The id of a file, and the warnings about it that the user has put away. New ones bring the strip back.
    dismissed: Option<(u64, Vec<String>)>,
}

impl WarningStrip {
    pub fn show(&mut self, ui: &mut Ui, editor: &Editor) {
        let warnings = warnings_of(editor.figure());
        let shown = (editor.file().id(), warnings.clone());
        if warnings.is_empty() || editor.document().shows_several() || self.dismissed.as_ref() == Some(&shown) {
            return;
        }
        let most = if ui.available_width() * ui.available_height() < ROOMY_AREA { 1 } else { MOST_IN_THE_STRIP };
        Panel::top("warnings").resizable(false).frame(theme::panel_frame(ui)).show(ui, |ui| {
            ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                let close = ui.add(Button::new("×").frame_when_inactive(false)).accessible_name("Hide the warnings");
                ui.vertical(|ui| {
                    for text in warnings.iter().take(most) {
                        ui.colored_label(legible(ui.ctx(), WARNING), plain(text));
                    }
                    if warnings.len() > most {
                        let rest = count(warnings.len() - most, "more warning");
                        ui.weak(format!("The load report, under Scene, has {rest}."));
                    }
                });
                if close.clicked() {
                    self.dismissed = Some(shown.clone());
                }
            });
        });
    }
}
