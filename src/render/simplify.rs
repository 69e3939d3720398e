//! Fewer triangles on the same vertices, for a mesh that is far away.

use glam::Vec3;
use meshopt::{SimplifyOptions, VertexDataAdapter};

use crate::rig::{Mesh, MeshVertex};

/// Above this, the careful way would hold up a frame.
const MOST_INDICES: usize = 150_000;
/// As a share of the mesh's size.
const LARGEST_ERROR: f32 = 0.25;
/// How much a change in each of these costs, against moving the surface by the mesh's size.
const NORMAL_WEIGHT: f32 = 0.1;
const UV_WEIGHT: f32 = 1.0;
const BONE_WEIGHT: f32 = 0.05;
const SHARING_WEIGHT: f32 = 0.5;

/// The surface moves by no more than about `error`, in the mesh's own unit.
pub(super) fn simplified(mesh: &Mesh, has_texture: bool, error: f32) -> Vec<u32> {
    let Ok(vertices) = VertexDataAdapter::new(bytemuck::cast_slice(mesh.vertices()), size_of::<MeshVertex>(), 0) else {
        return mesh.indices().to_vec();
    };
    let share = error / meshopt::simplify_scale(&vertices);
    if !share.is_normal() || mesh.indices().is_empty() || !mesh.morphs().is_empty() {
        return mesh.indices().to_vec();
    }
    if mesh.indices().len() > MOST_INDICES && !has_texture {
        return meshopt::simplify_sloppy(mesh.indices(), &vertices, 0, share.min(LARGEST_ERROR), None);
    }
    // A joint that is straight as it was bound will bend, most where its vertices are shared evenly between bones.
    let attributes = |vertex: &MeshVertex| {
        let [x, y, z] = Vec3::from(vertex.normal).normalize_or_zero().to_array();
        let bone: f64 = vertex.influences().map(|(bone, weight)| bone as f64 * weight).sum();
        let sharing: f64 = vertex.influences().map(|(_, weight)| weight * (1.0 - weight)).sum();
        [x, y, z, vertex.uv[0], vertex.uv[1], bone as f32, sharing as f32]
    };
    let attributes: Vec<[f32; 7]> = mesh.vertices().iter().map(attributes).collect();
    let uv = if has_texture { UV_WEIGHT } else { 0.0 };
    meshopt::simplify_with_attributes_and_locks(
        mesh.indices(),
        &vertices,
        attributes.as_flattened(),
        &[NORMAL_WEIGHT, NORMAL_WEIGHT, NORMAL_WEIGHT, uv, uv, BONE_WEIGHT, SHARING_WEIGHT],
        size_of::<[f32; 7]>(),
        &vec![false; attributes.len()],
        0,
        share.min(LARGEST_ERROR),
        SimplifyOptions::Permissive,
        None,
    )
}
