//! Joints, which become the steps of their child links.

use std::collections::HashMap;

use glam::DVec3;

use super::{number, numbers, origin};
use crate::formats::context::Context;
use crate::formats::text::xml::Element;
use crate::math::EulerOrder;
use crate::rig::{Drive, Follows, Joint, JointKind, JointRole, NoteKind, RigBuilder, Step};
use crate::{Result, words};

/// Exporters write "no limit" as infinity, or as the largest number that they have.
const ENDLESS_LIMIT: f64 = 1e15;

const KINDS: [&str; 7] = ["revolute", "continuous", "prismatic", "fixed", "floating", "planar", "spherical"];

/// Returns the element behind each joint of the rig.
pub fn read<'a>(
    robot: &'a Element,
    links: &HashMap<&str, usize>,
    builder: &mut RigBuilder,
    context: &mut Context,
) -> Result<Vec<&'a Element>> {
    let mut elements = Vec::new();
    for element in robot.all("joint") {
        let name = element.need("name")?;
        let parent = linked_node(element, "parent", links, builder)?;
        let child = linked_node(element, "child", links, builder)?;
        if builder.nodes[child].parent.replace(parent).is_some() {
            let link = &builder.nodes[child].name;
            return Err(element.error(format!("link `{link}` is the child of two joints, and URDF has no loops")));
        }
        let drives = drives(element, name, builder, context)?;
        let steps = &mut builder.nodes[child].steps;
        steps.extend(origin(element)?.into_iter().map(Step::Fixed));
        steps.extend(drives.into_iter().map(Step::Driven));
        // Exporters write 0 or −1 where they do not know.
        let speed =
            element.child("limit").and_then(|limit| number(limit, "velocity").ok()?).filter(|&speed| speed > 0.0);
        for joint in &mut builder.joints[elements.len()..] {
            joint.max_speed = speed;
        }
        elements.resize(builder.joints.len(), element);
    }
    link_mimics(&elements, builder, context)?;
    Ok(elements)
}

/// The node that a joint's `<parent>` or `<child>` names.
fn linked_node(joint: &Element, tag: &str, links: &HashMap<&str, usize>, builder: &RigBuilder) -> Result<usize> {
    let Some(reference) = joint.child(tag) else {
        return Err(joint.error(format!("joint `{}` has no <{tag}>", joint.need("name")?)));
    };
    let link = reference.need("link")?;
    match links.get(link) {
        Some(&node) => Ok(node),
        None => Err(reference.error(words::unknown("link", link, builder.nodes.iter().map(|node| &*node.name)))),
    }
}

fn link_mimics(elements: &[&Element], builder: &mut RigBuilder, context: &mut Context) -> Result<()> {
    let indices: HashMap<String, usize> = builder.joints.iter().map(|joint| joint.name.clone()).zip(0..).collect();
    for (joint, element) in builder.joints.iter_mut().zip(elements) {
        let Some(mimic) = element.child("mimic") else { continue };
        // A planar or floating joint is several of the rig's, and cannot mimic.
        if element.get("name") != Some(&joint.name) {
            continue;
        }
        let times = number(mimic, "multiplier")?.unwrap_or(1.0);
        let plus = number(mimic, "offset")?.unwrap_or(0.0);
        if let Some(&leader) = indices.get(mimic.need("joint")?) {
            joint.follows = Some(Follows::linear(leader, times, plus));
        } else {
            let text = "These joints mimic one that is fixed or missing, so they move freely";
            context.note_about(NoteKind::Numbers, text, &joint.name);
        }
    }
    Ok(())
}

fn unit_axis(joint: &Element, name: &str) -> Result<DVec3> {
    let given = match joint.child("axis") {
        Some(axis) => numbers(axis, "xyz")?,
        None => None,
    };
    let axis = given.map_or(DVec3::X, DVec3::from);
    axis.try_normalize().ok_or_else(|| joint.error(format!("joint `{name}` moves, so its axis cannot be zero")))
}

fn drives(element: &Element, name: &str, builder: &mut RigBuilder, context: &mut Context) -> Result<Vec<Drive>> {
    let kind = element.need("type")?.trim();
    let axis = || unit_axis(element, name);
    let mut add = |suffix: &str, kind| builder.add_joint(Joint::new(format!("{name}{suffix}"), kind));
    Ok(match kind {
        "fixed" => Vec::new(),
        "continuous" => vec![Drive::Hinge { joint: add("", JointKind::Hinge), axis: axis()? }],
        "revolute" | "prismatic" => {
            let (axis, is_slide) = (axis()?, kind == "prismatic");
            let joint = add("", if is_slide { JointKind::Slide } else { JointKind::Hinge });
            set_limits(&mut builder.joints[joint], element, context)?;
            vec![if is_slide { Drive::Slide { joint, axis } } else { Drive::Hinge { joint, axis } }]
        }
        "planar" => {
            // For a normal along z, the plane's own axes are x and y.
            let normal = axis()?;
            let u = DVec3::AXES[(normal.abs().max_position() + 1) % 3].reject_from_normalized(normal).normalize();
            let slides = [(".u", u), (".v", normal.cross(u))]
                .map(|(suffix, axis)| Drive::Slide { joint: add(suffix, JointKind::Slide), axis });
            vec![slides[0], slides[1], Drive::Hinge { joint: add(".angle", JointKind::Hinge), axis: normal }]
        }
        "floating" => vec![
            builder.add_position(name, JointRole::Articulation, DVec3::ZERO),
            builder.add_ball(name, EulerOrder::ZYX, DVec3::ZERO),
        ],
        "spherical" => vec![builder.add_ball(name, EulerOrder::ZYX, DVec3::ZERO)],
        _ => return Err(element.error(words::unknown("joint type", kind, KINDS))),
    })
}

fn set_limits(joint: &mut Joint, element: &Element, context: &mut Context) -> Result<()> {
    const UNUSABLE: &str = "These joints have no usable limits, so they move freely";
    let Some(limit) = element.child("limit") else {
        context.note_about(NoteKind::Detail, UNUSABLE, &joint.name);
        return Ok(());
    };
    match (limit_end(limit, "lower")?, limit_end(limit, "upper")?) {
        (Some(min), Some(max)) if min > max => {
            let text = "These joints have a lower limit above the upper, so they move freely";
            context.note_about(NoteKind::Numbers, text, &joint.name);
        }
        (Some(0.0), Some(0.0)) => context.note_about(NoteKind::Detail, UNUSABLE, &joint.name),
        (min, max) => {
            joint.min = min;
            joint.max = max;
            joint.rest = 0_f64.clamp(min.unwrap_or(f64::MIN), max.unwrap_or(f64::MAX));
            if joint.rest != 0.0 && element.child("mimic").is_none() {
                let text = "These joints rest at a limit, because 0 is outside their range";
                context.note_about(NoteKind::Detail, text, &joint.name);
            }
        }
    }
    Ok(())
}

/// Nothing for an endless one. A `<limit>` that leaves an end out has it at 0.
fn limit_end(limit: &Element, name: &str) -> Result<Option<f64>> {
    let written = limit.get(name).and_then(|text| text.trim().parse::<f64>().ok());
    if written.is_some_and(|end| end.abs() >= ENDLESS_LIMIT) {
        return Ok(None);
    }
    Ok(Some(number(limit, name)?.unwrap_or(0.0)))
}
