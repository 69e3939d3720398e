//! A matrix on screen, and the menu that copies it.

use egui::{Align, Align2, Color32, FontId, Label, Layout, Rect, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};
use glam::DMat4;

use crate::lab::{Dialect, Notation, ORIGIN_COLOR};
use crate::math::Factor;
use crate::scene::AXIS_COLORS;
use crate::ui::theme::{legible, rgb};
use crate::ui::widgets::cell;
use crate::words::number;

/// In points.
pub const HEIGHT: f32 = 62.0;
const WIDEST: f32 = 240.0;
const TITLE_HEIGHT: f32 = 22.0;
const ROOM_FOR_COPY: f32 = 44.0;
pub const FONT_SIZE: f32 = 12.0;
/// Of the monospace font, as a share of its size.
pub const LETTER_WIDTH: f32 = 0.602;
/// In letters.
const COLUMN_GAP: f32 = 1.0;

/// A number in at most seven characters, where that can be done.
pub fn entry(value: f64) -> String {
    let size = value.abs();
    match size {
        ..1e-7 => "0".into(),
        ..1e-4 => format!("{value:.1e}"),
        // The axes of a file in centimetres or millimetres are this short in the world.
        ..0.01 if number(size, 5).len() > 5 => number(value, 5).replacen("0.", ".", 1),
        // A unit that four decimals give exactly, such as the inch.
        ..0.1 if number(size, 4) == number(size, 9) => number(value, 4),
        1e5.. => format!("{value:.0e}"),
        _ => number(value, (3.0 - size.log10().floor().max(0.0)).max(0.0) as usize),
    }
}

/// "(1, 0.5, 0)"
pub fn tuple(values: impl IntoIterator<Item = f64>) -> String {
    format!("({})", values.into_iter().map(entry).collect::<Vec<_>>().join(", "))
}

/// The width at which two matrices stand side by side in the panel.
pub fn width(ui: &Ui) -> f32 {
    ((ui.max_rect().width() - ui.spacing().item_spacing.x) / 2.0).floor().min(WIDEST)
}

/// The x, y and z axes and the origin take their colours, if the matrix is a frame. A right click copies it.
pub fn grid(ui: &mut Ui, name: &str, matrix: DMat4, notation: Notation, width: f32) {
    let is_frame = matrix.row(3) == glam::DVec4::W;
    let color = |ui: &Ui, row: usize, column: usize| {
        let (axis, component) = if notation.row_vectors { (row, column) } else { (column, row) };
        if is_frame { frame_color(ui, axis, component) } else { ui.visuals().text_color() }
    };
    let response = table(ui, name, &notation.rows(matrix), width, color);
    response.context_menu(|ui| copy_items(ui, notation, || vec![Factor::new(name, matrix)]));
}

/// The top three rows of a frame, as a shader has them.
pub fn three_rows(ui: &mut Ui, name: &str, rows: [[f64; 4]; 3], width: f32) {
    table(ui, name, &rows, width, |ui, row, column| frame_color(ui, column, row));
}

/// `color` takes a row and a column.
fn table(
    ui: &mut Ui,
    name: &str,
    rows: &[[f64; 4]],
    width: f32,
    color: impl Fn(&Ui, usize, usize) -> Color32,
) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(vec2(width, HEIGHT * rows.len() as f32 / 4.0), Sense::click());
    let texts: Vec<[String; 4]> = rows.iter().map(|row| row.map(entry)).collect();
    response.widget_info(|| WidgetInfo {
        current_text_value: Some(texts.iter().map(|row| row.join(" ")).collect::<Vec<_>>().join("; ")),
        ..WidgetInfo::labeled(egui::Role::Table, true, format!("Matrix {name}"))
    });
    // The first column has a gap on its left already.
    let inner = rect.shrink2(vec2(2.5, 2.0)).translate(vec2(-2.5, 0.0));
    let (right_edges, font_size) = fit_columns(&texts, inner.width());
    for (row, entries) in texts.iter().enumerate() {
        let y = inner.top() + inner.height() * (row as f32 + 0.5) / rows.len() as f32;
        for (column, text) in entries.iter().enumerate() {
            let color = if text == "0" { ui.visuals().weak_text_color() } else { color(ui, row, column) };
            let place = pos2(inner.left() + right_edges[column], y);
            ui.painter().text(place, Align2::RIGHT_CENTER, text, FontId::monospace(font_size), color);
        }
    }
    brackets(ui, rect.shrink(1.0), Stroke::new(1.0, ui.visuals().weak_text_color()));
    response
}

/// Where each column ends, and the font's size. Equal columns keep still as the numbers change, so they are unequal
/// only where that is needed to fit.
fn fit_columns(texts: &[[String; 4]], width: f32) -> ([f32; 4], f32) {
    let longest = |column: usize| texts.iter().map(|row| row[column].len()).max().unwrap_or(1);
    let mut letters = [0, 1, 2, 3].map(|column| longest(column) as f32 + COLUMN_GAP);
    let widest = letters.into_iter().fold(0.0, f32::max);
    if 4.0 * widest * LETTER_WIDTH * FONT_SIZE <= width {
        letters = [widest; 4];
    }
    let letter_width = (width / letters.iter().sum::<f32>()).min(LETTER_WIDTH * FONT_SIZE);
    let spare = (width - letter_width * letters.iter().sum::<f32>()) / 4.0;
    let edge = |columns: usize| letters[..columns].iter().map(|own| own * letter_width + spare).sum();
    let right_edges = [1, 2, 3, 4].map(edge);
    // In half points, so that few sizes of the font are ever made.
    (right_edges, ((2.0 * letter_width / LETTER_WIDTH).round() / 2.0).clamp(1.0, FONT_SIZE))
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

/// A matrix under its title and a copy button. A sign before the title ties it to the last matrix, and is no part of
/// its name.
fn titled(ui: &mut Ui, title: &str, matrix: DMat4, notation: Notation, width: f32) {
    let name = title.trim_start_matches(['×', '=', ' ']);
    ui.allocate_ui_with_layout(vec2(width, HEIGHT + TITLE_HEIGHT), Layout::top_down(Align::Min), |ui| {
        ui.spacing_mut().item_spacing = vec2(0.0, 1.0);
        ui.horizontal(|ui| {
            cell(ui, width - ROOM_FOR_COPY, |ui| ui.add(Label::new(title).truncate()));
            copy_menu(ui, "copy", name, notation, || vec![Factor::new(name, matrix)]);
        });
        grid(ui, name, matrix, notation, width);
    });
}

/// Side by side.
pub fn pair(ui: &mut Ui, matrices: [(&str, DMat4); 2], notation: Notation) {
    let width = width(ui);
    ui.horizontal_top(|ui| {
        for (title, matrix) in matrices {
            titled(ui, title, matrix, notation, width);
        }
    });
}

/// The two factors of a product, given for column vectors, in the order in which they are written.
pub fn times(ui: &mut Ui, factors: [(&str, DMat4); 2], notation: Notation) {
    let written = notation.in_order(factors);
    pair(ui, [written[0], (&format!("× {}", written[1].0), written[1].1)], notation);
}

/// A matrix, with something else to its right.
pub fn beside(ui: &mut Ui, title: &str, matrix: DMat4, notation: Notation, contents: impl FnOnce(&mut Ui)) {
    let width = width(ui);
    ui.horizontal_top(|ui| {
        titled(ui, title, matrix, notation, width);
        ui.vertical(contents);
    });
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
