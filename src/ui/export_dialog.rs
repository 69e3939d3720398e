//! Asks what to export.

use egui::{DragValue, Ui};

use super::widgets::heading;
use super::{ExportChoice, Notice};
use crate::editor::{Capture, Editor};
use crate::limits::MAX_IMAGE_SIDE;
use crate::scene::Background;

const WITHOUT_LAB: &str = "The lab's marks, its second view and its experiments are left out.";
const WHITE: Background = Background::Color([255; 3]);

fn view_options(ui: &mut Ui, choice: &mut ExportChoice) {
    if choice.extension == "png" && choice.is_figure.is_some() {
        ui.horizontal(|ui| {
            ui.label("Layout");
            ui.selectable_value(&mut choice.is_figure, Some(false), "This view");
            let name = if choice.is_of_many { "Contact sheet" } else { "Row of poses" };
            if ui.selectable_value(&mut choice.is_figure, Some(true), name).clicked() {
                choice.backdrop.get_or_insert(WHITE);
            }
        });
    }
    ui.horizontal(|ui| {
        if choice.makes_figure() {
            ui.label(if choice.is_of_many { "Poses in a cell" } else { "Poses" });
            ui.add(DragValue::new(&mut choice.poses).range(1..=100).speed(0.05)).accessible_name("Pose count");
            return;
        }
        ui.label("Size");
        for (side, name) in choice.size.iter_mut().zip(["Width", "Height"]) {
            ui.add(DragValue::new(side).range(16..=MAX_IMAGE_SIDE).update_while_editing(false)).accessible_name(name);
        }
        (choice.extension != "png").then(|| ui.checkbox(&mut choice.is_turntable, "Turntable"));
    });
    ui.horizontal(|ui| {
        ui.label("Background");
        for (backdrop, name) in
            [(None, "As shown"), (Some(WHITE), "White"), (Some(Background::Transparent), "Transparent")]
        {
            ui.selectable_value(&mut choice.backdrop, backdrop, name);
        }
    });
}

pub fn show(ui: &mut Ui, choice: &mut ExportChoice, editor: &Editor) {
    ui.label(heading(if choice.is_view() { "Save the view" } else { "Export" }));
    egui::Grid::new("formats").spacing([10.0, 3.0]).show(ui, |ui| {
        for (extension, contents) in choice.formats().iter().copied() {
            ui.radio_value(&mut choice.extension, extension, extension.to_uppercase());
            ui.weak(contents);
            ui.end_row();
        }
    });
    choice.is_view().then(|| view_options(ui, choice));
    if choice.is_view() && editor.lab.is_open {
        ui.weak(WITHOUT_LAB);
    }
    if !choice.has_frames() {
        return;
    }
    let Some(end) = choice.last_frame else {
        ui.weak("No clip is showing, so this is the pose as it stands.");
        return;
    };
    ui.horizontal(|ui| {
        let [first, last] = &mut choice.frames;
        ui.label("Frames");
        ui.add(DragValue::new(first).range(0..=*last).update_while_editing(false)).accessible_name("First frame");
        ui.label("to");
        ui.add(DragValue::new(last).range(*first..=end).update_while_editing(false)).accessible_name("Last frame");
        ui.weak("Joints that you have set override the clip.");
    });
}

pub fn copy_command(ui: &Ui, editor: &Editor, capture: &Capture) -> Notice {
    let quoted = |words: Vec<String>| {
        shlex::try_join(words.iter().map(String::as_str)).map_err(|error| crate::Error::new(error.to_string()))
    };
    match editor.command_line(capture).and_then(quoted) {
        Ok(line) => {
            ui.ctx().copy_text(line);
            let caveat = if editor.lab.is_open { WITHOUT_LAB } else { "" };
            Notice::Done(format!("Copied the command that renders this. {caveat}").trim_end().into())
        }
        Err(error) => Notice::Failed(error.to_string()),
    }
}
