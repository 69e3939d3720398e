//! The tree of nodes. Only the rows in view are laid out.

use std::collections::HashSet;
use std::sync::{Arc, Weak};

use egui::{Button, ScrollArea, Ui};

use super::theme::ROW_HEIGHT;
use super::widgets::{FOLD_ARROW_WIDTH, fold_arrow, heading, search_box};
use crate::annotate::short_name;
use crate::editor::Editor;
use crate::rig::Rig;

/// In points. No row is indented past the middle of the panel.
const INDENT: f32 = 10.0;
/// In a rig that is deeper than this, a link of a plain chain gets only this share of an indent.
const DEEP_RIG: usize = 7;
const CHAIN_INDENT: f32 = 0.4;

#[derive(Default)]
pub struct TreePanel {
    /// The id of the file that the rows are for.
    file: u64,
    rig: Weak<Rig>,
    search: String,
    folded: HashSet<usize>,
    rows: Vec<usize>,
    /// How far each node is indented, in steps.
    indents: Vec<f32>,
    /// The selection when the rows were last shown.
    pub(super) selection: Option<usize>,
}

impl TreePanel {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, has_heading: bool) {
        let rig = editor.asset().rig.clone();
        if self.file != editor.file().id() || self.indents.len() != rig.nodes().len() {
            *self = Self { file: editor.file().id(), ..Self::default() };
        }
        if !self.rig.ptr_eq(&Arc::downgrade(&rig)) {
            self.rig = Arc::downgrade(&rig);
            self.indents = indents(&rig);
            self.list_rows(&rig);
        }
        if has_heading {
            ui.label(heading("Nodes"));
        }
        if search_box(ui, &mut self.search, "Search nodes") {
            self.list_rows(&rig);
        }
        ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
        let mut area = ScrollArea::vertical().id_salt(("nodes", self.file)).auto_shrink(false).min_scrolled_height(0.0);
        if let Some(node) = editor.selection.node
            && self.selection != Some(node)
        {
            for ancestor in rig.lineage(node).skip(1) {
                self.folded.remove(&ancestor);
            }
            self.list_rows(&rig);
            if let Ok(row) = self.rows.binary_search(&node) {
                area = area.vertical_scroll_offset((row as f32 * ROW_HEIGHT - ui.available_height() / 2.0).max(0.0));
            }
        }
        let mut toggled = None;
        area.show_rows(ui, ROW_HEIGHT, self.rows.len(), |ui, rows| {
            for &node in &self.rows[rows] {
                let row = ui.push_id(node, |ui| ui.horizontal(|ui| self.row(ui, editor, node)).inner);
                if row.inner {
                    toggled = Some(node);
                }
            }
        });
        self.selection = editor.selection.node;
        if let Some(node) = toggled {
            if !self.folded.remove(&node) {
                self.folded.insert(node);
            }
            self.list_rows(&rig);
        }
    }

    /// True if the node's fold was clicked.
    fn row(&self, ui: &mut Ui, editor: &mut Editor, node: usize) -> bool {
        let name = editor.rig().nodes()[node].name.clone();
        let is_search = !self.search.trim().is_empty();
        let mut toggled = false;
        if !is_search {
            ui.add_space((INDENT * self.indents[node]).min(ui.available_width() / 2.0));
            if editor.rig().subtree(node).len() > 1 {
                toggled = fold_arrow(ui, !self.folded.contains(&node), &name);
            } else {
                ui.add_space(FOLD_ARROW_WIDTH);
            }
        }
        let is_selected = editor.selection.node == Some(node);
        let button = Button::selectable(is_selected, if is_search { &name } else { short_name(&name) }).truncate();
        let response = ui.add(button).accessible_name(format!("Node {name}")).on_hover_text(&name);
        if response.double_clicked() {
            editor.selection.node = Some(node);
            editor.frame_selection();
        } else if response.clicked() {
            // The lab always has a node to talk about.
            editor.selection.node = if is_selected && !editor.lab.is_open { None } else { Some(node) };
        }
        toggled
    }

    fn list_rows(&mut self, rig: &Rig) {
        let search = self.search.trim().to_lowercase();
        self.rows.clear();
        let mut node = 0;
        while node < rig.nodes().len() {
            if search.is_empty() || rig.nodes()[node].name.to_lowercase().contains(&search) {
                self.rows.push(node);
            }
            let hides_children = search.is_empty() && self.folded.contains(&node);
            node = if hides_children { rig.subtree(node).end } else { node + 1 };
        }
    }
}

/// Chains are indented less than branches, so that names keep their room.
fn indents(rig: &Rig) -> Vec<f32> {
    let is_deep = (0..rig.nodes().len()).any(|node| rig.depth(node) > DEEP_RIG);
    let mut indents: Vec<f32> = Vec::with_capacity(rig.nodes().len());
    for node in rig.nodes() {
        let step = |parent: usize| if is_deep && rig.children(parent).nth(1).is_none() { CHAIN_INDENT } else { 1.0 };
        indents.push(node.parent.map_or(0.0, |parent| indents[parent] + step(parent)));
    }
    indents
}
