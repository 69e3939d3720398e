//! What a Python file holds, with its classes and its code left behind.

use super::array::{Array, Bytes, ElementType, Kind, element_count};
use crate::Result;
use crate::error::bail;

/// Longer arrays of text are no names or captions.
const MOST_TEXTS: usize = 1_000_000;

#[derive(Clone)]
pub enum Data<'a> {
    Number(f64),
    Text(String),
    /// Of numbers.
    Array(Array<'a>),
    List(Vec<Data<'a>>),
    /// In the file's order. Numbers as keys are written out.
    Dict(Vec<(String, Data<'a>)>),
    /// `None`, or anything that holds no numbers that can be read.
    Other,
}

impl<'a> Data<'a> {
    /// A NumPy array of anything but objects.
    pub(super) fn of_elements(
        shape: Vec<usize>,
        is_fortran: bool,
        element: ElementType,
        bytes: &Bytes<'a>,
    ) -> Result<Self> {
        match element.kind {
            Kind::Object | Kind::Other => Ok(Self::Other),
            Kind::Text | Kind::Bytes => {
                let count = element_count(&shape)?;
                if count > MOST_TEXTS || element.bytes == 0 {
                    return Ok(Self::Other);
                }
                let bytes = bytes.part(0, count.saturating_mul(element.bytes))?;
                let texts = bytes.chunks_exact(element.bytes).map(|text| Self::Text(element.text(text)));
                Ok(Self::of_items(&shape, texts.collect()))
            }
            _ => Ok(Self::Array(Array::packed(shape, is_fortran, element, bytes)?)),
        }
    }

    /// An array with no axes is its one item.
    pub(super) fn of_items(shape: &[usize], mut items: Vec<Self>) -> Self {
        if shape.is_empty() { items.pop().unwrap_or(Self::Other) } else { Self::List(items) }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        let Self::Dict(entries) = self else { return None };
        entries.iter().find(|(own, _)| own == key).map(|(_, value)| value)
    }

    /// The first of `keys` that holds an array.
    pub fn array_at(&self, keys: &[&str]) -> Option<Array<'a>> {
        keys.iter().find_map(|key| self.get(key)?.array())
    }

    /// A number, or an array or a list of just one.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Array(array) if array.len() == 1 => array.first(),
            Self::List(items) if items.len() == 1 => items[0].number(),
            _ => None,
        }
    }

    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::List(items) if items.len() == 1 => items[0].text(),
            _ => None,
        }
    }

    /// A list of texts, or one alone. It is empty for anything else.
    pub fn texts(&self) -> Vec<String> {
        let items = if let Self::List(items) = self { items } else { std::slice::from_ref(self) };
        items.iter().map(|item| item.text().map(String::from)).collect::<Option<_>>().unwrap_or_default()
    }

    /// An array, or lists of numbers or of arrays that stack into one. A `None` among arrays is a row of NaN.
    pub fn array(&self) -> Option<Array<'a>> {
        if let Self::Array(array) = self {
            return Some(array.clone());
        }
        let shape = self.stacked_shape()?;
        element_count(&shape).ok()?;
        let mut values = Vec::new();
        self.stack(&shape, &mut values).ok()?;
        Array::of_values(shape, &values).ok()
    }

    fn stacked_shape(&self) -> Option<Vec<usize>> {
        match self {
            Self::Number(_) => Some(Vec::new()),
            Self::Array(array) => Some(array.shape().to_vec()),
            Self::List(items) => {
                let first = items.iter().find(|item| !matches!(item, Self::Other))?;
                Some([vec![items.len()], first.stacked_shape()?].concat())
            }
            _ => None,
        }
    }

    fn stack(&self, shape: &[usize], values: &mut Vec<f32>) -> Result<()> {
        /// More than any one frame has.
        const LARGEST_GAP: usize = 4000;
        let count: usize = shape.iter().product();
        match self {
            Self::Number(number) if shape.is_empty() => values.push(*number as f32),
            Self::Array(array) if array.shape() == shape => values.extend(array.values()),
            Self::List(items) if shape.first() == Some(&items.len()) => {
                for item in items {
                    item.stack(&shape[1..], values)?;
                }
            }
            Self::Other if count <= LARGEST_GAP => values.resize(values.len() + count, f32::NAN),
            _ => bail!("the items differ in shape"),
        }
        Ok(())
    }
}
