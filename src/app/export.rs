//! `skelview export`

use super::cli::ExportArgs;
use super::console::{warn, warn_of};
use super::load_options::{LoadOptions, Start};
use super::signals::with_progress;
use super::{unused_options, values};
use crate::Result;
use crate::formats::{self, Export, Progress};
use crate::math::Axis;
use crate::output::{ExportOptions, Frames, Output, Request, Writer};
use crate::rig::NoteKind;
use crate::scene::Document;

pub fn run(args: &ExportArgs) -> Result<()> {
    let mut load = LoadOptions::from_command_line(&args.input, &args.pose, Start::InAnyClip)?;
    load.placement.up = values::PerFile(vec![values::option("up", &args.up, "x, y or z", Axis::from_name)?]);
    load.placement.unit = values::PerFile(vec![values::positive("unit", &args.unit)?]);
    load.frames = values::frame_range(&args.frames)?.unwrap_or(load.frames);
    let figure = load.load_input(&args.input, &Progress::default())?.figure;

    formats::refuse_overwrite(&args.output, args.pose.pose_file.as_deref())?;
    unused_options::for_export(args, figure.asset());
    if Export::holds_shapes(&args.output) {
        warn_of(NoteKind::Appearance, figure.asset());
    }
    let options = ExportOptions {
        with_other_clips: load.frames == Frames::All && load.clip.get(0).is_none() && !load.has_no_clip,
        allows_outside: args.allow_outside,
    };
    let request = Request { document: Document::of(figure), frames: load.frames, output: Output::Export(options) };
    for note in with_progress(|progress| Writer::default().write(&request, &args.output, &progress))? {
        warn(&format!("{}: {note}", args.output.display()));
    }
    Ok(())
}
