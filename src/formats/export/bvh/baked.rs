//! Any rig as a BVH.
//!
//! BVH has only offsets and rotations, and no rotation at rest. So each node is given its turn from the rest pose,
//! and whatever else moves its children, such as a scale or a shear, goes into their positions.

use std::io::Write;

use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::{Entry, numbers, write_header, write_rows};
use crate::Result;
use crate::error::bail;
use crate::eval::{CompiledRig, pose_at};
use crate::formats::export::{Export, check_size};
use crate::math::{Axis, Bounds, EulerOrder, nearest_rotation};
use crate::rig::{Edits, NoteKind, Report, Rig, Track};
use crate::words::number;

/// Lengths are written with this many digits of the figure's size.
const SIGNIFICANT_DIGITS: f64 = 8.0;
const MOST_DECIMALS: f64 = 30.0;
const ANGLE_DECIMALS: usize = 6;
/// A node that moves in its parent's frame by more than this share of the figure's size gets position channels.
const STILL_SHARE: f64 = 1e-7;
/// How far a matrix may be from a rotation at its rest scale before the report says that it was baked.
const DISTORTION_TOLERANCE: f64 = 1e-3;
/// Readers take positions that are much shorter than their OFFSET to be relative to it. This share of it is safe.
const SAFE_SHARE_OF_OFFSET: f64 = 0.6;
/// Nearness to gimbal lock, from 0 to 1, is compared in steps of this size, so that the usual order wins a near tie.
const LOCK_STEP: f64 = 0.05;
/// Any order that stays under this nearness is as good as another.
const HARMLESS_LOCK: f64 = 0.5;

/// Takes the scale, shear and mirrors out of a rig's poses.
struct Baker<'a> {
    rig: &'a Rig,
    compiled: CompiledRig,
    rest: Vec<DAffine3>,
    /// The inverse of each node's rotation at rest.
    from_rest: Vec<DQuat>,
}

impl Baker<'_> {
    /// Each node's position and rotation in its parent's frame.
    fn locals(&self, worlds: &[DAffine3]) -> Vec<(DVec3, DQuat)> {
        let turn = |(world, from_rest): (&DAffine3, &DQuat)| nearest_rotation(world.matrix3) * *from_rest;
        let turns: Vec<DQuat> = worlds.iter().zip(&self.from_rest).map(turn).collect();
        let local = |node: usize| match self.rig.nodes()[node].parent {
            Some(parent) => {
                let back = turns[parent].inverse();
                (back * (worlds[node].translation - worlds[parent].translation), back * turns[node])
            }
            None => (worlds[node].translation, turns[node]),
        };
        (0..worlds.len()).map(local).collect()
    }

    fn frame(&self, export: &Export, frame: usize) -> Result<Vec<DAffine3>> {
        let pose = export.take.pose(self.rig, export.take.time(frame), &export.edits);
        let worlds = self.compiled.worlds(&pose, DAffine3::IDENTITY);
        if !worlds.iter().all(|world| world.as_affine3a().is_finite()) {
            bail!("a position is too large for a 32-bit number");
        }
        Ok(worlds)
    }
}

struct BakedJoint {
    offset: DVec3,
    has_position: bool,
    /// Nothing for an End Site.
    order: Option<EulerOrder>,
    /// On the last frame that was written.
    angles: DVec3,
}

pub fn write(export: &Export, out: &mut dyn Write, report: &mut Report) -> Result<()> {
    let (rig, take) = (&*export.asset.rig, &export.take);
    check_size(take.frames.saturating_mul(6 * rig.nodes().len()))?;
    let compiled = CompiledRig::new(rig);
    let rest = compiled.worlds(&pose_at(rig, None, &Edits::new()), DAffine3::IDENTITY);
    let from_rest = rest.iter().map(|world| nearest_rotation(world.matrix3).inverse()).collect();
    let size = 2.0 * Bounds::of(rest.iter().map(|world| world.translation)).radius();
    let size = if size.is_normal() { size } else { 1.0 };
    let baker = Baker { rig, compiled, rest, from_rest };
    let surveys = survey(export, &baker, size, report)?;
    let mut bones = choose_channels(&baker, &surveys);
    keep_captured_orders(export, &baker, &mut bones);
    let decimals = (SIGNIFICANT_DIGITS - size.log10()).clamp(0.0, MOST_DECIMALS) as usize;
    let lengths = |vector: DVec3| numbers(vector, |length| number(length, decimals));
    let mut entries = Vec::new();
    for (bone, node) in bones.iter().zip(rig.nodes()) {
        let mut channels = Vec::new();
        if bone.has_position {
            channels.extend(Axis::ALL.map(|axis| (axis, false)));
        }
        if let Some(order) = bone.order {
            channels.extend(order.axes().map(|axis| (axis, true)));
        }
        let is_end_site = bone.order.is_none();
        entries.push(Entry { name: node.name.clone(), offset: lengths(bone.offset), channels, is_end_site });
    }
    // Most readers take only one root.
    let has_shared_root = rig.subtree(0).len() < bones.len();
    write_header(export, entries, has_shared_root, out, report)?;
    write_rows(export, out, |frame| {
        let mut row = if has_shared_root { vec!["0 0 0 0 0 0".to_owned()] } else { Vec::new() };
        for (bone, (place, turn)) in bones.iter_mut().zip(baker.locals(&baker.frame(export, frame)?)) {
            let Some(order) = bone.order else { continue };
            bone.angles = order.angles_near(turn, bone.angles);
            if bone.has_position {
                row.push(lengths(place));
            }
            row.extend(order.axes().map(|axis| number(bone.angles[axis.index()], ANGLE_DECIMALS)));
        }
        Ok(row)
    })
}

/// What one node does over the whole take, in its parent's frame.
struct Survey {
    first_position: DVec3,
    moves: bool,
    /// The largest size that each entry of its rotation matrix reaches, by column.
    extremes: [DVec3; 3],
}

fn survey(export: &Export, baker: &Baker, size: f64, report: &mut Report) -> Result<Vec<Survey>> {
    let mut surveys = Vec::new();
    for (first_position, _) in baker.locals(&baker.frame(export, 0)?) {
        surveys.push(Survey { first_position, moves: false, extremes: [DVec3::ZERO; 3] });
    }
    let mut is_distorted = false;
    for frame in 0..export.take.frames {
        export.progress.step("checking frame", frame, export.take.frames)?;
        let worlds = baker.frame(export, frame)?;
        for (survey, (position, turn)) in surveys.iter_mut().zip(baker.locals(&worlds)) {
            survey.moves |= position.distance(survey.first_position) > STILL_SHARE * size;
            let matrix = DMat3::from_quat(turn);
            for (column, extreme) in survey.extremes.iter_mut().enumerate() {
                *extreme = extreme.max(matrix.col(column).abs());
            }
        }
        is_distorted |= worlds.iter().zip(&baker.rest).any(|(world, rest)| is_scaled_or_sheared(world, rest));
    }
    if is_distorted {
        report.note(NoteKind::Detail, "BVH has no scale or shear, so they are baked into the joints' positions.");
    }
    Ok(surveys)
}

fn is_scaled_or_sheared(world: &DAffine3, rest: &DAffine3) -> bool {
    let squared_scale = rest.matrix3.x_axis.length_squared();
    let metric = world.matrix3.transpose() * world.matrix3;
    !metric.abs_diff_eq(DMat3::IDENTITY * squared_scale, DISTORTION_TOLERANCE * squared_scale)
}

fn choose_channels(baker: &Baker, surveys: &[Survey]) -> Vec<BakedJoint> {
    let mut bones = Vec::new();
    for (node, (survey, (rest_offset, _))) in surveys.iter().zip(baker.locals(&baker.rest)).enumerate() {
        let is_root = baker.rig.nodes()[node].parent.is_none();
        let has_position = survey.moves || is_root;
        let is_safe = survey.first_position.length() > SAFE_SHARE_OF_OFFSET * rest_offset.length();
        let offset = if is_root || (has_position && is_safe) { rest_offset } else { survey.first_position };
        let is_end_site = !has_position && only_ends_parent(baker.rig, node);
        let order = if is_end_site { None } else { safest_order(survey) };
        bones.push(BakedJoint { offset, has_position, order, angles: DVec3::ZERO });
    }
    bones
}

/// True for a node with no joints that is its parent's only descendant, and is named as readers name an End Site.
fn only_ends_parent(rig: &Rig, node: usize) -> bool {
    let own = &rig.nodes()[node];
    let Some(parent) = own.parent else { return false };
    own.joints().next().is_none()
        && rig.subtree(parent).len() == 2
        && own.name == format!("{}_end", rig.nodes()[parent].name)
}

/// Gimbal lock is where the last axis lies along the first, so the order that stays farthest from that is best.
fn safest_order(survey: &Survey) -> Option<EulerOrder> {
    EulerOrder::ALL.into_iter().min_by_key(|order| {
        let [first, _, last] = order.axes();
        let nearness = survey.extremes[last.index()][first.index()];
        (nearness.max(HARMLESS_LOCK) * LOCK_STEP.recip()) as u32
    })
}

/// Captured Euler angles keep their order and their branch.
fn keep_captured_orders(export: &Export, baker: &Baker, bones: &mut [BakedJoint]) {
    let take = &export.take;
    let pose = take.pose(baker.rig, take.start, &export.edits);
    for track in take.clip.iter().flat_map(|clip| &clip.tracks) {
        let Track::Euler { first, order, .. } = *track else { continue };
        let node = baker.rig.owner(first);
        if baker.from_rest[node].is_near_identity() {
            bones[node].order = Some(order);
            bones[node].angles = DVec3::from_slice(&pose[first..]);
        }
    }
}
