//! Triangle meshes, their skins and their morph targets.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, DVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::Correctives;
use crate::Result;
use crate::error::bail;

/// The most bones that can move one vertex.
pub const MAX_INFLUENCES: usize = 8;
/// Leaving out up to this share of a vertex's weight does not show.
const NEGLIGIBLE_WEIGHT: f32 = 0.01;
/// Toward the faces, edges and corners of a cube, with one of each opposite pair.
const DIRECTIONS: usize = 13;

/// A vertex, laid out as the GPU reads it.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct MeshVertex {
    /// In the mesh's own frame, as it was bound.
    pub position: [f32; 3],
    /// Zero for flat shading.
    pub normal: [f32; 3],
    /// With v down from the top of the texture.
    pub uv: [f32; 2],
    /// sRGB, and linear alpha.
    pub color: [u8; 4],
    /// Indices into the skin, heaviest first.
    pub bones: [u16; MAX_INFLUENCES],
    /// Shares of their own sum. A vertex with none moves with the mesh's node.
    pub weights: [u16; MAX_INFLUENCES],
}

impl MeshVertex {
    /// A white vertex with no normal and no bones.
    pub fn at(position: [f32; 3]) -> Self {
        Self { position, color: [255; 4], ..Self::zeroed() }
    }

    /// Keeps the heaviest of these (bone, weight) pairs. False if that left out some that matter.
    pub fn set_influences(&mut self, influences: &mut [(u16, f32)]) -> bool {
        influences.sort_by(|a, b| b.1.total_cmp(&a.1));
        let kept = influences.iter().filter(|influence| influence.1 > 0.0 && influence.1.is_finite());
        let total: f32 = kept.clone().map(|influence| influence.1).sum();
        for (slot, &(bone, weight)) in kept.clone().take(MAX_INFLUENCES).enumerate() {
            self.bones[slot] = bone;
            self.weights[slot] = (weight / total * f32::from(u16::MAX)).round() as u16;
        }
        kept.skip(MAX_INFLUENCES).map(|influence| influence.1).sum::<f32>() <= NEGLIGIBLE_WEIGHT * total
    }

    /// The bones that move it, as indices into the skin, with weights that sum to 1.
    pub fn influences(&self) -> impl Iterator<Item = (usize, f64)> + Clone {
        let pairs = self.bones.into_iter().zip(self.weights).take_while(|pair| pair.1 > 0);
        let total: f64 = pairs.clone().map(|pair| f64::from(pair.1)).sum();
        pairs.map(move |(bone, weight)| (usize::from(bone), f64::from(weight) / total))
    }
}

/// How one vertex changes at the full weight of a morph target.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Displacement {
    /// Its index in the mesh.
    pub vertex: u32,
    /// Added to its position.
    pub position: Vec3,
    /// Added to its normal.
    pub normal: Vec3,
}

/// Triangles whose indices are known to be in range, with their morph targets.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Mesh {
    vertices: Vec<MeshVertex>,
    indices: Vec<u32>,
    morphs: Vec<Vec<Displacement>>,
    /// The vertices that stick out farthest, for each bone. They stand for the whole in bounds.
    outliers: Vec<u32>,
    morph_reach: f32,
    /// A mesh that has these has no morph targets.
    correctives: Option<Correctives>,
    #[serde(skip)]
    hull: std::sync::OnceLock<Vec<DVec3>>,
}

impl Mesh {
    /// `indices` has three for each triangle, and any left over are dropped. It fails if an index or a morph target
    /// names a vertex that does not exist, or if a position is not finite.
    pub fn new(vertices: Vec<MeshVertex>, mut indices: Vec<u32>, morphs: Vec<Vec<Displacement>>) -> Result<Self> {
        indices.truncate(indices.len() / 3 * 3);
        let moved = morphs.iter().flatten().map(|displacement| displacement.vertex);
        if let Some(index) = indices.iter().copied().chain(moved).find(|&index| index as usize >= vertices.len()) {
            bail!("vertex {index} is used, but there are only {}", vertices.len());
        }
        if vertices.iter().any(|vertex| !Vec3::from(vertex.position).is_finite()) {
            bail!("a vertex has a position that is not finite");
        }
        let outliers = outliers(&vertices, &indices);
        let farthest =
            |target: &Vec<Displacement>| target.iter().map(|change| change.position.length()).fold(0.0, f32::max);
        let morph_reach = morphs.iter().map(farthest).sum();
        Ok(Self { vertices, indices, morphs, outliers, morph_reach, correctives: None, hull: Default::default() })
    }

    /// Some corners of its convex hull, whose own hull is within about 1% of that. The first call finds them.
    pub(crate) fn hull(&self) -> &[DVec3] {
        self.hull.get_or_init(|| crate::math::outermost(self.vertices.iter().map(|vertex| vertex.position.into())))
    }

    pub(crate) fn with_correctives(self, correctives: Correctives) -> Self {
        Self { correctives: Some(correctives), ..self }
    }

    /// Whether the turns of its bones change its shape before it is skinned, as on a SMPL model.
    pub fn has_correctives(&self) -> bool {
        self.correctives.is_some()
    }

    /// With no morph target applied. Some may be in no triangle.
    pub fn vertices(&self) -> &[MeshVertex] {
        &self.vertices
    }

    /// Three for each triangle, anticlockwise from the front.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// For each morph target, the vertices that it changes.
    pub fn morphs(&self) -> &[Vec<Displacement>] {
        &self.morphs
    }

    /// The farthest that a vertex can go with every morph target at full weight.
    pub(crate) fn morph_reach(&self) -> f32 {
        self.morph_reach
    }

    pub(crate) fn outliers(&self) -> impl Iterator<Item = &MeshVertex> {
        self.outliers.iter().map(|&index| &self.vertices[index as usize])
    }

    /// The vertices with each morph target added at its weight, or with the pose correctives. `weights` are the values
    /// of the [`deforming_joints`](MeshInstance::deforming_joints).
    pub fn morphed(&self, weights: &[f64]) -> Vec<MeshVertex> {
        let mut vertices = self.vertices.clone();
        if let Some(correctives) = &self.correctives
            && weights.len() >= correctives.joints_end()
        {
            correctives.apply(weights, &mut vertices);
        }
        for (target, &weight) in self.morphs.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
            for change in target {
                let vertex = &mut vertices[change.vertex as usize];
                vertex.position = (Vec3::from(vertex.position) + change.position * weight as f32).into();
                vertex.normal = (Vec3::from(vertex.normal) + change.normal * weight as f32).into();
            }
        }
        vertices
    }
}

/// Gives each vertex the mean normal of its triangles, by their areas.
pub fn set_smooth_normals(vertices: &mut [MeshVertex], indices: &[u32]) {
    let mut sums = vec![Vec3::ZERO; vertices.len()];
    for face in indices.as_chunks::<3>().0 {
        let [a, b, c] = face.map(|corner| Vec3::from(vertices[corner as usize].position));
        for &corner in face {
            sums[corner as usize] += (b - a).cross(c - a);
        }
    }
    for (vertex, sum) in vertices.iter_mut().zip(sums) {
        vertex.normal = sum.normalize_or_zero().into();
    }
}

/// A vertex, and how far it reaches in some direction.
#[derive(Clone, Copy)]
struct Extreme {
    reach: f32,
    vertex: u32,
}

fn outliers(vertices: &[MeshVertex], indices: &[u32]) -> Vec<u32> {
    let directions: [Vec3; DIRECTIONS] =
        std::array::from_fn(|i| Vec3::new((i / 9) as f32, (i / 3 % 3) as f32, (i % 3) as f32) - 1.0);
    let mut is_used = vec![false; vertices.len()];
    for &index in indices {
        is_used[index as usize] = true;
    }
    // For each bone, at both ends of each direction.
    let mut extremes: BTreeMap<u16, [[Extreme; 2]; DIRECTIONS]> = BTreeMap::new();
    for (vertex, index) in vertices.iter().zip(0..).filter(|&(_, index)| is_used[index as usize]) {
        let unbeaten = Extreme { reach: f32::NEG_INFINITY, vertex: index };
        let of_bone = extremes.entry(vertex.bones[0]).or_insert([[unbeaten; 2]; DIRECTIONS]);
        for (direction, ends) in directions.iter().zip(of_bone) {
            let along = direction.dot(vertex.position.into());
            for (end, reach) in ends.iter_mut().zip([along, -along]) {
                if reach > end.reach {
                    *end = Extreme { reach, vertex: index };
                }
            }
        }
    }
    let mut found: Vec<u32> = extremes.values().flat_map(|ends| ends.as_flattened()).map(|end| end.vertex).collect();
    found.sort_unstable();
    found.dedup();
    found
}

/// One node of a skin.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Bone {
    /// Its index in the rig.
    pub node: usize,
    /// The inverse bind matrix.
    pub node_from_mesh: DAffine3,
}

/// A mesh as one node uses it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct MeshInstance {
    /// Shared by every node that uses it.
    #[serde(with = "super::shared")]
    pub mesh: Arc<Mesh>,
    /// Empty for a rigid mesh. Otherwise it has every bone that the vertices name.
    pub skin: Vec<Bone>,
    /// The joints that weigh the morph targets.
    pub morph_joints: Range<usize>,
}

impl PartialEq for MeshInstance {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.mesh, &other.mesh) && self.skin == other.skin && self.morph_joints == other.morph_joints
    }
}

impl MeshInstance {
    /// With no skin and no morph weights, so that it only moves with its node.
    pub fn rigid(mesh: Arc<Mesh>) -> Self {
        Self { mesh, skin: Vec::new(), morph_joints: 0..0 }
    }

    /// The joints that change its shape before it is skinned: its morph weights, or those that its correctives read.
    pub fn deforming_joints(&self) -> Range<usize> {
        self.mesh.correctives.as_ref().map_or(self.morph_joints.clone(), |correctives| 0..correctives.joints_end())
    }

    /// Where a vertex is, by linear blend skinning. `rigid` is the matrix of a vertex that no bone moves.
    pub fn place(&self, vertex: &MeshVertex, rigid: DAffine3, worlds: &[DAffine3]) -> DVec3 {
        let position = Vec3::from(vertex.position).as_dvec3();
        if self.skin.is_empty() || vertex.weights[0] == 0 {
            return rigid.transform_point3(position);
        }
        let pulled = |(bone, weight): (usize, f64)| {
            let Bone { node, node_from_mesh } = self.skin[bone];
            worlds[node].transform_point3(node_from_mesh.transform_point3(position)) * weight
        };
        vertex.influences().map(pulled).sum()
    }
}
