//! Plays one rig's clip on another.
//!
//! Each matched node takes the world rotation of its source, times a constant. That constant is the identity where
//! both rigs use the same bone frames. Otherwise it lines the two rest poses up, so a T pose can drive an A pose.

mod clip;
mod folding;
mod matching;
mod posture;

use glam::{DAffine3, DMat3, DQuat, DVec3};

pub use matching::match_nodes;

use super::aim::{alignment, axes};
use super::{CompiledRig, pose_at, sample_poses};
use crate::math::Axis;
use crate::rig::{Asset, Body, BodyPart, Edits, Placement, Rig, Side, Step};

/// As shares of the leg's length, which is about half of a person's height.
const USUAL_ANKLE_HEIGHT: f64 = 0.1;
const KEPT_GAPS: std::ops::Range<f64> = 0.12..0.5;

/// A rig at rest in the world.
struct RestingRig<'a> {
    rig: &'a Rig,
    body: &'a Body,
    root: DAffine3,
    rest_pose: Vec<f64>,
    rest: Vec<DAffine3>,
    /// The world matrices at a few moments of its default clip.
    moments: Vec<Vec<DAffine3>>,
}

impl<'a> RestingRig<'a> {
    fn new(asset: &'a Asset, up: Axis) -> Self {
        let (rig, root) = (&*asset.rig, Placement { up, ..asset.placement }.world_from_file());
        let (compiled, rest_pose) = (CompiledRig::new(rig), pose_at(rig, None, &Edits::new()));
        let poses = sample_poses(rig, asset.default_clip().map(|clip| &*asset.clips[clip]));
        let moments = poses.iter().map(|pose| compiled.worlds(pose, root)).collect();
        Self { rig, body: rig.body(), root, rest: compiled.worlds(&rest_pose, root), rest_pose, moments }
    }

    fn bone(&self, from: usize, to: usize) -> DVec3 {
        self.rest[to].translation - self.rest[from].translation
    }

    fn middle(&self, worlds: &[DAffine3], [a, b]: [usize; 2]) -> DVec3 {
        worlds[a].translation.midpoint(worlds[b].translation)
    }

    fn leg_length(&self) -> Option<f64> {
        let [thigh, shin, foot] = BodyPart::LEG.map(|part| self.body.bone(Side::Left, part));
        Some(self.bone(thigh?, shin?).length() + self.bone(shin?, foot?).length()).filter(|&length| length > 1e-9)
    }

    fn lowest_ankle(&self) -> Option<f64> {
        let feet = self.body.bone_pair(BodyPart::Foot)?;
        self.moments.iter().flat_map(|worlds| feet.map(|foot| worlds[foot].translation.z)).reduce(f64::min)
    }

    /// How far the clip floats above its floor, in metres, or below 0 how far it sinks. It is 0 where that is within
    /// the noise of a capture, and where it is so far that the file's floor cannot be at height 0.
    fn gap_to_floor(&self) -> Option<f64> {
        let (feet, leg, ankle) = (self.body.bone_pair(BodyPart::Foot)?, self.leg_length()?, self.lowest_ankle()?);
        let mut toe = ankle;
        for node in feet.into_iter().flat_map(|foot| self.rig.subtree(foot)) {
            for worlds in &self.moments {
                toe = toe.min(worlds[node].translation.z);
            }
        }
        let mut standing_ankle = (ankle - toe).max(USUAL_ANKLE_HEIGHT * leg);
        // A character stands on its floor at rest, however large its shoes are.
        if self.rig.has_shapes() {
            standing_ankle = standing_ankle.max(self.rest[feet[0]].translation.z);
        }
        let gap = ankle - standing_ankle;
        Some(if KEPT_GAPS.contains(&(gap.abs() / leg)) { gap } else { 0.0 })
    }

    fn turn_joints(&self, node: usize) -> impl Iterator<Item = usize> {
        let drives = self.rig.nodes()[node].steps.iter().filter_map(Step::drive);
        drives.filter(|drive| drive.is_turn()).flat_map(|drive| drive.joints())
    }
}

/// From a matched node of the target to one of its nearest matched descendants.
struct Bone {
    theirs: [usize; 2],
    ours: [usize; 2],
}

pub struct Retarget<'a> {
    source: RestingRig<'a>,
    target: RestingRig<'a>,
    /// For each node of the target, its source.
    pub matches: Vec<Option<usize>>,
    constants: Vec<DMat3>,
    has_same_frames: bool,
    /// The target's size over the source's.
    scale: f64,
}

impl<'a> Retarget<'a> {
    pub fn new(source: &'a Asset, target: &'a Asset) -> Self {
        let mut retarget = Self {
            source: RestingRig::new(source, source.placement.up),
            target: RestingRig::new(target, target.placement.up),
            matches: matching::by_name(&source.rig, &target.rig),
            constants: Vec::new(),
            has_same_frames: false,
            scale: 1.0,
        };
        if source.format.guesses_up() && !retarget.source.body.has_bones() {
            retarget.source = RestingRig::new(source, retarget.best_up(source.placement.up));
        }
        let names_agree = matching::names_agree(retarget.source.body, retarget.target.body, &retarget.matches);
        let namesakes = retarget.matches.clone();
        if !names_agree {
            let parts = matching::by_part(&retarget.source, &retarget.target);
            retarget.matches = matching::merged(&source.rig, &target.rig, parts, &namesakes);
        }

        let bones = retarget.bones();
        retarget.constants = retarget.lined_up(&bones);
        let is_named_alike =
            |node: usize| retarget.matches[node] == namesakes[node] || retarget.matches[node].is_none();
        let is_one_skeleton = names_agree || retarget.target.body.landmarks().all(is_named_alike);
        retarget.has_same_frames = is_one_skeleton && retarget.frames_agree(&bones);
        let total = |of: fn(&Bone) -> [usize; 2], figure: &RestingRig| {
            bones.iter().map(of).map(|[from, to]| figure.bone(from, to).length()).sum::<f64>()
        };
        let whole = (total(|bone| bone.ours, &retarget.target), total(|bone| bone.theirs, &retarget.source));
        let (ours, theirs) = retarget.target.leg_length().zip(retarget.source.leg_length()).unwrap_or(whole);
        retarget.scale = if theirs > 0.0 { ours / theirs } else { 1.0 };
        if retarget.has_same_frames {
            retarget.constants.fill(DMat3::IDENTITY);
        }
        retarget
    }

    /// For each node of the source, whether the target shows its motion. A spine's adds up in the bones above it.
    pub fn used_nodes(&self) -> Vec<bool> {
        let (body, mut is_used) = (&self.source.body, vec![false; self.source.rest.len()]);
        self.matches.iter().flatten().for_each(|&node| is_used[node] = true);
        if body.head().is_some_and(|head| is_used[head]) {
            body.spine().iter().chain(body.neck()).for_each(|&node| is_used[node] = true);
        }
        is_used
    }

    /// True if the source is a person, and nothing follows an arm or a leg of it.
    pub fn drops_every_limb(&self) -> bool {
        let is_used = self.used_nodes();
        self.source.body.has_bones() && !self.source.body.bones().any(|(_, _, node)| is_used[node])
    }

    fn bones(&self) -> Vec<Bone> {
        let (mut bones, mut above) = (Vec::new(), Vec::<Option<usize>>::new());
        for (node, own) in self.target.rig.nodes().iter().enumerate() {
            above.push(own.parent.and_then(|parent| self.matches[parent].map(|_| parent).or(above[parent])));
            let bone = above[node]
                .and_then(|from| Some(Bone { theirs: [self.matches[from]?, self.matches[node]?], ours: [from, node] }));
            bones.extend(bone.filter(|bone| self.vectors(bone).iter().all(|vector| vector.length() > 1e-6)));
        }
        bones
    }

    /// The source's and the target's.
    fn vectors(&self, Bone { theirs, ours }: &Bone) -> [DVec3; 2] {
        [self.source.bone(theirs[0], theirs[1]), self.target.bone(ours[0], ours[1])]
    }

    /// With no limbs to go by, the guess of a file's up axis is weak, and the target is the better witness.
    fn best_up(&self, guess: Axis) -> Axis {
        let (bones, start) = (self.bones(), &self.source.moments[0]);
        let fit = |up: &Axis| {
            let turn = Placement::new(*up, 1.0).world_from_file().matrix3 * axes(self.source.root.matrix3).transpose();
            let agreement = |bone: &Bone| {
                let theirs = start[bone.theirs[1]].translation - start[bone.theirs[0]].translation;
                (turn * theirs).normalize_or_zero().dot(self.vectors(bone)[1].normalize())
            };
            bones.iter().map(agreement).sum::<f64>() / bones.len().max(1) as f64 + if *up == guess { 0.2 } else { 0.0 }
        };
        Axis::ALL.into_iter().max_by(|a, b| fit(a).total_cmp(&fit(b))).unwrap_or(guess)
    }

    fn frames_agree(&self, bones: &[Bone]) -> bool {
        let agrees = |bone: &&Bone| {
            let [theirs, ours] = self.vectors(bone).map(DVec3::normalize);
            let local = |figure: &RestingRig, node: usize, vector| axes(figure.rest[node].matrix3).transpose() * vector;
            local(&self.source, bone.theirs[0], theirs).dot(local(&self.target, bone.ours[0], ours)) > 0.94
        };
        // Bones that run along the same axis can still be rolled about it.
        let is_rolled = |node: usize| {
            let constant = self.constants[node];
            constant.x_axis.x + constant.y_axis.y + constant.z_axis.z < 1.0 + 2.0 * 70_f64.to_radians().cos()
        };
        let mut long_bones =
            [BodyPart::Thigh, BodyPart::UpperArm].into_iter().filter_map(|part| self.target.body.bone_pair(part));
        let has_postures = [&self.source, &self.target].iter().all(|figure| posture::facings(figure).is_some());
        10 * bones.iter().filter(agrees).count() >= 9 * bones.len()
            && !(has_postures && long_bones.any(|pair| pair.into_iter().all(is_rolled)))
    }

    /// The constants that make the target's rest pose the source's.
    fn lined_up(&self, bones: &[Bone]) -> Vec<DMat3> {
        let (source, target) = (&self.source, &self.target);
        let facings = posture::facings(source).zip(posture::facings(target));
        let mut vectors = vec![Vec::new(); self.matches.len()];
        bones.iter().for_each(|bone| vectors[bone.ours[0]].push(self.vectors(bone)));
        // A thumb and a stump for all the fingers say less about a hand than its forearm does.
        for hand in [Side::Left, Side::Right].into_iter().filter_map(|side| target.body.bone(side, BodyPart::Hand)) {
            if facings.is_some() && vectors[hand].len() < 3 {
                vectors[hand].clear();
            }
        }
        let (mut turns, mut constants) = (Vec::<DQuat>::new(), vec![DMat3::IDENTITY; self.matches.len()]);
        for (node, own) in self.matches.iter().enumerate() {
            let inherited = target.rig.nodes()[node].parent.map_or(DQuat::IDENTITY, |parent| turns[parent]);
            let by_posture = || {
                let (theirs, ours) = facings.as_ref()?;
                Some(theirs[(*own)?]? * ours[node]?.inverse())
            };
            turns.push(by_posture().unwrap_or_else(|| alignment(&vectors[node], inherited)));
            if let Some(own) = *own {
                constants[node] = axes(source.rest[own].matrix3).transpose()
                    * DMat3::from_quat(turns[node])
                    * axes(target.rest[node].matrix3);
            }
        }
        constants
    }
}
