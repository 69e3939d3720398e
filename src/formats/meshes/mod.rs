//! The mesh files that robots and rigs name.

mod collada;
mod mtl;
mod obj;
mod ply;
mod polygon;
mod stl;
mod twin_faces;

use std::path::Path;

use glam::DAffine3;

use super::context::Context;
use super::paths;
use super::placeholders::placeholder;
use crate::Result;
use crate::error::bail;
use crate::eval::{evaluate, pose_at};
use crate::math::Axis;
use crate::rig::{Asset, Edits, Geometry, MeshFile, MeshInstance, NoteKind, Rig, Shape};

const STILL_MESHES: &str = "The skins and animations of mesh files are left out.";

/// The rigid shapes in a mesh file, with `matrix` in front. A file that is missing or damaged gives a placeholder.
pub fn mesh_shapes(path: Option<&Path>, name: &str, matrix: DAffine3, context: &mut Context) -> Vec<Shape> {
    let Some(path) = path.and_then(|path| context.find(path)) else {
        context.note_about(
            NoteKind::Appearance,
            "These meshes were not found, so placeholders stand for them",
            name.rsplit(['/', '\\']).next().unwrap_or(name),
        );
        return vec![placeholder(matrix)];
    };
    if !context.meshes.contains_key(&path) {
        match context.reading_shapes(|context| read(&path, context)) {
            Ok(file) => {
                context.meshes.insert(path.clone(), file);
            }
            Err(error) => {
                context.note(
                    NoteKind::Appearance,
                    format!("A placeholder stands for {}.", error.in_file(&path).summary()),
                );
                return vec![placeholder(matrix)];
            }
        }
    }
    context.meshes[&path]
        .shapes
        .iter()
        .map(|shape| Shape { node_from_shape: matrix * shape.node_from_shape, ..shape.clone() })
        .collect()
}

fn read(path: &Path, context: &mut Context) -> Result<MeshFile> {
    let bytes = context.read(path)?;
    let with_no_up = |shapes: Vec<Shape>| MeshFile { shapes, says_y_up: false };
    let file = match paths::extension(path).as_str() {
        "stl" => with_no_up(vec![stl::read(&bytes)?]),
        "ply" => with_no_up(vec![ply::read(path, &bytes, context)?]),
        "obj" => with_no_up(obj::read(path, &bytes, context)?),
        "dae" => collada::read(path, &bytes, context)?,
        "glb" | "gltf" => as_mesh_file(&super::gltf::read(path, &bytes, context)?, context),
        "fbx" => as_mesh_file(&super::fbx::read(path, &bytes, context)?, context),
        _ => bail!("meshes are read from STL, OBJ, PLY, DAE, glTF and FBX files"),
    };
    if file.shapes.is_empty() {
        bail!("it has no triangles");
    }
    Ok(MeshFile { shapes: twin_faces::one_sided_if_twinned(file.shapes), ..file })
}

fn as_mesh_file(asset: &Asset, context: &mut Context) -> MeshFile {
    if asset.default_clip().is_some() || asset.rig.shapes().any(Shape::is_skinned) {
        context.note(NoteKind::Detail, STILL_MESHES);
    }
    MeshFile { shapes: shapes_at_rest(&asset.rig), says_y_up: asset.placement.up == Axis::Y }
}

/// A whole rig at rest as rigid shapes. A skinned mesh is taken in the pose that it was bound in.
fn shapes_at_rest(rig: &Rig) -> Vec<Shape> {
    let worlds = evaluate(rig, &pose_at(rig, None, &Edits::new()));
    let mut shapes = Vec::new();
    for (node, own_world) in rig.nodes().iter().zip(&worlds) {
        for shape in &node.shapes {
            let Some(instance) = shape.mesh() else { continue };
            let node_from_shape = match instance.skin.first() {
                Some(bone) => DAffine3::from_mat4(worlds[bone.node]) * bone.node_from_mesh,
                None => DAffine3::from_mat4(*own_world) * shape.node_from_shape,
            };
            let geometry = Geometry::Mesh(MeshInstance::rigid(instance.mesh.clone()));
            shapes.push(Shape { geometry, node_from_shape, ..shape.clone() });
        }
    }
    shapes
}
