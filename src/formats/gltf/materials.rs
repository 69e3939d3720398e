//! Materials, with their extensions.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use glam::DVec3;

use super::codes::ADDS_EMISSION;
use super::data::Data;
use super::json::Json;
use super::textures::{TextureInfo, Textures};
use super::vrm_materials;
use crate::Result;
use crate::formats::context::Context;
use crate::formats::notes::SECOND_UV_SET;
use crate::formats::surfaces::{CLEARNESS_OF_GLASS, PlacedImage};
use crate::rig::{
    AlphaMode, Material, NoteKind, OpacityCode, Pixels, SpecularGloss, metal_from_specular, srgb_from_linear,
};

/// A material, and what it asks of the primitives that use it.
#[derive(Clone, Default)]
pub struct Surface {
    pub material: Arc<Material>,
    pub uv_set: usize,
    pub ignores_vertex_colors: bool,
    pub ignores_vertex_alpha: bool,
    /// True if only the backs of triangles are drawn.
    pub is_inside_out: bool,
}

/// A material as its file states it, before any image is read.
#[derive(Default)]
pub struct Stated<'a> {
    /// With no maps.
    pub values: Material,
    pub color: Option<TextureInfo<'a>>,
    pub emission: Option<TextureInfo<'a>>,
    pub normal: Option<TextureInfo<'a>>,
    pub is_toon: bool,
    pub is_inside_out: bool,
    metal_rough: Option<TextureInfo<'a>>,
    specular: Option<Specular<'a>>,
    transmission: f32,
    transmission_texture: Option<TextureInfo<'a>>,
}

/// `KHR_materials_pbrSpecularGlossiness`, where it has a texture for the specular colour.
struct Specular<'a> {
    texture: TextureInfo<'a>,
    diffuse_factor: DVec3,
    specular_factor: DVec3,
    gloss_factor: f64,
}

pub struct Materials<'a> {
    textures: Textures<'a>,
    /// By their indices.
    known: HashMap<usize, Surface>,
}

impl<'a> Materials<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self { textures: Textures::new(folder), known: HashMap::new() }
    }

    pub fn read(&mut self, data: &Data, reference: &Json, context: &mut Context) -> Result<Surface> {
        let index = reference.index()?;
        if let Some(known) = self.known.get(&index) {
            return Ok(known.clone());
        }
        let json = data.root.follow("materials", reference)?;
        if json.get("occlusionTexture").is_some() {
            context.note(NoteKind::Detail, "Occlusion maps are left out.");
        }
        let mut stated = Stated::read(&json)?;
        vrm_materials::apply(&data.root, index, &json, &mut stated);
        if stated.values.is_unlit {
            let adds_emission = stated.is_toon || json.get("extras").is_some_and(|extras| extras.flag(ADDS_EMISSION));
            stated.leave_out_lighting(adds_emission);
        }
        let uv_set = stated.uv_set();
        let surface = Surface {
            uv_set,
            ignores_vertex_colors: stated.is_toon,
            ignores_vertex_alpha: stated.values.alpha_mode == AlphaMode::Opaque,
            is_inside_out: stated.is_inside_out,
            material: Arc::new(MapReader { data, textures: &mut self.textures, uv_set, context }.material(stated)?),
        };
        self.known.insert(index, surface.clone());
        Ok(surface)
    }
}

/// From 0 to 1. A fault in one of these is not worth refusing a file for.
fn factor(json: &Json, key: &str, usual: f64) -> f64 {
    json.number_or(key, usual).unwrap_or(usual).clamp(0.0, 1.0)
}

impl<'a> Stated<'a> {
    fn read(json: &Json<'a>) -> Result<Self> {
        let mut stated = Self::default();
        match json.get("extensions/KHR_materials_pbrSpecularGlossiness") {
            Some(model) => stated.read_specular_gloss(&model)?,
            None => stated.read_metal_rough(&json.get("pbrMetallicRoughness").unwrap_or(json.clone()))?,
        }
        let values = &mut stated.values;
        values.is_one_sided = !json.flag("doubleSided");
        values.is_unlit = json.get("extensions/KHR_materials_unlit").is_some();
        values.alpha_mode = match json.text("alphaMode") {
            Some("MASK") => AlphaMode::Mask { cutoff: json.number_or("alphaCutoff", 0.5)?.max(0.0) as f32 },
            Some("BLEND") => AlphaMode::Blend,
            _ => AlphaMode::Opaque,
        };
        let strength =
            json.number_or("extensions/KHR_materials_emissive_strength/emissiveStrength", 1.0).unwrap_or(1.0);
        values.emission = json.numbers_or("emissiveFactor", [0.0; 3])?.map(|own| finite_light(own * strength));
        values.normal_scale = json.number_or("normalTexture/scale", 1.0).unwrap_or(1.0) as f32;
        stated.emission = TextureInfo::read(json, "emissiveTexture");
        stated.normal = TextureInfo::read(json, "normalTexture");
        if let Some(glass) = json.get("extensions/KHR_materials_transmission") {
            stated.transmission = factor(&glass, "transmissionFactor", 0.0) as f32;
            stated.transmission_texture = TextureInfo::read(&glass, "transmissionTexture");
        }
        Ok(stated)
    }

    fn read_metal_rough(&mut self, model: &Json<'a>) -> Result<()> {
        let [r, g, b, alpha] = model.numbers_or("baseColorFactor", [1.0; 4])?;
        self.values.color = Some([r, g, b].map(srgb_from_linear));
        self.values.opacity = alpha.clamp(0.0, 1.0) as f32;
        self.values.metallic = factor(model, "metallicFactor", 1.0) as f32;
        self.values.roughness = factor(model, "roughnessFactor", 1.0) as f32;
        self.color = TextureInfo::read(model, "baseColorTexture");
        self.metal_rough = TextureInfo::read(model, "metallicRoughnessTexture");
        Ok(())
    }

    fn read_specular_gloss(&mut self, model: &Json<'a>) -> Result<()> {
        const MOST_REFLECTED: f64 = 1.05;
        let [r, g, b, alpha] = model.numbers_or("diffuseFactor", [1.0; 4])?;
        let diffuse_factor = DVec3::new(r, g, b);
        let specular_factor = DVec3::from(model.numbers_or("specularFactor", [1.0; 3]).unwrap_or([1.0; 3]));
        let gloss_factor = factor(model, "glossinessFactor", 1.0);
        self.color = TextureInfo::read(model, "diffuseTexture");
        self.specular = TextureInfo::read(model, "specularGlossinessTexture").map(|texture| Specular {
            texture,
            diffuse_factor,
            specular_factor,
            gloss_factor,
        });

        // A surface that would reflect more light than it gets has a Phong highlight, and is no metal.
        let is_physical = (diffuse_factor + specular_factor).max_element() <= MOST_REFLECTED;
        let (color, metallic) = if is_physical && self.color.is_none() && self.specular.is_none() {
            metal_from_specular(diffuse_factor, specular_factor)
        } else {
            (diffuse_factor, 0.0)
        };
        self.values.color = Some(color.to_array().map(srgb_from_linear));
        self.values.opacity = alpha.clamp(0.0, 1.0) as f32;
        self.values.metallic = metallic.clamp(0.0, 1.0) as f32;
        self.values.roughness =
            if self.specular.is_some() { Material::USUAL_ROUGHNESS } else { 1.0 - gloss_factor as f32 };
        Ok(())
    }

    /// An unlit material has these only for viewers that cannot draw it.
    fn leave_out_lighting(&mut self, adds_emission: bool) {
        (self.normal, self.metal_rough, self.specular) = (None, None, None);
        (self.values.metallic, self.transmission) = (0.0, 0.0);
        if !adds_emission {
            self.values.emission = [0.0; 3];
        }
    }

    /// A mesh keeps one set of coordinates, so it is that of the map that shows most.
    fn uv_set(&self) -> usize {
        let specular = self.specular.as_ref().map(|specular| &specular.texture);
        let others = [&self.emission, &self.normal, &self.metal_rough, &self.transmission_texture];
        self.color.iter().chain(specular).chain(others.into_iter().flatten()).next().map_or(0, |info| info.uv_set)
    }
}

pub fn finite_light(light: f64) -> f32 {
    (light as f32).clamp(0.0, f32::MAX)
}

struct MapReader<'a, 'folder> {
    data: &'a Data<'a>,
    textures: &'a mut Textures<'folder>,
    uv_set: usize,
    context: &'a mut Context,
}

impl MapReader<'_, '_> {
    fn material(&mut self, stated: Stated) -> Result<Material> {
        let mut material = stated.values.clone();
        let keeps_alpha = material.alpha_mode != AlphaMode::Opaque;
        if !keeps_alpha {
            material.opacity = 1.0;
        }
        let color = match &stated.color {
            Some(info) => self.textures.read(self.data, info, NoteKind::Appearance, self.context)?,
            None => None,
        };
        if let Some(color) = &color {
            material.color_map = Some(color.map(Pixels::of_color(color.image.clone(), keeps_alpha), self.context));
        } else if stated.is_toon {
            material.is_unlit = false;
        }
        if let Some(specular) = &stated.specular {
            self.add_specular(specular, color.as_ref(), &mut material);
        }
        if let Some(info) = stated.emission.as_ref().filter(|_| material.emission != [0.0; 3]) {
            match self.image(info, NoteKind::Appearance) {
                Some(own) => material.emission_map = Some(own.map(Pixels::Color(own.image.clone()), self.context)),
                // By itself, the factor would light up the whole surface.
                None => material.emission = [0.0; 3],
            }
        }
        if let Some(info) = &stated.metal_rough {
            match self.image(info, NoteKind::Detail) {
                Some(own) => material.metal_rough_map = Some(own.map(Pixels::Numbers(own.image.clone()), self.context)),
                None => {
                    (material.metallic, material.roughness) = (0.0, material.roughness.min(Material::USUAL_ROUGHNESS))
                }
            }
        }
        if let Some(own) = stated.normal.as_ref().and_then(|info| self.image(info, NoteKind::Detail)) {
            material.normal_map = Some(own.map(Pixels::Numbers(own.image.clone()), self.context));
        }
        self.add_transmission(&stated, color.as_ref(), &mut material);
        Ok(material)
    }

    /// An image other than the base colour's. `loss` is how much it matters if it is left out.
    fn image(&mut self, info: &TextureInfo, loss: NoteKind) -> Option<PlacedImage> {
        if info.uv_set != self.uv_set {
            self.context.note(loss, SECOND_UV_SET);
            return None;
        }
        self.textures.read(self.data, info, loss, self.context).unwrap_or_else(|error| {
            self.context.note(loss, format!("A map is left out: {}.", error.message));
            None
        })
    }

    fn add_specular(&mut self, specular: &Specular, diffuse: Option<&PlacedImage>, material: &mut Material) {
        let Some(own) = self.image(&specular.texture, NoteKind::Detail) else { return };
        let surface = SpecularGloss {
            diffuse: diffuse.map(|diffuse| diffuse.image.clone()),
            specular: own.image.clone(),
            diffuse_factor: specular.diffuse_factor,
            specular_factor: specular.specular_factor,
            gloss_factor: specular.gloss_factor,
            keeps_alpha: material.alpha_mode != AlphaMode::Opaque,
        };
        material.color_map = Some(diffuse.unwrap_or(&own).map(Pixels::ColorOfSpecular(surface.clone()), self.context));
        material.metal_rough_map = Some(own.map(Pixels::MetalOfSpecular(surface), self.context));
        (material.color, material.metallic, material.roughness) = (Some(Material::WHITE), 1.0, 1.0);
    }

    /// As plain transparency.
    fn add_transmission(&mut self, stated: &Stated, color: Option<&PlacedImage>, material: &mut Material) {
        // A metal lets no light through. With a map, the factor does not tell where there is metal.
        let metallic = if material.metal_rough_map.is_some() { 0.0 } else { material.metallic };
        let share = CLEARNESS_OF_GLASS * stated.transmission * (1.0 - metallic);
        if share == 0.0 {
            return;
        }
        let Some(info) = &stated.transmission_texture else {
            material.set_opacity(material.opacity * (1.0 - share));
            return;
        };
        if let Some(own) = self.image(info, NoteKind::Appearance) {
            let pixels = Pixels::ColorAndOpacity {
                color: color.map(|color| color.image.clone()),
                opacity: own.image.clone(),
                code: OpacityCode::RedIsClear { share, keeps_alpha: material.alpha_mode != AlphaMode::Opaque },
            };
            material.color_map = Some(color.unwrap_or(&own).map(pixels, self.context));
            material.alpha_mode = AlphaMode::Blend;
        }
    }
}
