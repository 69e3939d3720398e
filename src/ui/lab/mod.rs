//! The transform lab's panel.

mod camera;
mod formula;
mod gpu;
mod grid;
mod matrix;
mod probe;
mod product;
mod projection;
mod readings;
mod stack;
mod triangles;

use egui::{Align, DragValue, Layout, Panel, RichText, ScrollArea, Ui};

use super::slider::Rail;
use super::theme::section_frame;
use super::widgets::{Icon, segments, tab, toggle};
use crate::editor::Editor;
use crate::lab::{Lab, Topic};
use crate::math::Convention;

/// How long a step takes, so that the eye can follow it.
const GLIDE_SECONDS: f64 = 0.6;
const IDLE_SCROLL_BAR_OPACITY: f32 = 0.6;
/// In points.
const ROOM_FOR_STEP_NUMBER: f32 = 84.0;
const ROOM_FOR_SCROLL_BAR: f32 = 6.0;
const TAB_PADDING: f32 = 4.0;
/// In a narrower panel, the tabs about the camera and the GPU take a row of their own.
const ROOM_FOR_ALL_TABS: f32 = 400.0;

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    let chosen = ui.scope(|ui| tabs(ui, editor.lab.topic)).inner;
    ui.separator();
    Panel::bottom("notation").resizable(false).frame(section_frame()).show(ui, |ui| notation(ui, &mut editor.lab));

    let contents = match editor.lab.topic {
        Topic::Product => product::show,
        Topic::Readings => readings::show,
        Topic::Grid => grid::show,
        Topic::Stack => stack::show,
        Topic::Probe => probe::show,
        Topic::Camera => camera::show,
        Topic::Projection => projection::show,
        Topic::Gpu => gpu::show,
    };
    // A tab often goes on below a short window, so its scroll bar shows before it is pointed at.
    ui.spacing_mut().scroll.dormant_handle_opacity = IDLE_SCROLL_BAR_OPACITY;
    ui.spacing_mut().scroll.floating_allocated_width = ROOM_FOR_SCROLL_BAR;
    ScrollArea::vertical().id_salt(editor.lab.topic).auto_shrink(false).show(ui, |ui| contents(ui, editor));
    // Last, so that a box that was being typed in is still there to be committed.
    if let Some(topic) = chosen {
        editor.open_lab(topic);
    }
}

/// Gives the one that was clicked.
fn tabs(ui: &mut Ui, showing: Topic) -> Option<Topic> {
    let in_a_row = if ui.available_width() < ROOM_FOR_ALL_TABS { Topic::Camera as usize } else { Topic::ALL.len() };
    ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
    ui.spacing_mut().button_padding.x = TAB_PADDING;
    let mut chosen = None;
    for row in Topic::ALL.chunks(in_a_row) {
        ui.horizontal_wrapped(|ui| {
            for &topic in row {
                if tab(ui, topic == showing, topic.name()).accessible_name(format!("{} tab", topic.name())).clicked() {
                    chosen = Some(topic);
                }
            }
        });
    }
    chosen
}

fn notation(ui: &mut Ui, lab: &mut Lab) {
    ui.horizontal(|ui| {
        segments(ui, &mut lab.notation.row_vectors, &[(false, "Column vectors"), (true, "Row vectors")]);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            segments(ui, &mut lab.notation.radians, &[(false, "Degrees"), (true, "Radians")]);
        });
    });
    ui.horizontal(|ui| {
        if !lab.topic.is_about_model() {
            segments(ui, &mut lab.convention, &[(Convention::Skelview, "skelview"), (Convention::OpenGl, "OpenGL")]);
            let meaning = match lab.convention {
                Convention::Skelview => "z is ahead; depth is 1 to 0",
                Convention::OpenGl => "−z is ahead; depth is −1 to 1",
            };
            ui.add(egui::Label::new(RichText::new(meaning).weak()).truncate());
        } else if toggle(ui, lab.numbers_axes, "Numbered axes").clicked() {
            lab.numbers_axes = !lab.numbers_axes;
        }
    });
}

/// Unfolds the factors that change nothing, if there are any.
fn identities_toggle(ui: &mut Ui, lab: &mut Lab, identities: usize) {
    if identities == 0 {
        return;
    }
    let name = if identities == 1 { "1 identity".into() } else { format!("{identities} identities") };
    let shown =
        toggle(ui, lab.shows_identities, name).on_hover_text("Show the factors that change nothing, such as Rz(0°)");
    if shown.clicked() {
        lab.shows_identities = !lab.shows_identities;
    }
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
        let slider = Rail::new(name, progress, 0.0..=end).rest(0.0).room_after(ROOM_FOR_STEP_NUMBER).show(ui);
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
