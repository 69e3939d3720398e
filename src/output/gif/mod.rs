//! A GIF. `palette` chooses its colours, `screen` what each frame must change and how exactly, and `lzw` the
//! shortest way to say so.

mod lzw;
mod palette;
mod screen;

use std::io::Write;

use gif::{DisposalMethod, Encoder, Frame, Repeat};

use self::palette::Palette;
use self::screen::Screen;
use super::media::Film;
use crate::scene::Background;
use crate::{Error, Result};

pub const MOST_FPS: f64 = 50.0;

pub(super) fn write(mut film: Film, background: Background, out: &mut dyn Write) -> Result<()> {
    let failure = |error: gif::EncodingError| Error::new(error.to_string());
    let mut palette = Palette::learn(&mut film, background)?;
    let [width, height] = film.size.map(|side| side as u16);
    let mut encoder = Encoder::new(out, width, height, &palette.colors()).map_err(failure)?;
    encoder.set_repeat(Repeat::Infinite).map_err(failure)?;

    // A frame cannot make a pixel clear again, so with no background each starts from an empty screen.
    let dispose = if background == Background::Transparent { DisposalMethod::Background } else { DisposalMethod::Keep };
    let mut screen = Screen::new([width, height], &palette.colors(), dispose);
    let fps = film.fps;
    film.encode(
        |picture| screen.show(&palette.indices(&picture)),
        |index, frame| {
            // Delays are in hundredths of a second. Rounding each end, not each length, keeps the whole at real speed.
            let [start, end] = [index, index + 1].map(|index| (100.0 * index as f64 / fps).round());
            encoder.write_lzw_pre_encoded_frame(&Frame { delay: (end - start) as u16, ..frame }).map_err(failure)
        },
    )?;
    encoder.into_inner().map_err(failure)?;
    Ok(())
}
