//! The selected node's world matrix as a chain of factors.

use egui::{Align, ComboBox, Label, Layout, RichText, ScrollArea, Ui, vec2};
use glam::{DAffine3, DMat4};

use super::{matrix, note};
use crate::editor::{Editor, Notation};
use crate::scene::{ModelFactor, PosedRig};
use crate::ui::theme::{ACCENT, ROW_HEIGHT, WARNING, legible};
use crate::ui::widgets::heading;

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    let (node, notation) = (editor.lab_node(), editor.lab.notation);
    let posed = editor.posed();
    ui.add(Label::new(heading(&editor.rig().nodes()[node].name)).truncate());
    matrix::row(ui, &[("local", posed.local(node).into()), ("world", posed.worlds()[node].into())], notation);
    let lines = if notation.row_vectors { "rows" } else { "columns" };
    note(ui, format!("The {lines} are the frame's x, y and z axes, then its origin."));
    relative(ui, editor, node);
    ui.separator();

    let posed = editor.posed();
    ui.horizontal(|ui| {
        ui.label("world = these factors, top to bottom");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let factors = || posed.explain(node, &editor.view(), Default::default(), notation.radians).model_factors;
            matrix::copy_menu(ui, "copy the chain", "the chain", notation, factors);
        });
    });
    let rows = notation.in_order(factor_sources(posed, node));
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, matrix::HEIGHT, rows.len(), |ui, range| {
        for source in &rows[range] {
            factor_row(ui, FactorRow::new(source, posed, notation), notation);
        }
    });
}

enum FactorSource {
    Place,
    Placement,
    Rig(ModelFactor),
}

/// Left to right.
fn factor_sources(posed: &PosedRig, node: usize) -> Vec<FactorSource> {
    let mut sources = Vec::new();
    if posed.place() != DAffine3::IDENTITY {
        sources.push(FactorSource::Place);
    }
    sources.push(FactorSource::Placement);
    sources.extend(posed.model_factors(node).into_iter().map(FactorSource::Rig));
    sources
}

struct FactorRow<'a> {
    matrix: DMat4,
    label: String,
    /// Where it comes from.
    origin: String,
    joint: Option<&'a str>,
}

impl<'a> FactorRow<'a> {
    fn new(source: &FactorSource, posed: &'a PosedRig, notation: Notation) -> Self {
        let (rig, placement) = (posed.rig(), posed.animation().placement());
        match source {
            FactorSource::Place => Self {
                matrix: posed.place().into(),
                label: "place".into(),
                origin: "among the other figures".into(),
                joint: None,
            },
            FactorSource::Placement => Self {
                matrix: placement.world_from_file().into(),
                label: "placement".into(),
                origin: format!("{} up, in {}", placement.up.name().to_uppercase(), placement.unit_name()),
                joint: None,
            },
            FactorSource::Rig(factor) => {
                let owner =
                    if factor.is_correction(rig) { "corrects inherited scale" } else { &rig.nodes()[factor.node].name };
                Self {
                    matrix: factor.transform.matrix(),
                    label: factor.transform.label(notation.radians),
                    origin: owner.into(),
                    joint: factor.joint_name(rig),
                }
            }
        }
    }
}

fn factor_row(ui: &mut Ui, row: FactorRow, notation: Notation) {
    ui.horizontal_top(|ui| {
        matrix::grid(ui, &row.label, row.matrix, notation);
        ui.allocate_ui_with_layout(vec2(ui.available_width(), matrix::HEIGHT), Layout::top_down(Align::Min), |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.add(Label::new(heading(&row.label)).truncate());
            ui.add(Label::new(RichText::new(row.origin).weak()).truncate());
            if let Some(joint) = row.joint {
                ui.add(Label::new(RichText::new(joint).color(legible(ui.ctx(), ACCENT))).truncate());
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
    ui.horizontal_top(|ui| {
        matrix::grid(ui, "relative", pose.into(), notation);
        ui.vertical(|ui| {
            note(ui, notation.product(&["(its world)⁻¹", "world"]));
            matrix::copy_menu(ui, "copy", "relative", notation, || {
                vec![crate::math::Factor::new("relative", pose.into())]
            });
        });
    });
}
