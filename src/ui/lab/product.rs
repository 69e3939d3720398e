//! The selected node's world matrix: as one line, as its parent's times its own, and factor by factor.

use egui::{Align, ComboBox, Label, Layout, Rect, RichText, ScrollArea, Ui, vec2};
use glam::{DAffine3, DMat4};

use super::{formula, identities_toggle, matrix, note};
use crate::editor::Editor;
use crate::lab::{Lab, Notation};
use crate::math::{Axis, Factor, Transform};
use crate::rig::Placement;
use crate::scene::PosedRig;
use crate::ui::theme::{ACCENT, ROW_HEIGHT, WARNING, legible};
use crate::ui::widgets::heading;

/// One factor of the world matrix, and where it comes from.
struct Row {
    transform: Transform,
    /// The node whose step it is. The figure's place and placement have none.
    node: Option<usize>,
    origin: String,
    joint: Option<String>,
}

impl Row {
    /// The only plain matrix that is no node's step is the figure's place.
    fn is_place(&self) -> bool {
        self.node.is_none() && matches!(self.transform, Transform::Matrix(_))
    }
}

/// Left to right.
fn rows(posed: &PosedRig, node: usize) -> Vec<Row> {
    let (rig, placement) = (posed.rig(), posed.animation().placement());
    let mut leading = Vec::new();
    if posed.place() != DAffine3::IDENTITY {
        leading.push((Transform::Matrix(posed.place()), "among the other figures".to_owned()));
    }
    leading.extend(placement_factors(placement));

    let mut rows = Vec::new();
    for (transform, origin) in leading {
        rows.push(Row { transform, node: None, origin, joint: None });
    }
    for factor in posed.model_factors(node) {
        let owner = if factor.is_correction(rig) { "corrects inherited scale" } else { &rig.nodes()[factor.node].name };
        let joint = factor.joint_name(rig).map(str::to_owned);
        rows.push(Row { transform: factor.transform, node: Some(factor.node), origin: owner.into(), joint });
    }
    rows
}

/// None for a file that is in the world's axes and metres already.
fn placement_factors(placement: Placement) -> Vec<(Transform, String)> {
    let [turn, scale] = placement.transforms();
    let mut factors = Vec::new();
    if placement.up != Axis::Z {
        factors.push((turn, format!("stands the file up: its {} becomes the world's z", placement.up.name())));
    }
    if placement.unit != 1.0 {
        factors.push((scale, format!("from the file's {} to metres", placement.unit_name())));
    }
    factors
}

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    let (node, notation, posed) = (editor.lab_node(), editor.lab.notation, editor.posed());
    let mut rows = rows(posed, node);
    let identities = rows.iter().filter(|row| Lab::is_idle(&row.transform)).count();
    rows.retain(|row| editor.lab.shows(&row.transform));
    let rows = notation.in_order(rows);

    ui.add(Label::new(heading(&editor.rig().nodes()[node].name)).truncate());
    let mut terms = notation.terms(&rows.iter().map(|row| row.transform).collect::<Vec<_>>());
    if let Some(place) = rows.iter().position(Row::is_place) {
        terms[place] = "place".into();
    }
    formula::show(ui, "world", &terms, |index| rows[index].node == Some(node));
    parent_times_local(ui, posed, node, notation);
    relative(ui, editor, node);
    ui.separator();

    ui.horizontal(|ui| {
        ui.label("The factors");
        identities_toggle(ui, &mut editor.lab, identities);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let (posed, convention) = (editor.posed(), editor.lab.convention);
            let factors = || posed.explain(node, &editor.view(), convention, notation.radians).model_factors;
            matrix::copy_menu(ui, "copy all", "the chain", notation, factors);
        });
    });
    for row in &rows {
        factor_row(ui, row, notation);
    }
}

fn parent_times_local(ui: &mut Ui, posed: &PosedRig, node: usize, notation: Notation) {
    let parent = posed.rig().nodes()[node].parent;
    let parent_matrix = parent.map_or(posed.world_from_file(), |parent| posed.worlds()[parent]);
    matrix::times(ui, [("parent", parent_matrix.into()), ("local", posed.local(node).into())], notation);
    matrix::beside(ui, "= world", posed.worlds()[node].into(), notation, |ui| {
        let lines = if notation.row_vectors { "rows" } else { "columns" };
        let about_parent = match parent {
            Some(parent) => format!("The parent is {}.", posed.rig().nodes()[parent].name),
            None => "This node is a root.".into(),
        };
        let text = format!(
            "The {lines} are the node's x, y and z axes, then its origin. {about_parent} The coloured factors are local."
        );
        ui.add_space(4.0);
        ui.label(RichText::new(text).small().weak());
    });
}

fn factor_row(ui: &mut Ui, row: &Row, notation: Notation) {
    let size = vec2(ui.available_width(), matrix::HEIGHT);
    // A chain can have thousands of factors.
    if !ui.is_rect_visible(Rect::from_min_size(ui.cursor().min, size)) {
        ui.allocate_space(size);
        return;
    }
    let label = if row.is_place() { "place".into() } else { notation.label(&row.transform) };
    let width = matrix::width(ui);
    ui.horizontal_top(|ui| {
        matrix::grid(ui, &label, row.transform.matrix(), notation, width);
        ui.allocate_ui_with_layout(vec2(ui.available_width(), matrix::HEIGHT), Layout::top_down(Align::Min), |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.add(Label::new(heading(&label)).truncate());
            let origin = Label::new(RichText::new(&row.origin).weak());
            ui.add(if row.node.is_some() { origin.truncate() } else { origin.wrap() });
            if let Some(joint) = &row.joint {
                ui.add(Label::new(RichText::new(format!("by {joint}")).color(legible(ui.ctx(), ACCENT))).truncate());
            }
        });
    });
}

fn relative(ui: &mut Ui, editor: &mut Editor, node: usize) {
    let rig = editor.asset().rig.clone();
    ui.horizontal(|ui| {
        ui.label("Relative to");
        let chosen = &mut editor.lab.relative_to;
        let chooser = ComboBox::from_id_salt("relative")
            .selected_text(chosen.map_or("no node", |other| &rig.nodes()[other].name));
        let chooser = chooser.width(ui.available_width()).truncate().height(f32::INFINITY).show_ui(ui, |ui| {
            ui.selectable_value(chosen, None, "no node");
            ScrollArea::vertical().max_height(300.0).show_rows(ui, ROW_HEIGHT, rig.nodes().len(), |ui, rows| {
                for other in rows {
                    ui.selectable_value(chosen, Some(other), &rig.nodes()[other].name);
                }
            });
        });
        chooser.response.accessible_name("Relative to");
    });
    let (Some(other), notation) = (editor.lab.relative_to, editor.lab.notation) else { return };
    let Some(pose) = editor.posed().relative_pose(node, other) else {
        ui.colored_label(legible(ui.ctx(), WARNING), "A zero scale flattens that frame, so it has no inverse.");
        return;
    };
    let (pose, width) = (DMat4::from(pose), matrix::width(ui));
    ui.horizontal_top(|ui| {
        matrix::grid(ui, "relative", pose, notation, width);
        ui.vertical(|ui| {
            note(ui, notation.product(&["(its world)⁻¹", "world"]));
            matrix::copy_menu(ui, "copy", "relative", notation, || vec![Factor::new("relative", pose)]);
        });
    });
}
