//! The camera from the side, with the similar triangles that take the probe to its image.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};
use glam::DVec3;

use super::matrix;
use crate::lab::{FRUSTUM_COLOR, PROBE_COLOR};
use crate::math::{Convention, Lens, View};
use crate::ui::theme::{ACCENT, legible};

/// In points.
const HEIGHT: f32 = 150.0;
const ROOM_FOR_NAMES: f32 = 12.0;
/// The diagram is this many times as high as the probe, and at least this share of half the far plane.
const HEADROOM: f64 = 1.25;
const LEAST_HEIGHT: f64 = 0.02;

fn font() -> FontId {
    FontId::proportional(13.0)
}

/// Takes depths and heights in view space to the panel. Heights are stretched until the triangles can be seen, and
/// stretching one axis keeps them similar.
struct Diagram {
    painter: Painter,
    area: Rect,
    greatest_depth: f64,
    /// Negative where the probe is below the line of sight.
    greatest_height: f64,
}

impl Diagram {
    fn at(&self, depth: f64, height: f64) -> Pos2 {
        let line_of_sight =
            if self.greatest_height < 0.0 { self.area.top() + ROOM_FOR_NAMES } else { self.area.bottom() };
        let x = self.area.left() + self.area.width() * (depth / self.greatest_depth) as f32;
        pos2(x, line_of_sight - (self.area.height() - ROOM_FOR_NAMES) * (height / self.greatest_height.abs()) as f32)
    }

    /// On the side of the line of sight that the triangles leave free.
    fn name_depth(&self, depth: f64, name: &str, color: Color32) {
        let offset = vec2(0.0, 10.0 * self.greatest_height.signum() as f32);
        self.painter.text(self.at(depth, 0.0) + offset, Align2::CENTER_CENTER, name, font(), color);
    }

    fn plane(&self, depth: f64, name: &str, color: Color32) {
        self.painter.line_segment([self.at(depth, 0.0), self.at(depth, self.greatest_height)], Stroke::new(1.0, color));
        self.name_depth(depth, name, color);
    }

    fn triangle(&self, depth: f64, height: f64, color: Color32) {
        let corners = vec![self.at(0.0, 0.0), self.at(depth, 0.0), self.at(depth, height)];
        self.painter.add(egui::Shape::convex_polygon(corners, color.gamma_multiply(0.16), Stroke::NONE));
    }

    fn upright(&self, depth: f64, height: f64, name: &str, color: Color32) {
        let (foot, top) = (self.at(depth, 0.0), self.at(depth, height));
        self.painter.line_segment([foot, top], Stroke::new(2.0, color));
        self.painter.circle_filled(top, 3.5, color);
        self.painter.text(foot.lerp(top, 0.5) + vec2(6.0, 0.0), Align2::LEFT_CENTER, name, font(), color);
    }
}

/// `point` is the probe, in view space with z ahead.
pub fn show(ui: &mut Ui, lens: Lens, view: &View, convention: Convention, point: DVec3) {
    let ahead = if convention == Convention::OpenGl { "(−z)" } else { "z" };
    let DVec3 { y, z, .. } = point;
    let has_perspective = lens != Lens::Orthographic;
    let (plane_name, plane) = if lens == Lens::Simple { ("d", view.camera.distance) } else { ("n", view.near) };
    let image = if has_perspective { plane * y / z } else { y };
    let formula = if has_perspective {
        format!(
            "y′ = {plane_name}·y/{ahead} = {} · {} / {} = {}",
            matrix::entry(plane),
            term(y),
            term(z),
            matrix::entry(image)
        )
    } else {
        format!("y′ = y = {}", matrix::entry(y))
    };
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
    response.widget_info(|| WidgetInfo {
        current_text_value: Some(formula.clone()),
        ..WidgetInfo::labeled(egui::Role::Image, true, "Similar triangles")
    });

    let half_far_plane = view.camera.tan_half_fov() * if has_perspective { view.far } else { view.camera.distance };
    let height = (HEADROOM * y.abs().max(image.abs())).max(LEAST_HEIGHT * half_far_plane);
    let diagram = Diagram {
        painter: ui.painter_at(rect),
        area: rect.shrink2(vec2(22.0, 26.0)).translate(vec2(0.0, 6.0)),
        greatest_depth: view.far.max(z),
        greatest_height: if y < 0.0 { -height } else { height },
    };
    let (painter, visuals) = (&diagram.painter, ui.visuals());
    let [frustum_color, probe_color, image_color] =
        [FRUSTUM_COLOR, PROBE_COLOR, ACCENT].map(|color| legible(ui.ctx(), color));
    painter.rect_filled(rect, 4, visuals.extreme_bg_color);
    painter.hline(rect.x_range(), diagram.at(0.0, 0.0).y, Stroke::new(1.0, visuals.weak_text_color()));
    diagram.plane(plane, plane_name, frustum_color);
    diagram.plane(view.far, "f", frustum_color);
    diagram.name_depth(0.0, "eye", visuals.weak_text_color());
    if z > 0.0 {
        for (depth, height, name, color) in [(z, y, "y", probe_color), (plane, image, "y′", image_color)] {
            if has_perspective {
                diagram.triangle(depth, height, color);
            }
            diagram.upright(depth, height, name, color);
        }
        let ray_start = diagram.at(0.0, if has_perspective { 0.0 } else { y });
        painter.line_segment([ray_start, diagram.at(z, y)], Stroke::new(1.0, visuals.text_color()));
        diagram.name_depth(z, ahead.trim_matches(['(', ')']), probe_color);
    }
    painter.text(rect.left_top() + vec2(8.0, 5.0), Align2::LEFT_TOP, formula, font(), visuals.strong_text_color());
}

/// In brackets if it is negative.
fn term(value: f64) -> String {
    let text = matrix::entry(value);
    if text.starts_with('-') { format!("({text})") } else { text }
}
