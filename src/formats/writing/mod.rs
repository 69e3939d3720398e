//! Writing a file whole or not at all, and never over an input or a read-only file.

#[cfg_attr(target_family = "wasm", path = "download.rs")]
mod replacing;

use std::path::Path;

pub use self::replacing::*;
use super::contents::Contents;
use super::source::listings::CachedSource;
use super::source::real_path;
use super::toml_files::sniff::known_contents;
use super::{mentions, paths};
use crate::{Error, ErrorKind, Result};

/// Fails if `output` is one of `inputs`, by whatever path, or a file that they name.
pub fn refuse_overwrite<'a>(output: &Path, inputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    // A download replaces nothing.
    if cfg!(target_family = "wasm") {
        return Ok(());
    }
    let target = real_path(output);
    let inputs = Vec::from_iter(inputs);
    let is_input = inputs.iter().any(|input| real_path(input) == target);
    if is_input || (target.is_file() && mentions::leads_to(&inputs, &target, &CachedSource::default())) {
        let message = "this is an input file, or one that an input names, so it is never written; choose another name";
        return Err(Error::new(message).of_kind(ErrorKind::Overwrite).in_file(output));
    }
    Ok(())
}

/// Writes a rig, pose or clip file. It replaces a file only if that holds the same kind of thing.
pub fn write_toml(path: &Path, text: &str, kind: Contents) -> Result<()> {
    check_toml_target(path, kind)?;
    write_atomically(path, |out| Ok(out.write_all(text.as_bytes())?))
}

/// Fails if [`write_toml`] would refuse this path.
pub fn check_toml_target(path: &Path, kind: Contents) -> Result<()> {
    let noun = match kind {
        Contents::Rig => "a rig",
        Contents::Pose => "a pose",
        Contents::Motion => "a clip",
    };
    if paths::extension(path) != "toml" {
        return Err(Error::new(format!("the name of {noun} file must end in .toml")).in_file(path));
    }
    if path.metadata().is_ok_and(|old| old.len() > 0) {
        let old_text = CachedSource::default().read_text(path).unwrap_or_default();
        if known_contents(&old_text) != Some(kind) {
            let message = format!("this file holds something other than {noun}; choose another name");
            return Err(Error::new(message).in_file(path));
        }
    }
    Ok(())
}
