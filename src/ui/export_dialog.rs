//! Asks what to export.

use egui::{DragValue, Ui};

use super::Dialog;
use super::widgets::heading;
use crate::editor::Editor;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ExportChoice {
    pub extension: &'static str,
    /// The first frame and the last, both included.
    pub frames: [usize; 2],
    /// Of the clip, or nothing at rest.
    pub last_frame: Option<usize>,
}

const FORMATS: [(&str, &str); 4] = [
    ("glb", "The hierarchy, shapes, skins and clips, in metres with Y up"),
    ("bvh", "The skeleton and one clip"),
    ("npy", "Joint positions for NumPy: frames × nodes × 3"),
    ("csv", "Joint positions as a table"),
];

impl ExportChoice {
    pub fn is_whole(&self) -> bool {
        self.frames == [0, self.last_frame.unwrap_or(0)]
    }
}

impl Dialog {
    pub fn export(editor: &Editor) -> Self {
        let last_frame = editor.clip().map(|clip| clip.last_frame());
        Self::Export(ExportChoice { extension: FORMATS[0].0, frames: [0, last_frame.unwrap_or(0)], last_frame })
    }
}

pub fn show(ui: &mut Ui, choice: &mut ExportChoice) {
    ui.label(heading("Export"));
    egui::Grid::new("formats").spacing([10.0, 3.0]).show(ui, |ui| {
        for (extension, contents) in FORMATS {
            ui.radio_value(&mut choice.extension, extension, extension.to_uppercase());
            ui.weak(contents);
            ui.end_row();
        }
    });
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
