//! Which panels stand beside the viewport: for one figure, for several, and in the lab.

use egui::{Panel, Ui};

use super::widgets::tab;
use super::{Interface, build, camera_panel, figures, file_panel, lab, theme};
use crate::editor::Editor;

/// In points. Panels that would leave the viewport less are shown one at a time, when they are asked for.
const LEAST_VIEWPORT_WIDTH: f32 = 240.0;
/// So are those of a lower window, such as a phone on its side.
const LEAST_HEIGHT_FOR_PANELS: f32 = 440.0;
/// The share of an upright screen's height that such a panel takes.
const SHEET_SHARE: f32 = 0.5;
/// In a window with fewer points across than this, each panel has its least width.
const NARROW_WINDOW: f32 = 1100.0;
/// In a wider window than this, the panels start wider in proportion.
const USUAL_WINDOW: f32 = 1500.0;
/// In points. A lower panel of the lab has its camera folded at first.
const LEAST_HEIGHT_FOR_CAMERA: f32 = 560.0;
/// The share of the lab's panel that its tree takes at first.
const TREE_SHARE: f32 = 0.28;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
enum Edge {
    Left,
    Right,
}

/// Each has a width of its own, so that passing through the lab leaves the viewer's as they were.
struct SidePanel {
    /// Its width is stored under this name.
    name: &'static str,
    edge: Edge,
    usual_width: f32,
    least_width: f32,
}

const VIEWER_LEFT: SidePanel =
    SidePanel { name: "viewer left", edge: Edge::Left, usual_width: 224.0, least_width: 150.0 };
const VIEWER_RIGHT: SidePanel =
    SidePanel { name: "viewer right", edge: Edge::Right, usual_width: 330.0, least_width: 260.0 };
const FILES_LEFT: SidePanel = SidePanel { name: "files left", least_width: 190.0, ..VIEWER_LEFT };
const FILES_RIGHT: SidePanel = SidePanel { name: "files right", usual_width: 300.0, ..VIEWER_RIGHT };
const LAB_LEFT: SidePanel = SidePanel { name: "lab pages", edge: Edge::Left, usual_width: 440.0, least_width: 340.0 };
const LAB_RIGHT: SidePanel = SidePanel { name: "lab sliders", usual_width: 300.0, ..VIEWER_RIGHT };
const BUILD_LEFT: SidePanel =
    SidePanel { name: "build left", edge: Edge::Left, usual_width: 320.0, least_width: 290.0 };
const BUILD_RIGHT: SidePanel = SidePanel { name: "build right", usual_width: 290.0, ..VIEWER_RIGHT };

/// The panels of the present mode, left and right, each with its name on a button.
fn panels_of(editor: &Editor) -> [(SidePanel, &'static str); 2] {
    if editor.lab.is_open {
        [(LAB_LEFT, "Tabs"), (LAB_RIGHT, "Joints")]
    } else if editor.is_building() {
        [(BUILD_LEFT, "Form"), (BUILD_RIGHT, "Joints")]
    } else if editor.document().shows_several() {
        [(FILES_LEFT, "Files"), (FILES_RIGHT, "Joints")]
    } else {
        [(VIEWER_LEFT, "Nodes"), (VIEWER_RIGHT, "Joints")]
    }
}

fn has_room_for_both(ui: &Ui, editor: &Editor) -> bool {
    let [(left, _), (right, _)] = panels_of(editor);
    let room = ui.ctx().content_rect().size();
    room.x >= left.least_width + right.least_width + LEAST_VIEWPORT_WIDTH && room.y >= LEAST_HEIGHT_FOR_PANELS
}

/// The one side panel of a small screen.
#[derive(Default)]
pub struct Sheet {
    is_in_use: bool,
    shown: Option<Edge>,
    /// Whether the lab or Build was open in the last frame.
    was_in_mode: bool,
}

impl Sheet {
    /// For a bar that runs from right to left. False if there is room for both panels, and so no need for buttons.
    pub fn buttons(&mut self, ui: &mut Ui, editor: &Editor) -> bool {
        if has_room_for_both(ui, editor) {
            return false;
        }
        for (panel, name) in panels_of(editor).into_iter().rev() {
            let is_shown = self.shown == Some(panel.edge);
            if super::widgets::toggle(ui, is_shown, name).clicked() {
                self.shown = if is_shown { None } else { Some(panel.edge) };
            }
        }
        true
    }

    /// The lab and Build are nothing without their left panels, so those come and go with them.
    fn update(&mut self, ui: &Ui, editor: &Editor) {
        self.is_in_use = !has_room_for_both(ui, editor);
        let is_in_mode = editor.lab.is_open || editor.is_building();
        if std::mem::replace(&mut self.was_in_mode, is_in_mode) != is_in_mode {
            self.shown = if is_in_mode { Some(Edge::Left) } else { None };
        }
    }
}

/// A section at the foot of a panel.
fn foot(name: &'static str) -> Panel {
    Panel::bottom(name).resizable(false).frame(theme::section_frame())
}

impl Interface {
    pub(super) fn show_side_panels(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let is_narrow = ui.available_width() < NARROW_WINDOW;
        self.sheet.update(ui, editor);
        if self.lab_was_open != editor.lab.is_open {
            self.lab_was_open = editor.lab.is_open;
            // The lab's lists scroll on their own, so each must find the selection again.
            self.tree.selection = None;
            self.joints.selection = None;
        }
        if editor.lab.is_open {
            self.side(ui, LAB_LEFT, is_narrow, |_, ui| lab::show(ui, editor));
            self.side(ui, LAB_RIGHT, is_narrow, |this, ui| this.lab_controls(ui, editor));
        } else if editor.is_building() {
            self.side(ui, BUILD_LEFT, is_narrow, |this, ui| build::show(ui, editor, this));
            self.side(ui, BUILD_RIGHT, is_narrow, |this, ui| this.tree_and_joints(ui, editor));
        } else if editor.document().shows_several() {
            self.side(ui, FILES_LEFT, is_narrow, |this, ui| this.files_or_nodes(ui, editor));
            self.side(ui, FILES_RIGHT, is_narrow, |this, ui| this.joints_and_camera(ui, editor));
        } else {
            self.side(ui, VIEWER_LEFT, is_narrow, |this, ui| this.nodes_and_file(ui, editor));
            self.side(ui, VIEWER_RIGHT, is_narrow, |this, ui| this.joints_and_camera(ui, editor));
        }
    }

    fn lab_controls(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let height = ui.available_height();
        foot("lab camera").show(ui, |ui| camera_panel::show(ui, editor, height >= LEAST_HEIGHT_FOR_CAMERA));
        let tree = Panel::top("lab tree")
            .resizable(true)
            .default_size(TREE_SHARE * height)
            .min_size(90.0)
            .frame(egui::Frame::NONE);
        tree.show(ui, |ui| self.tree.show(ui, editor, true));
        ui.add_space(4.0);
        self.joints.show(ui, editor);
    }

    fn tree_and_joints(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let tree = Panel::top("build tree").resizable(true).default_size(ui.available_height() / 2.0).min_size(90.0);
        tree.frame(egui::Frame::NONE).show(ui, |ui| self.tree.show(ui, editor, true));
        ui.add_space(4.0);
        self.joints.show(ui, editor);
    }

    fn nodes_and_file(&mut self, ui: &mut Ui, editor: &mut Editor) {
        foot("file").show(ui, |ui| file_panel::show(ui, editor, self));
        let has_heading = !editor.document().shows_several();
        self.tree.show(ui, editor, has_heading);
    }

    fn files_or_nodes(&mut self, ui: &mut Ui, editor: &mut Editor) {
        self.shows_nodes_tab &= editor.can_pose();
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            if tab(ui, !self.shows_nodes_tab, "Files").clicked() {
                self.shows_nodes_tab = false;
            }
            let nodes = ui.add_enabled_ui(editor.can_pose(), |ui| tab(ui, self.shows_nodes_tab, "Nodes")).inner;
            if nodes.on_disabled_hover_text("Select a figure first").clicked() {
                self.shows_nodes_tab = true;
            }
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                let button = super::widgets::toggle(ui, self.table.is_open, "Check");
                self.table.is_open ^= button.on_hover_text("A table of every clip's scores and faults").clicked();
            });
        });
        if self.shows_nodes_tab {
            self.nodes_and_file(ui, editor);
        } else {
            self.files.show(ui, editor, &self.preferences, &mut self.requests);
        }
    }

    fn joints_and_camera(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let is_open = !self.sheet.is_in_use;
        foot("camera").show(ui, |ui| camera_panel::show(ui, editor, is_open));
        if editor.document().shows_several() {
            figures::details(ui, editor, &mut self.requests);
        }
        if editor.can_pose() {
            self.joints.show(ui, editor);
        }
    }

    fn side(&mut self, ui: &mut Ui, panel: SidePanel, is_narrow: bool, contents: impl FnOnce(&mut Self, &mut Ui)) {
        let SidePanel { name, edge, usual_width, least_width } = panel;
        if self.sheet.is_in_use {
            if self.sheet.shown == Some(edge) {
                sheet_panel(ui, &panel).frame(theme::panel_frame(ui)).show(ui, |ui| contents(self, ui));
            }
            return;
        }
        let usual_width = usual_width * (ui.ctx().content_rect().width() / USUAL_WINDOW).max(1.0);
        let stored_width = self.preferences.panel_widths.get(name).map_or(usual_width, |&width| width as f32);
        let id = (name, is_narrow, stored_width as u32);
        let panel = if edge == Edge::Left { Panel::left(id) } else { Panel::right(id) };
        let panel = panel
            .default_size(if is_narrow { least_width } else { stored_width })
            .size_range(least_width..=2.0 * usual_width)
            .frame(theme::panel_frame(ui));

        let mut is_shown = self.preferences.panels_shown[edge as usize];
        let shown = panel.show_collapsible(ui, &mut is_shown, |ui| contents(self, ui));
        self.preferences.panels_shown[edge as usize] = is_shown;
        let width = shown.map_or(0.0, |shown| shown.response.rect.width());
        // Only a width that the user has chosen is kept, so that the usual one can follow the window's.
        let is_dragged = ui.input(|input| input.pointer.primary_released()) && (width - stored_width).abs() >= 1.0;
        if is_shown && is_dragged && !is_narrow && width >= least_width {
            self.preferences.panel_widths.insert(name.to_owned(), width.round() as u32);
        }
    }
}

/// Under the picture on an upright screen, and beside it on a wide one.
fn sheet_panel(ui: &Ui, panel: &SidePanel) -> Panel {
    let (room, id) = (ui.available_size(), (panel.name, "sheet"));
    let placed = match panel.edge {
        _ if room.y > room.x || room.x < panel.least_width + LEAST_VIEWPORT_WIDTH => {
            Panel::bottom((id, "under")).exact_size(SHEET_SHARE * room.y)
        }
        Edge::Left => Panel::left(id).exact_size(panel.least_width),
        Edge::Right => Panel::right(id).exact_size(panel.least_width),
    };
    placed.resizable(false)
}
