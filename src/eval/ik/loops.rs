//! Keeps a robot's closed loops closed.

use std::collections::BTreeSet;

use glam::{DAffine3, DVec3};

use super::{Effort, Kinematics, Point, Variable, solve};
use crate::Result;
use crate::eval::CompiledRig;
use crate::eval::checks::check_pose;
use crate::eval::sample::finish_pose;
use crate::rig::{AngleUnit, Edits, Rig};

/// For a metre, against the solver's 1 for a radian.
const WEIGHT: f64 = 10.0;
/// A joint that rests against a limit is held there by a spring, and gives way only this readily.
const MOBILITY_AT_A_STOP: f64 = 0.02;
/// In metres. A wider gap is closed by the driven joints too.
const CLOSED: f64 = 1e-4;
/// A joint that has moved by less was not needed.
const LEAST_CHANGE: f64 = 1e-6;
/// The solver's work grows with the cube of this.
const MOST_JOINTS: usize = 200;

/// Moves the joints in the robot's loops, but for those that are `held`, so that the loops close. Passive joints move
/// first, and the others only if those are not enough.
///
/// # Errors
///
/// If `pose` has the wrong length.
pub fn close_loops(rig: &Rig, pose: &mut [f64], held: &[usize]) -> Result<()> {
    check_pose(pose, rig.joints().len())?;
    let mut joints = BTreeSet::new();
    for (node, own) in rig.nodes().iter().enumerate() {
        for tie in &own.ties {
            let is_shared = |link: &usize| {
                tie.other.is_some_and(|other| [node, other].iter().all(|end| rig.subtree(*link).contains(end)))
            };
            let links = [node]
                .into_iter()
                .chain(tie.other)
                .flat_map(|end| rig.lineage(end).take_while(|link| !is_shared(link)));
            joints.extend(links.flat_map(|link| rig.nodes()[link].joints()).map(|joint| rig.leader(joint).0));
        }
    }
    joints.retain(|joint| !held.contains(joint));
    let passive: Vec<usize> = joints.iter().copied().filter(|&joint| rig.joints()[joint].is_passive).collect();
    if joints.len() > MOST_JOINTS || widest_gap(rig, pose)? <= CLOSED {
        return Ok(());
    }
    close_with(rig, pose, &passive);
    if widest_gap(rig, pose)? > CLOSED {
        // After a leap, a joint may be wedged outside its limits. It starts again from between them.
        let mut trial = pose.to_vec();
        for &index in &passive {
            let joint = &rig.joints()[index];
            let is_stuck = |min: f64, max: f64| pose[index] <= min || pose[index] >= max;
            if let Some((min, max)) = joint.min.zip(joint.max).filter(|&(min, max)| is_stuck(min, max))
                && is_near_a_gap(rig, pose, rig.owner(index))
            {
                trial[index] = min.midpoint(max);
            }
        }
        close_with(rig, &mut trial, &passive);
        if widest_gap(rig, &trial)? <= CLOSED {
            pose.copy_from_slice(&trial);
        } else {
            close_with(rig, pose, &Vec::from_iter(joints));
        }
    }
    Ok(())
}

/// Whether the node carries an end of a loop that is open.
fn is_near_a_gap(rig: &Rig, pose: &[f64], node: usize) -> bool {
    let worlds = CompiledRig::new(rig).worlds(pose, DAffine3::IDENTITY);
    let mut open = ends(rig).filter(|&(own, other, place)| gap(&worlds, own, other, place).length() > CLOSED);
    open.any(|(own, other, _)| [own].into_iter().chain(other).any(|end| rig.subtree(node).contains(&end.node)))
}

/// How far apart the ends of the most open loop are, in the file's units.
///
/// # Errors
///
/// If `pose` has the wrong length.
pub fn widest_gap(rig: &Rig, pose: &[f64]) -> Result<f64> {
    check_pose(pose, rig.joints().len())?;
    let worlds = CompiledRig::new(rig).worlds(pose, DAffine3::IDENTITY);
    Ok(ends(rig).map(|(own, other, place)| gap(&worlds, own, other, place).length()).fold(0.0, f64::max))
}

/// Each tied point, the one that it is tied to, and where that is in its own node or else in the world.
fn ends(rig: &Rig) -> impl Iterator<Item = (Point, Option<Point>, DVec3)> {
    rig.nodes().iter().enumerate().flat_map(|(node, own)| {
        own.ties.iter().map(move |tie| {
            (
                Point { node, local: tie.point },
                tie.other.map(|node| Point { node, local: tie.other_point }),
                tie.other_point,
            )
        })
    })
}

fn gap(worlds: &[DAffine3], own: Point, other: Option<Point>, place: DVec3) -> DVec3 {
    other.map_or(place, |other| other.place(worlds)) - own.place(worlds)
}

fn close_with(rig: &Rig, pose: &mut [f64], joints: &[usize]) {
    let variable = |&index: &usize| {
        let (joint, value) = (&rig.joints()[index], pose[index]);
        let is_at_stop = joint.min == Some(joint.rest) || joint.max == Some(joint.rest);
        let scale = rig.angle_unit().convert(if is_at_stop { MOBILITY_AT_A_STOP } else { 1.0 }, AngleUnit::Radians);
        Variable {
            min: joint.min.map_or(f64::MIN, |min| min.min(value)),
            max: joint.max.map_or(f64::MAX, |max| max.max(value)),
            scale,
        }
    };
    let variables: Vec<Variable> = joints.iter().map(variable).collect();
    let mut values: Vec<f64> = joints.iter().map(|&joint| pose[joint]).collect();
    let mut kinematics = Kinematics::new(rig, pose, joints, None, DAffine3::IDENTITY);
    solve(&mut kinematics, &variables, Effort::EXACT, &mut values, |tasks| {
        for (own, other, place) in ends(rig) {
            let error = gap(tasks.worlds, own, other, place);
            for axis in DVec3::AXES.map(|axis| WEIGHT * axis) {
                let pushes: Vec<_> = [(own, axis)].into_iter().chain(other.map(|other| (other, -axis))).collect();
                tasks.add(error.dot(axis), &pushes);
            }
        }
    });
    let moved = joints.iter().copied().zip(values).filter(|&(joint, value)| (value - pose[joint]).abs() > LEAST_CHANGE);
    finish_pose(rig, &Edits::from_iter(moved), pose);
}
