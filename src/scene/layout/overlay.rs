//! Figures on one spot, to be compared.

use std::ops::Range;

use glam::{DAffine3, DVec3};

use super::moved_and_scaled;
use crate::rig::Floor;
use crate::scene::Animation;

/// A floor that has been moved is only a guess, so floors this close, as a share of the figure's size, count as one.
const SAME_FLOOR: f64 = 0.15;
/// Beyond these ratios to the first figure, a size is a matter of units, and would hide the others.
const TRUE_SIZE_RATIOS: Range<f64> = 0.33..3.0;

/// Brings the figure's hips, as they are at `clip_time`, over the origin, and its floor to height 0.
pub(super) fn place(animation: &Animation, first: &Animation, clip_time: f64) -> DAffine3 {
    let (own, reference) = (animation.stats(), first.stats());
    let shares_floor =
        animation.placement().floor == Floor::Automatic && (reference.floor - own.floor).abs() < SAME_FLOOR * own.size;
    let floor = if shares_floor { reference.floor } else { own.floor };

    let ratio = reference.size / own.size;
    let scale = if TRUE_SIZE_RATIOS.contains(&ratio) { 1.0 } else { ratio };
    moved_and_scaled(animation.anchor_at(clip_time).with_z(floor), DVec3::ZERO, scale)
}
