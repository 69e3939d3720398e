//! What the rest of the program may know of a file format.

/// A file format, as its reader describes it. Code outside the readers asks for a property, never for a format by name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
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
