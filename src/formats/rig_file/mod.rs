//! skelview's own rig files.

pub mod edit;
mod parts;
mod shapes;
mod steps;

use std::path::Path;
use std::sync::Arc;

use self::parts::Library;
use super::context::Context;
use super::paths::folder_of;
use super::toml_files::TOP_KEYS;
use super::toml_files::clip_file::read_clips;
use super::toml_files::fields::{Field, TomlText};
use crate::Result;
use crate::error::bail;
use crate::math::Axis;
use crate::rig::{Asset, Format, NoteKind, Placement, RigSource};

const MOST_REST_WARNINGS: usize = 20;

const FORMAT: Format = Format { starts_at_rest: true, ..Format::new("rig") };

pub fn read(path: &Path, bytes: &[u8], context: &mut Context) -> Result<Asset> {
    let text = context.decode(bytes);
    read_text(path, &text, context)
}

/// A rig file with one bare node, which is on no disk.
pub fn empty_rig() -> Result<Asset> {
    Ok(Asset {
        path: edit::UNTITLED.into(),
        ..read_text(edit::UNTITLED.as_ref(), edit::EMPTY_RIG, &mut Context::default())?
    })
}

fn read_text(path: &Path, text: &str, context: &mut Context) -> Result<Asset> {
    let source = TomlText::new(text);
    let document = source.parse()?;
    let root = source.root(&document)?;
    if root.get("node").is_none() && root.get("joints").is_some() {
        bail!("this is a pose file, with no rig; open a rig and give this file with --pose");
    }
    root.only(&TOP_KEYS)?;
    if root.get("node").is_none() && root.get("clip").is_some() {
        bail!("this is a clip file, with no rig; open a rig and give this file with --motion");
    }
    let up =
        root.optional("up", |up| Axis::from_name(up.text()?).ok_or_else(|| up.expected("\"x\", \"y\" or \"z\"")))?;
    let placement = Placement::new(up.unwrap_or(Axis::Y), root.optional("unit", Field::positive)?.unwrap_or(1.0));

    let (rig, origins) = Library::read(root, folder_of(path), context)?.expand()?;
    let clips = read_clips(root, &rig, context)?;
    let free = rig.joints().iter().filter(|joint| joint.follows.is_none());
    let warnings = free.filter_map(|joint| joint.limit_warning(joint.rest, rig.units()));
    for warning in warnings.take(MOST_REST_WARNINGS) {
        context.note(NoteKind::Detail, format!("At rest, {warning}."));
    }
    let source = Some(Arc::new(RigSource { meshes: context.meshes.clone(), text: text.to_owned(), origins }));
    Ok(Asset { source, ..Asset::new(FORMAT, rig, clips, placement) })
}
