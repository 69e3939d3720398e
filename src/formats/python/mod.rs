//! The files in which Python programs keep numbers: `.npy`, `.npz`, pickles, joblib's and PyTorch's.
//!
//! Each becomes the same tree of plain [`Data`]. A pickle is only interpreted: nothing that it names is ever called.

mod archive;
mod array;
mod data;
mod npy;
mod objects;
mod pickle;
mod torch;

use std::io::Read;

use flate2::read::{GzDecoder, ZlibDecoder};

pub use self::array::Array;
use self::array::Bytes;
pub use self::data::Data;
pub use self::npy::header as npy_header;
use crate::Result;
use crate::error::bail;
use crate::limits::{FILE_LIMIT_IN_WORDS, MAX_FILE_BYTES};

/// No real array of motion shrinks by more. Small files may, since they can be mostly zeros.
const GREATEST_COMPRESSION: u64 = 200;
const ALWAYS_UNPACKED_BYTES: u64 = 64 << 20;

/// Goes by the first bytes, since people give these files any of the extensions.
pub fn read(file: &[u8]) -> Result<Data<'_>> {
    let most_unpacked = (GREATEST_COMPRESSION * file.len() as u64).clamp(ALWAYS_UNPACKED_BYTES, MAX_FILE_BYTES);
    let bytes = match file {
        [] => bail!("the file is empty"),
        [b'P', b'K', ..] => return archive::read(file, most_unpacked),
        [0x1f, 0x8b, ..] => unpack(GzDecoder::new(file), most_unpacked)?,
        [0x78, ..] => unpack(ZlibDecoder::new(file), most_unpacked)?,
        [b'B', b'Z', b'h', ..] | [0xfd, b'7', b'z', ..] | [0x5d, 0, 0, ..] | [0x04, 0x22, 0x4d, 0x18, ..] => {
            bail!("it is compressed with bzip2, xz or LZ4; save it with zlib, gzip or no compression")
        }
        _ => Bytes::borrowed(file),
    };
    if bytes.starts_with(npy::MAGIC) {
        npy::read(&bytes)
    } else if torch::is_legacy(&bytes) {
        torch::read_legacy(&bytes)
    } else {
        objects::read(&bytes)
    }
}

/// The names of the arrays in an `.npz`, which takes no unpacking. It is empty for any other file.
pub fn npz_keys(file: &[u8]) -> Vec<String> {
    archive::keys(file)
}

fn unpack<'a>(packed: impl Read, most_bytes: u64) -> Result<Bytes<'a>> {
    let mut bytes = Vec::new();
    if let Err(error) = packed.take(most_bytes + 1).read_to_end(&mut bytes) {
        bail!("its compressed data is damaged: {error}");
    }
    check_unpacked_size(bytes.len() as u64, most_bytes)?;
    Ok(Bytes::owned(bytes))
}

fn check_unpacked_size(bytes: u64, most_bytes: u64) -> Result<()> {
    if bytes > most_bytes {
        bail!(kind: PastLimit, "unpacked, it is past the limit of {FILE_LIMIT_IN_WORDS}, or of 200 times its own size");
    }
    Ok(())
}
