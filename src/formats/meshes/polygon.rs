//! Cuts a polygon into triangles.

use glam::Vec3;

use crate::rig::MeshVertex;

/// Indices into `corners`, three for each triangle, which turn the way the polygon does. It may be concave.
pub fn triangles(corners: &[MeshVertex]) -> Vec<usize> {
    // Past this a polygon is a disc, and cutting off its ears could take long.
    const MOST_CORNERS: usize = 2000;
    let at = |corner: usize| Vec3::from(corners[corner].position) - Vec3::from(corners[0].position);
    let fan = || (2..corners.len()).flat_map(|third| [0, third - 1, third]).collect();
    let slices = || (2..corners.len()).map(|third| at(third - 1).cross(at(third)));
    let Some(normal) = slices().sum::<Vec3>().try_normalize() else { return fan() };
    if corners.len() > MOST_CORNERS || slices().all(|slice| slice.dot(normal) >= 0.0) {
        return fan();
    }
    let (across, up) = normal.any_orthonormal_pair();
    let flat = (0..corners.len()).map(|corner| [across, up].map(|axis| f64::from(axis.dot(at(corner)))));
    let mut indices: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(flat, &[], &mut indices);
    for face in indices.chunks_exact_mut(3) {
        if (at(face[1]) - at(face[0])).cross(at(face[2]) - at(face[0])).dot(normal) < 0.0 {
            face.swap(1, 2);
        }
    }
    indices
}
