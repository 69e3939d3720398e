//! A square grid in a node's xy plane, under the node's matrix or under a twist that no matrix can do.

use glam::{DAffine3, DQuat, DVec3, dvec3};

use super::LabScene;

/// Cells from the middle of the grid to its edge.
const CELLS_EACH_WAY: i32 = 4;
/// A cell is a round length of at most this share of the figure's size.
const LARGEST_CELL: f64 = 0.1;
/// Each point of a line is mapped by itself, so a line that comes out straight really is.
const SEGMENTS_IN_A_LINE: i32 = 48;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GridMap {
    /// The node's world matrix.
    Affine,
    /// A turn about z that grows with the distance from z, and then the node's world matrix.
    Twist,
}

#[derive(Debug, Clone, Copy)]
pub struct Grid {
    world: DAffine3,
    /// The side of a cell, in the node's units.
    pub cell: f64,
    /// In degrees, at the middle of an edge.
    twist: f64,
}

impl LabScene<'_> {
    pub fn grid(&self) -> Grid {
        let size = self.posed().size() / self.posed().unit();
        Grid { world: self.world(), cell: round_length(LARGEST_CELL * size), twist: self.lab.twist }
    }
}

/// The greatest of 1, 2 or 5 times a power of ten that is no more than `most`.
pub(super) fn round_length(most: f64) -> f64 {
    let power = 10_f64.powf(most.log10().floor());
    [5.0 * power, 2.0 * power].into_iter().find(|&length| length <= most).unwrap_or(power)
}

impl Grid {
    /// From the middle to an edge, in the node's units.
    pub fn reach(&self) -> f64 {
        f64::from(CELLS_EACH_WAY) * self.cell
    }

    /// Where a point of the node's frame goes in the world.
    pub fn image(&self, map: GridMap, point: DVec3) -> DVec3 {
        let degrees = if map == GridMap::Twist { self.twist * point.truncate().length() / self.reach() } else { 0.0 };
        self.world.transform_point3(DQuat::from_rotation_z(degrees.to_radians()) * point)
    }

    /// Each line as a run of points in the world.
    pub fn lines(&self, map: GridMap) -> Vec<Vec<DVec3>> {
        let mut lines = Vec::new();
        for index in -CELLS_EACH_WAY..=CELLS_EACH_WAY {
            for (along, across) in [(DVec3::X, DVec3::Y), (DVec3::Y, DVec3::X)] {
                let middle = across * f64::from(index) * self.cell;
                let share = |step: i32| 2.0 * f64::from(step) / f64::from(SEGMENTS_IN_A_LINE) - 1.0;
                let points = (0..=SEGMENTS_IN_A_LINE).map(|step| middle + along * share(step) * self.reach());
                lines.push(points.map(|point| self.image(map, point)).collect());
            }
        }
        lines
    }

    /// The images of one edge's start, midpoint and end.
    pub fn edge(&self, map: GridMap) -> [DVec3; 3] {
        [-1.0, 0.0, 1.0].map(|x| self.image(map, dvec3(x, 1.0, 0.0) * self.reach()))
    }

    /// How far the image of that midpoint is from the midpoint of the ends' images, in metres. Under any affine map it
    /// is 0.
    pub fn bend(&self, map: GridMap) -> f64 {
        let [start, middle, end] = self.edge(map);
        middle.distance(start.midpoint(end))
    }
}
