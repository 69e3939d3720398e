//! Chooses a camera that holds the figures.

use glam::{DVec2, DVec3, dvec2};
use serde::{Deserialize, Serialize};

use super::Environment;
use crate::math::{Bounds, Camera, nearest_turn};

/// The share of the picture that the figure spans.
pub(super) const USUAL_FILL: f64 = 0.86;
/// Degrees round from the figure's front.
const USUAL_TURN: f64 = 30.0;
/// A scene that is lower than this share of its longest side is seen from higher up, at this phi.
const FLAT_SHARE: f64 = 0.25;
const PHI_WHEN_FLAT: f64 = 62.0;
/// The target moves along the line of sight by at most this share of the camera's distance.
const FARTHEST_TARGET_SHIFT: f64 = 0.8;
/// Perspective shifts the picture's middle away from the box's, so centring takes a few rounds.
const CENTRING_ROUNDS: usize = 3;

/// The camera settings that the user gave. The rest are chosen. See [`Camera`] for their meanings.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Framing {
    /// Degrees in the XY plane, from +X.
    pub theta: Option<f64>,
    /// Degrees from +Z.
    pub phi: Option<f64>,
    /// Metres from the camera to its target.
    pub distance: Option<f64>,
    /// The point of the world that the camera looks at.
    pub target: Option<DVec3>,
    /// The vertical field of view, in degrees.
    pub fov: Option<f64>,
    /// Metres to the near plane.
    pub near: Option<f64>,
    /// Metres to the far plane.
    pub far: Option<f64>,
    /// Whether there is no perspective.
    pub orthographic: bool,
    /// The share of the picture that the figures span, where the distance is chosen.
    pub fill: Option<f64>,
}

impl Framing {
    /// Keeps the camera's direction and lens, and chooses its target and distance anew.
    pub fn keeping(camera: &Camera) -> Self {
        let Camera { theta, phi, fov, near, far, orthographic, .. } = *camera;
        Self { theta: Some(theta), phi: Some(phi), fov: Some(fov), near, far, orthographic, ..Self::default() }
    }

    /// Leaves nothing to be chosen.
    pub fn exactly(camera: &Camera) -> Self {
        Self { target: Some(camera.target), distance: Some(camera.distance), ..Self::keeping(camera) }
    }

    /// A camera that shows all of `points` in a picture of `size`.
    pub(crate) fn camera(&self, environment: &Environment, points: &[DVec3], size: DVec2) -> Camera {
        let points: Vec<DVec3> = points.iter().copied().filter(|point| point.is_finite()).collect();
        let bounds = if points.is_empty() { Bounds::of([DVec3::ZERO]) } else { Bounds::of(points.iter().copied()) };
        let usual = Camera::default();
        let is_flat = bounds.size().z < FLAT_SHARE * bounds.size().max_element();
        let turn = if environment.is_flat { 0.0 } else { USUAL_TURN };
        let start = Camera {
            target: self.target.unwrap_or(bounds.centre()),
            theta: self.theta.unwrap_or(nearest_turn(environment.front + turn, 0.0)),
            phi: self.phi.unwrap_or(if is_flat { PHI_WHEN_FLAT } else { usual.phi }),
            distance: environment.size,
            fov: self.fov.unwrap_or(usual.fov),
            orthographic: self.orthographic,
            near: self.near,
            far: self.far,
        };
        let mut camera = self.fit(start, &points, size);

        // Centring a wide, flat scene takes the target under the floor, where zooming in would find nothing.
        if self.target.is_none() && !(bounds.min.z..=bounds.max.z).contains(&camera.target.z) {
            let look = camera.basis()[2];
            let ahead = (bounds.centre().z - camera.target.z) / look.z;
            if ahead.abs() < FARTHEST_TARGET_SHIFT * camera.distance {
                camera.target += look * ahead;
                if !camera.orthographic {
                    camera.distance += ahead;
                }
            }
        }
        camera
    }

    /// Moves the camera's target and distance, unless they were given, until it shows all of `points`.
    pub(crate) fn fit(&self, mut camera: Camera, points: &[DVec3], size: DVec2) -> Camera {
        let distance_for_a_point = 2.0 * camera.distance;
        let [side, up, look] = camera.basis();
        let slopes = self.fill.unwrap_or(USUAL_FILL) * camera.tan_half_fov() * dvec2(size.x / size.y, 1.0);
        let may_centre = self.target.is_none() && self.distance.is_none();
        for round in 0..=CENTRING_ROUNDS {
            // A point's place across the picture, and its depth, both from the target.
            let seen = |&point: &DVec3| {
                let offset = point - camera.target;
                let depth = if camera.orthographic { 0.0 } else { look.dot(offset) };
                (dvec2(side.dot(offset), up.dot(offset)), depth)
            };
            let distances =
                points.iter().map(seen).map(|(across, depth)| (across.abs() / slopes).max_element() - depth);
            let needed = distances.fold(0.0, f64::max);
            let distance = if needed > 0.0 { needed } else { distance_for_a_point };

            let on_target_plane = |(across, depth): (DVec2, f64)| (across * distance / (distance + depth)).extend(0.0);
            let middle = Bounds::of(points.iter().map(seen).map(on_target_plane)).centre();
            camera.distance = self.distance.unwrap_or(distance);
            if may_centre && middle.is_finite() && round < CENTRING_ROUNDS {
                camera.target += side * middle.x + up * middle.y;
            }
        }
        camera
    }
}
