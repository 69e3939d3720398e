//! How much each goal counts. An error of one radian in a limb's direction counts as 1, and lengths are in legs.

pub const LIMB: f64 = 1.0;
/// The axis of a knee or an elbow, which decides the twist of a straight limb.
pub const HINGE: f64 = 0.15;
pub const TRUNK: f64 = 1.8;
/// The lines across the hips and the shoulders.
pub const ACROSS: f64 = 1.3;
pub const PELVIS: f64 = 0.3;
pub const FOOT_TURN: f64 = 0.6;
pub const HAND_TURN: f64 = 0.08;
pub const HEAD_TURN: f64 = 0.2;

/// The middle of the hips, along the floor and in height.
pub const TRAVEL: f64 = 1.0;
pub const HEIGHT: f64 = 0.7;
/// A point of a sole that is planted, and one of a foot that is in the air.
pub const PLANTED: f64 = 25.0;
pub const IN_AIR: f64 = 0.7;
pub const ON_FLOOR: f64 = 20.0;
pub const UNDER_FLOOR: f64 = 30.0;
pub const OVERLAP: f64 = 20.0;

/// Each joint's distance from its rest, and its change in a second.
pub const REST: f64 = 0.04;
pub const SPEED: f64 = 0.003;
/// An arm that has jammed is taken to a better pose.
pub const ESCAPE: f64 = 3.0;
