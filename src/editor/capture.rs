//! What to make of the view: a picture, a figure for print, or a film.

use std::ops::Range;

use super::Editor;
use crate::scene::Background;

#[derive(Debug, Clone, PartialEq)]
pub struct Capture {
    pub extension: &'static str,
    pub kind: CaptureKind,
    /// A row or a sheet chooses its own.
    pub size: [u32; 2],
    pub background: Background,
    /// Of a film or a row. Nothing stands for the whole clip.
    pub frames: Option<Range<usize>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CaptureKind {
    Picture,
    Film {
        is_turntable: bool,
    },
    /// Moments of the clip side by side.
    Row {
        poses: usize,
    },
    /// A cell for each of many files.
    Sheet {
        poses: usize,
    },
}

impl Capture {
    /// The viewport as it stands.
    pub fn of(editor: &Editor) -> Self {
        let (size, background) = (editor.viewport.to_array().map(|side| side as u32), editor.background);
        Self { extension: "png", kind: CaptureKind::Picture, size, background, frames: None }
    }
}
