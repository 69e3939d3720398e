//! The world matrices of each scene in GPU memory. They are written only when they change.

use std::collections::HashMap;
use std::ops::Range;

use bytemuck::Zeroable;
use wgpu::util::StagingBelt;
use wgpu::{BufferSize, BufferUsages};

use super::Gpu;
use super::resources::{check_storage, writable_buffer};
use crate::Result;
use crate::eval::Extents;
use crate::scene::PosedRig;

/// As many figures as one buffer can hold.
pub(super) struct Chunk {
    pub figures: Range<usize>,
    pub buffer: wgpu::Buffer,
    pub extents: Vec<Extents>,
    pub group: Option<wgpu::BindGroup>,
}

pub(super) struct Uploaded {
    pub chunks: Vec<Chunk>,
    version: u64,
    last_used: u64,
}

pub(super) struct Instances {
    gpu: Gpu,
    belt: StagingBelt,
    pub scenes: HashMap<u64, Uploaded>,
}

fn new_belt(gpu: &Gpu) -> StagingBelt {
    StagingBelt::new(gpu.device.clone(), 1 << 20)
}

impl Instances {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), belt: new_belt(gpu), scenes: HashMap::new() }
    }

    fn chunks(&self, scene: &PosedRig) -> Result<Vec<Chunk>> {
        let (count, lanes) = (scene.animation().figures, scene.lanes());
        let block_bytes = 48 * scene.worlds().len() * lanes;
        check_storage(&self.gpu, block_bytes, "matrices of one block of figures")?;
        let most = self.gpu.storage_limit / block_bytes * lanes;
        let chunk = |first: usize| {
            let figures = first..count.min(first + most);
            let blocks = figures.len().div_ceil(lanes);
            let buffer = writable_buffer(&self.gpu, blocks * block_bytes, BufferUsages::STORAGE);
            Chunk { figures, buffer, extents: vec![Extents::zeroed(); blocks], group: None }
        };
        Ok((0..count).step_by(most).map(chunk).collect())
    }

    /// Poses the scenes that have changed straight into upload memory. Returns the copies from there, to be submitted.
    pub fn write<'a>(&mut self, scenes: impl Iterator<Item = &'a PosedRig>, now: u64) -> Result<wgpu::CommandBuffer> {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        // Memory from earlier frames comes back once the device has been polled.
        _ = self.gpu.device.poll(wgpu::PollType::Poll);
        for scene in scenes {
            if scene.animation().figures > 1 && !self.scenes.contains_key(&scene.id()) {
                // A belt never frees its memory, which a crowd of another size has no use for.
                std::mem::replace(&mut self.belt, new_belt(&self.gpu)).finish();
            }
            let known = self.scenes.remove(&scene.id()).map(|uploaded| (uploaded.chunks, uploaded.version));
            let (mut chunks, version) = known.map_or_else(|| self.chunks(scene).map(|chunks| (chunks, 0)), Ok)?;
            for chunk in chunks.iter_mut().filter(|_| version != scene.version()) {
                self.gpu.check()?;
                let [size, alignment] =
                    [chunk.buffer.size(), 64].map(|bytes| BufferSize::new(bytes).unwrap_or(BufferSize::MIN));
                let staging = self.belt.allocate(size, alignment);
                let mut view = staging.get_mapped_range_mut().map_err(|error| Gpu::failure(&error))?;
                scene.write_matrices(chunk.figures.clone(), as_rows(&mut view), &mut chunk.extents);
                encoder.copy_buffer_to_buffer(staging.buffer(), staging.offset(), &chunk.buffer, 0, size.get());
            }
            self.scenes.insert(scene.id(), Uploaded { chunks, version: scene.version(), last_used: now });
        }
        self.belt.finish_and_recall_on_submit(&encoder);
        self.scenes.retain(|_, uploaded| super::is_recent(uploaded.last_used, now));
        Ok(encoder.finish())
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
