//! An image that stays encoded until it is drawn, so that commands with no picture never pay for it.

use std::io::Cursor;
use std::sync::OnceLock;

use image::{ImageFormat, ImageReader, RgbaImage};

use crate::{Error, Result};

/// In pixels. Every GPU takes this much.
const LARGEST_SIDE: u32 = 4096;

/// What a texture shows outside the coordinates 0 to 1.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The image, tiled.
    #[default]
    Repeat,
    /// Its edge, stretched.
    Clamp,
    /// The image, tiled with every other copy flipped.
    Mirror,
}

/// An image for a mesh. It is decoded when it is first drawn.
#[derive(Debug)]
pub struct Texture {
    /// For messages. It is usually that of its file.
    pub name: String,
    /// Still encoded, as in that file.
    pub bytes: Vec<u8>,
    /// How the bytes are encoded.
    pub format: ImageFormat,
    /// Along u, and along v.
    pub wrap: [Wrap; 2],
    /// True if it is enlarged without smoothing.
    pub is_pixelated: bool,
    levels: OnceLock<Result<Vec<RgbaImage>>>,
}

fn unreadable(error: image::ImageError) -> Error {
    Error::new(format!("the image cannot be read: {error}"))
}

impl Texture {
    /// A texture that repeats and is smoothed. It fails if the header is not that of an image that can be read.
    pub fn new(name: String, bytes: Vec<u8>) -> Result<Self> {
        // TGA has no signature, so the name has to tell.
        let format = image::guess_format(&bytes).or_else(|_| ImageFormat::from_path(&name)).map_err(unreadable)?;
        ImageReader::with_format(Cursor::new(&bytes), format).into_dimensions().map_err(unreadable)?;
        Ok(Self { name, bytes, format, wrap: Default::default(), is_pixelated: false, levels: OnceLock::new() })
    }

    /// The image and its halvings, down to one pixel.
    pub fn levels(&self) -> &Result<Vec<RgbaImage>> {
        self.levels.get_or_init(|| {
            let whole = image::load_from_memory_with_format(&self.bytes, self.format).map_err(unreadable)?.into_rgba8();
            if whole.is_empty() { Err(Error::new("the image has no pixels")) } else { Ok(mip_levels(whole)) }
        })
    }
}

/// Levels that are too large for a GPU are left out.
fn mip_levels(mut image: RgbaImage) -> Vec<RgbaImage> {
    let mut levels = Vec::new();
    while image.dimensions() != (1, 1) {
        let half = halved(&image);
        if image.width().max(image.height()) <= LARGEST_SIDE {
            levels.push(image);
        }
        image = half;
    }
    levels.push(image);
    levels
}

fn halved(image: &RgbaImage) -> RgbaImage {
    let (width, height) = image.dimensions();
    RgbaImage::from_fn((width / 2).max(1), (height / 2).max(1), |x, y| {
        let four = [(0, 0), (1, 0), (0, 1), (1, 1)]
            .map(|(i, j)| image.get_pixel((2 * x + i).min(width - 1), (2 * y + j).min(height - 1)));
        [0, 1, 2, 3]
            .map(|channel| ((four.iter().map(|pixel| u32::from(pixel[channel])).sum::<u32>() + 2) / 4) as u8)
            .into()
    })
}
