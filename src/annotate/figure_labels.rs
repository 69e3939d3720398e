//! The names of the figures: under their cells, over their heads, or in a legend.

use std::borrow::Borrow;
use std::f64::consts::TAU;

use egui::{Align2, Color32, FontId, Pos2, Rect, vec2};
use glam::{DVec2, DVec3, dvec3};

use super::Pen;
use super::palette::{ACCENT, ERROR, ink_and_paper, legible_on, rgb};
use super::text::fitted_label;
use crate::scene::{Document, Figure, Grid, Layer, Layout, Scene, Status};

/// The lengths here are in points, unless they say otherwise.
const SMALL_TEXT: f32 = 11.5;
const LARGE_TEXT: f32 = 15.0;
/// A cell's label grows with the cell, to this share of its width.
const TEXT_SHARE_OF_CELL: f32 = 0.085;
/// In metres, from the middle of a cell to its label.
const LABEL_IN_FRONT: f64 = 0.3;
const GAP_BETWEEN_LABELS: f32 = 9.0;
/// A cell that is narrower than this has no label, so zooming in shows more.
const LEAST_ROOM: f32 = 36.0;
const WIDEST_LABEL: f32 = 400.0;
/// A label that is not in a cell takes at most this share of the picture's width.
const LABEL_SHARE_OF_PICTURE: f32 = 0.3;
const LEGEND_MARGIN: f32 = 12.0;
const LEGEND_LINE: f32 = 21.0;
/// No more figures than this are named at once, outside a grid.
const MOST_NAMED: usize = 16;
/// The ring around the selected figure's feet, as a share of its size.
const RING_RADIUS: f64 = 0.28;
const RING_SEGMENTS: u32 = 48;

pub(super) struct FigureLabels<'a, F> {
    pub document: &'a Document<F>,
    pub scene: &'a Scene,
    /// The direction in the world that is to the right in the picture.
    pub rightward: DVec3,
    pub covered_top: f32,
    pub selected: Option<usize>,
    pub hovered: Option<usize>,
}

impl<F: Borrow<Figure>> FigureLabels<'_, F> {
    /// Whether there are any with no selection and no layer of labels.
    pub fn has_any(&self) -> bool {
        self.scene.grid().is_some() || self.named_alone().is_some()
    }

    /// A figure by itself is named only if the user has named it.
    fn named_alone(&self) -> Option<usize> {
        let first = *self.scene.drawn().first()?;
        let is_named = !self.document.shows_several() && self.document.figure(first).label.is_given();
        if is_named { Some(first) } else { None }
    }

    pub fn paint(&self, pen: &Pen) {
        if let Some(index) = self.named_alone() {
            self.write(pen, index, self.legend_corner(pen), Align2::RIGHT_TOP, ink_and_paper(pen.background).0);
        }
        if !self.document.shows_several() {
            return;
        }
        if let Some(selected) = self.selected {
            self.paint_ring(pen, selected);
        }
        match (self.scene.grid(), self.document.layout()) {
            (Some(grid), _) => self.paint_cells(pen, grid),
            (_, Layout::Together) => self.paint_over_heads(pen),
            _ => self.paint_legend(pen),
        }
    }

    fn shows_all(&self) -> bool {
        self.scene.layers().has(Layer::Labels)
    }

    fn is_pointed_at(&self, index: usize) -> bool {
        self.selected == Some(index) || self.hovered == Some(index)
    }

    fn text_color(&self, pen: &Pen, index: usize) -> Color32 {
        let color = match (self.document.figure(index).status(), self.scene.tint_of(index)) {
            (Status::Failed(_), _) => ERROR,
            (Status::Loading, _) => Color32::GRAY,
            (_, Some(tint)) => rgb(tint.color),
            _ if self.selected == Some(index) => ACCENT,
            _ => return ink_and_paper(pen.background).0,
        };
        legible_on(pen.background.is_dark(), color)
    }

    fn paint_ring(&self, pen: &Pen, index: usize) {
        if !self.scene.drawn().contains(&index) {
            return;
        }
        let posed = self.scene.posed(index);
        let centre = posed.bounds().centre().with_z(self.scene.environment().floor);
        let point = |step: u32| {
            let angle = TAU * f64::from(step) / f64::from(RING_SEGMENTS);
            centre + RING_RADIUS * posed.size() * DVec2::from_angle(angle).extend(0.0)
        };
        let points: Vec<DVec3> = (0..=RING_SEGMENTS).map(point).collect();
        pen.path(&points, ACCENT.gamma_multiply(0.8), 1.5);
    }

    fn paint_cells(&self, pen: &Pen, grid: &Grid) {
        for &index in self.document.chosen() {
            pen.dot(grid.cell(index), ACCENT, "");
        }
        let cells = 0..self.document.figures().len();
        for index in cells.clone() {
            if let Status::Failed(_) = self.document.figure(index).status() {
                pen.dot(grid.cell(index), ERROR, "");
            }
            if self.shows_all() && !self.is_pointed_at(index) {
                self.paint_cell(pen, grid, index);
            }
        }
        // These may be wider than their cells, and so go on top.
        for index in cells.filter(|&index| self.is_pointed_at(index)) {
            self.paint_cell(pen, grid, index);
        }
    }

    fn paint_cell(&self, pen: &Pen, grid: &Grid, index: usize) {
        let foot = grid.cell(index) - dvec3(0.0, LABEL_IN_FRONT, 0.0);
        let (Some(place), Some(next)) = (pen.place(foot), pen.place(foot + self.rightward * grid.spacing.x)) else {
            return;
        };
        let cell_width = place.distance(next);
        let mut room = cell_width - GAP_BETWEEN_LABELS;
        // The selected file's whole name is in the panel, and would only cover its neighbours' here.
        if self.hovered == Some(index) || (self.selected == Some(index) && room <= LEAST_ROOM) {
            room = room.max(WIDEST_LABEL);
        }
        if room <= LEAST_ROOM || !pen.rect.expand(room).contains(place) {
            return;
        }
        let font = FontId::proportional((TEXT_SHARE_OF_CELL * cell_width).round().clamp(SMALL_TEXT, LARGE_TEXT));
        let label = &self.document.figure(index).label;
        let label = if self.hovered == Some(index) { label } else { &label.brief() };
        let text = fitted_label(pen.painter, &font, label, room);
        pen.label(place + vec2(0.0, 3.0), Align2::CENTER_TOP, text, font, self.text_color(pen, index));
    }

    fn named_figures(&self) -> Vec<usize> {
        let mut named = Vec::new();
        for (rank, &index) in self.scene.drawn().iter().enumerate() {
            if (self.shows_all() && rank < MOST_NAMED) || self.is_pointed_at(index) {
                named.push(index);
            }
        }
        named
    }

    fn paint_over_heads(&self, pen: &Pen) {
        let mut taken: Vec<Rect> = Vec::new();
        for index in self.named_figures() {
            let bounds = self.scene.posed(index).bounds();
            let Some(top) = pen.place(bounds.centre().with_z(bounds.max.z)) else { continue };
            if !pen.rect.expand(LEGEND_LINE).contains(top) {
                continue;
            }
            let (text, font) = self.large_text(pen, index);
            let size = pen.painter.layout_no_wrap(text.clone(), font.clone(), Color32::WHITE).size();
            let mut rect = Align2::CENTER_BOTTOM.anchor_size(top - vec2(0.0, GAP_BETWEEN_LABELS), size);
            rect = rect.translate(vec2(0.0, (pen.rect.top() + self.covered_top + 2.0 - rect.top()).max(0.0)));
            // Where figures meet, their labels stand side by side, since there may be no room above.
            while let Some(other) = taken.iter().find(|other| other.expand2(vec2(4.0, 1.0)).intersects(rect)) {
                rect = rect.translate(vec2(other.right() + GAP_BETWEEN_LABELS - rect.left(), 0.0));
            }
            taken.push(rect);
            pen.label(rect.min, Align2::LEFT_TOP, text, font, self.text_color(pen, index));
        }
    }

    fn legend_corner(&self, pen: &Pen) -> Pos2 {
        pen.rect.right_top() + vec2(-LEGEND_MARGIN, self.covered_top + LEGEND_MARGIN)
    }

    fn paint_legend(&self, pen: &Pen) {
        let mut place = self.legend_corner(pen);
        let named = self.named_figures();
        for &index in &named {
            self.write(pen, index, place, Align2::RIGHT_TOP, self.text_color(pen, index));
            place.y += LEGEND_LINE;
        }
        let unnamed = self.scene.drawn().len() - named.len();
        if self.shows_all() && unnamed > 0 {
            let (font, ink) = (FontId::proportional(SMALL_TEXT), ink_and_paper(pen.background).0);
            pen.label(place, Align2::RIGHT_TOP, format!("and {unnamed} more"), font, ink);
        }
    }

    fn large_text(&self, pen: &Pen, index: usize) -> (String, FontId) {
        let (label, font) = (&self.document.figure(index).label.brief(), FontId::proportional(LARGE_TEXT));
        // The user's own words are shown whole if the picture can hold them.
        let share = if label.is_given() { 1.0 } else { LABEL_SHARE_OF_PICTURE };
        let room = share * (pen.rect.width() - 2.0 * LEGEND_MARGIN);
        (fitted_label(pen.painter, &font, label, room), font)
    }

    fn write(&self, pen: &Pen, index: usize, place: Pos2, anchor: Align2, color: Color32) {
        let (text, font) = self.large_text(pen, index);
        pen.label(place, anchor, text, font, color);
    }
}
