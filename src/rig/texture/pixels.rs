//! How a texture is made of one image or two.

use std::sync::Arc;

use glam::Vec3;
use image::imageops::{self, FilterType};
use image::{Pixel, Rgba, RgbaImage};
use serde::{Deserialize, Serialize};

use super::image_file::make_opaque;
use super::{ImageFile, SpecularGloss};
use crate::Result;
use crate::error::bail;
use crate::rig::NoteKind;

/// How an image says where a surface is see-through.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum OpacityCode {
    /// By its alpha or, if that is solid all over, with white for solid.
    WhiteIsSolid,
    /// By its alpha or, if that is solid all over, with white for clear.
    WhiteIsClear,
    /// By its red, as glTF's transmission does.
    RedIsClear {
        /// How much opacity full red takes away.
        share: f32,
        /// Whether the colour image's alpha counts too.
        keeps_alpha: bool,
    },
}

/// What a texture is made of. An image that is absent counts as white.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Pixels {
    /// sRGB colour. Any alpha is ignored.
    Color(#[serde(with = "crate::rig::shared")] Arc<ImageFile>),
    /// sRGB colour and alpha.
    ColorAndAlpha(#[serde(with = "crate::rig::shared")] Arc<ImageFile>),
    /// sRGB colour, with alpha from another image.
    ColorAndOpacity {
        /// For red, green and blue.
        #[serde(with = "crate::rig::shared")]
        color: Option<Arc<ImageFile>>,
        /// For alpha.
        #[serde(with = "crate::rig::shared")]
        opacity: Arc<ImageFile>,
        /// How that is read.
        code: OpacityCode,
    },
    /// Linear numbers: normals, or roughness and metal as glTF packs them.
    Numbers(#[serde(with = "crate::rig::shared")] Arc<ImageFile>),
    /// A normal map if its pixels show that it is one. Older formats keep heights in the same slot.
    Bump(#[serde(with = "crate::rig::shared")] Arc<ImageFile>),
    /// Two grey images, packed as glTF has them.
    MetalAndRoughness {
        /// For blue.
        #[serde(with = "crate::rig::shared")]
        metal: Option<Arc<ImageFile>>,
        /// For green.
        #[serde(with = "crate::rig::shared")]
        roughness: Option<Arc<ImageFile>>,
        /// True if white is smooth.
        is_gloss: bool,
    },
    /// The base colour of such a surface.
    ColorOfSpecular(SpecularGloss),
    /// Its metal and its roughness.
    MetalOfSpecular(SpecularGloss),
}

impl Pixels {
    /// An image's colours, with its alpha if it has one and `keeps_alpha` is set.
    pub fn of_color(image: Arc<ImageFile>, keeps_alpha: bool) -> Self {
        if keeps_alpha && image.has_alpha { Self::ColorAndAlpha(image) } else { Self::Color(image) }
    }

    /// The one or two that it is made of.
    pub fn images(&self) -> impl Iterator<Item = &Arc<ImageFile>> {
        let images = match self {
            Self::Color(own) | Self::ColorAndAlpha(own) | Self::Numbers(own) | Self::Bump(own) => [Some(own), None],
            Self::ColorAndOpacity { color, opacity, .. } => [color.as_ref(), Some(opacity)],
            Self::MetalAndRoughness { metal, roughness, .. } => [metal.as_ref(), roughness.as_ref()],
            Self::ColorOfSpecular(own) | Self::MetalOfSpecular(own) => [own.diffuse.as_ref(), Some(&own.specular)],
        };
        images.into_iter().flatten()
    }

    /// True for sRGB colours, and false for linear numbers.
    pub fn is_color(&self) -> bool {
        matches!(
            self,
            Self::Color(_) | Self::ColorAndAlpha(_) | Self::ColorAndOpacity { .. } | Self::ColorOfSpecular(_)
        )
    }

    /// How much it matters if it has to be left out.
    pub(crate) fn loss(&self) -> NoteKind {
        if self.is_color() { NoteKind::Appearance } else { NoteKind::Detail }
    }

    /// The whole image, at its full size.
    pub fn decode(&self) -> Result<RgbaImage> {
        match self {
            Self::Color(file) => {
                let mut image = file.decode()?;
                make_opaque(&mut image);
                Ok(image)
            }
            Self::ColorAndAlpha(file) | Self::Numbers(file) => file.decode(),
            Self::ColorAndOpacity { color, opacity, code } => with_opacity(color.as_deref(), opacity, *code),
            Self::Bump(file) => {
                let image = file.decode()?;
                if !holds_normals(&image) {
                    bail!("it holds heights, and only normal maps are read");
                }
                Ok(image)
            }
            Self::MetalAndRoughness { metal, roughness, is_gloss } => {
                pack_metal_and_roughness(metal.as_deref(), roughness.as_deref(), *is_gloss)
            }
            Self::ColorOfSpecular(surface) => surface.color(),
            Self::MetalOfSpecular(surface) => surface.metal_and_roughness(),
        }
    }
}

/// Both at the size of the one with more pixels.
pub(super) fn decode_pair(first: Option<&ImageFile>, second: Option<&ImageFile>) -> Result<[RgbaImage; 2]> {
    let decode = |file: Option<&ImageFile>| match file {
        Some(file) => file.decode(),
        None => Ok(RgbaImage::from_pixel(1, 1, Rgba([u8::MAX; 4]))),
    };
    let pair = [decode(first)?, decode(second)?];
    let (width, height) = pair[usize::from(pair[1].len() > pair[0].len())].dimensions();
    Ok(pair.map(|image| match image.dimensions() {
        size if size == (width, height) => image,
        (1, 1) => RgbaImage::from_pixel(width, height, image[(0, 0)]),
        _ => imageops::resize(&image, width, height, FilterType::Triangle),
    }))
}

fn with_opacity(color: Option<&ImageFile>, opacity: &ImageFile, code: OpacityCode) -> Result<RgbaImage> {
    let [mut image, opacities] = decode_pair(color, Some(opacity))?;
    let uses_alpha = opacities.pixels().any(|pixel| pixel[3] < u8::MAX);
    for (pixel, other) in image.pixels_mut().zip(opacities.pixels()) {
        pixel[3] = match code {
            OpacityCode::RedIsClear { share, keeps_alpha } => {
                let alpha = if keeps_alpha { pixel[3] } else { u8::MAX };
                (f32::from(alpha) * (1.0 - share * f32::from(other[0]) / 255.0)).round() as u8
            }
            _ if uses_alpha => other[3],
            OpacityCode::WhiteIsSolid => other.to_luma()[0],
            OpacityCode::WhiteIsClear => u8::MAX - other.to_luma()[0],
        };
    }
    Ok(image)
}

fn pack_metal_and_roughness(
    metal: Option<&ImageFile>,
    roughness: Option<&ImageFile>,
    is_gloss: bool,
) -> Result<RgbaImage> {
    // One image in both slots is packed already.
    let metal_channel = if metal == roughness { 2 } else { 0 };
    let is_inverted = is_gloss && roughness.is_some();
    let [mut image, roughnesses] = decode_pair(metal, roughness)?;
    for (pixel, other) in image.pixels_mut().zip(roughnesses.pixels()) {
        let roughness = if is_inverted { u8::MAX - other[1] } else { other[1] };
        pixel.0 = [u8::MAX, roughness, pixel[metal_channel], u8::MAX];
    }
    Ok(image)
}

/// True if most pixels are unit vectors that point out of the surface. Greys, such as an atlas has between its
/// islands, count for neither side.
fn holds_normals(image: &RgbaImage) -> bool {
    const MOST_SAMPLES: usize = 10_000;
    const MOST_SPREAD_OF_GREY: f32 = 0.15;
    const LENGTH_TOLERANCE: f32 = 0.2;
    let (mut normals, mut others) = (0, 0);
    // An odd stride does not stay in a few columns.
    for pixel in image.pixels().step_by((image.pixels().len() / MOST_SAMPLES) | 1) {
        let vector = Vec3::from(pixel.to_rgb().0.map(f32::from)) / 127.5 - 1.0;
        if vector.max_element() - vector.min_element() < MOST_SPREAD_OF_GREY {
            continue;
        }
        let leans_out = vector.z > vector.x.abs().max(vector.y.abs()) - LENGTH_TOLERANCE;
        if leans_out && (vector.length() - 1.0).abs() < LENGTH_TOLERANCE {
            normals += 1;
        } else {
            others += 1;
        }
    }
    normals > others
}
