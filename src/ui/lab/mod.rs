//! The transform lab's panel.

mod camera;
mod edit;
mod fields;
mod marks;
mod matrix;
mod probe;
mod product;
mod projection;
mod readings;
mod stack;

use egui::{Align, DragValue, Layout, RichText, ScrollArea, Slider, Ui};

pub use marks::{paint_marks, paint_outside};

use super::widgets::{Icon, rail};
use super::{Interface, Notice};
use crate::editor::{Editor, Topic};

const REFUSAL: &str = "That change was not made";
const TOPICS: [(Topic, &str); 7] = [
    (Topic::Product, "Product"),
    (Topic::Readings, "Readings"),
    (Topic::Stack, "Stack"),
    (Topic::Probe, "Probe"),
    (Topic::Camera, "Camera"),
    (Topic::Projection, "Projection"),
    (Topic::Edit, "Edit rig"),
];

#[derive(Default)]
pub struct LabPanel {
    edit: edit::EditPanel,
}

pub fn show(ui: &mut Ui, editor: &mut Editor, interface: &mut Interface) {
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
    if editor.lab.topic != Topic::Edit {
        egui::Panel::bottom("notation")
            .resizable(false)
            .frame(super::theme::section_frame())
            .show(ui, |ui| notation(ui, editor));
    }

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
        Topic::Edit => match interface.lab.edit.show(ui, editor, &mut interface.requests, interface.keyboard_was_taken)
        {
            Some(Err(error)) => interface.notice = Some(Notice::Failed(format!("{REFUSAL}: {error}"))),
            Some(Ok(())) => {
                _ = interface
                    .notice
                    .take_if(|notice| matches!(notice, Notice::Failed(text) if text.starts_with(REFUSAL)))
            }
            None => {}
        },
    }
    // Last, so that a box that was being typed in is still there to be committed.
    chosen.into_iter().for_each(|topic| editor.open_lab(topic));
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

/// Buttons that step through `steps` stages, and a slider that scrubs between them.
fn stepper(ui: &mut Ui, name: &str, progress: &mut f64, steps: usize) {
    let end = steps as f64;
    *progress = progress.clamp(0.0, end);
    let (id, now) = (ui.scope_id().with(name), ui.input(|input| input.time));
    // A step glides, so that the eye can follow it. This holds where it goes from and to, and when it began.
    let mut glide: Option<(f64, f64, f64)> = ui.data(|data| data.get_temp(id)).flatten();
    let heading = glide.map_or(*progress, |glide| glide.1);
    ui.horizontal(|ui| {
        if Icon::StepBack.button(ui, "Step back", "One step back").clicked() {
            glide = Some((*progress, (heading.ceil() - 1.0).max(0.0), now));
        }
        if Icon::StepForward.button(ui, "Step forward", "One step forward").clicked() {
            glide = Some((*progress, (heading.floor() + 1.0).min(end), now));
        }
        let slid =
            rail(ui, Slider::new(progress, 0.0..=end).smart_aim(false).trailing_fill(true), 84.0).accessible_name(name);
        let number =
            DragValue::new(progress).range(0.0..=end).speed(0.01).max_decimals(2).suffix(format!(" of {steps}"));
        if slid.changed() | ui.add(number).accessible_name(format!("Value of {name}")).changed() {
            glide = None;
        }
    });
    if let Some((from, to, start)) = glide {
        let share = ((now - start) / 0.6).min(1.0);
        *progress = if share < 1.0 { from + (to - from) * share * share * (3.0 - 2.0 * share) } else { to };
        glide = glide.filter(|_| share < 1.0);
        ui.ctx().request_repaint();
    }
    ui.data_mut(|data| data.insert_temp(id, glide));
}

/// The factor that is acting, or that acted last, counting from 0.
fn current_step(progress: f64) -> Option<usize> {
    (progress.ceil() as usize).checked_sub(1)
}
