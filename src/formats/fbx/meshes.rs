//! ufbx's meshes, which also serve for OBJ files.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use glam::{DAffine3, Vec3};

use super::{affine, rig_index, vector};
use crate::formats::context::Context;
use crate::formats::notes::TOO_MANY_WEIGHTS;
use crate::rig::{AlphaMode, Bone, Displacement, Geometry, Map, Material, Mesh, MeshVertex, NoteKind, Shape, Texture};
use crate::{Error, Result};

pub struct MeshReader<'a> {
    folder: &'a Path,
    /// From a colour in the file to sRGB.
    encode: fn([f64; 3]) -> [u8; 3],
    /// By the id of the mesh, and the index of the part.
    meshes: HashMap<(u32, usize), Arc<Mesh>>,
    textures: HashMap<u32, Option<Arc<Texture>>>,
}

pub fn blend_channels(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::BlendChannel> {
    mesh.blend_deformers.iter().flat_map(|deformer| deformer.channels.iter()).map(|channel| &**channel)
}

/// Records every image that the file names, whatever it is for.
pub fn name_textures(scene: &ufbx::Scene, folder: &Path, context: &mut Context) {
    let textures = scene.textures.iter().map(|texture| [&texture.relative_filename, &texture.absolute_filename]);
    let videos = scene.videos.iter().map(|video| [&video.relative_filename, &video.absolute_filename]);
    for name in textures.chain(videos).flatten().filter(|name| !name.is_empty()) {
        context.find_texture(folder, name);
    }
}

impl<'a> MeshReader<'a> {
    pub fn new(folder: &'a Path, encode: fn([f64; 3]) -> [u8; 3]) -> Self {
        Self { folder, encode, meshes: HashMap::new(), textures: HashMap::new() }
    }

    /// One rigid shape for each material, with the node's geometric transform.
    pub fn shapes(&mut self, node: &ufbx::Node, mesh: &ufbx::Mesh, context: &mut Context) -> Result<Vec<Shape>> {
        let mut shapes = Vec::new();
        for (index, part) in mesh.material_parts.iter().enumerate().filter(|(_, part)| part.num_triangles > 0) {
            let material = node.materials.get(index).map(|material| &**material);
            let key = (mesh.element.element_id, index);
            if let Entry::Vacant(entry) = self.meshes.entry(key) {
                let built = read_part(mesh, part, context)
                    .map_err(|error| Error::new(format!("mesh `{}`: {error}", node.element.name)))?;
                entry.insert(Arc::new(built));
            }
            let built = self.meshes[&key].clone();
            let material = material.map(|material| self.material(material, context)).unwrap_or_default();
            shapes.push(Shape::of_mesh(built, affine(&node.geometry_to_node)).with_material(material));
        }
        Ok(shapes)
    }

    fn material(&mut self, source: &ufbx::Material, context: &mut Context) -> Material {
        let mut material = Material::default();
        if let Some(texture) = &source.pbr.base_color.texture
            && let Some(file) = texture.file_textures.first()
        {
            material.color_map = self.texture(file, context).map(Map::new);
        }
        // A texture takes the place of the colour.
        material.color = if material.color_map.is_some() { Some(Material::WHITE) } else { self.plain_color(source) };
        if source.fbx.transparency_color.texture.is_some() {
            material.alpha_mode = AlphaMode::Blend;
        }
        material
    }

    fn plain_color(&self, material: &ufbx::Material) -> Option<[u8; 3]> {
        let map = &material.pbr.base_color;
        if map.has_value { Some((self.encode)([map.value_vec4.x, map.value_vec4.y, map.value_vec4.z])) } else { None }
    }

    fn texture(&mut self, texture: &ufbx::Texture, context: &mut Context) -> Option<Arc<Texture>> {
        let name =
            if texture.relative_filename.is_empty() { &texture.absolute_filename } else { &texture.relative_filename };
        let read = || match &texture.content[..] {
            [] => context.texture_file(self.folder, name),
            embedded => context.texture(name, Ok(embedded.to_vec())).map(Arc::new),
        };
        self.textures.entry(texture.element.element_id).or_insert_with(read).clone()
    }
}

/// FBX has a normal and a uv for each corner of each face. Corners of one point that agree become one vertex.
fn read_part(mesh: &ufbx::Mesh, part: &ufbx::MeshPart, context: &mut Context) -> Result<Mesh> {
    let mut vertices = Vec::new();
    let mut indices = Vec::new();
    let mut corners = vec![0; 3 * mesh.max_face_triangles];
    let mut known: HashMap<(u32, [u32; 5]), u32> = HashMap::new();
    let mut vertices_of_point: HashMap<u32, Vec<u32>> = HashMap::new();
    for face in part.face_indices.iter().map(|&face| mesh.faces[face as usize]).filter(|face| face.num_indices >= 3) {
        let triangles = ufbx::triangulate_face(&mut corners, mesh, face) as usize;
        for &corner in &corners[..3 * triangles] {
            let point = mesh.vertex_indices[corner as usize];
            let mut vertex = corner_vertex(mesh, corner as usize);
            let ([x, y, z], [u, v]) = (vertex.normal, vertex.uv);
            let next_index = vertices.len() as u32;
            let index = *known.entry((point, [x, y, z, u, v].map(f32::to_bits))).or_insert(next_index);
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

fn corner_vertex(mesh: &ufbx::Mesh, corner: usize) -> MeshVertex {
    let mut vertex = MeshVertex::at(vector(mesh.vertex_position[corner]).as_vec3().into());
    if mesh.vertex_normal.exists {
        vertex.normal = vector(mesh.vertex_normal[corner]).as_vec3().into();
    }
    if mesh.vertex_uv.exists {
        vertex.uv = [mesh.vertex_uv[corner].x as f32, 1.0 - mesh.vertex_uv[corner].y as f32];
    }
    vertex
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
