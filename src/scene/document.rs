//! The list of figures, and which of them are shown.

use std::borrow::{Borrow, BorrowMut};
use std::ops::Range;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Figure, Label};
use crate::Result;
use crate::error::bail;

/// How a document's figures are put in the world.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Layout {
    /// Each in a cell, at about a person's size, with its travel taken out.
    Grid,
    /// On one spot, with their hips over one another.
    Overlay,
    /// Each starts on one spot, and goes its own way from there.
    OverlayWithTravel,
    /// Each where its own coordinates put it.
    Together,
    /// Moments of one clip side by side, for a camera that looks from `theta` degrees.
    #[non_exhaustive]
    Row {
        /// The camera's angle in the XY plane.
        theta: f64,
        /// Whether each stands where it happened, and is not moved into line.
        is_path: bool,
    },
}

impl Layout {
    /// Those that `--layout` takes, with their names.
    pub const NAMED: [(&str, Self); 3] =
        [("grid", Self::Grid), ("overlay", Self::Overlay), ("together", Self::Together)];

    /// True for both kinds of overlay.
    pub fn is_overlay(self) -> bool {
        matches!(self, Self::Overlay | Self::OverlayWithTravel)
    }
}

/// A list of at least one figure, on one timeline. The window's `F` is a figure with its unsaved work.
#[derive(Clone)]
pub struct Document<F = Figure> {
    figures: Vec<F>,
    layout: Layout,
    /// The figures that the user has ticked, in that order. Layouts other than the grid show only these.
    chosen: Vec<usize>,
    /// A figure that is shown by itself, where its file puts it, while the others wait.
    alone: Option<usize>,
    /// The width over the height of the picture that a grid fills.
    pub(crate) grid_aspect: f64,
}

impl<F: Borrow<Figure>> Document<F> {
    /// One figure, where its file puts it.
    pub fn of(figure: F) -> Self {
        Self { figures: vec![figure], layout: Layout::Together, chosen: vec![0], alone: None, grid_aspect: 1.0 }
    }

    /// All of `figures` in a layout. Fails if there are none.
    pub fn new(figures: Vec<F>, layout: Layout) -> Result<Self>
    where
        F: BorrowMut<Figure>,
    {
        if figures.is_empty() {
            bail!("a document needs at least one figure");
        }
        let mut document = Self { figures, layout, chosen: Vec::new(), alone: None, grid_aspect: 1.0 };
        document.set_layout(layout);
        document.label_by_files();
        Ok(document)
    }

    /// In the order given.
    pub fn figures(&self) -> &[F] {
        &self.figures
    }

    /// The same, to be changed.
    pub fn figures_mut(&mut self) -> &mut [F] {
        &mut self.figures
    }

    pub(crate) fn figure(&self, index: usize) -> &Figure {
        self.figures[index].borrow()
    }

    /// The layout that is in effect. A figure that is alone stays where its file puts it.
    pub fn layout(&self) -> Layout {
        if self.alone.is_some() { Layout::Together } else { self.layout }
    }

    /// Where no figure has been chosen, a layout shows them all.
    pub fn set_layout(&mut self, layout: Layout) {
        let is_row = matches!(layout, Layout::Row { .. });
        self.layout = if self.figures.len() == 1 && !is_row { Layout::Together } else { layout };
        if self.layout != Layout::Grid && self.chosen.is_empty() {
            self.chosen = (0..self.figures.len()).collect();
        } else if self.layout == Layout::Grid && self.chosen.len() == self.figures.len() {
            self.chosen.clear();
        }
    }

    /// True if it is showing a set of files, and not one figure or copies of one.
    pub fn shows_several(&self) -> bool {
        self.figures.len() > 1 && self.alone.is_none() && !matches!(self.layout, Layout::Row { .. })
    }

    /// The figures that have a place in the picture, whether or not they have been read.
    pub(crate) fn shown(&self) -> Vec<usize> {
        match (self.alone, self.layout) {
            (Some(index), _) => vec![index],
            (None, Layout::Grid) => (0..self.figures.len()).collect(),
            (None, _) => self.chosen.clone(),
        }
    }

    /// Those of them that have been read.
    pub(crate) fn drawn(&self) -> Vec<usize> {
        let mut drawn = self.shown();
        drawn.retain(|&index| self.figure(index).is_ready());
        drawn
    }

    pub(crate) fn chosen(&self) -> &[usize] {
        &self.chosen
    }

    /// With nothing left to show, the layout goes back to the grid.
    pub(crate) fn toggle_chosen(&mut self, index: usize) {
        if self.chosen.contains(&index) {
            self.chosen.retain(|&other| other != index);
        } else {
            self.chosen.push(index);
        }
        if self.chosen.is_empty() {
            self.set_layout(Layout::Grid);
        }
    }

    pub(crate) fn alone(&self) -> Option<usize> {
        self.alone
    }

    pub(crate) fn set_alone(&mut self, index: Option<usize>) {
        self.alone = if self.figures.len() > 1 { index } else { None };
    }

    /// The frame rate and the length in seconds of the longest clip that is showing. At rest there is none.
    pub fn length(&self) -> Option<(f64, f64)> {
        let clips = self.shown().into_iter().filter_map(|index| self.figure(index).clip());
        clips.max_by(|a, b| a.seconds.total_cmp(&b.seconds)).map(|clip| (clip.fps, clip.seconds))
    }

    /// Every file that its figures were read from, or that those name.
    pub fn input_files(&self) -> Vec<&Path> {
        self.figures.iter().flat_map(|figure| figure.borrow().input_files()).collect()
    }

    /// The same figures and layout, with nothing of the window's.
    pub(crate) fn to_plain(&self) -> Document {
        Document {
            figures: self.figures.iter().map(|figure| figure.borrow().clone()).collect(),
            layout: self.layout,
            chosen: self.chosen.clone(),
            alone: self.alone,
            grid_aspect: self.grid_aspect,
        }
    }
}

impl<F: BorrowMut<Figure>> Document<F> {
    /// Puts figures in the list from `index` on, and shows them with the others.
    pub(crate) fn insert(&mut self, index: usize, figures: Vec<F>) {
        let added = index..index + figures.len();
        self.figures.splice(index..index, figures);
        self.alone = None;
        for other in &mut self.chosen {
            if *other >= index {
                *other += added.len();
            }
        }
        if self.layout != Layout::Grid {
            let rank = index.min(self.chosen.len());
            self.chosen.splice(rank..rank, added);
        }
        self.label_by_files();
    }

    /// Takes figures out. At least one must stay.
    pub(crate) fn remove(&mut self, removed: Range<usize>) -> Vec<F> {
        let figures = self.figures.drain(removed.clone()).collect();
        self.alone = None;
        self.chosen.retain(|other| !removed.contains(other));
        for other in &mut self.chosen {
            if *other >= removed.end {
                *other -= removed.len();
            }
        }
        self.set_layout(self.layout);
        self.label_by_files();
        figures
    }

    /// Names the figures after their files, but for those that the user has named.
    pub(crate) fn label_by_files(&mut self) {
        let paths: Vec<&Path> =
            (0..self.figures.len()).map(|index| self.figure(index).asset().path.as_path()).collect();
        let labels = Label::of_files(&paths);
        for (figure, label) in self.figures.iter_mut().zip(labels) {
            let figure: &mut Figure = figure.borrow_mut();
            if !figure.label.is_given() {
                figure.label = label;
            }
        }
    }
}
