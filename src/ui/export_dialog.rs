//! Asks what to export.

use egui::{DragValue, Ui};

use super::widgets::{heading, segments};
use super::{ExportChoice, Notice};
use crate::editor::{Editor, command_line};
use crate::formats::{Changes, RATES};
use crate::limits::MAX_IMAGE_SIDE;
use crate::math::Axis;
use crate::scene::Background;
use crate::{Error, Result};

const WITHOUT_LAB: &str = "A command leaves out what the lab adds.";
const WITH_LAB: &str = "It keeps what the lab draws. If no clip is showing, a film plays the tab's steps.";
const MOST_POSES: usize = 100;
const SHORTEST_SIDE: u32 = 16;

pub fn show(ui: &mut Ui, choice: &mut ExportChoice, editor: &Editor) {
    let title = match (choice.is_view(), choice.is_of_several) {
        (true, _) => "Save the view".into(),
        (false, true) => format!("Export {}", editor.file().title()),
        (false, false) => "Export".into(),
    };
    ui.label(heading(&title));
    egui::Grid::new("formats").spacing([10.0, 3.0]).show(ui, |ui| {
        for &(extension, contents) in choice.formats() {
            ui.radio_value(&mut choice.extension, extension, extension.to_uppercase());
            ui.weak(contents);
            ui.end_row();
        }
    });
    if choice.is_view() {
        if choice.is_picture() && choice.can_be_for_print() {
            ui.horizontal(|ui| layout_row(ui, choice));
        }
        ui.horizontal(|ui| if choice.makes_row_or_sheet() { poses_row(ui, choice) } else { size_row(ui, choice) });
        ui.horizontal(|ui| background_row(ui, choice));
        if editor.lab.is_open && !choice.makes_row_or_sheet() {
            ui.weak(WITH_LAB);
        }
    }
    let plays_lab_steps = editor.lab.is_open && choice.is_view() && choice.last_frame.is_none();
    if choice.has_frames() && !plays_lab_steps {
        ui.horizontal(|ui| frames_row(ui, choice));
    }
    if !choice.is_view() {
        egui::CollapsingHeader::new("Changes")
            .default_open(choice.changes != Changes::default())
            .show(ui, |ui| changes(ui, choice, editor));
    }
}

fn changes(ui: &mut Ui, choice: &mut ExportChoice, editor: &Editor) {
    let changes = &mut choice.changes;
    if let Some(clip) = editor.figure().clip() {
        ui.horizontal(|ui| {
            ui.checkbox(&mut changes.cleans, "Clean")
                .on_hover_text("Take out jumps, stand it on the floor and pin planted feet");
            ui.checkbox(&mut changes.mirrors, "Mirror").on_hover_text("Swap left and right");
            ui.checkbox(&mut changes.recenters, "Recenter").on_hover_text("Start over the origin, facing ahead");
            let mut fps = changes.fps.unwrap_or(clip.fps);
            let rate = DragValue::new(&mut fps)
                .range(RATES)
                .speed(0.0)
                .max_decimals(3)
                .suffix(" fps")
                .update_while_editing(false);
            if ui.add(rate).accessible_name("Export rate").on_hover_text("Click to type another rate").changed() {
                changes.fps = Some(fps);
            }
        });
    }
    if editor.rig().is_robot() && ["npy", "csv"].contains(&choice.extension) {
        ui.checkbox(&mut changes.as_qpos, "As qpos")
            .on_hover_text("One row of joint values a frame, as MuJoCo has them");
    } else {
        changes.as_qpos = false;
    }
    if changes.as_qpos {
        (changes.up, changes.unit) = (None, None);
    } else if choice.extension != "glb" {
        ui.horizontal(|ui| {
            ui.label("Up");
            segments(ui, &mut changes.up, &[(None, "Own axes"), (Some(Axis::Y), "Y up"), (Some(Axis::Z), "Z up")]);
            ui.label("Unit");
            segments(
                ui,
                &mut changes.unit,
                &[(None, "Own unit"), (Some(1.0), "m"), (Some(0.01), "cm"), (Some(0.001), "mm")],
            );
        });
    }
}

fn layout_row(ui: &mut Ui, choice: &mut ExportChoice) {
    ui.label("Layout");

    let name = if choice.is_of_several { "Contact sheet" } else { "Row of poses" };
    if segments(ui, &mut choice.is_for_print, &[(false, "This view"), (true, name)]) && choice.is_for_print {
        choice.background.get_or_insert(Background::WHITE);
    }
}

fn poses_row(ui: &mut Ui, choice: &mut ExportChoice) {
    ui.label(if choice.is_of_several { "Poses in a cell" } else { "Poses" });
    ui.add(DragValue::new(&mut choice.poses).range(1..=MOST_POSES).speed(0.05)).accessible_name("Pose count");
    ui.add_enabled(choice.poses > 1, egui::Checkbox::new(&mut choice.has_path, "Along their path"));
}

fn size_row(ui: &mut Ui, choice: &mut ExportChoice) {
    ui.label("Size");
    let before = choice.size;
    for (side, name) in choice.size.iter_mut().zip(["Width", "Height"]) {
        ui.add(DragValue::new(side).range(SHORTEST_SIDE..=MAX_IMAGE_SIDE).update_while_editing(false))
            .accessible_name(name);
    }
    choice.has_own_size |= choice.size != before;
    if !choice.is_picture() {
        ui.checkbox(&mut choice.is_turntable, "Turntable");
    }
}

fn background_row(ui: &mut Ui, choice: &mut ExportChoice) {
    ui.label("Background");
    let choices =
        [(None, "As shown"), (Some(Background::WHITE), "White"), (Some(Background::Transparent), "Transparent")];
    segments(ui, &mut choice.background, &choices);
}

fn frames_row(ui: &mut Ui, choice: &mut ExportChoice) {
    let Some(end) = choice.last_frame else {
        ui.weak("No clip is showing, so this is the pose as it stands.");
        return;
    };
    let [first, last] = &mut choice.frames;
    ui.label("Frames");
    ui.add(DragValue::new(first).range(0..=*last).update_while_editing(false)).accessible_name("First frame");
    ui.label("to");
    ui.add(DragValue::new(last).range(*first..=end).update_while_editing(false)).accessible_name("Last frame");
    ui.weak("Joints that you have set override the clip.");
}

/// Puts the command that makes this picture or film on the clipboard.
pub fn copy_command(ui: &Ui, editor: &Editor, choice: &ExportChoice) -> Notice {
    match quoted_command(editor, choice) {
        Ok(line) => {
            ui.ctx().copy_text(line);
            let caveat = if editor.lab.is_open { WITHOUT_LAB } else { "" };
            Notice::Done(format!("Copied the command that renders this. {caveat}").trim_end().into())
        }
        Err(error) => Notice::Failed(error.to_string()),
    }
}

fn quoted_command(editor: &Editor, choice: &ExportChoice) -> Result<String> {
    let words = command_line(editor, &choice.request(editor), choice.extension)?;
    shlex::try_join(words.iter().map(String::as_str)).map_err(|error| Error::new(error.to_string()))
}
