//! Axis-aligned boxes.

use glam::{BVec3, DAffine3, DVec3};

/// An axis-aligned box. It is empty if `min` is above `max` on any axis.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bounds {
    /// The corner with the least coordinates.
    pub min: DVec3,
    /// The corner with the greatest coordinates.
    pub max: DVec3,
}

impl Bounds {
    /// Holds no point, so its union with any box is that box.
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    /// The box that reaches `half_size` from `centre` each way.
    pub fn around(centre: DVec3, half_size: DVec3) -> Self {
        Self { min: centre - half_size, max: centre + half_size }
    }

    /// The smallest box that holds `points`. It is empty if there are none.
    pub fn of(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    /// The smallest box that holds both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Whether it holds no point. A box around a single point is not empty, and one with a NaN is.
    pub fn is_empty(&self) -> bool {
        !self.min.cmple(self.max).all()
    }

    /// Halfway between the corners. It is NaN for [`EMPTY`](Self::EMPTY).
    pub fn centre(&self) -> DVec3 {
        (self.min + self.max) / 2.0
    }

    /// The length of each side, which is never negative.
    pub fn size(&self) -> DVec3 {
        (self.max - self.min).max(DVec3::ZERO)
    }

    /// The radius of the sphere through the corners.
    pub fn radius(&self) -> f64 {
        self.size().length() / 2.0
    }

    /// The same box, moved by `offset`.
    pub fn shifted(self, offset: DVec3) -> Self {
        Self { min: self.min + offset, max: self.max + offset }
    }

    /// The box with each face moved outward by `margin`.
    pub fn padded(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Bits 0, 1 and 2 of a corner's index are set where it is at the greatest x, y and z.
    pub fn corners(&self) -> [DVec3; 8] {
        std::array::from_fn(|i| DVec3::select(BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0), self.max, self.min))
    }

    /// The box around this one's corners after `matrix`. This one must not be empty.
    pub fn transformed(&self, matrix: DAffine3) -> Self {
        Self::of(self.corners().map(|corner| matrix.transform_point3(corner)))
    }
}
