//! How a surface looks. Every format's materials are read into this one model, which is glTF's.

use std::sync::Arc;

use glam::Affine2;
use serde::{Deserialize, Serialize};

use super::Texture;

/// What alpha does to a surface.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum AlphaMode {
    /// Nothing.
    Opaque,
    /// It cuts holes.
    Mask {
        /// The least alpha that is drawn.
        cutoff: f32,
    },
    /// What lies behind shows through.
    Blend,
}

/// A texture as one material uses it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Map {
    /// Shared by every material that uses it.
    #[serde(with = "super::shared")]
    pub texture: Arc<Texture>,
    /// The texture is read at `uv_transform * vertex.uv`.
    pub uv_transform: Affine2,
}

impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.texture, &other.texture) && self.uv_transform == other.uv_transform
    }
}

impl Map {
    /// A map that is read at the vertices' own coordinates.
    pub fn new(texture: Arc<Texture>) -> Self {
        Self { texture, uv_transform: Affine2::IDENTITY }
    }
}

/// How a surface looks. The default is solid, two-sided and fairly matte, with no colour of its own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Material {
    /// In sRGB. It multiplies the colour map and the vertices' colours. With none, the file does not say.
    pub color: Option<[u8; 3]>,
    /// From 0 for clear to 1 for solid. It multiplies the alpha of the colour map and of the vertices' colours.
    pub opacity: f32,
    /// What that product does.
    pub alpha_mode: AlphaMode,
    /// From 0 to 1, for bare metal.
    pub metallic: f32,
    /// glTF's perceptual roughness, from 0 for a mirror to 1.
    pub roughness: f32,
    /// The light that it gives off, in linear RGB. It may be above 1.
    pub emission: [f32; 3],
    /// Multiplies the x and y of the normal map's normals.
    pub normal_scale: f32,
    /// True if it shows its colour as it is, whatever the light.
    pub is_unlit: bool,
    /// Whether the backs of triangles are left out.
    pub is_one_sided: bool,
    /// sRGB colour, with straight alpha.
    pub color_map: Option<Map>,
    /// In sRGB. It multiplies `emission`.
    pub emission_map: Option<Map>,
    /// Linear. Its green multiplies `roughness`, and its blue `metallic`.
    pub metal_rough_map: Option<Map>,
    /// Linear, in tangent space, with +y up in the image.
    pub normal_map: Option<Map>,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            color: None,
            opacity: 1.0,
            alpha_mode: AlphaMode::Opaque,
            metallic: 0.0,
            roughness: Self::USUAL_ROUGHNESS,
            emission: [0.0; 3],
            normal_scale: 1.0,
            is_unlit: false,
            is_one_sided: false,
            color_map: None,
            emission_map: None,
            metal_rough_map: None,
            normal_map: None,
        }
    }
}

impl Material {
    /// A light grey, in sRGB, for a material that has no colour.
    pub const USUAL_COLOR: [u8; 3] = [188, 192, 200];
    /// Of a fitted body: a soft blue that is no skin's colour, and that shows on a dark ground and on paper.
    pub const BODY_COLOR: [u8; 3] = [150, 180, 220];
    /// For a material whose file does not say.
    pub const USUAL_ROUGHNESS: f32 = 0.55;
    /// The colour that shows a map and the vertices' colours as they are.
    pub(crate) const WHITE: [u8; 3] = [255; 3];

    /// Those of its four maps that it has.
    pub fn maps(&self) -> impl Iterator<Item = &Map> {
        [&self.color_map, &self.emission_map, &self.metal_rough_map, &self.normal_map].into_iter().flatten()
    }

    /// Sets the opacity, and blends if that is below 1.
    pub fn set_opacity(&mut self, opacity: f32) {
        self.opacity = opacity.clamp(0.0, 1.0);
        if self.opacity < 1.0 {
            self.alpha_mode = AlphaMode::Blend;
        }
    }
}
