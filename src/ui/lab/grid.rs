//! A grid under the node's matrix, beside the same grid under a twist.

use egui::{Align2, FontId, Label, Pos2, Rect, Sense, Stroke, Ui, WidgetInfo, vec2};
use glam::{DAffine3, DMat3, DVec3};

use super::{matrix, note};
use crate::editor::Editor;
use crate::lab::{GRID_COLORS, Grid, GridMap};
use crate::ui::slider::Rail;
use crate::ui::theme::legible;
use crate::ui::widgets::heading;
use crate::ui::widgets::segments;

const MAPS: [(GridMap, &str); 2] = [(GridMap::Affine, "Affine"), (GridMap::Twist, "Twist")];
const GREATEST_TWIST_DEGREES: f64 = 120.0;
/// A grid counts as level if its normal has more z than this.
const LEVEL_NORMAL_Z: f64 = 0.9;
/// In points.
const ROOM_FOR_ANGLE: f32 = 48.0;
const DIAGRAM_MARGIN: f32 = 16.0;

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    let (scene, notation) = (editor.lab_scene(), editor.lab.notation);
    let (grid, world) = (scene.grid(), scene.world());
    let title = format!("A grid in the xy plane of {}", editor.rig().nodes()[scene.node].name);
    ui.add(Label::new(heading(&title)).truncate());
    let side = matrix::width(ui);
    let diagram = Diagram::new(&grid, world);
    ui.horizontal_top(|ui| {
        for (map, name) in MAPS {
            ui.allocate_ui_with_layout(vec2(side, side), egui::Layout::top_down(egui::Align::Min), |ui| {
                ui.set_width(side);
                diagram.show(ui, map, name, side);
                note(
                    ui,
                    match map {
                        GridMap::Affine => "Under a matrix, lines stay straight, parallel and evenly spaced.",
                        GridMap::Twist => "This turns a point more the farther out it is. No matrix can.",
                    },
                );
            });
        }
    });
    ui.horizontal(|ui| {
        ui.label("Twist by");
        let range = -GREATEST_TWIST_DEGREES..=GREATEST_TWIST_DEGREES;
        let rail = Rail::new("Twist angle", &mut editor.lab.twist, range).rest(0.0).step(5.0);
        rail.room_after(ROOM_FOR_ANGLE).show(ui);
        ui.label(notation.angle(editor.lab.twist));
    });
    ui.horizontal(|ui| {
        ui.label("In the viewport");
        segments(ui, &mut editor.lab.grid_map, &MAPS);
    });
    matrix::beside(ui, "world", world.into(), notation, |ui| {
        let cell = matrix::entry(grid.cell);
        let text = format!(
            "Cells start {cell} wide, and M starts midway from A to B. The gap is how far M ends up from midway."
        );
        ui.add_space(4.0);
        ui.label(egui::RichText::new(text).small().weak());
    });
}

/// The grid's own plane, seen face on. Both maps are drawn at one scale.
struct Diagram<'a> {
    grid: &'a Grid,
    /// Takes the world to the diagram, which reaches from −1 to 1.
    diagram_from_world: DAffine3,
}

impl<'a> Diagram<'a> {
    fn new(grid: &'a Grid, world: DAffine3) -> Self {
        // A level grid is seen from above with x to the right, as on a map, so that a turn or a mirror shows.
        let normal = DVec3::cross(world.x_axis, world.y_axis).try_normalize().unwrap_or(DVec3::Z);
        let toward_viewer = if normal.z < -LEVEL_NORMAL_Z { -normal } else { normal };
        let right = DVec3::X.reject_from(toward_viewer).try_normalize().unwrap_or(DVec3::Y);
        let axes = DMat3::from_cols(right, toward_viewer.cross(right), toward_viewer);
        let face_on = DAffine3::from_mat3_translation(axes, world.translation).inverse();

        let points = MAPS.into_iter().flat_map(|(map, _)| grid.lines(map)).flatten();
        let reach = points.map(|point| face_on.transform_point3(point).abs().max_element()).fold(0.0, f64::max);
        let scale = if reach.is_normal() { reach.recip() } else { 1.0 };
        Self { grid, diagram_from_world: DAffine3::from_scale(DVec3::splat(scale)) * face_on }
    }

    fn place(&self, rect: Rect, point: DVec3) -> Pos2 {
        let point = self.diagram_from_world.transform_point3(point).as_vec3();
        rect.center() + vec2(point.x, -point.y) * (rect.width() / 2.0 - DIAGRAM_MARGIN)
    }

    fn show(&self, ui: &mut Ui, map: GridMap, name: &str, side: f32) {
        let (rect, response) = ui.allocate_exact_size(vec2(side, side), Sense::hover());
        let gap = format!("gap {}", matrix::entry(self.grid.bend(map)));
        response.widget_info(|| WidgetInfo {
            current_text_value: Some(gap.clone()),
            ..WidgetInfo::labeled(egui::Role::Image, true, format!("{name} grid"))
        });
        let (painter, color) = (ui.painter_at(rect), legible(ui.ctx(), GRID_COLORS[map as usize]));
        let (font, ink) = (FontId::proportional(12.0), ui.visuals().strong_text_color());
        painter.rect_filled(rect, 4, ui.visuals().extreme_bg_color);
        for line in self.grid.lines(map) {
            painter.line(line.into_iter().map(|point| self.place(rect, point)).collect(), Stroke::new(1.0, color));
        }
        let [start, middle, end] = self.grid.edge(map).map(|point| self.place(rect, point));
        painter.line_segment([start, end], Stroke::new(1.0, ink));
        painter.line_segment([middle, start.lerp(end, 0.5)], Stroke::new(2.0, ink));
        for (place, letter) in [(start, "A"), (middle, "M"), (end, "B")] {
            painter.circle_filled(place, 2.5, ink);
            let outward = 9.0 * (place - rect.center()).normalized();
            painter.text(place + outward, Align2::CENTER_CENTER, letter, font.clone(), ink);
        }
        painter.text(rect.left_bottom() + vec2(5.0, -2.0), Align2::LEFT_BOTTOM, name, font.clone(), color);
        painter.text(rect.right_bottom() - vec2(5.0, 2.0), Align2::RIGHT_BOTTOM, gap, font, ink);
    }
}
