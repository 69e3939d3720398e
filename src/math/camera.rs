//! The orbit camera, and the view and projection matrices that follow from it.

use glam::{DMat4, DVec2, DVec3, DVec4, dvec2, dvec3};

use super::{Axis, Bounds, Transform, from_rows, nearest_turn, sin_cos_degrees};

/// A camera on a sphere around its target, in a right-handed world with Z up. Angles are in degrees.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Camera {
    pub target: DVec3,
    /// In the XY plane, from +X.
    pub theta: f64,
    /// From +Z.
    pub phi: f64,
    pub distance: f64,
    /// The vertical field of view.
    pub fov: f64,
    pub orthographic: bool,
    /// Fixed clipping planes. Where they are `None`, they follow the scene.
    pub near: Option<f64>,
    pub far: Option<f64>,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            target: DVec3::ZERO,
            theta: -60.0,
            phi: 76.0,
            distance: 4.0,
            fov: 35.0,
            orthographic: false,
            near: None,
            far: None,
        }
    }
}

impl Camera {
    /// C = T + U·(cos θ sin φ, sin θ sin φ, cos φ)
    pub fn position(&self) -> DVec3 {
        let (sin_theta, cos_theta) = sin_cos_degrees(self.theta);
        let (sin_phi, cos_phi) = sin_cos_degrees(self.phi);
        self.target + self.distance * dvec3(cos_theta * sin_phi, sin_theta * sin_phi, cos_phi)
    }

    /// The view matrix's factors, left to right: FlipX · Rx(φ − 180°) · Rz(90° − θ) · Translate(−C).
    pub fn view_transforms(&self) -> [Transform; 4] {
        [
            Transform::Reflect(DVec3::X),
            Transform::rotate(Axis::X, self.phi - 180.0),
            Transform::rotate(Axis::Z, 90.0 - self.theta),
            Transform::Translate(-self.position()),
        ]
    }

    /// View space has x to the right, y up and z ahead.
    pub fn view_from_world(&self) -> DMat4 {
        self.view_transforms().iter().map(Transform::matrix).product()
    }

    /// The side, up and look vectors in the world.
    pub fn basis(&self) -> [DVec3; 3] {
        let view = self.view_from_world();
        [0, 1, 2].map(|row| view.row(row).truncate())
    }

    pub fn tan_half_fov(&self) -> f64 {
        (self.fov / 2.0).to_radians().tan()
    }

    pub fn orbit(&mut self, theta: f64, phi: f64) {
        self.theta = nearest_turn(self.theta + theta, 0.0);
        self.phi = (self.phi + phi).clamp(0.0, 180.0);
    }

    /// Moves the target so that it follows a drag, given in picture heights with y down.
    pub fn pan(&mut self, drag: DVec2) {
        let [side, up, _] = self.basis();
        self.target += (up * drag.y - side * drag.x) * 2.0 * self.distance * self.tan_half_fov();
    }

    /// The camera in front of a picture of `size` pixels, with clipping planes that hold `scene`.
    pub fn view(&self, size: DVec2, scene: Bounds) -> View {
        let depth = self.view_from_world().transform_point3(scene.centre()).z;
        let reach = (1.25 * scene.radius()).max(0.05 * self.distance);
        let closest = if self.orthographic { f64::NEG_INFINITY } else { 0.005 * self.distance };
        let mut near = self.near.unwrap_or((depth - reach).max(closest));
        let mut far = self.far.unwrap_or(depth + reach);
        if far <= near {
            if self.near.is_none() && self.far.is_some() { near = far / 100.0 } else { far = near + 2.0 * reach }
        }
        View { camera: *self, size, near, far }
    }
}

/// All that decides where a point of the world lands in a picture.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct View {
    pub camera: Camera,
    pub size: DVec2,
    pub near: f64,
    pub far: f64,
}

impl View {
    /// P turns the frustum into a box: y' = n·y/z, the near plane stays put, and the far plane keeps its z.
    pub fn box_from_frustum(&self) -> DMat4 {
        let (n, f) = (self.near, self.far);
        from_rows([[n, 0.0, 0.0, 0.0], [0.0, n, 0.0, 0.0], [0.0, 0.0, n + f, -f * n], [0.0, 0.0, 1.0, 0.0]])
    }

    /// Half the width and height of the box that B takes in.
    pub fn half_box(&self) -> DVec2 {
        let depth = if self.camera.orthographic { self.camera.distance } else { self.near };
        depth * self.camera.tan_half_fov() * dvec2(self.size.x / self.size.y, 1.0)
    }

    /// B maps the box to the canonical volume: x and y in −1..1, near at depth 1 and far at 0.
    pub fn canonical_from_box(&self) -> DMat4 {
        let (half, length) = (self.half_box(), self.far - self.near);
        from_rows([
            [1.0 / half.x, 0.0, 0.0, 0.0],
            [0.0, 1.0 / half.y, 0.0, 0.0],
            [0.0, 0.0, -1.0 / length, self.far / length],
            [0.0, 0.0, 0.0, 1.0],
        ])
    }

    /// B · P in perspective, and B alone in orthographic.
    pub fn clip_from_view(&self) -> DMat4 {
        let b = self.canonical_from_box();
        if self.camera.orthographic { b } else { b * self.box_from_frustum() }
    }

    pub fn clip_from_world(&self) -> DMat4 {
        self.clip_from_view() * self.camera.view_from_world()
    }

    /// Pixel (0, 0) is the picture's top left corner.
    pub fn pixel_from_ndc(&self, ndc: DVec3) -> DVec2 {
        dvec2(1.0 + ndc.x, 1.0 - ndc.y) / 2.0 * self.size
    }

    /// The pixel of a point in clip space, unless it is behind the camera.
    pub fn pixel_from_clip(&self, clip: DVec4) -> Option<DVec2> {
        (clip.w > 0.0).then(|| self.pixel_from_ndc(clip.truncate() / clip.w))
    }
}
