//! The hierarchy, with its meshes and skins.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use glam::{DAffine3, DMat4, DQuat, DVec3};

use super::data::{Data, unit_quaternion};
use super::json::Json;
use super::materials::Materials;
use super::meshes::read_mesh;
use super::unread::note_unread_placing;
use crate::formats::context::Context;
use crate::formats::placeholders::placeholder;
use crate::math::{EulerOrder, Transform};
use crate::rig::{Bone, Geometry, Joint, JointKind, JointRole, NoteKind, RigBuilder, Shape, Step};
use crate::{ErrorKind, Result, limits};

/// How far a matrix may be from its translation, rotation and scale, as a share of its largest scale.
const SHEAR_TOLERANCE: f64 = 1e-6;

/// The joints that a node's animation channels move.
#[derive(Default)]
pub struct Targets {
    pub name: String,
    pub position: Range<usize>,
    pub ball: Range<usize>,
    pub stretch: Range<usize>,
    pub morphs: Range<usize>,
    pub rest_rotation: DQuat,
}

impl Targets {
    /// Empty for a channel's path that moves nothing here.
    pub fn joints_of(&self, path: &str) -> Range<usize> {
        match path {
            "translation" => self.position.clone(),
            "rotation" => self.ball.clone(),
            "scale" => self.stretch.clone(),
            "weights" => self.morphs.clone(),
            _ => 0..0,
        }
    }
}

pub struct Hierarchy {
    pub builder: RigBuilder,
    /// For each node of the file.
    pub targets: Vec<Targets>,
}

pub fn read(data: &Data, materials: &mut Materials, context: &mut Context) -> Result<Hierarchy> {
    let nodes = data.root.list("nodes");
    limits::check_node_count(nodes.len())?;
    let parents = parents(&data.root, &nodes)?;
    let mut names = Json::names_of(&nodes, "node");
    context.unique_names(&mut names);
    let scaled = nodes_with_animated_scale(&data.root);
    let is_shown = shown_nodes(data, &nodes, &parents)?;
    for (name, _) in names.iter().zip(&is_shown).filter(|(_, is_shown)| !**is_shown) {
        context.note_about(NoteKind::Detail, "These nodes are outside the default scene, and are not drawn", name);
    }
    let mut hierarchy = Hierarchy { builder: RigBuilder::default(), targets: Vec::new() };
    let mut meshes = HashMap::new();
    for (index, (json, name)) in nodes.iter().zip(names).enumerate() {
        let builder = &mut hierarchy.builder;
        note_unread_placing(json, &name, context)?;
        let (steps, mut targets) = steps(json, &name, scaled.contains(&index), builder)?;
        builder.add_node(name, parents[index], steps);
        let is_fixture =
            json.get("camera").or(json.get("extensions/KHR_lights_punctual")).is_some() && json.get("mesh").is_none();
        builder.nodes[index].is_helper = is_fixture || json.get("skin").is_some() || !is_shown[index];
        if is_shown[index]
            && let Some(reference) = json.get("mesh")
        {
            let mesh = data.root.follow("meshes", &reference)?;
            let shapes = match meshes.entry(reference.index()?) {
                Entry::Occupied(known) => Vec::clone(known.get()),
                Entry::Vacant(slot) => {
                    context.progress.set_parsing_item("node", index, nodes.len());
                    slot.insert(mesh_or_placeholder(data, &mesh, materials, context)?).clone()
                }
            };
            targets.morphs = add_morph_joints(json, &mesh, &shapes, builder)?;
            builder.nodes[index].shapes = attach(data, json, shapes, &targets.morphs)?;
        }
        hierarchy.targets.push(targets);
    }
    name_body_parts(&data.root, &mut hierarchy.builder);
    Ok(hierarchy)
}

fn parents(root: &Json, nodes: &[Json]) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        for child in node.list("children") {
            root.follow("nodes", &child)?;
            if parents[child.index()?].replace(index).is_some_and(|other| other != index) {
                return Err(child.error("that node has a parent already"));
            }
        }
    }
    Ok(parents)
}

fn nodes_with_animated_scale(root: &Json) -> HashSet<usize> {
    let mut nodes = HashSet::new();
    for channel in root.list("animations").iter().flat_map(|animation| animation.list("channels")) {
        if channel.get("target/path").is_some_and(|path| path.as_text() == "scale")
            && let Some(Ok(node)) = channel.get("target/node").map(|node| node.index())
        {
            nodes.insert(node);
        }
    }
    nodes
}

/// VRM 0 lists which node is which part of a person. VRM 1 and its animation files have a table of them.
fn name_body_parts(root: &Json, builder: &mut RigBuilder) {
    let listed = root.list("extensions/VRM/humanoid/humanBones");
    let listed = listed.into_iter().filter_map(|entry| Some((entry.text("bone")?, entry)));
    let tables =
        ["VRMC_vrm", "VRMC_vrm_animation"].map(|name| root.entries(&format!("extensions/{name}/humanoid/humanBones")));
    for (part, entry) in listed.chain(tables.into_iter().flatten()) {
        if let Some(node) = entry.get("node").and_then(|index| builder.nodes.get_mut(index.index().ok()?)) {
            node.body_part = Some(part.to_owned());
        }
    }
}

/// A mesh whose buffer is in a file that is not there is missing, not damaged.
fn mesh_or_placeholder(
    data: &Data,
    mesh: &Json,
    materials: &mut Materials,
    context: &mut Context,
) -> Result<Vec<Shape>> {
    match read_mesh(data, mesh, materials, context) {
        Err(error) if error.kind == ErrorKind::Unavailable => {
            context.note(NoteKind::Appearance, format!("Placeholders stand for the meshes in {}.", error.message));
            Ok(vec![placeholder(DAffine3::IDENTITY)])
        }
        outcome => outcome,
    }
}

/// Every node is kept, but only the default scene's are drawn. With no scene, or an empty one, all are.
fn shown_nodes(data: &Data, nodes: &[Json], parents: &[Option<usize>]) -> Result<Vec<bool>> {
    let scenes = data.root.list("scenes");
    let mut pending = scenes.get(data.root.index_or("scene", 0)?).map(|scene| scene.list("nodes")).unwrap_or_default();
    let mut is_shown = vec![pending.is_empty(); nodes.len()];
    let mut skins = HashSet::new();
    let mut bones = Vec::new();
    while let Some(reference) = pending.pop() {
        let node = data.root.follow("nodes", &reference)?;
        if std::mem::replace(&mut is_shown[reference.index()?], true) {
            continue;
        }
        pending.extend(node.list("children"));
        if let Some(skin) = node.get("skin")
            && skins.insert(skin.index().ok())
        {
            bones.extend(data.root.follow("skins", &skin)?.list("joints"));
        }
    }
    // Some exporters leave a skin's bones out of the scene.
    for bone in bones {
        let mut next = Some(bone.index()?);
        while let Some(node) = next
            && is_shown.get(node) == Some(&false)
        {
            is_shown[node] = true;
            next = parents[node];
        }
    }
    Ok(is_shown)
}

/// Translation, rest rotation, ball, scale. A node that is one matrix gets its ball after that.
fn steps(json: &Json, name: &str, is_scaled: bool, builder: &mut RigBuilder) -> Result<(Vec<Step>, Targets)> {
    let mut targets = Targets { name: name.to_owned(), ..Targets::default() };
    let (scale, rotation, translation) = match local_transform(json)? {
        LocalTransform::Parts { scale, rotation, translation } => (scale, rotation, translation),
        LocalTransform::Sheared(matrix) => {
            let ball = builder.add_ball(name, EulerOrder::XYZ, DVec3::ZERO);
            return Ok((vec![Step::Fixed(Transform::Matrix(matrix)), Step::Driven(ball)], targets));
        }
    };
    let position = builder.add_position(name, JointRole::Offset, translation);
    let ball = builder.add_ball(name, EulerOrder::XYZ, DVec3::ZERO);
    targets.position = position.joints();
    targets.ball = ball.joints();
    targets.rest_rotation = rotation;

    let mut steps = vec![Step::Driven(position)];
    steps.extend(Transform::turn(rotation).map(Step::Fixed));
    steps.push(Step::Driven(ball));
    if is_scaled {
        let stretch = builder.add_stretch(name, scale);
        targets.stretch = stretch.joints();
        steps.push(Step::Driven(stretch));
    } else if scale != DVec3::ONE {
        steps.push(Step::Fixed(Transform::Scale(scale)));
    }
    Ok((steps, targets))
}

enum LocalTransform {
    Parts { scale: DVec3, rotation: DQuat, translation: DVec3 },
    Sheared(DAffine3),
}

fn local_transform(node: &Json) -> Result<LocalTransform> {
    let columns = node.numbers_or("matrix", DMat4::IDENTITY.to_cols_array())?;
    let matrix = DAffine3::from_mat4(DMat4::from_cols_array(&columns));
    let scale = node.numbers_or("scale", [1.0; 3])?.into();
    let rotation = unit_quaternion(node.numbers_or("rotation", [0.0, 0.0, 0.0, 1.0])?.into());
    let translation = node.numbers_or("translation", [0.0; 3])?.into();
    if matrix == DAffine3::IDENTITY {
        return Ok(LocalTransform::Parts { scale, rotation: rotation.normalize(), translation });
    }
    let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
    let rotation = rotation.normalize();
    let rebuilt = DAffine3::from_scale_rotation_translation(scale, rotation, translation);
    if rebuilt.abs_diff_eq(matrix, SHEAR_TOLERANCE * scale.abs().max_element()) {
        Ok(LocalTransform::Parts { scale, rotation, translation })
    } else {
        Ok(LocalTransform::Sheared(matrix))
    }
}

fn add_morph_joints(node: &Json, mesh: &Json, shapes: &[Shape], builder: &mut RigBuilder) -> Result<Range<usize>> {
    let count = shapes.iter().filter_map(Shape::mesh).map(|instance| instance.mesh.morphs().len()).max().unwrap_or(0);
    let weights = if node.get("weights").is_some() { node.list("weights") } else { mesh.list("weights") };
    let holders = [mesh.clone()].into_iter().chain(mesh.list("primitives"));
    let names =
        holders.map(|holder| holder.list("extras/targetNames")).find(|names| !names.is_empty()).unwrap_or_default();
    let start = builder.joints.len();
    let owner = builder.nodes.last().map(|node| node.name.clone()).unwrap_or_default();
    for target in 0..count {
        let name = names.get(target).map_or(format!("morph{target}"), |name| name.as_text().to_owned());
        let rest = weights.get(target).map_or(Ok(0.0), Json::number)?;
        builder.add_joint(Joint { rest, ..Joint::new(format!("{owner}.{name}"), JointKind::Morph) });
    }
    Ok(if count == 0 { 0..0 } else { start..start + count })
}

/// Gives a mesh's shapes the skin and the morph weights of the node that uses it.
fn attach(data: &Data, node: &Json, mut shapes: Vec<Shape>, morphs: &Range<usize>) -> Result<Vec<Shape>> {
    const NUMBERS_A_MATRIX: usize = 16;
    let skin = match node.get("skin") {
        Some(reference) if shapes.iter().any(|shape| shape.mesh().is_some()) => read_skin(data, &reference)?,
        _ => Vec::new(),
    };
    // Each shape gets its own copy of the skin, and is itself about two matrices in size.
    data.allow(shapes.len().saturating_mul(NUMBERS_A_MATRIX * (skin.len() + 2)), node)?;
    for shape in &mut shapes {
        if let Geometry::Mesh(instance) = &mut shape.geometry {
            instance.skin = skin.clone();
            instance.morph_joints = morphs.clone();
        }
    }
    Ok(shapes)
}

fn read_skin(data: &Data, reference: &Json) -> Result<Vec<Bone>> {
    let json = data.root.follow("skins", reference)?;
    let rows = match json.get("inverseBindMatrices") {
        Some(reference) => data.accessor(&reference)?,
        None => Default::default(),
    };
    let mut binds = rows.iter::<16>().map(|columns| DAffine3::from_mat4(DMat4::from_cols_array(&columns)));
    let mut skin = Vec::new();
    for joint in json.list("joints") {
        data.root.follow("nodes", &joint)?;
        skin.push(Bone { node: joint.index()?, node_from_mesh: binds.next().unwrap_or(DAffine3::IDENTITY) });
    }
    Ok(skin)
}
