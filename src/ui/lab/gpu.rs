//! The end of the path: the tree as rows of a buffer, and one vertex on its way through the shader.

use egui::{
    Align2, Button, CollapsingHeader, ComboBox, DragValue, FontId, Frame, Label, RichText, ScrollArea, Ui, WidgetInfo,
    vec2,
};
use glam::Mat4;

use super::{matrix, note};
use crate::annotate::short_name;
use crate::editor::Editor;
use crate::lab::{InstanceRows, ShaderLine, ShaderValue, VertexChoice, VertexTrace};
use crate::math::{Convention, View, rows};
use crate::ui::slider::Rail;
use crate::ui::theme::{ACCENT, legible};
use crate::ui::widgets::{has_changed, heading};
use crate::words::count;

/// In points.
const LINE_HEIGHT: f32 = 17.0;
const VALUE_NAME_WIDTH: f32 = 112.0;
const SOLID_CHOOSER_WIDTH: f32 = 104.0;
const ROOM_FOR_NUMBER: f32 = 48.0;
const CODE_FONT_SIZE: f32 = 11.5;
/// The table of nodes takes this share of the window's height.
const TABLE_SHARE: f32 = 0.145;
/// In letters: the columns of numbers with a margin, and the most that names get.
const NUMBER_COLUMNS: usize = 25;
const WIDEST_NAME: usize = 32;
const DEEPEST_INDENT: usize = 6;

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    let (node, buffer) = (editor.lab_node(), InstanceRows::of(editor.posed()));
    section(ui, "The tree, flattened", |ui| {
        note(ui, "Parents come first, so one loop makes every world matrix. Each is three rows of a buffer.");
        node_table(ui, editor, &buffer);
    });
    section(ui, "The selected node's rows", |ui| node_rows(ui, &buffer, node));
    section(ui, "One vertex, through the shader", |ui| vertex(ui, editor));
}

/// It folds away, to leave a short window for the others.
fn section(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    CollapsingHeader::new(heading(title)).default_open(true).show_unindented(ui, contents);
}

fn vertex(ui: &mut Ui, editor: &mut Editor) {
    let view = editor.view();
    let Some(trace) = editor.lab_scene().trace_vertex(&view) else {
        note(ui, "Nothing is drawn on this node. Select another, or turn on the bones.");
        return;
    };
    ui.horizontal(|ui| choose_vertex(ui, &mut editor.lab.vertex, &trace));
    if editor.lab.convention == Convention::OpenGl || editor.lab.notation.row_vectors {
        note(ui, "These are the GPU's own numbers: column vectors, in skelview's convention.");
    }
    for line in &trace.lines {
        shader_line(ui, line);
    }
    rasterizer(ui, &trace, &view);
}

/// Pointing at a line shows that node's rows, and a click selects it.
fn node_table(ui: &mut Ui, editor: &mut Editor, buffer: &InstanceRows) {
    let (rig, selected) = (editor.asset().rig.clone(), editor.lab_node());
    let letters = (ui.available_width() / (matrix::LETTER_WIDTH * matrix::FONT_SIZE)) as usize;
    let width = letters.saturating_sub(NUMBER_COLUMNS).min(WIDEST_NAME);
    let columns = |index: &str, name: &str, parent: &str, rows: &str| {
        format!("{index:>4} {name:width$.width$}{parent:>7}  {rows}")
    };
    let spacing = ui.spacing_mut();
    (spacing.item_spacing.y, spacing.interact_size.y, spacing.button_padding) = (0.0, LINE_HEIGHT, vec2(0.0, 0.0));
    ui.label(RichText::new(columns("node", "", "parent", "first row")).monospace().weak());

    let height = (TABLE_SHARE * ui.ctx().content_rect().height() / LINE_HEIGHT).round() * LINE_HEIGHT;
    let mut area = ScrollArea::vertical().id_salt("flattened").animated(false).auto_shrink([false, true]);
    if has_changed(ui, "flattened node", selected) {
        area = area.vertical_scroll_offset(((selected as f32 + 0.5) * LINE_HEIGHT - height / 2.0).max(0.0));
        ui.ctx().request_repaint();
    }
    area.max_height(height).min_scrolled_height(height).show_rows(ui, LINE_HEIGHT, rig.nodes().len(), |ui, range| {
        for index in range {
            let node = &rig.nodes()[index];
            let name = " ".repeat(rig.depth(index).min(DEEPEST_INDENT)) + short_name(&node.name);
            let parent = node.parent.map_or("none".into(), |parent| parent.to_string());
            let text = columns(&index.to_string(), &name, &parent, &format!("{:>9}", buffer.indices(index)[0]));
            let button = Button::selectable(index == selected, RichText::new(text).monospace()).truncate();
            let row = ui.add(button.stroke(egui::Stroke::NONE).min_size(vec2(0.0, LINE_HEIGHT)));
            let row = row.on_hover_ui(|ui| node_rows_beside_indices(ui, buffer, index));
            if row.accessible_name(format!("Rows of {}", node.name)).clicked() {
                editor.selection.node = Some(index);
            }
        }
    });
}

fn node_rows_beside_indices(ui: &mut Ui, buffer: &InstanceRows, node: usize) {
    ui.horizontal_top(|ui| {
        let height = 0.75 * matrix::HEIGHT;
        let (rect, _) = ui.allocate_exact_size(vec2(VALUE_NAME_WIDTH, height), egui::Sense::hover());
        for (row, index) in buffer.indices(node).into_iter().enumerate() {
            let place = rect.left_top() + vec2(0.0, 2.0 + (height - 4.0) * (row as f32 + 0.5) / 3.0);
            let (text, font) = (format!("world_row({index})"), FontId::monospace(CODE_FONT_SIZE));
            ui.painter_at(rect).text(place, Align2::LEFT_CENTER, text, font, ui.visuals().text_color());
        }
        matrix::three_rows(ui, "in the buffer", buffer.rows(node).map(|row| row.map(f64::from)), value_width(ui));
    });
}

fn node_rows(ui: &mut Ui, buffer: &InstanceRows, node: usize) {
    node_rows_beside_indices(ui, buffer, node);
    if buffer.lanes > 1 {
        note(
            ui,
            format!("A crowd is stored {} copies at a time, so one copy's rows lie that far apart.", buffer.lanes),
        );
    } else {
        note(ui, "The fourth row is always (0, 0, 0, 1), so it is not sent.");
    }
}

fn value_width(ui: &Ui) -> f32 {
    const WIDEST: f32 = 240.0;
    ui.available_width().min(WIDEST)
}

fn choose_vertex(ui: &mut Ui, choice: &mut VertexChoice, trace: &VertexTrace) {
    let name = |index: usize| match &trace.solids[..] {
        [only] => only.clone(),
        several => format!("{} {}", index + 1, several[index]),
    };
    let chosen = choice.solid.min(trace.solids.len() - 1);
    let chooser = ComboBox::from_id_salt("solid").selected_text(name(chosen)).width(SOLID_CHOOSER_WIDTH);
    let chooser = chooser.show_ui(ui, |ui| {
        for index in 0..trace.solids.len() {
            if ui.selectable_label(index == chosen, name(index)).clicked() {
                choice.solid = index;
            }
        }
    });
    chooser.response.accessible_name("Shape").on_hover_text(count(trace.solids.len(), "shape"));

    ui.label("vertex");
    let last = (trace.vertices - 1) as f64;
    let mut vertex = (choice.vertex as f64).min(last);
    let slid = Rail::new("Vertex", &mut vertex, 0.0..=last).step(1.0).room_after(ROOM_FOR_NUMBER).show(ui);
    let number = DragValue::new(&mut vertex).range(0.0..=last).speed(0.2).max_decimals(0);
    if ui.add(number).accessible_name("Value of vertex").changed() || slid.changed() {
        choice.vertex = vertex.round() as usize;
    }
}

fn shader_line(ui: &mut Ui, line: &ShaderLine) {
    ui.add_space(4.0);
    ui.label(&line.meaning);
    Frame::new().fill(ui.visuals().extreme_bg_color).corner_radius(4).inner_margin(4).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.spacing_mut().item_spacing.y = 0.0;
        let code = |text: String| RichText::new(text).font(FontId::monospace(CODE_FONT_SIZE));
        ui.label(code(format!("// {}:{}", line.file, line.number)).weak());
        ui.label(code(line.code.into()).color(legible(ui.ctx(), ACCENT)));
    });
    values(ui, &line.values);
}

/// What the GPU does by itself with the shader's result.
fn rasterizer(ui: &mut Ui, trace: &VertexTrace, view: &View) {
    ui.add_space(4.0);
    let Some(pixel) = view.pixel_from_clip(trace.clip.as_dvec4()) else {
        ui.label("w is not above 0: the vertex is behind the camera, and is clipped.");
        return;
    };
    ui.label(format!("The GPU divides by w, and scales to {} × {}.", view.size.x, view.size.y));
    let canonical = ShaderValue::Floats((trace.clip.truncate() / trace.clip.w).to_array().to_vec());
    values(ui, &[("canonical", canonical), ("pixel", ShaderValue::Floats(pixel.as_vec2().to_array().to_vec()))]);
}

fn values(ui: &mut Ui, values: &[(&str, ShaderValue)]) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.spacing_mut().interact_size.y = 0.0;
        for (name, value) in values {
            ui.horizontal_top(|ui| {
                let label = RichText::new(*name).font(FontId::monospace(CODE_FONT_SIZE)).weak();
                ui.allocate_ui(vec2(VALUE_NAME_WIDTH, 0.0), |ui| {
                    ui.set_width(VALUE_NAME_WIDTH);
                    ui.label(label);
                });
                match value {
                    ShaderValue::Index(index) => numbers(ui, name, index.to_string()),
                    ShaderValue::Floats(floats) => {
                        let entries: Vec<String> = floats.iter().map(|&float| matrix::entry(float.into())).collect();
                        numbers(ui, name, entries.join("  "));
                    }
                    ShaderValue::Matrix(affine) => {
                        let [x, y, z, _] = rows(Mat4::from(*affine).as_dmat4());
                        matrix::three_rows(ui, name, [x, y, z], value_width(ui));
                    }
                }
            });
        }
    });
}

fn numbers(ui: &mut Ui, name: &str, text: String) {
    let response = ui.add(Label::new(RichText::new(&text).monospace()).wrap());
    response.widget_info(|| WidgetInfo {
        current_text_value: Some(text.clone()),
        ..WidgetInfo::labeled(egui::Role::Table, true, format!("Shader {name}"))
    });
}
