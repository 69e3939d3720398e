//! A table whose every cell is a number, as a robot's log is.

use super::columns::{ClockUnit, Column, Headings, is_no_position};
use super::numbers::{Cell, Notation};
use super::table::{is_comment, records};
use super::unit_of_stamp;
use crate::formats::context::Context;
use crate::rig::{NoteKind, Rig};
use crate::{Error, Result, words};

const MOST_TITLES: usize = 100;

/// A comment, or a row of one cell such as a spreadsheet's `sep=,`.
fn is_title(row: &csv::StringRecord) -> bool {
    is_comment(&row[0]) || row.iter().filter(|cell| !cell.is_empty()).count() < 2
}

pub struct NumberTable<'a> {
    text: &'a str,
    delimiter: u8,
    /// Nothing if no row names the columns.
    pub header: Option<Vec<String>>,
    /// False if the first row that is no comment has data.
    skips_first_row: bool,
}

impl<'a> NumberTable<'a> {
    pub fn find(text: &'a str, rig: &Rig) -> Option<Self> {
        let first_row =
            |delimiter: u8| Some((delimiter, records(text, delimiter).take(MOST_TITLES).find(|row| !is_title(row))?));
        // A comma may mark decimals, and a space may follow any of the others.
        let mut rows = [b'\t', b';', b',', b' '].into_iter().filter_map(first_row);
        let (delimiter, row) = rows.find(|(_, row)| row.len() > 1)?;
        let is_number = |cell: &str| cell.is_empty() || cell.replace(',', ".").parse::<f64>().is_ok();
        let cells = |row: &csv::StringRecord| row.iter().map(String::from).collect();
        if !row.iter().all(is_number) {
            return Some(Self { text, delimiter, header: Some(cells(&row)), skips_first_row: true });
        }
        // NumPy writes a header as a comment, and pandas numbers the columns.
        let headings = Headings::new(rig);
        let names_a_joint =
            |row: &csv::StringRecord| row.iter().any(|cell| matches!(headings.column(cell), Column::Joint(..)));
        let comment = records(text, delimiter).take_while(|row| is_comment(&row[0])).find(names_a_joint);
        let is_numbered = row.len() > 3
            && row.iter().skip_while(|cell| cell.is_empty()).zip(0..).all(|(cell, n)| cell == n.to_string());
        Some(Self { text, delimiter, header: comment.as_ref().map(cells), skips_first_row: is_numbered })
    }

    /// The width, and one row after another. An empty cell is NaN.
    pub fn numbers(&self, context: &mut Context) -> Result<(usize, Vec<f64>)> {
        let is_data = |row: &csv::StringRecord| !is_comment(&row[0]);
        let rows = || {
            records(self.text, self.delimiter)
                .skip_while(is_title)
                .filter(is_data)
                .skip(usize::from(self.skips_first_row))
        };
        let mut notation = Notation::new(self.delimiter);
        for row in rows() {
            row.iter().for_each(|cell| notation.learn_from(cell));
        }
        let (mut width, mut values) = (self.header.as_ref().map(Vec::len), Vec::new());
        let mut rows = rows().peekable();
        while let Some(row) = rows.next() {
            let start = row.position().map_or(0, |position| position.byte() as usize);
            let rest = self.text.get(start..).unwrap_or_default().trim_start_matches(['\r', '\n']);
            let error = |message: String| Error::at(self.text, self.text.len() - rest.len(), message);
            let mut cells: Vec<&str> = row.iter().filter(|cell| self.delimiter != b' ' || !cell.is_empty()).collect();
            cells.pop_if(|last| last.is_empty() && width != Some(row.len()));
            let width = *width.get_or_insert(cells.len());
            if cells.len() < width && rows.peek().is_none() && !values.is_empty() {
                context.note(NoteKind::Numbers, "The last row is cut short, and is left out.");
            } else if cells.len() != width {
                return Err(error(format!(
                    "this row has {}, but the first has {width}",
                    words::count(cells.len(), "cell")
                )));
            } else {
                for cell in cells {
                    let cell = notation.read(cell).map_err(|cause| error(cause.to_string()))?;
                    values.push(if let Cell::Number(value) = cell { value } else { f64::NAN });
                }
            }
        }
        Ok((width.unwrap_or(1), values))
    }

    /// For a clock's heading, what turns its cells into seconds.
    pub fn clock_unit(heading: &str, rig: &Rig) -> Option<impl Fn(f64) -> f64 + Copy + use<>> {
        let Column::Clock { unit, .. } = Headings::new(rig).column(heading) else { return None };
        Some(move |time: f64| time * if let ClockUnit::Seconds(scale) = unit { scale } else { unit_of_stamp(time) })
    }

    /// For a heading that may be a joint's, its name and the factor that brings its cells to the rig's unit.
    pub fn joint_heading(heading: &str, rig: &Rig) -> Option<(String, f64)> {
        match Headings::new(rig).column(heading) {
            Column::Joint(joint, unit) => Some((rig.joints()[joint].name.clone(), rig.angle_unit().convert(1.0, unit))),
            _ if heading.is_empty() || is_no_position(heading) => None,
            _ => Some((heading.to_owned(), 1.0)),
        }
    }
}
