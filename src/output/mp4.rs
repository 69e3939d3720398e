//! An MP4, by piping frames to ffmpeg.

use std::ffi::OsString;
use std::fs::File;
use std::io::{ErrorKind, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use super::media::Film;
use crate::error::bail;
use crate::{Error, Result};

const MISSING: &str = "an .mp4 needs ffmpeg, which is not on PATH. Install it with `sudo apt-get install ffmpeg`, \
`brew install ffmpeg` or `winget install ffmpeg`, or write a .gif, which needs nothing";

/// The pixel format that every player takes, with its colours stated, and the index first for streaming. This preset
/// and rate factor are as true as x264's usual preset at 18, in under half the time, for a file a sixth larger.
const OUTPUT: &str = "-vf scale=out_color_matrix=bt709,format=yuv420p -colorspace bt709 -color_primaries bt709 \
-color_trc iec61966-2-1 -preset veryfast -crf 17 -movflags +faststart -f mp4 -y";

const MOST_COMPLAINT_BYTES: u64 = 2000;

pub(super) fn write(film: Film, path: &Path) -> Result<()> {
    let mut complaints = tempfile::tempfile()?;
    let mut ffmpeg = start(&film, path, complaints.try_clone()?)?;
    let sent = send_frames(film, &mut ffmpeg);
    if !matches!(sent, Ok(true)) {
        _ = ffmpeg.kill();
    }
    let status = ffmpeg.wait()?;
    let took_every_frame = sent?;

    let mut said = Vec::new();
    complaints.rewind()?;
    complaints.take(MOST_COMPLAINT_BYTES).read_to_end(&mut said)?;
    let said = String::from_utf8_lossy(&said).replace(&format!("file:{}", path.display()), "the film");
    // Some versions end well after failing to write the end of the file.
    if !status.success() || !took_every_frame || said.to_lowercase().contains("error") {
        bail!("ffmpeg failed: {}", if said.trim().is_empty() { status.to_string() } else { said.trim().into() });
    }
    Ok(())
}

fn start(film: &Film, path: &Path, complaints: File) -> Result<Child> {
    let [width, height] = film.size;
    let input = format!("-v error -f rawvideo -pix_fmt rgba -s {width}x{height} -framerate {} -i pipe:0", film.fps);
    // With this in front, no name can be taken for an option or a network address.
    let mut target = OsString::from("file:");
    target.push(path);

    let mut command = Command::new("ffmpeg");
    command.args(input.split(' ')).args(OUTPUT.split(' ')).arg(target);
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(complaints);
    command.spawn().map_err(|error| match error.kind() {
        ErrorKind::NotFound => Error::new(MISSING),
        _ => Error::new(format!("ffmpeg would not start: {error}")),
    })
}

/// False if the pipe broke. ffmpeg has then ended, and what it said is the better message.
fn send_frames(mut film: Film, ffmpeg: &mut Child) -> Result<bool> {
    let Some(pipe) = &mut ffmpeg.stdin else { return Ok(false) };
    let mut has_broken = false;
    let sent = film.encode(
        |picture| pipe.write_all(&picture),
        |_, written| {
            has_broken = written.is_err();
            Ok(written?)
        },
    );
    if has_broken { Ok(false) } else { sent.map(|()| true) }
}
