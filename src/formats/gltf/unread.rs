//! What a glTF file has that skelview leaves out.

use glam::{DMat4, DVec4};

use super::json::Json;
use crate::formats::context::Context;
use crate::rig::NoteKind;
use crate::{Result, words};

const READ_EXTENSIONS: [&str; 10] = [
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "KHR_mesh_quantization",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_emissive_strength",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_texture_transform",
    "EXT_texture_webp",
];

pub fn note_unread(root: &Json, context: &mut Context) {
    let required: Vec<&str> = root.list("extensionsRequired").iter().map(Json::as_text).collect();
    for name in root.list("extensionsUsed").iter().map(Json::as_text) {
        if name == "VRMC_node_constraint" {
            context
                .note(NoteKind::Numbers, "VRM's constraints are left out, so the nodes that have one do not follow.");
        } else if name.starts_with("VRM") {
            context
                .note(NoteKind::Detail, "VRM's spring bones, expressions, and toon shadows and outlines are left out.");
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

/// Notes the keys of a node that look meant to place it, but are ignored.
pub fn note_unread_placing(json: &Json, name: &str, context: &mut Context) -> Result<()> {
    const ROUNDING: f64 = 1e-4;
    const PARTS: [&str; 3] = ["translation", "rotation", "scale"];
    const OTHER_KEYS: [&str; 9] =
        ["name", "children", "matrix", "mesh", "skin", "camera", "weights", "extensions", "extras"];
    for key in json.keys().filter(|key| !PARTS.contains(key) && !OTHER_KEYS.contains(key)) {
        let mut placing = PARTS.iter().chain(&["children", "matrix", "position", "quaternion"]);
        let is_slip = placing.any(|meant| words::is_misspelling(key, meant));
        let kind = if is_slip { NoteKind::Numbers } else { NoteKind::Detail };
        context.note_about(kind, "These keys of nodes are not glTF's, and are ignored", key);
    }
    let matrix = DMat4::from_cols_array(&json.numbers_or("matrix", DMat4::IDENTITY.to_cols_array())?);
    if !matrix.row(3).abs_diff_eq(DVec4::W, ROUNDING) {
        let text = "These nodes' matrices may be transposed, since their last rows, which are ignored, are not 0 0 0 1";
        context.note_about(NoteKind::Numbers, text, name);
    }
    if matrix != DMat4::IDENTITY && PARTS.iter().any(|part| json.get(part).is_some()) {
        let text = "These nodes have a matrix, so their translation, rotation and scale are ignored";
        context.note_about(NoteKind::Numbers, text, name);
    }
    if json.numbers_or("rotation", [1.0; 4])? == [0.0; 4] {
        context.note_about(NoteKind::Numbers, "These nodes have a rotation of four zeros, and are not turned", name);
    }
    Ok(())
}
