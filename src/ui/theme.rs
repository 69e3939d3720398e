//! Colours, type and spacing.

use egui::{Color32, Context, CornerRadius, FontId, Frame, Margin, Stroke, StrokeKind, TextStyle, Ui, vec2};

use crate::annotate::install_fonts;
use crate::annotate::palette::legible_on;
pub use crate::annotate::palette::{ACCENT, ERROR, WARNING, rgb};
use crate::scene::Background;

const LIGHT_BACKGROUND: Background = Background::Color([229, 232, 237]);
pub const ROW_HEIGHT: f32 = 20.0;

pub fn install_theme(context: &Context) {
    install_fonts(context);
    // The keys change the stored scale, which then sets the zoom.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.all_styles_mut(|style| {
        style.text_styles.insert(TextStyle::Body, FontId::proportional(13.5));
        style.text_styles.insert(TextStyle::Button, FontId::proportional(13.5));
        style.text_styles.insert(TextStyle::Small, FontId::proportional(11.5));
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(12.0));
        style.spacing.item_spacing = vec2(6.0, 4.0);
        style.spacing.button_padding = vec2(6.0, 2.0);
        style.spacing.interact_size.y = ROW_HEIGHT;
        style.spacing.slider_rail_height = 4.0;
        style.interaction.selectable_labels = false;

        let is_dark = style.visuals.dark_mode;
        let shade = |dark: [u8; 3], light: [u8; 3]| rgb(if is_dark { dark } else { light });
        let visuals = &mut style.visuals;
        visuals.panel_fill = shade([28, 30, 35], [246, 247, 249]);
        visuals.window_fill = shade([33, 35, 41], [252, 252, 253]);
        visuals.extreme_bg_color = shade([20, 21, 25], [255; 3]);
        visuals.text_edit_bg_color = Some(shade([20, 21, 25], [235, 238, 242]));
        visuals.selection.bg_fill = shade([30, 86, 86], [176, 230, 224]);
        visuals.selection.stroke = Stroke::new(1.0, shade([205, 250, 245], [8, 62, 60]));
        visuals.weak_text_color = Some(shade([160, 166, 178], [84, 90, 102]));
        visuals.warn_fg_color = legible_on(is_dark, WARNING);
        visuals.error_fg_color = legible_on(is_dark, ERROR);
        // A blinking cursor would keep an idle window drawing.
        visuals.text_cursor.blink = false;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = shade([205, 209, 217], [38, 42, 50]);
        widgets.noninteractive.bg_stroke.color = shade([50, 53, 61], [210, 214, 221]);
        widgets.inactive.fg_stroke.color = widgets.noninteractive.fg_stroke.color;
        widgets.inactive.bg_fill = shade([62, 66, 77], [205, 209, 217]);
        widgets.inactive.weak_bg_fill = shade([44, 47, 55], [228, 231, 236]);
        widgets.hovered.weak_bg_fill = shade([60, 64, 75], [214, 218, 225]);
        for widget in [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active, &mut widgets.open] {
            widget.corner_radius = CornerRadius::same(4);
        }
    });
}

/// Switches the theme, and with it the picture's background unless the user has chosen one.
pub fn choose(ui: &Ui, is_light: bool, background: &mut Background) {
    let theme = if is_light { egui::Theme::Light } else { egui::Theme::Dark };
    if ui.ctx().theme() != theme {
        ui.ctx().set_theme(theme);
        ui.ctx().request_repaint();
    }
    if [Background::default(), LIGHT_BACKGROUND].contains(background) {
        *background = if is_light { LIGHT_BACKGROUND } else { Background::default() };
    }
}

/// Shows which control has the keyboard. A text box and a slider show that by themselves.
pub fn ring_focus(ui: &Ui) {
    let Some(focused) = ui.memory(|memory| memory.focused()).and_then(|id| ui.ctx().read_response(id)) else { return };
    if focused.sense.senses_click() && !ui.ctx().text_edit_focused() && focused.interact_rect.is_positive() {
        let stroke = Stroke::new(1.5, legible(ui.ctx(), ACCENT));
        ui.ctx().layer_painter(focused.layer_id).rect_stroke(focused.interact_rect, 4, stroke, StrokeKind::Inside);
    }
}

/// The colours here are made for a dark ground. This darkens one for a light panel.
pub fn legible(context: &Context, color: Color32) -> Color32 {
    legible_on(context.theme() == egui::Theme::Dark, color)
}

pub fn panel_frame(ui: &Ui) -> Frame {
    Frame::new().fill(ui.visuals().panel_fill).inner_margin(8)
}

pub fn bar_frame(ui: &Ui) -> Frame {
    panel_frame(ui).inner_margin(Margin::symmetric(8, 4))
}

/// For a part at the foot of a panel.
pub fn section_frame() -> Frame {
    Frame::new().inner_margin(Margin { top: 6, ..Margin::ZERO })
}

/// For what floats over the viewport.
pub fn floating_frame(ui: &Ui) -> Frame {
    Frame::new().fill(ui.visuals().panel_fill.gamma_multiply(0.92)).corner_radius(6).inner_margin(4)
}
