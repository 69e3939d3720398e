//! What holds for a figure through its whole clip: its size, its floor, its front and its path.

use std::collections::BTreeMap;

use glam::{DAffine3, DVec3};

use super::Animation;
use super::floor::FloorSurvey;
use super::framed_nodes::framed_nodes;
use crate::eval::{CompiledRig, find_anchor, path_of, sample_poses};
use crate::math::{Bounds, largest_scale, quantile};
use crate::rig::{Edits, Rig, Role, Shape, Side};

/// All in the world's axes and metres.
#[derive(Debug, Clone)]
pub struct ClipStats {
    /// The node that carries the figure about.
    pub anchor: usize,
    /// The figure's usual longest side.
    pub size: f64,
    /// The height at which the ground is drawn.
    pub floor: f64,
    /// The theta from which the figure is seen from the front at the start.
    pub front: f64,
    /// The figure's bounds at some times through the clip.
    pub samples: Vec<(f64, Bounds)>,
    /// A box that holds the figure all through the clip, with its travel taken out.
    pub sweep: Bounds,
    /// How far anything that is drawn lies from the figure's nodes, through the clip.
    pub(super) margin: f64,
    /// For each node, the largest scale that its world matrix has through the clip.
    pub(super) scales: Vec<f64>,
    /// The anchor's track over the ground at even times, smoothed, from the origin.
    path: Vec<DVec3>,
    seconds: f64,
    node_radius: f64,
    /// For each node, whether its origin counts toward the bounds.
    is_framed: Vec<bool>,
    /// How far morph targets take the boxes of some nodes' meshes outward, on each side.
    swells: BTreeMap<usize, Bounds>,
}

impl ClipStats {
    pub(super) fn survey(animation: &Animation, compiled: &CompiledRig) -> Self {
        let (rig, root) = (&*animation.rig, animation.placement.world_from_file());
        let poses = sample_poses(rig, animation.clip.as_deref());
        let anchor = find_anchor(rig, &poses);
        let seconds = animation.clip.as_ref().map_or(0.0, |clip| clip.seconds);
        let (first_worlds, mut floor) = (compiled.worlds(&poses[0], root), FloorSurvey::new(animation, anchor));
        let mut stats = Self {
            anchor,
            size: 0.0,
            floor: 0.0,
            front: front(rig, &first_worlds),
            samples: Vec::new(),
            sweep: Bounds::EMPTY,
            margin: 0.0,
            scales: vec![0.0; rig.nodes().len()],
            path: ground_track(animation, anchor),
            seconds,
            node_radius: 0.0,
            is_framed: framed_nodes(rig, anchor, &first_worlds),
            swells: swells(rig, &poses, |pose| compiled.worlds(pose, root)),
        };
        for (index, pose) in poses.iter().enumerate() {
            let time = seconds * index as f64 / (poses.len() - 1).max(1) as f64;
            let worlds = compiled.worlds(pose, root);
            let bounds = stats.bounds(rig, &worlds);
            stats.margin = stats.margin.max(stats.margin_at(rig, &worlds));
            stats
                .scales
                .iter_mut()
                .zip(&worlds)
                .for_each(|(scale, world)| *scale = scale.max(largest_scale(world.matrix3)));
            stats.sweep = stats.sweep.union(bounds.shifted(-stats.travel(time)));
            stats.samples.push((time, bounds));
            floor.add_pose(&worlds, bounds);
        }
        let size = quantile(stats.samples.iter().map(|(_, bounds)| bounds.size().max_element()), 0.7);
        stats.size = if size > 0.0 && size.is_finite() { size } else { animation.placement.unit };
        stats.floor = floor.height(stats.size);
        // Bones and axes reach a little past their nodes.
        stats.margin += 0.06 * stats.size;
        stats.node_radius = if rig.has_shapes() { 0.0 } else { 0.02 * stats.size };
        stats
    }

    /// With room for the vertices that a mesh's outliers miss, and for poses between those that were tried.
    pub(super) fn margin_at(&self, rig: &Rig, worlds: &[DAffine3]) -> f64 {
        let shapes = rig
            .nodes()
            .iter()
            .zip(worlds)
            .flat_map(|(node, &world)| node.shapes.iter().map(move |shape| (shape, world)));
        1.3 * shapes.map(|(shape, world)| shape.reach_from_nodes(world, worlds)).fold(0.0, f64::max)
    }

    /// How far the figure has gone over the ground since the start of the clip.
    pub fn travel(&self, time: f64) -> DVec3 {
        let Some(last) = self.path.len().checked_sub(1).filter(|&last| last > 0) else { return DVec3::ZERO };
        let place = (time / self.seconds).clamp(0.0, 1.0) * last as f64;
        let before = (place as usize).min(last - 1);
        self.path[before].lerp(self.path[before + 1], place - before as f64)
    }

    /// True if the figure goes so far that a camera standing still would see it small.
    pub fn roams(&self) -> bool {
        Bounds::of(self.path.iter().copied()).size().max_element() > 0.75 * self.size
    }

    /// The point of the floor that the figure is over.
    pub fn foot(&self, time: f64) -> DVec3 {
        self.sweep_at(time).centre().with_z(self.floor)
    }

    pub fn sweep_at(&self, time: f64) -> Bounds {
        self.sweep.shifted(self.travel(time))
    }

    pub fn bounds(&self, rig: &Rig, worlds: &[DAffine3]) -> Bounds {
        self.boxes(rig, worlds).reduce(Bounds::union).unwrap_or(Bounds::of([worlds[0].translation]))
    }

    /// A box for each node and shape of the figure.
    pub fn boxes<'a>(&'a self, rig: &'a Rig, worlds: &'a [DAffine3]) -> impl Iterator<Item = Bounds> + 'a {
        (0..worlds.len()).flat_map(|node| self.boxes_of(rig, node, worlds[node], worlds))
    }

    /// The same for one node, whose matrix is taken to be `world`.
    pub fn boxes_of<'a>(
        &self,
        rig: &'a Rig,
        node: usize,
        world: DAffine3,
        worlds: &'a [DAffine3],
    ) -> impl Iterator<Item = Bounds> + use<'a> {
        let origin = self.is_framed[node].then_some(Bounds::around(world.translation, DVec3::splat(self.node_radius)));
        let shapes = rig.nodes()[node].shapes.iter().filter(|shape| shape.role != Role::Collision);
        let swell = self.swells.get(&node).copied().unwrap_or(Bounds::of([DVec3::ZERO]));
        let boxes = shapes.map(move |shape| shape.bounds(world, worlds)).filter(|bounds| !bounds.is_empty());
        boxes.map(move |plain| Bounds { min: plain.min + swell.min, max: plain.max + swell.max }).chain(origin)
    }
}

/// From a few of `poses`, since it takes every vertex.
fn swells(rig: &Rig, poses: &[Vec<f64>], worlds: impl Fn(&[f64]) -> Vec<DAffine3>) -> BTreeMap<usize, Bounds> {
    let mut swells = BTreeMap::new();
    let shapes =
        rig.nodes().iter().enumerate().flat_map(|(node, own)| own.shapes.iter().map(move |shape| (node, shape)));
    for pose in poses.iter().step_by(poses.len().div_ceil(5)) {
        let is_morphed = |(_, shape): &(usize, &Shape)| {
            shape.mesh().is_some_and(|mesh| pose[mesh.morph_joints.clone()].iter().any(|&weight| weight != 0.0))
        };
        let mut posed = None;
        for (node, shape) in shapes.clone().filter(is_morphed) {
            let worlds = posed.get_or_insert_with(|| worlds(pose));
            let (plain, exact) = (shape.bounds(worlds[node], worlds), shape.exact_bounds(worlds[node], worlds, pose));
            if !exact.is_empty() {
                let swell: &mut Bounds = swells.entry(node).or_insert(Bounds::of([DVec3::ZERO]));
                *swell =
                    Bounds { min: swell.min.min(exact.min - plain.min), max: swell.max.max(exact.max - plain.max) };
            }
        }
    }
    swells
}

/// From the line between the left and the right limbs. A figure with none faces −Y, as a Y-up file's +z does.
fn front(rig: &Rig, worlds: &[DAffine3]) -> f64 {
    let sides: Vec<Option<Side>> = (0..worlds.len()).map(|node| rig.body().side(node)).collect();
    let middle = |side: Side| {
        // Hands and feet cross over, so only the joints near the base of a limb count.
        let is_base =
            |&node: &usize| sides[node] == Some(side) && rig.lineage(node).nth(2).is_none_or(|up| sides[up].is_none());
        let bases: Vec<DVec3> = (0..sides.len()).filter(is_base).map(|node| worlds[node].translation).collect();
        bases.iter().sum::<DVec3>() / bases.len() as f64
    };
    let forward = (middle(Side::Left) - middle(Side::Right)).cross(DVec3::Z).try_normalize();
    forward.map_or(-90.0, |forward| (forward.y.atan2(forward.x).to_degrees() / 15.0).round() * 15.0)
}

fn ground_track(animation: &Animation, anchor: usize) -> Vec<DVec3> {
    /// Each way. It takes the sway of the hips out of a walk.
    const SMOOTHING_SECONDS: f64 = 0.4;
    let Some(clip) = animation.clip.as_deref().filter(|clip| clip.seconds > 0.0) else { return Vec::new() };
    let budget = 1_000_000 / (animation.rig.depth(anchor) + animation.rig.followers().len() + 1);
    let last = ((clip.seconds * 20.0) as usize).min(budget).clamp(1, 20_000);
    let times = (0..=last).map(|index| clip.seconds * index as f64 / last as f64);
    let path = path_of(&animation.rig, clip, &Edits::new(), anchor, times);
    let window = (SMOOTHING_SECONDS / clip.seconds * last as f64) as usize;
    let world_from_file = animation.placement.world_from_file();
    let smoothed = |index: usize| {
        let reach = window.min(index).min(last - index);
        let mean = path[index - reach..=index + reach].iter().sum::<DVec3>() / (2 * reach + 1) as f64;
        world_from_file.transform_vector3(mean - path[0]).with_z(0.0)
    };
    (0..=last).map(smoothed).collect()
}
