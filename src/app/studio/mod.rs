//! Pictures and films, for the command line and the window alike.

mod gif;
mod mp4;
mod reel;

use std::path::Path;

use image::RgbaImage;
use image::codecs::png::PngEncoder;

pub use reel::{Look, Reel, Span, Subject};

use crate::error::bail;
use crate::formats::{self, Progress};
use crate::render::{Gpu, Renderer};
use crate::scene::Background;
use crate::{Error, Result};

const TURNTABLE_SECONDS: f64 = 4.0;
const MOST_FILM_FRAMES: f64 = 1e6;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MediaFormat {
    Png,
    Gif,
    Mp4,
}

impl MediaFormat {
    pub fn of(path: &Path) -> Result<Self> {
        Ok(match formats::extension(path).as_str() {
            "png" => Self::Png,
            "gif" => Self::Gif,
            "mp4" => Self::Mp4,
            _ => {
                return Err(
                    Error::new("the name must end in .png for a picture, or in .gif or .mp4 for a film").in_file(path)
                );
            }
        })
    }

    /// The size and the background that it can have, with a note for each that is not as asked.
    pub fn suited(self, size: [u32; 2], background: Background, notes: &mut Vec<String>) -> ([u32; 2], Background) {
        let even = size.map(|side| side.next_multiple_of(2));
        if self == Self::Mp4 && even != size {
            notes.push(format!("Players need even sides, so the film is {}x{}.", even[0], even[1]));
        }
        match (self, background) {
            (Self::Mp4, Background::Transparent) => {
                notes.push("MP4 has no transparency, so the background is white.".into());
                (even, Background::Color([255; 3]))
            }
            (Self::Mp4, _) => (even, background),
            (Self::Gif, Background::Transparent) => {
                notes.push("A GIF's pixels are clear or solid, so it has hard edges and no shadow.".into());
                (size, background)
            }
            _ => (size, background),
        }
    }
}

/// One reel fills the picture. More are the cells of a sheet, in rows.
pub struct RenderJob {
    pub reels: Vec<Reel>,
    pub size: [u32; 2],
    pub columns: usize,
    pub fps: Option<f64>,
    pub is_turntable: bool,
    /// How many times a film plays the motion.
    pub repeats: usize,
}

/// What an encoder is given: it asks for each frame when it is ready for it.
struct Film<'a> {
    size: [u32; 2],
    frames: usize,
    fps: f64,
    frame: &'a mut dyn FnMut(usize) -> Result<RgbaImage>,
}

impl RenderJob {
    pub fn of(reel: Reel) -> Self {
        Self { size: reel.look.size, reels: vec![reel], columns: 1, fps: None, is_turntable: false, repeats: 1 }
    }

    /// A still counts its tiles or cells as progress, where a film counts its frames.
    fn picture(
        &mut self,
        renderer: &mut Renderer,
        elapsed: f64,
        turn: f64,
        progress: &Progress,
        is_still: bool,
    ) -> Result<RgbaImage> {
        let step = |stage, index, count| if is_still { progress.step(stage, index, count) } else { progress.check() };
        if let [reel] = &mut self.reels[..] {
            return reel.picture(renderer, elapsed, turn, &|index, count| step("tile", index, count));
        }
        let (count, Look { size: [width, height], background, .. }) = (self.reels.len(), self.reels[0].look);
        let paper = if let Background::Color([r, g, b]) = background { [r, g, b, 255] } else { [255, 255, 255, 0] };
        let mut sheet = RgbaImage::from_pixel(self.size[0], self.size[1], paper.into());
        for (index, reel) in self.reels.iter_mut().enumerate() {
            step("cell", index, count)?;
            let [column, row] = [index % self.columns, index / self.columns].map(|place| place as i64);
            // A clip that ends before the others starts again.
            let cell = reel.picture(renderer, elapsed % reel.span.seconds(), turn, &|_, _| progress.check())?;
            image::imageops::replace(&mut sheet, &cell, column * i64::from(width), row * i64::from(height));
        }
        Ok(sheet)
    }

    /// Returns what is not as it was asked for.
    pub fn write(mut self, path: &Path, progress: &Progress) -> Result<Vec<String>> {
        let (medium, mut notes) = (MediaFormat::of(path)?, Vec::new());
        let renderer = &mut Renderer::new(&Gpu::headless()?);
        if medium == MediaFormat::Png {
            return formats::write_atomically(path, |out| {
                let image = self.picture(renderer, 0.0, 0.0, progress, true)?;
                image.write_with_encoder(PngEncoder::new(out)).map_err(|error| Error::new(error.to_string()))?;
                progress.check()
            })
            .map(|()| notes);
        }

        let Some(span) = self.reels.iter().map(|reel| reel.span).max_by(|a, b| a.seconds().total_cmp(&b.seconds()))
        else {
            bail!("there is nothing to draw")
        };
        if span.frames == 1 && !self.is_turntable {
            notes.push("Nothing moves, so the film is one frame; --turntable would go round the figure.".into());
        }
        let seconds = if span.frames == 1 && self.is_turntable { TURNTABLE_SECONDS } else { span.seconds() }
            * self.repeats as f64;
        let mut fps = self.fps.unwrap_or(if (10.0..30.01).contains(&span.fps) { span.fps } else { 30.0 });
        if medium == MediaFormat::Gif && fps > gif::MOST_FPS {
            notes.push("Browsers slow down a GIF of more than 50 frames a second, so it has 50.".into());
            fps = gif::MOST_FPS;
        }
        if seconds * fps > MOST_FILM_FRAMES {
            bail!(kind: PastLimit, "the film would be past the limit of 1,000,000 frames; give --frames, or a lower --fps");
        }
        let (frames, turn) = (((seconds * fps).round() as usize).max(1), if self.is_turntable { 360.0 } else { 0.0 });
        let (size, background, mut done) = (self.size, self.reels[0].look.background, 0);
        let frame = &mut |index: usize| {
            // An encoder may look ahead, which is no progress.
            done = if index == done + 1 { index } else { done };
            progress.step("frame", done, frames)?;
            // The small margin keeps rounding from holding a repeat back on the last frame.
            self.picture(
                renderer,
                (index as f64 / fps + 1e-9) % span.seconds(),
                turn * index as f64 / frames as f64,
                progress,
                false,
            )
        };
        let film = Film { size, frames, fps, frame };
        match medium {
            MediaFormat::Gif => formats::write_atomically(path, |out| gif::write(film, background, out)),
            _ => formats::replace_atomically(path, |temporary| mp4::write(film, temporary.path())),
        }
        .map(|()| notes)
    }
}
