//! glTF 2.0, GLB and VRM.

mod animations;
mod compression;
mod data;
mod json;
mod materials;
mod meshes;
mod nodes;

use std::path::Path;

use self::data::Data;
use self::json::Json;
use self::materials::Materials;
use super::context::Context;
use super::paths::folder_of;
use crate::error::bail;
use crate::math::Axis;
use crate::rig::{AngleUnit, Asset, Clip, Format, NoteKind, Placement};
use crate::{Error, Result};

const READ_EXTENSIONS: [&str; 7] = [
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "KHR_mesh_quantization",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_texture_transform",
    "EXT_texture_webp",
];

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
    note_unread(&root, context);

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
    let rig = super::meshes::size_placeholders(hierarchy.builder).build_imported(AngleUnit::Degrees)?;
    Ok(Asset::new(Format::Gltf, rig, clips, Placement::new(Axis::Y, 1.0)))
}

fn note_unread(root: &Json, context: &mut Context) {
    let required: Vec<&str> = root.list("extensionsRequired").iter().map(Json::as_text).collect();
    for name in root.list("extensionsUsed").iter().map(Json::as_text) {
        if name == "VRMC_node_constraint" {
            context
                .note(NoteKind::Numbers, "VRM's constraints are left out, so the nodes that have one do not follow.");
        } else if name.starts_with("VRM") {
            context.note(NoteKind::Detail, "VRM's spring bones, expressions and toon shading are left out.");
        } else if name == "EXT_mesh_gpu_instancing" {
            context.note(NoteKind::Appearance, "Instanced meshes are drawn only once.");
        } else if !READ_EXTENSIONS.contains(&name) {
            let is_for_looks = ["KHR_materials", "KHR_texture", "EXT_texture", "KHR_lights"]
                .iter()
                .any(|start| name.starts_with(start));
            let kind = if required.contains(&name) && !is_for_looks { NoteKind::Numbers } else { NoteKind::Detail };
            context.note_about(kind, "These extensions are not read", name);
        }
    }
    if !root.list("cameras").is_empty() {
        context.note(NoteKind::Detail, "Cameras are kept as bare nodes.");
    }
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
