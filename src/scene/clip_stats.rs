//! What holds for a figure through its whole clip: its size, its floor, its front and its path.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use glam::{DAffine3, DVec3};

use super::floor::FloorSurvey;
use super::framed_nodes::framed_nodes;
use crate::eval::{CompiledRig, Mannequin, find_anchor, path_of, sample_poses};
use crate::math::{Bounds, largest_scale, quantile};
use crate::rig::{Clip, Edits, Placement, Rig, Role, Side};

/// The usual size is the one that this share of the clip's poses stay within.
const USUAL_SIZE_SHARE: f64 = 0.7;
/// As shares of the figure's size: how far bones and axes reach past their nodes, and the room around a bare node.
const BONE_MARGIN: f64 = super::skeleton::LONGEST_AXIS;
const BARE_NODE_RADIUS: f64 = 0.02;
/// Room for the vertices that a mesh's outliers miss, and for poses between those that were tried.
const MARGIN_SAFETY: f64 = 1.3;
/// A figure roams if its path spans more than this share of its size.
const ROAMING_SPAN: f64 = 0.75;
/// In metres.
const TALLEST_PERSON: f64 = 2.0;
/// Toward −Y, where a Y-up file's +z points.
const USUAL_FRONT: f64 = -90.0;
/// Morph targets are measured in only this many poses, since that takes every vertex.
const MORPH_POSES: usize = 5;

/// Facts about a figure in one clip, where its file puts it. All are in the world's axes and metres.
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
    /// Whether its nodes stay in one upright plane, as keypoints in a picture do.
    pub is_flat: bool,
    /// A box that holds the figure all through the clip, with its travel taken out.
    pub sweep: Bounds,
    pub(super) anchor_at_start: DVec3,
    /// How far anything that is drawn lies from the figure's nodes, through the clip.
    pub(super) margin: f64,
    /// The size that markers and their sticks are drawn for: that of one person, however far apart several are.
    pub(super) marker_scale: f64,
    /// Points of the mannequin that lie beyond the joints, each in the frame of a node.
    tips: Vec<(usize, DVec3)>,
    /// For each node, the largest scale that its world matrix has through the clip.
    pub(super) scales: Vec<f64>,
    /// The figure's bounds at some even times through the clip.
    samples: Vec<(f64, Bounds)>,
    /// The anchor's track over the ground at even times, smoothed, from the origin.
    path: Vec<DVec3>,
    seconds: f64,
    node_radius: f64,
    /// For each node, whether its origin counts toward the bounds.
    is_framed: Vec<bool>,
    /// How far morph targets take the boxes of some nodes' meshes outward, on each side.
    morph_growth: BTreeMap<usize, Bounds>,
}

impl ClipStats {
    pub(super) fn measure(rig: &Rig, clip: Option<&Clip>, placement: Placement, compiled: &CompiledRig) -> Self {
        let world_from_file = placement.world_from_file();
        let poses = sample_poses(rig, clip);
        let anchor = find_anchor(rig, &poses);
        let seconds = clip.map_or(0.0, |clip| clip.seconds);
        let first_worlds = compiled.worlds(&poses[0], world_from_file);
        let mannequin = if rig.wears_mannequin() { Mannequin::fit(rig, clip, placement) } else { None };
        let soles = mannequin.as_ref().map_or(Vec::new(), Mannequin::soles);
        let tips: Vec<_> = mannequin.iter().flat_map(Mannequin::tips).chain(soles.iter().copied()).collect();
        let is_flat = is_picture(rig, poses.iter().map(|pose| compiled.worlds(pose, world_from_file)));
        let mut stats = Self {
            anchor,
            size: 0.0,
            floor: 0.0,
            front: if is_flat { USUAL_FRONT } else { front(rig, &first_worlds) },
            is_flat,
            marker_scale: 0.0,
            tips: Vec::new(),
            sweep: Bounds::EMPTY,
            anchor_at_start: first_worlds[anchor].translation,
            margin: 0.0,
            scales: vec![0.0; rig.nodes().len()],
            samples: Vec::new(),
            path: clip.map_or(Vec::new(), |clip| ground_track(rig, clip, anchor, world_from_file)),
            seconds,
            node_radius: 0.0,
            is_framed: framed_nodes(rig, clip, anchor, &first_worlds),
            morph_growth: morph_growth(rig, &poses, |pose| compiled.worlds(pose, world_from_file)),
        };

        let mut floor = FloorSurvey::new(rig, clip, placement.floor, anchor, soles);
        for (index, pose) in poses.iter().enumerate() {
            let time = seconds * index as f64 / (poses.len() - 1).max(1) as f64;
            let worlds = compiled.worlds(pose, world_from_file);
            let of_file = stats.bounds(rig, &worlds, 1.0);
            let bounds = of_file.union(Bounds::of(tips.iter().map(|&(node, tip)| worlds[node].transform_point3(tip))));
            stats.margin = stats.margin.max(Self::margin_of_pose(rig, &worlds));
            for (scale, world) in stats.scales.iter_mut().zip(&worlds) {
                *scale = scale.max(largest_scale(world.matrix3));
            }
            stats.sweep = stats.sweep.union(bounds.shifted(-stats.travel(time)));
            stats.samples.push((time, bounds));
            floor.add_pose(&worlds, of_file);
        }
        stats.tips = tips;

        let size = quantile(stats.samples.iter().map(|(_, bounds)| bounds.size().max_element()), USUAL_SIZE_SHARE);
        stats.size = if size > 0.0 && size.is_finite() { size } else { placement.unit };
        stats.floor = floor.height(stats.size);
        stats.margin += BONE_MARGIN * stats.size;
        for &(node, tip) in &stats.tips {
            stats.margin = stats.margin.max(first_worlds[node].transform_vector3(tip).length());
        }
        stats.marker_scale = stats.size.min(TALLEST_PERSON);
        if !rig.has_shapes() {
            stats.node_radius = BARE_NODE_RADIUS * stats.size;
        }
        stats
    }

    /// How far the shapes reach from the nodes in one pose.
    pub(super) fn margin_of_pose(rig: &Rig, worlds: &[DAffine3]) -> f64 {
        let mut reach: f64 = 0.0;
        for (node, &world) in rig.nodes().iter().zip(worlds) {
            for shape in &node.shapes {
                reach = reach.max(shape.reach_from_nodes(world, worlds));
            }
        }
        MARGIN_SAFETY * reach
    }

    /// How far the figure has gone over the ground since the start of the clip.
    pub fn travel(&self, time: f64) -> DVec3 {
        if self.path.len() < 2 {
            return DVec3::ZERO;
        }
        let last = self.path.len() - 1;
        let position = (time / self.seconds).clamp(0.0, 1.0) * last as f64;
        let before = (position as usize).min(last - 1);
        self.path[before].lerp(self.path[before + 1], position - before as f64)
    }

    /// True if the figure goes so far that a camera standing still would see it small.
    pub fn roams(&self) -> bool {
        Bounds::of(self.path.iter().copied()).size().max_element() > ROAMING_SPAN * self.size
    }

    /// The point of the floor that the figure is over.
    pub fn foot(&self, time: f64) -> DVec3 {
        self.sweep_at(time).centre().with_z(self.floor)
    }

    pub(super) fn sweep_at(&self, time: f64) -> Bounds {
        self.sweep.shifted(self.travel(time))
    }

    /// The times and bounds that were sampled in a stretch of the clip, and on each side of it.
    pub(super) fn samples_near(&self, times: &RangeInclusive<f64>) -> impl Iterator<Item = (f64, Bounds)> + '_ {
        let gap = self.samples.get(1).map_or(0.0, |&(time, _)| time);
        let near = times.start() - gap..=times.end() + gap;
        self.samples.iter().copied().filter(move |(time, _)| near.contains(time))
    }

    /// Around the figure in one pose, in which it is `scale` times its own size.
    pub(super) fn bounds(&self, rig: &Rig, worlds: &[DAffine3], scale: f64) -> Bounds {
        let boxes = (0..worlds.len()).flat_map(|node| self.boxes_of(rig, node, worlds[node], worlds, scale));
        boxes.reduce(Bounds::union).unwrap_or(Bounds::of([worlds[0].translation]))
    }

    /// A box for one node, whose matrix is taken to be `world`, and one for each of its shapes.
    pub(super) fn boxes_of<'a>(
        &self,
        rig: &'a Rig,
        node: usize,
        world: DAffine3,
        worlds: &'a [DAffine3],
        scale: f64,
    ) -> impl Iterator<Item = Bounds> + use<'a> {
        let around_origin = Bounds::around(world.translation, DVec3::splat(scale * self.node_radius));
        let origin = if self.is_framed[node] { Some(around_origin) } else { None };
        let growth = self.morph_growth.get(&node).copied().unwrap_or(Bounds::of([DVec3::ZERO]));
        let grown =
            move |plain: Bounds| Bounds { min: plain.min + scale * growth.min, max: plain.max + scale * growth.max };
        let shapes = rig.nodes()[node].shapes.iter().filter(|shape| shape.role != Role::Collision);
        let boxes = shapes.map(move |shape| shape.bounds(world, worlds)).filter(|bounds| !bounds.is_empty());
        let tips = self.tips.iter().filter(|(owner, _)| *owner == node).map(|&(_, tip)| world.transform_point3(tip));
        let around_tips = Some(Bounds::of(tips)).filter(|bounds| !bounds.is_empty());
        boxes.map(grown).chain(origin).chain(around_tips)
    }
}

fn morph_growth(rig: &Rig, poses: &[Vec<f64>], worlds_of: impl Fn(&[f64]) -> Vec<DAffine3>) -> BTreeMap<usize, Bounds> {
    let mut growths = BTreeMap::new();
    for pose in poses.iter().step_by(poses.len().div_ceil(MORPH_POSES)) {
        let mut worlds = None;
        for (index, node) in rig.nodes().iter().enumerate() {
            for shape in &node.shapes {
                let Some(mesh) = shape.mesh() else { continue };
                if pose[mesh.morph_joints.clone()].iter().all(|&weight| weight == 0.0) {
                    continue;
                }
                let worlds = worlds.get_or_insert_with(|| worlds_of(pose));
                let plain = shape.bounds(worlds[index], worlds);
                let morphed = shape.exact_bounds(worlds[index], worlds, pose);
                if !morphed.is_empty() {
                    let growth: &mut Bounds = growths.entry(index).or_insert(Bounds::of([DVec3::ZERO]));
                    *growth = growth.union(Bounds { min: morphed.min - plain.min, max: morphed.max - plain.max });
                }
            }
        }
    }
    growths
}

/// Whether a figure that is shown as bare bones has no depth in any of these poses.
fn is_picture(rig: &Rig, mut poses: impl Iterator<Item = Vec<DAffine3>>) -> bool {
    /// As a share of the figure's size. It allows for rounding, and for blending between frames.
    const THICKEST: f64 = 0.05;
    let is_thin = |worlds: Vec<DAffine3>| {
        let size = Bounds::of(worlds.iter().map(|world| world.translation)).size();
        size.y < THICKEST * size.max_element()
    };
    rig.mannequin_choice() == Some(false) && poses.all(is_thin)
}

/// From the line between the left and the right limbs.
fn front(rig: &Rig, worlds: &[DAffine3]) -> f64 {
    const ROUNDING_DEGREES: f64 = 15.0;
    let sides: Vec<Option<Side>> = (0..worlds.len()).map(|node| rig.body().side(node)).collect();
    let middle = |side: Side| {
        // Hands and feet cross over, so only the joints near the base of a limb count.
        let is_near_base =
            |node: usize| rig.lineage(node).nth(2).is_none_or(|grandparent| sides[grandparent].is_none());
        let bases = (0..sides.len()).filter(|&node| sides[node] == Some(side) && is_near_base(node));
        let points: Vec<DVec3> = bases.map(|node| worlds[node].translation).collect();
        points.iter().sum::<DVec3>() / points.len() as f64
    };
    let Some(forward) = (middle(Side::Left) - middle(Side::Right)).cross(DVec3::Z).try_normalize() else {
        return USUAL_FRONT;
    };
    (forward.y.atan2(forward.x).to_degrees() / ROUNDING_DEGREES).round() * ROUNDING_DEGREES
}

fn ground_track(rig: &Rig, clip: &Clip, anchor: usize, world_from_file: DAffine3) -> Vec<DVec3> {
    /// Each way. It takes the sway of the hips out of a walk.
    const SMOOTHING_SECONDS: f64 = 0.4;
    const POINTS_A_SECOND: f64 = 20.0;
    const MOST_POINTS: usize = 20_000;
    /// Over all the points, in nodes and followers that are evaluated.
    const MOST_WORK: usize = 1_000_000;
    if clip.seconds <= 0.0 {
        return Vec::new();
    }
    let affordable = MOST_WORK / (rig.depth(anchor) + rig.followers().len() + 1);
    let last = ((clip.seconds * POINTS_A_SECOND) as usize).min(affordable).clamp(1, MOST_POINTS);
    let times = (0..=last).map(|index| clip.seconds * index as f64 / last as f64);
    let path = path_of(rig, clip, &Edits::new(), anchor, times);

    let window = (SMOOTHING_SECONDS / clip.seconds * last as f64) as usize;
    let smoothed = |index: usize| {
        let reach = window.min(index).min(last - index);
        let mean = path[index - reach..=index + reach].iter().sum::<DVec3>() / (2 * reach + 1) as f64;
        world_from_file.transform_vector3(mean - path[0]).with_z(0.0)
    };
    (0..=last).map(smoothed).collect()
}
