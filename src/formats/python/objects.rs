//! Turns a pickle's values into data. It knows what NumPy, PyTorch, SciPy and chumpy mean by their calls, and takes any
//! other object for the dict of its attributes.

use std::collections::HashMap;

use super::array::{Array, Bytes, ElementType, Kind, element_count};
use super::pickle::{Id, Object, Pickle, Value};
use super::{Data, torch};
use crate::Result;
use crate::error::bail;
use crate::words::number;

const DEEPEST_NESTING: usize = 64;
/// With each shared value counted as often as it is used, the data may be this many times the pickle, and so many
/// bytes more. A small value counts as the third number.
const GREATEST_SHARING: usize = 32;
const FREE_BYTES: usize = 32 << 20;
const BYTES_OF_A_VALUE: usize = 32;

pub type Storages<'a> = HashMap<String, Bytes<'a>>;

pub fn read<'a>(bytes: &Bytes<'a>) -> Result<Data<'a>> {
    read_with_storages(bytes, &Storages::new())
}

pub fn read_with_storages<'a>(bytes: &Bytes<'a>, storages: &Storages<'a>) -> Result<Data<'a>> {
    data_of(&Pickle::parse(bytes)?, storages)
}

pub fn data_of<'a>(pickle: &Pickle<'a>, storages: &Storages<'a>) -> Result<Data<'a>> {
    let stored: usize = storages.values().map(|bytes| bytes.len()).sum();
    let bytes_left = (pickle.length + stored).saturating_mul(GREATEST_SHARING).saturating_add(FREE_BYTES);
    Converter { pickle, storages, ancestors: Vec::new(), bytes_left }.data(pickle.root)
}

/// What a pickled `numpy.dtype` says.
pub fn element_type(pickle: &Pickle, id: Id) -> Option<ElementType> {
    let Value::Object(dtype) = &pickle.values[id] else { return None };
    let code = pickle.text(*pickle.list(dtype.arguments).first()?).filter(|code| code.len() < 16)?;
    let byte_order = pickle.text(*pickle.list(dtype.state?).get(1)?)?;
    Some(ElementType { is_big_endian: byte_order == ">", ..ElementType::parse(code) })
}

struct Converter<'p, 'a> {
    pickle: &'p Pickle<'a>,
    storages: &'p Storages<'a>,
    /// The values that are being converted, outermost first.
    ancestors: Vec<Id>,
    bytes_left: usize,
}

impl<'a> Converter<'_, 'a> {
    fn spend(&mut self, bytes: usize) -> Result<()> {
        let Some(left) = self.bytes_left.checked_sub(bytes) else {
            bail!(kind: PastLimit, "the pickle repeats its values until they are over {GREATEST_SHARING} times its size")
        };
        self.bytes_left = left;
        Ok(())
    }

    fn data(&mut self, id: Id) -> Result<Data<'a>> {
        self.spend(BYTES_OF_A_VALUE)?;
        // An object that holds its owner is ordinary Python.
        if self.ancestors.contains(&id) {
            return Ok(Data::Other);
        }
        if self.ancestors.len() == DEEPEST_NESTING {
            bail!(kind: PastLimit, "the pickle nests deeper than the limit of {DEEPEST_NESTING}");
        }
        self.ancestors.push(id);
        let data = match &self.pickle.values[id] {
            Value::Number(number) => Data::Number(*number),
            Value::Text(_) | Value::Bytes(_) => {
                self.pickle.text(id).map_or(Data::Other, |text| Data::Text(text.into()))
            }
            Value::List(items) => Data::List(self.items(items)?),
            Value::Dict(entries) => self.dict(entries)?,
            Value::Object(object) => self.object(object)?.unwrap_or(Data::Other),
            Value::None | Value::Name(_) | Value::Reference(_) => Data::Other,
        };
        self.ancestors.pop();
        match &data {
            Data::Text(text) => self.spend(text.len())?,
            Data::Array(array) => self.spend(array.len())?,
            _ => {}
        }
        Ok(data)
    }

    fn items(&mut self, items: &[Id]) -> Result<Vec<Data<'a>>> {
        items.iter().map(|&item| self.data(item)).collect()
    }

    fn dict(&mut self, entries: &[Id]) -> Result<Data<'a>> {
        let mut dict = Vec::new();
        for entry in entries.chunks_exact(2) {
            let key = match self.data(entry[0])? {
                Data::Text(text) => text,
                other => other.number().map_or(String::new(), |key| number(key, 6)),
            };
            dict.push((key, self.data(entry[1])?));
        }
        Ok(Data::Dict(dict))
    }

    /// Protocols before the third write bytes as a call that encodes Latin-1.
    fn bytes(&mut self, id: Id) -> Result<Option<Bytes<'a>>> {
        let bytes = match &self.pickle.values[id] {
            Value::Bytes(bytes) => bytes.clone(),
            Value::Object(call) => {
                let text = self.pickle.list(call.arguments).first().and_then(|&text| self.pickle.text(text));
                Bytes::owned(text.unwrap_or_default().chars().map(|letter| letter as u8).collect())
            }
            _ => return Ok(None),
        };
        self.spend(bytes.len())?;
        Ok(Some(bytes))
    }

    /// Nothing for one that lacks what its class should have.
    fn object(&mut self, object: &Object<'a>) -> Result<Option<Data<'a>>> {
        let pickle = self.pickle;
        let state = object.state.map_or(&[][..], |state| pickle.list(state));
        match (pickle.text(object.class).unwrap_or_default(), pickle.list(object.arguments), state) {
            ("_reconstruct", _, &[.., shape, dtype, is_fortran, elements]) => {
                self.numpy_array(pickle.sizes(shape), dtype, pickle.size(is_fortran) == Some(1), elements)
            }
            ("_frombuffer", &[elements, dtype, shape, order, ..], _) => {
                self.numpy_array(pickle.sizes(shape), dtype, pickle.text(order) == Some("F"), elements)
            }
            ("scalar", &[dtype, element], _) => self.numpy_array(Some(Vec::new()), dtype, false, element),
            ("NumpyArrayWrapper", ..) if object.elements.is_some() => self.joblib_array(object),
            ("encode", &[text, _], _) | ("_rebuild_parameter", &[text, ..], _) => self.data(text).map(Some),
            ("_rebuild_tensor" | "_rebuild_tensor_v2", &[storage, offset, shape, strides, ..], _) => {
                let (Some((element, bytes)), Some(offset)) = (self.storage(storage)?, pickle.size(offset)) else {
                    return Ok(None);
                };
                let (Some(shape), Some(strides)) = (pickle.sizes(shape), pickle.sizes(strides)) else {
                    return Ok(None);
                };
                let bytes = bytes.from(offset.saturating_mul(element.bytes))?;
                Ok(Some(Data::Array(Array::strided(shape, strides, element, &bytes)?)))
            }
            (class, ..) => self.attributes(class, object),
        }
    }

    fn numpy_array(
        &mut self,
        shape: Option<Vec<usize>>,
        dtype: Id,
        is_fortran: bool,
        elements: Id,
    ) -> Result<Option<Data<'a>>> {
        let (Some(shape), Some(element)) = (shape, element_type(self.pickle, dtype)) else { return Ok(None) };
        if element.kind == Kind::Object {
            return Ok(Some(Data::of_items(&shape, self.items(self.pickle.list(elements))?)));
        }
        let Some(bytes) = self.bytes(elements)? else { return Ok(None) };
        Data::of_elements(shape, is_fortran, element, &bytes).map(Some)
    }

    fn joblib_array(&mut self, object: &Object<'a>) -> Result<Option<Data<'a>>> {
        let pickle = self.pickle;
        let attribute = |key: &str| pickle.attribute(object.state?, key);
        let element = attribute("dtype").and_then(|dtype| element_type(pickle, dtype));
        let shape = attribute("shape").and_then(|shape| pickle.sizes(shape));
        let (Some(element), Some(shape), Some(bytes)) = (element, shape, &object.elements) else { return Ok(None) };
        self.spend(bytes.len())?;
        let is_fortran = attribute("order").and_then(|order| pickle.text(order)) == Some("F");
        Data::of_elements(shape, is_fortran, element, bytes).map(Some)
    }

    /// A tensor's numbers are beside the pickle or, where Python's own `pickle` wrote it, in a small file inside.
    fn storage(&mut self, id: Id) -> Result<Option<(ElementType, Bytes<'a>)>> {
        match &self.pickle.values[id] {
            Value::Reference(reference) => {
                let found = torch::storage_named(self.pickle, *reference);
                Ok(found.and_then(|(element, key)| Some((element, self.storages.get(key)?.clone()))))
            }
            Value::Object(call) => {
                let Some(&inner) = self.pickle.list(call.arguments).first() else { return Ok(None) };
                let Some(inner) = self.bytes(inner)? else { return Ok(None) };
                torch::only_storage(&inner)
            }
            _ => Ok(None),
        }
    }

    /// A kind of dict or list gives its items, and any other object its attributes.
    fn attributes(&mut self, class: &str, object: &Object<'a>) -> Result<Option<Data<'a>>> {
        if !object.items.is_empty() {
            let data = if class.to_lowercase().contains("dict") {
                self.dict(&object.items)?
            } else {
                Data::List(self.items(&object.items)?)
            };
            return Ok(Some(data));
        }
        let Some(state) = object.state else { return Ok(None) };
        let attributes = self.data(state)?;
        // Protocols 0 and 1 make every object through one function, whose first argument is the class.
        let first_argument = self.pickle.list(object.arguments).first().and_then(|&first| self.pickle.text(first));
        let class = if class == "_reconstructor" { first_argument.unwrap_or_default() } else { class };
        Ok(match class {
            "Ch" => attributes.get("x").cloned(),
            "Select" => selection(&attributes).map(Data::Array),
            "csc_matrix" | "csr_matrix" => self.dense(&attributes, class == "csr_matrix")?.map(Data::Array),
            _ => Some(attributes),
        })
    }

    /// One of SciPy's compressed sparse matrices.
    fn dense(&mut self, matrix: &Data<'a>, is_by_rows: bool) -> Result<Option<Array<'a>>> {
        let part = |key: &str| matrix.array_at(&[key]).map_or(Vec::new(), |array| array.values());
        let &[rows, columns] = &part("_shape")[..] else { return Ok(None) };
        let shape = vec![rows as usize, columns as usize];
        self.spend(size_of::<f32>() * element_count(&shape)?)?;
        let mut values = vec![0.0; shape[0] * shape[1]];
        let starts = part("indptr");
        let mut line = 0;
        for (entry, (index, value)) in part("indices").into_iter().zip(part("data")).enumerate() {
            while starts.get(line + 1).is_some_and(|&end| end as usize <= entry) {
                line += 1;
            }
            let (row, column) = if is_by_rows { (line, index as usize) } else { (index as usize, line) };
            if row >= shape[0] || column >= shape[1] {
                return Ok(None);
            }
            values[row * shape[1] + column] += value;
        }
        Array::of_values(shape, &values).map(Some)
    }
}

/// chumpy's choice of some elements of another array.
fn selection<'a>(attributes: &Data<'a>) -> Option<Array<'a>> {
    let part = |key: &str| Some(attributes.array_at(&[key])?.values());
    let all = part("a")?;
    let chosen: Vec<f32> =
        part("idxs")?.iter().map(|&index| all.get(index as usize).copied()).collect::<Option<_>>()?;
    Array::of_values(part("preferred_shape")?.iter().map(|&side| side as usize).collect(), &chosen).ok()
}
