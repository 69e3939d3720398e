//! Chooses a camera that holds the figure.

use glam::{DVec2, DVec3, dvec2};

use super::Environment;
use crate::math::{Bounds, Camera, nearest_turn};

/// The share of the picture that the figure spans.
pub(super) const FILL: f64 = 0.86;

/// The camera settings that the user gave. The rest are chosen.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Framing {
    pub theta: Option<f64>,
    pub phi: Option<f64>,
    pub distance: Option<f64>,
    pub target: Option<DVec3>,
    pub fov: Option<f64>,
    pub near: Option<f64>,
    pub far: Option<f64>,
    pub orthographic: bool,
}

impl Framing {
    /// Keeps the camera's direction and lens, and chooses its target and distance anew.
    pub fn keeping(camera: &Camera) -> Self {
        let Camera { theta, phi, fov, near, far, orthographic, .. } = *camera;
        Self { theta: Some(theta), phi: Some(phi), fov: Some(fov), near, far, orthographic, ..Self::default() }
    }

    /// A camera that shows all of `points` in a picture of `size`.
    pub fn camera(&self, setting: &Environment, points: &[DVec3], size: DVec2) -> Camera {
        let points: Vec<DVec3> = points.iter().copied().filter(|point| point.is_finite()).collect();
        let bounds = if points.is_empty() { Bounds::of([DVec3::ZERO]) } else { Bounds::of(points.iter().copied()) };
        let usual = Camera::default();
        let is_flat = bounds.size().z < 0.25 * bounds.size().max_element();
        let camera = Camera {
            target: self.target.unwrap_or(bounds.centre()),
            theta: self.theta.unwrap_or(nearest_turn(setting.front + 30.0, 0.0)),
            phi: self.phi.unwrap_or(if is_flat { 62.0 } else { usual.phi }),
            distance: setting.size,
            fov: self.fov.unwrap_or(usual.fov),
            orthographic: self.orthographic,
            near: self.near,
            far: self.far,
        };
        let mut camera = self.fit(camera, &points, size);
        // Centring a wide, flat scene takes the target under the floor, where zooming in would find nothing.
        let look = camera.basis()[2];
        let ahead = (bounds.centre().z - camera.target.z) / look.z;
        let is_astray = !(bounds.min.z..=bounds.max.z).contains(&camera.target.z) && self.target.is_none();
        if is_astray && ahead.abs() < 0.8 * camera.distance {
            camera.target += look * ahead;
            camera.distance += if camera.orthographic { 0.0 } else { ahead };
        }
        camera
    }

    /// Moves the camera's target and distance, unless they were given, until it shows all of `points`.
    pub fn fit(&self, mut camera: Camera, points: &[DVec3], size: DVec2) -> Camera {
        let fallback = 2.0 * camera.distance;
        let [side, up, look] = camera.basis();
        let slopes = FILL * camera.tan_half_fov() * dvec2(size.x / size.y, 1.0);
        // Perspective shifts the picture's middle away from the box's, so centring takes a few rounds.
        for round in 0..4 {
            let seen = |&point: &DVec3| {
                let offset = point - camera.target;
                (dvec2(side.dot(offset), up.dot(offset)), if camera.orthographic { 0.0 } else { look.dot(offset) })
            };
            let needed = points.iter().map(seen).map(|(across, depth)| (across.abs() / slopes).max_element() - depth);
            let needed = needed.fold(0.0, f64::max);
            let distance = if needed > 0.0 { needed } else { fallback };
            let on_target_plane = |(across, depth): (DVec2, f64)| (across * distance / (distance + depth)).extend(0.0);
            let middle = Bounds::of(points.iter().map(seen).map(on_target_plane)).centre();
            camera.distance = self.distance.unwrap_or(distance);
            if self.target.is_none() && self.distance.is_none() && middle.is_finite() && round < 3 {
                camera.target += side * middle.x + up * middle.y;
            }
        }
        camera
    }
}
