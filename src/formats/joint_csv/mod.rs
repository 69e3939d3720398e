//! A table of joint values: a header row of names, then a row for each moment.

mod columns;
mod number_table;
mod numbers;
mod ros_log;
mod table;

use std::collections::HashSet;
use std::path::Path;

use csv::StringRecord;

use self::columns::{ClockUnit, Column, Headings, is_no_position};
pub use self::number_table::NumberTable;
use self::numbers::{Cell, Notation};
use self::table::CsvTable;
use super::contents::BareMotion;
use super::context::Context;
use super::paths;
use crate::error::bail;
use crate::rig::{Asset, Clip, Curve, Ease, NoteKind, Rig, Track};
use crate::{Result, words};

const UNTIMED_FPS: f64 = 30.0;
/// The fastest that unevenly spaced rows are sampled, unless their mean rate is higher.
const MOST_FPS: f64 = 1000.0;
/// Rows are evenly spaced if no gap differs from the usual one by this share of it.
const JITTER: f64 = 0.5;
/// Rows that are nearer in time than this are at one moment.
const SHORTEST_GAP_SECONDS: f64 = 1e-9;
/// Seconds since 1970, from 2001 to 2286.
const STAMP_SECONDS: std::ops::Range<f64> = 1e9..1e10;

pub fn read_motion(path: &Path, bytes: &[u8], asset: &Asset, context: &mut Context) -> Result<BareMotion> {
    let text = context.decode(bytes);
    if asset.rig.is_robot()
        && let Some(log) = super::robot_log::table::read_motion(path, &text, asset, context)?
    {
        return Ok(log);
    }
    Ok(BareMotion::of(vec![read(&text, paths::stem(path), &asset.rig, context)?]))
}

/// The `(time, value)` pairs of one column.
type Points = Vec<(f64, f64)>;

fn read(text: &str, name: String, rig: &Rig, context: &mut Context) -> Result<Clip> {
    let converted = ros_log::as_table(text);
    let headings = Headings::new(rig);
    let table = CsvTable::find(converted.as_deref().unwrap_or(text), &headings)?;
    table.check_quotes()?;
    let reader = Reader::new(&table, &headings, context)?;
    let (times, points) = reader.read_rows(rig, context)?;
    let (Some(first), Some(last)) = (times.first(), times.last()) else { bail!("there are no rows under the header") };
    let seconds = last - first;

    let mut tracks = Vec::new();
    for (column, points) in reader.columns.iter().zip(points) {
        let Column::Joint(joint, _) = *column else { continue };
        if points.is_empty() {
            continue;
        }
        if points.iter().any(|&(_, value)| !rig.joints()[joint].allows(value)) {
            let text = format!("These joints go outside their limits (a bare angle is in {})", rig.angle_unit().name());
            context.note_about(NoteKind::Numbers, text, &rig.joints()[joint].name);
        }
        tracks.push(Track::Curve { joint, curve: Curve::through(&points, Ease::Linear) });
    }
    Ok(Clip::keyed(name, frame_rate(&times, seconds), seconds, tracks))
}

struct Reader<'a> {
    table: &'a CsvTable<'a>,
    /// At most one is a clock, and no joint has two.
    columns: Vec<Column>,
    notation: Notation,
}

impl<'a> Reader<'a> {
    fn new(table: &'a CsvTable, headings: &Headings, context: &mut Context) -> Result<Self> {
        let columns = table.header.iter().map(|heading| headings.column(heading)).collect();
        let mut reader = Self { table, columns, notation: Notation::new(table.delimiter) };
        reader.choose_clock(context)?;
        reader.check_joints(headings, context)?;
        for row in table.rows() {
            for (cell, _) in row.iter().zip(&reader.columns).filter(|(_, column)| **column != Column::Other) {
                reader.notation.learn_from(cell);
            }
        }
        Ok(reader)
    }

    fn choose_clock(&mut self, context: &mut Context) -> Result<()> {
        let header = &self.table.header;
        let mut clocks = Vec::new();
        for (index, column) in self.columns.iter().enumerate() {
            if let Column::Clock { rank, unit } = *column {
                clocks.push((unit == ClockUnit::Unknown, rank, index));
            }
        }
        clocks.sort_unstable();
        let chosen = clocks.first().map(|&(has_unknown_unit, _, index)| (has_unknown_unit, &header[index]));
        match chosen {
            Some((true, heading)) => {
                let message =
                    format!("the unit of `{}` is not known; write (s), (ms), (us) or (ns)", words::clipped(heading));
                return Err(self.table.error(header, message));
            }
            Some((false, heading)) => {
                for &(.., other) in &clocks[1..] {
                    let text = format!("The clock is `{}`, and not", words::clipped(heading));
                    context.note_about(NoteKind::Numbers, text, &header[other]);
                }
            }
            None => context.note(NoteKind::Numbers, "There is no `time` column, so the rows play at 30 a second."),
        }
        let counts_whole_seconds =
            chosen.is_some_and(|(_, heading)| ["sec", "secs"].iter().any(|name| heading.eq_ignore_ascii_case(name)));
        for column in &mut self.columns {
            // Nanoseconds only ever complete a stamp in whole seconds.
            if *column == Column::Nanoseconds && !counts_whole_seconds {
                *column = Column::Other;
            }
        }
        for &(.., other) in clocks.iter().skip(1) {
            self.columns[other] = Column::Other;
        }
        Ok(())
    }

    fn check_joints(&mut self, headings: &Headings, context: &mut Context) -> Result<()> {
        let rig = headings.rig;
        let header = &self.table.header;
        let mut named = HashSet::new();
        for (column, heading) in self.columns.iter_mut().zip(header) {
            match *column {
                Column::Joint(joint, _) if !named.insert(joint) => {
                    return Err(self.table.error(header, format!("joint `{heading}` has two columns")));
                }
                Column::Joint(joint, _) if rig.joints()[joint].follows.is_some() => {
                    let text = "These joints follow others, so their columns are not used";
                    context.note_about(NoteKind::Numbers, text, heading);
                    *column = Column::Other;
                }
                Column::Other if is_no_position(heading) => {
                    context.note_about(NoteKind::Detail, "These columns are not used", heading);
                }
                Column::Other if !heading.is_empty() && !matches!(headings.column(heading), Column::Clock { .. }) => {
                    context.note_about(NoteKind::Numbers, "These columns match no joint", heading);
                }
                _ => {}
            }
        }
        for joint in rig.free_joints().filter(|joint| !named.contains(joint)) {
            let name = &rig.joints()[joint].name;
            context.note_about(NoteKind::Detail, "These joints have no column, and stay at rest", name);
        }
        Ok(())
    }

    /// The time of each row as the file has it, and each column's points, whose times start from 0.
    fn read_rows(&self, rig: &Rig, context: &mut Context) -> Result<(Vec<f64>, Vec<Points>)> {
        let mut times: Vec<f64> = Vec::new();
        let mut points = vec![Points::new(); self.columns.len()];
        for row in self.table.rows() {
            let is_short = self.columns.iter().skip(row.len()).any(|column| *column != Column::Other);
            if is_short && !times.is_empty() && self.table.ends_in(&row) {
                context.note(NoteKind::Numbers, "The last row is cut short, and is left out.");
                break;
            }
            if is_short || row.iter().skip(self.columns.len()).any(|extra| !extra.is_empty()) {
                let cells = words::count(row.len(), "cell");
                let message = format!("this row has {cells}, but the header has {}", self.columns.len());
                return Err(self.table.error(&row, message));
            }
            let time = self.time(&row)?.unwrap_or(times.len() as f64 / UNTIMED_FPS);
            if times.last().is_some_and(|&last| time < last) {
                return Err(self.table.error(&row, "the time goes backward here"));
            }
            times.push(time);
            self.add_points(&row, time - times[0], &mut points, rig, context)?;
        }
        Ok((times, points))
    }

    fn add_points(
        &self,
        row: &StringRecord,
        time: f64,
        points: &mut [Points],
        rig: &Rig,
        context: &mut Context,
    ) -> Result<()> {
        for (index, column) in self.columns.iter().enumerate() {
            let Column::Joint(joint, unit) = *column else { continue };
            let name = &rig.joints()[joint].name;
            match self.cell(row, index)? {
                Cell::Number(value) => {
                    let value = rig.angle_unit().convert(value, unit);
                    if points[index].last().is_some_and(|&(last_time, last)| last_time == time && last != value) {
                        let text = "These joints have several values at one time, and no frame shows them all";
                        context.note_about(NoteKind::Numbers, text, name);
                    }
                    points[index].push((time, value));
                }
                Cell::NotANumber => {
                    let text = "These joints have `nan`, and go straight from one good value to the next";
                    context.note_about(NoteKind::Numbers, text, name);
                }
                Cell::Empty => {}
            }
        }
        Ok(())
    }

    fn cell(&self, row: &StringRecord, column: usize) -> Result<Cell> {
        let cell = self.notation.read(row.get(column).unwrap_or_default());
        cell.map_err(|cause| self.table.error(row, format!("in column `{}`, {cause}", &self.table.header[column])))
    }

    /// In seconds. Nothing if the table has no clock.
    fn time(&self, row: &StringRecord) -> Result<Option<f64>> {
        let mut seconds = None;
        for (index, column) in self.columns.iter().enumerate() {
            let unit = match *column {
                Column::Clock { unit, .. } => unit,
                Column::Nanoseconds => ClockUnit::Seconds(1e-9),
                _ => continue,
            };
            let Cell::Number(time) = self.cell(row, index)? else {
                return Err(self.table.error(row, "this row has no time"));
            };
            let scale = if let ClockUnit::Seconds(scale) = unit { scale } else { unit_of_stamp(time) };
            // A count of seconds seldom reaches thousands, but one of milliseconds soon does.
            if scale < 1.0 && self.notation.is_in_doubt(&row[index]) {
                let cause = format!(
                    "`{}` could have decimals or thousands; write it with no mark between thousands",
                    &row[index]
                );
                return Err(self.table.error(row, cause));
            }
            *seconds.get_or_insert(0.0) += time * scale;
        }
        Ok(seconds)
    }
}

/// Logs stamp rows with the time since 1970, whose size tells its unit. Any other time is in seconds.
fn unit_of_stamp(time: f64) -> f64 {
    [1e-3, 1e-6, 1e-9].into_iter().find(|unit| STAMP_SECONDS.contains(&(time * unit))).unwrap_or(1.0)
}

/// The rate of evenly spaced rows. Uneven ones get their usual rate, so that a pause or a far waypoint loses none.
pub fn frame_rate(times: &[f64], seconds: f64) -> f64 {
    let mut gaps: Vec<f64> =
        times.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > SHORTEST_GAP_SECONDS).collect();
    gaps.sort_by(f64::total_cmp);
    let Some(&usual) = gaps.get(gaps.len() / 2) else { return UNTIMED_FPS };
    let mean = gaps.len() as f64 / seconds;
    if gaps[gaps.len() - 1] < (1.0 + JITTER) * usual && gaps[0] > (1.0 - JITTER) * usual {
        return mean;
    }
    // A whole number of frames, so that the last row is on one.
    (seconds * usual.recip().clamp(UNTIMED_FPS, MOST_FPS).max(mean)).round().max(1.0) / seconds
}
