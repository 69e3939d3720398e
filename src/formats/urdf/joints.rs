//! Joints, which become the steps of their child links.

use std::collections::HashMap;

use glam::DVec3;

use super::{number, numbers, origin};
use crate::formats::context::Context;
use crate::formats::text::xml::Element;
use crate::math::EulerOrder;
use crate::rig::{Drive, Follows, Joint, JointKind, JointRole, NoteKind, RigBuilder, Step};
use crate::{Result, words};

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
        let link = |role: &str| {
            let reference =
                element.child(role).ok_or_else(|| element.error(format!("joint `{name}` has no <{role}>")))?;
            let link = reference.need("link")?;
            links.get(link).copied().ok_or_else(|| {
                reference.error(words::unknown("link", link, builder.nodes.iter().map(|node| &*node.name)))
            })
        };
        let (parent, child) = (link("parent")?, link("child")?);
        if builder.nodes[child].parent.replace(parent).is_some() {
            return Err(element.error(format!(
                "link `{}` is the child of two joints, and URDF has no loops",
                builder.nodes[child].name
            )));
        }
        let drives = drives(element, name, builder, context)?;
        builder.nodes[child].steps =
            origin(element)?.into_iter().map(Step::Fixed).chain(drives.into_iter().map(Step::Driven)).collect();
        elements.resize(builder.joints.len(), element);
    }

    let indices: HashMap<String, usize> = builder.joints.iter().map(|joint| joint.name.clone()).zip(0..).collect();
    for (joint, element) in builder.joints.iter_mut().zip(&elements) {
        let Some(mimic) = element.child("mimic").filter(|_| element.get("name") == Some(&joint.name)) else { continue };
        let (times, plus) = (number(mimic, "multiplier")?.unwrap_or(1.0), number(mimic, "offset")?.unwrap_or(0.0));
        match indices.get(mimic.need("joint")?) {
            Some(&leader) => joint.follows = Some(Follows { leader, times, plus }),
            None => context.note_about(
                NoteKind::Numbers,
                "These joints mimic one that is fixed or missing, so they move freely",
                &joint.name,
            ),
        }
    }
    Ok(elements)
}

fn drives(element: &Element, name: &str, builder: &mut RigBuilder, context: &mut Context) -> Result<Vec<Drive>> {
    let kind = element.need("type")?.trim();
    let axis = || {
        let given =
            element.child("axis").map(|axis| numbers(axis, "xyz")).transpose()?.flatten().map_or(DVec3::X, DVec3::from);
        given.try_normalize().ok_or_else(|| element.error(format!("joint `{name}` moves, so its axis cannot be zero")))
    };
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
    // Exporters write "no limit" as infinity, or as the largest number that they have.
    let is_endless = |text: &str| text.trim().parse::<f64>().is_ok_and(|limit| limit.abs() >= 1e15);
    let end = |name| {
        element
            .child("limit")
            .filter(|limit| !limit.get(name).is_some_and(is_endless))
            .map(|limit| number(limit, name))
            .transpose()
    };
    // A <limit> that is there but leaves an end out has it at 0.
    let [min, max] = [end("lower")?, end("upper")?].map(|end| end.map(|given| given.unwrap_or(0.0)));
    if min.zip(max).is_some_and(|(min, max)| min > max) {
        context.note_about(
            NoteKind::Numbers,
            "These joints have a lower limit above the upper, so they move freely",
            &joint.name,
        );
        return Ok(());
    }
    if min.zip(max).is_some_and(|(min, max)| (min, max) == (0.0, 0.0)) || element.child("limit").is_none() {
        context.note_about(NoteKind::Detail, "These joints have no usable limits, so they move freely", &joint.name);
        return Ok(());
    }
    (joint.min, joint.max, joint.rest) = (min, max, 0_f64.clamp(min.unwrap_or(f64::MIN), max.unwrap_or(f64::MAX)));
    if joint.rest != 0.0 && element.child("mimic").is_none() {
        context.note_about(
            NoteKind::Detail,
            "These joints rest at a limit, because 0 is outside their range",
            &joint.name,
        );
    }
    Ok(())
}
