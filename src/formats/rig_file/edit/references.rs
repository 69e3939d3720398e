//! Keeps parents, followers and clips pointing at the right things when names change.

use std::collections::HashSet;

use toml_edit::{DocumentMut, Item, TableLike};

use super::Editing;
use super::templates::JOINT_KINDS;
use crate::formats::toml_files::lists::{replace, tables};
use crate::rig::Rig;

/// Old and new full names, one pair for each copy of the renamed thing.
pub(super) struct Renames {
    pairs: Vec<(String, String)>,
    of_joint: bool,
}

impl Renames {
    pub fn of_node(editing: &mut Editing, new: &str) -> Self {
        let copies = editing.copies().into_iter();
        let pairs = copies.map(|copy| (editing.asset.rig.nodes()[copy].name.clone(), editing.prefix(copy) + new));
        Self { pairs: pairs.collect(), of_joint: false }
    }

    pub fn of_joint(editing: &mut Editing, old: &str, new: &str) -> Self {
        let prefixes = editing.copies().into_iter().map(|copy| editing.prefix(copy));
        Self { pairs: prefixes.map(|prefix| (prefix.clone() + old, prefix + new)).collect(), of_joint: true }
    }

    /// What the full name of a node or a joint becomes.
    fn renamed(&self, name: &str, is_joint: bool) -> String {
        for (old, new) in &self.pairs {
            let Some(rest) = name.strip_prefix(old.as_str()) else { continue };
            let applies = if self.of_joint {
                is_joint && ["", ".x", ".y", ".z"].contains(&rest)
            } else {
                // All that is in a node's part has the node's name in front.
                rest.starts_with('/') || (rest.is_empty() && !is_joint)
            };
            if applies {
                return format!("{new}{rest}");
            }
        }
        name.to_owned()
    }

    /// Makes a reference to `target` follow the renaming. A reference is the end of its target's full name, and keeps
    /// the scope that it leaves out.
    fn update(&self, reference: Option<&mut Item>, target: &str, is_joint: bool) {
        let Some(reference) = reference else { return };
        let Some(scope) = reference.as_str().and_then(|tail| target.strip_suffix(tail)) else { return };
        let new_scope = self.renamed(scope, false);
        let new_target = self.renamed(target, is_joint);
        if let Some(tail) = new_target.strip_prefix(&new_scope).filter(|&tail| reference.as_str() != Some(tail)) {
            replace(reference, tail.into());
        }
    }

    /// Call it before the name itself changes.
    pub fn apply(&self, editing: &mut Editing) {
        self.update_parents_and_leaders(editing);
        for joints in clip_joint_tables(&mut editing.document) {
            self.rename_keys(joints);
        }
    }

    fn update_parents_and_leaders(&self, editing: &mut Editing) {
        let rig = &*editing.asset.rig;
        let mut seen = HashSet::new();
        for (node, origin) in editing.origins.iter().enumerate() {
            // The copies of a part share one table.
            if !seen.insert(origin) {
                continue;
            }
            let prefix = editing.prefix(node);
            let table = editing.table(node);
            if let Some(parent) = rig.nodes()[node].parent {
                self.update(existing(table, "parent"), &rig.nodes()[parent].name, false);
            }
            for step in existing(table, "steps").into_iter().flat_map(tables) {
                let name = JOINT_KINDS.iter().find_map(|kind| step.get(kind)?.as_str());
                let joint = name.and_then(|name| rig.find_joint(&format!("{prefix}{name}")));
                if let Some(follows) = joint.and_then(|joint| rig.joints()[joint].follows) {
                    let reference = step.get_mut("follows").and_then(|follows| existing(follows, "joint"));
                    self.update(reference, &rig.joints()[follows.leader].name, true);
                }
            }
        }
    }

    fn rename_keys(&self, joints: &mut dyn TableLike) {
        if joints.iter().all(|(name, _)| self.renamed(name, true) == name) {
            return;
        }
        // A key cannot change in place, so all are taken out and put back in their order.
        let keys: Vec<toml_edit::Key> = joints.iter().filter_map(|(name, _)| joints.key(name).cloned()).collect();
        let entries: Vec<_> = keys.into_iter().filter_map(|key| Some((joints.remove(key.get())?, key))).collect();
        for (value, key) in entries {
            let name = self.renamed(key.get(), true);
            let key = if name == key.get() {
                key
            } else {
                toml_edit::Key::new(name).with_leaf_decor(key.leaf_decor().clone())
            };
            joints.entry_format(&key).or_insert(value);
        }
    }
}

/// Unlike indexing, this never adds the key.
fn existing<'a>(table: &'a mut Item, key: &str) -> Option<&'a mut Item> {
    table.as_table_like_mut()?.get_mut(key)
}

fn clip_joint_tables(document: &mut DocumentMut) -> Vec<&mut dyn TableLike> {
    let clips = document.get_mut("clip").into_iter().flat_map(tables);
    let keys = clips.filter_map(|clip| clip.get_mut("key")).flat_map(tables);
    keys.filter_map(|key| key.get_mut("joints")?.as_table_like_mut()).collect()
}

pub(super) fn drop_lost_joints_from_clips(document: &mut DocumentMut, rig: &Rig) {
    for joints in clip_joint_tables(document) {
        let lost = joints.iter().filter(|(name, value)| is_lost(rig, name, value));
        let lost: Vec<String> = lost.map(|(name, _)| name.to_owned()).collect();
        // The blank before a closing brace belongs to the last value.
        let ends_in_blank = joints.iter().last().is_some_and(|(_, value)| suffix_of(value) == Some(" "));
        for name in lost {
            joints.remove(&name);
        }
        if ends_in_blank && let Some((_, Item::Value(last))) = joints.iter_mut().last() {
            last.decor_mut().set_suffix(" ");
        }
    }
}

/// An entry is one joint's value, or a table of a ball's axes.
fn is_lost(rig: &Rig, name: &str, value: &Item) -> bool {
    match value.as_table_like() {
        Some(axes) => axes.iter().any(|(axis, _)| rig.find_free_joint(&format!("{name}.{axis}")).is_none()),
        None => rig.find_free_joint(name).is_none(),
    }
}

fn suffix_of(item: &Item) -> Option<&str> {
    item.as_value()?.decor().suffix()?.as_str()
}
