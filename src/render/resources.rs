//! Buffers and draw lists in GPU memory.

use std::ops::Range;

use wgpu::util::DeviceExt;
use wgpu::{BindingResource, BufferUsages};

use super::Gpu;
use crate::Result;
use crate::error::bail;
use crate::scene::{DrawList, Item, Model, Style};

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

pub(super) struct GpuList {
    pub group: wgpu::BindGroup,
    /// Each batch with its instances, which count items times figures.
    pub batches: Vec<(Style, Model, Range<u32>)>,
}

impl GpuList {
    pub fn new(gpu: &Gpu, layout: &wgpu::BindGroupLayout, list: &DrawList, figures: usize) -> Result<Self> {
        let (mut items, mut batches) = (Vec::<Item>::new(), Vec::new());
        for batch in list.batches() {
            let start = items.len() * figures;
            items.extend(&batch.items);
            let Ok(end) = u32::try_from(items.len() * figures) else { bail!("the crowd has too many shapes to draw") };
            batches.push((batch.style, batch.model.clone(), start as u32..end));
        }
        // A binding may not be empty.
        items.push(bytemuck::Zeroable::zeroed());
        check_storage(gpu, size_of_val(&items[..]), "shapes and bones")?;
        let items = filled_buffer(gpu, bytemuck::cast_slice(&items), BufferUsages::STORAGE);
        let bones = [list.bones(), &[bytemuck::Zeroable::zeroed()]].concat();
        check_storage(gpu, size_of_val(&bones[..]), "skins")?;
        let bones = filled_buffer(gpu, bytemuck::cast_slice(&bones), BufferUsages::STORAGE);
        let header = [figures as u32, list.every_figure.into(), 0, 0];
        let header = filled_buffer(gpu, bytemuck::cast_slice(&header), BufferUsages::UNIFORM);
        Ok(Self {
            group: bind(
                gpu,
                layout,
                [items.as_entire_binding(), header.as_entire_binding(), bones.as_entire_binding()],
            ),
            batches,
        })
    }
}
