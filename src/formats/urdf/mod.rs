//! URDF, and xacro that expands to it.

mod joints;
mod mesh_up;
mod unread;
mod visuals;

use std::collections::HashMap;
use std::path::Path;

use glam::{DAffine3, DQuat, DVec3, DVec4};

use self::visuals::Visuals;
use super::context::Context;
use super::placeholders::size_placeholders;
use super::ros::packages::Packages;
use super::text::scanner::Scanner;
use super::text::xml::Element;
use super::xacro;
use crate::math::{Axis, Transform};
use crate::rig::{AngleUnit, Asset, Culprit, Format, LengthUnit, NoteKind, Placement, RigBuilder};
use crate::{Error, ErrorKind, Result, limits};

const FORMAT: Format = Format::new("urdf");

pub fn read(path: &Path, bytes: &[u8], context: &mut Context) -> Result<Asset> {
    let mut packages = Packages::new(path, &context.options.packages, context.finder.clone());
    let asset = read_robot(path, bytes, &mut packages, context)?;
    for folder in packages.found() {
        context.own_folders.add_package(folder);
    }
    Ok(asset)
}

fn read_robot(path: &Path, bytes: &[u8], packages: &mut Packages, context: &mut Context) -> Result<Asset> {
    let mut robot = context.parse_xml(path, bytes)?;
    if robot.name != "robot" {
        return Err(
            robot.error(format!("the top element is <{}>, not <robot>, so this is not a URDF file", robot.name))
        );
    }
    let mut arguments = Vec::new();
    if xacro::is_xacro(&robot) {
        match xacro::expand(&robot, packages, context) {
            Ok(expanded) => (robot, arguments) = expanded,
            Err(error) if xacro::is_expanded(&robot) && error.kind != ErrorKind::PastLimit => {
                let text =
                    format!("The xacro that is left in this URDF is ignored, since it fails: {}.", error.message);
                context.note(NoteKind::Numbers, text);
            }
            Err(error) => return Err(error),
        }
    } else if !context.options.arguments.is_empty() {
        context.note(NoteKind::Numbers, "The file is plain URDF, so the name:=value arguments were not used.");
    }

    packages.name_files(&robot, context);
    let links: Vec<&Element> = robot.all("link").collect();
    limits::check_node_count(links.len())?;
    if links.is_empty() {
        return Err(robot.error("the robot has no links. If this file only defines macros, open one that uses them"));
    }
    unread::note_unread(&robot, context);
    let mut builder = RigBuilder { length_unit: LengthUnit::Metres, ..RigBuilder::default() };
    let mut indices = HashMap::new();
    let mut visuals = Visuals::new(&robot, packages);
    for (index, link) in links.iter().enumerate() {
        context.progress.set_parsing_item("link", index, links.len());
        if indices.insert(link.need("name")?, index).is_some() {
            return Err(
                link.error(format!("link `{}` is repeated: each link needs a name of its own", link.need("name")?))
            );
        }
        builder.add_node(link.need("name")?, None, Vec::new());
        builder.nodes[index].shapes = visuals.read(link, index, context)?;
    }
    let joints = joints::read(&robot, &indices, &mut builder, context)?;
    mesh_up::stand_up(&visuals.y_up_meshes, &mut builder.nodes, context);
    let roots: Vec<&str> = builder.nodes.iter().filter(|node| node.parent.is_none()).map(|node| &*node.name).collect();
    if roots.len() > 1 {
        for name in roots {
            context.note_about(NoteKind::Numbers, "The robot has several roots, which all stand at the origin", name);
        }
    }
    let rig = size_placeholders(builder).build(AngleUnit::Radians).map_err(|error| match error.culprit {
        Culprit::Rig => Error::new(error.message),
        Culprit::Node(link) => links[link].error(error.message),
        Culprit::Joint(joint) => joints[joint].error(error.message),
    })?;
    let asset = Asset::new(FORMAT, rig, Vec::new(), Placement::new(Axis::Z, 1.0));
    Ok(Asset { arguments, has_y_up_meshes: !visuals.y_up_meshes.is_empty(), ..asset })
}

/// The `N` numbers of an attribute, if it is there and not empty.
fn numbers<const N: usize>(element: &Element, name: &str) -> Result<Option<[f64; N]>> {
    let Some(text) = element.get(name).filter(|text| !text.trim().is_empty()) else { return Ok(None) };
    let mut scanner = Scanner::new(text);
    let numbers: Vec<f64> = std::iter::from_fn(|| scanner.number()).collect();
    let fault = || {
        element.error(format!(
            "`{name}` must be {}, not `{}`",
            crate::words::count(N, "finite number"),
            crate::words::clipped(text)
        ))
    };
    numbers.try_into().ok().filter(|_| scanner.at_end()).map(Some).ok_or_else(fault)
}

fn number(element: &Element, name: &str) -> Result<Option<f64>> {
    Ok(numbers(element, name)?.map(|[number]| number))
}

/// An <origin>: the translation, then yaw, pitch and roll. What is zero is left out.
fn origin(owner: &Element) -> Result<Vec<Transform>> {
    let Some(origin) = owner.child("origin") else { return Ok(Vec::new()) };
    let (offset, angles) =
        (DVec3::from(numbers(origin, "xyz")?.unwrap_or_default()), numbers::<3>(origin, "rpy")?.unwrap_or_default());
    let turns = Axis::ALL
        .into_iter()
        .zip(angles)
        .rev()
        .filter(|turn| turn.1 != 0.0)
        .map(|(axis, angle)| Transform::rotate(axis, angle.to_degrees()));
    let quaternion = numbers::<4>(origin, "quat_xyzw")?.map(|numbers| DVec4::from(numbers).try_normalize());
    if quaternion.is_some_and(|unit| unit.is_none() || origin.get("rpy").is_some()) {
        return Err(origin.error("`quat_xyzw` cannot be zero, nor be given together with `rpy`"));
    }
    let turn = quaternion.flatten().map(|unit| DQuat::from_vec4(unit).to_axis_angle());
    let turns = turns.chain(turn.map(|(axis, angle)| Transform::Rotate { axis, degrees: angle.to_degrees() }));
    Ok((offset != DVec3::ZERO).then_some(Transform::Translate(offset)).into_iter().chain(turns).collect())
}

fn origin_matrix(owner: &Element) -> Result<DAffine3> {
    Ok(origin(owner)?.iter().fold(DAffine3::IDENTITY, |product, step| product * step.affine()))
}
