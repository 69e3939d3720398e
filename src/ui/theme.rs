//! Colours, type and spacing.

use std::sync::{Arc, LazyLock};

use egui::{
    Color32, Context, CornerRadius, FontDefinitions, FontFamily, FontId, Frame, Margin, Stroke, TextStyle, Ui, vec2,
};
use egui_system_font_provider::SystemFontProvider;

use crate::scene::{Background, SELECTION_COLOR};

pub const ACCENT: Color32 = rgb(SELECTION_COLOR);
pub const WARNING: Color32 = Color32::from_rgb(240, 180, 80);
pub const ERROR: Color32 = Color32::from_rgb(245, 120, 110);
const LIGHT_BACKGROUND: Background = Background::Color([229, 232, 237]);
pub const ROW_HEIGHT: f32 = 20.0;

pub const fn rgb([r, g, b]: [u8; 3]) -> Color32 {
    Color32::from_rgb(r, g, b)
}

pub fn install_theme(context: &Context) {
    // The monospace font has the arrows and mathematical signs that the proportional one lacks.
    let mut fonts = FontDefinitions::default();
    let monospace = fonts.families[&FontFamily::Monospace][0].clone();
    fonts.families.entry(FontFamily::Proportional).or_default().push(monospace);
    context.set_fonts(fonts);
    // Files and bones are often named in scripts that the built-in fonts lack.
    static SYSTEM_FONTS: LazyLock<Arc<SystemFontProvider>> = LazyLock::new(Arc::default);
    context.add_font_provider(SYSTEM_FONTS.clone());

    context.set_theme(egui::Theme::Dark);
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
        visuals.selection.bg_fill = shade([33, 92, 92], [176, 230, 224]);
        visuals.selection.stroke = Stroke::new(1.0, shade([205, 250, 245], [8, 62, 60]));
        visuals.weak_text_color = Some(shade([142, 148, 160], [98, 104, 116]));
        (visuals.warn_fg_color, visuals.error_fg_color) = (legible_on(is_dark, WARNING), legible_on(is_dark, ERROR));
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
    let (usual, theme) =
        ([Background::default(), LIGHT_BACKGROUND], [egui::Theme::Dark, egui::Theme::Light][usize::from(is_light)]);
    if ui.ctx().theme() != theme {
        ui.ctx().set_theme(theme);
        ui.ctx().request_repaint();
    }
    if usual.contains(background) {
        *background = usual[usize::from(is_light)];
    }
}

pub fn legible_on(is_dark: bool, color: Color32) -> Color32 {
    if is_dark { color } else { color.lerp_to_gamma(Color32::from_black_alpha(color.a()), 0.44) }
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

/// For a label on a picture.
pub fn ink_and_paper(background: Background) -> (Color32, Color32) {
    if background.is_dark() {
        (Color32::from_gray(235), Color32::from_black_alpha(150))
    } else {
        (Color32::from_gray(20), Color32::from_white_alpha(200))
    }
}
