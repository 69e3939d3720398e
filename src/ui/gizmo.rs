//! Paints the gizmo, the pins and the chain of a drag.

use egui::{Align2, Color32, FontId, Painter, Rect, Stroke, vec2};
use glam::DVec3;

use super::theme::{self, ACCENT, WARNING};
use crate::annotate::Pen;
use crate::annotate::short_name;
use crate::editor::{Control, Editor, Grip, Hover};
use crate::rig::AngleUnit;
use crate::scene::AXIS_COLORS;
use crate::words::number;

/// In points, from a node up to its readout, which clears the gizmo's rings.
const READOUT_HEIGHT: f32 = 76.0;
/// Of a hinge's axis each way, in radii of its ring.
const AXIS_LENGTH: f64 = 1.3;
const SECTOR_OPACITY: f32 = 0.35;

pub fn paint(painter: &Painter, rect: Rect, editor: &Editor) {
    let (clip_from_space, background) = (editor.clip_from_world(), editor.viewport.background);
    let pen = Pen { painter, rect, clip_from_space, background };
    for &node in &editor.pose_tool.pins {
        paint_pin(&pen, editor.posed().worlds()[node].translation);
    }
    match editor.pose_tool.grip() {
        Some(Grip::Point { to, .. }) => paint_chain(&pen, editor, to),
        Some(Grip::Control { control, value, .. }) => {
            paint_control(&pen, &Control { value, ..control }, true);
            readout(&pen, editor, &control, value);
        }
        None => {
            if let Some(control) = editor.pointed_control() {
                paint_axis_and_arc(&pen, &control, editor.rig().joints()[control.handle.joint].rest);
                readout(&pen, editor, &control, control.value);
                return;
            }
            for (index, control) in editor.gizmo().iter().enumerate() {
                let is_lit = editor.pose_tool.hover == Some(Hover::Control(index));
                paint_control(&pen, control, is_lit);
                if is_lit {
                    readout(&pen, editor, control, control.value);
                }
            }
        }
    }
}

/// What a slider does: the joint's axis, its range, and how far it has come from `rest`.
fn paint_axis_and_arc(pen: &Pen, control: &Control, rest: f64) {
    let color = theme::rgb(AXIS_COLORS[control.axis().index()]);
    if control.handle.is_turn {
        let (centre, half_axis) = (control.handle.origin(), AXIS_LENGTH * control.radius * control.handle.direction());
        let travelled = (control.value - rest).clamp(-control.full_turn(), control.full_turn());
        let mut sector = egui::Mesh::default();
        let corners = [centre].into_iter().chain(control.arc(control.value - travelled, control.value));
        for place in corners.map(|point| pen.place(point)).collect::<Option<Vec<_>>>().unwrap_or_default() {
            sector.colored_vertex(place, color.gamma_multiply(SECTOR_OPACITY));
        }
        for corner in 2..sector.vertices.len() as u32 {
            sector.add_triangle(0, corner - 1, corner);
        }
        pen.painter.add(sector);
        pen.arrow(centre - half_axis, centre + half_axis, color, "");
    } else {
        pen.line(control.point_at(rest), control.point_at(control.value), color, 3.0);
    }
    paint_control(pen, control, true);
}

fn paint_pin(pen: &Pen, point: DVec3) {
    let Some(place) = pen.place(point) else { return };
    pen.painter.line_segment([place, place + vec2(7.0, -13.0)], Stroke::new(2.0, Color32::WHITE));
    pen.painter.circle(place + vec2(8.0, -15.0), 5.0, WARNING, Stroke::new(1.0, Color32::BLACK));
}

/// The nodes that a drag moves, and the point that it pulls them toward.
fn paint_chain(pen: &Pen, editor: &Editor, target: DVec3) {
    let Some(node) = editor.selection.node else { return };
    let (chain, length) = editor.chain(node);
    let points: Vec<DVec3> = chain[..length].iter().map(|&link| editor.posed().worlds()[link].translation).collect();
    pen.path(&points, ACCENT, 1.5);
    for point in points {
        pen.dot(point, ACCENT, "");
    }
    if let Some(place) = pen.place(target) {
        pen.painter.circle_stroke(place, 8.0, Stroke::new(2.0, Color32::WHITE));
    }
}

pub(super) fn paint_control(pen: &Pen, control: &Control, is_lit: bool) {
    let own = theme::rgb(AXIS_COLORS[control.axis().index()]);
    let (color, width) = if is_lit { (own.lerp_to_gamma(Color32::WHITE, 0.45), 4.0) } else { (own, 3.0) };
    let (outline, turn) = (control.outline(), control.full_turn());
    if !control.handle.is_turn {
        if let [Some(low), Some(high)] = control.limits
            && is_lit
        {
            pen.line(control.point_at(low), control.point_at(high), own, 1.0);
            pen.bead(control.point_at(low), color);
            pen.bead(control.point_at(high), color);
        }
        // The thick shaft stops short of the arrowhead.
        let (tail, tip) = (outline[0], outline[1]);
        pen.line(tail, tip.lerp(tail, 0.1), color, width);
        pen.arrow(tail, tip, color, "");
        return;
    }
    pen.path(&outline, own.gamma_multiply(0.55), 1.0);
    let allowed = match control.limits {
        [Some(low), Some(high)] if high - low < turn => control.arc(low, high),
        _ => outline,
    };
    pen.bold_path(&allowed, color, width);
    if control.is_joint || is_lit {
        pen.line(control.handle.origin(), control.point_at(control.value), color.gamma_multiply(0.7), 1.0);
        pen.dot(control.point_at(control.value), color, "");
    }
}

/// The joint and its value, above the control.
fn readout(pen: &Pen, editor: &Editor, control: &Control, value: f64) {
    let amount = match (control.handle.is_turn, control.handle.angle_unit) {
        (true, AngleUnit::Degrees) => format!("{}°", number(value, 1)),
        (true, AngleUnit::Radians) => format!("{} rad ({}°)", number(value, 3), number(value.to_degrees(), 1)),
        (false, _) => number(value, 3) + if control.is_joint { "" } else { " m" },
    };
    let name = if control.is_joint {
        short_name(&editor.rig().joints()[control.handle.joint].name)
    } else {
        control.axis().name()
    };
    let Some(place) = pen.place(control.handle.point_at(value, 0.0)) else { return };
    let text = pen.painter.layout_no_wrap(format!("{name}  {amount}"), FontId::proportional(14.0), Color32::WHITE);
    // Near the top, the buttons would cover it.
    let has_room_above = place.y - pen.rect.top() > 2.0 * READOUT_HEIGHT;
    let shift = if has_room_above { -READOUT_HEIGHT } else { READOUT_HEIGHT + text.size().y };
    let rect = Align2::CENTER_BOTTOM.anchor_size(place + vec2(0.0, shift), text.size());
    pen.painter.rect_filled(rect.expand2(vec2(6.0, 3.0)), 4, Color32::from_black_alpha(190));
    pen.painter.galley(rect.min, text, Color32::WHITE);
}
