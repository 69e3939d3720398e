//! STL. Its normals are often wrong, so faces are shaded flat from their corners.

use std::sync::Arc;

use glam::DAffine3;

use crate::Result;
use crate::error::bail;
use crate::formats::text::scanner::Scanner;
use crate::rig::{Mesh, MeshVertex, Shape};

/// A binary file has a title, a count, and then for each facet a normal, three corners and two spare bytes.
const TITLE_BYTES: usize = 80;
const FACET_BYTES: usize = 50;
const CORNERS_IN_FACET: std::ops::Range<usize> = 12..48;

pub fn read(bytes: &[u8]) -> Result<Shape> {
    let vertices = match binary_facets(bytes) {
        Some(facets) => binary(facets),
        None => text(&crate::formats::text::decode(bytes).0)?,
    };
    if vertices.len() < 3 {
        bail!("it has no triangles as text, and its size does not fit its count of them as binary");
    }
    let indices = (0..vertices.len() as u32).collect();
    let mesh = Mesh::new(vertices, indices, Vec::new())?;
    Ok(Shape::of_mesh(Arc::new(mesh), DAffine3::IDENTITY))
}

/// Binary files often begin with "solid" too, so only a size that fits the count tells that one is binary.
fn binary_facets(bytes: &[u8]) -> Option<&[u8]> {
    let (count, rest) = bytes.get(TITLE_BYTES..)?.split_first_chunk()?;
    let count = u32::from_le_bytes(*count) as usize;
    if rest.len() / FACET_BYTES == count { Some(&rest[..count * FACET_BYTES]) } else { None }
}

fn binary(facets: &[u8]) -> Vec<MeshVertex> {
    let corners = facets
        .chunks_exact(FACET_BYTES)
        .flat_map(|facet| facet[CORNERS_IN_FACET].as_chunks::<4>().0.as_chunks::<3>().0);
    corners.map(|corner| MeshVertex::at(corner.map(f32::from_le_bytes))).collect()
}

fn text(text: &str) -> Result<Vec<MeshVertex>> {
    let mut scanner = Scanner::new(text);
    let mut vertices = Vec::new();
    // The corners of the facet being read. A solid's name may be any word, so outside a facet none is a vertex.
    let mut corners: Option<Vec<MeshVertex>> = None;
    while !scanner.at_end() {
        let word = scanner.word();
        let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
        if is("facet") || is("loop") {
            corners = Some(Vec::with_capacity(3));
        } else if is("endsolid") {
            corners = None;
        } else if is("vertex")
            && let Some(corners) = &mut corners
        {
            corners.push(MeshVertex::at(scanner.need_vector("three numbers")?.as_vec3().into()));
            // A few programs write facets with more than three corners.
            if let [first, .., second, third] = corners[..] {
                vertices.extend([first, second, third]);
            }
        }
    }
    if corners.is_some_and(|corners| corners.len() < 3) {
        bail!("it is cut short in the middle of a facet");
    }
    Ok(vertices)
}
