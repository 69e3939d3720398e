//! Textures, with their images, samplers and transforms.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use glam::{Affine2, DAffine2};

use super::codes::{CLAMP_TO_EDGE, MIRRORED_REPEAT, NEAREST};
use super::data::{Data, read_uri};
use super::json::Json;
use crate::Result;
use crate::formats::context::Context;
use crate::formats::paths::unescape_uri;
use crate::formats::surfaces::PlacedImage;
use crate::rig::{ImageFile, NoteKind, Wrap};

/// A material's use of a texture.
pub struct TextureInfo<'a> {
    /// The texture's index.
    pub reference: Json<'a>,
    pub uv_set: usize,
    pub uv_transform: Affine2,
}

impl<'a> TextureInfo<'a> {
    pub fn of(reference: Json<'a>) -> Option<Self> {
        // Unity's exporters write −1 for none.
        let is_none = reference.number().is_ok_and(|index| index < 0.0);
        if is_none { None } else { Some(Self { reference, uv_set: 0, uv_transform: Affine2::IDENTITY }) }
    }

    pub fn read(owner: &Json<'a>, key: &str) -> Option<Self> {
        let json = owner.get(key)?;
        let mut info = Self::of(json.get("index")?)?;
        info.uv_set = json.index_or("texCoord", 0).unwrap_or(0);
        if let Some(transform) = json.get("extensions/KHR_texture_transform") {
            let pair = |key: &str, usual: f64| transform.numbers_or(key, [usual; 2]).unwrap_or([usual; 2]).into();
            // The angle is anticlockwise on a texture whose v runs down.
            let angle = -transform.number_or("rotation", 0.0).unwrap_or(0.0);
            let matrix = DAffine2::from_scale_angle_translation(pair("scale", 1.0), angle, pair("offset", 0.0));
            info.uv_transform = matrix.as_affine2();
            info.uv_set = transform.index_or("texCoord", info.uv_set).unwrap_or(info.uv_set);
        }
        Some(info)
    }
}

pub struct Textures<'a> {
    folder: &'a Path,
    /// By their indices.
    images: HashMap<usize, Option<Arc<ImageFile>>>,
}

impl<'a> Textures<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self { folder, images: HashMap::new() }
    }

    /// An image that cannot be read gives nothing, and a note of the kind `loss`.
    pub fn read(
        &mut self,
        data: &Data,
        info: &TextureInfo,
        loss: NoteKind,
        context: &mut Context,
    ) -> Result<Option<PlacedImage>> {
        let json = data.root.follow("textures", &info.reference)?;
        let Some(source) = json.get("source").or(json.get("extensions/EXT_texture_webp/source")) else {
            context.note(loss, "Some textures are in a format that is not read, such as KTX2, and are left out.");
            return Ok(None);
        };
        let Some(image) = self.image(data, &source, loss, context)? else { return Ok(None) };
        let mut placed = PlacedImage { uv_transform: info.uv_transform, ..PlacedImage::new(image) };
        if let Some(sampler) = json.get("sampler") {
            let sampler = data.root.follow("samplers", &sampler)?;
            placed.is_pixelated = sampler.index_or("magFilter", 0)? == NEAREST;
            placed.wrap = [sampler.index_or("wrapS", 0)?, sampler.index_or("wrapT", 0)?].map(|code| match code {
                CLAMP_TO_EDGE => Wrap::Clamp,
                MIRRORED_REPEAT => Wrap::Mirror,
                _ => Wrap::Repeat,
            });
        }
        Ok(Some(placed))
    }

    fn image(
        &mut self,
        data: &Data,
        source: &Json,
        loss: NoteKind,
        context: &mut Context,
    ) -> Result<Option<Arc<ImageFile>>> {
        let index = source.index()?;
        if let Some(known) = self.images.get(&index) {
            return Ok(known.clone());
        }
        let json = data.root.follow("images", source)?;
        let (name, bytes) = match json.text("uri") {
            Some(uri) => {
                let bytes = context.reading_shapes(|context| read_uri(uri, self.folder, context));
                let name = if uri.starts_with("data:") { None } else { Some(unescape_uri(uri)) };
                (name, bytes)
            }
            None => (None, json.need("bufferView").and_then(|view| data.view(&view)).map(<[u8]>::to_vec)),
        };
        let image = context.image(&name.unwrap_or_else(|| format!("image {index}")), bytes, loss);
        self.images.insert(index, image.clone());
        Ok(image)
    }
}
