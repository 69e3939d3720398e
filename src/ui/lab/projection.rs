//! From the frustum to the canonical volume.

use egui::{Color32, DragValue, Ui};
use egui_plot::{Legend, Line, Plot, Points};
use glam::dvec3;

use super::marks::PROBE_COLOR;
use super::{matrix, note, stepper, triangles};
use crate::editor::Editor;
use crate::math::{Factor, Lens, View};
use crate::ui::theme::{ACCENT, legible};

const LENSES: [(Lens, &str); 4] = [
    (Lens::Orthographic, "Orthographic"),
    (Lens::Simple, "w = z/d"),
    (Lens::Full, "Full P"),
    (Lens::FullOverNear, "P / n"),
];

/// The near and far planes move by this share of the camera's distance for each point of a drag, and stay that far apart.
const PLANE_STEP: f64 = 0.003;
const PLOT_POINTS: u32 = 80;

fn explanation(lens: Lens, morph: f64) -> &'static str {
    match lens {
        _ if morph > 1.0 => {
            "B scales x and y to −1..1, and sends near to depth 1 and far to 0. That turns z round, so the box passes through flat."
        }
        Lens::Orthographic => "The camera sees a box already, so B alone does the work, and size does not depend on z.",
        Lens::Simple => {
            "Dividing by z/d gives the right outline, but sends every z to d. With depth lost, the wrong surfaces show."
        }
        Lens::Full => {
            "P squeezes the frustum into a box, then B fits that to the canonical volume. Near stays put, and far keeps its z."
        }
        Lens::FullOverNear => {
            "Every entry of P is divided by n, and w with them. The division by w cancels that, so nothing moves."
        }
    }
}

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
    note(ui, explanation(lens, editor.lab.morph));
    stepper(ui, "Frustum to box to canonical", &mut editor.lab.morph, 2);
    let mut factors = lens.factors(&view);
    factors.resize(2, Factor::new("no P: the identity", glam::DMat4::IDENTITY));
    matrix::row(ui, &notation.in_order(factors.iter().map(|factor| (factor.label.as_str(), factor.matrix))), notation);
    ui.horizontal(|ui| {
        planes(ui, editor, &view);
        matrix::copy_menu(ui, "copy the chain", "the chain", notation, || lens.factors(&view));
    });
    let point = editor
        .posed()
        .trace(editor.lab_node(), editor.lab.probe.with_w(1.0), &view, Default::default())
        .camera
        .truncate();
    triangles::show(ui, lens, &view, point);
    depth_plot(ui, lens, &view, point.z);
}

fn planes(ui: &mut Ui, editor: &mut Editor, view: &View) {
    let (camera, step) = (&mut editor.viewport.camera, PLANE_STEP * view.camera.distance);
    let (mut near, mut far) = (view.near, view.far);
    let mut entry = |name: &str, value: &mut f64| {
        ui.label(name);
        ui.add(DragValue::new(value).speed(step).max_decimals(3).update_while_editing(false))
            .accessible_name(format!("Value of {name}"))
            .changed()
    };
    let has_near_changed = entry("near n", &mut near);
    let has_far_changed = entry("far f", &mut far);
    if (has_near_changed || has_far_changed) && near.is_finite() && far.is_finite() {
        let near = near.min(view.far - step).max(step);
        camera.near = Some(near);
        camera.far = Some(far.max(near + step));
    }
    if ui.add_enabled(camera.near.is_some() || camera.far.is_some(), egui::Button::new("Follow the scene")).clicked() {
        camera.near = None;
        camera.far = None;
    }
}

fn depth_plot(ui: &mut Ui, lens: Lens, view: &View, z: f64) {
    let depth = |lens: Lens, z: f64| lens.clip_from_view(view).project_point3(dvec3(0.0, 0.0, z)).z;
    let plot =
        Plot::new("depth").height(ui.available_height().clamp(130.0, 220.0)).x_axis_label("z").y_axis_label("depth");
    let plot =
        plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false).legend(Legend::default());
    let colors = [Color32::from_gray(170), crate::ui::theme::WARNING, ACCENT].map(|color| legible(ui.ctx(), color));
    let shown = plot.include_y(0.0).include_y(1.0).show(ui, |plot| {
        for ((other, name), color) in LENSES.into_iter().zip(colors) {
            // Perspective has no meaning for a near plane that is behind the camera.
            if view.near <= 0.0 && other != Lens::Orthographic {
                continue;
            }
            // The points are densest near the camera, where the curve bends.
            let share = |step: u32| (f64::from(step) / f64::from(PLOT_POINTS)).powi(2);
            let depths = (0..=PLOT_POINTS).map(|step| view.near + (view.far - view.near) * share(step));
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
