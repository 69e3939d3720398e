//! SketchUp writes each face twice, back to back and in two colours. Drawn from both sides, the two would flicker.

use std::collections::HashMap;
use std::sync::Arc;

use crate::rig::{Mesh, Shape};

/// About this many triangles are tested for a twin.
const PROBES: usize = 64;

type Triangle = [[u32; 3]; 3];

/// Each from its least corner, so that only its winding can differ.
fn triangles(mesh: &Mesh) -> impl ExactSizeIterator<Item = Triangle> {
    mesh.indices().as_chunks().0.iter().map(|corners: &[u32; 3]| {
        let mut triangle = corners.map(|corner| mesh.vertices()[corner as usize].position.map(f32::to_bits));
        let least = (0..3).min_by_key(|&corner| triangle[corner]).unwrap_or(0);
        triangle.rotate_left(least);
        triangle
    })
}

/// True if most of a sample of triangles also appear the other way round.
fn is_twinned(meshes: &[&Mesh]) -> bool {
    let stride = 1 + meshes.iter().map(|mesh| triangles(mesh).len()).sum::<usize>() / PROBES;
    let probes = meshes.iter().flat_map(|mesh| triangles(mesh).step_by(stride));
    let mut backs: Vec<Triangle> = probes.map(|[a, b, c]| [a, c, b]).collect();
    backs.sort_unstable();
    let all = meshes.iter().flat_map(|mesh| triangles(mesh));
    2 * all.filter(|triangle| backs.binary_search(triangle).is_ok()).count() > backs.len()
}

pub fn one_sided_if_twinned(mut shapes: Vec<Shape>) -> Vec<Shape> {
    let meshes = shapes.iter().filter_map(Shape::mesh).map(|instance| &instance.mesh);
    let meshes: HashMap<*const Mesh, &Arc<Mesh>> = meshes.map(|mesh| (Arc::as_ptr(mesh), mesh)).collect();
    if !is_twinned(&Vec::from_iter(meshes.values().map(|mesh| mesh.as_ref()))) {
        return shapes;
    }
    for shape in &mut shapes {
        Arc::make_mut(&mut shape.material).is_one_sided = true;
    }
    shapes
}
