//! An MP4, by piping frames to ffmpeg.

use std::ffi::OsString;
use std::io::{ErrorKind, Read, Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use super::Film;
use crate::error::bail;
use crate::{Error, Result};

const MISSING: &str = "an .mp4 needs ffmpeg, which is not on PATH. Install it with `sudo apt-get install ffmpeg`, \
`brew install ffmpeg` or `winget install ffmpeg`, or write a .gif, which needs nothing";

/// The pixel format that every player takes, with its colours stated, and the index first for streaming.
const OUTPUT: &str = "-vf scale=out_color_matrix=bt709,format=yuv420p -colorspace bt709 -color_primaries bt709 \
-color_trc iec61966-2-1 -crf 18 -movflags +faststart -f mp4 -y";

pub fn write(film: Film, path: &Path) -> Result<()> {
    let input = format!(
        "-v error -f rawvideo -pix_fmt rgba -s {}x{} -framerate {} -i pipe:0",
        film.size[0], film.size[1], film.fps
    );
    // With this in front, no name can be taken for an option or a network address.
    let mut target = OsString::from("file:");
    target.push(path);
    let (mut complaints, mut command) = (tempfile::tempfile()?, Command::new("ffmpeg"));
    command.args(input.split(' ').chain(OUTPUT.split(' '))).arg(target);
    let spawned = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(complaints.try_clone()?).spawn();
    let mut ffmpeg = spawned.map_err(|error| match error.kind() {
        ErrorKind::NotFound => Error::new(MISSING),
        _ => Error::new(format!("ffmpeg would not start: {error}")),
    })?;

    let (mut pipe, mut outcome) = (ffmpeg.stdin.take(), Ok(()));
    for index in 0..film.frames {
        match (film.frame)(index) {
            // If the pipe breaks, ffmpeg has ended, and what it said is the better message.
            Ok(picture) => pipe = pipe.and_then(|mut pipe| pipe.write_all(&picture).is_ok().then_some(pipe)),
            Err(error) => outcome = Err(error),
        }
        if pipe.is_none() || outcome.is_err() {
            _ = ffmpeg.kill();
            break;
        }
    }
    let is_whole = pipe.take().is_some();
    let status = ffmpeg.wait()?;
    outcome?;
    let mut said = Vec::new();
    complaints.rewind().and_then(|()| complaints.take(2000).read_to_end(&mut said))?;
    // Some versions end well after failing to write the end of the file.
    if !status.success() || !is_whole || said.windows(5).any(|word| word.eq_ignore_ascii_case(b"error")) {
        let said = String::from_utf8_lossy(&said).replace(&format!("file:{}", path.display()), "the film");
        bail!("ffmpeg failed: {}", if said.trim().is_empty() { status.to_string() } else { said.trim().into() });
    }
    Ok(())
}
