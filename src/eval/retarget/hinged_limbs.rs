//! A knee or an elbow that is a plain hinge can fold one way only, so the bone above it has to turn to suit.

use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::posture::rest_orientations;
use super::resting_rig::RestingRig;
use crate::eval::JointAxis;
use crate::rig::{BodyPart, Side};

/// The source's limb shows its plane once the sine of its bend passes the first number (3°), and does so fully when
/// that has grown by the second (to 14°).
const LEAST_BEND: f64 = 0.05;
const BEND_RAMP: f64 = 0.2;

/// An arm or a leg of the target whose middle joint is a single hinge.
pub struct HingedLimb {
    /// The target's thigh or upper arm.
    pub upper: usize,
    /// The hinge in that node's frame, pointing so that the limb folds about it anticlockwise.
    hinge: DVec3,
    /// The three joints of the source's limb, from the trunk outward.
    in_source: [usize; 3],
}

impl HingedLimb {
    pub fn find_all(source: &RestingRig, target: &RestingRig) -> Vec<Self> {
        let Some(orientations) = rest_orientations(target) else { return Vec::new() };
        let mut limbs = Vec::new();
        for side in Side::BOTH {
            for parts in [BodyPart::ARM, BodyPart::LEG] {
                limbs.extend(Self::find(source, target, &orientations, side, parts));
            }
        }
        limbs
    }

    fn find(
        source: &RestingRig,
        target: &RestingRig,
        orientations: &[Option<DQuat>],
        side: Side,
        parts: [BodyPart; 3],
    ) -> Option<Self> {
        let upper = target.body.bone(side, parts[0])?;
        let lower = target.body.bone(side, parts[1])?;
        let mut turns =
            JointAxis::of_node(target.rig, &target.rest_pose, lower, target.parent_world(lower, &target.rest));
        turns.retain(|axis| axis.is_turn);
        let [turn] = turns[..] else { return None };

        let folding_axis = orientations[upper]? * DVec3::Y;
        let hinge = turn.direction() * turn.direction().dot(folding_axis).signum();
        let [base, middle, end] = parts.map(|part| source.body.bone(side, part));
        Some(Self { upper, hinge: target.rest_rotation(upper).transpose() * hinge, in_source: [base?, middle?, end?] })
    }

    /// The upper bone's rotation `wanted`, turned about that bone until the hinge is square to the source's limb.
    pub fn twisted(&self, wanted: DMat3, source_worlds: &[DAffine3]) -> DMat3 {
        let [base, middle, end] = self.in_source.map(|node| source_worlds[node].translation);
        let along_upper = (middle - base).normalize_or_zero();
        let normal = along_upper.cross((end - middle).normalize_or_zero());
        let hinge = wanted * self.hinge;
        // A limb that is nearly straight, or bent a little backward, shows no plane.
        let weight = ((normal.dot(hinge) - LEAST_BEND) / BEND_RAMP).clamp(0.0, 1.0);
        if weight == 0.0 {
            return wanted;
        }
        let twist = hinge.cross(normal).dot(along_upper).atan2(hinge.dot(normal));
        DMat3::from_axis_angle(along_upper, weight * twist) * wanted
    }
}
