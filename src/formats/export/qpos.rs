//! A robot's joint values, with one MuJoCo `qpos` a row.

use std::io::Write;

use super::{Export, check_size};
use crate::Result;
use crate::error::bail;
use crate::formats::python::npy_header;
use crate::formats::qpos::Qpos;
use crate::rig::Report;
use crate::words::number;

const DECIMALS: usize = 7;

fn layout(export: &Export, report: &mut Report) -> Result<Qpos> {
    if !export.asset.rig.is_robot() {
        bail!("--qpos is for a robot from URDF or MJCF");
    }
    export.note_other_clips(report);
    let qpos = Qpos::with_base_first(&export.asset.rig);
    check_size(export.take.frames.saturating_mul(size_of::<f64>() * qpos.width()))?;
    Ok(qpos)
}

fn each_row(export: &Export, qpos: &Qpos, mut write: impl FnMut(Vec<f64>) -> std::io::Result<()>) -> Result<()> {
    let take = &export.take;
    for frame in 0..take.frames {
        export.progress.step("frame", frame, take.frames)?;
        write(qpos.write(&take.pose(&export.asset.rig, take.time(frame), &export.edits)))?;
    }
    Ok(())
}

/// Every row in turn.
pub fn rows(export: &Export) -> Result<Vec<f64>> {
    let mut numbers = Vec::new();
    each_row(export, &layout(export, &mut Report::default())?, |row| {
        numbers.extend(row);
        Ok(())
    })?;
    Ok(numbers)
}

pub fn write_npy(export: &Export, out: &mut dyn Write, report: &mut Report) -> Result<()> {
    let qpos = layout(export, report)?;
    out.write_all(&npy_header("<f8", &[export.take.frames, qpos.width()]))?;
    each_row(export, &qpos, |row| row.iter().try_for_each(|value| out.write_all(&value.to_le_bytes())))
}

pub fn write_csv(export: &Export, out: &mut dyn Write, report: &mut Report) -> Result<()> {
    each_row(export, &layout(export, report)?, |row| {
        writeln!(out, "{}", Vec::from_iter(row.into_iter().map(|value| number(value, DECIMALS))).join(","))
    })
}
