//! One solid on a figure, as the shaders read it.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, DVec3, Vec3};

use super::PosedRig;
use crate::eval::WorldMatrices;
use crate::math::{Bounds, largest_scale};
use crate::rig::{AlphaMode, Bone, Material, Mesh, Primitive, Shape};

/// What one draw call draws.
#[derive(Debug, Clone)]
pub enum Model {
    Primitive(Primitive),
    Mesh(MeshModel),
}

#[derive(Debug, Clone)]
pub struct MeshModel {
    pub mesh: Arc<Mesh>,
    /// The joints that change its shape before it is skinned.
    pub morph_joints: Range<usize>,
    /// All but its colour, which is the item's.
    pub material: Arc<Material>,
}

impl From<Primitive> for Model {
    fn from(primitive: Primitive) -> Self {
        Self::Primitive(primitive)
    }
}

impl Model {
    /// The same for models that share their vertices and their material.
    pub fn key(&self) -> [usize; 3] {
        match self {
            Self::Primitive(primitive) => [0, *primitive as usize, 0],
            Self::Mesh(MeshModel { mesh, morph_joints, material }) => {
                [Arc::as_ptr(mesh) as usize, morph_joints.start, Arc::as_ptr(material) as usize]
            }
        }
    }

    /// The same vertices, in nothing but the item's colour.
    pub fn bare(mut self) -> Self {
        static BARE: LazyLock<Arc<Material>> = LazyLock::new(Arc::default);
        if let Self::Mesh(model) = &mut self {
            model.material = BARE.clone();
        }
        self
    }
}

/// One bone of a skin, as `skin` in `mesh.wgsl` reads it.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SkinBone {
    pub(crate) rows: [[f32; 4]; 3],
    pub(crate) node: u32,
    padding: [u32; 3],
}

impl SkinBone {
    pub(super) fn new(bone: &Bone) -> Self {
        Self { rows: WorldMatrices::rows_of(bone.node_from_mesh), node: bone.node as u32, padding: [0; 3] }
    }
}

/// The layout and the modes are those that `item_of` in `figure.wgsl` reads.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct DrawItem {
    pub(crate) rows: [[f32; 4]; 3],
    /// sRGB and alpha.
    color: [u8; 4],
    pub(crate) node: u32,
    /// The node at the far end of a bone. For any other solid it is `node`.
    pub(crate) tip: u32,
    pub(crate) mode: u32,
    /// A vertex is at its position times the first of these, plus its normal times the second.
    pub(crate) size: [f32; 2],
    /// The first of a skinned mesh's bones in its list, or [`Self::NO_SKIN`].
    pub(crate) first_bone: u32,
    padding: u32,
}

impl DrawItem {
    const ON_NODE: u32 = 0;
    pub(crate) const UNSCALED: u32 = 1;
    pub(crate) const BONE: u32 = 2;
    const IN_WORLD: u32 = 3;
    const NO_SKIN: u32 = u32::MAX;

    /// A solid with the matrix `world_from_node · local`.
    pub fn on_node(node: usize, local: DAffine3, [r, g, b]: [u8; 3]) -> Self {
        Self {
            rows: WorldMatrices::rows_of(local),
            color: [r, g, b, 255],
            node: node as u32,
            tip: node as u32,
            mode: Self::ON_NODE,
            size: [1.0, 0.0],
            first_bone: Self::NO_SKIN,
            ..Self::zeroed()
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
        let material = &shape.material;
        let color = material.color.unwrap_or(Material::USUAL_COLOR);
        if let Some(instance) = shape.mesh() {
            let (mesh, morph_joints) = (instance.mesh.clone(), instance.deforming_joints());
            let model = MeshModel { mesh, morph_joints, material: material.clone() };
            return (Model::Mesh(model), Self::on_node(node, matrix, color));
        }
        let opacity = if material.alpha_mode == AlphaMode::Blend { material.opacity } else { 1.0 };
        let (primitive, scale, size) = shape.geometry.primitive().unwrap_or((Primitive::Box, DVec3::ZERO, [0.0; 2]));
        let item = Self::on_node(node, matrix * DAffine3::from_scale(scale), color).with_alpha(opacity);
        (primitive.into(), Self { size, ..item })
    }

    pub fn is_skinned(&self) -> bool {
        self.first_bone != Self::NO_SKIN
    }

    /// Its matrix, and the node that this is from. A skin goes by its first bone.
    fn rows_and_node(&self, bones: &[SkinBone]) -> ([[f32; 4]; 3], usize) {
        match bones.get(self.first_bone as usize) {
            Some(bone) => (bone.rows, bone.node as usize),
            None => (self.rows, self.node as usize),
        }
    }

    /// About where a shape is in the world.
    pub fn rough_bounds(&self, model: &Model, posed: &PosedRig, bones: &[SkinBone]) -> Bounds {
        let own = match model {
            Model::Primitive(_) => Bounds::around(DVec3::ZERO, DVec3::splat((self.size[0] + self.size[1]).into())),
            Model::Mesh(model) => {
                Bounds::of(model.mesh.outliers().map(|vertex| Vec3::from(vertex.position).as_dvec3()))
            }
        };
        let (rows, node) = self.rows_and_node(bones);
        let local = DAffine3::from_cols_array_2d(&[0, 1, 2, 3].map(|column| rows.map(|row| row[column].into())));
        own.transformed(posed.worlds()[node] * local)
    }

    /// At its largest, as shares of the figure's size: the radius of its round part, or for a mesh one unit of it,
    /// and its length.
    pub fn girth_and_length(&self, posed: &PosedRig, bones: &[SkinBone]) -> [f64; 2] {
        let (rows, node) = self.rows_and_node(bones);
        let (worlds, stats) = (posed.worlds(), posed.stats());
        let [by_position, by_normal] = self.size.map(f64::from);
        if self.mode == Self::BONE {
            let length = worlds[self.tip as usize].translation.distance(worlds[node].translation);
            return [by_position / stats.size, length / posed.size()];
        }
        let node_scale = if self.mode == Self::ON_NODE {
            stats.scales[node].max(largest_scale(worlds[node].matrix3) / posed.scale())
        } else {
            1.0
        };
        let column_lengths = [0, 1, 2].map(|column| Vec3::from(rows.map(|row| row[column])).as_dvec3().length());
        let scale = DVec3::from(column_lengths).max_element() * node_scale / stats.size;
        let girth = if by_normal > 0.0 { by_normal } else { by_position };
        [girth * scale, 2.0 * (by_position + by_normal) * scale]
    }
}
