//! Moments of one clip side by side, as in a figure for a paper.

use glam::{DVec2, DVec3};

use super::clip_stats::ClipStats;
use super::framing::FILL;
use super::{Background, DrawList, Environment, Framing, Placing, PosedRig, RenderObject};
use crate::math::{Bounds, Camera};

/// Between one pose and the next, as shares of the figure's size.
const LEAST_GAP: f64 = 0.07;
const WIDEST_GAP: f64 = 0.5;
/// Both together, as a share of the picture's height. They leave room for the shadows.
const END_MARGINS: f64 = 0.36;

pub struct Strip {
    poses: Vec<(PosedRig, Placing)>,
    framing: Framing,
}

impl Strip {
    /// `scene` at each of `times`, from left to right for a camera that `framing` describes.
    pub fn new(scene: &PosedRig, times: &[f64], framing: Framing) -> Self {
        let (stats, size) = (scene.stats(), scene.stats().size);
        let pose_at = |&time: &f64| {
            let mut pose = scene.twin();
            pose.set_pose(time, scene.edits());
            pose
        };
        let poses: Vec<PosedRig> = times.iter().map(pose_at).collect();
        let theta = framing.theta.unwrap_or_else(|| clearest_theta(stats, &poses));
        let framing = Framing {
            theta: Some(theta),
            phi: framing.phi.or(Some(78.0)),
            fov: framing.fov.or(Some(8.0)),
            // In perspective, each pose of a long row would be seen from another side.
            orthographic: framing.orthographic || framing.fov.is_none(),
            ..framing
        };
        let side = Camera { theta, ..Camera::default() }.basis()[0];
        // Where the last pose ends along that line: as it was captured, and as it is placed.
        let mut last_end: Option<(f64, f64)> = None;
        let place = |(pose, &time): (PosedRig, &f64)| {
            let span = span_along(&pose, side);
            let start = last_end.map_or(span.min.x, |(own, placed)| {
                placed + (span.min.x - own).clamp(LEAST_GAP * size, WIDEST_GAP * size)
            });
            last_end = Some((span.max.x, start + span.size().x));
            let off_line = (stats.travel(time) - stats.travel(times[0])).reject_from_normalized(side);
            (pose, Placing { offset: side * (start - span.min.x) - off_line, scale: 1.0 })
        };
        Self { poses: poses.into_iter().zip(times).map(place).collect(), framing }
    }

    /// From light to dark, but never so near the background that a pose is lost in it.
    pub fn parts<'a>(&'a self, list: &'a DrawList, background: Background) -> Vec<RenderObject<'a>> {
        let untinted = if background.is_dark() { 0.75 } else { 0.5 };
        let part = |(index, (scene, placing)): (usize, &'a (PosedRig, Placing))| {
            let share = if self.poses.len() > 1 { index as f32 / (self.poses.len() - 1) as f32 } else { untinted };
            let tint = match share < untinted {
                true => ([255; 3], (0.6 * (1.0 - share / untinted))),
                false => ([10, 14, 30], 0.9 * (share - untinted)),
            };
            RenderObject { placing: *placing, tint, ..RenderObject::new(scene, list) }
        };
        self.poses.iter().enumerate().map(part).collect()
    }

    pub fn setting(&self) -> Environment {
        let bounds =
            self.poses.iter().map(|(scene, placing)| placing.bounds(scene.bounds())).fold(Bounds::EMPTY, Bounds::union);
        // The light comes from beside the camera, so that no pose shades the next.
        Environment {
            bounds,
            has_many: true,
            front: self.framing.theta.unwrap_or(0.0),
            ..Environment::of(&self.poses[0].0)
        }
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
        let own = if size.y > 0.0 { size.x / size.y } else { 1.0 };
        own.min(FILL * own + END_MARGINS)
    }

    pub fn camera(&self, size: DVec2) -> Camera {
        // A margin that is a share of the width would be mostly blank in a long row.
        let room = size.with_x(size.x.max((size.x - END_MARGINS * size.y) / FILL));
        self.framing.camera(&self.setting(), &self.outline(), room)
    }
}

fn span_along(pose: &PosedRig, direction: DVec3) -> Bounds {
    Bounds::of(pose.outline().into_iter().map(|point| DVec3::splat(point.dot(direction))))
}

/// From the side and facing right, if the figure travels or is longer than it is wide. Otherwise from a front quarter.
fn clearest_theta(stats: &ClipStats, poses: &[PosedRig]) -> f64 {
    let ends = poses.first().zip(poses.last());
    let way = ends.map_or(DVec3::ZERO, |(first, last)| stats.travel(last.time()) - stats.travel(first.time()));
    if way.length() > 0.3 * stats.size {
        return way.y.atan2(way.x).to_degrees() - 80.0;
    }
    let extent = |degrees: f64| {
        let direction = DVec2::from_angle(degrees.to_radians()).extend(0.0);
        poses.iter().map(|pose| span_along(pose, direction).size().x).sum::<f64>()
    };
    stats.front - if extent(stats.front) > 1.2 * extent(stats.front + 90.0) { 80.0 } else { 35.0 }
}
