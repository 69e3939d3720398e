//! Lists of numbers for the vertex shader. GLES 3.0 has no storage buffers, so they are textures, filled row by row.

use std::sync::Arc;

use wgpu::{BindingResource, Extent3d, TextureUsages};

use super::Gpu;
use super::resources::{bind, texture};
use crate::Result;
use crate::error::bail;

/// The widest texture that every device has. It matches `TABLE_WIDTH` in `frame.wgsl`.
pub(super) const TABLE_WIDTH: usize = 2048;
/// One texel: four numbers of 32 bits.
pub(super) const ENTRY_BYTES: usize = 16;
/// Of a page that short lists share, so that one draw call can reach those of many figures.
const SHARED_ROWS: usize = 64;

/// One texture. It is freed with the last of its slots.
pub(super) struct Page {
    pub view: wgpu::TextureView,
    pub group: wgpu::BindGroup,
}

/// A run of entries. It lies within one row or fills whole rows, so one copy writes it.
pub(super) struct Slot {
    pub page: Arc<Page>,
    pub start: u32,
    pub capacity: usize,
}

impl Slot {
    /// The start of a new page.
    pub fn alone(gpu: &Gpu, layout: &wgpu::BindGroupLayout, entries: usize) -> Self {
        let rows = entries.div_ceil(TABLE_WIDTH).max(1);
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        let view = texture(gpu, [TABLE_WIDTH as u32, rows as u32], wgpu::TextureFormat::Rgba32Uint, 1, usage);
        let group = bind(gpu, layout, [BindingResource::TextureView(&view)]);
        Self { page: Arc::new(Page { view, group }), start: 0, capacity: rows * TABLE_WIDTH }
    }

    /// Takes effect with the next submission.
    pub fn write(&self, gpu: &Gpu, bytes: &[u8]) {
        let mut padded = bytes.to_vec();
        padded.resize(self.capacity * ENTRY_BYTES, 0);
        gpu.queue.write_texture(self.corner(), &padded, self.layout(0), self.extent());
    }

    /// `source` has as many bytes as the slot can hold.
    pub fn copy_from(&self, encoder: &mut wgpu::CommandEncoder, source: &wgpu::BufferSlice) {
        let source = wgpu::TexelCopyBufferInfo { buffer: source.buffer(), layout: self.layout(source.offset()) };
        encoder.copy_buffer_to_texture(source, self.corner(), self.extent());
    }

    fn corner(&self) -> wgpu::TexelCopyTextureInfo<'_> {
        let width = TABLE_WIDTH as u32;
        let origin = wgpu::Origin3d { x: self.start % width, y: self.start / width, z: 0 };
        wgpu::TexelCopyTextureInfo { origin, ..self.page.view.texture().as_image_copy() }
    }

    fn layout(&self, offset: u64) -> wgpu::TexelCopyBufferLayout {
        let bytes_per_row = Some((TABLE_WIDTH * ENTRY_BYTES) as u32);
        wgpu::TexelCopyBufferLayout { offset, bytes_per_row, rows_per_image: None }
    }

    fn extent(&self) -> Extent3d {
        let width = self.capacity.min(TABLE_WIDTH) as u32;
        Extent3d { width, height: self.capacity.div_ceil(TABLE_WIDTH) as u32, depth_or_array_layers: 1 }
    }
}

/// Hands out slots, one after another.
pub(super) struct Table {
    gpu: Gpu,
    layout: wgpu::BindGroupLayout,
    /// The page that is being filled, and how many of its entries are taken.
    open: Option<(Arc<Page>, usize)>,
}

impl Table {
    pub fn new(gpu: &Gpu, layout: &wgpu::BindGroupLayout) -> Self {
        Self { gpu: gpu.clone(), layout: layout.clone(), open: None }
    }

    /// Fails past the device's limit, with a message that calls the entries `what`.
    pub fn allocate(&mut self, entries: usize, what: &str) -> Result<Slot> {
        const SHARED_ENTRIES: usize = SHARED_ROWS * TABLE_WIDTH;
        if entries * ENTRY_BYTES > self.gpu.table_limit {
            let [size, limit] = [entries * ENTRY_BYTES, self.gpu.table_limit].map(|bytes| bytes >> 20);
            bail!(kind: PastLimit, "the {what} take {size} MiB, past this graphics driver's limit of {limit} MiB");
        }
        if entries > SHARED_ENTRIES / 2 {
            return Ok(Slot::alone(&self.gpu, &self.layout, entries));
        }

        let capacity = if entries > TABLE_WIDTH { entries.next_multiple_of(TABLE_WIDTH) } else { entries.max(1) };
        let place_after = |taken: usize| {
            let fits_in_row = taken % TABLE_WIDTH + capacity <= TABLE_WIDTH;
            if fits_in_row { taken } else { taken.next_multiple_of(TABLE_WIDTH) }
        };
        let (page, start) = match self.open.take() {
            Some((page, taken)) if place_after(taken) + capacity <= SHARED_ENTRIES => (page, place_after(taken)),
            _ => (Slot::alone(&self.gpu, &self.layout, SHARED_ENTRIES).page, 0),
        };
        self.open = Some((page.clone(), start + capacity));
        Ok(Slot { page, start: start as u32, capacity })
    }
}
