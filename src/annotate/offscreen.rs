//! Text and lines on a picture that has no window.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, vec2};

use super::palette::{ERROR, ink_and_paper};
use super::text::{fitted_label, install_fonts};
use crate::render::Overlay;
use crate::scene::{Background, Label};

/// In a picture whose shorter side is longer than this, text grows with it, up to a limit.
const USUAL_SIDE: f32 = 720.0;
const LARGEST_SCALE: f32 = 8.0;
/// A caption's height, as a share of its cell's, and the least and most that it has in points.
const CAPTION_SHARE: f32 = 0.05;
const CAPTION_POINTS: (f32, f32) = (9.0, 36.0);
/// A cell that is this many times as wide as it is high gets a border, or rows of poses would run into one another.
const BORDERED_ASPECT: f32 = 1.4;

/// What `paint` paints, for a picture of `size` pixels.
pub fn flat_overlay([width, height]: [u32; 2], paint: impl Fn(&Painter, Rect)) -> Overlay {
    let context = egui::Context::default();
    install_fonts(&context);
    let scale = (width.min(height) as f32 / USUAL_SIDE).clamp(1.0, LARGEST_SCALE);
    let rect = Rect::from_min_size(Pos2::ZERO, vec2(width as f32, height as f32) / scale);
    let mut input = egui::RawInput { screen_rect: Some(rect), ..Default::default() };
    input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(scale);
    let output = context.run_ui(input, |ui| paint(ui.painter(), rect));
    Overlay::new(&context, output.shapes, output.textures_delta)
}

/// At the foot of one cell of a sheet.
pub fn paint_caption(painter: &Painter, rect: Rect, label: &Label, has_failed: bool, background: Background) {
    let font = FontId::proportional((CAPTION_SHARE * rect.height()).clamp(CAPTION_POINTS.0, CAPTION_POINTS.1));
    let color = if has_failed { ERROR.lerp_to_gamma(Color32::RED, 0.4) } else { ink_and_paper(background).0 };
    if has_failed {
        painter.text(rect.center(), Align2::CENTER_CENTER, "not drawn", font.clone(), color);
    }
    if rect.width() > BORDERED_ASPECT * rect.height() {
        let border = egui::Stroke::new(1.0, Color32::GRAY.gamma_multiply(0.4));
        painter.rect_stroke(rect.shrink2(vec2(3.0, 0.0)), 4, border, egui::StrokeKind::Inside);
    }
    let text = fitted_label(painter, &font, &label.brief(), rect.width() - 10.0);
    painter.text(rect.center_bottom() - vec2(0.0, 2.0), Align2::CENTER_BOTTOM, text, font, color);
}
