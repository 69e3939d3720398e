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
            if ui.available_size_before_wrap().x < width_of(value) + 7.0 * key.len() as f32 && key != kind {
                ui.end_row();
            }
            ui.label(if key == kind { heading(key) } else { egui::RichText::new(key).weak() });
            let speed = match (kind.as_str(), key.as_str()) {
                (_, "axis") | ("scale" | "shear" | "reflect" | "matrix", _) if key != "about" => 0.01,
                ("rotate" | "hinge" | "ball", _) if key != "about" => 0.5,
                _ => self.size / 400.0,
            };
            self.value(ui, &format!("{name} {key}"), &child(path, key), value, speed);
        }
        self.options(ui, name, path, table, optional_keys(kind, false));
    }

    /// A menu that adds and removes optional keys.
    fn options(&mut self, ui: &mut Ui, name: &str, path: &[Key], table: &toml::Table, keys: Vec<(&str, &str)>) {
        if keys.is_empty() {
            return;
        }
        let menu = ui.menu_button(if table.contains_key("joint") { "±" } else { "…" }, |ui| {
            let own_name = table.values().find_map(Value::as_str);
            let leader = self.leaders.iter().find(|&leader| Some(leader.as_str()) != own_name);
            let follows = leader.map(|leader| format!("{{ joint = {} }}", quoted(leader)));
            for (key, first) in keys {
                let Some(first) = (if key == "follows" { follows.clone() } else { Some(first.to_owned()) }) else {
                    continue;
                };
                let mut is_there = table.contains_key(key);
                let toggled = ui.checkbox(&mut is_there, key).changed();
                self.offer(
                    toggled,
                    if is_there { RigEdit::Set(child(path, key), first) } else { RigEdit::Remove(child(path, key)) },
                );
            }
        });
        menu.response.accessible_name(format!("Options of {name}")).on_hover_text("More keys");
    }

    fn value(&mut self, ui: &mut Ui, name: &str, path: &[Key], value: &Value, speed: f64) {
        let key = path.iter().rev().find_map(|key| if let Key::Name(name) = key { Some(name.as_str()) } else { None });
        let key = key.unwrap_or_default();
        let new = match value {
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
                None
            }
            Value::Table(table) => {
                for (inner, value) in table {
                    ui.weak(inner);
                    self.value(ui, &format!("{name} {inner}"), &child(path, inner), value, 0.01);
                }
                return self.options(ui, name, path, table, optional_keys(key, true));
            }
            Value::String(text) if key == "color" => {
                let mut color = parse_color(text).unwrap_or_default();
                let changed = ui.color_edit_button_srgb(&mut color).accessible_name(name).changed();
                changed.then(|| format!("\"#{:02x}{:02x}{:02x}\"", color[0], color[1], color[2]))
            }
            Value::String(_) if matches!(key, "axis" | "reflect") => None,
            Value::String(text) => text_field(ui, name, text, width_of(value)).map(|text| quoted(&text)),
            _ => {
                let mut entry = value.as_float().or(value.as_integer().map(|whole| whole as f64)).unwrap_or(0.0);
                let field = DragValue::new(&mut entry).speed(speed).custom_formatter(|value, _| number(value, 4));
                let changed = ui.add(field.update_while_editing(false)).accessible_name(name).changed();
                (changed && entry.is_finite()).then(|| number(entry, 9))
            }
        };
        let is_axis = matches!(key, "axis" | "reflect") && matches!(path.last(), Some(Key::Name(_)));
        let new = if is_axis { axis_menu(ui, name, value) } else { new };
        self.edit = new.map(|text| RigEdit::Set(path.to_vec(), text)).or(self.edit.take());
    }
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
        Value::Table(table) => table.values().map(|value| 40.0 + width_of(value)).sum(),
        Value::String(text) => (8.0 * text.chars().count() as f32).clamp(30.0, 130.0) + 14.0,
        _ => 44.0,
    }
}

fn axis_menu(ui: &mut Ui, name: &str, axis: &Value) -> Option<String> {
    let named = axis.as_str().and_then(Axis::from_name);
    let menu = ui.menu_button(named.map_or("▾", Axis::name), |ui| {
        let picked = Axis::ALL
            .into_iter()
            .fold(None, |picked, axis| picked.or(ui.button(axis.name()).clicked().then(|| quoted(axis.name()))));
        let as_vector = named.filter(|_| ui.button("a vector").clicked());
        picked.or(as_vector.map(|axis| format!("{:?}", axis.vector().to_array().map(|entry| entry as u8))))
    });
    menu.response.accessible_name(name);
    menu.inner.flatten()
}
