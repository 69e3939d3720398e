//! An array of numbers, which stays as bytes until its values are wanted.

use std::borrow::Cow;
use std::ops::{Deref, Range};
use std::rc::Rc;

use half::{bf16, f16};

use crate::error::bail;
use crate::words::clipped;
use crate::{Error, Result, limits};

const MOST_DIMENSIONS: usize = 32;
/// A tensor may show its storage's numbers many times over, up to this many numbers in all.
const MOST_REPEATED_NUMBERS: usize = 1 << 22;

/// A part of a file, or of something unpacked from it. Clones share the memory.
#[derive(Clone)]
pub struct Bytes<'a> {
    whole: Rc<Cow<'a, [u8]>>,
    range: Range<usize>,
}

impl<'a> Bytes<'a> {
    pub fn borrowed(bytes: &'a [u8]) -> Self {
        Self { range: 0..bytes.len(), whole: Rc::new(bytes.into()) }
    }

    pub fn owned(bytes: Vec<u8>) -> Self {
        Self { range: 0..bytes.len(), whole: Rc::new(bytes.into()) }
    }

    pub fn part(&self, start: usize, length: usize) -> Result<Self> {
        if start.checked_add(length).is_none_or(|end| end > self.len()) {
            bail!("it is cut short: {length} bytes are needed where {} are left", self.len().saturating_sub(start));
        }
        let start = self.range.start + start;
        Ok(Self { whole: self.whole.clone(), range: start..start + length })
    }

    pub fn from(&self, start: usize) -> Result<Self> {
        self.part(start, self.len().saturating_sub(start))
    }
}

impl Deref for Bytes<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.whole[self.range.clone()]
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Float,
    BrainFloat,
    Signed,
    Unsigned,
    /// In UTF-32.
    Text,
    Bytes,
    Object,
    /// A date, a record or a complex number.
    Other,
}

/// NumPy's dtype.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ElementType {
    pub kind: Kind,
    pub bytes: usize,
    pub is_big_endian: bool,
}

impl ElementType {
    pub const fn little(kind: Kind, bytes: usize) -> Self {
        Self { kind, bytes, is_big_endian: false }
    }

    /// Reads a code such as `<f4`.
    pub fn parse(code: &str) -> Self {
        let mut letters = code.trim_start_matches(['<', '>', '|', '=']).chars();
        let letter = letters.next();
        let size = letters.as_str().split('[').next().unwrap_or_default().parse::<u32>().unwrap_or(0) as usize;
        let (kind, bytes) = match (letter, size) {
            (Some('f'), 2 | 4 | 8) => (Kind::Float, size),
            (Some('i'), 1 | 2 | 4 | 8) => (Kind::Signed, size),
            (Some('u' | 'b'), 1 | 2 | 4 | 8) => (Kind::Unsigned, size),
            (Some('U'), _) => (Kind::Text, size.saturating_mul(4)),
            (Some('S'), _) => (Kind::Bytes, size),
            (Some('O'), _) => (Kind::Object, 0),
            _ => (Kind::Other, size),
        };
        Self { kind, bytes, is_big_endian: code.starts_with('>') }
    }

    fn bits(self, bytes: &[u8]) -> u64 {
        let push = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        if self.is_big_endian { bytes.iter().fold(0, push) } else { bytes.iter().rev().fold(0, push) }
    }

    pub fn number(self, bytes: &[u8]) -> f64 {
        let bits = self.bits(bytes);
        let spare_bits = 64 - 8 * self.bytes;
        match (self.kind, self.bytes) {
            (Kind::Float, 2) => f16::from_bits(bits as u16).into(),
            (Kind::Float, 4) => f32::from_bits(bits as u32).into(),
            (Kind::Float, _) => f64::from_bits(bits),
            (Kind::BrainFloat, _) => bf16::from_bits(bits as u16).into(),
            (Kind::Signed, _) => ((bits << spare_bits) as i64 >> spare_bits) as f64,
            _ => bits as f64,
        }
    }

    pub fn text(self, bytes: &[u8]) -> String {
        let text: String = if self.kind == Kind::Text {
            bytes.chunks_exact(4).filter_map(|letter| char::from_u32(self.bits(letter) as u32)).collect()
        } else {
            String::from_utf8_lossy(bytes).into()
        };
        text.trim_end_matches('\0').to_owned()
    }
}

/// Every element is known to lie inside its bytes.
#[derive(Clone)]
pub struct Array<'a> {
    shape: Vec<usize>,
    /// In elements.
    strides: Vec<usize>,
    element: ElementType,
    bytes: Bytes<'a>,
}

/// The number of elements, if that is within the limit.
pub fn element_count(shape: &[usize]) -> Result<usize> {
    // An empty axis counts as one here, so that no other can be absurdly long.
    let count = shape.iter().try_fold(1_usize, |count, &side| count.checked_mul(side.max(1)));
    if shape.len() > MOST_DIMENSIONS || count.is_none_or(|count| count > limits::MAX_ARRAY_NUMBERS) {
        let shape = clipped(&shape_text(shape));
        bail!(kind: PastLimit, "an array of shape {shape} is past the limit of {}, or of 32 axes", limits::ARRAY_LIMIT_IN_WORDS);
    }
    Ok(shape.iter().product())
}

/// As Python prints it.
pub fn shape_text(shape: &[usize]) -> String {
    let sides: Vec<String> = shape.iter().map(usize::to_string).collect();
    format!("({}{})", sides.join(", "), if shape.len() == 1 { "," } else { "" })
}

impl<'a> Array<'a> {
    /// With no gaps between the elements. In Fortran's order the first axis varies fastest, and in C's the last.
    pub fn packed(shape: Vec<usize>, is_fortran: bool, element: ElementType, bytes: &Bytes<'a>) -> Result<Self> {
        element_count(&shape)?;
        let stride_of = |axis: usize| if is_fortran { &shape[..axis] } else { &shape[axis + 1..] }.iter().product();
        let strides = (0..shape.len()).map(stride_of).collect();
        Self::strided(shape, strides, element, bytes)
    }

    pub fn strided(shape: Vec<usize>, strides: Vec<usize>, element: ElementType, bytes: &Bytes<'a>) -> Result<Self> {
        let count = element_count(&shape)?;
        if strides.len() != shape.len() {
            bail!("a tensor's strides do not suit its shape");
        }
        let mut span = count.min(1);
        for (&side, &stride) in shape.iter().zip(&strides).filter(|_| count > 0) {
            span = span.saturating_add((side - 1).saturating_mul(stride));
        }
        if count > span.max(MOST_REPEATED_NUMBERS) {
            bail!(kind: PastLimit, "a tensor of shape {} repeats only {span} numbers", shape_text(&shape));
        }
        let in_array =
            |error: Error| Error::new(format!("an array of shape {}: {}", shape_text(&shape), error.message));
        let bytes = bytes.part(0, span.saturating_mul(element.bytes)).map_err(in_array)?;
        Ok(Self { shape, strides, element, bytes })
    }

    /// `values` are in C's order.
    pub fn of_values(shape: Vec<usize>, values: &[f32]) -> Result<Self> {
        let bytes = Bytes::owned(values.iter().flat_map(|value| value.to_le_bytes()).collect());
        Self::packed(shape, false, ElementType::little(Kind::Float, 4), &bytes)
    }

    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    pub fn shape_text(&self) -> String {
        shape_text(&self.shape)
    }

    pub fn len(&self) -> usize {
        self.shape.iter().product()
    }

    /// True for bytes and truth values, as in pictures and masks.
    pub fn is_of_bytes(&self) -> bool {
        self.element.bytes == 1
    }

    /// NumPy's `a[index]`.
    pub fn row(&self, index: usize) -> Self {
        let start = if self.len() == 0 { 0 } else { index * self.strides[0] * self.element.bytes };
        let bytes = self.bytes.from(start).expect("every element lies inside the bytes");
        Self { shape: self.shape[1..].to_vec(), strides: self.strides[1..].to_vec(), element: self.element, bytes }
    }

    /// NumPy's `transpose`.
    pub fn with_axes(&self, axes: &[usize]) -> Self {
        let in_order = |sides: &[usize]| axes.iter().map(|&axis| sides[axis]).collect();
        Self { shape: in_order(&self.shape), strides: in_order(&self.strides), ..self.clone() }
    }

    /// At most the first `length` of one axis.
    pub fn truncated(&self, axis: usize, length: usize) -> Self {
        let mut array = self.clone();
        array.shape[axis] = array.shape[axis].min(length);
        array
    }

    pub fn first(&self) -> Option<f64> {
        if self.len() == 0 { None } else { Some(self.element.number(&self.bytes[..self.element.bytes])) }
    }

    /// In C's order.
    pub fn values(&self) -> Vec<f32> {
        let (size, bytes) = (self.element.bytes, &*self.bytes);
        let mut values = Vec::with_capacity(self.len());
        let mut index = vec![0; self.shape.len()];
        let mut place = 0;
        for _ in 0..self.len() {
            values.push(self.element.number(&bytes[place * size..][..size]) as f32);
            for axis in (0..index.len()).rev() {
                if index[axis] + 1 < self.shape[axis] {
                    index[axis] += 1;
                    place += self.strides[axis];
                    break;
                }
                place -= index[axis] * self.strides[axis];
                index[axis] = 0;
            }
        }
        values
    }
}
