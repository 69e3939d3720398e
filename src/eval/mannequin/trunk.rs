//! The trunk, the neck and the head: rings of twelve points from the groin up, with openings for the limbs.

use glam::{DVec3, dvec3};

use super::cage::{Cage, Ring, Weights, outline};
use super::stance::Stance;
use crate::rig::Side;

const POINTS: usize = 12;
/// Of the hip joints and of the shoulder joints from the middle, in the person that the tables are for.
pub const USUAL_HIP: f64 = 0.085;
const USUAL_SHOULDER: f64 = 0.18;
/// From the hip joints up to the shoulder joints.
const USUAL_HEIGHT: f64 = 0.51;

/// One ring. Its depths are from the line between the hips and the shoulders.
struct Section {
    height: f64,
    half_width: f64,
    front: f64,
    back: f64,
    squareness: f64,
    /// How much lower than its sides it is in front and behind.
    dips: [f64; 2],
}

const fn section(height: f64, [half_width, front, back]: [f64; 3], squareness: f64, dips: [f64; 2]) -> Section {
    Section { height, half_width, front, back, squareness, dips }
}

/// Heights are from the hip joints.
const TRUNK: [Section; 8] = [
    section(0.025, [0.168, 0.074, 0.122], 0.2, [0.075, 0.06]), // the groin
    section(0.095, [0.156, 0.094, 0.104], 0.2, [0.035, 0.02]), // the crest of the pelvis
    section(0.175, [0.134, 0.099, 0.076], 0.2, [0.01, 0.0]),   // the waist
    section(0.255, [0.136, 0.103, 0.084], 0.22, [0.0, 0.0]),
    section(0.33, [0.147, 0.116, 0.098], 0.25, [0.0, 0.0]),
    section(0.405, [0.154, 0.126, 0.106], 0.3, [0.005, 0.0]), // the armpits
    section(0.49, [0.176, 0.098, 0.102], 0.22, [0.01, 0.0]),
    section(0.556, [0.158, 0.056, 0.076], 0.0, [0.022, -0.008]), // the top of the shoulders
];
/// The ring that the armholes are centred on, and the ring's point that is at the left side.
const ARMHOLE: usize = 6;
const LEFT: usize = POINTS / 4;

/// Heights are from the shoulder joints.
const NECK_BASE: Section = section(0.092, [0.066, 0.047, 0.066], 0.0, [0.03, 0.0]);
/// Heights are from the chin.
const HEAD: [Section; 8] = [
    section(0.03, [0.05, 0.046, 0.055], 0.0, [0.035, 0.0]), // the neck
    section(0.055, [0.055, 0.088, 0.056], 0.0, [0.066, 0.0]), // the jaw
    section(0.072, [0.064, 0.104, 0.07], 0.0, [0.05, 0.0]),
    section(0.098, [0.071, 0.103, 0.086], 0.05, [0.022, 0.0]), // the nose
    section(0.128, [0.075, 0.098, 0.096], 0.08, [0.008, 0.0]), // the eyes
    section(0.16, [0.076, 0.102, 0.097], 0.08, [0.004, 0.0]),
    section(0.198, [0.064, 0.084, 0.082], 0.05, [0.0, 0.0]),
    section(0.224, [0.034, 0.044, 0.046], 0.0, [0.0, 0.0]),
];
/// The rings of the head whose front point stands out, and by how much. It shows which way the head looks.
const NOSE: [(usize, f64); 2] = [(3, 0.024), (4, 0.008)];
const CROWN: f64 = 0.23;
/// The head's joint is about this far above the chin. Rigs disagree, so the chin stays within these heights above the
/// shoulders, and the head within these distances ahead of them.
const HEAD_JOINT: f64 = 0.055;
const CHIN_HEIGHTS: [f64; 2] = [0.098, 0.12];
const HEAD_ADVANCES: [f64; 2] = [0.012, 0.035];

/// A bone of the spine takes over from the one below within this share of their lengths.
const SPINE_BLEND: f64 = 0.5;
/// A rig with hardly any spine bends from the waist up to the ribs.
const LOWEST_BEND: f64 = 0.1;
const HIGHEST_BEND: f64 = 0.36;

/// Where the skin puts the hips' sides, which is nearer to the usual than some rigs put their joints.
pub fn hip_half_width(stance: &Stance) -> f64 {
    let [left, right] = Side::BOTH.map(|side| stance.place(stance.leg(side).thigh).x);
    ((left - right) / 2.0).clamp(USUAL_HIP - 0.003, USUAL_HIP + 0.015)
}

/// The place of the chin's height on the head's axis.
fn head_base(stance: &Stance) -> DVec3 {
    let from_shoulders = stance.place(stance.head) - stance.shoulders();
    let height = (from_shoulders.y - HEAD_JOINT).clamp(CHIN_HEIGHTS[0], CHIN_HEIGHTS[1]);
    stance.shoulders() + dvec3(0.0, height, from_shoulders.z.clamp(HEAD_ADVANCES[0], HEAD_ADVANCES[1]))
}

pub fn crown(stance: &Stance) -> DVec3 {
    head_base(stance) + DVec3::Y * CROWN
}

impl Section {
    /// Around `centre`, whatever its own height is.
    fn places(&self, centre: DVec3, widening: f64) -> impl Iterator<Item = DVec3> {
        outline(POINTS, self.squareness).map(move |point| {
            let (depth, dip) = if point.y > 0.0 { (self.front, self.dips[0]) } else { (self.back, self.dips[1]) };
            let middleness = (1.0 - point.x.abs()).max(0.0).sqrt() * point.y.abs();
            centre + dvec3(point.x * (self.half_width + widening), -dip * middleness, point.y * depth)
        })
    }
}

/// The armhole and the leghole of each side. Both start at the front.
pub fn build(cage: &mut Cage, stance: &Stance) -> [(Ring, Ring); 2] {
    let shoulders = stance.shoulders();
    let shoulder_widening =
        (stance.place(stance.arm(Side::Left).upper).x - shoulders.x - USUAL_SHOULDER).clamp(-0.035, 0.05);
    let hip_widening = hip_half_width(stance) - USUAL_HIP;

    let mut rings: Vec<Ring> = Vec::new();
    for (index, section) in TRUNK.iter().enumerate() {
        // The hips and the shoulders keep their shapes, and the waist takes up the difference in height.
        let share =
            ((section.height - TRUNK[1].height) / (TRUNK[ARMHOLE - 1].height - TRUNK[1].height)).clamp(0.0, 1.0);
        let height = section.height + share * (shoulders.y - USUAL_HEIGHT).max(-0.25);
        let centre = (shoulders * (height / shoulders.y).clamp(0.0, 1.0)).with_y(height);
        let places = section.places(centre, hip_widening + share * share * (shoulder_widening - hip_widening));
        let ring: Ring = places
            .enumerate()
            .map(|(point, place)| cage.add_point(place, weights(stance, index, point, place)))
            .collect();
        if let Some(below) = rings.last() {
            let armholes = [LEFT - 1, LEFT, POINTS - LEFT - 1, POINTS - LEFT];
            cage.bridge_around(below, &ring, if [ARMHOLE, ARMHOLE + 1].contains(&index) { &armholes } else { &[] });
        }
        rings.push(ring);
    }
    build_head(cage, stance, &rings[TRUNK.len() - 1]);

    let crotch =
        cage.add_point(dvec3(0.0, -0.095, -0.012), Weights::of(stance.trunk[0]).toward(&both_thighs(stance), 0.3));
    Side::BOTH.map(|side| {
        let at =
            |ring: usize, point: usize| rings[ring][if side == Side::Left { point } else { (POINTS - point) % POINTS }];
        // Over the top, as the arm's rings go.
        let around = [(1, 0), (2, 0), (2, 1), (2, 2), (1, 2), (0, 2), (0, 1), (0, 0)];
        let armhole = around.map(|(ring, point)| at(ARMHOLE - 1 + ring, LEFT - 1 + point)).into();
        let leghole = (1..=POINTS / 2).map(|point| at(0, point)).chain([crotch, at(0, 0)]).collect();
        (armhole, leghole)
    })
}

fn both_thighs(stance: &Stance) -> Weights {
    Weights::of(stance.leg(Side::Left).thigh).toward_node(stance.leg(Side::Right).thigh, 0.5)
}

/// Each bone of the spine takes over around the height of its joint.
fn spine_weights(stance: &Stance, height: f64) -> Weights {
    let top = stance.shoulders().y;
    let heights: Vec<f64> = stance
        .trunk
        .iter()
        .map(|&node| stance.place(node).y.clamp(LOWEST_BEND, HIGHEST_BEND * top / USUAL_HEIGHT))
        .collect();
    let mut weights = Weights::of(stance.trunk[0]);
    for (index, &node) in stance.trunk.iter().enumerate().skip(1) {
        let below = if index == 1 { 0.0 } else { heights[index - 1] };
        let above = heights.get(index + 1).copied().unwrap_or(top);
        // The lone joint at the top of a stiff spine says how the whole chest turns.
        let (middle, reach) = if stance.trunk.len() == 2 {
            (top / 2.0, top / 2.0)
        } else {
            (heights[index], SPINE_BLEND * (above - below).max(LOWEST_BEND))
        };
        weights = weights.toward_node(node, (0.5 + 0.5 * (height - middle) / reach).clamp(0.0, 1.0));
    }
    weights
}

fn weights(stance: &Stance, ring: usize, point: usize, place: DVec3) -> Weights {
    /// For the points of a ring from its front to its back: the thigh's pull on the two lowest rings, and the
    /// clavicle's and the upper arm's on the three highest.
    const THIGH: [[f64; 7]; 2] = [[0.15, 0.42, 0.45, 0.42, 0.3, 0.2, 0.1], [0.0, 0.06, 0.1, 0.1, 0.05, 0.02, 0.0]];
    const CLAVICLE: [[f64; 7]; 3] = [
        [0.0, 0.12, 0.3, 0.3, 0.3, 0.15, 0.0],
        [0.0, 0.45, 0.9, 1.0, 0.9, 0.5, 0.0],
        [0.0, 0.55, 1.0, 1.0, 1.0, 0.55, 0.0],
    ];
    const UPPER_ARM: [[f64; 7]; 3] = [
        [0.0, 0.0, 0.1, 0.16, 0.1, 0.0, 0.0],
        [0.0, 0.02, 0.3, 0.0, 0.3, 0.03, 0.0],
        [0.0, 0.0, 0.24, 0.28, 0.24, 0.0, 0.0],
    ];

    let side = if point <= POINTS / 2 { Side::Left } else { Side::Right };
    let column = point.min(POINTS - point);
    let spine = spine_weights(stance, place.y);
    if let Some(pulls) = THIGH.get(ring) {
        let is_in_middle = column.is_multiple_of(POINTS / 2);
        return spine.toward(
            &if is_in_middle { both_thighs(stance) } else { Weights::of(stance.leg(side).thigh) },
            pulls[column],
        );
    }
    let Some(row) = ring.checked_sub(ARMHOLE - 1) else { return spine };
    let arm = stance.arm(side);
    spine.toward_node(arm.clavicle, CLAVICLE[row][column]).toward_node(arm.upper, UPPER_ARM[row][column])
}

fn build_head(cage: &mut Cage, stance: &Stance, shoulder_ring: &[usize]) {
    let (shoulders, base) = (stance.shoulders(), head_base(stance));
    let chest = Weights::of(stance.trunk[stance.trunk.len() - 1]);
    let neck = match (stance.neck.first(), stance.neck.last()) {
        (Some(&lowest), Some(&highest)) => Weights::of(lowest).toward_node(highest, 0.5),
        _ => chest.toward_node(stance.head, 0.5),
    };
    let centre = shoulders + dvec3(0.0, NECK_BASE.height, 0.3 * (base.z - shoulders.z));
    let mut ring =
        cage.extend(shoulder_ring, NECK_BASE.places(centre, 0.0).map(|place| (place, chest.toward(&neck, 0.3))));
    for (index, section) in HEAD.iter().enumerate() {
        let nose = NOSE.iter().find(|(ring, _)| *ring == index).map_or(0.0, |(_, reach)| *reach);
        let centre = base + dvec3(0.0, section.height, if index == 0 { 0.3 * (shoulders.z - base.z) } else { 0.0 });
        let weights = neck.toward_node(stance.head, [0.3, 0.9].get(index).copied().unwrap_or(1.0));
        let places = section.places(centre, 0.0).enumerate();
        ring = cage.extend(
            &ring,
            places.map(|(point, place)| (if point == 0 { place + DVec3::Z * nose } else { place }, weights.clone())),
        );
    }
    cage.cap(&ring, DVec3::Y * 2.0 * (CROWN - HEAD[HEAD.len() - 1].height));
}
