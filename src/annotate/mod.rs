//! The text and lines that are painted flat over a picture, in the window and in a file alike.

#[cfg(target_family = "wasm")]
mod browser_glyphs;
mod figure_labels;
mod marks;
mod offscreen;
pub mod palette;
mod pen;
mod robot;
mod text;

use std::borrow::Borrow;

use egui::{Color32, Painter, Rect, Stroke};
use glam::DMat4;

use self::figure_labels::FigureLabels;
use self::marks::FigureMarks;
pub use self::offscreen::{flat_overlay, paint_caption};
pub use self::pen::Pen;
pub use self::text::{cut_to_fit, fitted_label, install_fonts, short_name};
use crate::math::View;
use crate::scene::{Background, Document, Figure, Layer, Scene};

/// Within this many degrees of level, an orthographic camera sees the floor as a line.
const LEVEL_DEGREES: f64 = 1.0;

/// What the user has picked out.
#[derive(Default)]
pub struct Highlight {
    /// The figure that the rest is about, unless it is only hovered.
    pub figure: Option<usize>,
    pub hovered_figure: Option<usize>,
    pub node: Option<usize>,
    /// A gizmo takes the place of the node's label and arcs.
    pub has_gizmo: bool,
}

/// The labels, trails and joint marks of a scene.
pub struct Annotations<'a, F> {
    pub document: &'a Document<F>,
    pub scene: &'a Scene,
    pub view: View,
    /// The view's own, unless the lab is trying another.
    pub clip_from_world: DMat4,
    pub background: Background,
    pub highlight: Highlight,
    /// The names of the nodes whose trails the user chose. With none, each figure shows its extremities.
    pub trails: &'a [String],
    /// The height in points that buttons cover at the top of the picture.
    pub covered_top: f32,
}

impl<F: Borrow<Figure>> Annotations<'_, F> {
    /// False if painting them would add nothing to a picture with no window.
    pub fn has_any(&self) -> bool {
        let layers = self.scene.layers();
        let has_marks = [Layer::Labels, Layer::Trails, Layer::Joints, Layer::Contacts, Layer::Mass, Layer::Faults]
            .into_iter()
            .any(|layer| layers.has(layer));
        has_marks || self.sees_floor_edge_on() || self.figure_labels().has_any()
    }

    /// One that draws in the world.
    pub fn pen<'p>(&self, painter: &'p Painter, rect: Rect) -> Pen<'p> {
        Pen { painter, rect, clip_from_space: self.clip_from_world, background: self.background }
    }

    pub fn paint(&self, painter: &Painter, rect: Rect) {
        let pen = self.pen(painter, rect);
        if self.sees_floor_edge_on()
            && let Some(floor) = pen.place(self.view.camera.target.with_z(self.scene.environment().floor))
        {
            painter.hline(rect.x_range(), floor.y, Stroke::new(1.0, Color32::GRAY.gamma_multiply(0.7)));
        }
        for &index in self.scene.detailed() {
            self.paint_figure(&pen, index);
        }
        self.figure_labels().paint(&pen);
    }

    fn paint_figure(&self, pen: &Pen, index: usize) {
        let (posed, layers) = (self.scene.posed(index), self.scene.layers());
        let is_highlighted = self.highlight.figure == Some(index);
        let marks = FigureMarks {
            pen,
            posed,
            selection: if is_highlighted { self.highlight.node } else { None },
            has_gizmo: self.highlight.has_gizmo,
        };
        if layers.has(Layer::Trails) {
            let mut nodes: Vec<usize> = self.trails.iter().filter_map(|name| posed.rig().find_node(name)).collect();
            if self.trails.is_empty() {
                nodes = posed.animation().extremities().to_vec();
            }
            for node in nodes {
                marks.paint_trail(node, self.scene.tint_of(index));
            }
        }
        if layers.has(Layer::Contacts) {
            marks.paint_contacts();
        }
        if layers.has(Layer::Mass) {
            robot::paint_masses(pen, posed);
        }
        robot::paint_faults(pen, posed, self.scene.faults_of(index));
        if layers.has(Layer::Joints) {
            marks.paint_joints();
        }
        // Among several, that layer names the figures instead.
        marks.paint_node_names(layers.has(Layer::Labels) && !self.document.shows_several());
    }

    fn figure_labels(&self) -> FigureLabels<'_, F> {
        FigureLabels {
            covered_top: self.covered_top,
            document: self.document,
            scene: self.scene,
            rightward: self.view.camera.basis()[0],
            selected: self.highlight.figure,
            hovered: self.highlight.hovered_figure,
        }
    }

    /// The grid then has no area, so a line stands for it.
    fn sees_floor_edge_on(&self) -> bool {
        let camera = &self.view.camera;
        self.scene.layers().has(Layer::Ground) && camera.orthographic && (camera.phi - 90.0).abs() < LEVEL_DEGREES
    }
}
