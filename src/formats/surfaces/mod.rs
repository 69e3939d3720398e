//! What the readers share in making a [`Material`].

mod classic;
mod vertex_colors;

use std::sync::Arc;

use glam::{Affine2, Vec2};

pub use self::classic::{ClassicSurface, Images, light_of_display_color, right_opacities, roughness_of_shininess};
pub use self::vertex_colors::VertexColors;
use super::context::Context;
use crate::rig::{ImageFile, Map, Pixels, Texture, Wrap};

/// The share of its opacity that a surface loses if it lets all light through. The rest keeps it in sight.
pub const CLEARNESS_OF_GLASS: f32 = 0.7;

/// An image, and how it lies on a surface.
#[derive(Clone)]
pub struct PlacedImage {
    pub image: Arc<ImageFile>,
    /// With v down.
    pub uv_transform: Affine2,
    pub wrap: [Wrap; 2],
    pub is_pixelated: bool,
}

impl PlacedImage {
    pub fn new(image: Arc<ImageFile>) -> Self {
        Self { image, uv_transform: Affine2::IDENTITY, wrap: Default::default(), is_pixelated: false }
    }

    /// A map of these pixels that lies as this image does.
    pub fn map(&self, pixels: Pixels, context: &mut Context) -> Map {
        let mut texture = Texture::new(pixels);
        texture.wrap = self.wrap;
        texture.is_pixelated = self.is_pixelated;
        let uv_transform = if self.uv_transform.is_finite() { self.uv_transform } else { Affine2::IDENTITY };
        Map { texture: context.share_texture(texture), uv_transform }
    }
}

/// A transform of coordinates whose v runs up, for those whose v runs down.
pub fn with_v_down(transform: Affine2) -> Affine2 {
    let flip = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y);
    flip * transform * flip
}

/// For formats whose colours are meant as they look on screen.
pub fn display_color<const N: usize>(color: [f64; N]) -> [u8; N] {
    color.map(|channel| (255.0 * channel).round() as u8)
}
