//! Asks what to export.

use egui::{DragValue, Ui};

use super::Notice;
use super::widgets::heading;
use crate::editor::{Capture, CaptureKind, Editor};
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
    /// Whether a picture is a row of poses or, of many files, a sheet. Nothing where it can be neither.
    pub is_figure: Option<bool>,
    pub is_of_many: bool,
    pub poses: usize,
}

const FORMATS: [(&str, &str); 4] = [
    ("glb", "The hierarchy, shapes, skins and clips, in metres with Y up"),
    ("bvh", "The skeleton and one clip"),
    ("npy", "Joint positions for NumPy: frames × nodes × 3"),
    ("csv", "Joint positions as a table"),
];

const VIEWS: [(&str, &str); 3] =
    [("png", "A picture"), ("gif", "A film that plays anywhere"), ("mp4", "A smaller, sharper film; it needs ffmpeg")];

const WITHOUT_LAB: &str = "The lab's marks, its second view and its experiments are left out.";
const WHITE: Background = Background::Color([255; 3]);

impl ExportChoice {
    /// The whole of what is showing.
    pub fn new(editor: &Editor, extension: &'static str) -> Self {
        let last_frame = editor.length().map(|(fps, seconds)| (seconds * fps + 1e-3) as usize);
        let size = editor.viewport.to_array().map(|side| (side as u32).next_multiple_of(2));
        let is_of_many = editor.many().is_some();
        let may_be_figure = editor.many().map_or(last_frame > Some(0), |gallery| !gallery.is_overlay);
        Self {
            extension,
            frames: [0, last_frame.unwrap_or(0)],
            last_frame,
            size,
            backdrop: None,
            is_turntable: false,
            is_figure: may_be_figure.then_some(false),
            is_of_many,
            poses: if is_of_many { 1 } else { 6 },
        }
    }

    /// The same, in the format and style of the `last` picture or film.
    pub fn like(editor: &Editor, last: Option<Self>) -> Self {
        let Some(last) = last else { return Self::new(editor, "png") };
        let own =
            Self { backdrop: last.backdrop, is_turntable: last.is_turntable, ..Self::new(editor, last.extension) };
        let is_alike = own.is_of_many == last.is_of_many && own.is_figure.is_some() && last.is_figure.is_some();
        if is_alike { Self { is_figure: last.is_figure, poses: last.poses, ..own } } else { own }
    }

    /// A name that ends in another of the dialog's formats chooses that one.
    pub fn suited_to(self, ending: &str) -> Self {
        let offered = if self.is_view() { &VIEWS[..] } else { &FORMATS };
        let named = offered.iter().find(|format| format.0 == ending && !self.makes_figure());
        Self { extension: named.map_or(self.extension, |format| format.0), ..self }
    }

    fn makes_figure(&self) -> bool {
        self.extension == "png" && self.is_figure == Some(true)
    }

    pub fn capture(&self, editor: &Editor) -> Capture {
        let kind = match self.extension {
            "png" if !self.makes_figure() => CaptureKind::Picture,
            "png" if self.is_of_many => CaptureKind::Sheet { poses: self.poses },
            "png" => CaptureKind::Row { poses: self.poses },
            _ => CaptureKind::Film { is_turntable: self.is_turntable },
        };
        let frames = (self.has_frames() && !self.is_whole()).then_some(self.frames[0]..self.frames[1] + 1);
        let background = self.backdrop.unwrap_or(editor.background);
        Capture { extension: self.extension, kind, size: self.size, background, frames }
    }

    fn has_frames(&self) -> bool {
        self.extension != "png" || (self.makes_figure() && !self.is_of_many)
    }

    pub fn is_view(&self) -> bool {
        VIEWS.iter().any(|view| view.0 == self.extension)
    }

    pub fn is_whole(&self) -> bool {
        self.frames == [0, self.last_frame.unwrap_or(0)]
    }
}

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
        for (extension, contents) in if choice.is_view() { &VIEWS[..] } else { &FORMATS }.iter().copied() {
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
