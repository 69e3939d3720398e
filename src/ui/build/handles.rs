//! The handles in the viewport: the bar that chooses them, the pointer on them, and their look.

use egui::{
    Align2, Color32, CursorIcon, FontId, Key, Painter, PointerButton, Pos2, Rect, Response, Stroke, StrokeKind, Ui,
    vec2,
};
use glam::dvec2;

use super::BuildPanel;
use crate::annotate::{Pen, short_name};
use crate::editor::{Control, Editor, Handle, HandleMode, Target};
use crate::scene::AXIS_COLORS;
use crate::ui::gizmo::paint_control;
use crate::ui::theme::{floating_frame, rgb};
use crate::ui::widgets::{segment, segment_track};
use crate::words::number;

/// Each with its name, its key and what it does.
pub const MODES: [(HandleMode, &str, Key, &str); 4] = [
    (HandleMode::Move, "Move", Key::W, "Arrows that move it on its parent"),
    (HandleMode::Turn, "Turn", Key::E, "Rings that turn it on its parent"),
    (HandleMode::Size, "Size", Key::S, "Knobs that size its shape"),
    (HandleMode::Pose, "Pose", Key::Q, "Drag the figure to set its joints, as in the viewer"),
];

/// In points.
const KNOB_SIZE: f32 = 10.0;
const READOUT_OFFSET: egui::Vec2 = vec2(14.0, -14.0);

pub fn bar(ui: &mut Ui, editor: &mut Editor) {
    if !editor.is_building() {
        return;
    }
    floating_frame(ui).show(ui, |ui| {
        ui.horizontal(|ui| {
            segment_track(ui, |ui| {
                for (mode, name, key, hint) in MODES {
                    let is_on_step = editor.shows_handles() && matches!(editor.build.target, Target::Step(_));
                    let button = segment(ui, editor.build.mode == mode && !is_on_step, name);
                    let button = button.accessible_name(format!("{name} tool"));
                    if button.on_hover_text(format!("{hint} ({})", key.name())).clicked() {
                        editor.build.set_mode(mode);
                        ui.ctx().request_repaint();
                    }
                }
            });
            if editor.shows_handles() {
                ui.add(egui::Label::new(subject(editor)).truncate());
            }
        });
    });
}

/// What the handles are on.
fn subject(editor: &Editor) -> String {
    let Some(node) = editor.selection.node else { return "Select a node".into() };
    let name = short_name(&editor.rig().nodes()[node].name);
    match editor.build.target {
        Target::Node if editor.build.handles().is_empty() && editor.build.mode == HandleMode::Size => {
            format!("{name} has no shape to size")
        }
        Target::Node => name.to_owned(),
        Target::Shape(index) => format!("shape {} of {name}", index + 1),
        Target::Step(index) => format!("step {} of {name}", index + 1),
    }
}

/// True if the pointer is on a handle, and so is neither for the figure nor for the camera.
pub fn take_pointer(ui: &Ui, viewport: &Response, editor: &mut Editor, panel: &mut BuildPanel) -> bool {
    let scale = editor.viewport.pixels_per_point;
    let pixel = |place: Pos2| {
        let from_corner = place - viewport.rect.min;
        dvec2(from_corner.x.into(), from_corner.y.into()) * scale
    };
    let modifiers = ui.input(|input| input.modifiers);
    if viewport.drag_started_by(PointerButton::Primary) && !modifiers.shift && !modifiers.alt {
        panel.is_on_handle =
            ui.input(|input| input.pointer.press_origin()).is_some_and(|at| editor.grab_handle(pixel(at)));
    }
    if panel.is_on_handle {
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            editor.cancel_handle_drag();
        }
        if let Some(place) = ui.input(|input| input.pointer.interact_pos()) {
            editor.drag_handle_to(pixel(place), modifiers.command);
        }
        ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        if !ui.input(|input| input.pointer.primary_down()) {
            editor.build.release();
            panel.is_on_handle = false;
            ui.ctx().request_repaint();
        }
        return true;
    }

    let hovering = if viewport.dragged() { None } else { viewport.hover_pos() };
    editor.build.hovered = hovering.and_then(|place| editor.handle_under(pixel(place)));
    if editor.build.hovered.is_some() {
        editor.pose_tool.hover = None;
        ui.ctx().set_cursor_icon(CursorIcon::Grab);
    }
    editor.build.hovered.is_some()
}

pub fn paint_handles(painter: &Painter, rect: Rect, editor: &Editor) {
    let pen = Pen { painter, rect, clip_from_space: editor.clip_from_world(), background: editor.viewport.background };
    if let Some((handle, value)) = editor.build.dragged() {
        paint(&pen, handle, value, true);
        return;
    }
    if editor.pointed_control().is_some() {
        return;
    }
    for (index, handle) in editor.build.handles().iter().enumerate() {
        paint(&pen, handle, handle.control.value, editor.build.hovered == Some(index));
    }
}

fn paint(pen: &Pen, handle: &Handle, value: f64, is_lit: bool) {
    let control = Control { value, ..handle.control };
    let mark = if control.handle.is_turn { control.point_at(value) } else { control.outline()[1] };
    let Some(place) = pen.place(mark) else { return };
    let own = rgb(AXIS_COLORS[control.axis().index()]);
    if handle.is_knob {
        let color = if is_lit { own.lerp_to_gamma(Color32::WHITE, 0.45) } else { own };
        pen.bold_path(&[control.point_at(value), mark], color, 2.0);
        let knob = Rect::from_center_size(place, egui::Vec2::splat(KNOB_SIZE));
        pen.painter.rect(knob, 1, color, Stroke::new(1.0, Color32::BLACK), StrokeKind::Outside);
    } else {
        if !control.handle.is_turn {
            // An arrow often lies along a limb of its own colour.
            pen.bold_path(&control.outline(), own, 2.0);
        }
        paint_control(pen, &control, is_lit);
    }
    if is_lit {
        let text = format!("{}  {}{}", handle.name, number(value, 4), if control.handle.is_turn { "°" } else { "" });
        let ink = pen.painter.ctx().global_style().visuals.strong_text_color();
        pen.label(place + READOUT_OFFSET, Align2::LEFT_BOTTOM, text, FontId::proportional(14.0), ink);
    }
}
