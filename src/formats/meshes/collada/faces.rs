//! A list of faces, as a shape.

use std::ops::Range;
use std::sync::Arc;

use glam::DAffine3;

use super::{Ids, numbers};
use crate::Result;
use crate::formats::context::Context;
use crate::formats::meshes::polygon;
use crate::formats::surfaces::VertexColors;
use crate::formats::text::xml::Element;
use crate::rig::{Material, Mesh, MeshVertex, NoteKind, Shape};

/// `uv_set` is the set of texture coordinates that the material asks for.
pub(super) fn read<'a>(
    ids: &Ids<'a>,
    mesh: &'a Element,
    faces: &'a Element,
    mut material: Arc<Material>,
    uv_set: Option<&str>,
    context: &mut Context,
) -> Result<Shape> {
    let positions = Input::read(ids, mesh, faces, "POSITION", None)?;
    let normals = Input::read(ids, mesh, faces, "NORMAL", None)?;
    let uvs = Input::read(ids, mesh, faces, "TEXCOORD", uv_set)?;
    // A mesh is still worth drawing if its colours are damaged.
    let colors = Input::read(ids, mesh, faces, "COLOR", None).unwrap_or_else(|error| {
        context.note(NoteKind::Appearance, format!("Vertex colours are left out: {}.", error.summary()));
        None
    });
    let reading =
        colors.as_ref().and_then(|input| VertexColors::of((0..input.row_count()).filter_map(|row| input.color(row))));
    let reading = reading.and_then(|reading| reading.show_in(Arc::make_mut(&mut material), context));
    let indices_per_corner =
        1 + faces.all("input").filter_map(|input| small_number(input, "offset")).max().unwrap_or(0);

    let mut vertices = Vec::new();
    let mut indices = Vec::new();
    for list in faces.all("p") {
        let mut first = vertices.len();
        for corner in numbers(list)?.chunks_exact(indices_per_corner) {
            let Some(position) = positions.as_ref().and_then(|input| input.row(corner)) else {
                return Err(list.error("a face uses a vertex that does not exist"));
            };
            let normal = normals.as_ref().and_then(|input| input.row(corner)).unwrap_or_default();
            let [u, v] = uvs.as_ref().and_then(|input| input.row(corner)).unwrap_or_default();
            let mut vertex = MeshVertex { normal, uv: [u, 1.0 - v], ..MeshVertex::at(position) };
            if let (Some(reading), Some(input)) = (reading, &colors)
                && let Some(color) = input.color(corner[input.offset] as usize)
            {
                vertex.color = reading.bytes(color);
            }
            vertices.push(vertex);
        }
        for size in face_sizes(faces, vertices.len() - first)? {
            let end = first.saturating_add(size).min(vertices.len());
            add_triangles(&faces.name, &vertices, first..end, &mut indices);
            first = end;
        }
    }
    let built = Mesh::new(vertices, indices, Vec::new()).map_err(|error| faces.error(error.message))?;
    Ok(Shape::of_mesh(Arc::new(built), DAffine3::IDENTITY).with_material(material))
}

/// How many of the corners of one `<p>` each face takes.
fn face_sizes(faces: &Element, corners: usize) -> Result<Vec<usize>> {
    Ok(match (faces.name.as_str(), faces.child("vcount")) {
        ("triangles", _) => vec![3; corners / 3],
        (_, Some(counts)) => numbers(counts)?.into_iter().map(|count| count as usize).collect(),
        _ => vec![corners],
    })
}

fn add_triangles(tag: &str, vertices: &[MeshVertex], face: Range<usize>, indices: &mut Vec<u32>) {
    if tag.starts_with("poly") && face.len() > 3 {
        let corners = polygon::triangles(&vertices[face.clone()]);
        indices.extend(corners.into_iter().map(|corner| (face.start + corner) as u32));
        return;
    }
    for third in face.start + 2..face.end {
        let apex = if tag == "tristrips" { third - 2 } else { face.start };
        indices.extend([apex, third - 1, third].map(|index| index as u32));
    }
}

/// One attribute of a list of faces.
struct Input {
    /// Which of a corner's indices is for it.
    offset: usize,
    stride: usize,
    /// Which numbers of a row count.
    columns: Vec<usize>,
    values: Vec<f64>,
}

impl Input {
    fn read<'a>(
        ids: &Ids<'a>,
        mesh: &'a Element,
        faces: &'a Element,
        semantic: &str,
        set: Option<&str>,
    ) -> Result<Option<Self>> {
        let Some((input, indexed)) = find_input(mesh, faces, semantic, set) else { return Ok(None) };
        let url = input.need("source")?;
        // Ids are meant to be unique in the file, but some exporters reuse them in each mesh.
        let in_mesh = mesh.all("source").find(|source| source.get("id") == url.strip_prefix('#'));
        let missing = || input.error("its source is missing");
        let source = in_mesh.or_else(|| ids.find("source", url)).ok_or_else(missing)?;
        let mut values = numbers(source.child("float_array").ok_or_else(missing)?)?;

        let mut stride = 3;
        let mut columns = Vec::new();
        if let Some(accessor) = source.child("technique_common/accessor") {
            stride = small_number(accessor, "stride").unwrap_or(stride);
            let skipped = accessor.get("offset").and_then(|offset| offset.trim().parse().ok()).unwrap_or(0);
            values.drain(..values.len().min(skipped));
            for (column, parameter) in accessor.all("param").enumerate() {
                // A parameter with no name is skipped.
                if parameter.get("name").is_some() {
                    columns.push(column);
                }
            }
        }
        if columns.len() < 2 {
            columns = (0..stride).collect();
        }
        Ok(Some(Self { offset: small_number(indexed, "offset").unwrap_or(0), stride, columns, values }))
    }

    fn row_count(&self) -> usize {
        self.values.len().checked_div(self.stride).unwrap_or(0)
    }

    /// The first `N` numbers for a corner with these indices.
    fn row<const N: usize>(&self, corner: &[f64]) -> Option<[f32; N]> {
        self.row_at(corner[self.offset] as usize).map(|row| row.map(|number| number as f32))
    }

    /// With an alpha of 1 if it has none.
    fn color(&self, index: usize) -> Option<[f64; 4]> {
        self.row_at(index).or_else(|| self.row_at(index).map(|[r, g, b]| [r, g, b, 1.0]))
    }

    fn row_at<const N: usize>(&self, index: usize) -> Option<[f64; N]> {
        let numbers = self.values.get(index.checked_mul(self.stride)?..)?;
        let mut row = [0.0; N];
        for (axis, number) in row.iter_mut().enumerate() {
            *number = *numbers.get(*self.columns.get(axis)?)?;
        }
        Some(row)
    }
}

/// The `<input>` that names the data, and the one that gives its offset. Those in `<vertices>` share one index.
fn find_input<'a>(
    mesh: &'a Element,
    faces: &'a Element,
    semantic: &str,
    set: Option<&str>,
) -> Option<(&'a Element, &'a Element)> {
    let input_in =
        |owner: &'a Element, semantic: &str| owner.all("input").find(|input| input.get("semantic") == Some(semantic));
    let of_set = faces
        .all("input")
        .find(|input| input.get("semantic") == Some(semantic) && set.is_some() && input.get("set") == set);
    match of_set.or(input_in(faces, semantic)) {
        Some(own) => Some((own, own)),
        None => Some((input_in(mesh.child("vertices")?, semantic)?, input_in(faces, "VERTEX")?)),
    }
}

/// At most 65,535, so that it cannot size anything large.
fn small_number(element: &Element, attribute: &str) -> Option<usize> {
    element.get(attribute)?.trim().parse::<u16>().ok().map(usize::from)
}
