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
use crate::rig::{AngleUnit, Asset, Culprit, Format, Inertia, LengthUnit, NoteKind, Placement, RigBuilder};
use crate::{Argument, Error, ErrorKind, Result, limits, words};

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
    let root = context.parse_xml(path, bytes)?;
    if root.name != "robot" {
        return Err(root.error(format!("the top element is <{}>, not <robot>, so this is not a URDF file", root.name)));
    }
    let (robot, arguments) = plain_urdf(root, packages, context)?;
    packages.name_files(&robot, context);
    let links: Vec<&Element> = robot.all("link").collect();
    limits::check_node_count(links.len())?;
    if links.is_empty() {
        return Err(robot.error("the robot has no links. If this file only defines macros, open one that uses them"));
    }
    unread::note_unread(&robot, context);

    let mut builder = RigBuilder { length_unit: LengthUnit::Metres, is_robot: true, ..RigBuilder::default() };
    let mut visuals = Visuals::new(&robot, packages);
    let indices = add_links(&links, &mut visuals, &mut builder, context)?;
    let joints = joints::read(&robot, &indices, &mut builder, context)?;
    mesh_up::stand_up(&visuals.y_up_meshes, &mut builder.nodes, context);
    note_several_roots(&builder, context);
    let rig = size_placeholders(builder).build(AngleUnit::Radians).map_err(|error| match error.culprit {
        Culprit::Rig => Error::new(error.message),
        Culprit::Node(link) => links[link].error(error.message),
        Culprit::Joint(joint) => joints[joint].error(error.message),
    })?;
    let asset = Asset::new(FORMAT, rig, Vec::new(), Placement::new(Axis::Z, 1.0));
    Ok(Asset { arguments, has_y_up_meshes: !visuals.y_up_meshes.is_empty(), ..asset })
}

/// The robot with any xacro expanded, and the arguments that it takes.
fn plain_urdf(robot: Element, packages: &mut Packages, context: &mut Context) -> Result<(Element, Vec<Argument>)> {
    if !xacro::is_xacro(&robot) {
        if !context.options.arguments.is_empty() {
            context.note(NoteKind::Numbers, "The file is plain URDF, so the name:=value arguments were not used.");
        }
        return Ok((robot, Vec::new()));
    }
    match xacro::expand(&robot, packages, context) {
        Err(error) if xacro::is_expanded(&robot) && error.kind != ErrorKind::PastLimit => {
            let text = format!("The xacro that is left in this URDF is ignored, since it fails: {}.", error.message);
            context.note(NoteKind::Numbers, text);
            Ok((robot, Vec::new()))
        }
        outcome => outcome,
    }
}

/// Adds a node for each link, and returns their indices by name.
fn add_links<'a>(
    links: &[&'a Element],
    visuals: &mut Visuals,
    builder: &mut RigBuilder,
    context: &mut Context,
) -> Result<HashMap<&'a str, usize>> {
    let mut indices = HashMap::new();
    for (index, link) in links.iter().enumerate() {
        context.progress.set_parsing_item("link", index, links.len());
        let name = link.need("name")?;
        if indices.insert(name, index).is_some() {
            return Err(link.error(format!("link `{name}` is repeated: each link needs a name of its own")));
        }
        builder.add_node(name, None, Vec::new());
        builder.nodes[index].shapes = visuals.read(link, index, context)?;
        // Nothing is placed by it, so a robot whose inertia is damaged still opens.
        match link.child("inertial").map(inertia).transpose() {
            Ok(inertia) => builder.nodes[index].inertia = inertia.map(Box::new),
            Err(_) => context.note_about(NoteKind::Detail, "The <inertial> of these links cannot be read", name),
        }
    }
    Ok(indices)
}

fn inertia(inertial: &Element) -> Result<Inertia> {
    let entry = |tag: &str, name: &str| -> Result<f64> {
        Ok(inertial.child(tag).map(|element| number(element, name)).transpose()?.flatten().unwrap_or(0.0))
    };
    let mut entries = [0.0; 6];
    for (own, name) in entries.iter_mut().zip(["ixx", "iyy", "izz", "ixy", "ixz", "iyz"]) {
        *own = entry("inertia", name)?;
    }
    Ok(Inertia::new(entry("mass", "value")?, entries).moved(origin_matrix(inertial)?))
}

fn note_several_roots(builder: &RigBuilder, context: &mut Context) {
    let roots: Vec<&str> = builder.nodes.iter().filter(|node| node.parent.is_none()).map(|node| &*node.name).collect();
    if roots.len() > 1 {
        for name in roots {
            context.note_about(NoteKind::Numbers, "The robot has several roots, which all stand at the origin", name);
        }
    }
}

/// The `N` numbers of an attribute, if it is there and not empty.
fn numbers<const N: usize>(element: &Element, name: &str) -> Result<Option<[f64; N]>> {
    let Some(text) = element.get(name).filter(|text| !text.trim().is_empty()) else { return Ok(None) };
    let mut scanner = Scanner::new(text);
    let numbers: Vec<f64> = std::iter::from_fn(|| scanner.number()).collect();
    match numbers.try_into() {
        Ok(numbers) if scanner.at_end() => Ok(Some(numbers)),
        _ => {
            let wanted = words::count(N, "finite number");
            Err(element.error(format!("`{name}` must be {wanted}, not `{}`", words::clipped(text))))
        }
    }
}

fn number(element: &Element, name: &str) -> Result<Option<f64>> {
    Ok(numbers(element, name)?.map(|[number]| number))
}

/// An <origin>: the translation, then yaw, pitch and roll. What is zero is left out.
fn origin(owner: &Element) -> Result<Vec<Transform>> {
    let mut steps = Vec::new();
    let Some(origin) = owner.child("origin") else { return Ok(steps) };
    let offset = DVec3::from(numbers(origin, "xyz")?.unwrap_or_default());
    if offset != DVec3::ZERO {
        steps.push(Transform::Translate(offset));
    }
    let [roll, pitch, yaw] = numbers(origin, "rpy")?.unwrap_or_default();
    for (axis, radians) in [(Axis::Z, yaw), (Axis::Y, pitch), (Axis::X, roll)] {
        if radians != 0.0 {
            steps.push(Transform::rotate(axis, radians.to_degrees()));
        }
    }
    if let Some(xyzw) = numbers(origin, "quat_xyzw")? {
        let (Some(unit), None) = (DVec4::from(xyzw).try_normalize(), origin.get("rpy")) else {
            return Err(origin.error("`quat_xyzw` cannot be zero, nor be given together with `rpy`"));
        };
        let (axis, radians) = DQuat::from_vec4(unit).to_axis_angle();
        steps.push(Transform::Rotate { axis, degrees: radians.to_degrees() });
    }
    Ok(steps)
}

fn origin_matrix(owner: &Element) -> Result<DAffine3> {
    Ok(origin(owner)?.iter().fold(DAffine3::IDENTITY, |product, step| product * step.affine()))
}
