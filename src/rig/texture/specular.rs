//! From a diffuse and a specular colour to a base colour and metal.

use std::sync::Arc;

use glam::DVec3;
use image::RgbaImage;
use serde::{Deserialize, Serialize};

use super::ImageFile;
use super::pixels::decode_pair;
use crate::Result;
use crate::rig::{linear_from_srgb, srgb_from_linear};

/// The share of light that anything but a metal reflects head on.
const PLAIN_REFLECTANCE: f64 = 0.04;

/// The base colour and the metallic factor that reflect about the same light. All colours are linear.
pub(crate) fn metal_from_specular(diffuse: DVec3, specular: DVec3) -> (DVec3, f64) {
    // A base colour is shared out between the diffuse part and the specular part, by the metallic factor.
    let of_metal = (specular - PLAIN_REFLECTANCE).max(DVec3::ZERO) / (1.0 - PLAIN_REFLECTANCE);
    let total = of_metal.max_element() + diffuse.max_element();
    let metallic = if total > 0.0 { of_metal.max_element() / total } else { 0.0 };
    ((diffuse + of_metal).min(DVec3::ONE), metallic)
}

/// A surface in glTF's older model.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SpecularGloss {
    /// sRGB colour and alpha.
    #[serde(with = "crate::rig::shared")]
    pub diffuse: Option<Arc<ImageFile>>,
    /// sRGB colour, with the gloss in its alpha.
    #[serde(with = "crate::rig::shared")]
    pub specular: Arc<ImageFile>,
    /// Linear. It multiplies its image.
    pub diffuse_factor: DVec3,
    /// Linear. It multiplies its image.
    pub specular_factor: DVec3,
    /// It multiplies the specular image's alpha.
    pub gloss_factor: f64,
    /// Whether the diffuse image's alpha counts.
    pub keeps_alpha: bool,
}

impl SpecularGloss {
    pub(super) fn color(&self) -> Result<RgbaImage> {
        self.convert(|color, _, alpha, _| {
            let [r, g, b] = color.to_array().map(srgb_from_linear);
            [r, g, b, if self.keeps_alpha { alpha } else { u8::MAX }]
        })
    }

    pub(super) fn metal_and_roughness(&self) -> Result<RgbaImage> {
        self.convert(|_, metallic, _, gloss| {
            let roughness = 255.0 - self.gloss_factor * f64::from(gloss);
            [u8::MAX, roughness.round() as u8, (255.0 * metallic).round() as u8, u8::MAX]
        })
    }

    /// `pixel` is given the base colour, the metallic factor, the alpha and the gloss.
    fn convert(&self, pixel: impl Fn(DVec3, f64, u8, u8) -> [u8; 4]) -> Result<RgbaImage> {
        let light: [f64; 256] = std::array::from_fn(|level| linear_from_srgb(level as u8));
        let linear = |[r, g, b, _]: [u8; 4]| DVec3::from([r, g, b].map(|level| light[usize::from(level)]));
        let [mut image, speculars] = decode_pair(self.diffuse.as_deref(), Some(&self.specular))?;
        for (own, specular) in image.pixels_mut().zip(speculars.pixels()) {
            let (color, metallic) =
                metal_from_specular(self.diffuse_factor * linear(own.0), self.specular_factor * linear(specular.0));
            own.0 = pixel(color, metallic, own[3], specular[3]);
        }
        Ok(image)
    }
}
