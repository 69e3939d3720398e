//! Arrays that come with the names and the parents of their joints, as skelview's own `.npz` does.

use glam::{DQuat, Quat, Vec3, Vec4};

use super::layouts::USUAL_RATE;
use super::positions::{Joints, asset_of_joints};
use super::{FORMAT, Found, Takes, rate};
use crate::Result;
use crate::error::bail;
use crate::formats::context::Context;
use crate::formats::markers::{self, Markers};
use crate::formats::python::Data;
use crate::formats::tracking::{self, Points, PosedPoints, Samples, Skeleton, SkeletonJoint};
use crate::math::SignedAxis;
use crate::rig::{Asset, Clip, Placement, Rig};
use crate::words::count;

/// An offset that changes by less than this share of the largest coordinate only shows the rounding of 32 bits.
const ROUNDING: f64 = 3e-6;

pub fn has_names(data: &Data) -> bool {
    ["positions", "names", "parents"].iter().all(|key| data.get(key).is_some())
}

pub fn read(name: &str, data: &Data, context: &mut Context) -> Result<Asset> {
    let mut names = data.get("names").map_or(Vec::new(), Data::texts);
    context.unique_names(&mut names);
    let joints = names.len();
    let Some(array) = data
        .array_at(&["positions"])
        .filter(|array| matches!(*array.shape(), [frames, own, 3] if frames > 0 && own == joints && own > 0))
    else {
        bail!("`positions` must have the shape (frames, {joints}, 3), since there are {}", count(joints, "name"));
    };
    let points = Points {
        name: name.into(),
        count: joints,
        positions: array.values().chunks_exact(3).map(Vec3::from_slice).collect(),
    };
    let parents = parents(data, joints)?;
    let stated_rate = data.get("fps").and_then(Data::number);
    let up = data.get("up").and_then(Data::text).and_then(SignedAxis::from_name);
    let unit = data.get("unit").and_then(Data::number).filter(|unit| unit.is_normal() && *unit > 0.0);

    if joints > 1 && parents.iter().all(Option::is_none) && data.get("markers").and_then(Data::number) == Some(1.0) {
        let markers =
            Markers { labels: names, points, rate: stated_rate, unit, stated_up: up, custom_up: SignedAxis::Y };
        return markers::asset(FORMAT, markers, context);
    }
    let Some(rotations) = data.array_at(&["rotations"]) else {
        let samples = Samples::of(std::slice::from_ref(&points));
        let found = Found { stated_up: up, stated_rate, ..Found::new(Takes::Parameters(Vec::new())) };
        let mut asset =
            asset_of_joints(vec![points], false, Joints::in_file(names, parents, &samples), &found, context)?;
        asset.placement.unit = unit.unwrap_or(asset.placement.unit);
        return Ok(asset);
    };
    if rotations.shape() != [points.frames(), joints, 4] {
        bail!(
            "`rotations` has the shape {}, where ({}, {joints}, 4) would suit `positions`",
            rotations.shape_text(),
            points.frames()
        );
    }
    let fps = rate(stated_rate, USUAL_RATE, context);
    let placement = Placement::new(up.unwrap_or(SignedAxis::Y), unit.unwrap_or(1.0));
    let (rig, clips) =
        with_rotations(data, skeleton(data, names, parents), points, &rotations.values(), placement.up, fps)?;
    tracking::note_gaps(&rig, &clips, context);
    Ok(Asset::new(FORMAT, rig, clips, placement))
}

/// A root's is negative.
fn parents(data: &Data, joints: usize) -> Result<Vec<Option<usize>>> {
    let numbers = data.array_at(&["parents"]).map_or(Vec::new(), |parents| parents.values());
    if numbers.len() != joints || !numbers.iter().all(|&parent| parent < joints as f32) {
        bail!("`parents` must have an index below {joints} for each name, or -1 for a root");
    }
    Ok(numbers.into_iter().map(|parent| if parent < 0.0 { None } else { Some(parent as usize) }).collect())
}

fn quaternion(numbers: &[f32]) -> DQuat {
    Vec4::from_slice(numbers).as_dvec4().try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4)
}

/// With the rest pose and the parts of the body, where the file has those.
fn skeleton(data: &Data, names: Vec<String>, parents: Vec<Option<usize>>) -> Skeleton {
    let numbers = |key: &str| data.array_at(&[key]).map_or(Vec::new(), |array| array.values());
    let mut joints: Vec<SkeletonJoint> = names
        .into_iter()
        .zip(parents)
        .map(|(name, parent)| SkeletonJoint::new(name, parent, Default::default()))
        .collect();
    for (joint, place) in joints.iter_mut().zip(numbers("rest_positions").chunks_exact(3)) {
        joint.rest = Vec3::from_slice(place).as_dvec3();
    }
    for (joint, rotation) in joints.iter_mut().zip(numbers("rest_rotations").chunks_exact(4)) {
        joint.rest_rotation = quaternion(rotation);
    }
    for (joint, part) in joints.iter_mut().zip(data.get("body_parts").map_or(Vec::new(), Data::texts)) {
        joint.part = Some(part).filter(|part| !part.is_empty());
    }
    Skeleton { joints }
}

/// `locals` has a quaternion for each joint on each frame.
fn with_rotations(
    data: &Data,
    skeleton: Skeleton,
    points: Points,
    locals: &[f32],
    up: SignedAxis,
    fps: f64,
) -> Result<(Rig, Vec<Clip>)> {
    let (mut skeleton, order) = skeleton.depth_first()?;
    let mut points = points.reordered(&order);
    let gaps = points.bridge_gaps();
    let mut rotations: Vec<Vec<Quat>> = Vec::new();
    for (joint, &stored) in skeleton.joints.iter().zip(&order) {
        let in_file = |frame: usize| {
            let local = quaternion(&locals[4 * (frame * order.len() + stored)..]);
            joint.parent.map_or(local, |parent| rotations[parent][frame].as_dquat() * local).normalize().as_quat()
        };
        rotations.push((0..points.frames()).map(in_file).collect());
    }
    let take = PosedPoints { points, rotations, gaps };
    if data.get("rest_positions").is_none() {
        skeleton = skeleton.with_measured_rest(std::slice::from_ref(&take), up);
    }

    // A bone that never changes needs no joints for its offset.
    let largest = take.points.positions.iter().map(|point| point.abs().max_element()).fold(0.0, f32::max);
    for index in 0..order.len() {
        let Some(parent) = skeleton.joints[index].parent else { continue };
        let at_rest = skeleton.joints[parent].rest_rotation.inverse()
            * (skeleton.joints[index].rest - skeleton.joints[parent].rest);
        let has_moved =
            |frame: usize| take.local(frame, index, Some(parent)).0.distance(at_rest) > ROUNDING * f64::from(largest);
        skeleton.joints[index].is_free = (0..take.points.frames()).any(has_moved);
    }
    skeleton.rig_and_clips(vec![take], up, fps)
}
