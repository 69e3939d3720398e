//! A rotation for every joint, from positions alone.
//!
//! A joint with several children takes the rotation that fits them best. One with a single child points its bone at
//! that child, and `twist` finds the roll about the bone. A joint with none turns with its parent, except
//! that an ankle keeps its foot level.

use glam::{DMat3, DQuat, DVec3, Quat};

use super::Points;
use super::twist::{Cue, FIRM, aim};
use crate::math::{Bounds, best_rotation};
use crate::rig::{BodyPart, Rig, Side};

/// A bone that is shorter than this share of the figure has no direction.
const SHORTEST_BONE: f64 = 2e-3;
/// Bones whose sine with one another is below this are in line, and fix no plane: about 12°.
const LEAST_SPREAD: f64 = 0.2;
/// A limb that is bent by more than this sine at rest folds that way, whichever way the figure faces.
const BENT_AT_REST: f64 = 0.35;
/// A foot points about where its knee does. That tells the twist of a straight leg, against 1 for no twist.
const WEIGHT_OF_FOOT: f64 = 12.0;

/// In degrees, either way.
const RANGE_OF_ANKLE: f64 = 35.0;

/// From halfway between two nodes to halfway between two others.
#[derive(Clone, Copy)]
pub struct Span {
    from: [usize; 2],
    to: [usize; 2],
}

impl Span {
    fn bone(from: usize, to: usize) -> Self {
        Self { from: [from; 2], to: [to; 2] }
    }

    fn leftward([left, right]: [usize; 2]) -> Self {
        Self::bone(right, left)
    }

    fn among(self, place: impl Fn(usize) -> DVec3) -> DVec3 {
        (place(self.to[0]) + place(self.to[1]) - place(self.from[0]) - place(self.from[1])) / 2.0
    }

    pub fn on(self, points: &Points, frame: usize) -> DVec3 {
        self.among(|node| points.at(frame, node))
    }
}

enum Rule {
    WithParent,
    /// With its parent, and then back toward level. This is the direction that is up.
    Level(DVec3),
    /// Each span comes with its vector at rest, whose length is its weight.
    Fit(Vec<(Span, DVec3)>),
    Aim(Aim),
}

pub struct Aim {
    pub bone: Span,
    /// Its direction at rest.
    pub along: DVec3,
    pub cues: Vec<Cue>,
    /// How much it counts that the bone should not twist against its parent.
    pub stiffness: f64,
}

pub struct Rules<'a> {
    rig: &'a Rig,
    rules: Vec<Rule>,
}

impl<'a> Rules<'a> {
    /// `rest` has each node's place where no node is turned.
    pub fn new(rig: &'a Rig, rest: Vec<DVec3>) -> Self {
        let shortest = SHORTEST_BONE * Bounds::of(rest.iter().copied()).size().max_element();
        let guide = Guide { rig, rest, shortest };
        Self { rig, rules: (0..rig.nodes().len()).map(|node| guide.rule(node)).collect() }
    }

    /// For each node, its rotation in the file's axes on each frame.
    pub fn solve(&self, points: &Points, fps: f64) -> Vec<Vec<Quat>> {
        let unturned = vec![Quat::IDENTITY; points.frames()];
        let mut rotations: Vec<Vec<Quat>> = Vec::new();
        for (node, rule) in self.rig.nodes().iter().zip(&self.rules) {
            let parents = node.parent.map_or(&unturned, |parent| &rotations[parent]);
            rotations.push(match rule {
                Rule::WithParent => parents.clone(),
                Rule::Level(up) => parents.iter().map(|&shin| levelled(shin.as_dquat(), *up).as_quat()).collect(),
                Rule::Fit(spans) => fit(spans, points, parents[0]),
                Rule::Aim(rule) => aim(rule, points, parents, fps),
            });
        }
        rotations
    }
}

/// A shin that lies flat, or points up, is off the floor, and its foot goes with it.
fn levelled(shin: DQuat, up: DVec3) -> DQuat {
    let (axis, tilt) = DQuat::from_rotation_arc(shin * up, up).to_axis_angle();
    let range = RANGE_OF_ANKLE.to_radians();
    DQuat::from_axis_angle(axis, tilt.min(range).min((3.0 * range - tilt).max(0.0))) * shin
}

/// A frame whose points fix no rotation keeps the one before.
fn fit(spans: &[(Span, DVec3)], points: &Points, mut rotation: Quat) -> Vec<Quat> {
    let mut rotations = Vec::with_capacity(points.frames());
    for frame in 0..points.frames() {
        let mut covariance = DMat3::ZERO;
        for &(span, at_rest) in spans {
            let now = span.on(points, frame).normalize_or_zero() * at_rest.length();
            covariance += DMat3::from_cols(now * at_rest.x, now * at_rest.y, now * at_rest.z);
        }
        rotation = best_rotation(covariance).map_or(rotation, DQuat::as_quat);
        rotations.push(rotation);
    }
    rotations
}

/// The rest pose, from which the rules are chosen.
struct Guide<'a> {
    rig: &'a Rig,
    rest: Vec<DVec3>,
    shortest: f64,
}

impl Guide<'_> {
    fn vector(&self, span: Span) -> DVec3 {
        span.among(|node| self.rest[node])
    }

    fn direction(&self, span: Span) -> DVec3 {
        self.vector(span).normalize_or_zero()
    }

    fn has_length(&self, span: Span) -> bool {
        self.vector(span).length() > self.shortest
    }

    fn rule(&self, node: usize) -> Rule {
        if let Some(spans) = self.trunk_spans(node)
            && self.are_spread(&spans)
        {
            return Rule::Fit(spans.map(|span| (span, self.direction(span))).into());
        }
        let bones = self.bones_from(node);
        if self.are_spread(&bones) && self.limb_below(node).is_none() {
            return Rule::Fit(bones.iter().map(|&span| (span, self.vector(span))).collect());
        }
        let longest = bones.into_iter().max_by(|&a, &b| self.vector(a).length().total_cmp(&self.vector(b).length()));
        let next_in_limb =
            self.limb_below(node).map(|next| Span::bone(node, next)).filter(|&bone| self.has_length(bone));
        let Some(bone) = next_in_limb.or(longest) else { return self.rule_of_last(node) };
        let (cues, stiffness) = self.cues(node, self.direction(bone));
        Rule::Aim(Aim { bone, along: self.direction(bone), cues, stiffness })
    }

    fn rule_of_last(&self, node: usize) -> Rule {
        let body = self.rig.body();
        if let Some((ankles, knees)) = body.bone_pair(BodyPart::Foot).zip(body.bone_pair(BodyPart::Shin))
            && ankles.contains(&node)
            && let Some(up) = self.vector(Span { from: ankles, to: knees }).try_normalize()
        {
            return Rule::Level(up);
        }
        Rule::WithParent
    }

    /// The next joint of a limb, where `node` starts one of its long bones. Any other child only serves a skin.
    fn limb_below(&self, node: usize) -> Option<usize> {
        let body = self.rig.body();
        let side = body.side(node)?;
        let mut pairs = BodyPart::ARM.windows(2).chain(BodyPart::LEG.windows(2));
        body.bone(side, pairs.find(|pair| body.bone(side, pair[0]) == Some(node))?[1])
    }

    /// To its children or, for a child that is in the same place, to that one's. All of a face is one piece.
    fn bones_from(&self, node: usize) -> Vec<Span> {
        /// Comparing them costs the square of this.
        const MOST_BONES: usize = 16;
        let is_head = self.rig.body().head() == Some(node);
        let mut bones = Vec::new();
        let mut next = node + 1;
        while next < self.rig.subtree(node).end.min(node + MOST_BONES * MOST_BONES) && bones.len() < MOST_BONES {
            let bone = Span::bone(node, next);
            if self.has_length(bone) {
                bones.push(bone);
            }
            next = if self.has_length(bone) && !is_head { self.rig.subtree(next).end } else { next + 1 };
        }
        bones
    }

    fn are_spread(&self, spans: &[Span]) -> bool {
        let is_apart = |a: Span, b: Span| self.direction(a).cross(self.direction(b)).length() > LEAST_SPREAD;
        spans.iter().any(|&a| spans.iter().any(|&b| is_apart(a, b)))
    }

    /// The left and the up of a person's hips or chest. Their children lie nearly in line, or move by themselves.
    fn trunk_spans(&self, node: usize) -> Option<[Span; 2]> {
        let body = self.rig.body();
        let (thighs, shoulders) = (body.bone_pair(BodyPart::Thigh)?, body.bone_pair(BodyPart::UpperArm)?);
        if body.hips() == Some(node) {
            let above = body.spine().iter().find(|&&above| self.has_length(Span::bone(node, above)));
            return Some([
                Span::leftward(thighs),
                Span { from: thighs, to: above.map_or(shoulders, |&above| [above; 2]) },
            ]);
        }
        if body.chest() != Some(node) {
            return None;
        }
        let clavicles = body.bone_pair(BodyPart::Clavicle);
        let leftward = clavicles.map(Span::leftward).filter(|&span| self.has_length(span));
        let to_neck = clavicles.and(body.neck().first()).map(|&neck| Span::bone(node, neck));
        let from_below = self.rig.lineage(node).map(|below| Span::bone(below, node));
        let upward = to_neck.into_iter().chain(from_below).find(|&span| self.has_length(span))?;
        Some([leftward.unwrap_or(Span::leftward(shoulders)), upward])
    }

    /// What tells the twist of a person's bone, and its stiffness against those.
    fn cues(&self, node: usize, along: DVec3) -> (Vec<Cue>, f64) {
        let body = self.rig.body();
        let untwisted = (Vec::new(), FIRM);
        let (Some(thighs), Some(shoulders)) = (body.bone_pair(BodyPart::Thigh), body.bone_pair(BodyPart::UpperArm))
        else {
            return untwisted;
        };
        let steady = |span: Span, weight: f64| Cue { span, at_rest: self.direction(span), weight, is_bend: false };
        if let Some(index) = body.spine().iter().position(|&own| own == node) {
            let share = (index + 1) as f64 / body.spine().len() as f64;
            let by_hips = steady(Span::leftward(thighs), FIRM * (1.0 - share));
            return (vec![by_hips, steady(Span::leftward(shoulders), FIRM * share)], 1.0);
        }
        let forward =
            self.direction(Span::leftward(thighs)).cross(self.direction(Span { from: thighs, to: shoulders }));
        let Some(side) = body.side(node) else { return untwisted };
        let span = |from: BodyPart, to: BodyPart| Some(Span::bone(body.bone(side, from)?, body.bone(side, to)?));
        let bend = |span: Span, usual: DVec3| {
            let is_bent = self.direction(span).cross(along).length() > BENT_AT_REST;
            Cue { span, at_rest: if is_bent { self.direction(span) } else { usual }, weight: FIRM, is_bend: true }
        };
        if body.bone(side, BodyPart::UpperArm) == Some(node) {
            let elbow = span(BodyPart::Forearm, BodyPart::Hand).map(|forearm| bend(forearm, forward));
            return (elbow.into_iter().collect(), 1.0);
        }
        if body.bone(side, BodyPart::Thigh) == Some(node) {
            let knee = span(BodyPart::Shin, BodyPart::Foot).map(|shin| bend(shin, -forward));
            let foot = span(BodyPart::Foot, BodyPart::Toes).map(|foot| steady(foot, WEIGHT_OF_FOOT));
            return (knee.into_iter().chain(foot).collect(), 1.0);
        }
        if body.bone(side, BodyPart::Forearm) == Some(node) {
            // It takes half of the hand's roll, as its skin does.
            return (self.knuckles(side).map(|span| steady(span, FIRM)).into_iter().collect(), FIRM);
        }
        untwisted
    }

    /// From the little finger's to the index finger's.
    fn knuckles(&self, side: Side) -> Option<Span> {
        let [index, little] = [1, 4].map(|finger| self.rig.body().bone(side, BodyPart::Finger { finger, joint: 0 }));
        Some(Span::bone(little?, index?))
    }
}
