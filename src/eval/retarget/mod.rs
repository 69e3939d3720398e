//! Plays the clips of one rig, the *source*, on another, the *target*.
//!
//! Each matched node takes the world rotation of its source, times a constant *correction*. That is the identity
//! where both rigs use the same bone frames. Otherwise it lines the two rest poses up, so a T pose can drive an A pose.

mod clip;
mod copied_joints;
mod corrections;
mod footing;
mod hinged_limbs;
mod matching;
mod pelvis;
mod posture;
mod resting_rig;
mod robot;
mod travel;

use glam::DMat3;

pub use matching::match_nodes;
pub use robot::RobotRetarget;

use self::corrections::MatchedBones;
pub(super) use self::posture::rest_orientations;
pub(super) use self::resting_rig::RestingRig;
use super::checks::check_clip;
use crate::Result;
use crate::rig::{Asset, BodyPart};

/// How the nodes of one rig stand for those of another, worked out once for any number of clips.
pub struct Retarget<'a> {
    source: RestingRig<'a>,
    target: RestingRig<'a>,
    matches: Vec<Option<usize>>,
    /// For each node of the target.
    corrections: Vec<DMat3>,
    /// Whether the two are one skeleton, with the same axes in each bone, though their proportions may differ.
    has_same_frames: bool,
    /// The target's size over the source's.
    scale: f64,
}

impl<'a> Retarget<'a> {
    /// Matches nodes by name where the names agree, and otherwise by the parts of the two bodies. The bone map among
    /// the target's options has the last word.
    ///
    /// # Errors
    ///
    /// If either asset's default clip, which shows how its limbs bend, is not for its own rig, or if the bone map
    /// names a node that the target lacks.
    pub fn new(source_asset: &'a Asset, target_asset: &'a Asset) -> Result<Self> {
        for asset in [source_asset, target_asset] {
            check_clip(&asset.rig, asset.default_clip().map(|clip| &*asset.clips[clip]))?;
        }
        let mut source = RestingRig::new(source_asset, source_asset.placement.up);
        let target = RestingRig::new(target_asset, target_asset.placement.up);
        let namesakes = matching::by_name(source.rig, target.rig);
        // With no arms or legs to go by, the guess of a file's up axis is weak, and the target is the better witness.
        if source_asset.format.guesses_up() && !source.body.has_bones() {
            let up = MatchedBones::new(&source, &target, &namesakes).best_source_up(source_asset.placement.up);
            source = RestingRig::new(source_asset, up);
        }

        let names_suffice = matching::names_suffice(source.body, target.body, &namesakes);
        let mut matches = if names_suffice {
            namesakes.clone()
        } else {
            matching::with_namesakes(source.rig, target.rig, matching::by_part(&source, &target), &namesakes)
        };
        matching::correct(&mut matches, source.rig, target.rig, &target_asset.options.bone_map)?;
        let is_named_alike = |node: usize| matches[node].is_none() || matches[node] == namesakes[node];
        let is_one_skeleton = target.body.landmarks().all(is_named_alike);

        let bones = MatchedBones::new(&source, &target, &matches);
        let mut corrections = bones.corrections();
        let has_same_frames = is_one_skeleton && bones.frames_agree(&corrections);
        if has_same_frames {
            corrections.fill(DMat3::IDENTITY);
        }
        let scale = bones.scale();
        Ok(Self { source, target, matches, corrections, has_same_frames, scale })
    }

    /// For each node of the target, the node of the source that it follows. One with `None` stays at rest.
    pub fn matches(&self) -> &[Option<usize>] {
        &self.matches
    }

    /// For each node of the source, whether the target shows its motion. That of the spine and the neck shows in
    /// the head, even where they have no match.
    pub(crate) fn used_nodes(&self) -> Vec<bool> {
        let body = self.source.body;
        let mut is_used = vec![false; self.source.rest.len()];
        for &node in self.matches.iter().flatten() {
            is_used[node] = true;
        }
        if body.head().is_some_and(|head| is_used[head]) {
            for &node in body.spine().iter().chain(body.neck()) {
                is_used[node] = true;
            }
        }
        is_used
    }

    /// True if the target has a chest and arms, and neither follows anything, as under a bird's motion.
    pub(crate) fn drops_upper_body(&self) -> bool {
        let body = self.target.body;
        let (Some(chest), Some([left, right])) = (body.chest(), body.bone_pair(BodyPart::UpperArm)) else {
            return false;
        };
        [chest, left, right].into_iter().all(|node| self.matches[node].is_none())
    }

    /// True if the source is a person, and nothing follows an arm or a leg of it.
    pub(crate) fn drops_every_limb(&self) -> bool {
        let is_used = self.used_nodes();
        self.source.body.has_bones() && !self.source.body.bones().any(|(_, _, node)| is_used[node])
    }
}
