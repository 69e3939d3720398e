//! Rays, and where they meet planes, boxes and triangles.

use glam::{DAffine3, DVec3};

use super::Bounds;

/// The points `origin + t · direction`.
#[derive(Debug, Clone, Copy)]
pub struct Ray {
    /// The point at t = 0.
    pub origin: DVec3,
    /// It may have any length but 0.
    pub direction: DVec3,
}

impl Ray {
    /// The point that is `t` directions from the origin.
    pub fn at(&self, t: f64) -> DVec3 {
        self.origin + t * self.direction
    }

    /// The same ray in another frame. Each point keeps its t, so hits in different frames can be compared.
    pub fn transformed(&self, matrix: DAffine3) -> Self {
        Self { origin: matrix.transform_point3(self.origin), direction: matrix.transform_vector3(self.direction) }
    }

    /// Where its line crosses the plane through `point`, even behind the origin. `None` if they are parallel.
    pub fn meets_plane(&self, point: DVec3, normal: DVec3) -> Option<DVec3> {
        let hit = self.at((point - self.origin).dot(normal) / self.direction.dot(normal));
        if hit.is_finite() { Some(hit) } else { None }
    }

    /// The t at which it enters the box, which is 0 if it starts inside, and the t at which it leaves.
    pub fn meets_box(&self, bounds: Bounds) -> Option<[f64; 2]> {
        let at_min = (bounds.min - self.origin) / self.direction;
        let at_max = (bounds.max - self.origin) / self.direction;
        let enters = at_min.min(at_max).max_element().max(0.0);
        let leaves = at_min.max(at_max).min_element();
        if enters <= leaves { Some([enters, leaves]) } else { None }
    }

    /// The t at which it hits either side of the triangle, and the barycentric weight there of each corner.
    pub fn meets_triangle(&self, [a, b, c]: [DVec3; 3]) -> Option<(f64, DVec3)> {
        // Cramer's rule on origin + t · direction = a + u · (b − a) + v · (c − a).
        let normal = (b - a).cross(c - a);
        let to_a = a - self.origin;
        let across = to_a.cross(self.direction);
        let determinant = self.direction.dot(normal);
        let u = across.dot(c - a) / determinant;
        let v = -across.dot(b - a) / determinant;
        let t = to_a.dot(normal) / determinant;
        let is_hit = u >= 0.0 && v >= 0.0 && u + v <= 1.0 && t >= 0.0;
        if is_hit { Some((t, DVec3::new(1.0 - u - v, u, v))) } else { None }
    }
}
