//! Materials and their textures.

use std::io::Cursor;
use std::sync::Arc;

use glam::{Affine2, Vec3};
use image::{DynamicImage, ImageFormat, RgbaImage};
use serde_json::{Value, json};

use super::Writer;
use crate::formats::gltf::codes;
use crate::rig::{AlphaMode, ImageFile, Map, Material, Pixels, Texture, Wrap, linear_from_srgb};
use crate::{Error, Result};

impl Writer<'_> {
    pub fn material(&mut self, source: &Material, has_vertex_alpha: bool) -> Result<usize> {
        let [r, g, b] = source.color.unwrap_or(Material::USUAL_COLOR).map(linear_from_srgb);
        let mut material = json!({
            "pbrMetallicRoughness": {
                "baseColorFactor": [r, g, b, source.opacity.clamp(0.0, 1.0)],
                "metallicFactor": source.metallic.clamp(0.0, 1.0),
                "roughnessFactor": source.roughness.clamp(0.0, 1.0),
            },
            "doubleSided": !source.is_one_sided,
        });
        match source.alpha_mode {
            AlphaMode::Opaque => {}
            AlphaMode::Mask { cutoff } => {
                material["alphaMode"] = "MASK".into();
                material["alphaCutoff"] = cutoff.clamp(0.0, f32::MAX).into();
            }
            // Other viewers sort what is blended, and often wrongly, so it is asked for only where it shows.
            AlphaMode::Blend
                if source.opacity >= 1.0 && !has_vertex_alpha && !self.is_see_through(&source.color_map) => {}
            AlphaMode::Blend => material["alphaMode"] = "BLEND".into(),
        }
        if source.is_unlit {
            self.document.extend(&mut material, "KHR_materials_unlit", json!({}));
        }
        if let Some(info) = self.texture_info(&source.color_map, source.alpha_mode != AlphaMode::Opaque)? {
            material["pbrMetallicRoughness"]["baseColorTexture"] = info;
        }
        match self.texture_info(&source.metal_rough_map, false)? {
            Some(info) => material["pbrMetallicRoughness"]["metallicRoughnessTexture"] = info,
            None if source.metal_rough_map.is_some() => material["pbrMetallicRoughness"]["metallicFactor"] = 0.into(),
            None => {}
        }
        if let Some(mut info) = self.texture_info(&source.normal_map, false)? {
            if source.normal_scale.is_finite() {
                info["scale"] = source.normal_scale.into();
            }
            material["normalTexture"] = info;
        }
        self.add_emission(source, &mut material)?;
        Ok(*self.materials.entry(material.to_string()).or_insert_with(|| self.document.push("materials", material)))
    }

    fn is_see_through(&mut self, map: &Option<Map>) -> bool {
        let Some(map) = map else { return false };
        let decode = || map.texture.pixels().decode().is_ok_and(|image| !is_opaque(&image));
        *self.see_through.entry(Arc::as_ptr(&map.texture).addr()).or_insert_with(decode)
    }

    fn add_emission(&mut self, source: &Material, material: &mut Value) -> Result<()> {
        if source.emission == [0.0; 3] {
            return Ok(());
        }
        match self.texture_info(&source.emission_map, false)? {
            Some(info) => material["emissiveTexture"] = info,
            // By itself, the factor would light up the whole surface.
            None if source.emission_map.is_some() => return Ok(()),
            None => {}
        }
        if source.is_unlit {
            material["extras"][codes::ADDS_EMISSION] = true.into();
        }
        let strength = Vec3::from(source.emission).max_element().max(1.0);
        material["emissiveFactor"] = json!(source.emission.map(|light| light / strength));
        if strength > 1.0 {
            self.document.extend(material, "KHR_materials_emissive_strength", json!({ "emissiveStrength": strength }));
        }
        Ok(())
    }

    /// `shows_alpha` tells whether a viewer will use the image's alpha.
    fn texture_info(&mut self, map: &Option<Map>, shows_alpha: bool) -> Result<Option<Value>> {
        let Some(map) = map else { return Ok(None) };
        let Some(source) = self.image(&map.texture, shows_alpha)? else { return Ok(None) };
        let [s, t] = map.texture.wrap.map(|wrap| match wrap {
            Wrap::Repeat => codes::REPEAT,
            Wrap::Clamp => codes::CLAMP_TO_EDGE,
            Wrap::Mirror => codes::MIRRORED_REPEAT,
        });
        let filter = if map.texture.is_pixelated { codes::NEAREST } else { codes::LINEAR };
        let index = *self.textures.entry([source, s, t, filter]).or_insert_with(|| {
            let sampler = self.document.push("samplers", json!({ "wrapS": s, "wrapT": t, "magFilter": filter }));
            self.document.push("textures", json!({ "source": source, "sampler": sampler }))
        });
        let mut info = json!({ "index": index });
        if map.uv_transform != Affine2::IDENTITY {
            let (scale, angle, offset) = map.uv_transform.as_daffine2().to_scale_angle_translation();
            // The angle is anticlockwise on a texture whose v runs down.
            let transform = json!({ "offset": offset.to_array(), "rotation": -angle, "scale": scale.to_array() });
            self.document.extend(&mut info, "KHR_texture_transform", transform);
        }
        Ok(Some(info))
    }

    /// Nothing for one that cannot be decoded.
    fn image(&mut self, texture: &Arc<Texture>, shows_alpha: bool) -> Result<Option<usize>> {
        let pixels = texture.pixels();
        let file = file_as_it_is(pixels, shows_alpha);
        let address = file.map_or(Arc::as_ptr(texture).addr(), |file| Arc::as_ptr(file).addr());
        if let Some(&known) = self.images.get(&address) {
            return Ok(known);
        }
        let png;
        let encoded = match file {
            // Only its pixels tell whether it is a normal map.
            Some(file) if matches!(pixels, Pixels::Bump(_)) => pixels.decode().map(|_| (&file.bytes, file.format)),
            Some(file) => Ok((&file.bytes, file.format)),
            None => {
                png = encode_png(pixels);
                png.as_ref().map(|bytes| (bytes, ImageFormat::Png)).map_err(Error::clone)
            }
        };
        let index = match encoded {
            Ok((bytes, format)) => {
                let view = self.document.view(bytes, None)?;
                Some(self.document.push("images", json!({ "bufferView": view, "mimeType": format.to_mime_type() })))
            }
            Err(error) => {
                let text = format!("These textures are left out ({})", error.message);
                self.report.note_about(pixels.loss(), text, &texture.name());
                None
            }
        };
        // What fails as a normal map may still serve as a colour.
        if index.is_some() || file.is_none() {
            self.images.insert(address, index);
        }
        Ok(index)
    }
}

/// The image's own file, if glTF allows it and it means the same there.
fn file_as_it_is(pixels: &Pixels, shows_alpha: bool) -> Option<&Arc<ImageFile>> {
    let file = match pixels {
        Pixels::Color(file) if file.has_alpha && shows_alpha => return None,
        Pixels::Color(file) | Pixels::ColorAndAlpha(file) | Pixels::Numbers(file) | Pixels::Bump(file) => file,
        _ => return None,
    };
    if matches!(file.format, ImageFormat::Png | ImageFormat::Jpeg) { Some(file) } else { None }
}

fn is_opaque(image: &RgbaImage) -> bool {
    image.pixels().all(|pixel| pixel[3] == u8::MAX)
}

fn encode_png(pixels: &Pixels) -> Result<Vec<u8>> {
    let whole = pixels.decode()?;
    let image =
        if is_opaque(&whole) { DynamicImage::from(whole).into_rgb8().into() } else { DynamicImage::from(whole) };
    let mut png = Cursor::new(Vec::new());
    image.write_to(&mut png, ImageFormat::Png).map_err(|error| Error::new(error.to_string()))?;
    Ok(png.into_inner())
}
