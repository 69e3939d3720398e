//! Which way each part of a body faces in a rig's rest pose.
//!
//! Rigs put the joints of the same upright spine, or the same flat foot, in different places. So only the long bones
//! are judged by their own direction, and the rest by the body's.

use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::RestingRig;
use crate::eval::aim::axes;
use crate::math::nearest_rotation;
use crate::rig::{BodyPart, Side};

/// The rotation that takes x to `along`, and y as near to `across` as it can.
fn facing(along: DVec3, across: DVec3) -> DQuat {
    nearest_rotation(DMat3::from_cols(along, across, DVec3::ZERO))
}

/// The axis of the world that is within `degrees` of `direction`.
fn axis_near(direction: DVec3, degrees: f64) -> Option<DVec3> {
    let mut all = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    all.find(|axis| axis.dot(direction) > degrees.to_radians().cos())
}

struct Posture<'a> {
    figure: &'a RestingRig<'a>,
    up: DVec3,
    /// Whether the rest pose stands square, and is not just some moment of a clip.
    is_square: bool,
    facings: Vec<Option<DQuat>>,
}

/// For each node, a rotation that two rigs have in common just where that part of them points the same way.
pub fn facings(figure: &RestingRig) -> Option<Vec<Option<DQuat>>> {
    let body = &figure.body;
    let (hips, arms, thighs) = (body.hips()?, body.bone_pair(BodyPart::UpperArm)?, body.bone_pair(BodyPart::Thigh));
    let leftward = |[left, right]: [usize; 2]| figure.bone(right, left).try_normalize();
    let (high, low) = (leftward(arms)?, leftward(thighs.unwrap_or(arms))?);
    let trunk = figure.middle(&figure.rest, arms) - figure.middle(&figure.rest, thighs.unwrap_or([hips; 2]));
    let up = trunk.try_normalize()?;
    let square = axis_near(up, 15.0).filter(|_| axis_near(low, 3.0).is_some() && high.dot(low) > 0.995);
    let (up, facings) = (square.unwrap_or(up), vec![None; figure.rest.len()]);
    let mut posture = Posture { figure, up, is_square: square.is_some(), facings };

    let trunk = [thighs.unwrap_or([hips; 2]), arms];
    posture.facings[hips] = Some(facing(posture.upward(hips, trunk), low));
    for (index, &node) in body.spine().iter().enumerate() {
        let across = |pair| posture.leftward(node, pair);
        let across = across(thighs.unwrap_or(arms)).lerp(across(arms), (index + 1) as f64 / body.spine().len() as f64);
        posture.facings[node] = Some(facing(posture.upward(node, trunk), across));
    }
    let chest = body.chest()?;
    let (high, chest) = (posture.leftward(chest, arms), posture.facings[chest]?);
    for &node in body.neck().iter().chain(&body.head()) {
        posture.facings[node] = Some(facing(posture.upward(node, trunk), high));
    }
    for (side, outward) in [(Side::Left, high), (Side::Right, -high)] {
        posture.limb(BodyPart::ARM, side, high.cross(chest * DVec3::X));
        posture.limb(BodyPart::LEG, side, up.cross(low)).and_then(|knee| posture.foot(side, low, knee));
        if let Some((clavicle, arm)) = body.bone(side, BodyPart::Clavicle).zip(body.bone(side, BodyPart::UpperArm)) {
            let astray = figure.bone(clavicle, arm).try_normalize().filter(|bone| bone.dot(outward) < 0.6);
            let turn = astray.map_or(DQuat::IDENTITY, |bone| DQuat::from_rotation_arc(outward, bone));
            posture.facings[clavicle] = Some(turn * chest);
        }
    }
    Some(posture.facings)
}

impl Posture<'_> {
    /// From the middle of one pair to that of another, as `node` sees it through the motion, in the rest pose.
    fn seen_by(&self, node: usize, [from, to]: [[usize; 2]; 2]) -> DVec3 {
        let figure = self.figure;
        let seen = |worlds: &Vec<DAffine3>| {
            axes(worlds[node].matrix3).transpose() * (figure.middle(worlds, to) - figure.middle(worlds, from))
        };
        (axes(figure.rest[node].matrix3) * figure.moments.iter().map(seen).sum::<DVec3>()).normalize_or_zero()
    }

    /// A rest pose that is not square may twist the spine.
    fn leftward(&self, node: usize, [left, right]: [usize; 2]) -> DVec3 {
        let at_rest = self.figure.bone(right, left).normalize_or_zero();
        if self.is_square { at_rest } else { self.seen_by(node, [[right; 2], [left; 2]]) }
    }

    /// It may fold the spine too. Then one of the node's own axes usually runs along it.
    fn upward(&self, node: usize, trunk: [[usize; 2]; 2]) -> DVec3 {
        let (seen, own) = (self.seen_by(node, trunk), axes(self.figure.rest[node].matrix3));
        if self.is_square || seen.dot(self.up) > 10_f64.to_radians().cos() {
            return self.up;
        }
        axis_near(own.transpose() * seen, 35.0).map_or(seen, |axis| own * axis)
    }

    /// The two long bones of a limb that usually folds `toward` that side. Gives its hinge.
    fn limb(&mut self, parts: [BodyPart; 3], side: Side, toward: DVec3) -> Option<DVec3> {
        let figure = self.figure;
        let [upper, lower, end] = parts.map(|part| figure.body.bone(side, part));
        let (upper, lower) = (upper?, lower?);
        let end = end.or(figure.rig.children(lower).next());
        let bones = |worlds: &[DAffine3]| {
            let bone = |from: usize, to: usize| (worlds[to].translation - worlds[from].translation).try_normalize();
            let first = bone(upper, lower)?;
            Some([first, end.and_then(|end| bone(lower, end)).unwrap_or(first)])
        };
        let [first, second] = bones(&figure.rest)?;
        // Some rest poses are no pose at all, with every bone along one axis. Then the motion shows the hinge.
        let bend = |worlds: &Vec<DAffine3>| {
            let [first, second] = bones(worlds).filter(|[first, second]| first.dot(*second) < 0.87)?;
            Some(axes(worlds[upper].matrix3).transpose() * first.cross(second))
        };
        let seen = axes(figure.rest[upper].matrix3) * figure.moments.iter().filter_map(bend).sum::<DVec3>();
        let usual = first.cross(toward).normalize_or(first.cross(self.up));
        let hinge = seen.try_normalize().filter(|seen| !self.is_square || seen.dot(usual) < 0.7).unwrap_or(usual);
        (self.facings[upper], self.facings[lower]) = (Some(facing(first, hinge)), Some(facing(second, hinge)));
        Some(hinge)
    }

    fn foot(&mut self, side: Side, left: DVec3, knee: DVec3) -> Option<()> {
        let figure = self.figure;
        let [shin, foot, toes] =
            [BodyPart::Shin, BodyPart::Foot, BodyPart::Toes].map(|part| figure.body.bone(side, part));
        let (rise, foot) = (figure.bone(foot?, shin?).try_normalize()?, foot?);
        let tip = toes.or(figure.rig.children(foot).next());
        let instep = tip.and_then(|tip| figure.bone(foot, tip).try_normalize());
        let stands = self.is_square && rise.dot(self.up) > 0.8 && knee.dot(left) > 0.7;
        let is_flat = stands && instep.is_none_or(|instep| instep.dot(left.cross(self.up)) > 0.3);

        // Otherwise a foot is flat at those moments when it is lowest, with the shin upright over it.
        let is_upright = |worlds: &&Vec<DAffine3>| {
            shin.is_some_and(|shin| (worlds[shin].translation - worlds[foot].translation).normalize_or_zero().z > 0.9)
        };
        let mut planted: Vec<_> = figure.moments.iter().filter(is_upright).collect();
        planted.sort_by(|a, b| a[foot].translation.z.total_cmp(&b[foot].translation.z));
        planted.truncate(planted.len().div_ceil(3));
        for node in [foot].into_iter().chain(toes) {
            let seen: DVec3 = planted.iter().map(|worlds| axes(worlds[node].matrix3).transpose() * DVec3::Z).sum();
            let up = (axes(figure.rest[node].matrix3) * seen).normalize_or(rise);
            self.facings[node] = Some(if is_flat { facing(self.up, left) } else { facing(up, knee) });
        }
        Some(())
    }
}
