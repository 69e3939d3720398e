//! A camera in front of a picture: the projection, from the world to pixels and back.

use glam::{DMat4, DVec2, DVec3, DVec4, dvec2};

use super::{Bounds, Camera, Ray, from_rows};

/// The clipping planes lie this many of the scene's radii before and behind its centre.
const DEPTH_IN_RADII: f64 = 1.25;
/// But at least this share of the camera's distance, so that a scene of one point has a depth.
const LEAST_DEPTH: f64 = 0.05;
/// In perspective, the near plane is at least this share of the camera's distance away, to keep depths precise.
const CLOSEST_NEAR_PLANE: f64 = 0.005;
/// Far over near, where a fixed far plane is in front of the whole scene.
const FALLBACK_DEPTH_RATIO: f64 = 100.0;

/// All that decides where a point of the world lands in a picture. [`Camera::view`] makes one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct View {
    /// Its own clipping planes are not read: `near` and `far` are those in use.
    pub camera: Camera,
    /// The picture's width and height, in pixels.
    pub size: DVec2,
    /// The distance to the near clipping plane, in metres. It can be negative only in an orthographic view.
    pub near: f64,
    /// The distance to the far clipping plane, in metres.
    pub far: f64,
}

impl Camera {
    /// The camera in front of a picture of `size` pixels, with clipping planes that hold `scene`.
    pub fn view(&self, size: DVec2, scene: Bounds) -> View {
        let centre_depth = self.view_from_world().transform_point3(scene.centre()).z;
        let half_depth = (DEPTH_IN_RADII * scene.radius()).max(LEAST_DEPTH * self.distance);
        let closest = if self.orthographic { f64::NEG_INFINITY } else { CLOSEST_NEAR_PLANE * self.distance };
        let mut near = self.near.unwrap_or((centre_depth - half_depth).max(closest));
        let mut far = self.far.unwrap_or(centre_depth + half_depth);
        // Where the planes cross, one that the user has not fixed gives way.
        if far <= near {
            if self.near.is_none() && self.far.is_some() {
                near = far / FALLBACK_DEPTH_RATIO;
            } else {
                far = near + 2.0 * half_depth;
            }
        }
        View { camera: *self, size, near, far }
    }
}

impl View {
    /// P, which turns the frustum into a box: y' = n·y/z, the near plane stays put, and the far plane keeps its z.
    pub fn box_from_frustum(&self) -> DMat4 {
        let (n, f) = (self.near, self.far);
        from_rows([[n, 0.0, 0.0, 0.0], [0.0, n, 0.0, 0.0], [0.0, 0.0, n + f, -f * n], [0.0, 0.0, 1.0, 0.0]])
    }

    /// Half the width and height, in metres, of the box that [`canonical_from_box`](Self::canonical_from_box) takes in.
    pub fn half_box(&self) -> DVec2 {
        let depth = if self.camera.orthographic { self.camera.distance } else { self.near };
        depth * self.camera.tan_half_fov() * dvec2(self.size.x / self.size.y, 1.0)
    }

    /// B, which maps the box to the canonical volume: x and y in −1..1, near at depth 1 and far at 0.
    pub fn canonical_from_box(&self) -> DMat4 {
        let half = self.half_box();
        let length = self.far - self.near;
        from_rows([
            [1.0 / half.x, 0.0, 0.0, 0.0],
            [0.0, 1.0 / half.y, 0.0, 0.0],
            [0.0, 0.0, -1.0 / length, self.far / length],
            [0.0, 0.0, 0.0, 1.0],
        ])
    }

    /// The projection matrix: B · P in perspective, and B alone in orthographic.
    pub fn clip_from_view(&self) -> DMat4 {
        let b = self.canonical_from_box();
        if self.camera.orthographic { b } else { b * self.box_from_frustum() }
    }

    /// The projection matrix times the view matrix.
    pub fn clip_from_world(&self) -> DMat4 {
        self.clip_from_view() * self.camera.view_from_world()
    }

    /// The pixel of a point in normalised device coordinates. Pixel (0, 0) is the picture's top left corner.
    pub fn pixel_from_ndc(&self, ndc: DVec3) -> DVec2 {
        dvec2(1.0 + ndc.x, 1.0 - ndc.y) / 2.0 * self.size
    }

    /// The pixel of a point in clip space, unless it is behind the camera.
    pub fn pixel_from_clip(&self, clip: DVec4) -> Option<DVec2> {
        if clip.w > 0.0 { Some(self.pixel_from_ndc(clip.truncate() / clip.w)) } else { None }
    }

    /// The pixel of a point in the world, unless it is behind the camera. It may be outside the picture.
    pub fn pixel(&self, point: DVec3) -> Option<DVec2> {
        self.pixel_from_clip(self.clip_from_world() * point.extend(1.0))
    }

    /// The length in metres that one pixel covers at a point in the world.
    pub fn pixel_size(&self, point: DVec3) -> f64 {
        let camera = &self.camera;
        let [_, _, ahead] = camera.basis();
        let depth = if camera.orthographic { camera.distance } else { ahead.dot(point - camera.position()) };
        2.0 * depth * camera.tan_half_fov() / self.size.y
    }

    /// The points of the world that `pixel` shows, from the near plane on. Its direction has length 1.
    pub fn ray(&self, pixel: DVec2) -> Ray {
        let [side, up, ahead] = self.camera.basis();
        let on_near_plane = (2.0 * pixel / self.size - 1.0) * self.half_box();
        let to_near_plane = side * on_near_plane.x - up * on_near_plane.y + ahead * self.near;
        let direction = if self.camera.orthographic { ahead } else { to_near_plane.normalize() };
        Ray { origin: self.camera.position() + to_near_plane, direction }
    }
}
