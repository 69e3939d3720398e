//! What the lab paints over the camera's own picture.

use egui::{Align2, Color32, Pos2, vec2};
use glam::{DVec3, DVec4};

use super::grid::round_length;
use super::{GridMap, LabScene, Topic};
use crate::annotate::Pen;
use crate::annotate::palette::{ACCENT, WARNING, rgb};
use crate::math::{Axis, View};
use crate::scene::AXIS_COLORS;
use crate::words::number;

pub const PROBE_COLOR: Color32 = Color32::from_rgb(255, 130, 215);
pub const FRUSTUM_COLOR: Color32 = Color32::from_rgb(200, 205, 215);
pub const ORIGIN_COLOR: Color32 = Color32::from_rgb(236, 226, 190);
/// For each [`GridMap`].
pub const GRID_COLORS: [Color32; 2] = [ACCENT, WARNING];

/// The fixed axes beside the ghost, as a share of the figure's size.
const AXES_IN_READINGS: f64 = 0.3;
/// The numbers on an axis are at most this share of half the picture's height apart.
const LARGEST_TICK_SPACING: f64 = 0.55;
const TICKS_EACH_WAY: i32 = 20;
/// In points: how near two numbers may be, and how far an axis's name is from the picture's edge.
const LEAST_NUMBER_GAP: f32 = 26.0;
const NAME_FROM_EDGE: f32 = 56.0;
/// Along each of the parallel lines, one vector apart.
const BEADS_ON_A_PARALLEL: i32 = 24;

impl LabScene<'_> {
    /// `pen` draws in the world.
    pub(crate) fn paint(&self, pen: &Pen, view: &View) {
        let Some(topic) = self.lab.showing() else { return };
        let has_numbers = self.lab.numbers_axes && topic.is_about_model();
        if has_numbers {
            self.paint_numbered_axes(pen, view);
        }
        match topic {
            Topic::Readings if !has_numbers => {
                let length = AXES_IN_READINGS * self.posed().size() / self.posed().unit();
                fixed_axes(&pen.within(self.world_from_axes().into()), length);
            }
            Topic::Grid => self.paint_grid(pen),
            Topic::Probe if self.lab.probe.w == 0.0 => self.paint_vector(pen),
            Topic::Probe | Topic::Projection => pen.dot(self.probe_point(), PROBE_COLOR, "probe"),
            Topic::Gpu => {
                if let Some(trace) = self.trace_vertex(view) {
                    pen.dot(trace.world.as_dvec3(), PROBE_COLOR, "vertex");
                }
            }
            Topic::Product | Topic::Readings | Topic::Stack | Topic::Camera => {}
        }
    }

    /// The probe as a point of the world. For a vector, that is its tip.
    pub fn probe_point(&self) -> DVec3 {
        self.world().transform_point3(self.lab.probe.truncate())
    }

    fn paint_numbered_axes(&self, world: &Pen, view: &View) {
        let (axes, camera) = (self.world_from_axes(), &view.camera);
        let pen = world.within(axes.into());
        let half_height = camera.distance * camera.tan_half_fov() / axes.x_axis.length();
        let spacing = round_length(LARGEST_TICK_SPACING * half_height);
        let target = axes.inverse().transform_point3(camera.target);
        for axis in [Axis::X, Axis::Y] {
            numbered_axis(&pen, axis, spacing, (target[axis.index()] / spacing).round());
        }
    }

    fn paint_grid(&self, pen: &Pen) {
        let (grid, map) = (self.grid(), self.lab.grid_map);
        let color = GRID_COLORS[map as usize];
        for line in grid.lines(map) {
            pen.path(&line, color.gamma_multiply(0.8), 1.2);
        }
        let [start, middle, end] = grid.edge(map);
        if map == GridMap::Twist {
            pen.line(start, end, FRUSTUM_COLOR, 1.0);
        }
        for (point, name) in [(start, "A"), (middle, "M"), (end, "B")] {
            pen.dot(point, color, name);
        }
    }

    /// The vector, four lines that run along it, and the points at infinity where they meet.
    fn paint_vector(&self, world: &Pen) {
        let pen = world.within(self.world().into());
        let vector = self.lab.probe.truncate();
        let Some(along) = vector.try_normalize() else { return };
        let side = along.cross(DVec3::Z).try_normalize().unwrap_or(DVec3::X) * vector.length();
        let up = side.cross(along);
        let ends = [self.lab.probe, -self.lab.probe];
        for start in [-side / 2.0, side / 2.0, up - side / 2.0, up + side / 2.0] {
            for end in ends {
                pen.ray(start, end.truncate(), PROBE_COLOR.gamma_multiply(0.6), 1.2);
            }
            for step in -BEADS_ON_A_PARALLEL..=BEADS_ON_A_PARALLEL {
                pen.bead(start + vector * f64::from(step), PROBE_COLOR);
            }
        }
        pen.arrow(DVec3::ZERO, vector, PROBE_COLOR, "probe");
        for place in ends.into_iter().filter_map(|end: DVec4| pen.project(end)) {
            pen.dot_at(place, PROBE_COLOR, "");
            pen.write(place - vec2(0.0, 8.0), Align2::CENTER_BOTTOM, PROBE_COLOR, "vanishing point");
        }
    }
}

/// The ticks are `spacing` apart, around the one that is `middle` ticks from the origin.
fn numbered_axis(pen: &Pen, axis: Axis, spacing: f64, middle: f64) {
    let color = rgb(AXIS_COLORS[axis.index()]);
    pen.ray(DVec3::ZERO, -axis.vector(), color.gamma_multiply(0.5), 1.2);
    if let Some([from, to]) = pen.ray(DVec3::ZERO, axis.vector(), color.gamma_multiply(0.8), 1.2) {
        let inward = (from - to).normalized();
        let back = if axis == Axis::Y { NAME_FROM_EDGE } else { LEAST_NUMBER_GAP / 2.0 };
        pen.write(to + inward * back + vec2(4.0, -3.0), Align2::LEFT_BOTTOM, color, axis.name());
    }
    let mut last_number: Option<Pos2> = None;
    for tick in -TICKS_EACH_WAY..=TICKS_EACH_WAY {
        let value = (middle + f64::from(tick)) * spacing;
        let Some(place) = pen.place(axis.vector() * value) else { continue };
        let is_crowded = last_number.is_some_and(|last| last.distance(place) < LEAST_NUMBER_GAP);
        if is_crowded || (value == 0.0 && axis == Axis::Y) {
            continue;
        }
        last_number = Some(place);
        pen.bead(axis.vector() * value, color);
        let (offset, anchor) = match axis {
            Axis::X if value == 0.0 => (vec2(-4.0, 3.0), Align2::RIGHT_TOP),
            Axis::X => (vec2(0.0, 3.0), Align2::CENTER_TOP),
            _ => (vec2(-6.0, 0.0), Align2::RIGHT_CENTER),
        };
        pen.write(place + offset, anchor, color, &number(value, 6));
    }
}

pub(super) fn fixed_axes(pen: &Pen, length: f64) {
    for axis in Axis::ALL {
        let color = rgb(AXIS_COLORS[axis.index()]).gamma_multiply(0.75);
        pen.arrow(DVec3::ZERO, axis.vector() * length, color, axis.name());
    }
}
