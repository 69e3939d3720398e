//! The product read from either end, while a ghost moves.

use egui::{Button, RichText, ScrollArea, Ui};

use super::{current_step, matrix, note, stepper};
use crate::editor::Editor;
use crate::scene::Reading;
use crate::ui::theme::ROW_HEIGHT;

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    let (node, notation) = (editor.lab_node(), editor.lab.notation);
    let links = editor.posed().model_factors(node);
    let lab = &mut editor.lab;
    let directions = notation.in_order(["Right to left", "Left to right"]);
    let mut reframe = false;
    ui.horizontal(|ui| {
        ui.selectable_value(&mut lab.reading, Reading::RightToLeft, directions[0]);
        ui.selectable_value(&mut lab.reading, Reading::LeftToRight, directions[1]);
        reframe = ui.button("Frame the path").clicked();
    });
    note(
        ui,
        match lab.reading {
            Reading::RightToLeft => {
                "Each factor moves the whole ghost about the fixed axes at the origin, beginning with the factor nearest the object."
            }
            Reading::LeftToRight => {
                "The ghost carries its own frame. Each factor moves it along or about that frame's axes, beginning at the root."
            }
        },
    );
    stepper(ui, "Factors applied", &mut lab.reading_progress, links.len());
    if reframe {
        editor.frame_readings();
    }
    let (ghost, world) =
        (editor.lab.ghost_matrix(editor.posed(), editor.lab_node()).into(), editor.posed().worlds()[node].into());
    matrix::row(ui, &[("the ghost", ghost), ("world: where both end", world)], notation);
    ui.separator();
    note(
        ui,
        if links.is_empty() { "This node has no steps above it." } else { "The product, written from top to bottom:" },
    );

    let (reading, step) = (editor.lab.reading, current_step(editor.lab.reading_progress));
    let rows = notation.in_order(links.iter().enumerate());
    ui.spacing_mut().item_spacing.y = 1.0;
    let mut area = ScrollArea::vertical().id_salt("readings").animated(false).auto_shrink(false);
    let acting = rows.iter().position(|row| reading.factor_at(row.0, links.len()) == step.unwrap_or(0)).unwrap_or(0);
    let id = egui::Id::unique("followed factor");
    if ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(id, [usize::MAX; 2]), [node, acting]))
        != [node, acting]
    {
        area = area.vertical_scroll_offset((acting as f32 * (ROW_HEIGHT + 1.0) - ui.available_height() / 2.0).max(0.0));
        ui.ctx().request_repaint();
    }
    area.show_rows(ui, ROW_HEIGHT, rows.len(), |ui, range| {
        for &(index, link) in &rows[range] {
            // Both orders are their own inverses, so this is also the step at which the link acts.
            let turn = reading.factor_at(index, links.len());
            let text = RichText::new(format!("{}   {}", turn + 1, link.factor(editor.rig(), notation.radians).label));
            let text = if Some(turn) <= step { text.strong() } else { text.weak() };
            if ui.add(Button::selectable(Some(turn) == step, text).truncate()).clicked() {
                editor.lab.reading_progress = turn as f64 + 1.0;
            }
        }
    });
}
