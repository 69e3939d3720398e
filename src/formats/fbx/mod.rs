//! FBX, through ufbx.

pub mod meshes;
mod nodes;
mod takes;

use std::path::Path;

use glam::{DAffine3, DVec3};

use super::context::Context;
use super::paths::folder_of;
use crate::math::Axis;
use crate::rig::{AngleUnit, Asset, Format, NoteKind, Placement};
use crate::{Error, Result, limits};

pub fn read(path: &Path, bytes: &[u8], context: &mut Context) -> Result<Asset> {
    let text = (!bytes.starts_with(b"Kaydara FBX Binary")).then(|| context.decode(bytes));
    // Some old editors end lines with CR alone, which would not end a comment.
    let text = text.map(|text| if text.contains('\n') { text } else { text.replace('\r', "\n").into() });
    let scene = load(text.as_ref().map_or(bytes, |text| text.as_bytes()), ufbx::FileFormat::Fbx, None)?;
    meshes::name_textures(&scene, folder_of(path), context);
    limits::check_node_count(scene.nodes.count)?;
    for warning in &scene.metadata.warnings {
        context.note_about(NoteKind::Detail, "The file has faults that were repaired", &warning.description);
    }
    if scene.constraints.count > 0 {
        context.note(NoteKind::Numbers, "Constraints are left out. Bake them before exporting to see their effect.");
    }

    let hierarchy = nodes::read(&scene, folder_of(path), context)?;
    let mut names: Vec<String> = scene.anim_stacks.iter().map(|take| take.element.name.to_string()).collect();
    context.unique_names(&mut names);
    let fps = Some(scene.settings.frames_per_second).filter(|fps| (1.0..=1000.0).contains(fps)).unwrap_or(30.0);
    let mut clips = Vec::new();
    for (index, (take, name)) in scene.anim_stacks.iter().zip(names).enumerate() {
        context.progress.item("take", index, scene.anim_stacks.count);
        clips.push(takes::read(take, name, fps, &hierarchy.targets)?);
    }

    let up = Axis::ALL.get(scene.settings.axes.up as usize / 2).copied().unwrap_or(Axis::Y);
    if scene.settings.axes.up as usize % 2 == 1 {
        context.note(NoteKind::Appearance, "The file's up axis is a negative one, so the figure is upside down.");
    }
    let unit = Some(scene.settings.unit_meters).filter(|unit| unit.is_normal() && *unit > 0.0).unwrap_or(0.01);
    let rig = hierarchy.builder.build_imported(AngleUnit::Degrees)?;
    Ok(Asset::new(Format::Fbx, rig, clips, Placement { up, unit }))
}

/// ufbx opens no other file unless asked to. Its memory is capped, in proportion to what deflate can unpack.
pub fn load(bytes: &[u8], file_format: ufbx::FileFormat, materials: Option<&str>) -> Result<ufbx::SceneRoot> {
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
