//! Actions on the camera.

use glam::{DVec2, DVec3};

use super::{Editor, Topic};
use crate::math::{Bounds, Camera, View, nearest_turn};
use crate::scene::{Environment, Framing, Gallery};

impl Editor {
    pub fn view(&self) -> View {
        if self.lab.showing() == Some(Topic::Readings) {
            // The ghost wanders outside the figure's bounds.
            let bounds = self.scene.bounds().union(Bounds::of([DVec3::ZERO, self.ghost_matrix().translation]));
            return self.camera.view(self.viewport, bounds.padded(self.scene.stats().size));
        }
        let setting = self.setting();
        Environment { bounds: setting.bounds.union(self.neighbours.bounds()), ..setting }
            .view(&self.camera, self.viewport)
    }

    pub fn setting(&self) -> Environment {
        self.many().map_or_else(|| Environment::of(&self.scene), Gallery::setting)
    }

    /// Frames the whole clip at the next refresh, keeping what `framing` gives.
    pub fn frame_with(&mut self, framing: Framing) {
        self.pending_framing = Some(framing);
    }

    /// Frames the selection or, with none, the figure.
    pub fn frame_selection(&mut self) {
        if let Some(gallery) = self.many() {
            return self.camera = gallery.camera(Framing::keeping(&self.camera), gallery.selected, self.viewport);
        }
        let points = match self.selection {
            Some(node) => self.scene.outline_of(node),
            None if self.playback.playing => self.scene.outline_of_clip(self.follow, 0.0..=f64::INFINITY),
            None => self.scene.outline(),
        };
        self.camera = Framing::keeping(&self.camera).camera(&self.setting(), &points, self.viewport);
    }

    /// Looks from `theta` degrees round from the figure's front, along the nearest axis of the world.
    pub fn look_from(&mut self, theta: f64, phi: f64) {
        let front = (self.setting().front / 90.0).round() * 90.0;
        (self.camera.theta, self.camera.phi) = (nearest_turn(front + theta, 0.0), phi);
    }

    /// The nearest and farthest that the camera's distance goes.
    pub fn distance_range(&self) -> [f64; 2] {
        let Environment { size, bounds, .. } = self.setting();
        [0.02 * size, 100.0 * size.max(bounds.radius())]
    }

    pub fn zoom(&mut self, factor: f64) {
        let [nearest, farthest] = self.distance_range();
        let distance = self.camera.distance;
        self.camera.distance =
            (distance / factor).max((0.1 * nearest).min(distance)).min((10.0 * farthest).max(distance));
    }

    pub(super) fn update_camera(&mut self) {
        let travelled = self.scene.stats().travel(self.playback.time);
        if self.follow {
            self.camera.target += travelled - self.travelled;
        }
        self.travelled = travelled;
        if let Some((kept, size)) = self.kept_camera.take() {
            // A figure of much the same size gets just the same camera.
            let scale = Some(self.scene.stats().size / size).filter(|scale| (scale - 1.0).abs() > 0.04).unwrap_or(1.0);
            let target = self.scene.stats().foot(self.playback.time) + scale * kept.target;
            (self.camera, self.pending_framing) = (Camera { target, distance: scale * kept.distance, ..kept }, None);
        }
        let before_lab = self.viewport_before_lab.take();
        if let Some(framing) = self.pending_framing.take() {
            let points = self.scene.outline_of_clip(self.follow, 0.0..=f64::INFINITY);
            self.camera = framing.camera(&self.setting(), &points, self.viewport);
        } else if let Some(before) = before_lab {
            self.keep_in_view(before);
        }
    }

    /// Backs away from a figure that fitted a viewport of the size `before` and no longer does. A close-up stays.
    fn keep_in_view(&mut self, before: DVec2) {
        let points = self.scene.outline();
        let fits = |size: DVec2| {
            let clip_from_world = self.camera.view(size, self.setting().bounds).clip_from_world();
            let mut seen = points.iter().map(|point| clip_from_world * point.extend(1.0));
            seen.all(|clip| clip.x.abs().max(clip.y.abs()) <= clip.w)
        };
        if fits(before) && !fits(self.viewport) {
            let framing = Framing { target: Some(self.camera.target), ..Framing::default() };
            self.camera = framing.fit(self.camera, &points, self.viewport);
        }
    }

    /// Turns following on or off. Turning it on brings the figure back to the middle.
    pub fn set_follow(&mut self, follow: bool) {
        self.follow = follow;
        if follow {
            let middle = self.scene.bounds().centre();
            self.camera.target = middle.with_z(self.camera.target.z);
        }
    }
}
