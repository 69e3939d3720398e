//! Writes a rig and its motion for other tools.

mod bvh;
mod changes;
mod glb;
mod npz;
mod positions;
mod prepared;
mod qpos;
mod reviews;
mod size;

use std::io::Write;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

pub use self::changes::Changes;
pub use self::prepared::with_body;
pub use self::reviews::{ReviewRow, ReviewTable};
use self::size::{SizeEstimate, WithinLimit, check_size};
use super::{Progress, paths, writing};
use crate::error::bail;
use crate::eval::{Moment, Stage, pose_at};
use crate::rig::{Asset, Clip, Edits, Note, NoteKind, OutsideData, Placement, Report, Rig};
use crate::{Error, ErrorKind, Result};

/// For a take with no clip, since some formats need a rate even for one frame.
const REST_FPS: f64 = 30.0;

/// A run of frames of a clip or, with no clip, one frame at rest.
#[derive(Debug, Clone)]
pub struct Take {
    /// With none, every frame is the rest pose.
    pub clip: Option<Arc<Clip>>,
    /// The time of its first frame in the clip.
    pub start: f64,
    /// How many there are, at the clip's own rate.
    pub frames: usize,
}

impl Take {
    /// Every frame of a clip or, with no clip, one frame at rest.
    pub fn whole(clip: Option<Arc<Clip>>) -> Self {
        Self { start: 0.0, frames: clip.as_ref().map_or(1, |clip| clip.frames), clip }
    }

    /// Some frames of a clip. It fails if the range is empty, or if the clip lacks some of it.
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

    /// The clip's rate in frames a second, or 30 at rest.
    pub fn fps(&self) -> f64 {
        self.clip.as_ref().map_or(REST_FPS, |clip| clip.fps)
    }

    /// The time in the clip of one of the take's frames.
    pub fn time(&self, frame: usize) -> f64 {
        self.start + frame as f64 / self.fps()
    }

    fn pose(&self, rig: &Rig, time: f64, edits: &Edits) -> Vec<f64> {
        pose_at(rig, self.clip.as_deref().map(|clip| Moment { clip, time }), edits)
    }

    fn is_of(&self, clip: &Arc<Clip>) -> bool {
        self.clip.as_ref().is_some_and(|own| Arc::ptr_eq(own, clip))
    }
}

/// All that decides what an exported file holds. [`write`](Self::write) checks that the parts fit one another.
#[derive(Debug, Clone)]
pub struct Export {
    /// The rig, with its shapes and clips.
    pub asset: Asset,
    /// The file's up axis and unit. A GLB is converted by it to metres and Y up, and other formats stay as they are.
    pub placement: Placement,
    /// Joint values that override the clip on every frame.
    pub edits: Edits,
    /// The frames to write.
    pub take: Take,
    /// Whether a format that can hold the other clips gets them too.
    pub with_other_clips: bool,
    /// Whether it may hold what the model took from outside its own folders, or from the environment.
    pub allows_outside: bool,
    /// For another thread to watch the export, or to cancel it.
    pub progress: Progress,
}

impl Export {
    /// The formats that can be written. NumPy and CSV files hold every node's position on every frame.
    pub const EXTENSIONS: [&str; 5] = ["glb", "bvh", "npy", "npz", "csv"];

    /// Writes the format that the extension names. Returns what was baked, changed or left out.
    pub fn write(&self, path: &Path) -> Result<Vec<Note>> {
        self.write_changed(path, Changes::default(), None)
    }

    /// The motion is changed only if there is a `stage`.
    pub(crate) fn write_changed(&self, path: &Path, changes: Changes, stage: Option<Stage>) -> Result<Vec<Note>> {
        type Writer = fn(&Export, &mut dyn Write, &mut Report) -> Result<()>;
        let extension = paths::extension(path);
        let writer: Writer = match extension.as_str() {
            "npy" if changes.as_qpos => qpos::write_npy,
            "csv" if changes.as_qpos => qpos::write_csv,
            _ if changes.as_qpos => return Err(Error::new("--qpos is for a .npy or a .csv").in_file(path)),
            "glb" => glb::write,
            "bvh" => bvh::write,
            "npy" => positions::write_npy,
            "npz" => npz::write,
            "csv" => positions::write_csv,
            _ => {
                return Err(Error::new("the name must end in .glb, .bvh, .npy, .npz or .csv, or in .html for a page")
                    .in_file(path));
            }
        };
        self.check()?;
        changes.check()?;
        writing::refuse_overwrite(path, self.asset.input_files())?;
        if !self.allows_outside {
            refuse_outside_data(&self.asset, Self::holds_shapes(path))?;
        }
        let mut report = Report::default();
        let is_glb = Self::holds_shapes(path);
        let mut export = self.clone();
        if let Some(stage) = stage {
            let changed = self.with_motion_changed(changes, stage, is_glb, &mut report);
            export = changed.map_err(|error| error.in_file(&self.asset.path))?;
        }
        if is_glb || extension == "bvh" {
            export = export.for_rig_format(is_glb, &mut report);
        }
        if !is_glb {
            export = export.converted(changes);
        }
        writing::write_atomically(path, |out| {
            writer(&export, &mut WithinLimit { out, bytes: 0 }, &mut report)?;
            self.progress.check()
        })?;
        Ok(report.into_notes())
    }

    /// Every node's position on each frame of the take in turn, as an `.npz` would hold them.
    pub(crate) fn positions(&self) -> Result<Vec<[f32; 3]>> {
        let count = self.take.frames.saturating_mul(self.asset.rig.nodes().len());
        check_size(count.saturating_mul(size_of::<[f32; 3]>()))?;
        let mut all = Vec::with_capacity(count);
        positions::each_run(self, |_, run| {
            all.extend_from_slice(run);
            Ok(())
        })?;
        Ok(all)
    }

    /// The same for a robot's `qpos`.
    pub(crate) fn qpos(&self) -> Result<Vec<f64>> {
        qpos::rows(self)
    }

    /// The same for the joints' values.
    pub(crate) fn joint_values(&self) -> Result<Vec<f64>> {
        let (rig, take) = (&self.asset.rig, &self.take);
        check_size(take.frames.saturating_mul(size_of::<f64>() * rig.joints().len()))?;
        let mut all = Vec::with_capacity(take.frames * rig.joints().len());
        for frame in 0..take.frames {
            self.progress.check()?;
            all.extend(take.pose(rig, take.time(frame), &self.edits));
        }
        Ok(all)
    }

    /// Whether a file of this name gets the rig's meshes and textures.
    pub(crate) fn holds_shapes(path: &Path) -> bool {
        paths::extension(path) == "glb"
    }

    /// The fields are the caller's to fill in, and the writers index by them.
    fn check(&self) -> Result<()> {
        let rig = &self.asset.rig;
        rig.check_edits(&self.edits)?;
        self.placement.check()?;
        for clip in self.asset.clips.iter().chain(&self.take.clip) {
            clip.check(rig)?;
        }
        if self.take.frames == 0 || !(self.take.start.is_finite() && self.take.start >= 0.0) {
            bail!("a take needs at least one frame, and a finite start of 0 or more");
        }
        Ok(())
    }

    /// For a format that holds one clip.
    fn note_other_clips(&self, report: &mut Report) {
        if !self.with_other_clips {
            return;
        }
        for clip in &self.asset.clips {
            if clip.has_motion() && !self.take.is_of(clip) {
                report.note_about(NoteKind::Detail, "The format holds one clip, so these are left out", &clip.name);
            }
        }
    }
}

/// Fails if a file that is written of the asset could hold what that took from outside its own folders.
pub fn refuse_outside_data(asset: &Asset, holds_shapes: bool) -> Result<()> {
    const MOST_NAMED: usize = 12;
    let all = asset.all_inputs().flat_map(|inputs| &inputs.outside);
    let held = all.filter(|data| holds_shapes || !matches!(data, OutsideData::Shape(_)));
    let names: Vec<String> = held.map(OutsideData::to_string).collect();
    if names.is_empty() {
        return Ok(());
    }
    let mut listed = names[..names.len().min(MOST_NAMED)].join(", ");
    if names.len() > MOST_NAMED {
        listed += &format!(" and {} more", names.len() - MOST_NAMED);
    }
    let message = format!(
        "the model takes data from outside its own folders: {listed}. If an export may hold that, add --allow-outside"
    );
    Err(Error::new(message).of_kind(ErrorKind::OutsideData(names.into())).in_file(&asset.path))
}
