//! From SMPL's parameters to an asset, on the user's own model or else on the default person.

use std::ops::Range;

use glam::{DAffine3, DQuat, DVec3, Quat, Vec3, dvec3};

use super::body_model::BodyModel;
use super::layouts::{Layout, USUAL_RATE};
use super::parameters::{BODY_JOINTS, FINGER_JOINTS, Parameters, SMPLH_JOINTS};
use super::positions::ends_of;
use super::{FORMAT, Found};
use crate::Result;
use crate::error::bail;
use crate::formats::context::Context;
use crate::formats::tracking::{Points, Samples, Skeleton};
use crate::math::SignedAxis;
use crate::rig::{AngleUnit, Asset, Drive, Floor, Gap, NoteKind, Placement, RigBuilder, Step};

/// A model's origin is in its chest, and the translation moves that. This is about where the pelvis is from there.
const USUAL_PELVIS: DVec3 = dvec3(0.0, -0.25, 0.02);
/// The up axis is judged on about this many frames.
const SAMPLED_FRAMES: usize = 120;

pub fn asset(mut takes: Vec<Parameters>, found: &Found, context: &mut Context) -> Result<Asset> {
    context.takes.body_model = true;
    let own_layout = layout_of(takes[0].joints)?;
    let model = BodyModel::chosen(&takes[0], context)?;
    let gaps: Vec<Vec<Range<usize>>> = takes.iter_mut().map(hold_over_gaps).collect();
    let (skeleton, shaped) = match &model {
        Some(model) => {
            let shaped = model.shaped_vertices(&takes[0].betas);
            note_use_of_model(model, &takes, context);
            (with_places(layout_of(model.joints)?, &model.joint_places(&shaped)), shaped)
        }
        None => (default_skeleton(own_layout), Vec::new()),
    };
    let relaxed_hands = model.as_ref().map_or(&[][..], |model| &model.relaxed_hands);
    let poser = Poser { skeleton: &skeleton, relaxed_hands };

    let (up, doubt) = found.up(&poser.samples(&takes), ends_of(&skeleton, true)?);
    let what = found.source.map_or(String::new(), |source| format!(", from {source}"));
    let text =
        format!("These are the rotations of {}{what}, with {} up.{doubt}", own_layout.title, up.name().to_uppercase());
    context.note(NoteKind::Guess, text);
    let has_translation = takes.iter().all(|take| !take.translations.is_empty());
    if !has_translation {
        context.note(NoteKind::Guess, "The file has no translation, so the pelvis stays in one place.");
    }
    if model.is_none() {
        let text = "With no body model, the bones have skelview's own lengths, so positions are approximate, to a few \
                    centimetres. --body takes your own SMPL file.";
        context.note(NoteKind::Numbers, text);
    }
    let fps = found.rate(USUAL_RATE, context);

    let mut builder = skeleton.builder(up);
    stand_up_at_rest(&mut builder, &skeleton, up);
    if let Some(model) = &model {
        let shape = model.shape(&shaped, &skeleton, &builder)?;
        builder.nodes[0].shapes.push(shape);
    }
    let (rig, order) = builder.build_with_order(AngleUnit::Degrees)?;
    let mut clips = Vec::new();
    for (take, gaps) in takes.iter().zip(gaps) {
        let local = |frame: usize, node: usize| poser.local(take, frame, order[node]);
        let mut clip = Skeleton::clip(&rig, take.name.clone(), fps, take.frames(), local);
        for node in 0..order.len() {
            clip.gaps.extend(gaps.iter().map(|frames| Gap { node, frames: frames.clone() }));
        }
        clips.push(clip);
    }
    if clips.iter().any(|clip| !clip.gaps.is_empty()) {
        context.note(NoteKind::Numbers, "Some frames have `nan`, and hold the last good pose.");
    }
    let floor = if model.is_some() && has_translation { Floor::Automatic } else { Floor::Estimated };
    let array_nodes = skeleton.joints.iter().map(|joint| rig.find_node(&joint.name)).collect();
    Ok(Asset { array_nodes, ..Asset::new(FORMAT, rig, clips, Placement { floor, ..Placement::new(up, 1.0) }) })
}

fn layout_of(joints: usize) -> Result<&'static Layout> {
    match Layout::of_smpl_family(joints) {
        Some(layout) => Ok(layout),
        None => bail!("there are {joints} joints, where SMPL has 24, SMPL-H 52 and SMPL-X 55"),
    }
}

fn with_places(layout: &Layout, places: &[DVec3]) -> Skeleton {
    let mut skeleton = layout.joints().skeleton.clone();
    for (joint, &place) in skeleton.joints.iter_mut().zip(places) {
        joint.rest = place;
        joint.is_free = false;
    }
    skeleton
}

fn default_skeleton(layout: &Layout) -> Skeleton {
    let joints = &layout.joints().skeleton.joints;
    let places: Vec<DVec3> = joints.iter().map(|joint| joint.rest - joints[0].rest + USUAL_PELVIS).collect();
    with_places(layout, &places)
}

fn note_use_of_model(model: &BodyModel, takes: &[Parameters], context: &mut Context) {
    let first = &takes[0];
    if model.joints != first.joints && first.joints > BODY_JOINTS {
        let text = format!(
            "The parameters are for {} joints and the model has {}, so the body's shape may not be the one that was meant.",
            first.joints, model.joints
        );
        context.note(NoteKind::Numbers, text);
    }
    if first.betas.iter().skip(model.betas).any(|&beta| beta != 0.0) {
        context
            .note(NoteKind::Detail, format!("The model has {} betas, so the file's others are left out.", model.betas));
    }
    if takes.iter().any(|take| take.betas != first.betas) {
        context.note(NoteKind::Numbers, "The clips have different betas, and all are shown on the first one's body.");
    }
}

/// The model has Y up, and in a file that has not, the root's rotation stands it up. So does its rest value.
fn stand_up_at_rest(builder: &mut RigBuilder, skeleton: &Skeleton, up: SignedAxis) {
    /// In metres, from the lowest joint down to the floor.
    const SOLE: f64 = 0.02;
    let lowest = skeleton.joints.iter().map(|joint| joint.rest.y).fold(f64::INFINITY, f64::min);
    let turn = DQuat::from_mat3(&Skeleton::turn_between(SignedAxis::Y, up));
    for drive in builder.nodes[0].steps.iter().filter_map(Step::drive) {
        let rest = match drive {
            Drive::Ball { order, .. } => order.angles_near(turn, DVec3::ZERO).round(),
            _ => up.vector() * (skeleton.joints[0].rest.y - lowest + SOLE),
        };
        for (joint, value) in builder.joints[drive.joints()].iter_mut().zip(rest.to_array()) {
            joint.rest = value;
        }
    }
}

/// A frame with a NaN takes the pose before it or, at the start, the first good one. Returns those frames.
fn hold_over_gaps(take: &mut Parameters) -> Vec<Range<usize>> {
    let joints = take.joints;
    let is_good = |frame: usize| {
        take.rotations[frame * joints..][..joints].iter().all(|rotation| rotation.is_finite())
            && take.translations.get(frame).is_none_or(|translation| translation.is_finite())
    };
    let bad: Vec<usize> = (0..take.frames()).filter(|&frame| !is_good(frame)).collect();
    let gaps: Vec<_> = bad.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[0] + run.len()).collect();
    if bad.len() == take.frames() {
        take.rotations.fill(Quat::IDENTITY);
        take.translations.fill(Vec3::ZERO);
        return gaps;
    }
    for gap in &gaps {
        let good = gap.start.checked_sub(1).unwrap_or(gap.end);
        for frame in gap.clone() {
            take.rotations.copy_within(good * joints..(good + 1) * joints, frame * joints);
            if !take.translations.is_empty() {
                take.translations[frame] = take.translations[good];
            }
        }
    }
    gaps
}

/// Puts parameters on a skeleton of the same family, which may have other joints past the body's.
struct Poser<'a> {
    skeleton: &'a Skeleton,
    /// The model's mean for each joint of the fingers, as an axis times an angle.
    relaxed_hands: &'a [Vec3],
}

impl Poser<'_> {
    /// A joint's offset and rotation in its parent's frame.
    fn local(&self, take: &Parameters, frame: usize, joint: usize) -> (DVec3, DQuat) {
        let joints = &self.skeleton.joints;
        let offset = match joints[joint].parent {
            Some(parent) => joints[joint].rest - joints[parent].rest,
            None => joints[joint].rest + take.translations.get(frame).map_or(DVec3::ZERO, |place| place.as_dvec3()),
        };
        let stored = |index: usize| take.rotations[frame * take.joints + index].as_dquat().normalize();
        // The fingers are the last joints in both models that have them.
        let finger = (joint + 2 * FINGER_JOINTS).checked_sub(joints.len()).filter(|_| joints.len() >= SMPLH_JOINTS);
        let rotation = match finger {
            Some(finger) => {
                let has_fingers = take.joints >= SMPLH_JOINTS;
                let own = if has_fingers { stored(take.joints - 2 * FINGER_JOINTS + finger) } else { DQuat::IDENTITY };
                match self.relaxed_hands.get(finger) {
                    Some(mean) if !(take.has_flat_hands && has_fingers) => {
                        DQuat::from_scaled_axis(own.to_scaled_axis() + mean.as_dvec3())
                    }
                    _ => own,
                }
            }
            None if joint < BODY_JOINTS || take.joints == joints.len() => stored(joint),
            None => DQuat::IDENTITY,
        };
        (offset, rotation)
    }

    /// The joints' places on some frames.
    fn samples(&self, takes: &[Parameters]) -> Samples {
        let mut points = Points { count: self.skeleton.joints.len(), ..Points::default() };
        for take in takes.iter().take(SAMPLED_FRAMES) {
            for frame in (0..take.frames()).step_by(take.frames().div_ceil(SAMPLED_FRAMES)) {
                let mut worlds: Vec<DAffine3> = Vec::new();
                for (index, joint) in self.skeleton.joints.iter().enumerate() {
                    let (offset, rotation) = self.local(take, frame, index);
                    let local = DAffine3::from_rotation_translation(rotation, offset);
                    worlds.push(joint.parent.map_or(local, |parent| worlds[parent] * local));
                }
                points.positions.extend(worlds.iter().map(|world| world.translation.as_vec3()));
            }
        }
        Samples::of(&[points])
    }
}
