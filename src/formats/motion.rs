//! Clips from another file, made to play on an open rig.

use std::path::Path;

use super::context::Context;
use super::{Listings, acclaim, clip_file, files, joint_csv};
use crate::error::bail;
use crate::eval::Retarget;
use crate::rig::{Asset, Clip, Motion, MotionFile, NoteKind, OpenOptions, OutsideData, Report};
use crate::{Result, words};

pub fn read_motion(path: &Path, asset: &Asset) -> Result<Motion> {
    match files::extension(path).as_str() {
        "toml" => read_clips(path, |text, context| clip_file::read(text, &asset.rig, context)).or_else(|error| {
            // A rig file's clips are for its own joints, so on another rig they are like any other file's.
            super::open(path).and_then(|own| motion_from(&own, asset)).or(Err(error))
        }),
        "csv" | "tsv" => {
            read_clips(path, |text, context| Ok(vec![joint_csv::read(text, files::stem(path), &asset.rig, context)?]))
        }
        _ if is_native_motion(path, asset) => read_amc(path, asset),
        _ => motion_from(&super::open(path)?, asset).map_err(|error| error.in_file(path)),
    }
}

/// True for a kind of file that is made to go with this asset's format, as AMC is with ASF.
pub fn is_native_motion(path: &Path, asset: &Asset) -> bool {
    files::extension(path) == "amc" && asset.format == acclaim::FORMAT
}

/// For a text file that holds motion and no rig.
fn read_clips(path: &Path, read: impl FnOnce(&str, &mut Context) -> Result<Vec<Clip>>) -> Result<Motion> {
    let mut context = Context::new(path, &OpenOptions::default(), &Listings::default());
    let bytes = files::read(path).map_err(|error| context.failure(error))?;
    let text = context.decode(&bytes);
    let clips = read(&text, &mut context).map_err(|error| context.failure(error))?;
    let (notes, inputs) = context.finish();
    let is_clip_file = files::extension(path) == "toml" && super::contents(path) == super::Contents::Motion;
    let text = is_clip_file.then(|| text.into());
    Ok(Motion { clips, file: MotionFile { path: path.to_owned(), inputs, notes, text } })
}

fn read_amc(path: &Path, asset: &Asset) -> Result<Motion> {
    let mut has_every_bone = false;
    let direct = read_clips(path, |text, context| {
        let clip;
        (clip, has_every_bone) = acclaim::read_motion(path, text, asset, context)?;
        Ok(vec![clip])
    });
    if has_every_bone {
        return direct;
    }
    // It is for another skeleton, which may be beside it.
    match super::open(path) {
        Ok(own) if own.rig.joints() != asset.rig.joints() => {
            motion_from(&own, asset).map_err(|error| error.in_file(path))
        }
        _ => direct,
    }
}

/// The names of the nodes of `source` that its clips move: those that `retarget` matches, and those that it does not.
fn moved_nodes<'a>(source: &'a Asset, retarget: &Retarget) -> (Vec<&'a str>, Vec<&'a str>) {
    let mut is_moved = vec![false; source.rig.nodes().len()];
    for track in source.clips.iter().flat_map(|clip| &clip.tracks) {
        is_moved[source.rig.owner(track.joints().start)] = true;
    }
    let is_matched = retarget.used_nodes();
    let names = |matched: bool| {
        (0..is_moved.len())
            .filter(|&node| is_moved[node] && is_matched[node] == matched)
            .map(|node| &*source.rig.nodes()[node].name)
            .collect()
    };
    (names(true), names(false))
}

/// True for a file of bare motion whose bones are mostly those of a character that has a body.
pub fn is_motion_for(source: &Asset, target: &Asset) -> bool {
    let (matched, unmatched) = moved_nodes(source, &Retarget::new(source, target));
    // The built-in humanoid is only what the window starts with.
    let is_character = target.rig.has_shapes() && !target.inputs.read.is_empty();
    is_character && !source.rig.has_shapes() && matched.len() > 2 * unmatched.len()
}

pub fn motion_from(source: &Asset, target: &Asset) -> Result<Motion> {
    if source.default_clip().is_none() {
        bail!("the file has no motion");
    }
    let retarget = Retarget::new(source, target);
    let (matched, unmatched) = moved_nodes(source, &retarget);
    if matched.is_empty() {
        bail!("none of the nodes that it moves is in {}; it moves {}", target.title(), words::list(&unmatched));
    }
    if (matched.len() < 3 || retarget.drops_every_limb()) && unmatched.len() > 3 * matched.len() {
        let (few, others) = (words::list(&matched), words::list(&unmatched));
        bail!("of the nodes that it moves, only {few} can be found in {}; the others are {others}", target.title());
    }

    let mut report = Report::default();
    for note in source.notes.iter().filter(|note| matches!(note.kind, NoteKind::Numbers | NoteKind::Guess)) {
        report.add(note.clone());
    }
    for name in unmatched {
        report.note_about(NoteKind::Numbers, "The rig has no match for these nodes of the motion", name);
    }
    if let Some(lift) = retarget.visible_lift() {
        let (way, metres) = (if lift > 0.0 { "raised" } else { "lowered" }, words::number(lift.abs(), 3));
        report.note(NoteKind::Guess, format!("To suit this rig's feet and floor, the motion is {way} by {metres} m."));
    }
    for (node, own) in target.rig.nodes().iter().zip(&retarget.matches) {
        if own.is_none() && !node.is_helper && node.joints().next().is_some() {
            report.note_about(
                NoteKind::Detail,
                "The motion has no match for these nodes, which stay at rest",
                &node.name,
            );
        }
    }
    let clips = source.clips.iter().map(|clip| retarget.clip(clip)).collect::<Result<_>>()?;
    let mut inputs = source.inputs.clone();
    // The source's shapes are not taken.
    inputs.outside.retain(|outside| !matches!(outside, OutsideData::Shape(_)));
    Ok(Motion { clips, file: MotionFile { path: source.path.clone(), inputs, notes: report.into_notes(), text: None } })
}
