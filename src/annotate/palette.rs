//! The colours of text and lines. They are made for a dark ground, and darkened for a light one.

use egui::Color32;

use crate::scene::{Background, SELECTION_COLOR};

pub const ACCENT: Color32 = rgb(SELECTION_COLOR);
pub const WARNING: Color32 = Color32::from_rgb(240, 180, 80);
pub const ERROR: Color32 = Color32::from_rgb(245, 120, 110);

/// How far toward black a colour goes on a light ground.
const DARKENING: f32 = 0.44;

pub const fn rgb([r, g, b]: [u8; 3]) -> Color32 {
    Color32::from_rgb(r, g, b)
}

pub fn legible_on(is_dark: bool, color: Color32) -> Color32 {
    if is_dark { color } else { color.lerp_to_gamma(Color32::from_black_alpha(color.a()), DARKENING) }
}

/// The colours of a label's text and of the box behind it.
pub fn ink_and_paper(background: Background) -> (Color32, Color32) {
    if background.is_dark() {
        (Color32::from_gray(235), Color32::from_black_alpha(150))
    } else {
        (Color32::from_gray(20), Color32::from_white_alpha(200))
    }
}
