//! Meshes that are compressed with Draco.

use draco_core::{DecoderBuffer, MeshDecoder};

use super::data::{Component, Data, Rows, width_of};
use super::json::Json;
use crate::Result;

/// Real meshes take about a byte a triangle at the least, and flat grids far less.
const MOST_FACES_A_BYTE: u64 = 500;
const FACES_ALWAYS_ALLOWED: u64 = 100_000;

pub struct Draco<'a> {
    mesh: draco_core::Mesh,
    extension: Json<'a>,
}

impl<'a> Draco<'a> {
    pub fn decode(data: &Data, extension: Json<'a>) -> Result<Self> {
        let bytes = data.view(&extension.need("bufferView")?)?;
        let mut mesh = draco_core::Mesh::new();
        let most = FACES_ALWAYS_ALLOWED + MOST_FACES_A_BYTE * bytes.len() as u64;
        let limits = draco_core::DecodeLimits::default().with_max_points(most).with_max_faces(most);
        let decoded = MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh);
        decoded.map_err(|error| extension.error(format!("the compressed mesh is damaged ({error})")))?;
        data.allow(mesh.num_faces().saturating_mul(3), &extension)?;
        Ok(Self { mesh, extension })
    }

    pub fn indices(&self) -> Vec<u32> {
        self.mesh.faces().iter().flatten().map(|point| point.0).collect()
    }

    /// Nothing if the attribute is not among the compressed ones.
    pub fn attribute(&self, data: &Data, name: &str, reference: &Json) -> Result<Option<Rows>> {
        let Some(id) = self.extension.get(&format!("attributes/{name}")) else { return Ok(None) };
        let attribute = self
            .mesh
            .attribute_by_unique_id(id.index()? as u32)
            .ok_or_else(|| id.error("the mesh has no such attribute"))?;
        let accessor = data.root.follow("accessors", reference)?;
        let width = width_of(&accessor)?;
        data.allow(self.mesh.num_points().saturating_mul(width), &id)?;
        let mut values: Vec<f64> =
            attribute.read_f32s(self.mesh.num_points(), width).into_iter().map(f64::from).collect();
        Component::of(&accessor)?.normalize(&mut values);
        Ok(Some(Rows { width, values }))
    }
}
