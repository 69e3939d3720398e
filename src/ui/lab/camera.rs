//! Where the camera is, and the view matrix one factor at a time.

use egui::{Button, DragValue, Label, RichText, Ui, WidgetInfo};
use glam::DVec3;

use super::{current_step, matrix, note, stepper};
use crate::editor::Editor;
use crate::lab::{Lab, Notation, ORIGIN_COLOR};
use crate::math::{Axis, Camera, Convention, Factor, Transform};
use crate::scene::{AXIS_COLORS, Reading};
use crate::ui::theme::{ROW_HEIGHT, legible, rgb};
use crate::ui::widgets::cell;
use crate::ui::widgets::toggle;

/// A share of the camera's distance for each point that a number is dragged.
const DRAG_SPEED: f64 = 0.003;
/// In metres.
const FARTHEST_TARGET: f64 = 1e9;
/// In points.
const NUMBER_WIDTH: f32 = 64.0;
const STEP_NAME_WIDTH: f32 = 116.0;

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    let (notation, convention) = (editor.lab.notation, editor.lab.convention);
    target(ui, &mut editor.viewport.camera);
    let camera = editor.viewport.camera;
    position(ui, &camera, notation);
    ui.separator();

    let ahead = if convention == Convention::OpenGl { "−z" } else { "+z" };
    note(
        ui,
        format!("The view matrix moves the whole world until the camera is at the origin, looking along {ahead}."),
    );
    let transforms = editor.lab.view_transforms(&camera);
    stepper(ui, "View steps applied", &mut editor.lab.view_progress, transforms.len());
    ui.scope(|ui| step_list(ui, &mut editor.lab, transforms.len()));

    let progress = editor.lab.view_progress;
    let step = current_step(progress).unwrap_or(0);
    let acting = &transforms[transforms.len() - 1 - step];
    let so_far = Reading::RightToLeft.product(&transforms, progress).into();
    matrix::pair(ui, [(&format!("step {}", step + 1), acting.matrix()), ("the steps so far", so_far)], notation);
    matrix::beside(ui, "view", transforms.iter().map(Transform::matrix).product(), notation, |ui| {
        let factors = || transforms.iter().map(|step| Factor::new(notation.label(step), step.matrix())).collect();
        matrix::copy_menu(ui, "copy the factors", "the chain", notation, factors);
        flip(ui, &mut editor.lab);
    });
    basis(ui, &camera, convention);
}

fn target(ui: &mut Ui, camera: &mut Camera) {
    ui.horizontal(|ui| {
        ui.label("target");
        for axis in Axis::ALL {
            let mut value = camera.target[axis.index()];
            let number = DragValue::new(&mut value).speed(DRAG_SPEED * camera.distance).update_while_editing(false);
            let number = number.custom_formatter(|value, _| crate::words::number(value, 3));
            ui.label(RichText::new(axis.name()).color(legible(ui.ctx(), rgb(AXIS_COLORS[axis.index()]))));
            let response = ui.add_sized([NUMBER_WIDTH, ROW_HEIGHT], number);
            if response.accessible_name(format!("Target {}", axis.name())).changed() && value.is_finite() {
                camera.target[axis.index()] = value.clamp(-FARTHEST_TARGET, FARTHEST_TARGET);
            }
        }
    });
}

/// The formula for C, then the same with the camera's numbers.
fn position(ui: &mut Ui, camera: &Camera, notation: Notation) {
    let tuple = |vector: DVec3| matrix::tuple(vector.to_array());
    let direction = Camera { target: DVec3::ZERO, distance: 1.0, ..*camera }.position();
    let numbers = format!("{} + {} · {}", tuple(camera.target), matrix::entry(camera.distance), tuple(direction));
    let result = tuple(camera.position());
    let shown = ui.vertical(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.label("C = target + distance · (cos θ sin φ, sin θ sin φ, cos φ)");
        ui.label(format!("   = {numbers}"));
        ui.horizontal_wrapped(|ui| {
            ui.colored_label(legible(ui.ctx(), ORIGIN_COLOR), format!("   = {result}"));
            ui.weak(format!("at θ = {}, φ = {}", notation.angle(camera.theta), notation.angle(camera.phi)));
        });
    });
    shown.response.widget_info(|| WidgetInfo {
        current_text_value: Some(format!("{numbers} = {result}")),
        ..WidgetInfo::labeled(egui::Role::Math, true, "Formula for C")
    });
}

fn flip(ui: &mut Ui, lab: &mut Lab) {
    let text = match lab.convention {
        Convention::OpenGl => "This is gluLookAt(C, target, +z). It is right-handed, so it needs no flip.",
        Convention::Skelview if lab.flips_x => "With z ahead, view space is left-handed.",
        Convention::Skelview => "No turn makes a right hand a left one, so now the picture is mirrored.",
    };
    if lab.convention == Convention::Skelview && toggle(ui, lab.flips_x, "Flip x").clicked() {
        lab.flips_x = !lab.flips_x;
    }
    ui.label(RichText::new(text).small().weak());
}

/// In the order in which they act. Any past the first `steps_used` is turned off.
fn step_list(ui: &mut Ui, lab: &mut Lab, steps_used: usize) {
    let (quarter, half) = if lab.notation.radians { ("π/2", "π") } else { ("90°", "180°") };
    let mut steps = vec![("T(−C)".to_owned(), "takes the camera to the origin")];
    match lab.convention {
        Convention::Skelview => steps.extend([
            (format!("Rz({quarter} − θ)"), "swings its look into the yz plane"),
            (format!("Rx(φ − {half})"), "tips its look onto +z"),
            ("FlipX".to_owned(), "mirrors its side onto +x"),
        ]),
        Convention::OpenGl => steps.extend([
            (format!("Rz(−{quarter} − θ)"), "swings its side onto +x"),
            ("Rx(−φ)".to_owned(), "tips its look onto −z"),
        ]),
    }
    ui.spacing_mut().item_spacing.y = 1.0;
    for (index, (name, effect)) in steps.into_iter().enumerate() {
        ui.horizontal(|ui| {
            if index >= steps_used {
                ui.disable();
            }
            let is_current = current_step(lab.view_progress) == Some(index);
            let button = Button::selectable(is_current, format!("{}  {name}", index + 1));
            if cell(ui, STEP_NAME_WIDTH, |ui| ui.add(button)).clicked() {
                lab.view_progress = index as f64 + 1.0;
            }
            ui.add(Label::new(RichText::new(effect).weak()).truncate());
        });
    }
}

/// The camera's three axes, in the world.
fn basis(ui: &mut Ui, camera: &Camera, convention: Convention) {
    let [side, up, look] = camera.basis();
    let third = if convention == Convention::OpenGl { ("back", -look) } else { ("look", look) };
    note(ui, "The camera's axes, in the world:");
    ui.spacing_mut().item_spacing.y = 1.0;
    for ((name, vector), color) in [("side", side), ("up", up), third].into_iter().zip(AXIS_COLORS) {
        let entries = vector.to_array().map(|entry| format!("{:>8}", matrix::entry(entry))).concat();
        ui.label(RichText::new(format!("{name:5}{entries}")).monospace().color(legible(ui.ctx(), rgb(color))));
    }
}
