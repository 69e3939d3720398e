//! OBJ with its MTL files, through ufbx.

use std::path::{Path, PathBuf};

use super::display_color;
use crate::Result;
use crate::formats::context::Context;
use crate::formats::fbx::meshes::{MeshReader, name_textures};
use crate::formats::paths::{folder_of, written_path};
use crate::formats::{fbx, paths};
use crate::rig::{NoteKind, Shape};

pub fn read(path: &Path, bytes: &[u8], context: &mut Context) -> Result<Vec<Shape>> {
    let folder = folder_of(path);
    let text = context.decode(bytes).replace("\r\n", "\n").replace('\r', "\n");
    let materials = read_materials(&text, folder, context);
    let scene = fbx::load(text.as_bytes(), fbx::LoadAs::Obj(&materials))?;
    fbx::unread::note_unread_surfaces(&scene, context);
    name_textures(&scene, folder, context);
    let mut reader = MeshReader::new(folder, display_color);
    let mut shapes = Vec::new();
    for node in &scene.nodes {
        if let Some(mesh) = &node.mesh {
            shapes.extend(reader.shapes(node, mesh, context)?);
        }
    }
    Ok(shapes)
}

/// The text of every MTL file that the OBJ names.
fn read_materials(text: &str, folder: &Path, context: &mut Context) -> String {
    let mut libraries: Vec<PathBuf> = Vec::new();
    for names in text.lines().filter_map(|line| line.trim().strip_prefix("mtllib")) {
        // A line may list several files, or name one that has spaces.
        let is_list = names.split_whitespace().all(|name| paths::extension(name.as_ref()) == "mtl");
        let names = if is_list { names.split_whitespace().collect() } else { vec![names] };
        libraries.extend(names.into_iter().map(|name| folder.join(written_path(name))));
    }
    libraries.sort();
    libraries.dedup();

    let mut materials = String::new();
    for library in libraries {
        match context.find(&library).and_then(|found| context.read_text(&found).ok()) {
            Some(own) => materials += &(own + "\n"),
            None => context.note_about(
                NoteKind::Appearance,
                "These material files were not found",
                &paths::file_name(&library),
            ),
        }
    }
    // ufbx keeps only the maps that it knows, of the materials that are used.
    for line in materials.lines().map(str::trim) {
        let is_map = ["map_", "bump", "norm", "disp", "decal", "refl"].iter().any(|start| line.starts_with(start));
        if is_map && let Some((_, name)) = line.rsplit_once(char::is_whitespace) {
            context.find_texture(folder, name);
        }
    }
    materials
}
