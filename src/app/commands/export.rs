//! `skelview export`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::data_set::{DataSet, Member};
use super::page;
use crate::app::cli::{ExportArgs, LayoutOptions};
use crate::app::console::{complain, warn_of, warn_of_all};
use crate::app::load_options::{LoadOptions, Start};
use crate::app::signals::with_progress;
use crate::app::values::LayoutSettings;
use crate::app::{unused_options, values};
use crate::error::bail;
use crate::formats::{self, Changes, Export, Loader, Progress};
use crate::math::Axis;
use crate::output::{ExportOptions, Frames, Output, Request, Writer};
use crate::rig::{Asset, NoteKind};
use crate::scene::{Document, Figure};
use crate::words::count;
use crate::{Error, Result};

/// All that is asked of each file.
struct Job {
    load: LoadOptions,
    options: ExportOptions,
    layout: LayoutOptions,
}

impl Job {
    fn new(args: &ExportArgs) -> Result<Self> {
        let mut load = LoadOptions::from_command_line(&args.input, &args.pose, Start::InAnyClip)?;
        load.placement = values::placement(&args.view.placement)?;
        load.frames = values::frame_range(&args.frames)?.unwrap_or(load.frames);
        let is_rate = |fps: &f64| formats::RATES.contains(fps);
        let changes = Changes {
            fps: values::option("fps", &args.fps, "a number from 0.01 to 100000", |text| {
                values::number(text).filter(is_rate)
            })?,
            up: values::option("out-up", &args.out_up, "x, y or z", Axis::from_name)?,
            unit: values::positive("out-unit", &args.out_unit)?,
            mirrors: args.mirror,
            recenters: args.recenter,
            cleans: args.clean,
            as_qpos: args.qpos,
        };
        let with_other_clips = load.frames == Frames::All && load.clip.get(0).is_none() && !load.has_no_clip;
        let options = ExportOptions { changes, with_other_clips, allows_outside: args.allow_outside };
        Ok(Self { load, options, layout: args.layout.clone() })
    }

    /// Returns the warnings.
    fn write(&self, mut figure: Figure, output: &Path, progress: &Progress) -> Result<Vec<String>> {
        let colors = LayoutOptions { color: self.layout.color.clone(), ..LayoutOptions::default() };
        LayoutSettings::read(&colors, 1)?.style(0, &mut figure);
        let request =
            Request { document: Document::of(figure), frames: self.load.frames, output: Output::Export(self.options) };
        let notes = Writer::default().write(&request, output, progress)?;
        Ok(notes.into_iter().map(|note| format!("{}: {note}", output.display())).collect())
    }
}

/// The figure and the frames that an export would hold, and what it would change in them.
pub fn loaded(args: &ExportArgs, progress: &Progress) -> Result<(Figure, Frames, ExportOptions)> {
    let job = Job::new(args)?;
    Ok((job.load.load_input(&args.input, progress)?.figure, job.load.frames, job.options))
}

pub fn run(args: &ExportArgs) -> Result<()> {
    with_progress(|progress| write(args, &progress))
}

pub fn write(args: &ExportArgs, progress: &Progress) -> Result<()> {
    let job = Job::new(args)?;
    refuse_outside_rig(args)?;
    let known =
        |text: &str| Export::EXTENSIONS.into_iter().find(|own| own.eq_ignore_ascii_case(text.trim_start_matches('.')));
    if let Some(extension) = values::option("format", &args.format, "glb, bvh, npy, npz or csv", known)? {
        return export_all(args, job, extension, progress);
    }
    if formats::extension(&args.output) == "html" {
        warn_of_all(write_page(args, &job, progress)?);
        return Ok(());
    }
    if args.output.extension().is_none() && args.input.paths().iter().any(|path| path.is_dir()) {
        bail!("to export a folder into a folder, add --format, such as --format npy");
    }
    let figure = job.load.load_input(&args.input, progress)?.figure;
    formats::refuse_overwrite(&args.output, args.pose.pose_file.as_deref())?;
    unused_options::for_export(args, figure.asset());
    if Export::holds_shapes(&args.output) {
        warn_of(NoteKind::Appearance, figure.asset());
    }
    warn_of_all(job.write(figure, &args.output, progress)?);
    Ok(())
}

fn write_page(args: &ExportArgs, job: &Job, progress: &Progress) -> Result<Vec<String>> {
    formats::refuse_overwrite(&args.output, args.pose.pose_file.as_deref())?;
    unused_options::for_page(&args.view);
    let range = values::frame_range(&args.frames)?;
    // A page can start at any moment, or at rest, and still play all its clips.
    let options = ExportOptions { with_other_clips: range.is_none() && args.pose.clip.is_empty(), ..job.options };
    Writer::default().write(&page::request(&args.for_window(), options, range, progress)?, &args.output, progress)
}

fn export_all(args: &ExportArgs, mut job: Job, extension: &str, progress: &Progress) -> Result<()> {
    let paths = args.input.paths();
    if paths.is_empty() || (paths.len() > 1 && paths.iter().any(|path| path.is_dir())) {
        bail!("--format takes one folder, or some files");
    }
    job.load.check_counts(1)?;
    job.load.prints_warnings = false;
    unused_options::for_export_format(args, extension);
    std::fs::create_dir_all(&args.output).map_err(|error| Error::from(error).in_file(&args.output))?;
    let top = formats::real_path(&args.output);
    let inputs: Vec<PathBuf> = paths.iter().map(|path| formats::real_path(path)).collect();
    if inputs.contains(&top) {
        bail!("the output folder is the input folder, whose files might be replaced; choose another");
    }
    let export_one = |member: &Member| {
        // `walk.bvh` and `walk.fbx` must not both become `walk.npy`.
        let mut output = args.output.join(&member.relative);
        if member.shares_stem {
            output.add_extension(extension)
        } else {
            output.set_extension(extension)
        };
        let real = top.join(output.strip_prefix(&args.output).unwrap_or(&output));
        // An earlier result inside the input folder cannot be told from a take.
        if inputs.iter().any(|input| real.starts_with(input) && (real.exists() || !top.starts_with(input))) {
            bail!(kind: Overwrite, "{} is among the inputs, so it is not written; choose a folder outside them", output.display());
        }
        let figure = job.load.load(&member.path, 0, &Loader::default(), &Progress::default())?.figure;
        let report = Arc::new(Asset { clips: Vec::new(), ..Asset::clone(figure.asset()) });
        std::fs::create_dir_all(output.parent().unwrap_or(&args.output))?;
        formats::refuse_overwrite(&output, args.pose.pose_file.as_deref())?;
        Ok((report, job.write(figure, &output, &Progress::default())?))
    };
    let (mut files, mut failures) = (0, 0);
    let take = |outcome: Result<(Arc<Asset>, Vec<String>)>| {
        files += 1;
        match outcome {
            Ok((asset, warnings)) => {
                warn_of(NoteKind::Numbers, &asset);
                if extension == "glb" {
                    warn_of(NoteKind::Appearance, &asset);
                }
                warn_of_all(warnings);
            }
            Err(error) => {
                complain(&Error::new(error.summary()));
                failures += 1;
            }
        }
        Ok(())
    };
    DataSet { paths, left_out: Some(top.clone()) }.run(progress, export_one, take)?;
    if failures > 0 {
        bail!("{failures} of {} could not be exported", count(files, "file"));
    }
    Ok(())
}

/// A downloaded pose file can name any model on this machine as its rig.
fn refuse_outside_rig(args: &ExportArgs) -> Result<()> {
    let (Some(link), [rig]) = (&args.input.linked_from, &args.input.paths()[..]) else { return Ok(()) };
    let (link_file, rig_file) = (formats::real_path(link), formats::real_path(rig));
    let inside = link_file.parent().and_then(|folder| rig_file.strip_prefix(folder).ok());
    let is_hidden = |part: &std::ffi::OsStr| part.as_encoded_bytes().starts_with(b".");
    if !args.allow_outside && inside.is_none_or(|inside| inside.iter().any(is_hidden)) {
        let (link, rig) = (link.display(), rig.display());
        bail!("{link} takes its rig from {rig}, outside its own folder; name that rig too, or add --allow-outside");
    }
    Ok(())
}
