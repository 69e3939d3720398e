//! From the positions of joints to an asset: their layout, their up axis and unit, and a rotation for each.

use glam::{DVec3, Vec3};

use super::handedness::swap_sides_if_mirrored;
use super::identify::candidates;
use super::layouts::{LAYOUTS, Layout, LayoutJoints, USUAL_RATE};
use super::{FORMAT, Found};
use crate::Result;
use crate::error::bail;
use crate::formats::context::Context;
use crate::formats::guess::STATURE;
use crate::formats::guess::points::{UpHints, metric_unit, unit_near};
use crate::formats::tracking::{self, Points, Samples, Skeleton, SkeletonJoint, Spacing};
use crate::math::SignedAxis;
use crate::rig::{AngleUnit, Asset, BodyPart, NoteKind, Placement};
use crate::words::{count, unknown};

/// The joints of an array, and what is known of them.
pub struct Joints {
    pub joints: LayoutJoints,
    /// The axis that is up in their rest pose. A sketch has none, since its rest pose is a frame of the file.
    up: Option<SignedAxis>,
    layout: Option<&'static Layout>,
    /// For the report.
    title: String,
}

impl Joints {
    fn of_layout(layout: &'static Layout, joints: LayoutJoints) -> Self {
        Self { joints, up: Some(SignedAxis::Y), layout: Some(layout), title: layout.title.into() }
    }

    /// At rest in one of the file's own frames.
    pub fn in_file(names: Vec<String>, parents: Vec<Option<usize>>, samples: &Samples) -> Self {
        let entries = names.into_iter().zip(parents).zip(samples.fullest_frame());
        let joints = entries.map(|((name, parent), rest)| SkeletonJoint::new(name, parent, rest)).collect();
        let joints = LayoutJoints { skeleton: Skeleton { joints }, added: Vec::new() };
        Self { joints, up: None, layout: None, title: "the joints that the file names".into() }
    }
}

/// What `--skeleton` names.
pub fn given_skeleton(context: &mut Context) -> Result<Option<Joints>> {
    let Some(given) = context.options.skeleton.clone() else { return Ok(None) };
    if given.extension().is_none() || given.to_str().and_then(Layout::named).is_some() {
        let name = given.to_string_lossy();
        let Some(layout) = Layout::named(&name) else {
            bail!("--skeleton: {}", unknown("layout", &name, LAYOUTS.iter().map(|layout| layout.name)))
        };
        return Ok(Some(Joints::of_layout(layout, layout.joints().clone())));
    }
    let asset = context.open_chosen(&given)?;
    let joints = LayoutJoints { skeleton: Skeleton::of_rig(&asset.rig), added: Vec::new() };
    let title = format!("the joints of {}", asset.title());
    Ok(Some(Joints { joints, up: Some(asset.placement.up), layout: None, title }))
}

pub fn asset(
    takes: Vec<Points>,
    is_flat: bool,
    given: Option<Joints>,
    found: &Found,
    context: &mut Context,
) -> Result<Asset> {
    context.takes.skeleton = Some(takes[0].count);
    let samples = Samples::of(&takes);
    let joints = match given {
        Some(given) => suited(given, &samples, is_flat, context)?,
        None => guess_joints(&samples, is_flat, found, context),
    };
    asset_of_joints(takes, is_flat, joints, found, context)
}

/// The user's skeleton, in the order that the array has it.
fn suited(mut given: Joints, samples: &Samples, is_flat: bool, context: &mut Context) -> Result<Joints> {
    if let Some(layout) = given.layout {
        if let Some(best) = candidates(samples, is_flat).into_iter().find(|own| own.layout.name == layout.name) {
            if !best.is_plausible {
                context.note(
                    NoteKind::Numbers,
                    format!("As {}, the points have bones of unlikely lengths.", layout.title),
                );
            }
            given.joints = best.joints;
        }
    } else if given.joints.stored() != samples.count {
        // Most programs leave a BVH's end sites out of its positions.
        let joints = &given.joints.skeleton.joints;
        let is_end = |joint: &SkeletonJoint| {
            joint.parent.is_some_and(|parent| joint.name == format!("{}_end", joints[parent].name))
        };
        let kept: Vec<usize> = (0..joints.len()).filter(|&index| !is_end(&joints[index])).collect();
        if kept.len() == samples.count {
            given.joints.skeleton = given.joints.skeleton.only(&kept);
        }
    }
    if given.joints.stored() != samples.count {
        bail!("--skeleton gives {}, but the array has {}", count(given.joints.stored(), "joint"), samples.count);
    }
    Ok(given)
}

fn guess_joints(samples: &Samples, is_flat: bool, found: &Found, context: &mut Context) -> Joints {
    if let Some(layout) = found.layout.filter(|layout| layout.joints().stored() == samples.count) {
        return Joints::of_layout(layout, layout.joints().clone());
    }
    if let Some(best) = candidates(samples, is_flat).into_iter().find(|candidate| candidate.is_plausible) {
        let mut joints = Joints::of_layout(best.layout, best.joints);
        if best.is_depth_first {
            joints.title += " in skelview's order";
        }
        return joints;
    }
    let text = format!(
        "These {} points have no known layout. Their bones are only sketched between near points, and some will be wrong. \
         --skeleton takes a rig with as many joints.",
        samples.count
    );
    context.note(NoteKind::Appearance, text);
    let names = (0..samples.count).map(|index| format!("joint_{index}")).collect();
    Joints { title: "points".into(), ..Joints::in_file(names, tracking::sketch(samples), samples) }
}

pub fn asset_of_joints(
    mut takes: Vec<Points>,
    is_flat: bool,
    joints: Joints,
    found: &Found,
    context: &mut Context,
) -> Result<Asset> {
    let Joints { joints: LayoutJoints { skeleton, added }, up: up_at_rest, layout, title } = joints;
    if is_flat || layout.is_some_and(|layout| layout.has_zero_gaps) {
        mark_zeros_as_missing(&mut takes, &skeleton, is_flat);
    }
    let mut takes: Vec<Points> = takes.into_iter().map(|take| take.with_midpoints(&added)).collect();
    if layout.is_some() && !is_flat && swap_sides_if_mirrored(&mut takes, &skeleton)? {
        let text = "The knees bend backward, as in a mirror image, so the names of the left and the right are swapped.";
        context.note(NoteKind::Numbers, text);
    }
    let samples = Samples::of(&takes);

    let custom = if is_flat { Some(SignedAxis::Y.opposite()) } else { layout.and_then(|layout| layout.up) };
    let (up, doubt) = found.up(&samples, UpHints { custom, ..ends_of(&skeleton, layout.is_some())? });
    let unit = match layout {
        Some(layout) => unit_near(fitting_unit(&skeleton, &samples), layout.unit),
        None if is_flat => unit_near(STATURE / samples.size(), None),
        None => metric_unit(samples.size()),
    };
    let placement = Placement::new(up, unit);
    let what = found.source.map_or(title.clone(), |source| format!("{title}, from {source}"));
    let (dimensions, up_name) = (if is_flat { "2D" } else { "3D" }, up.name().to_uppercase());
    let text =
        format!("These seem to be {what}, in {dimensions}, with {up_name} up and in {}.{doubt}", placement.unit_name());
    context.note(NoteKind::Guess, text);
    let fps = found.rate(layout.map_or(USUAL_RATE, |layout| layout.rate), context);

    let skeleton = skeleton.turned(Skeleton::turn_between(up_at_rest.unwrap_or(up), up));
    let (mut rig, clips) = tracking::fit(&skeleton, takes, up, fps)?;
    if is_flat {
        rig.set_wears_mannequin(false);
    }
    for joint in &skeleton.joints[skeleton.joints.len() - added.len()..] {
        context.note_about(
            NoteKind::Detail,
            "These joints are added, each halfway between two of the file's",
            &joint.name,
        );
    }
    tracking::note_gaps(&rig, &clips, context);
    let stored = &skeleton.joints[..skeleton.joints.len() - added.len()];
    let array_nodes = stored.iter().map(|joint| rig.find_node(&joint.name)).collect();
    Ok(Asset { has_fitted_rotations: true, array_nodes, ..Asset::new(FORMAT, rig, clips, placement) })
}

/// In space, the root may be at the origin because all else is measured from it.
fn mark_zeros_as_missing(takes: &mut [Points], skeleton: &Skeleton, is_flat: bool) {
    for take in takes {
        for frame in take.positions.chunks_exact_mut(take.count) {
            for (point, joint) in frame.iter_mut().zip(&skeleton.joints) {
                if *point == Vec3::ZERO && (is_flat || joint.parent.is_some()) {
                    *point = Vec3::NAN;
                }
            }
        }
    }
}

/// The joints that are high and low when the figure stands: a person's shoulders and ankles, or the tip and the base of a hand.
pub fn ends_of(skeleton: &Skeleton, is_of_layout: bool) -> Result<UpHints> {
    let (rig, order) = skeleton.builder(SignedAxis::Y).build_with_order(AngleUnit::Degrees)?;
    let pair = |part: BodyPart| rig.body().bone_pair(part).map(|pair| pair.map(|node| order[node]).to_vec());
    if let (Some(top), Some(bottom)) = (pair(BodyPart::UpperArm), pair(BodyPart::Foot)) {
        return Ok(UpHints { top, bottom, custom: None });
    }
    if !is_of_layout {
        return Ok(UpHints::default());
    }
    let (bottom, top) = (0..order.len()).partition(|&joint| skeleton.joints[joint].rest == DVec3::ZERO);
    Ok(UpHints { top, bottom, custom: None })
}

/// The unit that would make the bones as long as the default person's.
fn fitting_unit(skeleton: &Skeleton, samples: &Samples) -> f64 {
    let (mut usual, mut own) = (0.0, 0.0);
    for (index, joint) in skeleton.joints.iter().enumerate() {
        if let Some(parent) = joint.parent
            && let Some(spacing) = Spacing::between(samples, index, parent)
        {
            usual += joint.rest.distance(skeleton.joints[parent].rest);
            own += spacing.mean;
        }
    }
    usual / own
}
