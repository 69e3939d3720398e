//! Where every node is on every frame, in the world's axes and metres.

use glam::{DMat3, DVec3};

use super::Stage;
use crate::Result;
use crate::error::bail;
use crate::eval::feet::{Feet, SolePoints};
use crate::eval::retarget::RestingRig;
use crate::eval::sample::{Moment, sample_unchecked};
use crate::eval::{CompiledRig, Solids, is_carrier, t_pose_frames};
use crate::rig::{BodyPart, Clip, Edits, Rig, Side};

/// Frames times nodes. The trace would take about 3 GB.
const MOST_PLACES: usize = 100_000_000;
/// In metres, for a figure with no legs to measure.
const USUAL_SIZE: f64 = 1.7;

pub struct Trace<'a> {
    pub rig: &'a Rig,
    pub stage: Stage,
    pub fps: f64,
    pub frames: usize,
    /// The first frame after any T pose.
    pub start: usize,
    /// The figure's size over the usual person's.
    pub scale: f64,
    /// The nodes of the figure, and those of them that are no fingers, toe tips or props.
    pub joints: Vec<usize>,
    pub main_joints: Vec<usize>,
    pub feet: Option<Feet>,
    /// For each frame, if it has feet.
    pub soles: Vec<SolePoints>,
    /// Frame after frame. One that is missing is NaN.
    places: Vec<DVec3>,
    /// The same for the cosine of each main joint's turn since the frame before, in its parent's frame.
    turns: Vec<f32>,
}

impl<'a> Trace<'a> {
    pub fn of(rig: &'a Rig, clip: &Clip, edits: &Edits, stage: Stage, solids: Option<&Solids>) -> Result<Self> {
        let count = rig.nodes().len();
        if clip.frames.saturating_mul(count) > MOST_PLACES {
            bail!(kind: PastLimit, "clip `{}` is past the limit of 100,000,000 nodes in all its frames", clip.name);
        }
        let resting = RestingRig::in_clip(rig, Some(clip), stage.placement);
        let feet = solids.map_or_else(|| Feet::of(&resting), |solids| Feet::of_robot(&resting, solids));
        let feet = feet.filter(|_| stage.floor.is_some());
        let joints: Vec<usize> = (0..count).filter(|&node| !is_carrier(rig, stage.anchor, node)).collect();
        let mut trace = Self {
            rig,
            stage,
            fps: clip.fps,
            frames: clip.frames,
            start: t_pose_frames(rig, clip),
            scale: feet.as_ref().map_or(stage.size / USUAL_SIZE, |feet| feet.scale),
            main_joints: joints.iter().copied().filter(|&node| is_main(rig, node)).collect(),
            joints,
            feet,
            soles: Vec::new(),
            places: Vec::with_capacity(count * clip.frames),
            turns: vec![1.0; count * clip.frames],
        };
        let (compiled, mut pose, mut worlds) = (CompiledRig::new(rig), resting.rest_pose, resting.rest);
        let mut locals = vec![DMat3::IDENTITY; count];
        for frame in 0..clip.frames {
            sample_unchecked(rig, Some(Moment { clip, time: frame as f64 / clip.fps }), edits, &mut pose);
            compiled.flatten(&pose, resting.world_from_file, &mut worlds);
            trace.places.extend(worlds.iter().map(|world| world.translation));
            trace.soles.extend(trace.feet.as_ref().map(|feet| feet.sole_points(&worlds)));
            for &node in &trace.main_joints {
                let parent = rig.nodes()[node].parent.map_or(DMat3::IDENTITY, |parent| worlds[parent].matrix3);
                let local = parent.transpose() * worlds[node].matrix3;
                if frame > 0 {
                    trace.turns[frame * count + node] = cosine_between(locals[node], local) as f32;
                }
                locals[node] = local;
            }
        }
        for gap in &clip.gaps {
            for frame in gap.frames.clone() {
                trace.places[frame * count + gap.node] = DVec3::NAN;
            }
        }
        Ok(trace)
    }

    pub fn place(&self, frame: usize, node: usize) -> DVec3 {
        self.places[frame * self.rig.nodes().len() + node]
    }

    pub fn turn_cosine(&self, frame: usize, node: usize) -> f64 {
        self.turns[frame * self.rig.nodes().len() + node].into()
    }

    /// At least one.
    pub fn frames_in(&self, seconds: f64) -> usize {
        ((seconds * self.fps).round() as usize).max(1)
    }

    /// The lowest of some nodes, with its height above the floor.
    pub fn lowest(&self, frame: usize, nodes: &[usize]) -> Option<(usize, f64)> {
        let floor = self.stage.floor?;
        let heights = nodes.iter().map(|&node| (node, self.place(frame, node).z - floor));
        heights.filter(|(_, height)| height.is_finite()).min_by(|a, b| a.1.total_cmp(&b.1))
    }
}

/// Captures of fingers and toes are mostly noise, and few people need them to be better.
fn is_main(rig: &Rig, node: usize) -> bool {
    let body = rig.body();
    let mut ends =
        Side::BOTH.into_iter().flat_map(|side| [BodyPart::Hand, BodyPart::Toes].map(|part| body.bone(side, part)));
    let is_past_end = ends.any(|end| end.is_some_and(|end| end != node && rig.subtree(end).contains(&node)));
    let is_prop = body.is_whole_person() && body.is_prop(node);
    !is_past_end && !is_prop
}

/// Of the angle between two rotations, each times some even scale.
fn cosine_between(a: DMat3, b: DMat3) -> f64 {
    let dot = |a: DMat3, b: DMat3| a.x_axis.dot(b.x_axis) + a.y_axis.dot(b.y_axis) + a.z_axis.dot(b.z_axis);
    (3.0 * dot(a, b) / (dot(a, a) * dot(b, b)).sqrt() - 1.0) / 2.0
}
