//! The names of the files, in the picture.

use egui::{Align2, Color32, FontId, Painter, Rect, vec2};
use glam::dvec3;

use crate::math::View;
use crate::scene::{Background, CELL, Gallery, Slot};
use crate::ui::pen::Pen;
use crate::ui::theme::{self, ACCENT, ERROR};
use crate::ui::widgets::cut_to_fit;

/// Names that have no room are left out, so zooming in shows more. With `all` off, only those that are pointed at show.
pub fn paint_labels(painter: &Painter, rect: Rect, gallery: &Gallery, view: &View, background: Background, all: bool) {
    let (pen, font) =
        (Pen { painter, rect, clip_from_space: view.clip_from_world(), background }, FontId::proportional(11.5));
    let (ink, paper) = theme::ink_and_paper(background);
    let write = |place, anchor: Align2, text: String, color: Color32| {
        let color = if color == ink { color } else { theme::legible_on(background.is_dark(), color) };
        let text = painter.layout_no_wrap(text, font.clone(), color);
        let rect = anchor.anchor_size(place, text.size());
        painter.rect_filled(rect.expand2(vec2(3.0, 0.5)), 3, paper);
        painter.galley(rect.min, text, color);
    };
    if gallery.is_overlay {
        for (line, &index) in gallery.chosen.iter().enumerate() {
            let color = gallery.overlay_color(index).map_or(ink, theme::rgb);
            write(
                rect.right_top() + vec2(-12.0, 12.0 + 17.0 * line as f32),
                Align2::RIGHT_TOP,
                gallery.entries[index].name.clone(),
                color,
            );
        }
        return;
    }
    let pointed = [gallery.selected, gallery.hovered];
    let others = (0..gallery.entries.len()).filter(|&index| all && !pointed.contains(&Some(index)));
    for index in others.chain(pointed.into_iter().flatten()) {
        let (entry, foot) = (&gallery.entries[index], gallery.cell(index) + dvec3(0.0, -0.3, 0.0));
        let Some((place, edge)) = pen.place(foot).zip(pen.place(foot + view.camera.basis()[0] * CELL.x)) else {
            continue;
        };
        let room = if pointed.contains(&Some(index)) { 400.0 } else { place.distance(edge) - 9.0 };
        let color = match entry.slot {
            Slot::Failed(_) => ERROR,
            Slot::Loading => Color32::GRAY,
            _ if gallery.selected == Some(index) => ACCENT,
            _ => ink,
        };
        if gallery.chosen.contains(&index) || matches!(entry.slot, Slot::Failed(_)) {
            pen.dot(gallery.cell(index), if entry.member().is_some() { ACCENT } else { ERROR }, "");
        }
        if room > 36.0 && rect.expand(room).contains(place) {
            let stem = std::path::Path::new(&entry.name)
                .file_stem()
                .and_then(|stem| stem.to_str())
                .filter(|_| room < 150.0)
                .unwrap_or(&entry.name);
            write(place + vec2(0.0, 3.0), Align2::CENTER_TOP, cut_to_fit(painter, &font, stem, room), color);
        }
    }
}
