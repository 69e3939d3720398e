//! The Pose menu, and the bar of tools for the selected node.

use egui::{DragValue, Ui};

use super::keys::{MIRROR, RESET};
use super::menu::item;
use super::theme::floating_frame;
use super::widgets::{heading, short_name};
use super::{Interface, Notice, Purpose, Request};
use crate::editor::Editor;
use crate::formats::pose_text;
use crate::rig::Side;
use crate::words::{count, number};

pub fn menu(ui: &mut Ui, editor: &mut Editor, interface: &mut Interface) {
    let can_mirror = editor.can_mirror();
    for (name, keys, side) in [
        ("Mirror", Some(MIRROR), None),
        ("Copy left to right", None, Some(Side::Left)),
        ("Copy right to left", None, Some(Side::Right)),
    ] {
        item(ui, name, keys, can_mirror).then(|| editor.mirror(side));
    }
    ui.separator();
    let (node, is_edited) = (editor.selection, !editor.edits().is_empty());
    for (name, keys, nodes) in [
        ("Reset the node", Some(RESET), node.map(|node| node..node + 1)),
        ("Reset the node and all below it", None, node.map(|node| editor.rig().subtree(node))),
        ("Reset every joint", None, Some(0..editor.rig().nodes().len())),
    ] {
        item(ui, name, keys, is_edited && nodes.is_some()).then(|| editor.reset_nodes(nodes.unwrap_or_default()));
    }
    item(ui, "Release all pins", None, !editor.pose_tool.pins.is_empty()).then(|| editor.pose_tool.pins.clear());
    ui.separator();
    let as_file = item(ui, "Copy values with their names", None, true);
    if as_file | item(ui, "Copy values as a list", None, true) {
        let values = editor.all_values();
        let list = || values.values().map(|&value| number(value, 6)).collect::<Vec<_>>().join(", ");
        ui.ctx().copy_text(if as_file { pose_text(editor.rig(), &values) } else { format!("[{}]", list()) });
        interface.notice = Some(Notice::Done(format!("Copied {}.", count(values.len(), "joint value"))));
    }
    for (name, purpose) in [("Open pose…", Purpose::Open), ("Save pose as…", Purpose::SavePose)] {
        interface.requests.extend(item(ui, name, None, true).then_some(Request::Choose(purpose)));
    }
}

pub fn bar(ui: &mut Ui, editor: &mut Editor) {
    let Some(node) = editor.selection.filter(|_| editor.poses_by_hand()) else { return };
    floating_frame(ui).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            ui.label(heading(&format!(" {}", short_name(&editor.rig().nodes()[node].name))));
            ui.separator();
            let pin = ui.selectable_label(editor.pose_tool.pins.contains(&node), "Pin");
            pin.on_hover_text("Keep this node in place while others are posed (P)")
                .clicked()
                .then(|| editor.toggle_pin(node));
            ui.toggle_value(&mut editor.pose_tool.moves_tip, "Tip")
                .on_hover_text("Move and turn this node as a whole, by its chain (T)");
            if !editor.asset().clips.is_empty() {
                let trail = ui.selectable_label(editor.traced.contains(&node), "Trail");
                trail.on_hover_text("Keep showing this node's path").clicked().then(|| editor.toggle_trail(node));
            }
            let (chain, mut length) = editor.chain(node);
            if let Some(&base) = chain[..length].last() {
                ui.separator();
                ui.label("Chain");
                let chooser = ui
                    .add(DragValue::new(&mut length).range(1..=chain.len()).speed(0.04))
                    .accessible_name("Chain length");
                if chooser.on_hover_text("How many nodes a drag moves ([ and ])").changed() {
                    editor.pose_tool.chain = Some((node, length));
                }
                ui.weak(format!("from {}", short_name(&editor.rig().nodes()[base].name)));
            }
        });
    });
}
