//! Buffers, textures, bind groups and passes, in fewer words than wgpu takes.

use wgpu::util::DeviceExt;
use wgpu::{BindingResource, BufferUsages, TextureFormat, TextureUsages, TextureView};

use super::Gpu;
use super::recent::Recent;

pub(super) fn filled_buffer(gpu: &Gpu, contents: &[u8], usage: BufferUsages) -> wgpu::Buffer {
    gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
}

pub(super) fn writable_buffer(gpu: &Gpu, size: usize, usage: BufferUsages) -> wgpu::Buffer {
    let (size, usage) = (size as u64, usage | BufferUsages::COPY_DST);
    gpu.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
}

pub(super) fn texture(
    gpu: &Gpu,
    [width, height]: [u32; 2],
    format: TextureFormat,
    sample_count: u32,
    usage: TextureUsages,
) -> TextureView {
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}

/// Binds `resources` in order, from binding 0.
pub(super) fn bind<'a>(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

/// A pass with one picture and no depth.
pub(super) fn flat_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    view: &TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
) -> wgpu::RenderPass<'a> {
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    let attachment = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
    encoder
        .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() })
}

/// The textures that are drawn into on the way to a picture. Their sizes follow the scene.
pub(super) struct Scratch {
    gpu: Gpu,
    /// By what they are for, their sizes and their samples.
    textures: Recent<(&'static str, [u32; 2], u32), TextureView>,
}

impl Scratch {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), textures: Recent::brief() }
    }

    /// Its contents are left from an earlier picture. One with a single sample can be read by a shader.
    pub fn get(&mut self, purpose: &'static str, size: [u32; 2], format: TextureFormat, samples: u32) -> TextureView {
        let mut usage = TextureUsages::RENDER_ATTACHMENT;
        usage.set(TextureUsages::TEXTURE_BINDING, samples == 1);
        let make = || texture(&self.gpu, size, format, samples, usage);
        self.textures.get_or_make((purpose, size, samples), make).clone()
    }

    pub fn end_picture(&mut self) {
        self.textures.end_picture();
    }
}
