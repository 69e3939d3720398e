//! FBX's own Phong and Lambert materials, and the physical ones that ufbx knows.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use glam::{Affine2, DVec3, Vec2};
use ufbx::{MaterialMap, ShaderType};

use super::meshes::Surface;
use crate::formats::context::Context;
use crate::formats::notes::SECOND_UV_SET;
use crate::formats::surfaces::{
    CLEARNESS_OF_GLASS, ClassicSurface, Images, PlacedImage, right_opacities, roughness_of_shininess, with_v_down,
};
use crate::rig::{ImageFile, Material, NoteKind, Wrap, srgb_from_linear};

/// OpenPBR gives emission in nits, of which this many are white.
const NITS_OF_WHITE: f64 = 1000.0;

pub struct Materials<'a> {
    folder: &'a Path,
    /// For each material of the scene, where it states one.
    opacities: Vec<Option<f64>>,
    /// By their indices in the scene.
    known: HashMap<u32, Surface>,
    /// By their names and sizes.
    embedded: HashMap<(String, usize), Option<Arc<ImageFile>>>,
}

/// Records every image that the file names, whatever it is for.
pub fn name_textures(scene: &ufbx::Scene, folder: &Path, context: &mut Context) {
    let textures = scene.textures.iter().map(|texture| [&texture.relative_filename, &texture.absolute_filename]);
    let videos = scene.videos.iter().map(|video| [&video.relative_filename, &video.absolute_filename]);
    for name in textures.chain(videos).flatten().filter(|name| !name.is_empty()) {
        context.find_texture(folder, name);
    }
}

impl<'a> Materials<'a> {
    pub fn new(scene: &ufbx::Scene, folder: &'a Path, context: &mut Context) -> Self {
        let mut opacities: Vec<Option<f64>> = scene.materials.iter().map(|material| opacity(material)).collect();
        right_opacities(opacities.iter_mut().flatten(), context);
        Self { folder, opacities, known: HashMap::new(), embedded: HashMap::new() }
    }

    pub fn read(&mut self, source: &ufbx::Material, context: &mut Context) -> Surface {
        let index = source.element.typed_id;
        if let Some(known) = self.known.get(&index) {
            return known.clone();
        }
        let uv_set = file_texture(base_color(source)).map(|texture| texture.uv_set.to_string()).unwrap_or_default();
        let images = self.images(source, &uv_set, context);
        let mut values = Material {
            color: color(base_color(source)).map(|color| color.to_array().map(srgb_from_linear)),
            metallic: number(&source.pbr.metalness).unwrap_or(0.0) as f32,
            roughness: roughness(source),
            emission: emission(source, images.emission.is_some()).as_vec3().into(),
            normal_scale: number(&source.fbx.bump_factor).filter(|&scale| scale > 0.0).unwrap_or(1.0) as f32,
            is_unlit: source.features.unlit.enabled,
            ..Material::default()
        };
        let transmission = if is_classic(source) { None } else { number(&source.pbr.transmission_factor) };
        let clearness = CLEARNESS_OF_GLASS * transmission.unwrap_or(0.0).clamp(0.0, 1.0) as f32;
        values.set_opacity(self.opacities[index as usize].unwrap_or(1.0) as f32 * (1.0 - clearness));

        let surface = Surface { material: Arc::new(ClassicSurface { values, images }.into_material(context)), uv_set };
        self.known.insert(index, surface.clone());
        surface
    }

    fn images(&mut self, source: &ufbx::Material, uv_set: &str, context: &mut Context) -> Images {
        let (pbr, fbx) = (&source.pbr, &source.fbx);
        let mut first_of = |maps: &[&MaterialMap], loss: NoteKind| {
            let texture = maps.iter().find_map(|map| file_texture(map))?;
            let is_named = |set: &str| !["", "default"].contains(&set);
            if is_named(uv_set) && is_named(&texture.uv_set) && *texture.uv_set != *uv_set {
                context.note(loss, SECOND_UV_SET);
                return None;
            }
            let image = self.image(texture, loss, context)?;
            let wrap = [texture.wrap_u, texture.wrap_v]
                .map(|mode| if mode == ufbx::WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat });
            Some(PlacedImage { uv_transform: uv_transform(texture, source), wrap, ..PlacedImage::new(image) })
        };
        Images {
            color: first_of(&[base_color(source)], NoteKind::Appearance),
            opacity: first_of(&opacity_maps(source), NoteKind::Appearance),
            is_opacity_inverted: false,
            emission: first_of(&[&pbr.emission_color, &pbr.emission_factor], NoteKind::Appearance),
            metal: first_of(&[&pbr.metalness], NoteKind::Detail),
            roughness: first_of(&[&pbr.roughness, &pbr.glossiness], NoteKind::Detail),
            // Phong's image is of the shininess.
            is_gloss: is_classic(source) || source.features.roughness_as_glossiness.enabled,
            normal: first_of(&[&fbx.normal_map], NoteKind::Detail),
            bump: first_of(&[&pbr.normal_map, &fbx.bump], NoteKind::Detail),
        }
    }

    fn image(&mut self, texture: &ufbx::Texture, loss: NoteKind, context: &mut Context) -> Option<Arc<ImageFile>> {
        let name =
            if texture.relative_filename.is_empty() { &texture.absolute_filename } else { &texture.relative_filename };
        if texture.content.is_empty() {
            return context.image_file(self.folder, name, loss);
        }
        let read = || context.image(name, Ok(texture.content.to_vec()), loss);
        self.embedded.entry((name.to_string(), texture.content.len())).or_insert_with(read).clone()
    }
}

fn is_classic(material: &ufbx::Material) -> bool {
    matches!(material.shader_type, ShaderType::Unknown | ShaderType::FbxLambert | ShaderType::FbxPhong)
}

fn number(map: &MaterialMap) -> Option<f64> {
    Some(map.value_vec4.x).filter(|number| map.has_value && number.is_finite())
}

fn color(map: &MaterialMap) -> Option<DVec3> {
    let value = map.value_vec4;
    Some(DVec3::new(value.x, value.y, value.z)).filter(|color| map.has_value && color.is_finite())
}

/// The first image of a texture that has layers.
fn file_texture(map: &MaterialMap) -> Option<&ufbx::Texture> {
    let texture = map.texture.as_ref().filter(|_| map.texture_enabled)?;
    texture.file_textures.first().map(|file| &**file)
}

fn base_color(material: &ufbx::Material) -> &MaterialMap {
    let own = &material.pbr.base_color;
    if own.has_value || own.texture.is_some() { own } else { &material.fbx.diffuse_color }
}

fn opacity_maps(material: &ufbx::Material) -> [&MaterialMap; 3] {
    [&material.pbr.opacity, &material.fbx.transparency_color, &material.fbx.transparency_factor]
}

/// Nothing if the material does not say, or an image takes its place.
fn opacity(material: &ufbx::Material) -> Option<f64> {
    if opacity_maps(material).into_iter().any(|map| file_texture(map).is_some()) {
        return None;
    }
    if !is_classic(material) {
        return number(&material.pbr.opacity);
    }
    // Programs split transparency between a colour and a factor in different ways, but most also write the outcome.
    let outcome = material.element.props.props.iter().find(|property| property.name == "Opacity");
    if let Some(outcome) = outcome.filter(|outcome| outcome.value_vec4.x.is_finite()) {
        return Some(outcome.value_vec4.x);
    }
    let tint = color(&material.fbx.transparency_color).map(|color| color.element_sum() / 3.0);
    match (tint, number(&material.fbx.transparency_factor)) {
        (None, None) => None,
        (tint, factor) => Some(1.0 - tint.unwrap_or(1.0) * factor.unwrap_or(1.0)),
    }
}

fn roughness(material: &ufbx::Material) -> f32 {
    let (pbr, fbx) = (&material.pbr, &material.fbx);
    if material.shader_type == ShaderType::FbxLambert {
        return Material::USUAL_ROUGHNESS;
    }
    if is_classic(material) {
        let specular = color(&fbx.specular_color).map(|color| color * number(&fbx.specular_factor).unwrap_or(1.0));
        return roughness_of_shininess(number(&fbx.specular_exponent), specular.map(Into::into));
    }
    let stated = number(&pbr.roughness).or(number(&pbr.glossiness).map(|gloss| 1.0 - gloss));
    stated.map_or(Material::USUAL_ROUGHNESS, |roughness| roughness as f32)
}

/// What multiplies the image, if there is one.
fn emission(material: &ufbx::Material, has_image: bool) -> DVec3 {
    let pbr = &material.pbr;
    let mut strength = number(&pbr.emission_factor).unwrap_or(1.0);
    if material.shader_type == ShaderType::OpenpbrMaterial {
        strength /= NITS_OF_WHITE;
    }
    if has_image {
        return DVec3::splat(strength);
    }
    let lacks_image = file_texture(&pbr.emission_color).or(file_texture(&pbr.emission_factor)).is_some();
    if lacks_image { DVec3::ZERO } else { strength * color(&pbr.emission_color).unwrap_or_default() }
}

fn uv_transform(texture: &ufbx::Texture, material: &ufbx::Material) -> Affine2 {
    let stated = &texture.uv_transform;
    let mut scale = Vec2::new(stated.scale.x as f32, stated.scale.y as f32);
    let mut angle = 2.0 * stated.rotation.z.atan2(stated.rotation.w) as f32;
    if !texture.has_uv_transform || scale.x == 0.0 || scale.y == 0.0 {
        return Affine2::IDENTITY;
    }
    // Blender writes the inverse of its scale, and the opposite of its angle in radians where degrees belong.
    if material.shader_type == ShaderType::BlenderPhong {
        scale = scale.recip();
        angle = -angle.to_degrees();
    }
    let offset = Vec2::new(stated.translation.x as f32, stated.translation.y as f32);
    with_v_down(Affine2::from_scale_angle_translation(scale, angle, offset))
}
