//! Any rig as a BVH.
//!
//! BVH has only offsets and rotations, and no rotation at rest. So each node is given its turn from the rest pose,
//! and whatever else moves its children, such as a scale or a shear, goes into their positions.

use std::io::Write;

use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::{Entry, numbers, write_header, write_rows};
use crate::eval::{CompiledRig, pose_at};
use crate::formats::export::{Export, check_size};
use crate::math::{Axis, Bounds, EulerOrder, nearest_rotation};
use crate::rig::Report;
use crate::rig::{Edits, Node, NoteKind, Rig, Track};
use crate::words::number;
use crate::{Result, error::bail};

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
    let mut bones = survey(export, &baker, size, report)?;
    let decimals = (8.0 - size.log10()).clamp(0.0, 30.0) as usize;
    let lengths = |vector: DVec3| numbers(vector, |length| number(length, decimals));
    let entry = |(bone, node): (&BakedJoint, &Node)| {
        let positions = Axis::ALL.into_iter().filter(|_| bone.has_position).map(|axis| (axis, false));
        let rotations = bone.order.into_iter().flat_map(|order| order.axes()).map(|axis| (axis, true));
        let channels = positions.chain(rotations).collect();
        Entry { name: node.name.clone(), offset: lengths(bone.offset), channels, is_end_site: bone.order.is_none() }
    };
    // Most readers take only one root.
    let has_shared_root = rig.subtree(0).len() < bones.len();
    write_header(export, bones.iter().zip(rig.nodes()).map(entry).collect(), has_shared_root, out, report)?;
    write_rows(export, out, |frame| {
        let mut row = if has_shared_root { vec!["0 0 0 0 0 0".to_owned()] } else { Vec::new() };
        for (bone, (place, turn)) in bones.iter_mut().zip(baker.locals(&baker.frame(export, frame)?)) {
            let Some(order) = bone.order else { continue };
            bone.angles = order.angles_near(turn, bone.angles);
            if bone.has_position {
                row.push(lengths(place));
            }
            row.extend(order.axes().map(|axis| number(bone.angles[axis.index()], 6)));
        }
        Ok(row)
    })
}

/// Goes through the frames to find the channels that each node needs.
fn survey(export: &Export, baker: &Baker, size: f64, report: &mut Report) -> Result<Vec<BakedJoint>> {
    let (rig, take) = (baker.rig, &export.take);
    let first = baker.locals(&baker.frame(export, 0)?);
    let (mut moves, mut is_distorted) = (vec![false; first.len()], false);
    // For each node, the largest size that each entry of its rotation reaches.
    let mut extremes = vec![[DVec3::ZERO; 3]; first.len()];
    for frame in 0..take.frames {
        export.progress.step("checking frame", frame, take.frames)?;
        let worlds = baker.frame(export, frame)?;
        for (node, (place, turn)) in baker.locals(&worlds).into_iter().enumerate() {
            moves[node] |= place.distance(first[node].0) > 1e-7 * size;
            let matrix = DMat3::from_quat(turn);
            extremes[node] = [0, 1, 2].map(|column| extremes[node][column].max(matrix.col(column).abs()));
            let (shape, rest) = (worlds[node].matrix3, baker.rest[node].matrix3.x_axis.length_squared());
            is_distorted |= !(shape.transpose() * shape).abs_diff_eq(DMat3::IDENTITY * rest, 1e-3 * rest);
        }
    }
    if is_distorted {
        report.note(NoteKind::Detail, "BVH has no scale or shear, so they are baked into the joints' positions.");
    }
    let bone = |(node, (rest_offset, _)): (usize, (DVec3, DQuat))| {
        let (own, place) = (&rig.nodes()[node], first[node].0);
        let has_position = moves[node] || own.parent.is_none();
        // Readers take positions that are much shorter than their OFFSET to be relative to it.
        let keeps_rest = own.parent.is_none() || (has_position && place.length() > 0.6 * rest_offset.length());
        let ends_parent =
            |parent: usize| rig.subtree(parent).len() == 2 && own.name == format!("{}_end", rig.nodes()[parent].name);
        let is_end_site = !has_position && own.joints().next().is_none() && own.parent.is_some_and(ends_parent);
        // Gimbal lock is where the last axis lies along the first, so the order that stays farthest from that is best.
        let lock = |order: &EulerOrder| {
            (extremes[node][order.axes()[2].index()][order.axes()[0].index()] * 20.0).max(10.0) as u32
        };
        let order = EulerOrder::ALL.into_iter().min_by_key(lock).filter(|_| !is_end_site);
        let offset = if keeps_rest { rest_offset } else { place };
        BakedJoint { offset, has_position, order, angles: DVec3::ZERO }
    };
    let mut bones: Vec<BakedJoint> = baker.locals(&baker.rest).into_iter().enumerate().map(bone).collect();

    // Captured Euler angles keep their order and their branch.
    let pose = take.pose(rig, take.start, &export.edits);
    for track in take.clip.iter().flat_map(|clip| &clip.tracks) {
        if let Track::Euler { first, order, .. } = *track
            && let node = rig.owner(first)
            && baker.from_rest[node].is_near_identity()
        {
            (bones[node].order, bones[node].angles) = (Some(order), DVec3::from_slice(&pose[first..]));
        }
    }
    Ok(bones)
}
