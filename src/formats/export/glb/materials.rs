//! Colours and textures.

use std::io::Cursor;
use std::sync::Arc;

use image::ImageFormat;
use serde_json::json;

use super::Writer;
use crate::Result;
use crate::rig::{Mesh, NoteKind, Shape, Texture, Wrap, linear_from_srgb};

impl Writer<'_> {
    pub fn material(&mut self, shape: &Shape, mesh: &Mesh) -> Result<usize> {
        if self.export.asset.format.has_rich_materials {
            self.report.note(NoteKind::Detail, "Materials keep their base colour and its texture, and nothing else.");
        }
        let [r, g, b] = shape.color.unwrap_or(Shape::USUAL_COLOR).map(linear_from_srgb);
        let mut surface = json!({ "baseColorFactor": [r, g, b, shape.opacity.clamp(0.0, 1.0)], "metallicFactor": 0, "roughnessFactor": 0.7 });
        if let Some(index) = mesh.texture.as_ref().map(|texture| self.texture(texture)).transpose()?.flatten() {
            surface["baseColorTexture"] = json!({ "index": index });
        }
        let mut material = json!({ "pbrMetallicRoughness": surface, "doubleSided": !mesh.is_one_sided });
        if shape.opacity < 1.0 {
            material["alphaMode"] = "BLEND".into();
        } else if mesh.alpha_cutoff > 0.0 {
            (material["alphaMode"], material["alphaCutoff"]) = ("MASK".into(), mesh.alpha_cutoff.into());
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
            Wrap::Repeat => 10497,
            Wrap::Clamp => 33071,
            Wrap::Mirror => 33648,
        });
        let filter = if texture.is_pixelated { 9728 } else { 9729 };
        let sampler = self.document.push("samplers", json!({ "wrapS": s, "wrapT": t, "magFilter": filter }));
        let index = self.document.push("textures", json!({ "source": source, "sampler": sampler }));
        self.textures.insert(Arc::as_ptr(texture), index);
        Ok(Some(index))
    }
}
