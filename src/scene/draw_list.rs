//! What to draw for one figure, grouped so that each mesh takes one draw call. It does not depend on the pose.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, DVec3};

use super::{Layer, Layers, PosedRig, Primitive, new_version, skeleton};
use crate::eval::WorldMatrices;
use crate::rig::{Bone, Mesh, MeshInstance, Role, Shape};

const COLLISION_COLOR: [u8; 3] = [255, 140, 60];
const PLACEHOLDER_COLOR: [u8; 3] = [200, 150, 230];

/// Styles are drawn in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Style {
    Solid,
    /// Blended over the solids, with no shadow.
    Glass,
    /// The same, and never hidden by them.
    Ghost,
    /// In front of all else, with no shadow.
    Overlay,
}

/// One solid on a figure. The layout and the modes match `DrawItem` in `figure.wgsl`.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct DrawItem {
    rows: [[f32; 4]; 3],
    /// sRGB and alpha.
    color: [u8; 4],
    node: u32,
    tip: u32,
    mode: u32,
    /// The weights of a vertex's position and normal.
    size: [f32; 2],
    /// The first of a skinned mesh's bones in its list, or `u32::MAX`.
    first_bone: u32,
    /// A mesh's alpha cutoff, plus 2 if it is one-sided.
    surface: f32,
}

/// One bone of a skin. It matches `Bone` in `mesh.wgsl`.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct BoneItem {
    rows: [[f32; 4]; 3],
    node: [u32; 4],
}

impl DrawItem {
    const ON_NODE: u32 = 0;
    const UNSCALED: u32 = 1;
    const BONE: u32 = 2;
    const IN_WORLD: u32 = 3;

    /// A solid with the matrix `world_from_node · local`.
    pub fn on_node(node: usize, local: DAffine3, [r, g, b]: [u8; 3]) -> Self {
        let (rows, node) = (WorldMatrices::rows_of(local), node as u32);
        Self {
            rows,
            color: [r, g, b, 255],
            node,
            tip: node,
            mode: Self::ON_NODE,
            size: [1.0, 0.0],
            first_bone: u32::MAX,
            surface: 0.0,
        }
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
    pub fn of_shape(node: usize, shape: &Shape, before: DAffine3) -> (Model, Self) {
        let matrix = before * shape.node_from_shape;
        let colored =
            |matrix| Self::on_node(node, matrix, shape.color.unwrap_or(Shape::USUAL_COLOR)).with_alpha(shape.opacity);
        match (shape.mesh(), shape.geometry.primitive()) {
            (Some(MeshInstance { mesh, morph_joints, .. }), _) => {
                let surface = mesh.alpha_cutoff.clamp(0.0, 1.0) + if mesh.is_one_sided { 2.0 } else { 0.0 };
                (Model::Mesh(mesh.clone(), morph_joints.clone()), Self { surface, ..colored(matrix) })
            }
            (None, solid) => {
                let (primitive, scale, size) = solid.unwrap_or((Primitive::Box, DVec3::ZERO, [0.0; 2]));
                (primitive.into(), Self { size, ..colored(matrix * DAffine3::from_scale(scale)) })
            }
        }
    }

    /// In metres, at its largest: the radius of its round part, or for a mesh one unit of it, and its length.
    pub fn girth_and_length(&self, scene: &PosedRig, bones: &[BoneItem]) -> [f64; 2] {
        let bone = bones.get(self.first_bone as usize).map(|bone| (bone.rows, bone.node[0]));
        let (rows, node) = bone.unwrap_or((self.rows, self.node));
        let (worlds, [along, out]) = (scene.worlds(), self.size.map(f64::from));
        let [x, y, z] = [0, 1, 2].map(|column| glam::Vec3::from(rows.map(|row| row[column])).as_dvec3().length());
        let scale = match self.mode {
            Self::BONE => {
                return [along, worlds[self.tip as usize].translation.distance(worlds[node as usize].translation)];
            }
            Self::ON_NODE => {
                scene.stats().scales[node as usize].max(crate::math::largest_scale(worlds[node as usize].matrix3))
            }
            _ => 1.0,
        };
        [if out > 0.0 { out } else { along }, 2.0 * (along + out)].map(|size| size * x.max(y).max(z) * scale)
    }
}

/// What one draw call draws.
#[derive(Debug, Clone)]
pub enum Model {
    Primitive(Primitive),
    /// With the joints that weigh its morph targets.
    Mesh(Arc<Mesh>, Range<usize>),
}

impl From<Primitive> for Model {
    fn from(primitive: Primitive) -> Self {
        Self::Primitive(primitive)
    }
}

impl Model {
    /// The same for models that share their vertices.
    pub fn key(&self) -> (usize, usize) {
        match self {
            Self::Primitive(primitive) => (0, *primitive as usize),
            Self::Mesh(mesh, morph_joints) => (Arc::as_ptr(mesh) as usize, morph_joints.start),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Batch {
    pub style: Style,
    pub model: Model,
    pub items: Vec<DrawItem>,
}

#[derive(Debug, Clone)]
pub struct DrawList {
    /// In the order of their first items, so that a picture never depends on addresses.
    batches: Vec<Batch>,
    batch_indices: HashMap<(Style, (usize, usize)), usize>,
    bones: Vec<BoneItem>,
    version: u64,
    /// If false, the list is drawn for the first figure of a crowd alone.
    pub every_figure: bool,
}

impl Default for DrawList {
    fn default() -> Self {
        Self {
            batches: Vec::new(),
            batch_indices: HashMap::new(),
            bones: Vec::new(),
            version: new_version(),
            every_figure: false,
        }
    }
}

impl DrawList {
    pub fn of_figure(scene: &PosedRig, layers: Layers) -> Self {
        Self::of_part(scene, layers, scene.rig().nodes().len(), usize::MAX)
    }

    /// The first `nodes` nodes, and of the last one's shapes only the first `last_shapes`.
    pub fn of_part(scene: &PosedRig, layers: Layers, nodes: usize, last_shapes: usize) -> Self {
        let mut list = Self { every_figure: true, ..Self::default() };
        for (index, node) in scene.rig().nodes()[..nodes].iter().enumerate() {
            let is_shown = |shape: &&Shape| {
                layers.has(if shape.role == Role::Collision { Layer::Collision } else { Layer::Shapes })
            };
            node.shapes
                .iter()
                .take(if index + 1 == nodes { last_shapes } else { usize::MAX })
                .filter(is_shown)
                .for_each(|shape| list.add_shape(index, shape));
        }
        if layers.has(Layer::Bones) {
            let has_solids = layers.has(Layer::Shapes) && scene.rig().shapes().any(|shape| shape.role == Role::Visual);
            skeleton::add_bones(&mut list, scene, if has_solids { Style::Overlay } else { Style::Solid });
        }
        if layers.has(Layer::Axes) {
            let is_shown = |&node: &usize| scene.animation().figures == 1 || scene.rig().nodes()[node].is_in_figure();
            for node in (0..scene.rig().nodes().len()).filter(is_shown) {
                skeleton::add_axes(&mut list, node, 0.045 * scene.stats().size);
            }
        }
        list.batches.iter_mut().for_each(|batch| batch.items.retain(|item| (item.tip as usize) < nodes));
        list
    }

    fn add_shape(&mut self, node: usize, shape: &Shape) {
        let (model, mut item) = DrawItem::of_shape(node, shape, DAffine3::IDENTITY);
        if let Some(instance) = shape.mesh().filter(|_| shape.is_skinned()) {
            item.first_bone = self.bones.len() as u32;
            let bone = |bone: &Bone| BoneItem {
                rows: WorldMatrices::rows_of(bone.node_from_mesh),
                node: [bone.node as u32; 4],
            };
            self.bones.extend(instance.skin.iter().map(bone));
        }
        match shape.role {
            Role::Visual if shape.opacity > 0.98 => self.add(Style::Solid, model, item.with_alpha(1.0)),
            Role::Visual => self.add(Style::Glass, model, item),
            Role::Collision => self.add(Style::Ghost, model, item.with_color(COLLISION_COLOR).with_alpha(0.3)),
            Role::Placeholder => self.add(Style::Glass, model, item.with_color(PLACEHOLDER_COLOR).with_alpha(0.35)),
        }
    }

    pub fn add(&mut self, style: Style, model: impl Into<Model>, item: DrawItem) {
        let model = model.into();
        let index = *self.batch_indices.entry((style, model.key())).or_insert(self.batches.len());
        if index == self.batches.len() {
            self.batches.push(Batch { style, model, items: Vec::new() });
        }
        self.batches[index].items.push(item);
        self.version = new_version();
    }

    /// Takes the place of `self` only if it differs, so that an unchanged list keeps its stamp.
    pub fn replace_with(&mut self, other: Self) {
        fn contents(batch: &Batch) -> (Style, (usize, usize), &[u8]) {
            (batch.style, batch.model.key(), bytemuck::cast_slice(&batch.items))
        }
        if !self.batches.iter().map(contents).eq(other.batches.iter().map(contents)) {
            *self = other;
        }
    }

    pub fn batches(&self) -> &[Batch] {
        &self.batches
    }

    pub fn bones(&self) -> &[BoneItem] {
        &self.bones
    }

    pub fn version(&self) -> u64 {
        self.version
    }
}
