//! The product read from either end, while a ghost moves.

use egui::{Button, RichText, ScrollArea, Ui};
use glam::DAffine3;

use super::{current_step, formula, identities_toggle, matrix, note, stepper};
use crate::editor::Editor;
use crate::lab::Lab;
use crate::scene::{ModelFactor, Reading};
use crate::ui::theme::ROW_HEIGHT;
use crate::ui::widgets::has_changed;
use crate::ui::widgets::segments;

const ROW_GAP: f32 = 1.0;
/// In a short window, the whole tab scrolls sooner than let the list have fewer rows than this.
const FEWEST_ROWS: f32 = 4.0;

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    let (node, notation) = (editor.lab_node(), editor.lab.notation);
    let factors = editor.lab.factors(editor.posed(), node);
    let directions = notation.in_order(["Right to left", "Left to right"]);
    ui.horizontal(|ui| {
        let choices = [(Reading::RightToLeft, directions[0]), (Reading::LeftToRight, directions[1])];
        segments(ui, &mut editor.lab.reading, &choices);
        if ui.button("Frame the path").clicked() {
            editor.frame_readings();
        }
    });
    let reading = editor.lab.reading;
    note(
        ui,
        match reading {
            Reading::RightToLeft => "Each factor moves the yellow ghost about the fixed axes, starting at the object.",
            Reading::LeftToRight => "Each factor moves the yellow ghost about its own axes, starting at the root.",
        },
    );
    stepper(ui, "Factors applied", &mut editor.lab.reading_progress, factors.len());

    // Both orders are their own inverses, so the factor that acts at a step gives the step of a factor too.
    let steps = (0..factors.len()).map(|index| reading.factor_at(index, factors.len()));
    let rows = notation.in_order(steps.zip(&factors));
    let current = current_step(editor.lab.reading_progress);
    let terms = notation.terms(&rows.iter().map(|(_, factor)| factor.transform).collect::<Vec<_>>());
    formula::show(ui, "product", &terms, |index| Some(rows[index].0) <= current);

    let posed = editor.posed();
    let ghost = editor.lab.ghost_in_file(posed, node);
    let end = factors.iter().fold(DAffine3::IDENTITY, |product, factor| product * factor.transform.affine());
    matrix::pair(ui, [("the ghost", ghost.into()), ("where both end", end.into())], notation);
    if posed.world_from_file() != DAffine3::IDENTITY {
        note(ui, "This tab works in the file's own axes and units.");
    }
    ui.separator();
    let identities = posed.model_factors(node).iter().filter(|factor| Lab::is_idle(&factor.transform)).count();
    ui.horizontal(|ui| {
        ui.label(if factors.is_empty() { "Nothing moves this node." } else { "The order of acting" });
        identities_toggle(ui, &mut editor.lab, identities);
    });
    factor_list(ui, editor, node, &rows);
}

/// Each row has the step at which its factor acts. The list scrolls to keep the one that is acting in view.
fn factor_list(ui: &mut Ui, editor: &mut Editor, node: usize, rows: &[(usize, &ModelFactor)]) {
    let current = current_step(editor.lab.reading_progress);
    let height = ui.available_height().max(FEWEST_ROWS * (ROW_HEIGHT + ROW_GAP));
    ui.spacing_mut().item_spacing.y = ROW_GAP;
    let mut area = ScrollArea::vertical().id_salt("readings").animated(false).auto_shrink([false, true]);
    let acting_row = rows.iter().position(|&(step, _)| step == current.unwrap_or(0)).unwrap_or(0);
    if has_changed(ui, "followed factor", [node, acting_row]) {
        area = area.vertical_scroll_offset((acting_row as f32 * (ROW_HEIGHT + ROW_GAP) - height / 2.0).max(0.0));
        ui.ctx().request_repaint();
    }
    area.min_scrolled_height(height).max_height(height).show_rows(ui, ROW_HEIGHT, rows.len(), |ui, range| {
        for &(step, factor) in &rows[range] {
            let (rig, label) = (editor.rig(), editor.lab.notation.label(&factor.transform));
            let cause = factor.joint_name(rig).unwrap_or(&rig.nodes()[factor.node].name);
            let text = RichText::new(format!("{}   {label}   {cause}", step + 1));
            let text = if Some(step) <= current { text.strong() } else { text.weak() };
            if ui.add(Button::selectable(Some(step) == current, text).truncate()).clicked() {
                editor.lab.reading_progress = step as f64 + 1.0;
            }
        }
    });
}
