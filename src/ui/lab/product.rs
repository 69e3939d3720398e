//! The selected node's world matrix as a chain of factors.

use egui::{Align, ComboBox, Label, Layout, RichText, ScrollArea, Ui, vec2};
use glam::DMat4;

use super::{matrix, note};
use crate::editor::{Editor, Notation};
use crate::ui::theme::legible;
use crate::ui::theme::{ACCENT, ROW_HEIGHT, WARNING};
use crate::ui::widgets::heading;

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    let (node, notation) = (editor.lab_node(), editor.lab.notation);
    let scene = editor.scene();
    ui.add(Label::new(heading(&editor.rig().nodes()[node].name)).truncate());
    matrix::row(ui, &[("local", scene.local(node).into()), ("world", scene.worlds()[node].into())], notation);
    let lines = if notation.row_vectors { "rows" } else { "columns" };
    note(ui, format!("The {lines} are the frame's x, y and z axes, then its origin."));
    relative(ui, editor, node);
    ui.separator();

    let (scene, rig) = (editor.scene(), editor.rig());
    ui.horizontal(|ui| {
        ui.label("world = these factors, top to bottom");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let factors = || scene.explain(node, &editor.view(), notation.radians).model_factors;
            matrix::copy_menu(ui, "copy the chain", "the chain", notation, factors);
        });
    });
    let links = scene.links(node);
    let rows = notation.in_order([None].into_iter().chain(links.iter().map(Some)));
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, matrix::HEIGHT, rows.len(), |ui, range| {
        for link in &rows[range] {
            let placement = editor.placement;
            let (label, owner, joint, factor) = match link {
                Some(link) => (
                    link.transform.label(notation.radians),
                    if link.is_correction(rig) {
                        "corrects inherited scale".into()
                    } else {
                        rig.nodes()[link.node].name.clone()
                    },
                    link.joint_name(rig),
                    link.transform.matrix(),
                ),
                None => {
                    let detail = format!("{} up, in {}", placement.up.name().to_uppercase(), placement.unit_name());
                    ("placement".into(), detail, None, placement.world_from_file().into())
                }
            };
            factor_row(ui, [Some(&label), Some(&owner), joint], factor, notation);
        }
    });
}

fn factor_row(ui: &mut Ui, [label, owner, joint]: [Option<&str>; 3], factor: DMat4, notation: Notation) {
    ui.horizontal_top(|ui| {
        matrix::grid(ui, label.unwrap_or_default(), factor, notation);
        ui.allocate_ui_with_layout(vec2(ui.available_width(), matrix::HEIGHT), Layout::top_down(Align::Min), |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            let styled = [
                label.map(heading),
                owner.map(|text| RichText::new(text).weak()),
                joint.map(|text| RichText::new(text).color(legible(ui.ctx(), ACCENT))),
            ];
            styled.into_iter().flatten().for_each(|text| _ = ui.add(Label::new(text).truncate()));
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
                rows.for_each(|other| _ = ui.selectable_value(chosen, Some(other), &rig.nodes()[other].name));
            });
        });
        chooser.response.accessible_name("Relative to");
    });
    let (Some(other), notation) = (editor.lab.relative_to, editor.lab.notation) else { return };
    let Some(pose) = editor.scene().relative_pose(node, other) else {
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
