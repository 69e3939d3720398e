//! The one error type: a cause, and the file and place where it arose.

use std::fmt;
use std::path::{Path, PathBuf};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone, PartialEq)]
pub struct Error {
    pub message: String,
    pub file: Option<PathBuf>,
    pub place: Option<Box<Place>>,
}

/// A position in a text. Lines and columns count from 1.
#[derive(Debug, Clone, PartialEq)]
pub struct Place {
    pub line: usize,
    pub column: usize,
    /// The text around the fault, with a caret under it on a second line.
    pub excerpt: String,
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), file: None, place: None }
    }

    /// An error at a byte offset of `text`.
    pub fn at(text: &str, offset: usize, message: impl Into<String>) -> Self {
        Self { place: Some(Box::new(Place::of(text, offset))), ..Self::new(message) }
    }

    /// Names the file, unless a file nearer to the fault is named already.
    pub fn in_file(mut self, file: &Path) -> Self {
        self.file.get_or_insert_with(|| file.to_owned());
        self
    }
}

impl Place {
    fn of(text: &str, offset: usize) -> Self {
        const CONTEXT: usize = 36;
        let (before, after) = text.split_at(text.floor_char_boundary(offset));
        let line = 1 + before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
        let left = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        let column = left.chars().count() + 1;
        let printable = |c: char| if c.is_control() { ' ' } else { c };
        let left: String = left.chars().skip(column.saturating_sub(CONTEXT)).map(printable).collect();
        let left = left.trim_start();
        let right: String = after.chars().take_while(|c| !"\r\n".contains(*c)).take(CONTEXT).map(printable).collect();
        Self { line, column, excerpt: format!("    {left}{right}\n    {}^", " ".repeat(left.chars().count())) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, &self.place) {
            (Some(file), Some(place)) => write!(f, "{}:{}:{}: ", file.display(), place.line, place.column)?,
            (Some(file), None) => write!(f, "{}: ", file.display())?,
            (None, Some(place)) => write!(f, "line {}: ", place.line)?,
            (None, None) => {}
        }
        f.write_str(&self.message)?;
        match &self.place {
            Some(place) if place.excerpt.trim() != "^" => write!(f, "\n{}", place.excerpt),
            _ => Ok(()),
        }
    }
}

impl std::error::Error for Error {}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        let text = error.to_string();
        Self::new(text.split(" (os error").next().unwrap_or_default())
    }
}

/// Returns early with a formatted [`Error`].
macro_rules! bail {
    ($($words:tt)*) => { return Err($crate::Error::new(format!($($words)*))) };
}
pub(crate) use bail;
