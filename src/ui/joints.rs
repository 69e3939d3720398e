//! A slider for each joint, grouped by limb. Only the rows in view are laid out.

use std::collections::HashSet;
use std::sync::{Arc, Weak};

use egui::{Align, Button, DragValue, Label, Layout, Response, RichText, ScrollArea, Sense, Slider, Ui};

use super::theme::{ACCENT, ROW_HEIGHT, WARNING, legible};
use super::widgets::{VALUE_WIDTH, cell, fitted, fixed, fold_arrow, heading, rail, search_box};
use crate::annotate::short_name;
use crate::editor::Editor;
use crate::rig::{AngleUnit, Drive, JointRole, Rig, Step};

/// In points.
const RESET_WIDTH: f32 = 20.0;
const ROW_GAP: f32 = 2.0;
const INDENT: f32 = 14.0;
/// A joint's name takes this share of its row, up to that many points.
const NAME_SHARE: f32 = 0.36;
const WIDEST_NAME: f32 = 170.0;
/// A drag of this many points on a number goes through the slider's whole range.
const DRAG_ACROSS_RANGE: f64 = 600.0;
/// A range that is longer than this is shown with one decimal, as degrees are.
const LONG_RANGE: f64 = 100.0;

#[derive(Debug, Clone, Copy)]
enum Row {
    /// Named by its first node.
    Limb(usize),
    Joint {
        joint: usize,
        node: usize,
    },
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
    fn show_rows(&self, ui: &mut Ui, editor: &mut Editor, newly_selected: Option<usize>) -> Option<usize> {
        ui.spacing_mut().item_spacing.y = ROW_GAP;
        let mut area = ScrollArea::vertical().id_salt(("joints", self.file)).auto_shrink(false);
        if let Some(selected) = newly_selected
            && let Some(row) =
                self.rows.iter().position(|row| matches!(*row, Row::Joint { node, .. } if node >= selected))
        {
            let a_third_down = row as f32 * (ROW_HEIGHT + ROW_GAP) - ui.available_height() / 3.0;
            area = area.vertical_scroll_offset(a_third_down.max(0.0));
        }
        let mut clicked_limb = None;
        area.show_rows(ui, ROW_HEIGHT, self.rows.len(), |ui, rows| {
            for &row in &self.rows[rows] {
                match row {
                    Row::Limb(limb) => {
                        let (name, is_open) = (&editor.rig().nodes()[limb].name, !self.folded.contains(&limb));
                        if ui.push_id(("limb", limb), |ui| limb_row(ui, name, is_open)).inner {
                            clicked_limb = Some(limb);
                        }
                    }
                    Row::Joint { joint, node } => {
                        ui.push_id(joint, |ui| ui.horizontal(|ui| joint_row(ui, editor, joint, node)));
                    }
                }
            }
        });
        clicked_limb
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

fn joint_row(ui: &mut Ui, editor: &mut Editor, joint: usize, node: usize) {
    let rig = editor.asset().rig.clone();
    let name = &rig.joints()[joint].name;
    if editor.selection.node == Some(node) {
        let row = egui::Rect::from_min_size(ui.cursor().min, egui::vec2(ui.available_width(), ROW_HEIGHT));
        let color = ui.visuals().selection.bg_fill.gamma_multiply(0.45);
        ui.painter().rect_filled(row.expand2(egui::vec2(0.0, ROW_GAP / 2.0)), 0, color);
    }
    ui.add_space(INDENT);
    let is_edited = editor.figure().edits().contains_key(&joint);
    let label = joint_name(ui, name, is_edited);
    if label.on_hover_text(format!("{name}\n{}", rig.joints()[joint].limits_text(rig.units()))).clicked() {
        editor.selection.node = Some(node);
    }

    let mut value = editor.joint_value(joint);
    let [low, high] = editor.slider_range(joint);
    let room_after_rail = VALUE_WIDTH + RESET_WIDTH + 2.0 * ui.spacing().item_spacing.x;
    let slider = rail(ui, Slider::new(&mut value, low..=high), room_after_rail).accessible_name(name);
    let number = value_box(ui, editor, joint, &mut value);
    if slider.changed() || number.changed() {
        editor.set_joint(joint, value);
    }

    let reset = Button::new("↺").frame(false).min_size([RESET_WIDTH - 6.0, ROW_HEIGHT].into());
    let reset = ui.add_visible(is_edited, reset).accessible_name(format!("Reset {name}"));
    if reset.on_hover_text("Back to the clip, or to rest").clicked() {
        editor.edit(|file| file.reset_joint(joint));
    }
}

fn joint_name(ui: &mut Ui, name: &str, is_edited: bool) -> Response {
    let width = (NAME_SHARE * ui.available_width()).min(WIDEST_NAME);
    let mut text = RichText::new(fitted(ui, short_name(name), width));
    if is_edited {
        text = text.color(legible(ui.ctx(), ACCENT));
    }
    cell(ui, width, |ui| ui.add(Label::new(text).truncate().sense(Sense::click()).show_tooltip_when_elided(false)))
}

/// A value that is typed may be outside the limits, and is then shown as a warning. One that is dragged stays inside.
fn value_box(ui: &mut Ui, editor: &Editor, index: usize, value: &mut f64) -> Response {
    let rig = editor.rig();
    let (joint, [low, high]) = (&rig.joints()[index], editor.slider_range(index));
    let shown_unit = editor.lab.angle_unit().unwrap_or(rig.angle_unit());
    let shown_per_unit = if joint.kind.is_angle() { shown_unit.convert(1.0, rig.angle_unit()) } else { 1.0 };
    let is_in_degrees = joint.kind.is_angle() && shown_unit == AngleUnit::Degrees;
    let decimals = if is_in_degrees || (high - low) * shown_per_unit > LONG_RANGE { 1 } else { 3 };
    let number = DragValue::new(value)
        .speed((high - low) / DRAG_ACROSS_RANGE)
        .custom_formatter(|value, _| fixed(value * shown_per_unit, decimals))
        .custom_parser(|text| Some(joint.parse_value(&text.replace(',', "."), shown_unit).ok()? / shown_per_unit))
        .update_while_editing(false)
        .suffix(if is_in_degrees { "°" } else { "" });

    let warning = joint.limit_warning(editor.joint_value(index), rig.units());
    let shown = ui.scope(|ui| {
        if warning.is_some() {
            ui.visuals_mut().override_text_color = Some(legible(ui.ctx(), WARNING));
        }
        ui.add_sized([VALUE_WIDTH, ROW_HEIGHT], number).accessible_name(format!("Value of {}", joint.name))
    });
    if shown.inner.dragged() {
        *value = value.clamp(joint.min.unwrap_or(f64::MIN), joint.max.unwrap_or(f64::MAX));
    }
    match warning {
        Some(warning) => shown.inner.on_hover_text(warning),
        None => shown.inner,
    }
}
