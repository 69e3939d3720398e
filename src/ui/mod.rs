//! The egui panels. They act on an [`Editor`], and leave files and devices to the app through [`Request`]s.

mod annotations;
mod camera_panel;
mod curves;
mod dialogs;
mod export_dialog;
mod file_panel;
mod frame_times;
mod gallery;
mod gizmo;
mod joints;
mod keys;
mod lab;
mod menu;
mod pen;
mod pointer;
mod pose_tools;
mod requests;
mod ruler;
mod theme;
mod timeline;
mod tree;
mod viewport;
mod widgets;

use egui::{CentralPanel, Panel, Ui};

pub use annotations::Annotations;
pub use dialogs::{Dialog, Notice};
pub use export_dialog::ExportChoice;
pub use frame_times::FrameTimes;
pub use gallery::paint_labels;
pub use requests::{Purpose, Request};
pub use theme::install_theme;

use crate::editor::{Editor, Outside};
use crate::formats::Progress;

/// The state that only the panels have.
#[derive(Default)]
pub struct Interface {
    pub requests: Vec<Request>,
    pub notice: Option<Notice>,
    pub dialog: Option<Dialog>,
    /// The name of the file that is being read.
    pub loading: Option<(String, Progress)>,
    /// The same for one that is being written.
    pub exporting: Option<(String, Progress)>,
    pub is_shift_held: bool,
    pub shows_times: bool,
    pub times: FrameTimes,
    /// Where the app draws the viewport and the lab's second view.
    pub pictures: Option<[egui::TextureId; 2]>,
    /// The second view, if it is showing.
    pub outside: Option<Outside>,
    /// Whether a text box or a menu had the keyboard at the end of the last frame.
    keyboard_was_taken: bool,
    /// The opening of a file whose hint the user has put away.
    hint_dismissed: Option<u64>,
    lab: lab::LabPanel,
    pub viewport_rect: Option<egui::Rect>,
    hidden: HiddenPanels,
    pointer: pointer::Pointer,
    timeline: timeline::Timeline,
    files: gallery::FileList,
    tree: tree::TreePanel,
    joints: joints::JointsPanel,
}

#[derive(Default)]
struct HiddenPanels {
    tree: bool,
    sliders: bool,
    timeline: bool,
}

impl Interface {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        editor.update_scene();
        keys::handle(ui, editor, self);
        Panel::top("menu").frame(theme::bar_frame(ui)).show(ui, |ui| menu::show(ui, editor, self));
        editor.update_scene();

        let timeline = Panel::bottom("timeline").resizable(false).frame(theme::panel_frame(ui));
        collapsible(ui, timeline, &mut self.hidden.timeline, |ui| self.timeline.show(ui, editor));
        self.side_panels(ui, editor);
        CentralPanel::no_frame().show(ui, |ui| viewport::show(ui, editor, self));
        dialogs::show(ui, self);

        self.keyboard_was_taken = ui.ctx().text_edit_focused() || ui.ctx().any_popup_open();
        if !ui.input(|input| input.pointer.any_down()) {
            editor.end_gesture();
        }
        if editor.playback.playing && editor.length().is_some_and(|length| length.1 > 0.0) {
            ui.ctx().request_repaint();
        }
    }

    fn side_panels(&mut self, ui: &mut Ui, editor: &mut Editor) {
        // Each layout has panels of its own, so that passing through one leaves the others' widths as they were.
        let (is_narrow, in_lab, frame) = (ui.available_width() < 900.0, editor.lab.is_open, theme::panel_frame(ui));
        let side = |panel: Panel, usual: f32, least: f32| {
            panel.default_size(if is_narrow { least } else { usual }).size_range(least..=2.0 * usual).frame(frame)
        };
        let (left, right) = (Panel::left(("left", is_narrow, in_lab)), Panel::right(("right", is_narrow, in_lab)));
        let foot = |name: &str| Panel::bottom(name).resizable(false).frame(theme::section_frame());
        let mut hidden = std::mem::take(&mut self.hidden);
        if in_lab {
            collapsible(ui, side(left, 300.0, 260.0), &mut hidden.tree, |ui| {
                foot("lab camera").show(ui, |ui| camera_panel::show(ui, editor));
                let tree =
                    Panel::top("lab tree").resizable(true).default_size(220.0).min_size(90.0).frame(egui::Frame::NONE);
                tree.show(ui, |ui| self.tree.show(ui, editor));
                ui.add_space(4.0);
                self.joints.show(ui, editor);
            });
            collapsible(ui, side(right, 440.0, 330.0), &mut hidden.sliders, |ui| lab::show(ui, editor, self));
        } else if editor.many().is_some() {
            collapsible(ui, side(left, 224.0, 150.0), &mut hidden.tree, |ui| {
                self.files.show(ui, editor, &mut self.requests)
            });
            collapsible(ui, side(Panel::right(("details", is_narrow)), 260.0, 260.0), &mut hidden.sliders, |ui| {
                foot("camera").show(ui, |ui| camera_panel::show(ui, editor));
                gallery::details(ui, editor, &mut self.requests);
            });
        } else {
            collapsible(ui, side(left, 224.0, 150.0), &mut hidden.tree, |ui| {
                foot("file").show(ui, |ui| file_panel::show(ui, editor));
                self.tree.show(ui, editor);
            });
            collapsible(ui, side(right, 330.0, 260.0), &mut hidden.sliders, |ui| {
                foot("camera").show(ui, |ui| camera_panel::show(ui, editor));
                self.joints.show(ui, editor);
            });
        }
        self.hidden = hidden;
    }
}

fn collapsible(ui: &mut Ui, panel: Panel, hidden: &mut bool, contents: impl FnOnce(&mut Ui)) {
    let mut shown = !*hidden;
    panel.show_collapsible(ui, &mut shown, contents);
    *hidden = !shown;
}
