//! Bends one leg to put its ankle somewhere. This has a closed form, which keeps the knee in the plane that the
//! motion gave it, where the general solver would bend it any way that helps.

use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::Leg;
use crate::eval::aim::{aim_node, shift_node};
use crate::eval::retarget::RestingRig;
use crate::eval::steps::node_world;
use crate::math::without_scale;

/// A leg is not made straighter than this share of its length, since its knee would snap through the rest.
const STRAIGHTEST: f64 = 0.99;
/// As a share of its length, how much a straight leg misses its height by before it bends.
const SLACK_WHEN_STRAIGHT: f64 = 0.012;
/// In radians. A knee that is bent by more has no slack.
const CLEARLY_BENT: f64 = 0.5;
/// How much the usual hinge counts toward the knee's axis, against the sine of its bend.
const WEIGHT_OF_HINGE: f64 = 0.15;

/// From the hip, for a leg that is now like this and may stretch to this share of its length.
pub fn farthest_reach(hip: DVec3, knee: DVec3, ankle: DVec3, share: f64) -> f64 {
    hip.distance(ankle).max(share * (hip.distance(knee) + knee.distance(ankle)))
}

/// The foot keeps its rotation. What cannot be reached is missed in height, where it shows least.
pub fn place_ankle(rig: &RestingRig, leg: &Leg, goal: DVec3, pose: &mut [f64], worlds: &mut [DAffine3]) {
    let [thigh, shin, foot] = [leg.thigh, leg.shin, leg.foot].map(|node| without_scale(worlds[node].matrix3));
    let (hip, knee) = (worlds[leg.thigh].translation, worlds[leg.shin].translation);
    let ankle = leg.loose_ankle.map_or(worlds[leg.foot].translation, |point| worlds[leg.shin].transform_point3(point));
    let (upper, lower) = (knee - hip, ankle - knee);
    let bend = upper.normalize_or_zero().cross(lower.normalize_or_zero());
    let Some(axis) = (bend + WEIGHT_OF_HINGE * (thigh * leg.hinge)).try_normalize() else { return };

    let straightness = (1.0 - upper.angle_between(lower) / CLEARLY_BENT).max(0.0);
    let slack = SLACK_WHEN_STRAIGHT * straightness * (upper.length() + lower.length());
    let change = hip.distance(goal).min(farthest_reach(hip, knee, ankle, STRAIGHTEST)) - hip.distance(ankle);
    let softened = change * change * change / (change * change + slack * slack).max(f64::MIN_POSITIVE);
    let fold = DQuat::from_axis_angle(axis, fold_angle(upper, lower, axis, hip.distance(ankle) + softened));

    let (folded, mut to_goal) = (upper + fold * lower, goal - hip);
    let depth_squared = folded.length_squared() - to_goal.truncate().length_squared();
    // A leg that is held out level has no height to give.
    let steepness = (-2.0 * to_goal.z / to_goal.length() - 0.5).clamp(0.0, 1.0);
    to_goal.z += steepness * (-depth_squared.max(0.0).sqrt() - to_goal.z);
    let Some((from, to)) = folded.try_normalize().zip(to_goal.try_normalize()) else { return };
    let swing = DQuat::from_rotation_arc(from, to);

    for (node, rotation) in [
        (leg.thigh, DMat3::from_quat(swing) * thigh),
        (leg.shin, DMat3::from_quat(swing * fold) * shin),
        (leg.foot, foot),
    ] {
        aim_node(rig.rig, node, rig.parent_world(node, worlds), rotation, pose);
        for below in rig.rig.subtree(node) {
            worlds[below] = node_world(rig.rig, below, pose, rig.parent_world(below, worlds));
        }
    }
    leg.attach_loose_foot(rig, pose, worlds);
}

/// How much further `lower` turns about `axis` to end at `distance` from the start of `upper`.
fn fold_angle(upper: DVec3, lower: DVec3, axis: DVec3, distance: f64) -> f64 {
    let along_axis = axis * lower.dot(axis);
    let (cosine_part, sine_part) = (upper.dot(lower - along_axis), upper.dot(axis.cross(lower)));
    let wanted = (distance * distance - upper.length_squared() - lower.length_squared()) / 2.0 - upper.dot(along_axis);
    (wanted / cosine_part.hypot(sine_part)).clamp(-1.0, 1.0).acos() - sine_part.atan2(cosine_part).abs()
}

impl Leg {
    /// Brings a foot that does not hang from the leg to the end of its shin.
    pub fn attach_loose_foot(&self, rig: &RestingRig, pose: &mut [f64], worlds: &[DAffine3]) {
        if let Some(ankle) = self.loose_ankle {
            let offset = worlds[self.shin].transform_point3(ankle) - worlds[self.foot].translation;
            shift_node(rig.rig, self.foot, rig.parent_world(self.foot, worlds), offset, pose);
        }
    }
}
