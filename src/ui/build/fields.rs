//! Labelled widgets for the values of a node, a step or a shape.

use egui::{DragValue, RichText, Ui};
use toml::{Table, Value};

use crate::formats::declared::{OffsetSteps, Solid, number_in};
use crate::formats::{Key, RigEdit, optional_keys};
use crate::math::Axis;
use crate::rig::parse_color;
use crate::scene::AXIS_COLORS;
use crate::ui::theme::{legible, rgb};
use crate::ui::widgets::{cell, color_button, text_field};
use crate::words::number;

/// The keys that never name a table's kind. Each has its label, and they are shown in this order.
const OPTIONS: [(&str, &str); 9] = [
    ("axis", "Axis"),
    ("order", "Order"),
    ("about", "Pivot"),
    ("min", "Min"),
    ("max", "Max"),
    ("value", "At rest"),
    ("follows", "Follows"),
    ("color", "Colour"),
    ("steps", "Steps"),
];

/// How fast a number changes for each point that it is dragged: a plain one, degrees, and a share of the figure's size.
const NUMBER_DRAG: f64 = 0.01;
const ANGLE_DRAG: f64 = 0.5;
const LENGTH_DRAG: f64 = 1.0 / 400.0;
const SHOWN_DECIMALS: usize = 4;
/// In points.
const LABEL_WIDTH: f32 = 58.0;
const LETTER_WIDTH: f32 = 8.0;
const TEXT_WIDTHS: (f32, f32) = (56.0, 120.0);
const KEY_AND_VALUE_WIDTH: f32 = 105.0;
const LEAST_NUMBER_WIDTH: f32 = 44.0;

/// What a number measures.
#[derive(Clone, Copy, PartialEq)]
enum Quantity {
    Length,
    Angle,
    Plain,
}

impl Quantity {
    /// Of one key of a step.
    fn of(kind: &str, key: &str) -> Self {
        match (kind, key) {
            (_, "about") => Self::Length,
            (_, "axis" | "follows") | ("scale" | "shear" | "reflect" | "matrix", _) => Self::Plain,
            ("rotate" | "hinge" | "ball", _) => Self::Angle,
            _ => Self::Length,
        }
    }
}

pub struct Fields {
    /// The change that the user made in this frame.
    pub edit: Option<RigEdit>,
    /// The figure's size in the file's units, which sets the speed of a drag.
    pub size: f64,
    pub leaders: Vec<String>,
}

/// A row with a label in front.
pub fn labelled(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui)) {
    ui.horizontal_top(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        cell(ui, LABEL_WIDTH, |ui| ui.label(label));
        ui.horizontal_wrapped(contents);
    });
}

/// The key that says what a step or a shape is.
pub fn kind_of(table: &Table) -> &str {
    table.keys().find(|key| OPTIONS.iter().all(|(option, _)| option != key)).map_or("", String::as_str)
}

pub fn child(path: &[Key], key: &str) -> Vec<Key> {
    [path, &[Key::Name(key.into())]].concat()
}

/// Whether a key's value is short enough for the first line of its card.
fn is_in_summary(key: &str, value: &Value) -> bool {
    matches!(key, "color" | "axis") && value.is_str()
        || !OPTIONS.iter().any(|&(option, _)| option == key) && !value.is_array() && !value.is_table()
}

impl Fields {
    pub fn offer(&mut self, is_taken: bool, edit: RigEdit) {
        if is_taken {
            self.edit = Some(edit);
        }
    }

    /// The position and the rotation of a node, or of one of its shapes.
    pub fn offset(&mut self, ui: &mut Ui, name: &str, shape: Option<usize>, owner: &Table) {
        let old = OffsetSteps::of(owner).offset;
        let mut offset = old;
        for (label, vector, quantity) in
            [("Position", &mut offset.position, Quantity::Length), ("Rotation", &mut offset.angles, Quantity::Angle)]
        {
            labelled(ui, label, |ui| {
                for axis in Axis::ALL {
                    let name = format!("{name} {} {}", label.to_lowercase(), axis.name());
                    if let Some(new) = self.number(ui, &name, Some(axis), vector[axis.index()], quantity) {
                        vector[axis.index()] = new;
                    }
                }
            });
        }
        self.offer(offset != old, RigEdit::SetOffset { shape, offset });
    }

    pub fn sizes(&mut self, ui: &mut Ui, name: &str, shape: usize, solid: &Solid) {
        for (index, (&(dimension, _), &size)) in solid.dimensions().iter().zip(&solid.sizes).enumerate() {
            labelled(ui, &(dimension[..1].to_uppercase() + &dimension[1..]), |ui| {
                // A drag stops short of 0, where nothing would say which end is at the node.
                if let Some(new) = self.number(ui, &format!("{name} {dimension}"), None, size, Quantity::Length)
                    && (new > 0.0 || !ui.input(|input| input.pointer.primary_down()))
                {
                    let mut sizes = solid.sizes.clone();
                    sizes[index] = new;
                    self.edit = Some(RigEdit::Resize { shape, sizes });
                }
            });
        }
    }

    /// The values that follow a card's title.
    pub fn summary(&mut self, ui: &mut Ui, name: &str, path: &[Key], table: &Table) {
        let kind = kind_of(table);
        for key in [kind, "axis", "color"] {
            if let Some(value) = table.get(key).filter(|value| is_in_summary(key, value) && key != "sphere") {
                if key == "axis" {
                    ui.weak("axis");
                }
                self.value(ui, &format!("{name} {key}"), &child(path, key), None, value, Quantity::of(kind, key));
            }
        }
    }

    /// A row for each of the others, but for a shape's sizes and steps.
    pub fn details(&mut self, ui: &mut Ui, name: &str, path: &[Key], table: &Table) {
        let kind = kind_of(table);
        let own_label = match kind {
            "translate" | "scale" | "shear" => Some("By"),
            "reflect" => Some("Normal"),
            "matrix" => Some("Rows"),
            _ => None,
        };
        let options = OPTIONS.into_iter().filter(|&(key, _)| key != "steps");
        for (key, label) in own_label.map(|label| (kind, label)).into_iter().chain(options) {
            if let Some(value) = table.get(key).filter(|value| !is_in_summary(key, value)) {
                let (name, path) = (format!("{name} {key}"), child(path, key));
                labelled(ui, label, |ui| self.value(ui, &name, &path, None, value, Quantity::of(kind, key)));
            }
        }
    }

    /// A menu that adds and removes optional keys. Each of `keys` comes with the value that it starts with.
    pub fn options(&mut self, ui: &mut Ui, name: &str, path: &[Key], table: &Table, keys: Vec<(&str, &str)>) {
        if keys.is_empty() {
            return;
        }
        let menu = ui.menu_button(if table.contains_key("joint") { "±" } else { "…" }, |ui| {
            for (key, usual) in keys {
                let first_value = if key == "follows" { self.first_leader(table) } else { Some(usual.to_owned()) };
                let Some(first_value) = first_value else { continue };
                let label = OPTIONS.iter().find(|&&(option, _)| option == key).map_or(key, |&(_, label)| label);
                let mut is_there = table.contains_key(key);
                if ui.checkbox(&mut is_there, label).changed() {
                    let path = child(path, key);
                    self.edit = Some(if is_there { RigEdit::Set(path, first_value) } else { RigEdit::Remove(path) });
                }
            }
        });
        menu.response.accessible_name(format!("Options of {name}")).on_hover_text("More settings");
    }

    /// A value for `follows`, if there is a joint other than the table's own.
    fn first_leader(&self, table: &Table) -> Option<String> {
        let own_name = table.get(kind_of(table)).and_then(Value::as_str);
        let leader = self.leaders.iter().find(|leader| Some(leader.as_str()) != own_name)?;
        Some(format!("{{ joint = {} }}", quoted(leader)))
    }

    /// `axis` is the one that the value is along, if it is part of a vector.
    fn value(&mut self, ui: &mut Ui, name: &str, path: &[Key], axis: Option<Axis>, value: &Value, quantity: Quantity) {
        let key = if let Some(Key::Name(key)) = path.last() { key.as_str() } else { "" };
        let is_axis = matches!(key, "axis" | "reflect");
        let mut new_text = None;
        match value {
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    let axis = if items.len() == Axis::ALL.len() { Some(Axis::ALL[index]) } else { None };
                    let path = [path, &[Key::Index(index)]].concat();
                    self.value(ui, &format!("{name} {}", index + 1), &path, axis, item, quantity);
                    if item.is_array() {
                        ui.end_row();
                    }
                }
            }
            Value::Table(table) => {
                for (inner, value) in table {
                    // A key stays on one line with its value.
                    if ui.available_size_before_wrap().x < KEY_AND_VALUE_WIDTH {
                        ui.end_row();
                    }
                    ui.weak(inner);
                    self.value(ui, &format!("{name} {inner}"), &child(path, inner), None, value, Quantity::Plain);
                }
                self.options(ui, name, path, table, optional_keys(key, true));
            }
            // The menu below shows an axis that has a name.
            Value::String(_) if is_axis => {}
            Value::String(text) if key == "color" => {
                let color = color_button(ui, name, parse_color(text).unwrap_or_default());
                new_text = color.map(|[r, g, b]| format!("\"#{r:02x}{g:02x}{b:02x}\""));
            }
            Value::String(text) => {
                let width = (LETTER_WIDTH * (text.chars().count() + 1) as f32).clamp(TEXT_WIDTHS.0, TEXT_WIDTHS.1);
                new_text = text_field(ui, name, text, width).map(|text| quoted(&text));
            }
            _ => {
                new_text =
                    self.number(ui, name, axis, number_in(value).unwrap_or(0.0), quantity).map(|new| number(new, 9))
            }
        }
        if is_axis {
            new_text = axis_menu(ui, name, value);
        }
        if let Some(text) = new_text {
            self.edit = Some(RigEdit::Set(path.to_vec(), text));
        }
    }

    /// The new value, if the user has changed it.
    fn number(&self, ui: &mut Ui, name: &str, axis: Option<Axis>, old: f64, quantity: Quantity) -> Option<f64> {
        let (speed, unit) = match quantity {
            Quantity::Length => (LENGTH_DRAG * self.size, ""),
            Quantity::Angle => (ANGLE_DRAG, "°"),
            Quantity::Plain => (NUMBER_DRAG, ""),
        };
        let mut entry = old;
        let mut field = DragValue::new(&mut entry).speed(speed).suffix(unit).update_while_editing(false);
        if let Some(axis) = axis {
            field = field.prefix(
                RichText::new(format!("{} ", axis.name())).color(legible(ui.ctx(), rgb(AXIS_COLORS[axis.index()]))),
            );
        }
        ui.spacing_mut().interact_size.x = LEAST_NUMBER_WIDTH;
        ui.spacing_mut().button_padding.x = 4.0;
        ui.add(field.custom_formatter(|value, _| number(value, SHOWN_DECIMALS))).accessible_name(name);
        // Passing through a box with Tab must not round the file's number to the one that is shown.
        let is_as_shown = number(old, SHOWN_DECIMALS).parse() == Ok(entry);
        if entry != old && !is_as_shown && entry.is_finite() { Some(entry) } else { None }
    }
}

fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

fn axis_menu(ui: &mut Ui, name: &str, axis: &Value) -> Option<String> {
    let named = axis.as_str().and_then(Axis::from_name);
    let mut picked = None;
    let menu = ui.menu_button(named.map_or("▾", Axis::name), |ui| {
        for axis in Axis::ALL {
            if ui.button(axis.name()).clicked() {
                picked = Some(quoted(axis.name()));
            }
        }
        if let Some(axis) = named
            && ui.button("a vector").clicked()
        {
            let [x, y, z] = axis.vector().to_array();
            picked = Some(format!("[{x}, {y}, {z}]"));
        }
    });
    menu.response.accessible_name(name);
    picked
}
