//! The vertices and triangles of primitives and meshes in GPU memory.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{Arc, Weak};

use wgpu::BufferUsages;

use super::Gpu;
use super::recent::Recent;
use super::resources::{filled_buffer, writable_buffer};
use super::simplify::{Care, simplified};
use crate::Result;
use crate::error::bail;
use crate::rig::{Mesh, Primitive};
use crate::scene::{MeshModel, PosedRig};

/// What one instance is made of.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Geometry {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
}

impl Geometry {
    fn new(gpu: &Gpu, vertices: &[u8], indices: &[u32]) -> Self {
        Self { vertices: filled_buffer(gpu, vertices, BufferUsages::VERTEX), indices: index_buffer(gpu, indices) }
    }

    pub fn triangles(&self) -> u32 {
        (self.indices.size() / size_of::<[u32; 3]>() as u64) as u32
    }
}

fn index_buffer(gpu: &Gpu, indices: &[u32]) -> wgpu::Buffer {
    filled_buffer(gpu, bytemuck::cast_slice(indices), BufferUsages::INDEX)
}

struct UploadedMesh {
    /// It keeps the address that the mesh is filed under from being used again.
    source: Weak<Mesh>,
    whole: Geometry,
    /// Indices by the power of two of their error.
    coarse: HashMap<(i32, Care), wgpu::Buffer>,
}

/// One figure's own vertices of a mesh that has morph targets.
struct MorphedVertices {
    buffer: wgpu::Buffer,
    weights: Vec<f64>,
}

pub(super) struct Models {
    gpu: Gpu,
    /// By their number of sides too.
    primitives: HashMap<(Primitive, u32), Geometry>,
    /// By their addresses.
    meshes: HashMap<usize, UploadedMesh>,
    /// By the posed rig, the mesh and the first joint that weighs it.
    morphed: Recent<(u64, usize, usize), MorphedVertices>,
}

impl Models {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), primitives: HashMap::new(), meshes: HashMap::new(), morphed: Recent::patient() }
    }

    pub fn primitive(&mut self, primitive: Primitive, sides: u32) -> Geometry {
        let geometry = self.primitives.entry((primitive, sides)).or_insert_with(|| {
            let (vertices, indices) = primitive.mesh(sides);
            Geometry::new(&self.gpu, bytemuck::cast_slice(&vertices), &indices)
        });
        geometry.clone()
    }

    /// The mesh in the figure's pose, with a surface that has moved by no more than `error`, in the mesh's own unit.
    pub fn mesh(&mut self, model: &MeshModel, posed: &PosedRig, error: f64, care: Care) -> Result<Geometry> {
        let uploaded = match self.meshes.entry(Arc::as_ptr(&model.mesh) as usize) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(upload(&self.gpu, &model.mesh)?),
        };
        let mut geometry = uploaded.whole.clone();
        if error.is_normal() {
            let power = error.log2().floor() as i32;
            let simplify = || index_buffer(&self.gpu, &simplified(&model.mesh, 2_f32.powi(power), care));
            geometry.indices = uploaded.coarse.entry((power, care)).or_insert_with(simplify).clone();
        }
        let weights = &posed.pose()[model.morph_joints.clone()];
        if weights.iter().any(|&weight| weight != 0.0) {
            geometry.vertices = self.morph(model, posed, weights);
        }
        Ok(geometry)
    }

    fn morph(&mut self, model: &MeshModel, posed: &PosedRig, weights: &[f64]) -> wgpu::Buffer {
        let key = (posed.id(), Arc::as_ptr(&model.mesh) as usize, model.morph_joints.start);
        let own = self.morphed.get_or_make(key, || MorphedVertices {
            buffer: writable_buffer(&self.gpu, size_of_val(model.mesh.vertices()), BufferUsages::VERTEX),
            weights: Vec::new(),
        });
        if own.weights != weights {
            self.gpu.queue.write_buffer(&own.buffer, 0, bytemuck::cast_slice(&model.mesh.morphed(weights)));
            own.weights = weights.to_vec();
        }
        own.buffer.clone()
    }

    pub fn end_picture(&mut self) {
        self.meshes.retain(|_, mesh| mesh.source.strong_count() > 0);
        self.morphed.end_picture();
    }
}

fn upload(gpu: &Gpu, mesh: &Arc<Mesh>) -> Result<UploadedMesh> {
    let bytes = size_of_val(mesh.vertices()).max(size_of_val(mesh.indices())) as u64;
    let limit = gpu.device.limits().max_buffer_size;
    if bytes > limit {
        let [size, limit] = [bytes >> 20, limit >> 20];
        bail!("a mesh takes {size} MiB, past this graphics driver's limit of {limit} MiB a buffer");
    }
    let whole = Geometry::new(gpu, bytemuck::cast_slice(mesh.vertices()), mesh.indices());
    Ok(UploadedMesh { source: Arc::downgrade(mesh), whole, coarse: HashMap::new() })
}
