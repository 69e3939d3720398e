//! What the lab draws over the two views.

use egui::{Color32, Painter, Rect};
use glam::{DMat4, DVec3, dvec3};

use super::matrix::ORIGIN_COLOR;
use crate::annotate::Pen;
use crate::editor::{Editor, OutsideView, Topic};
use crate::math::{Axis, Camera, Lens};
use crate::scene::AXIS_COLORS;
use crate::ui::theme::{ACCENT, WARNING, rgb};

pub const PROBE_COLOR: Color32 = Color32::from_rgb(255, 130, 215);
pub const FRUSTUM_COLOR: Color32 = Color32::from_rgb(200, 205, 215);

/// Over the camera's own picture.
pub fn paint_marks(painter: &Painter, rect: Rect, editor: &Editor) {
    let pen = Pen { painter, rect, clip_from_space: editor.clip_from_world(), background: editor.viewport.background };
    let world = editor.posed().worlds()[editor.lab_node()];
    let probe = editor.lab.probe.truncate();
    match editor.lab.showing() {
        Some(Topic::Readings) => {
            let length = 0.3 * editor.posed().size() / editor.posed().unit();
            fixed_axes(&pen.within(editor.posed().world_from_file().into()), length);
        }
        Some(Topic::Probe) if editor.lab.probe.w == 0.0 => {
            pen.arrow(world.translation, world.transform_point3(probe), PROBE_COLOR, "probe");
            let ends = [1.0, -1.0].map(|sign| pen.project(world.transform_vector3(probe).extend(0.0) * sign));
            ends.into_iter()
                .flatten()
                .for_each(|place| pen.dot_at(place, PROBE_COLOR.gamma_multiply(0.6), "vanishing point"));
        }
        Some(Topic::Probe | Topic::Projection) => pen.dot(world.transform_point3(probe), PROBE_COLOR, "probe"),
        _ => {}
    }
}

fn fixed_axes(pen: &Pen, length: f64) {
    for axis in Axis::ALL {
        pen.arrow(
            DVec3::ZERO,
            axis.vector() * length,
            rgb(AXIS_COLORS[axis.index()]).gamma_multiply(0.75),
            axis.name(),
        );
    }
}

/// Over the second view.
pub fn paint_outside(painter: &Painter, rect: Rect, editor: &Editor, outside: &OutsideView) {
    let stage = Pen {
        painter,
        rect,
        clip_from_space: outside.observer.clip_from_world(),
        background: editor.viewport.background,
    };
    let (view, world) = (stage.within(outside.display_from_view), stage.within(outside.display_from_world));
    let corners = outside.frustum;
    for corner in 0..4 {
        let next = (corner + 1) % 4;
        view.line(corners[corner], corners[next], FRUSTUM_COLOR, 1.8);
        view.line(corners[corner + 4], corners[next + 4], FRUSTUM_COLOR.gamma_multiply(0.7), 1.2);
        view.line(corners[corner], corners[corner + 4], FRUSTUM_COLOR.gamma_multiply(0.7), 1.2);
    }
    let is_canonical = editor.lab.topic == Topic::Projection && editor.lab.morph > 1.95;
    if editor.lab.lens(&editor.viewport.camera) == Lens::Simple && editor.lab.morph > 0.8 {
        view.text(corners[7], FRUSTUM_COLOR, "z = d");
    } else {
        view.text(corners[0], FRUSTUM_COLOR, if is_canonical { "near: (−1, −1, 1)" } else { "near" });
        view.text(corners[6], FRUSTUM_COLOR, if is_canonical { "far: (1, 1, 0)" } else { "far" });
    }
    let reach = outside.observer.camera.distance * outside.observer.camera.tan_half_fov();
    if editor.lab.topic == Topic::Camera {
        if !editor.viewport.camera.orthographic {
            corners[..4]
                .iter()
                .for_each(|&corner| view.line(DVec3::ZERO, corner, FRUSTUM_COLOR.gamma_multiply(0.3), 1.0));
        }
        fixed_axes(&stage, 0.34 * reach);
        orbit(&world, &editor.viewport.camera);
        for (axis, name) in Axis::ALL.into_iter().zip(["side", "up", "look"]) {
            view.arrow(DVec3::ZERO, axis.vector() * 0.18 * reach, rgb(AXIS_COLORS[axis.index()]), name);
        }
        view.dot(DVec3::ZERO, ORIGIN_COLOR, "C");
    } else {
        let axes = stage.within(outside.display_from_axes);
        fixed_axes(&axes, 0.22 * reach);
        straight_lines(&view, corners);
        let probe = editor.posed().worlds()[editor.lab_node()].transform_point3(editor.lab.probe.truncate());
        world.dot(probe, PROBE_COLOR, "probe");
    }
}

/// The arcs of theta and phi around the target.
fn orbit(world: &Pen, camera: &Camera) {
    let pen = world.within(DMat4::from_translation(camera.target));
    let radius = 0.42 * camera.distance;
    let at = |theta: f64, phi: f64| Camera { target: DVec3::ZERO, theta, phi, distance: radius, ..*camera }.position();
    let faint = FRUSTUM_COLOR.gamma_multiply(0.45);
    for end in [at(0.0, 90.0), at(camera.theta, 90.0), at(0.0, 0.0), camera.position() - camera.target] {
        pen.line(DVec3::ZERO, end, faint, 1.0);
    }
    let theta = |share: f64| at(camera.theta * share, 90.0);
    let phi = |share: f64| at(camera.theta, camera.phi * share);
    for (arc, color, name) in [(&theta as &dyn Fn(f64) -> DVec3, WARNING, "θ"), (&phi, ACCENT, "φ")] {
        (0..32).for_each(|step| pen.line(arc(f64::from(step) / 32.0), arc(f64::from(step + 1) / 32.0), color, 2.0));
        pen.text(arc(0.5), color, name);
    }
    pen.dot(DVec3::ZERO, FRUSTUM_COLOR, "T");
}

/// Beads evenly spaced on lines through the frustum. Each bead is warped alone, and they still line up.
fn straight_lines(view: &Pen, corners: [DVec3; 8]) {
    let floor_middle = |a: usize, b: usize| corners[a].midpoint(corners[b]);
    let rail = (floor_middle(0, 1), dvec3(0.0, corners[0].y, corners[4].z));
    for (from, to) in [(corners[1], corners[6]), rail] {
        let bead = |step: i32| from.lerp(to, f64::from(step) / 10.0);
        for step in 0..=10 {
            view.line(bead(step), bead((step + 1).min(10)), WARNING.gamma_multiply(0.7), 1.0);
            view.bead(bead(step), WARNING);
        }
    }
}
