//! What one array holds, from its shape and from how its numbers behave.

use glam::Vec3;

use super::features::Features;
use super::identify::candidates;
use super::layouts::Layout;
use super::parameters::{JOINT_COUNTS, MOTION_X_WIDTH, Parameters};
use super::{Found, Takes};
use crate::formats::python::Array;
use crate::formats::tracking::{Points, Samples, Spacing, sketch};
use crate::limits::{MAX_FILES, MAX_POINTS};
use crate::math::SignedAxis;
use crate::{Error, ErrorKind, Result};

/// A point has two coordinates or three, and perhaps a confidence.
const CHANNELS: std::ops::RangeInclusive<usize> = 2..=4;
const FEWEST_POINTS: usize = 2;
/// An axis this short, after the frames, counts people.
const MOST_PEOPLE: usize = 4;
/// As shares of their lengths: bones that change by less are surely bones, and by more are none.
const RIGID_LOOSENESS: f64 = 0.08;
const MOST_LOOSENESS: f64 = 0.3;
const MOST_LOOSENESS_IN_A_PICTURE: f64 = 0.5;
/// Among positions, SMPL's bones are short beside the mean distance between joints. Among angles they are not.
const BONE_RATIO_OF_ANGLES: f64 = 0.7;
/// In radians. Unwrapped angles can pass a half turn.
const LARGEST_ANGLE: f64 = 13.0;
/// Between frames, motion changes by less than this share of the distance between its joints. Noise does not.
const MOST_ROUGHNESS: f64 = 0.5;
/// A third channel is a confidence if it stays under the first of these, and the figure is larger than the second.
const HIGHEST_CONFIDENCE: f32 = 2.0;
const FEWEST_PIXELS: f64 = 20.0;

/// How the array's place in its file bears on it.
#[derive(Default, Clone, Copy)]
pub struct Expectation<'a> {
    /// The user has given a skeleton with this many joints.
    pub joints: Option<usize>,
    /// Whether it may have a layout that is not known.
    pub may_be_sketched: bool,
    /// For a batch, each take's frames.
    pub lengths: &'a [f32],
}

/// The error is of the kind `NotMotion`, and gives the cause as a clause.
pub fn interpret(array: &Array, expectation: Expectation) -> Result<Found> {
    if array.len() == 0 {
        return refuse("it is empty");
    }
    if array.is_of_bytes() {
        return refuse("it holds bytes, as a picture or a mask does");
    }
    let mut takes = split_batch(array);
    if takes.len() > MAX_FILES {
        return Err(Error::new("a batch is past the limit of 10,000 clips").of_kind(ErrorKind::PastLimit));
    }
    for (take, &length) in takes.iter_mut().zip(expectation.lengths).filter(|(_, length)| **length >= 1.0) {
        *take = take.truncated(0, length as usize);
    }
    let strict = Expectation { may_be_sketched: false, ..expectation };
    if array.shape().len() == 3
        && interpret_takes(&takes, strict).is_err()
        && let Some(found) = in_another_order(array, strict)
    {
        return Ok(found);
    }
    interpret_takes(&takes, expectation)
}

/// Positions of a known layout, with the frames, the joints and the coordinates on any axes.
fn in_another_order(array: &Array, expectation: Expectation) -> Option<Found> {
    for axes in [[1, 0, 2], [0, 2, 1], [1, 2, 0], [2, 1, 0]] {
        let turned = array.with_axes(&axes);
        if let [_, joints, channels @ 2..=3] = *turned.shape()
            && let Ok(found @ Found { takes: Takes::Positions { .. }, .. }) =
                of_points(&[turned], joints, channels, Expectation { joints: None, ..expectation })
        {
            return Some(found);
        }
    }
    None
}

fn refuse<T>(cause: impl Into<String>) -> Result<T> {
    Err(Error::new(cause).of_kind(ErrorKind::NotMotion))
}

fn is_whole_frame(width: usize) -> bool {
    Features::of_width(width).is_some() || width == MOTION_X_WIDTH
}

/// Arrays whose first axis is the frames. There is at least one.
fn split_batch<'a>(array: &Array<'a>) -> Vec<Array<'a>> {
    let rows =
        |array: &Array<'a>| (0..array.shape()[0].min(MAX_FILES + 1)).map(|index| array.row(index)).collect::<Vec<_>>();
    match *array.shape() {
        // MDM and its like have the frames last.
        [_, width, 1, _] if is_whole_frame(width) => {
            rows(array).iter().map(|take| take.with_axes(&[1, 2, 0]).row(0)).collect()
        }
        [_, _, 3 | 6, frames] if !CHANNELS.contains(&frames) && frames != 6 => rows(&array.with_axes(&[0, 3, 1, 2])),
        [_, 3 | 6, frames] if !CHANNELS.contains(&frames) && !is_whole_frame(frames) => {
            vec![array.with_axes(&[2, 0, 1])]
        }
        [_, joints, 3, 3] if JOINT_COUNTS.contains(&joints) => vec![array.clone()],
        [frames, people, _, _] if people <= MOST_PEOPLE && frames > people => rows(&array.with_axes(&[1, 0, 2, 3])),
        [_, _, _, _] | [_, _, _, 3, 3] => rows(array),
        [1, _, _, _, _] => split_batch(&array.row(0)),
        [_, _, width] if width > 9 => rows(array),
        _ => vec![array.clone()],
    }
}

/// The takes differ at most in their frames.
pub fn interpret_takes(takes: &[Array], expectation: Expectation) -> Result<Found> {
    let of_parameters =
        |read: &dyn Fn(&Array) -> Parameters| Found::new(Takes::Parameters(takes.iter().map(read).collect()));
    if let [_, width] = *takes[0].shape()
        && let Some(features) = Features::of_width(width)
    {
        return of_features(features, takes, expectation);
    }
    match *takes[0].shape() {
        [_, MOTION_X_WIDTH] => {
            let found = of_parameters(&|take| Parameters::of_motion_x("", &take.values()));
            Ok(Found { source: Some("Motion-X"), custom_up: Some(SignedAxis::Y), ..found })
        }
        [_, 25, 6] => {
            let found = of_parameters(&|take| Parameters::of_mdm_fit("", &take.values()));
            Ok(Found { source: Some("MDM"), custom_up: Some(SignedAxis::Y), custom_rate: Some(20.0), ..found })
        }
        [_, joints, 3, 3] | [_, joints, 6 | 9] if JOINT_COUNTS.contains(&joints) => of_rotations(takes),
        [_, joints, channels] if CHANNELS.contains(&channels) => of_points(takes, joints, channels, expectation),
        [joints, channels] if CHANNELS.contains(&channels) => {
            // It may as well be one point on each frame.
            let of_known_layout = Expectation { may_be_sketched: false, ..expectation };
            of_points(takes, joints, channels, of_known_layout)
                .or_else(|_| refuse("it is one point on each frame, or one pose of no known layout"))
        }
        [_, width] => {
            for channels in [3, 2, 4].into_iter().filter(|&channels| width.is_multiple_of(channels)) {
                if let Ok(found) =
                    of_points(takes, width / channels, channels, Expectation { may_be_sketched: false, ..expectation })
                {
                    return Ok(found);
                }
            }
            refuse(format!("{width} numbers a frame are no known features, rotations or positions of joints"))
        }
        [width] if is_whole_frame(width) => refuse("it is one row of features, such as a data set's mean or deviation"),
        [] | [_] => refuse("it has no axis of frames and of joints"),
        _ => refuse("motion has a shape such as (frames, joints, 3)"),
    }
}

fn of_rotations(takes: &[Array]) -> Result<Found> {
    match takes.iter().map(|take| Parameters::of_array("", take)).collect() {
        Some(parameters) => Ok(Found::new(Takes::Parameters(parameters))),
        None => refuse("its numbers are no rotations of SMPL's joints"),
    }
}

fn of_features(features: &'static Features, takes: &[Array], expectation: Expectation) -> Result<Found> {
    let points: Vec<Points> = takes.iter().map(|take| features.points(String::new(), &take.values())).collect();
    let layouts = candidates(&Samples::of(&points), false);
    let is_own = |name: &str, is_depth_first: bool| name == features.layout && !is_depth_first;
    if expectation.joints.is_none()
        && !layouts.iter().any(|own| own.is_plausible && is_own(own.layout.name, own.is_depth_first))
    {
        let title = features.title;
        return refuse(format!(
            "as {title} it gives no person's bones, so it seems to be normalised; multiply by the data set's deviation and add its mean"
        ));
    }
    Ok(Found {
        source: Some(features.title),
        layout: Layout::named(features.layout),
        stated_up: Some(SignedAxis::Y),
        custom_rate: Some(features.rate),
        ..Found::new(Takes::Positions { takes: points, is_flat: false })
    })
}

fn of_points(arrays: &[Array], count: usize, channels: usize, expectation: Expectation) -> Result<Found> {
    if count > MAX_POINTS {
        return refuse("that is more than the limit of 2,000 joints, as the vertices of a mesh are");
    }
    if count < FEWEST_POINTS {
        return refuse("it is one point on each frame");
    }
    let (takes, is_flat) = read_points(arrays, count, channels);
    let samples = Samples::of(&takes);
    if samples.size() == 0.0 {
        return refuse("its points are all missing, or all in one place");
    }
    let has_layout = candidates(&samples, is_flat).iter().any(|candidate| candidate.is_plausible);
    if !has_layout && channels == 3 && may_have_confidence(&takes) {
        // Keypoints that are scaled to the picture are no larger than their confidences.
        let keypoints = flattened(takes.clone());
        let samples = Samples::of(&keypoints);
        if !samples.frames.is_empty() && candidates(&samples, true).iter().any(|candidate| candidate.is_plausible) {
            return Ok(Found::new(Takes::Positions { takes: keypoints, is_flat: true }));
        }
    }
    if !has_layout && expectation.joints != Some(count) {
        let may_be_angles = channels == 3 && JOINT_COUNTS.contains(&count);
        if !expectation.may_be_sketched && !may_be_angles {
            return refuse("its points have no known layout");
        }
        let looseness = Spacing::looseness(&samples, &sketch(&samples));
        let is_rigid = looseness < RIGID_LOOSENESS && samples.frames.len() > 1;
        if may_be_angles && !is_rigid && are_angles(&samples, &takes[0]) {
            return of_rotations(arrays);
        }
        if !expectation.may_be_sketched
            || looseness > if is_flat { MOST_LOOSENESS_IN_A_PICTURE } else { MOST_LOOSENESS }
        {
            return refuse(
                "no bones hold its points together, so they are not positions, or they are normalised; --skeleton opens them all the same",
            );
        }
    }
    Ok(Found::new(Takes::Positions { takes, is_flat }))
}

/// The points, and whether they are those of a picture. A frame of zeros is padding, or has nobody in it.
pub fn read_points(arrays: &[Array], count: usize, channels: usize) -> (Vec<Points>, bool) {
    let point = |numbers: &[f32]| match *numbers {
        [x, y] => Vec3::new(x, y, 0.0),
        [_, _, _, 0.0] => Vec3::NAN,
        _ => Vec3::from_slice(numbers),
    };
    let mut takes = Vec::new();
    for array in arrays {
        let mut positions: Vec<Vec3> = array.values().chunks_exact(channels).map(point).collect();
        for frame in positions.chunks_exact_mut(count).filter(|frame| frame.iter().all(|&point| point == Vec3::ZERO)) {
            frame.fill(Vec3::NAN);
        }
        takes.push(Points { name: String::new(), count, positions });
    }
    if takes.iter().flat_map(|take| &take.positions).all(|point| !point.is_finite() || point.z == 0.0) {
        return (takes, true);
    }
    if channels == 3 && may_have_confidence(&takes) && Samples::of(&takes).size() > FEWEST_PIXELS {
        return (flattened(takes), true);
    }
    (takes, false)
}

fn may_have_confidence(takes: &[Points]) -> bool {
    let mut seen = takes.iter().flat_map(|take| &take.positions).filter(|point| point.is_finite());
    seen.all(|point| (0.0..=HIGHEST_CONFIDENCE).contains(&point.z))
}

/// With z taken as a confidence.
fn flattened(mut takes: Vec<Points>) -> Vec<Points> {
    for point in takes.iter_mut().flat_map(|take| &mut take.positions) {
        *point = if point.z > 0.0 { point.with_z(0.0) } else { Vec3::NAN };
    }
    takes
}

/// Whether three numbers for each of SMPL's joints are an axis times an angle.
fn are_angles(samples: &Samples, take: &Points) -> bool {
    let Some(layout) = Layout::of_smpl_family(samples.count) else { return false };
    let mean_distance = |pairs: &mut dyn Iterator<Item = (usize, usize)>| {
        let means: Vec<f64> = pairs.filter_map(|(a, b)| Some(Spacing::between(samples, a, b)?.mean)).collect();
        means.iter().sum::<f64>() / means.len() as f64
    };
    // Fingers that rest at 0 say nothing.
    let body = 0..JOINT_COUNTS[0];
    let parents = layout.joints().skeleton.parents();
    let bone = mean_distance(&mut body.clone().filter_map(|joint| Some((joint, parents[joint]?))));
    let any_two = mean_distance(&mut body.flat_map(|a| (0..a).map(move |b| (a, b))));

    let steps =
        take.positions.iter().zip(&take.positions[take.count..]).map(|(from, &to)| f64::from(from.distance(to)));
    let roughness = steps.filter(|step| step.is_finite()).sum::<f64>() / take.positions.len() as f64 / any_two;
    let are_small = !samples.frames.iter().flatten().any(|angles| angles.length() > LARGEST_ANGLE);
    are_small && bone > BONE_RATIO_OF_ANGLES * any_two && roughness < MOST_ROUGHNESS
}
