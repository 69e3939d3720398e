//! Questions that stop the window.

use egui::{Grid, Id, Key, Modal, ScrollArea, TextEdit, Ui};

use super::widgets::heading;
use super::{
    ArgumentForm, ExportChoice, GraphicsInUse, IS_BROWSER, Interface, Notice, Purpose, Request, export_dialog,
};
use crate::editor::{Editor, OpenFile};

const HELP: &[(&str, &str)] = &[
    ("Click", "Select"),
    ("Drag the figure, a ring or an arrow", "Pose; Ctrl snaps a ring or an arrow"),
    ("Drag empty space, or Alt+drag", "Orbit"),
    ("Right, middle or Shift+left drag", "Pan"),
    ("Wheel, two fingers or pinch", "Zoom"),
    ("One finger, two fingers", "On a touch screen: orbit or pose; pan and zoom"),
    ("F", "Frame the selection, or the figure"),
    ("1, 3, 7", "Front, side and top"),
    ("5", "Perspective or orthographic"),
    ("Space", "Play or pause"),
    (", and .", "Previous and next frame"),
    ("Home, End", "First and last frame"),
    ("I, O, or Shift+drag the ruler", "Set the loop range"),
    ("J, then the arrows", "Go to the sliders, and move them; Shift is finer"),
    ("P, T, R", "Pin the selection, move it as a tip, reset it"),
    ("[ and ]", "Shorter and longer chain"),
    ("M", "Mirror the pose"),
    ("K, Delete", "Set and delete a key"),
    ("Escape", "Cancel a drag, or clear the selection"),
    ("Enter, Left, Right", "Among several figures: one alone, the previous, the next"),
    ("G, X", "Among several figures: mark the clip good or bad, and go to the next"),
    ("Ctrl+drop a file", "Add it to the scene"),
    ("F3", "Frame times"),
    ("L", "Switch between the viewer and the lab"),
    ("B", "Switch between the viewer and Build"),
    ("A, Ctrl+D, F2, X", "In Build: add a limb, duplicate, rename, delete"),
    ("W, E, S, Q", "In Build: move, turn, size, pose"),
    ("Arrow keys in the tree", "Select, fold and unfold"),
    ("Ctrl+N, Ctrl+O, Ctrl+S, Ctrl+E", "New, open, save and export"),
    ("Ctrl+Z, Ctrl+Shift+Z", "Undo and redo"),
    ("Ctrl and +, −, 0", "Size of the interface"),
    ("Ctrl+Q", "Quit"),
    ("?", "This list"),
];

/// In points.
const QUESTION_WIDTH: f32 = 420.0;
const PATH_WIDTH: f32 = 460.0;
const SIDE_MARGINS: f32 = 48.0;
const WIDEST_DIALOG: f32 = 700.0;
const KEYS_SHARE_OF_HEIGHT: f32 = 0.75;
const DETAILS_SHARE_OF_HEIGHT: f32 = 0.5;

#[derive(Debug, Clone, PartialEq)]
pub enum Dialog {
    Keys,
    Export(ExportChoice),
    Arguments(ArgumentForm),
    Question {
        /// The first line is the question, and any others are its details.
        text: String,
        choices: Vec<(&'static str, Request)>,
        way_out: &'static str,
    },
    /// Stands in for the system's file dialog where there is none.
    Path(Purpose, String),
}

impl Dialog {
    /// Asks what to do with unsaved work, before going on to `next`.
    pub fn unsaved(file: &OpenFile, next: Request) -> Self {
        let work = if file.has_unsaved_rig() {
            "changes to"
        } else if file.has_unsaved_clips() {
            "keys for"
        } else {
            "pose of"
        };
        let choices =
            vec![("Save", Request::SaveThen(next.clone().into())), ("Don't save", Request::AbandonThen(next.into()))];
        Self::Question { text: format!("Save your {work} {}?", file.title()), choices, way_out: "Cancel" }
    }

    pub fn offers(&self, request: &Request) -> bool {
        matches!(self, Self::Question { choices, .. } if choices.iter().any(|(_, offered)| offered == request))
    }
}

pub fn show(ui: &Ui, editor: &Editor, interface: &mut Interface) {
    let Some(dialog) = &mut interface.dialog else { return };
    let frame = egui::Frame::popup(ui.style()).inner_margin(16);
    let modal = Modal::new(Id::unique("dialog")).frame(frame).show(ui.ctx(), |ui| {
        ui.spacing_mut().item_spacing.y = 8.0;
        ui.set_max_width(ui.available_width().min(widest(ui)));
        within_screen(ui, |ui| match dialog {
            Dialog::Keys => key_list(ui, &interface.graphics),
            Dialog::Export(choice) => {
                let request = export(ui, choice, editor, &mut interface.notice);
                if choice.is_view() {
                    interface.last_view = Some(*choice);
                }
                request
            }
            Dialog::Question { text, choices, way_out } => question(ui, text, choices, way_out),
            Dialog::Arguments(form) => arguments(ui, form),
            Dialog::Path(purpose, path) => typed_path(ui, *purpose, path),
        })
    });
    if modal.should_close() || modal.inner.is_some() {
        interface.dialog = None;
        interface.requests.extend(modal.inner);
    }
}

/// What a dialog's contents may take of a narrow screen.
fn widest(ui: &Ui) -> f32 {
    ui.ctx().content_rect().width() - SIDE_MARGINS
}

/// On a phone, what cannot wrap scrolls sideways, and the buttons at its left stay in view.
fn within_screen<T>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> T) -> T {
    if widest(ui) >= WIDEST_DIALOG {
        return contents(ui);
    }
    let height = ui.ctx().content_rect().height() - SIDE_MARGINS;
    ScrollArea::both().max_width(widest(ui)).max_height(height).min_scrolled_height(height).show(ui, contents).inner
}

fn key_list(ui: &mut Ui, graphics: &GraphicsInUse) -> Option<Request> {
    ui.label(heading("Mouse and keys"));
    let height = KEYS_SHARE_OF_HEIGHT * ui.ctx().content_rect().height();
    ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        Grid::new("keys").spacing([24.0, 2.0]).show(ui, |ui| {
            // A browser keeps that key for itself.
            for (keys, action) in HELP.iter().filter(|(_, action)| !IS_BROWSER || *action != "Quit") {
                ui.label(*keys);
                ui.weak(*action);
                ui.end_row();
            }
        });
    });
    graphics.show(ui);
    buttons(ui, &[], "Close")
}

fn export(ui: &mut Ui, choice: &mut ExportChoice, editor: &Editor, notice: &mut Option<Notice>) -> Option<Request> {
    export_dialog::show(ui, choice, editor);
    let verb = if choice.is_view() { "Save" } else { "Export" };
    let row = ui.horizontal(|ui| {
        let request = buttons(ui, &[(verb, Request::Choose(Purpose::Export(*choice)))], "Cancel");
        if choice.is_view() && !IS_BROWSER && ui.button("Copy as a command").clicked() {
            *notice = Some(export_dialog::copy_command(ui, editor, choice));
        }
        request
    });
    row.inner
}

fn question(ui: &mut Ui, text: &str, choices: &[(&str, Request)], way_out: &str) -> Option<Request> {
    ui.set_max_width(QUESTION_WIDTH.min(widest(ui)));
    let (question, details) = text.split_once('\n').unwrap_or((text, ""));
    ui.label(heading(question));
    if !details.is_empty() {
        let height = DETAILS_SHARE_OF_HEIGHT * ui.ctx().content_rect().height();
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| ui.label(details));
    }
    buttons(ui, choices, way_out)
}

fn arguments(ui: &mut Ui, form: &mut ArgumentForm) -> Option<Request> {
    let is_entered = ui.input(|input| input.key_pressed(Key::Enter)) && ui.ctx().text_edit_focused();
    form.show(ui);
    let clicked = buttons(ui, &[("Open", form.request())], "Cancel");
    if is_entered { Some(form.request()) } else { clicked }
}

fn typed_path(ui: &mut Ui, purpose: Purpose, path: &mut String) -> Option<Request> {
    let title = match purpose {
        Purpose::Open => "Open a file or a folder".into(),
        Purpose::OpenFolder => "Open a folder".into(),
        Purpose::Add => "Add a file or a folder to the scene".into(),
        Purpose::OpenMotion => "Open a file of motion".into(),
        Purpose::OpenMotionFolder => "Open a folder of motion".into(),
        Purpose::OpenBodyModel => "Open your SMPL, SMPL-H or SMPL-X model, or a folder of them".into(),
        Purpose::OpenSkeleton => "Open a rig that has the array's joints".into(),
        Purpose::OpenBoneMap => "Open a bone map".into(),
        Purpose::SaveBoneMap => "Save the bone map, as .json".into(),
        Purpose::SaveTable => "Save the table, as .csv".into(),
        Purpose::SavePose => "Save the pose by itself, as .toml. To put it in a clip, press K instead".into(),
        Purpose::SaveClips => "Save the keys, as .toml".into(),
        Purpose::SaveRig => "Save the rig, as .toml".into(),
        Purpose::Export(choice) => format!("Export as .{}", choice.extension),
    };
    ui.label(heading(&title));
    if !IS_BROWSER {
        ui.weak("This desktop has no file dialog (install zenity for one), so type the path.");
    }
    let is_entered = ui.input(|input| input.key_pressed(Key::Enter));
    ui.add(TextEdit::singleline(path).desired_width(PATH_WIDTH.min(widest(ui))))
        .accessible_name("Path")
        .request_focus();

    let request = Request::Typed(purpose, path.trim().into());
    let verb = if purpose.extension().is_none() { "Open" } else { "Save" };
    let clicked = buttons(ui, &[(verb, request.clone())], "Cancel");
    if is_entered { Some(request) } else { clicked }
}

/// Returns the request of the choice that was clicked. The way out only closes the dialog.
fn buttons(ui: &mut Ui, choices: &[(&str, Request)], way_out: &str) -> Option<Request> {
    let mut chosen = None;
    ui.horizontal(|ui| {
        for (name, request) in choices {
            if ui.button(*name).clicked() {
                chosen = Some(request.clone());
            }
        }
        if ui.button(way_out).clicked() {
            ui.close();
        }
    });
    chosen
}
