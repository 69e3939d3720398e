//! BVH, in the file's own axes and units.

mod baked;
mod verbatim;

use std::io::Write;

use glam::DVec3;

use super::{Export, check_size};
use crate::Result;
use crate::math::Axis;
use crate::rig::{JointKind, NoteKind, Report, Rig};
use crate::words::{make_unique, number};

/// Indenting a very long chain would take space in proportion to its square.
const DEEPEST_INDENT: usize = 40;

/// One node of the HIERARCHY block.
struct Entry {
    name: String,
    offset: String,
    /// Each with whether it is a rotation.
    channels: Vec<(Axis, bool)>,
    is_end_site: bool,
}

pub fn write(export: &Export, out: &mut dyn Write, report: &mut Report) -> Result<()> {
    check_size(export.take.frames.saturating_mul(2 * export.asset.rig.nodes().len()))?;
    note_losses(export, report);
    match &export.asset.channels {
        Some(channels) => verbatim::write(export, channels, out, report),
        None => baked::write(export, out, report),
    }
}

fn note_losses(export: &Export, report: &mut Report) {
    let (rig, take) = (&export.asset.rig, &export.take);
    export.note_other_clips(report);
    if rig.has_shapes() {
        report.note(NoteKind::Detail, "BVH has no shapes, so only the skeleton is written.");
    }
    let Some(clip) = &take.clip else { return };
    if take.frames <= 1 {
        return;
    }
    if clip.tracks.iter().any(|track| rig.joints()[track.joints().start].kind == JointKind::Morph && clip.moves(track))
    {
        report.note(NoteKind::Detail, "BVH has no morph targets, so their motion is left out.");
    }
    if clip.table.rows() == 0 {
        let text = format!("BVH has no curves, so the clip is sampled at {} frames a second.", number(clip.fps, 3));
        report.note(NoteKind::Detail, text);
    }
}

fn numbers(vector: DVec3, text: impl Fn(f64) -> String) -> String {
    vector.to_array().map(text).join(" ")
}

/// Writes up to the first row. With `has_shared_root`, the roots go under one more, whose six channels come first.
fn write_header(
    export: &Export,
    mut entries: Vec<Entry>,
    has_shared_root: bool,
    out: &mut dyn Write,
    report: &mut Report,
) -> Result<()> {
    let (rig, take) = (&*export.asset.rig, &export.take);
    let root = make_names_words(&mut entries, report);
    writeln!(out, "HIERARCHY")?;
    if has_shared_root {
        report.note(NoteKind::Detail, format!("BVH has one root, so `{root}` is added above the file's own."));
        let channels = "CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation";
        writeln!(out, "ROOT {root}\n{{\n\tOFFSET 0 0 0\n\t{channels}")?;
    }
    write_entries(rig, &entries, has_shared_root, out)?;
    if has_shared_root {
        writeln!(out, "}}")?;
    }
    writeln!(out, "MOTION\nFrames: {}\nFrame Time: {}", take.frames, number(take.fps().recip(), 12))?;
    Ok(())
}

/// Makes each name one word, and unique. Returns a name that is left free for an added root.
fn make_names_words(entries: &mut [Entry], report: &mut Report) -> String {
    let splits = |letter: char| letter.is_whitespace() || letter.is_control() || "{}".contains(letter);
    let mut root = "root".to_owned();
    let (mut changed, kept): (Vec<&mut Entry>, Vec<_>) = entries.iter_mut().partition(|own| own.name.contains(splits));
    for entry in &mut changed {
        report.note_about(NoteKind::Detail, "A BVH name is one word, so these have underscores", &entry.name);
        entry.name = entry.name.replace(splits, "_");
    }
    make_unique(kept.into_iter().chain(changed).map(|entry| &mut entry.name).chain([&mut root]));
    root
}

fn write_entries(rig: &Rig, entries: &[Entry], has_shared_root: bool, out: &mut dyn Write) -> Result<()> {
    let indent = |node: usize| "\t".repeat(rig.depth(node).min(DEEPEST_INDENT) + usize::from(has_shared_root));
    for (node, entry) in entries.iter().enumerate() {
        let tabs = indent(node);
        let keyword = if rig.depth(node) == 0 && !has_shared_root { "ROOT" } else { "JOINT" };
        let title = if entry.is_end_site { "End Site".into() } else { format!("{keyword} {}", entry.name) };
        writeln!(out, "{tabs}{title}\n{tabs}{{\n{tabs}\tOFFSET {}", entry.offset)?;
        if !entry.is_end_site || !entry.channels.is_empty() {
            write!(out, "{tabs}\tCHANNELS {}", entry.channels.len())?;
            for (axis, is_rotation) in &entry.channels {
                write!(out, " {}{}", axis.name().to_uppercase(), if *is_rotation { "rotation" } else { "position" })?;
            }
            writeln!(out)?;
        }
        for finished in rig.lineage(node).take_while(|&above| rig.subtree(above).end == node + 1) {
            writeln!(out, "{}}}", indent(finished))?;
        }
    }
    Ok(())
}

/// Writes the row of each frame. The first few tell at once of a file that would be too large.
fn write_rows(export: &Export, out: &mut dyn Write, mut row: impl FnMut(usize) -> Result<Vec<String>>) -> Result<()> {
    let mut size = super::SizeEstimate::new(export.take.frames);
    for frame in 0..export.take.frames {
        export.progress.step("frame", frame, export.take.frames)?;
        let line = row(frame)?.join(" ");
        size.add_row(&line)?;
        writeln!(out, "{line}")?;
    }
    Ok(())
}
