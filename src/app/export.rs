//! `skelview export`

use super::cli::ExportArgs;
use super::console::{warn, warn_of};
use super::job::with_progress;
use super::setup::Setup;
use super::values;
use crate::Result;
use crate::formats::{self, Export};
use crate::math::Axis;
use crate::rig::{NoteKind, PlacementOverrides};

pub fn run(args: &ExportArgs) -> Result<()> {
    let (up, unit) =
        (values::option("up", &args.up, "x, y or z", Axis::from_name)?, values::positive("unit", &args.unit)?);
    let mut setup = Setup::new(&args.input, &args.pose)?;
    formats::refuse_overwrite(&args.output, args.pose.pose_file.as_deref())?;
    super::unused_options::for_export(args, &setup.asset);
    if Export::holds_shapes(&args.output) {
        warn_of(NoteKind::Appearance, &setup.asset);
    }
    // A clip that holds still has frames all the same.
    setup.clip = setup.clip.or(setup.asset.clips.iter().position(|clip| clip.frames > 0 && !args.pose.rest));
    let take = setup.take(&args.frames)?;
    setup.time = take.clip.as_ref().map(|_| take.start);
    setup.reach(&args.pose, true)?;
    let Setup { asset, edits, .. } = setup;
    let placement = asset.placement.overridden(PlacementOverrides { up, unit, ..PlacementOverrides::default() });
    let with_other_clips =
        [&args.frames, &args.pose.clip, &args.pose.frame, &args.pose.time].iter().all(|given| given.is_none())
            && !args.pose.rest;
    let notes = with_progress(|progress| {
        Export { asset, placement, edits, take, with_other_clips, allows_outside: args.allow_outside, progress }
            .write(&args.output)
    })?;
    for note in notes {
        warn(&format!("{}: {}", args.output.display(), note.brief()));
    }
    Ok(())
}
