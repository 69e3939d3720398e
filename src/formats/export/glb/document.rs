//! A glTF document as it is built: its lists, and its one buffer.

use std::io::Write;

use serde_json::{Value, json};

use crate::Result;
use crate::formats::export::check_size;
use crate::formats::gltf::codes::{self, CHUNK_HEADER_BYTES, FILE_HEADER_BYTES};

pub const VERTICES: Option<usize> = Some(codes::ARRAY_BUFFER);
pub const INDICES: Option<usize> = Some(codes::ELEMENT_ARRAY_BUFFER);

pub struct Document {
    pub json: Value,
    /// The buffer, a view at a time, so that it is never copied whole as it grows.
    views: Vec<Vec<u8>>,
    length: usize,
}

/// A number as accessors hold it.
pub trait Component: bytemuck::Pod {
    const CODE: usize;
}

impl Component for u16 {
    const CODE: usize = codes::UNSIGNED_SHORT;
}

impl Component for u32 {
    const CODE: usize = codes::UNSIGNED_INT;
}

impl Component for f32 {
    const CODE: usize = codes::FLOAT;
}

impl Document {
    pub fn new() -> Self {
        Self { json: json!({ "asset": { "version": "2.0", "generator": "skelview" } }), views: Vec::new(), length: 0 }
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        append(&mut self.json[list], item)
    }

    /// Gives `owner` an extension, and declares it.
    pub fn extend(&mut self, owner: &mut Value, name: &str, contents: Value) {
        owner["extensions"][name] = contents;
        if !self.json["extensionsUsed"].as_array().is_some_and(|used| used.iter().any(|own| own == name)) {
            self.push("extensionsUsed", name.into());
        }
    }

    pub fn add_node(&mut self, parent: Option<usize>, node: Value) -> usize {
        let index = self.push("nodes", node);
        if let Some(parent) = parent {
            append(&mut self.json["nodes"][parent]["children"], index.into());
        }
        index
    }

    pub fn view(&mut self, bytes: &[u8], target: Option<usize>) -> Result<usize> {
        check_size(self.length + bytes.len())?;
        let mut view = json!({ "buffer": 0, "byteOffset": self.length, "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        let padded = [bytes, &[0; 3][..bytes.len().next_multiple_of(4) - bytes.len()]].concat();
        self.length += padded.len();
        self.views.push(padded);
        Ok(self.push("bufferViews", view))
    }

    pub fn accessor<T: Component, const N: usize>(&mut self, items: &[[T; N]], target: Option<usize>) -> Result<usize> {
        let view = self.view(bytemuck::cast_slice(items.as_flattened()), target)?;
        let kind = match N {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{N}"),
        };
        Ok(self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": T::CODE, "count": items.len(), "type": kind }),
        ))
    }

    /// Positions and times must state their range.
    pub fn bounded<const N: usize>(&mut self, items: &[[f32; N]], target: Option<usize>) -> Result<usize> {
        let index = self.accessor(items, target)?;
        for (key, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            let end = |column: usize| items.iter().map(|item| item[column]).reduce(pick).map(f64::from);
            self.json["accessors"][index][key] = (0..N).map(end).collect();
        }
        Ok(index)
    }

    pub fn write(mut self, out: &mut dyn Write) -> Result<()> {
        if self.length > 0 {
            self.push("buffers", json!({ "byteLength": self.length }));
        }
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let mut length = FILE_HEADER_BYTES + CHUNK_HEADER_BYTES + text.len();
        if self.length > 0 {
            length += CHUNK_HEADER_BYTES + self.length;
        }
        check_size(length)?;
        let word = |number: usize| (number as u32).to_le_bytes();
        out.write_all([*b"glTF", word(2), word(length), word(text.len()), *b"JSON"].as_flattened())?;
        out.write_all(&text)?;
        if self.length > 0 {
            out.write_all([word(self.length), *b"BIN\0"].as_flattened())?;
        }
        for view in self.views {
            out.write_all(&view)?;
        }
        Ok(())
    }
}

/// glTF forbids empty lists, so one is made with its first item.
fn append(list: &mut Value, item: Value) -> usize {
    let mut items = if let Value::Array(items) = list.take() { items } else { Vec::new() };
    items.push(item);
    let index = items.len() - 1;
    *list = Value::Array(items);
    index
}
