//! The egui panels. They act on an [`Editor`], and leave files and devices to the app through [`Request`]s.

mod annotations;
mod argument_form;
mod camera_panel;
mod curves;
mod dialogs;
mod export_choice;
mod export_dialog;
mod file_panel;
mod frame_times;
mod gallery;
mod gizmo;
mod joints;
mod keys;
mod lab;
mod lettering;
mod menu;
mod pen;
mod pointer;
mod pose_tools;
mod preferences;
mod report;
mod requests;
mod ruler;
mod theme;
mod timeline;
mod tree;
mod viewport;
mod widgets;

use egui::{CentralPanel, Panel, Ui};

pub use annotations::Annotations;
pub use argument_form::ArgumentForm;
pub use dialogs::{Dialog, Notice};
pub use export_choice::ExportChoice;
pub use frame_times::FrameTimes;
pub use gallery::paint_labels;
pub use lettering::{flat_overlay, paint_caption};
pub use preferences::Preferences;
pub use requests::{Purpose, Request};
pub use theme::install_theme;

use crate::editor::{Editor, OutsideView};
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
    pub preferences: Preferences,
    pub shows_times: bool,
    pub times: FrameTimes,
    /// Where the app draws the viewport and the lab's second view.
    pub pictures: Option<[egui::TextureId; 2]>,
    /// The second view, if it is showing.
    pub outside: Option<OutsideView>,
    /// Whether a text box or a menu had the keyboard at the end of the last frame.
    keyboard_was_taken: bool,
    after_typing: Option<Request>,
    /// What the dialog for pictures and films was last set to.
    last_view: Option<ExportChoice>,
    lab_was_open: bool,
    /// The opening of a file whose hint the user has put away.
    hint_dismissed: Option<u64>,
    warnings: report::WarningStrip,
    lab: lab::LabPanel,
    pub viewport_rect: Option<egui::Rect>,
    pointer: pointer::Pointer,
    timeline: timeline::Timeline,
    files: gallery::FileList,
    tree: tree::TreePanel,
    joints: joints::JointsPanel,
}

impl Interface {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        theme::choose(ui, self.preferences.is_light, &mut editor.background);
        editor.update_scene();
        keys::handle(ui, editor, self);
        Panel::top("menu").frame(theme::bar_frame(ui)).show(ui, |ui| menu::show(ui, editor, self));
        editor.update_scene();

        let timeline = Panel::bottom("timeline").resizable(false).frame(theme::panel_frame(ui));
        timeline.show_collapsible(ui, &mut self.preferences.panels_shown[2], |ui| self.timeline.show(ui, editor));
        self.side_panels(ui, editor);
        CentralPanel::no_frame().show(ui, |ui| viewport::show(ui, editor, self));
        dialogs::show(ui, editor, self);

        self.keyboard_was_taken = ui.ctx().text_edit_focused() || ui.ctx().any_popup_open();
        if !ui.input(|input| input.pointer.any_down()) {
            editor.end_gesture();
        }
        if editor.playback.playing && editor.length().is_some_and(|length| length.1 > 0.0) {
            ui.ctx().request_repaint();
        }
    }

    fn side_panels(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let is_narrow = ui.available_width() < 900.0;
        let foot = |name: &str| Panel::bottom(name).resizable(false).frame(theme::section_frame());
        if std::mem::replace(&mut self.lab_was_open, editor.lab.is_open) != editor.lab.is_open {
            // Each layout scrolls on its own.
            (self.tree.selection, self.joints.selection) = (None, None);
        }
        if editor.lab.is_open {
            self.side(ui, ("lab", 0, is_narrow), [300.0, 260.0], |this, ui| {
                foot("lab camera").show(ui, |ui| camera_panel::show(ui, editor));
                let tree =
                    Panel::top("lab tree").resizable(true).default_size(220.0).min_size(90.0).frame(egui::Frame::NONE);
                tree.show(ui, |ui| this.tree.show(ui, editor));
                ui.add_space(4.0);
                this.joints.show(ui, editor);
            });
            self.side(ui, ("lab", 1, is_narrow), [440.0, 330.0], |this, ui| lab::show(ui, editor, this));
        } else if editor.many().is_some() {
            self.side(ui, ("files", 0, is_narrow), [224.0, 150.0], |this, ui| {
                this.files.show(ui, editor, &mut this.requests)
            });
            self.side(ui, ("files", 1, is_narrow), [260.0, 260.0], |this, ui| {
                foot("camera").show(ui, |ui| camera_panel::show(ui, editor));
                gallery::details(ui, editor, &mut this.requests);
            });
        } else {
            self.side(ui, ("viewer", 0, is_narrow), [224.0, 150.0], |this, ui| {
                foot("file").show(ui, |ui| file_panel::show(ui, editor, this));
                this.tree.show(ui, editor);
            });
            self.side(ui, ("viewer", 1, is_narrow), [330.0, 260.0], |this, ui| {
                foot("camera").show(ui, |ui| camera_panel::show(ui, editor));
                this.joints.show(ui, editor);
            });
        }
    }

    /// Each layout has panels of its own, so that passing through one leaves the others' widths as they were.
    fn side(
        &mut self,
        ui: &mut Ui,
        id: (&str, usize, bool),
        [usual, least]: [f32; 2],
        contents: impl FnOnce(&mut Self, &mut Ui),
    ) {
        let ((layout, side, is_narrow), frame) = (id, theme::panel_frame(ui));
        let (name, mut is_shown) =
            (format!("{layout} {}", ["left", "right"][side]), self.preferences.panels_shown[side]);
        let width = if is_narrow {
            least
        } else {
            self.preferences.panel_widths.get(&name).map_or(usual, |&width| width as f32)
        };
        let panel = if side == 0 { Panel::left(id) } else { Panel::right(id) };
        let panel = panel.default_size(width).size_range(least..=2.0 * usual).frame(frame);
        let width =
            panel.show_collapsible(ui, &mut is_shown, |ui| contents(self, ui)).map(|shown| shown.response.rect.width());
        self.preferences.panels_shown[side] = is_shown;
        if let Some(width) = width.filter(|&width| is_shown && !is_narrow && width >= least) {
            self.preferences.panel_widths.insert(name, width.round() as u32);
        }
    }
}
