//! Base colours and their textures.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use glam::{DAffine2, DVec2};

use super::codes::{CLAMP_TO_EDGE, MIRRORED_REPEAT, NEAREST};
use super::data::{Data, read_uri};
use super::json::Json;
use crate::Result;
use crate::formats::context::Context;
use crate::formats::notes::ONLY_BASE_COLORS;
use crate::formats::paths::unescape_uri;
use crate::rig::{AlphaMode, Map, Material, NoteKind, Texture, Wrap, srgb_from_linear};

#[derive(Clone, Default)]
pub struct Surface {
    pub material: Material,
    pub uv_set: usize,
    pub uv_transform: DAffine2,
}

pub struct Materials<'a> {
    pub folder: &'a Path,
    /// By the index of the image and of its sampler.
    pub textures: HashMap<(usize, usize), Option<Arc<Texture>>>,
}

impl Materials<'_> {
    pub fn read(&mut self, data: &Data, reference: &Json, context: &mut Context) -> Result<Surface> {
        let json = data.root.follow("materials", reference)?;
        let (surface, stem) = match json.get("extensions/KHR_materials_pbrSpecularGlossiness") {
            Some(older_model) => (older_model, "diffuse"),
            None => (json.get("pbrMetallicRoughness").unwrap_or(json.clone()), "baseColor"),
        };
        let [r, g, b, alpha] = surface.numbers_or(&format!("{stem}Factor"), [1.0; 4])?;
        let mut material = Material {
            color: Some([r, g, b].map(srgb_from_linear)),
            opacity: alpha as f32,
            is_one_sided: !json.flag("doubleSided"),
            ..Material::default()
        };
        match json.text("alphaMode") {
            Some("MASK") => {
                material.alpha_mode = AlphaMode::Mask { cutoff: json.number_or("alphaCutoff", 0.5)? as f32 }
            }
            Some("BLEND") => material.alpha_mode = AlphaMode::Blend,
            _ => {}
        }
        let other_maps =
            ["normalTexture", "occlusionTexture", "emissiveTexture", "pbrMetallicRoughness/metallicRoughnessTexture"];
        if other_maps.iter().any(|key| json.get(key).is_some())
            || json.numbers_or("emissiveFactor", [0.0; 3])? != [0.0; 3]
        {
            context.note(NoteKind::Detail, ONLY_BASE_COLORS);
        }
        let Some(usage) = surface.get(&format!("{stem}Texture")) else {
            return Ok(Surface { material, ..Surface::default() });
        };
        material.color_map =
            self.texture(data, &data.root.follow("textures", &usage.need("index")?)?, context)?.map(Map::new);
        if json.text("alphaMode") == Some("BLEND") {
            context.note(NoteKind::Detail, "Textures that fade to clear are drawn as cut-outs.");
        }
        let mut surface = Surface { material, ..Surface::default() };
        surface.uv_set = usage.index_or("texCoord", 0)?;
        if let Some(transform) = usage.get("extensions/KHR_texture_transform") {
            let [scale, offset] =
                [transform.numbers_or("scale", [1.0; 2])?, transform.numbers_or("offset", [0.0; 2])?].map(DVec2::from);
            // The angle is anticlockwise on a texture whose v runs down.
            surface.uv_transform =
                DAffine2::from_scale_angle_translation(scale, -transform.number_or("rotation", 0.0)?, offset);
            surface.uv_set = transform.index_or("texCoord", surface.uv_set)?;
        }
        Ok(surface)
    }

    fn texture(&mut self, data: &Data, json: &Json, context: &mut Context) -> Result<Option<Arc<Texture>>> {
        let Some(source) = json.get("source").or(json.get("extensions/EXT_texture_webp/source")) else {
            context.note(
                NoteKind::Appearance,
                "Some textures are in a format that is not read, such as KTX2, so plain colours are shown.",
            );
            return Ok(None);
        };
        let key = (source.index()?, json.index_or("sampler", usize::MAX)?);
        if let Some(known) = self.textures.get(&key) {
            return Ok(known.clone());
        }
        let image = data.root.follow("images", &source)?;
        let (name, bytes) = match image.text("uri") {
            Some(uri) => {
                let bytes = context.reading_shapes(|context| read_uri(uri, self.folder, context));
                let name = if uri.starts_with("data:") { None } else { Some(unescape_uri(uri)) };
                (name, bytes)
            }
            None => (None, image.need("bufferView").and_then(|view| data.view(&view)).map(<[u8]>::to_vec)),
        };
        let mut texture = context.texture(&name.unwrap_or_else(|| format!("image {}", key.0)), bytes);
        if let (Some(texture), Some(sampler)) = (&mut texture, json.get("sampler")) {
            let sampler = data.root.follow("samplers", &sampler)?;
            texture.is_pixelated = sampler.index_or("magFilter", 0)? == NEAREST;
            texture.wrap = [sampler.index_or("wrapS", 0)?, sampler.index_or("wrapT", 0)?].map(|code| match code {
                CLAMP_TO_EDGE => Wrap::Clamp,
                MIRRORED_REPEAT => Wrap::Mirror,
                _ => Wrap::Repeat,
            });
        }
        Ok(self.textures.entry(key).or_insert(texture.map(Arc::new)).clone())
    }
}
