//! A glTF document as it is built: its lists, and its one buffer.

use std::io::Write;

use serde_json::{Value, json};

use crate::Result;
use crate::formats::export::check_size;

pub const VERTICES: Option<u32> = Some(34962);
pub const INDICES: Option<u32> = Some(34963);

pub struct Document {
    pub json: Value,
    buffer: Vec<u8>,
}

/// A number as accessors hold it.
pub trait Component: bytemuck::Pod {
    const CODE: u32;
}

impl Component for u16 {
    const CODE: u32 = 5123;
}

impl Component for u32 {
    const CODE: u32 = 5125;
}

impl Component for f32 {
    const CODE: u32 = 5126;
}

impl Document {
    pub fn new() -> Self {
        Self { json: json!({ "asset": { "version": "2.0", "generator": "skelview" } }), buffer: Vec::new() }
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        append(&mut self.json[list], item)
    }

    pub fn add_node(&mut self, parent: Option<usize>, node: Value) -> usize {
        let index = self.push("nodes", node);
        parent.into_iter().for_each(|parent| _ = append(&mut self.json["nodes"][parent]["children"], index.into()));
        index
    }

    pub fn view(&mut self, bytes: &[u8], target: Option<u32>) -> Result<usize> {
        check_size(self.buffer.len() + bytes.len())?;
        let mut view = json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        target.into_iter().for_each(|target| view["target"] = target.into());
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        Ok(self.push("bufferViews", view))
    }

    pub fn accessor<T: Component, const N: usize>(&mut self, items: &[[T; N]], target: Option<u32>) -> Result<usize> {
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
    pub fn bounded<const N: usize>(&mut self, items: &[[f32; N]], target: Option<u32>) -> Result<usize> {
        let index = self.accessor(items, target)?;
        for (key, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            let end = |column: usize| items.iter().map(|item| item[column]).reduce(pick).map(f64::from);
            self.json["accessors"][index][key] = (0..N).map(end).collect();
        }
        Ok(index)
    }

    pub fn write(mut self, out: &mut dyn Write) -> Result<()> {
        if !self.buffer.is_empty() {
            self.push("buffers", json!({ "byteLength": self.buffer.len() }));
        }
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let chunks = [(b"JSON", &text), (b"BIN\0", &self.buffer)].into_iter().filter(|chunk| !chunk.1.is_empty());
        let length = 12 + chunks.clone().map(|chunk| 8 + chunk.1.len()).sum::<usize>();
        check_size(length)?;
        out.write_all([*b"glTF", 2_u32.to_le_bytes(), (length as u32).to_le_bytes()].as_flattened())?;
        for (kind, bytes) in chunks {
            out.write_all([(bytes.len() as u32).to_le_bytes(), *kind].as_flattened())?;
            out.write_all(bytes)?;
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
