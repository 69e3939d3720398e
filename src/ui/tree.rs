//! The tree of nodes. Only the rows in view are laid out, so the tree as a whole takes the keyboard.

use std::collections::HashSet;
use std::sync::{Arc, Weak};

use egui::accesskit::Role;
use egui::{
    Button, CursorIcon, DragAndDrop, EventFilter, Id, Key, Modifiers, Response, ScrollArea, Sense, Stroke, StrokeKind,
    Ui,
};

use super::build::node_menu;
use super::theme::{ACCENT, ROW_HEIGHT, legible};
use super::widgets::{FOLD_ARROW_WIDTH, fold_arrow, heading, search_box};
use crate::annotate::short_name;
use crate::editor::Editor;
use crate::formats::RigEdit;
use crate::rig::Rig;

/// In points. No row is indented past the middle of the panel.
const INDENT: f32 = 10.0;
/// In a rig that is deeper than this, a link of a plain chain gets only this share of an indent.
const DEEP_RIG: usize = 7;
const CHAIN_INDENT: f32 = 0.4;
/// How fast the rows scroll while a node is dragged past the first or the last, in points a second.
const DRAG_SCROLL_SPEED: f32 = 300.0;

const TREE_ID: &str = "tree";

pub fn has_keyboard(ui: &Ui) -> bool {
    ui.memory(|memory| memory.has_focus(Id::unique(TREE_ID)))
}

#[derive(Default)]
pub struct TreePanel {
    /// The id of the file that the rows are for.
    file: u64,
    rig: Weak<Rig>,
    search: String,
    /// By name, which outlasts changes to the rig.
    folded: HashSet<String>,
    rows: Vec<usize>,
    /// How far each node is indented, in steps.
    indents: Vec<f32>,
    /// The selection when the rows were last shown.
    pub(super) selection: Option<usize>,
    /// In the frame of a click on a row, the tree would lose the keyboard again to that click.
    wants_keyboard: bool,
}

/// A node on its way to another parent.
struct DraggedNode(usize);

/// What must wait until all the rows are shown, because it changes them or their tree.
enum Change {
    TakeKeyboard,
    Fold(usize),
    Edit(usize, RigEdit),
}

impl TreePanel {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, has_heading: bool) {
        let rig = editor.asset().rig.clone();
        if self.file != editor.file().id() {
            *self = Self { file: editor.file().id(), ..Self::default() };
        }
        if !self.rig.ptr_eq(&Arc::downgrade(&rig)) {
            if self.indents.len() != rig.nodes().len() {
                self.selection = None;
            }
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
        let tree = ui.interact(ui.available_rect_before_wrap(), Id::unique(TREE_ID), Sense::focusable_noninteractive());
        tree.widget_info(|| egui::WidgetInfo::labeled(Role::Tree, true, "Tree of nodes"));
        if std::mem::take(&mut self.wants_keyboard) {
            tree.request_focus();
        }
        if tree.has_focus() {
            self.take_keys(ui, tree.id, editor, &rig);
        }

        let mut area = ScrollArea::vertical().id_salt(("nodes", self.file)).auto_shrink(false).min_scrolled_height(0.0);
        if let Some(node) = editor.selection.node
            && self.selection != Some(node)
        {
            if self.search.trim().is_empty() {
                for ancestor in rig.lineage(node).skip(1) {
                    self.folded.remove(&rig.nodes()[ancestor].name);
                }
            }
            self.list_rows(&rig);
            if let Ok(row) = self.rows.binary_search(&node) {
                let farthest = self.rows.len() as f32 * ROW_HEIGHT - ui.available_height();
                let centred = row as f32 * ROW_HEIGHT - (ui.available_height() - ROW_HEIGHT) / 2.0;
                area = area.vertical_scroll_offset(centred.min(farthest).max(0.0));
            }
        }
        let mut change = None;
        area.show_rows(ui, ROW_HEIGHT, self.rows.len(), |ui, rows| {
            for &node in &self.rows[rows] {
                // An id of its own, so that a row keeps its drag and its menu while the rows scroll.
                let row = egui::UiBuilder::new().scope_id(tree.id.with(node));
                ui.scope_builder(row, |ui| ui.horizontal(|ui| self.row(ui, editor, node, &tree, &mut change)));
            }
            follow_drag(ui, &tree, &rig);
        });
        if tree.has_focus() && editor.selection.node.is_none_or(|node| self.rows.binary_search(&node).is_err()) {
            ring(ui, tree.rect);
        }
        self.selection = editor.selection.node;
        match change {
            Some(Change::TakeKeyboard) => {
                self.wants_keyboard = true;
                ui.ctx().request_repaint();
            }
            Some(Change::Fold(node)) => self.set_folded(&rig, node, !self.is_folded(&rig, node)),
            Some(Change::Edit(node, edit)) => {
                editor.open_build();
                editor.build(node, &edit);
            }
            None => {}
        }
    }

    fn is_folded(&self, rig: &Rig, node: usize) -> bool {
        self.folded.contains(&rig.nodes()[node].name)
    }

    fn set_folded(&mut self, rig: &Rig, node: usize, is_folded: bool) {
        let name = &rig.nodes()[node].name;
        if is_folded {
            self.folded.insert(name.clone());
        } else {
            self.folded.remove(name);
        }
        self.list_rows(rig);
    }

    /// Up and Down go from row to row. Left folds, or goes to the parent. Right unfolds, or goes to the first child.
    fn take_keys(&mut self, ui: &Ui, tree: Id, editor: &mut Editor, rig: &Rig) {
        let arrows = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..EventFilter::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(tree, arrows));
        for key in [Key::ArrowUp, Key::ArrowDown, Key::ArrowLeft, Key::ArrowRight] {
            for _ in 0..ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) {
                ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
                ui.ctx().request_repaint();
                editor.selection.node = self.step(rig, editor.selection.node, key).or(editor.selection.node);
            }
        }
    }

    /// The node that a key leads to, if it leads to another.
    fn step(&mut self, rig: &Rig, selected: Option<usize>, key: Key) -> Option<usize> {
        let Some(row) = selected.and_then(|node| self.rows.binary_search(&node).ok()) else {
            return self.rows.first().copied();
        };
        let node = self.rows[row];
        let can_fold = rig.subtree(node).len() > 1 && self.search.trim().is_empty();
        match (key, can_fold, self.is_folded(rig, node)) {
            (Key::ArrowUp, ..) => Some(self.rows[row.checked_sub(1)?]),
            (Key::ArrowDown, ..) | (Key::ArrowRight, true, false) => self.rows.get(row + 1).copied(),
            (Key::ArrowLeft, true, false) | (Key::ArrowRight, true, true) => {
                self.set_folded(rig, node, key == Key::ArrowLeft);
                None
            }
            (Key::ArrowLeft, ..) => rig.nodes()[node].parent.filter(|parent| self.rows.binary_search(parent).is_ok()),
            _ => None,
        }
    }

    fn row(&self, ui: &mut Ui, editor: &mut Editor, node: usize, tree: &Response, change: &mut Option<Change>) {
        let rig = editor.asset().rig.clone();
        let name = &rig.nodes()[node].name;
        let is_search = !self.search.trim().is_empty();
        let is_open = if rig.subtree(node).len() > 1 && !is_search { Some(!self.is_folded(&rig, node)) } else { None };
        if !is_search {
            ui.add_space((INDENT * self.indents[node]).min(ui.available_width() / 2.0));
            match is_open {
                Some(is_open) if fold_arrow(ui, is_open, name) => *change = Some(Change::Fold(node)),
                Some(_) => {}
                None => ui.add_space(FOLD_ARROW_WIDTH),
            }
        }
        let is_selected = editor.selection.node == Some(node);
        let sense = if editor.is_building() { Sense::CLICK | Sense::DRAG } else { Sense::CLICK };
        let button = Button::selectable(is_selected, if is_search { name } else { short_name(name) }).truncate();
        let mut response = ui.add(button.sense(sense)).accessible_name(format!("Node {name}"));
        // A tooltip covers the next rows, so it is only for a name that is not all there.
        if short_name(name) != name || ui.available_width() < INDENT {
            response = response.on_hover_text(name);
        }
        describe(&response, tree, rig.depth(node), is_open, is_selected);
        if is_selected && tree.has_focus() {
            ring(ui, response.rect);
        }

        if response.double_clicked() {
            editor.selection.node = Some(node);
            editor.frame_selection();
        } else if response.clicked() {
            // The lab and the building always have a node to be about.
            let lets_go = is_selected && !editor.lab.is_open && !editor.is_building();
            editor.selection.node = if lets_go { None } else { Some(node) };
        }
        // With several files open, Left and Right go on leading from one to the next until Tab brings them here.
        if response.clicked() && (editor.document().figures().len() == 1 || editor.is_building()) {
            *change = Some(Change::TakeKeyboard);
        }
        if editor.can_build() {
            if response.secondary_clicked() {
                editor.selection.node = Some(node);
            }
            response.context_menu(|ui| {
                if let Some(edit) = node_menu(ui, editor) {
                    *change = Some(Change::Edit(node, edit));
                }
            });
            response.dnd_set_drag_payload(DraggedNode(node));
            if let Some(dropped) = dropped_on(ui, &response, &rig, node) {
                let keeps_steps = ui.input(|input| input.modifiers.shift);
                let edit = if keeps_steps { RigEdit::Reparent(Some(node)) } else { RigEdit::MoveUnder(Some(node)) };
                *change = Some(Change::Edit(dropped, edit));
            }
        }
    }

    fn list_rows(&mut self, rig: &Rig) {
        let search = self.search.trim().to_lowercase();
        self.rows.clear();
        let mut node = 0;
        while node < rig.nodes().len() {
            if search.is_empty() || rig.nodes()[node].name.to_lowercase().contains(&search) {
                self.rows.push(node);
            }
            let hides_children = search.is_empty() && self.is_folded(rig, node);
            node = if hides_children { rig.subtree(node).end } else { node + 1 };
        }
    }
}

/// Tells a screen reader what a row is.
fn describe(row: &Response, tree: &Response, depth: usize, is_open: Option<bool>, is_selected: bool) {
    row.ctx.accesskit_node_builder(row.id, |item| {
        item.set_role(Role::TreeItem);
        item.set_level(depth);
        item.clear_toggled();
        item.set_selected(is_selected);
        if let Some(is_open) = is_open {
            item.set_expanded(is_open);
        }
    });
    if is_selected {
        tree.ctx.accesskit_node_builder(tree.id, |tree| tree.set_active_descendant(row.id.accesskit_id()));
    }
}

fn ring(ui: &Ui, rect: egui::Rect) {
    ui.painter().rect_stroke(rect, 4, Stroke::new(1.5, legible(ui.ctx(), ACCENT)), StrokeKind::Inside);
}

/// Marks the row of `node` while another that could hang from it is over it, and returns that one once it is dropped.
fn dropped_on(ui: &Ui, row: &Response, rig: &Rig, node: usize) -> Option<usize> {
    let DraggedNode(dragged) = *DragAndDrop::payload(ui.ctx())?;
    let line = egui::Rect::from_x_y_ranges(ui.clip_rect().x_range(), row.rect.y_range());
    let is_possible = rig.nodes().get(dragged)?.parent != Some(node) && !rig.subtree(dragged).contains(&node);
    if !is_possible || !ui.rect_contains_pointer(line) {
        return None;
    }
    ring(ui, line);
    if ui.input(|input| input.pointer.primary_released()) { Some(dragged) } else { None }
}

/// Names the dragged node beside the pointer, and scrolls the rows while it is at their top or their foot.
fn follow_drag(ui: &Ui, tree: &Response, rig: &Rig) {
    let (Some(dragged), Some(place)) = (DragAndDrop::payload::<DraggedNode>(ui.ctx()), ui.ctx().pointer_latest_pos())
    else {
        return;
    };
    let Some(node) = rig.nodes().get(dragged.0) else { return };
    ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
    // At the far end of the row, where it covers no name.
    let (text, font) = (format!("drop {}", short_name(&node.name)), egui::TextStyle::Body.resolve(ui.style()));
    let end_of_row = egui::pos2(tree.rect.right() - INDENT, place.y);
    ui.painter().text(end_of_row, egui::Align2::RIGHT_CENTER, text, font, legible(ui.ctx(), ACCENT));
    let inner = tree.rect.y_range().shrink(ROW_HEIGHT / 2.0);
    if !inner.contains(place.y) {
        let points = DRAG_SCROLL_SPEED * ui.input(|input| input.stable_dt) * (inner.center() - place.y).signum();
        ui.scroll_with_delta_animation(egui::vec2(0.0, points), egui::style::ScrollAnimation::none());
        ui.ctx().request_repaint();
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
