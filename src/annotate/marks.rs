//! What is painted on one figure: its trails, its joints and the names of its nodes.

use egui::{Color32, FontId, Pos2, Rect, Stroke, vec2};
use glam::DVec3;

use super::Pen;
use super::palette::{ACCENT, WARNING, ink_and_paper, rgb};
use super::text::short_name;
use crate::eval::{JointAxis, is_carrier};
use crate::rig::{AngleUnit, JointKind, Side};
use crate::scene::{PosedRig, Tint, side_color};

const MOST_NODES_WITH_JOINTS: usize = 200;
const MOST_NODES_NAMED: usize = 2000;
/// A joint's arc is this share of its limb's length, up to the second share of the figure's size.
const ARC_SHARE_OF_LIMB: f64 = 0.2;
const LARGEST_ARC: f64 = 0.07;
/// In radii of the arc.
const AXIS_LENGTH: f64 = 1.3;
const ARC_SEGMENTS: i32 = 48;

/// In metres, for a person of the usual size.
const CONTACT_RADIUS: f64 = 0.06;
/// How strong a trail is at the present: toward the past, and toward the future.
const TRAIL_STRENGTHS: [f32; 2] = [1.0, 0.45];
/// In points: from a node to its name, and how near a node the name may cover another.
const NAME_OFFSET: f32 = 9.0;
const SAME_PLACE: f32 = 24.0;

pub(super) struct FigureMarks<'a> {
    pub pen: &'a Pen<'a>,
    pub posed: &'a PosedRig,
    pub selection: Option<usize>,
    /// A gizmo takes the place of the selection's label and arcs.
    pub has_gizmo: bool,
}

impl FigureMarks<'_> {
    /// In the figure's colour if it has one, and otherwise in that of the node's side.
    pub fn paint_trail(&self, node: usize, tint: Option<Tint>) {
        let side = self.posed.rig().body().side(node);
        let color = match (tint, side) {
            (Some(tint), _) => rgb(tint.color),
            (None, None) if !self.pen.background.is_dark() => Color32::GRAY,
            (None, _) => rgb(side_color(side)),
        };
        for (path, strength) in self.posed.trail(node).iter().zip(TRAIL_STRENGTHS) {
            for (index, ends) in path.windows(2).enumerate() {
                let fading = 1.0 - index as f32 / path.len() as f32;
                self.pen.line(ends[0], ends[1], color.gamma_multiply(strength * fading), 2.0);
            }
        }
    }

    /// A disc under each heel and each ball that is planted, in the colour of its side.
    pub fn paint_contacts(&self) {
        let animation = self.posed.animation();
        let (Ok(review), Some(clip)) = (animation.review(), animation.clip()) else { return };
        let (Some(feet), Some(contacts)) = (&review.feet, &review.contacts) else { return };
        let radius = CONTACT_RADIUS * feet.scale * self.posed.scale();
        for (side, points) in Side::BOTH.into_iter().zip(feet.sole_points(self.posed.worlds())) {
            let planted = contacts.planted(clip.frame_at(self.posed.time()), side);
            for (point, _) in points.into_iter().zip(planted).filter(|(_, is_planted)| *is_planted) {
                self.pen.level_disc(point, radius, rgb(side_color(Some(side))));
            }
        }
    }

    /// Those of the selected node or, with none, of every node.
    pub fn paint_joints(&self) {
        let nodes = match self.selection {
            Some(_) if self.has_gizmo => 0..0,
            Some(node) => node..node + 1,
            None => 0..self.posed.rig().nodes().len().min(MOST_NODES_WITH_JOINTS),
        };
        for node in nodes {
            for handle in self.posed.handles(node) {
                self.paint_joint(&handle);
            }
        }
    }

    /// The axis, the range that the limits allow, and a spoke at the present value.
    fn paint_joint(&self, handle: &JointAxis) {
        let (pen, rig) = (self.pen, self.posed.rig());
        let (joint, value) = (&rig.joints()[handle.joint], self.posed.pose()[handle.joint]);
        if joint.kind != JointKind::Hinge && joint.min.is_none() && joint.max.is_none() {
            return;
        }
        // A finger's arc is smaller than an arm's.
        let origin = handle.origin();
        let limb = self.posed.outline_of(rig.owner(handle.joint));
        let limb_length = limb.into_iter().map(|point| point.distance(origin)).fold(0.0, f64::max);
        let radius = (ARC_SHARE_OF_LIMB * limb_length).min(LARGEST_ARC * self.posed.size());
        pen.arrow(origin, origin + handle.direction() * AXIS_LENGTH * radius, ACCENT, "");

        let (low, span) = if handle.is_turn {
            let full_turn = rig.angle_unit().convert(360.0, AngleUnit::Degrees);
            let low = joint.min.unwrap_or(0.0);
            (low, (joint.max.unwrap_or(full_turn) - low).min(full_turn))
        } else {
            let low = joint.min.unwrap_or(value);
            (low, joint.max.unwrap_or(value) - low)
        };
        let point = |step: i32| handle.point_at(low + span * f64::from(step) / f64::from(ARC_SEGMENTS), radius);
        let arc: Vec<DVec3> = (0..=ARC_SEGMENTS).map(point).collect();
        let color = if joint.follows.is_some() { Color32::GRAY } else { WARNING };
        for ends in arc.windows(2) {
            pen.line(ends[0], ends[1], color, 2.0);
        }
        if joint.min.is_some() {
            pen.bead(point(0), color);
            pen.bead(point(ARC_SEGMENTS), color);
        }
        pen.line(origin, handle.point_at(value, radius), color, 1.2);
    }

    /// The selected node's and, if `all`, the others'. A name that would cover an earlier one or another node is left
    /// out, so zooming in shows more.
    pub fn paint_node_names(&self, all: bool) {
        let (painter, picture) = (self.pen.painter, self.pen.rect);
        let (ink, paper) = ink_and_paper(self.pen.background);
        let places = self.named_places(all);
        let mut taken: Vec<Rect> = Vec::new();
        for &(node, place) in &places {
            let name = short_name(&self.posed.rig().nodes()[node].name);
            let text = painter.layout_no_wrap(name.into(), FontId::proportional(12.0), ink);
            let right = Rect::from_min_size(place + vec2(NAME_OFFSET, -text.size().y / 2.0), text.size());
            let left = right.translate(vec2(-2.0 * NAME_OFFSET - text.size().x, 0.0));
            let outward_first = if place.x < picture.center().x { [left, right] } else { [right, left] };

            let hides_node = |rect: Rect| {
                places.iter().any(|&(_, other)| rect.expand(2.0).contains(other) && other.distance(place) > SAME_PLACE)
            };
            let is_free = |rect: &Rect| !taken.iter().any(|other| other.intersects(*rect)) && !hides_node(*rect);
            let Some(rect) = outward_first.into_iter().find(is_free) else { continue };
            taken.push(rect.expand2(vec2(10.0, 1.0)));
            painter.line_segment([place, rect.clamp(place)], Stroke::new(1.0, ink));
            painter.rect_filled(rect.expand2(vec2(3.0, 0.5)), 3, paper);
            painter.circle_filled(place, 1.5, ink);
            painter.galley(rect.min, text, ink);
        }
    }

    /// The nodes to be named that are in the picture, with their places there. The selection comes first.
    fn named_places(&self, all: bool) -> Vec<(usize, Pos2)> {
        let (rig, anchor) = (self.posed.rig(), self.posed.stats().anchor);
        let mut nodes = Vec::new();
        if !self.has_gizmo {
            nodes.extend(self.selection);
        }
        if all {
            let is_other = |&node: &usize| {
                Some(node) != self.selection && !is_carrier(rig, anchor, node) && !self.posed.is_missing(node)
            };
            nodes.extend((0..rig.nodes().len()).filter(is_other));
        }
        let mut places = Vec::new();
        for node in nodes {
            if let Some(place) = self.pen.place(self.posed.worlds()[node].translation)
                && self.pen.rect.contains(place)
            {
                places.push((node, place));
            }
        }
        places.truncate(MOST_NODES_NAMED);
        places
    }
}
