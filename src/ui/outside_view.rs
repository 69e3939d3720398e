//! The viewport while the lab looks at the camera from outside, with the camera's own picture in its corner.

use egui::{Align2, FontId, Rect, Stroke, StrokeKind, Ui, vec2};

use super::Interface;
use super::viewport::{annotate, paint_picture, picture_area, steer, zoom_factor};
use crate::annotate::palette::ink_and_paper;
use crate::editor::Editor;
use crate::lab::{Topic, inset_size};
use crate::math::Camera;

const OBSERVER_ZOOMS: (f64, f64) = (0.3, 8.0);
/// In points.
const INSET_MARGIN: f32 = 8.0;

pub fn show(ui: &mut Ui, rect: Rect, editor: &mut Editor, interface: &mut Interface) {
    // The camera keeps the whole viewport's size, as on every other tab, so its projection is the same on all.
    let (outer, size) = picture_area(ui, rect, "Outside view");
    editor.viewport.size = size;
    let points = inset_size(size).as_vec2() / ui.pixels_per_point();
    let corner = outer.rect.min + vec2(INSET_MARGIN, INSET_MARGIN);
    let (inset, _) = picture_area(ui, Rect::from_min_size(corner, vec2(points.x, points.y)), "Viewport");

    let camera_before = editor.viewport.camera;
    steer(ui, &inset, &mut editor.viewport.camera);
    editor.viewport.zoom(zoom_factor(ui, &inset));
    steer_observer(ui, &outer, editor);
    editor.refresh();
    if editor.viewport.camera != camera_before {
        // The panels are drawn already.
        ui.ctx().request_repaint();
    }

    let (painter, background) = (ui.painter_at(rect), editor.viewport.background);
    interface.outside = editor.lab.outside_view(&editor.view(), size);
    if let Some(outside) = &interface.outside {
        paint_picture(ui, outer.rect, interface.pictures.map(|ids| ids[1]));
        // The window puts its pictures under all that is painted, so the marks must keep off the inset themselves.
        let (beside, below) = (rect.with_min_x(inset.rect.right()), rect.with_min_y(inset.rect.bottom()));
        for part in [beside, below.with_max_x(inset.rect.right())] {
            editor.lab_scene().paint_outside(&ui.painter_at(part), outer.rect, background, outside);
        }
    }
    paint_picture(ui, inset.rect, interface.pictures.map(|ids| ids[0]));
    annotate(&ui.painter_at(inset.rect), inset.rect, editor);
    let ink = ink_and_paper(background).0.gamma_multiply(0.75);
    painter.rect_stroke(inset.rect, 0, Stroke::new(1.0, ink), StrokeKind::Outside);
    let caption_place = inset.rect.right_top() + vec2(INSET_MARGIN, 0.0);
    let caption = "What the camera sees.\nDrag here to move it.";
    painter.text(caption_place, Align2::LEFT_TOP, caption, FontId::proportional(12.0), ink);
}

fn steer_observer(ui: &Ui, response: &egui::Response, editor: &mut Editor) {
    let lab = &mut editor.lab;
    let observer = if lab.topic == Topic::Camera { &mut lab.camera_observer } else { &mut lab.projection_observer };
    let mut camera = Camera { theta: observer.theta, phi: observer.phi, ..Camera::default() };
    steer(ui, response, &mut camera);
    observer.theta = camera.theta;
    observer.phi = camera.phi;
    observer.zoom = (observer.zoom * zoom_factor(ui, response)).clamp(OBSERVER_ZOOMS.0, OBSERVER_ZOOMS.1);
}
