//! A person's feet: where their soles are, when they are planted, and how to keep them so. All is in the world's axes
//! and metres.

mod contacts;
mod planting;
mod soles;
mod two_bones;

use glam::{DAffine3, DVec3};

pub use self::contacts::Contacts;
pub use self::planting::{FootPlan, Footwork, Stride, plant_feet};
use super::retarget::{RestingRig, rest_orientations};
use super::robot::{Humanoid, Solids};
use crate::rig::{BodyPart, Side};

/// From the hip to the ankle, in the person that all lengths and speeds here are for.
pub const USUAL_LEG: f64 = 0.83;
pub const HEEL: usize = 0;
pub const BALL: usize = 1;

/// For the left foot and then the right, its heel and its ball.
pub type SolePoints = [[DVec3; 2]; 2];

#[derive(Debug, Clone)]
pub struct Leg {
    pub thigh: usize,
    pub shin: usize,
    pub foot: usize,
    pub toes: Option<usize>,
    /// Where the ankle belongs in the shin's frame, if the foot does not hang from the leg.
    pub loose_ankle: Option<DVec3>,
    /// The axis that the knee folds about, in the thigh's frame.
    hinge: DVec3,
    /// In the foot's frame.
    sole: [DVec3; 2],
}

#[derive(Debug, Clone)]
pub struct Feet {
    pub legs: [Leg; 2],
    /// The length of a leg, over the usual person's.
    pub scale: f64,
}

impl Feet {
    /// Nothing unless the rig has two legs of three joints.
    pub fn of(rig: &RestingRig) -> Option<Self> {
        let length = rig.leg_length()?;
        let [left, right] = rig.body.bone_pair(BodyPart::Thigh)?;
        let leftward = rig.bone(right, left).try_normalize()?;
        let orientations = rest_orientations(rig);
        let axis_of = |node: usize, axis: DVec3| Some(orientations.as_ref()?[node]? * axis);
        let leg = |side: Side| {
            let (thigh, shin) = (rig.body.bone(side, BodyPart::Thigh)?, rig.body.bone(side, BodyPart::Shin)?);
            let foot = rig.body.ankle(side)?;
            let toes = rig.body.bone(side, BodyPart::Toes);
            let hinge = axis_of(thigh, DVec3::Y).unwrap_or(leftward);
            let up = axis_of(foot, DVec3::X).unwrap_or(rig.bone(foot, shin).try_normalize()?);
            let sole = soles::find(rig, foot, toes, up, axis_of(foot, DVec3::Y).unwrap_or(leftward).cross(up), length);
            let in_shin = rig.rest[shin].inverse().transform_point3(rig.rest[foot].translation);
            Some(Leg {
                thigh,
                shin,
                foot,
                toes,
                loose_ankle: if rig.rig.subtree(shin).contains(&foot) { None } else { Some(in_shin) },
                hinge: rig.rest_rotation(thigh).transpose() * hinge,
                sole: sole.map(|point| rig.rest[foot].inverse().transform_point3(point)),
            })
        };
        let feet = Self { legs: [leg(Side::Left)?, leg(Side::Right)?], scale: length / USUAL_LEG };
        if feet.sole_points(&rig.rest).as_flattened().iter().all(|point| point.is_finite()) { Some(feet) } else { None }
    }

    /// A humanoid's, whose legs may be rows of hinges.
    pub fn of_robot(rig: &RestingRig, solids: &Solids) -> Option<Self> {
        let humanoid = Humanoid::of(rig, solids)?;
        let legs = [0, 1].map(|side| {
            let (leg, sole) = (&humanoid.limbs[side], humanoid.soles[side].map(|point| point.local));
            let [thigh, shin, _] = leg.points.map(|point| point.node);
            Leg { thigh, shin, foot: leg.end, toes: None, loose_ankle: None, hinge: leg.hinge, sole }
        });
        Some(Self { legs, scale: humanoid.leg_length() / USUAL_LEG })
    }

    pub fn sole_points(&self, worlds: &[DAffine3]) -> SolePoints {
        self.legs.each_ref().map(|leg| leg.sole.map(|point| worlds[leg.foot].transform_point3(point)))
    }

    /// The same with the toes' own joints in place of the balls, if they `use_toes`. Those are what people measure.
    pub fn guide_points(&self, worlds: &[DAffine3], use_toes: bool) -> SolePoints {
        let mut points = self.sole_points(worlds);
        for (points, leg) in points.iter_mut().zip(&self.legs) {
            if let Some(toes) = leg.toes.filter(|_| use_toes) {
                points[BALL] = worlds[toes].translation;
            }
        }
        points
    }

    pub fn has_toes(&self) -> bool {
        self.legs.iter().all(|leg| leg.toes.is_some())
    }
}
