//! The open file: its up axis and unit, the size of the crowd, and the load report.

use egui::{CollapsingHeader, ComboBox, DragValue, ScrollArea, Ui};

use super::widgets::{cell, heading};
use crate::editor::Editor;
use crate::limits::MAX_CROWD_NODES;
use crate::math::Axis;
use crate::rig::Placement;
use crate::words::count;

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    CollapsingHeader::new(heading("Scene")).default_open(true).show_unindented(ui, |ui| {
        let label = |ui: &mut Ui, text| cell(ui, 44.0, |ui| ui.label(text));
        ui.horizontal(|ui| {
            label(ui, "Up");
            for axis in Axis::ALL {
                let name = axis.name().to_uppercase();
                ui.selectable_value(&mut editor.placement.up, axis, &name).accessible_name(format!("{name} up"));
            }
        });
        ui.horizontal(|ui| {
            label(ui, "Unit");
            let chooser = ComboBox::from_id_salt("unit").selected_text(editor.placement.unit_name()).truncate();
            let chooser = chooser.width(ui.available_width()).show_ui(ui, |ui| {
                for (unit, name) in Placement::UNITS {
                    ui.selectable_value(&mut editor.placement.unit, unit, name);
                }
                let other = DragValue::new(&mut editor.placement.unit).range(1e-9..=1e9).speed(0.0).max_decimals(9);
                ui.add(other.suffix(" m").update_while_editing(false));
            });
            chooser.response.accessible_name("Unit");
        });
        ui.horizontal(|ui| {
            label(ui, "Crowd");
            let most = (MAX_CROWD_NODES / editor.rig().nodes().len()).max(editor.figures);
            let figures = DragValue::new(&mut editor.figures).range(1..=most).speed(0.3).update_while_editing(false);
            ui.add(figures).accessible_name("Figures").on_hover_text("Copies of the figure, each at its own time");
        });
        let notes = editor.asset().report();
        if !notes.is_empty() {
            let title = format!("Load report: {}", count(notes.len(), "note"));
            CollapsingHeader::new(title).id_salt("report").default_open(true).show_unindented(ui, |ui| {
                let height = 0.22 * ui.ctx().content_rect().height();
                ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
                    super::report::list(ui, notes);
                });
            });
        }
    });
}
