//! The picture, the mouse on it, and what floats over it.

use egui::emath::GuiRounding;
use egui::{
    Align2, Color32, FontId, Painter, PointerButton, Pos2, Rect, Response, Sense, Stroke, Ui, UiBuilder, WidgetInfo,
    vec2,
};
use glam::{DVec3, dvec2};

use super::theme::{self, floating_frame};
use super::{Annotations, Interface};
use crate::editor::Editor;
use crate::math::{Axis, Camera};
use crate::scene::{AXIS_COLORS, Layer};

const DEGREES_A_POINT: f64 = 0.35;

pub fn show(ui: &mut Ui, editor: &mut Editor, interface: &mut Interface) {
    let rect = ui.available_rect_before_wrap().round_to_pixels(ui.pixels_per_point());
    let response = ui.allocate_rect(rect, Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Image, true, "Viewport"));
    interface.viewport_rect = Some(rect);
    let pixels = (rect.size() * ui.pixels_per_point()).round().max(egui::Vec2::splat(1.0));
    editor.viewport = dvec2(pixels.x.into(), pixels.y.into());

    let before = editor.camera;
    steer(ui, &response, &mut editor.camera);
    editor.zoom(zoom_factor(ui, &response));
    editor.refresh();
    if editor.camera != before {
        // The camera's sliders are drawn already.
        ui.ctx().request_repaint();
    }

    let painter = ui.painter_at(rect);
    if let Some(picture) = interface.picture {
        painter.image(picture, rect, Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0)), Color32::WHITE);
    }
    Annotations::of(editor).paint(&painter, rect);
    triad(&painter, rect.left_bottom() + vec2(42.0, -42.0), &editor.camera);
    layer_bar(ui, rect, editor);
    if ui.input(|input| !input.raw.hovered_files.is_empty()) {
        painter.rect_filled(rect, 0, Color32::from_black_alpha(140));
        painter.text(rect.center(), Align2::CENTER_CENTER, "Drop to open", FontId::proportional(22.0), Color32::WHITE);
    }
}

/// Orbits and pans.
pub fn steer(ui: &Ui, response: &Response, camera: &mut Camera) {
    let drag = dvec2(response.drag_delta().x.into(), response.drag_delta().y.into());
    if drag == glam::DVec2::ZERO {
        return;
    }
    if response.dragged_by(PointerButton::Primary) && !ui.input(|input| input.modifiers.shift) {
        camera.orbit(-drag.x * DEGREES_A_POINT, -drag.y * DEGREES_A_POINT);
    } else {
        camera.pan(drag / f64::from(response.rect.height().max(1.0)));
    }
}

pub fn zoom_factor(ui: &Ui, response: &Response) -> f64 {
    let factor = ui.input(|input| input.zoom_delta() * (0.003 * input.smooth_scroll_delta().y).exp());
    if response.hovered() { factor.into() } else { 1.0 }
}

/// The world's axes.
fn triad(painter: &Painter, centre: Pos2, camera: &Camera) {
    let view = camera.view_from_world();
    let mut axes: [(Axis, DVec3); 3] = Axis::ALL.map(|axis| (axis, view.transform_vector3(axis.vector())));
    axes.sort_by(|a, b| b.1.z.total_cmp(&a.1.z));
    for (axis, direction) in axes {
        let (tip, color) =
            (centre + 25.0 * vec2(direction.x as f32, -direction.y as f32), theme::rgb(AXIS_COLORS[axis.index()]));
        painter.line_segment([centre, tip], Stroke::new(1.5, color));
        painter.circle_filled(tip, 7.5, color);
        painter.text(tip, Align2::CENTER_CENTER, axis.name().to_uppercase(), FontId::monospace(10.0), Color32::BLACK);
    }
}

fn layer_bar(ui: &mut Ui, viewport: Rect, editor: &mut Editor) {
    let mut ui = ui.new_child(UiBuilder::new().max_rect(viewport.shrink(8.0)));
    ui.set_clip_rect(viewport);
    floating_frame(&ui).show(&mut ui, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for layer in Layer::ALL {
                if editor.offers_layer(layer) && ui.selectable_label(editor.layers.has(layer), layer.name()).clicked() {
                    editor.layers.toggle(layer);
                    ui.ctx().request_repaint();
                }
            }
        });
    });
}
