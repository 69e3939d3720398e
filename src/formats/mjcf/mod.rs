//! MJCF, the models of MuJoCo.
//!
//! `model` reads one file with its includes, and `attributes` an element with its defaults. `tree` walks the bodies,
//! with `joints`, `geoms` and `mass` for what they hold. `links` then adds what names them: couplings, loops and keys.

mod attributes;
mod geoms;
mod joints;
mod library;
mod links;
mod mass;
mod model;
mod tree;

use std::path::Path;

use self::library::Library;
use self::tree::Tree;
use super::contents::{Contents, Sniffed};
use super::context::Context;
use super::placeholders::size_placeholders;
use super::text::{self, xml};
use crate::error::bail;
use crate::math::Axis;
use crate::rig::{AngleUnit, Asset, Format, Placement};
use crate::{Result, words};

const FORMAT: Format = Format { starts_at_rest: true, ..Format::new("mjcf") };

pub fn sniff(bytes: &[u8]) -> Option<Sniffed> {
    let root = xml::root_name(&text::decode(bytes).0)?;
    if root.starts_with("mujoco") { Some(Sniffed::Sure(Contents::Rig)) } else { None }
}

/// False for the assets, actuators and keys that a model includes.
pub fn may_be_whole_model(bytes: &[u8]) -> bool {
    let text = text::decode(bytes).0;
    xml::root_name(&text).is_some_and(|root| root == "mujoco") && text.contains("<worldbody")
}

pub fn read(path: &Path, bytes: &[u8], context: &mut Context) -> Result<Asset> {
    let library = Library::read(path, bytes, context)?;
    library.check_size()?;
    let mut tree = Tree::grow(&library, context)?;
    geoms::add_shapes(&mut tree, context)?;
    mass::add_masses(&mut tree, context)?;
    links::couple(&mut tree, context)?;

    let Tree { mut builder, instances, .. } = tree;
    if builder.nodes.is_empty() {
        bail!("the model has no bodies. If this file is only a part of one, open the file that includes it");
    }
    // Names are unique only within a kind. Bodies keep theirs.
    let (sites, bodies): (Vec<_>, Vec<_>) = builder.nodes.iter_mut().partition(|node| node.is_helper);
    for name in words::make_unique(bodies.into_iter().chain(sites).map(|node| &mut node.name)) {
        context.note_renamed(&name);
    }
    let rig = size_placeholders(builder).build_imported(AngleUnit::Radians)?;
    let clips = links::keyframes(&rig, &instances, context)?;
    Ok(Asset::new(FORMAT, rig, clips, Placement::new(Axis::Z, 1.0)))
}
