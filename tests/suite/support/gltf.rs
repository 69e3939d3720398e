//! Builds small glTF files.

use serde_json::{Value, json};

pub struct Gltf {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl Gltf {
    pub fn new(nodes: Value) -> Self {
        Self {
            json: json!({ "asset": { "version": "2.0" }, "nodes": nodes, "accessors": [], "bufferViews": [] }),
            binary: Vec::new(),
        }
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        if self.json[list].is_null() {
            self.json[list] = json!([]);
        }
        let items = self.json[list].as_array_mut().unwrap();
        items.push(item);
        items.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub fn accessor<T: bytemuck::Pod>(&mut self, component: u32, width: usize, values: &[T]) -> usize {
        let kind = match width {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{width}"),
        };
        let view = self.view(bytemuck::cast_slice(values));
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": component, "type": kind, "count": values.len() / width }),
        )
    }

    pub fn floats(&mut self, width: usize, values: &[f32]) -> usize {
        self.accessor(5126, width, values)
    }

    /// Adds a clip with one channel.
    pub fn animate(&mut self, node: usize, path: &str, interpolation: &str, times: &[f32], output: usize) {
        let sampler = json!({ "input": self.floats(1, times), "output": output, "interpolation": interpolation });
        self.push(
            "animations",
            json!({ "samplers": [sampler], "channels": [{ "sampler": 0, "target": { "node": node, "path": path } }] }),
        );
    }

    /// One triangle, whose material has these images: the base colour's first, then the normal map's.
    pub fn textured_triangle(images: &[&str]) -> Self {
        let mut gltf = Self::new(json!([{ "name": "body", "mesh": 0 }]));
        let attributes = json!({
            "POSITION": gltf.floats(3, &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0]),
            "TEXCOORD_0": gltf.floats(2, &[0.0, 0.0, 1.0, 0.0, 0.0, 1.0]),
        });
        gltf.push("meshes", json!({ "primitives": [{ "attributes": attributes, "material": 0 }] }));
        let mut material = json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } });
        if images.len() > 1 {
            material["normalTexture"] = json!({ "index": 1 });
        }
        gltf.push("materials", material);
        for uri in images {
            let source = gltf.push("images", json!({ "uri": uri }));
            gltf.push("textures", json!({ "source": source }));
        }
        gltf
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{ "byteLength": self.binary.len() }]);
        let mut text = json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let size = word(28 + text.len() + self.binary.len());
        [
            b"glTF",
            &word(2)[..],
            &size,
            &word(text.len()),
            b"JSON",
            &text,
            &word(self.binary.len()),
            b"BIN\0",
            &self.binary,
        ]
        .concat()
    }

    /// A strip 1 wide and 4 high in the xy plane. It blends from the bone `low` to the bone `high`, which is at y = 2
    /// and is named through the second set of joints. The mesh's own node is far away, which must not matter.
    pub fn skinned_strip() -> Self {
        let mut gltf = Self::new(json!([
            { "name": "skin", "mesh": 0, "skin": 0, "translation": [50, 0, 0] },
            { "name": "high", "translation": [0, 2, 0] },
            { "name": "low", "children": [1] },
        ]));
        let heights = (0..18).map(|vertex| (vertex / 2) as f32 / 2.0);
        let positions: Vec<f32> =
            heights.clone().zip([-0.5, 0.5].into_iter().cycle()).flat_map(|(y, x)| [x, y, 0.0]).collect();
        let weights = |of: fn(f32) -> f32| -> Vec<f32> {
            heights.clone().flat_map(|y| [of(Self::strip_weight(y)), 0.0, 0.0, 0.0]).collect()
        };
        let attributes = json!({
            "POSITION": gltf.floats(3, &positions),
            "JOINTS_0": gltf.accessor(5121, 4, &[0_u8; 72]),
            "WEIGHTS_0": gltf.floats(4, &weights(|high| 1.0 - high)),
            "JOINTS_1": gltf.accessor(5121, 4, &[1_u8; 72]),
            "WEIGHTS_1": gltf.floats(4, &weights(|high| high)),
        });
        gltf.push("meshes", json!({ "primitives": [{ "attributes": attributes, "mode": 5 }] }));
        let binds = [0.0, -2.0].map(|y| skelview::glam::Mat4::from_translation([0.0, y, 0.0].into()).to_cols_array());
        let binds = gltf.floats(16, binds.as_flattened());
        gltf.push("skins", json!({ "joints": [2, 1], "inverseBindMatrices": binds }));
        gltf
    }

    pub fn strip_weight(y: f32) -> f32 {
        ((y - 1.0) / 2.0).clamp(0.0, 1.0)
    }
}
