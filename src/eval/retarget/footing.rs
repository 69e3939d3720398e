//! Keeps the target's feet planted where the source's are.

use glam::DAffine3;

use super::Retarget;
use crate::eval::baked::BakedClip;
use crate::eval::feet::{Contacts, Feet, Footwork, SolePoints, plant_feet};

/// Legs whose joints are all within this share of the leg's length of each other's are the same legs.
const SAME_LEGS: f64 = 0.005;

/// The two pairs of feet, and what the source's have done so far.
pub struct Footing {
    source: Feet,
    pub target: Feet,
    soles: Vec<SolePoints>,
    guides: Vec<SolePoints>,
}

impl Footing {
    /// Nothing unless both have legs, and the target's follow the source's.
    pub fn of(retarget: &Retarget) -> Option<Self> {
        // A leg that is a row of hinges cannot be bent in closed form.
        retarget.target.leg_length()?;
        let (source, target) = (Feet::of(&retarget.source)?, Feet::of(&retarget.target)?);
        for (from, to) in source.legs.iter().zip(&target.legs) {
            if [to.thigh, to.shin, to.foot].map(|node| retarget.matches[node])
                != [from.thigh, from.shin, from.foot].map(Some)
            {
                return None;
            }
        }
        // A rig's own motion keeps its own numbers.
        let has_same_legs = source.legs.iter().zip(&target.legs).all(|(from, to)| {
            let bones = [(from.thigh, from.shin, to.thigh, to.shin), (from.shin, from.foot, to.shin, to.foot)];
            let difference =
                |(a, b, c, d)| (retarget.source.bone(a, b).length() - retarget.target.bone(c, d).length()).abs();
            bones.into_iter().all(|bone| difference(bone) < SAME_LEGS * target.scale)
        });
        if retarget.has_same_frames && has_same_legs {
            return None;
        }
        Some(Self { source, target, soles: Vec::new(), guides: Vec::new() })
    }

    fn uses_toes(&self) -> bool {
        self.source.has_toes() && self.target.has_toes()
    }

    pub fn add_frame(&mut self, source_worlds: &[DAffine3]) {
        self.soles.push(self.source.sole_points(source_worlds));
        self.guides.push(self.source.guide_points(source_worlds, self.uses_toes()));
    }

    pub fn plant(self, retarget: &Retarget, mover: usize, clip: &mut BakedClip) {
        let work = Footwork {
            contacts: Contacts::find(&self.soles, clip.fps, self.source.scale),
            uses_toes: self.uses_toes(),
            soles: self.soles,
            guides: self.guides,
            kept_movement: retarget.scale.min(1.0),
            scale: retarget.scale,
            floor: retarget.scale * retarget.source.gap_to_floor().unwrap_or(0.0),
        };
        plant_feet(&retarget.target, &self.target, mover, &work, clip);
    }
}
