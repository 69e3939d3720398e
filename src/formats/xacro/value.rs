//! Python's values, as far as xacro uses them.

use std::collections::HashMap;
use std::fmt;
use std::rc::Rc;

use crate::Result;
use crate::error::bail;
use crate::words::clipped;

/// Of lists and dictionaries within one another. Printing, comparing and dropping a value recurse that deep.
pub const MAX_VALUE_DEPTH: usize = 64;
/// What a number, or the brackets of a list, count for in a value's size.
const SMALL_VALUE_BYTES: usize = 32;
/// Longer keys are not written out to find repeats. Looking one up still finds its last value.
const LONGEST_MERGED_KEY_BYTES: usize = 1000;

#[derive(Debug, Clone)]
pub enum Value {
    None,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Rc<str>),
    List(Rc<[Value]>, Extent),
    Dict(Rc<[(Value, Value)]>, Extent),
    Namespace(usize),
}

/// How large a list or a dictionary is. It is stored, since members may be shared many times over.
#[derive(Debug, Clone, Copy)]
pub struct Extent {
    bytes: usize,
    depth: usize,
}

impl Extent {
    fn around<'a>(members: impl Iterator<Item = &'a Value>) -> Self {
        let mut extent = Self { bytes: SMALL_VALUE_BYTES, depth: 1 };
        for member in members {
            extent.bytes = extent.bytes.saturating_add(member.size());
            extent.depth = extent.depth.max(1 + member.depth());
        }
        extent
    }
}

impl Value {
    pub fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    pub fn list(items: Vec<Self>) -> Self {
        let extent = Extent::around(items.iter());
        Self::List(items.into(), extent)
    }

    /// A key that comes twice keeps its first place and takes its last value.
    pub fn dict(given: Vec<(Self, Self)>) -> Self {
        let mut positions = HashMap::new();
        let mut entries: Vec<(Self, Self)> = Vec::new();
        for (key, value) in given {
            let mut position = entries.len();
            if key.size() < LONGEST_MERGED_KEY_BYTES {
                position = *positions.entry((key.is_a("str"), key.to_string())).or_insert(position);
            }
            match entries.get_mut(position) {
                Some((_, earlier)) => *earlier = value,
                None => entries.push((key, value)),
            }
        }
        let extent = Extent::around(entries.iter().flat_map(|(key, value)| [key, value]));
        Self::Dict(entries.into(), extent)
    }

    /// About the bytes that it takes when written out.
    pub fn size(&self) -> usize {
        match self {
            Self::Text(text) => text.len(),
            Self::List(_, extent) | Self::Dict(_, extent) => extent.bytes,
            _ => SMALL_VALUE_BYTES,
        }
    }

    pub fn total_size(values: &[Self]) -> usize {
        values.iter().map(Self::size).fold(0, usize::saturating_add)
    }

    fn depth(&self) -> usize {
        match self {
            Self::List(_, extent) | Self::Dict(_, extent) => extent.depth,
            _ => 0,
        }
    }

    pub fn check_depth(&self) -> Result<()> {
        if self.depth() > MAX_VALUE_DEPTH {
            bail!(kind: PastLimit, "lists and dictionaries are nested past the limit of 64 deep");
        }
        Ok(())
    }

    /// Text that spells a number or a truth value becomes one, and text in single quotes loses them.
    pub fn into_literal(self) -> Self {
        let Self::Text(text) = &self else { return self };
        if let Some(inner) = text.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
            return Self::text(inner);
        }
        match text.trim() {
            "true" | "True" => Self::Bool(true),
            "false" | "False" => Self::Bool(false),
            word => word.parse().map(Self::Int).or_else(|_| word.parse().map(Self::Float)).unwrap_or(self),
        }
    }

    pub fn into_condition(self) -> Result<bool> {
        match self.into_literal() {
            Self::Text(text) => bail!("`{}` is neither true nor false", clipped(&text)),
            other => Ok(other.is_true()),
        }
    }

    pub fn is_true(&self) -> bool {
        match self {
            Self::None => false,
            Self::Text(text) => !text.is_empty(),
            Self::List(items, _) => !items.is_empty(),
            Self::Dict(entries, _) => !entries.is_empty(),
            other => other.as_float() != Some(0.0),
        }
    }

    pub fn is_a(&self, kind: &str) -> bool {
        matches!(
            (self, kind),
            (Self::Bool(_), "bool" | "int")
                | (Self::Int(_), "int")
                | (Self::Float(_), "float")
                | (Self::Text(_), "str")
                | (Self::List(..), "list" | "tuple")
                | (Self::Dict(..), "dict")
        )
    }

    pub fn as_int(&self) -> Option<i64> {
        match *self {
            Self::Bool(truth) => Some(truth.into()),
            Self::Int(whole) => Some(whole),
            _ => None,
        }
    }

    pub fn as_float(&self) -> Option<f64> {
        if let Self::Float(number) = *self { Some(number) } else { self.as_int().map(|whole| whole as f64) }
    }

    pub fn number(&self) -> Result<f64> {
        self.as_float().ok_or_else(|| crate::Error::new(format!("{} is not a number", self.described())))
    }

    /// What a loop over it would give.
    pub fn items(&self) -> Result<Vec<Self>> {
        Ok(match self {
            Self::List(items, _) => items.to_vec(),
            Self::Dict(entries, _) => entries.iter().map(|entry| entry.0.clone()).collect(),
            Self::Text(text) => text.split_inclusive(|_| true).map(Self::text).collect(),
            other => bail!("{} has no items", other.described()),
        })
    }

    pub fn entry(&self, key: &Self) -> Option<Self> {
        let Self::Dict(entries, _) = self else { return None };
        entries.iter().rfind(|entry| entry.0 == *key).map(|entry| entry.1.clone())
    }

    pub fn described(&self) -> String {
        match self {
            Self::Text(text) => format!("the text `{}`", clipped(text)),
            Self::List(..) => "a list".into(),
            Self::Dict(..) => "a dictionary".into(),
            other => format!("`{other}`"),
        }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::None, Self::None) => true,
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::List(a, _), Self::List(b, _)) => a == b,
            (Self::Dict(a, _), Self::Dict(b, _)) => a == b,
            _ => self.as_float().is_some() && self.as_float() == other.as_float(),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = |value: &Self| if let Self::Text(text) = value { format!("'{text}'") } else { value.to_string() };
        match self {
            Self::None => f.write_str("None"),
            Self::Bool(truth) => f.write_str(if *truth { "True" } else { "False" }),
            Self::Int(whole) => write!(f, "{whole}"),
            Self::Float(number) => write!(f, "{number:?}"),
            Self::Text(text) => f.write_str(text),
            Self::List(items, _) => write!(f, "[{}]", items.iter().map(quoted).collect::<Vec<_>>().join(", ")),
            Self::Dict(entries, _) => {
                let entries: Vec<String> =
                    entries.iter().map(|(key, value)| format!("{}: {}", quoted(key), quoted(value))).collect();
                write!(f, "{{{}}}", entries.join(", "))
            }
            Self::Namespace(_) => f.write_str("a namespace"),
        }
    }
}
