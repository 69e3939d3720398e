//! The second view, which looks at the camera from outside.

use glam::{DMat4, DVec2, DVec3, dvec3};

use super::{Editor, Topic};
use crate::math::{Bounds, Camera, View, from_rows};
use crate::scene::{Framing, Reading, RenderScene};

/// Where the second view looks from. It finds its own target and distance.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Observer {
    pub theta: f64,
    pub phi: f64,
    pub zoom: f64,
}

/// The second view shows a *stage*: the space in which the world is moved and warped.
#[derive(Debug, Clone, Copy)]
pub struct OutsideView {
    pub observer: View,
    pub stage_from_world: DMat4,
    /// For the camera's own parts, which are given in its view space.
    pub stage_from_view: DMat4,
    /// For the axes that stay put while the world moves.
    pub stage_from_axes: DMat4,
    /// The corners of what the camera sees, in view space: the near four in order round, then the far four.
    pub frustum: [DVec3; 8],
}

impl Editor {
    /// The second view in a picture of `size`, for the topics that have one.
    pub fn outside(&self, size: DVec2) -> Option<OutsideView> {
        let (view, view_from_world) = (self.view(), self.camera.view_from_world());
        let (observer, stage_from_view, stage_from_axes) = match self.lab.showing()? {
            Topic::Camera => {
                let moved = Reading::RightToLeft.product(&self.view_transforms(), self.lab.view_progress);
                (self.lab.camera_observer, DMat4::from(moved) * view_from_world.inverse(), DMat4::IDENTITY)
            }
            Topic::Projection => {
                // View space on its side, with z ahead along X and y up along Z.
                let laid = from_rows([
                    [0.0, 0.0, 1.0, 0.0],
                    [-1.0, 0.0, 0.0, 0.0],
                    [0.0, 1.0, 0.0, 0.0],
                    [0.0, 0.0, 0.0, 1.0],
                ]);
                (self.lab.projection_observer, laid * self.lens().morph(&view, self.lab.morph), laid)
            }
            _ => return None,
        };
        let (frustum, stage_from_world) = (frustum(&view), stage_from_view * view_from_world);
        let mut points: Vec<DVec3> = frustum.iter().map(|&corner| stage_from_view.project_point3(corner)).collect();
        points.push(DVec3::ZERO);
        if self.lab.topic == Topic::Camera {
            points.push(stage_from_view.project_point3(DVec3::ZERO));
        }
        // The axes at the origin and the camera's own arrows need room too.
        let room = 0.3 * Bounds::of(points.iter().copied()).radius();
        let marks = points.split_off(frustum.len());
        points.extend(
            marks.into_iter().flat_map(|mark| {
                DVec3::AXES.into_iter().flat_map(move |axis| [mark + axis * room, mark - axis * room])
            }),
        );
        let bounds = Bounds::of(points.iter().copied());
        let orthographic = self.lab.topic == Topic::Projection;
        let start = Camera {
            target: bounds.centre(),
            theta: observer.theta,
            phi: observer.phi,
            fov: 30.0,
            orthographic,
            ..Camera::default()
        };
        let mut camera = Framing::default().fit(start, &points, size);
        camera.distance /= observer.zoom;
        let observer = camera.view(size, bounds.padded(2.0 * bounds.radius()));
        Some(OutsideView { observer, stage_from_world, stage_from_view, stage_from_axes, frustum })
    }

    pub fn outside_shot(&self, outside: &OutsideView) -> RenderScene<'_> {
        let main = self.shot();
        RenderScene {
            camera: Camera { orthographic: false, ..main.camera },
            view_from_world: outside.observer.camera.view_from_world() * outside.stage_from_world,
            clip_from_view: outside.observer.clip_from_view(),
            ground: main.ground && self.lab.topic == Topic::Camera,
            ..main
        }
    }
}

fn frustum(view: &View) -> [DVec3; 8] {
    std::array::from_fn(|index| {
        let (depth, [x, y]) = (
            if index < 4 { view.near } else { view.far },
            [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]][index % 4],
        );
        let half = view.half_box() * if view.camera.orthographic { 1.0 } else { depth / view.near };
        dvec3(x * half.x, y * half.y, depth)
    })
}
