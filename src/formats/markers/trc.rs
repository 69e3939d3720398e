//! TRC: a few lines of header, and then a row of coordinates for each frame.

use std::path::Path;

use glam::Vec3;

use super::{Markers, unit_named};
use crate::error::bail;
use crate::formats::context::Context;
use crate::formats::paths;
use crate::formats::text::with_plain_spaces;
use crate::formats::tracking::Points;
use crate::math::SignedAxis;
use crate::rig::{Asset, Format, NoteKind};
use crate::words::{clipped, count};
use crate::{Error, Result, limits};

const FORMAT: Format = Format::new("trc");
/// The frame's number and its time come before the markers.
const LEADING_COLUMNS: usize = 2;
/// The line of labels is among this many at the start.
const MOST_HEADER_LINES: usize = 12;
/// Rates that differ by more than this share are not the same one, rounded.
const SAME_RATE: f64 = 0.05;

pub fn read(path: &Path, bytes: &[u8], context: &mut Context) -> Result<Asset> {
    let decoded = context.decode(bytes);
    let text = with_plain_spaces(&decoded);
    let lines: Vec<&str> = text.split(['\n', '\r']).filter(|line| line.contains(char::is_alphanumeric)).collect();
    let names_markers = |line: &&str| line.trim_start_matches([' ', '"']).to_lowercase().starts_with("frame");
    let Some(label_line) = lines.iter().take(MOST_HEADER_LINES).position(names_markers) else {
        bail!("it has no line that starts with `Frame#` and names the markers, as a TRC file does");
    };
    let separator = ['\t', ';', ','].into_iter().find(|&separator| lines[label_line].contains(separator));
    let table = Table { text: &text, separator };
    let labels: Vec<String> = table
        .cells(lines[label_line])
        .skip(LEADING_COLUMNS)
        .filter(|label| !label.is_empty())
        .map(String::from)
        .collect();
    if labels.is_empty() {
        return Err(table.error_at(lines[label_line], "this line names no marker".into()));
    }
    limits::check_point_count(labels.len())?;

    // The line after the labels names the coordinates.
    let is_heading =
        |line: &&&str| table.cells(line).find(|cell| !cell.is_empty()).is_some_and(|cell| cell.starts_with(['X', 'x']));
    let rows: Vec<&str> = lines[label_line + 1..].iter().skip_while(is_heading).copied().collect();
    if rows.is_empty() {
        bail!("it has no frames");
    }
    if rows.len().saturating_mul(3 * labels.len()) > limits::MAX_ARRAY_NUMBERS {
        bail!(kind: PastLimit, "its frames are past the limit of {}", limits::ARRAY_LIMIT_IN_WORDS);
    }
    let mut points = Points { name: paths::stem(path), count: labels.len(), positions: Vec::new() };
    for row in &rows {
        table.read_row(row, labels.len(), &mut points.positions)?;
    }

    let header = &lines[..label_line];
    if let Some(promised) = table.field(header, "NumFrames").and_then(|cell| table.number(cell))
        && promised as usize != rows.len()
    {
        let kind = if promised as usize > rows.len() { NoteKind::Numbers } else { NoteKind::Detail };
        context.note(
            kind,
            format!("The header says {}, but the file has {}.", count(promised as usize, "frame"), rows.len()),
        );
    }
    let (rate, unit) = (table.rate(header, &rows, context), table.field(header, "Units").and_then(unit_named));
    super::asset(FORMAT, Markers { labels, points, rate, unit, stated_up: None, custom_up: SignedAxis::Y }, context)
}

struct Table<'a> {
    text: &'a str,
    /// With none, spaces separate the cells.
    separator: Option<char>,
}

impl<'a> Table<'a> {
    fn cells(&self, line: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
        let separator = self.separator;
        let cells = line.split(separator.unwrap_or(' ')).map(|cell| cell.trim().trim_matches(['"', '\0']));
        cells.filter(move |cell| separator.is_some() || !cell.is_empty())
    }

    fn error_at(&self, part: &str, message: String) -> Error {
        Error::at(self.text, part.as_ptr().addr() - self.text.as_ptr().addr(), message)
    }

    /// A spreadsheet may have written a comma for the point.
    fn number(&self, cell: &str) -> Option<f64> {
        fast_float2::parse(cell).or_else(|_| fast_float2::parse(cell.replacen(',', ".", 1))).ok()
    }

    /// The header has a line of names, and then a line of their values.
    fn field(&self, header: &[&'a str], name: &str) -> Option<&'a str> {
        header.windows(2).find_map(|pair| {
            let column = self.cells(pair[0]).position(|cell| cell.eq_ignore_ascii_case(name))?;
            self.cells(pair[1]).nth(column)
        })
    }

    /// A marker is missing if a cell of it is empty or absent, or if all three are 0.
    fn read_row(&self, row: &'a str, markers: usize, positions: &mut Vec<Vec3>) -> Result<()> {
        let mut cells = self.cells(row);
        let mut next = || match cells.next() {
            None | Some("" | "NA" | "N/A" | "#N/A") => Ok(f32::NAN),
            Some(cell) => match self.number(cell) {
                Some(number) => Ok(number as f32),
                None => Err(self.error_at(cell, format!("`{}` is not a number", clipped(cell)))),
            },
        };
        for _ in 0..LEADING_COLUMNS {
            next()?;
        }
        for _ in 0..markers {
            let position = Vec3::new(next()?, next()?, next()?);
            positions.push(if position == Vec3::ZERO { Vec3::NAN } else { position });
        }
        Ok(())
    }

    /// The header's or, if that is 0, what the column of times gives.
    fn rate(&self, header: &[&'a str], rows: &[&'a str], context: &mut Context) -> Option<f64> {
        let stated = self.field(header, "DataRate").and_then(|cell| self.number(cell)).filter(|&rate| rate > 0.0);
        let time = |row: &'a str| self.number(self.cells(row).nth(1)?);
        let seconds = time(rows[rows.len() - 1]).zip(time(rows[0])).map(|(last, first)| last - first);
        let by_times = seconds.filter(|&seconds| seconds > 0.0).map(|seconds| (rows.len() - 1) as f64 / seconds);
        if let (Some(stated), Some(by_times)) = (stated, by_times)
            && (by_times / stated - 1.0).abs() > SAME_RATE
        {
            let [stated, by_times] = [stated, by_times].map(|rate| crate::words::number(rate, 2));
            context.note(
                NoteKind::Numbers,
                format!("It plays at the header's {stated} frames a second, but its times give {by_times}."),
            );
        }
        stated.or(by_times)
    }
}
