//! The rig as the program that draws it, stepped like a debugger.

use egui::{Button, RichText, ScrollArea, Ui};

use super::matrix;
use crate::annotate::short_name;
use crate::editor::Editor;
use crate::eval::Instruction;
use crate::lab::Notation;
use crate::math::{Lens, Transform};
use crate::rig::Rig;
use crate::scene::{LineOwner, ModelFactor, ProgramLine, StackMachine};
use crate::ui::slider::Rail;
use crate::ui::theme::{ACCENT, legible};
use crate::ui::widgets::{Icon, has_changed};

const LINE_HEIGHT: f32 = 18.0;
const SAVED_MATRIX_WIDTH: f32 = 204.0;
const MOST_SAVED_LISTED: usize = 100;
const DEEPEST_INDENT: usize = 16;

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    let (camera, notation) = (editor.viewport.camera, editor.lab.notation);
    let program = editor.lab.program(editor.posed(), &camera);
    let mut lines_run = editor.lab.lines_run.min(program.len());
    ui.horizontal(|ui| controls(ui, &program, editor.rig(), &mut lines_run));

    let machine = StackMachine::after(&program[..lines_run]);
    let (modelview, projection) =
        (machine.current(), editor.lab.convention.clip_from_view(Lens::of(&camera), &editor.view()));
    matrix::times(ui, [("PROJECTION", projection), ("MODELVIEW", modelview)], notation);
    matrix::beside(ui, "= their product", projection * modelview, notation, |ui| {
        saved_matrices(ui, editor.rig(), &machine, notation);
    });
    ui.separator();
    listing(ui, &program, editor.rig(), notation, &mut lines_run);
    editor.lab.lines_run = lines_run;
}

fn controls(ui: &mut Ui, program: &[ProgramLine], rig: &Rig, lines_run: &mut usize) {
    if ui.button("Restart").clicked() {
        *lines_run = 0;
    }
    if Icon::StepBack.button(ui, "Step back", "Undo one line").clicked() && *lines_run > 0 {
        *lines_run -= 1;
    }
    if Icon::StepForward.button(ui, "Step forward", "Run one line").clicked() && *lines_run < program.len() {
        *lines_run += 1;
    }
    if ui.button("To next draw").clicked() {
        let lines_before_draw = program[*lines_run..].iter().position(|line| line.draws(rig));
        *lines_run = lines_before_draw.map_or(program.len(), |lines| *lines_run + lines + 1);
    }
    let mut lines = *lines_run as f64;
    Rail::new("Lines run", &mut lines, 0.0..=program.len() as f64).rest(0.0).step(1.0).show(ui);
    *lines_run = lines.round() as usize;
}

/// It scrolls to keep the last line that ran in view. A click on a line runs up to it.
fn listing(ui: &mut Ui, program: &[ProgramLine], rig: &Rig, notation: Notation, lines_run: &mut usize) {
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.spacing_mut().interact_size.y = LINE_HEIGHT;
    ui.spacing_mut().button_padding.y = 0.0;
    let mut area = ScrollArea::both().id_salt("program").animated(false).auto_shrink(false);
    if has_changed(ui, "followed line", *lines_run) {
        ui.ctx().request_repaint();
        area = area.vertical_scroll_offset((*lines_run as f32 * LINE_HEIGHT - ui.available_height() / 2.0).max(0.0));
    }
    area.show_rows(ui, LINE_HEIGHT, program.len(), |ui, range| {
        for index in range {
            let (line, number) = (&program[index], index + 1);
            let mut text = RichText::new(format!("{number:3} {}", source(line, rig, notation))).monospace();
            if number > *lines_run {
                text = text.weak();
            } else if line.instruction == Instruction::Draw {
                text = text.color(legible(ui.ctx(), ACCENT));
            }
            let button = Button::selectable(number == *lines_run, text).wrap_mode(egui::TextWrapMode::Extend);
            if ui.add(button.min_size([0.0, LINE_HEIGHT].into())).clicked() {
                *lines_run = number;
            }
        }
    });
}

fn saved_matrices(ui: &mut Ui, rig: &Rig, machine: &StackMachine, notation: Notation) {
    ui.label(format!("The stack: {} saved", machine.pushed_by.len()));
    ui.spacing_mut().item_spacing.y = 0.0;
    let area = ScrollArea::vertical().id_salt("saved").max_height(matrix::HEIGHT).min_scrolled_height(matrix::HEIGHT);
    area.auto_shrink(false).show(ui, |ui| {
        if machine.pushed_by.is_empty() {
            ui.label(RichText::new("push() saves MODELVIEW here, and pop() brings it back.").small().weak());
        }
        let top_first = machine.pushed_by.iter().zip(machine.modelview.saved()).rev();
        for (&owner, &saved) in top_first.take(MOST_SAVED_LISTED) {
            let text = match owner {
                LineOwner::Shape(node, shape) => {
                    format!("before a {}", rig.nodes()[node].shapes[shape].geometry.name())
                }
                LineOwner::Node(node) => format!("before {}", rig.nodes()[node].name),
                LineOwner::Camera | LineOwner::Place | LineOwner::Placement => String::new(),
            };
            let label = egui::Label::new(RichText::new(text).small()).truncate().show_tooltip_when_elided(false);
            ui.add(label).on_hover_ui(|ui| matrix::grid(ui, "saved", saved, notation, SAVED_MATRIX_WIDTH));
        }
    });
}

/// In spaces. The lines between a push and its pop go in by one more.
fn indent(line: &ProgramLine, rig: &Rig) -> usize {
    let of_push = match line.owner {
        LineOwner::Node(node) => rig.depth(node).min(DEEPEST_INDENT),
        LineOwner::Shape(node, _) => rig.depth(node).min(DEEPEST_INDENT) + 1,
        LineOwner::Camera | LineOwner::Place | LineOwner::Placement => return 0,
    };
    if matches!(line.instruction, Instruction::Push | Instruction::Pop) { of_push } else { of_push + 1 }
}

fn source(line: &ProgramLine, rig: &Rig, notation: Notation) -> String {
    let (node, comment) = match line.owner {
        LineOwner::Camera => (None, "camera"),
        LineOwner::Place => (None, "place among the others"),
        LineOwner::Placement => (None, "placement"),
        LineOwner::Node(node) => (Some(node), short_name(&rig.nodes()[node].name)),
        LineOwner::Shape(node, shape) => (Some(node), rig.nodes()[node].shapes[shape].geometry.name()),
    };
    let (call, comment) = match &line.instruction {
        Instruction::Push => ("push()".into(), Some(comment)),
        Instruction::Pop => ("pop()".into(), Some(comment)),
        Instruction::Draw if matches!(line.owner, LineOwner::Node(_)) => {
            (format!("mark({comment})"), Some("its frame"))
        }
        Instruction::Draw => (format!("draw({comment})"), None),
        Instruction::Apply(transform, joints) => {
            let comment = match node {
                Some(node) => {
                    ModelFactor { node, transform: *transform, joints: joints.clone() }.joint_name(rig).map(short_name)
                }
                None => Some(comment),
            };
            (call(transform, notation), comment)
        }
    };
    let code = " ".repeat(indent(line, rig)) + &call;
    match comment {
        Some(comment) => format!("{code}  // {comment}"),
        None => code,
    }
}

fn call(transform: &Transform, notation: Notation) -> String {
    let label = notation.label(transform);
    let (head, arguments) = label.trim_end_matches(')').split_once('(').unwrap_or((&label, ""));
    match transform {
        Transform::Translate(_) => format!("translate({arguments})"),
        Transform::Rotate { .. } => format!("rotate({arguments}, {})", &head[1..]),
        Transform::Scale(_) => format!("scale({arguments})"),
        Transform::Shear(_) => format!("shear({arguments})"),
        Transform::Reflect(_) => format!("reflect({})", head.trim_start_matches("Flip").to_lowercase()),
        Transform::Matrix(_) => "multiply(matrix)".into(),
    }
}
