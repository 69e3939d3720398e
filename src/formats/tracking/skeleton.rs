//! A tree of named joints, and the rig and the clips that put it through given places and rotations.

use glam::{DMat3, DQuat, DVec3, Quat};
use rayon::prelude::*;

use super::Points;
use crate::Result;
use crate::error::bail;
use crate::eval::{CompiledRig, pose_at};
use crate::math::{Axis, EulerOrder, SignedAxis, Transform, quantile};
use crate::rig::{
    AngleUnit, Clip, Drive, Edits, Gap, JointRole, Node, Placement, Rig, RigBuilder, Step, Table, Track, parents_first,
};
use crate::words::clipped;

/// The rest pose is measured on about this many frames of each take.
const MEASURED_FRAMES: usize = 200;
/// An angle that has spun past this starts again from near 0, since 32 bits would lose its fraction.
const MOST_DEGREES: f64 = 3600.0;

#[derive(Debug, Clone)]
pub struct SkeletonJoint {
    pub name: String,
    pub parent: Option<usize>,
    /// In VRM's words.
    pub part: Option<String>,
    /// Its place and its rotation in the rest pose, in the file's axes.
    pub rest: DVec3,
    pub rest_rotation: DQuat,
    /// Whether its offset from its parent can change. A root's always can.
    pub is_free: bool,
}

impl SkeletonJoint {
    pub fn new(name: String, parent: Option<usize>, rest: DVec3) -> Self {
        Self { name, parent, part: None, rest, rest_rotation: DQuat::IDENTITY, is_free: true }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Skeleton {
    pub joints: Vec<SkeletonJoint>,
}

/// One take, with a point for each joint.
pub struct PosedPoints {
    /// With their gaps bridged.
    pub points: Points,
    /// For each joint, its rotation in the file's axes on each frame.
    pub rotations: Vec<Vec<Quat>>,
    pub gaps: Vec<Gap>,
}

impl PosedPoints {
    fn rotation(&self, frame: usize, joint: usize) -> DQuat {
        self.rotations[joint][frame].as_dquat().normalize()
    }

    /// A joint's offset and rotation in its parent's frame.
    pub fn local(&self, frame: usize, joint: usize, parent: Option<usize>) -> (DVec3, DQuat) {
        let (place, rotation) = (self.points.at(frame, joint), self.rotation(frame, joint));
        let Some(parent) = parent else { return (place, rotation) };
        let back = self.rotation(frame, parent).inverse();
        (back * (place - self.points.at(frame, parent)), back * rotation)
    }

    /// For a rig that [`Skeleton::rig`] has made of the same joints, depth first.
    pub fn into_clip(self, rig: &Rig, fps: f64) -> Clip {
        let local = |frame: usize, node: usize| self.local(frame, node, rig.nodes()[node].parent);
        let clip = Skeleton::clip(rig, self.points.name.clone(), fps, self.points.frames(), local);
        Clip { gaps: self.gaps, ..clip }
    }
}

impl Skeleton {
    /// The rig's nodes at rest, with no rotations.
    pub fn of_rig(rig: &Rig) -> Self {
        let worlds = CompiledRig::new(rig).worlds(&pose_at(rig, None, &Edits::new()), Default::default());
        let joint = |(node, world): (&Node, glam::DAffine3)| SkeletonJoint {
            part: node.body_part.clone(),
            ..SkeletonJoint::new(node.name.clone(), node.parent, world.translation)
        };
        Self { joints: rig.nodes().iter().zip(worlds).map(joint).collect() }
    }

    pub fn parents(&self) -> Vec<Option<usize>> {
        self.joints.iter().map(|joint| joint.parent).collect()
    }

    /// The joints with these indices, which are in order. One whose parent is left out becomes a root.
    pub fn only(&self, kept: &[usize]) -> Self {
        let renumbered = |&index: &usize| {
            let parent = self.joints[index].parent.and_then(|parent| kept.binary_search(&parent).ok());
            SkeletonJoint { parent, ..self.joints[index].clone() }
        };
        Self { joints: kept.iter().map(renumbered).collect() }
    }

    /// The turn from axes that have one up to axes that have another.
    pub fn turn_between(from: SignedAxis, to: SignedAxis) -> DMat3 {
        let [from, to] = [from, to].map(|up| Placement::new(up, 1.0).world_from_file().matrix3);
        to.transpose() * from
    }

    /// Its places after a turn.
    pub fn turned(mut self, turn: DMat3) -> Self {
        for joint in &mut self.joints {
            joint.rest = turn * joint.rest;
        }
        self
    }

    /// In the order that a rig has, with each joint's index in this one.
    pub fn depth_first(&self) -> Result<(Self, Vec<usize>)> {
        let order = match parents_first(self.parents()) {
            Ok(order) => order,
            Err(joint) => bail!("`{}` is its own ancestor: a cycle", clipped(&self.joints[joint].name)),
        };
        let mut new_index = vec![0; order.len()];
        for (new, &old) in order.iter().enumerate() {
            new_index[old] = new;
        }
        let moved = |&old: &usize| {
            let joint = &self.joints[old];
            SkeletonJoint { parent: joint.parent.map(|parent| new_index[parent]), ..joint.clone() }
        };
        Ok((Self { joints: order.iter().map(moved).collect() }, order))
    }

    /// Each bone gets its usual length and direction in the takes, and the whole stands at the origin. The joints must
    /// be depth first, and have no rotation at rest.
    pub fn with_measured_rest(mut self, takes: &[PosedPoints], up: SignedAxis) -> Self {
        for index in 0..self.joints.len() {
            let Some(parent) = self.joints[index].parent else {
                self.joints[index].rest = DVec3::ZERO;
                continue;
            };
            let mut offsets = Vec::new();
            for take in takes {
                let frames = take.points.frames();
                let sampled = (0..frames).step_by(frames.div_ceil(MEASURED_FRAMES));
                offsets.extend(sampled.map(|frame| take.local(frame, index, Some(parent)).0));
            }
            let length = quantile(offsets.iter().map(|offset| offset.length()), 0.5);
            self.joints[index].rest =
                self.joints[parent].rest + offsets.iter().sum::<DVec3>().normalize_or_zero() * length;
        }
        let lowest = self.joints.iter().map(|joint| joint.rest.dot(up.vector())).fold(0.0, f64::min);
        for joint in &mut self.joints {
            joint.rest -= lowest * up.vector();
        }
        self
    }

    /// The joints must be depth first.
    pub fn rig_and_clips(&self, takes: Vec<PosedPoints>, up: SignedAxis, fps: f64) -> Result<(Rig, Vec<Clip>)> {
        let rig = self.rig(up)?;
        let clips = takes.into_iter().map(|take| take.into_clip(&rig, fps)).collect();
        Ok((rig, clips))
    }

    /// Each node is an offset, its rotation at rest, and a ball.
    pub fn rig(&self, up: SignedAxis) -> Result<Rig> {
        Ok(self.builder(up).build_imported(AngleUnit::Degrees)?)
    }

    pub fn builder(&self, up: SignedAxis) -> RigBuilder {
        let mut bones = vec![DVec3::ZERO; self.joints.len()];
        for joint in &self.joints {
            if let Some(parent) = joint.parent {
                let owner = &self.joints[parent];
                bones[parent] += owner.rest_rotation.inverse() * (joint.rest - owner.rest);
            }
        }
        let mut builder = RigBuilder::default();
        for (joint, bone) in self.joints.iter().zip(bones) {
            let (mut offset, mut rotation) = (joint.rest, joint.rest_rotation);
            if let Some(parent) = joint.parent.map(|parent| &self.joints[parent]) {
                offset = parent.rest_rotation.inverse() * (offset - parent.rest);
                rotation = parent.rest_rotation.inverse() * rotation;
            }
            let mut steps = vec![if joint.is_free || joint.parent.is_none() {
                Step::Driven(builder.add_position(&joint.name, JointRole::Offset, offset))
            } else {
                Step::Fixed(Transform::Translate(offset))
            }];
            steps.extend(Transform::turn(rotation).map(Step::Fixed));
            let order = if joint.parent.is_none() { root_order(up.axis) } else { bone_order(bone) };
            steps.push(Step::Driven(builder.add_ball(&joint.name, order, DVec3::ZERO)));
            let node = builder.add_node(&joint.name, joint.parent, steps);
            builder.nodes[node].body_part = joint.part.clone();
        }
        builder
    }

    /// For such a rig. `local` gives a node's offset and rotation in its parent's frame, on a frame.
    pub fn clip(
        rig: &Rig,
        name: String,
        fps: f64,
        frames: usize,
        local: impl Fn(usize, usize) -> (DVec3, DQuat) + Sync,
    ) -> Clip {
        /// Nodes are worked out this many at a time, which keeps every core busy and takes little memory.
        const NODES_AT_ONCE: usize = 8;
        let columns = rig.joints().len();
        let mut table = Table { columns, values: vec![0.0; frames * columns] };
        let nodes: Vec<usize> = (0..rig.nodes().len()).collect();
        for nodes in nodes.chunks(NODES_AT_ONCE) {
            let values_of = |&node: &usize| node_values(&rig.nodes()[node], frames, |frame| local(frame, node));
            for (&node, values) in nodes.iter().zip(nodes.par_iter().map(values_of).collect::<Vec<_>>()) {
                let joints: Vec<usize> = rig.nodes()[node].joints().collect();
                for (row, values) in table.values.chunks_exact_mut(columns).zip(values.chunks_exact(joints.len())) {
                    row[joints[0]..][..joints.len()].copy_from_slice(values);
                }
            }
        }
        let mut tracks = Vec::new();
        for drive in rig.nodes().iter().flat_map(|node| &node.steps).filter_map(Step::drive) {
            match *drive {
                Drive::Ball { first, order } => {
                    tracks.push(Track::Euler { first, order, columns: [first, first + 1, first + 2] })
                }
                _ => tracks.extend(drive.joints().map(|joint| Track::Column { joint, column: joint, wraps: false })),
            }
        }
        Clip::captured(name, fps, frames, table, tracks)
    }
}

/// The values of a node's joints, frame after frame.
fn node_values(node: &Node, frames: usize, local: impl Fn(usize) -> (DVec3, DQuat)) -> Vec<f32> {
    let turn_at_rest = node.steps[1..].iter().find_map(Step::fixed);
    let from_rest = turn_at_rest.map_or(DQuat::IDENTITY, |turn| DQuat::from_mat3(&turn.affine().matrix3).inverse());
    let mut values = Vec::new();
    let mut angles = DVec3::ZERO;
    for frame in 0..frames {
        let (offset, rotation) = local(frame);
        for drive in node.steps.iter().filter_map(Step::drive) {
            let Drive::Ball { order, .. } = drive else {
                values.extend(offset.as_vec3().to_array());
                continue;
            };
            let near = if angles.abs().max_element() > MOST_DEGREES { DVec3::ZERO } else { angles };
            angles = order.angles_near(from_rest * rotation, near);
            values.extend(angles.as_vec3().to_array());
        }
    }
    values
}

/// Gimbal lock is where the middle angle reaches 90°. A figure often turns and bows that far, and seldom rolls.
fn root_order(up: Axis) -> EulerOrder {
    let axes = if up == Axis::Y { [Axis::Y, Axis::Z, Axis::X] } else { EulerOrder::ZYX.axes() };
    EulerOrder::new(&axes).unwrap_or(EulerOrder::ZYX)
}

/// Likewise, a bone swings farther than it twists.
fn bone_order(bone: DVec3) -> EulerOrder {
    let along = if bone == DVec3::ZERO { Axis::Y.index() } else { bone.abs().max_position() };
    EulerOrder::ALL.into_iter().find(|order| order.axes()[1].index() == along).unwrap_or(EulerOrder::ZYX)
}
