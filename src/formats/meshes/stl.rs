//! STL. Its normals are often wrong, so faces are shaded flat from their corners.

use std::sync::Arc;

use glam::DAffine3;

use crate::Result;
use crate::error::bail;
use crate::formats::text::scanner::Scanner;
use crate::rig::{Geometry, Mesh, MeshInstance, MeshVertex, Shape};

pub fn read(bytes: &[u8]) -> Result<Shape> {
    // Binary files often begin with "solid" too, so only the size tells.
    let stated =
        bytes.get(80..).and_then(<[u8]>::first_chunk).map(|count| 84 + 50 * u32::from_le_bytes(*count) as usize);
    let vertices = match stated.filter(|&size| (size..size + 50).contains(&bytes.len())) {
        Some(size) => binary(&bytes[84..size]),
        None => text(&crate::formats::text::decode(bytes).0)?,
    };
    if vertices.len() < 3 {
        bail!("it has no triangles as text, and its size does not fit its count of them as binary");
    }
    let indices = (0..vertices.len() as u32).collect();
    let mesh = Mesh::new(vertices, indices, Vec::new())?;
    Ok(Shape::new(Geometry::Mesh(MeshInstance::rigid(Arc::new(mesh))), DAffine3::IDENTITY))
}

fn binary(facets: &[u8]) -> Vec<MeshVertex> {
    let corners = facets.chunks_exact(50).flat_map(|facet| facet[12..48].as_chunks::<4>().0.as_chunks::<3>().0);
    corners.map(|corner| MeshVertex::at(corner.map(f32::from_le_bytes))).collect()
}

fn text(text: &str) -> Result<Vec<MeshVertex>> {
    let (mut scanner, mut vertices) = (Scanner::new(text), Vec::new());
    // The corners of the facet being read. A solid's name may be any word, so outside a facet none is a vertex.
    let mut corners: Option<Vec<MeshVertex>> = None;
    while !scanner.at_end() {
        let word = scanner.word();
        let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
        if is("facet") || is("loop") {
            corners = Some(Vec::with_capacity(3));
        } else if is("endsolid") {
            corners = None;
        } else if let Some(corners) = corners.as_mut().filter(|_| is("vertex")) {
            let mut number =
                || scanner.number().map(|number| number as f32).ok_or_else(|| scanner.expected("three numbers"));
            corners.push(MeshVertex::at([number()?, number()?, number()?]));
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
