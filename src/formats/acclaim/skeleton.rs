//! ASF skeletons.

use std::collections::HashMap;

use glam::DVec3;

use crate::formats::context::Context;
use crate::formats::text::scanner::Scanner;
use crate::formats::text::with_plain_spaces;
use crate::math::{Axis, EulerOrder, Transform};
use crate::rig::{AngleUnit, Drive, Joint, JointKind, JointRole, NoteKind, Rig, RigBuilder, Step};
use crate::{Error, Result, limits, words};

const SECTIONS: [&str; 8] =
    [":version", ":name", ":units", ":documentation", ":root", ":bonedata", ":hierarchy", ":skin"];
pub const UNKNOWN_KEYWORDS: &str = "These keywords are unknown, and are ignored";

/// One number of a bone's line in an AMC file.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Freedom {
    Move(Axis),
    Turn(Axis),
    Length,
}

pub struct Skeleton {
    pub rig: Rig,
    /// For each bone, the joint behind each of its numbers.
    pub channels: HashMap<String, Vec<Option<usize>>>,
    /// Metres in a unit, if the file's `length` is taken at its word.
    pub stated_unit: f64,
    pub angle_unit: AngleUnit,
}

#[derive(Default)]
struct Bone<'a> {
    name: &'a str,
    parent: Option<usize>,
    position: DVec3,
    direction: Option<DVec3>,
    length: Option<f64>,
    axis: DVec3,
    axis_order: Option<EulerOrder>,
    freedoms: Vec<Freedom>,
    limits: Vec<Option<f64>>,
}

pub fn read(text: &str, context: &mut Context) -> Result<Skeleton> {
    let (mut bones, mut indices) = (vec![Bone { name: "root", ..Bone::default() }], HashMap::from([("root", 0)]));
    let (mut section, mut length, mut angle_unit) = (String::new(), 1.0, AngleUnit::Degrees);
    let text = with_plain_spaces(text);
    for mut line in Scanner::new(&text).lines().map(Scanner::without_comment).filter(|line| !line.peek().is_empty()) {
        let (start, word) = (line, line.word());
        let (key, current) = (word.to_lowercase(), bones.len() - 1);
        match (section.as_str(), key.as_str()) {
            _ if key.starts_with(':') => {
                if !SECTIONS.contains(&&*key) {
                    context.note_about(NoteKind::Numbers, UNKNOWN_KEYWORDS, word);
                } else if key == ":skin" && !line.at_end() {
                    context.note(NoteKind::Detail, "Skins are left out.");
                }
                section = key;
            }
            (":units", "length") => length = line.number().ok_or_else(|| line.expected("a number"))?,
            (":units", "angle") if line.eat("rad") => angle_unit = AngleUnit::Radians,
            (":units", "angle") if !line.eat("deg") => return Err(line.expected("deg or rad")),
            (":units", "angle" | "mass") => {}
            (":root", _) => field(&mut bones[0], word, line, true, context)?,
            (":bonedata", "begin") => bones.push(Bone::default()),
            (":bonedata", "name") if current > 0 => {
                limits::check_node_count(bones.len())?;
                bones[current].name = line.word();
                if indices.insert(bones[current].name, current).is_some() {
                    return Err(start.error(format!("bone `{}` is repeated", bones[current].name)));
                }
            }
            (":bonedata", _) if current > 0 => {
                field(&mut bones[current], word, if key.starts_with('(') { start } else { line }, false, context)?
            }
            (":hierarchy", "begin" | "end") => {}
            (":hierarchy", _) => {
                let find = |name: &str, bones: &[Bone]| {
                    indices
                        .get(name)
                        .copied()
                        .ok_or_else(|| start.error(words::unknown("bone", name, bones.iter().map(|bone| bone.name))))
                };
                let parent = find(word, &bones)?;
                while !line.at_end() {
                    let child = find(line.word(), &bones)?;
                    bones[child].parent = Some(parent);
                }
            }
            (":units" | ":bonedata", _) => context.note_about(NoteKind::Numbers, UNKNOWN_KEYWORDS, word),
            _ => {}
        }
    }
    if bones.len() == 1 || bones[1..].iter().all(|bone| bone.parent.is_none()) {
        return Err(Error::new("there is no :bonedata with a :hierarchy, so this is not a whole ASF file"));
    }
    let (rig, channels) = build(&bones, angle_unit, context)?;
    Ok(Skeleton { rig, channels, stated_unit: 0.0254 / length, angle_unit })
}

fn field(bone: &mut Bone, word: &str, mut line: Scanner, is_root: bool, context: &mut Context) -> Result<()> {
    let key = word.to_lowercase();
    let is_repeated = match key.as_str() {
        "direction" => bone.direction.is_some(),
        "length" => bone.length.is_some(),
        "axis" => bone.axis_order.is_some(),
        _ => false,
    };
    if is_repeated {
        context.note_about(
            NoteKind::Numbers,
            format!("These bones have `{key}` twice, and the last is used"),
            bone.name,
        );
    }
    let mut number = || line.number().ok_or_else(|| line.expected("a number"));
    let mut vector = || Ok::<_, Error>(DVec3::new(number()?, number()?, number()?));
    match key.as_str() {
        "position" => bone.position = vector()?,
        "direction" => bone.direction = Some(vector()?),
        "orientation" => bone.axis = vector()?,
        "length" => bone.length = Some(number()?),
        "axis" => {
            if !is_root {
                bone.axis = vector()?;
            }
            // The file lists the rotations in the order in which they act, which is from the right.
            let order = EulerOrder::from_name(&line.peek().chars().rev().collect::<String>());
            bone.axis_order = Some(
                order
                    .or(line.at_end().then_some(EulerOrder::ZYX))
                    .ok_or_else(|| line.expected("an order such as XYZ"))?,
            );
        }
        "dof" | "order" => {
            while !line.at_end() {
                let word = line.peek().to_lowercase();
                bone.freedoms.push(match word.split_at_checked(1).map(|(kind, axis)| (kind, Axis::from_name(axis))) {
                    Some(("t", Some(axis))) => Freedom::Move(axis),
                    Some(("r", Some(axis))) => Freedom::Turn(axis),
                    _ if word == "l" => Freedom::Length,
                    _ => return Err(line.expected("tx, ty, tz, rx, ry, rz or l")),
                });
                line.word();
            }
        }
        _ if key == "limits" || key.starts_with('(') => {
            let ends =
                line.rest().split(|c: char| c.is_whitespace() || "(),".contains(c)).filter(|word| !word.is_empty());
            bone.limits.extend(ends.map(|word| word.parse().ok().filter(|end: &f64| end.is_finite())));
        }
        "end" | "id" | "bodymass" | "cofmass" => {}
        _ => context.note_about(NoteKind::Numbers, UNKNOWN_KEYWORDS, word),
    }
    Ok(())
}

type Channels = HashMap<String, Vec<Option<usize>>>;

/// A bone's node is at its start: the parent's offset, the axis frame, the rotations, the inverse frame.
fn build(bones: &[Bone], unit: AngleUnit, context: &mut Context) -> Result<(Rig, Channels)> {
    let (mut builder, mut channels) = (RigBuilder::default(), Channels::new());
    let offset = |bone: &Bone| {
        Step::Fixed(Transform::Translate(bone.direction.unwrap_or_default() * bone.length.unwrap_or_default()))
    };
    for (index, bone) in bones.iter().enumerate() {
        if index > 0 && bone.parent.is_none() {
            let text = "These bones are not in the hierarchy, so they stand at the origin";
            context.note_about(NoteKind::Numbers, text, bone.name);
        }
        if index > 0 && (bone.direction.is_none() || bone.length.is_none()) {
            context.note_about(
                NoteKind::Numbers,
                "These bones lack a direction or a length, so they have no size",
                bone.name,
            );
        }
        let moves = index == 0 || bone.freedoms.iter().any(|freedom| matches!(freedom, Freedom::Move(_)));
        let position = moves.then(|| builder.add_position(bone.name, JointRole::Offset, bone.position));
        let axes: Vec<Axis> = bone
            .freedoms
            .iter()
            .rev()
            .filter_map(|freedom| if let Freedom::Turn(axis) = *freedom { Some(axis) } else { None })
            .collect();
        let turns = match EulerOrder::new(&axes) {
            Some(order) => vec![builder.add_ball(bone.name, order, DVec3::ZERO)],
            None => axes
                .iter()
                .map(|axis| Drive::Hinge {
                    joint: builder.add_joint(Joint::new(format!("{}.{}", bone.name, axis.name()), JointKind::Hinge)),
                    axis: axis.vector(),
                })
                .collect(),
        };
        let joint_of = |freedom: &Freedom| match *freedom {
            Freedom::Move(axis) => position.map(|drive| drive.joints().start + axis.index()),
            Freedom::Turn(axis) if axes.len() == 3 && turns.len() == 1 => Some(turns[0].joints().start + axis.index()),
            Freedom::Turn(axis) => {
                axes.iter().position(|&other| other == axis).map(|hinge| turns[hinge].joints().start)
            }
            Freedom::Length => None,
        };
        let joints: Vec<Option<usize>> = bone.freedoms.iter().map(joint_of).collect();
        for (joint, ends) in joints
            .iter()
            .zip(bone.limits.chunks_exact(2))
            .filter(|(_, ends)| ends[0].zip(ends[1]).is_none_or(|(low, high)| low <= high))
        {
            let Some(joint) = joint.map(|joint| &mut builder.joints[joint]) else { continue };
            let convert = |end: f64| if joint.kind.is_angle() { unit.to_degrees(end) } else { end };
            (joint.min, joint.max) = (ends[0].map(convert), ends[1].map(convert));
        }
        if bone.freedoms.contains(&Freedom::Length) {
            context.note_about(NoteKind::Numbers, "These bones change length, which is left out", bone.name);
        }

        let frame = bone.axis_order.unwrap_or(EulerOrder::ZYX).rotation(bone.axis.map(|angle| unit.to_degrees(angle)));
        let [into, out_of] = [frame, frame.inverse()]
            .map(|rotation| Transform::turn(rotation).filter(|_| !turns.is_empty()).map(Step::Fixed));
        let lead = [
            bone.parent.filter(|&parent| parent > 0).map(|parent| offset(&bones[parent])),
            position.map(Step::Driven),
            into,
        ];
        let steps = lead.into_iter().flatten().chain(turns.into_iter().map(Step::Driven)).chain(out_of).collect();
        builder.add_node(bone.name, bone.parent, steps);
        channels.insert(bone.name.to_lowercase(), joints);
    }
    let mut is_leaf = vec![true; bones.len()];
    bones.iter().filter_map(|bone| bone.parent).for_each(|parent| is_leaf[parent] = false);
    for (index, bone) in bones.iter().enumerate().filter(|&(index, _)| is_leaf[index]) {
        builder.add_node(format!("{}_end", bone.name), Some(index), vec![offset(bone)]);
    }
    words::make_unique(builder.nodes.iter_mut().map(|node| &mut node.name));
    Ok((builder.build_imported(AngleUnit::Degrees)?, channels))
}
