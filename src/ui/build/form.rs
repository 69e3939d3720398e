//! The editor for rig files.

use std::sync::{Arc, Weak};

use egui::{Align, Button, ComboBox, Frame, Layout, Response, ScrollArea, Sense, Stroke, Ui, vec2};
use toml::Value;

use super::fields::Fields;
use super::note;
use crate::Result;
use crate::editor::Editor;
use crate::formats::{Key, NEW_SHAPES, NEW_STEPS, RigEdit, declaration};
use crate::rig::{Rig, RigSource};
use crate::ui::Request;
use crate::ui::theme::{ACCENT, ROW_HEIGHT};
use crate::ui::widgets::{cell, heading, text_field};
use crate::words::number;

/// In points.
const LABEL_WIDTH: f32 = 48.0;
const ROOM_FOR_DELETE: f32 = 32.0;
const TALLEST_LIST: f32 = 300.0;
const MOST_LEADERS: usize = 8;
/// A shape's steps are constant, and those come first among the new steps.
const CONSTANT_STEPS: usize = 6;

#[derive(Default)]
pub struct EditPanel {
    /// The declaration on show, and the text and the node that it was read from.
    table: toml::Table,
    source: Weak<RigSource>,
    node: usize,
}

/// A row that is being dragged.
struct DraggedRow {
    list: Vec<Key>,
    index: usize,
}

impl EditPanel {
    /// The outcome of the edit, if the user made one.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        editor: &mut Editor,
        requests: &mut Vec<Request>,
        was_typing: bool,
    ) -> Option<Result<()>> {
        let Some(source) = editor.asset().source.clone() else {
            note(ui, "Only skelview's own rig files (.toml) can be edited. The Examples menu has some to start from.");
            return None;
        };
        // A click on another node ends the typing in a box, which must be shown once more to be committed.
        let is_same_text = self.source.ptr_eq(&Arc::downgrade(&source));
        let node = if was_typing && is_same_text { self.node } else { editor.lab_node() };
        let mut clicked_name = None;
        if node != editor.lab_node() {
            clicked_name = editor.selection.node.map(|clicked| editor.rig().nodes()[clicked].name.clone());
            ui.ctx().request_repaint();
        }
        if !is_same_text || self.node != node {
            self.table = declaration(editor.asset(), node).unwrap_or_default();
            self.source = Arc::downgrade(&source);
            self.node = node;
        }

        let edit = self.form(ui, editor, &source, requests)?;
        let outcome = editor.edit_rig(node, &edit);
        if let Some(clicked) = clicked_name.and_then(|name| editor.rig().find_node(&name)) {
            editor.selection.node = Some(clicked);
        }
        Some(outcome)
    }

    /// Returns the change that the user made in this frame.
    fn form(&self, ui: &mut Ui, editor: &Editor, source: &RigSource, requests: &mut Vec<Request>) -> Option<RigEdit> {
        let (rig, node) = (editor.rig(), self.node);
        let name = self.table.get("name").and_then(Value::as_str).unwrap_or_default();
        // Inside a part, a node's whole name starts with that of the node that uses the part.
        let prefix = rig.nodes()[node].name.strip_suffix(name).unwrap_or_default();
        let size = editor.posed().size() / editor.posed().unit();
        let mut fields = Fields { edit: None, size, leaders: leaders(rig, prefix) };

        ui.horizontal(|ui| {
            fields.offer(ui.button("Add child").clicked(), RigEdit::AddChild);
            let delete = ui.button("Delete node").on_hover_text("With all that hangs from it");
            fields.offer(delete.clicked(), RigEdit::Delete);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.add_enabled(editor.file().has_unsaved_rig(), Button::new("Save rig")).clicked() {
                    requests.push(Request::Save);
                }
            });
        });
        ui.push_id(&source.origins[node], |ui| {
            ui.horizontal(|ui| name_field(ui, name, &mut fields));
            ui.horizontal(|ui| parent_chooser(ui, rig, node, prefix, &mut fields));
            if source.origins.iter().any(|origin| origin.part.is_some()) {
                ui.horizontal(|ui| part_field(ui, self.table.get("part").and_then(Value::as_str), &mut fields));
            }
            if let Some(part) = &source.origins[node].part {
                note(ui, format!("This node is in the part “{part}”, so changes reach every copy."));
            }
            ui.separator();
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.lists(ui, &mut fields));
        });
        fields.edit
    }

    fn lists(&self, ui: &mut Ui, fields: &mut Fields) {
        let (steps, shapes) = (vec![Key::Name("steps".into())], vec![Key::Name("shapes".into())]);
        ui.horizontal(|ui| {
            ui.label(heading("Steps"));
            add_step(ui, "Add step", &steps, &NEW_STEPS, fields);
        });
        rows(ui, "step", &steps, self.table.get("steps"), fields, |_, _, _, _| {});
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            ui.label(heading("Shapes"));
            ui.menu_button("Add shape", |ui| {
                for (kind, shares) in NEW_SHAPES {
                    let shape = new_shape_text(kind, shares, fields.size);
                    fields.offer(ui.button(kind).clicked(), RigEdit::Append(shapes.clone(), shape));
                }
            });
        });
        rows(ui, "shape", &shapes, self.table.get("shapes"), fields, |ui, path, shape, fields| {
            let list = [path, &steps].concat();
            ui.indent("steps", |ui| {
                rows(ui, "shape step", &list, shape.get("steps"), fields, |_, _, _, _| {});
                add_step(ui, "Add step to shape", &list, &NEW_STEPS[..CONSTANT_STEPS], fields);
            });
        });
    }
}

/// Its sizes are `shares` of the figure's, to three digits.
fn new_shape_text(kind: &str, shares: &[f64], figure_size: f64) -> String {
    let decimals = (2.0 - figure_size.log10().floor()).clamp(0.0, 12.0) as usize;
    let sizes: Vec<String> = shares.iter().map(|share| number(share * figure_size, decimals)).collect();
    match &sizes[..] {
        [size] => format!("{{ {kind} = {size} }}"),
        _ => format!("{{ {kind} = [{}] }}", sizes.join(", ")),
    }
}

fn name_field(ui: &mut Ui, name: &str, fields: &mut Fields) {
    cell(ui, LABEL_WIDTH, |ui| ui.label("Name"));
    if let Some(new_name) = text_field(ui, "Node name", name, ui.available_width() - 8.0) {
        fields.edit = Some(RigEdit::Rename(new_name));
    }
}

/// The joints that a follower here could name: those of its own part first.
fn leaders(rig: &Rig, prefix: &str) -> Vec<String> {
    let names = rig.joints().iter().map(|joint| joint.name.as_str());
    names
        .clone()
        .filter_map(|name| name.strip_prefix(prefix))
        .chain(names)
        .take(MOST_LEADERS)
        .map(String::from)
        .collect()
}

fn part_field(ui: &mut Ui, part: Option<&str>, fields: &mut Fields) {
    cell(ui, LABEL_WIDTH, |ui| ui.label("Part").on_hover_text("A copy of this part hangs from the node"));
    if let Some(name) = text_field(ui, "Part", part.unwrap_or_default(), ui.available_width() - 8.0) {
        let path = vec![Key::Name("part".into())];
        fields.edit = Some(if name.is_empty() {
            RigEdit::Remove(path)
        } else {
            RigEdit::Set(path, Value::from(name).to_string())
        });
    }
}

fn parent_chooser(ui: &mut Ui, rig: &Rig, node: usize, prefix: &str, fields: &mut Fields) {
    cell(ui, LABEL_WIDTH, |ui| ui.label("Parent"));
    let name_of = |other: usize| rig.nodes()[other].name.strip_prefix(prefix);
    let top = if prefix.is_empty() { "none" } else { "the node that uses the part" };
    let current = rig.nodes()[node].parent.and_then(name_of).unwrap_or(top);
    let chooser = ComboBox::from_id_salt("parent").selected_text(current).width(ui.available_width()).truncate();
    let chooser = chooser.height(f32::INFINITY).show_ui(ui, |ui| {
        fields.offer(ui.button(top).clicked(), RigEdit::Reparent(None));
        let others = (0..rig.nodes().len()).filter(|other| !rig.subtree(node).contains(other));
        let others: Vec<(usize, &str)> = others.filter_map(|other| Some((other, name_of(other)?))).collect();
        ScrollArea::vertical().max_height(TALLEST_LIST).show_rows(ui, ROW_HEIGHT, others.len(), |ui, rows| {
            for &(other, name) in &others[rows] {
                fields.offer(ui.selectable_label(name == current, name).clicked(), RigEdit::Reparent(Some(other)));
            }
        });
    });
    chooser.response.accessible_name("Parent");
}

fn add_step(ui: &mut Ui, title: &str, list: &[Key], kinds: &[(&str, &str)], fields: &mut Fields) {
    ui.menu_button(title, |ui| {
        for &(kind, step) in kinds {
            fields.offer(ui.button(kind).clicked(), RigEdit::Append(list.to_vec(), step.into()));
        }
    });
}

/// The tables of a list, which can be dragged into another order. `below` adds to each.
fn rows(
    ui: &mut Ui,
    noun: &str,
    list: &[Key],
    items: Option<&Value>,
    fields: &mut Fields,
    below: impl Fn(&mut Ui, &[Key], &Value, &mut Fields),
) {
    for (index, item) in items.and_then(Value::as_array).into_iter().flatten().enumerate() {
        let (path, name) = ([list, &[Key::Index(index)]].concat(), format!("{noun} {}", index + 1));
        let frame = Frame::new().fill(ui.visuals().faint_bg_color).corner_radius(4).inner_margin(3);
        let row = ui.push_id(&path, |ui| {
            frame.show(ui, |ui| {
                ui.set_width(ui.available_width());
                ui.horizontal_top(|ui| {
                    drag_handle(ui, &name, DraggedRow { list: list.to_vec(), index });
                    row_fields(ui, &name, &path, item, fields);
                });
                below(ui, &path, item, fields);
            })
        });
        take_dragged_row(ui, &row.inner.response, list, index, fields);
    }
}

fn drag_handle(ui: &mut Ui, name: &str, row: DraggedRow) {
    let handle = ui.add_sized([14.0, ROW_HEIGHT], Button::new("≡").frame(false).sense(Sense::drag()));
    handle.accessible_name(format!("Move {name}")).on_hover_cursor(egui::CursorIcon::Grab).dnd_set_drag_payload(row);
}

fn row_fields(ui: &mut Ui, name: &str, path: &[Key], item: &Value, fields: &mut Fields) {
    let size = vec2(ui.available_width() - ROOM_FOR_DELETE, ROW_HEIGHT);
    ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Min).with_main_wrap(true), |ui| {
        ui.set_width(size.x);
        fields.table(ui, name, path, item);
    });
    let delete = ui.add(Button::new("×").frame_when_inactive(false)).accessible_name(format!("Delete {name}"));
    fields.offer(delete.on_hover_text("Delete").clicked(), RigEdit::Remove(path.to_vec()));
}

/// Shows where another row of the same list would go if it were dropped on this one, and moves it when it is.
fn take_dragged_row(ui: &Ui, row: &Response, list: &[Key], index: usize, fields: &mut Fields) {
    let Some(dragged) = row.dnd_hover_payload::<DraggedRow>() else { return };
    if dragged.list != list || dragged.index == index {
        return;
    }
    let edge = if dragged.index < index { row.rect.bottom() } else { row.rect.top() };
    ui.painter().hline(row.rect.x_range(), edge, Stroke::new(2.0, ACCENT));
    if row.dnd_release_payload::<DraggedRow>().is_some() {
        fields.edit = Some(RigEdit::Move { list: list.to_vec(), from: dragged.index, to: index });
    }
}
