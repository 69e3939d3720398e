//! The orbit camera, and the view matrix that follows from it.

use glam::{DMat4, DVec2, DVec3, dvec3};

use super::{Axis, Transform, nearest_turn, sin_cos_degrees};

/// A camera on a sphere around its target, in a right-handed world with Z up. Lengths are in metres.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Camera {
    /// The point that it looks at.
    pub target: DVec3,
    /// Its direction from the target in the XY plane, in degrees from +X toward +Y.
    pub theta: f64,
    /// Its angle from +Z, in degrees: 0 looks straight down, and 180 straight up.
    pub phi: f64,
    /// From the target. It must be above 0.
    pub distance: f64,
    /// The vertical field of view, in degrees between 0 and 180.
    pub fov: f64,
    /// Whether it projects in parallel. Things at the target's distance keep the size that they have in perspective.
    pub orthographic: bool,
    /// The distance to the near clipping plane. With `None`, the plane follows the scene.
    pub near: Option<f64>,
    /// The distance to the far clipping plane. With `None`, the plane follows the scene.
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
    /// Where the camera is: C = target + distance · (cos θ sin φ, sin θ sin φ, cos φ).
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

    /// The view matrix. View space has x to the right, y up and z ahead.
    pub fn view_from_world(&self) -> DMat4 {
        self.view_transforms().iter().map(Transform::matrix).product()
    }

    /// The unit vectors in the world that point to the picture's right, to its top, and ahead.
    pub fn basis(&self) -> [DVec3; 3] {
        let view = self.view_from_world();
        [0, 1, 2].map(|row| view.row(row).truncate())
    }

    /// Half the picture's height at a distance of 1.
    pub fn tan_half_fov(&self) -> f64 {
        (self.fov / 2.0).to_radians().tan()
    }

    /// Adds to the two angles, in degrees. Theta wraps to within ±180, and phi stops at the poles.
    pub fn orbit(&mut self, theta: f64, phi: f64) {
        self.theta = nearest_turn(self.theta + theta, 0.0);
        self.phi = (self.phi + phi).clamp(0.0, 180.0);
    }

    /// Moves the target so that the scene follows a drag, given in picture heights with y down.
    pub fn pan(&mut self, drag: DVec2) {
        let [side, up, _] = self.basis();
        self.target += (up * drag.y - side * drag.x) * 2.0 * self.distance * self.tan_half_fov();
    }
}
