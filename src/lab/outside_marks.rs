//! What the lab paints over the view from outside: the frustum, the camera's axes and its orbit.

use egui::{Color32, Painter, Rect};
use glam::{DMat4, DVec3, dvec3};

use super::marks::fixed_axes;
use super::{FRUSTUM_COLOR, LabScene, ORIGIN_COLOR, OutsideView, PROBE_COLOR, Topic};
use crate::annotate::Pen;
use crate::annotate::palette::{ACCENT, WARNING, rgb};
use crate::math::{Camera, Convention, Lens};
use crate::scene::{AXIS_COLORS, Background};

/// As shares of half the view's height: the fixed axes of each topic, and the camera's own.
const AXES_OF_WORLD: f64 = 0.3;
const AXES_OF_VIEW_SPACE: f64 = 0.2;
const AXES_OF_CAMERA: f64 = 0.16;
/// As a share of the camera's distance.
const ORBIT_RADIUS: f64 = 0.42;
const ARC_SEGMENTS: u32 = 32;
const BEADS: u32 = 10;
/// How far the frustum must have been warped to be labelled as canonical.
const MORPH_WHEN_CANONICAL: f64 = 1.95;
/// Under the simple lens, the near and far planes have all but met by this stage, so their names would clash.
const MORPH_WHEN_FLAT: f64 = 0.8;

impl LabScene<'_> {
    pub(crate) fn paint_outside(&self, painter: &Painter, rect: Rect, background: Background, outside: &OutsideView) {
        let display = Pen { painter, rect, clip_from_space: outside.observer.clip_from_world(), background };
        let view = display.within(outside.display_from_view);
        let world = display.within(outside.display_from_world);
        let (camera, observer) = (&outside.view.camera, &outside.observer);
        self.paint_frustum(&view, outside);

        let aspect = observer.size.x / observer.size.y;
        let half_side = observer.camera.distance * observer.camera.tan_half_fov() * aspect.min(1.0);
        if self.lab.topic == Topic::Camera {
            camera_parts(&view, outside, self.lab.convention, AXES_OF_CAMERA * half_side);
            fixed_axes(&display, AXES_OF_WORLD * half_side);
            orbit(&world, camera);
        } else {
            fixed_axes(&display.within(outside.display_from_axes), AXES_OF_VIEW_SPACE * half_side);
            parallel_lines(&view, outside.frustum);
            world.dot(self.probe_point(), PROBE_COLOR, "probe");
        }
    }

    fn paint_frustum(&self, pen: &Pen, outside: &OutsideView) {
        let (near, far) = outside.frustum.split_at(4);
        let faint = FRUSTUM_COLOR.gamma_multiply(0.7);
        for corner in 0..4 {
            let next = (corner + 1) % 4;
            pen.line(near[corner], near[next], FRUSTUM_COLOR, 1.8);
            pen.line(far[corner], far[next], faint, 1.2);
            pen.line(near[corner], far[corner], faint, 1.2);
        }
        let (lab, view) = (self.lab, &outside.view);
        if lab.lens(&view.camera) == Lens::Simple {
            let share = (lab.for_lens(view).camera.distance - view.near) / (view.far - view.near);
            let plane = [0, 1, 2, 3, 0].map(|corner| near[corner].lerp(far[corner], share));
            pen.path(&plane, ACCENT, 1.8);
            pen.text(plane[3], ACCENT, "d");
            if lab.morph > MORPH_WHEN_FLAT {
                return;
            }
        }
        let is_canonical = lab.topic == Topic::Projection && lab.morph > MORPH_WHEN_CANONICAL;
        let [near_name, far_name] = match lab.convention {
            _ if !is_canonical => ["near", "far"],
            Convention::Skelview => ["near: (−1, −1, 1)", "far: (1, 1, 0)"],
            Convention::OpenGl => ["near: (−1, −1, −1)", "far: (1, 1, 1)"],
        };
        pen.text(near[0], FRUSTUM_COLOR, near_name);
        pen.text(far[2], FRUSTUM_COLOR, far_name);
    }
}

/// Its position, its three axes, and the lines from it to the near plane.
fn camera_parts(view: &Pen, outside: &OutsideView, convention: Convention, axis_length: f64) {
    if !outside.view.camera.orthographic {
        for &corner in &outside.frustum[..4] {
            view.line(DVec3::ZERO, corner, FRUSTUM_COLOR.gamma_multiply(0.3), 1.0);
        }
    }
    let own = view.within(convention.view_from_native());
    let third = if convention == Convention::OpenGl { "back" } else { "look" };
    for (index, name) in ["side", "up", third].into_iter().enumerate() {
        own.arrow(DVec3::ZERO, DVec3::AXES[index] * axis_length, rgb(AXIS_COLORS[index]), name);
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
    pen.dot(DVec3::ZERO, FRUSTUM_COLOR, "target");
}

/// `point` takes a share of the arc, from 0 to 1.
fn labelled_arc(pen: &Pen, point: impl Fn(f64) -> DVec3, color: Color32, name: &str) {
    let end = |step: u32| point(f64::from(step) / f64::from(ARC_SEGMENTS));
    for step in 0..ARC_SEGMENTS {
        pen.line(end(step), end(step + 1), color, 2.0);
    }
    pen.text(point(0.5), color, name);
}

/// Two rails along the line of sight, with evenly spaced beads. Each bead is warped alone: they stay in line, but the
/// rails converge and the beads bunch up.
fn parallel_lines(view: &Pen, corners: [DVec3; 8]) {
    for from in [corners[0], corners[1]] {
        let to = dvec3(from.x, from.y, corners[4].z);
        let bead = |step: u32| from.lerp(to, f64::from(step) / f64::from(BEADS));
        for step in 0..=BEADS {
            view.line(bead(step), bead((step + 1).min(BEADS)), WARNING.gamma_multiply(0.7), 1.0);
            view.bead(bead(step), WARNING);
        }
    }
}
