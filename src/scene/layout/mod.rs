//! Layouts: functions from a document and a time to each figure's place, time and colour.

mod distances;
mod ghosts;
mod grid;
mod overlay;
mod path;
mod row;

use std::borrow::Borrow;

use glam::{DAffine3, DVec3};

pub use self::distances::JointDistances;
pub(super) use self::ghosts::ghosts_of;
pub use self::grid::Grid;
pub use self::path::FloorPath;
pub use self::row::Row;
use super::colors::FIGURE_COLORS;
use super::{Document, Figure, Layout, Tint};

/// A document's layout, with what all its figures share worked out.
pub(super) struct Arrangement<'a> {
    layout: Layout,
    pub grid: Option<Grid>,
    /// The first figure that is drawn. An overlay takes its floor and its size from this one.
    first: Option<&'a Figure>,
    shows_several: bool,
}

impl<'a> Arrangement<'a> {
    pub fn of<F: Borrow<Figure>>(document: &'a Document<F>) -> Self {
        let layout = document.layout();
        let grid = match layout {
            Layout::Grid => Some(Grid::filling(document.figures().len(), document.grid_aspect)),
            _ => None,
        };
        let first = document.drawn().first().map(|&index| document.figure(index));
        Self { layout, grid, first, shows_several: document.shows_several() }
    }

    /// The time in a figure's clip. A clip that has ended starts again in a grid, and elsewhere holds its last pose.
    pub fn clip_time(&self, figure: &Figure, time: f64) -> f64 {
        let time = time + figure.time_offset;
        match (&self.grid, figure.clip()) {
            // Keys can be added past the end.
            _ if figure.plays_own_keys() => time,
            (Some(grid), Some(clip)) => grid.clip_time(clip, time),
            (None, Some(clip)) if clip.keyframes.is_some() => time,
            _ => time.min(figure.animation().seconds()),
        }
    }

    /// Takes the figure with this index from where its file puts it to where it is drawn.
    pub fn place(&self, index: usize, figure: &Figure, clip_time: f64) -> DAffine3 {
        let animation = figure.animation();
        let by_layout = match (&self.grid, self.layout, self.first) {
            (Some(grid), ..) => grid.place(index, animation.stats(), clip_time),
            (_, Layout::Overlay, Some(first)) => overlay::place(animation, first.animation(), clip_time),
            (_, Layout::OverlayWithTravel, Some(first)) => overlay::place(animation, first.animation(), 0.0),
            _ => DAffine3::IDENTITY,
        };
        figure.place * by_layout
    }

    /// False where the layout keeps each figure on its spot.
    pub fn keeps_travel(&self) -> bool {
        !matches!(self.layout, Layout::Grid | Layout::Overlay)
    }

    /// The figure's own colour or, where it needs one to be told from the others, one for its `rank` among them.
    pub fn color(&self, figure: &Figure, rank: usize) -> Option<Tint> {
        if figure.color.is_some() || !self.shows_several {
            return figure.color;
        }
        // Bare skeletons all look alike, but a character or a prop has colours of its own.
        let needs_color = self.layout.is_overlay() || (self.layout == Layout::Together && !figure.rig().has_shapes());
        if !needs_color {
            return None;
        }
        Some(Tint::solid(FIGURE_COLORS[rank % FIGURE_COLORS.len()]))
    }
}

impl<F: Borrow<Figure>> Document<F> {
    /// The times in the clip of one of its figures, at these times of the document.
    pub(crate) fn clip_times(&self, figure: &Figure, times: impl Iterator<Item = f64>) -> Vec<f64> {
        let arrangement = Arrangement::of(self);
        times.map(|time| arrangement.clip_time(figure, time)).collect()
    }
}

/// Scales about `point`, and takes that point to `destination`.
fn moved_and_scaled(point: DVec3, destination: DVec3, scale: f64) -> DAffine3 {
    DAffine3::from_translation(destination - scale * point) * DAffine3::from_scale(DVec3::splat(scale))
}
