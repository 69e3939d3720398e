//! A table of joint values: a header row of names, then a row for each moment.

use std::collections::HashSet;

use super::context::Context;
use crate::error::bail;
use crate::rig::{AngleUnit, Clip, Curve, Ease, NoteKind, Rig, Track};
use crate::{Error, Result, words};

const TIME_NAMES: [&str; 10] =
    ["time", "__time", "t", "times", "timestamp", "stamp", "seconds", "sec", "time_s", "time_from_start"];
const UNTIMED_FPS: f64 = 30.0;

#[derive(Clone, Copy, PartialEq)]
enum Column {
    /// With the seconds in its unit, if the heading gives one.
    Time(Option<f64>),
    Joint(usize, AngleUnit),
    Other,
}

/// A heading may end in its unit: `elbow (deg)`, `time [ms]`.
fn column(heading: &str, rig: &Rig) -> Column {
    let heading = heading.trim_start_matches(['#', '%', '\'']).trim();
    let (name, unit) =
        heading.strip_suffix([')', ']']).and_then(|rest| rest.rsplit_once(['(', '['])).unwrap_or((heading, ""));
    let (name, unit) = (name.trim(), unit.trim().to_lowercase());
    // Loggers write `/joint_states/elbow/position` and `elbow.pos`.
    let logged = ["/position", ".position", ".pos"].iter().find_map(|end| name.strip_suffix(end));
    let logged = logged.and_then(|path| rig.find_joint(path).or_else(|| rig.find_joint(path.rsplit('/').next()?)));
    let loosely = || logged.or_else(|| rig.joints().iter().position(|joint| joint.name.eq_ignore_ascii_case(name)));
    match (rig.find_joint(heading).or_else(|| rig.find_joint(name)).or_else(loosely), unit.as_str()) {
        (Some(joint), "deg" | "degrees" | "°") => Column::Joint(joint, AngleUnit::Degrees),
        (Some(joint), "rad" | "radians") => Column::Joint(joint, AngleUnit::Radians),
        (Some(joint), _)
            if unit.is_empty()
                || rig.find_joint(heading).is_some()
                || (unit == "m" && rig.angle_unit() == AngleUnit::Radians) =>
        {
            Column::Joint(joint, rig.angle_unit())
        }
        (None, unit) if TIME_NAMES.contains(&name.to_lowercase().as_str()) => Column::Time(
            [("s", 1.0), ("ms", 1e-3), ("us", 1e-6), ("ns", 1e-9)]
                .iter()
                .find(|known| known.0 == unit)
                .map(|known| known.1),
        ),
        _ => Column::Other,
    }
}

/// Logs stamp rows with the time since 1970, whose size tells its unit. Any other time is in seconds.
fn clock_unit(time: f64) -> f64 {
    [1e-3, 1e-6, 1e-9].into_iter().find(|unit| (1e9..1e10).contains(&(time * unit))).unwrap_or(1.0)
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = csv::StringRecord> {
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes());
    reader.into_records().flatten().filter(|record| record.iter().any(|cell| !cell.is_empty()))
}

pub fn read(text: &str, name: String, rig: &Rig, context: &mut Context) -> Result<Clip> {
    let table = super::ros_log::as_table(text);
    let text = table.as_deref().unwrap_or(text);
    // The header is the row, and the delimiter is the one, that names the most joints.
    let candidates = [b'\t', b';', b','].into_iter().flat_map(|delimiter| {
        records(text, delimiter).take(20).enumerate().map(move |(row, record)| (delimiter, row, record))
    });
    let joints_in = |record: &csv::StringRecord| {
        let is_joint = |heading: &&str| matches!(column(heading, rig), Column::Joint(..));
        record.iter().take(5000).filter(is_joint).count()
    };
    let best = candidates.max_by_key(|(_, row, record)| (joints_in(record), std::cmp::Reverse(*row), record.len()));
    let Some((delimiter, skipped, header)) = best.filter(|best| joints_in(&best.2) > 0) else {
        let names: Vec<&str> =
            rig.joints().iter().filter(|joint| joint.follows.is_none()).map(|joint| &*joint.name).collect();
        bail!("no row names a joint of the rig. The header row needs names such as {}", words::list(&names));
    };
    let fault = |record: &csv::StringRecord, message: String| {
        let start = record.position().map_or(0, |position| position.byte() as usize).min(text.len());
        Error::at(
            text,
            start + text.as_bytes()[start..].iter().take_while(|byte| b"\r\n".contains(byte)).count(),
            message,
        )
    };
    let mut columns: Vec<Column> = header.iter().map(|heading| column(heading, rig)).collect();
    let mut named = HashSet::new();
    for (column, heading) in columns.iter_mut().zip(&header) {
        match *column {
            Column::Joint(joint, _) if !named.insert(joint) => {
                return Err(fault(&header, format!("joint `{heading}` has two columns")));
            }
            Column::Joint(joint, _) if rig.joints()[joint].follows.is_some() => {
                context.note_about(
                    NoteKind::Numbers,
                    "These joints follow others, so their columns are not used",
                    heading,
                );
                *column = Column::Other;
            }
            Column::Other if !heading.is_empty() => {
                context.note_about(NoteKind::Numbers, "These columns match no joint", heading)
            }
            _ => {}
        }
    }
    let unnamed =
        rig.joints().iter().enumerate().filter(|(index, joint)| joint.follows.is_none() && !named.contains(index));
    unnamed.for_each(|(_, joint)| {
        context.note_about(NoteKind::Detail, "These joints have no column, and stay at rest", &joint.name)
    });
    let clock = columns
        .iter()
        .enumerate()
        .find_map(|(index, column)| if let Column::Time(unit) = *column { Some((index, unit)) } else { None });
    if clock.is_none() {
        context.note(NoteKind::Numbers, "There is no `time` column, so the rows play at 30 a second.");
    }

    let (mut points, mut times) = (vec![Vec::new(); columns.len()], Vec::<f64>::new());
    for record in records(text, delimiter).skip(skipped + 1).filter(|record| !is_comment(&record[0])) {
        let cell = |index: usize| {
            number(record.get(index).unwrap_or_default(), delimiter)
                .map_err(|cause| fault(&record, format!("in column `{}`, {cause}", &header[index])))
        };
        let is_short = columns.iter().skip(record.len()).any(|column| *column != Column::Other);
        let start = record.position().map_or(0, |position| position.byte() as usize);
        if is_short && !times.is_empty() && !text.get(start..).unwrap_or_default().trim_start().contains(['\n', '\r']) {
            context.note(NoteKind::Numbers, "The last row is cut short, and is left out.");
            break;
        }
        if is_short || record.iter().skip(columns.len()).any(|extra| !extra.is_empty()) {
            return Err(fault(
                &record,
                format!("this row has {}, but the header has {}", words::count(record.len(), "cell"), columns.len()),
            ));
        }
        let time = match clock {
            Some((index, unit)) => {
                let time = cell(index)?.ok_or_else(|| fault(&record, "this row has no time".into()))?;
                time * unit.unwrap_or_else(|| clock_unit(time))
            }
            None => times.len() as f64 / UNTIMED_FPS,
        };
        if times.last().is_some_and(|&last| time < last) {
            return Err(fault(&record, "the time goes backward here".into()));
        }
        times.push(time);
        for (index, column) in columns.iter().enumerate() {
            if let Column::Joint(joint, unit) = *column {
                let convert = |value| {
                    if rig.joints()[joint].kind.is_angle() { rig.angle_unit().convert(value, unit) } else { value }
                };
                points[index].extend(cell(index)?.map(|value| (time - times[0], convert(value))));
            }
        }
    }
    let Some(seconds) = times.last().map(|last| last - times[0]) else { bail!("there are no rows under the header") };

    let mut tracks = Vec::new();
    for (column, points) in columns.iter().zip(points).filter(|(_, points)| !points.is_empty()) {
        let Column::Joint(joint, _) = *column else { continue };
        if points.iter().any(|point| !rig.joints()[joint].allows(point.1)) {
            let note = format!("These joints go outside their limits (a bare angle is in {})", rig.angle_unit().name());
            context.note_about(NoteKind::Numbers, note, &rig.joints()[joint].name);
        }
        tracks.push(Track::Curve { joint, curve: Curve::through(&points, Ease::Linear) });
    }
    Ok(Clip::keyed(name, frame_rate(&times, seconds), seconds, tracks))
}

/// The rate of evenly spaced rows. Uneven ones get their usual rate, so that a pause or a far waypoint loses none.
fn frame_rate(times: &[f64], seconds: f64) -> f64 {
    let mut gaps: Vec<f64> = times.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 1e-9).collect();
    gaps.sort_by(f64::total_cmp);
    let Some(&usual) = gaps.get(gaps.len() / 2) else { return UNTIMED_FPS };
    let mean = gaps.len() as f64 / seconds;
    if gaps[gaps.len() - 1] < 1.5 * usual && gaps[0] > 0.5 * usual {
        return mean;
    }
    // A whole number of frames, so that the last row is on one.
    (seconds * usual.recip().clamp(UNTIMED_FPS, 1000.0).max(mean)).round().max(1.0) / seconds
}

/// A spreadsheet's errors, such as `#N/A` and `#DIV/0!`, start as comments do.
fn is_comment(first_cell: &str) -> bool {
    let is_error = first_cell == "#N/A" || (first_cell.ends_with(['!', '?']) && !first_cell.contains(' '));
    first_cell.starts_with('#') && !is_error
}

/// Nothing for an empty cell, which NumPy writes as `nan`.
fn number(cell: &str, delimiter: u8) -> std::result::Result<Option<f64>, String> {
    let plain = cell.trim().replace('−', "-");
    if plain.is_empty() || plain.trim_start_matches('-').eq_ignore_ascii_case("nan") {
        return Ok(None);
    }
    let is_grouped =
        |(whole, rest): (&str, &str)| rest.len() == 3 && (1..=3).contains(&whole.trim_start_matches(['-', '0']).len());
    if delimiter == b',' && plain.split_once(',').is_some_and(is_grouped) {
        return Err(format!(
            "the comma in `{cell}` could mark decimals or thousands; write it with a point, or with no comma"
        ));
    }
    let parsed = plain.replace(',', ".").parse().ok().filter(|value: &f64| value.is_finite());
    parsed.map(Some).ok_or_else(|| format!("`{}` is not a finite number", words::clipped(cell)))
}
