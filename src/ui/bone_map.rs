//! Which node of a motion each node of the figure follows, and the user's corrections to that.

use egui::{ComboBox, Label, RichText, ScrollArea, Ui};

use super::theme::{ACCENT, ROW_HEIGHT, legible};
use super::widgets::cell;
use super::{Interface, Purpose, Request};
use crate::annotate::short_name;
use crate::editor::Editor;
use crate::rig::{BoneMap, NodeMatches, OpenOptions};

/// In points.
const NAME_WIDTH: f32 = 150.0;
const LIST_HEIGHT: f32 = 300.0;
const NONE: &str = "nothing";

/// Those of the clip that is playing, if it has been retargeted.
pub fn matches_of(editor: &Editor) -> Option<&NodeMatches> {
    let path = editor.figure().clip()?.origin.motion_file()?;
    let matches = editor.asset().motion_files.iter().find(|file| file.path == path)?.matches.as_ref()?;
    // The rig may have been edited since.
    if matches.of_nodes.len() == editor.rig().nodes().len() { Some(matches) } else { None }
}

pub fn buttons(ui: &mut Ui, editor: &Editor, interface: &mut Interface) {
    if matches_of(editor).is_none() {
        return;
    }
    super::file_panel::row(ui, "Motion", |ui| {
        interface.shows_bone_map ^= ui.button("Bone map").on_hover_text("Which node follows which").clicked();
        let is_alone = editor.document().figures().len() == 1;
        if is_alone && ui.button("Source").on_hover_text("Show the motion's own skeleton beside it").clicked() {
            interface.requests.push(Request::ShowSource);
        }
    });
}

/// A window that floats, so that the figure can be watched while the map is corrected.
pub fn show(ui: &Ui, editor: &mut Editor, interface: &mut Interface) {
    let Some(matches) = matches_of(editor).filter(|_| interface.shows_bone_map && editor.can_pose()).cloned() else {
        return;
    };
    let before = editor.asset().options.bone_map.clone();
    let mut bone_map = before.clone();
    let corner = interface.viewport_rect.map_or(egui::Pos2::ZERO, |rect| rect.left_top() + egui::vec2(8.0, 48.0));
    let window = egui::Window::new("Bone map").default_pos(corner).resizable(false).collapsible(false);
    window.open(&mut interface.shows_bone_map).show(ui.ctx(), |ui| {
        let rig = editor.asset().rig.clone();
        let nodes: Vec<usize> =
            (0..rig.nodes().len()).filter(|&node| rig.nodes()[node].joints().next().is_some()).collect();
        ScrollArea::vertical().max_height(LIST_HEIGHT).show_rows(ui, ROW_HEIGHT, nodes.len(), |ui, shown| {
            for &node in &nodes[shown] {
                ui.horizontal(|ui| row(ui, editor, node, &matches, &mut bone_map));
            }
        });
        ui.separator();
        ui.horizontal(|ui| {
            if ui.button("Open…").accessible_name("Open a bone map").clicked() {
                interface.requests.push(Request::Choose(Purpose::OpenBoneMap));
            }
            if ui.button("Save…").accessible_name("Save the bone map").clicked() {
                interface.requests.push(Request::Choose(Purpose::SaveBoneMap));
            }
            if ui
                .add_enabled(!bone_map.is_empty(), egui::Button::new("Reset"))
                .accessible_name("Reset the bone map")
                .clicked()
            {
                bone_map.clear();
            }
        });
    });
    if bone_map != before {
        interface.requests.push(Request::SetMotionOptions(OpenOptions { bone_map, ..editor.asset().options.clone() }));
    }
}

fn row(ui: &mut Ui, editor: &mut Editor, node: usize, matches: &NodeMatches, bone_map: &mut BoneMap) {
    let name = editor.rig().nodes()[node].name.clone();
    let label = Label::new(short_name(&name)).truncate().selectable(false).sense(egui::Sense::CLICK);
    if cell(ui, NAME_WIDTH, |ui| ui.add(label)).clicked() {
        editor.selection.node = Some(node);
    }
    let present = matches.of_nodes[node].map_or("", |source| matches.sources[source].as_str());
    let mut text = if present.is_empty() { RichText::new(NONE).weak() } else { RichText::new(short_name(present)) };
    if bone_map.contains_key(&name) {
        text = text.color(legible(ui.ctx(), ACCENT));
    }
    let chooser = ComboBox::from_id_salt(("source of", node)).selected_text(text).width(NAME_WIDTH).truncate();
    let shown = chooser.height(LIST_HEIGHT).show_ui(ui, |ui| {
        for source in [""].into_iter().chain(matches.sources.iter().map(String::as_str)) {
            let choice = ui.selectable_label(source == present, if source.is_empty() { NONE } else { source });
            if choice.clicked() && source != present {
                bone_map.insert(name.clone(), source.into());
            }
        }
    });
    shown.response.accessible_name(format!("Source of {name}"));
}
