//! The picture, the mouse on it, and what floats over it.

use egui::emath::GuiRounding;
use egui::{
    Align2, Color32, FontId, Painter, PointerButton, Pos2, Rect, Response, Sense, Stroke, Ui, UiBuilder, WidgetInfo,
    vec2,
};
use glam::{DVec2, DVec3, dvec2};

use super::theme::{self, floating_frame};
use super::{Annotations, Interface, Request, gallery, gizmo, lab, pose_tools};
use crate::editor::{Editor, Observer, OutsideView, Topic};
use crate::math::{Axis, Camera};
use crate::scene::{AXIS_COLORS, Layer};

const DEGREES_A_POINT: f64 = 0.35;

pub fn show(ui: &mut Ui, editor: &mut Editor, interface: &mut Interface) {
    hint(ui, editor, interface);
    interface.warnings.show(ui, editor);
    let whole = ui.available_rect_before_wrap();
    interface.viewport_rect = Some(whole);
    let has_outside = matches!(editor.lab.showing(), Some(Topic::Camera | Topic::Projection));
    let (mut rect, outside_rect) = whole.split_top_bottom_at_fraction(if has_outside { 0.34 } else { 1.0 });
    if has_outside {
        // A wide picture would make a wide frustum, with little room left for the figure in it.
        rect = rect.shrink2(vec2((rect.width() - 1.2 * rect.height()).max(0.0) / 2.0, 0.0));
    }
    let (response, size) = picture(ui, rect, "Viewport", interface.pictures.map(|ids| ids[0]));
    (editor.viewport, editor.pixels_per_point) = (size, ui.pixels_per_point().into());
    editor.update_scene();
    let before = (editor.camera, editor.selection, editor.scene().version());
    if !interface.pointer.act(ui, &response, editor, &mut interface.requests) {
        steer(ui, &response, &mut editor.camera);
    }
    editor.zoom(zoom_factor(ui, &response));
    editor.refresh();
    if (editor.camera, editor.selection, editor.scene().version()) != before {
        // The sliders are drawn already.
        ui.ctx().request_repaint();
    }

    let (rect, painter) = (response.rect, ui.painter_at(rect));
    if let Some(many) = editor.many() {
        gallery::paint_labels(
            &painter,
            rect,
            many,
            &editor.view(),
            editor.background,
            editor.layers.has(Layer::Labels),
        );
    } else {
        Annotations::of(editor).paint(&painter, rect);
        lab::paint_marks(&painter, rect, editor);
        gizmo::paint(&painter, rect, editor);
    }
    interface.shows_times.then(|| interface.times.paint(&painter, rect));
    interface.outside = if has_outside { outside(ui, outside_rect, editor, interface) } else { None };
    if !has_outside {
        triad(&painter, rect.left_bottom() + vec2(42.0, -42.0), editor.view_from_world());
        bars(ui, rect, editor, &mut interface.requests);
    }
    if ui.input(|input| !input.raw.hovered_files.is_empty()) {
        painter.rect_filled(rect, 0, Color32::from_black_alpha(140));
        painter.text(rect.center(), Align2::CENTER_CENTER, "Drop to open", FontId::proportional(22.0), Color32::WHITE);
    }
}

/// Shows a texture that the app will draw into, and gives its size in pixels.
fn picture(ui: &mut Ui, rect: Rect, name: &str, texture: Option<egui::TextureId>) -> (Response, DVec2) {
    let rect = rect.round_to_pixels(ui.pixels_per_point());
    // Half of a side panel's grip lies over the picture, which must not take its drags.
    let (clip, grip) = (ui.clip_rect(), ui.style().interaction.resize_grab_radius_side);
    ui.shrink_clip_rect(rect.shrink2(vec2(grip, 0.0)));
    let response = ui.allocate_rect(rect, Sense::click_and_drag());
    ui.set_clip_rect(clip);
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Image, true, name));
    if let Some(texture) = texture {
        ui.painter().image(texture, rect, Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0)), Color32::WHITE);
    }
    let pixels = (rect.size() * ui.pixels_per_point()).round().max(egui::Vec2::splat(1.0));
    (response, dvec2(pixels.x.into(), pixels.y.into()))
}

fn outside(ui: &mut Ui, rect: Rect, editor: &mut Editor, interface: &Interface) -> Option<OutsideView> {
    let (response, size) = picture(ui, rect, "Outside view", interface.pictures.map(|ids| ids[1]));
    let lab = &mut editor.lab;
    let observer = if lab.topic == Topic::Camera { &mut lab.camera_observer } else { &mut lab.projection_observer };
    let mut camera = Camera { theta: observer.theta, phi: observer.phi, ..Camera::default() };
    steer(ui, &response, &mut camera);
    *observer = Observer {
        theta: camera.theta,
        phi: camera.phi,
        zoom: (observer.zoom * zoom_factor(ui, &response)).clamp(0.3, 8.0),
    };

    let (outside, painter) = (editor.outside(size)?, ui.painter_at(rect));
    lab::paint_outside(&painter, response.rect, editor, &outside);
    painter.hline(rect.x_range(), rect.top() + 0.5, ui.visuals().widgets.noninteractive.bg_stroke);
    let (font, color) = (FontId::proportional(12.0), ui.visuals().weak_text_color());
    painter.text(
        rect.left_top() + vec2(8.0, 6.0),
        Align2::LEFT_TOP,
        "From outside. Above is what the camera sees.",
        font,
        color,
    );
    Some(outside)
}

/// What to try with an example.
fn hint(ui: &mut Ui, editor: &Editor, interface: &mut Interface) {
    let Some(example) =
        editor.lesson().filter(|_| editor.many().is_none() && interface.hint_dismissed != Some(editor.opening()))
    else {
        return;
    };
    egui::Panel::top("hint").resizable(false).frame(theme::panel_frame(ui)).show(ui, |ui| {
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Min), |ui| {
            if ui.add(egui::Button::new("×").frame_when_inactive(false)).accessible_name("Hide the hint").clicked() {
                interface.hint_dismissed = Some(editor.opening());
            }
            ui.vertical(|ui| ui.label(example.hint()));
        });
    });
}

/// Orbits and pans.
fn steer(ui: &Ui, response: &Response, camera: &mut Camera) {
    let drag = dvec2(response.drag_delta().x.into(), response.drag_delta().y.into());
    if drag == DVec2::ZERO {
        return;
    }
    if response.dragged_by(PointerButton::Primary) && !ui.input(|input| input.modifiers.shift) {
        camera.orbit(-drag.x * DEGREES_A_POINT, -drag.y * DEGREES_A_POINT);
    } else {
        camera.pan(drag / f64::from(response.rect.height().max(1.0)));
    }
}

fn zoom_factor(ui: &Ui, response: &Response) -> f64 {
    let factor = ui.input(|input| input.zoom_delta() * (0.003 * input.smooth_scroll_delta().y).exp());
    if response.hovered() { factor.into() } else { 1.0 }
}

/// The world's axes.
fn triad(painter: &Painter, centre: Pos2, view: glam::DMat4) {
    let mut axes: [(Axis, DVec3); 3] = Axis::ALL.map(|axis| (axis, view.transform_vector3(axis.vector())));
    axes.sort_by(|a, b| b.1.z.total_cmp(&a.1.z));
    for (axis, direction) in axes {
        let (tip, color) =
            (centre + 25.0 * vec2(direction.x as f32, -direction.y as f32), theme::rgb(AXIS_COLORS[axis.index()]));
        painter.line_segment([centre, tip], Stroke::new(1.5, color));
        painter.circle_filled(tip, 7.5, color);
        painter.text(tip, Align2::CENTER_CENTER, axis.name().to_uppercase(), FontId::monospace(10.0), Color32::BLACK);
    }
}

fn bars(ui: &mut Ui, viewport: Rect, editor: &mut Editor, requests: &mut Vec<Request>) {
    let mut ui = ui.new_child(UiBuilder::new().max_rect(viewport.shrink(8.0)));
    ui.set_clip_rect(viewport);
    floating_frame(&ui).show(&mut ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for layer in Layer::ALL {
                if editor.offers_layer(layer) && ui.selectable_label(editor.layers.has(layer), layer.name()).clicked() {
                    editor.layers.toggle(layer);
                    ui.ctx().request_repaint();
                }
            }
        });
        if editor.layers.has(Layer::Weights) {
            let is_chosen = editor.selection.is_some();
            ui.weak(if is_chosen { "Weight: blue 0, red ½, yellow 1" } else { "Select a bone to see its weights" });
        }
    });
    gallery::bar(&mut ui, editor, requests);
    // At the foot, beside the triad, it covers no figure's head. It wraps upward, by its height in the last frame.
    let id = ui.scope_id().with("tool bar height");
    let height = ui.data(|data| data.get_temp(id)).unwrap_or(0.0);
    let foot = Rect::from_min_max(
        viewport.left_bottom() + vec2(84.0, -8.0 - height),
        viewport.right_bottom() - vec2(8.0, 8.0),
    );
    let mut bar = ui.new_child(UiBuilder::new().max_rect(foot));
    pose_tools::bar(&mut bar, editor);
    let drawn = bar.min_rect().height();
    if (drawn - height).abs() > 0.5 {
        ui.data_mut(|data| data.insert_temp(id, drawn));
        ui.ctx().request_repaint();
    }
}
