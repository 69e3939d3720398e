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
use super::toml_files::clip_file::{clips_text, read_clips, read_clips_text};
use super::toml_files::fields::{Field, TomlText};
use super::toml_files::revision::revised_rig_text;
use crate::Result;
use crate::error::bail;
use crate::math::Axis;
use crate::rig::{Asset, Clip, ClipOrigin, Format, NoteKind, Placement, RigSource};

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

/// `asset` with these clips of keys in its own text, in place of those that it had. Nothing unless it is a rig file that
/// can be edited.
pub fn with_own_clips(asset: &Asset, clips: Vec<Clip>) -> Option<Asset> {
    let source = asset.source.as_deref()?;
    let text = revised_rig_text(&source.text, &asset.rig, &clips)?;
    let mut revised = Asset { source: Some(Arc::new(RigSource { text, ..source.clone() })), ..asset.clone() };
    revised.clips.retain(|clip| clip.is_added());
    revised.clips.extend(clips.into_iter().map(|clip| Arc::new(Clip { origin: ClipOrigin::Rig, ..clip })));
    Some(revised)
}

/// The rig file `theirs` with the clips of `ours`, where both are changed from the text `base`. Nothing unless that
/// loses no change: ours must be to the clips alone, and theirs to anything else, sparing the joints that are keyed.
pub fn merge_clips(base: &str, ours: &Asset, theirs: &Asset) -> Option<Asset> {
    let split = |text: &str| {
        let mut rig: toml::Table = TomlText::new(text).as_str().parse().ok()?;
        Some((rig.remove("clip"), rig))
    };
    let (base_clips, base_rig) = split(base)?;
    let (_, our_rig) = split(&ours.source.as_ref()?.text)?;
    let (their_clips, their_rig) = split(&theirs.source.as_ref()?.text)?;
    if their_clips != base_clips || (our_rig != base_rig && our_rig != their_rig) {
        return None;
    }

    let text = clips_text(&ours.rig, ours.clips.iter().filter(|clip| !clip.is_added()));
    let clips = if text.is_empty() { Vec::new() } else { read_clips_text(&text, &theirs.rig).ok()? };
    with_own_clips(theirs, clips)
}

fn read_text(path: &Path, text: &str, context: &mut Context) -> Result<Asset> {
    let source = TomlText::new(text);
    let document = source.parse()?;
    let root = source.root(&document)?;
    if root.get("node").is_none() && root.get("joints").is_some() {
        bail!("this is a pose file, with no rig; open a rig and give this file with --pose");
    }
    if root.get("node").is_none() && root.get("clip").is_some() {
        bail!("this is a clip file, with no rig; open a rig and give this file with --motion");
    }
    root.only(&TOP_KEYS)?;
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
