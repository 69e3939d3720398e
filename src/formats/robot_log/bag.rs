//! `JointState` messages in an MCAP file, from ROS 2 or ROS 1.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use mcap::records::Record;
use mcap::sans_io::linear_reader::{LinearReadEvent, LinearReader, LinearReaderOptions};

use super::columns::joint_named;
use crate::error::bail;
use crate::formats::contents::BareMotion;
use crate::formats::context::Context;
use crate::formats::joint_csv::frame_rate;
use crate::formats::paths;
use crate::rig::{Asset, Clip, Curve, Ease, NoteKind, Rig, Track};
use crate::{Error, ErrorKind, Result, words};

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

/// Unlike mcap's own streams, this never asks for the memory that a damaged length names.
fn each_record(mut bytes: &[u8], mut visit: impl FnMut(Record)) -> Result<()> {
    let damaged = |error: mcap::McapError| Error::new(format!("the MCAP file is damaged: {error}"));
    let mut bytes_left = ALWAYS_UNPACKED_BYTES.max(bytes.len().saturating_mul(GREATEST_COMPRESSION));
    // A recording that was stopped early has no end.
    let options = LinearReaderOptions::default().with_skip_end_magic(true);
    let mut reader =
        LinearReader::new_with_options(options.with_record_length_limit(bytes.len().max(ALWAYS_UNPACKED_BYTES)));
    while let Some(event) = reader.next_event() {
        match event.map_err(damaged)? {
            LinearReadEvent::ReadRequest(wanted) => {
                let (own, rest) = bytes.split_at(wanted.min(bytes.len()));
                reader.insert(own.len()).copy_from_slice(own);
                reader.notify_read(own.len());
                bytes = rest;
            }
            LinearReadEvent::Record { opcode, data } => {
                let Some(left) = bytes_left.checked_sub(data.len() + size_of::<JointState>()) else {
                    bail!(kind: PastLimit, "unpacked, it is past the limit of 200 times its own size");
                };
                bytes_left = left;
                if [mcap::records::op::SCHEMA, mcap::records::op::CHANNEL, mcap::records::op::MESSAGE].contains(&opcode)
                {
                    visit(mcap::parse_record(opcode, data).map_err(damaged)?);
                }
            }
        }
    }
    Ok(())
}

fn read_topics(bytes: &[u8], context: &mut Context) -> Result<BTreeMap<String, Topic>> {
    let mut topics: BTreeMap<String, Topic> = BTreeMap::new();
    // The schemas of joint states, and the channels that have those.
    let (mut schemas, mut channels) = (BTreeSet::new(), BTreeMap::new());
    let outcome = each_record(bytes, |record| {
        let (header, data) = match record {
            Record::Schema { header, .. } if header.name.ends_with("/JointState") => {
                schemas.insert(header.id);
                return;
            }
            Record::Channel(channel) if schemas.contains(&channel.schema_id) => {
                channels.insert(channel.id, channel);
                return;
            }
            Record::Message { header, data } => (header, data),
            _ => return,
        };
        let Some(channel) = channels.get(&header.channel_id) else { return };
        let Some(state) = JointState::decode(&data, &channel.message_encoding) else {
            let text = "Some messages of these topics are not `cdr` or `ros1`, or are damaged";
            return context.note_about(NoteKind::Numbers, text, &channel.topic);
        };
        let stamp = if state.stamp == 0 { header.log_time } else { state.stamp };
        let topic = topics.entry(channel.topic.clone()).or_default();
        for (name, value) in state.positions.into_iter().filter(|(_, value)| (*value as f32).is_finite()) {
            topic.entry(name).or_default().push((stamp, value));
        }
    });
    match outcome {
        Err(error) if topics.is_empty() || error.kind == ErrorKind::PastLimit => return Err(error),
        Err(error) => context.note(NoteKind::Numbers, format!("The bag is read only up to where {}.", error.message)),
        Ok(()) => {}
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
