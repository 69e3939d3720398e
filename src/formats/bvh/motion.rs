//! The MOTION block.

use rayon::prelude::*;

use crate::formats::context::Context;
use crate::formats::text::scanner::Scanner;
use crate::rig::{NoteKind, Table};
use crate::words::count;
use crate::{Error, Result};

/// For a file with no usable Frame Time.
const FALLBACK_FPS: f64 = 30.0;
const SHORTEST_FRAME_SECONDS: f64 = 1e-6;
/// Fewer rows than this are not worth handing to another thread.
const LEAST_ROWS_A_TASK: usize = 64;

pub struct Frames {
    pub fps: f64,
    pub table: Table,
}

pub fn read(mut scanner: Scanner, columns: usize, context: &mut Context) -> Result<Frames> {
    let mut stated_frames = None;
    let mut frame_time = None;
    loop {
        let field = if scanner.eat("frames") {
            &mut stated_frames
        } else if scanner.eat("frame") && scanner.eat("time") {
            &mut frame_time
        } else {
            break;
        };
        let mut line = scanner.line();
        line.eat(":");
        *field = Some(line.need_number("a number")?);
    }

    let mut rows: Vec<Scanner> = scanner.lines().filter(|row| !row.rest().starts_with('#')).collect();
    if rows.last().is_some_and(|&last| is_cut_short(last, columns)) {
        rows.pop();
        context.note(NoteKind::Numbers, "The last row of motion is cut short, and was left out.");
    }
    let table = read_rows(&rows, columns)?;
    if let Some(stated) = stated_frames
        && stated != rows.len() as f64
    {
        context.note(
            NoteKind::Numbers,
            format!("The file says `Frames: {stated}` but has {}, which were used.", count(rows.len(), "row")),
        );
    }
    let frame_time = frame_time.filter(|&seconds| seconds >= SHORTEST_FRAME_SECONDS);
    if frame_time.is_none() && !rows.is_empty() {
        context.note(NoteKind::Numbers, "The file gives no usable Frame Time, so it plays at 30 frames a second.");
    }
    Ok(Frames { fps: frame_time.map_or(FALLBACK_FPS, f64::recip), table })
}

/// True if the row has too few numbers, and nothing after them but perhaps the start of another.
fn is_cut_short(mut row: Scanner, columns: usize) -> bool {
    let numbers = std::iter::from_fn(|| row.number_or_nan()).count();
    let fragment = row.word();
    numbers < columns && row.at_end() && fragment.bytes().all(|byte| b"0123456789+-.,eE".contains(&byte))
}

fn read_rows(rows: &[Scanner], columns: usize) -> Result<Table> {
    // Rows with less than a byte for each number are wrong, and must not size the table.
    let plausible = rows.iter().position(|row| row.rest().len() < columns).unwrap_or(rows.len());
    let mut values = vec![0.0; plausible * columns];
    let fault = values
        .par_chunks_mut(columns.max(1))
        .zip(rows)
        .with_min_len(LEAST_ROWS_A_TASK)
        .position_first(|(values, &row)| !read_row(row, values));
    match rows.get(fault.unwrap_or(plausible)) {
        Some(&row) if columns > 0 => Err(describe_fault(row, columns)),
        _ => Ok(Table { columns, values }),
    }
}

/// False unless the row has exactly one number for each of `values`.
fn read_row(mut row: Scanner, values: &mut [f32]) -> bool {
    for value in values {
        let Some(number) = row.number_or_nan() else { return false };
        *value = number as f32;
    }
    row.at_end()
}

fn describe_fault(row: Scanner, columns: usize) -> Error {
    let mut rest = row;
    let found = std::iter::from_fn(|| rest.number_or_nan()).count();
    if rest.at_end() {
        row.error(format!(
            "this row has {}, but the hierarchy has {}",
            count(found, "number"),
            count(columns, "channel")
        ))
    } else {
        rest.expected("a finite number")
    }
}
