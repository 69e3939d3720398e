//! glTF 2.0, GLB and VRM.

mod animations;
mod data;
mod draco;
mod json;
mod materials;
mod meshes;
mod nodes;
mod packed_views;
mod unread;

use std::path::Path;

use self::data::Data;
use self::json::Json;
use self::materials::Materials;
use super::context::Context;
use super::paths::folder_of;
use super::placeholders::size_placeholders;
use crate::error::bail;
use crate::math::Axis;
use crate::rig::{AngleUnit, Asset, Clip, Format, Placement};
use crate::{Error, Result};

const FORMAT: Format = Format { has_rich_materials: true, ..Format::new("gltf") };

pub fn read(path: &Path, bytes: &[u8], context: &mut Context) -> Result<Asset> {
    let (text, binary) = if bytes.starts_with(b"glTF") { split_chunks(bytes)? } else { (bytes, None) };
    let text = context.decode(text);
    let document: serde_json::Value = serde_json::from_str(text.trim_end_matches('\0')).map_err(|error| {
        let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let cause = error.to_string();
        Error::at(
            &text,
            line_start + error.column().saturating_sub(1),
            format!("the JSON is damaged: {}", cause.split(" at line").next().unwrap_or_default()),
        )
    })?;
    let root = Json::root(&document);
    for holder in root.list("images").iter().chain(&root.list("buffers")) {
        if let Some(uri) = holder.text("uri") {
            data::file_of_uri(uri, folder_of(path), context);
        }
    }
    match root.get("asset/version").map(|version| version.as_text()) {
        Some(version) if version.starts_with('2') => {}
        Some(version) => bail!("this is glTF {version}, and only glTF 2 is read"),
        None => bail!("there is no asset.version, so this is not a glTF file"),
    }
    unread::note_unread(&root, context);

    let data = Data::new(root, binary, bytes.len(), folder_of(path), context);
    let hierarchy =
        nodes::read(&data, &mut Materials { folder: folder_of(path), textures: Default::default() }, context)?;
    let animations = data.root.list("animations");
    let named = |(index, json): (usize, &Json)| {
        json.text("name").filter(|name| !name.is_empty()).map_or(format!("clip{index}"), String::from)
    };
    let mut names: Vec<String> = animations.iter().enumerate().map(named).collect();
    context.unique_names(&mut names);
    let clips = animations
        .iter()
        .zip(names)
        .map(|(json, name)| animations::read_clip(&data, json, name, &hierarchy.targets, context));
    let clips = clips.collect::<Result<Vec<Clip>>>()?;
    let rig = size_placeholders(hierarchy.builder).build_imported(AngleUnit::Degrees)?;
    Ok(Asset::new(FORMAT, rig, clips, Placement::new(Axis::Y, 1.0)))
}

/// A GLB's JSON, and its binary chunk if it has one.
fn split_chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let chunk = |at: usize| {
        let found = word(at).and_then(|length| bytes.get(at + 8..)?.get(..length));
        found.ok_or_else(|| {
            Error::new(format!(
                "the file is cut short: the chunk at byte {at} runs past its end, at byte {}",
                bytes.len()
            ))
        })
    };
    if word(4) == Some(1) {
        bail!("this is glTF 1, and only glTF 2 is read");
    }
    let text = chunk(12)?;
    let next = 20 + text.len();
    Ok((text, (bytes.get(next + 4..next + 8) == Some(b"BIN\0")).then(|| chunk(next)).transpose()?))
}
