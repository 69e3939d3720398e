//! The header and the rows of a table, whatever separates its cells and whatever stands above it.

use csv::StringRecord;

use super::columns::{Column, Headings};
use crate::error::bail;
use crate::{Error, Result, words};

/// How many rows of titles may come before the header, and how many of a row's cells are tried as headings.
const MOST_TITLE_ROWS: usize = 20;
const MOST_HEADINGS_TRIED: usize = 5000;

pub struct CsvTable<'a> {
    text: &'a str,
    pub delimiter: u8,
    pub header: StringRecord,
    rows_above_header: usize,
}

impl<'a> CsvTable<'a> {
    /// Tries each delimiter on each of the first rows. The pair that names the most joints gives the header.
    pub fn find(text: &'a str, headings: &Headings) -> Result<Self> {
        let rig = headings.rig;
        let joints_in = |record: &StringRecord| {
            let cells = record.iter().take(MOST_HEADINGS_TRIED);
            cells.filter(|cell| matches!(headings.column(cell), Column::Joint(..))).count()
        };
        let mut candidates = Vec::new();
        for delimiter in [b'\t', b';', b','] {
            for (rows_above_header, header) in records(text, delimiter).take(MOST_TITLE_ROWS).enumerate() {
                candidates.push((joints_in(&header), Self { text, delimiter, header, rows_above_header }));
            }
        }
        let fit =
            |(joints, table): &(usize, Self)| (*joints, std::cmp::Reverse(table.rows_above_header), table.header.len());
        match candidates.into_iter().max_by_key(fit) {
            Some((1.., table)) => Ok(table),
            _ => {
                let names: Vec<&str> = rig.free_joints().map(|joint| &*rig.joints()[joint].name).collect();
                bail!("no row names a joint of the rig. The header row needs names such as {}", words::list(&names))
            }
        }
    }

    /// Those under the header, without the comments.
    pub fn rows(&self) -> impl Iterator<Item = StringRecord> {
        records(self.text, self.delimiter).skip(self.rows_above_header + 1).filter(|row| !is_comment(&row[0]))
    }

    pub fn error(&self, row: &StringRecord, message: impl Into<String>) -> Error {
        Error::at(self.text, self.text.len() - self.text_from(row).len(), message)
    }

    /// Whether the file ends in this row, with no line end.
    pub fn ends_in(&self, row: &StringRecord) -> bool {
        !self.text_from(row).contains(['\n', '\r'])
    }

    fn text_from(&self, row: &StringRecord) -> &str {
        let start = row.position().map_or(0, |position| position.byte() as usize);
        self.text.get(start..).unwrap_or_default().trim_start_matches(['\r', '\n'])
    }

    /// A quote that is never closed takes the rows after it into its cell.
    pub fn check_quotes(&self) -> Result<()> {
        if !self.text.contains('"') {
            return Ok(());
        }
        let looks_like_row = |line: &str| {
            let has_number = |cell: &str| cell.trim().replace(',', ".").parse::<f64>().is_ok();
            let cells = line.split(char::from(self.delimiter));
            cells.clone().count() + 1 >= self.header.len() && cells.into_iter().any(has_number)
        };
        for record in records(self.text, self.delimiter).skip(self.rows_above_header) {
            if record.iter().any(|cell| cell.split(['\n', '\r']).skip(1).any(looks_like_row)) {
                return Err(self.error(&record, "a quote opens in this row and is not closed, so it takes in the next"));
            }
        }
        Ok(())
    }
}

pub fn records(text: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes());
    reader.into_records().flatten().filter(|record| record.iter().any(|cell| !cell.is_empty()))
}

/// A spreadsheet's errors, such as `#N/A` and `#DIV/0!`, start as comments do.
pub fn is_comment(first_cell: &str) -> bool {
    let is_error = first_cell == "#N/A" || (first_cell.ends_with(['!', '?']) && !first_cell.contains(' '));
    first_cell.starts_with('#') && !is_error
}
