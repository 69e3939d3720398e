//! The egui panels. They act on an [`Editor`], and leave files and devices to the app through [`Request`]s.

mod argument_form;
mod array_options;
mod bone_map;
mod build;
mod camera_panel;
mod choices;
mod clips;
mod curves;
mod dialogs;
mod export_choice;
mod export_dialog;
mod figures;
mod file_panel;
mod frame_times;
mod gizmo;
mod graphics;
mod joint_row;
mod joints;
mod keys;
mod lab;
mod menu;
mod notices;
mod outside_view;
mod pointer;
mod pose_tools;
mod preferences;
mod report;
mod requests;
mod review_strip;
mod ruler;
mod side_panels;
mod slider;
mod theme;
mod timeline;
mod tree;
mod triad;
mod viewport;
mod widgets;

use std::path::Path;
use std::sync::Arc;

use egui::{CentralPanel, Panel, Ui};

pub use argument_form::ArgumentForm;
pub use bone_map::matches_of;
pub use dialogs::Dialog;
pub use export_choice::ExportChoice;
pub use frame_times::FrameTimes;
pub use graphics::GraphicsInUse;
pub use notices::Notice;
pub use preferences::{Mark, Preferences};
pub use requests::{Purpose, Request};
pub use theme::install_theme;

use crate::editor::Editor;
use crate::formats::{self, Progress};
use crate::lab::OutsideView;
use crate::scene::Animation;

const IS_BROWSER: bool = cfg!(target_family = "wasm");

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

    pub preferences: Preferences,
    pub shows_times: bool,
    pub times: FrameTimes,
    pub graphics: GraphicsInUse,
    /// Where the app draws the viewport and the lab's second view.
    pub pictures: Option<[egui::TextureId; 2]>,
    /// The second view, if it is showing.
    pub outside: Option<OutsideView>,
    pub viewport_rect: Option<egui::Rect>,

    /// Whether a text box or a menu had the keyboard at the end of the last frame.
    keyboard_was_taken: bool,
    after_typing: Option<Request>,
    /// What the dialog for pictures and films was last set to.
    last_view: Option<ExportChoice>,
    lab_was_open: bool,
    /// Where there is no room for both side panels, the one that is showing.
    sheet: side_panels::Sheet,
    /// As it was last given to egui.
    zoom: Option<f32>,
    /// Among several figures, whether the left panel has the selected one's nodes in place of the files.
    shows_nodes_tab: bool,
    /// The id of a file whose hint the user has put away.
    hint_dismissed: Option<u64>,
    warnings: report::WarningStrip,
    build: build::BuildPanel,
    pointer: pointer::Pointer,
    timeline: timeline::TimelinePanel,
    files: figures::FileList,
    table: figures::ClipTable,
    shows_bone_map: bool,
    tree: tree::TreePanel,
    joints: joints::JointsPanel,
}

/// In points.
const TABLE_HEIGHT: f32 = 190.0;

impl Interface {
    fn shows_table(&self, editor: &Editor) -> bool {
        self.table.is_open && editor.document().figures().len() > 1 && !editor.lab.is_open
    }

    /// The clips whose reviews the panels are waiting for. The selected one comes first.
    pub fn wanted_reviews<'a>(&self, editor: &'a Editor) -> impl Iterator<Item = &'a Arc<Animation>> + use<'a> {
        let selected = Some(editor.figure()).filter(|figure| editor.can_pose() && review_strip::is_reviewed(figure));
        let listed = if self.shows_table(editor) { editor.document().figures() } else { &[] };
        let figures =
            selected.into_iter().chain(listed.iter().map(|file| &file.figure).filter(|figure| figure.is_ready()));
        figures.map(|figure| figure.animation()).filter(|animation| animation.finished_review().is_none())
    }

    /// One frame of every panel.
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        theme::choose(ui, self.preferences.is_light, &mut editor.viewport.background);
        keys::handle(ui, editor, self);
        let zoom = self.preferences.zoom_factor();
        if self.zoom.replace(zoom) != Some(zoom) {
            ui.ctx().set_zoom_factor(zoom);
        }
        // The clock or a key may have changed the time, and the panels show the pose.
        editor.pose();
        editor.selection.pointed_joint = None;
        Panel::top("menu").frame(theme::bar_frame(ui)).show(ui, |ui| menu::show(ui, editor, self));
        let timeline = Panel::bottom("timeline").resizable(false).frame(theme::panel_frame(ui));
        timeline.show_collapsible(ui, &mut self.preferences.panels_shown[2], |ui| {
            self.timeline.show(ui, editor, &mut self.notice, &mut self.requests)
        });
        if self.shows_table(editor) {
            let table =
                Panel::bottom("clip table").resizable(true).default_size(TABLE_HEIGHT).min_size(TABLE_HEIGHT / 2.0);
            table.frame(theme::panel_frame(ui)).show(ui, |ui| self.show_table(ui, editor));
        }
        self.show_side_panels(ui, editor);
        CentralPanel::no_frame().show(ui, |ui| viewport::show(ui, editor, self));
        build::end_frame(ui, editor, self);
        bone_map::show(ui, editor, self);
        notices::show(ui, editor, self);
        dialogs::show(ui, editor, self);
        theme::ring_focus(ui);

        self.keyboard_was_taken = ui.ctx().text_edit_focused() || ui.ctx().any_popup_open();
        if !ui.input(|input| input.pointer.any_down()) {
            editor.end_gesture();
        }
        if editor.playback.playing && editor.timeline().is_some_and(|timeline| timeline.seconds > 0.0) {
            ui.ctx().request_repaint();
        }
    }

    /// Shows a bar for a load that is about to start, and returns what moves it.
    pub fn show_loading(&mut self, path: &Path) -> Progress {
        let progress = Progress::default();
        self.loading = Some((formats::file_name(path), progress.clone()));
        progress
    }
}
