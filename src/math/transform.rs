//! The elementary transforms that every node's matrix is a product of.

use glam::{DAffine3, DMat3, DMat4, DVec3};

use super::sin_cos_degrees;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Axis {
    X,
    Y,
    Z,
}

impl Axis {
    pub const ALL: [Self; 3] = [Self::X, Self::Y, Self::Z];

    pub fn index(self) -> usize {
        self as usize
    }

    pub fn vector(self) -> DVec3 {
        DVec3::AXES[self.index()]
    }

    pub fn name(self) -> &'static str {
        ["x", "y", "z"][self.index()]
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|axis| axis.name().eq_ignore_ascii_case(name))
    }

    /// The axis that `vector` is exactly, if any.
    pub fn of(vector: DVec3) -> Option<Self> {
        Self::ALL.into_iter().find(|axis| axis.vector() == vector)
    }
}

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
}

fn linear_map(image: impl Fn(DVec3) -> DVec3) -> DAffine3 {
    DAffine3::from_cols(image(DVec3::X), image(DVec3::Y), image(DVec3::Z), DVec3::ZERO)
}
