//! The points that one pixel shows.

use glam::{DAffine3, DVec2, DVec3};

use super::{Bounds, View};

/// The points `origin + t · direction`. An affine map keeps each point's t.
#[derive(Debug, Clone, Copy)]
pub struct Ray {
    pub origin: DVec3,
    pub direction: DVec3,
}

impl Ray {
    pub fn at(&self, t: f64) -> DVec3 {
        self.origin + t * self.direction
    }

    pub fn transformed(&self, matrix: DAffine3) -> Self {
        Self { origin: matrix.transform_point3(self.origin), direction: matrix.transform_vector3(self.direction) }
    }

    pub fn meets_plane(&self, point: DVec3, normal: DVec3) -> Option<DVec3> {
        Some(self.at((point - self.origin).dot(normal) / self.direction.dot(normal))).filter(|hit| hit.is_finite())
    }

    /// The t at which it enters and leaves the box.
    pub fn meets_box(&self, bounds: Bounds) -> Option<[f64; 2]> {
        let [a, b] = [bounds.min, bounds.max].map(|corner| (corner - self.origin) / self.direction);
        let (enters, leaves) = (a.min(b).max_element().max(0.0), a.max(b).min_element());
        (enters <= leaves).then_some([enters, leaves])
    }

    /// The t of the hit, from either side, and the weight there of each corner.
    pub fn meets_triangle(&self, [a, b, c]: [DVec3; 3]) -> Option<(f64, DVec3)> {
        let (normal, from) = ((b - a).cross(c - a), a - self.origin);
        let (across, facing) = (from.cross(self.direction), self.direction.dot(normal));
        let (u, v, t) = (across.dot(c - a) / facing, -across.dot(b - a) / facing, from.dot(normal) / facing);
        (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && t >= 0.0).then(|| (t, DVec3::new(1.0 - u - v, u, v)))
    }
}

impl View {
    /// In the world, from the near plane on.
    pub fn ray(&self, pixel: DVec2) -> Ray {
        let [side, up, look] = self.camera.basis();
        let across = (2.0 * pixel / self.size - 1.0) * self.half_box();
        let to_near = side * across.x - up * across.y + look * self.near;
        let direction = if self.camera.orthographic { look } else { to_near.normalize() };
        Ray { origin: self.camera.position() + to_near, direction }
    }

    pub fn pixel(&self, point: DVec3) -> Option<DVec2> {
        self.pixel_from_clip(self.clip_from_world() * point.extend(1.0))
    }

    /// The length that one pixel covers at `point`.
    pub fn pixel_size(&self, point: DVec3) -> f64 {
        let camera = &self.camera;
        let depth =
            if camera.orthographic { camera.distance } else { camera.basis()[2].dot(point - camera.position()) };
        2.0 * depth * camera.tan_half_fov() / self.size.y
    }
}
