//! Meshes and textures in GPU memory.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Weak};

use image::RgbaImage;
use wgpu::util::DeviceExt;
use wgpu::{BindingResource, BufferUsages};

use super::Gpu;
use super::resources::{bind, filled_buffer};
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
struct Uploaded {
    source: Weak<Mesh>,
    buffers: Buffers,
    texture: wgpu::BindGroup,
    morph_weights: Vec<f64>,
    /// Indices by the power of two of their error.
    coarse: HashMap<i32, wgpu::Buffer>,
    last_used: u64,
}

/// Each scene morphs a copy of its own.
fn key(model: &Model, scene: &PosedRig) -> ((usize, usize), u64) {
    (model.key(), if matches!(model, Model::Mesh(_, morphs) if !morphs.is_empty()) { scene.id() } else { 0 })
}

pub(super) struct Models {
    gpu: Gpu,
    texture_layout: wgpu::BindGroupLayout,
    white: wgpu::BindGroup,
    /// By their number of sides too.
    primitives: HashMap<(Primitive, u32), Buffers>,
    meshes: HashMap<((usize, usize), u64), Uploaded>,
    textures: HashMap<usize, (Weak<Texture>, wgpu::BindGroup)>,
}

impl Models {
    pub fn new(gpu: &Gpu, texture_layout: &wgpu::BindGroupLayout) -> Self {
        Self {
            gpu: gpu.clone(),
            texture_layout: texture_layout.clone(),
            white: texture_group(
                gpu,
                texture_layout,
                &[RgbaImage::from_pixel(1, 1, [255; 4].into())],
                Default::default(),
                true,
            ),
            primitives: HashMap::new(),
            meshes: HashMap::new(),
            textures: HashMap::new(),
        }
    }

    /// Uploads a mesh if it is new, and morphs it if its weights have changed.
    pub fn prepare(&mut self, model: &Model, scene: &PosedRig, now: u64) -> Result<()> {
        let Model::Mesh(mesh, morph_joints) = model else { return Ok(()) };
        if !self.meshes.contains_key(&key(model, scene)) {
            let (bytes, limit) = (
                size_of_val(mesh.vertices()).max(size_of_val(mesh.indices())),
                self.gpu.device.limits().max_buffer_size,
            );
            if bytes as u64 > limit {
                bail!(
                    "a mesh takes {} MiB, past this graphics driver's limit of {} MiB a buffer",
                    bytes >> 20,
                    limit >> 20
                );
            }
            let buffers = Buffers::new(&self.gpu, bytemuck::cast_slice(mesh.vertices()), mesh.indices());
            let texture =
                mesh.texture.as_ref().and_then(|texture| self.texture(texture)).unwrap_or_else(|| self.white.clone());
            self.meshes.insert(
                key(model, scene),
                Uploaded {
                    source: Arc::downgrade(mesh),
                    buffers,
                    texture,
                    morph_weights: Vec::new(),
                    coarse: HashMap::new(),
                    last_used: now,
                },
            );
        }
        let Some(uploaded) = self.meshes.get_mut(&key(model, scene)) else { return Ok(()) };
        uploaded.last_used = now;
        let weights = &scene.pose()[morph_joints.clone()];
        if uploaded.morph_weights != weights {
            self.gpu.queue.write_buffer(&uploaded.buffers.vertices, 0, bytemuck::cast_slice(&mesh.morphed(weights)));
            uploaded.morph_weights = weights.to_vec();
        }
        Ok(())
    }

    fn texture(&mut self, texture: &Arc<Texture>) -> Option<wgpu::BindGroup> {
        let levels = texture.levels().as_ref().ok()?;
        let upload = || {
            (
                Arc::downgrade(texture),
                texture_group(&self.gpu, &self.texture_layout, levels, texture.wrap, texture.is_pixelated),
            )
        };
        Some(self.textures.entry(Arc::as_ptr(texture) as usize).or_insert_with(upload).1.clone())
    }

    pub fn forget_unused(&mut self, now: u64) {
        self.meshes
            .retain(|key, own| own.source.strong_count() > 0 && (key.1 == 0 || super::is_recent(own.last_used, now)));
        self.textures.retain(|_, (source, _)| source.strong_count() > 0);
    }

    /// Draws a primitive with `sides`, or a mesh that has been prepared with `error`. Returns its triangles.
    pub fn draw(
        &mut self,
        pass: &mut wgpu::RenderPass,
        model: &Model,
        scene: &PosedRig,
        (sides, error): (u32, f64),
        instances: Range<u32>,
    ) -> u64 {
        let (vertices, indices) = match (model, self.meshes.get_mut(&key(model, scene))) {
            (Model::Primitive(primitive), _) => {
                let buffers = self.primitives.entry((*primitive, sides)).or_insert_with(|| {
                    let (vertices, indices) = primitive.mesh(sides);
                    Buffers::new(&self.gpu, bytemuck::cast_slice(&vertices), &indices)
                });
                (&buffers.vertices, &buffers.indices)
            }
            (Model::Mesh(mesh, _), Some(Uploaded { buffers, texture, coarse, .. })) => {
                pass.set_bind_group(3, &*texture, &[]);
                let power = error.log2().floor() as i32;
                let simplify = || {
                    filled_buffer(
                        &self.gpu,
                        bytemuck::cast_slice(&simplified(mesh, 2_f32.powi(power))),
                        BufferUsages::INDEX,
                    )
                };
                (
                    &buffers.vertices,
                    if error.is_normal() { &*coarse.entry(power).or_insert_with(simplify) } else { &buffers.indices },
                )
            }
            (Model::Mesh(..), None) => return 0,
        };
        let triangles = indices.size() / 12 * instances.len() as u64;
        if triangles > 0 {
            pass.set_vertex_buffer(0, vertices.slice(..));
            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..(indices.size() / 4) as u32, 0, instances);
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
