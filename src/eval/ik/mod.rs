//! Inverse kinematics: joint values that bring a point of a node to a target. All is in the file's own axes.
//!
//! `chains` chooses the joints to move, `attempt` sets up one problem and tries it from several starts, `descent`
//! minimises its cost, and `linkage` gives the errors and their derivatives. For goals all over a body, as in `loops` and
//! in retargeting to a robot, `tasks` and `kinematics` give those to the same descent.

mod attempt;
mod chains;
mod descent;
mod kinematics;
mod least_squares;
mod linkage;
mod loops;
mod priors;
mod tasks;

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3};

use self::attempt::Attempt;
use self::chains::Chains;
pub(super) use self::descent::{Effort, Variable};
pub(super) use self::kinematics::Kinematics;
use self::linkage::Linkage;
pub use self::loops::{close_loops, widest_gap};
use self::priors::JointPrior;
pub(super) use self::tasks::{Point, Tasks, solve};
use super::checks::{check_clip, check_node, check_pose, or_panic};
use super::{CompiledRig, find_anchor, sample_poses};
use crate::Result;
use crate::math::{Bounds, nearest_rotation};
use crate::rig::{Clip, Rig};

/// A goal is met within this share of the rig's size, and this many radians.
const MET_DISTANCE: f64 = 1e-4;
const MET_ANGLE: f64 = 1e-3;
/// How many lengths of chain `reach` tries before the whole chain.
const MOST_SHORTER_CHAINS: usize = 3;
/// Random starts for a part of the chain, where a longer part is still to be tried, and for the whole chain.
const RESTARTS_FOR_PART: usize = 16;
const RESTARTS_FOR_WHOLE: usize = 200;
/// Restarts times joints. A very long chain gets fewer restarts.
const MOST_RESTARTED_JOINTS: usize = 20_000;

/// Where a point of a node should be, in the file's own axes and units.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Goal {
    /// The index of the node in its rig.
    pub node: usize,
    /// The point that is to be moved, in the node's own frame.
    pub point: DVec3,
    /// Where that point should be.
    pub target: DVec3,
    /// The rotation that the node should have there, as a unit quaternion. With `None`, any will do.
    pub rotation: Option<DQuat>,
}

impl Goal {
    /// The node's origin should be at `target`, with any rotation.
    pub fn new(node: usize, target: DVec3) -> Self {
        Self { node, point: DVec3::ZERO, target, rotation: None }
    }

    /// The node should have the place and the rotation of the matrix `world`, whose scale is ignored.
    pub fn at(node: usize, world: DAffine3) -> Self {
        Self { rotation: Some(nearest_rotation(world.matrix3)), ..Self::new(node, world.translation) }
    }
}

/// What is left between a pose and a goal.
#[derive(Debug, Clone, Copy)]
pub struct Miss {
    /// From the goal's point to its target, in the file's units.
    pub distance: f64,
    /// From the node's rotation to the goal's, or 0 if the goal has none.
    pub degrees: f64,
}

/// Solves goals on one rig by damped least squares, within the joints' limits.
///
/// A node's *chain* is that node and its ancestors, leaving out those that have no joint to pose.
pub struct Solver {
    rig: Arc<Rig>,
    chains: Chains,
    /// The figure's longest side, in the file's units. Distances count as shares of it.
    size: f64,
    /// For each joint.
    priors: Vec<JointPrior>,
}

impl Solver {
    /// `clip` shows which way joints with no limits are meant to bend.
    ///
    /// # Panics
    ///
    /// Where [`try_new`](Self::try_new) gives an error.
    #[track_caller]
    pub fn new(rig: Arc<Rig>, clip: Option<&Clip>) -> Self {
        or_panic(Self::try_new(rig, clip))
    }

    /// The checked form of [`new`](Self::new).
    ///
    /// # Errors
    ///
    /// If the clip is for another rig.
    pub fn try_new(rig: Arc<Rig>, clip: Option<&Clip>) -> Result<Self> {
        check_clip(&rig, clip)?;
        let poses = sample_poses(&rig, clip);
        let anchor = find_anchor(&rig, &poses);
        let worlds = CompiledRig::new(&rig).worlds(&poses[0], DAffine3::IDENTITY);
        let size = Bounds::of(rig.subtree(anchor).map(|node| worlds[node].translation)).size().max_element();
        let size = if size.is_normal() { size } else { 1.0 };
        let priors = (0..rig.joints().len()).map(|joint| JointPrior::learn(&rig, joint, &poses)).collect();
        Ok(Self { chains: Chains::new(rig.clone(), anchor, &worlds, size), size, priors, rig })
    }

    /// Whether posing may change this drive of `node`.
    #[cfg(feature = "viewer")]
    pub(crate) fn is_posable(&self, node: usize, drive: &crate::rig::Drive) -> bool {
        self.chains.is_posable(node, drive)
    }

    /// The nodes from `node` up to its root that have joints to pose.
    #[cfg(feature = "viewer")]
    pub(crate) fn chain(&self, node: usize) -> Vec<usize> {
        self.chains.chain(node)
    }

    /// How many nodes of the goal's chain belong to its own limb.
    pub(crate) fn limb_length(&self, goal: &Goal) -> usize {
        self.chains.lengths_to_forks(goal)[0]
    }

    /// Moves the first `length` nodes of the goal's chain smoothly toward it, while `pins` stay where they say.
    /// It starts from `pose` alone, so it suits a drag, or a clip from frame to frame.
    /// A `length` past the root means the whole chain.
    ///
    /// # Errors
    ///
    /// As for [`try_reach`](Self::try_reach).
    pub fn follow(&self, pose: &mut [f64], goal: Goal, length: usize, pins: &[Goal]) -> Result<()> {
        self.check(pose, goal, pins)?;
        let mut attempt = self.attempt(pose, goal, length, pins);
        attempt.descend();
        let distance = self.miss(pose, goal)?.map_or(0.0, |miss| miss.distance);
        attempt.ease_off_limits(distance / self.size);
        attempt.finish(pose);
        Ok(())
    }

    /// Brings `pins` back to where they say with the joints of their limbs, but for the joint `except`.
    #[cfg(feature = "viewer")]
    pub(crate) fn hold(&self, pose: &mut [f64], pins: &[Goal], except: usize) {
        let mut joints = self.limb_joints(pins);
        joints.retain(|&joint| joint != except);
        let mut attempt = Attempt::new(self, pose, joints, None, pins);
        attempt.descend();
        attempt.finish(pose);
    }

    /// Comes as near to `goal` as the limits allow, while keeping the `earlier` goals. It tries the limb first, then
    /// more of the chain, each from other starting poses too. The result is the same on every run.
    /// A goal out of reach is no error: [`miss`](Self::miss) tells what is left.
    ///
    /// # Panics
    ///
    /// Where [`try_reach`](Self::try_reach) gives an error.
    #[track_caller]
    pub fn reach(&self, pose: &mut [f64], goal: Goal, earlier: &[Goal]) {
        or_panic(self.try_reach(pose, goal, earlier));
    }

    /// The checked form of [`reach`](Self::reach).
    ///
    /// # Errors
    ///
    /// If `pose` has the wrong length, or a goal is on a node that does not exist. `pose` is then unchanged.
    pub fn try_reach(&self, pose: &mut [f64], goal: Goal, earlier: &[Goal]) -> Result<()> {
        self.check(pose, goal, earlier)?;
        let mut lengths = self.chains.lengths_to_forks(&goal);
        let whole = lengths[lengths.len() - 1];
        if lengths.len() > MOST_SHORTER_CHAINS {
            lengths.truncate(MOST_SHORTER_CHAINS);
            lengths.push(whole);
        }
        let mut best: Option<Attempt> = None;
        for length in lengths {
            let mut attempt = self.attempt(pose, goal, length, earlier);
            attempt.keep_to_limits();
            attempt.descend();
            let restarts = if length == whole { RESTARTS_FOR_WHOLE } else { RESTARTS_FOR_PART };
            attempt.restart(restarts.min(MOST_RESTARTED_JOINTS / attempt.joint_count().max(1)));
            let is_solved = attempt.is_solved();
            if best.as_ref().is_none_or(|best| attempt.beats(best)) {
                best = Some(attempt);
            }
            if is_solved {
                break;
            }
        }
        if let Some(best) = best {
            best.finish(pose);
        }
        Ok(())
    }

    /// How far `pose` is from `goal`, or `None` if it is within 0.01% of the figure's size and 0.06°.
    ///
    /// # Errors
    ///
    /// As for [`try_reach`](Self::try_reach).
    pub fn miss(&self, pose: &[f64], goal: Goal) -> Result<Option<Miss>> {
        self.check(pose, goal, &[])?;
        let error = Linkage::new(&self.rig, pose, &[], goal).error(&[]);
        let distance = error.position.length();
        let radians = error.rotation.length();
        if distance > MET_DISTANCE * self.size || radians > MET_ANGLE {
            Ok(Some(Miss { distance, degrees: radians.to_degrees() }))
        } else {
            Ok(None)
        }
    }

    fn check(&self, pose: &[f64], goal: Goal, pins: &[Goal]) -> Result<()> {
        check_pose(pose, self.rig.joints().len())?;
        check_node(&self.rig, goal.node)?;
        for pin in pins {
            check_node(&self.rig, pin.node)?;
        }
        Ok(())
    }

    /// An attempt that may move the first `length` nodes of the goal's chain, and the limbs of `pins`.
    fn attempt(&self, pose: &[f64], goal: Goal, length: usize, pins: &[Goal]) -> Attempt<'_> {
        let mut joints = self.chains.joints(goal.node, length);
        joints.extend(self.limb_joints(pins));
        Attempt::new(self, pose, joints, Some(goal), pins)
    }

    fn limb_joints(&self, goals: &[Goal]) -> Vec<usize> {
        let mut joints = Vec::new();
        for &goal in goals {
            let length = self.limb_length(&Goal { rotation: None, ..goal });
            joints.extend(self.chains.joints(goal.node, length));
        }
        joints
    }
}
