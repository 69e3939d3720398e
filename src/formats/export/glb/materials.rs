//! Colours and textures.

use std::io::Cursor;
use std::sync::Arc;

use image::ImageFormat;
use serde_json::json;

use super::Writer;
use crate::Result;
use crate::formats::gltf::codes;
use crate::rig::{AlphaMode, Material, NoteKind, Texture, Wrap, linear_from_srgb};

/// Matte, as skelview draws it.
const ROUGHNESS: f64 = 0.7;

impl Writer<'_> {
    pub fn material(&mut self, source: &Material) -> Result<usize> {
        if self.export.asset.format.has_rich_materials {
            self.report.note(NoteKind::Detail, "Materials keep their base colour and its texture, and nothing else.");
        }
        let [r, g, b] = source.color.unwrap_or(Material::USUAL_COLOR).map(linear_from_srgb);
        let color = json!([r, g, b, source.opacity.clamp(0.0, 1.0)]);
        let mut surface = json!({ "baseColorFactor": color, "metallicFactor": 0, "roughnessFactor": ROUGHNESS });
        if let Some(map) = &source.color_map
            && let Some(index) = self.texture(&map.texture)?
        {
            surface["baseColorTexture"] = json!({ "index": index });
        }
        let mut material = json!({ "pbrMetallicRoughness": surface, "doubleSided": !source.is_one_sided });
        if source.alpha_mode == AlphaMode::Blend {
            material["alphaMode"] = "BLEND".into();
        } else if let AlphaMode::Mask { cutoff } = source.alpha_mode {
            material["alphaMode"] = "MASK".into();
            material["alphaCutoff"] = cutoff.into();
        }
        Ok(*self.materials.entry(material.to_string()).or_insert_with(|| self.document.push("materials", material)))
    }

    fn texture(&mut self, texture: &Arc<Texture>) -> Result<Option<usize>> {
        if let Some(&known) = self.textures.get(&Arc::as_ptr(texture)) {
            return Ok(Some(known));
        }
        let mut png = Cursor::new(Vec::new());
        let (bytes, format) = match texture.format {
            ImageFormat::Png | ImageFormat::Jpeg => (&texture.bytes, texture.format),
            other => {
                let image = image::load_from_memory_with_format(&texture.bytes, other);
                if image.and_then(|image| image.write_to(&mut png, ImageFormat::Png)).is_err() {
                    self.report.note_about(
                        NoteKind::Appearance,
                        "These textures are damaged, and are left out",
                        &texture.name,
                    );
                    return Ok(None);
                }
                (png.get_ref(), ImageFormat::Png)
            }
        };
        let view = self.document.view(bytes, None)?;
        let source = self.document.push("images", json!({ "bufferView": view, "mimeType": format.to_mime_type() }));
        let [s, t] = texture.wrap.map(|wrap| match wrap {
            Wrap::Repeat => codes::REPEAT,
            Wrap::Clamp => codes::CLAMP_TO_EDGE,
            Wrap::Mirror => codes::MIRRORED_REPEAT,
        });
        let filter = if texture.is_pixelated { codes::NEAREST } else { codes::LINEAR };
        let sampler = self.document.push("samplers", json!({ "wrapS": s, "wrapT": t, "magFilter": filter }));
        let index = self.document.push("textures", json!({ "source": source, "sampler": sampler }));
        self.textures.insert(Arc::as_ptr(texture), index);
        Ok(Some(index))
    }
}
