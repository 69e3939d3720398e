//! A rig that came from a BVH, with the channels that it had, so that a loader with fixed columns still reads it.

use std::io::Write;

use glam::DVec3;

use super::{Entry, numbers, write_header, write_rows};
use crate::Result;
use crate::error::bail;
use crate::formats::export::Export;
use crate::math::{Axis, EulerOrder, Transform};
use crate::rig::{Channel, Drive, NodeChannels, NoteKind, Report, Rig, Step, Track};

pub fn write(export: &Export, layout: &[NodeChannels], out: &mut dyn Write, report: &mut Report) -> Result<()> {
    let (rig, take) = (&*export.asset.rig, &export.take);
    let mut is_set = vec![false; rig.joints().len()];
    let tracks = take.clip.iter().flat_map(|clip| &clip.tracks);
    for joint in tracks.clone().flat_map(Track::joints).chain(export.edits.keys().copied()) {
        is_set[joint] = true;
    }
    let mut entries = Vec::new();
    let mut columns = Vec::new();
    for (node, own) in layout.iter().enumerate() {
        let channels = with_added_positions(rig, node, &own.channels, &is_set, report);
        entries.push(Entry {
            name: rig.nodes()[node].name.clone(),
            offset: numbers(offset(rig, node), shortest),
            channels: channels.iter().map(|channel| (channel.axis, channel.is_rotation)).collect(),
            is_end_site: own.is_end_site,
        });
        columns.extend(channels.iter().map(|channel| channel.joint));
    }
    write_header(export, entries, false, out, report)?;

    // Captured angles are the file's own numbers. Those of an added clip have to be kept from jumping.
    let mut rotations: Vec<(usize, EulerOrder, DVec3)> = Vec::new();
    for track in tracks {
        if let Track::Rotation { first, order, .. } = *track {
            rotations.push((first, order, DVec3::ZERO));
        }
    }
    write_rows(export, out, |frame| {
        let mut pose = take.pose(rig, take.time(frame), &export.edits);
        for (first, order, last) in &mut rotations {
            *last = order.angles_near(order.rotation(DVec3::from_slice(&pose[*first..])), *last);
            last.write_to_slice(&mut pose[*first..]);
        }
        if columns.iter().any(|&joint| !(pose[joint] as f32).is_finite()) {
            bail!("a value is too large for a 32-bit number");
        }
        Ok(columns.iter().map(|&joint| shortest(pose[joint])).collect())
    })
}

/// A joint with only some position channels can be moved along the other axes too, which then need channels.
fn with_added_positions(rig: &Rig, node: usize, own: &[Channel], is_set: &[bool], report: &mut Report) -> Vec<Channel> {
    let mut channels = own.to_vec();
    let Some(&Step::Driven(Drive::Position { first })) = rig.nodes()[node].steps.first() else { return channels };
    for axis in Axis::ALL {
        let joint = first + axis.index();
        if is_set[joint] && own.iter().all(|channel| channel.joint != joint) {
            report.note_about(NoteKind::Numbers, "These had no channel, so one is added", &rig.joints()[joint].name);
            channels.push(Channel { joint, axis, is_rotation: false });
        }
    }
    channels
}

fn offset(rig: &Rig, node: usize) -> DVec3 {
    match rig.nodes()[node].steps.first() {
        Some(&Step::Fixed(Transform::Translate(offset))) => offset,
        Some(&Step::Driven(Drive::Position { first })) => DVec3::from([0, 1, 2].map(|i| rig.joints()[first + i].rest)),
        _ => DVec3::ZERO,
    }
}

/// The fewest digits that give the number back, as a clip holds it or as it was typed.
fn shortest(value: f64) -> String {
    let single = (value as f32 + 0.0).to_string();
    let double = (value + 0.0).to_string();
    // More digits than these are the noise of arithmetic.
    const MOST_TYPED_DIGITS: usize = 14;
    if double.len() <= MOST_TYPED_DIGITS && f64::from(value as f32) != value { double } else { single }
}
