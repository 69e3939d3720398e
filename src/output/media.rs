//! The formats of pictures and films, and what an encoder is given.

use std::path::Path;

use image::RgbaImage;

use crate::scene::Background;
use crate::{Error, Result, formats};

/// The format of a picture or a film.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MediaFormat {
    /// A picture.
    Png,
    /// A film that needs no other program.
    Gif,
    /// A film that ffmpeg encodes.
    Mp4,
}

impl MediaFormat {
    /// By the extension. Fails for any but `.png`, `.gif` and `.mp4`.
    pub fn of(path: &Path) -> Result<Self> {
        match formats::extension(path).as_str() {
            "png" => Ok(Self::Png),
            "gif" => Ok(Self::Gif),
            "mp4" => Ok(Self::Mp4),
            _ => {
                Err(Error::new("the name must end in .png for a picture, or in .gif or .mp4 for a film").in_file(path))
            }
        }
    }

    /// False for a still picture.
    pub fn is_film(self) -> bool {
        self != Self::Png
    }

    /// The nearest size that it can have, with a note if that is another.
    pub(super) fn suited_size(self, size: [u32; 2], notes: &mut Vec<String>) -> [u32; 2] {
        let even = size.map(|side| side.next_multiple_of(2));
        if self != Self::Mp4 || even == size {
            return size;
        }
        notes.push(format!("Players need even sides, so the film is {}x{}.", even[0], even[1]));
        even
    }

    /// The same for the background.
    pub(super) fn suited_background(self, background: Background, notes: &mut Vec<String>) -> Background {
        match (self, background) {
            (Self::Mp4, Background::Transparent) => {
                notes.push("MP4 has no transparency, so the background is white.".into());
                Background::WHITE
            }
            (Self::Gif, Background::Transparent) => {
                notes.push("A GIF's pixels are clear or solid, so it has hard edges and no shadow.".into());
                background
            }
            _ => background,
        }
    }
}

/// An encoder asks for each frame when it is ready for it.
pub(super) struct Film<'a> {
    pub size: [u32; 2],
    pub frames: usize,
    pub fps: f64,
    pub frame: &'a mut dyn FnMut(usize) -> Result<RgbaImage>,
}

impl Film<'_> {
    /// Has `encode` work on each frame in turn, on another thread while this one draws the next. What it makes goes to
    /// `finish`, with the frame's index. The first error ends the film.
    pub fn encode<T: Send>(
        &mut self,
        mut encode: impl FnMut(RgbaImage) -> T + Send,
        mut finish: impl FnMut(usize, T) -> Result<()>,
    ) -> Result<()> {
        let mut drawn = Some((self.frame)(0)?);
        for index in 0..self.frames {
            let (picture, mut encoded) = (drawn.take(), None);
            rayon::in_place_scope(|scope| -> Result<()> {
                scope.spawn(|_| encoded = picture.map(&mut encode));
                if index + 1 < self.frames {
                    drawn = Some((self.frame)(index + 1)?);
                }
                Ok(())
            })?;
            if let Some(encoded) = encoded {
                finish(index, encoded)?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_frame_is_encoded_while_the_next_is_drawn() {
        let (tell_drawn, drawn) = mpsc::channel();
        let mut frame = |index: usize| {
            tell_drawn.send(index).unwrap();
            Ok(RgbaImage::from_pixel(1, 1, [index as u8; 4].into()))
        };
        // One after the other, the two would wait for ever.
        let encode = move |picture: RgbaImage| {
            let index = usize::from(picture[(0, 0)][0]);
            while index < 3 && drawn.recv_timeout(Duration::from_secs(60)).unwrap() <= index {}
            index
        };
        let mut finished = Vec::new();
        let finish = |index, value| {
            finished.push((index, value));
            Ok(())
        };
        Film { size: [1, 1], frames: 4, fps: 1.0, frame: &mut frame }.encode(encode, finish).unwrap();
        assert_eq!(finished, [(0, 0), (1, 1), (2, 2), (3, 3)]);
    }
}
