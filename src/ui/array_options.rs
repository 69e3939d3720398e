//! The rows of the scene's panel for what a file of motion may leave unsaid: its joints, its rate and its body.

use egui::{DragValue, Ui};

use super::file_panel::{choice, chooser, row};
use super::widgets::color_button;
use super::{Interface, Purpose, Request};
use crate::editor::Editor;
use crate::formats::{RATES, file_name, layout_choices};
use crate::rig::{Asset, BodyChoice, Material, OpenOptions, QuaternionOrder};
use crate::scene::Tint;

/// In points.
const ROOM_FOR_COLOR: f32 = 34.0;

/// A change reads the file again, and keeps the pose and the camera.
pub fn show(ui: &mut Ui, editor: &mut Editor, interface: &mut Interface) {
    let asset = editor.figure().asset().clone();
    let mut options = asset.options.clone();
    if let Some(count) = asset.takes.skeleton {
        row(ui, "Joints", |ui| skeleton(ui, count, &mut options, interface));
    }
    if asset.takes.rate {
        row(ui, "Rate", |ui| rate(ui, &asset, &mut options));
    }
    let is_bare_person = asset.rig.can_wear_mannequin() && !asset.rig.has_shapes();
    if (is_bare_person || asset.takes.body_model) && editor.file().rig_path().is_some() {
        row(ui, "Body", |ui| {
            let width = ui.available_width() - ROOM_FOR_COLOR;
            ui.allocate_ui(egui::vec2(width, ui.available_height()), |ui| body(ui, &asset, &mut options, interface));
            if let Some(color) =
                color_button(ui, "Body colour", editor.figure().color.map_or(Material::BODY_COLOR, |tint| tint.color))
            {
                editor.edit(|file| file.figure.color = Some(Tint::solid(color)));
            }
        });
    }
    if let Some(clip) = editor.figure().clip()
        && asset.motion_files.iter().any(|file| file.is_log && clip.origin.motion_file() == Some(&file.path))
    {
        row(ui, "Log", |ui| log_options(ui, clip.fps, &asset.options, interface));
    }
    if options != asset.options {
        interface.requests.push(Request::OpenWith(asset.path.clone(), options));
    }
}

/// They apply to every log on the robot.
fn log_options(ui: &mut Ui, mut fps: f64, options: &OpenOptions, interface: &mut Interface) {
    const GUESSED: &str = "auto";
    let (mut rate, mut quaternion) = (options.rate, options.quaternion);
    let number =
        DragValue::new(&mut fps).range(RATES).speed(0.0).max_decimals(3).suffix(" fps").update_while_editing(false);
    if ui.add(number).accessible_name("Rate of the log").on_hover_text("For a log that states none").changed() {
        rate = Some(fps);
    }
    chooser(ui, "Quaternions", quaternion.map_or(GUESSED, QuaternionOrder::name), |ui| {
        choice(ui, &mut quaternion, None, GUESSED);
        for order in QuaternionOrder::ALL {
            choice(ui, &mut quaternion, Some(order), order.name());
        }
    });
    if (rate, quaternion) != (options.rate, options.quaternion) {
        interface.requests.push(Request::SetMotionOptions(OpenOptions { rate, quaternion, ..options.clone() }));
    }
}

fn skeleton(ui: &mut Ui, count: usize, options: &mut OpenOptions, interface: &mut Interface) {
    const GUESSED: &str = "as guessed";
    chooser(ui, "Joints", &options.skeleton.as_deref().map_or(GUESSED.into(), file_name), |ui| {
        choice(ui, &mut options.skeleton, None, GUESSED);
        for (name, title, _) in layout_choices().filter(|&(.., own)| own == count) {
            choice(ui, &mut options.skeleton, Some(name.into()), title);
        }
        if ui.selectable_label(false, "those of a rig…").clicked() {
            interface.requests.push(Request::Choose(Purpose::OpenSkeleton));
            ui.close();
        }
    });
}

fn rate(ui: &mut Ui, asset: &Asset, options: &mut OpenOptions) {
    let Some(mut fps) = asset.clips.iter().find(|clip| !clip.is_added()).map(|clip| clip.fps) else { return };
    let number =
        DragValue::new(&mut fps).range(RATES).speed(0.0).max_decimals(3).suffix(" fps").update_while_editing(false);
    if ui.add(number).accessible_name("Rate").on_hover_text("The file states none. Click to type it").changed() {
        options.rate = Some(fps);
    }
}

fn body(ui: &mut Ui, asset: &Asset, options: &mut OpenOptions, interface: &mut Interface) {
    let usual = if asset.rig.wears_mannequin() { BodyChoice::Mannequin } else { BodyChoice::None };
    let before = options.body.clone().unwrap_or(usual);
    let mut body = before.clone();
    chooser(ui, "Body", &file_name(before.word()), |ui| {
        choice(ui, &mut body, BodyChoice::Mannequin, "mannequin");
        choice(ui, &mut body, BodyChoice::None, "none");
        if !asset.takes.body_model {
            return;
        }
        if let Some(model) = interface.preferences.body_model.clone() {
            choice(ui, &mut body, BodyChoice::Model(model.clone()), &file_name(&model));
        }
        if ui.selectable_label(false, "your SMPL model…").clicked() {
            interface.requests.push(Request::Choose(Purpose::OpenBodyModel));
            ui.close();
        }
    });
    if body != before {
        options.body = Some(body);
    }
}
