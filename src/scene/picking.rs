//! What is under the pointer. In a crowd, only the first copy can be picked.

#![allow(missing_docs, reason = "it is public only for the tests")]

use glam::{DVec2, DVec3, Vec3};

use super::skeleton::bone_radius;
use super::{Layer, Layers, PosedRig, Scene};
use crate::eval::is_carrier;
use crate::math::{Ray, View};
use crate::rig::{MeshInstance, Shape};

/// A ball wins over a bone unless the bone is nearer the pointer by this share of the slack.
const BALL_ADVANTAGE: f64 = 0.6;
/// How much thinner a bone is at its tip than at its base, as a share.
const BONE_TAPER: f64 = 0.7;
/// A shape's box comes from a few of its vertices, so it is padded by this share of its radius.
const SHAPE_BOX_MARGIN: f64 = 0.3;
/// A figure counts as pointed at this far outside its box, as a share of its size.
const FIGURE_BOX_MARGIN: f64 = 0.09;
/// Where the boxes of figures overlap, this many of the nearest are looked at closely.
const MOST_FIGURES_TRIED: usize = 16;

/// A node, and the point of it that is under the pointer.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hit {
    pub node: usize,
    /// In the world.
    pub point: DVec3,
}

impl Scene {
    /// The figure at a pixel: the nearest that is really there, or else the one whose box is the closest fit.
    pub(crate) fn pick_figure(&self, view: &View, pixel: DVec2, slack: f64) -> Option<usize> {
        let ray = view.ray(pixel);
        let mut candidates: Vec<(f64, usize)> = Vec::new();
        for &index in self.drawn() {
            let posed = self.posed(index);
            if let Some([enters, _]) = ray.meets_box(posed.bounds().padded(FIGURE_BOX_MARGIN * posed.size())) {
                candidates.push((enters, index));
            }
        }
        candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
        candidates.truncate(MOST_FIGURES_TRIED);
        if let [(_, only)] = candidates[..] {
            return Some(only);
        }

        let mut nearest: Option<(f64, usize)> = None;
        for &(_, index) in &candidates {
            let Some(hit) = self.posed(index).pick(view, pixel, self.layers_of(index), slack) else { continue };
            let distance = hit.point.distance(ray.origin);
            if nearest.is_none_or(|(least, _)| distance < least) {
                nearest = Some((distance, index));
            }
        }
        if let Some((_, index)) = nearest {
            return Some(index);
        }
        let pixels_off_centre = |index: usize| {
            view.pixel(self.posed(index).bounds().centre()).map_or(f64::INFINITY, |centre| centre.distance(pixel))
        };
        let indices = candidates.into_iter().map(|(_, index)| index);
        indices.min_by(|&a, &b| pixels_off_centre(a).total_cmp(&pixels_off_centre(b)))
    }
}

impl PosedRig {
    /// Bones are drawn over shapes, so they come first. One counts within `slack` pixels.
    pub(crate) fn pick(&self, view: &View, pixel: DVec2, layers: Layers, slack: f64) -> Option<Hit> {
        if (layers.has(Layer::Bones) || (layers.has(Layer::Markers) && self.rig().has_markers()))
            && let Some(hit) = self.pick_bone(view, pixel, slack)
        {
            return Some(hit);
        }
        self.pick_shape(view.ray(pixel), layers)
    }

    fn pick_bone(&self, view: &View, pixel: DVec2, slack: f64) -> Option<Hit> {
        let (rig, clip_from_world) = (self.rig(), view.clip_from_world());
        // A node's point in the world and its place in the picture, if it is drawn.
        let seen = |node: usize| {
            if is_carrier(rig, self.stats().anchor, node) || self.is_missing(node) {
                return None;
            }
            let point = self.worlds()[node].translation;
            Some((point, view.pixel_from_clip(clip_from_world * point.extend(1.0))?))
        };

        // Each with its distance from the pointer, in pixels.
        let mut hits: Vec<(f64, Hit)> = Vec::new();
        for node in 0..rig.nodes().len() {
            let Some((end, end_pixel)) = seen(node) else { continue };
            if end_pixel.distance(pixel) < slack {
                hits.push((end_pixel.distance(pixel) - BALL_ADVANTAGE * slack, Hit { node, point: end }));
            }

            let Some(parent) = rig.nodes()[node].parent else { continue };
            let Some((start, start_pixel)) = seen(parent) else { continue };
            let along = end_pixel - start_pixel;
            let share = ((pixel - start_pixel).dot(along) / along.length_squared()).clamp(0.0, 1.0);
            let gap = start_pixel.lerp(end_pixel, share).distance(pixel);
            let radius = bone_radius(start.distance(end), self.size()) * (1.0 - BONE_TAPER * share);
            let pixels_a_metre = along.length() / start.distance(end);
            if gap < slack.max(radius * pixels_a_metre) {
                hits.push((gap, Hit { node: parent, point: start.lerp(end, share) }));
            }
        }
        hits.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, hit)| hit)
    }

    fn pick_shape(&self, ray: Ray, layers: Layers) -> Option<Hit> {
        // Each with the distance along the ray at which that enters its box.
        let mut candidates: Vec<(f64, usize, &Shape)> = Vec::new();
        for (node, shape) in self.shapes_in(layers) {
            let bounds = shape.bounds(self.worlds()[node], self.worlds());
            if let Some([enters, _]) = ray.meets_box(bounds.padded(SHAPE_BOX_MARGIN * bounds.radius())) {
                candidates.push((enters, node, shape));
            }
        }
        candidates.sort_by(|a, b| a.0.total_cmp(&b.0));

        let mut nearest: Option<(f64, usize)> = None;
        for (enters, node, shape) in candidates {
            if nearest.is_some_and(|(least, _)| least < enters) {
                break;
            }
            if let Some((distance, node)) = self.meet_shape(ray, node, shape)
                && nearest.is_none_or(|(least, _)| distance < least)
            {
                nearest = Some((distance, node));
            }
        }
        nearest.map(|(distance, node)| Hit { node, point: ray.at(distance) })
    }

    /// The distance along the ray to the shape, and the node that has the most pull there.
    fn meet_shape(&self, ray: Ray, node: usize, shape: &Shape) -> Option<(f64, usize)> {
        let instance = match shape.mesh() {
            Some(instance) => instance.clone(),
            None => MeshInstance::rigid(shape.geometry.triangles().ok()?),
        };
        let morphed;
        let mut vertices = instance.mesh.vertices();
        if !instance.deforming_joints().is_empty() {
            morphed = instance.mesh.morphed(&self.pose()[instance.deforming_joints()]);
            vertices = &morphed;
        }

        // From the ray's origin, where 32 bits are enough.
        let world_from_shape = self.worlds()[node] * shape.node_from_shape;
        let place = |vertex| (instance.place(vertex, world_from_shape, self.worlds()) - ray.origin).as_vec3();
        let places: Vec<Vec3> = vertices.iter().map(place).collect();
        let ray = Ray { origin: DVec3::ZERO, ..ray };

        let meet = |face: &[u32; 3]| {
            let (distance, weights) = ray.meets_triangle(face.map(|corner| places[corner as usize].as_dvec3()))?;
            Some((distance, &vertices[face[weights.max_position()] as usize]))
        };
        let faces = instance.mesh.indices().as_chunks().0;
        let (distance, nearest_vertex) = faces.iter().filter_map(meet).min_by(|a, b| a.0.total_cmp(&b.0))?;
        let strongest_bone = nearest_vertex.influences().next().and_then(|(bone, _)| instance.skin.get(bone));
        Some((distance, strongest_bone.map_or(node, |bone| bone.node)))
    }
}
