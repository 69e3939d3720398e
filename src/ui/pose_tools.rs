//! The Pose menu, and the bar of tools for the selected node.

use egui::{DragValue, Ui};

use super::keys::{MIRROR, RESET};
use super::theme::floating_frame;
use super::widgets::{heading, menu_item, toggle};
use super::{Interface, Notice, Purpose, Request};
use crate::annotate::short_name;
use crate::editor::Editor;
use crate::eval::Mirror;
use crate::formats::pose_text;
use crate::rig::Side;
use crate::scene::Layer;
use crate::words::{count, number};

pub fn menu(ui: &mut Ui, editor: &mut Editor, interface: &mut Interface) {
    mirror_items(ui, editor);
    ui.separator();
    reset_items(ui, editor);
    ui.separator();
    copy_items(ui, editor, interface);
    for (name, purpose) in [("Open pose…", Purpose::Open), ("Save pose as…", Purpose::SavePose)] {
        if menu_item(ui, name, None, true) {
            interface.requests.push(Request::Choose(purpose));
        }
    }
}

fn mirror_items(ui: &mut Ui, editor: &mut Editor) {
    let has_sides = Mirror::new(editor.rig()).is_some();
    for (name, shortcut, from) in [
        ("Mirror", Some(MIRROR), None),
        ("Copy left to right", None, Some(Side::Left)),
        ("Copy right to left", None, Some(Side::Right)),
    ] {
        if menu_item(ui, name, shortcut, has_sides) {
            editor.mirror(from);
        }
    }
}

fn reset_items(ui: &mut Ui, editor: &mut Editor) {
    let (node, is_edited) = (editor.selection.node, !editor.figure().edits().is_empty());
    for (name, shortcut, nodes) in [
        ("Reset the node", Some(RESET), node.map(|node| node..node + 1)),
        ("Reset the node and all below it", None, node.map(|node| editor.rig().subtree(node))),
        ("Reset every joint", None, Some(0..editor.rig().nodes().len())),
    ] {
        if menu_item(ui, name, shortcut, is_edited && nodes.is_some()) {
            editor.edit(|file| file.reset_nodes(nodes.unwrap_or_default()));
        }
    }
    if menu_item(ui, "Release all pins", None, !editor.pose_tool.pins.is_empty()) {
        editor.pose_tool.pins.clear();
    }
}

fn copy_items(ui: &mut Ui, editor: &Editor, interface: &mut Interface) {
    let with_names = menu_item(ui, "Copy values with their names", None, true);
    let as_list = menu_item(ui, "Copy values as a list", None, true);
    if !with_names && !as_list {
        return;
    }
    let values = editor.all_values();
    if with_names {
        ui.ctx().copy_text(pose_text(editor.rig(), &values));
    } else {
        let numbers: Vec<String> = values.values().map(|&value| number(value, 6)).collect();
        ui.ctx().copy_text(format!("[{}]", numbers.join(", ")));
    }
    interface.notice = Some(Notice::Done(format!("Copied {}.", count(values.len(), "joint value"))));
}

pub fn bar(ui: &mut Ui, editor: &mut Editor) {
    let Some(node) = editor.selection.node else { return };
    if !editor.poses_by_hand() {
        return;
    }
    floating_frame(ui).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            ui.label(heading(&format!(" {}", short_name(&editor.rig().nodes()[node].name))));
            ui.separator();
            let pin = toggle(ui, editor.pose_tool.pins.contains(&node), "Pin");
            if pin.on_hover_text("Keep this node in place while others are posed (P)").clicked() {
                editor.pose_tool.toggle_pin(node);
            }
            let tip = toggle(ui, editor.pose_tool.moves_tip, "Tip");
            if tip.on_hover_text("Move and turn this node as a whole, by its chain (T)").clicked() {
                editor.pose_tool.moves_tip = !editor.pose_tool.moves_tip;
            }
            if !editor.asset().clips.is_empty() {
                trail_button(ui, editor, node);
            }
            chain_length(ui, editor, node);
        });
    });
}

fn trail_button(ui: &mut Ui, editor: &mut Editor, node: usize) {
    let is_traced = editor.selection.traced.contains(&node);
    if !toggle(ui, is_traced, "Trail").on_hover_text("Keep showing this node's path").clicked() {
        return;
    }
    if is_traced {
        editor.selection.traced.remove(&node);
    } else {
        editor.selection.traced.insert(node);
        editor.viewport.layers.set(Layer::Trails, true);
    }
}

fn chain_length(ui: &mut Ui, editor: &mut Editor, node: usize) {
    let (chain, mut length) = editor.chain(node);
    let Some(&base) = chain[..length].last() else { return };
    ui.separator();
    ui.label("Chain");
    let chooser =
        ui.add(DragValue::new(&mut length).range(1..=chain.len()).speed(0.04)).accessible_name("Chain length");
    if chooser.on_hover_text("How many nodes a drag moves ([ and ])").changed() {
        editor.pose_tool.chain = Some((node, length));
    }
    ui.weak(format!("from {}", short_name(&editor.rig().nodes()[base].name)));
}
