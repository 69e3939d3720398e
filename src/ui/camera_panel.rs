//! Sliders for the camera.

use std::ops::RangeInclusive;

use egui::{Align, CollapsingHeader, DragValue, Layout, Ui};

use super::slider::Rail;
use super::theme::ROW_HEIGHT;
use super::widgets::{cell, fixed, heading, segments};
use crate::editor::Editor;
use crate::rig::AngleUnit;

/// Room for `0.0123 m`.
const BOX_WIDTH: f32 = 68.0;
const NAME_WIDTH: f32 = 82.0;
/// For each point that a number is dragged: a share of a length, or degrees.
const LENGTH_DRAG: f64 = 0.005;
const ANGLE_DRAG: f64 = 0.3;
/// A distance may be typed down to this share of the slider's least.
const NEAREST_TYPED: f64 = 0.1;

/// It starts folded where it would leave too little room for the joints.
pub fn show(ui: &mut Ui, editor: &mut Editor, starts_open: bool) {
    CollapsingHeader::new(heading("Camera")).default_open(starts_open).show_unindented(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let [nearest, farthest] = editor.viewport.distance_range();
        let unit = editor.lab.angle_unit().unwrap_or(AngleUnit::Degrees);
        let camera = &mut editor.viewport.camera;
        row(ui, "theta θ", &mut camera.theta, -180.0..=180.0, Quantity::Turn(unit));
        row(ui, "phi φ", &mut camera.phi, 0.0..=180.0, Quantity::Angle(unit));
        row(ui, "distance", &mut camera.distance, nearest..=farthest, Quantity::Length);
        row(ui, "field of view", &mut camera.fov, 5.0..=120.0, Quantity::Angle(unit));
        ui.add_space(3.0);
        ui.horizontal(|ui| {
            segments(ui, &mut editor.viewport.camera.orthographic, &[(false, "Perspective"), (true, "Orthographic")]);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.button("Frame").on_hover_text("Frame the selection or the figure (F)").clicked() {
                    editor.frame_selection();
                }
            });
        });
    });
}

#[derive(Clone, Copy, PartialEq)]
enum Quantity {
    /// Any angle may be typed.
    Turn(AngleUnit),
    Angle(AngleUnit),
    Length,
}

fn row(ui: &mut Ui, name: &str, value: &mut f64, range: RangeInclusive<f64>, quantity: Quantity) {
    ui.horizontal(|ui| {
        cell(ui, NAME_WIDTH, |ui| ui.label(name));
        let is_length = quantity == Quantity::Length;
        let mut new = *value;
        let label = format!("Camera {name}");
        let rail = Rail::new(&label, &mut new, range.clone()).logarithmic(is_length);
        let slid = rail.room_after(BOX_WIDTH).show(ui).changed();
        let decimals_for_three_digits = (2.0 - value.log10().floor()).clamp(0.0, 4.0) as usize;
        let (per_unit, decimals, suffix) = match quantity {
            Quantity::Length => (1.0, decimals_for_three_digits, " m"),
            Quantity::Turn(AngleUnit::Radians) | Quantity::Angle(AngleUnit::Radians) => (1_f64.to_radians(), 3, ""),
            Quantity::Turn(_) | Quantity::Angle(_) => (1.0, 1, "°"),
        };
        let number = DragValue::new(&mut new)
            .speed(if is_length { LENGTH_DRAG * *value } else { ANGLE_DRAG })
            .custom_formatter(|value, _| fixed(value * per_unit, decimals))
            .custom_parser(|text| Some(text.trim().replace(',', ".").parse::<f64>().ok()? / per_unit))
            .suffix(suffix)
            .update_while_editing(false);
        let typed = ui.add_sized([BOX_WIDTH, ROW_HEIGHT], number).accessible_name(format!("Value of {name}")).changed();
        if (slid || typed) && new.is_finite() {
            *value = match quantity {
                Quantity::Turn(_) => new,
                Quantity::Angle(_) => new.clamp(*range.start(), *range.end()),
                Quantity::Length => new.max(NEAREST_TYPED * range.start()),
            };
        }
    });
}
