//! A slider for each joint, grouped by limb. Only the rows in view are laid out.

use std::collections::HashSet;
use std::sync::{Arc, Weak};

use egui::{
    Align, Button, DragValue, Id, Key, Label, Layout, Modifiers, Rect, Response, RichText, ScrollArea, Sense, Ui,
    UiBuilder, vec2,
};

use super::slider::Rail;
use super::theme::{ACCENT, ROW_HEIGHT, WARNING, legible};
use super::widgets::{VALUE_WIDTH, fitted, fixed, fold_arrow, heading, search_box};
use crate::annotate::short_name;
use crate::editor::Editor;
use crate::rig::{AngleUnit, Drive, JointRole, Rig, Step};

/// In points.
const RESET_WIDTH: f32 = 20.0;
/// A joint has its name and its number on one line, and its slider under them, as wide as the panel.
const JOINT_HEIGHT: f32 = 34.0;
const NAME_HEIGHT: f32 = 17.0;
const RAIL_HEIGHT: f32 = 12.0;
const LIMB_HEIGHT: f32 = 24.0;
const INDENT: f32 = 5.0;
/// The scroll bar floats over this much of a row.
const SCROLL_BAR_WIDTH: f32 = 8.0;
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

/// Returns the slider.
fn joint_row(ui: &mut Ui, editor: &mut Editor, joint: usize, node: usize) -> Response {
    let (rig, row) = (editor.asset().rig.clone(), ui.max_rect());
    let own = &rig.joints()[joint];
    if editor.selection.node == Some(node) {
        ui.painter().rect_filled(row, 0, ui.visuals().selection.bg_fill.gamma_multiply(0.3));
    }
    let mut value = editor.joint_value(joint);
    let [low, high] = editor.slider_range(joint);
    let (line, under) = row.split_top_bottom_at_y(row.top() + NAME_HEIGHT);

    let mut first_line = ui.new_child(UiBuilder::new().max_rect(line).layout(Layout::right_to_left(Align::Center)));
    let number = name_and_number(&mut first_line, editor, joint, node, &mut value);
    let mut rail = Rail::new(&own.name, &mut value, low..=high).rest(own.rest).height(RAIL_HEIGHT);
    if own.kind.is_angle() {
        rail = rail.step(rig.angle_unit().convert(1.0, AngleUnit::Degrees));
    }
    let slider = rail.id(Id::unique(("slider", joint))).show(&mut ui.new_child(UiBuilder::new().max_rect(under)));
    if slider.changed() || number.changed() {
        editor.set_joint(joint, value);
    }

    let is_under_pointer = ui.rect_contains_pointer(row) && ui.ctx().dragged_id().is_none();

    if is_under_pointer || slider.dragged() || number.dragged() {
        editor.selection.pointed_joint = Some(joint);
    } else if slider.has_focus() && editor.selection.node.is_none() {
        editor.selection.pointed_joint.get_or_insert(joint);
    }
    slider
}

/// From right to left. Returns the number's box.
fn name_and_number(ui: &mut Ui, editor: &mut Editor, joint: usize, node: usize, value: &mut f64) -> Response {
    ui.spacing_mut().interact_size.y = NAME_HEIGHT;
    ui.spacing_mut().button_padding.y = 0.0;
    let rig = editor.asset().rig.clone();
    let (own, is_edited) = (&rig.joints()[joint], editor.figure().edits().contains_key(&joint));
    let number = value_box(ui, editor, joint, value);
    let reset = Button::new("↺").frame(false).min_size(vec2(RESET_WIDTH, NAME_HEIGHT));
    let reset = ui.add_visible(is_edited, reset).accessible_name(format!("Reset {}", own.name));
    if reset.on_hover_text("Back to the clip, or to rest").clicked() {
        editor.edit(|file| file.reset_joint(joint));
    }
    let label = ui.with_layout(Layout::left_to_right(Align::Center), |ui| joint_name(ui, &own.name, is_edited)).inner;
    if label.on_hover_text(format!("{}\n{}", own.name, own.limits_text(rig.units()))).clicked() {
        editor.selection.node = Some(node);
    }
    number
}

fn joint_name(ui: &mut Ui, name: &str, is_edited: bool) -> Response {
    ui.add_space(INDENT);
    let mut text = RichText::new(fitted(ui, short_name(name), ui.available_width()));
    if is_edited {
        text = text.color(legible(ui.ctx(), ACCENT));
    }
    // Tab passes it by, since the tree selects nodes too.
    ui.add(Label::new(text).truncate().sense(Sense::CLICK).show_tooltip_when_elided(false))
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
        // A box on every row would bury the sliders, so it shows under the pointer.
        ui.visuals_mut().widgets.inactive.weak_bg_fill = egui::Color32::TRANSPARENT;
        ui.add_sized([VALUE_WIDTH, NAME_HEIGHT], number).accessible_name(format!("Value of {}", joint.name))
    });
    if shown.inner.dragged() {
        *value = value.clamp(joint.min.unwrap_or(f64::MIN), joint.max.unwrap_or(f64::MAX));
    }
    match warning {
        Some(warning) => shown.inner.on_hover_text(warning),
        None => shown.inner,
    }
}
