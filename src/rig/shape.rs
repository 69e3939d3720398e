//! What is drawn at a node.

use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::{Material, Mesh, MeshInstance, MeshVertex, Primitive, Vertex};
use crate::math::{Bounds, Transform};

/// Around a round primitive that is made into a mesh.
const MESH_SIDES: u32 = 32;

/// A solid centred on the origin, with its axis along y.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Geometry {
    /// With these full sizes.
    Box(DVec3),
    /// A ball.
    Sphere {
        /// From the centre to the surface.
        radius: f64,
    },
    /// With flat ends.
    Cylinder {
        /// From the axis to the side.
        radius: f64,
        /// From one end to the other.
        length: f64,
    },
    /// A cylinder with round ends.
    Capsule {
        /// Of the side and of the ends.
        radius: f64,
        /// Between the centres of the two ends.
        length: f64,
    },
    /// The tip points along +y.
    Cone {
        /// Of the base.
        radius: f64,
        /// From the base to the tip.
        length: f64,
    },
    /// A ring in the xz plane.
    Torus {
        /// From the axis to the middle of the tube.
        ring: f64,
        /// The tube's own radius.
        tube: f64,
    },
    /// Triangles, wherever their own coordinates put them.
    Mesh(MeshInstance),
}

impl Geometry {
    /// Its key in a rig file, such as `box`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Box(_) => "box",
            Self::Sphere { .. } => "sphere",
            Self::Cylinder { .. } => "cylinder",
            Self::Capsule { .. } => "capsule",
            Self::Cone { .. } => "cone",
            Self::Torus { .. } => "torus",
            Self::Mesh(_) => "mesh",
        }
    }

    /// For all but a mesh: the primitive, its scale, and the weights of its vertices' positions and normals.
    pub(crate) fn primitive(&self) -> Option<(Primitive, DVec3, [f32; 2])> {
        let round = |radius: f64, length: f64| DVec3::new(radius, length / 2.0, radius);
        let (primitive, scale, size) = match *self {
            Self::Box(size) => (Primitive::Box, size / 2.0, [1.0, 0.0]),
            Self::Sphere { radius } => (Primitive::Sphere, DVec3::splat(radius), [1.0, 0.0]),
            Self::Cylinder { radius, length } => (Primitive::Cylinder, round(radius, length), [1.0, 0.0]),
            Self::Cone { radius, length } => (Primitive::Cone, round(radius, length), [1.0, 0.0]),
            Self::Capsule { radius, length } => (Primitive::Capsule, DVec3::ONE, [length / 2.0, radius]),
            Self::Torus { ring, tube } => (Primitive::Torus, DVec3::ONE, [ring, tube]),
            Self::Mesh(_) => return None,
        };
        Some((primitive, scale, size.map(|size| size as f32)))
    }

    /// The mesh itself, or a primitive as one.
    pub fn triangles(&self) -> crate::Result<Arc<Mesh>> {
        if let Self::Mesh(instance) = self {
            return Ok(instance.mesh.clone());
        }
        let (primitive, scale, [along, out]) = self.primitive().unwrap_or((Primitive::Box, DVec3::ZERO, [0.0; 2]));
        let (vertices, indices) = primitive.mesh(MESH_SIDES);
        let scale = scale.as_vec3();
        let place = |vertex: &Vertex| {
            let [position, normal] = [vertex.position, vertex.normal].map(Vec3::from);
            let position = (position * along + normal * out) * scale;
            // In proportion to dividing by the scale, which may be 0.
            let normal = normal * scale.yzx() * scale.zxy();
            MeshVertex { normal: normal.normalize_or_zero().into(), ..MeshVertex::at(position.into()) }
        };
        Mesh::new(vertices.iter().map(place).collect(), indices, Vec::new()).map(Arc::new)
    }

    /// The greatest `direction · p` over a primitive's points p.
    fn reach(&self, direction: DVec3) -> f64 {
        let (across, along) = (direction.xz().length(), direction.y);
        match *self {
            Self::Box(size) => direction.abs().dot(size) / 2.0,
            Self::Sphere { radius } => radius * direction.length(),
            Self::Cylinder { radius, length } => radius * across + length / 2.0 * along.abs(),
            Self::Capsule { radius, length } => radius * direction.length() + length / 2.0 * along.abs(),
            Self::Cone { radius, length } => (length / 2.0 * along).max(radius * across - length / 2.0 * along),
            Self::Torus { ring, tube } => ring * across + tube * direction.length(),
            Self::Mesh(_) => 0.0,
        }
    }
}

/// What a shape is for, which decides its layer and whether it is exported.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// What the figure looks like.
    Visual,
    /// A body that is fitted to a person's skeleton: the mannequin, or the user's own model.
    Body,
    /// A robot's simpler shape for contact, which is drawn only on request.
    Collision,
    /// Stands where a mesh that could not be read would be.
    Placeholder,
}

impl Role {
    /// True for what the figure looks like, and so is exported.
    pub fn is_visible(self) -> bool {
        matches!(self, Self::Visual | Self::Body)
    }
}

/// Something that is drawn at a node.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    /// In the file's unit.
    pub geometry: Geometry,
    /// Places it in its node's frame. The vertices of a skin follow their bones instead.
    pub node_from_shape: DAffine3,
    /// The factors of that matrix, where the file gives it as steps.
    pub steps: Vec<Transform>,
    /// How its surface looks.
    #[serde(with = "super::shared")]
    pub material: Arc<Material>,
    /// Whether it is for looks, for contact, or stands for a missing mesh.
    pub role: Role,
}

impl Shape {
    /// A solid visual shape with no colour of its own.
    pub fn new(geometry: Geometry, node_from_shape: DAffine3) -> Self {
        Self { geometry, node_from_shape, steps: Vec::new(), material: Arc::default(), role: Role::Visual }
    }

    /// A visual mesh that moves with its node.
    pub fn of_mesh(mesh: Arc<Mesh>, node_from_shape: DAffine3) -> Self {
        Self::new(Geometry::Mesh(MeshInstance::rigid(mesh)), node_from_shape)
    }

    /// The same shape, with this material.
    pub fn with_material(self, material: impl Into<Arc<Material>>) -> Self {
        Self { material: material.into(), ..self }
    }

    /// Nothing for a primitive.
    pub fn mesh(&self) -> Option<&MeshInstance> {
        if let Geometry::Mesh(instance) = &self.geometry { Some(instance) } else { None }
    }

    /// True for a mesh that follows bones.
    pub fn is_skinned(&self) -> bool {
        self.mesh().is_some_and(|instance| !instance.skin.is_empty())
    }

    /// The box around the shape when its node's matrix is `from_node`. A skin also needs `worlds`, which has a matrix
    /// for each node of the rig. A mesh is judged by a few of its vertices, so it may stick out a little.
    pub fn bounds(&self, from_node: DAffine3, worlds: &[DAffine3]) -> Bounds {
        let matrix = from_node * self.node_from_shape;
        if let Some(instance) = self.mesh() {
            return Bounds::of(instance.mesh.outliers().map(|vertex| instance.place(vertex, matrix, worlds)));
        }
        let reach = |sign: f64| DVec3::from([0, 1, 2].map(|i| self.geometry.reach(sign * matrix.matrix3.row(i))));
        Bounds { min: matrix.translation - reach(-1.0), max: matrix.translation + reach(1.0) }
    }

    /// How far the shape reaches from the origins of the nodes that move it.
    pub(crate) fn reach_from_nodes(&self, from_node: DAffine3, worlds: &[DAffine3]) -> f64 {
        let Some(instance) = self.mesh() else {
            let bounds = self.bounds(from_node, worlds).shifted(-from_node.translation);
            return bounds.min.abs().max(bounds.max.abs()).length();
        };
        let rigid = from_node * self.node_from_shape;
        let reach = |vertex: &MeshVertex| {
            let (node, matrix) = match instance.skin.get(usize::from(vertex.bones[0])) {
                Some(bone) if vertex.weights[0] > 0 => (worlds[bone.node], worlds[bone.node] * bone.node_from_mesh),
                _ => (from_node, rigid),
            };
            let morphs = f64::from(instance.mesh.morph_reach()) * crate::math::largest_scale(matrix.matrix3);
            instance.place(vertex, rigid, worlds).distance(node.translation) + morphs
        };
        instance.mesh.outliers().map(reach).fold(0.0, f64::max)
    }

    /// Like [`bounds`](Self::bounds), from every vertex, and with the morph weights of `pose`.
    pub fn exact_bounds(&self, from_node: DAffine3, worlds: &[DAffine3], pose: &[f64]) -> Bounds {
        let Some(instance) = self.mesh() else { return self.bounds(from_node, worlds) };
        let matrix = from_node * self.node_from_shape;
        let vertices = instance.mesh.morphed(&pose[instance.deforming_joints()]);
        let mut is_new = vec![true; vertices.len()];
        let used = instance.mesh.indices().iter().filter(|&&index| std::mem::take(&mut is_new[index as usize]));
        Bounds::of(used.map(|&index| instance.place(&vertices[index as usize], matrix, worlds)))
    }
}

pub fn srgb_from_linear(linear: f64) -> u8 {
    let encoded = if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 };
    (255.0 * encoded).round() as u8
}

pub fn linear_from_srgb(level: u8) -> f64 {
    let encoded = f64::from(level) / 255.0;
    if encoded <= 0.040_45 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4).min(1.0) }
}

/// Reads `#rrggbb` or `#rgb`.
pub fn parse_color(text: &str) -> Option<[u8; 3]> {
    let digits: Option<Vec<u8>> = text.strip_prefix('#')?.chars().map(|c| c.to_digit(16).map(|d| d as u8)).collect();
    match digits?[..] {
        [r, g, b] => Some([r, g, b].map(|digit| digit * 17)),
        [r0, r1, g0, g1, b0, b1] => Some([r0 * 16 + r1, g0 * 16 + g1, b0 * 16 + b1]),
        _ => None,
    }
}
