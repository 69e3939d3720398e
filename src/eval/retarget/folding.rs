//! A knee or an elbow that is a plain hinge can fold one way only, so the bone above it has to turn to suit.

use glam::{DAffine3, DMat3, DVec3};

use super::{Retarget, posture};
use crate::eval::JointAxis;
use crate::eval::aim::axes;
use crate::rig::{BodyPart, Side};

pub struct Fold {
    /// The target's thigh or upper arm.
    pub upper: usize,
    /// The hinge in that node's frame, pointing so that the limb folds about it anticlockwise.
    hinge: DVec3,
    /// The source's three joints.
    theirs: [usize; 3],
}

impl Retarget<'_> {
    pub(super) fn folds(&self) -> Vec<Fold> {
        let (source, target) = (&self.source, &self.target);
        let Some(facings) = posture::facings(target).filter(|_| !self.has_same_frames) else { return Vec::new() };
        let fold = |(side, parts): (Side, [_; 3])| {
            let [upper, lower, _] = parts.map(|part| target.body.bone(side, part));
            let [first, second, third] = parts.map(|part| source.body.bone(side, part));
            let (upper, lower) = (upper?, lower?);
            let parent = target.rest[target.rig.nodes()[lower].parent?];
            let mut handles = JointAxis::of_node(target.rig, &target.rest_pose, lower, parent);
            handles.retain(|handle| handle.is_turn);
            let [handle] = handles[..] else { return None };
            let hinge = handle.direction() * handle.direction().dot(facings[upper]? * DVec3::Y).signum();
            Some(Fold {
                upper,
                hinge: axes(target.rest[upper].matrix3).transpose() * hinge,
                theirs: [first?, second?, third?],
            })
        };
        [Side::Left, Side::Right]
            .into_iter()
            .flat_map(|side| [(side, BodyPart::ARM), (side, BodyPart::LEG)])
            .filter_map(fold)
            .collect()
    }
}

impl Fold {
    /// `wanted`, turned about the bone until the hinge is square to the source's limb.
    pub fn twisted(&self, wanted: DMat3, their_worlds: &[DAffine3]) -> DMat3 {
        let [base, middle, end] = self.theirs.map(|node| their_worlds[node].translation);
        let bone = (middle - base).normalize_or_zero();
        let (normal, hinge) = (bone.cross((end - middle).normalize_or_zero()), wanted * self.hinge);
        // A limb that is nearly straight, or bent a little backward, shows no plane.
        let trust = ((normal.dot(hinge) - 0.05) / 0.2).clamp(0.0, 1.0);
        if trust == 0.0 {
            return wanted;
        }
        DMat3::from_axis_angle(bone, trust * hinge.cross(normal).dot(bone).atan2(hinge.dot(normal))) * wanted
    }
}
