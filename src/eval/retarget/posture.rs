//! Which way each part of a person points in a rig's rest pose.
//!
//! Rigs put the joints of the same upright spine, or the same flat foot, in different places. So only the long bones
//! are judged by their own direction, and the rest by the body's. Some rest poses are no pose at all, with every
//! bone along one axis, and then the rig's own clip is the evidence.

use glam::{DAffine3, DQuat, DVec3};

use super::resting_rig::{RestingRig, midpoint};
use crate::math::{orientation, without_scale};
use crate::rig::{BodyPart, Side};

/// A rest pose stands *square* if its trunk and its hips are within these degrees of axes of the world, and the
/// cosine between its shoulders and its hips is above the third number: about 6°.
const SQUARE_TRUNK_DEGREES: f64 = 15.0;
const SQUARE_HIPS_DEGREES: f64 = 3.0;
const UNTWISTED_COSINE: f64 = 0.995;
/// A bone of the spine that is within these degrees of the trunk is taken to be in line with it.
const UNFOLDED_DEGREES: f64 = 10.0;
/// Otherwise, one of its own axes runs along the spine if it is within these degrees of doing so.
const OWN_AXIS_DEGREES: f64 = 35.0;
/// A clavicle is in its usual place if its cosine with straight outward is at least this: about 53°.
const OUTWARD_COSINE: f64 = 0.6;
/// A knee or an elbow is bent enough to show its hinge if the cosine between its bones is below this: about 30°.
const BENT_COSINE: f64 = 0.87;
/// A hinge is the usual one if its cosine with that is above this: about 45°.
const USUAL_HINGE_COSINE: f64 = 0.7;
/// A shin is upright if its cosine with up is above the first at rest (37°), or above the second in the clip (26°).
const UPRIGHT_AT_REST_COSINE: f64 = 0.8;
const UPRIGHT_IN_CLIP_COSINE: f64 = 0.9;
/// A foot points ahead, and not straight down, if its cosine with forward is above this: about 73°.
const FORWARD_COSINE: f64 = 0.3;
/// Of the moments with an upright shin, the foot is taken to be planted in the lowest one in this many.
const ONE_PLANTED_IN: usize = 3;

/// For each node that is a landmark, a rotation that two rigs have in common just where that part of them points the
/// same way. Its x is along the part, and its y is the part's left or its hinge. `None` for a rig with no two arms.
pub fn rest_orientations(rig: &RestingRig) -> Option<Vec<Option<DQuat>>> {
    let mut posture = Posture::measure(rig)?;
    posture.orient_spine();
    let chest = rig.body.chest()?;
    let chest_left = posture.leftward(chest, posture.shoulders);
    let chest_orientation = posture.orientations[chest]?;
    for node in rig.body.neck().iter().copied().chain(rig.body.head()) {
        posture.orientations[node] = Some(orientation(posture.upward(node), chest_left));
    }

    let chest_forward = chest_left.cross(chest_orientation * DVec3::X);
    let backward = posture.up.cross(posture.hips_left);
    for (side, outward) in [(Side::Left, chest_left), (Side::Right, -chest_left)] {
        posture.orient_clavicle(side, outward, chest_orientation);
        posture.orient_long_bones(side, BodyPart::ARM, chest_forward);
        if let Some(knee_hinge) = posture.orient_long_bones(side, BodyPart::LEG, backward) {
            posture.orient_foot(side, knee_hinge);
        }
    }
    Some(posture.orientations)
}

/// The signed coordinate axis that is within `degrees` of the unit vector `direction`.
fn axis_near(direction: DVec3, degrees: f64) -> Option<DVec3> {
    let mut axes = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    axes.find(|axis| axis.dot(direction) > degrees.to_radians().cos())
}

/// A direction of the world in the frame of the node whose matrix is `world`.
fn in_frame(world: DAffine3, direction: DVec3) -> DVec3 {
    without_scale(world.matrix3).transpose() * direction
}

fn direction_between(worlds: &[DAffine3], from: usize, to: usize) -> Option<DVec3> {
    (worlds[to].translation - worlds[from].translation).try_normalize()
}

/// Pairs of nodes are left, then right. Directions are unit vectors in the world, at rest.
struct Posture<'a> {
    rig: &'a RestingRig<'a>,
    hips: usize,
    shoulders: [usize; 2],
    thighs: Option<[usize; 2]>,
    /// Along the trunk.
    up: DVec3,
    hips_left: DVec3,
    /// Whether the rest pose stands square, and is not just some moment of a clip.
    is_square: bool,
    orientations: Vec<Option<DQuat>>,
}

impl<'a> Posture<'a> {
    fn measure(rig: &'a RestingRig) -> Option<Self> {
        let hips = rig.body.hips()?;
        let shoulders = rig.body.bone_pair(BodyPart::UpperArm)?;
        let thighs = rig.body.bone_pair(BodyPart::Thigh);
        let leftward = |[left, right]: [usize; 2]| direction_between(&rig.rest, right, left);
        let shoulders_left = leftward(shoulders)?;
        let hips_left = leftward(thighs.unwrap_or(shoulders))?;
        let trunk = midpoint(&rig.rest, shoulders) - midpoint(&rig.rest, thighs.unwrap_or([hips; 2]));

        let mut up = trunk.try_normalize()?;
        let mut is_square = false;
        if let Some(axis) = axis_near(up, SQUARE_TRUNK_DEGREES)
            && axis_near(hips_left, SQUARE_HIPS_DEGREES).is_some()
            && shoulders_left.dot(hips_left) > UNTWISTED_COSINE
        {
            up = axis;
            is_square = true;
        }
        Some(Self { rig, hips, shoulders, thighs, up, hips_left, is_square, orientations: vec![None; rig.rest.len()] })
    }

    /// The mean through the clip of the direction from one pair's middle to another's, as `node` sees it. It is given
    /// in the world, with the node at rest.
    fn mean_direction(&self, node: usize, from: [usize; 2], to: [usize; 2]) -> DVec3 {
        let mut sum = DVec3::ZERO;
        for worlds in &self.rig.moments {
            sum += in_frame(worlds[node], midpoint(worlds, to) - midpoint(worlds, from));
        }
        (self.rig.rest_rotation(node) * sum).normalize_or_zero()
    }

    /// The left of a node of the trunk, by this pair. A rest pose that is not square may twist the spine.
    fn leftward(&self, node: usize, [left, right]: [usize; 2]) -> DVec3 {
        if self.is_square {
            self.rig.bone(right, left).normalize_or_zero()
        } else {
            self.mean_direction(node, [right; 2], [left; 2])
        }
    }

    /// The up of a node of the trunk. A rest pose that is not square may fold the spine.
    fn upward(&self, node: usize) -> DVec3 {
        let in_clip = self.mean_direction(node, self.thighs.unwrap_or([self.hips; 2]), self.shoulders);
        if self.is_square || in_clip.dot(self.up) > UNFOLDED_DEGREES.to_radians().cos() {
            return self.up;
        }
        let rotation = self.rig.rest_rotation(node);
        match axis_near(rotation.transpose() * in_clip, OWN_AXIS_DEGREES) {
            Some(own_axis) => rotation * own_axis,
            None => in_clip,
        }
    }

    /// Left goes over from that of the hips to that of the shoulders on the way up.
    fn orient_spine(&mut self) {
        self.orientations[self.hips] = Some(orientation(self.upward(self.hips), self.hips_left));
        let spine = self.rig.body.spine();
        for (index, &node) in spine.iter().enumerate() {
            let by_hips = self.leftward(node, self.thighs.unwrap_or(self.shoulders));
            let by_shoulders = self.leftward(node, self.shoulders);
            let left = by_hips.lerp(by_shoulders, (index + 1) as f64 / spine.len() as f64);
            self.orientations[node] = Some(orientation(self.upward(node), left));
        }
    }

    /// A clavicle goes with the chest, unless it points far from `outward`.
    fn orient_clavicle(&mut self, side: Side, outward: DVec3, chest: DQuat) {
        let Some(clavicle) = self.rig.body.bone(side, BodyPart::Clavicle) else { return };
        let Some(upper_arm) = self.rig.body.bone(side, BodyPart::UpperArm) else { return };
        let turn = match direction_between(&self.rig.rest, clavicle, upper_arm) {
            Some(along) if along.dot(outward) < OUTWARD_COSINE => DQuat::from_rotation_arc(outward, along),
            _ => DQuat::IDENTITY,
        };
        self.orientations[clavicle] = Some(turn * chest);
    }

    /// Orients the two long bones of a limb that usually folds `toward` that direction, and returns its hinge.
    fn orient_long_bones(&mut self, side: Side, parts: [BodyPart; 3], toward: DVec3) -> Option<DVec3> {
        let rig = self.rig;
        let [upper, lower, end] = parts.map(|part| rig.body.bone(side, part));
        let (upper, lower) = (upper?, lower?);
        let end = if parts == BodyPart::LEG { rig.body.ankle(side) } else { end };
        let end = end.or(rig.rig.children(lower).next());
        let directions = |worlds: &[DAffine3]| {
            let along_upper = direction_between(worlds, upper, lower)?;
            let along_lower = end.and_then(|end| direction_between(worlds, lower, end));
            Some([along_upper, along_lower.unwrap_or(along_upper)])
        };
        let [along_upper, along_lower] = directions(&rig.rest)?;

        let mut bends = DVec3::ZERO;
        for worlds in &rig.moments {
            if let Some([first, second]) = directions(worlds)
                && first.dot(second) < BENT_COSINE
            {
                bends += in_frame(worlds[upper], first.cross(second));
            }
        }
        let usual_hinge = along_upper.cross(toward).normalize_or(along_upper.cross(self.up));
        let hinge = match (rig.rest_rotation(upper) * bends).try_normalize() {
            Some(in_clip) if !self.is_square || in_clip.dot(usual_hinge) < USUAL_HINGE_COSINE => in_clip,
            _ => usual_hinge,
        };
        self.orientations[upper] = Some(orientation(along_upper, hinge));
        self.orientations[lower] = Some(orientation(along_lower, hinge));
        Some(hinge)
    }

    /// A foot and its toes have x up from the sole.
    fn orient_foot(&mut self, side: Side, knee_hinge: DVec3) {
        let rig = self.rig;
        let [shin, toes] = [BodyPart::Shin, BodyPart::Toes].map(|part| rig.body.bone(side, part));
        let (Some(shin), Some(foot)) = (shin, rig.body.ankle(side)) else { return };
        let Some(up_the_shin) = direction_between(&rig.rest, foot, shin) else { return };

        let tip = toes.or(rig.rig.children(foot).next());
        let along_foot = tip.and_then(|tip| direction_between(&rig.rest, foot, tip));
        let forward = self.hips_left.cross(self.up);
        let is_flat_at_rest = self.is_square
            && up_the_shin.dot(self.up) > UPRIGHT_AT_REST_COSINE
            && knee_hinge.dot(self.hips_left) > USUAL_HINGE_COSINE
            && along_foot.is_none_or(|along| along.dot(forward) > FORWARD_COSINE);

        let planted = self.planted_moments(shin, foot);
        for node in std::iter::once(foot).chain(toes) {
            self.orientations[node] = Some(if is_flat_at_rest {
                orientation(self.up, self.hips_left)
            } else {
                let ups: DVec3 = planted.iter().map(|worlds| in_frame(worlds[node], DVec3::Z)).sum();
                orientation((rig.rest_rotation(node) * ups).normalize_or(up_the_shin), knee_hinge)
            });
        }
    }

    /// The moments at which a foot is likely to be flat: when it is lowest, with the shin upright over it.
    fn planted_moments(&self, shin: usize, foot: usize) -> Vec<&'a [DAffine3]> {
        let mut moments: Vec<&[DAffine3]> = self.rig.moments.iter().map(Vec::as_slice).collect();
        moments.retain(|worlds| direction_between(worlds, foot, shin).is_some_and(|up| up.z > UPRIGHT_IN_CLIP_COSINE));
        moments.sort_by(|a, b| a[foot].translation.z.total_cmp(&b[foot].translation.z));
        moments.truncate(moments.len().div_ceil(ONE_PLANTED_IN));
        moments
    }
}
