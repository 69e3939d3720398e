//! The primitives of a mesh.

use std::sync::Arc;

use glam::{DAffine3, DVec2, DVec3, Vec3};

use super::codes::{TRIANGLE_FAN, TRIANGLE_STRIP, TRIANGLES};
use super::data::{Data, Rows};
use super::draco::Draco;
use super::json::Json;
use super::materials::{Materials, Surface};
use crate::Result;
use crate::formats::context::Context;
use crate::formats::notes::TOO_MANY_WEIGHTS;
use crate::rig::{Displacement, Material, Mesh, MeshVertex, NoteKind, Shape, srgb_from_linear};

/// One rigid shape for each primitive that has triangles.
pub fn read_mesh(data: &Data, json: &Json, materials: &mut Materials, context: &mut Context) -> Result<Vec<Shape>> {
    let mut shapes = Vec::new();
    for primitive in json.list("primitives") {
        let mode = primitive.index_or("mode", TRIANGLES)?;
        if ![TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN].contains(&mode) || primitive.get("attributes/POSITION").is_none()
        {
            context.note(NoteKind::Appearance, "Points and lines are left out.");
            continue;
        }
        let material = match primitive.get("material") {
            Some(reference) => materials.read(data, &reference, context)?,
            None => Surface::default(),
        };
        let draco = match primitive.get("extensions/KHR_draco_mesh_compression") {
            Some(packed) => Some(Draco::decode(data, packed)?),
            None => None,
        };
        shapes.push(PrimitiveReader { data, json: &primitive, draco }.shape(mode, material, context)?);
    }
    Ok(shapes)
}

struct PrimitiveReader<'a> {
    data: &'a Data<'a>,
    json: &'a Json<'a>,
    draco: Option<Draco<'a>>,
}

fn to_vec3(values: [f64; 3]) -> Vec3 {
    DVec3::from(values).as_vec3()
}

impl PrimitiveReader<'_> {
    fn shape(&self, mode: usize, surface: Surface, context: &mut Context) -> Result<Shape> {
        let mut vertices = self.vertices(&surface)?;
        self.add_weights(&mut vertices, context)?;
        let mut indices = self.triangles(mode, vertices.len())?;
        if surface.is_inside_out {
            for triangle in indices.chunks_exact_mut(3) {
                triangle.swap(1, 2);
            }
        }
        let mesh = Mesh::new(vertices, indices, self.morphs()?).map_err(|error| self.json.error(error))?;
        let mut material = surface.material;
        if material.color.is_none() && self.json.get("attributes/COLOR_0").is_some() {
            Arc::make_mut(&mut material).color = Some(Material::WHITE);
        }
        Ok(Shape::of_mesh(Arc::new(mesh), DAffine3::IDENTITY).with_material(material))
    }

    /// No rows if it is absent.
    fn attribute(&self, name: &str) -> Result<Rows> {
        let Some(reference) = self.json.get(&format!("attributes/{name}")) else { return Ok(Rows::default()) };
        if let Some(draco) = &self.draco
            && let Some(rows) = draco.attribute(self.data, name, &reference)?
        {
            return Ok(rows);
        }
        self.data.accessor(&reference)
    }

    fn vertices(&self, surface: &Surface) -> Result<Vec<MeshVertex>> {
        let mut vertices: Vec<MeshVertex> =
            self.attribute("POSITION")?.iter().map(|position| MeshVertex::at(to_vec3(position).into())).collect();
        for (vertex, normal) in vertices.iter_mut().zip(self.attribute("NORMAL")?.iter()) {
            vertex.normal = if surface.is_inside_out { -to_vec3(normal) } else { to_vec3(normal) }.into();
        }
        for (vertex, uv) in vertices.iter_mut().zip(self.attribute(&format!("TEXCOORD_{}", surface.uv_set))?.iter()) {
            vertex.uv = DVec2::from(uv).as_vec2().into();
        }
        let colors = if surface.ignores_vertex_colors { Rows::default() } else { self.attribute("COLOR_0")? };
        let has_alpha = colors.width == 4 && !surface.ignores_vertex_alpha;
        for (vertex, [r, g, b, alpha]) in vertices.iter_mut().zip(colors.iter()) {
            vertex.color[..3].copy_from_slice(&[r, g, b].map(srgb_from_linear));
            if has_alpha {
                vertex.color[3] = (255.0 * alpha).round() as u8;
            }
        }
        Ok(vertices)
    }

    /// Bones and weights come in any number of sets of four.
    fn add_weights(&self, vertices: &mut [MeshVertex], context: &mut Context) -> Result<()> {
        let mut sets = Vec::new();
        while self.json.get(&format!("attributes/JOINTS_{}", sets.len())).is_some() {
            let bones = self.attribute(&format!("JOINTS_{}", sets.len()))?;
            let weights = self.attribute(&format!("WEIGHTS_{}", sets.len()))?;
            sets.push((bones, weights));
        }
        let mut rows: Vec<_> = sets.iter().map(|(bones, weights)| bones.iter::<4>().zip(weights.iter::<4>())).collect();
        let mut influences = Vec::new();
        let mut all_kept = true;
        for vertex in vertices {
            influences.clear();
            for (bones, weights) in rows.iter_mut().filter_map(Iterator::next) {
                influences.extend(bones.into_iter().zip(weights).map(|(bone, weight)| (bone as u16, weight as f32)));
            }
            all_kept &= vertex.set_influences(&mut influences);
        }
        if !all_kept {
            context.note(NoteKind::Appearance, TOO_MANY_WEIGHTS);
        }
        Ok(())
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
            TRIANGLE_STRIP => {
                runs.enumerate().flat_map(|(index, run)| [run[0], run[1 + index % 2], run[2 - index % 2]]).collect()
            }
            TRIANGLE_FAN => runs.flat_map(|run| [run[1], run[2], indices[0]]).collect(),
            _ => indices,
        })
    }

    fn morphs(&self) -> Result<Vec<Vec<Displacement>>> {
        self.json.list("targets").iter().map(|target| self.morph(target)).collect()
    }

    /// Only the vertices that the target changes.
    fn morph(&self, target: &Json) -> Result<Vec<Displacement>> {
        let rows = |name| target.get(name).map_or(Ok(Rows::default()), |reference| self.data.accessor(&reference));
        let position_rows = rows("POSITION")?;
        let normal_rows = rows("NORMAL")?;
        let mut normals = normal_rows.iter().map(to_vec3);
        let mut changes = Vec::new();
        for (position, vertex) in position_rows.iter().map(to_vec3).zip(0..) {
            let normal = normals.next().unwrap_or(Vec3::ZERO);
            if position != Vec3::ZERO || normal != Vec3::ZERO {
                changes.push(Displacement { vertex, position, normal });
            }
        }
        Ok(changes)
    }
}
