//! Standard output and standard error. Neither panics when its pipe closes.

use std::cell::RefCell;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;

use crate::rig::{Asset, Note, NoteKind};
use crate::words::{count, is_unprintable, printable};
use crate::{Error, Result};

const MOST_WARNINGS_A_FILE: usize = 8;

/// With standard error gone, there is nobody left to tell, so these cannot fail.
pub fn complain(error: &Error) {
    tell("error", error.to_string());
}

pub fn warn(text: &str) {
    tell("warning", printable(text));
}

pub fn warn_of_all(texts: Vec<String>) {
    for text in texts {
        warn(&text);
    }
}

fn tell(kind: &str, text: String) {
    COLLECTED.with_borrow_mut(|collected| match collected {
        Some(lines) => lines.push(text),
        None => _ = writeln!(io::stderr(), "{kind}: {text}"),
    });
}

thread_local! {
    static COLLECTED: RefCell<Option<Vec<String>>> = const { RefCell::new(None) };
}

/// For a caller with no terminal: the warnings and complaints that `work` gives on this thread are returned, and not printed.
pub fn collecting<T>(work: impl FnOnce() -> T) -> (T, Vec<String>) {
    let outer = COLLECTED.replace(Some(Vec::new()));
    let outcome = work();
    (outcome, COLLECTED.replace(outer).unwrap_or_default())
}

/// A script never sees the load report, so it is told of the notes of this kind.
pub fn warn_of(kind: NoteKind, asset: &Asset) {
    warn_of_notes(kind, &asset.path, &asset.notes);
    for file in &asset.motion_files {
        warn_of_notes(kind, &file.path, &file.notes);
    }
}

pub fn warn_of_notes(kind: NoteKind, path: &Path, notes: &[Note]) {
    let notes: Vec<&Note> = notes.iter().filter(|note| note.kind == kind).collect();
    for note in notes.iter().take(MOST_WARNINGS_A_FILE) {
        warn(&format!("{}: {}", path.display(), note.brief()));
    }
    if notes.len() > MOST_WARNINGS_A_FILE {
        let rest = count(notes.len() - MOST_WARNINGS_A_FILE, "more warning");
        warn(&format!("{}: `skelview info` lists {rest}.", path.display()));
    }
}

/// A reader that stops early, as `head` does, has had all that it wanted.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::from(error).in_file("standard output".as_ref()))
        }
        _ => Ok(()),
    }
}

pub fn print_json(value: &serde_json::Value) -> Result<()> {
    print(|out| {
        let Some(fields) = value.as_object() else { return writeln!(out, "{}", printable_json(value)) };
        // One line for each field, or for each record of a list: short enough to read, and easy to search.
        for (index, (key, value)) in fields.iter().enumerate() {
            write!(out, "{}\n  \"{key}\": ", if index == 0 { "{" } else { "," })?;
            let has_long_items = value[0].is_object() || value[0].is_string();
            match value.as_array() {
                Some(items) if has_long_items => print_lines(out, "[]", items)?,
                _ => write!(out, "{}", printable_json(value))?,
            }
        }
        writeln!(out, "\n}}")
    })
}

/// A JSON list or object with one item a line, between the two characters of `brackets`.
pub fn print_lines(
    out: &mut dyn Write,
    brackets: &str,
    items: impl IntoIterator<Item = impl std::fmt::Display>,
) -> io::Result<()> {
    write!(out, "{}", &brackets[..1])?;
    for (index, item) in items.into_iter().enumerate() {
        write!(out, "{}\n    {}", if index == 0 { "" } else { "," }, printable_json(item))?;
    }
    write!(out, "\n  {}", &brackets[1..])
}

/// The same JSON, with escapes also for the unprintable characters that JSON allows bare.
pub fn printable_json(json: impl std::fmt::Display) -> String {
    let mut plain = String::new();
    for letter in json.to_string().chars() {
        if is_unprintable(letter) {
            plain += &format!("\\u{:04x}", u32::from(letter));
        } else {
            plain.push(letter);
        }
    }
    plain
}

/// A number without the noise of its arithmetic: 12.34 from a 32-bit table prints as 12.34, and −0 as 0.
pub fn tidy(value: f64) -> f64 {
    let short = value as f32;
    if f64::from(short) == value && value.fract() != 0.0 {
        short.to_string().parse().unwrap_or(value)
    } else {
        value + 0.0
    }
}

pub fn matrix_json(matrix: glam::DMat4) -> [[f64; 4]; 4] {
    crate::math::rows(matrix).map(|row| row.map(|entry| entry + 0.0))
}
