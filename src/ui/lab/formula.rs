//! A product written as one line, such as `world = T(1, 1)·Rz(45°)`.

use egui::text::{LayoutJob, TextFormat};
use egui::{Color32, FontId, Ui, WidgetInfo};

use crate::ui::theme::{ACCENT, legible};

const FONT_SIZE: f32 = 15.0;
/// A longer product keeps half this many factors at each end.
const MOST_WRITTEN: usize = 14;

/// `factors` are in the order in which they are written. Those that `is_marked` picks, by their places, stand out.
pub fn show(ui: &mut Ui, name: &str, factors: &[String], is_marked: impl Fn(usize) -> bool) {
    let (plain, marked) = (ui.visuals().strong_text_color(), legible(ui.ctx(), ACCENT));
    let left_out = MOST_WRITTEN / 2..factors.len().saturating_sub(MOST_WRITTEN / 2);
    let mut terms: Vec<(String, Color32)> = Vec::new();
    for (index, factor) in factors.iter().enumerate() {
        if !left_out.contains(&index) {
            terms.push((factor.clone(), if is_marked(index) { marked } else { plain }));
        } else if index == left_out.start {
            terms.push((format!("({} more)", left_out.len()), ui.visuals().weak_text_color()));
        }
    }
    if terms.is_empty() {
        terms.push(("I, the identity".into(), plain));
    }

    let mut job = LayoutJob::default();
    let mut write =
        |text: &str, color| job.append(text, 0.0, TextFormat::simple(FontId::proportional(FONT_SIZE), color));
    write(&format!("{name} = "), ui.visuals().text_color());
    for (index, (term, color)) in terms.iter().enumerate() {
        if index > 0 {
            write(" · ", plain);
        }
        // The line may break between factors, and never inside one.
        write(&term.replace(' ', "\u{a0}"), *color);
    }
    let text = terms.iter().map(|(term, _)| term.as_str()).collect::<Vec<_>>().join("·");
    ui.add(egui::Label::new(job).wrap()).widget_info(|| WidgetInfo {
        current_text_value: Some(text.clone()),
        ..WidgetInfo::labeled(egui::Role::Math, true, format!("Formula for {name}"))
    });
}
