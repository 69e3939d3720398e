//! The layers that are painted flat over the picture: labels, trails and joints.

use egui::{Color32, FontId, Painter, Pos2, Rect, Stroke, vec2};
use glam::{DMat4, DVec3};

use super::pen::Pen;
use super::theme;
use super::widgets::short_name;
use crate::editor::Editor;
use crate::eval::{JointAxis, is_carrier};
use crate::math::View;
use crate::rig::{AngleUnit, JointKind};
use crate::scene::{Background, Layer, Layers, PosedRig, side_color};

pub struct Annotations<'a> {
    pub scene: &'a PosedRig,
    pub view: View,
    pub clip_from_world: DMat4,
    pub layers: Layers,
    pub background: Background,
    pub selection: Option<usize>,
    /// A gizmo takes the place of the selection's label and arcs.
    pub has_gizmo: bool,
    pub traced_nodes: Vec<usize>,
}

impl<'a> Annotations<'a> {
    pub fn of(editor: &'a Editor) -> Self {
        let Editor { layers, background, .. } = *editor;
        let (selection, has_gizmo) = (editor.shown_selection(), !editor.gizmo().is_empty() || editor.grip().is_some());
        Self {
            scene: editor.scene(),
            view: editor.view(),
            clip_from_world: editor.shot().clip_from_world(),
            layers,
            background,
            selection,
            has_gizmo,
            traced_nodes: editor.traced_nodes(),
        }
    }

    pub fn paint(&self, painter: &Painter, rect: Rect) {
        let pen = Pen { painter, rect, clip_from_space: self.clip_from_world, background: self.background };
        if let Some(floor) = self.level_floor().and_then(|point| pen.place(point)) {
            painter.hline(rect.x_range(), floor.y, Stroke::new(1.0, Color32::GRAY.gamma_multiply(0.7)));
        }
        if self.layers.has(Layer::Trails) {
            self.traced_nodes.iter().for_each(|&node| self.trail(&pen, node));
        }
        if self.layers.has(Layer::Joints) {
            let nodes = (0..self.scene.rig().nodes().len())
                .filter(|&node| self.selection.is_none_or(|selected| selected == node && !self.has_gizmo));
            nodes.take(200).flat_map(|node| self.scene.handles(node)).for_each(|handle| self.joint(&pen, &handle));
        }
        self.labels(&pen);
    }

    /// A point of the floor, if it is seen so exactly from the side that the grid has no area.
    fn level_floor(&self) -> Option<DVec3> {
        let camera = &self.view.camera;
        let is_level = self.layers.has(Layer::Ground) && camera.orthographic && (camera.phi - 90.0).abs() < 1.0;
        is_level.then(|| camera.target.with_z(self.scene.stats().floor))
    }

    /// False if painting them would add nothing to a picture with no window.
    pub fn has_any(&self) -> bool {
        [Layer::Labels, Layer::Trails, Layer::Joints].into_iter().any(|layer| self.layers.has(layer))
            || self.level_floor().is_some()
    }

    /// The axis, the range that the limits allow, and a spoke at the present value.
    fn joint(&self, pen: &Pen, handle: &JointAxis) {
        let (joint, value) = (&self.scene.rig().joints()[handle.joint], self.scene.pose()[handle.joint]);
        let (rig, origin, size) = (self.scene.rig(), handle.origin(), self.scene.stats().size);
        // A finger's arc is smaller than an arm's.
        let limb = self.scene.outline_of(rig.owner(handle.joint)).into_iter().map(|point| point.distance(origin));
        let radius = (0.2 * limb.fold(0.0, f64::max)).min(0.07 * size);
        if joint.kind != JointKind::Hinge && joint.min.or(joint.max).is_none() {
            return;
        }
        let color = if joint.follows.is_some() { Color32::GRAY } else { theme::WARNING };
        pen.arrow(origin, origin + handle.direction() * 1.3 * radius, theme::ACCENT, "");
        let turn = self.scene.rig().angle_unit().convert(360.0, AngleUnit::Degrees);
        let [low, high] = if handle.is_turn {
            [joint.min.unwrap_or(0.0), joint.max.unwrap_or(turn)]
        } else {
            [joint.min.unwrap_or(value), joint.max.unwrap_or(value)]
        };
        let at = |step: i32| {
            handle.point_at(
                low + (high - low).min(if handle.is_turn { turn } else { f64::MAX }) * f64::from(step) / 48.0,
                radius,
            )
        };
        (0..48).for_each(|step| pen.line(at(step), at(step + 1), color, 2.0));
        [at(0), at(48)].into_iter().filter(|_| joint.min.is_some()).for_each(|end| pen.bead(end, color));
        pen.line(origin, handle.point_at(value, radius), color, 1.2);
    }

    fn trail(&self, pen: &Pen, node: usize) {
        let rig = self.scene.rig();
        let side = rig.body().side(node);
        let color =
            if side.is_none() && !self.background.is_dark() { Color32::GRAY } else { theme::rgb(side_color(side)) };
        for (path, strength) in self.scene.trail(node).iter().zip([1.0, 0.45]) {
            for (index, pair) in path.windows(2).enumerate() {
                pen.line(
                    pair[0],
                    pair[1],
                    color.gamma_multiply(strength * (1.0 - index as f32 / path.len() as f32)),
                    2.0,
                );
            }
        }
    }

    /// A label that would cover an earlier one, or another node, is left out, so zooming in shows more.
    fn labels(&self, pen: &Pen) {
        const MOST_TRIED: usize = 2000;
        let (rig, anchor) = (self.scene.rig(), self.scene.stats().anchor);
        let others =
            (0..rig.nodes().len()).filter(|&node| Some(node) != self.selection && !is_carrier(rig, anchor, node));
        let nodes = self
            .selection
            .filter(|_| !self.has_gizmo)
            .into_iter()
            .chain(others.take(if self.layers.has(Layer::Labels) { usize::MAX } else { 0 }));
        let places = nodes.filter_map(|node| Some((node, pen.place(self.scene.worlds()[node].translation)?)));
        let (ink, paper) = theme::ink_and_paper(self.background);
        let mut taken: Vec<Rect> = Vec::new();
        let places: Vec<(usize, Pos2)> =
            places.filter(|(_, place)| pen.rect.contains(*place)).take(MOST_TRIED).collect();
        let painter = pen.painter;
        for &(node, place) in &places {
            let text =
                painter.layout_no_wrap(short_name(&rig.nodes()[node].name).into(), FontId::proportional(12.0), ink);
            let right = Rect::from_min_size(place + vec2(9.0, -text.size().y / 2.0), text.size());
            let left = right.translate(vec2(-18.0 - text.size().x, 0.0));
            let sides = if place.x < pen.rect.center().x { [left, right] } else { [right, left] };
            let hides_node = |rect: &Rect| {
                places.iter().any(|other| rect.expand(2.0).contains(other.1) && other.1.distance(place) > 24.0)
            };
            let is_free = |rect: &Rect| !taken.iter().any(|other| other.intersects(*rect)) && !hides_node(rect);
            if let Some(rect) = sides.into_iter().find(is_free) {
                painter.line_segment([place, rect.clamp(place)], Stroke::new(1.0, ink));
                taken.push(rect.expand2(vec2(10.0, 1.0)));
                painter.rect_filled(rect.expand2(vec2(3.0, 0.5)), 3, paper);
                painter.circle_filled(place, 1.5, ink);
                painter.galley(rect.min, text, ink);
            }
        }
    }
}
