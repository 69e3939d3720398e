//! Clips from another file, made to play on an open rig.

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use super::context::Context;
use super::loader::Loader;
use super::markers::skeleton_in_markers;
use super::readers;
use crate::error::bail;
use crate::eval::{Retarget, RobotRetarget};
use crate::rig::{Asset, Clip, Motion, MotionFile, NodeMatches, Note, NoteKind, OutsideData, Report};
use crate::{Result, words};

/// Fewer matched nodes than this cannot carry a motion.
const FEWEST_USEFUL_MATCHES: usize = 3;
/// A poor match is refused if it leaves this many nodes unmatched for each one that it matches.
const UNMATCHED_RATIO_TO_REFUSE: usize = 3;
/// An opened file is taken for motion if it matches this many nodes for each one that it does not.
const MATCHED_RATIO_FOR_MOTION: usize = 2;

impl Loader {
    /// The clips of one file, made to play on `asset`. [`Asset::with_motion`] adds them to it.
    ///
    /// A file that names the rig's joints is read straight onto it. One with a rig of its own is retargeted.
    pub fn read_motion(&self, path: &Path, asset: &Asset) -> Result<Motion> {
        let failure = |error| Context::new(path, &asset.options, &self.source).failure(error);
        self.motion_in(path, &self.source.read_bytes(path).map_err(failure)?, asset)
    }

    /// The same, with `bytes` as the contents of the file.
    pub(crate) fn motion_in(&self, path: &Path, bytes: &[u8], asset: &Asset) -> Result<Motion> {
        let options = &asset.options.for_motion(asset.takes);
        let mut context = Context::new(path, options, &self.source);
        let retargeted = |own: &Asset| motion_from(own, asset).map_err(|error| error.in_file(path));
        let Some(read) = readers::choose(path, bytes).and_then(|reader| reader.motion_reader_for(asset)) else {
            return retargeted(&self.read_with(path, bytes, options)?);
        };

        let bare = read(path, bytes, asset, &mut context);
        let fits_rig = bare.as_ref().is_ok_and(|bare| bare.fits_rig);
        if !fits_rig && asset.rig.is_robot() && bare.as_ref().is_ok_and(|bare| bare.clips.is_empty()) {
            return retargeted(&self.read_with(path, bytes, options)?);
        }
        // It may be for another rig, which is in the same file or beside it. A log of the wrong width is not.
        if !fits_rig
            && let Ok(own) = self.read_with(path, bytes, options)
            && own.rig.joints() != asset.rig.joints()
            && !(asset.rig.is_robot() && own.array_nodes.is_some() && !own.rig.body().is_whole_person())
        {
            return retargeted(&own);
        }
        let bare = bare.map_err(|error| context.failure(error))?;
        let (notes, inputs) = context.finish();
        let file = MotionFile {
            path: path.to_owned(),
            inputs,
            notes,
            text: bare.text,
            is_log: bare.is_log,
            ..MotionFile::default()
        };
        Ok(Motion { clips: bare.clips, file })
    }
}

/// The names of the nodes of `source` that its clips move: those that `retarget` matches, and those that it does not.
fn moved_nodes<'a>(source: &'a Asset, retarget: &Retarget) -> (Vec<&'a str>, Vec<&'a str>) {
    let mut is_moved = vec![false; source.rig.nodes().len()];
    for track in source.clips.iter().flat_map(|clip| &clip.tracks) {
        let node = source.rig.owner(track.joints().start);
        // Where rotations come from positions, a leaf has none of its own to lose.
        is_moved[node] = !source.has_fitted_rotations || source.rig.subtree(node).len() > 1;
    }
    let is_matched = retarget.used_nodes();
    let mut matched = Vec::new();
    let mut unmatched = Vec::new();
    for (index, node) in source.rig.nodes().iter().enumerate() {
        match (is_moved[index], is_matched[index]) {
            (true, true) => matched.push(node.name.as_str()),
            (true, false) => unmatched.push(node.name.as_str()),
            (false, _) => {}
        }
    }
    (matched, unmatched)
}

/// True for a file of bare motion whose bones are mostly those of a character that has a body.
pub fn is_motion_for(source: &Asset, target: &Asset) -> bool {
    if RobotRetarget::new(source, target).is_some() {
        return !source.rig.has_shapes() && source.default_clip().is_some();
    }
    let Ok(retarget) = Retarget::new(source, target) else { return false };
    let (matched, unmatched) = moved_nodes(source, &retarget);
    // The built-in humanoid is only what the window starts with.
    let is_character = target.rig.has_shapes() && !target.inputs.read.is_empty();
    is_character && !source.rig.has_shapes() && matched.len() > MATCHED_RATIO_FOR_MOTION * unmatched.len()
}

/// The clips of `source`, retargeted to the rig of `target`. It fails if `source` has no motion, or if too few of the
/// nodes that it moves can be matched.
pub fn motion_from(source: &Asset, target: &Asset) -> Result<Motion> {
    if source.default_clip().is_none() {
        bail!("the file has no motion");
    }
    if source.rig.has_markers() && !target.rig.has_markers() {
        return motion_from(&skeleton_in_markers(source)?, target);
    }
    if let Some(freed) = freed_for(source, target) {
        return motion_from(source, &freed);
    }
    if let Some(retarget) = RobotRetarget::new(source, target) {
        let clips = source.clips.par_iter().map(|clip| retarget.clip(clip)).collect::<Result<_>>()?;
        let mut notes = notes_that_carry_over(source).into_notes();
        notes.push(Note::new(NoteKind::Guess, retarget.description()));
        return Ok(Motion { clips, file: motion_file(source, notes) });
    }
    let retarget = Retarget::new(source, target)?;
    if target.rig.is_robot() && source.rig.body().is_whole_person() && retarget.drops_every_limb() {
        bail!("this is a person's motion, and {} is no humanoid with two arms and two legs", target.title());
    }
    let (matched, unmatched) = moved_nodes(source, &retarget);
    if matched.is_empty() {
        bail!("none of the nodes that it moves is in {}; it moves {}", target.title(), words::list(&unmatched));
    }
    let is_poor = matched.len() < FEWEST_USEFUL_MATCHES || retarget.drops_every_limb();
    // A capture of the legs alone has few other nodes. An animal has many.
    let is_other_creature = retarget.drops_upper_body() && unmatched.len() > matched.len();
    if is_other_creature || (is_poor && unmatched.len() > UNMATCHED_RATIO_TO_REFUSE * matched.len()) {
        let few = words::list(&matched);
        let others = words::list(&unmatched);
        bail!("of the nodes that it moves, only {few} can be found in {}; the others are {others}", target.title());
    }

    let notes = retargeting_notes(source, target, &retarget, &unmatched);
    let clips = source.clips.iter().map(|clip| retarget.clip(clip)).collect::<Result<_>>()?;
    let sources = source.rig.nodes().iter().map(|node| node.name.clone()).collect();
    let matches = Some(NodeMatches { sources, of_nodes: retarget.matches().to_vec() });
    Ok(Motion { clips, file: MotionFile { matches, ..motion_file(source, notes) } })
}

/// A fixed robot with a floating base, if it is to follow another robot whose own base moves.
fn freed_for(source: &Asset, target: &Asset) -> Option<Asset> {
    if !source.rig.is_robot() || !target.rig.is_robot() || target.rig.floating_base().is_some() {
        return None;
    }
    let base = source.rig.floating_base()?;
    let moves_base = |clip: &Arc<Clip>| {
        clip.tracks.iter().any(|track| source.rig.owner(track.joints().start) == base && clip.moves(track))
    };
    let rig = target.rig.with_floating_base();
    if source.clips.iter().any(moves_base) && rig.floating_base().is_some() {
        Some(Asset { rig, ..target.clone() })
    } else {
        None
    }
}

fn motion_file(source: &Asset, notes: Vec<Note>) -> MotionFile {
    let mut inputs = source.inputs.clone();
    // The source's shapes are not taken.
    inputs.outside.retain(|outside| !matches!(outside, OutsideData::Shape(_)));
    MotionFile { path: source.path.clone(), inputs, notes, ..MotionFile::default() }
}

fn notes_that_carry_over(source: &Asset) -> Report {
    let mut report = Report::default();
    for note in source.notes.iter().filter(|note| matches!(note.kind, NoteKind::Numbers | NoteKind::Guess)) {
        report.add(note.clone());
    }
    report
}

fn retargeting_notes(source: &Asset, target: &Asset, retarget: &Retarget, unmatched: &[&str]) -> Vec<Note> {
    let mut report = notes_that_carry_over(source);
    for name in unmatched {
        report.note_about(NoteKind::Numbers, "The rig has no match for these nodes of the motion", name);
    }
    for name in target.options.bone_map.values().filter(|name| !name.is_empty() && source.rig.find_node(name).is_none())
    {
        report.note_about(NoteKind::Numbers, "The bone map names these nodes, which the motion does not have", name);
    }
    if let Some(lift) = retarget.visible_lift() {
        let way = if lift > 0.0 { "raised" } else { "lowered" };
        let metres = words::number(lift.abs(), 3);
        report.note(NoteKind::Guess, format!("To suit this rig's feet and floor, the motion is {way} by {metres} m."));
    }
    for (node, own) in target.rig.nodes().iter().zip(retarget.matches()) {
        if own.is_none() && !node.is_helper && node.joints().next().is_some() {
            report.note_about(
                NoteKind::Detail,
                "The motion has no match for these nodes, which stay at rest",
                &node.name,
            );
        }
    }
    report.into_notes()
}
