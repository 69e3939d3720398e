//! A leg: rings of eight points from the leghole down to the sole, and the foot, which grows forward out of those.
//! Each ring starts at the front and goes round the outside.

use glam::{DVec2, DVec3, dvec3};

use super::cage::{Cage, Ring, Weights, outline};
use super::stance::{Stance, outward};
use super::trunk::hip_half_width;
use crate::rig::Side;

const POINTS: usize = 8;

/// Each has its place along the leg, where 1 is the knee and 2 the ankle; its radii outward, inward, forward and
/// backward; and the shares that have gone over to the thigh, the shin and the foot.
const SECTIONS: [(f64, [f64; 4], [f64; 3]); 10] = [
    (0.2, [0.086, 0.078, 0.087, 0.098], [0.88, 0.0, 0.0]),
    (0.42, [0.077, 0.073, 0.085, 0.078], [1.0, 0.0, 0.0]),
    (0.7, [0.061, 0.06, 0.07, 0.061], [1.0, 0.0, 0.0]),
    (0.9, [0.051, 0.052, 0.056, 0.05], [1.0, 0.1, 0.0]),
    (1.0, [0.05, 0.051, 0.058, 0.047], [1.0, 0.5, 0.0]), // the knee
    (1.11, [0.048, 0.047, 0.046, 0.053], [1.0, 0.92, 0.0]),
    (1.32, [0.054, 0.054, 0.044, 0.072], [1.0, 1.0, 0.0]), // the calf
    (1.58, [0.041, 0.04, 0.037, 0.052], [1.0, 1.0, 0.0]),
    (1.82, [0.028, 0.028, 0.031, 0.036], [1.0, 1.0, 0.03]),
    (1.95, [0.031, 0.031, 0.039, 0.036], [1.0, 1.0, 0.35]), // the ankle
];
/// The first ring follows the crease of the groin: it is this much lower on the inside, and higher on the outside.
const GROIN_SLANT: f64 = 0.032;

/// Under the ankle: each has its height above the sole, as a share of the ankle's; its half width; how far it reaches
/// ahead and behind; and the foot's pull.
const HEEL: [(f64, f64, [f64; 2], f64); 3] =
    [(0.88, 0.033, [0.055, 0.046], 0.85), (0.4, 0.035, [0.05, 0.06], 1.0), (-0.04, 0.036, [0.045, 0.06], 1.0)];
/// Ahead of it: each has its distance as a share of the ball's, its half width, its height, and the toes' pull.
const FOOT: [(f64, f64, f64, f64); 4] =
    [(0.66, 0.041, 0.056, 0.0), (1.0, 0.047, 0.038, 0.45), (1.28, 0.044, 0.028, 1.0), (1.48, 0.032, 0.02, 1.0)];

/// The ankle's height above the sole, and the ball's distance ahead of it, with the range of each.
const USUAL_ANKLE: f64 = 0.072;
const ANKLE_HEIGHTS: [f64; 2] = [0.05, 0.115];
const USUAL_BALL: f64 = 0.128;
const BALL_DISTANCES: [f64; 2] = [0.115, 0.145];
/// The sole is this far under the foot's lowest joint.
const UNDER_TOES: f64 = 0.008;
/// Of the way that the toes point out or in, as a share of the way that they point ahead.
const WIDEST_SPLAY: f64 = 0.5;

/// The axes and the size of a foot.
struct Foot {
    /// The point of the sole that is under the ankle.
    origin: DVec3,
    ahead: DVec3,
    out: DVec3,
    ankle_height: f64,
    ball: f64,
}

impl Foot {
    fn of(stance: &Stance, side: Side) -> Self {
        let leg = stance.leg(side);
        let ankle = stance.place(leg.foot);
        let ankle_height = leg
            .lowest
            .map_or(USUAL_ANKLE, |lowest| (ankle.y - lowest + UNDER_TOES).clamp(ANKLE_HEIGHTS[0], ANKLE_HEIGHTS[1]));
        let to_toes = leg.toes.map(|toes| (stance.place(toes) - ankle).with_y(0.0)).filter(|to_toes| to_toes.z > 0.0);
        let to_toes = to_toes.unwrap_or(DVec3::Z * USUAL_BALL);
        let ahead = dvec3((to_toes.x / to_toes.z).clamp(-WIDEST_SPLAY, WIDEST_SPLAY), 0.0, 1.0).normalize();
        let ball = to_toes.length().clamp(BALL_DISTANCES[0], BALL_DISTANCES[1]);
        Self {
            origin: ankle - DVec3::Y * ankle_height,
            ahead,
            out: DVec3::Y.cross(ahead) * outward(side),
            ankle_height,
            ball,
        }
    }

    fn place(&self, out: f64, up: f64, ahead: f64) -> DVec3 {
        self.origin + self.out * out + DVec3::Y * up + self.ahead * ahead
    }
}

/// The heel and the ball, each with the node that carries it.
pub fn sole(stance: &Stance, side: Side) -> [(usize, DVec3); 2] {
    /// Behind the ankle, where the heel starts to round off.
    const HEEL_CONTACT: f64 = 0.03;
    let foot = Foot::of(stance, side);
    [-HEEL_CONTACT, foot.ball].map(|ahead| (stance.leg(side).foot, foot.place(0.0, 0.0, ahead)))
}

pub fn build(cage: &mut Cage, stance: &Stance, side: Side, leghole: Ring) {
    let leg = stance.leg(side);
    let [hip, knee, ankle] = [leg.thigh, leg.shin, leg.foot].map(|node| stance.place(node));
    let hip = hip.with_x(outward(side) * hip_half_width(stance));
    let mut ring = leghole;
    for (index, (share, [outer, inner, front, back], [thigh, shin, foot])) in SECTIONS.into_iter().enumerate() {
        let centre = if share < 1.0 { hip.lerp(knee, share) } else { knee.lerp(ankle, share - 1.0) };
        let slant = if index == 0 { GROIN_SLANT } else { 0.0 };
        let points = outline(POINTS, 0.0).map(|point| {
            let (width, depth) = (if point.x > 0.0 { outer } else { inner }, if point.y > 0.0 { front } else { back });
            // The buttock stays with the pelvis more than the front of the thigh does.
            let thigh = thigh - (1.0 - thigh) * (-point.y).max(0.0) * 1.5;
            let weights = Weights::of(stance.trunk[0])
                .toward_node(leg.thigh, thigh)
                .toward_node(leg.shin, shin)
                .toward_node(leg.foot, foot);
            (centre + dvec3(outward(side) * point.x * width, slant * (point.x - 0.5), point.y * depth), weights)
        });
        ring = cage.extend(&ring, points);
    }
    build_foot(cage, stance, side, ring);
}

fn build_foot(cage: &mut Cage, stance: &Stance, side: Side, ankle: Ring) {
    let (leg, foot) = (stance.leg(side), Foot::of(stance, side));
    let mut rings: Vec<Ring> = Vec::new();
    for (height, half_width, [front, back], pull) in HEEL {
        let weights = Weights::of(leg.shin).toward_node(leg.foot, pull);
        let place = |point: DVec2| {
            foot.place(
                point.x * half_width,
                height * foot.ankle_height,
                point.y * if point.y > 0.0 { front } else { back },
            )
        };
        let ring: Ring = outline(POINTS, 0.25).map(|point| cage.add_point(place(point), weights.clone())).collect();
        match rings.last() {
            Some(above) => cage.bridge_around(above, &ring, &[POINTS - 1, 0]),
            None => cage.bridge_around(&ankle, &ring, &[]),
        }
        rings.push(ring);
    }
    cage.cap(&rings[2], DVec3::ZERO);

    // The opening in front, from its top round the outside.
    let inner = POINTS - 1;
    let mut ring: Ring = [(0, 0), (0, 1), (1, 1), (2, 1), (2, 0), (2, inner), (1, inner), (0, inner)]
        .map(|(ring, point)| rings[ring][point])
        .into();
    for (share, half_width, height, pull) in FOOT {
        let weights = Weights::of(leg.foot).toward_node(leg.toes.unwrap_or(leg.foot), pull);
        let height = height + (foot.ankle_height - USUAL_ANKLE) * (1.0 - share).max(0.0);
        let points = outline(POINTS, 0.3).map(|point| {
            // It is flat below, and its big toe reaches farthest.
            let up = if point.y < -0.5 { -0.002 } else { (0.42 + 0.58 * point.y - 0.1 * point.x * point.y) * height };
            (foot.place(point.x * half_width, up, share * foot.ball - 0.012 * point.x * share * pull), weights.clone())
        });
        ring = cage.extend(&ring, points);
    }
    cage.cap(&ring, foot.ahead * 0.012);
}
