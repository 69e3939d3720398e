//! A point or a vector, followed from the node's frame to its pixel.

use egui::{Align, DragValue, Label, Layout, RichText, Ui, WidgetInfo};

use super::note;
use crate::editor::Editor;
use crate::math::Axis;
use crate::ui::theme::WARNING;
use crate::ui::theme::legible;
use crate::ui::widgets::{cell, heading};
use crate::words::number;

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    let (node, notation) = (editor.lab_node(), editor.lab.notation);
    let reach = editor.posed().size() / editor.posed().unit();
    ui.add(Label::new(heading(&format!("A probe in the frame of {}", editor.rig().nodes()[node].name))).truncate());
    let probe = &mut editor.lab.probe;
    ui.horizontal(|ui| {
        ui.selectable_value(&mut probe.w, 1.0, "Point, w = 1");
        if ui.selectable_value(&mut probe.w, 0.0, "Vector, w = 0").clicked() && *probe == glam::DVec4::ZERO {
            probe.x = 10_f64.powf((0.6 * reach).log10().floor()).max(reach / 5.0).min(reach);
        }
    });
    ui.horizontal(|ui| {
        for axis in Axis::ALL {
            let entry =
                DragValue::new(&mut probe[axis.index()]).speed(reach / 400.0).range(-1e12..=1e12).max_decimals(3);
            ui.label(axis.name());
            ui.add_sized([76.0, 20.0], entry).accessible_name(format!("Probe {}", axis.name()));
        }
    });
    let is_point = probe.w == 1.0;
    note(
        ui,
        if is_point {
            "A point is a place, so translations move it."
        } else {
            "A vector is a direction, so translations leave it alone."
        },
    );
    ui.separator();

    let view = editor.view();
    let trace = editor.posed().trace(node, editor.lab.probe, &view);
    let times =
        |matrix: &str, space: &str| notation.product(&[&format!("{matrix} matrix"), &format!("{space} coordinates")]);
    space(ui, "object", "in the node's own frame", &trace.object.to_array());
    space(ui, "world", &times("model", "object"), &trace.world.to_array());
    space(ui, "view", &times("view", "world"), &trace.camera.to_array());
    space(ui, "clip", &times("projection", "view"), &trace.clip.to_array());
    let Some((ndc, pixel)) = trace.ndc.zip(trace.pixel) else {
        return note(ui, "w is 0 in clip space, so there is nothing to divide by, and no pixel.");
    };
    space(ui, "canonical", "clip / w: depth is 1 at near, 0 at far", &ndc.to_array());
    space(ui, "pixel", &format!("from the top left of {} × {}", view.size.x, view.size.y), &pixel.to_array());
    if !is_point {
        note(ui, "A direction's pixel is its vanishing point, where all lines along it meet.");
    } else if let Some(reason) = trace.why_unseen() {
        ui.colored_label(legible(ui.ctx(), WARNING), format!("The point is {reason}."));
    }
}

fn space(ui: &mut Ui, name: &str, how: &str, values: &[f64]) {
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.horizontal(|ui| {
        cell(ui, 70.0, |ui| ui.label(heading(name)));
        ui.add(Label::new(RichText::new(how).weak()).truncate());
    });
    let texts: Vec<String> = values.iter().map(|&value| number(value, 4)).collect();
    let row = ui.horizontal(|ui| {
        ui.add_space(40.0);
        let width = ui.available_width() / 4.0 - 8.0;
        for text in &texts {
            cell(ui, width, |ui| ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.monospace(text)));
        }
    });
    row.response.widget_info(|| WidgetInfo {
        current_text_value: Some(texts.join(" ")),
        ..WidgetInfo::labeled(egui::Role::Table, true, format!("Probe in {name}"))
    });
    ui.add_space(10.0);
}
