//! Acclaim's ASF skeletons and AMC motion, opened from either file.

mod motion;
mod pairing;
mod sections;
mod skeleton;

use std::path::Path;

use self::skeleton::Skeleton;
use super::contents::BareMotion;
use super::context::Context;
use super::guess::guess_placement;
use super::paths;
use crate::error::bail;
use crate::rig::{Asset, Clip, Format, NoteKind};
use crate::{Result, words};

/// The file's own unit is believed if it is within these ratios of the unit that the figure suggests.
const PLAUSIBLE_UNIT_RATIO: std::ops::Range<f64> = 0.67..1.5;

pub const FORMAT: Format = Format { guesses_up: true, ..Format::new("asf") };

/// A subject of CMU's may have seventy trials, and reading them all would not be opening at once.
const MOST_CLIPS: usize = 16;

pub fn read_asf(path: &Path, bytes: &[u8], context: &mut Context) -> Result<Asset> {
    let skeleton = skeleton::read(&context.decode(bytes), context)?;
    let motions = pairing::motions_for(path, context.source());
    if motions.len() > MOST_CLIPS {
        let all = words::count(motions.len(), "AMC file");
        let text = format!("Of {all} beside it, the first {MOST_CLIPS} were read. Open any other by itself.");
        context.note(NoteKind::Numbers, text);
    }
    let mut clips = Vec::new();
    for motion in motions.iter().take(MOST_CLIPS) {
        match context.read_text(motion).and_then(|text| read_paired(motion, &text, path, &skeleton, context)) {
            Ok(clip) => clips.push(clip),
            Err(error) => context.note(NoteKind::Numbers, format!("Left out {}.", error.in_file(motion).summary())),
        }
    }
    Ok(asset(skeleton, clips, context))
}

pub fn read_amc(path: &Path, bytes: &[u8], context: &mut Context) -> Result<Asset> {
    let text = context.decode(bytes);
    let Some(found) = pairing::skeleton_for(path, context.source()) else {
        bail!(
            "an AMC file needs its .asf skeleton, and none in this folder goes with its name; open the skeleton with --motion and this file"
        );
    };
    context.note(NoteKind::Guess, format!("The skeleton is {}.", paths::file_name(&found)));
    let skeleton = skeleton::read(&context.read_text(&found)?, context).map_err(|error| error.in_file(&found))?;
    let clip = read_paired(path, &text, &found, &skeleton, context)?;
    Ok(asset(skeleton, vec![clip], context))
}

/// Reads motion for a skeleton that was paired with it by name, and warns if that pairing is doubtful.
fn read_paired(
    path: &Path,
    text: &str,
    skeleton_path: &Path,
    skeleton: &Skeleton,
    context: &mut Context,
) -> Result<Clip> {
    let (clip, _) = motion::read(text, paths::stem(path), skeleton, context)?;
    if pairing::is_doubtful(skeleton_path, path, text) {
        note_other_subject(skeleton_path, path, context);
    }
    Ok(clip)
}

fn note_other_subject(skeleton: &Path, motion: &Path, context: &mut Context) {
    let text = format!("By its name, {} may be another subject's skeleton than that of", paths::file_name(skeleton));
    context.note_about(NoteKind::Numbers, text, &paths::file_name(motion));
}

/// Reads an AMC file onto an open ASF rig. The skeleton is read again, since only it says what the numbers mean.
pub fn read_motion(path: &Path, bytes: &[u8], asset: &Asset, context: &mut Context) -> Result<BareMotion> {
    let text = context.decode(bytes);
    let Some(skeleton_path) = asset.inputs.read.iter().find(|file| paths::extension(file) == "asf") else {
        bail!("the open rig has no ASF file")
    };
    let skeleton = skeleton::read(&context.source().read_text(skeleton_path)?, &mut Context::default())?;
    if skeleton.rig.joints() != asset.rig.joints() {
        bail!("the skeleton has changed on disk; open it again");
    }
    if pairing::name_other_subjects(skeleton_path, path) {
        note_other_subject(skeleton_path, path, context);
    }
    let (clip, fits_rig) = motion::read(&text, paths::stem(path), &skeleton, context)?;
    Ok(BareMotion { fits_rig, ..BareMotion::of(vec![clip]) })
}

fn asset(skeleton: Skeleton, clips: Vec<Clip>, context: &mut Context) -> Asset {
    let mut placement = guess_placement(&skeleton.rig, clips.first());
    // Exporters disagree on what `length` means, so it is believed only where the figure bears it out.
    let is_plausible = PLAUSIBLE_UNIT_RATIO.contains(&(skeleton.stated_unit / placement.unit));
    if is_plausible {
        placement.unit = skeleton.stated_unit;
    }
    let unit = if is_plausible { String::new() } else { format!(", in {}", placement.unit_name()) };
    let up = placement.up.name().to_uppercase();
    context.note(NoteKind::Guess, format!("From the figure, the guess is {up} up{unit}."));
    Asset::new(FORMAT, skeleton.rig, clips, placement)
}
