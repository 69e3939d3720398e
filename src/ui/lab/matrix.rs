//! A matrix on screen, and the menu that copies it.

use egui::{Align2, Color32, FontId, Label, Rect, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};
use glam::DMat4;

use crate::editor::{Dialect, Notation};
use crate::math::Factor;
use crate::scene::AXIS_COLORS;
use crate::ui::theme::legible;
use crate::ui::theme::rgb;
use crate::ui::widgets::cell;
use crate::words::number;

pub const WIDTH: f32 = 204.0;
pub const HEIGHT: f32 = 62.0;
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
    let (is_frame, weak) = (matrix.row(3) == glam::DVec4::W, ui.visuals().weak_text_color());
    let font = FontId::monospace(if texts.as_flattened().iter().any(|text| text.len() > 6) { 10.5 } else { 12.0 });
    let inner = rect.shrink2(vec2(4.0, 2.0));
    for (row, column) in (0..4).flat_map(|row| (0..4).map(move |column| (row, column))) {
        let (axis, component) = if notation.row_vectors { (row, column) } else { (column, row) };
        let color = match AXIS_COLORS.get(axis) {
            _ if !is_frame => ui.visuals().text_color(),
            _ if component == 3 => weak,
            Some(&color) => legible(ui.ctx(), rgb(color)),
            None => legible(ui.ctx(), ORIGIN_COLOR),
        };
        let text = &texts[row][column];
        let corner = inner.min + inner.size() * vec2(column as f32 + 1.0, row as f32 + 0.5) / 4.0 - vec2(2.0, 0.0);
        let color = if text == "0" { color.gamma_multiply(0.55) } else { color };
        ui.painter().text(corner, Align2::RIGHT_CENTER, text, font.clone(), color);
    }
    brackets(ui, rect.shrink(1.0), Stroke::new(1.0, weak));
    response.context_menu(|ui| copy_items(ui, notation, || vec![Factor::new(name, matrix)]));
}

fn brackets(ui: &Ui, rect: Rect, stroke: Stroke) {
    for (x, lip) in [(rect.left(), 4.0), (rect.right(), -4.0)] {
        let (top, bottom) = (rect.top(), rect.bottom());
        ui.painter().line(vec![pos2(x + lip, top), pos2(x, top), pos2(x, bottom), pos2(x + lip, bottom)], stroke);
    }
}

/// A matrix under its title and a copy button.
pub fn titled(ui: &mut Ui, title: &str, matrix: DMat4, notation: Notation) {
    ui.allocate_ui_with_layout(vec2(WIDTH, HEIGHT + 22.0), egui::Layout::top_down(egui::Align::Min), |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.horizontal(|ui| {
            cell(ui, WIDTH - 46.0, |ui| ui.add(Label::new(title).truncate()));
            copy_menu(ui, "copy", title, notation, || vec![Factor::new(title, matrix)]);
        });
        grid(ui, title, matrix, notation);
    });
}

/// Side by side where there is room.
pub fn row(ui: &mut Ui, matrices: &[(&str, DMat4)], notation: Notation) {
    for pair in matrices.chunks(if ui.available_width() >= 2.0 * WIDTH + 6.0 { 2 } else { 1 }) {
        ui.horizontal_top(|ui| pair.iter().for_each(|&(title, matrix)| titled(ui, title, matrix, notation)));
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
