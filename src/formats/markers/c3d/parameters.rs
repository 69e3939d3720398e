//! C3D's three ways to write a number, and its block of named parameters.

use std::collections::HashMap;

use crate::Result;
use crate::error::bail;
use crate::formats::text;

/// A C3D file is made of these, counted from 1.
pub const BLOCK_BYTES: usize = 512;

#[derive(Clone, Copy, PartialEq)]
pub enum Processor {
    Intel,
    Dec,
    Mips,
}

impl Processor {
    /// From the first two bytes.
    pub fn word(self, bytes: &[u8]) -> u16 {
        let pair = [bytes[0], bytes[1]];
        if self == Self::Mips { u16::from_be_bytes(pair) } else { u16::from_le_bytes(pair) }
    }

    /// From the first four bytes.
    pub fn float(self, bytes: &[u8]) -> f32 {
        let [a, b, c, d] = [bytes[0], bytes[1], bytes[2], bytes[3]];
        match self {
            Self::Intel => f32::from_le_bytes([a, b, c, d]),
            Self::Mips => f32::from_be_bytes([a, b, c, d]),
            // Its halves are swapped, and its exponent counts from two further on.
            Self::Dec => f32::from_le_bytes([c, d, a, b]) / 4.0,
        }
    }
}

struct Parameter<'a> {
    /// The bytes of one element, or −1 for letters.
    kind: i8,
    dimensions: &'a [u8],
    data: &'a [u8],
}

pub struct Parameters<'a> {
    pub processor: Processor,
    groups: HashMap<String, i8>,
    by_group_and_name: HashMap<(i8, String), Parameter<'a>>,
}

impl<'a> Parameters<'a> {
    /// Real files end the list in all manner of ways, so it stops at the first entry that makes no sense.
    pub fn read(file: &'a [u8], data_start: impl Fn(Processor) -> usize) -> Result<Self> {
        let start = (usize::from(file[0]).max(1) - 1) * BLOCK_BYTES;
        let processor = match file.get(start + 3) {
            Some(84) => Processor::Intel,
            Some(85) => Processor::Dec,
            Some(86) => Processor::Mips,
            Some(other) => bail!("the processor type is {other}, where 84 is Intel, 85 is DEC and 86 is MIPS"),
            None => bail!("the file is cut short before its parameters"),
        };
        let end = Some(data_start(processor)).filter(|&end| end > start).unwrap_or(file.len()).min(file.len());
        let mut parameters = Self { processor, groups: HashMap::new(), by_group_and_name: HashMap::new() };
        let mut rest = file.get(start + 4..end);
        while let Some(entry) = rest {
            rest = parameters.read_entry(entry);
        }
        Ok(parameters)
    }

    /// Returns all that follows it.
    fn read_entry(&mut self, entry: &'a [u8]) -> Option<&'a [u8]> {
        let (&[name_length, id], rest) = entry.split_first_chunk()?;
        // A locked entry has a negative length.
        let (name, rest) =
            rest.split_at_checked((name_length as i8).unsigned_abs().into()).filter(|(name, _)| !name.is_empty())?;
        let (name, id) = (String::from_utf8_lossy(name).to_uppercase(), id as i8);
        let (offset, body) = rest.split_at_checked(2)?;
        if id < 0 {
            self.groups.entry(name).or_insert(id.saturating_neg());
        } else {
            let (&[kind, rank], body) = body.split_first_chunk()?;
            let (dimensions, body) = body.split_at_checked(rank.into())?;
            let element_bytes = usize::from((kind as i8).unsigned_abs());
            let bytes = dimensions.iter().try_fold(element_bytes, |bytes, &side| bytes.checked_mul(side.into()))?;
            self.by_group_and_name.entry((id, name)).or_insert(Parameter {
                kind: kind as i8,
                dimensions,
                data: body.get(..bytes)?,
            });
        }
        match self.processor.word(offset) {
            0 => None,
            offset => rest.get(offset.into()..),
        }
    }

    fn get(&self, group: &str, name: &str) -> Option<&Parameter<'a>> {
        self.by_group_and_name.get(&(*self.groups.get(group)?, name.to_owned()))
    }

    /// Whole numbers are unsigned, since all that are needed here count something.
    pub fn numbers(&self, group: &str, name: &str) -> Vec<f64> {
        let Some(Parameter { kind, data, .. }) = self.get(group, name) else { return Vec::new() };
        match kind {
            1 => data.iter().map(|&byte| byte.into()).collect(),
            2 => data.chunks_exact(2).map(|bytes| self.processor.word(bytes).into()).collect(),
            4 => data.chunks_exact(4).map(|bytes| self.processor.float(bytes).into()).collect(),
            _ => Vec::new(),
        }
    }

    pub fn number(&self, group: &str, name: &str) -> Option<f64> {
        self.numbers(group, name).first().copied()
    }

    /// A list holds at most 255, and goes on in `NAME2`, `NAME3` and so on.
    pub fn texts(&self, group: &str, name: &str) -> Vec<String> {
        let further = (2..).map_while(|part| self.get(group, &format!("{name}{part}")));
        let mut texts = Vec::new();
        for Parameter { dimensions, data, .. } in
            self.get(group, name).into_iter().chain(further).filter(|own| own.kind == -1)
        {
            let length = dimensions.first().map_or(1, |&length| usize::from(length).max(1));
            for padded in data.chunks_exact(length) {
                texts.push(text::decode(padded).0.trim_matches([' ', '\0']).to_owned());
            }
        }
        texts
    }

    pub fn text(&self, group: &str, name: &str) -> String {
        self.texts(group, name).into_iter().next().unwrap_or_default()
    }
}
