//! The mass of a link, and how it is spread.

use glam::{DAffine3, DMat3, DVec3};
use parry3d_f64::math::{Matrix, SymmetricEigen};
use serde::{Deserialize, Serialize};

/// Files round their moments, so the largest may pass the sum of the others by this share of itself.
const ROUNDING: f64 = 1e-3;

/// The mass of a node, in kilograms and metres.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Inertia {
    /// In kilograms.
    pub mass: f64,
    /// The centre of mass, in the node's frame.
    pub centre: DVec3,
    /// About that centre, along the node's axes.
    pub tensor: DMat3,
}

impl Inertia {
    /// With its centre at the origin, from the entries xx, yy, zz, xy, xz and yz.
    pub(crate) fn new(mass: f64, [xx, yy, zz, xy, xz, yz]: [f64; 6]) -> Self {
        Self { mass, centre: DVec3::ZERO, tensor: DMat3::from_cols_array(&[xx, xy, xz, xy, yy, yz, xz, yz, zz]) }
    }

    /// After a rigid motion.
    pub(crate) fn moved(self, motion: DAffine3) -> Self {
        let tensor = motion.matrix3 * self.tensor * motion.matrix3.transpose();
        Self { centre: motion.transform_point3(self.centre), tensor, ..self }
    }

    pub(crate) fn scaled(self, factor: f64) -> Self {
        Self { mass: self.mass * factor, tensor: self.tensor * factor, ..self }
    }

    /// Of several parts of one body. Nothing if they weigh nothing.
    pub(crate) fn sum(parts: &[Self]) -> Option<Self> {
        let mass: f64 = parts.iter().map(|part| part.mass).sum();
        let centre = parts.iter().map(|part| part.centre * part.mass).sum::<DVec3>() / mass;
        let mut tensor = DMat3::ZERO;
        for part in parts {
            // The parallel axis theorem.
            let arm = part.centre - centre;
            let outer = DMat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z);
            tensor += part.tensor + (DMat3::IDENTITY * arm.length_squared() - outer) * part.mass;
        }
        if mass > 0.0 && tensor.is_finite() { Some(Self { mass, centre, tensor }) } else { None }
    }

    /// The principal moments from least to greatest, and their axes as columns.
    pub fn principal(&self) -> (DVec3, DMat3) {
        let size = self.tensor.to_cols_array().iter().fold(f64::MIN_POSITIVE, |size, entry| entry.abs().max(size));
        let eigen = SymmetricEigen::new(Matrix::from_cols_array(&(self.tensor / size).to_cols_array()));
        let axes = DMat3::from_cols_array(&eigen.eigenvectors.to_cols_array());
        (DVec3::from(eigen.eigenvalues.to_array()) * size, if axes.is_finite() { axes } else { DMat3::IDENTITY })
    }

    /// By how many kg·m² its moments are past those of any real body, if they are. None of those is negative, or
    /// greater than the other two together.
    pub fn excess(&self) -> Option<f64> {
        let (moments, _) = self.principal();
        let excess = 2.0 * moments.max_element() - moments.element_sum();
        if self.mass < 0.0 {
            return Some(moments.abs().max_element());
        }
        if excess > ROUNDING * moments.abs().max_element() { Some(excess) } else { None }
    }

    /// The solid box that has this inertia, as the matrix that takes the corners at ±1 to its own.
    pub fn equivalent_box(&self) -> DAffine3 {
        let (moments, axes) = self.principal();
        let half_sides = (1.5 * (moments.element_sum() - 2.0 * moments) / self.mass).max(DVec3::ZERO).map(f64::sqrt);
        DAffine3::from_mat3_translation(axes * DMat3::from_diagonal(half_sides), self.centre)
    }
}
