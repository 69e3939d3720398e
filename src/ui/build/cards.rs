//! A node's shapes and steps, as cards that can be dragged into another order.

use egui::{Align, Button, CollapsingHeader, Frame, Layout, Response, Sense, Stroke, Ui, vec2};
use toml::Table;

use super::fields::{Fields, child, kind_of};
use crate::editor::{BuildTool, Target};
use crate::formats::declared::{Solid, items};
use crate::formats::{Key, LimbShape, NEW_SHAPES, NEW_STEPS, RigEdit, optional_keys};
use crate::ui::theme::{ACCENT, ROW_HEIGHT};
use crate::ui::widgets::{heading, toggle};
use crate::words::number;

/// In points, for the menu of options and the cross.
const ROOM_FOR_BUTTONS: f32 = 54.0;
/// A shape's steps are constant, and those come first among the new steps.
const CONSTANT_STEPS: usize = 6;
const STEPS_WITH_HANDLES: [&str; 3] = ["translate", "rotate", "scale"];

/// An item of a list of steps or shapes.
struct Card<'a> {
    list: &'a [Key],
    index: usize,
    /// For screen readers, such as `step 2`.
    name: String,
    table: &'a Table,
    /// What puts the handles on it, if it can have any.
    target: Option<Target>,
}

/// A card that is being dragged.
struct DraggedCard {
    list: Vec<Key>,
    index: usize,
}

pub fn shapes(ui: &mut Ui, node: &Table, fields: &mut Fields, tool: &mut BuildTool) {
    let list = child(&[], "shapes");
    ui.horizontal(|ui| {
        ui.label(heading("Shapes"));
        ui.menu_button("Add shape", |ui| {
            for (kind, shares) in NEW_SHAPES {
                let shape = new_shape_text(kind, shares, fields.size);
                fields.offer(ui.button(kind).clicked(), RigEdit::Append(list.clone(), shape));
            }
        });
    });
    for (index, shape) in items(node, "shapes").iter().enumerate() {
        let Some(table) = shape.as_table() else { continue };
        let card = Card {
            list: &list,
            index,
            name: format!("shape {}", index + 1),
            table,
            target: Some(Target::Shape(index)),
        };
        card.show(ui, fields, tool, |ui, fields, tool| {
            if let Some(solid) = Solid::of(shape) {
                fields.sizes(ui, &card.name, index, &solid);
            }
            fields.offset(ui, &card.name, Some(index), table);
            let steps = child(&card.path(), "steps");
            CollapsingHeader::new(format!("Steps of {}", card.name)).show_unindented(ui, |ui| {
                step_cards(ui, "shape step", &steps, table, fields, tool);
                add_step(ui, "Add step to shape", &steps, &NEW_STEPS[..CONSTANT_STEPS], fields);
            });
        });
    }
}

pub fn steps(ui: &mut Ui, node: &Table, fields: &mut Fields, tool: &mut BuildTool) {
    let list = child(&[], "steps");
    ui.horizontal(|ui| {
        ui.label(heading("Steps and joints")).on_hover_text("Their product, from the top, is the node's local matrix");
        add_step(ui, "Add step", &list, &NEW_STEPS, fields);
    });
    step_cards(ui, "step", &list, node, fields, tool);
}

fn step_cards(ui: &mut Ui, noun: &str, list: &[Key], owner: &Table, fields: &mut Fields, tool: &mut BuildTool) {
    for (index, step) in items(owner, "steps").iter().enumerate() {
        let Some(table) = step.as_table() else { continue };
        let is_of_node = list.len() == 1;
        let has_handles = is_of_node && STEPS_WITH_HANDLES.contains(&kind_of(table));
        let target = if has_handles { Some(Target::Step(index)) } else { None };
        Card { list, index, name: format!("{noun} {}", index + 1), table, target }.show(ui, fields, tool, |_, _, _| {});
    }
}

fn kind_chooser(ui: &mut Ui, name: &str, shape: usize, current: &str, fields: &mut Fields) {
    let chooser = ui.menu_button("▾", |ui| {
        for (kind, text) in LimbShape::ALL {
            let is_chosen = ui.selectable_label(text == current, text).clicked();
            fields.offer(is_chosen && text != current, RigEdit::Reshape(shape, kind));
        }
    });
    chooser.response.accessible_name(format!("Kind of {name}")).on_hover_text("Make it another kind of shape");
}

/// Its sizes are `shares` of the figure's, to two or three digits.
fn new_shape_text(kind: &str, shares: &[f64], figure_size: f64) -> String {
    let decimals = (2.0 - figure_size.log10().floor()).clamp(0.0, 12.0) as usize;
    let sizes: Vec<String> = shares.iter().map(|share| number(share * figure_size, decimals)).collect();
    match &sizes[..] {
        [size] => format!("{{ {kind} = {size} }}"),
        _ => format!("{{ {kind} = [{}] }}", sizes.join(", ")),
    }
}

fn add_step(ui: &mut Ui, title: &str, list: &[Key], kinds: &[(&str, &str)], fields: &mut Fields) {
    ui.menu_button(title, |ui| {
        for &(kind, step) in kinds {
            fields.offer(ui.button(kind).clicked(), RigEdit::Append(list.to_vec(), step.into()));
        }
    });
}

impl Card<'_> {
    fn path(&self) -> Vec<Key> {
        [self.list, &[Key::Index(self.index)]].concat()
    }

    /// `below` adds to its own fields.
    fn show(
        &self,
        ui: &mut Ui,
        fields: &mut Fields,
        tool: &mut BuildTool,
        below: impl FnOnce(&mut Ui, &mut Fields, &mut BuildTool),
    ) {
        let outline = ui.visuals().widgets.noninteractive.bg_stroke;
        let frame = Frame::new().fill(ui.visuals().window_fill).stroke(outline).corner_radius(4).inner_margin(3);
        let shown = ui.push_id(self.path(), |ui| {
            frame.show(ui, |ui| {
                ui.set_width(ui.available_width());
                ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
                ui.horizontal_top(|ui| self.header(ui, fields, tool));
                fields.details(ui, &self.name, &self.path(), self.table);
                below(ui, fields, tool);
            })
        });
        self.take_dragged_card(ui, &shown.inner.response, fields);
    }

    fn header(&self, ui: &mut Ui, fields: &mut Fields, tool: &mut BuildTool) {
        let (name, kind) = (&self.name, kind_of(self.table));
        let grip = ui.add_sized([14.0, ROW_HEIGHT], Button::new("≡").frame(false).sense(Sense::drag()));
        let grip = grip.accessible_name(format!("Move {name}")).on_hover_cursor(egui::CursorIcon::Grab);
        grip.dnd_set_drag_payload(DraggedCard { list: self.list.to_vec(), index: self.index });

        let size = vec2(ui.available_width() - ROOM_FOR_BUTTONS, ROW_HEIGHT);
        ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center).with_main_wrap(true), |ui| {
            ui.set_width(size.x);
            if let Some(target) = self.target {
                let switch =
                    toggle(ui, tool.target == target, heading(kind)).accessible_name(format!("Handles on {name}"));
                if switch.on_hover_text("Put the viewport's handles on this alone").clicked() {
                    tool.toggle_target(target);
                }
            } else {
                ui.label(heading(kind));
            }
            if let Some(Target::Shape(shape)) = self.target
                && kind != "mesh"
            {
                kind_chooser(ui, name, shape, kind, fields);
            }
            fields.summary(ui, name, &self.path(), self.table);
        });
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            let delete = ui.add(Button::new("×").frame_when_inactive(false)).accessible_name(format!("Delete {name}"));
            fields.offer(delete.on_hover_text("Delete").clicked(), RigEdit::Remove(self.path()));
            fields.options(ui, name, &self.path(), self.table, optional_keys(kind, false));
        });
    }

    /// Shows where another card of the same list would go if it were dropped on this one, and moves it when it is.
    fn take_dragged_card(&self, ui: &Ui, card: &Response, fields: &mut Fields) {
        let Some(dragged) = card.dnd_hover_payload::<DraggedCard>() else { return };
        if dragged.list != self.list || dragged.index == self.index {
            return;
        }
        let edge = if dragged.index < self.index { card.rect.bottom() } else { card.rect.top() };
        ui.painter().hline(card.rect.x_range(), edge, Stroke::new(2.0, ACCENT));
        if card.dnd_release_payload::<DraggedCard>().is_some() {
            fields.edit = Some(RigEdit::Move { list: self.list.to_vec(), from: dragged.index, to: self.index });
        }
    }
}
