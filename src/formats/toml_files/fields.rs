//! Typed access to a TOML document, with errors that give the line.

use std::borrow::Cow;

use glam::DVec3;
use toml_spanner::{Arena, Item, Key, Value};

use crate::error::bail;
use crate::limits::MAX_TOML_BYTES;
use crate::{Error, Result, words};

/// The text, and the memory that its parsed values live in.
pub struct TomlText<'a> {
    text: Cow<'a, str>,
    arena: Arena,
}

impl<'a> TomlText<'a> {
    /// TOML itself allows only LF and CRLF. Each other CR becomes an LF, so offsets stay as they were.
    pub fn new(text: &'a str) -> Self {
        if text.matches('\r').count() == text.matches("\r\n").count() {
            return Self { text: text.into(), arena: Arena::new() };
        }
        Self { text: text.replace("\r\n", " \n").replace('\r', "\n").into(), arena: Arena::new() }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn parse(&self) -> Result<Item<'_>> {
        if self.text.len() >= MAX_TOML_BYTES {
            bail!(kind: PastLimit, "the file is past the limit of 256 MiB for a rig, pose or clip file");
        }
        let document = toml_spanner::parse(&self.text, &self.arena)
            .map_err(|error| Error::at(&self.text, error.span().start as usize, error.message(&self.text)))?;
        Ok(document.into_item())
    }

    /// The whole document, once its version is known to be one that this release reads.
    pub fn root<'d>(&'d self, document: &'d Item<'d>) -> Result<Field<'d>> {
        let root = Field { text: &self.text, key: "the file", key_offset: 0, value: document };
        match root.get("version") {
            Some(version) if version.number()? != 1.0 => {
                Err(version.error("this release reads only `version = 1`; the file may be from a newer skelview"))
            }
            _ => Ok(root),
        }
    }
}

/// A value, with its key and its place in the text.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    text: &'a str,
    pub key: &'a str,
    key_offset: usize,
    value: &'a Item<'a>,
}

impl<'a> Field<'a> {
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::at(self.text, self.value.span().start as usize, message)
    }

    pub fn key_error(&self, message: impl Into<String>) -> Error {
        Error::at(self.text, self.key_offset, message)
    }

    pub fn expected(&self, what: &str) -> Error {
        self.error(format!("`{}` must be {what}", words::clipped(self.key)))
    }

    pub fn is_table(&self) -> bool {
        self.value.as_table().is_some()
    }

    pub fn is_list(&self) -> bool {
        self.value.as_array().is_some()
    }

    pub fn is_text(&self) -> bool {
        self.value.as_str().is_some()
    }

    fn child(&self, key: &Key<'a>, value: &'a Item<'a>) -> Self {
        Self { text: self.text, key: key.name, key_offset: key.span.start as usize, value }
    }

    pub fn entries(self) -> Result<impl Iterator<Item = Self>> {
        let table = self.value.as_table().ok_or_else(|| self.expected("a table: { key = value }"))?;
        Ok(table.iter().map(move |(key, value)| self.child(key, value)))
    }

    /// Checks that this is a table with no keys but these.
    pub fn only(self, keys: &[&str]) -> Result<Self> {
        match self.entries()?.find(|entry| !keys.contains(&entry.key)) {
            Some(entry) => Err(entry.key_error(words::unknown("key", entry.key, keys.iter().copied()))),
            None => Ok(self),
        }
    }

    /// The one entry of this table whose key is among `kinds`.
    pub fn kind(self, noun: &str, kinds: &[&str], other_keys: &[&str]) -> Result<Self> {
        let mut found = self.only(&[kinds, other_keys].concat())?.entries()?.filter(|entry| kinds.contains(&entry.key));
        match (found.next(), found.next()) {
            (Some(kind), None) => Ok(kind),
            (Some(a), Some(b)) => Err(b.key_error(format!("one {noun} cannot be both `{}` and `{}`", a.key, b.key))),
            (None, _) => Err(self.error(format!("a {noun} needs one of {}", words::list(kinds)))),
        }
    }

    pub fn get(&self, key: &str) -> Option<Self> {
        let (key, value) = self.value.as_table()?.get_key_value(key)?;
        Some(self.child(key, value))
    }

    pub fn need(&self, key: &str) -> Result<Self> {
        self.get(key).ok_or_else(|| self.error(format!("`{key}` is missing")))
    }

    /// Reads the entry `key`, if there is one.
    pub fn optional<T>(&self, key: &str, read: impl FnOnce(&Self) -> Result<T>) -> Result<Option<T>> {
        self.get(key).as_ref().map(read).transpose()
    }

    pub fn items(&self) -> Result<Vec<Self>> {
        match self.value.as_array() {
            Some(array) => Ok(array.iter().map(|value| Self { value, ..*self }).collect()),
            None if self.is_table() => Err(self.expected("a list: put [ ] around it, or write [[ ]] for [ ]")),
            None => Err(self.expected("a list")),
        }
    }

    /// The items of the list `key`, or none if it is absent.
    pub fn list(&self, key: &str) -> Result<Vec<Self>> {
        Ok(self.optional(key, Self::items)?.unwrap_or_default())
    }

    pub fn text(&self) -> Result<&'a str> {
        self.value.as_str().ok_or_else(|| self.expected("text in quotes"))
    }

    pub fn name(&self) -> Result<&'a str> {
        let name = self.text()?;
        if name.trim().is_empty() { Err(self.expected("a name, not empty")) } else { Ok(name) }
    }

    pub fn number(&self) -> Result<f64> {
        let number = match self.value.value() {
            Value::Integer(whole) => whole.as_f64(),
            Value::Float(&float) => float,
            _ => return Err(self.expected("a number")),
        };
        if number.is_finite() { Ok(number) } else { Err(self.expected("a finite number")) }
    }

    pub fn positive(&self) -> Result<f64> {
        let number = self.number()?;
        if number > 0.0 { Ok(number) } else { Err(self.expected("above 0")) }
    }

    /// A number that will be multiplied by others. Within the range of 32 bits, a few such products stay finite in 64.
    pub fn moderate(&self) -> Result<f64> {
        let number = self.number()?;
        if is_moderate(number) { Ok(number) } else { Err(self.expected("within the range of a 32-bit number")) }
    }

    /// A list of exactly `N` numbers, whose `form` is shown if it is anything else.
    pub fn numbers<const N: usize>(&self, form: &str) -> Result<[f64; N]> {
        let items = match self.items() {
            Ok(items) if items.len() == N => items,
            _ => return Err(self.expected(form)),
        };
        let mut numbers = [0.0; N];
        for (number, item) in numbers.iter_mut().zip(items) {
            *number = item.number()?;
        }
        Ok(numbers)
    }

    pub fn vector(&self) -> Result<DVec3> {
        self.numbers("three numbers: [x, y, z]").map(DVec3::from)
    }

    /// One number for all three axes, or one for each.
    pub fn number_or_vector(&self) -> Result<DVec3> {
        if self.is_list() { self.vector() } else { self.number().map(DVec3::splat) }
    }
}

pub fn is_moderate(number: f64) -> bool {
    number.abs() <= f64::from(f32::MAX)
}
