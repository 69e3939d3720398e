//! The world matrices of each posed rig in GPU memory. They are written only when they change.

use std::ops::Range;

use bytemuck::Zeroable;
use wgpu::BufferSize;
use wgpu::util::StagingBelt;

use super::Gpu;
use super::recent::Recent;
use super::tables::{ENTRY_BYTES, Slot, Table};
use crate::Result;
use crate::eval::Extents;
use crate::scene::PosedRig;

const ROWS_PER_MATRIX: usize = 3;
/// What Direct3D asks of a copy to a texture. It is also a whole number of cache lines, which a crowd's stores fill.
const UPLOAD_ALIGNMENT: BufferSize = BufferSize::new(512).unwrap();
const UPLOAD_BLOCK_BYTES: u64 = 1 << 20;

/// Is given each piece of posing to run, so that a caller with a clock can tell it from the driver's work.
pub(crate) type RunPosing<'a> = &'a mut dyn FnMut(&mut dyn FnMut());

/// As many copies of a figure as one texture can hold.
pub(super) struct Chunk {
    pub figures: Range<usize>,
    pub slot: Slot,
    pub extents: Vec<Extents>,
}

impl Chunk {
    /// The place in the table of the first row of a copy, which is counted from the chunk's first.
    pub fn start_of(&self, posed: &PosedRig, copy: usize) -> u32 {
        self.slot.start + (copy / posed.lanes() * block_rows(posed) + copy % posed.lanes()) as u32
    }
}

struct UploadedRig {
    chunks: Vec<Chunk>,
    /// Of the pose that the chunks hold.
    version: Option<u64>,
}

pub(super) struct Matrices {
    gpu: Gpu,
    table: Table,
    belt: StagingBelt,
    /// By their ids.
    rigs: Recent<u64, UploadedRig>,
}

fn new_belt(gpu: &Gpu) -> StagingBelt {
    StagingBelt::new(gpu.device.clone(), UPLOAD_BLOCK_BYTES)
}

/// The rows of as many copies as there are lanes.
fn block_rows(posed: &PosedRig) -> usize {
    ROWS_PER_MATRIX * posed.worlds().len() * posed.lanes()
}

impl Matrices {
    pub fn new(gpu: &Gpu, layout: &wgpu::BindGroupLayout) -> Self {
        Self { gpu: gpu.clone(), table: Table::new(gpu, layout), belt: new_belt(gpu), rigs: Recent::patient() }
    }

    /// Poses the rigs that have changed straight into upload memory. Returns the copies from there, to be submitted.
    pub fn write<'a>(
        &mut self,
        rigs: impl Iterator<Item = &'a PosedRig>,
        run: RunPosing,
    ) -> Result<wgpu::CommandBuffer> {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        // Memory from earlier frames comes back once the device has been polled.
        _ = self.gpu.device.poll(wgpu::PollType::Poll);
        for posed in rigs {
            if posed.copies() > 1 && self.rigs.get(&posed.id()).is_none() {
                // A belt never frees its memory, which a crowd of another size has no use for.
                self.belt.finish();
                self.belt = new_belt(&self.gpu);
            }
            let uploaded = self.rigs.get_or_try(posed.id(), || allocate(&self.gpu, &mut self.table, posed))?;
            if uploaded.version != Some(posed.version()) {
                for chunk in &mut uploaded.chunks {
                    self.gpu.check()?;
                    write_chunk(&mut self.belt, posed, chunk, &mut encoder, run)?;
                }
            }
            uploaded.version = Some(posed.version());
        }
        self.belt.finish_and_recall_on_submit(&encoder);
        Ok(encoder.finish())
    }

    /// Empty for a rig that has not been written.
    pub fn chunks(&self, posed: &PosedRig) -> &[Chunk] {
        self.rigs.get(&posed.id()).map_or(&[], |uploaded| &uploaded.chunks)
    }

    pub fn end_picture(&mut self) {
        self.rigs.end_picture();
    }
}

fn allocate(gpu: &Gpu, table: &mut Table, posed: &PosedRig) -> Result<UploadedRig> {
    let (copies, lanes) = (posed.copies(), posed.lanes());
    let most_in_a_chunk = (gpu.table_limit / ENTRY_BYTES / block_rows(posed)).max(1) * lanes;
    let mut chunks = Vec::new();
    for first in (0..copies).step_by(most_in_a_chunk) {
        let figures = first..copies.min(first + most_in_a_chunk);
        let blocks = figures.len().div_ceil(lanes);
        let slot = table.allocate(blocks * block_rows(posed), "matrices of one block of figures")?;
        chunks.push(Chunk { figures, slot, extents: vec![Extents::zeroed(); blocks] });
    }
    Ok(UploadedRig { chunks, version: None })
}

fn write_chunk(
    belt: &mut StagingBelt,
    posed: &PosedRig,
    chunk: &mut Chunk,
    encoder: &mut wgpu::CommandEncoder,
    run: RunPosing,
) -> Result<()> {
    let size = BufferSize::new((chunk.slot.capacity * ENTRY_BYTES) as u64).unwrap_or(BufferSize::MIN);
    let staging = belt.allocate(size, UPLOAD_ALIGNMENT);
    let mut view = staging.get_mapped_range_mut().map_err(|error| Gpu::failure(&error))?;
    let rows = &mut as_rows(&mut view)[..chunk.extents.len() * block_rows(posed)];
    run(&mut || posed.write_matrices(chunk.figures.clone(), rows, &mut chunk.extents));
    chunk.slot.copy_from(encoder, &staging);
    Ok(())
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
