//! The hierarchy, with its meshes and skins.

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

pub struct Hierarchy {
    pub builder: RigBuilder,
    /// For each node of the file.
    pub targets: Vec<Targets>,
}

pub fn read(data: &Data, materials: &mut Materials, context: &mut Context) -> Result<Hierarchy> {
    let nodes = data.root.list("nodes");
    limits::check_node_count(nodes.len())?;
    let mut parents = vec![None; nodes.len()];
    for (index, child) in nodes
        .iter()
        .enumerate()
        .flat_map(|(index, node)| node.list("children").into_iter().map(move |child| (index, child)))
    {
        data.root.follow("nodes", &child)?;
        if parents[child.index()?].replace(index).is_some_and(|other| other != index) {
            return Err(child.error("that node has a parent already"));
        }
    }
    let named = |(index, node): (usize, &Json)| {
        node.text("name").filter(|name| !name.is_empty()).map_or(format!("node{index}"), String::from)
    };
    let mut names: Vec<String> = nodes.iter().enumerate().map(named).collect();
    context.unique_names(&mut names);

    let channels = data.root.list("animations").into_iter().flat_map(|animation| animation.list("channels"));
    let scaled = channels.filter(|channel| channel.get("target/path").is_some_and(|path| path.as_text() == "scale"));
    let scaled: HashSet<usize> = scaled.filter_map(|channel| channel.get("target/node")?.index().ok()).collect();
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
        if let Some(reference) = json.get("mesh").filter(|_| is_shown[index]) {
            let mesh = data.root.follow("meshes", &reference)?;
            if let std::collections::hash_map::Entry::Vacant(slot) = meshes.entry(reference.index()?) {
                context.progress.set_parsing_item("node", index, nodes.len());
                slot.insert(mesh_or_placeholder(data, &mesh, materials, context)?);
            }
            let shapes = meshes[&reference.index()?].clone();
            targets.morphs = add_morph_joints(json, &mesh, &shapes, builder)?;
            builder.nodes[index].shapes = attach(data, json, shapes, &targets.morphs)?;
        }
        hierarchy.targets.push(targets);
    }
    name_body_parts(&data.root, &mut hierarchy.builder);
    Ok(hierarchy)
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
    read_mesh(data, mesh, materials, context).or_else(|error| {
        if error.kind != ErrorKind::Unavailable {
            return Err(error);
        }
        context.note(NoteKind::Appearance, format!("Placeholders stand for the meshes in {}.", error.message));
        Ok(vec![placeholder(DAffine3::IDENTITY)])
    })
}

/// Every node is kept, but only the default scene's are drawn. With no scene, or an empty one, all are.
fn shown_nodes(data: &Data, nodes: &[Json], parents: &[Option<usize>]) -> Result<Vec<bool>> {
    let scenes = data.root.list("scenes");
    let mut pending = scenes.get(data.root.index_or("scene", 0)?).map(|scene| scene.list("nodes")).unwrap_or_default();
    let mut is_shown = vec![pending.is_empty(); nodes.len()];
    let (mut skins, mut bones) = (HashSet::new(), Vec::new());
    while let Some(reference) = pending.pop() {
        let node = data.root.follow("nodes", &reference)?;
        if std::mem::replace(&mut is_shown[reference.index()?], true) {
            continue;
        }
        pending.extend(node.list("children"));
        if let Some(skin) = node.get("skin").filter(|skin| skins.insert(skin.index().ok())) {
            bones.extend(data.root.follow("skins", &skin)?.list("joints"));
        }
    }
    // Some exporters leave a skin's bones out of the scene.
    for bone in bones {
        let mut node = Some(bone.index()?).filter(|&node| node < nodes.len());
        while let Some(own) = node.filter(|&own| !is_shown[own]) {
            (is_shown[own], node) = (true, parents[own]);
        }
    }
    Ok(is_shown)
}

/// Translation, rest rotation, ball, scale. A node that is one matrix gets its ball after that.
fn steps(json: &Json, name: &str, is_scaled: bool, builder: &mut RigBuilder) -> Result<(Vec<Step>, Targets)> {
    let identity = DMat4::IDENTITY.to_cols_array();
    let matrix = DAffine3::from_mat4(DMat4::from_cols_array(&json.numbers_or("matrix", identity)?));
    let mut parts = (
        json.numbers_or("scale", [1.0; 3])?.into(),
        unit_quaternion(json.numbers_or("rotation", [0.0, 0.0, 0.0, 1.0])?.into()),
        json.numbers_or("translation", [0.0; 3])?.into(),
    );
    if matrix != DAffine3::IDENTITY {
        parts = matrix.to_scale_rotation_translation();
        let rebuilt = DAffine3::from_scale_rotation_translation(parts.0, parts.1.normalize(), parts.2);
        if !rebuilt.abs_diff_eq(matrix, 1e-6 * parts.0.abs().max_element()) {
            let ball = builder.add_ball(name, EulerOrder::XYZ, DVec3::ZERO);
            return Ok((
                vec![Step::Fixed(Transform::Matrix(matrix)), Step::Driven(ball)],
                Targets { name: name.to_owned(), ..Targets::default() },
            ));
        }
    }
    let (scale, rest_rotation, translation): (DVec3, DQuat, DVec3) = (parts.0, parts.1.normalize(), parts.2);
    let (position, ball) = (
        builder.add_position(name, JointRole::Offset, translation),
        builder.add_ball(name, EulerOrder::XYZ, DVec3::ZERO),
    );
    let stretch = is_scaled.then(|| builder.add_stretch(name, scale));
    let scaling = stretch.map(Step::Driven).or((scale != DVec3::ONE).then_some(Step::Fixed(Transform::Scale(scale))));
    let steps = [
        Some(Step::Driven(position)),
        Transform::turn(rest_rotation).map(Step::Fixed),
        Some(Step::Driven(ball)),
        scaling,
    ];
    let stretch = stretch.map_or(0..0, |stretch| stretch.joints());
    Ok((
        steps.into_iter().flatten().collect(),
        Targets {
            name: name.to_owned(),
            position: position.joints(),
            ball: ball.joints(),
            stretch,
            morphs: 0..0,
            rest_rotation,
        },
    ))
}

fn add_morph_joints(node: &Json, mesh: &Json, shapes: &[Shape], builder: &mut RigBuilder) -> Result<Range<usize>> {
    let count = shapes.iter().filter_map(Shape::mesh).map(|instance| instance.mesh.morphs().len()).max().unwrap_or(0);
    let weights = if node.get("weights").is_some() { node.list("weights") } else { mesh.list("weights") };
    let holders = [mesh.clone()].into_iter().chain(mesh.list("primitives"));
    let names =
        holders.map(|holder| holder.list("extras/targetNames")).find(|names| !names.is_empty()).unwrap_or_default();
    let (start, owner) = (builder.joints.len(), builder.nodes.last().map(|node| node.name.clone()).unwrap_or_default());
    for target in 0..count {
        let name = names.get(target).map_or(format!("morph{target}"), |name| name.as_text().to_owned());
        let rest = weights.get(target).map_or(Ok(0.0), Json::number)?;
        builder.add_joint(Joint { rest, ..Joint::new(format!("{owner}.{name}"), JointKind::Morph) });
    }
    Ok(if count == 0 { 0..0 } else { start..start + count })
}

fn attach(data: &Data, node: &Json, mut shapes: Vec<Shape>, morphs: &Range<usize>) -> Result<Vec<Shape>> {
    let mut skin = Vec::new();
    if let Some(reference) = node.get("skin").filter(|_| shapes.iter().any(|shape| shape.mesh().is_some())) {
        let json = data.root.follow("skins", &reference)?;
        let binds =
            json.get("inverseBindMatrices").map(|reference| data.accessor(&reference)).transpose()?.unwrap_or_default();
        let binds = binds.iter::<16>().map(|columns| DAffine3::from_mat4(DMat4::from_cols_array(&columns)));
        for (joint, node_from_mesh) in
            json.list("joints").iter().zip(binds.chain(std::iter::repeat(DAffine3::IDENTITY)))
        {
            data.root.follow("nodes", joint)?;
            skin.push(Bone { node: joint.index()?, node_from_mesh });
        }
    }
    data.allow(shapes.len() * 16 * (skin.len() + 2), node)?;
    for shape in &mut shapes {
        if let Geometry::Mesh(instance) = &mut shape.geometry {
            (instance.skin, instance.morph_joints) = (skin.clone(), morphs.clone());
        }
    }
    Ok(shapes)
}
