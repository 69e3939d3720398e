//! The pointer on the figure: hovering, selecting and dragging.

use egui::{CursorIcon, PointerButton, Pos2, Response, Ui};
use glam::{DVec2, dvec2};

use crate::editor::{Editor, Hover, Topic};
use crate::math::Camera;

#[derive(Default)]
pub struct Pointer {
    /// From a press on the figure until the button comes up, even if the drag was cancelled.
    is_on_figure: bool,
    /// What the hover was last found for. Picking a large mesh is too slow to repeat for nothing.
    hovered_for: Option<(DVec2, Camera, Option<usize>, u64)>,
}

impl Pointer {
    /// False if a drag is left for the camera.
    pub fn act(
        &mut self,
        ui: &Ui,
        response: &Response,
        editor: &mut Editor,
        requests: &mut Vec<super::Request>,
    ) -> bool {
        let scale = editor.pixels_per_point;
        let pixel = |place: Pos2| {
            dvec2((place.x - response.rect.left()).into(), (place.y - response.rect.top()).into()) * scale
        };
        let (modifiers, origin, place) =
            ui.input(|input| (input.modifiers, input.pointer.press_origin(), input.pointer.interact_pos()));
        if editor.many().is_some() {
            super::gallery::point(
                ui,
                response,
                editor,
                response.hover_pos().or(response.interact_pointer_pos()).map(pixel),
                requests,
            );
            return false;
        }
        // These topics draw with matrices other than the camera's own.
        let can_pick = !matches!(editor.lab.showing(), Some(Topic::Camera | Topic::Projection));

        if response.drag_started_by(PointerButton::Primary) && !modifiers.shift && !modifiers.alt {
            self.is_on_figure = origin.is_some_and(|origin| editor.grab(pixel(origin)));
        }
        if self.is_on_figure {
            place.into_iter().for_each(|place| editor.drag_to(pixel(place), modifiers.command));
            ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
            if !ui.input(|input| input.pointer.primary_down()) {
                editor.release();
                self.is_on_figure = false;
                ui.ctx().request_repaint();
            }
            return true;
        }
        if let Some(place) = place.filter(|_| response.clicked() && can_pick) {
            match editor.under(pixel(place)) {
                Some(Hover::Figure(hit)) => editor.selection = Some(hit.node),
                None if !editor.lab.is_open => editor.selection = None,
                _ => {}
            }
        }
        let hovering = response.hover_pos().filter(|_| can_pick && !response.dragged()).map(pixel);
        let version =
            if editor.playback.playing { (editor.playback.time * 5.0) as u64 } else { editor.scene().version() };
        let wanted = hovering.map(|pixel| (pixel, editor.camera, editor.selection, version));
        if std::mem::replace(&mut self.hovered_for, wanted) != wanted {
            editor.pose_tool.hover = hovering.and_then(|pixel| editor.under(pixel));
        }
        if editor.pose_tool.hover.is_some() && editor.poses_by_hand() {
            ui.ctx().set_cursor_icon(CursorIcon::Grab);
        }
        false
    }
}
