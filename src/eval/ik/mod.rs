//! Inverse kinematics: joint values that bring a point of a node to a target. All is in the file's own axes.

mod attempt;
mod descent;
mod limbs;
mod linkage;

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3};

use self::attempt::{Attempt, NEAR_ENOUGH, is_nearer};
use self::limbs::Limbs;
use self::linkage::Linkage;
use super::{CompiledRig, find_anchor, sample_poses};
use crate::math::{Bounds, nearest_rotation};
use crate::rig::{Clip, Drive, Rig};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Goal {
    pub node: usize,
    /// In the node's frame.
    pub point: DVec3,
    pub target: DVec3,
    pub rotation: Option<DQuat>,
}

impl Goal {
    /// For the node's origin.
    pub fn new(node: usize, target: DVec3) -> Self {
        Self { node, point: DVec3::ZERO, target, rotation: None }
    }

    /// The place and the rotation of a node whose matrix is `world`.
    pub fn at(node: usize, world: DAffine3) -> Self {
        Self { rotation: Some(nearest_rotation(world.matrix3)), ..Self::new(node, world.translation) }
    }
}

/// What is left between a pose and a goal.
#[derive(Debug, Clone, Copy)]
pub struct Miss {
    pub distance: f64,
    pub degrees: f64,
}

/// What the solver knows of a joint from its limits, and from the clip.
#[derive(Clone, Copy)]
struct Habit {
    /// A straight limb bends toward this.
    usual: f64,
    /// Below 1 for a joint that the clip hardly moves, such as a knee's twist.
    ease: f64,
}

pub struct Solver {
    rig: Arc<Rig>,
    limbs: Limbs,
    size: f64,
    habits: Vec<Habit>,
}

impl Solver {
    /// `clip` shows which way joints with no limits are meant to bend.
    pub fn new(rig: Arc<Rig>, clip: Option<&Clip>) -> Self {
        let poses = sample_poses(&rig, clip);
        let (anchor, worlds) =
            (find_anchor(&rig, &poses), CompiledRig::new(&rig).worlds(&poses[0], DAffine3::IDENTITY));
        let size = Bounds::of(rig.subtree(anchor).map(|node| worlds[node].translation)).size().max_element();
        let size = if size.is_normal() { size } else { 1.0 };
        let habit = |(index, joint): (usize, &crate::rig::Joint)| {
            let seen = poses.iter().map(|pose| pose[index]);
            let sweep = seen.clone().fold(f64::MIN, f64::max) - seen.clone().fold(f64::MAX, f64::min);
            let is_learnt = poses.len() > 1 && joint.kind.is_angle() && joint.min.is_none();
            Habit {
                usual: joint
                    .min
                    .zip(joint.max)
                    .map_or(seen.sum::<f64>() / poses.len() as f64, |(min, max)| min.midpoint(max)),
                ease: if is_learnt { (rig.angle_unit().to_degrees(sweep) / 30.0).clamp(0.25, 1.0) } else { 1.0 },
            }
        };
        let habits = rig.joints().iter().enumerate().map(habit).collect();
        Self { limbs: Limbs::new(&rig, anchor, &worlds, size), size, habits, rig }
    }

    /// Whether posing may change this drive of `node`.
    pub fn is_posable(&self, node: usize, drive: &Drive) -> bool {
        self.limbs.is_posable(&self.rig, node, drive)
    }

    /// The nodes from `node` up to its root that have joints to pose.
    pub fn chain(&self, node: usize) -> Vec<usize> {
        self.limbs.chain(&self.rig, node)
    }

    /// How many nodes of the goal's chain belong to its own limb.
    pub fn limb_length(&self, goal: &Goal) -> usize {
        self.limbs.bases(&self.rig, goal)[0]
    }

    /// Moves the first `length` nodes of the chain smoothly toward `goal`, while `pins` stay where they say.
    pub fn follow(&self, pose: &mut [f64], goal: Goal, length: usize, pins: &[Goal]) {
        let joints = self.limbs.joints(&self.rig, goal.node, length).into_iter().chain(self.limb_joints(pins));
        let mut attempt = Attempt::new(self, pose, joints.collect(), Some(goal), pins);
        attempt.descend();
        attempt.relax(self.miss(pose, goal).map_or(0.0, |miss| miss.distance / self.size));
        attempt.finish(pose);
    }

    /// Brings `pins` back to where they say, without the joint `except`.
    pub fn hold(&self, pose: &mut [f64], pins: &[Goal], except: usize) {
        let joints = self.limb_joints(pins).filter(|&joint| joint != except).collect();
        let mut attempt = Attempt::new(self, pose, joints, None, pins);
        attempt.descend();
        attempt.finish(pose);
    }

    fn limb_joints<'a>(&'a self, goals: &'a [Goal]) -> impl Iterator<Item = usize> + 'a {
        goals.iter().flat_map(|goal| {
            let length = self.limbs.bases(&self.rig, &Goal { rotation: None, ..*goal })[0];
            self.limbs.joints(&self.rig, goal.node, length)
        })
    }

    /// Comes as near to `goal` as the limits allow, while keeping the `earlier` goals. It tries the limb first, then
    /// more of the chain, each from other starting poses too. The result is the same on every run.
    pub fn reach(&self, pose: &mut [f64], goal: Goal, earlier: &[Goal]) {
        let mut bases = self.limbs.bases(&self.rig, &goal);
        bases.drain(bases.len().min(4) - 1..bases.len() - 1);
        let mut best: Option<Attempt> = None;
        for &length in &bases {
            let joints = self.limbs.joints(&self.rig, goal.node, length).into_iter().chain(self.limb_joints(earlier));
            let mut attempt = Attempt::new(self, pose, joints.collect(), Some(goal), earlier);
            attempt.keep_to_limits();
            attempt.descend();
            let restarts = if bases.last() == Some(&length) { 200 } else { 16 };
            attempt.restart(restarts.min(20_000 / attempt.values.len().max(1)));
            let is_hit = attempt.cost < NEAR_ENOUGH;
            best = best.filter(|best| !is_nearer(attempt.cost, best.cost)).or(Some(attempt));
            if is_hit {
                break;
            }
        }
        best.into_iter().for_each(|best| best.finish(pose));
    }

    /// Nothing if the pose meets the goal.
    pub fn miss(&self, pose: &[f64], goal: Goal) -> Option<Miss> {
        let [distance, radians] = Linkage::new(&self.rig, pose, &[], goal).error(&[]).map(DVec3::length);
        (distance > 1e-4 * self.size || radians > 1e-3).then_some(Miss { distance, degrees: radians.to_degrees() })
    }
}
