//! Moments of one clip side by side, as in a figure for a paper.

use glam::{DVec2, DVec3};

use super::{DrawList, Framing, Part, Placing, Scene, Setting};
use crate::math::{Bounds, Camera};

/// Between one pose and the next, as shares of the figure's size.
const LEAST_GAP: f64 = 0.07;
const WIDEST_GAP: f64 = 0.5;

pub struct Strip {
    poses: Vec<(Scene, Placing)>,
    framing: Framing,
}

impl Strip {
    /// `scene` at each of `times`, from left to right for a camera that `framing` describes.
    pub fn new(scene: &Scene, times: &[f64], framing: Framing) -> Self {
        let (stage, size) = (scene.stage(), scene.stage().size);
        let way = times
            .last()
            .zip(times.first())
            .map_or(DVec3::ZERO, |(&last, &first)| stage.travel(last) - stage.travel(first));
        // A figure that travels is seen going from left to right, and a little from the front.
        let theta =
            if way.length() > 0.75 * size { way.y.atan2(way.x).to_degrees() - 80.0 } else { stage.front - 35.0 };
        let framing = Framing {
            theta: framing.theta.or(Some(theta)),
            phi: framing.phi.or(Some(78.0)),
            fov: framing.fov.or(Some(8.0)),
            ..framing
        };
        let side = Camera { theta: framing.theta.unwrap_or(theta), ..Camera::default() }.basis()[0];
        // Where the last pose ends along that line: as it was captured, and as it is placed.
        let mut last_end: Option<(f64, f64)> = None;
        let place = |&time: &f64| {
            let mut pose = scene.twin();
            pose.set_pose(time, scene.edits());
            let span = Bounds::of(pose.outline().into_iter().map(|point| DVec3::splat(point.dot(side))));
            let start = last_end.map_or(span.min.x, |(own, placed)| {
                placed + (span.min.x - own).clamp(LEAST_GAP * size, WIDEST_GAP * size)
            });
            last_end = Some((span.max.x, start + span.size().x));
            let off_line = (stage.travel(time) - stage.travel(times[0])).reject_from_normalized(side);
            (pose, Placing { offset: side * (start - span.min.x) - off_line, scale: 1.0 })
        };
        Self { poses: times.iter().map(place).collect(), framing }
    }

    /// From light to dark.
    pub fn parts<'a>(&'a self, list: &'a DrawList) -> Vec<Part<'a>> {
        let part = |(index, (scene, placing)): (usize, &'a (Scene, Placing))| {
            let share = if self.poses.len() > 1 { index as f32 / (self.poses.len() - 1) as f32 } else { 0.5 };
            let tint = if share < 0.5 { ([255; 3], 1.2 * (0.5 - share)) } else { ([10, 14, 30], 0.9 * (share - 0.5)) };
            Part { placing: *placing, tint, ..Part::new(scene, list) }
        };
        self.poses.iter().enumerate().map(part).collect()
    }

    pub fn setting(&self) -> Setting {
        let bounds =
            self.poses.iter().map(|(scene, placing)| placing.bounds(scene.bounds())).fold(Bounds::EMPTY, Bounds::union);
        // The light comes from beside the camera, so that no pose shades the next.
        Setting { bounds, has_many: true, front: self.framing.theta.unwrap_or(0.0), ..Setting::of(&self.poses[0].0) }
    }

    fn outline(&self) -> Vec<DVec3> {
        self.poses
            .iter()
            .flat_map(|(scene, placing)| scene.outline().into_iter().map(|point| placing.point(point)))
            .collect()
    }

    /// The width of a picture that it would fill, over the height.
    pub fn aspect(&self) -> f64 {
        let [side, up, _] = self.camera(DVec2::ONE).basis();
        let size =
            Bounds::of(self.outline().into_iter().map(|point| DVec3::new(point.dot(side), point.dot(up), 0.0))).size();
        if size.y > 0.0 { size.x / size.y } else { 1.0 }
    }

    pub fn camera(&self, size: DVec2) -> Camera {
        self.framing.camera(&self.setting(), &self.outline(), size)
    }
}
