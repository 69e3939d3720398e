//! The texture that a picture is drawn into, and rectangles of it.

use glam::{DMat4, dvec2};
use wgpu::{TextureFormat, TextureUsages};

use super::Gpu;
use super::resources::texture;
use crate::Result;
use crate::error::bail;

/// Shaders write sRGB numbers themselves, which is also what egui expects of a texture.
pub(super) const COLOR_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
pub(super) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
pub(super) const SAMPLES_AT_BEST: u32 = 4;

/// The texture that a picture is drawn into.
pub struct Target {
    /// The picture. Its pixels are sRGB, with premultiplied alpha.
    pub color: wgpu::TextureView,
}

impl Target {
    /// In RGBA. Fails if a side is 0, or longer than the device's textures can be.
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Result<Self> {
        Self::with_format(gpu, size, COLOR_FORMAT)
    }

    /// In BGRA, which is the order of most windows, so that it can be copied to one.
    pub fn for_window(gpu: &Gpu, size: [u32; 2]) -> Result<Self> {
        Self::with_format(gpu, size, TextureFormat::Bgra8Unorm)
    }

    pub(super) fn with_format(gpu: &Gpu, size: [u32; 2], format: TextureFormat) -> Result<Self> {
        let longest = gpu.device.limits().max_texture_dimension_2d;
        if size.iter().any(|side| !(1..=longest).contains(side)) {
            bail!("a target's sides must be from 1 to {longest} pixels, not {}x{}", size[0], size[1]);
        }
        let copying = TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING | copying;
        Ok(Self { color: texture(gpu, size, format, 1, usage) })
    }

    /// The width and the height, in pixels.
    pub fn size(&self) -> [u32; 2] {
        [self.color.texture().width(), self.color.texture().height()]
    }

    pub(super) fn format(&self) -> TextureFormat {
        self.color.texture().format()
    }
}

/// Some pixels of a picture, counted from its top left.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Rect {
    pub corner: [u32; 2],
    pub size: [u32; 2],
}

impl Rect {
    pub fn whole(size: [u32; 2]) -> Self {
        Self { corner: [0, 0], size }
    }

    /// Enlarges this part of a picture of `picture_size` to fill the canonical volume.
    pub fn enlargement(self, picture_size: [u32; 2]) -> DMat4 {
        let [whole, size, corner] = [picture_size, self.size, self.corner].map(|[x, y]| dvec2(x.into(), y.into()));
        let shift = (whole - 2.0 * corner - size) / size * dvec2(1.0, -1.0);
        DMat4::from_translation(shift.extend(0.0)) * DMat4::from_scale((whole / size).extend(1.0))
    }
}
