//! A point or a vector, followed from the node's frame to its pixel.

use egui::{Align, DragValue, Label, Layout, RichText, Ui, WidgetInfo};
use glam::DVec4;

use super::note;
use crate::editor::Editor;
use crate::math::Axis;
use crate::ui::theme::{WARNING, legible};
use crate::ui::widgets::{cell, heading, segments};
use crate::words::number;

/// A new vector is at least this share of the figure's size, and a round number where one fits under the second.
const SHORTEST_VECTOR: f64 = 0.2;
const LONGEST_ROUND_VECTOR: f64 = 0.6;
/// A share of the figure's size for each point that a number is dragged.
const DRAG_SPEED: f64 = 1.0 / 400.0;
const LARGEST_ENTRY: f64 = 1e12;

/// `size` is the figure's, in the file's units.
fn controls(ui: &mut Ui, probe: &mut DVec4, size: f64) {
    ui.horizontal(|ui| {
        let has_changed = segments(ui, &mut probe.w, &[(1.0, "Point, w = 1"), (0.0, "Vector, w = 0")]);
        // A vector of no length would show nothing.
        if has_changed && *probe == DVec4::ZERO {
            let round_length = 10_f64.powf((LONGEST_ROUND_VECTOR * size).log10().floor());
            probe.x = round_length.max(SHORTEST_VECTOR * size);
        }
    });
    ui.horizontal(|ui| {
        for axis in Axis::ALL {
            let entry =
                DragValue::new(&mut probe[axis.index()]).speed(DRAG_SPEED * size).range(-LARGEST_ENTRY..=LARGEST_ENTRY);
            ui.label(axis.name());
            ui.add_sized([72.0, 20.0], entry.max_decimals(3)).accessible_name(format!("Probe {}", axis.name()));
        }
    });
}

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    let (node, notation) = (editor.lab_node(), editor.lab.notation);
    let size = editor.posed().size() / editor.posed().unit();
    ui.add(Label::new(heading(&format!("A probe in the frame of {}", editor.rig().nodes()[node].name))).truncate());
    controls(ui, &mut editor.lab.probe, size);
    let is_point = editor.lab.probe.w == 1.0;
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
    let trace = editor.posed().trace(node, editor.lab.probe, &view, editor.lab.convention);
    let kind = if is_point { "point" } else { "vector" };
    let times =
        |matrix: &str, space: &str| notation.product(&[&format!("{matrix} matrix"), &format!("{space} {kind}")]);
    space(ui, "object", "in the node's own frame", &trace.object.to_array());
    space(ui, "world", &times("model", "object"), &trace.world.to_array());
    space(ui, "view", &times("view", "world"), &trace.camera.to_array());
    space(ui, "clip", &times("projection", "view"), &trace.clip.to_array());
    let Some((ndc, pixel)) = trace.ndc.zip(trace.pixel) else {
        let consequence = if is_point { "there is no pixel" } else { "lines along it stay parallel in the picture" };
        note(ui, format!("w is 0 in clip space, so there is nothing to divide by: {consequence}."));
        return;
    };
    let [near, far] = editor.lab.convention.depths();
    space(ui, "canonical", &format!("clip / w: depth is {near} at near, {far} at far"), &ndc.to_array());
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
        ui.add_space(16.0);
        let width = ui.available_width() / 4.0 - 8.0;
        for text in &texts {
            cell(ui, width, |ui| ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.monospace(text)));
        }
    });
    row.response.widget_info(|| WidgetInfo {
        current_text_value: Some(texts.join(" ")),
        ..WidgetInfo::labeled(egui::Role::Table, true, format!("Probe in {name}"))
    });
    ui.add_space(3.0);
}
