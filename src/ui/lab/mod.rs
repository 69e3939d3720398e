//! The transform lab's panel.

mod camera;
mod marks;
mod matrix;
mod probe;
mod product;
mod projection;
mod readings;
mod stack;
mod triangles;

use egui::{Align, DragValue, Layout, RichText, ScrollArea, Ui};

pub use marks::{paint_marks, paint_outside};

use super::widgets::Icon;
use crate::editor::{Editor, Topic};

/// How long a step takes, so that the eye can follow it.
const GLIDE_SECONDS: f64 = 0.6;
const ROOM_FOR_STEP_NUMBER: f32 = 84.0;
const TOPICS: [(Topic, &str); 6] = [
    (Topic::Product, "Product"),
    (Topic::Readings, "Readings"),
    (Topic::Stack, "Stack"),
    (Topic::Probe, "Probe"),
    (Topic::Camera, "Camera"),
    (Topic::Projection, "Projection"),
];

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    let mut chosen = None;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        for (topic, name) in TOPICS {
            if ui.selectable_label(editor.lab.topic == topic, name).accessible_name(format!("{name} tab")).clicked() {
                chosen = Some(topic);
            }
        }
    });
    ui.separator();
    egui::Panel::bottom("notation")
        .resizable(false)
        .frame(super::theme::section_frame())
        .show(ui, |ui| notation(ui, editor));

    let scrolled = |ui: &mut Ui, editor: &mut Editor, contents: fn(&mut Ui, &mut Editor)| {
        ScrollArea::vertical().id_salt(editor.lab.topic).auto_shrink(false).show(ui, |ui| contents(ui, editor));
    };
    match editor.lab.topic {
        Topic::Product => product::show(ui, editor),
        Topic::Readings => readings::show(ui, editor),
        Topic::Stack => stack::show(ui, editor),
        Topic::Probe => scrolled(ui, editor, probe::show),
        Topic::Camera => scrolled(ui, editor, camera::show),
        Topic::Projection => scrolled(ui, editor, projection::show),
    }
    // Last, so that a box that was being typed in is still there to be committed.
    if let Some(topic) = chosen {
        editor.open_lab(topic);
    }
}

fn notation(ui: &mut Ui, editor: &mut Editor) {
    let notation = &mut editor.lab.notation;
    ui.horizontal(|ui| {
        ui.selectable_value(&mut notation.row_vectors, false, "Column vectors");
        ui.selectable_value(&mut notation.row_vectors, true, "Row vectors");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.selectable_value(&mut notation.radians, true, "Radians");
            ui.selectable_value(&mut notation.radians, false, "Degrees");
        });
    });
}

fn note(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).weak());
}

/// A step that is under way.
#[derive(Clone, Copy)]
struct Glide {
    from: f64,
    to: f64,
    start_time: f64,
}

/// Buttons that step through `steps` stages, and a slider that scrubs between them.
fn stepper(ui: &mut Ui, name: &str, progress: &mut f64, steps: usize) {
    let end = steps as f64;
    *progress = progress.clamp(0.0, end);
    let (id, now) = (ui.scope_id().with(name), ui.input(|input| input.time));
    let mut glide: Option<Glide> = ui.data(|data| data.get_temp(id)).flatten();
    let destination = glide.map_or(*progress, |glide| glide.to);
    ui.horizontal(|ui| {
        if Icon::StepBack.button(ui, "Step back", "One step back").clicked() {
            glide = Some(Glide { from: *progress, to: (destination.ceil() - 1.0).max(0.0), start_time: now });
        }
        if Icon::StepForward.button(ui, "Step forward", "One step forward").clicked() {
            glide = Some(Glide { from: *progress, to: (destination.floor() + 1.0).min(end), start_time: now });
        }
        let slider =
            crate::ui::slider::Rail::new(name, progress, 0.0..=end).rest(0.0).room_after(ROOM_FOR_STEP_NUMBER).show(ui);
        let number =
            DragValue::new(progress).range(0.0..=end).speed(0.01).max_decimals(2).suffix(format!(" of {steps}"));
        let number = ui.add(number).accessible_name(format!("Value of {name}"));
        if slider.changed() || number.changed() {
            glide = None;
        }
    });
    if let Some(Glide { from, to, start_time }) = glide {
        let share = (now - start_time) / GLIDE_SECONDS;
        if share < 1.0 {
            let smoothstep = share * share * (3.0 - 2.0 * share);
            *progress = from + (to - from) * smoothstep;
        } else {
            *progress = to;
            glide = None;
        }
        ui.ctx().request_repaint();
    }
    ui.data_mut(|data| data.insert_temp(id, glide));
}

/// The factor that is acting, or that acted last, counting from 0.
fn current_step(progress: f64) -> Option<usize> {
    (progress.ceil() as usize).checked_sub(1)
}
