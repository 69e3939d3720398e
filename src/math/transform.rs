//! The elementary transforms that every node's matrix is a product of.

use glam::{DAffine3, DMat3, DMat4, DQuat, DVec3};

use super::{Axis, nearest_rotation, sin_cos_degrees, slerp};
use crate::words::number;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Transform {
    Translate(DVec3),
    /// A right-handed rotation about a unit vector.
    Rotate {
        axis: DVec3,
        degrees: f64,
    },
    Scale(DVec3),
    /// A matrix with ones on its diagonal.
    Shear(DMat3),
    /// A mirror in the plane with this unit normal.
    Reflect(DVec3),
    Matrix(DAffine3),
}

impl Transform {
    pub fn rotate(axis: Axis, degrees: f64) -> Self {
        Self::Rotate { axis: axis.vector(), degrees }
    }

    /// A unit quaternion as an axis and an angle, or nothing for the identity.
    pub fn turn(rotation: DQuat) -> Option<Self> {
        let rotation = if rotation.w < 0.0 { -rotation } else { rotation };
        let (axis, sine) = (rotation.xyz().try_normalize()?, rotation.xyz().length());
        let degrees = 2.0 * sine.atan2(rotation.w).to_degrees();
        // A turn about −x reads better as a negative one about x.
        Some(if Axis::of(-axis).is_some() {
            Self::Rotate { axis: -axis, degrees: -degrees }
        } else {
            Self::Rotate { axis, degrees }
        })
    }

    pub fn affine(&self) -> DAffine3 {
        match *self {
            Self::Translate(offset) => DAffine3::from_translation(offset),
            Self::Rotate { axis, degrees } => {
                let (sin, cos) = sin_cos_degrees(degrees);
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

    pub fn matrix(&self) -> DMat4 {
        self.affine().into()
    }

    /// The transform a `share` of the way from the identity to this one.
    pub fn partial(&self, share: f64) -> DAffine3 {
        let whole = self.affine();
        if share >= 1.0 {
            return whole;
        }
        let turn = match *self {
            Self::Rotate { axis, degrees } => return Self::Rotate { axis, degrees: degrees * share }.affine(),
            // Blending a turn entry by entry would shrink it on the way.
            Self::Matrix(matrix) if matrix.matrix3.determinant() > 0.0 => nearest_rotation(matrix.matrix3),
            _ => DQuat::IDENTITY,
        };
        let stretch = DMat3::from_quat(turn.inverse()) * whole.matrix3 * share + DMat3::IDENTITY * (1.0 - share);
        let turned = DMat3::from_quat(slerp(DQuat::IDENTITY, turn, share));
        DAffine3::from_mat3_translation(turned * stretch, whole.translation * share)
    }

    /// As it is written in a product, such as `T(1, 1, 0)` or `Rz(45°)`.
    pub fn label(&self, radians: bool) -> String {
        let list = |vector: DVec3| vector.to_array().map(|entry| number(entry, 3)).join(", ");
        let direction =
            |vector| Axis::of(vector).map_or_else(|| format!("[{}]", list(vector)), |axis| axis.name().into());
        match *self {
            Self::Translate(offset) => format!("T({})", list(offset)),
            Self::Rotate { axis, degrees } if radians => {
                format!("R{}({})", direction(axis), number(degrees.to_radians(), 4))
            }
            Self::Rotate { axis, degrees } => format!("R{}({}°)", direction(axis), number(degrees, 2)),
            Self::Scale(factors) => format!("S({})", list(factors)),
            Self::Shear(matrix) => {
                let pairs = Axis::ALL.into_iter().flat_map(|row| Axis::ALL.map(|column| (row, column)));
                let entries = pairs.map(|(row, column)| (row, column, matrix.col(column.index())[row.index()]));
                let entries = entries.filter(|&(row, column, entry)| row != column && entry != 0.0);
                let entries =
                    entries.map(|(row, column, entry)| format!("{}{} {}", row.name(), column.name(), number(entry, 3)));
                format!("Shear({})", entries.collect::<Vec<_>>().join(", "))
            }
            Self::Reflect(normal) => format!("Flip{}", direction(normal).to_uppercase()),
            Self::Matrix(_) => "Matrix".into(),
        }
    }
}

fn linear_map(image: impl Fn(DVec3) -> DVec3) -> DAffine3 {
    DAffine3::from_cols(image(DVec3::X), image(DVec3::Y), image(DVec3::Z), DVec3::ZERO)
}
