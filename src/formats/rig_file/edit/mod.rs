//! Changes to the text of a rig file. Its comments and layout stay as they are.

use std::collections::BTreeMap;
use std::path::Path;

mod copying;
pub mod declared;
mod limb;
mod making_parts;
mod placing;
mod references;
mod templates;

use toml_edit::{DocumentMut, InlineTable, Item, Value};

pub use copying::MOST_REPEATS;
pub use limb::{LimbJoint, LimbShape};
pub use templates::{EMPTY_RIG, NEW_SHAPES, NEW_STEPS, UNTITLED, optional_keys};

use self::declared::Offset;
use self::references::{Renames, drop_lost_joints_from_clips};
use super::parts::Library;
use crate::error::bail;
use crate::formats::context::Context;
use crate::formats::paths::folder_of;
use crate::formats::source::listings::CachedSource;
use crate::formats::toml_files::fields::TomlText;
use crate::formats::toml_files::lists::{self, replace};
use crate::limits::MAX_EDITED_BYTES;
use crate::math::Axis;
use crate::rig::{Asset, NodeOrigin, Rig, RigSource};
use crate::{Error, Result};

/// One step of a path into a node's table.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Key {
    /// An entry of a table, such as `steps`.
    Name(String),
    /// An item of a list, from 0.
    Index(usize),
}

/// A change to one node's declaration, and so to every copy of it. Values are TOML text.
#[derive(Debug, Clone, PartialEq)]
pub enum RigEdit {
    /// Gives the entry at this path a value. Renaming a joint so also renames what refers to it.
    Set(Vec<Key>, String),
    /// Removes the entry or the item at this path.
    Remove(Vec<Key>),
    /// Appends to the list `steps` or `shapes` at this path.
    Append(Vec<Key>, String),
    /// Moves one item of a list.
    Move {
        /// The path to the list.
        list: Vec<Key>,
        /// The item's index now.
        from: usize,
        /// Its index afterward.
        to: usize,
    },
    /// Renames the node, a joint of it that has the same name, and whatever refers to those.
    Rename(String),
    /// Hangs the node from another node of the rig, or from none. Its steps stay as they are.
    Reparent(Option<usize>),
    /// The same, but its steps change so that at rest it stays where it is.
    MoveUnder(Option<usize>),
    /// Moves and turns the node on its parent, or one of its shapes on it.
    SetOffset {
        /// With none, it is the node's.
        shape: Option<usize>,
        /// Steps are added for what the list lacks.
        offset: Offset,
    },
    /// Sizes a shape. An end of it that is at the node stays there, and what is fixed to it goes along.
    Resize {
        /// Its index among the node's shapes.
        shape: usize,
        /// All of them, in the order of the file.
        sizes: Vec<f64>,
    },
    /// Makes a shape another kind, of about the same size. What is fixed to it goes along, as for `Resize`.
    Reshape(usize, LimbShape),
    /// Adds a node with a joint and a shape at the node's end.
    AddLimb(LimbJoint, LimbShape),
    /// Adds a copy of the node and its descendants beside it.
    Duplicate,
    /// Adds copies round an axis of the parent.
    Repeat {
        /// Counting the original.
        count: usize,
        /// It passes through the parent's origin.
        axis: Axis,
        /// From each to the next.
        degrees: f64,
    },
    /// Adds a copy in the parent's plane with this normal, and names the two left and right.
    Mirror(Axis),
    /// Moves the node's joints, shapes and descendants into a new part, which the node then uses.
    MakePart,
    /// Adds an empty node under it, with a name that is free.
    AddChild,
    /// Removes the node and its descendants, and their joints from the file's clips.
    Delete,
}

/// What an edit gives.
#[derive(Debug, Clone)]
pub struct EditedRig {
    /// Read from the new text.
    pub asset: Asset,
    /// The name in it of the node to select, if any is left.
    pub selected: Option<String>,
    /// The new name of each joint that has one, by its old name.
    pub renamed_joints: BTreeMap<String, String>,
}

/// Fails unless `node` is a node of a rig that can be edited.
fn source_of(asset: &Asset, node: usize) -> Result<&RigSource> {
    asset.rig.check_node(node)?;
    let Some(source) = asset.source.as_deref() else { bail!("only skelview's own rig files can be edited") };
    if source.text.len() > MAX_EDITED_BYTES {
        bail!(kind: PastLimit, "the file is past the limit of 16 MiB for editing in the window");
    }
    Ok(source)
}

fn parse(text: &str) -> Result<DocumentMut> {
    TomlText::new(text).as_str().parse().map_err(|error: toml_edit::TomlError| Error::new(error.message()))
}

/// The table that declares `node`.
pub fn declaration(asset: &Asset, node: usize) -> Result<toml::Table> {
    let source = source_of(asset, node)?;
    Ok(declared_in(&parse_values(&source.text)?, &source.origins[node]))
}

fn parse_values(text: &str) -> Result<toml::Table> {
    TomlText::new(text).as_str().parse().map_err(|error: toml::de::Error| Error::new(error.message()))
}

fn declared_in(root: &toml::Table, origin: &NodeOrigin) -> toml::Table {
    let list = match &origin.part {
        Some(part) => &root["parts"][&**part],
        None => &root["node"],
    };
    list[origin.index].as_table().cloned().unwrap_or_default()
}

pub fn apply(asset: &Asset, node: usize, edit: &RigEdit, files: &CachedSource) -> Result<EditedRig> {
    let source = source_of(asset, node)?;
    let mut editing = Editing {
        document: parse(&source.text)?,
        original: parse_values(&source.text)?,
        asset,
        origins: &source.origins,
        node,
        renamed_joints: BTreeMap::new(),
    };
    let selected = editing.apply(edit)?;
    let Editing { mut document, renamed_joints, .. } = editing;

    let mut context = Context::new(&asset.path, &asset.options, files);
    context.meshes = source.meshes.clone();
    // The user sees no lines here, so a position in the text would say nothing.
    let without_position = |error: Error| Error::new(error.message);
    // The clips may name joints that the edit has removed, so the rig is built without them first.
    let rig = rig_alone(&document.to_string(), folder_of(&asset.path), &mut context).map_err(without_position)?;
    drop_lost_joints_from_clips(&mut document, &rig);
    let text = document.to_string().replace("\r\n", "\n");
    let text = if source.text.contains("\r\n") { text.replace('\n', "\r\n") } else { text };
    let edited = super::read_text(&asset.path, &text, &mut context).map_err(without_position)?;
    let (notes, mut added) = context.finish();
    // An example's path is no file.
    added.read.remove(0);
    let mut inputs = asset.inputs.clone();
    inputs.extend(added);
    Ok(EditedRig { asset: Asset { path: asset.path.clone(), notes, inputs, ..edited }, selected, renamed_joints })
}

fn rig_alone(text: &str, folder: &Path, context: &mut Context) -> Result<Rig> {
    let toml = TomlText::new(text);
    let document = toml.parse()?;
    let (rig, _) = Library::read(toml.root(&document)?, folder, context)?.expand()?;
    Ok(rig)
}

struct Editing<'a> {
    document: DocumentMut,
    /// The file's values before the edit.
    original: toml::Table,
    asset: &'a Asset,
    origins: &'a [NodeOrigin],
    node: usize,
    renamed_joints: BTreeMap<String, String>,
}

fn node_list<'d>(document: &'d mut DocumentMut, origin: &NodeOrigin) -> &'d mut Item {
    match &origin.part {
        Some(part) => &mut document["parts"][&**part],
        None => &mut document["node"],
    }
}

fn parse_value(text: &str) -> Result<Value> {
    text.parse().map_err(|error: toml_edit::TomlError| Error::new(error.message()))
}

impl Editing<'_> {
    fn apply(&mut self, edit: &RigEdit) -> Result<Option<String>> {
        if matches!(edit, RigEdit::Duplicate | RigEdit::Repeat { .. } | RigEdit::Mirror(_)) {
            self.node = self.whole_copy();
        }
        let (node, rig) = (self.node, &*self.asset.rig);
        match edit {
            RigEdit::Set(path, value) => self.set(path, parse_value(value)?)?,
            RigEdit::Remove(path) => match path.split_last() {
                Some((Key::Index(index), list)) => {
                    lists::remove(self.at(list)?, *index);
                }
                Some((Key::Name(name), table)) => lists::remove_key(self.at(table)?, name),
                None => bail!("there is nothing to remove"),
            },
            RigEdit::Append(path, value) => {
                let table = self.with_fresh_joint_name(parse_value(value)?);
                lists::push(self.at(path)?, table);
                if path[..] == [Key::Name("shapes".into())] {
                    lists::wrap_if_long(self.at(path)?);
                }
            }
            RigEdit::Move { list, from, to } => lists::reorder(self.at(list)?, *from, *to),
            RigEdit::Rename(name) => return Ok(Some(self.rename(name))),
            RigEdit::MoveUnder(parent) => self.move_under(*parent)?,
            RigEdit::SetOffset { shape, offset } => self.set_offset(*shape, *offset)?,
            RigEdit::Resize { shape, sizes } => self.resize(*shape, sizes)?,
            RigEdit::Reshape(shape, kind) => self.reshape(*shape, *kind)?,
            RigEdit::AddLimb(joint, shape) => return self.add_limb(*joint, *shape).map(Some),
            RigEdit::Duplicate => return self.duplicate().map(Some),
            RigEdit::Repeat { count, axis, degrees } => return self.repeat(*count, *axis, *degrees).map(Some),
            RigEdit::Mirror(axis) => return self.mirror(*axis).map(Some),
            RigEdit::MakePart => self.make_part()?,
            RigEdit::Reparent(parent) => self.reparent(*parent)?,
            RigEdit::AddChild => return Ok(Some(self.add_child())),
            RigEdit::Delete => {
                self.delete();
                return Ok(rig.nodes()[node].parent.map(|parent| rig.nodes()[parent].name.clone()));
            }
        }
        Ok(Some(rig.nodes()[node].name.clone()))
    }

    fn table(&mut self, node: usize) -> &mut Item {
        let origin = &self.origins[node];
        &mut node_list(&mut self.document, origin)[origin.index]
    }

    fn at(&mut self, path: &[Key]) -> Result<&mut Item> {
        let found = path.iter().try_fold(self.table(self.node), |item, key| match key {
            Key::Name(name) => item.get_mut(name),
            Key::Index(index) => item.get_mut(index),
        });
        found.ok_or_else(|| Error::new("that entry is no longer there"))
    }

    /// What comes before the node's own name in its full one.
    fn prefix(&self, node: usize) -> String {
        let own = self.declared(node)["name"].as_str().map_or(0, str::len);
        let full = &self.asset.rig.nodes()[node].name;
        full[..full.len() - own].to_owned()
    }

    /// A node's table as it was before the edit.
    fn declared(&self, node: usize) -> toml::Table {
        declared_in(&self.original, &self.origins[node])
    }

    /// Whether `other` is, as the node is, one of the file's own nodes, or in the same copy of a part.
    fn is_in_same_list(&self, other: usize) -> bool {
        self.origins[other].part == self.origins[self.node].part && self.prefix(other) == self.prefix(self.node)
    }

    /// The node, and then those of its descendants that are declared beside it.
    fn members(&self) -> Vec<usize> {
        self.asset.rig.subtree(self.node).filter(|&member| self.is_in_same_list(member)).collect()
    }

    /// Where in the node's list a new table keeps the file in the order of the tree.
    fn index_after_subtree(&self) -> usize {
        self.members().into_iter().map(|member| self.origins[member].index + 1).max().unwrap_or(0)
    }

    /// The node that uses the part that the node is in.
    fn host(&self) -> Option<usize> {
        self.asset.rig.find_node(self.prefix(self.node).strip_suffix('/')?)
    }

    /// The node or, if it is all there is to a copy of a part, the node that uses the part. The two look the same.
    fn whole_copy(&self) -> usize {
        let rig = &*self.asset.rig;
        let is_bare = |host: usize| rig.nodes()[host].shapes.is_empty() && rig.children(host).eq([self.node]);
        self.host().filter(|&host| is_bare(host)).unwrap_or(self.node)
    }

    /// Returns the new full name.
    fn rename(&mut self, name: &str) -> String {
        let own = self.names_of(&[self.node]);
        let is_free = !self.names_in_list().joints.contains(name);
        let of_joint = |joint: &str| if is_free && joint == own.nodes[0] { name } else { joint }.to_owned();
        self.rename_members(&[self.node], &Renames::of(&own, |_| name.to_owned(), of_joint));
        self.prefix(self.node) + name
    }

    /// This node in each copy of its part.
    fn copies(&self) -> Vec<usize> {
        (0..self.origins.len()).filter(|&other| self.origins[other] == self.origins[self.node]).collect()
    }

    fn set(&mut self, path: &[Key], value: Value) -> Result<()> {
        let names_joint = matches!(path.last(), Some(Key::Name(key)) if templates::JOINT_KINDS.contains(&key.as_str()));
        let old_text = self.at(path)?.as_str().map(String::from);
        if names_joint && let (Some(old), Some(new)) = (old_text, value.as_str()) {
            self.in_every_copy(&Renames { nodes: Vec::new(), joints: vec![(old, new.to_owned())] }).apply(self);
        }
        match path.split_last() {
            Some((Key::Name(name), table)) => lists::set_key(self.at(table)?, name, value),
            _ => replace(self.at(path)?, value),
        }
        Ok(())
    }

    fn with_fresh_joint_name(&mut self, value: Value) -> InlineTable {
        let mut table = value.as_inline_table().cloned().unwrap_or_default();
        let prefixes: Vec<String> = self.copies().into_iter().map(|copy| self.prefix(copy)).collect();
        let is_taken = |name: &str| prefixes.iter().any(|prefix| has_joint_or_ball(&self.asset.rig, prefix, name));
        for kind in templates::JOINT_KINDS {
            if let Some(name) = table.get_mut(kind) {
                *name = fresh_name(name.as_str().unwrap_or(kind), is_taken).into();
            }
        }
        table.fmt();
        table
    }

    fn reparent(&mut self, parent: Option<usize>) -> Result<()> {
        let prefix = self.prefix(self.node);
        if let Some(parent) = parent {
            self.asset.rig.check_node(parent)?;
        }
        let parent_name = parent.map(|parent| self.asset.rig.nodes()[parent].name.as_str());
        match parent_name {
            Some(name) if prefix.strip_suffix('/') != Some(name) => {
                let Some(name_in_part) = name.strip_prefix(&prefix) else {
                    bail!("a node of a part can only hang from another node of that part")
                };
                lists::set_key(self.table(self.node), "parent", name_in_part.into());
            }
            // With no `parent`, a node hangs from the host of its part, or is a root.
            _ => lists::remove_key(self.table(self.node), "parent"),
        }
        Ok(())
    }

    fn add_child(&mut self) -> String {
        let (prefix, rig) = (self.prefix(self.node), &*self.asset.rig);
        let name = fresh_name("node", |name| rig.find_node(&format!("{prefix}{name}")).is_some());
        let table = [("name", name.as_str()), ("parent", &rig.nodes()[self.node].name[prefix.len()..])];
        lists::push(node_list(&mut self.document, &self.origins[self.node]), table.into_iter().collect());
        prefix + &name
    }

    fn delete(&mut self) {
        let origin = &self.origins[self.node];
        let subtree = &self.origins[self.asset.rig.subtree(self.node)];
        let mut doomed: Vec<usize> =
            subtree.iter().filter(|other| other.part == origin.part).map(|other| other.index).collect();
        doomed.sort_unstable();
        doomed.dedup();
        for index in doomed.into_iter().rev() {
            let list = node_list(&mut self.document, origin);
            let removed = lists::remove(list, index);
            // A part with no nodes must still be there for the nodes that use it.
            if list.as_array_of_tables().is_some_and(|tables| tables.is_empty()) {
                *list = toml_edit::value(toml_edit::Array::new());
            }
            if let Some(table) = removed {
                lists::keep_loose_comments(&mut self.document, &table);
            }
        }
    }
}

fn has_joint_or_ball(rig: &Rig, prefix: &str, name: &str) -> bool {
    rig.find_joint(&format!("{prefix}{name}")).is_some() || rig.find_joint(&format!("{prefix}{name}.x")).is_some()
}

/// `stem`, or else `stem2` and so on.
fn fresh_name(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut name = stem.to_owned();
    let mut number = 1;
    while is_taken(&name) {
        number += 1;
        name = format!("{stem}{number}");
    }
    name
}
