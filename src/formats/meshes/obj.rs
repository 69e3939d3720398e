//! OBJ. ufbx reads its faces.

use std::path::{Path, PathBuf};

use super::mtl::Library;
use crate::Result;
use crate::formats::context::Context;
use crate::formats::fbx::meshes::{MeshReader, Surface};
use crate::formats::paths::{folder_of, written_path};
use crate::formats::text::scanner::Scanner;
use crate::formats::{fbx, paths, text};
use crate::rig::{NoteKind, Shape};

pub fn read(path: &Path, bytes: &[u8], context: &mut Context) -> Result<Vec<Shape>> {
    let folder = folder_of(path);
    let decoded = context.decode(bytes);
    let text = text::with_plain_spaces(&decoded);
    let mut library = Library::new(folder);
    for file in material_files(&text, folder, context) {
        match context.find(&file).and_then(|found| Some((context.read_text(&found).ok()?, found))) {
            Some((own, found)) => library.add(&own, &found, context),
            None => context.note_about(
                NoteKind::Appearance,
                "These material files were not found",
                &paths::file_name(&file),
            ),
        }
    }

    let scene = fbx::load(with_numbered_materials(&text, &library, context).as_bytes(), fbx::LoadAs::Obj)?;
    let mut surface_of = |material: &ufbx::Material, context: &mut Context| {
        let material = material.element.name.parse().ok().and_then(|index| library.material(index, context));
        Surface { material: material.unwrap_or_default(), uv_set: String::new() }
    };
    let mut reader = MeshReader::default();
    let mut shapes = Vec::new();
    for node in &scene.nodes {
        if let Some(mesh) = &node.mesh {
            shapes.extend(reader.shapes(node, mesh, &mut surface_of, context)?);
        }
    }
    Ok(shapes)
}

/// Every MTL file that the OBJ names, in order.
fn material_files(text: &str, folder: &Path, context: &mut Context) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> = Vec::new();
    for mut line in Scanner::new(text).lines() {
        if !line.eat("mtllib") {
            continue;
        }
        // A line may list several files, or name one that has spaces.
        let mut names = vec![line.rest().trim()];
        if context.find(&folder.join(written_path(names[0]))).is_none() {
            let listed = names[0].split(" #").next().unwrap_or_default().trim();
            let is_list = listed.split_whitespace().all(|name| paths::extension(name.as_ref()) == "mtl");
            names = if is_list { listed.split_whitespace().collect() } else { vec![listed] };
        }
        for name in names {
            let file = folder.join(written_path(name.trim_matches('"')));
            if !files.contains(&file) {
                files.push(file);
            }
        }
    }
    files
}

/// The text with plain line ends, and each material named by its index. ufbx would cut `Material #2` short.
fn with_numbered_materials(text: &str, library: &Library, context: &mut Context) -> String {
    let mut plain = String::with_capacity(text.len());
    for mut line in Scanner::new(text).lines() {
        if line.eat("usemtl") {
            plain += "usemtl ";
            plain += &library.index_of(line.rest(), context).map_or("none".into(), |index| index.to_string());
        } else {
            plain += line.rest();
        }
        plain.push('\n');
    }
    plain
}
