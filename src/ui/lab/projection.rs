//! From the frustum to the canonical volume.

use egui::{Align2, Color32, DragValue, FontId, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};
use egui_plot::{Legend, Line, Plot, Points};
use glam::{DVec3, dvec3};

use super::marks::{FRUSTUM_COLOR, PROBE_COLOR};
use super::{matrix, note, stepper};
use crate::editor::Editor;
use crate::math::{Factor, Lens, View};
use crate::ui::theme::ACCENT;
use crate::ui::theme::legible;

const LENSES: [(Lens, &str); 4] = [
    (Lens::Orthographic, "Orthographic"),
    (Lens::Simple, "w = z/d"),
    (Lens::Full, "Full P"),
    (Lens::FullOverNear, "P / n"),
];

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    ui.horizontal(|ui| {
        for (lens, name) in LENSES {
            if ui
                .selectable_label(editor.lab.lens(&editor.viewport.camera) == lens, name)
                .accessible_name(format!("Use {name}"))
                .clicked()
            {
                editor.viewport.camera.orthographic = lens == Lens::Orthographic;
                editor.lab.perspective = if editor.viewport.camera.orthographic { Lens::Full } else { lens };
            }
        }
    });
    let (lens, view, notation) = (editor.lab.lens(&editor.viewport.camera), editor.view(), editor.lab.notation);
    note(
        ui,
        match lens {
            _ if editor.lab.morph > 1.0 => {
                "B scales x and y to −1..1, and sends near to depth 1 and far to 0. That turns z round, so the box passes through flat."
            }
            Lens::Orthographic => {
                "The camera sees a box already, so B alone does the work, and size does not depend on z."
            }
            Lens::Simple => {
                "Dividing by z/d gives the right outline, but sends every z to d. With depth lost, the wrong surfaces show."
            }
            Lens::Full => {
                "P squeezes the frustum into a box, then B fits that to the canonical volume. Near stays put, and far keeps its z."
            }
            Lens::FullOverNear => {
                "Every entry of P is divided by n, and w with them. The division by w cancels that, so nothing moves."
            }
        },
    );
    stepper(ui, "Frustum to box to canonical", &mut editor.lab.morph, 2);
    let mut factors = lens.factors(&view);
    factors.resize(2, Factor::new("no P: the identity", glam::DMat4::IDENTITY));
    matrix::row(ui, &notation.in_order(factors.iter().map(|factor| (factor.label.as_str(), factor.matrix))), notation);
    ui.horizontal(|ui| {
        planes(ui, editor, &view);
        matrix::copy_menu(ui, "copy the chain", "the chain", notation, || lens.factors(&view));
    });
    let point = editor.posed().trace(editor.lab_node(), editor.lab.probe.with_w(1.0), &view).camera.truncate();
    similar_triangles(ui, lens, &view, point);
    depth_plot(ui, lens, &view, point.z);
}

fn planes(ui: &mut Ui, editor: &mut Editor, view: &View) {
    let (camera, step) = (&mut editor.viewport.camera, 0.003 * view.camera.distance);
    let (mut near, mut far) = (view.near, view.far);
    let mut entry = |name: &str, value: &mut f64| {
        ui.label(name);
        ui.add(DragValue::new(value).speed(step).max_decimals(3).update_while_editing(false))
            .accessible_name(format!("Value of {name}"))
            .changed()
    };
    if entry("near n", &mut near) | entry("far f", &mut far) && near.is_finite() && far.is_finite() {
        let near = near.min(view.far - step).max(step);
        (camera.near, camera.far) = (Some(near), Some(far.max(near + step)));
    }
    if ui.add_enabled(camera.near.or(camera.far).is_some(), egui::Button::new("Follow the scene")).clicked() {
        (camera.near, camera.far) = (None, None);
    }
}

/// The camera from the side, with the probe and its image.
fn similar_triangles(ui: &mut Ui, lens: Lens, view: &View, point: DVec3) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 150.0), Sense::hover());
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 4, ui.visuals().extreme_bg_color);
    let (y, z, is_flat) = (point.y, point.z, lens == Lens::Orthographic);
    let (plane_name, plane) = if lens == Lens::Simple { ("d", view.camera.distance) } else { ("n", view.near) };
    let image = if is_flat { y } else { plane * y / z };
    let [plane_text, y_text, z_text, image_text] = [plane, y, z, image].map(matrix::entry);
    let [y_term, z_term] =
        [&y_text, &z_text].map(|text| if text.starts_with('-') { format!("({text})") } else { text.clone() });
    let formula = if is_flat {
        format!("y′ = y = {y_text}")
    } else {
        format!("y′ = {plane_name}·y/z = {plane_text} · {y_term} / {z_term} = {image_text}")
    };
    response.widget_info(|| WidgetInfo {
        current_text_value: Some(formula.clone()),
        ..WidgetInfo::labeled(egui::Role::Image, true, "Similar triangles")
    });

    let half_at = |depth: f64| view.camera.tan_half_fov() * if is_flat { view.camera.distance } else { depth };
    // Heights are stretched until the triangles can be seen. Stretching one axis keeps them similar.
    let height = (1.25 * y.abs().max(image.abs())).max(0.02 * half_at(view.far));
    let (area, direction) =
        (rect.shrink2(vec2(22.0, 26.0)).translate(vec2(0.0, 6.0)), if y < 0.0 { -1.0 } else { 1.0 });
    let axis = if y < 0.0 { area.top() + 12.0 } else { area.bottom() };
    let at = |depth: f64, up: f64| {
        pos2(
            area.left() + area.width() * (depth / view.far.max(z)) as f32,
            axis - (area.height() - 12.0) * (up / height) as f32,
        )
    };
    let (weak, font) = (ui.visuals().weak_text_color(), FontId::proportional(13.0));
    let [frustum, probe, accent] = [FRUSTUM_COLOR, PROBE_COLOR, ACCENT].map(|color| legible(ui.ctx(), color));
    let name_below = |depth: f64, name: &str, color| {
        painter.text(at(depth, 0.0) + vec2(0.0, 10.0 * direction), Align2::CENTER_CENTER, name, font.clone(), color)
    };
    painter.hline(rect.x_range(), axis, Stroke::new(1.0, weak));
    for (depth, name) in [(plane, plane_name), (view.far, "f")] {
        painter.line_segment([at(depth, 0.0), at(depth, height * f64::from(direction))], Stroke::new(1.0, frustum));
        name_below(depth, name, frustum);
    }
    name_below(0.0, "eye", weak);
    if z > 0.0 {
        for (depth, up, name, color) in [(z, y, "y", probe), (plane, image, "y′", accent)] {
            let corners = vec![at(0.0, 0.0), at(depth, 0.0), at(depth, up)];
            if !is_flat {
                painter.add(egui::Shape::convex_polygon(corners.clone(), color.gamma_multiply(0.16), Stroke::NONE));
            }
            painter.line_segment([corners[1], corners[2]], Stroke::new(2.0, color));
            painter.circle_filled(corners[2], 3.5, color);
            painter.text(
                corners[1].lerp(corners[2], 0.5) + vec2(6.0, 0.0),
                Align2::LEFT_CENTER,
                name,
                font.clone(),
                color,
            );
        }
        painter.line_segment(
            [at(0.0, if is_flat { y } else { 0.0 }), at(z, y)],
            Stroke::new(1.0, ui.visuals().text_color()),
        );
        name_below(z, "z", probe);
    }
    painter.text(rect.left_top() + vec2(8.0, 5.0), Align2::LEFT_TOP, formula, font, ui.visuals().strong_text_color());
}

fn depth_plot(ui: &mut Ui, lens: Lens, view: &View, z: f64) {
    let depth = |lens: Lens, z: f64| lens.clip_from_view(view).project_point3(dvec3(0.0, 0.0, z)).z;
    let plot =
        Plot::new("depth").height(ui.available_height().clamp(130.0, 220.0)).x_axis_label("z").y_axis_label("depth");
    let plot =
        plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false).legend(Legend::default());
    let colors = [Color32::from_gray(170), crate::ui::theme::WARNING, ACCENT].map(|color| legible(ui.ctx(), color));
    let shown = plot.include_y(0.0).include_y(1.0).show(ui, |plot| {
        for ((other, name), color) in
            LENSES.into_iter().zip(colors).filter(|((other, _), _)| view.near > 0.0 || *other == Lens::Orthographic)
        {
            let depths = (0..=80).map(|step| view.near + (view.far - view.near) * (f64::from(step) / 80.0).powi(2));
            let is_used = other == lens || (other, lens) == (Lens::Full, Lens::FullOverNear);
            let points: Vec<[f64; 2]> = depths.map(|z| [z, depth(other, z)]).collect();
            plot.line(Line::new(name, points).color(color).width(if is_used { 2.5_f32 } else { 1.0 }));
        }
        if (view.near..=view.far).contains(&z) {
            plot.points(Points::new("", vec![[z, depth(lens, z)]]).radius(4.0_f32).color(PROBE_COLOR));
        }
    });
    shown.response.accessible_name("Depth against z");
}
