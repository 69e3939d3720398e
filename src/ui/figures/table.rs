//! The scores of every open clip, in a table that can be sorted, and the user's marks on them.

use egui::{Align, Button, Key, Label, Layout, Modifiers, RichText, ScrollArea, Ui, vec2};

use super::list::click_on_figure;
use crate::editor::Editor;
use crate::eval::Review;
use crate::scene::Figure;
use crate::ui::preferences::Mark;
use crate::ui::theme::{ACCENT, ERROR, ROW_HEIGHT, legible};
use crate::ui::{Interface, Purpose, Request, review_strip};

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Clip,
    Mark,
    /// The index among the review's scores.
    Score(usize),
    Findings,
    Worst,
}

/// Each with its heading, its width in points, and what it means.
const COLUMNS: [(Column, &str, f32, &str); 8] = [
    (Column::Clip, "clip", 210.0, "Double-click one to see it alone"),
    (Column::Mark, "mark", 56.0, "G marks the selected clip good, and X bad"),
    (Column::Score(0), "skating", 72.0, "The share of frames on which a low foot moves fast"),
    (Column::Score(1), "under", 66.0, "The mean depth under the floor, in millimetres"),
    (Column::Score(2), "over", 66.0, "The mean height over the floor, in millimetres"),
    (Column::Score(3), "jitter", 66.0, "The mean jerk of the joints, in m/s³"),
    (Column::Findings, "findings", 78.0, "How many faults were found"),
    (Column::Worst, "worst", 360.0, "Click one to go to it"),
];
const DECIMALS: [usize; 4] = [3, 1, 1, 0];

pub struct ClipTable {
    pub is_open: bool,
    sorted_by: Column,
    is_reversed: bool,
    /// The selection when the rows were last shown.
    selected: Option<usize>,
}

impl Default for ClipTable {
    fn default() -> Self {
        Self { is_open: false, sorted_by: Column::Worst, is_reversed: false, selected: None }
    }
}

fn review_of(figure: &Figure) -> Option<&Review> {
    figure.animation().finished_review()?.as_ref().ok()
}

impl Interface {
    /// The figures that have been read, in the table's order: the worst first, and names as they were opened.
    pub fn table_rows(&self, editor: &Editor) -> Vec<usize> {
        let document = editor.document();
        let rank = |index: usize| {
            let review = review_of(document.figure(index));
            let badness = match self.table.sorted_by {
                _ if !self.table.is_open => None,
                Column::Clip => None,
                Column::Mark => self.preferences.mark_of(document.figure(index)).map(|mark| f64::from(mark as u8)),
                Column::Score(score) => review.and_then(|review| review.scores.values()[score]),
                Column::Findings => review.map(|review| review.findings.len() as f64),
                Column::Worst => review.map(Review::severity),
            };
            (badness.unwrap_or(-1.0), index)
        };
        let mut ranked: Vec<(f64, usize)> =
            (0..document.figures().len()).filter(|&index| document.figure(index).is_ready()).map(rank).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        if self.table.is_reversed && self.table.is_open {
            ranked.reverse();
        }
        ranked.into_iter().map(|(_, index)| index).collect()
    }

    /// A key marks the selected clip and goes to the next. On a clip that has that mark, it takes the mark off.
    pub(in crate::ui) fn mark_keys(&mut self, ui: &Ui, editor: &mut Editor) {
        let Some(index) =
            editor.selected_figure().filter(|_| editor.document().figures().len() > 1 && !editor.is_building())
        else {
            return;
        };
        for (key, mark) in [(Key::G, Mark::Good), (Key::X, Mark::Bad)] {
            if !ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)) || !editor.figure().is_ready() {
                continue;
            }
            let next = self.table_rows(editor).into_iter().skip_while(|&row| row != index).nth(1);
            let is_new = self.preferences.mark_of(editor.figure()) != Some(mark);
            self.preferences.set_mark(editor.figure(), if is_new { Some(mark) } else { None });
            if is_new && next.is_some() {
                editor.select_figure(next);
            }
        }
    }

    pub(in crate::ui) fn show_table(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let rows = self.table_rows(editor);
        ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
        ui.horizontal(|ui| {
            self.headings(ui);
            let waiting = rows
                .iter()
                .filter(|&&index| editor.document().figure(index).animation().finished_review().is_none())
                .count();
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.spacing_mut().item_spacing.x = 6.0;
                if ui.add(Button::new("×").frame_when_inactive(false)).accessible_name("Close the table").clicked() {
                    self.table.is_open = false;
                }
                if waiting > 0 {
                    ui.weak(format!("{waiting} to check"));
                } else if ui.button("Save as CSV…").clicked() {
                    self.requests.push(Request::Choose(Purpose::SaveTable));
                }
            });
        });
        let mut area = ScrollArea::vertical().id_salt("clip table").auto_shrink(false);
        if self.table.selected != editor.selected_figure()
            && !ui.rect_contains_pointer(ui.max_rect())
            && let Some(row) = rows.iter().position(|&index| Some(index) == editor.selected_figure())
        {
            area = area.vertical_scroll_offset((row as f32 * ROW_HEIGHT - ui.available_height() / 2.0).max(0.0));
        }
        area.show_rows(ui, ROW_HEIGHT, rows.len(), |ui, shown| {
            for &index in &rows[shown] {
                ui.push_id(index, |ui| ui.horizontal(|ui| self.table_row(ui, editor, index)));
            }
        });
        self.table.selected = editor.selected_figure();
    }

    fn headings(&mut self, ui: &mut Ui) {
        let table = &mut self.table;
        for (column, name, width, meaning) in COLUMNS {
            let is_sorted = table.sorted_by == column;
            let arrow = if !is_sorted {
                ""
            } else if table.is_reversed {
                " ↑"
            } else {
                " ↓"
            };
            let width = if column == Column::Worst { COLUMNS[0].2 / 2.0 } else { width };
            let heading = table_cell(ui, column, width, |ui| {
                ui.add(Button::new(RichText::new(format!("{name}{arrow}")).weak()).frame(false))
            });
            if heading.accessible_name(format!("Sort by {name}")).on_hover_text(meaning).clicked() {
                table.is_reversed = is_sorted && !table.is_reversed;
                table.sorted_by = column;
            }
        }
    }

    fn table_row(&mut self, ui: &mut Ui, editor: &mut Editor, index: usize) {
        let figure = editor.document().figure(index).clone();
        let (name, review) = (figure.label.text(), review_of(&figure));
        for (column, _, width, _) in COLUMNS {
            table_cell(ui, column, width, |ui| match (column, review) {
                (Column::Clip, _) => {
                    let button = ui.add(Button::selectable(editor.selected_figure() == Some(index), name).truncate());
                    let button = button.accessible_name(format!("Row {name}"));
                    if button.clicked() {
                        click_on_figure(ui, &button, editor, index, &mut self.requests);
                    }
                }
                (Column::Mark, _) => {
                    if let Some(mark) = self.preferences.mark_of(&figure) {
                        ui.colored_label(mark_color(ui, mark), mark.name());
                    }
                }
                (_, None) => {}
                (Column::Score(score), Some(review)) => {
                    ui.label(
                        review.scores.values()[score]
                            .map_or("–".into(), |value| format!("{value:.*}", DECIMALS[score])),
                    );
                }
                (Column::Findings, Some(review)) => _ = ui.label(review.findings.len().to_string()),
                (Column::Worst, Some(review)) => {
                    let Some(worst) = review.findings.first() else { return };
                    let color = if worst.cause.is_some() {
                        ui.visuals().weak_text_color()
                    } else {
                        review_strip::color_of(ui, worst.severity)
                    };
                    let text = RichText::new(worst.describe(figure.rig())).color(color);
                    if ui.add(Label::new(text).truncate().selectable(false).sense(egui::Sense::CLICK)).clicked() {
                        editor.edit_workspace(|workspace| workspace.open.show_alone(index));
                        review_strip::go_to(editor, worst);
                    }
                }
            });
        }
    }
}

pub fn mark_color(ui: &Ui, mark: Mark) -> egui::Color32 {
    legible(ui.ctx(), if mark == Mark::Good { ACCENT } else { ERROR })
}

/// Numbers are set to the right.
fn table_cell<R>(ui: &mut Ui, column: Column, width: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    const GAP: f32 = 14.0;
    let is_number = matches!(column, Column::Score(_) | Column::Findings);
    let layout = if is_number { Layout::right_to_left(Align::Center) } else { Layout::left_to_right(Align::Center) };
    if column == Column::Worst {
        ui.add_space(GAP);
    }
    let size = vec2(width.min(ui.available_width().max(0.0)), ROW_HEIGHT);
    let sized = |ui: &mut Ui| {
        ui.set_min_size(size);
        contents(ui)
    };
    ui.allocate_ui_with_layout(size, layout, sized).inner
}
