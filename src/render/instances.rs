//! The world matrices of each posed rig in GPU memory. They are written only when they change.

use std::collections::HashMap;
use std::ops::Range;

use bytemuck::Zeroable;
use wgpu::util::StagingBelt;
use wgpu::{BufferSize, BufferUsages};

use super::Gpu;
use super::resources::{check_storage, is_recent, writable_buffer};
use crate::Result;
use crate::eval::Extents;
use crate::scene::PosedRig;

/// Three rows of four floats.
const MATRIX_BYTES: usize = 48;
/// A cache line, which the crowd's stores fill whole.
const UPLOAD_ALIGNMENT: BufferSize = BufferSize::new(64).unwrap();
const UPLOAD_BLOCK_BYTES: u64 = 1 << 20;

/// As many copies of a figure as one buffer can hold.
pub(super) struct Chunk {
    pub figures: Range<usize>,
    pub buffer: wgpu::Buffer,
    pub extents: Vec<Extents>,
    pub group: Option<wgpu::BindGroup>,
}

pub(super) struct UploadedRig {
    pub chunks: Vec<Chunk>,
    /// Of the pose that the chunks hold.
    version: Option<u64>,
    last_used: u64,
}

pub(super) struct Instances {
    gpu: Gpu,
    belt: StagingBelt,
    /// By their ids.
    pub rigs: HashMap<u64, UploadedRig>,
}

fn new_belt(gpu: &Gpu) -> StagingBelt {
    StagingBelt::new(gpu.device.clone(), UPLOAD_BLOCK_BYTES)
}

impl Instances {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), belt: new_belt(gpu), rigs: HashMap::new() }
    }

    /// Poses the rigs that have changed straight into upload memory. Returns the copies from there, to be submitted.
    pub fn write<'a>(&mut self, rigs: impl Iterator<Item = &'a PosedRig>, now: u64) -> Result<wgpu::CommandBuffer> {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        // Memory from earlier frames comes back once the device has been polled.
        _ = self.gpu.device.poll(wgpu::PollType::Poll);
        for posed in rigs {
            let mut uploaded = match self.rigs.remove(&posed.id()) {
                Some(known) => known,
                None => self.allocate(posed)?,
            };
            if uploaded.version != Some(posed.version()) {
                for chunk in &mut uploaded.chunks {
                    self.write_chunk(posed, chunk, &mut encoder)?;
                }
            }
            uploaded.version = Some(posed.version());
            uploaded.last_used = now;
            self.rigs.insert(posed.id(), uploaded);
        }
        self.belt.finish_and_recall_on_submit(&encoder);
        self.rigs.retain(|_, uploaded| is_recent(uploaded.last_used, now));
        Ok(encoder.finish())
    }

    fn allocate(&mut self, posed: &PosedRig) -> Result<UploadedRig> {
        let (copies, lanes) = (posed.copies(), posed.lanes());
        if copies > 1 {
            // A belt never frees its memory, which a crowd of another size has no use for.
            self.belt.finish();
            self.belt = new_belt(&self.gpu);
        }
        let block_bytes = MATRIX_BYTES * posed.worlds().len() * lanes;
        check_storage(&self.gpu, block_bytes, "matrices of one block of figures")?;
        let most_in_a_chunk = self.gpu.storage_limit / block_bytes * lanes;
        let mut chunks = Vec::new();
        for first in (0..copies).step_by(most_in_a_chunk) {
            let figures = first..copies.min(first + most_in_a_chunk);
            let blocks = figures.len().div_ceil(lanes);
            let buffer = writable_buffer(&self.gpu, blocks * block_bytes, BufferUsages::STORAGE);
            chunks.push(Chunk { figures, buffer, extents: vec![Extents::zeroed(); blocks], group: None });
        }
        Ok(UploadedRig { chunks, version: None, last_used: 0 })
    }

    fn write_chunk(&mut self, posed: &PosedRig, chunk: &mut Chunk, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        self.gpu.check()?;
        let size = BufferSize::new(chunk.buffer.size()).unwrap_or(BufferSize::MIN);
        let staging = self.belt.allocate(size, UPLOAD_ALIGNMENT);
        let mut view = staging.get_mapped_range_mut().map_err(|error| Gpu::failure(&error))?;
        posed.write_matrices(chunk.figures.clone(), as_rows(&mut view), &mut chunk.extents);
        encoder.copy_buffer_to_buffer(staging.buffer(), staging.offset(), &chunk.buffer, 0, size.get());
        Ok(())
    }
}

#[allow(unsafe_code)]
fn as_rows(view: &mut wgpu::BufferViewMut) -> &mut [[f32; 4]] {
    let mut bytes = view.slice(..);
    // SAFETY: SIMD stores need a plain slice of the driver's mapped memory. wgpu has initialised it, and the borrow
    // of `view` keeps it mapped and unshared. It only hides reads because they are slow, and none is made.
    bytemuck::cast_slice_mut(unsafe {
        std::slice::from_raw_parts_mut(bytes.as_raw_element_ptr().as_ptr(), bytes.len())
    })
}
