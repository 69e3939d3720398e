//! The roll of a bone about itself, which positions show only where the next bone bends away from it.
//!
//! A frame is carried along the bone from one moment to the next with no roll, so nothing is singular. Each moment
//! then asks for some angle in that frame, more or less firmly, and the angles are smoothed by those weights.

use glam::{DQuat, DVec2, DVec3, Quat, dvec2};

use super::Points;
use super::rotations::{Aim, Span};
use crate::math::{Link, nearest_turn, smooth};

/// The weight of what is followed at once. Something of weight 1 is followed within the second number of seconds.
pub const FIRM: f64 = 1000.0;
const SETTLING_SECONDS: f64 = 0.25;
/// The sines of the bend at which an elbow or a knee starts to tell its twist, and over which it becomes firm.
const LEAST_BEND: f64 = 0.12;
const BEND_TO_FIRM: f64 = 0.4;
/// A small bend the wrong way is an overstretched limb, and no half turn. Such a one must be larger by this sine.
const OVERSTRETCH: f64 = 0.33;
/// So that a bone with no evidence at all still has one answer.
const LEAST_WEIGHT: f64 = 1e-3;

/// A direction in the figure that turns with the bone.
pub struct Cue {
    pub span: Span,
    pub at_rest: DVec3,
    pub weight: f64,
    /// Whether it is the next bone of a limb, which says nothing while the limb is straight.
    pub is_bend: bool,
}

/// The bone's rotation on each frame. `parents` are those of the node above.
pub fn aim(rule: &Aim, points: &Points, parents: &[Quat], fps: f64) -> Vec<Quat> {
    let across = rule.along.any_orthonormal_vector();
    // A vector's part that is square to the bone, as a complex number.
    let in_plane = |vector: DVec3| dvec2(vector.dot(across), vector.dot(rule.along.cross(across)));

    let mut carried = parents[0].as_dquat();
    let mut frames = Vec::with_capacity(parents.len());
    let mut degrees: Vec<f64> = Vec::with_capacity(parents.len());
    let mut weights = Vec::with_capacity(parents.len());
    for (frame, parent) in parents.iter().enumerate() {
        let parent = parent.as_dquat().normalize();
        let before = (carried * rule.along).normalize();
        let direction = rule.bone.on(points, frame).normalize_or(before);
        carried = (DQuat::from_rotation_arc(before, direction) * carried).normalize();

        // The shortest swing from the parent has no twist. It means less as the bone folds back on itself.
        let swung = DQuat::from_rotation_arc(parent * rule.along, direction) * parent;
        let untwisted = in_plane(carried.inverse() * swung * across);
        let mut wanted = untwisted * rule.stiffness * (0.5 + 0.5 * direction.dot(parent * rule.along)).powi(2);
        for cue in &rule.cues {
            let now = in_plane(carried.inverse() * cue.span.on(points, frame).normalize_or_zero());
            let at_rest = in_plane(cue.at_rest).normalize_or_zero();
            let turn = now.rotate(dvec2(at_rest.x, -at_rest.y));
            wanted += turn * cue.weight * if cue.is_bend { firmness(turn, untwisted) } else { 1.0 };
        }
        degrees.push(nearest_turn(wanted.to_angle().to_degrees(), degrees.last().copied().unwrap_or(0.0)));
        weights.push(wanted.length() + LEAST_WEIGHT);
        frames.push(carried);
    }
    smooth(&mut degrees, &weights, |_| Link::even(SETTLING_SECONDS * fps));
    let rolled = |(frame, degrees): (DQuat, f64)| frame * DQuat::from_axis_angle(rule.along, degrees.to_radians());
    frames.into_iter().zip(degrees).map(rolled).map(DQuat::as_quat).collect()
}

/// From 0 to 1. The length of `turn` is the sine of the bend.
fn firmness(turn: DVec2, untwisted: DVec2) -> f64 {
    let backwardness = (-turn.normalize_or_zero().dot(untwisted)).max(0.0);
    ((turn.length() - LEAST_BEND - OVERSTRETCH * backwardness) / BEND_TO_FIRM).clamp(0.0, 1.0).powi(2)
}
