//! The panels for many files.

mod distances;
mod labels;

use egui::{Align, Button, Key, Layout, Modifiers, Response, RichText, ScrollArea, Ui};
use glam::DVec2;

pub use distances::Distances;
pub use labels::paint_labels;

use super::Request;
use super::theme::{self, ERROR, ROW_HEIGHT, WARNING, floating_frame};
use super::widgets::{fitted, heading, search_box};
use crate::editor::Editor;
use crate::rig::Note;
use crate::scene::{Entry, Gallery, Slot};
use crate::ui::theme::legible;
use crate::words::{count, number};

#[derive(Default)]
pub struct FileList {
    search: String,
    only_failed: bool,
    only_warned: bool,
    /// The selection when the rows were last shown.
    selected: Option<usize>,
}

fn has_failed(entry: &Entry) -> bool {
    matches!(entry.slot, Slot::Failed(_))
}

fn has_warnings(entry: &Entry) -> bool {
    entry.member().is_some_and(|member| member.asset.notes.iter().any(Note::is_warning))
}

impl FileList {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, requests: &mut Vec<Request>) {
        let Some(gallery) = editor.gallery_mut() else { return };
        let failed = gallery.entries.iter().filter(|entry| has_failed(entry)).count();
        let waiting = gallery.entries.iter().filter(|entry| matches!(entry.slot, Slot::Loading)).count();
        let warned = gallery.entries.iter().filter(|entry| has_warnings(entry)).count();
        self.only_failed &= failed > 0;
        self.only_warned &= warned > 0;
        ui.horizontal(|ui| {
            ui.label(heading("Files"));
            (waiting > 0).then(|| ui.weak(format!("{waiting} to load")));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let text = RichText::new(format!("{failed} failed")).color(legible(ui.ctx(), ERROR));
                (failed > 0).then(|| ui.toggle_value(&mut self.only_failed, text).on_hover_text("List only these"));
            });
        });
        if warned > 0 {
            let text = RichText::new(format!("{warned} with warnings")).color(legible(ui.ctx(), WARNING));
            ui.toggle_value(&mut self.only_warned, text).on_hover_text("List only these");
        }
        search_box(ui, &mut self.search, "Search files");
        let search = self.search.trim().to_lowercase();
        let is_listed = |entry: &Entry| {
            let is_picked = (self.only_failed && has_failed(entry)) || (self.only_warned && has_warnings(entry));
            (is_picked || !(self.only_failed || self.only_warned)) && entry.name.to_lowercase().contains(&search)
        };
        let rows: Vec<usize> = (0..gallery.entries.len()).filter(|&index| is_listed(&gallery.entries[index])).collect();

        ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
        let mut area = ScrollArea::vertical().id_salt("files").auto_shrink(false);
        if let Some(row) = gallery
            .selected
            .filter(|_| gallery.selected != self.selected)
            .and_then(|index| rows.binary_search(&index).ok())
        {
            area = area.vertical_scroll_offset((row as f32 * ROW_HEIGHT - ui.available_height() / 2.0).max(0.0));
        }
        area.show_rows(ui, ROW_HEIGHT, rows.len(), |ui, shown| {
            for &index in &rows[shown] {
                ui.push_id(index, |ui| ui.horizontal(|ui| row(ui, gallery, index, requests)));
            }
        });
        self.selected = gallery.selected;
        if gallery.is_overlay && gallery.chosen.is_empty() {
            editor.set_overlay(false);
        }
    }
}

fn row(ui: &mut Ui, gallery: &mut Gallery, index: usize, requests: &mut Vec<Request>) {
    let (entry, mut is_chosen) = (&gallery.entries[index], gallery.chosen.contains(&index));
    let tick = ui.add_enabled(entry.member().is_some(), egui::Checkbox::without_text(&mut is_chosen));
    let tick = tick.accessible_name(format!("Choose {}", entry.name)).on_hover_text("Choose for the overlay");
    let text = RichText::new(fitted(ui, &entry.name, ui.available_width() - 24.0));
    let text = match (&entry.slot, gallery.overlay_color(index)) {
        (Slot::Failed(_), _) => text.color(legible(ui.ctx(), ERROR)),
        (Slot::Loading, _) => text.weak(),
        (_, Some(color)) => text.color(legible(ui.ctx(), theme::rgb(color))),
        _ if has_warnings(entry) => text.color(legible(ui.ctx(), WARNING)),
        _ => text,
    };
    let name = ui
        .add(Button::selectable(gallery.selected == Some(index), text))
        .accessible_name(format!("File {}", entry.name));
    let name = name.on_hover_text(&entry.name);
    tick.changed().then(|| gallery.toggle_chosen(index));
    click(ui, &name, gallery, Some(index), requests);
}

fn click(ui: &Ui, response: &Response, gallery: &mut Gallery, index: Option<usize>, requests: &mut Vec<Request>) {
    match index {
        Some(index) if response.clicked() && ui.input(|input| input.modifiers.command) => gallery.toggle_chosen(index),
        Some(index) if response.double_clicked() && gallery.selected == Some(index) => {
            requests.push(Request::ShowAlone(index))
        }
        _ if response.clicked() => gallery.selected = index,
        _ => {}
    }
}

/// The pointer in the viewport, at `pixel`.
pub fn point(ui: &Ui, response: &Response, editor: &mut Editor, pixel: Option<DVec2>, requests: &mut Vec<Request>) {
    let ray = pixel.filter(|_| !response.dragged()).map(|pixel| editor.view().ray(pixel));
    let Some(gallery) = editor.gallery_mut() else { return };
    gallery.hovered = ray.and_then(|ray| gallery.pick(ray));
    click(ui, response, gallery, gallery.hovered, requests);
    response.clicked().then(|| ui.ctx().request_repaint());
}

/// What is known of the selected file.
pub fn details(ui: &mut Ui, editor: &Editor, requests: &mut Vec<Request>) {
    let Some((index, entry)) =
        editor.gallery().and_then(|gallery| Some((gallery.selected?, &gallery.entries[gallery.selected?])))
    else {
        ui.weak("Click a figure to select it, and press Enter to see it alone. Tick files, or Ctrl+click figures, to overlay them.");
        return;
    };
    ui.label(heading(&entry.name));
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| match &entry.slot {
        Slot::Loading => _ = ui.weak("Loading…"),
        Slot::Failed(cause) => _ = ui.colored_label(legible(ui.ctx(), ERROR), cause.summary()),
        Slot::Ready(member) => {
            let asset = &member.asset;
            ui.label(format!(
                "{}, {}, {}",
                asset.format.name().to_uppercase(),
                count(asset.rig.nodes().len(), "node"),
                count(asset.clips.len(), "clip")
            ));
            if let Some(clip) = &member.scene.animation().clip {
                ui.label(format!(
                    "{}, {:.2} s at {} fps",
                    count(clip.frames, "frame"),
                    clip.seconds,
                    number(clip.fps, 2)
                ));
            }
            requests
                .extend(ui.button("Show alone").on_hover_text("Enter").clicked().then_some(Request::ShowAlone(index)));
            super::report::list(ui, &member.scene.report(asset));
        }
    });
}

/// Over the viewport: the grid or the overlay or, with one file alone, the way to the others.
pub fn bar(ui: &mut Ui, editor: &mut Editor, requests: &mut Vec<Request>) {
    let is_showing = editor.many().is_some();
    let Some(gallery) = editor.gallery_mut() else { return };
    let (mut is_overlay, mut keeps_together, mut goes_back) = (gallery.is_overlay, gallery.keeps_together, false);
    floating_frame(ui).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            if !is_showing {
                goes_back = ui.button("All files").on_hover_text("Enter").clicked();
                for (arrow, name, forward) in [("◀", "Previous file", false), ("▶", "Next file", true)] {
                    let is_clicked = ui.button(arrow).accessible_name(name).on_hover_text(name).clicked();
                    requests.extend(gallery.neighbour(forward).filter(|_| is_clicked).map(Request::ShowAlone));
                }
                ui.weak(format!("{} of {} ", gallery.selected.map_or(0, |index| index + 1), gallery.entries.len()));
                return;
            }
            ui.selectable_value(&mut is_overlay, false, "Grid");
            let overlay = ui.add_enabled(!gallery.chosen.is_empty(), Button::selectable(is_overlay, "Overlay"));
            is_overlay |= overlay.on_disabled_hover_text("Tick the files to compare first").clicked();
            if is_overlay {
                ui.checkbox(&mut keeps_together, "Keep together")
                    .on_hover_text("Take out each figure's travel over the ground");
            }
        });
    });
    if (is_overlay, keeps_together)
        != (gallery.is_overlay, std::mem::replace(&mut gallery.keeps_together, keeps_together))
    {
        editor.set_overlay(is_overlay);
        ui.ctx().request_repaint();
    }
    if goes_back {
        editor.show_gallery(true);
        ui.ctx().request_repaint();
    }
}

pub fn keys(ui: &Ui, editor: &mut Editor, requests: &mut Vec<Request>) {
    let is_showing = editor.many().is_some();
    // Arrows and Enter belong to a slider or a button that has the keyboard.
    let is_free = ui.memory(|memory| memory.focused().is_none());
    let Some(gallery) = editor.gallery_mut().filter(|_| is_free) else { return };
    let presses = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
    let before = gallery.selected;
    for (key, forward) in [(Key::ArrowLeft, false), (Key::ArrowRight, true)] {
        (0..presses(key)).for_each(|_| gallery.selected = gallery.neighbour(forward));
    }
    let (is_entered, selected) = (presses(Key::Enter) > 0, gallery.selected);
    if is_showing {
        requests.extend(selected.or(gallery.neighbour(true)).filter(|_| is_entered).map(Request::ShowAlone));
        (presses(Key::Escape) > 0).then(|| gallery.selected = None);
    } else if selected != before {
        // A question may yet keep the open file, so the selection moves only when the next is shown.
        gallery.selected = before;
        requests.extend(selected.map(Request::ShowAlone));
    } else if is_entered {
        editor.show_gallery(true);
    }
}
