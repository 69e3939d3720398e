//! Buffers and bind groups.

use wgpu::util::DeviceExt;
use wgpu::{BindingResource, BufferUsages};

use super::Gpu;
use crate::Result;
use crate::error::bail;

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
    if bytes > gpu.storage_limit {
        let limit = gpu.storage_limit >> 20;
        bail!(kind: PastLimit, "the {what} take {} MiB, past this graphics driver's limit of {limit} MiB a buffer", bytes >> 20);
    }
    Ok(())
}

/// Whether to keep what was last used in that picture. A window may draw a few views in turn.
pub(super) fn is_recent(last_used: u64, now: u64) -> bool {
    const PICTURES_KEPT: u64 = 4;
    last_used + PICTURES_KEPT > now
}
