//! Checks what a caller hands in, at the public entries, so that the code behind them can index freely.

use crate::Result;
use crate::error::bail;
use crate::rig::{Clip, Edits, Rig, Track};
use crate::words::{clipped, count};

/// For the short forms that have a `try_` twin.
#[track_caller]
pub fn or_panic<T>(result: Result<T>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}

/// `joint_count` is that of the rig.
pub fn check_pose(pose: &[f64], joint_count: usize) -> Result<()> {
    if pose.len() != joint_count {
        bail!("the pose has {}, but the rig has {}", count(pose.len(), "value"), count(joint_count, "joint"));
    }
    Ok(())
}

/// `what` names the things to be written, in the plural.
pub fn check_room(room: usize, needed: usize, what: &str) -> Result<()> {
    if room < needed {
        bail!("the output is too short: it has room for {room} of {needed} {what}");
    }
    Ok(())
}

pub fn check_node(rig: &Rig, node: usize) -> Result<()> {
    if node >= rig.nodes().len() {
        bail!("there is no node {node}: the rig has {}", count(rig.nodes().len(), "node"));
    }
    Ok(())
}

pub fn check_edits(rig: &Rig, edits: &Edits) -> Result<()> {
    if let Some((&joint, _)) = edits.last_key_value()
        && joint >= rig.joints().len()
    {
        bail!("there is no joint {joint} to edit: the rig has {}", count(rig.joints().len(), "joint"));
    }
    Ok(())
}

/// Tracks know their joints only by number, so a clip for another rig passes if all its numbers happen to fit.
pub fn check_clip(rig: &Rig, clip: Option<&Clip>) -> Result<()> {
    let Some(clip) = clip else { return Ok(()) };
    let has_every_frame = clip.last_frame() < clip.table.rows();
    for track in &clip.tracks {
        let Some(joints) = rig.joints().get(track.joints()) else {
            bail!(
                "clip `{}` is for another rig: it moves joint {}, and this rig has {}",
                clipped(&clip.name),
                track.joints().end - 1,
                count(rig.joints().len(), "joint")
            );
        };
        if matches!(track, Track::Euler { .. } | Track::Rotation { .. })
            && let Some(joint) = joints.iter().find(|joint| !joint.kind.is_angle())
        {
            bail!(
                "clip `{}` is for another rig: it turns `{}`, which is a {}",
                clipped(&clip.name),
                clipped(&joint.name),
                joint.kind.name()
            );
        }
        if columns_of(track).iter().any(|&column| column >= clip.table.columns || !has_every_frame) {
            bail!("clip `{}` reads numbers that its table does not have", clipped(&clip.name));
        }
    }
    Ok(())
}

fn columns_of(track: &Track) -> &[usize] {
    match track {
        Track::Column { column, .. } => std::slice::from_ref(column),
        Track::Euler { columns, .. } => columns,
        Track::Curve { .. } | Track::Rotation { .. } => &[],
    }
}
