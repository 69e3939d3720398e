//! NumPy's format for one array: a Python dict as a header, and then the elements.

use super::array::{Bytes, ElementType, Kind, shape_text};
use super::{Data, objects};
use crate::error::bail;
use crate::words::clipped;
use crate::{Error, Result};

pub const MAGIC: &[u8] = b"\x93NUMPY";
/// The elements start at a multiple of this.
const ALIGNMENT: usize = 64;

pub fn read<'a>(file: &Bytes<'a>) -> Result<Data<'a>> {
    let (start, length) = match file.strip_prefix(MAGIC) {
        Some(&[1, _, low, high, ..]) => (10, u16::from_le_bytes([low, high]).into()),
        Some(&[2 | 3, _, a, b, c, d, ..]) => (12, u32::from_le_bytes([a, b, c, d]) as usize),
        _ => bail!("it does not start as a NumPy array does"),
    };
    let header = String::from_utf8_lossy(&file.part(start, length)?).into_owned();
    let damaged = || Error::new(format!("its header is damaged: `{}`", clipped(header.trim())));
    let value_of =
        |key: &str| header.split_once(&format!("'{key}':")).map(|(_, rest)| rest.trim_start()).ok_or_else(damaged);

    // A record's type is a list.
    let Some(code) = value_of("descr")?.strip_prefix('\'') else { return Ok(Data::Other) };
    let element = ElementType::parse(code.split('\'').next().unwrap_or_default());
    let sides = value_of("shape")?.strip_prefix('(').and_then(|rest| rest.split(')').next()).ok_or_else(damaged)?;
    let mut shape = Vec::new();
    for side in sides.split(',').map(str::trim).filter(|side| !side.is_empty()) {
        // Python 2 marks a long integer.
        shape.push(side.trim_end_matches('L').parse().map_err(|_| damaged())?);
    }
    let elements = file.from(start + length)?;
    if element.kind == Kind::Object {
        return objects::read(&elements);
    }
    Data::of_elements(shape, value_of("fortran_order")?.starts_with("True"), element, &elements)
}

/// All that comes before the elements of an array in C's order. `code` is their type, such as `<f4`.
pub fn header(code: &str, shape: &[usize]) -> Vec<u8> {
    let start = MAGIC.len() + 4;
    let dict = format!("{{'descr': '{code}', 'fortran_order': False, 'shape': {}, }}", shape_text(shape));
    let length = (start + dict.len() + 1).next_multiple_of(ALIGNMENT) - start;
    [MAGIC, &[1, 0], &(length as u16).to_le_bytes(), format!("{dict:0$}\n", length - 1).as_bytes()].concat()
}
