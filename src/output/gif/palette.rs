//! One palette for a whole film, so that nothing flickers.

use std::collections::BTreeMap;

use color_quant::NeuQuant;
use image::{Rgba, RgbaImage};

use crate::Result;
use crate::output::media::Film;
use crate::scene::Background;

const LEARNT_COLORS: usize = 254;
/// The palette's last two entries.
pub const BACKGROUND: u8 = 254;
pub const CLEAR: u8 = 255;
/// A pixel with more alpha than this is solid.
const MOST_CLEAR_ALPHA: u8 = 127;
/// The palette is learnt from this many frames, and from at most this many pixels of each.
const FRAMES_SAMPLED: usize = 4;
const PIXELS_SAMPLED: usize = 1_000_000;
/// The quantiser needs about this many samples to settle.
const FEWEST_SAMPLES: usize = 100_000;

pub struct Palette {
    quantiser: NeuQuant,
    background: Option<[u8; 3]>,
    /// For each 24-bit colour that has come up, one more than its index.
    known: Vec<u8>,
}

impl Palette {
    pub fn learn(film: &mut Film, background: Background) -> Result<Self> {
        let mut counts: BTreeMap<[u8; 4], u32> = BTreeMap::new();
        for index in (0..film.frames).step_by(film.frames.div_ceil(FRAMES_SAMPLED)) {
            let picture = (film.frame)(index)?;
            for &Rgba([r, g, b, alpha]) in picture.pixels().step_by(1 + picture.pixels().len() / PIXELS_SAMPLED) {
                if alpha > MOST_CLEAR_ALPHA {
                    *counts.entry([r, g, b, 255]).or_default() += 1;
                }
            }
        }

        let mut samples: Vec<[u8; 4]> = Vec::new();
        for (color, count) in counts {
            // By area alone, the floor would take most of the colours from the figure.
            samples.extend(std::iter::repeat_n(color, count.isqrt() as usize));
        }
        // An empty film has no colour at all.
        samples.push([0, 0, 0, 255]);
        samples = samples.repeat(FEWEST_SAMPLES.div_ceil(samples.len()));
        fastrand::Rng::with_seed(0).shuffle(&mut samples);
        Ok(Self {
            quantiser: NeuQuant::new(1, LEARNT_COLORS, samples.as_flattened()),
            background: if let Background::Color(color) = background { Some(color) } else { None },
            known: vec![0; 1 << 24],
        })
    }

    pub fn colors(&self) -> Vec<u8> {
        [self.quantiser.color_map_rgb(), self.background.unwrap_or_default().repeat(2)].concat()
    }

    fn index_of(&mut self, Rgba([r, g, b, alpha]): Rgba<u8>) -> u8 {
        if alpha <= MOST_CLEAR_ALPHA {
            return CLEAR;
        }
        let known = &mut self.known[u32::from_le_bytes([r, g, b, 0]) as usize];
        if *known == 0 {
            let is_background = self.background == Some([r, g, b]);
            *known = 1 + if is_background { BACKGROUND } else { self.quantiser.index_of(&[r, g, b, 255]) as u8 };
        }
        *known - 1
    }

    pub fn indices(&mut self, picture: &RgbaImage) -> Vec<u8> {
        picture.pixels().map(|&pixel| self.index_of(pixel)).collect()
    }
}
