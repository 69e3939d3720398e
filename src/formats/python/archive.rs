//! Zip files: an `.npz` of arrays, or PyTorch's pickle with its storages beside it.

use std::collections::HashMap;
use std::io::Cursor;

use zip::{CompressionMethod, ZipArchive};

use super::array::Bytes;
use super::{Data, check_unpacked_size, npy, objects, unpack};
use crate::error::bail;
use crate::words::clipped;
use crate::{Error, Result};

pub fn read(file: &[u8], most_unpacked: u64) -> Result<Data<'_>> {
    let entries = entries(file, most_unpacked)?;
    if let Some((name, pickle)) = entries.iter().find(|(name, _)| name.ends_with("/data.pkl")) {
        let folder = format!("{}data/", name.trim_end_matches("data.pkl"));
        let mut storages = HashMap::new();
        for (name, bytes) in &entries {
            if let Some(key) = name.strip_prefix(&folder) {
                storages.insert(key.to_owned(), bytes.clone());
            }
        }
        return objects::read_with_storages(pickle, &storages);
    }
    let mut arrays = Vec::new();
    for (name, bytes) in &entries {
        if let Some(key) = name.strip_suffix(".npy") {
            let in_entry =
                |error: Error| Error { message: format!("in `{}`, {}", clipped(key), error.message), ..error };
            arrays.push((key.to_owned(), npy::read(bytes).map_err(in_entry)?));
        }
    }
    if arrays.is_empty() {
        bail!(kind: NotMotion, "it is a zip file with no NumPy array in it");
    }
    Ok(Data::Dict(arrays))
}

pub fn keys(file: &[u8]) -> Vec<String> {
    let Ok(archive) = ZipArchive::new(Cursor::new(file)) else { return Vec::new() };
    archive.file_names().filter_map(|name| Some(name.ok()?.strip_suffix(".npy")?.to_owned())).collect()
}

fn entries(file: &[u8], most_unpacked: u64) -> Result<Vec<(String, Bytes<'_>)>> {
    let damaged = |error: zip::result::ZipError| Error::new(format!("its zip structure is damaged: {error}"));
    let mut archive = ZipArchive::new(Cursor::new(file)).map_err(damaged)?;
    let mut unpacked: u64 = 0;
    for index in 0..archive.len() {
        unpacked = unpacked.saturating_add(archive.by_index_raw(index).map_err(damaged)?.size());
    }
    check_unpacked_size(unpacked, most_unpacked)?;

    let mut entries = Vec::new();
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index).map_err(damaged)?;
        let (name, size) = (entry.name().map_err(damaged)?.into_owned(), entry.size());
        let bytes = match entry.data_start() {
            Some(start) if entry.compression() == CompressionMethod::Stored => {
                // Reading it to its end checks its sum. PyTorch can be told to write none.
                if name.ends_with(".npy") && std::io::copy(&mut entry, &mut std::io::sink()).is_err() {
                    bail!("`{}` is damaged: it is cut short, or its checksum is wrong", clipped(&name));
                }
                Bytes::borrowed(file).part(start as usize, size as usize)?
            }
            _ => unpack(entry, size)?,
        };
        entries.push((name, bytes));
    }
    Ok(entries)
}
