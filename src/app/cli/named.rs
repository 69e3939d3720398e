//! Options that are given by name, as an address or a Python call gives them. They mean what the command line's do.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Command, FromArgMatches};

use crate::error::bail;
use crate::{Error, Result, words};

pub fn command<T: Args>() -> Command {
    T::augment_args(Command::new("skelview")).no_binary_name(true).disable_help_flag(true)
}

/// The option `name`, in which `_` may stand for `-`.
pub fn find<'a>(command: &'a Command, name: &str) -> Result<&'a clap::Arg> {
    let long = name.replace('_', "-");
    let found = command.get_arguments().find(|option| option.get_long() == Some(&long));
    found.ok_or_else(|| {
        Error::new(words::unknown("option", &long, command.get_arguments().filter_map(clap::Arg::get_long)))
    })
}

/// An option that takes no value is turned on by `true`, `1` or no text, and left off by `false` or `0`.
pub fn parse<T: FromArgMatches>(command: Command, files: &[PathBuf], options: &[(String, OsString)]) -> Result<T> {
    let mut words: Vec<OsString> = Vec::new();
    for (name, value) in options {
        let option = find(&command, name)?;
        let mut word = OsString::from(format!("--{}", option.get_long().unwrap_or_default()));
        if option.get_action().takes_values() {
            word.push("=");
            word.push(value);
        } else {
            match &*value.to_string_lossy().to_lowercase() {
                "" | "true" | "1" => {}
                "false" | "0" => continue,
                other => bail!("`{name}` takes true or false, not `{}`", words::clipped(other)),
            }
        }
        words.push(word);
    }
    words.push("--".into());
    words.extend(files.iter().map(OsString::from));
    let parsed = command.try_get_matches_from(words).and_then(|matches| T::from_arg_matches(&matches));
    parsed.map_err(|error| {
        // The rest is the command's usage.
        let text = error.to_string();
        let cause = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
        Error::new(cause.split_whitespace().collect::<Vec<_>>().join(" "))
    })
}
