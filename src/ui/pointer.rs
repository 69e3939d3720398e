//! The pointer on the figures: hovering, selecting and dragging.

use egui::{CursorIcon, PointerButton, Pos2, Response, Ui};
use glam::{DVec2, dvec2};

use super::Request;
use super::figures::click_on_figure;
use crate::editor::{Editor, Hover};
use crate::math::Camera;

/// While a clip plays, what is under a still pointer is found again this many times a second.
const PICKS_A_SECOND: f64 = 5.0;

/// All that decides what is under the pointer. Picking a large mesh is too slow to repeat for nothing.
#[derive(PartialEq)]
struct HoverKey {
    pixel: DVec2,
    camera: Camera,
    figure: Option<usize>,
    node: Option<usize>,
    figures_drawn: usize,
    /// Changes with the pose.
    moment: u64,
}

#[derive(Default)]
pub struct Pointer {
    /// From a press on the figure until the button comes up, even if the drag was cancelled.
    is_on_figure: bool,
    hovered_for: Option<HoverKey>,
}

impl Pointer {
    /// False if a drag is left for the camera.
    pub fn act(&mut self, ui: &Ui, viewport: &Response, editor: &mut Editor, requests: &mut Vec<Request>) -> bool {
        let scale = editor.viewport.pixels_per_point;
        let pixel = |place: Pos2| {
            let from_corner = place - viewport.rect.min;
            dvec2(from_corner.x.into(), from_corner.y.into()) * scale
        };
        let modifiers = ui.input(|input| input.modifiers);
        let pressed_at = ui.input(|input| input.pointer.press_origin()).map(pixel);
        let position = ui.input(|input| input.pointer.interact_pos()).map(pixel);

        if super::viewport::fingers_on(ui, viewport).is_some() {
            // The first finger may have landed on the figure a moment before the second.
            if std::mem::take(&mut self.is_on_figure) {
                editor.cancel_drag();
                editor.pose_tool.release();
            }
            return false;
        }
        if viewport.drag_started_by(PointerButton::Primary) && !modifiers.shift && !modifiers.alt {
            self.is_on_figure = pressed_at.is_some_and(|pixel| editor.grab(pixel));
        }
        if self.is_on_figure {
            self.go_on_dragging(ui, editor, position, modifiers.command);
            return true;
        }

        if let Some(pixel) = position
            && viewport.clicked()
        {
            click(ui, viewport, editor, pixel, requests);
        }
        let hovering = if !viewport.dragged() { viewport.hover_pos().map(pixel) } else { None };
        self.hover(editor, hovering);
        if editor.pose_tool.hover.is_some() && editor.poses_by_hand() {
            ui.ctx().set_cursor_icon(CursorIcon::Grab);
        }
        false
    }

    fn go_on_dragging(&mut self, ui: &Ui, editor: &mut Editor, pixel: Option<DVec2>, snaps: bool) {
        if let Some(pixel) = pixel {
            editor.drag_to(pixel, snaps);
        }
        ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        if !ui.input(|input| input.pointer.primary_down()) {
            editor.pose_tool.release();
            self.is_on_figure = false;
            ui.ctx().request_repaint();
        }
    }

    fn hover(&mut self, editor: &mut Editor, pixel: Option<DVec2>) {
        let is_moving = editor.playback.playing;
        let key = pixel.map(|pixel| HoverKey {
            pixel,
            camera: editor.viewport.camera,
            figure: editor.selected_figure(),
            node: editor.selection.node,
            figures_drawn: editor.scene().drawn().len(),
            moment: if is_moving { (editor.playback.time * PICKS_A_SECOND) as u64 } else { editor.posed().version() },
        });
        if key == self.hovered_for {
            return;
        }
        self.hovered_for = key;
        editor.pose_tool.hover = pixel.and_then(|pixel| editor.under(pixel));
        editor.selection.hovered_figure = None;
        if editor.pose_tool.hover.is_none() && editor.document().shows_several() {
            editor.selection.hovered_figure = pixel.and_then(|pixel| editor.figure_under(pixel));
        }
    }
}

/// Among several figures, the first click selects one, and the next selects a node of it.
fn click(ui: &Ui, viewport: &Response, editor: &mut Editor, pixel: DVec2, requests: &mut Vec<Request>) {
    let under = editor.under(pixel);
    if editor.document().shows_several() {
        let figure = if under.is_some() { editor.selected_figure() } else { editor.figure_under(pixel) };
        let is_on_whole_figure = viewport.double_clicked() || ui.input(|input| input.modifiers.command);
        if let Some(index) = figure
            && (figure != editor.selected_figure() || is_on_whole_figure)
        {
            click_on_figure(ui, viewport, editor, index, requests);
            return;
        }
        if figure.is_none() && editor.selection.node.is_none() && !editor.lab.is_open {
            editor.select_figure(None);
            ui.ctx().request_repaint();
        }
    }
    match under {
        Some(Hover::Figure(hit)) => editor.selection.node = Some(hit.node),
        None if !editor.lab.is_open => editor.selection.node = None,
        _ => {}
    }
}
