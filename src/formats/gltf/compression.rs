//! The meshopt and Draco extensions.

use draco_core::{DecoderBuffer, MeshDecoder};

use super::data::{Component, Data, Rows, width_of};
use super::json::Json;
use crate::Result;

/// The bytes of a compressed buffer view. The C decoders assert their sizes, so those are checked first.
pub fn decode_meshopt(data: &Data, packed: &Json, source: &[u8]) -> Result<Vec<u8>> {
    let (count, stride) = (packed.need("count")?.index()?, packed.need("byteStride")?.index()?);
    data.allow(count.saturating_mul(stride) / 4, packed)?;
    let damaged = || packed.error("the compressed data is damaged");
    let indices = match (packed.text("mode").unwrap_or_default(), stride) {
        ("ATTRIBUTES", 4..=256) if stride % 4 == 0 => {
            let mut words = decode_attributes(source, count, stride).ok_or_else(damaged)?;
            match (packed.text("filter").unwrap_or("NONE"), stride) {
                ("NONE", _) => {}
                ("OCTAHEDRAL", 4) => meshopt::decode_filter_oct::<i8>(bytemuck::cast_slice_mut(&mut words)),
                ("OCTAHEDRAL", 8) => meshopt::decode_filter_oct::<i16>(bytemuck::cast_slice_mut(&mut words)),
                ("QUATERNION", 8) => meshopt::decode_filter_quat(bytemuck::cast_slice_mut(&mut words)),
                ("EXPONENTIAL", _) => meshopt::decode_filter_exp::<1>(bytemuck::cast_slice_mut(&mut words)),
                ("COLOR", 4) => meshopt::decode_filter_color::<i8>(bytemuck::cast_slice_mut(&mut words)),
                ("COLOR", 8) => meshopt::decode_filter_color::<i16>(bytemuck::cast_slice_mut(&mut words)),
                _ => return Err(packed.error("its filter does not fit its stride")),
            }
            return Ok(bytemuck::cast_slice(&words).to_vec());
        }
        ("TRIANGLES", 2 | 4) if count % 3 == 0 => meshopt::decode_index_buffer::<u32>(source, count),
        ("INDICES", 2 | 4) => meshopt::decode_index_sequence::<u32>(source, count),
        _ => return Err(packed.error("its mode does not fit its stride and count")),
    };
    Ok(indices
        .map_err(|_| damaged())?
        .into_iter()
        .flat_map(|index| index.to_le_bytes().into_iter().take(stride))
        .collect())
}

#[allow(unsafe_code, reason = "FFI: the safe wrapper needs the stride at compile time")]
fn decode_attributes(source: &[u8], count: usize, stride: usize) -> Option<Vec<u32>> {
    let mut words = vec![0_u32; count * stride / 4];
    // SAFETY: `words` has count · stride bytes, the stride is a multiple of 4 up to 256, and the decoder checks
    // every read against the source's length.
    let status = unsafe {
        meshopt::ffi::meshopt_decodeVertexBuffer(
            words.as_mut_ptr().cast(),
            count,
            stride,
            source.as_ptr(),
            source.len(),
        )
    };
    (status == 0).then_some(words)
}

pub struct Draco<'a> {
    mesh: draco_core::Mesh,
    extension: Json<'a>,
}

impl<'a> Draco<'a> {
    pub fn decode(data: &Data, extension: Json<'a>) -> Result<Self> {
        let (bytes, mut mesh) = (data.view(&extension.need("bufferView")?)?, draco_core::Mesh::new());
        // Real meshes take about a byte a triangle at the least, and flat grids far less.
        let most = 100_000 + 500 * bytes.len() as u64;
        let limits = draco_core::DecodeLimits::default().with_max_points(most).with_max_faces(most);
        let decoded = MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh);
        decoded.map_err(|error| extension.error(format!("the compressed mesh is damaged ({error})")))?;
        data.allow(3 * mesh.num_faces(), &extension)?;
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
        data.allow(self.mesh.num_points() * width, &id)?;
        let mut values: Vec<f64> =
            attribute.read_f32s(self.mesh.num_points(), width).into_iter().map(f64::from).collect();
        Component::of(&accessor)?.normalize(&mut values);
        Ok(Some(Rows { width, values }))
    }
}
