//! The load report, and the strip that shows its warnings without a click.

use egui::{Align, Button, Layout, Panel, RichText, Ui};

use super::theme::{self, WARNING, legible};
use crate::editor::Editor;
use crate::rig::Note;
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

#[derive(Default)]
pub struct WarningStrip {
    /// The id of a file, and the warnings about it that the user has put away. New ones bring the strip back.
    dismissed: Option<(u64, Vec<String>)>,
}

impl WarningStrip {
    pub fn show(&mut self, ui: &mut Ui, editor: &Editor) {
        let warnings = editor.asset().report().into_iter().filter(|note| note.is_warning());
        let warnings: Vec<String> = warnings.map(Note::brief).collect();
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
