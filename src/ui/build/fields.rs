//! Widgets for the values of a step or a shape.

use egui::{DragValue, Ui};
use toml::Value;

use crate::formats::{Key, RigEdit, optional_keys};
use crate::math::Axis;
use crate::rig::parse_color;
use crate::ui::widgets::{heading, text_field};
use crate::words::number;

/// Keys that never name a table's kind.
const OPTIONS: [&str; 9] = ["axis", "about", "order", "min", "max", "value", "follows", "color", "steps"];

/// How fast a number changes for each point that it is dragged: a plain one, degrees, and a share of the figure's size.
const NUMBER_DRAG: f64 = 0.01;
const ANGLE_DRAG: f64 = 0.5;
const LENGTH_DRAG: f64 = 1.0 / 400.0;
/// About how wide things are, in points.
const KEY_LETTER_WIDTH: f32 = 7.0;
const TEXT_LETTER_WIDTH: f32 = 8.0;
const INNER_KEY_WIDTH: f32 = 40.0;
const NUMBER_WIDTH: f32 = 44.0;
const TEXT_WIDTHS: (f32, f32) = (30.0, 130.0);
const TEXT_PADDING: f32 = 14.0;

pub struct Fields {
    /// The change that the user made in this frame.
    pub edit: Option<RigEdit>,
    /// The figure's size in the file's units, which sets the speed of a drag.
    pub size: f64,
    pub leaders: Vec<String>,
}

impl Fields {
    pub fn offer(&mut self, is_taken: bool, edit: RigEdit) {
        if is_taken {
            self.edit = Some(edit);
        }
    }

    pub fn table(&mut self, ui: &mut Ui, name: &str, path: &[Key], table: &Value) {
        let Some(table) = table.as_table() else { return };
        let Some((kind, value)) = table.iter().find(|(key, _)| !OPTIONS.contains(&key.as_str())) else { return };
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.spacing_mut().interact_size.x = 30.0;
        let others = table.iter().filter(|(key, _)| *key != kind && *key != "steps");
        for (key, value) in [(kind, value)].into_iter().chain(others) {
            // A key stays on one line with its value.
            if ui.available_size_before_wrap().x < width_of(value) + KEY_LETTER_WIDTH * key.len() as f32 && key != kind
            {
                ui.end_row();
            }
            ui.label(if key == kind { heading(key) } else { egui::RichText::new(key).weak() });
            self.value(ui, &format!("{name} {key}"), &child(path, key), value, self.drag_speed(kind, key));
        }
        self.options(ui, name, path, table, optional_keys(kind, false));
    }

    fn drag_speed(&self, kind: &str, key: &str) -> f64 {
        match (kind, key) {
            (_, "about") => LENGTH_DRAG * self.size,
            (_, "axis") | ("scale" | "shear" | "reflect" | "matrix", _) => NUMBER_DRAG,
            ("rotate" | "hinge" | "ball", _) => ANGLE_DRAG,
            _ => LENGTH_DRAG * self.size,
        }
    }

    /// A menu that adds and removes optional keys. Each of `keys` comes with the value that it starts with.
    fn options(&mut self, ui: &mut Ui, name: &str, path: &[Key], table: &toml::Table, keys: Vec<(&str, &str)>) {
        if keys.is_empty() {
            return;
        }
        let menu = ui.menu_button(if table.contains_key("joint") { "±" } else { "…" }, |ui| {
            for (key, usual) in keys {
                let first_value = if key == "follows" { self.first_leader(table) } else { Some(usual.to_owned()) };
                let Some(first_value) = first_value else { continue };
                let mut is_there = table.contains_key(key);
                if ui.checkbox(&mut is_there, key).changed() {
                    let path = child(path, key);
                    self.edit = Some(if is_there { RigEdit::Set(path, first_value) } else { RigEdit::Remove(path) });
                }
            }
        });
        menu.response.accessible_name(format!("Options of {name}")).on_hover_text("More keys");
    }

    /// A value for `follows`, if there is a joint other than the table's own.
    fn first_leader(&self, table: &toml::Table) -> Option<String> {
        let own_name = table.values().find_map(Value::as_str);
        let leader = self.leaders.iter().find(|leader| Some(leader.as_str()) != own_name)?;
        Some(format!("{{ joint = {} }}", quoted(leader)))
    }

    fn value(&mut self, ui: &mut Ui, name: &str, path: &[Key], value: &Value, speed: f64) {
        let key = innermost_name(path);
        let is_axis = matches!(key, "axis" | "reflect") && matches!(path.last(), Some(Key::Name(_)));
        let mut new_text = None;
        match value {
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    if item.is_array() {
                        ui.end_row();
                    }
                    self.value(
                        ui,
                        &format!("{name} {}", index + 1),
                        &[path, &[Key::Index(index)]].concat(),
                        item,
                        speed,
                    );
                }
            }
            Value::Table(table) => {
                for (inner, value) in table {
                    ui.weak(inner);
                    self.value(ui, &format!("{name} {inner}"), &child(path, inner), value, NUMBER_DRAG);
                }
                self.options(ui, name, path, table, optional_keys(key, true));
            }
            // The menu below shows an axis that has a name.
            Value::String(_) if is_axis => {}
            Value::String(text) if key == "color" => new_text = color_field(ui, name, text),
            Value::String(text) => new_text = text_field(ui, name, text, width_of(value)).map(|text| quoted(&text)),
            _ => new_text = number_field(ui, name, value, speed),
        }
        if is_axis {
            new_text = axis_menu(ui, name, value);
        }
        if let Some(text) = new_text {
            self.edit = Some(RigEdit::Set(path.to_vec(), text));
        }
    }
}

fn innermost_name(path: &[Key]) -> &str {
    for key in path.iter().rev() {
        if let Key::Name(name) = key {
            return name;
        }
    }
    ""
}

/// These two return the new value as TOML, if it has changed.
fn color_field(ui: &mut Ui, name: &str, text: &str) -> Option<String> {
    let [r, g, b] = crate::ui::widgets::color_button(ui, name, parse_color(text).unwrap_or_default())?;
    Some(format!("\"#{r:02x}{g:02x}{b:02x}\""))
}

fn number_field(ui: &mut Ui, name: &str, value: &Value, speed: f64) -> Option<String> {
    let mut entry = value.as_float().or(value.as_integer().map(|whole| whole as f64)).unwrap_or(0.0);
    let field = DragValue::new(&mut entry).speed(speed).custom_formatter(|value, _| number(value, 4));
    let has_changed = ui.add(field.update_while_editing(false)).accessible_name(name).changed();
    if has_changed && entry.is_finite() { Some(number(entry, 9)) } else { None }
}

fn child(path: &[Key], key: &str) -> Vec<Key> {
    [path, &[Key::Name(key.into())]].concat()
}

fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

/// About as wide as its widgets will be.
fn width_of(value: &Value) -> f32 {
    match value {
        Value::Array(items) => items.iter().map(width_of).sum(),
        Value::Table(table) => table.values().map(|value| INNER_KEY_WIDTH + width_of(value)).sum(),
        Value::String(text) => {
            (TEXT_LETTER_WIDTH * text.chars().count() as f32).clamp(TEXT_WIDTHS.0, TEXT_WIDTHS.1) + TEXT_PADDING
        }
        _ => NUMBER_WIDTH,
    }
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
