//! From the frustum to the canonical volume.

use egui::{Color32, DragValue, RichText, Ui};
use egui_plot::{Corner, Legend, Line, Plot, Points};
use glam::{DMat4, dvec3};

use super::{matrix, note, stepper, triangles};
use crate::editor::Editor;
use crate::lab::{Lab, PROBE_COLOR};
use crate::math::{Convention, Lens, View};
use crate::ui::slider::Rail;
use crate::ui::theme::{ACCENT, WARNING, legible};
use crate::ui::widgets::{segment, segment_track};
use crate::words::number;

const LENSES: [(Lens, &str); 4] = [
    (Lens::Orthographic, "Orthographic"),
    (Lens::Simple, "w = z/d"),
    (Lens::Full, "Full P"),
    (Lens::FullOverNear, "P / n"),
];

/// The near and far planes move by this share of the camera's distance for each point of a drag, and stay that far apart.
const PLANE_STEP: f64 = 0.003;
const PLOT_POINTS: u32 = 80;
/// In points.
const ROOM_FOR_NUMBER: f32 = 58.0;

fn explanation(lens: Lens, lab: &Lab) -> &'static str {
    match lens {
        _ if lab.morph > 1.0 && lab.convention == Convention::OpenGl => {
            "B takes the box to the cube from −1 to 1, with near at −1. That turns z round, so it passes through flat."
        }
        _ if lab.morph > 1.0 => {
            "B takes x and y to −1..1, near to depth 1 and far to 0. That turns z round, so the box passes through flat."
        }
        Lens::Orthographic => "The camera sees a box already, so B alone does the work, and size does not depend on z.",
        Lens::Simple => {
            "Every point lands on the plane at d. The outline is right, but with depth lost, the wrong surfaces show."
        }
        Lens::Full => {
            "P squeezes the frustum into a box, so the parallel rails converge. B then makes the box canonical."
        }
        Lens::FullOverNear => "Every entry of P is divided by n, and w with them. The division by w cancels that.",
    }
}

/// OpenGL's z is negative in front of the camera.
fn in_convention(text: &str, convention: Convention) -> String {
    if convention == Convention::OpenGl { text.replace("z/d", "−z/d") } else { text.into() }
}

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    lens_choice(ui, editor);
    let (lens, view) = (editor.lab.lens(&editor.viewport.camera), editor.view());
    note(ui, explanation(lens, &editor.lab));
    stepper(ui, "Frustum to box to canonical", &mut editor.lab.morph, 2);
    ui.horizontal(|ui| planes(ui, editor, &view));
    if lens == Lens::Simple {
        ui.horizontal(|ui| image_plane(ui, &mut editor.lab, &view));
    }
    matrices(ui, &editor.lab, &view);
    let point = view.camera.view_from_world().transform_point3(editor.lab_scene().probe_point());
    triangles::show(ui, lens, &editor.lab.for_lens(&view), editor.lab.convention, point);
    depth_plot(ui, &editor.lab, &view, point.z);
}

fn lens_choice(ui: &mut Ui, editor: &mut Editor) {
    let (lab, camera) = (&mut editor.lab, &mut editor.viewport.camera);
    segment_track(ui, |ui| {
        for (lens, name) in LENSES {
            let choice = segment(ui, lab.lens(camera) == lens, &in_convention(name, lab.convention));
            if choice.accessible_name(format!("Use {name}")).clicked() {
                camera.orthographic = lens == Lens::Orthographic;
                lab.perspective = if camera.orthographic { Lens::Full } else { lens };
            }
        }
    });
}

/// The two factors, their product, and every number that goes into it.
fn matrices(ui: &mut Ui, lab: &Lab, view: &View) {
    let (lens, notation, convention) = (lab.lens(&view.camera), lab.notation, lab.convention);
    let factors = convention.projection_factors(lens, &lab.for_lens(view));
    let (warp_name, warp) = match factors.get(1) {
        Some(factor) => (in_convention(&factor.label, convention), factor.matrix),
        None => ("I".into(), DMat4::IDENTITY),
    };
    matrix::times(ui, [("B", factors[0].matrix), (&warp_name, warp)], notation);
    matrix::beside(ui, "= projection", factors[0].matrix * warp, notation, |ui| {
        matrix::copy_menu(ui, "copy the factors", "the chain", notation, || factors.clone());
        ui.label(RichText::new(arguments(lab, view)).small().weak());
    });
}

fn arguments(lab: &Lab, view: &View) -> String {
    let (fov, aspect) = (view.camera.fov, view.size.x / view.size.y);
    let [near, far, right, top] = [view.near, view.far, view.half_box().x, view.half_box().y].map(matrix::entry);
    let aspect = number(aspect, 4);
    let about_aspect = format!("aspect = {} / {} = {aspect}", view.size.x, view.size.y);
    let about_lens = match (lab.convention, lab.lens(&view.camera)) {
        (_, Lens::Simple | Lens::FullOverNear) => "The other tabs use the full P.".into(),
        (Convention::OpenGl, Lens::Full) => format!("gluPerspective({}, {aspect}, {near}, {far})", number(fov, 2)),
        (Convention::OpenGl, Lens::Orthographic) => format!("glOrtho(-{right}, {right}, -{top}, {top}, {near}, {far})"),
        (Convention::Skelview, _) => format!("field of view = {}", lab.notation.angle(fov)),
    };
    format!("{about_aspect}\n{about_lens}")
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
    let refit = ui.add_enabled(camera.near.is_some() || camera.far.is_some(), egui::Button::new("Fit the scene"));
    if refit.on_hover_text("Let the planes follow the figure again").clicked() {
        camera.near = None;
        camera.far = None;
    }
}

fn image_plane(ui: &mut Ui, lab: &mut Lab, view: &View) {
    let mut d = lab.for_lens(view).camera.distance;
    ui.label("plane d");
    let slid = Rail::new("Image plane d", &mut d, Lab::image_distances(view)).room_after(ROOM_FOR_NUMBER).show(ui);
    let number = DragValue::new(&mut d).speed(PLANE_STEP * view.camera.distance).max_decimals(3);
    let typed = ui.add(number.update_while_editing(false)).accessible_name("Value of d");
    if (slid.changed() || typed.changed()) && d.is_finite() {
        lab.image_distance = Some(d);
    }
}

fn depth_plot(ui: &mut Ui, lab: &Lab, view: &View, ahead: f64) {
    let (lens, convention) = (lab.lens(&view.camera), lab.convention);
    let depth = |lens: Lens, ahead: f64| {
        let clip_from_view = convention.clip_from_native() * lens.clip_from_view(&lab.for_lens(view));
        clip_from_view.project_point3(dvec3(0.0, 0.0, ahead)).z
    };
    let (across, free_corner) = match convention {
        Convention::Skelview => ("z", Corner::RightTop),
        Convention::OpenGl => ("−z", Corner::RightBottom),
    };
    let plot = Plot::new("depth").height(ui.available_height().clamp(150.0, 260.0));
    let plot = plot.x_axis_label(across).y_axis_label("depth").legend(Legend::default().position(free_corner));
    let plot = plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
    let colors = [Color32::from_gray(170), WARNING, ACCENT].map(|color| legible(ui.ctx(), color));
    let [near_depth, far_depth] = convention.depths();
    let shown = plot.include_y(near_depth).include_y(far_depth).show(ui, |plot| {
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
            let line = Line::new(in_convention(name, convention), points);
            plot.line(line.color(color).width(if is_used { 2.5_f32 } else { 1.0 }));
        }
        if (view.near..=view.far).contains(&ahead) {
            plot.points(Points::new("", vec![[ahead, depth(lens, ahead)]]).radius(4.0_f32).color(PROBE_COLOR));
        }
    });
    shown.response.accessible_name("Depth against z");
}
