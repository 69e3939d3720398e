//! The picture, the mouse on it, and what floats over it.

use egui::PopupCloseBehavior;
use egui::containers::menu::{MenuButton, MenuConfig};
use egui::emath::GuiRounding;
use egui::{
    Align2, Color32, FontId, Painter, PointerButton, Pos2, Rect, Response, Sense, Ui, UiBuilder, WidgetInfo, vec2,
};
use glam::{DVec2, dvec2};

use super::theme::{self, floating_frame};
use super::{Interface, Request, build, figures, gizmo, outside_view, pose_tools, triad};
use crate::annotate::Annotations;
use crate::editor::Editor;
use crate::math::Camera;
use crate::scene::Layer;

const DEGREES_A_POINT: f64 = 0.35;
/// The wheel zooms by e to this power for each point.
const ZOOM_A_POINT: f32 = 0.003;
/// In points.
const TRIAD_FROM_CORNER: f32 = 42.0;
const BAR_MARGIN: f32 = 8.0;
/// In a narrower viewport, the layers are in a menu.
const ROOM_FOR_LAYERS: f32 = 280.0;
/// So they are on a phone, or in a low viewport, unless they fit in one row.
const PHONE_WIDTH: f32 = 450.0;
const LOW_VIEWPORT: f32 = 540.0;
const ROOM_FOR_ONE_ROW: f32 = 640.0;
const BAR_HEIGHT: f32 = 34.0;

pub fn show(ui: &mut Ui, editor: &mut Editor, interface: &mut Interface) {
    hint(ui, editor, interface);
    interface.warnings.show(ui, editor);
    let rect = ui.available_rect_before_wrap();
    interface.viewport_rect = Some(rect);
    editor.viewport.pixels_per_point = ui.pixels_per_point().into();
    if editor.lab.has_outside_view() {
        outside_view::show(ui, rect, editor, interface);
    } else {
        camera_view(ui, rect, editor, interface);
    }

    let painter = ui.painter_at(rect);
    if interface.shows_times {
        interface.times.paint(&painter, rect, &interface.graphics.adapter);
    }
    if ui.input(|input| !input.raw.hovered_files.is_empty()) {
        let text = if ui.input(|input| input.modifiers.command) { "Drop to add to the scene" } else { "Drop to open" };
        painter.rect_filled(rect, 0, Color32::from_black_alpha(140));
        painter.text(rect.center(), Align2::CENTER_CENTER, text, FontId::proportional(22.0), Color32::WHITE);
    }
}

fn camera_view(ui: &mut Ui, rect: Rect, editor: &mut Editor, interface: &mut Interface) {
    let (response, size) = picture_area(ui, rect, "Viewport");
    let rect = response.rect;
    editor.viewport.size = size;
    interface.outside = None;
    take_pointer(ui, &response, editor, interface);

    paint_picture(ui, rect, interface.pictures.map(|ids| ids[0]));
    annotate(&ui.painter_at(rect), rect, editor);
    // In a grid it would cover a label, until one figure is being worked on.
    if editor.scene().grid().is_none() || editor.selection.node.is_some() {
        triad::show(ui, rect.left_bottom() + vec2(TRIAD_FROM_CORNER, -TRIAD_FROM_CORNER), editor);
    }
    bars(ui, rect, editor, &mut interface.requests);
}

/// Poses or moves the camera, and then brings the picture up to date.
fn take_pointer(ui: &Ui, response: &Response, editor: &mut Editor, interface: &mut Interface) {
    let shown_in_panels = |editor: &Editor| (editor.viewport.camera, editor.selection.node, editor.posed().version());
    let before = shown_in_panels(editor);
    let is_on_handle = build::take_pointer(ui, response, editor, &mut interface.build);
    if !is_on_handle && !interface.pointer.act(ui, response, editor, &mut interface.requests) {
        steer(ui, response, &mut editor.viewport.camera);
    }
    editor.viewport.zoom(zoom_factor(ui, response));
    editor.refresh();
    if shown_in_panels(editor) != before {
        // The sliders are drawn already.
        ui.ctx().request_repaint();
    }
}

pub(super) fn annotate(painter: &Painter, rect: Rect, editor: &Editor) {
    let annotations = Annotations {
        document: editor.document(),
        scene: editor.scene(),
        view: editor.view(),
        clip_from_world: editor.clip_from_world(),
        background: editor.viewport.background,
        highlight: editor.highlight(),
        trails: &editor.trail_names(),
        covered_top: BAR_HEIGHT,
    };
    annotations.paint(painter, rect);
    if editor.can_pose() {
        if editor.lab.is_open {
            editor.lab_scene().paint(&annotations.pen(painter, rect), &annotations.view);
        }
        gizmo::paint(painter, rect, editor);
        build::paint_handles(painter, rect, editor);
    }
}

/// Shows a texture that the app will draw into.
pub(super) fn paint_picture(ui: &Ui, rect: Rect, texture: Option<egui::TextureId>) {
    if let Some(texture) = texture {
        ui.painter().image(texture, rect, Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0)), Color32::WHITE);
    }
}

/// Takes the pointer over a picture, and gives its size in pixels.
pub(super) fn picture_area(ui: &mut Ui, rect: Rect, name: &str) -> (Response, DVec2) {
    let rect = rect.round_to_pixels(ui.pixels_per_point());
    // Half of a side panel's grip lies over the picture, which must not take its drags.
    let (clip, grip) = (ui.clip_rect(), ui.style().interaction.resize_grab_radius_side);
    ui.shrink_clip_rect(rect.shrink2(vec2(grip, 0.0)));
    let response = ui.allocate_rect(rect, Sense::click_and_drag());
    ui.set_clip_rect(clip);
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Image, true, name));
    let pixels = (rect.size() * ui.pixels_per_point()).round().max(egui::Vec2::splat(1.0));
    (response, dvec2(pixels.x.into(), pixels.y.into()))
}

/// What to try with an example.
fn hint(ui: &mut Ui, editor: &Editor, interface: &mut Interface) {
    let Some(example) = editor.lesson() else { return };
    if interface.hint_dismissed == Some(editor.file().id()) {
        return;
    }
    egui::Panel::top("hint").resizable(false).frame(theme::panel_frame(ui)).show(ui, |ui| {
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Min), |ui| {
            if ui.add(egui::Button::new("×").frame_when_inactive(false)).accessible_name("Hide the hint").clicked() {
                interface.hint_dismissed = Some(editor.file().id());
            }
            ui.vertical(|ui| ui.label(unbroken_in_brackets(&example.hint())));
        });
    });
}

/// Keeps a term such as T(1, 1) on one line.
fn unbroken_in_brackets(text: &str) -> String {
    let (mut unbroken, mut is_inside) = (String::new(), false);
    for letter in text.chars() {
        is_inside = letter == '(' || (is_inside && letter != ')');
        unbroken.push(if is_inside && letter == ' ' { '\u{a0}' } else { letter });
    }
    unbroken
}

/// Orbits and pans.
pub(super) fn steer(ui: &Ui, response: &Response, camera: &mut Camera) {
    if let Some(fingers) = fingers_on(ui, response) {
        let moved = fingers.translation_delta;
        camera.pan(dvec2(moved.x.into(), moved.y.into()) / f64::from(response.rect.height().max(1.0)));
        return;
    }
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

pub(super) fn zoom_factor(ui: &Ui, response: &Response) -> f64 {
    let factor = ui.input(|input| input.zoom_delta() * (ZOOM_A_POINT * input.smooth_scroll_delta().y).exp());
    if response.hovered() || fingers_on(ui, response).is_some() { factor.into() } else { 1.0 }
}

/// A gesture of two or more fingers that began on this picture.
pub(super) fn fingers_on(ui: &Ui, response: &Response) -> Option<egui::MultiTouchInfo> {
    if response.is_pointer_button_down_on() { ui.ctx().multi_touch() } else { None }
}

fn bars(ui: &mut Ui, viewport: Rect, editor: &mut Editor, requests: &mut Vec<Request>) {
    let mut ui = ui.new_child(UiBuilder::new().max_rect(viewport.shrink(BAR_MARGIN)));
    ui.set_clip_rect(viewport);
    ui.horizontal_top(|ui| {
        figures::bar(ui, editor, requests);
        let is_small = ui.ctx().content_rect().width() < PHONE_WIDTH || viewport.height() < LOW_VIEWPORT;
        if ui.available_width() < ROOM_FOR_LAYERS || (is_small && viewport.width() < ROOM_FOR_ONE_ROW) {
            let menu = MenuButton::new("Layers")
                .config(MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside));
            menu.ui(ui, |ui| layer_buttons(ui, editor));
        } else {
            ui.vertical(|ui| floating_frame(ui).show(ui, |ui| layer_buttons(ui, editor)));
        }
    });
    // A lesson has no use for pins and chains, and needs the room.
    if !editor.lab.is_open || editor.lesson().is_none() {
        tool_bar(&mut ui, viewport, editor);
    }
}

fn layer_buttons(ui: &mut Ui, editor: &mut Editor) {
    const MOST_ROOMY_LAYERS: usize = 10;
    /// In points.
    const TIGHT_PADDING: f32 = 3.0;
    const TIGHT_FONT_SIZE: f32 = 12.5;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        // A second row would cover the figure's head.
        if Layer::ALL.into_iter().filter(|&layer| editor.offers_layer(layer)).count() > MOST_ROOMY_LAYERS {
            ui.spacing_mut().button_padding.x = TIGHT_PADDING;
            ui.style_mut().override_font_id = Some(egui::FontId::proportional(TIGHT_FONT_SIZE));
        }
        for layer in Layer::ALL {
            let is_on = editor.viewport.layers.has(layer);
            if editor.offers_layer(layer) && super::widgets::toggle(ui, is_on, layer.name()).clicked() {
                editor.viewport.layers.set(layer, !is_on);
                ui.ctx().request_repaint();
            }
        }
    });
    if editor.viewport.layers.has(Layer::Weights) {
        let is_chosen = editor.selection.node.is_some();
        ui.weak(if is_chosen { "Weight: blue 0, red ½, yellow 1" } else { "Select a bone to see its weights" });
    }
}

/// At the foot, beside the triad, it covers no figure's head. It wraps upward, by its height in the last frame.
fn tool_bar(ui: &mut Ui, viewport: Rect, editor: &mut Editor) {
    let id = ui.scope_id().with("tool bar height");
    let height = ui.data(|data| data.get_temp(id)).unwrap_or(0.0);
    let foot = Rect::from_min_max(
        viewport.left_bottom() + vec2(2.0 * TRIAD_FROM_CORNER, -BAR_MARGIN - height),
        viewport.right_bottom() - vec2(BAR_MARGIN, BAR_MARGIN),
    );
    let mut bar = ui.new_child(UiBuilder::new().max_rect(foot));
    pose_tools::bar(&mut bar, editor);
    build::bar(&mut bar, editor);
    let drawn = bar.min_rect().height();
    if (drawn - height).abs() > 0.5 {
        ui.data_mut(|data| data.insert_temp(id, drawn));
        ui.ctx().request_repaint();
    }
}
