//! Buffer views that are compressed with meshopt.

use super::json::Json;
use crate::Result;

/// The bytes of `count` items of `stride` bytes. The C decoders assert their sizes, so those are checked first.
pub fn decode(packed: &Json, source: &[u8], count: usize, stride: usize) -> Result<Vec<u8>> {
    let damaged = || packed.error("the compressed data is damaged");
    let indices = match (packed.text("mode").unwrap_or_default(), stride) {
        ("ATTRIBUTES", 4..=256) if stride.is_multiple_of(4) => {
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
        ("TRIANGLES", 2 | 4) if count.is_multiple_of(3) => meshopt::decode_index_buffer::<u32>(source, count),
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
    if status == 0 { Some(words) } else { None }
}
