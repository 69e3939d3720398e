//! What the user has chosen to export, or to save of the view, and the request that this makes.

use crate::editor::{Editor, Timeline};
use crate::formats::Changes;
use crate::output::{ExportOptions, Frames, OpeningView, Output, PageOptions, RenderOptions, Request};
use crate::scene::{Background, Document};

const USUAL_POSES: usize = 6;

/// Each with what it holds.
const EXPORT_FORMATS: [(&str, &str); 5] = [
    ("glb", "The hierarchy, shapes, skins and clips, in metres with Y up"),
    ("bvh", "The skeleton and one clip"),
    ("npy", "Joint positions for NumPy: frames × nodes × 3"),
    ("npz", "Positions, rotations and names for NumPy"),
    ("csv", "Joint positions as a table"),
];
const VIEW_FORMATS: [(&str, &str); 3] =
    [("png", "A picture"), ("gif", "A film that plays anywhere"), ("mp4", "A smaller, sharper film; it needs ffmpeg")];

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ExportChoice {
    pub extension: &'static str,
    /// The first frame and the last, both included.
    pub frames: [usize; 2],
    /// Of the motion, or nothing at rest.
    pub last_frame: Option<usize>,
    /// Set once the user has agreed to share what the model takes from outside its folders.
    pub allows_outside: bool,
    pub changes: Changes,

    // The rest are for a picture or a film.
    pub size: [u32; 2],
    /// Whether the user has typed that, so that the next picture should have it too.
    pub has_own_size: bool,
    /// With none, it is the viewport's.
    pub background: Option<Background>,
    pub is_turntable: bool,
    pub is_of_several: bool,
    /// Whether a picture is a row of poses or, of several figures, a sheet, in place of the view.
    pub is_for_print: bool,
    pub poses: usize,
    /// Whether the poses stand where they happened.
    pub has_path: bool,
}

impl ExportChoice {
    /// What is showing or, for an export, the selected figure, over the timeline's loop range.
    pub fn new(editor: &Editor, extension: &'static str) -> Self {
        let is_view = VIEW_FORMATS.iter().any(|&(own, _)| own == extension);
        let timeline =
            if is_view { editor.timeline() } else { editor.figure().clip().map(|clip| Timeline::of_clip(clip)) };
        let last_frame = timeline.map(|timeline| timeline.last_frame_of_motion());
        let is_of_several = editor.document().shows_several();
        // Among several, the range counts the frames of the longest clip, and not those of the one that is exported.
        let frames = match timeline {
            Some(timeline) if is_view || !is_of_several => editor.playback.frames(timeline),
            _ => [0, last_frame.unwrap_or(0)],
        };
        Self {
            extension,
            frames,
            last_frame,
            allows_outside: false,
            changes: Changes::default(),
            has_path: false,
            size: editor.viewport.size.to_array().map(|side| (side as u32).next_multiple_of(2)),
            has_own_size: false,
            background: None,
            is_turntable: false,
            is_of_several,
            is_for_print: false,
            poses: if is_of_several { 1 } else { USUAL_POSES },
        }
    }

    /// The same, in the format and style of the `last` picture or film.
    pub fn like(editor: &Editor, last: Option<Self>) -> Self {
        let Some(last) = last else { return Self::new(editor, "png") };
        let mut own = Self::new(editor, last.extension);
        if last.has_own_size {
            own.size = last.size;
            own.has_own_size = true;
        }
        own.background = last.background;
        own.is_turntable = last.is_turntable;
        if own.is_of_several == last.is_of_several && own.can_be_for_print() && last.can_be_for_print() {
            own.is_for_print = last.is_for_print;
            own.poses = last.poses;
            own.has_path = last.has_path;
        }
        own
    }

    /// A name that ends in another of the dialog's formats chooses that one.
    pub fn suited_to(self, ending: &str) -> Self {
        match self.formats().iter().find(|&&(own, _)| own == ending) {
            Some(&(extension, _)) if !self.makes_row_or_sheet() && !self.is_page() => Self { extension, ..self },
            _ => self,
        }
    }

    /// Those that its dialog offers.
    pub(super) fn formats(&self) -> &'static [(&'static str, &'static str)] {
        match &VIEW_FORMATS {
            // A browser has no ffmpeg.
            [without_mp4 @ .., _] if self.is_view() && super::IS_BROWSER => without_mp4,
            all if self.is_view() => all,
            _ => &EXPORT_FORMATS,
        }
    }

    fn is_page(&self) -> bool {
        self.extension == "html"
    }

    pub fn is_view(&self) -> bool {
        VIEW_FORMATS.iter().any(|&(own, _)| own == self.extension)
    }

    pub(super) fn is_picture(&self) -> bool {
        self.extension == "png"
    }

    /// A row of poses needs motion.
    pub(super) fn can_be_for_print(&self) -> bool {
        self.is_of_several || self.last_frame > Some(0)
    }

    pub(super) fn makes_row_or_sheet(&self) -> bool {
        self.is_picture() && self.is_for_print
    }

    pub(super) fn has_frames(&self) -> bool {
        !self.is_picture() || (self.is_for_print && !self.is_of_several)
    }

    fn chosen_frames(&self) -> Frames {
        let [first, last] = self.frames;
        let is_whole = first == 0 && last == self.last_frame.unwrap_or(0);
        if is_whole || !self.has_frames() { Frames::All } else { Frames::Range { first, end: Some(last + 1) } }
    }

    /// It holds a copy of the figures, so the user may go on working while it is carried out.
    pub fn request(&self, editor: &Editor) -> Request {
        let mut request = if self.is_page() {
            self.page_request(editor)
        } else if !self.is_view() {
            self.export_request(editor)
        } else if self.makes_row_or_sheet() {
            self.row_or_sheet_request(editor)
        } else {
            self.view_request(editor)
        };
        if let Output::Render(options) = &mut request.output {
            options.background = self.background.unwrap_or(editor.viewport.background);
        }
        request
    }

    fn export_request(&self, editor: &Editor) -> Request {
        let (figure, frames) = (editor.figure(), self.chosen_frames());
        // At rest, the joints that were set would freeze every clip.
        let with_other_clips = frames == Frames::All && (figure.clip().is_some() || figure.edits().is_empty());
        let output = Output::Export(ExportOptions {
            with_other_clips,
            allows_outside: self.allows_outside,
            changes: self.changes,
        });
        Request { document: Document::of(figure.clone()), frames, output }
    }

    /// A page that plays starts from the beginning, and one that is paused opens at this moment.
    fn page_request(&self, editor: &Editor) -> Request {
        let is_playing = editor.playback.playing;
        let shown = editor.render_options(if is_playing { 0.0 } else { editor.playback.time });
        let is_alone = !editor.document().shows_several();
        let view = OpeningView {
            framing: shown.framing,
            background: shown.background,
            layers: shown.layers,
            follows: shown.follows,
            node: editor.selection.node.filter(|_| is_alone).map(|node| editor.rig().nodes()[node].name.clone()),
            lab: Some(editor.lab.showing().filter(|_| is_alone)),
        };
        let export =
            ExportOptions { with_other_clips: true, allows_outside: self.allows_outside, ..Default::default() };
        let frames = if is_playing { Frames::All } else { present_moment(editor) };
        Request { document: editor.document().to_plain(), frames, output: Output::Page(PageOptions { export, view }) }
    }

    fn view_request(&self, editor: &Editor) -> Request {
        let (frames, start) = match editor.timeline() {
            None => (Frames::All, 0.0),
            Some(_) if self.is_picture() => (present_moment(editor), editor.playback.time),
            Some(timeline) => (self.chosen_frames(), timeline.time_of(self.frames[0])),
        };
        let is_turntable = self.is_turntable && !self.is_picture();
        let options = RenderOptions { size: Some(self.size), is_turntable, ..editor.render_options(start) };
        Request { document: editor.document().to_plain(), frames, output: Output::Render(options) }
    }

    /// These choose their own size and camera.
    fn row_or_sheet_request(&self, editor: &Editor) -> Request {
        let mut document = editor.document().to_plain();
        for figure in document.figures_mut() {
            // One copy is always within the limit.
            _ = figure.set_crowd(1);
        }
        let (is_sheet, has_path) = (self.is_of_several && self.poses == 1, self.has_path && self.poses > 1);
        let mut options = RenderOptions { poses: Some(self.poses), is_sheet, has_path, ..Default::default() };
        let mut frames = self.chosen_frames();
        if !self.is_of_several {
            options.layers = Some(editor.viewport.layers);
        } else if self.poses == 1 {
            options.poses = None;
            frames = present_moment(editor);
        }
        Request { document, frames, output: Output::Render(options) }
    }
}

/// The timeline has room past the last key, where the pose is that key's.
fn present_moment(editor: &Editor) -> Frames {
    editor.timeline().map_or(Frames::All, |timeline| Frames::Time(editor.playback.time.min(timeline.seconds)))
}
