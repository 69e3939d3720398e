//! The joints of a body, which become its steps. They apply in order, each about its own place.

use glam::DVec3;

use super::attributes::Attributes;
use super::tree::{Scope, Tree};
use crate::formats::text::xml::Element;
use crate::math::{EulerOrder, Transform};
use crate::rig::{Drive, Joint, JointKind, Step};
use crate::{Result, words};

/// In newton metres a radian. A weaker spring gives way to a loop.
const STIFF_SPRING: f64 = 50.0;

pub fn add_all<'a>(tree: &mut Tree<'a>, body: &'a Element, node: usize, scope: &Scope) -> Result<()> {
    let mut joints = Vec::new();
    collect(tree, body, scope, &mut joints)?;
    // The point of the body that the steps so far have come to.
    let mut anchor = DVec3::ZERO;
    let mut go_to = |place: DVec3| {
        let offset = place - std::mem::replace(&mut anchor, place);
        if offset == DVec3::ZERO { None } else { Some(Step::Fixed(Transform::Translate(offset))) }
    };
    let mut steps = std::mem::take(&mut tree.builder.nodes[node].steps);
    for (element, scope) in joints {
        let own = tree.model(&scope).attributes(element, scope.class)?;
        let (first, body_name) = (tree.builder.joints.len(), tree.builder.nodes[node].name.clone());
        let name = tree.name(element, &scope, first, &body_name);
        let place = scope.frame.transform_point3(own.vector("pos", DVec3::ZERO)?);
        let kind = if element.name == "freejoint" { "free" } else { own.get("type").unwrap_or("hinge").trim() };
        match kind {
            "free" if tree.builder.nodes[node].parent.is_some() || steps.iter().any(|step| step.drive().is_some()) => {
                return Err(element.error("a free joint must be the only joint of a body in the world"));
            }
            "free" => {
                steps = tree.builder.add_free_joint(&name, tree.rest[node]).to_vec();
                continue;
            }
            "ball" => {
                steps.extend(go_to(place));
                steps.push(Step::Driven(tree.builder.add_ball(&name, EulerOrder::ZYX, DVec3::ZERO)));
            }
            "hinge" | "slide" => {
                let Some(axis) = scope.frame.transform_vector3(own.vector("axis", DVec3::Z)?).try_normalize() else {
                    return Err(element.error(format!("the axis of joint `{name}` cannot be zero")));
                };
                let joint = tree.builder.add_joint(single(&own, name, kind == "hinge")?);
                // The body is where it is written when the joint is at its `ref`.
                let rest = tree.builder.joints[joint].rest;
                let (back, drive) = if kind == "hinge" {
                    steps.extend(go_to(place));
                    (Transform::Rotate { axis, degrees: -rest.to_degrees() }, Drive::Hinge { joint, axis })
                } else {
                    (Transform::Translate(-rest * axis), Drive::Slide { joint, axis })
                };
                steps.extend(Some(Step::Fixed(back)).filter(|_| rest != 0.0));
                steps.push(Step::Driven(drive));
            }
            _ => return Err(element.error(words::unknown("joint type", kind, ["hinge", "slide", "ball", "free"]))),
        }
        let is_passive = own.numbers("stiffness", [0.0; 3])?[0] < STIFF_SPRING;
        for joint in &mut tree.builder.joints[first..] {
            joint.is_passive = is_passive;
        }
    }
    steps.extend(go_to(DVec3::ZERO));
    tree.builder.nodes[node].steps = steps;
    Ok(())
}

/// Those in a body, and in its frames.
fn collect<'a>(tree: &Tree, parent: &'a Element, scope: &Scope, joints: &mut Vec<(&'a Element, Scope)>) -> Result<()> {
    for child in parent.children.iter() {
        if child.name == "frame" {
            let placement = Attributes::plain(tree.model(scope), child).placement()?;
            collect(tree, child, &tree.inside(child, scope, placement)?, joints)?;
        } else if child.name == "joint" || child.name == "freejoint" {
            joints.push((child, scope.clone()));
        }
    }
    Ok(())
}

fn single(own: &Attributes, name: String, is_hinge: bool) -> Result<Joint> {
    let convert = |value: f64| if is_hinge { own.model.radians(value) } else { value };
    let mut joint = Joint::new(name, if is_hinge { JointKind::Hinge } else { JointKind::Slide });
    joint.rest = convert(own.number("ref", 0.0)?);
    let [min, max] = own.numbers("range", [0.0; 2])?.map(convert);
    if min < max && own.get("limited").map(str::trim) != Some("false") {
        (joint.min, joint.max) = (Some(min), Some(max));
    }
    Ok(joint)
}
