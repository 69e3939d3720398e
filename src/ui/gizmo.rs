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

pub fn paint(painter: &Painter, rect: Rect, editor: &Editor) {
    let pen =
        Pen { painter, rect, clip_from_space: editor.view().clip_from_world(), background: editor.viewport.background };
    let origin = |node: &usize| editor.posed().worlds()[*node].translation;
    for place in editor.pose_tool.pins.iter().filter_map(|node| pen.place(origin(node))) {
        painter.line_segment([place, place + vec2(7.0, -13.0)], Stroke::new(2.0, Color32::WHITE));
        painter.circle(place + vec2(8.0, -15.0), 5.0, WARNING, Stroke::new(1.0, Color32::BLACK));
    }
    match editor.pose_tool.grip() {
        Some(Grip::Point { to, .. }) => {
            let (chain, length) = editor.selection.node.map(|node| editor.chain(node)).unwrap_or_default();
            let links: Vec<DVec3> = chain[..length].iter().map(origin).collect();
            pen.path(&links, ACCENT, 1.5);
            links.iter().for_each(|&link| pen.dot(link, ACCENT, ""));
            pen.place(to)
                .into_iter()
                .for_each(|place| _ = painter.circle_stroke(place, 8.0, Stroke::new(2.0, Color32::WHITE)));
        }
        Some(Grip::Control { control, value, .. }) => {
            paint_control(&pen, &Control { value, ..control }, true);
            readout(&pen, editor, &control, value);
        }
        None => {
            for (index, control) in editor.gizmo().iter().enumerate() {
                let is_lit = editor.pose_tool.hover == Some(Hover::Control(index));
                paint_control(&pen, control, is_lit);
                is_lit.then(|| readout(&pen, editor, control, control.value));
            }
        }
    }
}

fn paint_control(pen: &Pen, control: &Control, is_lit: bool) {
    let own = theme::rgb(AXIS_COLORS[control.axis().index()]);
    let (color, width) = if is_lit { (own.lerp_to_gamma(Color32::WHITE, 0.45), 4.0) } else { (own, 3.0) };
    let (outline, turn) = (control.outline(), control.full_turn());
    if !control.handle.is_turn {
        if let ([Some(low), Some(high)], true) = (control.limits, is_lit) {
            pen.line(control.point_at(low), control.point_at(high), own, 1.0);
            [low, high].into_iter().for_each(|end| pen.bead(control.point_at(end), color));
        }
        pen.line(outline[0], outline[1].lerp(outline[0], 0.1), color, width);
        return pen.arrow(outline[0], outline[1], color, "");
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
    let rect = Align2::CENTER_BOTTOM.anchor_size(place - vec2(0.0, 76.0), text.size());
    pen.painter.rect_filled(rect.expand2(vec2(6.0, 3.0)), 4, Color32::from_black_alpha(190));
    pen.painter.galley(rect.min, text, Color32::WHITE);
}
