//! An image as its file has it.

use std::io::Cursor;

use image::{ImageDecoder, ImageFormat, ImageReader, RgbaImage};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::bail;
use crate::{Error, Result};

/// An image that is still encoded. It is equal only to itself.
#[derive(Debug)]
pub struct ImageFile {
    /// For messages. It is usually that of its file.
    pub name: String,
    /// As in that file.
    pub bytes: Vec<u8>,
    /// How the bytes are encoded.
    pub format: ImageFormat,
    /// Whether its header promises an alpha channel.
    pub has_alpha: bool,
}

impl PartialEq for ImageFile {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Serialize for ImageFile {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        // A model may name its image by a path on its author's machine.
        let file_name = self.name.rsplit(['/', '\\']).next().unwrap_or_default();
        (file_name, &self.bytes).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for ImageFile {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let (name, bytes) = Deserialize::deserialize(deserializer)?;
        Self::new(name, bytes).map_err(serde::de::Error::custom)
    }
}

fn unreadable(error: image::ImageError) -> Error {
    Error::new(format!("the image cannot be read: {error}"))
}

impl ImageFile {
    /// Reads only the header, and fails if that is not of an image that can be read.
    pub fn new(name: String, bytes: Vec<u8>) -> Result<Self> {
        // TGA has no signature, so the name has to tell.
        let format = image::guess_format(&bytes).or_else(|_| ImageFormat::from_path(&name)).map_err(unreadable)?;
        let reader = ImageReader::with_format(Cursor::new(&bytes), format);
        let has_alpha = reader.into_decoder().map_err(unreadable)?.color_type().has_alpha();
        Ok(Self { name, bytes, format, has_alpha })
    }

    pub(super) fn decode(&self) -> Result<RgbaImage> {
        let mut image = image::load_from_memory_with_format(&self.bytes, self.format).map_err(unreadable)?.into_rgba8();
        if image.is_empty() {
            bail!("the image has no pixels");
        }
        // In these formats a fourth byte is often mere padding.
        let may_be_padded = matches!(self.format, ImageFormat::Tga | ImageFormat::Bmp | ImageFormat::Tiff);
        if may_be_padded && image.pixels().all(|pixel| pixel[3] == 0) {
            make_opaque(&mut image);
        }
        Ok(image)
    }
}

pub(super) fn make_opaque(image: &mut RgbaImage) {
    for pixel in image.pixels_mut() {
        pixel[3] = u8::MAX;
    }
}
