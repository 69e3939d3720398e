//! The view matrix, one factor at a time.

use egui::{Button, RichText, Ui};

use super::{current_step, matrix, note, stepper};
use crate::editor::{Editor, Lab};
use crate::math::{Camera, Factor};
use crate::scene::{AXIS_COLORS, Reading};
use crate::ui::theme::{legible, rgb};
use crate::ui::widgets::cell;

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    let (camera, notation) = (editor.viewport.camera, editor.lab.notation);
    note(
        ui,
        "The view matrix moves the whole world, camera and all, until the camera sits at the origin and looks along +z.",
    );
    let transforms = editor.lab.view_transforms(&editor.viewport.camera);
    stepper(ui, "View steps applied", &mut editor.lab.view_progress, transforms.len());

    step_list(ui, &mut editor.lab, transforms.len());
    ui.checkbox(&mut editor.lab.flips_x, "Flip x");
    if !editor.lab.flips_x {
        note(
            ui,
            "With x right, y up and z ahead, view space is left-handed. No turn of a right-handed world gets there, so without the flip the picture is mirrored.",
        );
    }

    let progress = editor.lab.view_progress.min(transforms.len() as f64);
    let acting = &transforms[transforms.len() - 1 - current_step(progress).unwrap_or(0)];
    let so_far = Reading::RightToLeft.product(&transforms, progress).into();
    matrix::row(ui, &[(&acting.label(notation.radians), acting.matrix()), ("the steps so far", so_far)], notation);
    ui.horizontal_top(|ui| {
        matrix::titled(ui, "view", editor.lab.view_from_world(&editor.viewport.camera), notation);
        ui.vertical(|ui| {
            ui.add_space(22.0);
            note(ui, format!("θ = {},  φ = {}", notation.angle(camera.theta), notation.angle(camera.phi)));
            let factors =
                || transforms.iter().map(|step| Factor::new(step.label(notation.radians), step.matrix())).collect();
            matrix::copy_menu(ui, "copy the chain", "the chain", notation, factors);
        });
    });
    ui.separator();
    basis(ui, &camera);
}

/// In the order in which they act. Any past the first `steps_used` is turned off.
fn step_list(ui: &mut Ui, lab: &mut Lab, steps_used: usize) {
    const NAME_WIDTH: f32 = 122.0;
    let (quarter, half) = if lab.notation.radians { ("π/2", "π") } else { ("90°", "180°") };
    let steps = [
        ("T(−C)".to_owned(), "brings the camera to the origin"),
        (format!("Rz({quarter} − θ)"), "swings its look into the YZ plane"),
        (format!("Rx(φ − {half})"), "tips its look onto +z and its up onto +y"),
        ("FlipX".to_owned(), "mirrors its side from −x onto +x"),
    ];
    for (index, (name, effect)) in steps.into_iter().enumerate() {
        ui.horizontal(|ui| {
            if index >= steps_used {
                ui.disable();
            }
            let is_current = current_step(lab.view_progress) == Some(index);
            let button = Button::selectable(is_current, format!("{}   {name}", index + 1));
            if cell(ui, NAME_WIDTH, |ui| ui.add(button)).clicked() {
                lab.view_progress = index as f64 + 1.0;
            }
            ui.add(egui::Label::new(RichText::new(effect).weak()).truncate());
        });
    }
}

/// The camera's position and its three axes, in the world.
fn basis(ui: &mut Ui, camera: &Camera) {
    let [side, up, look] = camera.basis();
    let [red, green, blue] = AXIS_COLORS.map(rgb);
    ui.spacing_mut().item_spacing.y = 1.0;
    for (name, vector, color) in
        [("C", camera.position(), matrix::ORIGIN_COLOR), ("side", side, red), ("up", up, green), ("look", look, blue)]
    {
        let entries = vector.to_array().map(|entry| format!("{:>8}", matrix::entry(entry))).concat();
        ui.label(RichText::new(format!("{name:5}{entries}")).monospace().color(legible(ui.ctx(), color)));
    }
}
