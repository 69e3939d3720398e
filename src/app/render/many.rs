//! Many files as a contact sheet, or as the window's grid.

use std::path::PathBuf;

use rayon::prelude::*;

use super::Order;
use crate::app::cli::PoseOptions;
use crate::app::console::{warn, warn_of};
use crate::app::setup::Setup;
use crate::app::studio::{Look, MediaFormat, Reel, RenderJob, Span, Subject};
use crate::app::{unused_options, values};
use crate::error::bail;
use crate::formats::{self, Loader, Progress, Take};
use crate::math::Camera;
use crate::rig::{NoteKind, frame_at};
use crate::scene::{Gallery, Layer, Layers, Member, Slot};
use crate::{ErrorKind, Result, limits};

const CELL_SIDE: u32 = 320;
const SMALLEST_CELL: u32 = 16;

impl Order<'_> {
    /// Reads every file. One that fails is a warning, unless they all do or the output is an input of one.
    fn each<T: Send>(
        &self,
        files: &[PathBuf],
        progress: &Progress,
        read: impl Fn(&PathBuf) -> Result<T> + Sync,
    ) -> Result<Vec<Result<T>>> {
        let done = std::sync::atomic::AtomicUsize::new(0);
        let step = |file| {
            progress
                .step("file", done.fetch_add(1, std::sync::atomic::Ordering::Relaxed), files.len())
                .map(|()| read(file))
        };
        let outcomes: Vec<Result<T>> = files.par_iter().map(step).collect::<Result<_>>()?;
        for error in outcomes.iter().filter_map(|outcome| outcome.as_ref().err()) {
            if error.kind == ErrorKind::Overwrite {
                return Err(error.clone());
            }
            formats::refuse_overwrite(&self.args.output, error.input_files.iter().map(PathBuf::as_path))?;
            warn(&error.summary());
        }
        if outcomes.iter().all(Result::is_err) {
            bail!("none of the {} files could be drawn", files.len());
        }
        Ok(outcomes)
    }

    pub fn sheet(&self, files: &[PathBuf], progress: &Progress) -> Result<RenderJob> {
        // The layout whose cells come out largest at the shape that their contents have.
        let shape = self.poses.map_or(1.0, |poses| (0.6 * poses as f64).max(1.0));
        let cell_in = |[width, height]: [u32; 2], columns: usize| {
            [width / columns as u32, height / files.len().div_ceil(columns) as u32]
        };
        let room = |columns: &usize| {
            let [width, height] = cell_in(self.settings.size.map(|side| side * 1024), *columns);
            (f64::from(width) / shape).min(height.into()) as u64
        };
        let columns = (1..=files.len()).rev().max_by_key(room).unwrap_or(1);
        let usual = [
            (shape * f64::from(CELL_SIDE)) as u64 * columns as u64,
            u64::from(CELL_SIDE) * files.len().div_ceil(columns) as u64,
        ];
        let longest = usual[0].max(usual[1]).max(limits::MAX_IMAGE_SIDE.into());
        let usual = usual.map(|side| ((side * u64::from(limits::MAX_IMAGE_SIDE) / longest) as u32).next_multiple_of(2));
        let size = if self.args.view.size.is_some() { self.settings.size } else { usual };
        let cell = cell_in(size, columns);
        if cell[0].min(cell[1]) < SMALLEST_CELL {
            bail!("{}x{} is too small for {} cells; give a larger --size", size[0], size[1], files.len());
        }
        let (options, pose) = (self.args.input.options()?, PoseOptions { holds_last: true, ..self.args.pose.clone() });
        let loader = Loader::default();
        let read = |file: &PathBuf| {
            let asset = loader.open_with(file, &options, &Progress::default())?;
            formats::refuse_overwrite(&self.args.output, asset.input_files())?;
            self.one(Setup::of_asset(asset, &pose)?, cell, false).map_err(|error| error.in_file(file))
        };
        let look =
            Look { size: cell, background: self.settings.background, layers: Layers::default(), is_figure: true };
        let missing = |_| Reel {
            subject: Subject::Missing,
            camera: Camera::default(),
            span: Span::of(&Take::whole(None)),
            look,
            caption: None,
        };
        let reels = self.each(files, progress, read)?.into_iter().zip(formats::short_names(files));
        let reels = reels.map(|(reel, name)| reel.unwrap_or_else(missing).captioned(name, self.settings.framing));
        Ok(RenderJob { reels: reels.collect(), size, columns, fps: None, is_turntable: false, repeats: 1 })
    }

    pub fn grid(&self, files: &[PathBuf], progress: &Progress) -> Result<Reel> {
        let (args, settings) = (self.args, &self.settings);
        args.pose.refuse_for_many()?;
        if !args.trail.is_empty() {
            bail!("--trail is for one file, or for a --sheet of many");
        }
        unused_options::for_grid(&args.view, settings.layers);
        if self.medium != MediaFormat::Png {
            unused_options::for_film_of_grid(args);
        }
        let (overrides, start) = (settings.overrides(&args.input)?, values::shared_time(&args.pose)?);
        let layers = settings.layers.unwrap_or([Layer::Ground, Layer::Labels].into_iter().collect());
        let look = Look { size: settings.size, background: settings.background, layers, is_figure: false };
        let mut gallery = Gallery::new(formats::short_names(files));
        let loader = Loader::default();
        let members = self.each(files, progress, |file| overrides.load(file, &loader))?;
        for (entry, member) in gallery.entries.iter_mut().zip(members) {
            if let Ok(Member { asset, .. }) = &member {
                formats::refuse_overwrite(&args.output, asset.input_files())?;
                warn_of(NoteKind::Numbers, asset);
                warn_of(NoteKind::Appearance, asset);
            }
            entry.slot = Slot::of(member);
        }
        let (fps, seconds) = gallery.length();
        let count = frame_at(seconds, fps) + 1;
        let (first, end) =
            values::frames(&args.frames)?.unwrap_or((start.map_or(0, |start| frame_at(start, fps)), None));
        let end = end.unwrap_or(count);
        if first >= end || end > count {
            bail!("the longest clip has frames 0..{count}, and ends at {} s", crate::words::number(seconds, 4));
        }
        let span = Span { start: start.unwrap_or(first as f64 / fps), frames: end - first, fps };
        gallery.arrange(look.pixels());
        gallery.pose(span.start, layers);
        let (camera, corners) =
            (gallery.camera(settings.framing, None, look.pixels()), gallery.setting().bounds.corners());
        let mut reel = Reel { subject: Subject::Many(gallery), camera, span, look, caption: None };
        args.turntable.then(|| reel.fit_turntable(settings.framing, &corners));
        Ok(reel)
    }
}
