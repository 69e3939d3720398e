//! Every node's position on every frame, in the file's own axes and units.

use std::fmt::Write as _;
use std::io::Write;

use rayon::prelude::*;

use super::{Export, SizeEstimate, check_size};
use crate::Result;
use crate::error::bail;
use crate::eval::Positions;
use crate::rig::NoteKind;
use crate::rig::Report;

/// Calls `write` with the number of a frame, and the positions for a run of frames from there.
fn each_run(export: &Export, mut write: impl FnMut(usize, &[[f32; 3]]) -> Result<()>) -> Result<()> {
    let (rig, take) = (&export.asset.rig, &export.take);
    let positions = Positions::new(rig.clone(), take.clip.clone(), &export.edits)?;
    let run = (150_000 / rig.nodes().len()).clamp(1, take.frames);
    let mut places = vec![[0.0; 3]; run * rig.nodes().len()];
    for first in (0..take.frames).step_by(run) {
        export.progress.step("frame", first, take.frames)?;
        let times: Vec<f64> = (first..take.frames.min(first + run)).map(|frame| take.time(frame)).collect();
        let places = &mut places[..times.len() * rig.nodes().len()];
        positions.at(&times, places)?;
        if !places.as_flattened().iter().fold(true, |all, number| all & number.is_finite()) {
            bail!("a position is too large for a 32-bit number");
        }
        write(first, places)?;
    }
    Ok(())
}

pub fn write_npy(export: &Export, out: &mut dyn Write, report: &mut Report) -> Result<()> {
    let (frames, nodes) = (export.take.frames, export.asset.rig.nodes().len());
    check_size(frames.saturating_mul(12 * nodes))?;
    export.note_other_clips(report);
    let order = if cfg!(target_endian = "little") { '<' } else { '>' };
    let header = format!("{{'descr': '{order}f4', 'fortran_order': False, 'shape': ({frames}, {nodes}, 3), }}");
    // Version 1.0, with a header of 118 bytes, so that the numbers start at byte 128.
    out.write_all(b"\x93NUMPY\x01\x00\x76\x00")?;
    writeln!(out, "{header:117}")?;
    each_run(export, |_, places| Ok(out.write_all(bytemuck::cast_slice(places))?))
}

pub fn write_csv(export: &Export, out: &mut dyn Write, report: &mut Report) -> Result<()> {
    let (nodes, take) = (export.asset.rig.nodes(), &export.take);
    check_size(take.frames.saturating_mul(6 * nodes.len()))?;
    export.note_other_clips(report);
    let mut headings = vec!["frame".to_owned(), "time".to_owned()];
    for node in nodes {
        let name = inert(&node.name);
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
    each_run(export, |first, places| {
        let row = |(index, places): (usize, &[[f32; 3]])| {
            let time = take.time(first + index);
            let mut row = format!("{},{}", (time * take.fps()).round(), crate::words::number(time, 7));
            places.as_flattened().iter().for_each(|number| _ = write!(row, ",{:?}", number + 0.0));
            row
        };
        let rows: Vec<String> = places.par_chunks(nodes.len()).enumerate().map(row).collect();
        for row in rows {
            size.add_row(&row)?;
            writeln!(out, "{row}")?;
        }
        Ok(())
    })
}

/// With an apostrophe wherever a formula could start: at the front, or where another delimiter would begin a cell.
fn inert(name: &str) -> String {
    let (mut safe, mut is_at_start) = (String::new(), true);
    for letter in name.chars() {
        if is_at_start && "=+-@＝＋－＠".contains(letter) {
            safe.push('\'');
        }
        safe.push(letter);
        is_at_start = ",;\t\r\n".contains(letter) || (is_at_start && (letter.is_whitespace() || letter == '"'));
    }
    safe
}
