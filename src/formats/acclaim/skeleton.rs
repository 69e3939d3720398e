//! The bones of an ASF file as a rig.

use std::collections::HashMap;

use glam::DVec3;

use super::sections::{AsfBone, Freedom, Sections};
use crate::formats::context::Context;
use crate::formats::text::with_plain_spaces;
use crate::math::{Axis, EulerOrder, Transform};
use crate::rig::{AngleUnit, Drive, Joint, JointKind, JointRole, NoteKind, Rig, RigBuilder, Step};
use crate::{Result, words};

const METRES_PER_INCH: f64 = 0.0254;

pub struct Skeleton {
    pub rig: Rig,
    /// For each bone, by its name in lower case, the joint behind each of its numbers in an AMC file.
    pub channels: HashMap<String, Vec<Option<usize>>>,
    /// Metres in a unit, if the file's `length` is taken at its word.
    pub stated_unit: f64,
    /// That of the file. The rig's own angles are in degrees.
    pub angle_unit: AngleUnit,
}

pub fn read(text: &str, context: &mut Context) -> Result<Skeleton> {
    let text = with_plain_spaces(text);
    let Sections { bones, units_per_inch, angle_unit, .. } = Sections::read(&text, context)?;
    let mut builder = RigBuilder::default();
    let mut channels = HashMap::new();
    for (index, bone) in bones.iter().enumerate() {
        let is_root = index == 0;
        note_faults(bone, is_root, context);
        let drives = Drives::add(bone, is_root, &mut builder);
        let joints: Vec<Option<usize>> = bone.freedoms.iter().map(|&freedom| drives.joint_of(freedom)).collect();
        set_limits(bone, &joints, angle_unit, &mut builder);
        builder.add_node(bone.name, bone.parent, steps(bone, &bones, drives, angle_unit));
        channels.insert(bone.name.to_lowercase(), joints);
    }
    add_tips(&bones, &mut builder);
    words::make_unique(builder.nodes.iter_mut().map(|node| &mut node.name));
    let rig = builder.build_imported(AngleUnit::Degrees)?;
    Ok(Skeleton { rig, channels, stated_unit: METRES_PER_INCH / units_per_inch, angle_unit })
}

fn note_faults(bone: &AsfBone, is_root: bool, context: &mut Context) {
    let mut note = |text: &str| context.note_about(NoteKind::Numbers, text, bone.name);
    if !is_root && bone.parent.is_none() {
        note("These bones are not in the hierarchy, so they stand at the origin");
    }
    if !is_root && (bone.direction.is_none() || bone.length.is_none()) {
        note("These bones lack a direction or a length, so they have no size");
    }
    if bone.freedoms.contains(&Freedom::Length) {
        note("These bones change length, which is left out");
    }
}

/// The steps of one bone that read the pose.
struct Drives {
    position: Option<Drive>,
    /// One ball, or a hinge for each of `axes`.
    turns: Vec<Drive>,
    /// Of the rotations, from left to right.
    axes: Vec<Axis>,
}

impl Drives {
    fn add(bone: &AsfBone, is_root: bool, builder: &mut RigBuilder) -> Self {
        let mut position = None;
        if is_root || bone.freedoms.iter().any(|freedom| matches!(freedom, Freedom::Move(_))) {
            position = Some(builder.add_position(bone.name, JointRole::Offset, bone.position));
        }
        let mut axes = Vec::new();
        for freedom in bone.freedoms.iter().rev() {
            if let Freedom::Turn(axis) = *freedom {
                axes.push(axis);
            }
        }
        let mut turns = Vec::new();
        if let Some(order) = EulerOrder::new(&axes) {
            turns.push(builder.add_ball(bone.name, order, DVec3::ZERO));
        } else {
            for axis in &axes {
                let joint = builder.add_joint(Joint::new(format!("{}.{}", bone.name, axis.name()), JointKind::Hinge));
                turns.push(Drive::Hinge { joint, axis: axis.vector() });
            }
        }
        Self { position, turns, axes }
    }

    fn joint_of(&self, freedom: Freedom) -> Option<usize> {
        match (freedom, &self.turns[..]) {
            (Freedom::Move(axis), _) => Some(self.position?.joints().start + axis.index()),
            (Freedom::Turn(axis), [Drive::Ball { first, .. }]) => Some(first + axis.index()),
            (Freedom::Turn(axis), hinges) => {
                let hinge = self.axes.iter().position(|&other| other == axis)?;
                Some(hinges[hinge].joints().start)
            }
            (Freedom::Length, _) => None,
        }
    }
}

fn set_limits(bone: &AsfBone, joints: &[Option<usize>], unit: AngleUnit, builder: &mut RigBuilder) {
    for (joint, &[low, high]) in joints.iter().zip(bone.limits.as_chunks().0) {
        let Some(joint) = *joint else { continue };
        if low.zip(high).is_some_and(|(low, high)| low > high) {
            continue;
        }
        let joint = &mut builder.joints[joint];
        let is_angle = joint.kind.is_angle();
        let convert = |end: f64| if is_angle { unit.to_degrees(end) } else { end };
        joint.min = low.map(convert);
        joint.max = high.map(convert);
    }
}

/// A bone's node is at its start: the parent's offset, the axis frame, the rotations, the inverse frame.
fn steps(bone: &AsfBone, bones: &[AsfBone], drives: Drives, unit: AngleUnit) -> Vec<Step> {
    let mut steps = Vec::new();
    // The root is a point, so its children start where it is.
    if let Some(parent @ 1..) = bone.parent {
        steps.push(start_to_tip(&bones[parent]));
    }
    steps.extend(drives.position.map(Step::Driven));
    if !drives.turns.is_empty() {
        let frame = bone.axis_order.unwrap_or(EulerOrder::ZYX).rotation(bone.axis.map(|angle| unit.to_degrees(angle)));
        steps.extend(Transform::turn(frame).map(Step::Fixed));
        steps.extend(drives.turns.into_iter().map(Step::Driven));
        steps.extend(Transform::turn(frame.inverse()).map(Step::Fixed));
    }
    steps
}

fn start_to_tip(bone: &AsfBone) -> Step {
    Step::Fixed(Transform::Translate(bone.direction.unwrap_or_default() * bone.length.unwrap_or_default()))
}

/// A bone with no children gets a node at its tip, so that it has a length.
fn add_tips(bones: &[AsfBone], builder: &mut RigBuilder) {
    let mut is_leaf = vec![true; bones.len()];
    for parent in bones.iter().filter_map(|bone| bone.parent) {
        is_leaf[parent] = false;
    }
    for (index, bone) in bones.iter().enumerate() {
        if is_leaf[index] {
            builder.add_node(format!("{}_end", bone.name), Some(index), vec![start_to_tip(bone)]);
        }
    }
}
