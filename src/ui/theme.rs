//! Colours, type and spacing.

use egui::{
    Color32, Context, CornerRadius, FontDefinitions, FontFamily, FontId, Frame, Margin, Stroke, TextStyle, Ui, vec2,
};

use crate::scene::SELECTION_COLOR;

pub const ACCENT: Color32 = rgb(SELECTION_COLOR);
pub const WARNING: Color32 = Color32::from_rgb(240, 180, 80);
pub const ERROR: Color32 = Color32::from_rgb(245, 120, 110);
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

    context.set_theme(egui::Theme::Dark);
    context.global_style_mut(|style| {
        style.text_styles.insert(TextStyle::Body, FontId::proportional(13.5));
        style.text_styles.insert(TextStyle::Button, FontId::proportional(13.5));
        style.text_styles.insert(TextStyle::Small, FontId::proportional(11.5));
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(12.0));
        style.spacing.item_spacing = vec2(6.0, 4.0);
        style.spacing.button_padding = vec2(6.0, 2.0);
        style.spacing.interact_size.y = ROW_HEIGHT;
        style.spacing.slider_rail_height = 4.0;
        style.interaction.selectable_labels = false;

        let visuals = &mut style.visuals;
        visuals.panel_fill = Color32::from_rgb(28, 30, 35);
        visuals.window_fill = Color32::from_rgb(33, 35, 41);
        visuals.extreme_bg_color = Color32::from_rgb(20, 21, 25);
        visuals.selection.bg_fill = Color32::from_rgb(33, 92, 92);
        visuals.selection.stroke = Stroke::new(1.0, Color32::from_rgb(205, 250, 245));
        visuals.weak_text_color = Some(Color32::from_rgb(142, 148, 160));
        (visuals.warn_fg_color, visuals.error_fg_color) = (WARNING, ERROR);
        // A blinking cursor would keep an idle window drawing.
        visuals.text_cursor.blink = false;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = Color32::from_rgb(205, 209, 217);
        widgets.noninteractive.bg_stroke.color = Color32::from_rgb(50, 53, 61);
        widgets.inactive.fg_stroke.color = Color32::from_rgb(205, 209, 217);
        widgets.inactive.bg_fill = Color32::from_rgb(62, 66, 77);
        widgets.inactive.weak_bg_fill = Color32::from_rgb(44, 47, 55);
        widgets.hovered.weak_bg_fill = Color32::from_rgb(60, 64, 75);
        for widget in [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active, &mut widgets.open] {
            widget.corner_radius = CornerRadius::same(4);
        }
    });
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
pub fn ink_and_paper(background: crate::scene::Background) -> (Color32, Color32) {
    if background.is_dark() {
        (Color32::from_gray(235), Color32::from_black_alpha(150))
    } else {
        (Color32::from_gray(20), Color32::from_white_alpha(200))
    }
}
