//! Draws flat lines and marks at places in a 3D space.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, vec2};
use glam::{DMat4, DVec3, DVec4};

use super::palette::{ink_and_paper, legible_on};
use crate::scene::Background;

/// Nothing is drawn to a point that is farther out than this many half-widths of the picture.
const FARTHEST_OUT: f32 = 1e3;
/// In points.
const ARROWHEAD_LENGTH: f32 = 9.0;
const ARROWHEAD_HALF_WIDTH: f32 = 4.0;
const HALF_LETTER_WIDTH: f32 = 3.5;

#[derive(Clone, Copy)]
pub struct Pen<'a> {
    pub painter: &'a Painter,
    pub rect: Rect,
    pub clip_from_space: DMat4,
    pub background: Background,
}

impl Pen<'_> {
    /// A pen for a space inside this one.
    pub fn within(&self, outer_from_inner: DMat4) -> Self {
        Self { clip_from_space: self.clip_from_space * outer_from_inner, ..*self }
    }

    fn ink(&self, color: Color32) -> Color32 {
        legible_on(self.background.is_dark(), color)
    }

    /// Sets a line or a word off from the picture.
    fn halo(&self) -> Color32 {
        if self.background.is_dark() { Color32::BLACK } else { Color32::WHITE }
    }

    /// A path with a halo.
    pub fn bold_path(&self, points: &[DVec3], color: Color32, width: f32) {
        let places = points.iter().filter_map(|&point| self.place(point)).collect();
        self.painter.line(places, Stroke::new(width + 2.0, self.halo().gamma_multiply(0.43)));
        self.path(points, color, width);
    }

    /// Nothing for a point behind the camera.
    pub fn project(&self, point: DVec4) -> Option<Pos2> {
        let clip = self.clip_from_space * point;
        let ndc = (clip / clip.w).as_vec4();
        let is_drawable = clip.w > 0.0 && ndc.x.abs() < FARTHEST_OUT && ndc.y.abs() < FARTHEST_OUT;
        if !is_drawable {
            return None;
        }
        Some(self.rect.center() + vec2(ndc.x, -ndc.y) * self.rect.size() / 2.0)
    }

    pub fn place(&self, point: DVec3) -> Option<Pos2> {
        self.project(point.extend(1.0))
    }

    pub fn line(&self, from: DVec3, to: DVec3, color: Color32, width: f32) {
        if let Some((from, to)) = self.place(from).zip(self.place(to)) {
            self.painter.line_segment([from, to], Stroke::new(width, self.ink(color)));
        }
    }

    /// The line from a point to infinity along a direction. Gives the ends of the part that is in the picture.
    pub fn ray(&self, from: DVec3, direction: DVec3, color: Color32, width: f32) -> Option<[Pos2; 2]> {
        let (start, end) = (from.extend(1.0), direction.extend(0.0));
        // It is cut in clip space, where a point at infinity or behind the camera is like any other.
        let (mut first, mut last) = (0.0_f64, 1.0_f64);
        for outward in [DVec4::X, DVec4::NEG_X, DVec4::Y, DVec4::NEG_Y] {
            let [at_start, at_end] = [start, end].map(|point| (DVec4::W - outward).dot(self.clip_from_space * point));
            match (at_start < 0.0, at_end < 0.0) {
                (true, true) => return None,
                (true, false) => first = first.max(at_start / (at_start - at_end)),
                (false, true) => last = last.min(at_start / (at_start - at_end)),
                (false, false) => {}
            }
        }
        if first >= last {
            return None;
        }
        let ends = [self.project(start.lerp(end, first))?, self.project(start.lerp(end, last))?];
        self.painter.line_segment(ends, Stroke::new(width, self.ink(color)));
        Some(ends)
    }

    pub fn path(&self, points: &[DVec3], color: Color32, width: f32) {
        let places = points.iter().filter_map(|&point| self.place(point)).collect();
        self.painter.line(places, Stroke::new(width, self.ink(color)));
    }

    pub fn arrow(&self, from: DVec3, to: DVec3, color: Color32, name: &str) {
        let (Some(from), Some(to)) = (self.place(from), self.place(to)) else { return };
        let along = (to - from).normalized();
        let base = to - along * from.distance(to).min(ARROWHEAD_LENGTH);
        let across = along.rot90() * ARROWHEAD_HALF_WIDTH;
        let head = vec![to, base - across, base + across];
        self.painter.line_segment([from, base], Stroke::new(2.0, self.ink(color)));
        self.painter.add(egui::Shape::convex_polygon(head, self.ink(color), Stroke::NONE));
        let past_the_tip = along * vec2(6.0 + HALF_LETTER_WIDTH * name.len() as f32, 10.0);
        self.write(to + past_the_tip, Align2::CENTER_CENTER, color, name);
    }

    /// A see-through disc that lies flat in the world.
    pub fn level_disc(&self, centre: DVec3, radius: f64, color: Color32) {
        const SIDES: u32 = 24;
        const OPACITY: f32 = 0.4;
        let corner = |side: u32| glam::DVec2::from_angle(std::f64::consts::TAU * f64::from(side) / f64::from(SIDES));
        let corners = (0..SIDES).map(|side| self.place(centre + radius * corner(side).extend(0.0)));
        if let Some(corners) = corners.collect::<Option<Vec<Pos2>>>() {
            let outline = Stroke::new(1.5, self.ink(color));
            self.painter.add(egui::Shape::convex_polygon(corners, color.gamma_multiply(OPACITY), outline));
        }
    }

    pub fn bead(&self, point: DVec3, color: Color32) {
        if let Some(place) = self.place(point) {
            self.painter.circle_filled(place, 2.2, self.ink(color));
        }
    }

    pub fn dot(&self, point: DVec3, color: Color32, name: &str) {
        if let Some(place) = self.place(point) {
            self.dot_at(place, color, name);
        }
    }

    pub fn dot_at(&self, place: Pos2, color: Color32, name: &str) {
        self.painter.circle(place, 4.5, color, Stroke::new(1.5, Color32::BLACK));
        self.write(place + vec2(-7.0, 4.0), Align2::RIGHT_TOP, color, name);
    }

    pub fn text(&self, point: DVec3, color: Color32, text: &str) {
        if let Some(place) = self.place(point) {
            self.write(place + vec2(3.0, -3.0), Align2::LEFT_BOTTOM, color, text);
        }
    }

    /// Text in a box that sets it off from the picture.
    pub fn label(&self, place: Pos2, anchor: Align2, text: String, font: FontId, color: Color32) {
        if text.is_empty() {
            return;
        }
        let text = self.painter.layout_no_wrap(text, font, color);
        let rect = anchor.anchor_size(place, text.size());
        self.painter.rect_filled(rect.expand2(vec2(3.0, 0.5)), 3, ink_and_paper(self.background).1);
        self.painter.galley(rect.min, text, color);
    }

    /// Text with a shadow.
    pub fn write(&self, place: Pos2, anchor: Align2, color: Color32, text: &str) {
        for (offset, color) in [(1.0, self.halo()), (0.0, self.ink(color.to_opaque()))] {
            self.painter.text(place + vec2(offset, offset), anchor, text, FontId::proportional(14.0), color);
        }
    }
}
