//! The list of the open files.

use egui::{Button, Checkbox, Color32, Response, RichText, ScrollArea, TextStyle, Ui};

use crate::annotate::fitted_label;
use crate::editor::Editor;
use crate::rig::Note;
use crate::scene::{Figure, Status};
use crate::ui::theme::{self, ERROR, ROW_HEIGHT, WARNING, legible};
use crate::ui::widgets::search_box;
use crate::ui::{Preferences, Request};

/// Of a row's width, this much goes to the tick and to padding.
const ROOM_BESIDE_NAME: f32 = 24.0;

#[derive(Default)]
pub struct FileList {
    search: String,
    only_failed: bool,
    only_warned: bool,
    /// The selection when the rows were last shown.
    selected: Option<usize>,
}

fn has_failed(figure: &Figure) -> bool {
    matches!(figure.status(), Status::Failed(_))
}

fn has_warnings(figure: &Figure) -> bool {
    figure.asset().notes.iter().any(Note::is_warning)
}

impl FileList {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, preferences: &Preferences, requests: &mut Vec<Request>) {
        self.counts(ui, editor);
        search_box(ui, &mut self.search, "Search files");
        let rows = self.listed(editor);

        ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
        let mut area = ScrollArea::vertical().id_salt("files").auto_shrink(false);
        if let Some(selected) = editor.selected_figure()
            && self.selected != Some(selected)
            && let Ok(row) = rows.binary_search(&selected)
        {
            area = area.vertical_scroll_offset((row as f32 * ROW_HEIGHT - ui.available_height() / 2.0).max(0.0));
        }
        area.show_rows(ui, ROW_HEIGHT, rows.len(), |ui, shown| {
            for &index in &rows[shown] {
                ui.push_id(index, |ui| ui.horizontal(|ui| row(ui, editor, index, preferences, requests)));
            }
        });
        self.selected = editor.selected_figure();
    }

    /// How many are still to load, have failed or have warnings. The last two are filters too.
    fn counts(&mut self, ui: &mut Ui, editor: &Editor) {
        let count = |is_counted: fn(&Figure) -> bool| {
            editor.document().figures().iter().filter(|file| is_counted(&file.figure)).count()
        };
        let waiting = count(|figure| matches!(figure.status(), Status::Loading));
        let (failed, warned) = (count(has_failed), count(has_warnings));
        self.only_failed &= failed > 0;
        self.only_warned &= warned > 0;
        if waiting + failed + warned == 0 {
            return;
        }
        ui.horizontal_wrapped(|ui| {
            if waiting > 0 {
                ui.weak(format!("{waiting} to load"));
            }
            if failed > 0 {
                filter_button(ui, &mut self.only_failed, format!("{failed} failed"), ERROR);
            }
            if warned > 0 {
                filter_button(ui, &mut self.only_warned, format!("{warned} with warnings"), WARNING);
            }
        });
    }

    fn listed(&self, editor: &Editor) -> Vec<usize> {
        let search = self.search.trim().to_lowercase();
        let has_filter = self.only_failed || self.only_warned;
        let is_listed = |figure: &Figure| {
            let passes_filter = (self.only_failed && has_failed(figure)) || (self.only_warned && has_warnings(figure));
            let matches = search.is_empty() || figure.label.text().to_lowercase().contains(&search);
            (passes_filter || !has_filter) && matches
        };
        let document = editor.document();
        (0..document.figures().len()).filter(|&index| is_listed(document.figure(index))).collect()
    }
}

fn filter_button(ui: &mut Ui, is_on: &mut bool, text: String, color: Color32) {
    ui.toggle_value(is_on, RichText::new(text).color(legible(ui.ctx(), color))).on_hover_text("List only these");
}

fn row(ui: &mut Ui, editor: &mut Editor, index: usize, preferences: &Preferences, requests: &mut Vec<Request>) {
    let file = &editor.document().figures()[index];
    let (figure, name) = (&file.figure, file.figure.label.text());
    let mut is_chosen = editor.document().chosen().contains(&index);
    let tick = ui.add_enabled(figure.is_ready(), Checkbox::without_text(&mut is_chosen));
    let tick = tick.accessible_name(format!("Choose {name}")).on_hover_text("Show it in the overlay, or together");

    if let Some(mark) = preferences.mark_of(figure) {
        ui.colored_label(super::table::mark_color(ui, mark), RichText::new(format!("{} ", mark.name())).small());
    }
    let font = TextStyle::Body.resolve(ui.style());
    let mut text = fitted_label(ui.painter(), &font, &figure.label, ui.available_width() - ROOM_BESIDE_NAME);
    if file.is_unsaved() {
        text.push('*');
    }
    let text = RichText::new(text);
    let is_drawn = editor.scene().drawn().contains(&index);
    let text = match (figure.status(), editor.scene().tint_of(index)) {
        (Status::Failed(_), _) => text.color(legible(ui.ctx(), ERROR)),
        (Status::Loading, _) => text.weak(),
        (_, Some(tint)) if is_drawn => text.color(legible(ui.ctx(), theme::rgb(tint.color))),
        _ if has_warnings(figure) => text.color(legible(ui.ctx(), WARNING)),
        _ => text,
    };
    let button = ui.add(Button::selectable(editor.selected_figure() == Some(index), text));
    let button = button.accessible_name(format!("File {name}")).on_hover_text(name);

    if tick.changed() {
        editor.edit_workspace(|workspace| workspace.open.toggle_chosen(index));
    }
    if button.clicked() {
        click_on_figure(ui, &button, editor, index, requests);
    }
}

/// A click selects it, a double click shows it alone, and Ctrl ticks it. This is for the list and the picture alike.
pub fn click_on_figure(ui: &Ui, click: &Response, editor: &mut Editor, index: usize, requests: &mut Vec<Request>) {
    if ui.input(|input| input.modifiers.command) {
        if editor.document().figure(index).is_ready() {
            editor.edit_workspace(|workspace| workspace.open.toggle_chosen(index));
        }
    } else if click.double_clicked() && editor.selected_figure() == Some(index) {
        requests.push(Request::ShowAlone(index));
    } else {
        editor.select_figure(Some(index));
    }
    ui.ctx().request_repaint();
}
