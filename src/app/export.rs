//! `skelview export`

use super::cli::ExportArgs;
use super::console::{warn, warn_of};
use super::load_options::{LoadOptions, Start};
use super::signals::with_progress;
use super::{unused_options, values};
use crate::Result;
use crate::error::bail;
use crate::formats::{self, Export, Progress};
use crate::output::{ExportOptions, Frames, Output, Request, Writer};
use crate::rig::{NoteKind, parse_color};
use crate::scene::{Document, Tint};

pub fn run(args: &ExportArgs) -> Result<()> {
    let mut load = LoadOptions::from_command_line(&args.input, &args.pose, Start::InAnyClip)?;
    load.placement.up = values::PerFile(vec![values::up_axis(&args.up)?]);
    load.placement.unit = values::PerFile(vec![values::positive("unit", &args.unit)?]);
    load.frames = values::frame_range(&args.frames)?.unwrap_or(load.frames);
    refuse_outside_rig(args)?;
    let color = values::option("color", &args.color, "'#rrggbb'", parse_color)?;
    let mut figure = load.load_input(&args.input, &Progress::default())?.figure;
    figure.color = color.map(Tint::solid);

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
