//! The editor for rig files.

use std::sync::{Arc, Weak};

use egui::{Align, Button, ComboBox, Frame, Layout, ScrollArea, Sense, Stroke, Ui, vec2};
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

#[derive(Default)]
pub struct EditPanel {
    /// The declaration on show, and the text and node that it was read from.
    table: toml::Table,
    read_from: (Weak<RigSource>, usize),
}

/// A row that is being dragged: its list and its place there.
type Dragged = (Vec<Key>, usize);

impl EditPanel {
    /// The outcome of the edit, if the user made one.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        editor: &mut Editor,
        requests: &mut Vec<Request>,
        was_typing: bool,
    ) -> Option<Result<()>> {
        // A click on another node ends the typing in a box, which must be shown once more to be committed.
        let is_same_text =
            editor.asset().source.as_ref().is_some_and(|source| self.read_from.0.ptr_eq(&Arc::downgrade(source)));
        let (wanted, rig) =
            (editor.selection.node.map(|node| editor.rig().nodes()[node].name.clone()), editor.asset().rig.clone());
        let node = if was_typing && is_same_text { self.read_from.1 } else { editor.lab_node() };
        let is_leaving = node != editor.lab_node();
        if is_leaving {
            ui.ctx().request_repaint();
        }
        let Some(source) = editor.asset().source.clone() else {
            note(ui, "Only skelview's own rig files (.toml) can be edited. The Examples menu has some to start from.");
            return None;
        };
        if !self.read_from.0.ptr_eq(&Arc::downgrade(&source)) || self.read_from.1 != node {
            (self.table, self.read_from) =
                (declaration(editor.asset(), node).unwrap_or_default(), (Arc::downgrade(&source), node));
        }
        let size = editor.posed().size() / editor.posed().unit();
        let name = self.table.get("name").and_then(Value::as_str).unwrap_or_default();
        let prefix = rig.nodes()[node].name.strip_suffix(name).unwrap_or_default();
        let mut fields = Fields { edit: None, size, leaders: leaders(&rig, prefix) };

        ui.horizontal(|ui| {
            fields.offer(ui.button("Add child").clicked(), RigEdit::AddChild);
            fields.offer(
                ui.button("Delete node").on_hover_text("With all that hangs from it").clicked(),
                RigEdit::Delete,
            );
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                requests.extend(
                    ui.add_enabled(editor.file().has_unsaved_rig(), Button::new("Save rig"))
                        .clicked()
                        .then_some(Request::Save),
                );
            });
        });
        ui.push_id(&source.origins[node], |ui| {
            ui.horizontal(|ui| {
                cell(ui, 48.0, |ui| ui.label("Name"));
                fields.edit = text_field(ui, "Node name", name, ui.available_width() - 8.0)
                    .map(RigEdit::Rename)
                    .or(fields.edit.take());
            });
            ui.horizontal(|ui| parent_chooser(ui, &rig, node, prefix, &mut fields));
            if source.origins.iter().any(|origin| origin.part.is_some()) {
                ui.horizontal(|ui| part_field(ui, self.table.get("part").and_then(Value::as_str), &mut fields));
            }
            if let Some(part) = &source.origins[node].part {
                note(ui, format!("This node is in the part “{part}”, so changes reach every copy."));
            }
            ui.separator();
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.lists(ui, &mut fields));
        });
        let outcome = fields.edit.map(|edit| editor.edit_rig(node, &edit));
        if is_leaving {
            editor.selection.node = wanted.and_then(|name| editor.rig().find_node(&name)).or(editor.selection.node);
        }
        outcome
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
                for (kind, sizes) in NEW_SHAPES {
                    let decimals = (2.0 - fields.size.log10().floor()).clamp(0.0, 12.0) as usize;
                    let sizes: Vec<String> = sizes.iter().map(|share| number(share * fields.size, decimals)).collect();
                    let sizes = if let [one] = &sizes[..] { one.clone() } else { format!("[{}]", sizes.join(", ")) };
                    fields.offer(
                        ui.button(kind).clicked(),
                        RigEdit::Append(shapes.clone(), format!("{{ {kind} = {sizes} }}")),
                    );
                }
            });
        });
        rows(ui, "shape", &shapes, self.table.get("shapes"), fields, |ui, path, shape, fields| {
            let list = [path, &steps].concat();
            ui.indent("steps", |ui| {
                rows(ui, "shape step", &list, shape.get("steps"), fields, |_, _, _, _| {});
                add_step(ui, "Add step to shape", &list, &NEW_STEPS[..6], fields);
            });
        });
    }
}

/// The joints that a follower here could name: those of its own part first.
fn leaders(rig: &Rig, prefix: &str) -> Vec<String> {
    let names = rig.joints().iter().map(|joint| joint.name.as_str());
    names.clone().filter_map(|name| name.strip_prefix(prefix)).chain(names).take(8).map(String::from).collect()
}

fn part_field(ui: &mut Ui, part: Option<&str>, fields: &mut Fields) {
    cell(ui, 48.0, |ui| ui.label("Part").on_hover_text("A copy of this part hangs from the node"));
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
    cell(ui, 48.0, |ui| ui.label("Parent"));
    let name_of = |other: usize| rig.nodes()[other].name.strip_prefix(prefix);
    let top = if prefix.is_empty() { "none" } else { "the node that uses the part" };
    let current = rig.nodes()[node].parent.and_then(name_of).unwrap_or(top);
    let chooser = ComboBox::from_id_salt("parent").selected_text(current).width(ui.available_width()).truncate();
    let chooser = chooser.height(f32::INFINITY).show_ui(ui, |ui| {
        fields.offer(ui.button(top).clicked(), RigEdit::Reparent(None));
        let others = (0..rig.nodes().len()).filter(|other| !rig.subtree(node).contains(other));
        let others: Vec<(usize, &str)> = others.filter_map(|other| Some((other, name_of(other)?))).collect();
        ScrollArea::vertical().max_height(300.0).show_rows(ui, ROW_HEIGHT, others.len(), |ui, rows| {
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
                    let handle = ui.add_sized([14.0, ROW_HEIGHT], Button::new("≡").frame(false).sense(Sense::drag()));
                    let handle = handle.accessible_name(format!("Move {name}")).on_hover_cursor(egui::CursorIcon::Grab);
                    handle.dnd_set_drag_payload::<Dragged>((list.to_vec(), index));
                    let size = vec2(ui.available_width() - 32.0, ROW_HEIGHT);
                    ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Min).with_main_wrap(true), |ui| {
                        ui.set_width(size.x);
                        fields.table(ui, &name, &path, item);
                    });
                    let delete =
                        ui.add(Button::new("×").frame_when_inactive(false)).accessible_name(format!("Delete {name}"));
                    fields.offer(delete.on_hover_text("Delete").clicked(), RigEdit::Remove(path.clone()));
                });
                below(ui, &path, item, fields);
            })
        });
        let row = row.inner.response;
        if let Some(from) =
            row.dnd_hover_payload::<Dragged>().filter(|from| from.0 == list && from.1 != index).map(|from| from.1)
        {
            ui.painter().hline(
                row.rect.x_range(),
                if from < index { row.rect.bottom() } else { row.rect.top() },
                Stroke::new(2.0, ACCENT),
            );
            fields.offer(
                row.dnd_release_payload::<Dragged>().is_some(),
                RigEdit::Move { list: list.to_vec(), from, to: index },
            );
        }
    }
}
