//! BVH, in the file's own axes and units.
//!
//! BVH has only offsets and rotations, and no rotation at rest. So each node is given its turn from the rest pose,
//! and whatever else moves its children, such as a scale or a shear, goes into their positions.

use std::io::Write;

use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::{Export, check_size};
use crate::eval::{CompiledRig, pose_at};
use crate::math::{Bounds, Order, nearest_rotation};
use crate::rig::Report;
use crate::rig::{Edits, JointKind, NoteKind, Rig, Track};
use crate::words::{make_unique, number};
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

struct Bone {
    name: String,
    offset: DVec3,
    has_position: bool,
    /// Nothing for an End Site.
    order: Option<Order>,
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
    note_losses(export, report);

    let decimals = (8.0 - size.log10()).clamp(0.0, 30.0) as usize;
    let lengths = |vector: DVec3| vector.to_array().map(|length| number(length, decimals)).join(" ");
    let shared_root = write_hierarchy(rig, &mut bones, lengths, out, report)?;
    writeln!(out, "MOTION\nFrames: {}\nFrame Time: {}", take.frames, number(take.fps().recip(), 12))?;
    for frame in 0..take.frames {
        export.progress.step("frame", frame, take.frames)?;
        let mut row: Vec<String> = shared_root.then(|| "0 0 0 0 0 0".to_owned()).into_iter().collect();
        for (bone, (place, turn)) in bones.iter_mut().zip(baker.locals(&baker.frame(export, frame)?)) {
            let Some(order) = bone.order else { continue };
            bone.angles = order.angles_near(turn, bone.angles);
            row.extend(bone.has_position.then(|| lengths(place)));
            row.extend(order.axes().map(|axis| number(bone.angles[axis.index()], 6)));
        }
        writeln!(out, "{}", row.join(" "))?;
    }
    Ok(())
}

/// Goes through the frames to find the channels that each node needs.
fn survey(export: &Export, baker: &Baker, size: f64, report: &mut Report) -> Result<Vec<Bone>> {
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
        let lock =
            |order: &Order| (extremes[node][order.axes()[2].index()][order.axes()[0].index()] * 20.0).max(10.0) as u32;
        let order = Order::ALL.into_iter().min_by_key(lock).filter(|_| !is_end_site);
        let offset = if keeps_rest { rest_offset } else { place };
        Bone { name: own.name.clone(), offset, has_position, order, angles: DVec3::ZERO }
    };
    let mut bones: Vec<Bone> = baker.locals(&baker.rest).into_iter().enumerate().map(bone).collect();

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

fn note_losses(export: &Export, report: &mut Report) {
    let (rig, take) = (&export.asset.rig, &export.take);
    export.note_other_clips(report);
    if rig.has_shapes() {
        report.note(NoteKind::Detail, "BVH has no shapes, so only the skeleton is written.");
    }
    let Some(clip) = take.clip.as_ref().filter(|_| take.frames > 1) else { return };
    if clip.tracks.iter().any(|track| rig.joints()[track.joints().start].kind == JointKind::Morph && clip.moves(track))
    {
        report.note(NoteKind::Detail, "BVH has no morph targets, so their motion is left out.");
    }
    if clip.table.rows() == 0 {
        report.note(
            NoteKind::Detail,
            format!("BVH has no curves, so the clip is sampled at {} frames a second.", number(clip.fps, 3)),
        );
    }
}

/// True if the roots were put under one more, since most readers take only one.
fn write_hierarchy(
    rig: &Rig,
    bones: &mut [Bone],
    lengths: impl Fn(DVec3) -> String,
    out: &mut dyn Write,
    report: &mut Report,
) -> Result<bool> {
    const POSITIONS: &str = "6 Xposition Yposition Zposition";
    let splits = |letter: char| letter.is_whitespace() || letter.is_control() || "{}".contains(letter);
    let mut root = "root".to_owned();
    let (mut changed, kept): (Vec<&mut Bone>, Vec<_>) = bones.iter_mut().partition(|bone| bone.name.contains(splits));
    for bone in &mut changed {
        report.note_about(NoteKind::Detail, "A BVH name is one word, so these have underscores", &bone.name);
        bone.name = bone.name.replace(splits, "_");
    }
    make_unique(kept.into_iter().chain(changed).map(|bone| &mut bone.name).chain([&mut root]));

    writeln!(out, "HIERARCHY")?;
    let shared_root = rig.subtree(0).len() < bones.len();
    if shared_root {
        report.note(NoteKind::Detail, format!("BVH has one root, so `{root}` is added above the file's own."));
        writeln!(out, "ROOT {root}\n{{\n\tOFFSET 0 0 0\n\tCHANNELS {POSITIONS} Zrotation Xrotation Yrotation")?;
    }
    let indent = |node: usize| "\t".repeat(rig.depth(node).min(40) + usize::from(shared_root));
    for (node, bone) in bones.iter().enumerate() {
        let (tabs, keyword) = (indent(node), if node == 0 && !shared_root { "ROOT" } else { "JOINT" });
        let title = if bone.order.is_some() { format!("{keyword} {}", bone.name) } else { "End Site".into() };
        writeln!(out, "{tabs}{title}\n{tabs}{{\n{tabs}\tOFFSET {}", lengths(bone.offset))?;
        if let Some(order) = bone.order {
            let rotations = order.axes().map(|axis| format!("{}rotation", axis.name().to_uppercase())).join(" ");
            writeln!(out, "{tabs}\tCHANNELS {} {rotations}", if bone.has_position { POSITIONS } else { "3" })?;
        }
        for finished in rig.lineage(node).take_while(|&above| rig.subtree(above).end == node + 1) {
            writeln!(out, "{}}}", indent(finished))?;
        }
    }
    write!(out, "{}", if shared_root { "}\n" } else { "" })?;
    Ok(shared_root)
}
