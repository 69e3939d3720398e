//! The one error type: a cause, and the file and place where it arose.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::words::{is_unprintable, printable};

/// What every function of the crate that can fail returns.
pub type Result<T> = std::result::Result<T, Error>;

/// Why something failed. Printing it gives `file:line:column: cause`, and then the text around the fault.
#[derive(Debug, Clone, PartialEq)]
pub struct Error {
    /// What a program should match on. The wording of the message may change.
    pub kind: ErrorKind,
    /// The cause alone, as a clause that starts in lower case.
    pub message: String,
    /// The file that is at fault, which may be one that the opened file names.
    pub file: Option<PathBuf>,
    /// Where in that file, if it is text.
    pub place: Option<Box<TextPosition>>,
    /// The files that a failed read had come to name. They are inputs all the same.
    pub input_files: Box<[PathBuf]>,
}

/// The sorts of failure that a caller may want to handle differently.
#[derive(Debug, Clone, PartialEq)]
pub enum ErrorKind {
    /// A file or a value is wrong.
    Invalid,
    /// A file is missing, or cannot be read or written.
    Unavailable,
    /// A file of numbers is sound, but holds no motion that can be shown. A scan of a folder leaves such files out.
    NotMotion,
    /// A size is past one of the stated limits.
    PastLimit,
    /// The work was cancelled through its [`Progress`](crate::formats::Progress).
    Interrupted,
    /// A xacro expression failed, and the message quotes it.
    Expression,
    /// A xacro file failed, and takes these arguments, which may be why.
    Arguments(Box<[Argument]>),
    /// The output is one of the inputs.
    Overwrite,
    /// An export would hold these files or variables, which are from outside the model's folders.
    OutsideData(Box<[String]>),
}

/// One of a xacro file's `name:=value` arguments.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Argument {
    /// What comes before the `:=`.
    pub name: String,
    /// What the file uses if it is given no value. With none, a value is required.
    pub default: Option<String>,
    /// What the user gave.
    pub given: Option<String>,
}

impl fmt::Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match (&self.given, &self.default) {
            (Some(given), _) => format!("{}:={given}  (given)", self.name),
            (None, Some(default)) => format!("{}:={default}", self.name),
            (None, None) => format!("{}:=VALUE  (no default)", self.name),
        };
        f.write_str(&printable(&text))
    }
}

/// A position in a text file.
#[derive(Debug, Clone, PartialEq)]
pub struct TextPosition {
    /// From 1. A line ends in LF, CR or both.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    /// The text around the fault, with a caret under it on a second line.
    pub excerpt: String,
}

impl Error {
    /// An error of the kind [`Invalid`](ErrorKind::Invalid), in no file.
    pub fn new(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Invalid, message: message.into(), file: None, place: None, input_files: [].into() }
    }

    /// The same error with another kind.
    pub fn of_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }

    /// The file, the line and the cause, without the excerpt.
    pub fn summary(&self) -> String {
        let start = match (&self.file, &self.place) {
            (Some(file), Some(place)) => format!("{}:{}:{}: ", file.display(), place.line, place.column),
            (Some(file), None) => format!("{}: ", file.display()),
            (None, Some(place)) => format!("line {}: ", place.line),
            (None, None) => String::new(),
        };
        printable(&(start + &self.message))
    }

    /// An error at a byte offset of `text`.
    pub(crate) fn at(text: &str, offset: usize, message: impl Into<String>) -> Self {
        Self { place: Some(Box::new(TextPosition::of(text, offset))), ..Self::new(message) }
    }

    /// Names the file, unless a file nearer to the fault is named already.
    pub fn in_file(mut self, file: &Path) -> Self {
        self.file.get_or_insert_with(|| file.to_owned());
        self
    }
}

impl TextPosition {
    fn of(text: &str, offset: usize) -> Self {
        /// On each side of the fault, in characters.
        const CONTEXT: usize = 36;
        let (before, after) = text.split_at(text.floor_char_boundary(offset));
        let line = 1 + before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
        let left = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        let column = left.chars().count() + 1;
        let blanked = |c: char| if is_unprintable(c) { ' ' } else { c };
        let left: String = left.chars().skip(column.saturating_sub(CONTEXT)).map(blanked).collect();
        let left = left.trim_start();
        let right: String = after.chars().take_while(|c| !"\r\n".contains(*c)).take(CONTEXT).map(blanked).collect();
        Self { line, column, excerpt: format!("    {left}{right}\n    {}^", " ".repeat(left.chars().count())) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.summary())?;
        if let Some(place) = self.place.as_ref().filter(|place| place.excerpt.trim() != "^") {
            write!(f, "\n{}", place.excerpt)?;
        }
        if let ErrorKind::Arguments(arguments) = &self.kind {
            f.write_str("\nThe file takes these arguments:")?;
            for argument in arguments {
                write!(f, "\n    {argument}")?;
            }
        }
        Ok(())
    }
}

impl std::error::Error for Error {}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        let text = error.to_string();
        Self::new(text.split(" (os error").next().unwrap_or_default()).of_kind(ErrorKind::Unavailable)
    }
}

/// Returns early with a formatted [`Error`].
macro_rules! bail {
    (kind: $kind:ident, $($words:tt)*) => {
        return Err($crate::Error::new(format!($($words)*)).of_kind($crate::ErrorKind::$kind))
    };
    ($($words:tt)*) => { return Err($crate::Error::new(format!($($words)*))) };
}
pub(crate) use bail;
