//! FBX, through ufbx.

mod chain;
mod materials;
pub mod meshes;
mod names;
mod nodes;
mod takes;
mod unread;

use std::path::Path;

use glam::{DAffine3, DVec3};

use self::names::Names;
use super::context::Context;
use super::paths::folder_of;
use crate::math::Axis;
use crate::rig::{AngleUnit, Asset, Format, NoteKind, Placement};
use crate::{Error, Result, limits};

/// For a file whose own rate or unit is unusable. FBX's usual unit is the centimetre.
const FALLBACK_FPS: f64 = 30.0;
const FALLBACK_METRES: f64 = 0.01;
const BELIEVABLE_FPS: std::ops::RangeInclusive<f64> = 1.0..=1000.0;
/// ufbx's memory is capped, in proportion to what deflate can unpack.
const MOST_MEMORY_A_BYTE: usize = 200;
const MEMORY_ALWAYS_ALLOWED: usize = 256 << 20;
/// How closely an error can say where the damage is.
const BYTES_BETWEEN_REPORTS: u64 = 1024;

const FORMAT: Format = Format::new("fbx");

pub fn read(path: &Path, bytes: &[u8], context: &mut Context) -> Result<Asset> {
    let (scene, encoding) = if bytes.starts_with(b"Kaydara FBX Binary") {
        load_with_names(bytes, context)?
    } else {
        let mut text = context.decode(bytes);
        // Some old editors end lines with CR alone, which would not end a comment.
        if !text.contains('\n') {
            text = text.replace('\r', "\n").into();
        }
        load_with_names(text.as_bytes(), context)?
    };
    materials::name_textures(&scene, folder_of(path), context);
    limits::check_node_count(scene.nodes.count)?;
    unread::note_unread(&scene, context);

    let hierarchy = nodes::read(&scene, folder_of(path), encoding, context)?;
    let mut names: Vec<String> = scene.anim_stacks.iter().map(|take| encoding.name_of(&take.element)).collect();
    context.unique_names(&mut names);
    let stated_fps = scene.settings.frames_per_second;
    let fps = if BELIEVABLE_FPS.contains(&stated_fps) { stated_fps } else { FALLBACK_FPS };
    let mut clips = Vec::new();
    for (index, (take, name)) in scene.anim_stacks.iter().zip(names).enumerate() {
        context.progress.set_parsing_item("take", index, scene.anim_stacks.count);
        clips.push(takes::read(take, name, fps, &hierarchy.targets)?);
    }

    let placement = placement(&scene.settings, context);
    let rig = hierarchy.builder.build_imported(AngleUnit::Degrees)?;
    Ok(Asset::new(FORMAT, rig, clips, placement))
}

/// A file whose names are not UTF-8 is parsed a second time, to get at their bytes.
fn load_with_names(bytes: &[u8], context: &mut Context) -> Result<(ufbx::SceneRoot, Names)> {
    let scene = load(bytes, LoadAs::Fbx)?;
    if !Names::are_garbled(&scene) {
        return Ok((scene, Names::default()));
    }
    let scene = load(bytes, LoadAs::FbxWithDocument)?;
    let names = Names::detect(&scene);
    context.note_encoding(names.encoding.unwrap_or(encoding_rs::UTF_8));
    Ok((scene, names))
}

fn placement(settings: &ufbx::SceneSettings, context: &mut Context) -> Placement {
    // ufbx numbers the directions +x, −x, +y, −y, +z, −z.
    let direction = settings.axes.up as usize;
    let up = Axis::ALL.get(direction / 2).copied().unwrap_or(Axis::Y);
    if direction % 2 == 1 {
        context.note(NoteKind::Appearance, "The file's up axis is a negative one, so the figure is upside down.");
    }
    let is_usable = settings.unit_meters.is_normal() && settings.unit_meters > 0.0;
    Placement::new(up, if is_usable { settings.unit_meters } else { FALLBACK_METRES })
}

#[derive(Clone, Copy, PartialEq)]
pub enum LoadAs {
    Fbx,
    /// Also keeps the file's own tree of values, which takes more memory.
    FbxWithDocument,
    Obj,
}

/// Parses a file. ufbx opens no other file unless it is asked to.
pub fn load(bytes: &[u8], load_as: LoadAs) -> Result<ufbx::SceneRoot> {
    let file_format = if load_as == LoadAs::Obj { ufbx::FileFormat::Obj } else { ufbx::FileFormat::Fbx };
    let memory_limit = bytes.len().saturating_mul(MOST_MEMORY_A_BYTE).saturating_add(MEMORY_ALWAYS_ALLOWED);
    let mut reached = 0;
    let mut note_progress = |progress: &ufbx::Progress| {
        reached = progress.bytes_read;
        ufbx::ProgressResult::Continue
    };
    let allocator = || ufbx::AllocatorOpts { memory_limit, ..Default::default() };
    let options = ufbx::LoadOpts {
        file_format,
        use_blender_pbr_material: true,
        retain_dom: load_as == LoadAs::FbxWithDocument,
        temp_allocator: allocator(),
        result_allocator: allocator(),
        progress_cb: ufbx::ProgressCb::Mut(&mut note_progress),
        progress_interval_hint: BYTES_BETWEEN_REPORTS,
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

fn property(node: &ufbx::Node, name: &str) -> Option<DVec3> {
    let value = ufbx::find_prop(&node.element.props, name)?.value_vec4;
    Some(DVec3::new(value.x, value.y, value.z))
}

fn affine(m: &ufbx::Matrix) -> DAffine3 {
    DAffine3::from_cols_array(&[m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23])
}

/// ufbx lists parents first, after a root of its own. So its node i is node i − 1 of the rig.
fn rig_index(node: &ufbx::Node) -> Option<usize> {
    (node.element.typed_id as usize).checked_sub(1)
}
