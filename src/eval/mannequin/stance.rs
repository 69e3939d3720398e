//! The skeleton in the pose that the mannequin is built around, whatever its own rest pose is.

use glam::{DAffine3, DMat3, DQuat, DVec3, dvec3};

use crate::eval::retarget::{RestingRig, rest_orientations};
use crate::math::{Axis, nearest_rotation, orientation};
use crate::rig::{BodyPart, Clip, Placement, Rig, Side};

/// In degrees: the arms from the level, and the legs from straight down. Halfway is best for a skin that must go both ways.
const ARM_DROOP: f64 = 35.0;
const LEG_SPREAD: f64 = 4.0;
/// From the ankles to the shoulders along the bones, in a person of 1.75 m.
const USUAL_LENGTH: f64 = 1.345;
/// No long bone, and no trunk, is shorter than this share of that length.
const SHORTEST_BONE: f64 = 0.04;
/// Of the places of the joints, in such a person's metres.
const FARTHEST_JOINT: f64 = 10.0;

#[derive(Clone)]
pub struct Arm {
    /// Or the chest, if there is none.
    pub clavicle: usize,
    pub upper: usize,
    pub lower: usize,
    /// Or the forearm, if there is none.
    pub hand: usize,
    pub wrist: DVec3,
    /// From the thumb to the little finger: the joints of each, and where it ends if a node says so.
    pub fingers: [(Vec<usize>, Option<DVec3>); 5],
}

#[derive(Clone, Copy)]
pub struct Leg {
    pub thigh: usize,
    pub shin: usize,
    pub foot: usize,
    pub toes: Option<usize>,
    /// The lowest of the foot's nodes below the ankle, if it has any.
    pub lowest: Option<f64>,
}

pub struct Stance {
    /// Takes each node's own frame to the stance's.
    pub worlds: Vec<DAffine3>,
    pub file_from_stance: DAffine3,
    /// The hips and then the spine.
    pub trunk: Vec<usize>,
    pub neck: Vec<usize>,
    /// Or the highest node of the trunk, if there is none.
    pub head: usize,
    arms: [Arm; 2],
    legs: [Leg; 2],
}

/// 1 on the left, and −1 on the right.
pub fn outward(side: Side) -> f64 {
    if side == Side::Left { 1.0 } else { -1.0 }
}

impl Stance {
    /// The figure is scaled to the height that the tables are for, with the middle of its hips at the origin.
    pub fn of(rig: &Rig, clip: Option<&Clip>, placement: Placement) -> Option<Self> {
        let body = rig.body();
        let mut worlds = standing(&RestingRig::in_clip(rig, clip, placement))?;
        let middle = |part: BodyPart| {
            body.bone_pair(part).map(|[left, right]| worlds[left].translation.midpoint(worlds[right].translation))
        };
        let [hips, knees, ankles] = BodyPart::LEG.map(middle);
        let (hips, shoulders) = (hips?, middle(BodyPart::UpperArm)?);
        let lengths = [shoulders.y - hips.y, hips.y - knees?.y, knees?.y - ankles?.y];
        let scale = USUAL_LENGTH / lengths.iter().sum::<f64>();
        let to_usual = DAffine3::from_scale(DVec3::splat(scale)) * DAffine3::from_translation(-hips);
        for world in &mut worlds {
            *world = to_usual * *world;
        }
        let is_sound =
            |node: usize| worlds[node].inverse().is_finite() && worlds[node].translation.length() < FARTHEST_JOINT;
        if !lengths.iter().all(|length| length * scale > SHORTEST_BONE)
            || scale <= 0.0
            || !body.landmarks().all(is_sound)
        {
            return None;
        }

        let trunk: Vec<usize> = body.hips().into_iter().chain(body.spine().iter().copied()).collect();
        let chest = body.chest()?;
        let [left_arm, right_arm] = Side::BOTH.map(|side| arm(rig, &worlds, side, chest));
        let [left_leg, right_leg] = Side::BOTH.map(|side| leg(rig, &worlds, side));
        let legs = [left_leg?, right_leg?];
        let soles = DAffine3::from_translation(
            -DVec3::Y * worlds[legs[0].foot].translation.y.min(legs[0].lowest.unwrap_or(0.0)),
        );
        let y_up = Placement::new(Axis::Y, 1.0 / scale).world_from_file();
        Some(Self {
            file_from_stance: placement.world_from_file().inverse() * y_up * soles,
            head: body.head().or(body.neck().last().copied()).unwrap_or(chest),
            neck: body.neck().to_vec(),
            arms: [left_arm?, right_arm?],
            legs,
            trunk,
            worlds,
        })
    }

    pub fn place(&self, node: usize) -> DVec3 {
        self.worlds[node].translation
    }

    pub fn arm(&self, side: Side) -> &Arm {
        &self.arms[side as usize]
    }

    pub fn leg(&self, side: Side) -> &Leg {
        &self.legs[side as usize]
    }

    /// Halfway between the shoulders.
    pub fn shoulders(&self) -> DVec3 {
        self.place(self.arms[0].upper).midpoint(self.place(self.arms[1].upper))
    }
}

/// Each node's matrix once every part of the body has been turned to its place in the stance.
fn standing(rig: &RestingRig) -> Option<Vec<DAffine3>> {
    let orientations = rest_orientations(rig)?;
    let mut wanted = vec![orientation(DVec3::Y, DVec3::X); rig.rest.len()];
    for side in Side::BOTH {
        let (sin, cos) = ARM_DROOP.to_radians().sin_cos();
        let along_arm = dvec3(outward(side) * cos, -sin, 0.0);
        let (sin, cos) = LEG_SPREAD.to_radians().sin_cos();
        let along_leg = dvec3(outward(side) * sin, -cos, 0.0);
        // An elbow folds forward, and a knee backward.
        for (parts, along, fold) in [(BodyPart::ARM, along_arm, DVec3::Z), (BodyPart::LEG, along_leg, -DVec3::Z)] {
            for &part in &parts[..2] {
                wanted[rig.body.bone(side, part)?] = orientation(along, along.cross(fold));
            }
        }
    }
    let mut turns: Vec<DQuat> = Vec::new();
    let mut worlds: Vec<DAffine3> = Vec::new();
    for (index, node) in rig.rig.nodes().iter().enumerate() {
        let inherited = node.parent.map_or(DQuat::IDENTITY, |parent| turns[parent]);
        let mut turn = orientations[index].map_or(inherited, |at_rest| wanted[index] * at_rest.inverse());
        if let Some(parent) = node.parent
            && Side::BOTH.iter().any(|&side| rig.body.bone(side, BodyPart::Clavicle) == Some(index))
        {
            turn = inherited * usual_turn(rig, parent, index);
        }
        let translation =
            node.parent.map_or(DVec3::ZERO, |parent| worlds[parent].transform_point3(usual_offset(rig, parent, index)));
        turns.push(turn);
        worlds.push(DAffine3 { matrix3: DMat3::from_quat(turn) * rig.rest[index].matrix3, translation });
    }
    Some(worlds)
}

/// How a node is turned from its rest on average, with its parent at rest. Some rigs rest with their shoulders raised,
/// and a skin made for that would droop all through the clip.
fn usual_turn(rig: &RestingRig, parent: usize, node: usize) -> DQuat {
    let turn_of = |worlds: &[DAffine3], node: usize| worlds[node].matrix3 * rig.rest[node].matrix3.inverse();
    let sum: DMat3 = rig.moments.iter().map(|worlds| turn_of(worlds, parent).inverse() * turn_of(worlds, node)).sum();
    if sum.is_finite() && sum.determinant() > 0.0 { nearest_rotation(sum) } else { DQuat::IDENTITY }
}

/// A clip may give a bone another length than it has at rest. Only the hips travel, and what is above them.
fn usual_offset(rig: &RestingRig, parent: usize, node: usize) -> DVec3 {
    let offset = |worlds: &[DAffine3]| worlds[parent].inverse().transform_point3(worlds[node].translation);
    let is_in_body = rig.body.hips().is_some_and(|hips| rig.rig.subtree(hips).contains(&parent));
    let offset = if is_in_body && rig.rig.nodes()[node].has_free_position() {
        rig.moments.iter().map(|worlds| offset(worlds)).sum::<DVec3>() / rig.moments.len() as f64
    } else {
        offset(&rig.rest)
    };
    if offset.is_finite() { offset } else { DVec3::ZERO }
}

fn arm(rig: &Rig, worlds: &[DAffine3], side: Side, chest: usize) -> Option<Arm> {
    /// Of a forearm whose end is not known, beside its upper arm.
    const USUAL_FOREARM: f64 = 0.92;
    let bone = |part: BodyPart| rig.body().bone(side, part);
    let place = |node: usize| Some(worlds[node].translation).filter(|place| place.length() < FARTHEST_JOINT);
    let (upper, lower) = (bone(BodyPart::UpperArm)?, bone(BodyPart::Forearm)?);
    let (shoulder, elbow) = (place(upper)?, place(lower)?);
    if shoulder.distance(elbow) < SHORTEST_BONE {
        return None;
    }
    let end = bone(BodyPart::Hand).or(rig.children(lower).next()).and_then(place);
    let wrist =
        end.filter(|end| end.distance(elbow) > SHORTEST_BONE).unwrap_or(elbow + (elbow - shoulder) * USUAL_FOREARM);
    let fingers = [0, 1, 2, 3, 4].map(|finger| {
        let joints: Vec<usize> = (0..).map_while(|joint| bone(BodyPart::Finger { finger, joint })).collect();
        let end = joints.last().and_then(|&last| rig.children(last).next()).and_then(place);
        (joints, end)
    });
    let (clavicle, hand) = (bone(BodyPart::Clavicle).unwrap_or(chest), bone(BodyPart::Hand).unwrap_or(lower));
    Some(Arm { clavicle, upper, lower, hand, wrist, fingers })
}

fn leg(rig: &Rig, worlds: &[DAffine3], side: Side) -> Option<Leg> {
    let [thigh, shin, foot] = BodyPart::LEG.map(|part| rig.body().bone(side, part));
    let lowest = rig
        .subtree(foot?)
        .skip(1)
        .map(|node| worlds[node].translation.y)
        .filter(|y| y.abs() < FARTHEST_JOINT)
        .reduce(f64::min);
    Some(Leg { thigh: thigh?, shin: shin?, foot: foot?, toes: rig.body().bone(side, BodyPart::Toes), lowest })
}
