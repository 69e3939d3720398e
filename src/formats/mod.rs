//! Readers and writers. Nothing outside this module knows one format from another.

mod bvh;
mod clip_file;
mod examples;
mod files;
mod guess;
mod pose_file;
mod rig_file;
mod scanner;
mod toml_fields;

use std::io::Write;
use std::path::Path;

pub use examples::{EXAMPLES, Example, example};
pub use files::{read_text as file_text, refuse_overwrite, write_atomically};
pub use pose_file::{pose_text, read_pose, write_pose};
pub use rig_file::edit::{Key, NEW_SHAPES, NEW_STEPS, RigEdit, declaration, edit_rig, optional_keys};

use crate::error::bail;
use crate::rig::{Asset, Clip, Rig};
use crate::{Error, Result};

/// The file name extensions that [`open`] reads.
pub const EXTENSIONS: [&str; 2] = ["bvh", "toml"];

/// Reads a file of any format that has a rig.
pub fn open(path: &Path) -> Result<Asset> {
    files::read(path).and_then(|bytes| read(path, &bytes)).map_err(|error| error.in_file(path))
}

/// Reads `bytes` as the contents of the file `path`.
pub fn read(path: &Path, bytes: &[u8]) -> Result<Asset> {
    let asset = match files::extension(path).as_str() {
        "bvh" => read_text(bytes, |text| bvh::read(text, &files::stem(path))),
        "toml" => read_text(bytes, rig_file::read),
        _ => bail!("this is not a kind of file that skelview reads: it reads .{}", EXTENSIONS.join(", .")),
    };
    let mut asset = asset.map_err(|error| error.in_file(path))?;
    asset.path = path.to_owned();
    asset.files.insert(0, path.to_owned());
    Ok(asset)
}

fn read_text(bytes: &[u8], reader: impl FnOnce(&str) -> Result<Asset>) -> Result<Asset> {
    let (text, _, had_stray_bytes) = encoding_rs::UTF_8.decode(bytes);
    let mut asset = reader(&text)?;
    if had_stray_bytes {
        asset.notes.push("Some bytes are not UTF-8, and were read as replacement characters.".into());
    }
    Ok(asset)
}

/// Clips from another file, made to play on an open rig.
#[derive(Debug, Clone)]
pub struct Motion {
    pub clips: Vec<Clip>,
    pub notes: Vec<String>,
}

pub fn read_motion(path: &Path, rig: &Rig) -> Result<Motion> {
    let read = || match files::extension(path).as_str() {
        "toml" => clip_file::read(&files::read_text(path)?, rig),
        _ => bail!("motion comes from a .toml clip file"),
    };
    read().map_err(|error| error.in_file(path))
}

/// What opening a file in the window should do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Contents {
    Rig,
    Pose,
    Motion,
}

pub fn contents(path: &Path) -> Contents {
    let of_toml = |text: String| {
        let source = toml_fields::Source::new(&text);
        let root = source.parse().ok()?;
        let has = |key: &str| root.get_ref().get(key).is_some();
        let other = if has("joints") { Some(Contents::Pose) } else { has("clip").then_some(Contents::Motion) };
        other.filter(|_| !has("node"))
    };
    match files::extension(path).as_str() {
        "toml" => files::read_text(path).ok().and_then(of_toml).unwrap_or(Contents::Rig),
        _ => Contents::Rig,
    }
}

pub fn write_rig(path: &Path, asset: &Asset) -> Result<()> {
    let Some(source) = &asset.source else { bail!("only a rig file can be saved as one") };
    write_toml(path, &source.text, Contents::Rig)
}

/// Replaces a file only if it holds the same kind of thing.
fn write_toml(path: &Path, text: &str, kind: Contents) -> Result<()> {
    let noun = ["a rig", "a pose", "a clip"][kind as usize];
    if files::extension(path) != "toml" {
        return Err(Error::new(format!("the name of {noun} file must end in .toml")).in_file(path));
    }
    if path.metadata().is_ok_and(|old| old.len() > 0) && contents(path) != kind {
        return Err(
            Error::new(format!("this file holds something other than {noun}; choose another name")).in_file(path)
        );
    }
    write_atomically(path, |out| Ok(out.write_all(text.as_bytes())?))
}
