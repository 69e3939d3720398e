//! What the user has chosen to export, or to save of the view.

use crate::editor::{Capture, CaptureKind, Editor};
use crate::rig::frame_at;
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
    /// Set once the user has agreed to share what the model takes from outside its folders.
    pub allows_outside: bool,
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
        let last_frame = editor.length().map(|(fps, seconds)| frame_at(seconds, fps));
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
            allows_outside: false,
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
        let named = self.formats().iter().find(|format| format.0 == ending && !self.makes_figure());
        Self { extension: named.map_or(self.extension, |format| format.0), ..self }
    }

    /// Those that its dialog offers, each with what it holds.
    pub(super) fn formats(&self) -> &'static [(&'static str, &'static str)] {
        if self.is_view() { &VIEWS } else { &FORMATS }
    }

    pub(super) fn makes_figure(&self) -> bool {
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

    pub(super) fn has_frames(&self) -> bool {
        self.extension != "png" || (self.makes_figure() && !self.is_of_many)
    }

    pub fn is_view(&self) -> bool {
        VIEWS.iter().any(|view| view.0 == self.extension)
    }

    pub fn is_whole(&self) -> bool {
        self.frames == [0, self.last_frame.unwrap_or(0)]
    }
}
