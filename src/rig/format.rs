//! What the rest of the program may know of a file format.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Deserializer, Serialize};

/// A file format, as its reader describes it. Code outside the readers asks for a property, never for a format by name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Format {
    pub(crate) name: &'static str,
    pub(crate) guesses_up: bool,
    /// Its clips are demonstrations, so a picture shows the rest pose unless one is chosen.
    pub(crate) starts_at_rest: bool,
}

impl Format {
    /// A format that states its up axis and opens in its first clip. `name` is a short word in lower case.
    pub const fn new(name: &'static str) -> Self {
        Self { name, guesses_up: false, starts_at_rest: false }
    }

    /// As `skelview info` prints it, such as `bvh`.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// True where files state no up axis, so that an asset's is a guess from its figure.
    pub fn guesses_up(self) -> bool {
        self.guesses_up
    }
}

impl<'de> Deserialize<'de> for Format {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        /// There are few names, and each is kept for good once it has been read.
        static NAMES: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
        let (name, guesses_up, starts_at_rest): (String, _, _) = Deserialize::deserialize(deserializer)?;
        let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
        let name = names.get(name.as_str()).copied().unwrap_or_else(|| name.leak());
        names.insert(name);
        Ok(Self { name, guesses_up, starts_at_rest })
    }
}
