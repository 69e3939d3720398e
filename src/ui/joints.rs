//! A slider for each joint, grouped by limb. Only the rows in view are laid out.

use std::collections::HashSet;
use std::sync::{Arc, Weak};

use egui::{Align, Button, DragValue, Label, Layout, RichText, ScrollArea, Sense, Slider, Ui};

use super::theme::{ACCENT, ROW_HEIGHT, WARNING};
use super::widgets::{VALUE_WIDTH, cell, fitted, fixed, fold_arrow, heading, rail, search_box};
use crate::annotate::short_name;
use crate::editor::Editor;
use crate::rig::{AngleUnit, Drive, Joint, JointRole, Rig, Step};
use crate::ui::theme::legible;

const RESET_WIDTH: f32 = 20.0;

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
    opening: u64,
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
        let mut changed = !self.rig.ptr_eq(&Arc::downgrade(&rig)) || self.opening != editor.file().id();
        if self.opening != editor.file().id() {
            *self = Self { opening: editor.file().id(), ..Self::default() };
        }
        self.rig = Arc::downgrade(&rig);
        ui.horizontal(|ui| {
            ui.label(heading("Joints"));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.add_enabled(!editor.figure().edits().is_empty(), Button::new("Reset all")).clicked() {
                    editor.edit(|file| file.reset_all_joints());
                }
                if self.has_offsets {
                    let toggle = ui.checkbox(&mut self.show_offsets, "Offsets");
                    changed |= toggle.on_hover_text("Show the position and scale sliders of every bone").changed();
                }
            });
        });
        changed |= search_box(ui, &mut self.search, "Search joints");

        let newly_selected = editor.selection.node.filter(|_| editor.selection.node != self.selection);
        if let Some(node) = newly_selected {
            rig.lineage(node).for_each(|ancestor| _ = self.folded.remove(&ancestor));
        }
        if changed || newly_selected.is_some() {
            self.list_rows(&rig, editor.posed().stats().anchor);
        }
        if self.rows.is_empty() {
            ui.weak(if self.search.is_empty() { "This rig has no joints to move." } else { "No joint matches." });
        }
        ui.spacing_mut().item_spacing.y = 2.0;
        let mut area = ScrollArea::vertical().id_salt(("joints", editor.file().id())).auto_shrink(false);
        let is_at = |row: &Row| matches!(*row, Row::Joint { node, .. } if newly_selected.is_some_and(|selected| node >= selected));
        if let Some(row) = self.rows.iter().position(is_at) {
            area =
                area.vertical_scroll_offset((row as f32 * (ROW_HEIGHT + 2.0) - ui.available_height() / 3.0).max(0.0));
        }
        let mut toggled = None;
        area.show_rows(ui, ROW_HEIGHT, self.rows.len(), |ui, rows| {
            for &row in &self.rows[rows] {
                match row {
                    Row::Limb(limb) => {
                        let is_open = !self.folded.contains(&limb);
                        if ui.push_id(("limb", limb), |ui| limb_row(ui, &rig.nodes()[limb].name, is_open)).inner {
                            toggled = Some(limb);
                        }
                    }
                    Row::Joint { joint, node } => {
                        ui.push_id(joint, |ui| ui.horizontal(|ui| joint_row(ui, editor, joint, node)));
                    }
                }
            }
        });
        self.selection = editor.selection.node;
        if let Some(limb) = toggled {
            if !self.folded.remove(&limb) {
                self.folded.insert(limb);
            }
            self.list_rows(&rig, editor.posed().stats().anchor);
        }
    }

    /// A limb is a run of nodes with no branch in it.
    fn list_rows(&mut self, rig: &Rig, anchor: usize) {
        let search = self.search.trim().to_lowercase();
        self.rows.clear();
        // A camera or a sensor on a robot's arm starts no new limb.
        let mut is_jointed: Vec<bool> = rig.nodes().iter().map(|node| node.joints().next().is_some()).collect();
        for (index, node) in rig.nodes().iter().enumerate().rev() {
            node.parent.into_iter().for_each(|parent| is_jointed[parent] |= is_jointed[index]);
        }
        let mut branches = vec![0; is_jointed.len()];
        (0..is_jointed.len())
            .filter(|&node| is_jointed[node])
            .filter_map(|node| rig.nodes()[node].parent)
            .for_each(|parent| branches[parent] += 1);
        let (mut limb, mut listed_limb) = (0, None);
        for (index, node) in rig.nodes().iter().enumerate().filter(|&(index, _)| is_jointed[index]) {
            if node.parent.is_none_or(|parent| branches[parent] > 1) {
                limb = index;
            }
            let is_placed = index == anchor || (node.parent.is_none() && !node.is_helper);
            let drives = node.steps.iter().filter_map(Step::drive);
            let offsets = drives.filter(|drive| {
                rig.role_of(drive) == JointRole::Offset && !(is_placed && matches!(drive, Drive::Position { .. }))
            });
            let offsets: Vec<usize> = offsets.flat_map(Drive::joints).collect();
            self.has_offsets |= !offsets.is_empty();
            let mut listed = HashSet::new();
            for joint in node.joints().filter(|&joint| rig.owner(joint) == index && listed.insert(joint)) {
                let Joint { name, follows, .. } = &rig.joints()[joint];
                let matches = [name, &node.name].iter().any(|name| name.to_lowercase().contains(&search));
                if follows.is_some() || !matches || (!self.show_offsets && offsets.contains(&joint)) {
                    continue;
                }
                if listed_limb.replace(limb) != Some(limb) {
                    self.rows.push(Row::Limb(limb));
                }
                if !self.folded.contains(&limb) || !search.is_empty() {
                    self.rows.push(Row::Joint { joint, node: index });
                }
            }
        }
    }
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

fn joint_row(ui: &mut Ui, editor: &mut Editor, index: usize, node: usize) {
    let rig = editor.asset().rig.clone();
    let (joint, unit) = (&rig.joints()[index], rig.angle_unit());
    let (mut value, [low, high]) = (editor.joint_value(index), editor.slider_range(index));
    let is_edited = editor.figure().edits().contains_key(&index);
    if editor.selection.node == Some(node) {
        let row = egui::Rect::from_min_size(ui.cursor().min, egui::vec2(ui.available_width(), ROW_HEIGHT));
        ui.painter().rect_filled(
            row.expand2(egui::vec2(0.0, 1.0)),
            0,
            ui.visuals().selection.bg_fill.gamma_multiply(0.45),
        );
    }

    ui.add_space(14.0);
    let width = (0.36 * ui.available_width()).min(170.0);
    let text = RichText::new(fitted(ui, short_name(&joint.name), width));
    let label = Label::new(if is_edited { text.color(legible(ui.ctx(), ACCENT)) } else { text })
        .truncate()
        .sense(Sense::click());
    let label = cell(ui, width, |ui| ui.add(label.show_tooltip_when_elided(false)));
    if label.on_hover_text(format!("{}\n{}", joint.name, joint.limits_text(rig.units()))).clicked() {
        editor.selection.node = Some(node);
    }

    let after_rail = VALUE_WIDTH + RESET_WIDTH + 2.0 * ui.spacing().item_spacing.x;
    let slid = rail(ui, Slider::new(&mut value, low..=high), after_rail).accessible_name(&joint.name);
    let shown_unit = editor.lab.angle_unit().unwrap_or(unit);
    let per_unit = if joint.kind.is_angle() { shown_unit.convert(1.0, unit) } else { 1.0 };
    let in_degrees = joint.kind.is_angle() && shown_unit == AngleUnit::Degrees;
    let decimals = if in_degrees || (high - low) * per_unit > 100.0 { 1 } else { 3 };
    let number = DragValue::new(&mut value)
        .speed((high - low) / 600.0)
        .custom_formatter(|value, _| fixed(value * per_unit, decimals))
        .custom_parser(|text| Some(joint.parse_value(&text.replace(',', "."), shown_unit).ok()? / per_unit))
        .update_while_editing(false)
        .suffix(if in_degrees { "°" } else { "" });
    let warning = joint.limit_warning(editor.joint_value(index), rig.units());
    let typed = ui.scope(|ui| {
        ui.visuals_mut().override_text_color = warning.as_ref().map(|_| legible(ui.ctx(), WARNING));
        ui.add_sized([VALUE_WIDTH, ROW_HEIGHT], number).accessible_name(format!("Value of {}", joint.name))
    });
    if typed.inner.dragged() {
        value = value.clamp(joint.min.unwrap_or(f64::MIN), joint.max.unwrap_or(f64::MAX));
    }
    if slid.changed() || typed.inner.changed() {
        editor.set_joint(index, value);
    }
    if let Some(warning) = warning {
        typed.inner.on_hover_text(warning);
    }
    let reset =
        ui.add_visible(is_edited, Button::new("↺").frame(false).min_size([RESET_WIDTH - 6.0, ROW_HEIGHT].into()));
    if reset.accessible_name(format!("Reset {}", joint.name)).on_hover_text("Back to the clip, or to rest").clicked() {
        editor.edit(|file| file.reset_joint(index));
    }
}
