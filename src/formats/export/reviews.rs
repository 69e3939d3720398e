//! A table of clips with their scores, as CSV.

use std::io::{self, Write};
use std::path::Path;

use super::positions::without_formulas;
use crate::eval::{Review, Scores};
use crate::rig::Rig;
use crate::words::number;

const DECIMALS: usize = 4;

pub struct ReviewRow<'a> {
    pub file: &'a Path,
    pub clip: &'a str,
    /// What the user thinks of it, or nothing.
    pub mark: &'a str,
    pub review: &'a Review,
    pub rig: &'a Rig,
    /// The height that the scores count from.
    pub floor: f64,
}

pub struct ReviewTable<W: Write>(csv::Writer<W>);

impl<W: Write> ReviewTable<W> {
    pub fn new(out: W) -> io::Result<Self> {
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(
            ["file", "clip", "mark"].into_iter().chain(Scores::NAMES).chain(["floor", "findings", "worst"]),
        )?;
        Ok(Self(writer))
    }

    pub fn add(&mut self, row: &ReviewRow) -> io::Result<()> {
        let ReviewRow { file, clip, mark, review, rig, floor } = *row;
        let mut cells = vec![without_formulas(&file.to_string_lossy()), without_formulas(clip), mark.into()];
        cells.extend(review.scores.values().map(|score| score.map_or(String::new(), |score| number(score, DECIMALS))));
        cells.push(number(floor, DECIMALS));
        cells.push(review.findings.len().to_string());
        cells.push(review.findings.first().map_or(String::new(), |worst| without_formulas(&worst.describe(rig))));
        Ok(self.0.write_record(cells)?)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.0.flush()
    }
}
