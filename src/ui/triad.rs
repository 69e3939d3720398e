//! The three axes in the corner of the viewport.

use egui::{Align2, Color32, FontId, Pos2, Rect, Sense, Stroke, Ui, WidgetInfo, vec2};
use glam::DVec3;

use super::theme::rgb;
use crate::editor::Editor;
use crate::math::Axis;
use crate::scene::AXIS_COLORS;

/// In points.
const LENGTH: f32 = 25.0;
const TIP_RADIUS: f32 = 7.5;

/// It shows the axes that the panels speak of: the file's own beside its up axis and its steps, and in the lab those
/// that the tab's matrices are in.
pub fn show(ui: &Ui, centre: Pos2, editor: &Editor) {
    let axes = if editor.lab.is_open { editor.lab_scene().world_from_axes() } else { editor.posed().world_from_file() };
    let in_world = Axis::ALL.map(|axis| axes.transform_vector3(axis.vector()).normalize_or_zero());
    let up = Axis::ALL.into_iter().max_by(|a, b| in_world[a.index()].z.total_cmp(&in_world[b.index()].z));
    let response =
        ui.interact(Rect::from_center_size(centre, vec2(LENGTH, LENGTH)), ui.scope_id().with("triad"), Sense::hover());
    let name = format!("Axes, with {} up", up.unwrap_or(Axis::Z).name().to_uppercase());
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Image, true, &name));

    let view = editor.lab.view_from_world(&editor.viewport.camera);
    let mut seen: [(Axis, DVec3); 3] = Axis::ALL.map(|axis| (axis, view.transform_vector3(in_world[axis.index()])));
    seen.sort_by(|a, b| b.1.z.total_cmp(&a.1.z));
    let painter = ui.painter();
    for (axis, direction) in seen {
        let tip = centre + LENGTH * vec2(direction.x as f32, -direction.y as f32);
        let color = rgb(AXIS_COLORS[axis.index()]);
        painter.line_segment([centre, tip], Stroke::new(1.5, color));
        painter.circle_filled(tip, TIP_RADIUS, color);
        painter.text(tip, Align2::CENTER_CENTER, axis.name().to_uppercase(), FontId::monospace(10.0), Color32::BLACK);
    }
}
