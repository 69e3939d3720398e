//! Asks what to export.

use egui::{DragValue, Ui};

use super::widgets::heading;
use crate::editor::Editor;
use crate::limits::MAX_IMAGE_SIDE;
use crate::scene::Background;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ExportChoice {
    pub extension: &'static str,
    /// The first frame and the last, both included.
    pub frames: [usize; 2],
    /// Of the clip, or nothing at rest.
    pub last_frame: Option<usize>,
    /// These are for a picture or a film.
    pub size: [u32; 2],
    pub backdrop: Option<Background>,
    pub is_turntable: bool,
}

const FORMATS: [(&str, &str); 4] = [
    ("glb", "The hierarchy, shapes, skins and clips, in metres with Y up"),
    ("bvh", "The skeleton and one clip"),
    ("npy", "Joint positions for NumPy: frames × nodes × 3"),
    ("csv", "Joint positions as a table"),
];

const VIEWS: [(&str, &str); 3] =
    [("png", "A picture"), ("gif", "A film that plays anywhere"), ("mp4", "A smaller, sharper film; it needs ffmpeg")];

impl ExportChoice {
    /// The whole of what is showing.
    pub fn new(editor: &Editor, extension: &'static str) -> Self {
        let last_frame = editor.length().map(|(fps, seconds)| (seconds * fps + 1e-3) as usize);
        let size = editor.viewport.to_array().map(|side| (side as u32).next_multiple_of(2));
        Self { extension, frames: [0, last_frame.unwrap_or(0)], last_frame, size, backdrop: None, is_turntable: false }
    }

    pub fn is_view(&self) -> bool {
        VIEWS.iter().any(|view| view.0 == self.extension)
    }

    pub fn is_whole(&self) -> bool {
        self.frames == [0, self.last_frame.unwrap_or(0)]
    }
}

fn view_options(ui: &mut Ui, choice: &mut ExportChoice) {
    ui.horizontal(|ui| {
        ui.label("Size");
        for (side, name) in choice.size.iter_mut().zip(["Width", "Height"]) {
            ui.add(DragValue::new(side).range(16..=MAX_IMAGE_SIDE).update_while_editing(false)).accessible_name(name);
        }
        (choice.extension != "png").then(|| ui.checkbox(&mut choice.is_turntable, "Turntable"));
    });
    ui.horizontal(|ui| {
        ui.label("Background");
        for (backdrop, name) in [
            (None, "As shown"),
            (Some(Background::Color([255; 3])), "White"),
            (Some(Background::Transparent), "Transparent"),
        ] {
            ui.selectable_value(&mut choice.backdrop, backdrop, name);
        }
    });
}

pub fn show(ui: &mut Ui, choice: &mut ExportChoice) {
    ui.label(heading(if choice.is_view() { "Save the view" } else { "Export" }));
    egui::Grid::new("formats").spacing([10.0, 3.0]).show(ui, |ui| {
        for (extension, contents) in if choice.is_view() { &VIEWS[..] } else { &FORMATS }.iter().copied() {
            ui.radio_value(&mut choice.extension, extension, extension.to_uppercase());
            ui.weak(contents);
            ui.end_row();
        }
    });
    choice.is_view().then(|| view_options(ui, choice));
    if choice.extension == "png" {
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
