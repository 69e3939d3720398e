//! One joint's name, number and slider.

use egui::{Align, Button, DragValue, Id, Label, Layout, Response, RichText, Sense, Ui, UiBuilder, vec2};

use super::slider::Rail;
use super::theme::{ACCENT, WARNING, legible};
use super::widgets::{VALUE_WIDTH, fitted, fixed};
use crate::annotate::short_name;
use crate::editor::Editor;
use crate::rig::AngleUnit;

/// In points.
const RESET_WIDTH: f32 = 20.0;
/// A joint has its name and its number on one line, and its slider under them, as wide as the panel.
pub const JOINT_HEIGHT: f32 = 34.0;
const NAME_HEIGHT: f32 = 17.0;
const RAIL_HEIGHT: f32 = 12.0;
const INDENT: f32 = 5.0;
const SELECTED_OPACITY: f32 = 0.3;
/// A drag of this many points on a number goes through the slider's whole range.
const DRAG_ACROSS_RANGE: f64 = 600.0;
/// A range that is longer than this is shown with one decimal, as degrees are.
const LONG_RANGE: f64 = 100.0;

/// Returns the slider.
pub fn joint_row(ui: &mut Ui, editor: &mut Editor, joint: usize, node: usize) -> Response {
    let (rig, row) = (editor.asset().rig.clone(), ui.max_rect());
    let own = &rig.joints()[joint];
    if editor.selection.node == Some(node) {
        ui.painter().rect_filled(row, 0, ui.visuals().selection.bg_fill.gamma_multiply(SELECTED_OPACITY));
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
