//! The halvings of an image.

use std::sync::LazyLock;

use image::RgbaImage;

use crate::rig::{linear_from_srgb, srgb_from_linear};

/// In pixels. Every GPU takes this much.
const LARGEST_SIDE: u32 = 4096;

type Pixel = [u8; 4];

/// Between sRGB bytes and linear light in 16 bits.
struct Tables {
    light: [u16; 256],
    srgb: Vec<u8>,
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| Tables {
    light: std::array::from_fn(|level| (linear_from_srgb(level as u8) * f64::from(u16::MAX)).round() as u16),
    srgb: (0..=u16::MAX).map(|light| srgb_from_linear(f64::from(light) / f64::from(u16::MAX))).collect(),
});

/// Levels that are too large for a GPU are left out.
pub(super) fn build(mut image: RgbaImage, is_color: bool) -> Vec<RgbaImage> {
    let tables = &*TABLES;
    let mut levels = Vec::new();
    while image.dimensions() != (1, 1) {
        let half = if is_color { halved(&image, |four| mean_color(four, tables)) } else { halved(&image, mean) };
        if image.width().max(image.height()) <= LARGEST_SIDE {
            if is_color {
                pad_edges(&mut image);
            }
            levels.push(image);
        }
        image = half;
    }
    levels.push(image);
    levels
}

fn halved(image: &RgbaImage, mean: impl Fn([Pixel; 4]) -> Pixel) -> RgbaImage {
    let (width, height) = image.dimensions();
    RgbaImage::from_fn((width / 2).max(1), (height / 2).max(1), |x, y| {
        let at = |i: u32, j: u32| image.get_pixel((2 * x + i).min(width - 1), (2 * y + j).min(height - 1)).0;
        mean([at(0, 0), at(1, 0), at(0, 1), at(1, 1)]).into()
    })
}

fn mean(four: [Pixel; 4]) -> Pixel {
    [0, 1, 2, 3].map(|channel| ((four.iter().map(|pixel| u32::from(pixel[channel])).sum::<u32>() + 2) / 4) as u8)
}

/// The mean of the light, in which a pixel counts by its alpha. What cannot be seen then adds no colour.
fn mean_color(four: [Pixel; 4], tables: &Tables) -> Pixel {
    let mut light = [0; 3];
    let mut alpha = 0;
    for pixel in four {
        alpha += u32::from(pixel[3]);
        for (sum, level) in light.iter_mut().zip(pixel) {
            *sum += u32::from(tables.light[usize::from(level)]) * u32::from(pixel[3]);
        }
    }
    let [r, g, b] = light.map(|sum| tables.srgb[(sum / alpha.max(1)) as usize]);
    [r, g, b, ((alpha + 2) / 4) as u8]
}

/// Gives each clear pixel the colour of its most solid neighbour, since a GPU blends the two whatever their alpha.
fn pad_edges(image: &mut RgbaImage) {
    let (width, height) = image.dimensions();
    let around = |at: u32, size: u32| [at, at.checked_sub(1).unwrap_or(size - 1), (at + 1) % size];
    for y in 0..height {
        for x in 0..width {
            let mut best = image[(x, y)];
            if best[3] != 0 {
                continue;
            }
            for row in around(y, height) {
                for column in around(x, width) {
                    if image[(column, row)][3] > best[3] {
                        best = image[(column, row)];
                    }
                }
            }
            image[(x, y)] = [best[0], best[1], best[2], 0].into();
        }
    }
}
