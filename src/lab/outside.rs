//! The view that looks at the camera from outside.

use glam::{DMat4, DVec2, DVec3, dvec2, dvec3};

use super::{Lab, Topic};
use crate::math::{Bounds, Camera, View, from_rows};
use crate::scene::{Framing, Reading, RenderScene};

/// The camera's own picture is this share of the viewport's width and height.
const INSET_SHARE: f64 = 0.3;
/// What is seen from outside keeps below this share of the height, which leaves the inset most of its corner.
const ROOM_AT_TOP: f64 = 0.16;
const OBSERVER_FOV: f64 = 30.0;
/// The room around the origin and the camera for their arrows, as a share of the radius of all that is shown.
const ROOM_FOR_AXES: f64 = 0.2;
/// View space on its side, with z ahead along X and y up along Z.
const LAID_ON_ITS_SIDE: [[f64; 4]; 4] =
    [[0.0, 0.0, 1.0, 0.0], [-1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 0.0, 1.0]];

/// Where the second view looks from. It finds its own target and distance.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Observer {
    pub theta: f64,
    pub phi: f64,
    pub zoom: f64,
}

/// The second view. Its *display* space is the one in which the world is seen to be moved and warped.
#[derive(Debug, Clone, Copy)]
pub struct OutsideView {
    pub observer: View,
    /// The camera that is looked at.
    pub view: View,
    pub display_from_world: DMat4,
    /// For the camera's own parts, which are given in its view space, in skelview's convention.
    pub display_from_view: DMat4,
    /// For the axes that stay put while the world moves.
    pub display_from_axes: DMat4,
    /// The corners of what the camera sees, in view space: the near four in order round, then the far four.
    pub frustum: [DVec3; 8],
    has_ground: bool,
}

/// In pixels, for a viewport of `size`.
pub fn inset_size(size: DVec2) -> DVec2 {
    (INSET_SHARE * size).round().max(DVec2::ONE)
}

impl Lab {
    /// The second view of `view` in a picture of `size`, for the topics that have one.
    pub fn outside_view(&self, view: &View, size: DVec2) -> Option<OutsideView> {
        let view_from_world = view.camera.view_from_world();
        let (observer, display_from_view, display_from_axes) = match self.showing()? {
            Topic::Camera => {
                let moved = Reading::RightToLeft.product(&self.view_transforms(&view.camera), self.view_progress);
                (self.camera_observer, DMat4::from(moved) * view_from_world.inverse(), DMat4::IDENTITY)
            }
            Topic::Projection => {
                let flip = self.convention.view_from_native();
                let laid = from_rows(LAID_ON_ITS_SIDE) * flip;
                let morph = self.convention.morph(self.lens(&view.camera), &self.for_lens(view), self.morph);
                (self.projection_observer, laid * morph * flip, laid)
            }
            _ => return None,
        };

        let frustum = frustum_corners(view);
        let mut origins = vec![DVec3::ZERO];
        if self.topic == Topic::Camera {
            origins.push(display_from_view.project_point3(DVec3::ZERO));
        }
        let mut points: Vec<DVec3> = frustum.iter().map(|&corner| display_from_view.project_point3(corner)).collect();
        let room = ROOM_FOR_AXES * Bounds::of(points.iter().chain(&origins).copied()).radius();
        for origin in origins {
            for axis in DVec3::AXES {
                points.extend([origin + axis * room, origin - axis * room]);
            }
        }

        Some(OutsideView {
            observer: observer.view_of(&points, size, self.topic == Topic::Projection),
            view: *view,
            display_from_world: display_from_view * view_from_world,
            display_from_view,
            display_from_axes,
            frustum,
            has_ground: self.topic == Topic::Camera,
        })
    }
}

impl Observer {
    fn view_of(&self, points: &[DVec3], size: DVec2, orthographic: bool) -> View {
        let bounds = Bounds::of(points.iter().copied());
        let Self { theta, phi, zoom } = *self;
        let start =
            Camera { target: bounds.centre(), theta, phi, fov: OBSERVER_FOV, orthographic, ..Camera::default() };
        let mut camera = Framing::default().fit(start, points, size * dvec2(1.0, 1.0 - ROOM_AT_TOP));
        camera.distance /= zoom * (1.0 - ROOM_AT_TOP);
        camera.pan(dvec2(0.0, ROOM_AT_TOP / 2.0));
        camera.view(size, bounds.padded(2.0 * bounds.radius()))
    }
}

impl OutsideView {
    /// The viewport's picture, seen from here.
    pub fn render_scene<'a>(&self, main: RenderScene<'a>) -> RenderScene<'a> {
        RenderScene {
            camera: Camera { orthographic: false, ..main.camera },
            view_from_world: self.observer.camera.view_from_world() * self.display_from_world,
            clip_from_view: self.observer.clip_from_view(),
            ground: main.ground && self.has_ground,
            ..main
        }
    }
}

fn frustum_corners(view: &View) -> [DVec3; 8] {
    const SIGNS: [[f64; 2]; 4] = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
    std::array::from_fn(|index| {
        let depth = if index < SIGNS.len() { view.near } else { view.far };
        let [x, y] = SIGNS[index % SIGNS.len()];
        let half = view.half_box() * if view.camera.orthographic { 1.0 } else { depth / view.near };
        dvec3(x * half.x, y * half.y, depth)
    })
}
