//! ufbx's meshes, which also serve for OBJ files.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::Range;
use std::sync::Arc;

use glam::{DAffine3, Vec3};

use super::{affine, rig_index, vector};
use crate::formats::context::Context;
use crate::formats::notes::TOO_MANY_WEIGHTS;
use crate::formats::surfaces::VertexColors;
use crate::rig::{Bone, Displacement, Geometry, Material, Mesh, MeshVertex, NoteKind, Shape};
use crate::{Error, Result};

/// A material, and the name of the texture coordinates that it uses.
#[derive(Clone, Default)]
pub struct Surface {
    pub material: Arc<Material>,
    pub uv_set: String,
}

#[derive(Default)]
pub struct MeshReader {
    /// By the ids of the mesh and its material, and the index of the part.
    shapes: HashMap<(u32, Option<u32>, usize), Shape>,
    /// By the id of the mesh.
    colors: HashMap<u32, Option<VertexColors>>,
}

/// Which of a mesh's attributes its vertices get.
struct Attributes<'a> {
    uvs: &'a ufbx::VertexVec2,
    colors: Option<VertexColors>,
}

pub fn blend_channels(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::BlendChannel> {
    mesh.blend_deformers.iter().flat_map(|deformer| deformer.channels.iter()).map(|channel| &**channel)
}

impl MeshReader {
    /// One rigid shape for each material, with the node's geometric transform.
    pub fn shapes(
        &mut self,
        node: &ufbx::Node,
        mesh: &ufbx::Mesh,
        surface_of: &mut impl FnMut(&ufbx::Material, &mut Context) -> Surface,
        context: &mut Context,
    ) -> Result<Vec<Shape>> {
        let colors = *self.colors.entry(mesh.element.element_id).or_insert_with(|| {
            let corners = if mesh.vertex_color.exists { mesh.num_indices } else { 0 };
            VertexColors::of((0..corners).map(|corner| corner_color(mesh, corner)))
        });
        let mut shapes = Vec::new();
        for (index, part) in mesh.material_parts.iter().enumerate().filter(|(_, part)| part.num_triangles > 0) {
            let material = node.materials.get(index).map(|material| &**material);
            let key = (mesh.element.element_id, material.map(|material| material.element.element_id), index);
            if let Entry::Vacant(entry) = self.shapes.entry(key) {
                let mut surface = material.map(|material| surface_of(material, context)).unwrap_or_default();
                let uv_set = mesh.uv_sets.iter().find(|set| *set.name == *surface.uv_set);
                let attributes = Attributes {
                    uvs: uv_set.map_or(&mesh.vertex_uv, |set| &set.vertex_uv),
                    colors: colors.and_then(|colors| colors.show_in(Arc::make_mut(&mut surface.material), context)),
                };
                let built = read_part(mesh, part, &attributes, context)
                    .map_err(|error| Error::new(format!("mesh `{}`: {error}", node.element.name)))?;
                entry.insert(Shape::of_mesh(Arc::new(built), DAffine3::IDENTITY).with_material(surface.material));
            }
            shapes.push(Shape { node_from_shape: affine(&node.geometry_to_node), ..self.shapes[&key].clone() });
        }
        Ok(shapes)
    }
}

/// FBX has a normal, a uv and a colour for each corner of each face. Corners of one point that agree become one vertex.
fn read_part(mesh: &ufbx::Mesh, part: &ufbx::MeshPart, attributes: &Attributes, context: &mut Context) -> Result<Mesh> {
    let mut vertices = Vec::new();
    let mut indices = Vec::new();
    let mut corners = vec![0; 3 * mesh.max_face_triangles];
    let mut known: HashMap<(u32, [u32; 5], [u8; 4]), u32> = HashMap::new();
    let mut vertices_of_point: HashMap<u32, Vec<u32>> = HashMap::new();
    for face in part.face_indices.iter().map(|&face| mesh.faces[face as usize]).filter(|face| face.num_indices >= 3) {
        let triangles = ufbx::triangulate_face(&mut corners, mesh, face) as usize;
        for &corner in &corners[..3 * triangles] {
            let point = mesh.vertex_indices[corner as usize];
            let mut vertex = corner_vertex(mesh, attributes, corner as usize);
            let ([x, y, z], [u, v]) = (vertex.normal, vertex.uv);
            let next_index = vertices.len() as u32;
            let index = *known.entry((point, [x, y, z, u, v].map(f32::to_bits), vertex.color)).or_insert(next_index);
            indices.push(index);
            if index != next_index {
                continue;
            }
            if let Some(skin) = mesh.skin_deformers.first()
                && !set_weights(&mut vertex, skin, point as usize)
            {
                context.note(NoteKind::Appearance, TOO_MANY_WEIGHTS);
            }
            vertices_of_point.entry(point).or_default().push(index);
            vertices.push(vertex);
        }
    }
    Mesh::new(vertices, indices, blend_channels(mesh).map(|channel| morph(channel, &vertices_of_point)).collect())
}

fn corner_vertex(mesh: &ufbx::Mesh, attributes: &Attributes, corner: usize) -> MeshVertex {
    let mut vertex = MeshVertex::at(vector(mesh.vertex_position[corner]).as_vec3().into());
    if mesh.vertex_normal.exists {
        vertex.normal = vector(mesh.vertex_normal[corner]).as_vec3().into();
    }
    if attributes.uvs.exists {
        vertex.uv = [attributes.uvs[corner].x as f32, 1.0 - attributes.uvs[corner].y as f32];
    }
    if let Some(colors) = attributes.colors {
        vertex.color = colors.bytes(corner_color(mesh, corner));
    }
    vertex
}

fn corner_color(mesh: &ufbx::Mesh, corner: usize) -> [f64; 4] {
    let ufbx::Vec4 { x, y, z, w } = mesh.vertex_color[corner];
    // Four zeros stand for a vertex with no colour.
    if [x, y, z, w] == [0.0; 4] { [1.0; 4] } else { [x, y, z, w] }
}

fn morph(channel: &ufbx::BlendChannel, vertices_of_point: &HashMap<u32, Vec<u32>>) -> Vec<Displacement> {
    let mut changes = Vec::new();
    let Some(shape) = &channel.target_shape else { return changes };
    for (point, &offset) in shape.offset_vertices.iter().zip(shape.position_offsets.iter()) {
        for &vertex in vertices_of_point.get(point).into_iter().flatten() {
            changes.push(Displacement { vertex, position: vector(offset).as_vec3(), normal: Vec3::ZERO });
        }
    }
    changes
}

/// False if weights that matter were left out.
fn set_weights(vertex: &mut MeshVertex, skin: &ufbx::SkinDeformer, point: usize) -> bool {
    let Some(span) = skin.vertices.get(point) else { return true };
    let weights = skin.weights.iter().skip(span.weight_begin as usize).take(span.num_weights as usize);
    vertex.set_influences(
        &mut weights.map(|weight| (weight.cluster_index as u16, weight.weight as f32)).collect::<Vec<_>>(),
    )
}

/// Gives a mesh's shapes its skin, and the joints that weigh its morph targets.
pub fn attach(mut shapes: Vec<Shape>, mesh: &ufbx::Mesh, morphs: Range<usize>) -> Vec<Shape> {
    let bone = |cluster: &ufbx::Ref<ufbx::SkinCluster>| match cluster.bone_node.as_deref().and_then(rig_index) {
        Some(node) => Bone { node, node_from_mesh: affine(&cluster.geometry_to_bone) },
        None => Bone { node: 0, node_from_mesh: DAffine3::IDENTITY },
    };
    let skin: Vec<Bone> =
        mesh.skin_deformers.first().into_iter().flat_map(|skin| skin.clusters.iter().map(bone)).collect();
    for shape in &mut shapes {
        if let Geometry::Mesh(instance) = &mut shape.geometry {
            instance.skin = skin.clone();
            instance.morph_joints = morphs.clone();
        }
    }
    shapes
}
