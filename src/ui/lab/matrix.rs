//! A matrix on screen, and the menu that copies it.

use egui::{Align2, Color32, FontId, Label, Rect, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};
use glam::DMat4;

use crate::editor::{Dialect, Notation};
use crate::math::Factor;
use crate::scene::AXIS_COLORS;
use crate::ui::theme::{legible, rgb};
use crate::ui::widgets::cell;
use crate::words::number;

pub const WIDTH: f32 = 204.0;
pub const HEIGHT: f32 = 62.0;
const TITLE_HEIGHT: f32 = 22.0;
const ROOM_FOR_COPY: f32 = 46.0;
/// In characters.
const LONGEST_IN_LARGE_TYPE: usize = 6;
pub const ORIGIN_COLOR: Color32 = Color32::from_rgb(236, 226, 190);

/// A number in at most seven characters, where that can be done.
pub fn entry(value: f64) -> String {
    let size = value.abs();
    match size {
        ..1e-7 => "0".into(),
        ..1e-4 => format!("{value:.1e}"),
        // The axes of a file in centimetres or millimetres are this short in the world.
        ..0.01 if number(size, 5).len() > 5 => number(value, 5).replacen("0.", ".", 1),
        1e5.. => format!("{value:.0e}"),
        _ => number(value, (3.0 - size.log10().floor().max(0.0)).max(0.0) as usize),
    }
}

/// The x, y and z axes and the origin take their colours, if the matrix is a frame.
pub fn grid(ui: &mut Ui, name: &str, matrix: DMat4, notation: Notation) {
    let (rect, response) = ui.allocate_exact_size(vec2(WIDTH, HEIGHT), Sense::click());
    let texts = notation.rows(matrix).map(|row| row.map(entry));
    response.widget_info(|| WidgetInfo {
        current_text_value: Some(texts.iter().map(|row| row.join(" ")).collect::<Vec<_>>().join("; ")),
        ..WidgetInfo::labeled(egui::Role::Table, true, format!("Matrix {name}"))
    });
    let is_frame = matrix.row(3) == glam::DVec4::W;
    let has_long_entry = texts.as_flattened().iter().any(|text| text.len() > LONGEST_IN_LARGE_TYPE);
    let font = FontId::monospace(if has_long_entry { 10.5 } else { 12.0 });
    let inner = rect.shrink2(vec2(4.0, 2.0));
    for (row, entries) in texts.iter().enumerate() {
        for (column, text) in entries.iter().enumerate() {
            let (axis, component) = if notation.row_vectors { (row, column) } else { (column, row) };
            let mut color = if is_frame { frame_color(ui, axis, component) } else { ui.visuals().text_color() };
            if text == "0" {
                color = color.gamma_multiply(0.55);
            }
            let right_middle = inner.min + inner.size() * vec2(column as f32 + 1.0, row as f32 + 0.5) / 4.0;
            ui.painter().text(right_middle - vec2(2.0, 0.0), Align2::RIGHT_CENTER, text, font.clone(), color);
        }
    }
    brackets(ui, rect.shrink(1.0), Stroke::new(1.0, ui.visuals().weak_text_color()));
    response.context_menu(|ui| copy_items(ui, notation, || vec![Factor::new(name, matrix)]));
}

/// The fourth axis is the origin, and the fourth component is w.
fn frame_color(ui: &Ui, axis: usize, component: usize) -> Color32 {
    match AXIS_COLORS.get(axis) {
        _ if component == 3 => ui.visuals().weak_text_color(),
        Some(&color) => legible(ui.ctx(), rgb(color)),
        None => legible(ui.ctx(), ORIGIN_COLOR),
    }
}

fn brackets(ui: &Ui, rect: Rect, stroke: Stroke) {
    for (x, lip) in [(rect.left(), 4.0), (rect.right(), -4.0)] {
        let (top, bottom) = (rect.top(), rect.bottom());
        ui.painter().line(vec![pos2(x + lip, top), pos2(x, top), pos2(x, bottom), pos2(x + lip, bottom)], stroke);
    }
}

/// A matrix under its title and a copy button.
pub fn titled(ui: &mut Ui, title: &str, matrix: DMat4, notation: Notation) {
    ui.allocate_ui_with_layout(vec2(WIDTH, HEIGHT + TITLE_HEIGHT), egui::Layout::top_down(egui::Align::Min), |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.horizontal(|ui| {
            cell(ui, WIDTH - ROOM_FOR_COPY, |ui| ui.add(Label::new(title).truncate()));
            copy_menu(ui, "copy", title, notation, || vec![Factor::new(title, matrix)]);
        });
        grid(ui, title, matrix, notation);
    });
}

/// Side by side where there is room.
pub fn row(ui: &mut Ui, matrices: &[(&str, DMat4)], notation: Notation) {
    let has_room_for_two = ui.available_width() >= 2.0 * WIDTH + ui.spacing().item_spacing.x;
    for pair in matrices.chunks(if has_room_for_two { 2 } else { 1 }) {
        ui.horizontal_top(|ui| {
            for &(title, matrix) in pair {
                titled(ui, title, matrix, notation);
            }
        });
    }
}

pub fn copy_menu(ui: &mut Ui, text: &str, name: &str, notation: Notation, factors: impl Fn() -> Vec<Factor>) {
    let button = egui::Button::new(egui::RichText::new(text).small().weak()).frame_when_inactive(false);
    let (response, _) =
        egui::containers::menu::MenuButton::from_button(button).ui(ui, |ui| copy_items(ui, notation, factors));
    response.accessible_name(format!("Copy {name}"));
}

fn copy_items(ui: &mut Ui, notation: Notation, factors: impl Fn() -> Vec<Factor>) {
    for (dialect, name) in Dialect::ALL {
        if ui.button(format!("Copy as {name}")).clicked() {
            ui.ctx().copy_text(notation.code(&factors(), dialect));
        }
    }
}
