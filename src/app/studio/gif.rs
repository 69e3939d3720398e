//! A GIF with one palette, so that nothing flickers, and with only the pixels that change in each frame.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::Write;

use color_quant::NeuQuant;
use gif::{DisposalMethod, Encoder, Frame, Repeat};
use image::RgbaImage;

use super::Film;
use crate::scene::Background;
use crate::{Error, Result};

pub const MOST_FPS: f64 = 50.0;
const LEARNT_COLORS: usize = 254;
const BACKGROUND: u8 = 254;
const CLEAR: u8 = 255;

struct Palette {
    quantiser: NeuQuant,
    background: Option<[u8; 3]>,
    /// For each 24-bit colour that has come up, one more than its index.
    known: Vec<u8>,
}

impl Palette {
    fn learn(film: &mut Film, background: Background) -> Result<Self> {
        let mut counts: BTreeMap<[u8; 4], u32> = BTreeMap::new();
        for index in (0..film.frames).step_by(film.frames.div_ceil(4)) {
            let picture = (film.frame)(index)?;
            let pixels =
                picture.pixels().step_by(1 + picture.pixels().len() / 1_000_000).filter(|pixel| pixel[3] > 127);
            pixels.for_each(|pixel| *counts.entry([pixel[0], pixel[1], pixel[2], 255]).or_default() += 1);
        }
        // By area alone, the floor would take most of the colours from the figure.
        let colors = counts.into_iter().flat_map(|(color, count)| std::iter::repeat_n(color, count.isqrt() as usize));
        let mut samples: Vec<[u8; 4]> = colors.chain([[0, 0, 0, 255]]).collect();
        samples = samples.repeat(100_000_usize.div_ceil(samples.len()));
        fastrand::Rng::with_seed(0).shuffle(&mut samples);
        let background = if let Background::Color(color) = background { Some(color) } else { None };
        Ok(Self {
            quantiser: NeuQuant::new(1, LEARNT_COLORS, samples.as_flattened()),
            background,
            known: vec![0; 1 << 24],
        })
    }

    fn colors(&self) -> Vec<u8> {
        [self.quantiser.color_map_rgb(), self.background.unwrap_or_default().repeat(2)].concat()
    }

    fn indices(&mut self, picture: &RgbaImage) -> Vec<u8> {
        let index = |&image::Rgba([r, g, b, a]): &image::Rgba<u8>| {
            let known = &mut self.known[u32::from_le_bytes([r, g, b, 0]) as usize];
            if *known == 0 {
                let is_background = self.background == Some([r, g, b]);
                *known = 1 + if is_background { BACKGROUND } else { self.quantiser.index_of(&[r, g, b, 255]) as u8 };
            }
            if a > 127 { *known - 1 } else { CLEAR }
        };
        picture.pixels().map(index).collect()
    }
}

pub fn write(mut film: Film, background: Background, out: &mut dyn Write) -> Result<()> {
    let failure = |error: gif::EncodingError| Error::new(error.to_string());
    let (mut palette, [width, height]) = (Palette::learn(&mut film, background)?, film.size.map(|side| side as u16));
    let mut encoder = Encoder::new(out, width, height, &palette.colors()).map_err(failure)?;
    encoder.set_repeat(Repeat::Infinite).map_err(failure)?;
    let dispose = if palette.background.is_some() { DisposalMethod::Keep } else { DisposalMethod::Background };
    let mut shown = vec![CLEAR; usize::from(width) * usize::from(height)];
    for index in 0..film.frames {
        let mut pixels = palette.indices(&(film.frame)(index)?);
        for (pixel, shown) in pixels.iter_mut().zip(&mut shown).filter(|_| dispose == DisposalMethod::Keep) {
            *pixel = if std::mem::replace(shown, *pixel) == *pixel { CLEAR } else { *pixel };
        }
        // Delays are in hundredths of a second. Rounding each end, not each length, keeps the whole at real speed.
        let [start, end] = [index, index + 1].map(|index| (100.0 * index as f64 / film.fps).round());
        let (delay, transparent) = ((end - start) as u16, Some(CLEAR));
        let frame =
            Frame { delay, dispose, transparent, width, height, buffer: Cow::Owned(pixels), ..Frame::default() };
        encoder.write_frame(&frame).map_err(failure)?;
    }
    encoder.into_inner().map(drop).map_err(failure)
}
