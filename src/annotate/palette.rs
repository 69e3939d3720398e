//! The colours of text and lines. They are made for a dark ground, and darkened for a light one.

use egui::{Color32, Rgba};

use crate::scene::{Background, SELECTION_COLOR};

pub const ACCENT: Color32 = rgb(SELECTION_COLOR);
pub const WARNING: Color32 = Color32::from_rgb(240, 180, 80);
pub const ERROR: Color32 = Color32::from_rgb(245, 120, 110);

/// Text needs a contrast of 4.5 to 1. These relative luminances give that on every dark and every light ground of the
/// window.
const LEAST_LUMINANCE_ON_DARK: f32 = 0.32;
const MOST_LUMINANCE_ON_LIGHT: f32 = 0.12;
const MIXING_STEP: f32 = 0.04;

pub const fn rgb([r, g, b]: [u8; 3]) -> Color32 {
    Color32::from_rgb(r, g, b)
}

/// The colour, mixed with just enough white or black to be read on a dark or a light ground.
pub fn legible_on(is_dark: bool, color: Color32) -> Color32 {
    let is_legible = |color: Color32| {
        let linear = Rgba::from(color);
        let luminance = 0.2126 * linear.r() + 0.7152 * linear.g() + 0.0722 * linear.b();
        if is_dark { luminance >= LEAST_LUMINANCE_ON_DARK } else { luminance <= MOST_LUMINANCE_ON_LIGHT }
    };
    let (opaque, extreme) = (color.to_opaque(), if is_dark { Color32::WHITE } else { Color32::BLACK });
    let mut share = 0.0;
    while !is_legible(opaque.lerp_to_gamma(extreme, share)) {
        share += MIXING_STEP;
    }
    opaque.lerp_to_gamma(extreme, share).gamma_multiply_u8(color.a())
}

/// The colours of a label's text and of the box behind it.
pub fn ink_and_paper(background: Background) -> (Color32, Color32) {
    if background.is_dark() {
        (Color32::from_gray(235), Color32::from_black_alpha(150))
    } else {
        (Color32::from_gray(20), Color32::from_white_alpha(200))
    }
}
