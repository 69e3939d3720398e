//! What is under the pointer. In a crowd, only the first figure can be picked.

use glam::{DAffine3, DVec2, DVec3, Vec3};

use super::{Layer, Layers, PosedRig};
use crate::eval::is_carrier;
use crate::math::{Ray, View};
use crate::rig::{MeshInstance, Role, Shape};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hit {
    pub node: usize,
    /// In the world.
    pub point: DVec3,
}

impl PosedRig {
    /// Bones are drawn over shapes, so they come first. One counts within `slack` pixels.
    pub fn pick(&self, view: &View, pixel: DVec2, layers: Layers, slack: f64) -> Option<Hit> {
        let bone = layers.has(Layer::Bones).then(|| self.pick_bone(view, pixel, slack)).flatten();
        bone.or_else(|| self.pick_shape(view.ray(pixel), layers))
    }

    fn pick_bone(&self, view: &View, pixel: DVec2, slack: f64) -> Option<Hit> {
        let (rig, clip_from_world) = (self.rig(), view.clip_from_world());
        let seen = |node: usize| {
            let point = self.worlds[node].translation;
            let place = view.pixel_from_clip(clip_from_world * point.extend(1.0))?;
            (!is_carrier(rig, self.stats.anchor, node)).then_some((point, place))
        };
        let ball = |node: usize| {
            let (point, place) = seen(node)?;
            Some((place.distance(pixel) - 0.6 * slack, Hit { node, point })).filter(|hit| hit.0 < 0.4 * slack)
        };
        let bone = |tip: usize| {
            let node = rig.nodes()[tip].parent?;
            let ((start, from), (end, to)) = (seen(node)?, seen(tip)?);
            let share = ((pixel - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
            let (point, gap) = (start.lerp(end, share), from.lerp(to, share).distance(pixel));
            let radius = (0.15 * start.distance(end)).min(0.02 * self.stats.size) * (1.0 - 0.7 * share);
            let radius = radius * from.distance(to) / start.distance(end);
            (gap < slack.max(radius)).then_some((gap, Hit { node, point }))
        };
        let hits = (0..self.worlds.len()).flat_map(|node| [ball(node), bone(node)]).flatten();
        hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|hit| hit.1)
    }

    fn pick_shape(&self, ray: Ray, layers: Layers) -> Option<Hit> {
        let shapes = self
            .rig()
            .nodes()
            .iter()
            .zip(0..)
            .flat_map(|(own, node)| own.shapes.iter().map(move |shape| (node, shape)));
        let enters = |(node, shape): (usize, _)| {
            let shape: &Shape = shape;
            let bounds = shape.bounds(self.worlds[node], &self.worlds);
            let is_shown = layers.has(if shape.role == Role::Collision { Layer::Collision } else { Layer::Shapes });
            Some((ray.meets_box(bounds.padded(0.3 * bounds.radius())).filter(|_| is_shown)?[0], node, shape))
        };
        let mut candidates: Vec<(f64, usize, &Shape)> = shapes.filter_map(enters).collect();
        candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut nearest: Option<(f64, usize)> = None;
        for (enters, node, shape) in candidates {
            if nearest.is_some_and(|nearest| nearest.0 < enters) {
                break;
            }
            nearest = nearest.into_iter().chain(self.meet_shape(ray, node, shape)).min_by(|a, b| a.0.total_cmp(&b.0));
        }
        nearest.map(|(t, node)| Hit { node, point: ray.at(t) })
    }

    /// The t of the hit, and the node that has the most pull there.
    fn meet_shape(&self, ray: Ray, node: usize, shape: &Shape) -> Option<(f64, usize)> {
        let instance = shape.mesh().cloned().or_else(|| shape.geometry.triangles().ok().map(MeshInstance::rigid))?;
        let rigid: DAffine3 = self.worlds[node] * shape.node_from_shape;
        let morphed = (!instance.morph_joints.is_empty())
            .then(|| instance.mesh.morphed(&self.pose[instance.morph_joints.clone()]));
        let vertices = morphed.as_deref().unwrap_or(instance.mesh.vertices());
        let places: Vec<Vec3> = vertices
            .iter()
            .map(|vertex| (instance.place(vertex, rigid, &self.worlds) - ray.origin).as_vec3())
            .collect();
        let ray = Ray { origin: DVec3::ZERO, ..ray };
        let meet = |face: &[u32; 3]| {
            let (t, weights) = ray.meets_triangle(face.map(|corner| places[corner as usize].as_dvec3()))?;
            Some((t, &vertices[face[weights.max_position()] as usize]))
        };
        let (t, vertex) =
            instance.mesh.indices().as_chunks().0.iter().filter_map(meet).min_by(|a, b| a.0.total_cmp(&b.0))?;
        let bone = vertex.influences().next().and_then(|(bone, _)| instance.skin.get(bone));
        Some((t, bone.map_or(node, |bone| bone.node)))
    }
}
