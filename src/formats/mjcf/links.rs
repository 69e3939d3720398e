//! The sections that name bodies and joints: couplings, loops, actuators and keyframes.

use std::collections::HashSet;

use glam::{DAffine3, DVec3};

use super::attributes::{Attributes, list};
use super::model::MAIN_CLASS;
use super::tree::{Instance, Tree};
use crate::Result;
use crate::eval::BakedClip;
use crate::formats::context::Context;
use crate::formats::qpos::Qpos;
use crate::formats::text::xml::Element;
use crate::rig::{Clip, Follows, JointKind, NoteKind, QuaternionOrder, Rig, RigBuilder, Tie};
use crate::words::make_unique;

/// A keyframe is one frame, but a clip needs a rate.
const FPS: f64 = 30.0;
/// Of all the keys' poses together. Each holds every joint of the whole model.
const MOST_KEYED_NUMBERS: usize = 50_000_000;

pub fn couple(tree: &mut Tree, context: &mut Context) -> Result<()> {
    for instance in &tree.instances {
        let in_tendons = instance.model.entries("tendon").flat_map(|tendon| tendon.children.iter());
        for driver in instance.model.entries("actuator").chain(in_tendons) {
            for (_, joint) in copies(instance, "joint", driver.get("joint")) {
                tree.builder.joints[*joint].is_passive = false;
            }
        }
        for equality in instance.model.entries("equality").filter(|own| own.get("active") != Some("false")) {
            match &*equality.name {
                "joint" if equality.get("joint2").is_some() => {
                    add_gears(equality, instance, &mut tree.builder, context)?
                }
                "connect" => add_ties(equality, instance, &tree.rest, &mut tree.builder)?,
                other => context.note_about(NoteKind::Detail, "These kinds of equality are not kept", other),
            }
        }
    }
    Ok(())
}

/// There are none of what is outside the part that was attached.
fn copies<'a>(instance: &'a Instance, tag: &'a str, name: Option<&'a str>) -> &'a [(String, usize)] {
    name.and_then(|name| instance.named.get(&(tag, name))).map_or(&[], Vec::as_slice)
}

/// Each copy of the first with the same copy of the second, or with its only one.
fn pairs(firsts: &[(String, usize)], seconds: &[(String, usize)]) -> Vec<[usize; 2]> {
    let partner = |(index, (suffix, first)): (usize, &(String, usize))| {
        let same = seconds.get(index).filter(|(own, _)| own == suffix);
        Some([*first, same.or(seconds.first().filter(|_| seconds.len() == 1))?.1])
    };
    firsts.iter().enumerate().filter_map(partner).collect()
}

/// The first joint's change from its `ref` is a quartic in the second's.
fn add_gears(equality: &Element, instance: &Instance, builder: &mut RigBuilder, context: &mut Context) -> Result<()> {
    let factors = Attributes::plain(instance.model, equality).numbers("polycoef", [0.0, 1.0, 0.0, 0.0, 0.0])?;
    let [firsts, seconds] = ["joint1", "joint2"].map(|name| copies(instance, "joint", equality.get(name)));
    for [follower, leader] in pairs(firsts, seconds) {
        let joints = &mut builder.joints;
        let mut leaders = std::iter::successors(Some(leader), |&joint| Some(joints[joint].follows?.leader));
        let is_cycle = leaders.any(|joint| joint == follower);
        if is_cycle || joints[follower].follows.is_some() || joints[follower].kind == JointKind::Ball {
            context.note_about(NoteKind::Numbers, "A coupling of these joints is left out", &joints[follower].name);
            continue;
        }
        // Horner's shift gives the same polynomial in the leader's own value.
        let mut shifted = factors;
        for lowest in 0..4 {
            for power in (lowest..4).rev() {
                shifted[power] -= joints[leader].rest * shifted[power + 1];
            }
        }
        let [plus, times, curve @ ..] = shifted;
        joints[follower].follows = Some(Follows { leader, times, plus: plus + joints[follower].rest, curve });
    }
    Ok(())
}

/// Two sites are tied as they are. An anchor is tied to the point of the other body that it is on at rest.
fn add_ties(equality: &Element, instance: &Instance, rest: &[DAffine3], builder: &mut RigBuilder) -> Result<()> {
    let [firsts, seconds] = ["site1", "site2"].map(|name| copies(instance, "site", equality.get(name)));
    for [site, other] in pairs(firsts, seconds) {
        builder.nodes[site].ties.push(Tie { point: DVec3::ZERO, other: Some(other), other_point: DVec3::ZERO });
    }
    let point = instance.model.attributes(equality, MAIN_CLASS)?.vector("anchor", DVec3::ZERO)?;
    let [firsts, seconds] = ["body1", "body2"].map(|name| copies(instance, "body", equality.get(name)));
    for [body, other] in pairs(firsts, seconds) {
        let other_point = (rest[other].inverse() * rest[body]).transform_point3(point);
        builder.nodes[body].ties.push(Tie { point, other: Some(other), other_point });
    }
    for &(_, body) in firsts.iter().filter(|_| matches!(equality.get("body2"), None | Some("world"))) {
        builder.nodes[body].ties.push(Tie { point, other: None, other_point: rest[body].transform_point3(point) });
    }
    Ok(())
}

/// A clip of one frame for each. Those of a model that is attached many times pose its first copy.
pub fn keyframes(rig: &Rig, instances: &[Instance], context: &mut Context) -> Result<Vec<Clip>> {
    let (mut clips, mut prefixes) = (Vec::new(), HashSet::new());
    let whole = Qpos::of(rig);
    for instance in instances.iter().filter(|instance| prefixes.insert(&instance.prefix)) {
        let qpos = whole.only(|joint| instance.joints.contains(&joint));
        for (index, key) in instance.model.entries("keyframe").enumerate() {
            let name = format!("{}{}", instance.prefix, key.get("name").unwrap_or(&format!("key{index}")));
            let values = list(key, "qpos")?;
            if values.is_empty() {
                continue;
            }
            if values.len() != qpos.width() || clips.len() * rig.joints().len() > MOST_KEYED_NUMBERS {
                context.note_about(NoteKind::Numbers, "These keyframes do not fit the model, and are left out", &name);
                continue;
            }
            let mut pose: Vec<f64> = rig.joints().iter().map(|joint| joint.rest).collect();
            qpos.read(&values, QuaternionOrder::Wxyz, &mut pose);
            let mut baked = BakedClip::empty(rig, FPS, 1)?;
            baked.push(&pose);
            clips.push(baked.to_clip_of(rig, &name, |joint| instance.joints.contains(&joint)));
        }
    }
    make_unique(clips.iter_mut().map(|clip| &mut clip.name));
    Ok(clips)
}
