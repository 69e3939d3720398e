//! The primitives of a mesh.

use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};

use super::data::{Data, Rows};
use super::draco::Draco;
use super::json::Json;
use super::materials::{Material, Materials};
use crate::Result;
use crate::formats::context::Context;
use crate::formats::notes::TOO_MANY_WEIGHTS;
use crate::rig::{Displacement, Geometry, Mesh, MeshInstance, MeshVertex, NoteKind, Shape, srgb_from_linear};

/// One rigid shape for each primitive that has triangles.
pub fn read_mesh(data: &Data, json: &Json, materials: &mut Materials, context: &mut Context) -> Result<Vec<Shape>> {
    let mut shapes = Vec::new();
    for primitive in json.list("primitives") {
        let mode = primitive.index_or("mode", 4)?;
        if !(4..=6).contains(&mode) || primitive.get("attributes/POSITION").is_none() {
            context.note(NoteKind::Appearance, "Points and lines are left out.");
            continue;
        }
        let material = primitive
            .get("material")
            .map(|index| materials.read(data, &index, context))
            .transpose()?
            .unwrap_or_default();
        let draco = primitive
            .get("extensions/KHR_draco_mesh_compression")
            .map(|packed| Draco::decode(data, packed))
            .transpose()?;
        let reader = Primitive { data, json: &primitive, draco };
        let vertices = reader.vertices(&material, context)?;
        let (indices, morphs) = (reader.triangles(mode, vertices.len())?, reader.morphs()?);
        let mut mesh = Mesh::new(vertices, indices, morphs).map_err(|error| primitive.error(error))?;
        (mesh.texture, mesh.is_one_sided, mesh.alpha_cutoff) =
            (material.texture, material.is_one_sided, material.alpha_cutoff);
        let color = material.color.or(primitive.get("attributes/COLOR_0").map(|_| [255; 3]));
        let shape = Shape::new(Geometry::Mesh(MeshInstance::rigid(Arc::new(mesh))), DAffine3::IDENTITY);
        shapes.push(Shape { color, opacity: material.opacity.unwrap_or(1.0), ..shape });
    }
    Ok(shapes)
}

struct Primitive<'a> {
    data: &'a Data<'a>,
    json: &'a Json<'a>,
    draco: Option<Draco<'a>>,
}

fn single(values: [f64; 3]) -> Vec3 {
    DVec3::from(values).as_vec3()
}

impl Primitive<'_> {
    /// No rows if it is absent.
    fn attribute(&self, name: &str) -> Result<Rows> {
        let Some(reference) = self.json.get(&format!("attributes/{name}")) else { return Ok(Rows::default()) };
        let packed =
            self.draco.as_ref().map(|draco| draco.attribute(self.data, name, &reference)).transpose()?.flatten();
        packed.map_or_else(|| self.data.accessor(&reference), Ok)
    }

    fn vertices(&self, material: &Material, context: &mut Context) -> Result<Vec<MeshVertex>> {
        let mut vertices: Vec<MeshVertex> =
            self.attribute("POSITION")?.iter().map(|position| MeshVertex::at(single(position).into())).collect();
        vertices
            .iter_mut()
            .zip(self.attribute("NORMAL")?.iter())
            .for_each(|(vertex, normal)| vertex.normal = single(normal).into());
        for (vertex, uv) in vertices.iter_mut().zip(self.attribute(&format!("TEXCOORD_{}", material.uv_set))?.iter()) {
            vertex.uv = material.uv_transform.transform_point2(uv.into()).as_vec2().into();
        }
        for (vertex, color) in vertices.iter_mut().zip(self.attribute("COLOR_0")?.iter::<3>()) {
            vertex.color[..3].copy_from_slice(&color.map(srgb_from_linear));
        }

        let mut sets = Vec::new();
        while self.json.get(&format!("attributes/JOINTS_{}", sets.len())).is_some() {
            sets.push([
                self.attribute(&format!("JOINTS_{}", sets.len()))?,
                self.attribute(&format!("WEIGHTS_{}", sets.len()))?,
            ]);
        }
        let mut rows: Vec<_> = sets.iter().map(|[bones, weights]| bones.iter::<4>().zip(weights.iter::<4>())).collect();
        let (mut influences, mut all_kept) = (Vec::new(), true);
        for vertex in &mut vertices {
            let pairs =
                rows.iter_mut().filter_map(Iterator::next).flat_map(|(bones, weights)| bones.into_iter().zip(weights));
            influences.splice(.., pairs.map(|(bone, weight)| (bone as u16, weight as f32)));
            all_kept &= vertex.set_influences(&mut influences);
        }
        if !all_kept {
            context.note(NoteKind::Appearance, TOO_MANY_WEIGHTS);
        }
        Ok(vertices)
    }

    fn triangles(&self, mode: usize, vertices: usize) -> Result<Vec<u32>> {
        let indices: Vec<u32> = match (&self.draco, self.json.get("indices")) {
            (Some(draco), _) => return Ok(draco.indices()),
            (None, Some(reference)) => {
                self.data.accessor(&reference)?.values.into_iter().map(|index| index as u32).collect()
            }
            (None, None) => (0..vertices as u32).collect(),
        };
        let runs = indices.windows(3);
        Ok(match mode {
            5 => runs.enumerate().flat_map(|(index, run)| [run[0], run[1 + index % 2], run[2 - index % 2]]).collect(),
            6 => runs.flat_map(|run| [run[1], run[2], indices[0]]).collect(),
            _ => indices,
        })
    }

    fn morphs(&self) -> Result<Vec<Vec<Displacement>>> {
        let read = |target: Json| {
            let rows = |name| target.get(name).map_or(Ok(Rows::default()), |reference| self.data.accessor(&reference));
            let (positions, normals) = (rows("POSITION")?, rows("NORMAL")?);
            let changes = positions.iter().zip(normals.iter().chain(std::iter::repeat([0.0; 3]))).zip(0..);
            let changes = changes.map(|((position, normal), vertex)| Displacement {
                vertex,
                position: single(position),
                normal: single(normal),
            });
            Ok(changes.filter(|change| change.position != Vec3::ZERO || change.normal != Vec3::ZERO).collect())
        };
        self.json.list("targets").into_iter().map(read).collect()
    }
}
