//! Every node's position on every frame, in the file's own axes and units. One that is missing is NaN.

use std::fmt::Write as _;
use std::io::Write;

use rayon::prelude::*;

use super::{Export, SizeEstimate, Take, check_size};
use crate::Result;
use crate::error::bail;
use crate::eval::Positions;
use crate::formats::python::npy_header;
use crate::rig::{NoteKind, Report};

/// Positions are worked out this many at a time, which is enough to keep every core busy and fits in their caches.
const POSITIONS_A_RUN: usize = 150_000;
/// Three numbers of one digit, each with its comma.
const LEAST_CSV_BYTES_A_NODE: usize = 6;
/// NumPy's name for this machine's `f32`.
pub const FLOAT_CODE: &str = if cfg!(target_endian = "little") { "<f4" } else { ">f4" };
const TIME_DECIMALS: usize = 7;

/// Calls `write` with the number of a frame, and the positions for a run of frames from there.
pub fn each_run(export: &Export, mut write: impl FnMut(usize, &[[f32; 3]]) -> Result<()>) -> Result<()> {
    let (rig, take) = (&export.asset.rig, &export.take);
    let positions = Positions::new(rig.clone(), take.clip.clone(), &export.edits)?;
    let run = (POSITIONS_A_RUN / rig.nodes().len()).clamp(1, take.frames);
    let mut world_positions = vec![[0.0; 3]; run * rig.nodes().len()];
    for first in (0..take.frames).step_by(run) {
        export.progress.step("frame", first, take.frames)?;
        let times: Vec<f64> = (first..take.frames.min(first + run)).map(|frame| take.time(frame)).collect();
        let world_positions = &mut world_positions[..times.len() * rig.nodes().len()];
        positions.at(&times, world_positions)?;
        // Unlike `all`, a fold has no branch, so it runs on SIMD.
        if !world_positions.as_flattened().iter().fold(true, |all, number| all & number.is_finite()) {
            bail!("a position is too large for a 32-bit number");
        }
        if let Some(clip) = &take.clip {
            let run_in_clip = clip.frame_at(times[0])..clip.frame_at(times[times.len() - 1]) + 1;
            for gap in &clip.gaps {
                for frame in gap.frames.start.max(run_in_clip.start)..gap.frames.end.min(run_in_clip.end) {
                    world_positions[(frame - run_in_clip.start) * rig.nodes().len() + gap.node] = [f32::NAN; 3];
                }
            }
        }
        write(first, world_positions)?;
    }
    Ok(())
}

pub fn write_npy(export: &Export, out: &mut dyn Write, report: &mut Report) -> Result<()> {
    let frames = export.take.frames;
    let nodes = export.asset.rig.nodes().len();
    check_size(frames.saturating_mul(size_of::<[f32; 3]>() * nodes))?;
    export.note_other_clips(report);
    let Some(order) = &export.asset.array_nodes else { return write_every_node(export, out) };
    out.write_all(&npy_header(FLOAT_CODE, &[frames, order.len(), 3]))?;
    each_run(export, |_, world_positions| {
        let rows = world_positions.chunks(nodes);
        let ordered: Vec<[f32; 3]> = rows.flat_map(|row| order.iter().map(|&node| row[node])).collect();
        Ok(out.write_all(bytemuck::cast_slice(&ordered))?)
    })
}

pub fn write_every_node(export: &Export, out: &mut dyn Write) -> Result<()> {
    out.write_all(&npy_header(FLOAT_CODE, &[export.take.frames, export.asset.rig.nodes().len(), 3]))?;
    each_run(export, |_, world_positions| Ok(out.write_all(bytemuck::cast_slice(world_positions))?))
}

pub fn write_csv(export: &Export, out: &mut dyn Write, report: &mut Report) -> Result<()> {
    let (nodes, take) = (export.asset.rig.nodes(), &export.take);
    check_size(take.frames.saturating_mul(LEAST_CSV_BYTES_A_NODE * nodes.len()))?;
    export.note_other_clips(report);
    let mut headings = vec!["frame".to_owned(), "time".to_owned()];
    for node in nodes {
        let name = without_formulas(&node.name);
        if name != node.name {
            report.note_about(
                NoteKind::Detail,
                "A spreadsheet would take these names for formulas, so they have an apostrophe",
                &node.name,
            );
        }
        headings.extend(["x", "y", "z"].map(|axis| format!("{name}_{axis}")));
    }
    csv::Writer::from_writer(&mut *out).write_record(headings).map_err(std::io::Error::from)?;
    let mut size = SizeEstimate::new(take.frames);
    each_run(export, |first, world_positions| {
        let frames = world_positions.par_chunks(nodes.len()).enumerate();
        let rows: Vec<String> =
            frames.map(|(index, world_positions)| csv_row(take, first + index, world_positions)).collect();
        for row in rows {
            size.add_row(&row)?;
            writeln!(out, "{row}")?;
        }
        Ok(())
    })
}

fn csv_row(take: &Take, frame: usize, positions: &[[f32; 3]]) -> String {
    let time = take.time(frame);
    let mut row = format!("{},{}", (time * take.fps()).round(), crate::words::number(time, TIME_DECIMALS));
    for number in positions.as_flattened() {
        if number.is_nan() {
            row.push(',');
            continue;
        }
        // Adding 0 turns −0 into 0. Writing to a string cannot fail.
        let _ = write!(row, ",{:?}", number + 0.0);
    }
    row
}

/// A name with an apostrophe wherever a spreadsheet could start a formula: at the front, or where another delimiter
/// would begin a cell.
pub fn without_formulas(name: &str) -> String {
    let mut safe = String::new();
    let mut is_at_start = true;
    for letter in name.chars() {
        if is_at_start && "=+-@＝＋－＠".contains(letter) {
            safe.push('\'');
        }
        safe.push(letter);
        is_at_start = ",;\t\r\n".contains(letter) || (is_at_start && (letter.is_whitespace() || letter == '"'));
    }
    safe
}
