//! A bone map as a file: a JSON object from the nodes of a rig to those of a motion.

use std::path::Path;

use super::{file_text, write_atomically};
use crate::error::bail;
use crate::rig::BoneMap;
use crate::{Error, Result};

/// Reads a bone map from the disk.
pub fn read_bone_map(path: &Path) -> Result<BoneMap> {
    let parse = |text: String| {
        serde_json::from_str(&text).map_err(|error| {
            Error::new(format!("a bone map is a JSON object from the rig's nodes to the motion's: {error}"))
        })
    };
    file_text(path).and_then(parse).map_err(|error| error.in_file(path))
}

/// Replaces a file only if that is a bone map too.
pub fn write_bone_map(path: &Path, bone_map: &BoneMap) -> Result<()> {
    if path.metadata().is_ok_and(|old| old.len() > 0) && read_bone_map(path).is_err() {
        bail!("{} holds something other than a bone map; choose another name", path.display());
    }
    write_atomically(path, |out| Ok(writeln!(out, "{:#}", serde_json::json!(bone_map))?))
}
