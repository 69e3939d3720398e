//! Text and lines on a picture that has no window.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, vec2};

use super::theme::{ERROR, ink_and_paper, install_theme};
use super::widgets::cut_to_fit;
use crate::render::Overlay;
use crate::scene::Background;

/// What `paint` paints, for a picture of `size` pixels.
pub fn flat_overlay([width, height]: [u32; 2], paint: impl Fn(&Painter, Rect)) -> Overlay {
    let context = egui::Context::default();
    install_theme(&context);
    // Text keeps its share of a large picture.
    let scale = (width.min(height) as f32 / 720.0).clamp(1.0, 8.0);
    let rect = Rect::from_min_size(Pos2::ZERO, vec2(width as f32, height as f32) / scale);
    let mut input = egui::RawInput { screen_rect: Some(rect), ..Default::default() };
    input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(scale);
    let output = context.run_ui(input, |ui| paint(ui.painter(), rect));
    Overlay::new(&context, output.shapes, output.textures_delta)
}

/// At the foot of one cell of a sheet.
pub fn paint_caption(painter: &Painter, rect: Rect, name: &str, has_failed: bool, background: Background) {
    let font = FontId::proportional((0.05 * rect.height()).clamp(9.0, 36.0));
    let color = if has_failed { ERROR.lerp_to_gamma(Color32::RED, 0.4) } else { ink_and_paper(background).0 };
    if has_failed {
        painter.text(rect.center(), Align2::CENTER_CENTER, "not drawn", font.clone(), color);
    }
    // Rows of poses would run into one another.
    if rect.width() > 1.4 * rect.height() {
        let rule = egui::Stroke::new(1.0, Color32::GRAY.gamma_multiply(0.4));
        painter.rect_stroke(rect.shrink2(vec2(3.0, 0.0)), 4, rule, egui::StrokeKind::Inside);
    }
    let text = cut_to_fit(painter, &font, name, rect.width() - 10.0);
    painter.text(rect.center_bottom() - vec2(0.0, 2.0), Align2::CENTER_BOTTOM, text, font, color);
}
