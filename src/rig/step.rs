//! The steps whose product is a node's local matrix.

use std::ops::Range;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::AngleUnit;
use crate::math::{EulerOrder, Transform};

/// One factor of a node's local matrix.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Step {
    /// The same in every pose.
    Fixed(Transform),
    /// It depends on some joints.
    Driven(Drive),
}

/// A step that reads the pose.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Drive {
    /// A rotation by one joint.
    Hinge {
        /// The index of the angle.
        joint: usize,
        /// A unit vector. The turn is anticlockwise seen from its tip.
        axis: DVec3,
    },
    /// A translation by one joint.
    Slide {
        /// The index of the distance.
        joint: usize,
        /// A unit vector.
        axis: DVec3,
    },
    /// A rotation by three Euler angles.
    Ball {
        /// The index of the x angle. The y and z angles come next, whatever the order.
        first: usize,
        /// Of the three rotations, from left to right.
        order: EulerOrder,
    },
    /// A translation by three joints.
    Position {
        /// The index of the x coordinate. The y and z come next.
        first: usize,
    },
    /// A scale, or its inverse. One that reads another node's joints corrects what is inherited from that node.
    Stretch {
        /// The index of the x factor. The y and z come next.
        first: usize,
        /// True to divide by the factors.
        inverse: bool,
    },
}

impl Drive {
    /// The indices of the joints that it reads.
    pub fn joints(&self) -> Range<usize> {
        match *self {
            Self::Hinge { joint, .. } | Self::Slide { joint, .. } => joint..joint + 1,
            Self::Ball { first, .. } | Self::Position { first } | Self::Stretch { first, .. } => first..first + 3,
        }
    }

    /// True for a hinge or a ball.
    pub fn is_turn(&self) -> bool {
        matches!(self, Self::Hinge { .. } | Self::Ball { .. })
    }

    pub(super) fn first_joint(&self) -> usize {
        match *self {
            Self::Hinge { joint, .. } | Self::Slide { joint, .. } => joint,
            Self::Ball { first, .. } | Self::Position { first } | Self::Stretch { first, .. } => first,
        }
    }

    /// The factors of a stretch. A zero scale cannot be undone, so it stays zero.
    pub(crate) fn stretch_factors(pose: &[f64], first: usize, inverse: bool) -> DVec3 {
        DVec3::from_slice(&pose[first..]).map(|factor| if inverse && factor != 0.0 { factor.recip() } else { factor })
    }
}

impl Step {
    /// Nothing if it reads the pose.
    pub fn fixed(&self) -> Option<&Transform> {
        match self {
            Self::Fixed(transform) => Some(transform),
            Self::Driven(_) => None,
        }
    }

    /// The same step in a rig where its joints are `offset` further on.
    pub(crate) fn with_joint_offset(mut self, offset: usize) -> Self {
        if let Self::Driven(drive) = &mut self {
            match drive {
                Drive::Hinge { joint, .. } | Drive::Slide { joint, .. } => *joint += offset,
                Drive::Ball { first, .. } | Drive::Position { first } | Drive::Stretch { first, .. } => {
                    *first += offset
                }
            }
        }
        self
    }

    /// Nothing if it is the same in every pose.
    pub fn drive(&self) -> Option<&Drive> {
        match self {
            Self::Fixed(_) => None,
            Self::Driven(drive) => Some(drive),
        }
    }

    pub(super) fn is_finite(&self) -> bool {
        match self {
            Self::Fixed(transform) => transform.affine().is_finite(),
            Self::Driven(Drive::Hinge { axis, .. } | Drive::Slide { axis, .. }) => axis.is_finite(),
            Self::Driven(_) => true,
        }
    }

    /// Calls `visit` with each transform of this step in `pose`, left to right, and the joints behind it.
    pub fn resolve(&self, pose: &[f64], unit: AngleUnit, mut visit: impl FnMut(Transform, Range<usize>)) {
        let drive = match *self {
            Self::Fixed(transform) => {
                visit(transform, 0..0);
                return;
            }
            Self::Driven(drive) => drive,
        };
        match drive {
            Drive::Hinge { joint, axis } => {
                visit(Transform::Rotate { axis, degrees: unit.to_degrees(pose[joint]) }, drive.joints());
            }
            Drive::Slide { joint, axis } => visit(Transform::Translate(axis * pose[joint]), drive.joints()),
            Drive::Position { first } => visit(Transform::Translate(DVec3::from_slice(&pose[first..])), drive.joints()),
            Drive::Stretch { first, inverse } => {
                visit(Transform::Scale(Drive::stretch_factors(pose, first, inverse)), drive.joints())
            }
            Drive::Ball { first, order } => {
                for axis in order.axes() {
                    let joint = first + axis.index();
                    visit(Transform::rotate(axis, unit.to_degrees(pose[joint])), joint..joint + 1);
                }
            }
        }
    }
}
