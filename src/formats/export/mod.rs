//! Writes a rig and its motion for other tools.

mod bvh;
mod glb;
mod positions;

use std::io::Write;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::context::Context;
use super::{Progress, files, writing};
use crate::error::bail;
use crate::eval::{Moment, pose_at};
use crate::rig::{Asset, Clip, Edits, Placement, Rig};
use crate::{Error, Result};

/// A run of frames of a clip or, with no clip, one frame at rest.
#[derive(Debug, Clone)]
pub struct Take {
    pub clip: Option<Arc<Clip>>,
    /// The time of its first frame in the clip.
    pub start: f64,
    pub frames: usize,
}

impl Take {
    pub fn whole(clip: Option<Arc<Clip>>) -> Self {
        Self { start: 0.0, frames: clip.as_ref().map_or(1, |clip| clip.frames), clip }
    }

    /// Fails if the clip lacks some of `frames`.
    pub fn part(clip: Arc<Clip>, frames: Range<usize>) -> Result<Self> {
        let Range { start, end } = frames;
        if end > clip.frames || start >= clip.frames {
            bail!("there are no frames {start}..{end}: clip `{}` has 0..{}", clip.name, clip.frames);
        }
        if frames.is_empty() {
            bail!("{start}..{end} holds no frames: the end is left out, so it must be past the start");
        }
        Ok(Self { start: start as f64 / clip.fps, frames: frames.len(), clip: Some(clip) })
    }

    pub fn fps(&self) -> f64 {
        self.clip.as_ref().map_or(30.0, |clip| clip.fps)
    }

    /// The time in the clip of one of the take's frames.
    pub fn time(&self, frame: usize) -> f64 {
        self.start + frame as f64 / self.fps()
    }

    fn pose(&self, rig: &Rig, time: f64, edits: &Edits) -> Vec<f64> {
        pose_at(rig, self.clip.as_deref().map(|clip| Moment { clip, time }), edits)
    }
}

#[derive(Debug, Clone)]
pub struct Export {
    pub asset: Asset,
    pub placement: Placement,
    pub edits: Edits,
    pub take: Take,
    /// Whether a format that can hold the other clips gets them too.
    pub with_other_clips: bool,
    pub progress: Progress,
}

impl Export {
    pub const EXTENSIONS: [&str; 4] = ["glb", "bvh", "npy", "csv"];

    /// Writes the format that the extension names. Returns what was baked, changed or left out.
    pub fn write(&self, path: &Path) -> Result<Vec<String>> {
        type Writer = fn(&Export, &mut dyn Write, &mut Context) -> Result<()>;
        let writer: Writer = match files::extension(path).as_str() {
            "glb" => glb::write,
            "bvh" => bvh::write,
            "npy" => positions::write_npy,
            "csv" => positions::write_csv,
            _ => return Err(Error::new("the name must end in .glb, .bvh, .npy or .csv").in_file(path)),
        };
        writing::refuse_overwrite(path, self.asset.inputs())?;
        let mut report = Context::default();
        writing::write_atomically(path, |out| writer(self, out, &mut report).and_then(|()| self.progress.check()))?;
        Ok(report.take_notes())
    }

    /// For a format that holds one clip.
    fn note_other_clips(&self, report: &mut Context) {
        let is_other = |clip: &&Arc<Clip>| self.take.clip.as_ref().is_none_or(|own| !Arc::ptr_eq(own, clip));
        for clip in self.asset.clips.iter().filter(is_other).filter(|clip| self.with_other_clips && clip.has_motion()) {
            report.note_about("The format holds one clip, so these are left out", &clip.name);
        }
    }
}

/// Refuses at once what skelview itself could not read.
fn check_size(bytes: usize) -> Result<()> {
    if bytes as u64 > crate::limits::MAX_FILE_BYTES {
        bail!("the file would be past the limit of 2 GiB a file; export fewer frames");
    }
    Ok(())
}
