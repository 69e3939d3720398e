//! The steps whose product is a node's local matrix.

use std::ops::Range;

use glam::DVec3;

use super::AngleUnit;
use crate::math::{EulerOrder, Transform};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Step {
    Fixed(Transform),
    Driven(Drive),
}

/// A step that reads the pose. Where there is a `first`, it and the next two joints are x, y and z.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Drive {
    Hinge {
        joint: usize,
        axis: DVec3,
    },
    Slide {
        joint: usize,
        axis: DVec3,
    },
    Ball {
        first: usize,
        order: EulerOrder,
    },
    Position {
        first: usize,
    },
    /// A scale, or its inverse. One that reads another node's joints corrects what is inherited from that node.
    Stretch {
        first: usize,
        inverse: bool,
    },
}

impl Drive {
    pub fn joints(&self) -> Range<usize> {
        match *self {
            Self::Hinge { joint, .. } | Self::Slide { joint, .. } => joint..joint + 1,
            Self::Ball { first, .. } | Self::Position { first } | Self::Stretch { first, .. } => first..first + 3,
        }
    }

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
    pub fn stretch_factors(pose: &[f64], first: usize, inverse: bool) -> DVec3 {
        DVec3::from_slice(&pose[first..]).map(|factor| if inverse && factor != 0.0 { factor.recip() } else { factor })
    }
}

impl Step {
    pub fn fixed(&self) -> Option<&Transform> {
        match self {
            Self::Fixed(transform) => Some(transform),
            Self::Driven(_) => None,
        }
    }

    /// The same step in a rig where its joints are `offset` further on.
    pub fn with_joint_offset(mut self, offset: usize) -> Self {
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
