//! Fewer triangles on the same vertices, for a mesh that is far away or only casts a shadow.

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
const MORPH_WEIGHT: f32 = 1.0;
const ATTRIBUTES: usize = 8;

/// What must survive, besides the shape in any pose.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Care {
    Outline,
    Shading,
    /// The shading too.
    Texture,
}

/// The surface moves by no more than about `error`, in the mesh's own unit.
pub(super) fn simplified(mesh: &Mesh, error: f32, care: Care) -> Vec<u32> {
    let Ok(vertices) = VertexDataAdapter::new(bytemuck::cast_slice(mesh.vertices()), size_of::<MeshVertex>(), 0) else {
        return mesh.indices().to_vec();
    };
    let size = meshopt::simplify_scale(&vertices);
    let share = error / size;
    if !share.is_normal() || mesh.indices().is_empty() {
        return mesh.indices().to_vec();
    }
    // The quick way merges whatever is near, such as a hand and the hip that it hangs beside.
    let is_rigid = mesh.morphs().is_empty() && mesh.vertices().iter().all(|vertex| vertex.weights[0] == 0);
    if (care == Care::Outline && is_rigid) || (care != Care::Texture && mesh.indices().len() > MOST_INDICES) {
        return meshopt::simplify_sloppy(mesh.indices(), &vertices, 0, share.min(LARGEST_ERROR), None);
    }

    let attributes = attributes(mesh, size);
    let normal = if care == Care::Outline { 0.0 } else { NORMAL_WEIGHT };
    let uv = if care == Care::Texture { UV_WEIGHT } else { 0.0 };
    meshopt::simplify_with_attributes_and_locks(
        mesh.indices(),
        &vertices,
        attributes.as_flattened(),
        &[normal, normal, normal, uv, uv, BONE_WEIGHT, SHARING_WEIGHT, MORPH_WEIGHT],
        size_of::<[f32; ATTRIBUTES]>(),
        &vec![false; attributes.len()],
        0,
        share.min(LARGEST_ERROR),
        SimplifyOptions::Permissive,
        None,
    )
}

/// Numbers for each vertex. Triangles are kept where these do not change evenly.
fn attributes(mesh: &Mesh, size: f32) -> Vec<[f32; ATTRIBUTES]> {
    // What is flat as it was bound may bulge under a morph target.
    let mut morph_reaches = vec![0.0; mesh.vertices().len()];
    for change in mesh.morphs().iter().flatten() {
        morph_reaches[change.vertex as usize] += change.position.length() / size;
    }
    let mut attributes = Vec::new();
    for (vertex, morph_reach) in mesh.vertices().iter().zip(morph_reaches) {
        let [x, y, z] = Vec3::from(vertex.normal).normalize_or_zero().to_array();
        // A joint that is straight will bend, most where its vertices are shared evenly between bones.
        let bone: f64 = vertex.influences().map(|(bone, weight)| bone as f64 * weight).sum();
        let sharing: f64 = vertex.influences().map(|(_, weight)| weight * (1.0 - weight)).sum();
        attributes.push([x, y, z, vertex.uv[0], vertex.uv[1], bone as f32, sharing as f32, morph_reach]);
    }
    attributes
}
