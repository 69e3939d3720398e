//! NumPy's files, written and read by its format's description.

use std::io::{Cursor, Read, Write};

use skelview::glam::DVec3;
use zip::write::SimpleFileOptions;

/// With 32-bit floats.
pub fn npy(shape: &[usize], numbers: impl IntoIterator<Item = f64>) -> Vec<u8> {
    let sides: String = shape.iter().flat_map(|side| [side.to_string(), ",".into()]).collect();
    let header = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({sides}), }}\n");
    let mut bytes = [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes()].concat();
    bytes.extend(numbers.into_iter().flat_map(|number| (number as f32).to_le_bytes()));
    bytes
}

/// Of the shape (frames, `joints`, 3).
pub fn npy_of_points(joints: usize, points: &[DVec3]) -> Vec<u8> {
    npy(&[points.len() / joints, joints, 3], points.iter().flat_map(DVec3::to_array))
}

pub fn npz(arrays: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (key, array) in arrays {
        archive.start_file(format!("{key}.npy"), SimpleFileOptions::default()).unwrap();
        archive.write_all(array).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn member(npz: &[u8], key: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut archive = zip::ZipArchive::new(Cursor::new(npz)).unwrap();
    archive.by_name(&format!("{key}.npy")).unwrap().read_to_end(&mut bytes).unwrap();
    bytes
}

/// The header, and the data as words of four bytes.
pub fn parts(npy: &[u8]) -> (String, Vec<[u8; 4]>) {
    let (header, data) = npy[10..].split_at(u16::from_le_bytes([npy[8], npy[9]]).into());
    (String::from_utf8(header.to_vec()).unwrap(), data.as_chunks().0.to_vec())
}

pub fn floats(npy: &[u8]) -> Vec<f64> {
    parts(npy).1.into_iter().map(|word| f32::from_le_bytes(word).into()).collect()
}
