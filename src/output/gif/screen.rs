//! What a GIF's player has on its screen, and the least that makes it look like the next picture.

use std::ops::Range;

use gif::{DisposalMethod, Frame};

use super::lzw::{self, Choices};
use super::palette::{BACKGROUND, CLEAR};

/// How far a channel may be from the palette's nearest colour, in levels of 255. An edge hides more than a flat area
/// does, so a pixel gains half of its greatest difference from a neighbour. The background is always exact.
const FLAT_TOLERANCE: u8 = 2;
const EDGE_TOLERANCE: u8 = 6;

/// For two indices, the greatest difference in a channel.
type Differences = [[u8; 256]; 256];

pub struct Screen {
    width: usize,
    height: usize,
    dispose: DisposalMethod,
    differences: Box<Differences>,
    shown: Vec<u8>,
}

#[derive(Clone, Copy)]
struct Pixel {
    wanted: u8,
    shown: u8,
    tolerance: u8,
}

/// A rectangle of the screen, in rows.
struct Patch<'a> {
    pixels: Vec<Pixel>,
    differences: &'a Differences,
}

impl Pixel {
    /// The difference that `index` would leave, if it is within the tolerance. A clear one leaves what is shown.
    fn error(self, index: u8, differences: &Differences) -> Option<u8> {
        let result = if index == CLEAR { self.shown } else { index };
        let difference = differences[usize::from(self.wanted)][usize::from(result)];
        if difference <= self.tolerance { Some(difference) } else { None }
    }
}

impl Choices for Patch<'_> {
    fn pixels(&self) -> usize {
        self.pixels.len()
    }

    fn best(&self, pixel: usize) -> u8 {
        if self.error(pixel, CLEAR).is_some() { CLEAR } else { self.pixels[pixel].wanted }
    }

    fn error(&self, pixel: usize, index: u8) -> Option<u32> {
        Some(u32::from(self.pixels[pixel].error(index, self.differences)?).pow(2))
    }
}

impl Screen {
    /// An empty one. `colors` has three bytes for each index.
    pub fn new(size: [u16; 2], colors: &[u8], dispose: DisposalMethod) -> Self {
        let colors = &colors.as_chunks::<3>().0[..usize::from(CLEAR)];
        let mut differences = Box::new([[u8::MAX; 256]; 256]);
        for (row, a) in differences.iter_mut().zip(colors) {
            for (difference, b) in row.iter_mut().zip(colors) {
                *difference = a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]));
            }
        }
        differences[usize::from(CLEAR)][usize::from(CLEAR)] = 0;
        let [width, height] = size.map(usize::from);
        Self { width, height, dispose, differences, shown: vec![CLEAR; width * height] }
    }

    /// The frame that brings every pixel within its tolerance of `wanted`. It is compressed, and has no delay yet.
    pub fn show(&mut self, wanted: &[u8]) -> Frame<'static> {
        let keeps = self.dispose == DisposalMethod::Keep;
        // Some players fill what a first frame leaves out with a solid colour.
        let (columns, rows) = if keeps { self.changed_part(wanted) } else { (0..self.width, 0..self.height) };
        let mut pixels = Vec::with_capacity(columns.len() * rows.len());
        for y in rows.clone() {
            pixels.extend(columns.clone().map(|x| self.pixel(wanted, x, y)));
        }
        let (data, indices) = lzw::encode(&Patch { pixels, differences: &self.differences });
        if keeps {
            for (y, row) in rows.clone().zip(indices.chunks(columns.len())) {
                for (shown, &index) in self.shown[y * self.width..][columns.clone()].iter_mut().zip(row) {
                    if index != CLEAR {
                        *shown = index;
                    }
                }
            }
        }
        Frame {
            left: columns.start as u16,
            top: rows.start as u16,
            width: columns.len() as u16,
            height: rows.len() as u16,
            dispose: self.dispose,
            transparent: Some(CLEAR),
            buffer: data.into(),
            ..Frame::default()
        }
    }

    fn pixel(&self, picture: &[u8], x: usize, y: usize) -> Pixel {
        let at = |x: usize, y: usize| picture[y * self.width + x];
        let (wanted, shown) = (at(x, y), self.shown[y * self.width + x]);
        if wanted == BACKGROUND {
            return Pixel { wanted, shown, tolerance: 0 };
        }
        let (right, below) = ((x + 1).min(self.width - 1), (y + 1).min(self.height - 1));
        let mut contrast = 0;
        for neighbour in [at(x.saturating_sub(1), y), at(right, y), at(x, y.saturating_sub(1)), at(x, below)] {
            contrast = self.differences[usize::from(wanted)][usize::from(neighbour)].max(contrast);
        }
        Pixel { wanted, shown, tolerance: (FLAT_TOLERANCE + contrast / 2).min(EDGE_TOLERANCE) }
    }

    /// The columns and the rows around the pixels that cannot stay. A frame must have at least one pixel.
    fn changed_part(&self, wanted: &[u8]) -> (Range<usize>, Range<usize>) {
        let (mut left, mut right, mut top, mut bottom) = (self.width, 0, self.height, 0);
        for y in 0..self.height {
            let must_change = |&x: &usize| {
                let place = y * self.width + x;
                wanted[place] != self.shown[place] && self.pixel(wanted, x, y).error(CLEAR, &self.differences).is_none()
            };
            let Some(first) = (0..self.width).find(must_change) else { continue };
            let last = (first..self.width).rfind(must_change).unwrap_or(first);
            (left, right) = (left.min(first), right.max(last + 1));
            (top, bottom) = (top.min(y), y + 1);
        }
        if left < right { (left..right, top..bottom) } else { (0..1, 0..1) }
    }
}

#[cfg(test)]
mod tests {
    use image::codecs::gif::GifDecoder;
    use image::{AnimationDecoder, RgbaImage};

    use super::*;

    /// Encodes pictures whose indices are grey levels, and has another decoder play them. Also gives each one's bytes.
    fn play(size: [u16; 2], dispose: DisposalMethod, pictures: &[Vec<u8>]) -> (Vec<RgbaImage>, Vec<usize>) {
        let greys: Vec<u8> = (0..=255).flat_map(|level| [level; 3]).collect();
        let mut screen = Screen::new(size, &greys, dispose);
        let mut encoder = gif::Encoder::new(Vec::new(), size[0], size[1], &greys).unwrap();
        let mut bytes = Vec::new();
        for picture in pictures {
            let frame = screen.show(picture);
            encoder.write_lzw_pre_encoded_frame(&frame).unwrap();
            bytes.push(frame.buffer.len());
        }
        let decoder = GifDecoder::new(std::io::Cursor::new(encoder.into_inner().unwrap())).unwrap();
        (decoder.into_frames().map(|frame| frame.unwrap().into_buffer()).collect(), bytes)
    }

    #[test]
    fn noise_of_any_length_stays_within_the_bound_and_the_background_and_clear_pixels_are_exact() {
        let mut random = fastrand::Rng::with_seed(1);
        // The short ones end on each side of a change in the codes' width, and the last fills the dictionary often.
        for size in (250..265).chain([1, 2]).map(|width| [width, 1]).chain([[200, 150]]) {
            for (dispose, top) in [(DisposalMethod::Keep, BACKGROUND), (DisposalMethod::Background, CLEAR)] {
                let pixels = usize::from(size[0] * size[1]);
                let pictures = [0, 240, 245, 0].map(|low| (0..pixels).map(|_| random.u8(low..=top)).collect());
                let played = play(size, dispose, &pictures).0;
                assert_eq!(played.len(), 4);
                for (picture, frame) in pictures.iter().zip(&played) {
                    for (&wanted, shown) in picture.iter().zip(frame.pixels()) {
                        assert_eq!(shown[3] == 0, wanted == CLEAR);
                        assert!(
                            wanted == CLEAR || shown[0].abs_diff(wanted) <= if wanted == BACKGROUND { 0 } else { 6 }
                        );
                    }
                }
            }
        }
    }

    #[test]
    fn a_slow_fade_never_lags_by_more_than_two_levels() {
        let pictures: Vec<Vec<u8>> = (100..130).map(|level| vec![level; 40 * 30]).collect();
        for (picture, frame) in pictures.iter().zip(play([40, 30], DisposalMethod::Keep, &pictures).0) {
            assert!(frame.pixels().all(|shown| shown[0].abs_diff(picture[0]) <= 2));
        }
    }

    #[test]
    fn a_frame_costs_only_what_visibly_changes() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut grain = || (0..200 * 200).map(|_| random.u8(100..=102)).collect::<Vec<u8>>();
        let mut pictures = [grain(), grain(), grain()];
        pictures[2][200 * 77 + 150] = 0;
        let (played, bytes) = play([200, 200], DisposalMethod::Keep, &pictures);
        // Three even choices for each pixel cannot be stored exactly in under 7,900 bytes.
        assert!(bytes[0] < 2000 && bytes[1] < 8 && bytes[2] < 8, "{bytes:?}");
        assert_eq!(played[2][(150, 77)].0, [0, 0, 0, 255]);
    }
}
