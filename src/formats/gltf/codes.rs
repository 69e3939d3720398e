//! The numbers of the glTF specification, for the reader and the exporter.

/// A flag of our own, in the `extras` of an unlit material whose emission is meant, as a toon's is.
pub const ADDS_EMISSION: &str = "addsEmission";

/// A GLB starts with a signature, a version and its length.
pub const FILE_HEADER_BYTES: usize = 12;
/// A chunk starts with its length and its type.
pub const CHUNK_HEADER_BYTES: usize = 8;

pub const BYTE: usize = 5120;
pub const UNSIGNED_BYTE: usize = 5121;
pub const SHORT: usize = 5122;
pub const UNSIGNED_SHORT: usize = 5123;
pub const UNSIGNED_INT: usize = 5125;
pub const FLOAT: usize = 5126;

pub const TRIANGLES: usize = 4;
pub const TRIANGLE_STRIP: usize = 5;
pub const TRIANGLE_FAN: usize = 6;

pub const NEAREST: usize = 9728;
pub const LINEAR: usize = 9729;

pub const REPEAT: usize = 10497;
pub const CLAMP_TO_EDGE: usize = 33071;
pub const MIRRORED_REPEAT: usize = 33648;

pub const ARRAY_BUFFER: usize = 34962;
pub const ELEMENT_ARRAY_BUFFER: usize = 34963;
