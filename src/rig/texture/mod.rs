//! Images that stay encoded until they are drawn, so that commands with no picture never pay for them.

mod image_file;
mod mip_levels;
mod pixels;
mod specular;

use std::sync::OnceLock;

use image::RgbaImage;
use serde::{Deserialize, Serialize};

pub use self::image_file::ImageFile;
pub use self::pixels::{OpacityCode, Pixels};
pub use self::specular::SpecularGloss;
pub(crate) use self::specular::metal_from_specular;
use crate::Result;

/// What a texture shows outside the coordinates 0 to 1.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Wrap {
    /// The image, tiled.
    #[default]
    Repeat,
    /// Its edge, stretched.
    Clamp,
    /// The image, tiled with every other copy flipped.
    Mirror,
}

/// An image for a material. It is decoded when it is first drawn.
#[derive(Debug, Serialize, Deserialize)]
pub struct Texture {
    /// Along u, and along v.
    pub wrap: [Wrap; 2],
    /// True if it is enlarged without smoothing.
    pub is_pixelated: bool,
    pixels: Pixels,
    #[serde(skip)]
    levels: OnceLock<Result<Vec<RgbaImage>>>,
}

impl Texture {
    /// A texture that repeats and is smoothed.
    pub fn new(pixels: Pixels) -> Self {
        Self { wrap: Default::default(), is_pixelated: false, pixels, levels: OnceLock::new() }
    }

    /// What it is made of.
    pub fn pixels(&self) -> &Pixels {
        &self.pixels
    }

    /// For messages: the names of its images.
    pub fn name(&self) -> String {
        Vec::from_iter(self.pixels.images().map(|image| image.name.as_str())).join(" + ")
    }

    /// The image and its halvings, down to one pixel.
    pub fn levels(&self) -> &Result<Vec<RgbaImage>> {
        self.levels.get_or_init(|| Ok(mip_levels::build(self.pixels.decode()?, self.pixels.is_color())))
    }
}
