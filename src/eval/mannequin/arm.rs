//! An arm: rings of eight points from the armhole to the wrist. Each starts at the front and goes over the top.

use glam::DVec3;

use super::cage::{Cage, Ring, Weights, outline};
use super::stance::{Stance, outward};
use crate::rig::Side;

pub const POINTS: usize = 8;

/// Each has its place along the arm, where 1 is the elbow and 2 the wrist; its radii upward, downward, forward and
/// backward; and the shares that have gone over to the upper arm, the forearm and the hand.
const SECTIONS: [(f64, [f64; 4], [f64; 3]); 9] = [
    (0.2, [0.06, 0.05, 0.056, 0.058], [0.85, 0.0, 0.0]), // the deltoid
    (0.42, [0.049, 0.045, 0.05, 0.052], [1.0, 0.0, 0.0]),
    (0.66, [0.042, 0.042, 0.049, 0.046], [1.0, 0.0, 0.0]),
    (0.88, [0.038, 0.038, 0.039, 0.039], [1.0, 0.08, 0.0]),
    (1.0, [0.039, 0.038, 0.035, 0.042], [1.0, 0.5, 0.0]), // the elbow
    (1.13, [0.041, 0.04, 0.041, 0.04], [1.0, 0.92, 0.0]),
    (1.36, [0.038, 0.038, 0.042, 0.04], [1.0, 1.0, 0.0]),
    (1.72, [0.025, 0.025, 0.031, 0.03], [1.0, 1.0, 0.1]),
    (1.97, [0.019, 0.019, 0.027, 0.027], [1.0, 1.0, 0.45]), // the wrist
];

/// The direction of the top of an arm that runs `along`.
pub fn upward(along: DVec3, side: Side) -> DVec3 {
    (DVec3::Z.cross(along) * outward(side)).normalize_or(DVec3::Y)
}

/// Returns the ring at the wrist.
pub fn build(cage: &mut Cage, stance: &Stance, side: Side, armhole: Ring) -> Ring {
    let arm = stance.arm(side);
    let (shoulder, elbow) = (stance.place(arm.upper), stance.place(arm.lower));
    let up = upward(elbow - shoulder, side);
    let mut ring = armhole;
    for (share, [top, bottom, front, back], [upper, lower, hand]) in SECTIONS {
        let centre = if share < 1.0 { shoulder.lerp(elbow, share) } else { elbow.lerp(arm.wrist, share - 1.0) };
        let weights = Weights::of(arm.clavicle)
            .toward_node(arm.upper, upper)
            .toward_node(arm.lower, lower)
            .toward_node(arm.hand, hand);
        let places = outline(POINTS, 0.0).map(|point| {
            let (height, depth) = (if point.x > 0.0 { top } else { bottom }, if point.y > 0.0 { front } else { back });
            centre + up * point.x * height + DVec3::Z * point.y * depth
        });
        ring = cage.extend(&ring, places.map(|place| (place, weights.clone())));
    }
    ring
}
