//! Copies of a node and all that hangs from it: beside it, round an axis, or in a mirror.

use std::collections::HashSet;

use glam::{DAffine3, DVec3};
use toml_edit::Item;

use super::declared::{OffsetSteps, Solid, fixed_product, items};
use super::limb::two_digits;
use super::placing::{insert_step, premultiply, rest_worlds, shift};
use super::references::{Names, Renames};
use super::{Editing, fresh_name, node_list};
use crate::Result;
use crate::error::bail;
use crate::formats::toml_files::lists;
use crate::math::{Axis, Bounds, Transform};
use crate::rig::opposite_name;

/// The most that [`RigEdit::Repeat`](super::RigEdit::Repeat) makes, counting the original.
pub const MOST_REPEATS: usize = 360;
/// Repeating a repeat would otherwise keep the window waiting.
const MOST_REPEATED_NODES: usize = 2000;
/// From a node to its duplicate, in widths of the original, and at least as a share of a usual limb's length.
const SPACING: f64 = 1.5;
const LEAST_SPACING: f64 = 0.1;
/// Two points are in one place if they are this near, as a share of the size of what is copied.
const SAME_PLACE: f64 = 1e-3;
/// So many points of a subtree are enough to tell whether its copy would be hidden in it.
const MOST_LANDMARKS: usize = 200;

impl Editing<'_> {
    /// Each of these returns the full name of the node to select.
    pub(super) fn duplicate(&mut self) -> Result<String> {
        let rig = &*self.asset.rig;
        let size = self.bounds_of(rig.subtree(self.node), self.parent_from_file()).size();
        let sideways = Axis::ALL.into_iter().filter(|&axis| axis != self.asset.placement.up.axis && axis != Axis::Y);
        let narrowest = sideways.reduce(|a, b| if size[b.index()] < size[a.index()] / SPACING { b } else { a });
        let axis = narrowest.unwrap_or(Axis::X);
        let spacing = two_digits((SPACING * size[axis.index()]).max(LEAST_SPACING * self.usual_length()));

        let position = |node: usize| fixed_product(items(&self.declared(node), "steps")).translation;
        let parent = rig.nodes()[self.node].parent;
        let siblings = (0..rig.nodes().len()).filter(|&other| rig.nodes()[other].parent == parent);
        let (own, taken): (DVec3, Vec<DVec3>) = (position(self.node), siblings.map(position).collect());
        let mut by = spacing * axis.vector();
        while taken.iter().any(|other| other.distance(own + by) < spacing / 2.0) {
            by += spacing * axis.vector();
        }

        let mut copy = self.numbered_copy(&mut self.names_in_list());
        shift(&mut copy[0], &self.declared(self.node), by)?;
        Ok(self.add_copies(copy))
    }

    pub(super) fn repeat(&mut self, count: usize, axis: Axis, degrees: f64) -> Result<String> {
        if !(2..=MOST_REPEATS).contains(&count) || !degrees.is_finite() {
            bail!("a node can be repeated from 2 to {MOST_REPEATS} times, by a finite angle");
        }
        if count * self.members().len() > MOST_REPEATED_NODES {
            bail!(kind: PastLimit, "that would write over {MOST_REPEATED_NODES} nodes. Make it a part first, and repeat that");
        }
        if self.would_be_hidden(Transform::rotate(axis, degrees)) {
            bail!("the copies would be hidden in the original. Move or turn it off the {} axis first", axis.name());
        }
        let (mut taken, declared) = (self.names_in_list(), self.declared(self.node));
        let mut copies = Vec::new();
        for index in 1..count {
            let mut copy = self.numbered_copy(&mut taken);
            premultiply(&mut copy[0], &declared, Transform::rotate(axis, degrees * index as f64).affine())?;
            copies.extend(copy);
        }
        self.add_copies(copies);
        Ok(self.asset.rig.nodes()[self.node].name.clone())
    }

    pub(super) fn mirror(&mut self, axis: Axis) -> Result<String> {
        let reflection = Transform::Reflect(axis.vector());
        if self.would_be_hidden(reflection) {
            bail!("its image would be hidden in it. Move or turn it to one side along {} first", axis.name());
        }
        // A figure that faces +z has its left toward +x, and one that faces +x has it toward +y or −z.
        let leftward = if axis == Axis::Z { DVec3::NEG_Z } else { axis.vector() };
        let is_left = Bounds::of(self.landmarks()).centre().dot(leftward) >= 0.0;
        let side = if is_left { "left" } else { "right" };
        let sided = |name: &str| if opposite_name(name).is_some() { name.to_owned() } else { format!("{side}_{name}") };
        let opposite = |name: &str| opposite_name(&sided(name)).unwrap_or_default();

        let (members, taken) = (self.members(), self.names_in_list());
        let own = self.names_of(&members);
        for (names, taken) in [(&own.nodes, &taken.nodes), (&own.joints, &taken.joints)] {
            if let Some(twin) = names.iter().map(|name| opposite(name)).find(|twin| taken.contains(twin)) {
                bail!("there is a `{twin}` already. Delete it to mirror this side again");
            }
        }
        let mut copy = self.copy(&Renames::of(&own, opposite, opposite));
        self.rename_members(&members, &Renames::of(&own, sided, sided));

        // With the same steps behind a mirror, equal joint values give a symmetric pose.
        let declared = self.declared(self.node);
        if OffsetSteps::of(&declared).range.start > 0 {
            premultiply(&mut copy[0], &declared, reflection.affine())?;
        } else {
            insert_step(&mut copy[0], 0, &format!("{{ reflect = \"{}\" }}", axis.name()))?;
        }
        Ok(self.add_copies(copy))
    }

    /// With the next free number on each name, which is then taken.
    fn numbered_copy(&mut self, taken: &mut Names<HashSet<String>>) -> Vec<Item> {
        let next_name = |name: &str, taken: &mut HashSet<String>| {
            let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
            let fresh = fresh_name(stem, |name| name == stem || taken.contains(name));
            taken.insert(fresh.clone());
            fresh
        };
        let own = self.names_of(&self.members());
        let Names { nodes, joints } = taken;
        self.copy(&Renames::of(&own, |name| next_name(name, nodes), |name| next_name(name, joints)))
    }

    /// The tables of the subtree, with its top first.
    fn copy(&mut self, renames: &Renames) -> Vec<Item> {
        let mut tables = Vec::new();
        for member in self.members() {
            let mut table = self.table(member).clone();
            // The comment above a table is about the original.
            if let Some(table) = table.as_table_mut() {
                table.decor_mut().clear();
            }
            renames.rename_declarations(&mut table);
            renames.rename_references(&mut table);
            tables.push(table);
        }
        tables
    }

    /// Returns the full name of the first.
    fn add_copies(&mut self, tables: Vec<Item>) -> String {
        let name = self.prefix(self.node) + tables[0]["name"].as_str().unwrap_or_default();
        let first = self.index_after_subtree();
        for (count, table) in tables.into_iter().enumerate() {
            lists::insert(node_list(&mut self.document, &self.origins[self.node]), first + count, table);
        }
        name
    }

    fn parent_from_file(&self) -> DAffine3 {
        let rig = &*self.asset.rig;
        let inverse = rig.nodes()[self.node].parent.map(|parent| rest_worlds(rig)[parent].inverse());
        inverse.filter(DAffine3::is_finite).unwrap_or(DAffine3::IDENTITY)
    }

    /// The nodes of the subtree and the ends of their shapes at rest, in the parent's frame.
    fn landmarks(&self) -> Vec<DVec3> {
        let rig = &*self.asset.rig;
        let (worlds, parent_from_file) = (rest_worlds(rig), self.parent_from_file());
        let mut points = Vec::new();
        for node in rig.subtree(self.node).take(MOST_LANDMARKS) {
            let mut own = vec![DVec3::ZERO];
            for solid in items(&self.declared(node), "shapes").iter().filter_map(Solid::of) {
                // Only a box can look different when it is turned about its y axis.
                let axis = if solid.kind == "box" { solid.half_size().max_position() } else { Axis::Y.index() };
                let end = DVec3::AXES[axis] * solid.half_size();
                own.extend([end, -end].map(|end| solid.node_from_shape.transform_point3(end)));
            }
            for mesh in rig.nodes()[node].shapes.iter().filter(|shape| shape.mesh().is_some()) {
                own.extend(mesh.bounds(DAffine3::IDENTITY, &worlds).corners());
            }
            points.extend(own.into_iter().map(|point| (parent_from_file * worlds[node]).transform_point3(point)));
        }
        points.truncate(MOST_LANDMARKS);
        points
    }

    fn would_be_hidden(&self, transform: Transform) -> bool {
        let points = self.landmarks();
        let tolerance = SAME_PLACE * Bounds::of(points.iter().copied()).radius();
        let mut images = points.iter().map(|&point| transform.affine().transform_point3(point));
        images.all(|image| points.iter().any(|point| point.distance(image) <= tolerance))
    }
}
