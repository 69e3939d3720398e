//! A hand: the palm goes on from the wrist, and each finger is a tube that starts inside it.

use glam::{DVec2, DVec3, dvec3};

use super::arm::{POINTS, upward};
use super::cage::{Cage, Ring, Weights, outline};
use super::stance::{Stance, outward};
use crate::rig::Side;

/// From the wrist to the knuckles, and across those.
const USUAL_PALM: f64 = 0.095;
const USUAL_KNUCKLES: f64 = 0.06;
/// Each has its share of the way to the knuckles, its half width, its thickness above and below, and the hand's pull.
const PALM: [(f64, f64, [f64; 2], f64); 4] = [
    (0.22, 0.033, [0.016, 0.021], 0.92),
    (0.55, 0.042, [0.015, 0.019], 1.0),
    (0.92, 0.042, [0.013, 0.014], 1.0),
    (1.1, 0.039, [0.009, 0.011], 1.0),
];

/// A hand at ease, for a rig that has no fingers: the joints and the tip of each, along the hand, up, and toward the thumb.
const RELAXED: [[[f64; 3]; 4]; 5] = [
    [[0.022, -0.008, 0.018], [0.052, -0.02, 0.04], [0.082, -0.03, 0.049], [0.108, -0.038, 0.05]],
    [[0.095, 0.0, 0.028], [0.133, -0.008, 0.03], [0.155, -0.02, 0.03], [0.173, -0.034, 0.029]],
    [[0.097, 0.001, 0.009], [0.138, -0.009, 0.009], [0.162, -0.023, 0.009], [0.179, -0.039, 0.009]],
    [[0.094, 0.0, -0.01], [0.131, -0.011, -0.011], [0.153, -0.026, -0.011], [0.168, -0.042, -0.01]],
    [[0.087, -0.002, -0.028], [0.115, -0.012, -0.03], [0.131, -0.024, -0.03], [0.143, -0.038, -0.029]],
];
/// At the base of each finger. All have the same one at the tip.
const FINGER_RADII: [f64; 5] = [0.0165, 0.0105, 0.0107, 0.01, 0.009];
const TIP_RADIUS: f64 = 0.0078;
const FINGER_POINTS: usize = 6;
/// A last bone whose end is not known is this share of the one before.
const LAST_BONE: f64 = 0.85;
const SHORTEST_BONE: f64 = 0.005;

/// The palm's axes, and its size beside the usual one.
struct Palm {
    wrist: DVec3,
    along: DVec3,
    up: DVec3,
    toward_thumb: DVec3,
    length: f64,
    width: f64,
    /// Whether the rig's own fingers are used.
    has_fingers: bool,
}

impl Palm {
    fn of(stance: &Stance, side: Side) -> Self {
        let arm = stance.arm(side);
        let along = (arm.wrist - stance.place(arm.lower)).normalize();
        let up = upward(along, side);
        let usual = Self {
            wrist: arm.wrist,
            along,
            up,
            toward_thumb: DVec3::Z,
            length: USUAL_PALM,
            width: 1.0,
            has_fingers: false,
        };
        if !arm.fingers.iter().all(|(joints, _)| joints.len() >= 2) {
            return usual;
        }
        let [index, middle, ring, little] = [1, 2, 3, 4].map(|finger| stance.place(arm.fingers[finger].0[0]));
        let to_knuckles = (index + middle + ring + little) / 4.0 - arm.wrist;
        let along = to_knuckles.normalize_or_zero();
        let across = (index - little).reject_from_normalized(along);
        let (length, width) = (to_knuckles.length(), across.length() / USUAL_KNUCKLES);
        if !(0.4..2.5).contains(&(length / USUAL_PALM)) || !(0.3..2.5).contains(&width) {
            return usual;
        }
        let toward_thumb = across.normalize();
        let up = toward_thumb.cross(along) * outward(side);
        Self { along, up, toward_thumb, length, width: width.clamp(0.85, 1.6), has_fingers: true, ..usual }
    }

    fn place(&self, offset: DVec3) -> DVec3 {
        self.wrist + self.along * offset.x + self.up * offset.y + self.toward_thumb * offset.z
    }
}

/// The tip of the middle finger.
pub fn tip(stance: &Stance, side: Side) -> DVec3 {
    Palm::of(stance, side).place(RELAXED[2][3].into())
}

pub fn build(body: &mut Cage, fingers: &mut Cage, stance: &Stance, side: Side, wrist: Ring) {
    let (arm, palm) = (stance.arm(side), Palm::of(stance, side));
    let mut ring = wrist;
    for (share, half_width, [above, below], pull) in PALM {
        let weights = Weights::of(arm.lower).toward_node(arm.hand, pull);
        let half_width = half_width * (1.0 + (palm.width - 1.0) * share.min(1.0));
        let offset = |point: DVec2| {
            dvec3(share * palm.length, point.x * if point.x > 0.0 { above } else { below }, point.y * half_width)
        };
        ring = body.extend(
            &ring,
            outline(POINTS, 0.5 * share.min(1.0)).map(|point| (palm.place(offset(point)), weights.clone())),
        );
    }
    body.cap(&ring, DVec3::ZERO);

    for (finger, radius) in FINGER_RADII.into_iter().enumerate() {
        let mut path = if palm.has_fingers { own_finger(stance, side, finger) } else { Vec::new() };
        if path.len() < 3 {
            path = RELAXED[finger].iter().map(|&offset| (palm.place(offset.into()), arm.hand)).collect();
        }
        build_finger(fingers, &path, arm.hand, radius, palm.up);
    }
}

/// Its joints with their nodes, and then its tip.
fn own_finger(stance: &Stance, side: Side, finger: usize) -> Vec<(DVec3, usize)> {
    let (joints, end) = &stance.arm(side).fingers[finger];
    let mut path: Vec<(DVec3, usize)> = joints.iter().map(|&node| (stance.place(node), node)).collect();
    let [.., (before, _), (last, node)] = path[..] else { return path };
    // A fourth joint is the tip.
    if path.len() < 4 {
        path.push((
            end.filter(|end| end.distance(last) > SHORTEST_BONE).unwrap_or(last + (last - before) * LAST_BONE),
            node,
        ));
    }
    path.dedup_by(|a, b| a.0.distance(b.0) < SHORTEST_BONE);
    path
}

fn build_finger(cage: &mut Cage, path: &[(DVec3, usize)], hand: usize, base_radius: f64, up: DVec3) {
    let last = path.len() - 1;
    let direction = |bone: usize| (path[bone + 1].0 - path[bone].0).normalize();
    // Each with its direction, its weights and its share of the way to the tip.
    let mut stations = vec![(path[0].0 - direction(0) * 1.5 * base_radius, direction(0), Weights::of(hand), 0.0)];
    for (index, &(place, node)) in path[..last].iter().enumerate() {
        let above = if index == 0 { hand } else { path[index - 1].1 };
        let tangent = (direction(index.saturating_sub(1)) + direction(index)).normalize_or(direction(index));
        stations.push((place, tangent, Weights::of(above).toward_node(node, 0.5), index as f64 / last as f64));
        let share = if index + 1 == last { 0.85 } else { 0.5 };
        stations.push((
            place.lerp(path[index + 1].0, share),
            direction(index),
            Weights::of(node),
            (index as f64 + share) / last as f64,
        ));
    }
    let mut ring = Ring::new();
    for (centre, tangent, weights, share) in stations {
        let radius = base_radius + (TIP_RADIUS - base_radius) * share;
        let across = up.cross(tangent).normalize_or(tangent.any_orthonormal_vector());
        let places = outline(FINGER_POINTS, 0.0)
            .map(|point| centre + (across * point.x + tangent.cross(across) * point.y) * radius);
        let is_first = ring.is_empty();
        ring = cage.extend(&ring, places.map(|place| (place, weights.clone())));
        if is_first {
            cage.cap(&ring, -tangent * radius);
        }
    }
    cage.cap(&ring, direction(last - 1) * TIP_RADIUS);
}
