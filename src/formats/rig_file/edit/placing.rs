//! Moves, turns and sizes nodes and shapes, by changing as few of their steps as will do.

use glam::{DAffine3, DMat3, DVec3};
use toml_edit::{InlineTable, Item};

use super::declared::{Offset, OffsetSteps, Solid, expand_step, fixed_product, items, numbers_in};
use super::{Editing, LimbShape, parse_value};
use crate::Result;
use crate::error::bail;
use crate::eval::{evaluate, pose_at};
use crate::formats::toml_files::lists::{self, replace};
use crate::math::{Axis, Transform, rows};
use crate::rig::{Edits, Rig};
use crate::words::{count, number};

/// The decimal places that are written.
const LENGTH_DECIMALS: usize = 6;
const ANGLE_DECIMALS: usize = 4;
const MATRIX_DECIMALS: usize = 9;
/// A matrix whose columns are this near to being square unit vectors neither scales nor shears.
const RIGID_TOLERANCE: f64 = 1e-7;

/// What has a list of steps: a node, or one of its shapes.
#[derive(Clone, Copy)]
pub(super) struct Owner {
    pub node: usize,
    pub shape: Option<usize>,
}

impl Owner {
    pub fn node(node: usize) -> Self {
        Self { node, shape: None }
    }
}

/// One number, or a list of them.
pub(super) fn lengths_text(lengths: &[f64]) -> String {
    let texts: Vec<String> = lengths.iter().map(|&length| number(length, LENGTH_DECIMALS)).collect();
    if let [only] = &texts[..] { only.clone() } else { format!("[{}]", texts.join(", ")) }
}

pub(super) fn inline_table(text: &str) -> Result<InlineTable> {
    let mut table = parse_value(text)?.as_inline_table().cloned().unwrap_or_default();
    table.fmt();
    Ok(table)
}

/// Each node's matrix at rest, in the file's axes.
pub(super) fn rest_worlds(rig: &Rig) -> Vec<DAffine3> {
    evaluate(rig, &pose_at(rig, None, &Edits::new())).into_iter().map(DAffine3::from_mat4).collect()
}

/// Leaves the numbers that do not change as they were written.
fn set_lengths(item: &mut Item, old: &[f64], new: &[f64]) -> Result<()> {
    for (index, (&old, &new)) in old.iter().zip(new).enumerate() {
        if lengths_text(&[old]) != lengths_text(&[new]) {
            let entry = if item.is_array() { &mut item[index] } else { &mut *item };
            replace(entry, parse_value(&lengths_text(&[new]))?);
        }
    }
    Ok(())
}

pub(super) fn insert_step(table: &mut Item, index: usize, step: &str) -> Result<()> {
    let is_first = table.get("steps").is_none();
    lists::insert(&mut table["steps"], index, toml_edit::value(inline_table(step)?));
    if is_first {
        lists::move_key_last(table, "shapes");
    }
    lists::respace(table);
    // A shape's steps stay on the shape's line.
    if table.is_table() {
        lists::wrap_if_long(&mut table["steps"]);
    }
    Ok(())
}

/// Gives `table`, which still has the steps of `declared`, another offset.
pub(super) fn write_offset(table: &mut Item, declared: &toml::Table, new: Offset) -> Result<()> {
    if !new.position.is_finite() || !new.angles.is_finite() {
        bail!("a position or an angle is not a finite number");
    }
    let old = OffsetSteps::of(declared);
    // A turn of 0 is taken out, unless that would lose a comment or bring a later step into the offset.
    let next = items(declared, "steps").get(old.range.end);
    let could_join = next.is_some_and(|step| step.get("translate").or(step.get("rotate")).is_some());
    let may_remove =
        !could_join && table.get("steps").is_some_and(|steps| steps.is_array() && !steps.to_string().contains('#'));

    // From the last to the first, so that the indices of those to come stay right.
    let mut slot = old.range.end;
    for axis in Offset::ORDER.into_iter().rev() {
        let angle = number(new.angles[axis.index()], ANGLE_DECIMALS);
        let has_changed = angle != number(old.offset.angles[axis.index()], ANGLE_DECIMALS);
        let existing = old.rotates[axis.index()];
        slot = existing.unwrap_or(slot);
        if !has_changed {
            continue;
        }
        if existing.is_none() {
            insert_step(table, slot, &format!("{{ rotate = {angle}, axis = \"{}\" }}", axis.name()))?;
        } else if angle == "0" && may_remove {
            lists::remove(&mut table["steps"], slot);
        } else {
            replace(&mut table["steps"][slot]["rotate"], parse_value(&angle)?);
        }
    }

    let (from, to) = (old.offset.position.to_array(), new.position.to_array());
    match old.translate {
        Some(index) => set_lengths(&mut table["steps"][index]["translate"], &from, &to),
        None if lengths_text(&from) == lengths_text(&to) => Ok(()),
        None => insert_step(table, old.range.start, &format!("{{ translate = {} }}", lengths_text(&to))),
    }
}

/// Multiplies the steps of `table`, which are still those of `declared`, by `matrix` from the left.
pub(super) fn premultiply(table: &mut Item, declared: &toml::Table, matrix: DAffine3) -> Result<()> {
    let squared = matrix.matrix3.transpose() * matrix.matrix3;
    if !squared.abs_diff_eq(DMat3::IDENTITY, RIGID_TOLERANCE) {
        let row_text = |row: &[f64; 4]| format!("[{}]", row.map(|entry| number(entry, MATRIX_DECIMALS)).join(", "));
        let rows: Vec<String> = rows(matrix.into())[..3].iter().map(row_text).collect();
        return insert_step(table, 0, &format!("{{ matrix = [{}] }}", rows.join(", ")));
    }

    let old = OffsetSteps::of(declared);
    let whole = matrix * old.mirror * old.offset.matrix();
    let (was_mirrored, is_mirrored) = (old.range.start > 0, whole.matrix3.determinant() < 0.0);
    let mirror = match (was_mirrored, is_mirrored) {
        (true, true) => old.mirror,
        (false, true) => Transform::Reflect(Axis::X.vector()).affine(),
        (_, false) => DAffine3::IDENTITY,
    };
    // A mirror is its own inverse.
    write_offset(table, declared, Offset::of_matrix(mirror * whole, old.offset.angles))?;
    if is_mirrored && !was_mirrored {
        insert_step(table, 0, "{ reflect = \"x\" }")?;
    } else if was_mirrored && !is_mirrored {
        lists::remove(&mut table["steps"], 0);
    }
    Ok(())
}

/// Moves `table` in its parent's frame, by the first translation before its joints if it has one.
pub(super) fn shift(table: &mut Item, declared: &toml::Table, by: DVec3) -> Result<()> {
    let steps = items(declared, "steps");
    let mut fixed = steps.iter().take_while(|step| expand_step(step).iter().all(|step| step.fixed().is_some()));
    let Some(index) = fixed.position(|step| step.get("translate").is_some()) else {
        return premultiply(table, declared, DAffine3::from_translation(by));
    };
    let by = fixed_product(&steps[..index]).inverse().transform_vector3(by);
    if !by.is_finite() {
        bail!("a scale of 0 leaves no way to move it");
    }
    let old = numbers_in(&steps[index]["translate"]);
    set_lengths(&mut table["steps"][index]["translate"], &old, &(DVec3::from_slice(&old) + by).to_array())
}

impl Editing<'_> {
    /// Its table, and that table as it was before this edit.
    fn tables_of(&mut self, owner: Owner) -> Result<(&mut Item, toml::Table)> {
        let node = self.declared(owner.node);
        let Some(shape) = owner.shape else { return Ok((self.table(owner.node), node)) };
        let Some(declared) = items(&node, "shapes").get(shape).and_then(toml::Value::as_table) else {
            bail!("that shape is no longer there")
        };
        Ok((&mut self.table(owner.node)["shapes"][shape], declared.clone()))
    }

    pub(super) fn set_offset(&mut self, shape: Option<usize>, offset: Offset) -> Result<()> {
        let (table, declared) = self.tables_of(Owner { node: self.node, shape })?;
        write_offset(table, &declared, offset)
    }

    fn solid(&self, shape: usize) -> Result<Solid> {
        let Some(solid) = items(&self.declared(self.node), "shapes").get(shape).and_then(Solid::of) else {
            bail!("that shape has no sizes to change")
        };
        Ok(solid)
    }

    pub(super) fn resize(&mut self, shape: usize, sizes: &[f64]) -> Result<()> {
        let old = self.solid(shape)?;
        if sizes.len() != old.sizes.len() || !sizes.iter().all(|size| size.is_finite()) {
            bail!("a `{}` takes {}", old.kind, count(old.sizes.len(), "finite size"));
        }
        set_lengths(&mut self.table(self.node)["shapes"][shape][old.kind], &old.sizes, sizes)?;
        self.follow_size(shape, &old, Solid { sizes: sizes.to_vec(), ..old.clone() }.half_size())
    }

    pub(super) fn reshape(&mut self, shape: usize, kind: LimbShape) -> Result<()> {
        let old = self.solid(shape)?;
        let new = kind.filling(old.half_size());
        let sizes = parse_value(&lengths_text(&new.sizes))?;
        lists::replace_key(&mut self.table(self.node)["shapes"][shape], old.kind, new.kind, sizes);
        self.follow_size(shape, &old, new.half_size())
    }

    /// Keeps at the node an end of the shape that was there, and moves what is fixed to the shape with its surface.
    fn follow_size(&mut self, shape: usize, old: &Solid, new_half_size: DVec3) -> Result<()> {
        let (node, declared) = (self.node, self.declared(self.node));
        let shapes = items(&declared, "shapes");
        let half = old.half_size();
        let change = new_half_size - half;
        let centre_shift = old.growth() * change;
        let mut shifts = vec![(Owner { node, shape: Some(shape) }, centre_shift)];
        for (owner, position) in self.attachments(shapes, half.max_element()) {
            if let Some(point) = old.point_on(position)
                && owner.shape != Some(shape)
            {
                let share = (point / half.max(DVec3::splat(f64::MIN_POSITIVE))).clamp(DVec3::NEG_ONE, DVec3::ONE);
                shifts.push((owner, centre_shift + share * change));
            }
        }
        for (owner, by) in shifts.into_iter().filter(|&(_, by)| by != DVec3::ZERO) {
            let (table, declared) = self.tables_of(owner)?;
            shift(table, &declared, old.node_from_shape.transform_vector3(by))?;
        }
        Ok(())
    }

    /// What may be fixed to a shape of the node, and where: its children, and its shapes that are smaller.
    fn attachments(&self, shapes: &[toml::Value], half_length: f64) -> Vec<(Owner, DVec3)> {
        let mut found = Vec::new();
        // The nodes of a part are shared with its other copies, so they stay.
        for child in self.asset.rig.children(self.node).filter(|&child| self.is_in_same_list(child)) {
            found.push((Owner::node(child), fixed_product(items(&self.declared(child), "steps")).translation));
        }
        for (index, shape) in shapes.iter().enumerate() {
            if let Some(solid) = Solid::of(shape)
                && solid.half_size().max_element() < half_length
            {
                found.push((Owner { node: self.node, shape: Some(index) }, solid.node_from_shape.translation));
            }
        }
        found
    }

    pub(super) fn move_under(&mut self, parent: Option<usize>) -> Result<()> {
        let rig = &*self.asset.rig;
        self.reparent(parent)?;
        if parent.is_some_and(|parent| rig.subtree(self.node).contains(&parent)) {
            bail!("a node cannot hang from itself, or from a node that hangs from it");
        }
        let worlds = rest_worlds(rig);
        let world_of = |node: Option<usize>| node.map_or(DAffine3::IDENTITY, |node| worlds[node]);
        let parent = parent.or(self.host());
        let new_from_old = world_of(parent).inverse() * world_of(rig.nodes()[self.node].parent);
        if !new_from_old.is_finite() {
            bail!("the new parent has a scale of 0, so nothing can stay in place under it");
        }
        let (table, declared) = self.tables_of(Owner::node(self.node))?;
        premultiply(table, &declared, new_from_old)
    }
}
