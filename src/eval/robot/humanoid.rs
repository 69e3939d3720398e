//! Finds the hips, knees, ankles, shoulders, elbows and wrists of a robot from how its joints lie.
//!
//! A limb is a row of hinges. The first few are its hip or shoulder. Its knee or elbow is the next that is well along it
//! and folds it, where the others only twist it. The next such is its ankle or wrist.

use std::ops::Range;

use glam::{DMat3, DQuat, DVec3};

use super::Solids;
use crate::eval::JointAxis;
use crate::eval::ik::Point;
use crate::eval::retarget::RestingRig;
use crate::math::{Bounds, largest_scale, orientation};
use crate::rig::{BodyPart, LimbKind, Side};

/// Among the limbs, each left and then right.
pub const LEGS: Range<usize> = 0..2;
pub const ARMS: Range<usize> = 2..4;

/// The least share of a limb's length between two of its landmarks.
const LEAST_SEGMENT: f64 = 0.2;
/// A hinge twists its limb if its cosine with that is above this.
const TWIST_COSINE: f64 = 0.75;
/// A pose with the knee or elbow this far from its rest shows which way that folds.
const USUAL_FOLD: f64 = 1.0;
/// As shares of the leg's length: how thick a sole is, and for a foot with no shape, its depth, heel and toe.
const SOLE_THICKNESS: f64 = 0.01;
const BARE_FOOT: [f64; 3] = [0.08, -0.08, 0.2];

const MOST_NECK_JOINTS: usize = 3;

pub struct Limb {
    /// Its hip or shoulder, its knee or elbow, and its ankle or wrist.
    pub points: [Point; 3],
    /// The axis that it folds about, in the frame of the second point's node.
    pub hinge: DVec3,
    /// The node that its last joint turns, and there the axes of a foot or a hand as a person's are given.
    pub end: usize,
    pub end_axes: DMat3,
    pub has_wrist: bool,
    pub joints: Vec<usize>,
}

pub struct Humanoid {
    pub limbs: [Limb; 4],
    /// The node that both legs hang from, with axes there whose x is up and whose y is left.
    pub pelvis: (usize, DMat3),
    /// The same for a head that can turn.
    pub head: Option<(usize, DMat3)>,
    /// For each foot, the back and the front of its sole.
    pub soles: [[Point; 2]; 2],
    /// From hip to knee, and from knee to ankle.
    pub leg_bones: [f64; 2],
}

/// The [`orientation`] as a matrix, whose columns are its axes.
pub fn axes(along: DVec3, across: DVec3) -> DMat3 {
    DMat3::from_quat(orientation(along, across))
}

impl Humanoid {
    /// Nothing unless the robot has two legs with ankles, and two arms with elbows.
    pub fn of(rig: &RestingRig, solids: &Solids) -> Option<Self> {
        let [[left_leg, left_arm], [right_leg, right_arm]] = [chains(rig, Side::Left)?, chains(rig, Side::Right)?];
        let start = |chain: &[JointAxis]| chain[0].origin();
        let rising = start(&left_arm) + start(&right_arm) - start(&left_leg) - start(&right_leg);
        // Some models lie on their backs.
        let up = DVec3::AXES[rising.abs().max_position()] * rising[rising.abs().max_position()].signum();
        let left =
            (left_leg.last()?.origin() - right_leg.last()?.origin()).reject_from_normalized(up).try_normalize()?;
        let search = Search { rig, solids, up, left };
        let limbs = [
            search.limb(&left_leg, Side::Left, true)?,
            search.limb(&right_leg, Side::Right, true)?,
            search.limb(&left_arm, Side::Left, false)?,
            search.limb(&right_arm, Side::Right, false)?,
        ];
        let [hip, knee, ankle] = limbs[0].points.map(|point| point.place(&rig.rest));
        let leg_bones = [hip.distance(knee), knee.distance(ankle)];
        let upright = |node: usize| (node, rig.rest_rotation(node).transpose() * axes(up, left));
        let pelvis = rig.rig.lineage(limbs[0].end).find(|&node| rig.rig.subtree(node).contains(&limbs[1].end))?;
        Some(Self {
            pelvis: upright(pelvis),
            head: search.head(&limbs).map(upright),
            soles: [0, 1].map(|side| search.sole(&limbs[side], leg_bones[0] + leg_bones[1])),
            leg_bones,
            limbs,
        })
    }

    pub fn leg_length(&self) -> f64 {
        self.leg_bones[0] + self.leg_bones[1]
    }
}

/// The hinges of one side's leg and of its arm, from the trunk outward, without fingers.
fn chains(rig: &RestingRig, side: Side) -> Option<[Vec<JointAxis>; 2]> {
    const FEWEST_HINGES: usize = 3;
    let tree = rig.rig.subtree(rig.rig.main_root());
    let moves = |node: usize| rig.rig.subtree(node).any(|own| rig.rig.nodes()[own].joints().next().is_some());
    let mut found = Vec::new();
    for limb in rig.body.limbs().iter().filter(|limb| limb.side == Some(side) && tree.contains(&limb.root)) {
        let (mut hinges, mut next) = (Vec::new(), vec![limb.root]);
        while let [node] = next[..] {
            let own = JointAxis::of_node(rig.rig, &rig.rest_pose, node, rig.parent_world(node, &rig.rest));
            hinges
                .extend(own.into_iter().filter(|axis| axis.is_turn && rig.rig.joints()[axis.joint].follows.is_none()));
            next = rig.rig.children(node).filter(|&child| moves(child)).collect();
        }
        if hinges.len() >= FEWEST_HINGES {
            found.push((limb.kind, hinges));
        }
    }
    let [(first_kind, first), (second_kind, second)] = <[_; 2]>::try_from(found).ok()?;
    let is_leg_first = match (first_kind, second_kind) {
        (LimbKind::Leg, LimbKind::Leg) | (LimbKind::Arm, LimbKind::Arm) => return None,
        (LimbKind::Leg, _) | (_, LimbKind::Arm) => true,
        (LimbKind::Arm, _) | (_, LimbKind::Leg) => false,
        _ => first[0].origin().z < second[0].origin().z,
    };
    Some(if is_leg_first { [first, second] } else { [second, first] })
}

/// All directions are in the world, at rest.
struct Search<'a> {
    rig: &'a RestingRig<'a>,
    solids: &'a Solids,
    up: DVec3,
    left: DVec3,
}

impl Search<'_> {
    fn node(&self, hinge: &JointAxis) -> usize {
        self.rig.rig.owner(hinge.joint)
    }

    fn point(&self, hinge: &JointAxis) -> Point {
        Point::at(self.node(hinge), hinge.origin(), &self.rig.rest)
    }

    /// Of the nodes below a hinge, the middles of their shapes and their centres of mass, the farthest from it.
    fn far_end(&self, hinge: &JointAxis) -> Option<Point> {
        let below = self.rig.rig.subtree(self.node(hinge));
        let solids = self.solids.all.iter().filter(|solid| below.contains(&solid.node));
        let middles = solids.map(|solid| Point { node: solid.node, local: solid.centre });
        let distance = |point: &Point| point.place(&self.rig.rest).distance(hinge.origin());
        let centre = |node: usize| Some(Point { node, local: self.rig.rig.nodes()[node].inertia.as_ref()?.centre });
        middles
            .chain(below.clone().filter_map(centre))
            .chain(below.clone().map(|node| Point { node, local: DVec3::ZERO }))
            .max_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    fn limb(&self, hinges: &[JointAxis], side: Side, is_leg: bool) -> Option<Limb> {
        let (rest, forward) = (&self.rig.rest, self.left.cross(self.up));
        // A rig that names its bones may have a clavicle before them.
        let named = self.rig.body.bone(side, if is_leg { BodyPart::Thigh } else { BodyPart::UpperArm });
        let first = hinges.iter().position(|hinge| Some(self.node(hinge)) == named).unwrap_or(0);
        let length = self.far_end(&hinges[first])?.place(rest).distance(hinges[first].origin());
        let next_fold = |from: usize| {
            let way = |index: usize| hinges[index].origin() - hinges[from].origin();
            let folds = |&index: &usize| {
                way(index).length() > LEAST_SEGMENT * length
                    && way(index).normalize().dot(hinges[index].direction()).abs() < TWIST_COSINE
            };
            (from + 1..hinges.len()).find(folds)
        };
        let middle = next_fold(first + 1)?;
        // A limb swings out from its roll joint, which for a shoulder is the second.
        let rolls = |index: usize| hinges[index].direction().dot(forward).abs();
        let start = if is_leg { (first..middle).max_by(|&a, &b| rolls(a).total_cmp(&rolls(b)))? } else { first + 1 };
        let last = next_fold(middle);
        let tip = match last {
            Some(last) => self.point(&hinges[last]),
            None if is_leg => return None,
            None => self.far_end(&hinges[middle])?,
        };
        let points = [self.point(&hinges[start]), self.point(&hinges[middle]), tip];
        let [top, bend, bottom] = points.map(|point| point.place(rest));
        let (upper, lower) = ((bend - top).try_normalize()?, (bottom - bend).try_normalize()?);
        let hinge = self.fold_axis(
            &hinges[middle..last.unwrap_or(hinges.len())],
            upper,
            lower,
            if is_leg { -forward } else { forward },
        );

        // Toes are a joint too, but are no part of the ankle.
        let is_at_end = |hinge: &&JointAxis| !is_leg || hinge.origin().distance(bottom) < LEAST_SEGMENT * length / 2.0;
        let end = self.node(hinges.iter().rfind(is_at_end)?);
        let end_axes = if is_leg { axes(self.up, self.left) } else { axes(lower, hinge) };
        Some(Limb {
            points,
            hinge: self.rig.rest_rotation(points[1].node).transpose() * hinge,
            end,
            end_axes: self.rig.rest_rotation(end).transpose() * end_axes,
            has_wrist: !is_leg && middle + 1 < hinges.len(),
            joints: hinges.iter().map(|hinge| hinge.joint).collect(),
        })
    }

    /// The first hinge's axis, with the sign by which the limb folds. A ball folds `toward` where a person's limb does.
    fn fold_axis(&self, hinges: &[JointAxis], upper: DVec3, lower: DVec3, toward: DVec3) -> DVec3 {
        let usual = upper.cross(toward).normalize_or(self.left);
        if hinges.len() > 2 && self.node(&hinges[0]) == self.node(&hinges[2]) {
            return usual;
        }
        let (axis, joint) = (hinges[0].direction(), &self.rig.rig.joints()[hinges[0].joint]);
        let halfway = joint.min.zip(joint.max).map_or(0.0, |(min, max)| min.midpoint(max) - joint.rest);
        let fold = upper.cross(DQuat::from_axis_angle(axis, halfway.clamp(-USUAL_FOLD, USUAL_FOLD)) * lower).dot(axis);
        axis * if fold.abs() > LEAST_SEGMENT { fold.signum() } else { axis.dot(usual).signum() }
    }

    fn sole(&self, leg: &Limb, leg_length: f64) -> [Point; 2] {
        let (rest, forward) = (&self.rig.rest, self.left.cross(self.up));
        let (foot, ankle) = (self.rig.rig.subtree(leg.points[2].node), leg.points[2].place(rest));
        let world_from_foot = DMat3::from_cols(forward, self.left, self.up);
        let mut points = Vec::new();
        for solid in self.solids.all.iter().filter(|solid| foot.contains(&solid.node)) {
            let below = self.up * solid.radius * largest_scale(rest[solid.node].matrix3);
            let place = |&point: &DVec3| {
                world_from_foot.transpose() * (rest[solid.node].transform_point3(point) - below - ankle)
            };
            points.extend(solid.points.iter().map(place));
        }
        if points.is_empty() {
            let [depth, heel, toe] = BARE_FOOT.map(|share| share * leg_length);
            points = vec![DVec3::new(heel, 0.0, -depth), DVec3::new(toe, 0.0, -depth)];
        }
        let bottom = Bounds::of(points.iter().copied()).min.z;
        let sole = Bounds::of(points.into_iter().filter(|point| point.z < bottom + SOLE_THICKNESS * leg_length));
        [sole.min.x, sole.max.x]
            .map(|x| Point::at(leg.end, ankle + world_from_foot * DVec3::new(x, sole.centre().y, bottom), rest))
    }

    /// The last node that turns in a branch of the chest that has no side.
    fn head(&self, limbs: &[Limb; 4]) -> Option<usize> {
        let rig = self.rig.rig;
        let neck = self.rig.body.neck().first().copied().or(self.rig.body.head())?;
        if limbs.iter().any(|limb| rig.subtree(neck).contains(&limb.end)) {
            return None;
        }
        let turns = |&node: &usize| rig.nodes()[node].joints().next().is_some() && self.rig.body.side(node).is_none();
        rig.subtree(neck).filter(turns).take(MOST_NECK_JOINTS).last()
    }
}
