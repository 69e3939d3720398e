//! Keeps parents, followers and clips pointing at the right things when names change.

use std::collections::HashSet;

use toml_edit::{DocumentMut, Item, TableLike};

use super::Editing;
use super::declared::items;
use super::templates::JOINT_KINDS;
use crate::formats::toml_files::lists::{rename_keys, replace, tables};
use crate::rig::Rig;

/// The names of some nodes and of their joints, or something for each of those.
#[derive(Default)]
pub(super) struct Names<T> {
    pub nodes: T,
    pub joints: T,
}

/// Old and new names.
pub(super) type Renames = Names<Vec<(String, String)>>;

impl Editing<'_> {
    /// As the tables of these nodes have them, with no prefix.
    pub(super) fn names_of(&self, nodes: &[usize]) -> Names<Vec<String>> {
        let mut names = Names::<Vec<String>>::default();
        for &node in nodes {
            let table = self.declared(node);
            names.nodes.extend(table.get("name").and_then(toml::Value::as_str).map(String::from));
            for step in items(&table, "steps") {
                names.joints.extend(JOINT_KINDS.iter().find_map(|kind| step.get(kind)?.as_str()).map(String::from));
            }
        }
        names
    }

    /// Those of the list that the node is declared in.
    pub(super) fn names_in_list(&self) -> Names<HashSet<String>> {
        let nodes: Vec<usize> = (0..self.origins.len()).filter(|&node| self.is_in_same_list(node)).collect();
        let Names { nodes, joints } = self.names_of(&nodes);
        Names { nodes: nodes.into_iter().collect(), joints: joints.into_iter().collect() }
    }

    /// From names in the node's list to full names, with a pair for each copy of that list.
    pub(super) fn in_every_copy(&self, renames: &Renames) -> Renames {
        let mut full = Renames::default();
        for copy in self.copies() {
            let prefix = self.prefix(copy);
            let prefixed = |(old, new): &(String, String)| (format!("{prefix}{old}"), format!("{prefix}{new}"));
            full.nodes.extend(renames.nodes.iter().map(prefixed));
            full.joints.extend(renames.joints.iter().map(prefixed));
        }
        full
    }

    /// Gives new names to some nodes of the node's list or to their joints, and to whatever refers to those.
    pub(super) fn rename_members(&mut self, members: &[usize], renames: &Renames) {
        self.in_every_copy(renames).apply(self);
        for &member in members {
            renames.rename_declarations(self.table(member));
        }
    }
}

impl Renames {
    pub fn of(
        names: &Names<Vec<String>>,
        mut of_node: impl FnMut(&str) -> String,
        mut of_joint: impl FnMut(&str) -> String,
    ) -> Self {
        Self {
            nodes: names.nodes.iter().map(|name| (name.clone(), of_node(name))).collect(),
            joints: names.joints.iter().map(|name| (name.clone(), of_joint(name))).collect(),
        }
    }

    /// What the name of a node or a joint becomes.
    fn renamed(&self, name: &str, is_joint: bool) -> String {
        for (old, new) in &self.joints {
            if let Some(axis) = name.strip_prefix(old.as_str())
                && is_joint
                && ["", ".x", ".y", ".z"].contains(&axis)
            {
                return format!("{new}{axis}");
            }
        }
        for (old, new) in &self.nodes {
            // All that is in a node's part has the node's name in front.
            if let Some(rest) = name.strip_prefix(old.as_str())
                && (rest.starts_with('/') || (rest.is_empty() && !is_joint))
            {
                return format!("{new}{rest}");
            }
        }
        name.to_owned()
    }

    fn rename(&self, name: Option<&mut Item>, is_joint: bool) {
        let Some(name) = name else { return };
        if let Some(new) = name.as_str().map(|old| self.renamed(old, is_joint))
            && name.as_str() != Some(&new)
        {
            replace(name, new.into());
        }
    }

    /// The names that a node's table gives to the node and to its joints.
    pub fn rename_declarations(&self, table: &mut Item) {
        self.rename(existing(table, "name"), false);
        for step in existing(table, "steps").into_iter().flat_map(tables) {
            for kind in JOINT_KINDS {
                self.rename(step.get_mut(kind), true);
            }
        }
    }

    /// The parent and the leaders that a node's table names.
    pub fn rename_references(&self, table: &mut Item) {
        self.rename(existing(table, "parent"), false);
        for step in existing(table, "steps").into_iter().flat_map(tables) {
            self.rename(step.get_mut("follows").and_then(|follows| existing(follows, "joint")), true);
        }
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

    /// Call it with full names, before the declarations change.
    pub fn apply(&self, editing: &mut Editing) {
        self.update_parents_and_leaders(editing);
        for joints in clip_joint_tables(&mut editing.document) {
            rename_keys(joints, |name| self.renamed(name, true));
        }
        for joint in editing.asset.rig.joints() {
            let new = self.renamed(&joint.name, true);
            if new != joint.name {
                editing.renamed_joints.insert(joint.name.clone(), new);
            }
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
