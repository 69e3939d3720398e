//! Turns a subtree into a part, so that its copies share one declaration.

use toml_edit::{ArrayOfTables, Item, Table};

use super::declared::{OffsetSteps, items};
use super::references::Renames;
use super::{Editing, fresh_name, node_list};
use crate::Result;
use crate::error::bail;
use crate::formats::toml_files::lists;

impl Editing<'_> {
    /// The node keeps its name and its offset, and uses the part. Its joints, shapes and descendants go into that.
    pub(super) fn make_part(&mut self) -> Result<()> {
        let (node, members) = (self.node, self.members());
        let declared = self.declared(node);
        let own = self.names_of(&members);
        let name = own.nodes[0].clone();
        if members.len() == 1 && declared.contains_key("part") && items(&declared, "shapes").is_empty() {
            bail!("`{name}` is a copy of a part already");
        }
        let parts = self.original.get("parts");
        let part = fresh_name(&name, |name| parts.is_some_and(|parts| parts.get(name).is_some()));

        // Inside the part, the names stay as they are. From outside, they have the node's in front.
        let mut tables: Vec<Item> = members.iter().map(|&member| self.table(member).clone()).collect();
        let inside = |inner: &str| format!("{name}/{inner}");
        self.in_every_copy(&Renames::of(&own, inside, inside)).apply(self);

        let (offset_steps, all_steps) = (OffsetSteps::of(&declared).range.end, items(&declared, "steps").len());
        if let Some(top) = tables[0].as_table_mut() {
            top.decor_mut().clear();
        }
        lists::remove_key(&mut tables[0], "parent");
        remove_steps(&mut tables[0], 0..offset_steps, all_steps);
        let host = self.table(node);
        remove_steps(host, offset_steps..all_steps, all_steps);
        lists::remove_key(host, "shapes");
        lists::set_key(host, "part", part.as_str().into());
        lists::move_key_last(host, "steps");

        let mut moved: Vec<usize> = members[1..].iter().map(|&member| self.origins[member].index).collect();
        moved.sort_unstable();
        for index in moved.into_iter().rev() {
            lists::remove(node_list(&mut self.document, &self.origins[node]), index);
        }
        self.declare_part(&part, tables);
        Ok(())
    }

    /// After the nodes and the other parts, and so before any clips that follow those.
    fn declare_part(&mut self, name: &str, tables: Vec<Item>) {
        let position = ["node", "parts"].iter().filter_map(|key| lists::last_position(self.document.get(key)?)).max();
        let mut no_parts = Table::new();
        no_parts.set_implicit(true);
        let parts = self.document.entry("parts").or_insert(Item::Table(no_parts));
        let mut list =
            if parts.is_table() { ArrayOfTables::new().into() } else { toml_edit::value(toml_edit::Array::new()) };
        for (index, table) in tables.into_iter().enumerate() {
            lists::insert(&mut list, index, table);
        }
        lists::set_position(&mut list, position);
        parts[name] = list;
    }
}

fn remove_steps(table: &mut Item, doomed: std::ops::Range<usize>, all_steps: usize) {
    if doomed.len() == all_steps {
        lists::remove_key(table, "steps");
        return;
    }
    for index in doomed.rev() {
        lists::remove(&mut table["steps"], index);
    }
    lists::unwrap_if_short(&mut table["steps"]);
}
