//! The form for the selected node: its name, its parent, its offset, its shapes and its steps.

use std::sync::{Arc, Weak};

use egui::text::CCursorRange;
use egui::{ComboBox, ScrollArea, TextEdit, Ui};
use toml::Value;

use super::fields::{Fields, labelled};
use super::{cards, note};
use crate::editor::Editor;
use crate::formats::{Key, RigEdit};
use crate::rig::{Rig, RigSource};
use crate::ui::theme::ROW_HEIGHT;
use crate::ui::widgets::text_field;

/// In points.
const TALLEST_LIST: f32 = 300.0;
const MOST_LEADERS: usize = 8;
const NAME_BOX: &str = "Node name";
const FIRST_HINT: &str = "Click Add limb to begin. Each new limb goes at the end of the selected one.";

#[derive(Default)]
pub struct Form {
    /// The text and the node that were last on show.
    source: Weak<RigSource>,
    node: Option<usize>,
}

impl Form {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, was_typing: bool) {
        let Some(source) = editor.asset().source.clone() else { return };
        // A click on another node ends the typing in a box, which must be shown once more to be committed.
        let is_lingering = was_typing && self.source.ptr_eq(&Arc::downgrade(&source));
        if !is_lingering {
            self.node = editor.selection.node;
        }
        self.source = Arc::downgrade(&source);
        let has_moved_on = self.node != editor.selection.node;
        if has_moved_on {
            ui.ctx().request_repaint();
        }
        let Some(node) = self.node else {
            note(ui, "Select a node, in the tree or on the figure, to change it.");
            return;
        };

        let area = ScrollArea::vertical().auto_shrink(false);
        let edit = ui.push_id(&source.origins[node], |ui| area.show(ui, |ui| form(ui, editor, &source, node)).inner);
        let Some(edit) = edit.inner else { return };
        let clicked = editor.selection.node.map(|clicked| editor.rig().nodes()[clicked].name.clone());
        editor.build(node, &edit);
        if has_moved_on && let Some(clicked) = clicked.and_then(|name| editor.rig().find_node(&name)) {
            editor.selection.node = Some(clicked);
        }
    }
}

/// Returns the change that the user made in this frame.
fn form(ui: &mut Ui, editor: &mut Editor, source: &RigSource, node: usize) -> Option<RigEdit> {
    let (table, rig) = (editor.declaration(node), editor.asset().rig.clone());
    let name = table.get("name").and_then(Value::as_str).unwrap_or_default();
    // Inside a part, a node's whole name starts with that of the node that uses the part.
    let prefix = rig.nodes()[node].name.strip_suffix(name).unwrap_or_default();
    let size = editor.posed().size() / editor.posed().unit();
    let mut fields = Fields { edit: None, size, leaders: leaders(&rig, prefix) };

    if rig.nodes().len() == 1 && !rig.has_shapes() {
        note(ui, FIRST_HINT);
    }
    if let Some(part) = &source.origins[node].part {
        note(ui, format!("In the part “{part}”: a change reaches every copy."));
    }
    labelled(ui, "Name", |ui| name_field(ui, name, std::mem::take(&mut editor.build.wants_name), &mut fields));
    labelled(ui, "Parent", |ui| parent_chooser(ui, &rig, node, prefix, &mut fields));
    let part = table.get("part").and_then(Value::as_str);
    if part.is_some() || source.origins.iter().any(|origin| origin.part.is_some()) {
        labelled(ui, "Uses part", |ui| part_field(ui, part, &mut fields));
    }
    fields.offset(ui, "node", None, &table);
    ui.add_space(4.0);
    cards::shapes(ui, &table, &mut fields, &mut editor.build);
    ui.add_space(4.0);
    cards::steps(ui, &table, &mut fields, &mut editor.build);
    fields.edit
}

fn name_field(ui: &mut Ui, name: &str, takes_keyboard: bool, fields: &mut Fields) {
    if let Some(new_name) = text_field(ui, NAME_BOX, name, ui.available_size_before_wrap().x) {
        fields.edit = Some(RigEdit::Rename(new_name));
    }
    if takes_keyboard {
        let id = ui.scope_id().with(NAME_BOX);
        let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
        state.cursor.set_char_range(Some(CCursorRange::select_all_str(name)));
        TextEdit::store_state(ui.ctx(), id, state);
        ui.memory_mut(|memory| memory.request_focus(id));
        ui.scroll_to_cursor(None);
    }
}

/// The joints that a follower here could name: those of its own part first.
fn leaders(rig: &Rig, prefix: &str) -> Vec<String> {
    let names = rig.joints().iter().map(|joint| joint.name.as_str());
    let own = names.clone().filter_map(|name| name.strip_prefix(prefix));
    own.chain(names).take(MOST_LEADERS).map(String::from).collect()
}

fn part_field(ui: &mut Ui, part: Option<&str>, fields: &mut Fields) {
    if let Some(name) = text_field(ui, "Part", part.unwrap_or_default(), ui.available_size_before_wrap().x) {
        let path = vec![Key::Name("part".into())];
        let text = Value::from(name.as_str()).to_string();
        fields.edit = Some(if name.is_empty() { RigEdit::Remove(path) } else { RigEdit::Set(path, text) });
    }
}

fn parent_chooser(ui: &mut Ui, rig: &Rig, node: usize, prefix: &str, fields: &mut Fields) {
    let name_of = |other: usize| rig.nodes()[other].name.strip_prefix(prefix);
    let top = if prefix.is_empty() { "none" } else { "the node that uses the part" };
    let current = rig.nodes()[node].parent.and_then(name_of).unwrap_or(top);
    let width = ui.available_size_before_wrap().x;
    let chooser = ComboBox::from_id_salt("parent").selected_text(current).width(width).truncate();
    let chooser = chooser.height(f32::INFINITY).show_ui(ui, |ui| {
        let mut chosen = if ui.button(top).clicked() { Some(None) } else { None };
        let others = (0..rig.nodes().len()).filter(|other| !rig.subtree(node).contains(other));
        let others: Vec<(usize, &str)> = others.filter_map(|other| Some((other, name_of(other)?))).collect();
        ScrollArea::vertical().max_height(TALLEST_LIST).show_rows(ui, ROW_HEIGHT, others.len(), |ui, rows| {
            for &(other, name) in &others[rows] {
                if ui.selectable_label(name == current, name).clicked() {
                    chosen = Some(Some(other));
                }
            }
        });
        if let Some(parent) = chosen {
            let keeps_steps = ui.input(|input| input.modifiers.shift);
            fields.edit = Some(if keeps_steps { RigEdit::Reparent(parent) } else { RigEdit::MoveUnder(parent) });
        }
    });
    let hint = "The node stays where it is. With Shift it keeps its steps instead";
    chooser.response.accessible_name("Parent").on_hover_text(hint);
}
