//! Standard output and standard error. Neither panics when its pipe closes.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::sync::mpsc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::formats::Progress;
use crate::{Error, Result};

pub fn say(kind: &str, text: &str) {
    // With standard error gone, there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{kind}: {}", printable(text));
}

pub fn warn(text: &str) {
    say("warning", text);
}

/// Runs a long job with a progress bar if there is a terminal. An interrupt cancels it, so that it can clean up.
pub fn with_progress<T>(job: impl FnOnce(Progress) -> Result<T>) -> Result<T> {
    let progress = Progress::default();
    let interrupted = progress.clone();
    // With no handler an interrupt still ends the job, and only leaves its temporary file.
    _ = ctrlc::set_handler(move || {
        interrupted.cancel();
        // Reading a file cannot be cancelled, but it has nothing to clean up either.
        std::thread::sleep(Duration::from_secs(10));
        std::process::exit(130);
    });
    let ((guard, ended), watched) = (mpsc::channel::<()>(), progress.clone());
    let watcher = std::thread::spawn(move || {
        let bar = ProgressBar::new(1000);
        bar.set_style(
            ProgressStyle::with_template("{bar:30} {msg}, {eta} left").unwrap_or_else(|_| ProgressStyle::default_bar()),
        );
        while ended.recv_timeout(Duration::from_millis(200)) == Err(mpsc::RecvTimeoutError::Timeout) {
            let (stage, share) = watched.get();
            bar.set_message(stage);
            bar.set_position((1000.0 * share) as u64);
        }
        bar.finish_and_clear();
    });
    let outcome = job(progress);
    drop(guard);
    _ = watcher.join();
    outcome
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
