//! Typed access to a TOML document, with errors that give the line.

use std::borrow::Cow;

use glam::DVec3;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::{Error, Result, words};

pub struct Source<'a>(Cow<'a, str>);

impl<'a> Source<'a> {
    /// TOML itself allows only LF and CRLF. Each other CR becomes an LF, so offsets stay as they were.
    pub fn new(text: &'a str) -> Self {
        if text.matches('\r').count() == text.matches("\r\n").count() {
            return Self(text.into());
        }
        Self(text.replace("\r\n", " \n").replace('\r', "\n").into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn parse(&self) -> Result<Spanned<DeValue<'_>>> {
        let table = DeTable::parse(&self.0).map_err(|error| {
            Error::at(&self.0, error.span().map_or(0, |span| span.start), explained(error.message()))
        })?;
        Ok(Spanned::new(0..0, DeValue::Table(table.into_inner())))
    }

    /// The whole document, once its version is known to be one that this release reads.
    pub fn root<'d>(&'d self, document: &'d Spanned<DeValue<'d>>) -> Result<Field<'d>> {
        let root = Field { text: &self.0, key: "the file", key_offset: 0, value: document };
        match root.get("version") {
            Some(version) if version.number()? != 1.0 => {
                Err(version.error("this release reads only `version = 1`; the file may be from a newer skelview"))
            }
            _ => Ok(root),
        }
    }
}

fn explained(cause: &str) -> String {
    let hint = if cause.contains("must be quoted") { "; or a comma is missing between two numbers" } else { "" };
    format!("{cause}{hint}")
}

/// A value, with its key and its place in the text.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    text: &'a str,
    pub key: &'a str,
    key_offset: usize,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Field<'a> {
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::at(self.text, self.value.span().start, message)
    }

    pub fn key_error(&self, message: impl Into<String>) -> Error {
        Error::at(self.text, self.key_offset, message)
    }

    pub fn expected(&self, what: &str) -> Error {
        self.error(format!("`{}` must be {what}", words::clipped(self.key)))
    }

    pub fn is_table(&self) -> bool {
        self.value.get_ref().is_table()
    }

    pub fn is_list(&self) -> bool {
        self.value.get_ref().is_array()
    }

    pub fn is_text(&self) -> bool {
        self.value.get_ref().is_str()
    }

    fn child(&self, key: &'a Spanned<Cow<'a, str>>, value: &'a Spanned<DeValue<'a>>) -> Self {
        Self { text: self.text, key: key.get_ref(), key_offset: key.span().start, value }
    }

    pub fn entries(self) -> Result<impl Iterator<Item = Self>> {
        let table = self.value.get_ref().as_table().ok_or_else(|| self.expected("a table: { key = value }"))?;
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
        let (key, value) = self.value.get_ref().as_table()?.get_key_value(key)?;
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
        let hint =
            || format!("a list{}", if self.is_table() { ": put [ ] around it, or write [[ ]] for [ ]" } else { "" });
        let array = self.value.get_ref().as_array().ok_or_else(|| self.expected(&hint()))?;
        Ok(array.iter().map(|value| Self { value, ..*self }).collect())
    }

    /// The items of the list `key`, or none if it is absent.
    pub fn list(&self, key: &str) -> Result<Vec<Self>> {
        Ok(self.optional(key, Self::items)?.unwrap_or_default())
    }

    pub fn text(&self) -> Result<&'a str> {
        self.value.get_ref().as_str().ok_or_else(|| self.expected("text in quotes"))
    }

    pub fn name(&self) -> Result<&'a str> {
        Some(self.text()?).filter(|name| !name.trim().is_empty()).ok_or_else(|| self.expected("a name, not empty"))
    }

    pub fn number(&self) -> Result<f64> {
        let number = match self.value.get_ref() {
            DeValue::Integer(whole) => i128::from_str_radix(whole.as_str(), whole.radix()).ok().map(|n| n as f64),
            DeValue::Float(float) => float.as_str().parse().ok(),
            _ => return Err(self.expected("a number")),
        };
        number.filter(|number: &f64| number.is_finite()).ok_or_else(|| self.expected("a finite number"))
    }

    pub fn positive(&self) -> Result<f64> {
        Some(self.number()?).filter(|&number| number > 0.0).ok_or_else(|| self.expected("above 0"))
    }

    /// A list of exactly `N` numbers, whose `form` is shown if it is anything else.
    pub fn numbers<const N: usize>(&self, form: &str) -> Result<[f64; N]> {
        let items = self.items().ok().filter(|items| items.len() == N).ok_or_else(|| self.expected(form))?;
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
