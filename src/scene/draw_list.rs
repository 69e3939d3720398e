//! What to draw for one figure, grouped so that each mesh takes one draw call. Of the pose, it depends only on
//! which nodes are missing.

use std::collections::HashMap;

use glam::DAffine3;

use super::draw_item::SkinBone;
use super::{DrawItem, Layer, Layers, Model, PosedRig, new_version, skeleton};
use crate::rig::{AlphaMode, Primitive, Role, Shape};

const COLLISION_COLOR: [u8; 3] = [255, 140, 60];
const COLLISION_ALPHA: f32 = 0.3;
const FAULT_COLOR: [u8; 3] = [235, 70, 60];
const PLACEHOLDER_COLOR: [u8; 3] = [200, 150, 230];
const PLACEHOLDER_ALPHA: f32 = 0.35;
/// A shape that is more opaque than this is drawn as a solid.
pub(super) const MOST_OPAQUE_GLASS: f32 = 0.98;

/// Styles are drawn in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Style {
    Solid,
    /// Blended over the solids. It casts a shadow only if it is more than half opaque.
    Glass,
    /// The same, and never hidden by them.
    Ghost,
    /// In front of all else, with no shadow.
    Overlay,
}

#[derive(Debug, Clone)]
pub struct Batch {
    pub style: Style,
    pub model: Model,
    pub items: Vec<DrawItem>,
}

/// The solids of one figure. It holds from pose to pose, so it is seldom uploaded.
#[derive(Debug, Clone)]
pub struct DrawList {
    /// In the order of their first items, so that a picture never depends on addresses.
    batches: Vec<Batch>,
    batch_indices: HashMap<(Style, [usize; 3]), usize>,
    bones: Vec<SkinBone>,
    version: u64,
    has_solid_shapes: bool,
    /// If false, the list is drawn for the first copy of a crowd alone, and is never culled.
    pub(crate) is_figure: bool,
}

impl Default for DrawList {
    fn default() -> Self {
        Self {
            batches: Vec::new(),
            batch_indices: HashMap::new(),
            bones: Vec::new(),
            version: new_version(),
            has_solid_shapes: false,
            is_figure: false,
        }
    }
}

impl DrawList {
    pub(super) fn of_figure(posed: &PosedRig, layers: Layers) -> Self {
        Self::of_first_nodes(posed, layers, posed.rig().nodes().len(), usize::MAX)
    }

    /// The first `node_count` nodes, and of the last one's shapes only the first `last_shapes`.
    pub(crate) fn of_first_nodes(posed: &PosedRig, layers: Layers, node_count: usize, last_shapes: usize) -> Self {
        let rig = posed.rig();
        let mut list = Self { is_figure: true, ..Self::default() };
        for (index, node) in rig.nodes()[..node_count].iter().enumerate() {
            let shape_count = if index + 1 == node_count { last_shapes } else { usize::MAX };
            for shape in node.shapes.iter().take(shape_count) {
                if layers.has(Layer::of_shapes(shape.role)) {
                    list.add_shape(index, shape);
                }
            }
        }
        let has_all_nodes = node_count == rig.nodes().len();
        let mannequin = if layers.has(Layer::Body) && has_all_nodes { posed.animation().mannequin() } else { None };
        if let Some(shape) = mannequin {
            list.add_shape(0, shape);
        }
        if layers.has(Layer::Markers) {
            for item in skeleton::markers(posed.animation()) {
                list.add(Style::Solid, Primitive::Sphere, item);
            }
        }
        // A skeleton that the mannequin turns out not to fit must still be seen.
        let lacks_body = layers.has(Layer::Body) && mannequin.is_none() && rig.wears_mannequin();
        if layers.has(Layer::Bones) || lacks_body {
            let is_solid = |shape: &Shape| shape.role.is_visible() && layers.has(Layer::of_shapes(shape.role));
            let has_solids = mannequin.is_some() || rig.shapes().any(is_solid);
            let style = if has_solids { Style::Overlay } else { Style::Solid };
            for (primitive, item) in skeleton::bones(posed.animation()) {
                list.add(style, primitive, item);
            }
        }
        if layers.has(Layer::Axes) {
            let lengths = skeleton::axis_lengths(posed.animation());
            for (index, node) in rig.nodes().iter().enumerate() {
                // A crowd is culled by the box of the figure, which a far camera or light is not in.
                if posed.copies() > 1 && !node.is_in_figure() {
                    continue;
                }
                for (primitive, item) in skeleton::axes(index, lengths[index]) {
                    list.add(Style::Overlay, primitive, item);
                }
            }
        }
        for batch in &mut list.batches {
            batch.items.retain(|item| {
                let is_missing = posed.is_missing(item.node as usize) || posed.is_missing(item.tip as usize);
                (item.tip as usize) < node_count && (item.is_skinned() || !is_missing)
            });
        }
        list
    }

    /// `nodes` are sorted.
    pub(super) fn with_faults_at(mut self, nodes: &[usize]) -> Self {
        for item in self.batches.iter_mut().flat_map(|batch| &mut batch.items) {
            if nodes.binary_search(&(item.node as usize)).is_ok() {
                *item = item.with_color(FAULT_COLOR);
            }
        }
        self
    }

    fn add_shape(&mut self, node: usize, shape: &Shape) {
        let (model, mut item) = DrawItem::of_shape(node, shape, DAffine3::IDENTITY);
        if let Some(instance) = shape.mesh()
            && shape.is_skinned()
        {
            item.first_bone = self.bones.len() as u32;
            self.bones.extend(instance.skin.iter().map(SkinBone::new));
        }
        let is_glass = shape.material.alpha_mode == AlphaMode::Blend && shape.material.opacity <= MOST_OPAQUE_GLASS;
        self.has_solid_shapes |= shape.role.is_visible() && !is_glass;
        let painted = |color: [u8; 3], alpha: f32| item.with_color(color).with_alpha(alpha);
        match shape.role {
            Role::Visual | Role::Body if is_glass => self.add(Style::Glass, model, item),
            Role::Visual | Role::Body => self.add(Style::Solid, model, item.with_alpha(1.0)),
            Role::Collision => self.add(Style::Ghost, model.bare(), painted(COLLISION_COLOR, COLLISION_ALPHA)),
            Role::Placeholder => self.add(Style::Glass, model.bare(), painted(PLACEHOLDER_COLOR, PLACEHOLDER_ALPHA)),
        }
    }

    pub(super) fn add(&mut self, style: Style, model: impl Into<Model>, item: DrawItem) {
        let model = model.into();
        let index = *self.batch_indices.entry((style, model.key())).or_insert(self.batches.len());
        if index == self.batches.len() {
            self.batches.push(Batch { style, model, items: Vec::new() });
        }
        self.batches[index].items.push(item);
        self.version = new_version();
    }

    /// Takes the place of `self` only if it differs, so that an unchanged list keeps its version.
    pub(crate) fn replace_with(&mut self, other: Self) {
        fn contents(batch: &Batch) -> (Style, [usize; 3], &[u8]) {
            (batch.style, batch.model.key(), bytemuck::cast_slice(&batch.items))
        }
        if !self.batches.iter().map(contents).eq(other.batches.iter().map(contents)) {
            *self = other;
        }
    }

    pub(crate) fn batches(&self) -> &[Batch] {
        &self.batches
    }

    pub(crate) fn bones(&self) -> &[SkinBone] {
        &self.bones
    }

    /// False for a bare skeleton.
    pub(crate) fn has_solid_shapes(&self) -> bool {
        self.has_solid_shapes
    }

    pub(crate) fn version(&self) -> u64 {
        self.version
    }
}
