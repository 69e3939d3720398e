//! The open file: how it enters the world, how it is read, the size of the crowd, and the load report.

use egui::{CollapsingHeader, ComboBox, DragValue, ScrollArea, Ui};

use super::widgets::{cell, heading, segment, segment_track};
use super::{ArgumentForm, Dialog, Interface, Notice, Request, array_options, report};
use crate::editor::Editor;
use crate::limits::MAX_CROWD_NODES;
use crate::math::{Axis, SignedAxis};
use crate::rig::{Floor, MeshUp, OpenOptions, Placement};
use crate::scene::{ClipStats, height_in_words};

const LABEL_WIDTH: f32 = 44.0;
const REPORT_SHARE_OF_HEIGHT: f32 = 0.22;

pub fn show(ui: &mut Ui, editor: &mut Editor, interface: &mut Interface) {
    CollapsingHeader::new(heading("Scene")).default_open(true).show_unindented(ui, |ui| {
        let mut placement = editor.figure().placement();
        row(ui, "Up", |ui| up_axis(ui, &mut placement));
        row(ui, "Unit", |ui| unit(ui, &mut placement));
        row(ui, "Floor", |ui| floor(ui, &mut placement.floor, editor.asset().placement.floor, editor.posed().stats()));
        if placement != editor.figure().placement() {
            show_refusal(editor.edit(|file| file.figure.set_placement(placement)), interface);
        }
        if editor.asset().has_y_up_meshes {
            row(ui, "Mesh", |ui| mesh_up(ui, editor, interface));
        }
        array_options::show(ui, editor, interface);
        super::bone_map::buttons(ui, editor, interface);
        if !editor.document().shows_several() {
            row(ui, "Crowd", |ui| crowd(ui, editor, interface));
        }
        let asset = editor.asset();
        if !asset.arguments.is_empty() && ui.button("Xacro arguments…").clicked() {
            let form = ArgumentForm::new(&asset.path, asset.options.clone(), &asset.arguments, None);
            interface.dialog = Some(Dialog::Arguments(form));
        }
        load_report(ui, editor);
    });
}

fn show_refusal(outcome: crate::Result<()>, interface: &mut Interface) {
    if let Err(error) = outcome {
        interface.notice = Some(Notice::Failed(error.to_string()));
    }
}

pub(super) fn row(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        cell(ui, LABEL_WIDTH, |ui| ui.label(label));
        contents(ui);
    });
}

/// A box that fills the rest of its row.
pub(super) fn chooser(ui: &mut Ui, name: &str, chosen: &str, choices: impl FnOnce(&mut Ui)) {
    let chooser = ComboBox::from_id_salt(name).selected_text(chosen).truncate().width(ui.available_width());
    let chooser = chooser.close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
    chooser.show_ui(ui, choices).response.accessible_name(name);
}

/// One of a chooser's choices. Its number boxes leave it open, and these close it.
pub(super) fn choice<T: PartialEq>(ui: &mut Ui, value: &mut T, own: T, name: &str) {
    if ui.selectable_value(value, own, name).clicked() {
        ui.close();
    }
}

fn up_axis(ui: &mut Ui, placement: &mut Placement) {
    segment_track(ui, |ui| {
        for axis in Axis::ALL {
            let name = axis.name().to_uppercase();
            if segment(ui, placement.up.axis == axis, &name).accessible_name(format!("{name} up")).clicked() {
                placement.up = SignedAxis::from(axis);
            }
        }
        let flip = segment(ui, placement.up.is_negative, "−").on_hover_text("The other way along that axis");
        if flip.accessible_name("Negative up").clicked() {
            placement.up = placement.up.opposite();
        }
    });
}

fn unit(ui: &mut Ui, placement: &mut Placement) {
    chooser(ui, "Unit", &placement.unit_name(), |ui| {
        for (unit, name) in Placement::UNITS {
            choice(ui, &mut placement.unit, unit, name);
        }
        let other = DragValue::new(&mut placement.unit).range(1e-9..=1e9).speed(0.0).max_decimals(9);
        ui.add(other.suffix(" m").update_while_editing(false));
    });
}

fn floor(ui: &mut Ui, floor: &mut Floor, automatic: Floor, stats: &ClipStats) {
    const ROOM_FOR_WORDS: f32 = 140.0;
    let (mut height, size) = (stats.floor, stats.size);
    let place = match height {
        0.0 => "at 0".into(),
        _ if ui.available_width() < ROOM_FOR_WORDS => format!("{height:+.2}"),
        _ => height_in_words(height),
    };

    chooser(ui, "Floor", &place, |ui| {
        choice(ui, floor, automatic, "automatic");
        choice(ui, floor, Floor::At(0.0), "at height 0");
        choice(ui, floor, Floor::UnderFeet, "under the figure");
        let other = DragValue::new(&mut height).range(-1e9..=1e9).speed(0.002 * size).max_decimals(4).suffix(" m");
        if ui.add(other.update_while_editing(false)).accessible_name("Floor height").changed() {
            *floor = Floor::At(height);
        }
    });
}

fn mesh_up(ui: &mut Ui, editor: &Editor, interface: &mut Interface) {
    const CHOICES: [(Option<MeshUp>, &str); 3] =
        [(None, "whichever up fits"), (Some(MeshUp::Y), "Y up, and turned"), (Some(MeshUp::Z), "Z up already")];
    let (asset, mut mesh_up) = (editor.asset(), editor.asset().options.mesh_up);
    let chosen = CHOICES.iter().find(|own| own.0 == mesh_up).map_or("", |own| own.1);
    chooser(ui, "Mesh up", chosen, |ui| {
        for (up, name) in CHOICES {
            choice(ui, &mut mesh_up, up, name);
        }
    });
    if mesh_up != asset.options.mesh_up {
        interface
            .requests
            .push(Request::OpenWith(asset.path.clone(), OpenOptions { mesh_up, ..asset.options.clone() }));
    }
}

fn crowd(ui: &mut Ui, editor: &mut Editor, interface: &mut Interface) {
    let mut copies = editor.figure().crowd();
    let most = (MAX_CROWD_NODES / editor.rig().nodes().len()).max(copies);
    let number_box = DragValue::new(&mut copies).range(1..=most).speed(0.3).update_while_editing(false);
    if ui
        .add(number_box)
        .accessible_name("Figures")
        .on_hover_text("Copies of the figure, each at its own time")
        .changed()
    {
        show_refusal(editor.edit(|file| file.figure.set_crowd(copies)), interface);
    }
}

fn load_report(ui: &mut Ui, editor: &Editor) {
    let notes = editor.figure().report();
    // Among several figures, it is with the selected one's details.
    if notes.is_empty() || editor.document().shows_several() {
        return;
    }
    let title = format!("Load report ({})", notes.len());
    CollapsingHeader::new(title).id_salt("report").default_open(true).show_unindented(ui, |ui| {
        let height = REPORT_SHARE_OF_HEIGHT * ui.ctx().content_rect().height();
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| report::list(ui, &notes));
    });
}
