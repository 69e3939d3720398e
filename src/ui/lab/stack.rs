//! The rig as the program that draws it, stepped like a debugger.

use egui::{Button, RichText, ScrollArea, Slider, Ui};

use super::{matrix, note};
use crate::annotate::short_name;
use crate::editor::{Editor, Notation};
use crate::eval::Instruction;
use crate::math::Transform;
use crate::rig::Rig;
use crate::scene::{LineOwner, ModelFactor, ProgramLine, StackMachine};
use crate::ui::theme::ACCENT;
use crate::ui::theme::legible;
use crate::ui::widgets::{Icon, rail};

const LINE_HEIGHT: f32 = 18.0;

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    let (program, notation) = (editor.posed().program(&editor.viewport.camera), editor.lab.notation);
    let mut run = editor.lab.lines_run.min(program.len());
    ui.horizontal(|ui| {
        if ui.button("Restart").clicked() {
            run = 0;
        }
        run = run.saturating_sub(Icon::StepBack.button(ui, "Step back", "Undo one line").clicked().into());
        run +=
            usize::from(Icon::StepForward.button(ui, "Step forward", "Run one line").clicked() && run < program.len());
        if ui.button("To next draw").clicked() {
            let draw = program[run..].iter().position(|line| line.draws(editor.rig()));
            run = draw.map_or(program.len(), |draw| run + draw + 1);
        }
        rail(ui, Slider::new(&mut run, 0..=program.len()).smart_aim(false).trailing_fill(true), 0.0)
            .accessible_name("Lines run");
    });

    let machine = StackMachine::after(&program[..run]);
    let (modelview, projection) = (machine.current(), editor.view().clip_from_view());
    matrix::row(ui, &[("MODELVIEW (current)", modelview), ("PROJECTION", projection)], notation);
    ui.horizontal_top(|ui| {
        matrix::titled(ui, "their product", projection * modelview, notation);
        ui.vertical(|ui| saved_matrices(ui, editor.rig(), &machine, notation));
    });
    ui.separator();

    ui.spacing_mut().item_spacing.y = 0.0;
    ui.spacing_mut().interact_size.y = LINE_HEIGHT;
    ui.spacing_mut().button_padding.y = 0.0;
    let mut area = ScrollArea::both().id_salt("program").animated(false).auto_shrink(false);
    let followed =
        ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(egui::Id::unique("followed line"), usize::MAX), run));
    if run != followed {
        ui.ctx().request_repaint();
        area = area.vertical_scroll_offset((run as f32 * LINE_HEIGHT - ui.available_height() / 2.0).max(0.0));
    }
    area.show_rows(ui, LINE_HEIGHT, program.len(), |ui, range| {
        for index in range {
            let text = RichText::new(format!("{:3} {}", index + 1, source(&program[index], editor.rig(), notation)))
                .monospace();
            let text = match &program[index].instruction {
                _ if index >= run => text.weak(),
                Instruction::Draw => text.color(legible(ui.ctx(), ACCENT)),
                _ => text,
            };
            if ui
                .add(
                    Button::selectable(index + 1 == run, text)
                        .wrap_mode(egui::TextWrapMode::Extend)
                        .min_size([0.0, LINE_HEIGHT].into()),
                )
                .clicked()
            {
                run = index + 1;
            }
        }
    });
    editor.lab.lines_run = run;
}

fn saved_matrices(ui: &mut Ui, rig: &Rig, machine: &StackMachine, notation: Notation) {
    ui.label(format!("The stack: {} saved", machine.pushed_by.len()));
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().id_salt("saved").max_height(62.0).min_scrolled_height(62.0).auto_shrink(false).show(
        ui,
        |ui| {
            if machine.pushed_by.is_empty() {
                note(ui, "push() saves the current matrix here, and pop() brings it back.");
            }
            for (&owner, &saved) in machine.pushed_by.iter().zip(machine.modelview.saved()).rev().take(100) {
                let text = RichText::new(match owner {
                    LineOwner::Shape(node, shape) => {
                        format!("before a {}", rig.nodes()[node].shapes[shape].geometry.name())
                    }
                    LineOwner::Node(node) => format!("before {}", rig.nodes()[node].name),
                    LineOwner::Camera | LineOwner::Place | LineOwner::Placement => String::new(),
                })
                .small();
                ui.add(egui::Label::new(text).truncate().show_tooltip_when_elided(false))
                    .on_hover_ui(|ui| matrix::grid(ui, "saved", saved, notation));
            }
        },
    );
}

fn source(line: &ProgramLine, rig: &Rig, notation: Notation) -> String {
    let (node, comment) = match line.owner {
        LineOwner::Camera => (None, "camera"),
        LineOwner::Place => (None, "place among the others"),
        LineOwner::Placement => (None, "placement"),
        LineOwner::Node(node) => (Some(node), short_name(&rig.nodes()[node].name)),
        LineOwner::Shape(node, shape) => (Some(node), rig.nodes()[node].shapes[shape].geometry.name()),
    };
    let is_inside = !matches!(line.instruction, Instruction::Push | Instruction::Pop);
    let indent = " ".repeat(node.map_or(0, |node| {
        rig.depth(node).min(16) + usize::from(is_inside) + usize::from(matches!(line.owner, LineOwner::Shape(..)))
    }));
    let (call, comment) = match &line.instruction {
        Instruction::Push => ("push()".into(), Some(comment)),
        Instruction::Pop => ("pop()".into(), Some(comment)),
        Instruction::Draw if matches!(line.owner, LineOwner::Node(_)) => {
            (format!("mark({comment})"), Some("its frame"))
        }
        Instruction::Draw => (format!("draw({comment})"), None),
        Instruction::Apply(transform, joints) => {
            let link = node.map(|node| ModelFactor { node, transform: *transform, joints: joints.clone() });
            (call(transform, notation), link.map_or(Some(comment), |link| link.joint_name(rig).map(short_name)))
        }
    };
    format!("{indent}{call}{}", comment.map(|comment| format!("  // {comment}")).unwrap_or_default())
}

fn call(transform: &Transform, notation: Notation) -> String {
    let label = transform.label(notation.radians);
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
