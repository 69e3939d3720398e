//! Pictures, films and exports. The command line, the window and other programs all fill in one [`Request`].

mod cell;
mod frames;
mod gif;
mod media;
#[cfg(not(target_family = "wasm"))]
mod mp4;
pub(crate) mod opening;
pub(crate) mod page;
mod render_job;
mod request;

use std::path::Path;

use image::RgbaImage;

pub use self::frames::Frames;
pub use self::media::MediaFormat;
pub use self::opening::OpeningView;
pub use self::page::set_web_viewer;
use self::render_job::RenderJob;
pub use self::request::{ExportOptions, Output, PageOptions, RenderOptions, Request};
use crate::error::bail;
use crate::formats::{self, Export, Progress};
use crate::render::{Gpu, Snapshots};
use crate::rig::{Note, Report};
use crate::scene::Figure;
use crate::{ErrorKind, Result};

/// Carries out requests. It starts a graphics device for its first picture, and keeps that for the later ones.
#[derive(Default)]
pub struct Writer {
    snapshots: Option<Snapshots>,
}

impl Writer {
    /// Writes the format that the path's extension names. The file appears whole or not at all, and is never one
    /// that the figures were read from. Returns a sentence for each thing that could not be as it was asked for.
    pub fn write(&mut self, request: &Request, path: &Path, progress: &Progress) -> Result<Vec<String>> {
        formats::refuse_overwrite(path, request.document.input_files())?;
        match &request.output {
            Output::Export(options) => export(request, options, path, progress),
            Output::Page(options) => page::write(request, options, path, progress),
            Output::Render(options) => {
                let job = RenderJob::new(&request.document, request.frames, options, MediaFormat::of(path)?)?;
                self.draw(|snapshots| job.write(snapshots, path, progress))
            }
        }
    }

    /// The picture that a `.png` would hold, in sRGB with straight alpha. Fails for a request to export.
    pub fn picture(&mut self, request: &Request) -> Result<RgbaImage> {
        Ok(self.picture_with_notes(request, &Progress::default())?.0)
    }

    pub(crate) fn picture_with_notes(
        &mut self,
        request: &Request,
        progress: &Progress,
    ) -> Result<(RgbaImage, Vec<String>)> {
        let Output::Render(options) = &request.output else { bail!("an export is no picture") };
        let mut job = RenderJob::new(&request.document, request.frames, options, MediaFormat::Png)?;
        Ok((self.draw(|snapshots| job.still(snapshots, progress))?, job.notes))
    }

    fn draw<T>(&mut self, work: impl FnOnce(&mut Snapshots) -> Result<T>) -> Result<T> {
        let mut snapshots = match self.snapshots.take() {
            Some(snapshots) => snapshots,
            None => Snapshots::new(&Gpu::headless()?),
        };
        let outcome = work(&mut snapshots);
        // After a failure the device may be lost, so the next picture starts another.
        if outcome.as_ref().err().is_none_or(|error| error.kind == ErrorKind::Interrupted) {
            self.snapshots = Some(snapshots);
        }
        outcome
    }
}

fn export(request: &Request, options: &ExportOptions, path: &Path, progress: &Progress) -> Result<Vec<String>> {
    let [index] = request.document.drawn()[..] else { bail!("an export holds one figure") };
    let figure = request.document.figure(index);
    let mut export = export_of(figure, request.frames, options, progress)?;
    if let Some(tint) = figure.color.filter(|_| Export::holds_shapes(path)) {
        let clip = figure.clip().map(|clip| &**clip);
        export.asset = formats::with_body(export.asset, clip, figure.placement(), Some(tint.color));
    }
    let stage = if options.changes.touches_motion() { Some(figure.animation().stage()) } else { None };
    let notes = export.write_changed(path, options.changes, stage)?;
    Ok(notes.iter().map(Note::brief).collect())
}

pub(crate) fn export_of(
    figure: &Figure,
    frames: Frames,
    options: &ExportOptions,
    progress: &Progress,
) -> Result<Export> {
    Ok(Export {
        asset: (**figure.asset()).clone(),
        placement: figure.placement(),
        edits: figure.edits().clone(),
        take: frames.take(figure)?,
        with_other_clips: options.with_other_clips,
        allows_outside: options.allows_outside,
        progress: progress.clone(),
    })
}

/// The figure with just what an export of these frames would hold, and a sentence for each thing that was done to it.
pub(crate) fn changed_figure(
    figure: &Figure,
    frames: Frames,
    options: &ExportOptions,
    progress: &Progress,
) -> Result<(Figure, Vec<String>)> {
    let mut changed = figure.clone();
    let needs_baking = options.changes.touches_motion() || frames != Frames::All;
    if !needs_baking && options.with_other_clips {
        return Ok((changed, Vec::new()));
    }
    let mut export = export_of(figure, frames, options, progress)?;
    let mut report = Report::default();
    if needs_baking {
        options.changes.check()?;
        let baked = export.with_motion_changed(options.changes, figure.animation().stage(), true, &mut report);
        export = baked.map_err(|error| error.in_file(&figure.asset().path))?;
    }
    let mut clip = figure.clip_index();
    if !options.with_other_clips {
        export.asset.clips = Vec::from_iter(export.take.clip);
        clip = clip.map(|_| 0);
    }
    // Its text has the clips as they were.
    export.asset.source = None;
    changed.set_asset(export.asset.into(), clip);
    changed.set_edits(export.edits)?;
    Ok((changed, report.into_notes().iter().map(Note::brief).collect()))
}
