//! Which figures a view can see, and how finely each needs to be drawn.

use glam::{DMat4, DVec2, DVec4};

use crate::math::Bounds;

/// A figure is at most 2 pixels large at detail 0, and twice that at each next one. The last has no bound.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DetailLevel(pub usize);

impl DetailLevel {
    pub const FULL: Self = Self(12);
    /// A figure of 256 pixels. The mesh of a larger one is not worth simplifying.
    pub const FINEST_SIMPLIFIED: Self = Self(7);

    /// The least that one pixel covers, as a share of the figure's size.
    pub fn pixel(self) -> f64 {
        if self == Self::FULL { 0.0 } else { 1.0 / f64::from(2_u32 << self.0) }
    }
}

#[derive(Clone, Copy)]
pub struct Frustum {
    /// The planes of the picture's edges, facing in, with unit normals.
    edges: [DVec4; 4],
    /// Gives a point's w in clip space, and changes by at most `slope` in a metre.
    depth: DVec4,
    slope: f64,
    /// Pixels in a metre where w is 1.
    zoom: f64,
}

impl Frustum {
    /// Sees everything, in full detail.
    pub const ALL: Self = Self { edges: [DVec4::W; 4], depth: DVec4::ZERO, slope: 0.0, zoom: f64::MAX };

    pub fn new(clip_from_world: DMat4, size: DVec2) -> Self {
        let [x, y, _, w] = [0, 1, 2, 3].map(|row| clip_from_world.row(row));
        let edges = [w + x, w - x, w + y, w - y].map(|plane| plane / plane.truncate().length());
        // A tile of a large picture looks off to one side, which adds to x and y along the line of sight.
        let across = |row: DVec4| row.truncate().reject_from_normalized(w.truncate().normalize_or_zero()).length();
        Self { edges, depth: w, slope: w.truncate().length(), zoom: (across(x) * size.x).max(across(y) * size.y) / 2.0 }
    }

    /// The length that a pixel covers where w is 1.
    pub fn pixel(&self) -> f64 {
        self.zoom.recip()
    }

    /// For a figure of `size` that lies within `margin` of `bounds`. Nothing if none of that is in the picture.
    pub fn detail(&self, bounds: Bounds, margin: f64, size: f64) -> Option<DetailLevel> {
        let (centre, radius) = (bounds.centre().extend(1.0), bounds.radius() + margin);
        if self.edges.iter().any(|edge| edge.dot(centre) < -radius) {
            return None;
        }
        let pixels = size * self.zoom / (self.depth.dot(centre) - radius * self.slope).max(0.0);
        let mut levels = (0..DetailLevel::FULL.0).map(DetailLevel);
        Some(levels.find(|level| pixels * level.pixel() <= 1.0).unwrap_or(DetailLevel::FULL))
    }
}
