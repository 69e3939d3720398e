//! What to draw for one figure, grouped so that each mesh takes one draw call. It does not depend on the pose.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, DVec3, dvec3};

use super::{Layer, Layers, Primitive, Scene, new_stamp, skeleton};
use crate::eval::WorldMatrices;
use crate::rig::{Geometry, Shape};

const SHAPE_COLOR: [u8; 3] = [188, 192, 200];

/// Styles are drawn in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Style {
    Solid,
    /// Blended over the solids, with no shadow.
    Ghost,
    /// In front of all else, with no shadow.
    Overlay,
}

/// One solid on a figure. The layout and the modes match `Item` in `figure.wgsl`.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Item {
    rows: [[f32; 4]; 3],
    /// sRGB and alpha.
    color: [u8; 4],
    node: u32,
    tip: u32,
    mode: u32,
    /// The weights of a vertex's position and normal.
    size: [f32; 2],
    padding: [u32; 2],
}

impl Item {
    const ON_NODE: u32 = 0;
    const UNSCALED: u32 = 1;
    const BONE: u32 = 2;
    const IN_WORLD: u32 = 3;

    /// A solid with the matrix `world_from_node · local`.
    pub fn on_node(node: usize, local: DAffine3, [r, g, b]: [u8; 3]) -> Self {
        let (rows, node) = (WorldMatrices::rows_of(local), node as u32);
        Self { rows, color: [r, g, b, 255], node, tip: node, mode: Self::ON_NODE, size: [1.0, 0.0], padding: [0; 2] }
    }

    /// The same solid, in metres whatever the node's scale.
    pub fn unscaled(self) -> Self {
        Self { mode: Self::UNSCALED, ..self }
    }

    /// The same solid, with `local` as its whole matrix.
    pub fn in_world(self) -> Self {
        Self { mode: Self::IN_WORLD, ..self }
    }

    pub fn with_color(mut self, color: [u8; 3]) -> Self {
        self.color[..3].copy_from_slice(&color);
        self
    }

    pub fn with_alpha(mut self, alpha: f32) -> Self {
        self.color[3] = (alpha * 255.0) as u8;
        self
    }

    /// A bone from `node` to `tip`. `side` is a direction across it in the node's frame, which sets its roll.
    pub fn bone(node: usize, tip: usize, side: DVec3, radius: f64, color: [u8; 3]) -> Self {
        let item = Self::on_node(node, DAffine3::from_translation(side), color);
        Self { tip: tip as u32, mode: Self::BONE, size: [radius as f32, 0.0], ..item }
    }

    /// A shape of `node`, with `before` in front of its own matrix.
    pub fn of_shape(node: usize, shape: &Shape, before: DAffine3) -> (Primitive, Self) {
        let round = |radius: f64, length: f64| dvec3(radius, length / 2.0, radius);
        let (primitive, scale, size) = match shape.geometry {
            Geometry::Box(size) => (Primitive::Box, size / 2.0, [1.0, 0.0]),
            Geometry::Sphere { radius } => (Primitive::Sphere, DVec3::splat(radius), [1.0, 0.0]),
            Geometry::Cylinder { radius, length } => (Primitive::Cylinder, round(radius, length), [1.0, 0.0]),
            Geometry::Cone { radius, length } => (Primitive::Cone, round(radius, length), [1.0, 0.0]),
            Geometry::Capsule { radius, length } => (Primitive::Capsule, DVec3::ONE, [length / 2.0, radius]),
            Geometry::Torus { ring, tube } => (Primitive::Torus, DVec3::ONE, [ring, tube]),
        };
        let local = before * shape.node_from_shape * DAffine3::from_scale(scale);
        let item = Self::on_node(node, local, shape.color.unwrap_or(SHAPE_COLOR));
        (primitive, Self { size: size.map(|size| size as f32), ..item })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Batch {
    pub style: Style,
    pub primitive: Primitive,
}

#[derive(Debug, Clone)]
pub struct DrawList {
    batches: BTreeMap<Batch, Vec<Item>>,
    stamp: u64,
    /// If false, the list is drawn for the first figure of a crowd alone.
    pub every_figure: bool,
}

impl Default for DrawList {
    fn default() -> Self {
        Self { batches: BTreeMap::new(), stamp: new_stamp(), every_figure: false }
    }
}

impl DrawList {
    pub fn of_figure(scene: &Scene, layers: Layers) -> Self {
        let mut list = Self { every_figure: true, ..Self::default() };
        let has_solids = layers.has(Layer::Shapes) && scene.rig().has_shapes();
        if has_solids {
            for (index, node) in scene.rig().nodes().iter().enumerate() {
                for shape in &node.shapes {
                    let (primitive, item) = Item::of_shape(index, shape, DAffine3::IDENTITY);
                    list.add(Style::Solid, primitive, item);
                }
            }
        }
        if layers.has(Layer::Bones) {
            skeleton::add_bones(&mut list, scene, if has_solids { Style::Overlay } else { Style::Solid });
        }
        if layers.has(Layer::Axes) {
            for node in 0..scene.rig().nodes().len() {
                skeleton::add_axes(&mut list, node, 0.045 * scene.stage().size);
            }
        }
        list
    }

    pub fn add(&mut self, style: Style, primitive: Primitive, item: Item) {
        self.batches.entry(Batch { style, primitive }).or_default().push(item);
        self.stamp = new_stamp();
    }

    /// The part of the list that belongs to the first `count` nodes.
    pub fn first_nodes(&self, count: usize) -> Self {
        let kept = |items: &Vec<Item>| items.iter().filter(|item| (item.tip as usize) < count).copied().collect();
        Self {
            batches: self.batches.iter().map(|(batch, items)| (*batch, kept(items))).collect(),
            stamp: new_stamp(),
            ..*self
        }
    }

    /// Takes the place of `self` only if it differs, so that an unchanged list keeps its stamp.
    pub fn replace_with(&mut self, other: Self) {
        let contents = |(batch, items): (&Batch, &[Item])| (*batch, bytemuck::cast_slice::<Item, u8>(items).to_vec());
        if !self.batches().map(contents).eq(other.batches().map(contents)) {
            *self = other;
        }
    }

    pub fn batches(&self) -> impl Iterator<Item = (&Batch, &[Item])> {
        self.batches.iter().map(|(batch, items)| (batch, items.as_slice()))
    }

    pub fn stamp(&self) -> u64 {
        self.stamp
    }
}
