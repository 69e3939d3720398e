//! A slider for each joint, grouped by limb. Only the rows in view are laid out.

use std::collections::HashSet;
use std::sync::{Arc, Weak};

use egui::{Align, Button, Key, Label, Layout, Modifiers, Rect, RichText, ScrollArea, Sense, Ui, UiBuilder, vec2};

use super::joint_row::{JOINT_HEIGHT, joint_row};
use super::theme::ROW_HEIGHT;
use super::widgets::{fold_arrow, heading, search_box};
use crate::editor::Editor;
use crate::rig::{Drive, JointRole, Rig, Step};

/// In points.
const LIMB_HEIGHT: f32 = 24.0;
/// The scroll bar floats over this much of a row.
const SCROLL_BAR_WIDTH: f32 = 8.0;

#[derive(Debug, Clone, Copy)]
enum Row {
    /// Named by its first node.
    Limb(usize),
    Joint {
        joint: usize,
        node: usize,
    },
}

impl Row {
    fn height(self) -> f32 {
        match self {
            Self::Limb(_) => LIMB_HEIGHT,
            Self::Joint { .. } => JOINT_HEIGHT,
        }
    }
}

#[derive(Default)]
pub struct JointsPanel {
    /// The id of the file that the rows are for.
    file: u64,
    rig: Weak<Rig>,
    search: String,
    folded: HashSet<usize>,
    /// Files often give every bone a position, whose sliders would bury the rotations.
    has_offsets: bool,
    show_offsets: bool,
    rows: Vec<Row>,
    /// The top of each row, and then the foot of the last, in points.
    tops: Vec<f32>,
    /// The row whose slider had the keyboard in the last frame.
    focused_row: Option<usize>,
    /// Set to give the keyboard to the selected node's first slider, or to the first of all.
    pub(super) wants_keyboard: bool,
    /// The selection when the rows were last shown.
    pub(super) selection: Option<usize>,
}

impl JointsPanel {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let rig = editor.asset().rig.clone();
        if self.file != editor.file().id() {
            *self = Self { file: editor.file().id(), ..Self::default() };
        }
        let mut rows_changed = !self.rig.ptr_eq(&Arc::downgrade(&rig));
        self.rig = Arc::downgrade(&rig);
        rows_changed |= ui.horizontal(|ui| self.header(ui, editor)).inner;
        rows_changed |= search_box(ui, &mut self.search, "Search joints");

        let newly_selected = if editor.selection.node == self.selection { None } else { editor.selection.node };
        if let Some(node) = newly_selected {
            for ancestor in rig.lineage(node) {
                self.folded.remove(&ancestor);
            }
        }
        if rows_changed || newly_selected.is_some() {
            self.list_rows(&rig, editor.posed().stats().anchor);
        }
        if self.rows.is_empty() {
            ui.weak(if self.search.is_empty() { "This rig has no joints to move." } else { "No joint matches." });
        }

        let clicked_limb = self.show_rows(ui, editor, newly_selected);
        self.selection = editor.selection.node;
        if let Some(limb) = clicked_limb {
            if !self.folded.remove(&limb) {
                self.folded.insert(limb);
            }
            self.list_rows(&rig, editor.posed().stats().anchor);
        }
    }

    /// True if the rows must be listed again.
    fn header(&mut self, ui: &mut Ui, editor: &mut Editor) -> bool {
        let showed_offsets = self.show_offsets;
        ui.label(heading("Joints"));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.add_enabled(!editor.figure().edits().is_empty(), Button::new("Reset all")).clicked() {
                editor.edit(|file| file.reset_all_joints());
            }
            if self.has_offsets {
                let tick = ui.checkbox(&mut self.show_offsets, "Offsets");
                tick.on_hover_text("Show the position and scale sliders of every bone");
            }
        });
        self.show_offsets != showed_offsets
    }

    /// Scrolls to a node that has just been selected. Returns the limb whose heading was clicked.
    fn show_rows(&mut self, ui: &mut Ui, editor: &mut Editor, newly_selected: Option<usize>) -> Option<usize> {
        let to_focus = self.row_to_focus(ui, editor.selection.node);
        let mut area = ScrollArea::vertical().id_salt(("joints", self.file)).auto_shrink(false);
        if let Some(row) = newly_selected.and_then(|node| self.first_row_from(node)) {
            area = area.vertical_scroll_offset((self.tops[row] - ui.available_height() / 3.0).max(0.0));
        }
        let mut clicked_limb = None;
        let was_focused = self.focused_row.take();
        area.show_viewport(ui, |ui, in_view| {
            ui.set_height(self.tops.last().copied().unwrap_or(0.0));
            let (corner, width) = (ui.max_rect().min, ui.available_width() - SCROLL_BAR_WIDTH);
            let first = self.tops.partition_point(|&top| top <= in_view.top()).saturating_sub(1);
            let end = self.tops.partition_point(|&top| top < in_view.bottom()).min(self.rows.len());
            // A slider keeps the keyboard only while it is laid out.
            let out_of_view =
                to_focus.or(was_focused).filter(|row| !(first..end).contains(row) && *row < self.rows.len());
            for index in (first..end).chain(out_of_view) {
                let row = self.rows[index];
                let rect = Rect::from_min_size(corner + vec2(0.0, self.tops[index]), vec2(width, row.height()));
                match row {
                    Row::Limb(limb) => {
                        let (name, is_open) = (&editor.rig().nodes()[limb].name, !self.folded.contains(&limb));
                        let rect = rect.with_min_y(rect.bottom() - ROW_HEIGHT);
                        let mut ui = ui.new_child(UiBuilder::new().id_salt(("limb", limb)).max_rect(rect));
                        if limb_row(&mut ui, name, is_open) {
                            clicked_limb = Some(limb);
                        }
                    }
                    Row::Joint { joint, node } => {
                        let mut ui = ui.new_child(UiBuilder::new().id_salt(joint).max_rect(rect));
                        let slider = joint_row(&mut ui, editor, joint, node);
                        if to_focus == Some(index) {
                            slider.request_focus();
                            ui.scroll_to_rect(rect, None);
                        }
                        if slider.has_focus() && to_focus.is_none_or(|wanted| wanted == index) {
                            self.focused_row = Some(index);
                        }
                    }
                }
            }
        });
        clicked_limb
    }

    /// The first slider of this node, or of a later one.
    fn first_row_from(&self, first_node: usize) -> Option<usize> {
        self.rows.iter().position(|row| matches!(*row, Row::Joint { node, .. } if node >= first_node))
    }

    /// Up and Down go from slider to slider.
    fn row_to_focus(&mut self, ui: &Ui, selected: Option<usize>) -> Option<usize> {
        if std::mem::take(&mut self.wants_keyboard) {
            return self.first_row_from(selected.unwrap_or(0)).or(self.first_row_from(0));
        }
        let before = self.focused_row?;
        let presses = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
        let is_slider = |&row: &usize| matches!(self.rows.get(row), Some(Row::Joint { .. }));
        let mut row = before;
        for _ in 0..presses(Key::ArrowDown) {
            row = (row + 1..self.rows.len()).find(is_slider).unwrap_or(row);
        }
        for _ in 0..presses(Key::ArrowUp) {
            row = (0..row).rfind(is_slider).unwrap_or(row);
        }
        if row == before { None } else { Some(row) }
    }

    fn list_rows(&mut self, rig: &Rig, anchor: usize) {
        let search = self.search.trim().to_lowercase();
        let matches_search = |name: &str| name.to_lowercase().contains(&search);
        self.rows.clear();
        let mut last_limb = None;
        for (node, limb) in nodes_by_limb(rig) {
            let offsets = offset_joints(rig, node, anchor);
            self.has_offsets |= !offsets.is_empty();
            for joint in sliders_of(rig, node) {
                let is_found = matches_search(&rig.joints()[joint].name) || matches_search(&rig.nodes()[node].name);
                if !is_found || (offsets.contains(&joint) && !self.show_offsets) {
                    continue;
                }
                if last_limb != Some(limb) {
                    last_limb = Some(limb);
                    self.rows.push(Row::Limb(limb));
                }
                if !self.folded.contains(&limb) || !search.is_empty() {
                    self.rows.push(Row::Joint { joint, node });
                }
            }
        }
        self.tops = vec![0.0];
        for (index, row) in self.rows.iter().enumerate() {
            self.tops.push(self.tops[index] + row.height());
        }
    }
}

/// Each node that has a joint in or below it, with the first node of its limb. A limb is a run of those with no branch
/// in it, so a camera or a sensor on a robot's arm starts none.
fn nodes_by_limb(rig: &Rig) -> Vec<(usize, usize)> {
    let mut leads_to_joint: Vec<bool> = rig.nodes().iter().map(|node| node.joints().next().is_some()).collect();
    let mut branches = vec![0; rig.nodes().len()];
    for (index, node) in rig.nodes().iter().enumerate().rev() {
        if let Some(parent) = node.parent
            && leads_to_joint[index]
        {
            leads_to_joint[parent] = true;
            branches[parent] += 1;
        }
    }
    let mut nodes = Vec::new();
    let mut limb = 0;
    for (index, node) in rig.nodes().iter().enumerate().filter(|&(index, _)| leads_to_joint[index]) {
        if node.parent.is_none_or(|parent| branches[parent] > 1) {
            limb = index;
        }
        nodes.push((index, limb));
    }
    nodes
}

/// The joints that stretch the figure at this node. Where it carries the figure, its position is no stretch.
fn offset_joints(rig: &Rig, index: usize, anchor: usize) -> Vec<usize> {
    let node = &rig.nodes()[index];
    let carries_figure = index == anchor || (node.parent.is_none() && !node.is_helper);
    let is_offset = |drive: &&Drive| {
        rig.role_of(drive) == JointRole::Offset && !(carries_figure && matches!(drive, Drive::Position { .. }))
    };
    node.steps.iter().filter_map(Step::drive).filter(is_offset).flat_map(Drive::joints).collect()
}

/// The free joints that this node is the first to read, each once.
fn sliders_of(rig: &Rig, node: usize) -> Vec<usize> {
    let mut seen = HashSet::new();
    let mut joints = Vec::new();
    for joint in rig.nodes()[node].joints() {
        if rig.owner(joint) == node && rig.joints()[joint].follows.is_none() && seen.insert(joint) {
            joints.push(joint);
        }
    }
    joints
}

/// True if it was clicked.
fn limb_row(ui: &mut Ui, name: &str, is_open: bool) -> bool {
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let arrow = fold_arrow(ui, is_open, &format!("the sliders of {name}"));
        let shown = name.rsplit(':').next().unwrap_or(name);
        arrow | ui.add(Label::new(RichText::new(shown).weak()).truncate().sense(Sense::click())).clicked()
    });
    row.inner
}
