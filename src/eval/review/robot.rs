//! A robot's faults through a clip: limits, speeds, collisions with itself, inertias and balance.

use std::collections::BTreeMap;

use super::{Finding, FindingKind, Stage};
use crate::eval::sample::{Moment, rest_pose, sample_unchecked};
use crate::eval::{CompiledRig, Fault, Solids, inertia_faults, pose_faults};
use crate::rig::{Clip, Edits, Rig};

/// A robot is still while no joint is faster than this, in radians or metres a second. It must stay so for this long.
const STILL_SPEED: f64 = 0.05;
const STILL_SECONDS: f64 = 0.5;
/// In seconds. Faults of one kind and place that are nearer in time are one finding.
const LONGEST_BREAK: f64 = 0.1;
/// A speed may pass its rating by this share, since times are rounded.
const SPEED_SLACK: f64 = 0.01;

/// With no clip, those of the one pose.
pub fn find(rig: &Rig, solids: &Solids, clip: Option<&Clip>, edits: &Edits, stage: Stage) -> Vec<Finding> {
    let (frames, fps) = clip.map_or((1, 1.0), |clip| (clip.frames, clip.fps));
    let mut findings: Vec<Finding> = inertia_faults(rig).map(|fault| Finding::of(fault, 0..frames)).collect();
    // For each kind and place, its latest finding.
    let mut latest: BTreeMap<_, usize> = BTreeMap::new();
    let (compiled, mut pose, mut normals) = (CompiledRig::new(rig), rest_pose(rig), Vec::new());
    let mut still_frames = 0;
    for frame in 0..frames {
        let before = pose.clone();
        sample_unchecked(rig, clip.map(|clip| Moment { clip, time: frame as f64 / fps }), edits, &mut pose);
        let speed = |joint: usize| if frame == 0 { 0.0 } else { (pose[joint] - before[joint]).abs() * fps };
        still_frames = if (0..pose.len()).all(|joint| speed(joint) < STILL_SPEED) { still_frames + 1 } else { 0 };
        let is_still = still_frames as f64 >= (STILL_SECONDS * fps).min(frames as f64);

        let worlds = compiled.worlds(&pose, stage.placement.world_from_file());
        let mut faults = pose_faults(rig, solids, &pose, &worlds, is_still, &mut normals);
        for joint in rig.free_joints() {
            if let Some(rated) =
                rig.joints()[joint].max_speed.filter(|rated| speed(joint) > (1.0 + SPEED_SLACK) * rated)
            {
                faults.push(Fault {
                    joint: Some(joint),
                    ..Fault::new(FindingKind::Speed, rig.owner(joint), speed(joint), rated)
                });
            }
        }
        for fault in faults {
            let key = (fault.kind, fault.node, fault.other, fault.joint);
            let known = latest.get(&key).map(|&index| &mut findings[index]);
            match known.filter(|known| (frame - known.frames.end) as f64 <= LONGEST_BREAK * fps) {
                Some(known) if known.amount >= fault.amount => known.frames.end = frame + 1,
                Some(known) => *known = Finding::of(fault, known.frames.start..frame + 1),
                None => {
                    latest.insert(key, findings.len());
                    findings.push(Finding::of(fault, frame..frame + 1));
                }
            }
        }
    }
    findings
}
