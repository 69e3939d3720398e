//! FBX, through ufbx.

pub mod meshes;
mod names;
mod nodes;
mod takes;
pub mod unread;

use std::path::Path;

use glam::{DAffine3, DVec3};

use self::names::Names;
use super::context::Context;
use super::paths::folder_of;
use crate::math::Axis;
use crate::rig::{AngleUnit, Asset, Format, NoteKind, Placement};
use crate::{Error, Result, limits};

const FORMAT: Format = Format { has_rich_materials: true, ..Format::new("fbx") };

pub fn read(path: &Path, bytes: &[u8], context: &mut Context) -> Result<Asset> {
    let text = (!bytes.starts_with(b"Kaydara FBX Binary")).then(|| context.decode(bytes));
    // Some old editors end lines with CR alone, which would not end a comment.
    let text = text.map(|text| if text.contains('\n') { text } else { text.replace('\r', "\n").into() });
    let bytes = text.as_ref().map_or(bytes, |text| text.as_bytes());
    let (mut scene, mut encoding) = (load(bytes, Contents::Fbx)?, Names::default());
    if Names::are_garbled(&scene) {
        scene = load(bytes, Contents::FbxWithDocument)?;
        encoding = Names::detect(&scene);
        context.note_encoding(encoding.encoding.unwrap_or(encoding_rs::UTF_8));
    }
    meshes::name_textures(&scene, folder_of(path), context);
    limits::check_node_count(scene.nodes.count)?;
    unread::note_unread(&scene, context);

    let hierarchy = nodes::read(&scene, folder_of(path), encoding, context)?;
    let mut names: Vec<String> = scene.anim_stacks.iter().map(|take| encoding.name_of(&take.element)).collect();
    context.unique_names(&mut names);
    let fps = Some(scene.settings.frames_per_second).filter(|fps| (1.0..=1000.0).contains(fps)).unwrap_or(30.0);
    let mut clips = Vec::new();
    for (index, (take, name)) in scene.anim_stacks.iter().zip(names).enumerate() {
        context.progress.set_parsing_item("take", index, scene.anim_stacks.count);
        clips.push(takes::read(take, name, fps, &hierarchy.targets)?);
    }

    let up = Axis::ALL.get(scene.settings.axes.up as usize / 2).copied().unwrap_or(Axis::Y);
    if scene.settings.axes.up as usize % 2 == 1 {
        context.note(NoteKind::Appearance, "The file's up axis is a negative one, so the figure is upside down.");
    }
    let unit = Some(scene.settings.unit_meters).filter(|unit| unit.is_normal() && *unit > 0.0).unwrap_or(0.01);
    let rig = hierarchy.builder.build_imported(AngleUnit::Degrees)?;
    Ok(Asset::new(FORMAT, rig, clips, Placement::new(up, unit)))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Contents<'a> {
    Fbx,
    /// Also keeps the file's own tree of values, which takes more memory.
    FbxWithDocument,
    /// With the text of its MTL files.
    Obj(&'a str),
}

/// ufbx opens no other file unless asked to. Its memory is capped, in proportion to what deflate can unpack.
pub fn load(bytes: &[u8], contents: Contents) -> Result<ufbx::SceneRoot> {
    let (file_format, materials) = match contents {
        Contents::Obj(materials) => (ufbx::FileFormat::Obj, Some(materials).filter(|text| !text.is_empty())),
        _ => (ufbx::FileFormat::Fbx, None),
    };
    let memory_limit = (256 << 20) + bytes.len().saturating_mul(200);
    let mut reached = 0;
    let mut note_progress = |progress: &ufbx::Progress| {
        reached = progress.bytes_read;
        ufbx::ProgressResult::Continue
    };
    let allocator = || ufbx::AllocatorOpts { memory_limit, ..Default::default() };
    let options = ufbx::LoadOpts {
        file_format,
        obj_mtl_data: materials.map_or(Default::default(), |text| text.as_bytes().into()),
        retain_dom: contents == Contents::FbxWithDocument,
        temp_allocator: allocator(),
        result_allocator: allocator(),
        progress_cb: ufbx::ProgressCb::Mut(&mut note_progress),
        progress_interval_hint: 1024,
        ..Default::default()
    };
    let loaded = ufbx::load_memory(bytes, options);
    loaded.map_err(|error| {
        Error::new(format!("the file is damaged, or is not of this kind, after byte {reached}: {}", error.description))
    })
}

fn vector(v: ufbx::Vec3) -> DVec3 {
    DVec3::new(v.x, v.y, v.z)
}

fn affine(m: &ufbx::Matrix) -> DAffine3 {
    DAffine3::from_cols_array(&[m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23])
}

/// ufbx lists parents first, after a root of its own. So its node i is node i − 1 of the rig.
fn rig_index(node: &ufbx::Node) -> Option<usize> {
    (node.element.typed_id as usize).checked_sub(1)
}
