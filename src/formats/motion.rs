//! Clips from another file, made to play on an open rig.

use std::path::Path;

use super::context::Context;
use super::{acclaim, clip_file, files, joint_csv};
use crate::Result;
use crate::error::bail;
use crate::eval::Retarget;
use crate::rig::{Asset, Clip, Format};

#[derive(Debug, Clone)]
pub struct Motion {
    pub clips: Vec<Clip>,
    pub notes: Vec<String>,
}

pub fn read_motion(path: &Path, asset: &Asset) -> Result<Motion> {
    let mut context = Context::default();
    let mut read = || match files::extension(path).as_str() {
        "toml" => clip_file::read(&files::read_text(path)?, &asset.rig).or_else(|error| {
            // A rig file's clips are for its own joints, so on another rig they are like any other file's.
            super::open(path).and_then(|own| motion_from(&own, asset)).or(Err(error))
        }),
        "csv" | "tsv" => joint_csv::read(&files::read_text(path)?, files::stem(path), &asset.rig, &mut context)
            .map(|clip| only(vec![clip])),
        "amc" if asset.format == Format::Asf => {
            let mut report = Context::default();
            let direct = acclaim::read_motion(path, asset, &mut report);
            let direct = direct.map(|clip| Motion { clips: vec![clip], notes: report.take_notes() });
            let fits = |notes: &[String]| !notes.iter().any(|note| note.starts_with(acclaim::LACKS_BONES));
            if direct.as_ref().is_ok_and(|motion| fits(&motion.notes)) {
                return direct;
            }
            // It is for another skeleton, which may be beside it.
            super::open(path).ok().filter(|own| fits(&own.notes)).map_or(direct, |own| motion_from(&own, asset))
        }
        _ => motion_from(&super::open(path)?, asset),
    };
    let mut motion = read().map_err(|error| error.in_file(path))?;
    motion.notes.extend(context.take_notes());
    Ok(motion)
}

fn only(clips: Vec<Clip>) -> Motion {
    Motion { clips, notes: Vec::new() }
}

/// The names of the nodes of `source` that its clips move: those that `retarget` matches, and those that it does not.
fn moved_nodes<'a>(source: &'a Asset, retarget: &Retarget) -> (Vec<&'a str>, Vec<&'a str>) {
    let (mut is_moved, is_matched) = (vec![false; source.rig.nodes().len()], retarget.used_nodes());
    source
        .clips
        .iter()
        .flat_map(|clip| &clip.tracks)
        .for_each(|track| is_moved[source.rig.owner(track.joints().start)] = true);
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
    let is_character = target.rig.has_shapes() && !(target.format == Format::Rig && target.files.is_empty());
    is_character && !source.rig.has_shapes() && matched.len() > 2 * unmatched.len()
}

pub fn motion_from(source: &Asset, target: &Asset) -> Result<Motion> {
    if source.default_clip().is_none() {
        bail!("the file has no motion");
    }
    let retarget = Retarget::new(source, target);
    let (matched, unmatched) = moved_nodes(source, &retarget);
    if matched.is_empty() {
        bail!("none of the nodes that it moves is in {}; it moves {}", target.title(), crate::words::list(&unmatched));
    }
    if (matched.len() < 3 || retarget.drops_every_limb()) && unmatched.len() > 3 * matched.len() {
        let (few, others) = (crate::words::list(&matched), crate::words::list(&unmatched));
        bail!("of the nodes that it moves, only {few} can be found in {}; the others are {others}", target.title());
    }
    let mut context = Context::default();
    unmatched.iter().for_each(|name| context.note_about("The rig has no match for these nodes of the motion", name));
    let is_jointed = |node: &crate::rig::Node| !node.is_helper && node.joints().next().is_some();
    let left = target.rig.nodes().iter().zip(&retarget.matches).filter(|(node, own)| own.is_none() && is_jointed(node));
    left.for_each(|(node, _)| {
        context.note_about("The motion has no match for these nodes, which stay at rest", &node.name)
    });
    let clips = source.clips.iter().map(|clip| retarget.clip(clip)).collect::<Result<_>>()?;
    let damage = source.notes.iter().filter(|note| super::tells_of_damage(note)).cloned();
    Ok(Motion { clips, notes: damage.chain(context.take_notes()).collect() })
}
