//! PyTorch's storages, and the format that it had before zip files: five pickles, and then the storages in a row.

use std::collections::HashMap;

use super::Data;
use super::array::{Bytes, ElementType, Kind};
use super::objects::{Storages, data_of};
use super::pickle::{Id, Pickle, Value};
use crate::Result;
use crate::error::bail;

const MAGIC_NUMBER: [u8; 10] = [0x6c, 0xfc, 0x9c, 0x46, 0xf9, 0x20, 0x6a, 0xa8, 0x50, 0x19];
/// The magic number, the version, and the sizes of C's types.
const LEADING_PICKLES: usize = 3;

pub fn is_legacy(bytes: &[u8]) -> bool {
    const LATEST_START: usize = 16;
    bytes.windows(MAGIC_NUMBER.len()).take(LATEST_START).any(|window| window == MAGIC_NUMBER)
}

pub fn read_legacy<'a>(bytes: &Bytes<'a>) -> Result<Data<'a>> {
    let (pickle, storages) = split_legacy(bytes)?;
    let storages: Storages = storages.into_iter().map(|(key, (_, bytes))| (key, bytes)).collect();
    data_of(&pickle, &storages)
}

pub fn only_storage<'a>(bytes: &Bytes<'a>) -> Result<Option<(ElementType, Bytes<'a>)>> {
    Ok(if is_legacy(bytes) { split_legacy(bytes)?.1.into_values().next() } else { None })
}

/// The type and the key in a reference such as `("storage", FloatStorage, "0", "cpu", 12)`.
pub fn storage_named<'p>(pickle: &'p Pickle, reference: Id) -> Option<(ElementType, &'p str)> {
    let &[_, class, key, ..] = pickle.list(reference) else { return None };
    let (kind, bytes) = match pickle.text(class)?.strip_suffix("Storage")? {
        "Double" => (Kind::Float, 8),
        "Float" => (Kind::Float, 4),
        "Half" => (Kind::Float, 2),
        "BFloat16" => (Kind::BrainFloat, 2),
        "Long" => (Kind::Signed, 8),
        "Int" => (Kind::Signed, 4),
        "Short" => (Kind::Signed, 2),
        "Char" => (Kind::Signed, 1),
        "Byte" | "Bool" => (Kind::Unsigned, 1),
        _ => return None,
    };
    Some((ElementType::little(kind, bytes), pickle.text(key)?))
}

type TypedStorages<'a> = HashMap<String, (ElementType, Bytes<'a>)>;

fn split_legacy<'a>(bytes: &Bytes<'a>) -> Result<(Pickle<'a>, TypedStorages<'a>)> {
    let mut rest = bytes.clone();
    let mut next_pickle = || -> Result<Pickle<'a>> {
        let pickle = Pickle::parse(&rest)?;
        rest = rest.from(pickle.length)?;
        Ok(pickle)
    };
    for _ in 0..LEADING_PICKLES {
        next_pickle()?;
    }
    let (pickle, keys) = (next_pickle()?, next_pickle()?);

    let mut elements = HashMap::new();
    for value in &pickle.values {
        if let Value::Reference(reference) = value
            && let Some((element, key)) = storage_named(&pickle, *reference)
        {
            elements.insert(key, element);
        }
    }
    let mut storages = HashMap::new();
    for key in keys.list(keys.root).iter().filter_map(|&key| keys.text(key)) {
        let Some(&element) = elements.get(key) else { bail!("PyTorch's storage has an unknown type") };
        let count = ElementType::little(Kind::Unsigned, 8).number(&rest.part(0, 8)?) as usize;
        let numbers = rest.part(8, count.saturating_mul(element.bytes))?;
        rest = rest.from(8 + numbers.len())?;
        storages.insert(key.to_owned(), (element, numbers));
    }
    Ok((pickle, storages))
}
