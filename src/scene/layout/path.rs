//! Moments of one clip where they happened, with the path of its root on the floor.

use std::ops::RangeInclusive;

use glam::{DAffine3, DQuat, DVec2, DVec3, dvec3};

use super::row::shade;
use crate::Result;
use crate::rig::Primitive;
use crate::scene::{Background, Document, DrawItem, DrawList, Figure, Framing, Layout, Style};

/// The camera's angles, in degrees. A straight path is seen from nearly beside it, and a round one from higher up.
const PHI: f64 = 66.0;
const FOV: f64 = 20.0;
const TURN_TO_SIDE: f64 = 72.0;
const TURN_TO_QUARTER: f64 = 35.0;
/// As shares of the figure's size.
const LEAST_TRAVEL: f64 = 0.3;
const LINE_RADIUS: f64 = 0.006;
const ARROWHEAD_RADIUS: f64 = 0.022;
const ARROWHEAD_LENGTH: f64 = 0.08;
const POINTS: usize = 300;
const COLOR: [u8; 3] = [226, 96, 62];

pub struct FloorPath {
    pub points: Vec<DVec3>,
    size: f64,
}

impl FloorPath {
    pub fn of(figure: &Figure, times: RangeInclusive<f64>) -> Self {
        let (animation, stats) = (figure.animation(), figure.animation().stats());
        let time = |index: usize| times.start() + (times.end() - times.start()) * index as f64 / POINTS as f64;
        let on_floor = |time: f64| animation.anchor_at(time).with_z(stats.floor + LINE_RADIUS * stats.size);
        Self { points: (0..=POINTS).map(time).map(on_floor).collect(), size: stats.size }
    }

    /// A copy of `figure` for each of `times`, for a camera at `theta` or at the clearest angle.
    pub fn poses(
        &self,
        figure: &Figure,
        times: &[f64],
        theta: Option<f64>,
        background: Background,
    ) -> Result<Document> {
        let mut copies = Vec::new();
        for (index, &time) in times.iter().enumerate() {
            let mut copy = figure.clone();
            copy.time_offset = time;
            copy.color = Some(shade(index, times.len(), background).over(figure.color));
            copies.push(copy);
        }
        let theta = theta.or(self.side_on()).unwrap_or(figure.animation().stats().front - TURN_TO_QUARTER);
        Document::new(copies, Layout::Row { theta, is_path: true })
    }

    /// The theta that has the path's longest extent across the picture, and its start on the left.
    fn side_on(&self) -> Option<f64> {
        let middle = self.points.iter().sum::<DVec3>() / self.points.len() as f64;
        let offsets: Vec<DVec2> = self.points.iter().map(|point| (point - middle).truncate()).collect();
        // Squared as complex numbers, opposite offsets add up.
        let along =
            DVec2::from_angle(offsets.iter().map(|offset| offset.rotate(*offset)).sum::<DVec2>().to_angle() / 2.0);
        let later: f64 = offsets.iter().enumerate().map(|(index, offset)| index as f64 * offset.dot(along)).sum();
        let travels = offsets.iter().any(|offset| 2.0 * offset.length() > LEAST_TRAVEL * self.size);
        if travels { Some((along * later.signum()).to_angle().to_degrees() - TURN_TO_SIDE) } else { None }
    }

    pub fn framing(theta: f64, given: Framing) -> Framing {
        Framing { theta: Some(theta), phi: given.phi.or(Some(PHI)), fov: given.fov.or(Some(FOV)), ..given }
    }

    /// A line that ends in an arrowhead.
    pub fn draw_list(&self) -> DrawList {
        let mut list = DrawList::default();
        let mut add = |primitive: Primitive, from: DVec3, to: DVec3, radius: f64| {
            let Some(direction) = (to - from).try_normalize() else { return };
            let scale =
                dvec3(radius * self.size, from.distance(to) / 2.0 + LINE_RADIUS * self.size / 4.0, radius * self.size);
            let matrix = DAffine3::from_scale_rotation_translation(
                scale,
                DQuat::from_rotation_arc(DVec3::Y, direction),
                from.midpoint(to),
            );
            list.add(Style::Solid, primitive, DrawItem::on_node(0, matrix, COLOR).in_world());
        };
        for ends in self.points.windows(2) {
            add(Primitive::Cylinder, ends[0], ends[1], LINE_RADIUS);
        }
        let (end, length) = (self.points[POINTS], ARROWHEAD_LENGTH * self.size);
        if let Some(before) = self.points.iter().rfind(|point| point.distance(end) > length) {
            add(Primitive::Cone, end, end + (end - before).normalize() * length, ARROWHEAD_RADIUS);
        }
        list
    }
}
