//! The selected figure among several: its label, its colour, and what is known of its file.

use egui::{Button, CollapsingHeader, ScrollArea, Ui};

use crate::editor::Editor;
use crate::rig::Note;
use crate::scene::{Figure, Status, Tint};
use crate::ui::theme::{ERROR, legible};
use crate::ui::widgets::{color_button, heading, text_field};
use crate::ui::{Request, report};
use crate::words::{count, number};

const HINT: &str = "Click a figure to select it and pose it, and press Enter to see it alone. \
                    Tick files, or Ctrl+click figures, to overlay only those.";
/// What the colour button starts from for a figure that has none.
const PLAIN_COLOR: [u8; 3] = [208, 211, 218];
/// In points.
const ROOM_FOR_COLOR: f32 = 74.0;
const TALLEST_REPORT: f32 = 90.0;

pub fn details(ui: &mut Ui, editor: &mut Editor, requests: &mut Vec<Request>) {
    let Some(index) = editor.selected_figure() else {
        ui.weak(HINT);
        return;
    };
    match editor.figure().status() {
        Status::Loading => {
            ui.label(heading(editor.figure().label.text()));
            ui.weak("Loading…");
        }
        Status::Failed(cause) => {
            ui.label(heading(editor.figure().label.text()));
            if ui.button("Remove").clicked() {
                requests.push(Request::RemoveFigure);
            }
            let text = cause.summary();
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| ui.colored_label(legible(ui.ctx(), ERROR), text));
        }
        Status::Ready => {
            ui.push_id(editor.file().id(), |ui| ui.horizontal(|ui| label_and_color(ui, editor, index)));
            ui.weak(summary(editor.figure()));
            ui.horizontal(|ui| {
                if ui.button("Show alone").on_hover_text("Enter").clicked() {
                    requests.push(Request::ShowAlone(index));
                }
                if ui.button("Remove").on_hover_text("Take it out of the scene").clicked() {
                    requests.push(Request::RemoveFigure);
                }
            });
            load_report(ui, editor);
            if !editor.can_pose() {
                ui.weak("Tick this file to show it with the others, and to pose it.");
            }
            ui.separator();
        }
    }
}

fn label_and_color(ui: &mut Ui, editor: &mut Editor, index: usize) {
    let width = ui.available_width() - ROOM_FOR_COLOR;
    if let Some(text) = text_field(ui, "Label", editor.figure().label.text(), width) {
        editor.edit_workspace(|workspace| workspace.open.set_label(&text));
    }
    let color = editor.scene().tint_of(index).map_or(PLAIN_COLOR, |tint| tint.color);
    if let Some(color) = color_button(ui, "Colour", color) {
        editor.edit(|file| file.figure.color = Some(Tint::solid(color)));
    }
    let reset = ui.add_visible(editor.figure().color.is_some(), Button::new("↺").frame(false));
    if reset.accessible_name("Reset the colour").on_hover_text("Back to its usual colours").clicked() {
        editor.edit(|file| file.figure.color = None);
    }
}

fn summary(figure: &Figure) -> String {
    let asset = figure.asset();
    let (nodes, clips) = (count(asset.rig.nodes().len(), "node"), count(asset.clips.len(), "clip"));
    let mut text = format!("{}, {nodes}, {clips}", asset.format.name().to_uppercase());
    if figure.label.is_given() {
        text = format!("{}\n{text}", asset.title());
    }
    if let Some(clip) = figure.clip() {
        text += &format!("\n{}, {:.2} s at {} fps", count(clip.frames, "frame"), clip.seconds, number(clip.fps, 2));
    }
    text
}

/// Folded unless it has a warning, to leave room for the sliders.
fn load_report(ui: &mut Ui, editor: &Editor) {
    let notes = editor.figure().report();
    if notes.is_empty() {
        return;
    }
    let has_warning = notes.iter().any(Note::is_warning);
    let header =
        CollapsingHeader::new(format!("Load report ({})", notes.len())).id_salt(("figure's report", has_warning));
    header.default_open(has_warning).show_unindented(ui, |ui| {
        let area = ScrollArea::vertical().max_height(TALLEST_REPORT).min_scrolled_height(TALLEST_REPORT);
        area.show(ui, |ui| report::list(ui, &notes));
    });
}
