//! C3D: a header, a block of parameters, and then each frame's points and analog samples.

mod parameters;

use std::collections::HashSet;
use std::path::Path;

use glam::Vec3;

use self::parameters::{BLOCK_BYTES, Parameters, Processor};
use super::labels::are_segment_axes;
use super::{Markers, USUAL_RATE, segments, unit_named};
use crate::error::bail;
use crate::formats::arrays::rate;
use crate::formats::context::Context;
use crate::formats::paths;
use crate::formats::tracking::Points;
use crate::math::SignedAxis;
use crate::rig::{Asset, Format, NoteKind, Placement};
use crate::words::count;
use crate::{Result, limits};

const FORMAT: Format = Format::new("c3d");
const SIGNATURE: u8 = 0x50;
/// The places of the header's fields, in bytes.
const POINT_COUNT: usize = 2;
const ANALOG_COUNT: usize = 4;
const FIRST_FRAME: usize = 6;
const LAST_FRAME: usize = 8;
const SCALE: usize = 12;
const DATA_START: usize = 16;
const RATE: usize = 20;
/// The lists of points that are no positions.
const COMPUTED: [&str; 6] = ["ANGLES", "FORCES", "MOMENTS", "POWERS", "SCALARS", "REACTIONS"];
/// A segment is a matrix and a residual.
const SEGMENT_BYTES: usize = 17 * 4;

struct File<'a> {
    bytes: &'a [u8],
    parameters: Parameters<'a>,
    processor: Processor,
}

pub fn read(path: &Path, bytes: &[u8], context: &mut Context) -> Result<Asset> {
    if bytes.len() < BLOCK_BYTES || bytes[1] != SIGNATURE {
        bail!("it does not start as a C3D file does");
    }
    let parameters = Parameters::read(bytes, |processor| block_start(processor.word(&bytes[DATA_START..]).into()))?;
    let file = File { bytes, processor: parameters.processor, parameters };
    let stated_rate =
        [file.float(RATE), file.parameters.number("POINT", "RATE").unwrap_or(0.0)].into_iter().find(|&rate| rate > 0.0);
    let unit = unit_named(&file.parameters.text("POINT", "UNITS"));

    let segment_count = file.parameters.number("ROTATION", "USED").unwrap_or(0.0) as usize;
    if file.word(POINT_COUNT) == 0 && segment_count > 0 {
        limits::check_point_count(segment_count)?;
        let (matrices, ratio) = file.segments(segment_count, context)?;
        let fps = rate(stated_rate.map(|rate| rate * ratio), USUAL_RATE, context);
        let placement = Placement::new(SignedAxis::Z, unit.unwrap_or(0.001));
        let labels = file.labels("ROTATION", segment_count, "segment");
        return segments::asset(FORMAT, paths::stem(path), labels, &matrices, placement, fps, context);
    }
    if segment_count > 0 {
        context.note(NoteKind::Detail, "The file has both markers and segments, and the segments are left out.");
    }
    let points = file.points(paths::stem(path), context)?;
    let labels = file.labels("POINT", points.count, "marker");
    let kept = file.positions_among(&labels, context);
    if kept.is_empty() {
        bail!("its points are all angles, forces and the like, and none is a marker");
    }
    // This is often absent or wrong, so it is only evidence.
    let custom_up = SignedAxis::from_name(&file.parameters.text("POINT", "Y_SCREEN")).filter(|up| !up.is_negative);
    let markers = Markers {
        labels: kept.iter().map(|&point| labels[point].clone()).collect(),
        points: points.reordered(&kept),
        rate: stated_rate,
        unit,
        stated_up: None,
        custom_up: custom_up.unwrap_or(SignedAxis::Z),
    };
    super::asset(FORMAT, markers, context)
}

fn block_start(block: usize) -> usize {
    block.saturating_sub(1).saturating_mul(BLOCK_BYTES)
}

impl File<'_> {
    fn word(&self, place: usize) -> usize {
        self.processor.word(&self.bytes[place..]).into()
    }

    fn float(&self, place: usize) -> f64 {
        self.processor.float(&self.bytes[place..]).into()
    }

    /// The header counts only to 65,535, and each maker has its own place for more.
    fn promised_frames(&self) -> usize {
        let in_header = (self.word(LAST_FRAME) + 1).saturating_sub(self.word(FIRST_FRAME));
        let field = |name: &str| match self.parameters.numbers("TRIAL", name)[..] {
            [low, high] => low + 65_536.0 * high,
            _ => 0.0,
        };
        let by_trial = field("ACTUAL_END_FIELD") + 1.0 - field("ACTUAL_START_FIELD");
        let by_points = ["LONG_FRAMES", "FRAMES"].map(|name| self.parameters.number("POINT", name).unwrap_or(0.0));
        let most = by_points.into_iter().fold(by_trial, f64::max) as usize;
        let is_header_full = self.word(LAST_FRAME) == usize::from(u16::MAX) || most > usize::from(u16::MAX);
        if is_header_full || in_header == 0 { most.max(in_header) } else { in_header }
    }

    /// As many of the `promised` frames as the file has, from `start` on.
    fn frames(&self, start: usize, frame_bytes: usize, promised: usize, context: &mut Context) -> Result<Vec<&[u8]>> {
        let data = self.bytes.get(start..).filter(|_| start >= BLOCK_BYTES).unwrap_or_default();
        let frames: Vec<&[u8]> = data.chunks_exact(frame_bytes).take(promised).collect();
        if frames.is_empty() {
            bail!("it has no whole frame, where its header promises {promised}");
        }
        if frames.len() < promised {
            let text =
                format!("The header promises {}, but the file ends after {}.", count(promised, "frame"), frames.len());
            context.note(NoteKind::Numbers, text);
        }
        Ok(frames)
    }

    fn points(&self, name: String, context: &mut Context) -> Result<Points> {
        let count = self.word(POINT_COUNT);
        if count == 0 {
            bail!(kind: NotMotion, "it has no markers and no segments, only analog signals if anything");
        }
        let scale = self.float(SCALE) as f32;
        let number_bytes = if scale < 0.0 { 4 } else { 2 };
        let number = |bytes: &[u8]| {
            if scale < 0.0 { self.processor.float(bytes) } else { f32::from(self.processor.word(bytes) as i16) * scale }
        };
        let frame_bytes = (4 * count + self.word(ANALOG_COUNT)) * number_bytes;
        let mut positions = Vec::new();
        let mut are_flagged = Vec::new();
        for frame in self.frames(block_start(self.word(DATA_START)), frame_bytes, self.promised_frames(), context)? {
            for point in frame.chunks_exact(4 * number_bytes).take(count) {
                let [x, y, z, residual] = [0, 1, 2, 3].map(|index| number(&point[index * number_bytes..]));
                let position = Vec3::new(x, y, z);
                positions.push(if position == Vec3::ZERO { Vec3::NAN } else { position });
                are_flagged.push(residual < 0.0);
            }
        }
        if are_flagged.contains(&false) {
            for (position, _) in positions.iter_mut().zip(are_flagged).filter(|(_, is_flagged)| *is_flagged) {
                *position = Vec3::NAN;
            }
        } else {
            context.note(NoteKind::Guess, "Every point is flagged as invalid, so the flags are ignored.");
        }
        Ok(Points { name, count, positions })
    }

    /// Their matrices, and how many frames they have for each frame of points.
    fn segments(&self, count: usize, context: &mut Context) -> Result<(Vec<[f32; 16]>, f64)> {
        let ratio = self.parameters.number("ROTATION", "RATIO").unwrap_or(1.0).max(1.0);
        let start = block_start(self.parameters.number("ROTATION", "DATA_START").unwrap_or(0.0) as usize);
        let mut matrices = Vec::new();
        for frame in
            self.frames(start, count * SEGMENT_BYTES, self.promised_frames().saturating_mul(ratio as usize), context)?
        {
            for segment in frame.chunks_exact(SEGMENT_BYTES) {
                let [matrix @ .., residual]: [f32; 17] =
                    std::array::from_fn(|index| self.processor.float(&segment[4 * index..]));
                let is_seen = residual >= 0.0 && matrix.iter().all(|number| number.is_finite()) && matrix != [0.0; 16];
                matrices.push(if is_seen { matrix } else { [f32::NAN; 16] });
            }
        }
        Ok((matrices, ratio))
    }

    /// Just `count` of them. Where one is absent, it is numbered after the `noun`.
    fn labels(&self, group: &str, count: usize, noun: &str) -> Vec<String> {
        let mut labels = self.parameters.texts(group, "LABELS");
        labels.resize(count, String::new());
        for (index, label) in labels.iter_mut().enumerate().filter(|(_, label)| label.is_empty()) {
            *label = format!("{noun}_{index}");
        }
        labels
    }

    /// The indices of the points that are places on a body.
    fn positions_among(&self, labels: &[String], context: &mut Context) -> Vec<usize> {
        let computed: HashSet<String> = COMPUTED.iter().flat_map(|list| self.parameters.texts("POINT", list)).collect();
        // A file that has been through another program may keep the points, and lose the lists.
        let is_named_so =
            |label: &str| ["Angles", "Angle", "Force", "Moment", "Power", "GRF"].iter().any(|end| label.ends_with(end));
        let mut kept = Vec::new();
        for (point, (label, is_axis)) in labels.iter().zip(are_segment_axes(labels)).enumerate() {
            if computed.contains(label) || is_named_so(label) {
                context.note_about(
                    NoteKind::Detail,
                    "These points are angles, forces and the like, and are left out",
                    label,
                );
            } else if is_axis {
                context.note_about(
                    NoteKind::Detail,
                    "These points only give the axes of segments, and are left out",
                    label,
                );
            } else {
                kept.push(point);
            }
        }
        kept
    }
}
