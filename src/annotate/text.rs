//! Fonts, and names that are made to fit.

use egui::{Color32, Context, FontDefinitions, FontFamily, FontId, Painter};

use crate::scene::Label;

/// In points. No more letters than this allows are tried.
const NARROW_LETTER_WIDTH: f32 = 5.0;

pub fn install_fonts(context: &Context) {
    // The monospace font has the arrows and mathematical signs that the proportional one lacks.
    let mut fonts = FontDefinitions::default();
    let monospace = fonts.families[&FontFamily::Monospace][0].clone();
    fonts.families.entry(FontFamily::Proportional).or_default().push(monospace);
    context.set_fonts(fonts);
    #[cfg(not(target_family = "wasm"))]
    add_system_fonts(context);
    #[cfg(target_family = "wasm")]
    super::browser_glyphs::install(context);
    context.set_theme(egui::Theme::Dark);
}

/// Files and bones are often named in scripts that the built-in fonts lack.
#[cfg(not(target_family = "wasm"))]
fn add_system_fonts(context: &Context) {
    use std::sync::{Arc, LazyLock};

    static SYSTEM_FONTS: LazyLock<Arc<egui_system_font_provider::SystemFontProvider>> = LazyLock::new(Arc::default);
    context.add_font_provider(SYSTEM_FONTS.clone());
}

/// A name without the namespace or part in front of it.
pub fn short_name(name: &str) -> &str {
    match name.rsplit_once(['/', ':']) {
        Some((_, last)) if !last.is_empty() => last,
        _ => name,
    }
}

fn fits(painter: &Painter, font: &FontId, text: &str, width: f32) -> bool {
    painter.layout_no_wrap(text.to_owned(), font.clone(), Color32::WHITE).size().x <= width
}

/// A figure's label in `width`, with the words that tell it from the others.
pub fn fitted_label(painter: &Painter, font: &FontId, label: &Label, width: f32) -> String {
    let shortened = label.shortened(|text| fits(painter, font, text, width));
    cut_to_fit(painter, font, &shortened, width)
}

/// A name cut in the middle to fit `width`. It keeps more of its end, where long names mostly differ.
pub fn cut_to_fit(painter: &Painter, font: &FontId, name: &str, width: f32) -> String {
    if fits(painter, font, name, width) {
        return name.to_owned();
    }
    let letters: Vec<char> = name.chars().collect();
    let most_kept = letters.len().min((width / NARROW_LETTER_WIDTH) as usize);
    for kept in (1..most_kept).rev() {
        let from_start = kept / 3;
        let (start, end) = (&letters[..from_start], &letters[letters.len() - (kept - from_start)..]);
        let cut: String = start.iter().chain(&['…']).chain(end).collect();
        if fits(painter, font, &cut, width) {
            return cut;
        }
    }
    String::new()
}
