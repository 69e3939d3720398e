//! Acclaim's ASF skeletons and AMC motion, opened from either file.

mod motion;
mod skeleton;

use std::path::{Path, PathBuf};

use super::context::{Context, folder_of};
use super::files;
use super::guess::guess_placement;
use crate::error::bail;
use crate::rig::{Asset, Clip, Format};
use crate::{Result, words};

pub const LACKS_BONES: &str = "The skeleton lacks these bones of the motion";

/// A subject of CMU's may have seventy trials, and reading them all would not be opening at once.
const MOST_CLIPS: usize = 16;

pub fn read_asf(path: &Path, text: &str, context: &mut Context) -> Result<Asset> {
    let skeleton = skeleton::read(text, context)?;
    let skeletons = neighbours(path, "asf");
    let mut motions = neighbours(path, "amc");
    motions
        .retain(|motion| skeleton_for(motion, &skeletons).is_some_and(|found| found.file_name() == path.file_name()));
    if motions.len() > MOST_CLIPS {
        context.note(format!(
            "Of {} beside it, the first {MOST_CLIPS} were read. Open any other by itself.",
            words::count(motions.len(), "AMC file")
        ));
    }
    let mut clips = Vec::new();
    for path in motions.iter().take(MOST_CLIPS) {
        match context.read_text(path).and_then(|text| motion::read(&text, files::stem(path), &skeleton, context)) {
            Ok(clip) => clips.push(clip),
            Err(error) => context
                .note(format!("Left out {}.", error.in_file(path).to_string().lines().next().unwrap_or_default())),
        }
    }
    Ok(asset(skeleton, clips, context))
}

pub fn read_amc(path: &Path, text: &str, context: &mut Context) -> Result<Asset> {
    let skeletons = neighbours(path, "asf");
    let Some(found) = skeleton_for(path, &skeletons) else {
        bail!(
            "an AMC file needs its .asf skeleton, and none in this folder goes with its name; open the skeleton with --motion and this file"
        );
    };
    context.note(format!("The skeleton is {}.", found.file_name().unwrap_or_default().to_string_lossy()));
    let skeleton = skeleton::read(&context.read_text(found)?, context).map_err(|error| error.in_file(found))?;
    let clip = motion::read(text, files::stem(path), &skeleton, context)?;
    Ok(asset(skeleton, vec![clip], context))
}

/// Motion for the skeleton that `asset` was read from. Only that file says what an AMC file's numbers mean.
pub fn read_motion(path: &Path, asset: &Asset, context: &mut Context) -> Result<Clip> {
    let Some(skeleton) = asset.files.iter().find(|file| files::extension(file) == "asf") else {
        bail!("the open rig has no ASF file")
    };
    let skeleton = skeleton::read(&files::read_text(skeleton)?, &mut Context::default())?;
    if skeleton.rig.joints() != asset.rig.joints() {
        bail!("the skeleton has changed on disk; open it again");
    }
    motion::read(&files::read_text(path)?, files::stem(path), &skeleton, context)
}

fn asset(skeleton: skeleton::Skeleton, clips: Vec<Clip>, context: &mut Context) -> Asset {
    let mut placement = guess_placement(&skeleton.rig, clips.first());
    // Exporters disagree on what `length` means, so it is believed only where the figure bears it out.
    let is_plausible = (0.67..1.5).contains(&(skeleton.stated_unit / placement.unit));
    if is_plausible {
        placement.unit = skeleton.stated_unit;
    }
    let unit = if is_plausible { String::new() } else { format!(", in {}", placement.unit_name()) };
    context.note(format!("From the figure, the guess is {} up{unit}.", placement.up.name().to_uppercase()));
    Asset::new(Format::Asf, skeleton.rig, clips, placement, Vec::new())
}

fn neighbours(path: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder_of(path).join(".")).into_iter().flatten().flatten();
    let mut found: Vec<PathBuf> = entries
        .map(|entry| path.with_file_name(entry.file_name()))
        .filter(|other| files::extension(other) == extension)
        .collect();
    found.sort();
    found
}

/// The one with the same name, or else with the most words in common from the start, or else the only one.
fn skeleton_for<'a>(motion: &Path, skeletons: &'a [PathBuf]) -> Option<&'a PathBuf> {
    let words = |path: &Path| -> Vec<String> {
        files::stem(path).to_lowercase().split(['_', '-', ' ', '.']).map(String::from).collect()
    };
    let wanted = words(motion);
    let likeness = |skeleton: &PathBuf| {
        let own = words(skeleton);
        let shared = own.iter().zip(&wanted).take_while(|(a, b)| a == b).count();
        (shared, shared == own.len())
    };
    let best = skeletons.iter().max_by_key(|skeleton| likeness(skeleton))?;
    let is_alone = skeletons.iter().filter(|other| likeness(other) == likeness(best)).count() == 1;
    is_alone.then_some(best)
}
