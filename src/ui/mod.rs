//! The egui panels. They act on an [`Editor`], and leave files and devices to the app through [`Request`]s.

mod annotations;
mod camera_panel;
mod dialogs;
mod file_panel;
mod joints;
mod keys;
mod menu;
mod theme;
mod timeline;
mod tree;
mod viewport;
mod widgets;

use std::path::PathBuf;

use egui::{CentralPanel, Panel, Ui};

pub use annotations::Annotations;
pub use dialogs::{Dialog, Notice};
pub use theme::install_theme;

use crate::editor::Editor;

/// Why a file is being chosen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Open,
    SavePose,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Request {
    Choose(Purpose),
    Chosen(Purpose, PathBuf),
    OpenExample(&'static str),
    /// Saves to the file of the last save, or asks for one.
    Save,
    /// Asks first if work would be lost.
    Quit,
    SaveAndQuit,
    QuitWithoutSaving,
}

/// The state that only the panels have.
#[derive(Default)]
pub struct Interface {
    pub requests: Vec<Request>,
    pub notice: Option<Notice>,
    pub dialog: Option<Dialog>,
    /// The name of the file that is being read.
    pub loading: Option<String>,
    /// Where the app draws the scene.
    pub picture: Option<egui::TextureId>,
    pub viewport_rect: Option<egui::Rect>,
    hidden: HiddenPanels,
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
        collapsible(ui, timeline, &mut self.hidden.timeline, |ui| timeline::show(ui, editor));
        // A narrow window has panels of its own, so that passing through one leaves the usual widths as they were.
        let is_narrow = ui.available_width() < 900.0;
        let side = |panel: Panel, usual: f32, least: f32| {
            panel.default_size(if is_narrow { least } else { usual }).size_range(least..=2.0 * usual)
        };
        let tree = side(Panel::left(("tree", is_narrow)), 224.0, 150.0).frame(theme::panel_frame(ui));
        collapsible(ui, tree, &mut self.hidden.tree, |ui| {
            Panel::bottom("file")
                .resizable(false)
                .frame(theme::section_frame())
                .show(ui, |ui| file_panel::show(ui, editor));
            self.tree.show(ui, editor);
        });
        let sliders = side(Panel::right(("sliders", is_narrow)), 330.0, 260.0);
        collapsible(ui, sliders.frame(theme::panel_frame(ui)), &mut self.hidden.sliders, |ui| {
            Panel::bottom("camera")
                .resizable(false)
                .frame(theme::section_frame())
                .show(ui, |ui| camera_panel::show(ui, editor));
            self.joints.show(ui, editor);
        });
        CentralPanel::no_frame().show(ui, |ui| viewport::show(ui, editor, self));
        dialogs::show(ui, self);

        if !ui.input(|input| input.pointer.any_down()) {
            editor.end_gesture();
        }
        if editor.playback.playing {
            ui.ctx().request_repaint();
        }
    }
}

fn collapsible(ui: &mut Ui, panel: Panel, hidden: &mut bool, contents: impl FnOnce(&mut Ui)) {
    let mut shown = !*hidden;
    panel.show_collapsible(ui, &mut shown, contents);
    *hidden = !shown;
}
