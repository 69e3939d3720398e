//! Meshes and textures in GPU memory.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Weak};

use image::RgbaImage;
use wgpu::util::DeviceExt;
use wgpu::{BindingResource, BufferUsages};

use super::Gpu;
use super::resources::{bind, filled_buffer, is_recent};
use super::simplify::simplified;
use crate::Result;
use crate::error::bail;
use crate::rig::{Mesh, Primitive, Texture, Wrap};
use crate::scene::{Model, PosedRig};

struct Buffers {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
}

impl Buffers {
    fn new(gpu: &Gpu, vertices: &[u8], indices: &[u32]) -> Self {
        Self {
            vertices: filled_buffer(gpu, vertices, BufferUsages::VERTEX | BufferUsages::COPY_DST),
            indices: filled_buffer(gpu, bytemuck::cast_slice(indices), BufferUsages::INDEX),
        }
    }
}

/// The weak reference keeps the address that it is filed under from being used again.
struct UploadedMesh {
    source: Weak<Mesh>,
    buffers: Buffers,
    texture: wgpu::BindGroup,
    morph_weights: Vec<f64>,
    /// Indices by the power of two of their error.
    coarse: HashMap<i32, wgpu::Buffer>,
    last_used: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct MeshKey {
    model: [usize; 3],
    /// For a mesh with morph targets, the posed rig whose own copy this is.
    morphed_for: Option<u64>,
}

impl MeshKey {
    fn new(model: &Model, posed: &PosedRig) -> Self {
        let has_morphs = matches!(model, Model::Mesh(_, morph_joints, _) if !morph_joints.is_empty());
        Self { model: model.key(), morphed_for: if has_morphs { Some(posed.id()) } else { None } }
    }
}

/// How finely a model is drawn.
#[derive(Clone, Copy)]
pub(super) struct Fineness {
    /// Of a round primitive.
    pub sides: u32,
    /// How far a mesh's surface may move, in its own unit.
    pub error: f64,
}

pub(super) struct Models {
    gpu: Gpu,
    texture_layout: wgpu::BindGroupLayout,
    white: wgpu::BindGroup,
    /// By their number of sides too.
    primitives: HashMap<(Primitive, u32), Buffers>,
    meshes: HashMap<MeshKey, UploadedMesh>,
    /// By their addresses.
    textures: HashMap<usize, (Weak<Texture>, wgpu::BindGroup)>,
}

impl Models {
    pub fn new(gpu: &Gpu, texture_layout: &wgpu::BindGroupLayout) -> Self {
        let white_texel = RgbaImage::from_pixel(1, 1, [255; 4].into());
        Self {
            gpu: gpu.clone(),
            texture_layout: texture_layout.clone(),
            white: texture_group(gpu, texture_layout, &[white_texel], Default::default(), true),
            primitives: HashMap::new(),
            meshes: HashMap::new(),
            textures: HashMap::new(),
        }
    }

    /// Uploads a mesh if it is new, and morphs it if its weights have changed.
    pub fn prepare(&mut self, model: &Model, posed: &PosedRig, now: u64) -> Result<()> {
        let Model::Mesh(mesh, morph_joints, texture) = model else { return Ok(()) };
        let key = MeshKey::new(model, posed);
        let mut uploaded = match self.meshes.remove(&key) {
            Some(known) => known,
            None => self.upload(mesh, texture.as_ref())?,
        };
        uploaded.last_used = now;
        let weights = &posed.pose()[morph_joints.clone()];
        if uploaded.morph_weights != weights {
            self.gpu.queue.write_buffer(&uploaded.buffers.vertices, 0, bytemuck::cast_slice(&mesh.morphed(weights)));
            uploaded.morph_weights = weights.to_vec();
        }
        self.meshes.insert(key, uploaded);
        Ok(())
    }

    fn upload(&mut self, mesh: &Arc<Mesh>, texture: Option<&Arc<Texture>>) -> Result<UploadedMesh> {
        let bytes = size_of_val(mesh.vertices()).max(size_of_val(mesh.indices()));
        let limit = self.gpu.device.limits().max_buffer_size;
        if bytes as u64 > limit {
            bail!(
                "a mesh takes {} MiB, past this graphics driver's limit of {} MiB a buffer",
                bytes >> 20,
                limit >> 20
            );
        }
        let texture = texture.and_then(|texture| self.texture(texture));
        Ok(UploadedMesh {
            source: Arc::downgrade(mesh),
            buffers: Buffers::new(&self.gpu, bytemuck::cast_slice(mesh.vertices()), mesh.indices()),
            texture: texture.unwrap_or_else(|| self.white.clone()),
            morph_weights: Vec::new(),
            coarse: HashMap::new(),
            last_used: 0,
        })
    }

    /// Nothing for one that cannot be decoded.
    fn texture(&mut self, texture: &Arc<Texture>) -> Option<wgpu::BindGroup> {
        let levels = texture.levels().as_ref().ok()?;
        let (_, group) = self.textures.entry(Arc::as_ptr(texture) as usize).or_insert_with(|| {
            let group = texture_group(&self.gpu, &self.texture_layout, levels, texture.wrap, texture.is_pixelated);
            (Arc::downgrade(texture), group)
        });
        Some(group.clone())
    }

    pub fn forget_unused(&mut self, now: u64) {
        self.meshes.retain(|key, mesh| {
            let is_shared = key.morphed_for.is_none();
            mesh.source.strong_count() > 0 && (is_shared || is_recent(mesh.last_used, now))
        });
        self.textures.retain(|_, (source, _)| source.strong_count() > 0);
    }

    /// Draws a primitive, or a mesh that has been prepared. Returns the number of triangles.
    pub fn draw(
        &mut self,
        pass: &mut wgpu::RenderPass,
        model: &Model,
        posed: &PosedRig,
        fineness: Fineness,
        instances: Range<u32>,
    ) -> u64 {
        let (vertices, indices) = match model {
            Model::Primitive(primitive) => {
                let buffers = self.primitives.entry((*primitive, fineness.sides)).or_insert_with(|| {
                    let (vertices, indices) = primitive.mesh(fineness.sides);
                    Buffers::new(&self.gpu, bytemuck::cast_slice(&vertices), &indices)
                });
                (&buffers.vertices, &buffers.indices)
            }
            Model::Mesh(mesh, _, texture) => {
                let Some(uploaded) = self.meshes.get_mut(&MeshKey::new(model, posed)) else { return 0 };
                pass.set_bind_group(3, &uploaded.texture, &[]);
                let mut indices = &uploaded.buffers.indices;
                if fineness.error.is_normal() {
                    let power = fineness.error.log2().floor() as i32;
                    indices = uploaded.coarse.entry(power).or_insert_with(|| {
                        let coarse = simplified(mesh, texture.is_some(), 2_f32.powi(power));
                        filled_buffer(&self.gpu, bytemuck::cast_slice(&coarse), BufferUsages::INDEX)
                    });
                }
                (&uploaded.buffers.vertices, indices)
            }
        };
        let index_count = indices.size() / size_of::<u32>() as u64;
        let triangles = index_count / 3 * instances.len() as u64;
        if triangles > 0 {
            pass.set_vertex_buffer(0, vertices.slice(..));
            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..index_count as u32, 0, instances);
        }
        triangles
    }
}

fn texture_group(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    levels: &[RgbaImage],
    wrap: [Wrap; 2],
    is_pixelated: bool,
) -> wgpu::BindGroup {
    let largest = gpu.device.limits().max_texture_dimension_2d;
    let levels = &levels[levels.iter().position(|level| level.width().max(level.height()) <= largest).unwrap_or(0)..];
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: levels[0].width(), height: levels[0].height(), depth_or_array_layers: 1 },
        mip_level_count: levels.len() as u32,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8UnormSrgb,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let pixels = levels.iter().map(|level| level.as_raw().as_slice()).collect::<Vec<_>>().concat();
    let view = gpu
        .device
        .create_texture_with_data(&gpu.queue, &descriptor, Default::default(), &pixels)
        .create_view(&Default::default());
    let [address_mode_u, address_mode_v] = wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
    });
    let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: if is_pixelated { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear },
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    });
    bind(gpu, layout, [BindingResource::TextureView(&view), BindingResource::Sampler(&sampler)])
}
