//! Figures in cells, which fill the picture and read as a page does.

use std::ops::Range;

use glam::{DAffine3, DVec2, DVec3, dvec2, dvec3};

use super::moved_and_scaled;
use crate::math::Bounds;
use crate::rig::Clip;
use crate::scene::{ClipStats, Framing};

/// In metres, as are the other lengths here.
const FIGURE_SIZE: f64 = 1.7;
/// A figure within these shares of that size keeps its own.
const PERSON_SIZES: Range<f64> = 0.8..1.15;
/// Rows are far enough apart that one does not hide the next from the usual camera.
const SMALLEST_CELL: DVec2 = dvec2(1.8, 3.9);
/// Cells grow by up to this factor to fill the picture. Beyond it, the figures would look lost.
const LARGEST_STRETCH: f64 = 2.0;
/// The room on the floor behind a figure, and in front of it, where its label goes.
const ROOM_BEHIND: f64 = 0.3;
const ROOM_IN_FRONT: f64 = 0.75;
const ROOM_OVERHEAD: f64 = 0.1;
/// The camera's angles, in degrees. A narrow lens keeps the back row nearly as wide as the front one.
const THETA: f64 = -90.0;
const PHI_OF_ROWS: f64 = 58.0;
const PHI_OF_ONE_ROW: f64 = 76.0;
const FOV: f64 = 5.0;
/// The share of the picture that the grid spans.
const FILL: f64 = 0.96;
/// With more cells than this, figures are so small that nobody could tell a blend from the nearest frame.
const MOST_BLENDED_CELLS: usize = 50;
const LOWEST_UNBLENDED_FPS: f64 = 20.0;
const ROUNDING_SECONDS: f64 = 1e-9;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Grid {
    cells: usize,
    columns: usize,
    /// From one cell to the next, along X and along Y.
    pub spacing: DVec2,
}

impl Grid {
    pub const FIGURE_SIZE: f64 = FIGURE_SIZE;
    /// The theta that the figures are taken to face.
    pub const FRONT: f64 = THETA;

    /// The grid whose figures come out largest in a picture that is `aspect` times as wide as it is high.
    pub fn filling(cells: usize, aspect: f64) -> Self {
        let mut best = Self { cells, columns: cells, spacing: SMALLEST_CELL };
        for rows in 2..=cells {
            let grid = Self { columns: cells.div_ceil(rows), ..best };
            if grid.seen_size().y > best.picture_height(aspect) {
                break;
            }
            if grid.picture_height(aspect) < best.picture_height(aspect) {
                best = grid;
            }
        }
        best.stretched_to(aspect)
    }

    fn rows(&self) -> usize {
        self.cells.div_ceil(self.columns)
    }

    fn phi(&self) -> f64 {
        if self.rows() > 1 { PHI_OF_ROWS } else { PHI_OF_ONE_ROW }
    }

    /// Its width and height as the usual camera sees it.
    fn seen_size(&self) -> DVec2 {
        let size = self.bounds().size();
        let (sin, cos) = self.phi().to_radians().sin_cos();
        dvec2(size.x, size.y * cos + size.z * sin)
    }

    /// The height of the smallest picture of this shape that holds it.
    fn picture_height(&self, aspect: f64) -> f64 {
        let seen = self.seen_size();
        seen.y.max(seen.x / aspect)
    }

    /// Spreads the cells into the room that is left over on one axis.
    fn stretched_to(mut self, aspect: f64) -> Self {
        let height = self.picture_height(aspect);
        let spare = dvec2(height * aspect, height) - self.seen_size();
        if self.columns > 1 {
            self.spacing.x += spare.x / self.columns as f64;
        }
        if self.rows() > 1 {
            self.spacing.y += spare.y / self.phi().to_radians().cos() / (self.rows() - 1) as f64;
        }
        self.spacing = self.spacing.min(LARGEST_STRETCH * SMALLEST_CELL);
        self
    }

    /// The middle of a cell's floor. The first row is at the back.
    pub fn cell(&self, index: usize) -> DVec3 {
        let (column, row) = (index % self.columns, index / self.columns);
        dvec3(column as f64 * self.spacing.x, -(row as f64) * self.spacing.y, 0.0)
    }

    /// Around a cell's figure and its label.
    pub fn cell_bounds(&self, index: usize) -> Bounds {
        let half_width = self.spacing.x / 2.0;
        let around_origin = Bounds {
            min: dvec3(-half_width, -ROOM_IN_FRONT, 0.0),
            max: dvec3(half_width, ROOM_BEHIND, FIGURE_SIZE + ROOM_OVERHEAD),
        };
        around_origin.shifted(self.cell(index))
    }

    pub fn bounds(&self) -> Bounds {
        let corner_cells = [0, self.columns - 1, self.cells - 1];
        corner_cells.into_iter().map(|index| self.cell_bounds(index)).fold(Bounds::EMPTY, Bounds::union)
    }

    /// Fills in the angles that the user has not given.
    pub fn framing(&self, given: Framing) -> Framing {
        Framing {
            theta: given.theta.or(Some(THETA)),
            phi: given.phi.or(Some(self.phi())),
            fov: given.fov.or(Some(FOV)),
            fill: given.fill.or(Some(FILL)),
            ..given
        }
    }

    /// Stands a figure in its cell at about a person's size, with its travel taken out.
    pub(super) fn place(&self, index: usize, stats: &ClipStats, clip_time: f64) -> DAffine3 {
        let scale = if PERSON_SIZES.contains(&(stats.size / FIGURE_SIZE)) { 1.0 } else { FIGURE_SIZE / stats.size };
        moved_and_scaled(stats.foot(clip_time), self.cell(index), scale)
    }

    pub(super) fn clip_time(&self, clip: &Clip, mut time: f64) -> f64 {
        if time > clip.seconds + ROUNDING_SECONDS {
            // The last frame lasts as long as the others.
            time %= clip.seconds + clip.fps.recip();
        }
        if self.cells > MOST_BLENDED_CELLS && clip.fps > LOWEST_UNBLENDED_FPS {
            time = (time * clip.fps).round() / clip.fps;
        }
        time.min(clip.seconds)
    }
}
