//! The ways in which a log's columns could be a robot's joints.

use super::Log;
use crate::Result;
use crate::error::bail;
use crate::formats::context::Context;
use crate::formats::qpos::{Qpos, Slot};
use crate::rig::{Asset, NoteKind, Rig};
use crate::words;

/// A position and a quaternion.
pub const BASE_WIDTH: usize = 7;
/// How far the length of a logged quaternion may be from 1.
const QUATERNION_SLACK: f64 = 0.05;

pub struct Candidate {
    pub qpos: Qpos,
    /// How it orders the joints, to follow "are".
    pub order: &'static str,
}

/// There is at least one. `rig` is the asset's with a floating base.
pub fn candidates(log: &Log, rig: &Rig, asset: &Asset, context: &mut Context) -> Result<Vec<Candidate>> {
    let root = rig.floating_base().unwrap_or(0);
    let all = Qpos::of(rig);
    let is_of_base = |joint: usize| rig.nodes()[root].joints().take(6).any(|own| own == joint);
    let base = all.only(is_of_base);
    let joints = all.only(|joint| !is_of_base(joint) && rig.subtree(root).contains(&rig.owner(joint)));
    let with_base = |joints: &Qpos| Qpos([&base.0[..], &joints.0].concat());
    if !log.joint_names.is_empty() {
        let named = by_name(log, rig, context)?;
        let qpos = if log.rows.width == named.width() + BASE_WIDTH { with_base(&named) } else { named };
        if qpos.width() != log.rows.width {
            bail!("the log has {} columns, but names {} joints", log.rows.width, log.joint_names.len());
        }
        return Ok(vec![Candidate { qpos, order: "" }]);
    }

    let mut candidates = Vec::new();
    if log.has_base.is_none() {
        // A scene's `qpos` has its props too.
        candidates.push(Candidate { qpos: Qpos::of(&asset.rig), order: "in the order of the file" });
    }
    for (order, joints) in orders(rig, &joints) {
        for joints in [joints.clone(), joints.only(|joint| rig.joints()[joint].follows.is_none())] {
            if log.has_base != Some(false) {
                candidates.push(Candidate { qpos: with_base(&joints), order });
            }
            if log.has_base != Some(true) {
                candidates.push(Candidate { qpos: joints, order });
            }
        }
    }
    candidates.retain(|candidate| candidate.qpos.width() == log.rows.width);
    if candidates.is_empty() {
        let (title, count, width) = (asset.title(), joints.width(), log.rows.width);
        if log.has_base == Some(true) {
            bail!("the log has {} joints, but {title} has {count}", width.saturating_sub(BASE_WIDTH));
        }
        bail!(
            "the log has {width} columns, but {title} takes {count} for its joints, or {} with its base",
            count + BASE_WIDTH
        );
    }
    let first_quaternion = candidates[0].qpos.quaternion_columns().first().map_or(0, |column| column + 1);
    candidates.retain(|candidate| has_unit_quaternions(log, &candidate.qpos));
    if candidates.is_empty() {
        bail!("the four columns from column {first_quaternion} on should be a quaternion, but their length is not 1");
    }
    Ok(candidates)
}

fn has_unit_quaternions(log: &Log, qpos: &Qpos) -> bool {
    qpos.quaternion_columns().into_iter().all(|first| {
        let length = |row: &[f64]| glam::DVec4::from_slice(&row[first..]).length();
        let wrong = log.rows.sample().filter(|(_, row)| (length(row) - 1.0).abs() > QUATERNION_SLACK);
        2 * wrong.count() <= log.rows.sample().count()
    })
}

/// Isaac Lab goes breadth first through the moving links, MuJoCo depth first, and URDF's tools by the file.
fn orders(rig: &Rig, joints: &Qpos) -> [(&'static str, Qpos); 4] {
    let mut depths = vec![0; rig.nodes().len()];
    for (index, node) in rig.nodes().iter().enumerate() {
        depths[index] = node.parent.map_or(0, |parent| depths[parent]) + usize::from(node.joints().next().is_some());
    }
    let node = |slot: &Slot| rig.owner(slot.joint());
    let path = |slot: &Slot| {
        let mut names: Vec<&str> = rig.lineage(node(slot)).map(|own| &*rig.nodes()[own].name).collect();
        names.reverse();
        names
    };
    let [mut depth_first, mut breadth_first, mut by_names] = [joints.clone(), joints.clone(), joints.clone()];
    depth_first.0.sort_by_key(node);
    breadth_first.0.sort_by_key(|slot| (depths[node(slot)], node(slot)));
    by_names.0.sort_by_cached_key(|slot| (depths[node(slot)], path(slot)));
    [
        ("in the order of the file", joints.clone()),
        ("depth first", depth_first),
        ("breadth first", breadth_first),
        ("breadth first, with branches in the order of their names", by_names),
    ]
}

/// The joint of a robot that a log's name means. Tools add or drop `_joint`.
pub fn joint_named(rig: &Rig, name: &str) -> Option<usize> {
    let bare = name.strip_suffix("_dof").unwrap_or(name);
    let names = [name, bare, bare.strip_suffix("_joint").unwrap_or(bare), &format!("{bare}_joint")];
    names.into_iter().find_map(|name| rig.find_joint(name))
}

fn by_name(log: &Log, rig: &Rig, context: &mut Context) -> Result<Qpos> {
    let joints: Vec<Option<usize>> = log.joint_names.iter().map(|name| joint_named(rig, name)).collect();
    if joints.iter().all(Option::is_none) {
        bail!("the robot has none of the log's joints, which are {}", words::list(&log.joint_names));
    }
    for (name, _) in log.joint_names.iter().zip(&joints).filter(|(_, joint)| joint.is_none()) {
        context.note_about(NoteKind::Numbers, "These columns match no joint", name);
    }
    Ok(Qpos(joints.into_iter().map(|joint| joint.map_or(Slot::Unused, Slot::Single)).collect()))
}
