//! Moments of one clip side by side, as in a figure for a paper.

use glam::{DAffine3, DVec2, DVec3, dvec3};

use crate::Result;
use crate::math::{Bounds, Camera};
use crate::scene::framing::USUAL_FILL;
use crate::scene::{Background, ClipStats, Document, Environment, Figure, Framing, Layout, PosedRig, Tint};

/// Between one pose and the next, as shares of the figure's size.
const LEAST_GAP: f64 = 0.07;
const WIDEST_GAP: f64 = 0.5;
/// Both together, as a share of the picture's height. They leave room for the shadows.
const END_MARGINS: f64 = 0.36;
/// The camera's angles, in degrees. The two turns are from the way that the figure goes or faces.
const PHI: f64 = 78.0;
const FOV: f64 = 8.0;
const TURN_TO_SIDE: f64 = 80.0;
const TURN_TO_QUARTER: f64 = 35.0;
/// A figure that goes farther than this share of its size is seen from the side.
const LEAST_TRAVEL: f64 = 0.3;
/// So is one that is this many times as long as it is wide.
const LEAST_LENGTH_RATIO: f64 = 1.2;
/// The tints of the first pose and, for each share of the row past the untinted pose, of the later ones.
const LIGHTEST: Tint = Tint { color: [255; 3], strength: 0.6 };
const DARKEST: Tint = Tint { color: [10, 14, 30], strength: 0.9 };

pub struct Row;

impl Row {
    /// A copy of `figure` for each of `times`, from left to right for a camera at `theta`, or at the clearest angle.
    pub fn of(figure: &Figure, times: &[f64], theta: Option<f64>, background: Background) -> Result<Document> {
        let stats = figure.animation().stats();
        let mut poses = Vec::new();
        for &time in times {
            let mut pose = PosedRig::new(figure.animation().clone());
            pose.set_pose(time, figure.edits());
            poses.push(pose);
        }
        let theta = theta.unwrap_or_else(|| clearest_theta(stats, &poses));
        let rightward = Camera { theta, ..Camera::default() }.basis()[0];

        let mut copies = Vec::new();
        // Where the pose before ends along the row: as it was captured, and as it is placed.
        let mut previous_end: Option<(f64, f64)> = None;
        for (index, (pose, &time)) in poses.iter().zip(times).enumerate() {
            let [left, right] = ends_along(pose, rightward);
            let placed_left = match previous_end {
                Some((captured, placed)) => {
                    placed + (left - captured).clamp(LEAST_GAP * stats.size, WIDEST_GAP * stats.size)
                }
                None => left,
            };
            previous_end = Some((right, placed_left + (right - left)));
            let off_the_line = (stats.travel(time) - stats.travel(times[0])).reject_from_normalized(rightward);

            let mut copy = figure.clone();
            copy.time_offset = time;
            copy.place = DAffine3::from_translation(rightward * (placed_left - left) - off_the_line);
            copy.color = Some(shade(index, times.len(), background).over(figure.color));
            copies.push(copy);
        }
        Document::new(copies, Layout::Row { theta, is_path: false })
    }

    /// A camera that shows `points`, which are the outline of a row, with the angles that the user has not given.
    pub fn camera(theta: f64, given: Framing, environment: &Environment, points: &[DVec3], size: DVec2) -> Camera {
        let framing = Framing {
            theta: Some(theta),
            phi: given.phi.or(Some(PHI)),
            fov: given.fov.or(Some(FOV)),
            // In perspective, each pose of a long row would be seen from another side.
            orthographic: given.orthographic || given.fov.is_none(),
            ..given
        };
        // A margin that is a share of the width would be mostly blank in a long row.
        let room = size.with_x(size.x.max((size.x - END_MARGINS * size.y) / USUAL_FILL));
        framing.camera(environment, points, room)
    }

    /// The width of a picture that the row would fill, over the height.
    pub fn aspect(camera: &Camera, points: &[DVec3]) -> f64 {
        let [side, up, _] = camera.basis();
        let size = Bounds::of(points.iter().map(|point| dvec3(point.dot(side), point.dot(up), 0.0))).size();
        let own = if size.y > 0.0 { size.x / size.y } else { 1.0 };
        own.min(USUAL_FILL * own + END_MARGINS)
    }
}

/// From light to dark, but never so near the background that a pose is lost in it.
pub(super) fn shade(index: usize, count: usize, background: Background) -> Tint {
    // How far along the row the pose is that keeps its own colours.
    let untinted = if background.is_dark() { 0.75 } else { 0.5 };
    let share = if count > 1 { index as f32 / (count - 1) as f32 } else { untinted };
    if share < untinted {
        Tint { strength: LIGHTEST.strength * (1.0 - share / untinted), ..LIGHTEST }
    } else {
        Tint { strength: DARKEST.strength * (share - untinted), ..DARKEST }
    }
}

/// The least and the greatest distance of the pose along a direction.
fn ends_along(pose: &PosedRig, direction: DVec3) -> [f64; 2] {
    let mut ends = [f64::INFINITY, f64::NEG_INFINITY];
    for point in pose.outline() {
        let distance = point.dot(direction);
        ends = [ends[0].min(distance), ends[1].max(distance)];
    }
    ends
}

/// From the side and facing right, if the figure travels or is longer than it is wide. Otherwise from a front quarter.
fn clearest_theta(stats: &ClipStats, poses: &[PosedRig]) -> f64 {
    if let [first, .., last] = poses {
        let way = stats.travel(last.time()) - stats.travel(first.time());
        if way.length() > LEAST_TRAVEL * stats.size {
            return way.y.atan2(way.x).to_degrees() - TURN_TO_SIDE;
        }
    }
    let total_extent = |degrees: f64| {
        let direction = DVec2::from_angle(degrees.to_radians()).extend(0.0);
        poses.iter().map(|pose| ends_along(pose, direction)).map(|[low, high]| high - low).sum::<f64>()
    };
    let is_long = total_extent(stats.front) > LEAST_LENGTH_RATIO * total_extent(stats.front + 90.0);
    if stats.is_flat {
        return stats.front;
    }
    stats.front - if is_long { TURN_TO_SIDE } else { TURN_TO_QUARTER }
}
