//! Letters that the built-in fonts lack, drawn by the browser. A page cannot read the system's fonts.

use egui::epaint::text::{GlyphBitmap, GlyphRasterizer, RasterizedGlyph};
use egui::{Color32, ColorImage, Context, vec2};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    type Glyph;
    #[wasm_bindgen(js_namespace = Page, js_name = drawGlyph)]
    fn draw_glyph(text: &str, pixels: f32) -> Option<Glyph>;
    #[wasm_bindgen(method, getter)]
    fn width(glyph: &Glyph) -> usize;
    #[wasm_bindgen(method, getter)]
    fn left(glyph: &Glyph) -> f32;
    #[wasm_bindgen(method, getter)]
    fn top(glyph: &Glyph) -> f32;
    #[wasm_bindgen(method, getter)]
    fn advance(glyph: &Glyph) -> f32;
    #[wasm_bindgen(method, getter)]
    fn coverage(glyph: &Glyph) -> Vec<u8>;
}

pub fn install(context: &Context) {
    context.add_glyph_rasterizer(GlyphRasterizer::new("browser", |request| {
        let glyph = draw_glyph(request.cluster, request.font_size_px)?;
        let pixels: Vec<Color32> = glyph.coverage().into_iter().map(Color32::from_white_alpha).collect();
        let image = ColorImage::new([glyph.width(), pixels.len() / glyph.width()], pixels);
        let bitmap = GlyphBitmap { image, offset_px: vec2(glyph.left(), glyph.top()), is_color: false };
        Some(RasterizedGlyph { bitmap, advance_px: glyph.advance() })
    }));
}
