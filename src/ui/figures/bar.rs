//! Choosing a layout, and going from all the figures to one and back.

use egui::{Key, Modifiers, Ui};

use crate::editor::Editor;
use crate::scene::Layout;
use crate::ui::Request;
use crate::ui::theme::floating_frame;
use crate::ui::widgets::{segment, segment_track};

/// Over the viewport: the layouts or, with one figure alone, the way to the others.
pub fn bar(ui: &mut Ui, editor: &mut Editor, requests: &mut Vec<Request>) {
    if editor.document().figures().len() == 1 {
        return;
    }
    floating_frame(ui).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            if editor.document().shows_several() {
                layouts(ui, editor);
            } else {
                way_to_others(ui, editor, requests);
            }
        });
    });
}

fn layouts(ui: &mut Ui, editor: &mut Editor) {
    let before = editor.document().layout();
    let mut layout = before;
    let overlay = if before.is_overlay() { before } else { Layout::Overlay };
    segment_track(ui, |ui| {
        for (own, name, hint) in [
            (Layout::Grid, "Grid", "Each in a cell"),
            (overlay, "Overlay", "On one spot"),
            (Layout::Together, "Together", "Each where its own file puts it"),
        ] {
            if segment(ui, before == own, name).on_hover_text(hint).clicked() {
                layout = own;
            }
        }
    });
    if before.is_overlay() {
        let mut keeps_travel = before == Layout::OverlayWithTravel;
        let tick = ui.checkbox(&mut keeps_travel, "Keep travel");
        if tick.on_hover_text("Each figure goes its own way from the one spot").changed() {
            layout = if keeps_travel { Layout::OverlayWithTravel } else { Layout::Overlay };
        }
    }
    if layout != before {
        editor.edit_workspace(|workspace| workspace.open.set_layout(layout));
        ui.ctx().request_repaint();
    }
}

fn way_to_others(ui: &mut Ui, editor: &mut Editor, requests: &mut Vec<Request>) {
    let goes_back = ui.button("All files").on_hover_text("Enter").clicked();
    let open = &editor.workspace().open;
    for (arrow, name, is_forward) in [("◀", "Previous file", false), ("▶", "Next file", true)] {
        if ui.button(arrow).accessible_name(name).on_hover_text(name).clicked() {
            requests.extend(open.neighbour(Some(open.active()), is_forward).map(Request::ShowAlone));
        }
    }
    ui.weak(format!("{} of {} ", open.active() + 1, open.document().figures().len()));
    if goes_back {
        editor.edit_workspace(|workspace| workspace.open.show_all());
        ui.ctx().request_repaint();
    }
}

/// Left and Right go from file to file, and Enter goes to one alone and back.
pub fn keys(ui: &Ui, editor: &mut Editor, requests: &mut Vec<Request>) {
    // These keys belong to a slider or a button that has the keyboard.
    let is_taken = ui.memory(|memory| memory.focused().is_some());
    if is_taken || editor.document().figures().len() == 1 {
        return;
    }
    let presses = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
    for (key, is_forward) in [(Key::ArrowLeft, false), (Key::ArrowRight, true)] {
        for _ in 0..presses(key) {
            if let Some(next) = editor.workspace().open.neighbour(editor.selected_figure(), is_forward) {
                editor.select_figure(Some(next));
            }
        }
    }
    if presses(Key::Enter) == 0 {
        return;
    }
    if editor.document().shows_several() {
        let wanted = editor.selected_figure().or(editor.workspace().open.neighbour(None, true));
        requests.extend(wanted.map(Request::ShowAlone));
    } else {
        editor.edit_workspace(|workspace| workspace.open.show_all());
    }
}
