//! Axis-aligned boxes.

use glam::{BVec3, DAffine3, DVec3};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    pub fn around(centre: DVec3, half_size: DVec3) -> Self {
        Self { min: centre - half_size, max: centre + half_size }
    }

    pub fn of(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn is_empty(&self) -> bool {
        !self.min.cmple(self.max).all()
    }

    pub fn centre(&self) -> DVec3 {
        (self.min + self.max) / 2.0
    }

    pub fn size(&self) -> DVec3 {
        (self.max - self.min).max(DVec3::ZERO)
    }

    /// The radius of the sphere through the corners.
    pub fn radius(&self) -> f64 {
        self.size().length() / 2.0
    }

    pub fn shifted(self, offset: DVec3) -> Self {
        Self { min: self.min + offset, max: self.max + offset }
    }

    pub fn padded(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn corners(&self) -> [DVec3; 8] {
        std::array::from_fn(|i| DVec3::select(BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0), self.max, self.min))
    }

    pub fn transformed(&self, matrix: DAffine3) -> Self {
        Self::of(self.corners().map(|corner| matrix.transform_point3(corner)))
    }
}
