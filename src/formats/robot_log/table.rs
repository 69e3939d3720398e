//! Logs as CSV: rows of bare numbers, or a header that has the place of the base.

use std::path::Path;

use glam::{DVec3, DVec4};

use super::columns::joint_named;
use super::{Log, Rows};
use crate::formats::contents::BareMotion;
use crate::formats::context::Context;
use crate::formats::joint_csv::NumberTable;
use crate::math::EulerOrder;
use crate::rig::{Asset, QuaternionOrder};
use crate::{Result, error::bail};

/// What may stand before `x`, `y`, `z` or `w` in the base's headings, once their punctuation is gone.
const OWNERS: [&str; 5] = ["root", "base", "pelvis", "rootjoint", ""];
const POSITION_WORDS: [&str; 5] = ["pos", "position", "trans", "translate", ""];
const QUATERNION_WORDS: [&str; 6] = ["q", "quat", "quaternion", "rot", "rotation", "orientation"];
/// BONES-SEED has `root_rotateX`, about fixed axes, and is all in centimetres and degrees.
const EULER_WORDS: [&str; 1] = ["rotate"];
const CENTIMETRE: f64 = 0.01;

/// Nothing for a table of joints alone, which the usual reader takes.
pub fn read_motion(path: &Path, text: &str, asset: &Asset, context: &mut Context) -> Result<Option<BareMotion>> {
    let Some(table) = NumberTable::find(text, &asset.rig) else { return Ok(None) };
    let log = match &table.header {
        None => {
            let (width, values) = table.numbers(context)?;
            Some(Log { rows: Rows { width, values }, ..Log::default() })
        }
        Some(header) => with_header(&table, header, asset, context)?,
    };
    log.map(|log| log.into_motion(path, asset, context)).transpose()
}

fn plain(heading: &str) -> String {
    heading.to_lowercase().chars().filter(char::is_ascii_alphanumeric).collect()
}

fn columns_of<const N: usize>(header: &[String], words: &[&str], axes: [char; N]) -> Option<[usize; N]> {
    let is_named = |heading: &str, axis: char| {
        let plain = plain(heading);
        let stem = plain.strip_suffix(axis).unwrap_or("?");
        OWNERS.iter().filter_map(|owner| stem.strip_prefix(owner)).any(|word| words.contains(&word))
    };
    let columns: Option<Vec<usize>> =
        axes.iter().map(|&axis| header.iter().position(|heading| is_named(heading, axis))).collect();
    columns?.try_into().ok()
}

fn with_header(table: &NumberTable, header: &[String], asset: &Asset, context: &mut Context) -> Result<Option<Log>> {
    let Some(position) = columns_of(header, &POSITION_WORDS, ['x', 'y', 'z']) else { return Ok(None) };
    let (quaternion, euler) = (
        columns_of(header, &QUATERNION_WORDS, ['w', 'x', 'y', 'z']),
        columns_of(header, &EULER_WORDS, ['x', 'y', 'z']),
    );
    let is_seed = quaternion.is_none() && euler.is_some();
    let by_word = |word: &str| {
        header.iter().position(|heading| OWNERS.iter().any(|owner| plain(heading) == format!("{owner}{word}")))
    };
    let euler = euler.or_else(|| Some([by_word("roll")?, by_word("pitch")?, by_word("yaw")?]));
    let of_base: Vec<usize> = match (quaternion, euler) {
        (Some(columns), _) => [&position[..], &columns].concat(),
        (None, Some(columns)) => [position, columns].concat(),
        (None, None) => return Ok(None),
    };
    let rig = &*asset.rig;
    let (mut joints, mut joint_names, mut clock) = (Vec::new(), Vec::new(), None);
    for (column, heading) in header.iter().enumerate().filter(|(column, _)| !of_base.contains(column)) {
        if let Some(seconds) = NumberTable::clock_unit(heading, rig) {
            clock = clock.or(Some((column, seconds)));
        } else if let Some((name, factor)) = NumberTable::joint_heading(heading, rig) {
            let is_angle = joint_named(rig, &name).is_some_and(|joint| rig.joints()[joint].kind.is_angle());
            let in_seed = if is_angle { 1_f64.to_radians() } else { CENTIMETRE };
            joints.push((column, if is_seed { in_seed } else { factor }));
            joint_names.push(name);
        }
    }
    if joints.is_empty() {
        bail!("the table has the place of the base, but no column for a joint");
    }

    let (width, numbers) = table.numbers(context)?;
    let mut rows = Rows { width: super::columns::BASE_WIDTH + joints.len(), values: Vec::new() };
    for row in numbers.chunks_exact(width) {
        let base: Vec<f64> = of_base.iter().map(|&column| row[column]).collect();
        if quaternion.is_some() {
            rows.values.extend(base);
        } else {
            let (metres, degrees) = if is_seed { (CENTIMETRE, 1.0) } else { (1.0, 1_f64.to_degrees()) };
            let DVec4 { x, y, z, w } = EulerOrder::ZYX.rotation(degrees * DVec3::from_slice(&base[3..])).into();
            rows.values.extend(base[..3].iter().map(|value| value * metres).chain([w, x, y, z]));
        }
        rows.values.extend(joints.iter().map(|&(column, factor)| row[column] * factor));
    }
    let mut log = Log { rows, joint_names, stated_order: Some(QuaternionOrder::Wxyz), ..Log::default() };
    if let Some((column, seconds)) = clock {
        let times: Vec<f64> = numbers.chunks_exact(width).map(|row| seconds(row[column])).collect();
        log.space_evenly(&times)?;
    }
    Ok(Some(log))
}
