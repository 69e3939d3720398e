//! Typed access to glTF's JSON, with errors that give the path to the fault.

use serde_json::Value;

use crate::{Error, Result};

#[derive(Clone)]
pub struct Json<'a> {
    value: &'a Value,
    path: String,
}

impl<'a> Json<'a> {
    pub fn root(value: &'a Value) -> Self {
        Self { value, path: String::new() }
    }

    pub fn error(&self, message: impl std::fmt::Display) -> Error {
        Error::new(format!("{}: {message}", self.path.trim_start_matches('.')))
    }

    /// The entry at a path of keys, such as `extensions/KHR_texture_transform`.
    pub fn get(&self, keys: &str) -> Option<Self> {
        let value =
            keys.split('/').try_fold(self.value, |value, key| value.get(key)).filter(|value| !value.is_null())?;
        Some(Self { value, path: format!("{}.{}", self.path, keys.replace('/', ".")) })
    }

    pub fn need(&self, key: &str) -> Result<Self> {
        self.get(key).ok_or_else(|| self.error(format!("`{key}` is missing")))
    }

    /// The items of the list `key`, or none.
    pub fn list(&self, key: &str) -> Vec<Self> {
        let Some(list) = self.get(key) else { return Vec::new() };
        let items = list.value.as_array().into_iter().flatten().enumerate();
        items.map(|(index, value)| Self { value, path: format!("{}[{index}]", list.path) }).collect()
    }

    /// An item of this list.
    pub fn item(&self, index: usize) -> Option<Self> {
        Some(Self { value: self.value.get(index)?, path: format!("{}[{index}]", self.path) })
    }

    /// The names and values of the object `key`, or none.
    pub fn entries(&self, key: &str) -> Vec<(&'a str, Self)> {
        let Some(object) = self.get(key) else { return Vec::new() };
        let entries = object.value.as_object().into_iter().flatten();
        entries.map(|(name, value)| (&**name, Self { value, path: format!("{}.{name}", object.path) })).collect()
    }

    pub fn keys(&self) -> impl Iterator<Item = &'a str> {
        self.value.as_object().into_iter().flatten().map(|(key, _)| &**key)
    }

    /// The item of the top-level list `key` that `reference` gives the index of.
    pub fn follow(&self, key: &str, reference: &Self) -> Result<Self> {
        let index = reference.index()?;
        let value = self.value[key].get(index).ok_or_else(|| reference.error(format!("there is no {key}[{index}]")))?;
        Ok(Self { value, path: format!("{key}[{index}]") })
    }

    pub fn text(&self, key: &str) -> Option<&'a str> {
        self.value.get(key)?.as_str()
    }

    pub fn as_text(&self) -> &'a str {
        self.value.as_str().unwrap_or_default()
    }

    /// The `name` of each of `items`. One with none is called `NOUN3`, by its index.
    pub fn names_of(items: &[Self], noun: &str) -> Vec<String> {
        let mut names = Vec::with_capacity(items.len());
        for (index, item) in items.iter().enumerate() {
            names.push(match item.text("name") {
                None | Some("") => format!("{noun}{index}"),
                Some(name) => name.to_owned(),
            });
        }
        names
    }

    pub fn flag(&self, key: &str) -> bool {
        self.value[key] == true
    }

    pub fn index(&self) -> Result<usize> {
        match self.value.as_f64() {
            Some(number) if number.fract() == 0.0 && (0.0..=f64::from(u32::MAX)).contains(&number) => {
                Ok(number as usize)
            }
            _ => Err(self.error("expected a whole number from 0 up")),
        }
    }

    pub fn index_or(&self, key: &str, usual: usize) -> Result<usize> {
        self.get(key).map_or(Ok(usual), |entry| entry.index())
    }

    pub fn number(&self) -> Result<f64> {
        self.value.as_f64().ok_or_else(|| self.error("expected a number"))
    }

    pub fn number_or(&self, key: &str, usual: f64) -> Result<f64> {
        self.get(key).map_or(Ok(usual), |entry| entry.number())
    }

    pub fn numbers_or<const N: usize>(&self, key: &str, usual: [f64; N]) -> Result<[f64; N]> {
        let Some(entry) = self.get(key) else { return Ok(usual) };
        let numbers: Option<Vec<f64>> =
            entry.value.as_array().and_then(|items| items.iter().map(Value::as_f64).collect());
        numbers.and_then(|numbers| numbers.try_into().ok()).ok_or_else(|| entry.error(format!("expected {N} numbers")))
    }
}
