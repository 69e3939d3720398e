//! Marker files from a capture lab. Each marker is a root with a position, and sticks join those of the usual sets.

pub mod c3d;
mod labels;
mod segments;
mod skeleton;
mod sticks;
pub mod trc;

use glam::{DQuat, DVec3};

use self::labels::{MarkerLabel, Region};
pub use self::skeleton::skeleton_in_markers;
use super::arrays::rate;
use super::context::Context;
use super::guess::points::{UpHints, metric_unit, up_axis};
use super::tracking::{self, Points, Samples, Skeleton};
use crate::error::bail;
use crate::math::SignedAxis;
use crate::rig::{AngleUnit, Asset, Clip, Format, JointRole, NoteKind, Placement, RigBuilder, Step};
use crate::{Result, limits};

/// For a file that states none. Most labs capture at this or faster.
const USUAL_RATE: f64 = 60.0;
/// In metres. A unit that would make the markers span less or more is not believed.
const PLAUSIBLE_SIZES: std::ops::Range<f64> = 0.01..200.0;

/// What a marker file holds.
pub struct Markers {
    pub labels: Vec<String>,
    pub points: Points,
    pub rate: Option<f64>,
    /// In metres.
    pub unit: Option<f64>,
    pub stated_up: Option<SignedAxis>,
    /// What files of its kind mostly have.
    pub custom_up: SignedAxis,
}

/// The metres in `mm` and the like.
fn unit_named(name: &str) -> Option<f64> {
    match name.trim().to_lowercase().trim_end_matches('s') {
        "mm" | "millimeter" | "millimetre" => Some(0.001),
        "cm" | "centimeter" | "centimetre" => Some(0.01),
        "m" | "meter" | "metre" => Some(1.0),
        "in" | "inch" | "inche" => Some(0.0254),
        _ => None,
    }
}

pub fn asset(format: Format, markers: Markers, context: &mut Context) -> Result<Asset> {
    let Markers { mut labels, mut points, rate: stated_rate, unit, stated_up, custom_up } = markers;
    let is_seen =
        |marker: usize| points.positions.iter().skip(marker).step_by(points.count).any(|point| point.is_finite());
    let (seen, unseen): (Vec<usize>, Vec<usize>) = (0..labels.len()).partition(|&marker| is_seen(marker));
    if seen.is_empty() {
        bail!("no marker is seen on any frame");
    }
    limits::check_point_count(seen.len())?;
    for (index, label) in labels.iter_mut().enumerate().filter(|(_, label)| label.is_empty()) {
        *label = format!("marker_{index}");
    }
    for marker in unseen {
        context.note_about(NoteKind::Detail, "These markers are never seen, and are left out", &labels[marker]);
    }
    points = points.reordered(&seen);
    let mut names: Vec<String> = seen.iter().map(|&marker| labels[marker].clone()).collect();
    let labels: Vec<MarkerLabel> = names.iter().map(|name| MarkerLabel::read(name)).collect();
    context.unique_names(&mut names);

    let samples = Samples::of(std::slice::from_ref(&points));
    let up = stated_up.unwrap_or_else(|| guess_up(&samples, &labels, custom_up, context));
    let placement = Placement::new(up, checked_unit(unit, &samples, context));
    let fps = rate(stated_rate, USUAL_RATE, context);
    let sticks = sticks::find(&samples, &labels, context);

    let gaps = points.bridge_gaps();
    let mut builder = RigBuilder::default();
    for (marker, (name, label)) in names.iter().zip(&labels).enumerate() {
        let position = builder.add_position(name, JointRole::Offset, points.at(0, marker));
        builder.add_node(name, None, vec![Step::Driven(position)]);
        builder.nodes[marker].is_marker = true;
        builder.nodes[marker].body_part = label.sided_name();
    }
    for [from, to] in sticks {
        builder.nodes[from].sticks.push(to);
    }
    let rig = builder.build_imported(AngleUnit::Degrees)?;
    let local = |frame: usize, marker: usize| -> (DVec3, DQuat) { (points.at(frame, marker), DQuat::IDENTITY) };
    let clips = vec![Clip { gaps, ..Skeleton::clip(&rig, points.name.clone(), fps, points.frames(), local) }];
    tracking::note_gaps(&rig, &clips, context);
    Ok(Asset::new(format, rig, clips, placement))
}

fn guess_up(samples: &Samples, labels: &[MarkerLabel], custom: SignedAxis, context: &mut Context) -> SignedAxis {
    let within = |regions: &[Region]| -> Vec<usize> {
        (0..labels.len()).filter(|&marker| labels[marker].region.is_some_and(|own| regions.contains(&own))).collect()
    };
    let top = within(&[Region::Head, Region::Neck, Region::Shoulder, Region::Pelvis, Region::Hip]);
    let (up, is_clear) =
        up_axis(samples, &UpHints { top, bottom: within(&[Region::Ankle, Region::Foot]), custom: Some(custom) });
    let doubt = if is_clear { "" } else { " The evidence for that is weak." };
    context.note(NoteKind::Guess, format!("From the markers, the guess is {} up.{doubt}", up.name().to_uppercase()));
    up
}

fn checked_unit(stated: Option<f64>, samples: &Samples, context: &mut Context) -> f64 {
    let size = samples.size();
    if let Some(unit) = stated.filter(|unit| size == 0.0 || PLAUSIBLE_SIZES.contains(&(size * unit))) {
        return unit;
    }
    let unit = metric_unit(size);
    let name = Placement::new(SignedAxis::Z, unit).unit_name();
    let cause = if stated.is_some() { "The file's unit does not suit its numbers" } else { "The file states no unit" };
    context.note(NoteKind::Guess, format!("{cause}. From their size, the guess is {name}."));
    unit
}
