//! Logs in NumPy arrays, pickles and PyTorch files.

use std::path::Path;

use super::columns::BASE_WIDTH;
use super::{Log, Rows};
use crate::Result;
use crate::error::bail;
use crate::formats::contents::BareMotion;
use crate::formats::context::Context;
use crate::formats::python::{self, Array, Data};
use crate::rig::QuaternionOrder::{self, Wxyz, Xyzw};
use crate::rig::{Asset, Rig};

const JOINT_KEYS: [&str; 6] = ["dof_pos", "joint_pos", "dof_positions", "joint_angles", "dof", "qpos"];
const NAME_KEYS: [&str; 2] = ["joint_names", "dof_names"];
const TIME_KEYS: [&str; 4] = ["time", "times", "t", "timestamps"];
const RATE_KEYS: [&str; 3] = ["fps", "frequency", "framerate"];
/// The keys of the base's position and rotation, or of every link's, and the order that their writers use.
const BASE_KEYS: [(&str, &str, QuaternionOrder); 6] = [
    ("root_pos", "root_rot", Xyzw),
    ("root_trans_offset", "root_rot", Xyzw),
    ("base_frame_pos", "base_frame_wxyz", Wxyz),
    ("body_pos_w", "body_quat_w", Wxyz),
    ("body_positions", "body_rotations", Wxyz),
    ("rigid_body_pos", "rigid_body_rot", Xyzw),
];

/// Any other file of arrays may still hold a person's motion.
pub fn read_motion(path: &Path, bytes: &[u8], asset: &Asset, context: &mut Context) -> Result<BareMotion> {
    let file = python::read(bytes)?;
    // Some tools keep a clip under its name.
    let data = match &file {
        Data::Dict(entries) if entries.len() == 1 && matches!(entries[0].1, Data::Dict(_)) => &entries[0].1,
        _ => &file,
    };
    let without_batch = |array| match Array::shape(&array) {
        [1, _, width] if *width > 4 => array.row(0),
        _ => array,
    };
    match data
        .array_at(&JOINT_KEYS)
        .or_else(|| own_export(data, asset))
        .or_else(|| data.array())
        .map(without_batch)
        .filter(|array| array.shape().len() == 2)
    {
        Some(joints) => {
            let mut log = log(data, rows(&joints), &asset.rig)?;
            let times =
                data.array_at(&TIME_KEYS).filter(|times| log.fps.is_none() && times.shape() == [log.rows.iter().len()]);
            if let Some(times) = times {
                log.space_evenly(&Vec::from_iter((0..times.len()).filter_map(|row| times.row(row).first())))?;
            }
            log.into_motion(path, asset, context)
        }
        None => Ok(BareMotion { fits_rig: false, ..BareMotion::of(Vec::new()) }),
    }
}

/// The joints' values in an `.npz` that skelview has exported, if that was of this robot.
fn own_export<'a>(data: &Data<'a>, asset: &Asset) -> Option<Array<'a>> {
    let (names, rig) = (data.get("joint_names")?.texts(), asset.rig.with_floating_base());
    let is_own = !names.is_empty() && names.iter().all(|name| rig.find_joint(name).is_some());
    if is_own { data.array_at(&["joint_values"]) } else { None }
}

/// Fails for a file that has a robot's joints and base, and no person's pose. It means nothing without its robot.
pub fn refuse_log(data: &Data) -> Result<()> {
    let has = |key: &str| data.get(key).is_some();
    if JOINT_KEYS.into_iter().any(has) && BASE_KEYS.iter().any(|keys| has(keys.0) && has(keys.1)) && !has("pose_aa") {
        bail!(kind: NotMotion, "this is a robot's log; open the robot, and give this file with --motion");
    }
    Ok(())
}

fn rows(array: &Array) -> Rows {
    Rows { width: array.shape()[1..].iter().product(), values: array.values().into_iter().map(f64::from).collect() }
}

fn log(data: &Data, joints: Rows, rig: &Rig) -> Result<Log> {
    let mut log = Log {
        joint_names: NAME_KEYS.iter().find_map(|key| data.get(key)).map(Data::texts).unwrap_or_default(),
        fps: RATE_KEYS.iter().find_map(|key| data.get(key)?.number()),
        usual_order: Some(Wxyz),
        rows: joints,
        ..Log::default()
    };
    let found = BASE_KEYS.iter().find_map(|&(places, turns, order)| {
        let [places, turns] = [places, turns].map(|key| data.array_at(&[key]).filter(|array| array.shape().len() > 1));
        Some((rows(&places?), rows(&turns?), order))
    });
    let Some((places, turns, order)) = found else { return Ok(log) };
    let (frames, links) = (log.rows.iter().len(), places.width / 3);
    if links == 0 || turns.width != 4 * links || [&places, &turns].iter().any(|own| own.iter().len() != frames) {
        bail!("the log's positions and rotations do not have one row for each of its {frames} frames");
    }
    log.usual_order = Some(order);
    // Some have the base among the joints already.
    if log.joint_names.is_empty() || log.rows.width != log.joint_names.len() + BASE_WIDTH {
        let names = data.get("body_names").map(Data::texts).unwrap_or_default();
        let base = &rig.nodes()[rig.floating_base().unwrap_or(rig.main_root())].name;
        let link = names.iter().position(|name| name == base).or(names.iter().position(|name| name != "world"));
        let link = link.filter(|&link| link < links).unwrap_or(0);
        let mut values = Vec::new();
        for ((place, turn), joints) in places.iter().zip(turns.iter()).zip(log.rows.iter()) {
            values.extend([&place[3 * link..][..3], &turn[4 * link..][..4], joints].concat());
        }
        log.rows = Rows { width: log.rows.width + BASE_WIDTH, values };
    }
    log.has_base = Some(true);
    log.link_places = Some(places).filter(|_| links > 1);
    Ok(log)
}
