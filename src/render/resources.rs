//! Meshes and draw lists in GPU memory.

use std::ops::Range;

use wgpu::util::DeviceExt;
use wgpu::{BindingResource, BufferUsages};

use super::Gpu;
use crate::Result;
use crate::error::bail;
use crate::scene::{Batch, DrawList, Item, Primitive};

pub(super) fn filled_buffer(gpu: &Gpu, contents: &[u8], usage: BufferUsages) -> wgpu::Buffer {
    gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
}

pub(super) fn writable_buffer(gpu: &Gpu, size: usize, usage: BufferUsages) -> wgpu::Buffer {
    let (size, usage) = (size as u64, usage | BufferUsages::COPY_DST);
    gpu.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
}

/// Binds `resources` in order, from binding 0.
pub(super) fn bind<const N: usize>(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    resources: [BindingResource; N],
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

pub(super) fn check_storage(gpu: &Gpu, bytes: usize, what: &str) -> Result<()> {
    let limits = gpu.device.limits();
    let limit = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
    if bytes as u64 > limit {
        bail!("the {what} take {} MiB, past this graphics driver's limit of {} MiB a buffer", bytes >> 20, limit >> 20);
    }
    Ok(())
}

pub(super) struct GpuMesh {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    index_count: u32,
}

impl GpuMesh {
    pub fn new(gpu: &Gpu, primitive: Primitive, sides: u32) -> Self {
        let (vertices, indices) = primitive.mesh(sides);
        Self {
            vertices: filled_buffer(gpu, bytemuck::cast_slice(&vertices), BufferUsages::VERTEX),
            indices: filled_buffer(gpu, bytemuck::cast_slice(&indices), BufferUsages::INDEX),
            index_count: indices.len() as u32,
        }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, instances: Range<u32>) {
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..self.index_count, 0, instances);
    }
}

pub(super) struct GpuList {
    pub group: wgpu::BindGroup,
    /// Each batch with its instances, which count items times figures.
    pub batches: Vec<(Batch, Range<u32>)>,
}

impl GpuList {
    pub fn new(gpu: &Gpu, layout: &wgpu::BindGroupLayout, list: &DrawList, figures: usize) -> Result<Self> {
        let (mut items, mut batches) = (Vec::<Item>::new(), Vec::new());
        for (batch, members) in list.batches() {
            let start = items.len() * figures;
            items.extend(members);
            let Ok(end) = u32::try_from(items.len() * figures) else { bail!("the crowd has too many shapes to draw") };
            batches.push((*batch, start as u32..end));
        }
        // A binding may not be empty.
        items.push(bytemuck::Zeroable::zeroed());
        check_storage(gpu, size_of_val(&items[..]), "shapes and bones")?;
        let items = filled_buffer(gpu, bytemuck::cast_slice(&items), BufferUsages::STORAGE);
        let header = [figures as u32, list.every_figure.into(), 0, 0];
        let header = filled_buffer(gpu, bytemuck::cast_slice(&header), BufferUsages::UNIFORM);
        Ok(Self { group: bind(gpu, layout, [items.as_entire_binding(), header.as_entire_binding()]), batches })
    }
}
