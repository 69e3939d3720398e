//! The tree of nodes. Only the rows in view are laid out.

use std::collections::HashSet;
use std::sync::{Arc, Weak};

use egui::{Button, ScrollArea, Ui};

use super::theme::ROW_HEIGHT;
use super::widgets::{fold_arrow, heading, search_box};
use crate::annotate::short_name;
use crate::editor::Editor;
use crate::rig::Rig;

#[derive(Default)]
pub struct TreePanel {
    opening: u64,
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
        if !self.rig.ptr_eq(&Arc::downgrade(&rig)) {
            if self.opening != editor.file().id() || self.indents.len() != rig.nodes().len() {
                *self = Self { opening: editor.file().id(), ..Self::default() };
            }
            (self.rig, self.indents) = (Arc::downgrade(&rig), indents(&rig));
            self.list_rows(&rig);
        }
        if has_heading {
            ui.label(heading("Nodes"));
        }
        if search_box(ui, &mut self.search, "Search nodes") {
            self.list_rows(&rig);
        }
        ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
        let mut area =
            ScrollArea::vertical().id_salt(("nodes", editor.file().id())).auto_shrink(false).min_scrolled_height(0.0);
        if let Some(node) = editor.selection.node.filter(|_| editor.selection.node != self.selection) {
            rig.lineage(node).skip(1).for_each(|ancestor| _ = self.folded.remove(&ancestor));
            self.list_rows(&rig);
            if let Ok(row) = self.rows.binary_search(&node) {
                area = area.vertical_scroll_offset((row as f32 * ROW_HEIGHT - ui.available_height() / 2.0).max(0.0));
            }
        }
        let mut toggled = None;
        area.show_rows(ui, ROW_HEIGHT, self.rows.len(), |ui, rows| {
            for &node in &self.rows[rows] {
                ui.push_id(node, |ui| {
                    ui.horizontal(|ui| toggled = toggled.or(self.row(ui, editor, node).then_some(node)))
                });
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
            ui.add_space((10.0 * self.indents[node]).min(0.5 * ui.available_width()));
            if editor.rig().subtree(node).len() > 1 {
                toggled = fold_arrow(ui, !self.folded.contains(&node), &name);
            } else {
                ui.add_space(12.0);
            }
        }
        let is_selected = editor.selection.node == Some(node);
        let button = Button::selectable(is_selected, if is_search { &name } else { short_name(&name) }).truncate();
        let response = ui.add(button).accessible_name(format!("Node {name}")).on_hover_text(&name);
        if response.double_clicked() {
            editor.selection.node = Some(node);
            editor.frame_selection();
        } else if response.clicked() {
            editor.selection.node = (!is_selected || editor.lab.is_open).then_some(node);
        }
        toggled
    }

    fn list_rows(&mut self, rig: &Rig) {
        let (search, count) = (self.search.trim().to_lowercase(), rig.nodes().len());
        self.rows = if search.is_empty() {
            let after = |&node: &usize| if self.folded.contains(&node) { rig.subtree(node).end } else { node + 1 };
            std::iter::successors(Some(0), |node| Some(after(node)).filter(|&next| next < count)).collect()
        } else {
            (0..count).filter(|&node| rig.nodes()[node].name.to_lowercase().contains(&search)).collect()
        };
    }
}

/// In a deep rig, a link of a plain chain is indented less than a branch, so that names keep their room.
fn indents(rig: &Rig) -> Vec<f32> {
    let is_deep = (0..rig.nodes().len()).any(|node| rig.depth(node) > 7);
    let mut indents: Vec<f32> = Vec::with_capacity(rig.nodes().len());
    for node in rig.nodes() {
        let step = |parent: usize| if is_deep && rig.children(parent).nth(1).is_none() { 0.4 } else { 1.0 };
        indents.push(node.parent.map_or(0.0, |parent| indents[parent] + step(parent)));
    }
    indents
}
