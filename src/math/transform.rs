//! The elementary transforms that every node's matrix is a product of.

use glam::{DAffine3, DMat3, DMat4, DQuat, DVec3};
use serde::{Deserialize, Serialize};

use super::{Axis, nearest_rotation, sin_cos_degrees, slerp};
use crate::words::number;

/// One affine map, kept in the form in which it was written so that it can be shown that way.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Transform {
    /// A move by this offset.
    Translate(DVec3),
    /// A right-handed rotation about the origin.
    Rotate {
        /// It must have length 1.
        axis: DVec3,
        /// Anticlockwise, seen from the tip of the axis.
        degrees: f64,
    },
    /// A factor for each of x, y and z.
    Scale(DVec3),
    /// A matrix with ones on its diagonal.
    Shear(DMat3),
    /// A mirror in the plane through the origin that has this unit normal.
    Reflect(DVec3),
    /// Any other affine map.
    Matrix(DAffine3),
}

impl Transform {
    /// A right-handed rotation about a coordinate axis.
    pub fn rotate(axis: Axis, degrees: f64) -> Self {
        Self::Rotate { axis: axis.vector(), degrees }
    }

    /// A unit quaternion as an axis and an angle, or `None` for the identity.
    pub fn turn(rotation: DQuat) -> Option<Self> {
        let rotation = if rotation.w < 0.0 { -rotation } else { rotation };
        let axis = rotation.xyz().try_normalize()?;
        let degrees = 2.0 * rotation.xyz().length().atan2(rotation.w).to_degrees();
        // A turn about −x reads better as a negative one about x.
        if Axis::of(-axis).is_some() {
            return Some(Self::Rotate { axis: -axis, degrees: -degrees });
        }
        Some(Self::Rotate { axis, degrees })
    }

    /// The map as a 3×4 matrix. Quarter turns about the coordinate axes are exact.
    pub fn affine(&self) -> DAffine3 {
        match *self {
            Self::Translate(offset) => DAffine3::from_translation(offset),
            Self::Rotate { axis, degrees } => {
                let (sin, cos) = sin_cos_degrees(degrees);
                // Rodrigues' formula.
                linear_map(|v| {
                    let along = axis * axis.dot(v);
                    along + (v - along) * cos + axis.cross(v) * sin
                })
            }
            Self::Scale(factors) => DAffine3::from_scale(factors),
            Self::Shear(matrix) => DAffine3::from_mat3(matrix),
            Self::Reflect(normal) => linear_map(|v| v - 2.0 * normal.dot(v) * normal),
            Self::Matrix(matrix) => matrix,
        }
    }

    /// The map as a 4×4 matrix, whose last row is 0, 0, 0, 1.
    pub fn matrix(&self) -> DMat4 {
        self.affine().into()
    }

    /// Whether it changes nothing, but for rounding: a turn of 0°, say.
    pub fn is_identity(&self) -> bool {
        const ROUNDING: f64 = 1e-12;
        self.affine().abs_diff_eq(DAffine3::IDENTITY, ROUNDING)
    }

    /// The transform a `share` of the way, from 0 to 1, from the identity to this one.
    pub fn partial(&self, share: f64) -> DAffine3 {
        let whole = self.affine();
        if share >= 1.0 {
            return whole;
        }
        if let Self::Rotate { axis, degrees } = *self {
            return Self::Rotate { axis, degrees: degrees * share }.affine();
        }
        // Blending a turn entry by entry would shrink it on the way, so it is taken out and blended as a rotation.
        let turn = match *self {
            Self::Matrix(matrix) if matrix.matrix3.determinant() > 0.0 => nearest_rotation(matrix.matrix3),
            _ => DQuat::IDENTITY,
        };
        let stretch = DMat3::from_quat(turn.inverse()) * whole.matrix3 * share + DMat3::IDENTITY * (1.0 - share);
        let turned = DMat3::from_quat(slerp(DQuat::IDENTITY, turn, share));
        DAffine3::from_mat3_translation(turned * stretch, whole.translation * share)
    }

    /// As it is written in a product, such as `T(1, 1, 0)` or `Rz(45°)`. With `radians`, the angle is in those.
    pub fn label(&self, radians: bool) -> String {
        match *self {
            Self::Translate(offset) => format!("T({})", vector_text(offset)),
            Self::Rotate { axis, degrees } if radians => {
                format!("R{}({})", direction_text(axis), number(degrees.to_radians(), 4))
            }
            Self::Rotate { axis, degrees } => format!("R{}({}°)", direction_text(axis), number(degrees, 2)),
            Self::Scale(factors) => format!("S({})", vector_text(factors)),
            Self::Shear(matrix) => format!("Shear({})", shear_text(matrix)),
            Self::Reflect(normal) => format!("Flip{}", direction_text(normal).to_uppercase()),
            Self::Matrix(_) => "Matrix".into(),
        }
    }
}

/// The matrix that takes each vector to its `image`.
fn linear_map(image: impl Fn(DVec3) -> DVec3) -> DAffine3 {
    DAffine3::from_cols(image(DVec3::X), image(DVec3::Y), image(DVec3::Z), DVec3::ZERO)
}

/// "1, 0.5, 0"
fn vector_text(vector: DVec3) -> String {
    /// An entry below this gets more decimals, so that a unit such as the inch, 0.0254, shows in full.
    const SMALL: f64 = 0.1;
    let decimals = |entry: f64| if entry.abs() < SMALL { 5 } else { 3 };
    vector.to_array().map(|entry| number(entry, decimals(entry))).join(", ")
}

/// "x", or "[0.6, 0.8, 0]"
fn direction_text(direction: DVec3) -> String {
    match Axis::of(direction) {
        Some(axis) => axis.name().into(),
        None => format!("[{}]", vector_text(direction)),
    }
}

/// The entries off the diagonal that are not 0, by row and column: "xy 0.5, zx 1".
fn shear_text(matrix: DMat3) -> String {
    let mut entries = Vec::new();
    for row in Axis::ALL {
        for column in Axis::ALL {
            let entry = matrix.col(column.index())[row.index()];
            if row != column && entry != 0.0 {
                entries.push(format!("{}{} {}", row.name(), column.name(), number(entry, 3)));
            }
        }
    }
    entries.join(", ")
}
