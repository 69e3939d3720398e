//! Biovision Hierarchy motion capture.

mod hierarchy;
mod motion;
mod positions_only;

use std::path::Path;

use glam::DVec3;

use self::hierarchy::{BvhChannel, BvhJoint};
use super::context::Context;
use super::gaps::hold_over_gaps;
use super::guess::guess_placement;
use super::paths;
use super::text::scanner::Scanner;
use super::text::with_plain_spaces;
use crate::Result;
use crate::math::{Axis, EulerOrder, Transform};
use crate::rig::{
    AngleUnit, Asset, Clip, Drive, Format, Joint, JointKind, JointRole, NodeChannels, NoteKind, RigBuilder, Step,
    Table, Track,
};

const FORMAT: Format = Format { guesses_up: true, ..Format::new("bvh") };

pub fn read(path: &Path, bytes: &[u8], context: &mut Context) -> Result<Asset> {
    let decoded = context.decode(bytes);
    let text = with_plain_spaces(&decoded);
    let mut scanner = Scanner::new(&text);
    let hierarchy = hierarchy::read(&mut scanner, context)?;
    let motion::Frames { fps, mut table } = motion::read(scanner, hierarchy.columns, context)?;
    fill_gaps(&hierarchy.bones, &mut table, context);
    if has_relative_positions(&hierarchy.bones, &table) {
        add_offsets(&hierarchy.bones, &mut table);
        let text = "The position channels are relative, as MakeHuman writes them, and were added to OFFSET.";
        context.note(NoteKind::Guess, text);
    }

    let mut builder = RigBuilder::default();
    let mut tracks = Vec::new();
    let mut channels = Vec::new();
    for bone in &hierarchy.bones {
        let mut steps = vec![translation(bone, &mut builder, &mut tracks)];
        steps.extend(rotations(bone, &mut builder, &mut tracks).into_iter().map(Step::Driven));
        channels.push(node_channels(bone, &steps));
        builder.add_node(&bone.name, bone.parent, steps);
    }
    super::arrays::name_kit_parts(&mut builder.nodes);
    let rig = builder.build_imported(AngleUnit::Degrees)?;

    let clips = match table.rows() {
        0 => {
            context.note(NoteKind::Detail, "The file has no frames of motion, so only its rest pose is shown.");
            Vec::new()
        }
        frames => vec![Clip::captured(paths::stem(path), fps, frames, table, tracks)],
    };
    let placement = guess_placement(&rig, clips.first());
    let up = placement.up.name().to_uppercase();
    let unit = placement.unit_name();
    context.note(
        NoteKind::Guess,
        format!("BVH gives no up axis or unit. From the figure, the guess is {up} up, in {unit}."),
    );
    if let [clip] = &clips[..]
        && positions_only::applies(&rig, clip)
    {
        context.note(NoteKind::Guess, "No bone ever turns, so their rotations are worked out from their positions.");
        let (rig, clips) = positions_only::with_rotations(rig, clip.clone(), placement.up)?;
        return Ok(Asset { has_fitted_rotations: true, ..Asset::new(FORMAT, rig, clips, placement) });
    }
    // A file lists its joints depth first, as a rig does.
    Ok(Asset { channels: Some(channels.into()), ..Asset::new(FORMAT, rig, clips, placement) })
}

/// `steps` are the bone's translation, and then its ball or its hinges.
fn node_channels(bone: &BvhJoint, steps: &[Step]) -> NodeChannels {
    let mut channels = Vec::new();
    let mut hinges = steps[1..].iter();
    for &BvhChannel { axis, is_rotation, .. } in &bone.channels {
        let is_ball = matches!(steps.get(1), Some(Step::Driven(Drive::Ball { .. })));
        let step = match (is_rotation, is_ball) {
            (false, _) => steps.first(),
            (true, true) => steps.get(1),
            (true, false) => hinges.next(),
        };
        if let Some(joints) = step.and_then(Step::drive).map(Drive::joints) {
            let joint = joints.start + if joints.len() == 3 { axis.index() } else { 0 };
            channels.push(crate::rig::Channel { joint, axis, is_rotation });
        }
    }
    NodeChannels { channels, is_end_site: bone.is_end_site }
}

fn fill_gaps(bones: &[BvhJoint], table: &mut Table, context: &mut Context) {
    let (mut rest, mut owners) = (vec![0.0; table.columns], vec![""; table.columns]);
    for bone in bones {
        for channel in &bone.channels {
            owners[channel.column] = &bone.name;
            if !channel.is_rotation {
                rest[channel.column] = bone.offset()[channel.axis.index()] as f32;
            }
        }
    }
    hold_over_gaps(table, &rest, |column| owners[column], context);
}

fn translation(bone: &BvhJoint, builder: &mut RigBuilder, tracks: &mut Vec<Track>) -> Step {
    if bone.positions().next().is_none() {
        return Step::Fixed(Transform::Translate(bone.offset()));
    }
    let drive = builder.add_position(&bone.name, JointRole::Offset, bone.offset());
    for channel in bone.positions() {
        let joint = drive.joints().start + channel.axis.index();
        tracks.push(Track::Column { joint, column: channel.column, wraps: false });
    }
    Step::Driven(drive)
}

/// One ball where there is a channel for each axis, and otherwise a hinge for each channel.
fn rotations(bone: &BvhJoint, builder: &mut RigBuilder, tracks: &mut Vec<Track>) -> Vec<Drive> {
    let axes: Vec<Axis> = bone.rotations().map(|channel| channel.axis).collect();
    if let Some(order) = EulerOrder::new(&axes) {
        let drive = builder.add_ball(&bone.name, order, DVec3::ZERO);
        let mut columns = [0; 3];
        for channel in bone.rotations() {
            columns[channel.axis.index()] = channel.column;
        }
        tracks.push(Track::Euler { first: drive.joints().start, order, columns });
        return vec![drive];
    }
    let mut hinges = Vec::new();
    for channel in bone.rotations() {
        let joint = builder.add_joint(Joint::new(format!("{}.{}", bone.name, channel.axis.name()), JointKind::Hinge));
        tracks.push(Track::Column { joint, column: channel.column, wraps: true });
        hinges.push(Drive::Hinge { joint, axis: channel.axis.vector() });
    }
    hinges
}

/// True if letting the positions replace OFFSET would collapse most of the bones that have them.
fn has_relative_positions(bones: &[BvhJoint], table: &Table) -> bool {
    if table.rows() == 0 {
        return false;
    }
    let mut tested = 0;
    let mut collapsed = 0;
    for bone in bones {
        if bone.parent.is_none() || bone.positions().next().is_none() || bone.offset() == DVec3::ZERO {
            continue;
        }
        let mut position = bone.offset();
        for channel in bone.positions() {
            position[channel.axis.index()] = table.get(0, channel.column);
        }
        tested += 1;
        if position.length() < bone.offset().length() / 2.0 {
            collapsed += 1;
        }
    }
    2 * collapsed > tested
}

fn add_offsets(bones: &[BvhJoint], table: &mut Table) {
    for row in table.values.chunks_exact_mut(table.columns) {
        for bone in bones {
            for channel in bone.positions() {
                row[channel.column] += bone.offset()[channel.axis.index()] as f32;
            }
        }
    }
}
