//! The materials of FBX, DAE, OBJ and the like. In them an image takes the place of a value, each image has one job,
//! and nothing states how alpha is used.

use glam::DVec3;

use super::{PlacedImage, display_color};
use crate::formats::context::Context;
use crate::rig::{AlphaMode, Material, NoteKind, OpacityCode, Pixels, linear_from_srgb};

/// OpenGL's greatest exponent, of which some files give a share.
const FULL_SHININESS: f64 = 128.0;
/// In sRGB. A surface that is darker than this in any channel is not taken for a white lamp.
const DARKEST_LAMP: u8 = 200;

#[derive(Default)]
pub struct Images {
    pub color: Option<PlacedImage>,
    pub opacity: Option<PlacedImage>,
    /// True if white is clear in that image.
    pub is_opacity_inverted: bool,
    pub emission: Option<PlacedImage>,
    pub metal: Option<PlacedImage>,
    pub roughness: Option<PlacedImage>,
    /// True if white is smooth in that image.
    pub is_gloss: bool,
    pub normal: Option<PlacedImage>,
    /// Either normals or heights.
    pub bump: Option<PlacedImage>,
}

#[derive(Default)]
pub struct ClassicSurface {
    /// With no maps. If there is an image of the emission, `emission` multiplies it.
    pub values: Material,
    pub images: Images,
}

impl ClassicSurface {
    /// A surface with nothing but an image of its colour.
    pub fn painted(color: Option<PlacedImage>) -> Self {
        Self { images: Images { color, ..Images::default() }, ..Self::default() }
    }

    pub fn into_material(self, context: &mut Context) -> Material {
        let Self { values: mut material, images } = self;
        material.metallic = if material.metallic.is_finite() { material.metallic.clamp(0.0, 1.0) } else { 0.0 };
        material.roughness = if material.roughness.is_finite() { material.roughness.clamp(0.0, 1.0) } else { 1.0 };
        material.emission = material.emission.map(|own| if own.is_finite() { own.max(0.0) } else { 0.0 });
        images.add_color(&mut material, context);
        images.add_emission(&mut material, context);
        images.add_metal_and_roughness(&mut material, context);
        if let Some(normal) = &images.normal {
            material.normal_map = Some(normal.map(Pixels::Numbers(normal.image.clone()), context));
        } else if let Some(bump) = &images.bump {
            material.normal_map = Some(bump.map(Pixels::Bump(bump.image.clone()), context));
        }
        material
    }
}

impl Images {
    fn add_color(&self, material: &mut Material, context: &mut Context) {
        let color = self.color.as_ref().map(|placed| placed.image.clone());
        if color.is_some() {
            material.color = Some(Material::WHITE);
        }
        // One image in both slots means its alpha, never its brightness.
        let opacity = self.opacity.as_ref().filter(|placed| Some(&placed.image) != color.as_ref());
        let pixels = match (color, opacity) {
            (None, None) => return,
            (Some(color), None) => Pixels::of_color(color, true),
            (color, Some(opacity)) => {
                let code = if self.is_opacity_inverted { OpacityCode::WhiteIsClear } else { OpacityCode::WhiteIsSolid };
                Pixels::ColorAndOpacity { color, opacity: opacity.image.clone(), code }
            }
        };
        if !matches!(pixels, Pixels::Color(_)) {
            material.alpha_mode = AlphaMode::Blend;
        }
        material.color_map = leading(self.color.as_ref(), opacity, context).map(|placed| placed.map(pixels, context));
    }

    fn add_emission(&self, material: &mut Material, context: &mut Context) {
        if let Some(emission) = &self.emission {
            material.emission_map = Some(emission.map(Pixels::Color(emission.image.clone()), context));
            return;
        }
        // Some exporters write white for "none", which would blot out the surface.
        let is_light = material.color.is_some_and(|color| color.iter().all(|&level| level >= DARKEST_LAMP));
        if material.emission == [1.0; 3] && (self.color.is_some() || !is_light) {
            material.emission = [0.0; 3];
            context.note(NoteKind::Guess, "A plain white glow that would hide a surface's colours is left out.");
        }
    }

    fn add_metal_and_roughness(&self, material: &mut Material, context: &mut Context) {
        let Some(placed) = leading(self.roughness.as_ref(), self.metal.as_ref(), context) else { return };
        let [metal, roughness] = [&self.metal, &self.roughness].map(|own| own.as_ref().map(|own| own.image.clone()));
        if metal.is_some() {
            material.metallic = 1.0;
        }
        if roughness.is_some() {
            material.roughness = 1.0;
        }
        let pixels = Pixels::MetalAndRoughness { metal, roughness, is_gloss: self.is_gloss };
        material.metal_rough_map = Some(placed.map(pixels, context));
    }
}

/// Of two images that become one map, the one that says how it lies.
fn leading<'a>(
    first: Option<&'a PlacedImage>,
    second: Option<&'a PlacedImage>,
    context: &mut Context,
) -> Option<&'a PlacedImage> {
    if let (Some(first), Some(second)) = (first, second)
        && first.uv_transform != second.uv_transform
    {
        let text = "These textures take the offset and scale of the one that they are merged with";
        context.note_about(NoteKind::Appearance, text, &second.image.name);
    }
    first.or(second)
}

/// The roughness whose highlight is as wide as that of a Blinn-Phong exponent. An exponent of 0 or a black specular
/// colour is what exporters write when they have nothing to say.
pub fn roughness_of_shininess(shininess: Option<f64>, specular: Option<[f64; 3]>) -> f32 {
    match shininess {
        Some(shininess) if shininess > 0.0 && specular != Some([0.0; 3]) => {
            let exponent = if shininess < 1.0 { FULL_SHININESS * shininess } else { shininess };
            (2.0 / (exponent + 2.0)).powf(0.25) as f32
        }
        _ => Material::USUAL_ROUGHNESS,
    }
}

/// The linear light of a colour that is given as it looks on screen. What is above 1 is a strength.
pub fn light_of_display_color(color: [f64; 3]) -> [f32; 3] {
    let strength = DVec3::from(color).max_element().max(1.0);
    display_color(color.map(|own| own / strength)).map(|level| (strength * linear_from_srgb(level)) as f32)
}

/// Turns round the opacities that the materials of one file state, if its exporter wrote transparencies for them. That
/// shows in a material that would be invisible, with none that would be solid.
pub fn right_opacities<'a>(opacities: impl Iterator<Item = &'a mut f64>, context: &mut Context) {
    const ROUNDING: f64 = 0.005;
    let opacities: Vec<&mut f64> = opacities.collect();
    if opacities.iter().any(|own| **own < ROUNDING) && !opacities.iter().any(|own| **own > 1.0 - ROUNDING) {
        context.note(
            NoteKind::Guess,
            "Some surfaces would be invisible and none solid, so opacity is read as transparency.",
        );
        for opacity in opacities {
            *opacity = 1.0 - *opacity;
        }
    }
}
