//! The product read from either end, while a ghost moves.

use egui::{Button, RichText, ScrollArea, Ui};

use super::{current_step, matrix, note, stepper};
use crate::editor::Editor;
use crate::scene::{ModelFactor, Reading};
use crate::ui::theme::ROW_HEIGHT;
use crate::ui::widgets::has_changed;

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    let (node, notation) = (editor.lab_node(), editor.lab.notation);
    let factors = editor.posed().model_factors(node);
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
    stepper(ui, "Factors applied", &mut lab.reading_progress, factors.len());
    if reframe {
        editor.frame_readings();
    }
    let (ghost, world) =
        (editor.lab.ghost_matrix(editor.posed(), editor.lab_node()).into(), editor.posed().worlds()[node].into());
    matrix::row(ui, &[("the ghost", ghost), ("world: where both end", world)], notation);
    ui.separator();
    note(
        ui,
        if factors.is_empty() {
            "This node has no steps above it."
        } else {
            "The product, written from top to bottom:"
        },
    );

    factor_list(ui, editor, node, &factors);
}

/// Each with the step at which it acts. The list scrolls to keep the one that is acting in view.
fn factor_list(ui: &mut Ui, editor: &mut Editor, node: usize, factors: &[ModelFactor]) {
    const ROW_GAP: f32 = 1.0;
    let (reading, notation) = (editor.lab.reading, editor.lab.notation);
    let current = current_step(editor.lab.reading_progress);
    // Both orders are their own inverses, so the factor that acts at a step gives the step of a factor too.
    let steps = (0..factors.len()).map(|index| reading.factor_at(index, factors.len()));
    let rows = notation.in_order(steps.zip(factors));

    ui.spacing_mut().item_spacing.y = ROW_GAP;
    let mut area = ScrollArea::vertical().id_salt("readings").animated(false).auto_shrink(false);
    let acting_row = rows.iter().position(|&(step, _)| step == current.unwrap_or(0)).unwrap_or(0);
    if has_changed(ui, "followed factor", [node, acting_row]) {
        let in_the_middle = acting_row as f32 * (ROW_HEIGHT + ROW_GAP) - ui.available_height() / 2.0;
        area = area.vertical_scroll_offset(in_the_middle.max(0.0));
        ui.ctx().request_repaint();
    }
    area.show_rows(ui, ROW_HEIGHT, rows.len(), |ui, range| {
        for &(step, factor) in &rows[range] {
            let text = RichText::new(format!("{}   {}", step + 1, factor.factor(editor.rig(), notation.radians).label));
            let text = if Some(step) <= current { text.strong() } else { text.weak() };
            if ui.add(Button::selectable(Some(step) == current, text).truncate()).clicked() {
                editor.lab.reading_progress = step as f64 + 1.0;
            }
        }
    });
}
