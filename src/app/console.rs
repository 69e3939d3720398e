//! Standard output and standard error. Neither panics when its pipe closes.

use std::io::{self, BufWriter, ErrorKind, Write};

use crate::rig::Asset;
use crate::{Error, Result};

pub fn say(kind: &str, text: &str) {
    // With standard error gone, there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{kind}: {}", printable(text));
}

pub fn warn(text: &str) {
    say("warning", text);
}

/// A script would never see the load report, and so never learn that part of its motion is gone.
pub fn warn_of_damage(asset: &Asset) {
    warn_of_notes(asset, crate::formats::tells_of_damage);
}

pub fn warn_of_missing_looks(asset: &Asset) {
    warn_of_notes(asset, |note| note.contains("laceholder") || note.contains("exture"));
}

fn warn_of_notes(asset: &Asset, matters: fn(&str) -> bool) {
    let own = asset.notes.iter().filter(|note| !asset.motion_notes.contains(note));
    own.filter(|note| matters(note)).for_each(|note| warn(&format!("{}: {note}", asset.path.display())));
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
        let Some(fields) = value.as_object() else { return writeln!(out, "{value}") };
        // One line for each field, or for each record of a list: short enough to read, and easy to search.
        for (index, (key, value)) in fields.iter().enumerate() {
            write!(out, "{}\n  \"{key}\": ", if index == 0 { "{" } else { "," })?;
            match value
                .as_array()
                .filter(|items| items.first().is_some_and(|item| item.is_object() || item.is_string()))
            {
                Some(items) => print_lines(out, "[]", items)?,
                None => write!(out, "{value}")?,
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
        write!(out, "{}\n    {item}", if index == 0 { "" } else { "," })?;
    }
    write!(out, "\n  {}", &brackets[1..])
}

/// Names come from files, and must not steer the terminal.
pub fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() && c != '\n' { '\u{fffd}' } else { c }).collect()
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
