//! `JointState` messages in an MCAP file, from ROS 2 or ROS 1.

use std::collections::BTreeMap;
use std::path::Path;

use mcap::read::Options;

use super::columns::joint_named;
use crate::error::bail;
use crate::formats::contents::BareMotion;
use crate::formats::context::Context;
use crate::formats::joint_csv::frame_rate;
use crate::formats::paths;
use crate::rig::{Asset, Clip, Curve, Ease, NoteKind, Rig, Track};
use crate::{Result, words};

/// Of joint states. No real bag shrinks by more, once it is past the second number.
const GREATEST_COMPRESSION: usize = 200;
const ALWAYS_UNPACKED_BYTES: usize = 256 << 20;
const NANOSECOND: f64 = 1e-9;

struct JointState {
    /// In nanoseconds, or 0 if it has none.
    stamp: u64,
    positions: Vec<(String, f64)>,
}

/// What one topic has said of each joint, by name, with the times in nanoseconds.
type Topic = BTreeMap<String, Vec<(u64, f64)>>;

pub fn read_motion(path: &Path, bytes: &[u8], asset: &Asset, context: &mut Context) -> Result<BareMotion> {
    let mut topics = read_topics(bytes, context)?;
    // Commands have the same type as states.
    if topics.keys().any(|name| name.ends_with("joint_states")) {
        for (name, _) in topics.extract_if(.., |name, _| !name.ends_with("joint_states")) {
            context.note_about(NoteKind::Detail, "These topics are not used", &name);
        }
    }
    let points = by_joint(topics, &asset.rig, context)?;
    let start = points.values().map(|own| own[0].0).min().unwrap_or(0);
    let seconds_at = |stamp: u64| (stamp - start) as f64 * NANOSECOND;
    let (mut tracks, mut times, mut seconds) = (Vec::new(), Vec::new(), 0.0_f64);
    for (joint, own) in points {
        let own: Vec<(f64, f64)> = own.into_iter().map(|(stamp, value)| (seconds_at(stamp), value)).collect();
        seconds = seconds.max(own[own.len() - 1].0);
        if own.len() > times.len() {
            times = own.iter().map(|point| point.0).collect();
        }
        tracks.push(Track::Curve { joint, curve: Curve::through(&own, Ease::Linear) });
    }
    let fps = frame_rate(&times, times[times.len() - 1] - times[0]);
    Ok(BareMotion::of(vec![Clip::keyed(paths::stem(path), fps, seconds, tracks)]))
}

fn read_topics(bytes: &[u8], context: &mut Context) -> Result<BTreeMap<String, Topic>> {
    // A recording that was stopped early has no end.
    let Ok(messages) = mcap::MessageStream::new_with_options(bytes, Options::IgnoreEndMagic.into()) else {
        bail!("this is not an MCAP file");
    };
    let mut topics: BTreeMap<String, Topic> = BTreeMap::new();
    let mut bytes_left = ALWAYS_UNPACKED_BYTES.max(bytes.len().saturating_mul(GREATEST_COMPRESSION));
    for message in messages {
        let message = match message {
            Ok(message) => message,
            Err(error) if topics.is_empty() => bail!("the MCAP file is damaged: {error}"),
            Err(error) => {
                context.note(NoteKind::Numbers, format!("The bag is read up to where it is damaged: {error}."));
                break;
            }
        };
        let Some(left) = bytes_left.checked_sub(message.data.len() + size_of::<JointState>()) else {
            bail!(kind: PastLimit, "unpacked, it is past the limit of 200 times its own size");
        };
        bytes_left = left;
        let channel = &message.channel;
        if !channel.schema.as_ref().is_some_and(|schema| schema.name.ends_with("/JointState")) {
            continue;
        }
        let Some(state) = JointState::decode(&message.data, &channel.message_encoding) else {
            context.note_about(
                NoteKind::Numbers,
                "Some messages of these topics are not `cdr` or `ros1`, or are damaged",
                &channel.topic,
            );
            continue;
        };
        let stamp = if state.stamp == 0 { message.log_time } else { state.stamp };
        let topic = topics.entry(channel.topic.clone()).or_default();
        for (name, value) in state.positions.into_iter().filter(|(_, value)| (*value as f32).is_finite()) {
            topic.entry(name).or_default().push((stamp, value));
        }
    }
    if topics.is_empty() {
        bail!("the bag has no JointState message that can be read");
    }
    Ok(topics)
}

/// In order of time. Each joint is taken from the first topic that has it, and there is at least one.
fn by_joint(
    topics: BTreeMap<String, Topic>,
    rig: &Rig,
    context: &mut Context,
) -> Result<BTreeMap<usize, Vec<(u64, f64)>>> {
    let (mut points, mut strangers) = (BTreeMap::new(), Vec::new());
    for (name, mut own) in topics.into_values().flatten() {
        match joint_named(rig, &name) {
            Some(joint) if rig.joints()[joint].follows.is_some() => {}
            Some(joint) if points.contains_key(&joint) => {
                context.note_about(
                    NoteKind::Numbers,
                    "These joints are in several topics, and the first is used",
                    &name,
                );
            }
            Some(joint) => {
                own.sort_by_key(|point| point.0);
                own.dedup_by_key(|point| point.0);
                points.insert(joint, own);
            }
            None => strangers.push(name),
        }
    }
    if points.is_empty() {
        bail!("the rig has none of the bag's joints, which are {}", words::list(&strangers));
    }
    for name in strangers {
        context.note_about(NoteKind::Numbers, "These names in the bag match no joint", &name);
    }
    Ok(points)
}

/// CDR pads each number to a multiple of its size. ROS 1 packs them, and is little-endian.
struct Decoder<'a> {
    bytes: &'a [u8],
    at: usize,
    pads: bool,
    is_big_endian: bool,
}

impl Decoder<'_> {
    fn number<const N: usize>(&mut self) -> Option<[u8; N]> {
        let start = if self.pads { self.at.next_multiple_of(N) } else { self.at };
        let mut bytes = *self.bytes.get(start..)?.first_chunk::<N>()?;
        if self.is_big_endian {
            bytes.reverse();
        }
        self.at = start + N;
        Some(bytes)
    }

    fn count(&mut self) -> Option<u32> {
        self.number().map(u32::from_le_bytes)
    }

    fn text(&mut self) -> Option<String> {
        let length = self.count()? as usize;
        let bytes = self.bytes[self.at..].get(..length)?;
        self.at += length;
        Some(String::from_utf8_lossy(bytes).trim_end_matches('\0').to_owned())
    }
}

impl JointState {
    fn decode(data: &[u8], encoding: &str) -> Option<Self> {
        // ROS 2 starts with four bytes that give the byte order, and ROS 1 with a sequence number.
        let (start, bytes) = data.split_first_chunk::<4>()?;
        let mut decoder = match encoding {
            "cdr" => Decoder { bytes, at: 0, pads: true, is_big_endian: start[1] == 0 },
            "ros1" => Decoder { bytes, at: 0, pads: false, is_big_endian: false },
            _ => return None,
        };
        let stamp = u64::from(decoder.count()?) * 1_000_000_000 + u64::from(decoder.count()?);
        let _frame = decoder.text()?;
        let names: Vec<String> = (0..decoder.count()?).map(|_| decoder.text()).collect::<Option<_>>()?;
        let values: Vec<f64> =
            (0..decoder.count()?).map(|_| decoder.number().map(f64::from_le_bytes)).collect::<Option<_>>()?;
        Some(Self { stamp, positions: names.into_iter().zip(values).collect() })
    }
}
