//! A person's motion on a humanoid robot, with no table of offsets.
//!
//! `goals` reads from the person which way each limb points, and plans where the robot's feet go. `follower` then solves
//! each frame for all of that together, within the joints' limits and speeds, above the floor and clear of itself.

mod follower;
mod goals;
mod weights;

use std::sync::Arc;

use self::follower::Follower;
use self::goals::Person;
use super::RestingRig;
use crate::Result;
use crate::eval::aim::{aim_node, shift_node};
use crate::eval::checks::check_clip;
use crate::eval::robot::{Humanoid, Solids};
use crate::eval::steps::node_world;
use crate::eval::{BakedClip, t_pose_frames};
use crate::math::without_scale;
use crate::rig::{Asset, Clip, Placement, Rig};
use crate::words;

/// How a person's limbs stand for a humanoid robot's, worked out once for any number of clips.
pub struct RobotRetarget<'a> {
    person: Person<'a>,
    /// With a floating base.
    rig: Arc<Rig>,
    base: usize,
    placement: Placement,
    solids: Solids,
    humanoid: Humanoid,
}

impl<'a> RobotRetarget<'a> {
    /// Nothing unless `source` is a person, and `target` a robot with two arms and two legs.
    pub fn new(source: &'a Asset, target: &Asset) -> Option<Self> {
        if !target.rig.is_robot()
            || target.rig.has_loops()
            || source.rig.is_robot()
            || !source.rig.body().is_whole_person()
        {
            return None;
        }
        check_clip(&source.rig, source.default_clip().map(|clip| &*source.clips[clip])).ok()?;
        let (rig, placement) = (target.rig.with_floating_base(), target.placement);
        let solids = Solids::of(&rig);
        let humanoid = Humanoid::of(&RestingRig::in_clip(&rig, None, placement), &solids)?;
        Some(Self { person: Person::of(source)?, base: rig.floating_base()?, rig, placement, solids, humanoid })
    }

    /// For the load report.
    pub(crate) fn description(&self) -> String {
        let names = self.humanoid.limbs.each_ref().map(|limb| &self.rig.nodes()[limb.points[1].node].name);
        format!("The robot's knees and elbows are taken to be {}.", words::list(&names))
    }

    /// One of the person's clips as a clip for the robot, with the same name and frames. It also moves the robot's
    /// base, which [`Asset::with_motion`] sets free if it is fixed.
    ///
    /// # Errors
    ///
    /// If the clip is not for the person's rig, or the new one would take over 2 GB.
    pub fn clip(&self, clip: &Clip) -> Result<Clip> {
        check_clip(self.person.rig.rig, Some(clip))?;
        let mut baked = BakedClip::empty(&self.rig, clip.fps, clip.frames)?;
        let robot = RestingRig::in_clip(&self.rig, None, self.placement);
        // A calibration pose is no part of the motion, and must not decide it.
        let start = t_pose_frames(self.person.rig.rig, clip);
        let goals = self.person.goals(clip, start, &self.humanoid, &robot);
        let mut follower = Follower::new(&robot, self.base, &self.humanoid, &self.solids, clip.fps);
        let (mut pose, world_from_parent) = (robot.rest_pose.clone(), robot.parent_world(self.base, &robot.rest));
        for (index, goal) in goals.iter().enumerate() {
            let world = follower.follow(goal, &mut pose);
            aim_node(&self.rig, self.base, world_from_parent, without_scale(world.matrix3), &mut pose);
            let offset = world.translation - node_world(&self.rig, self.base, &pose, world_from_parent).translation;
            shift_node(&self.rig, self.base, world_from_parent, offset, &mut pose);
            for _ in 0..if index == 0 { start + 1 } else { 1 } {
                baked.push(&pose);
            }
        }
        if baked.table.values.iter().any(|value| !value.is_finite()) {
            crate::error::bail!("clip `{}` has positions that are too large to follow", clip.name);
        }
        Ok(baked.to_clip_of(&self.rig, &clip.name, |joint| {
            follower.joints.contains(&joint) || self.rig.owner(joint) == self.base
        }))
    }
}
