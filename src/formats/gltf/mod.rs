//! glTF 2.0, GLB and VRM.

mod animations;
pub mod codes;
mod data;
mod draco;
mod json;
mod materials;
mod meshes;
mod nodes;
mod packed_views;
mod textures;
mod unread;
mod vrm_materials;

use std::path::Path;

use self::codes::{CHUNK_HEADER_BYTES, FILE_HEADER_BYTES};
use self::data::Data;
use self::json::Json;
use self::materials::Materials;
use super::context::Context;
use super::paths::folder_of;
use super::placeholders::size_placeholders;
use crate::error::bail;
use crate::math::Axis;
use crate::rig::{AngleUnit, Asset, Format, Placement};
use crate::{Error, Result};

const FORMAT: Format = Format::new("gltf");

pub fn read(path: &Path, bytes: &[u8], context: &mut Context) -> Result<Asset> {
    let folder = folder_of(path);
    let (text, binary) = if bytes.starts_with(b"glTF") { split_chunks(bytes)? } else { (bytes, None) };
    let document = parse_json(&context.decode(text))?;
    let root = Json::root(&document);
    // Each is an input, even if the file turns out to be unreadable.
    for holder in root.list("images").iter().chain(&root.list("buffers")) {
        if let Some(uri) = holder.text("uri") {
            data::file_of_uri(uri, folder, context);
        }
    }
    match root.get("asset/version").map(|version| version.as_text()) {
        Some(version) if version.starts_with('2') => {}
        Some(version) => bail!("this is glTF {version}, and only glTF 2 is read"),
        None => bail!("there is no asset.version, so this is not a glTF file"),
    }
    unread::note_unread(&root, context);

    let data = Data::new(root, binary, bytes.len(), folder, context);
    let hierarchy = nodes::read(&data, &mut Materials::new(folder), context)?;
    let animations = data.root.list("animations");
    let mut names = Json::names_of(&animations, "clip");
    context.unique_names(&mut names);
    let mut clips = Vec::new();
    for (json, name) in animations.iter().zip(names) {
        clips.push(animations::read_clip(&data, json, name, &hierarchy.targets, context)?);
    }
    let rig = size_placeholders(hierarchy.builder).build_imported(AngleUnit::Degrees)?;
    Ok(Asset::new(FORMAT, rig, clips, Placement::new(Axis::Y, 1.0)))
}

fn parse_json(text: &str) -> Result<serde_json::Value> {
    serde_json::from_str(text.trim_end_matches('\0')).map_err(|error| {
        let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let message = error.to_string();
        let cause = message.split(" at line").next().unwrap_or_default();
        Error::at(text, line_start + error.column().saturating_sub(1), format!("the JSON is damaged: {cause}"))
    })
}

/// A GLB's JSON, and its binary chunk if it has one.
fn split_chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    const VERSION_OFFSET: usize = 4;

    if word_at(bytes, VERSION_OFFSET) == Some(1) {
        bail!("this is glTF 1, and only glTF 2 is read");
    }
    let text = chunk_at(bytes, FILE_HEADER_BYTES)?;
    let next = FILE_HEADER_BYTES + CHUNK_HEADER_BYTES + text.len();
    if bytes.get(next + 4..next + CHUNK_HEADER_BYTES) != Some(b"BIN\0") {
        return Ok((text, None));
    }
    Ok((text, Some(chunk_at(bytes, next)?)))
}

fn chunk_at(bytes: &[u8], start: usize) -> Result<&[u8]> {
    let contents = word_at(bytes, start).and_then(|length| bytes.get(start + CHUNK_HEADER_BYTES..)?.get(..length));
    let Some(contents) = contents else {
        bail!("the file is cut short: the chunk at byte {start} runs past its end, at byte {}", bytes.len())
    };
    Ok(contents)
}

fn word_at(bytes: &[u8], offset: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?) as usize)
}
