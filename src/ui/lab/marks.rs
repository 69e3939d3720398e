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

/// The fixed axes beside the ghost, as a share of the figure's size.
const AXES_IN_READINGS: f64 = 0.3;
/// As shares of half the second view's height: the fixed axes of each topic, and the camera's own.
const AXES_OF_WORLD: f64 = 0.34;
const AXES_OF_VIEW_SPACE: f64 = 0.22;
const AXES_OF_CAMERA: f64 = 0.18;
/// As a share of the camera's distance.
const ORBIT_RADIUS: f64 = 0.42;
const ARC_SEGMENTS: u32 = 32;
const BEADS: u32 = 10;
/// How far the frustum must have been warped to be labelled as flat, under the simple lens, or as canonical.
const MORPH_WHEN_FLAT: f64 = 0.8;
const MORPH_WHEN_CANONICAL: f64 = 1.95;

/// Over the camera's own picture.
pub fn paint_marks(painter: &Painter, rect: Rect, editor: &Editor) {
    let pen = Pen { painter, rect, clip_from_space: editor.clip_from_world(), background: editor.viewport.background };
    let world = editor.posed().worlds()[editor.lab_node()];
    let probe = editor.lab.probe.truncate();
    match editor.lab.showing() {
        Some(Topic::Readings) => {
            let length = AXES_IN_READINGS * editor.posed().size() / editor.posed().unit();
            fixed_axes(&pen.within(editor.posed().world_from_file().into()), length);
        }
        Some(Topic::Probe) if editor.lab.probe.w == 0.0 => {
            pen.arrow(world.translation, world.transform_point3(probe), PROBE_COLOR, "probe");
            let direction = world.transform_vector3(probe).extend(0.0);
            for end in [direction, -direction] {
                if let Some(place) = pen.project(end) {
                    pen.dot_at(place, PROBE_COLOR.gamma_multiply(0.6), "vanishing point");
                }
            }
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
    let display = Pen {
        painter,
        rect,
        clip_from_space: outside.observer.clip_from_world(),
        background: editor.viewport.background,
    };
    let view = display.within(outside.display_from_view);
    let world = display.within(outside.display_from_world);
    frustum(&view, editor, outside.frustum);

    let half_height = outside.observer.camera.distance * outside.observer.camera.tan_half_fov();
    if editor.lab.topic == Topic::Camera {
        camera_parts(&view, &editor.viewport.camera, outside.frustum, AXES_OF_CAMERA * half_height);
        fixed_axes(&display, AXES_OF_WORLD * half_height);
        orbit(&world, &editor.viewport.camera);
    } else {
        fixed_axes(&display.within(outside.display_from_axes), AXES_OF_VIEW_SPACE * half_height);
        straight_lines(&view, outside.frustum);
        let probe = editor.posed().worlds()[editor.lab_node()].transform_point3(editor.lab.probe.truncate());
        world.dot(probe, PROBE_COLOR, "probe");
    }
}

fn frustum(view: &Pen, editor: &Editor, corners: [DVec3; 8]) {
    let (near, far) = corners.split_at(4);
    let faint = FRUSTUM_COLOR.gamma_multiply(0.7);
    for corner in 0..4 {
        let next = (corner + 1) % 4;
        view.line(near[corner], near[next], FRUSTUM_COLOR, 1.8);
        view.line(far[corner], far[next], faint, 1.2);
        view.line(near[corner], far[corner], faint, 1.2);
    }
    let lab = &editor.lab;
    if lab.lens(&editor.viewport.camera) == Lens::Simple && lab.morph > MORPH_WHEN_FLAT {
        view.text(far[3], FRUSTUM_COLOR, "z = d");
        return;
    }
    let is_canonical = lab.topic == Topic::Projection && lab.morph > MORPH_WHEN_CANONICAL;
    view.text(near[0], FRUSTUM_COLOR, if is_canonical { "near: (−1, −1, 1)" } else { "near" });
    view.text(far[2], FRUSTUM_COLOR, if is_canonical { "far: (1, 1, 0)" } else { "far" });
}

/// Its position, its three axes, and the lines from it to the near plane.
fn camera_parts(view: &Pen, camera: &Camera, corners: [DVec3; 8], axis_length: f64) {
    if !camera.orthographic {
        for &corner in &corners[..4] {
            view.line(DVec3::ZERO, corner, FRUSTUM_COLOR.gamma_multiply(0.3), 1.0);
        }
    }
    for (axis, name) in Axis::ALL.into_iter().zip(["side", "up", "look"]) {
        view.arrow(DVec3::ZERO, axis.vector() * axis_length, rgb(AXIS_COLORS[axis.index()]), name);
    }
    view.dot(DVec3::ZERO, ORIGIN_COLOR, "C");
}

/// The arcs of theta and phi around the target.
fn orbit(world: &Pen, camera: &Camera) {
    let pen = world.within(DMat4::from_translation(camera.target));
    let radius = ORBIT_RADIUS * camera.distance;
    let at = |theta: f64, phi: f64| Camera { target: DVec3::ZERO, theta, phi, distance: radius, ..*camera }.position();
    let faint = FRUSTUM_COLOR.gamma_multiply(0.45);
    for end in [at(0.0, 90.0), at(camera.theta, 90.0), at(0.0, 0.0), camera.position() - camera.target] {
        pen.line(DVec3::ZERO, end, faint, 1.0);
    }
    labelled_arc(&pen, |share| at(camera.theta * share, 90.0), WARNING, "θ");
    labelled_arc(&pen, |share| at(camera.theta, camera.phi * share), ACCENT, "φ");
    pen.dot(DVec3::ZERO, FRUSTUM_COLOR, "T");
}

/// `point` takes a share of the arc, from 0 to 1.
fn labelled_arc(pen: &Pen, point: impl Fn(f64) -> DVec3, color: Color32, name: &str) {
    let end = |step: u32| point(f64::from(step) / f64::from(ARC_SEGMENTS));
    for step in 0..ARC_SEGMENTS {
        pen.line(end(step), end(step + 1), color, 2.0);
    }
    pen.text(point(0.5), color, name);
}

/// Beads evenly spaced on lines through the frustum. Each bead is warped alone, and they still line up.
fn straight_lines(view: &Pen, corners: [DVec3; 8]) {
    let diagonal = (corners[1], corners[6]);
    let level_rail = (corners[0].midpoint(corners[1]), dvec3(0.0, corners[0].y, corners[4].z));
    for (from, to) in [diagonal, level_rail] {
        let bead = |step: u32| from.lerp(to, f64::from(step) / f64::from(BEADS));
        for step in 0..=BEADS {
            view.line(bead(step), bead((step + 1).min(BEADS)), WARNING.gamma_multiply(0.7), 1.0);
            view.bead(bead(step), WARNING);
        }
    }
}
