//! Pictures read back into memory. They are drawn in tiles, so their size is not bound by the adapter's textures.

use image::RgbaImage;

use super::resources::writable_buffer;
use super::target::{COLOR_FORMAT, Rect};
use super::{Gpu, Overlay, OverlayPainter, Renderer, Target};
use crate::scene::RenderScene;
use crate::{Error, Result, limits};

const LARGEST_TILE_SIDE: u32 = 2048;
const PIXEL_BYTES: usize = 4;

/// Draws pictures with no window. It keeps its device, its uploads and its textures from one to the next.
pub struct Snapshots {
    /// What draws them.
    pub renderer: Renderer,
    target: Option<Target>,
    painter: Option<OverlayPainter>,
    /// That of the last tile that was read.
    spare_buffer: Option<wgpu::Buffer>,
}

/// A picture whose last tile the device may still be drawing. Other work can go on until it is finished.
pub(crate) struct PendingPicture {
    image: RgbaImage,
    last_tile: Option<Readback>,
}

impl From<RgbaImage> for PendingPicture {
    fn from(image: RgbaImage) -> Self {
        Self { image, last_tile: None }
    }
}

/// A tile on its way into a buffer.
struct Readback {
    buffer: wgpu::Buffer,
    rect: Rect,
    submission: wgpu::SubmissionIndex,
}

impl Snapshots {
    /// On a device, such as [`Gpu::headless`] gives.
    pub fn new(gpu: &Gpu) -> Self {
        Self { renderer: Renderer::new(gpu), target: None, painter: None, spare_buffer: None }
    }

    /// The picture, in sRGB with straight alpha. Fails if a side is 0 or past the limit.
    pub fn take(&mut self, scene: &RenderScene, size: [u32; 2]) -> Result<RgbaImage> {
        let pending = self.start(scene, size, None, &|_, _| Ok(()))?;
        self.finish(pending)
    }

    /// Starts a picture with text and lines over it. It calls `before_tile` with each tile's index and their count,
    /// and stops if that fails.
    pub(crate) fn start(
        &mut self,
        scene: &RenderScene,
        size: [u32; 2],
        mut overlay: Option<Overlay>,
        before_tile: &dyn Fn(usize, usize) -> Result<()>,
    ) -> Result<PendingPicture> {
        limits::check_image_size(size)?;
        let gpu = self.renderer.gpu().clone();
        let tile = size.map(|side| side.div_ceil(side.div_ceil(LARGEST_TILE_SIDE)));
        let target = match self.target.take() {
            Some(target) if target.size() == tile => target,
            _ => Target::new(&gpu, tile)?,
        };

        let mut picture = PendingPicture::from(RgbaImage::new(size[0], size[1]));
        let [columns, rows] = [0, 1].map(|axis| size[axis].div_ceil(tile[axis]));
        for index in 0..columns * rows {
            before_tile(index as usize, (columns * rows) as usize)?;
            let corner = [index % columns * tile[0], index / columns * tile[1]];
            self.renderer.draw_tile(scene, size, corner, &target)?;
            if let Some(overlay) = &mut overlay {
                let painter = self.painter.get_or_insert_with(|| OverlayPainter::new(&gpu, COLOR_FORMAT));
                let corner = egui::vec2(corner[0] as f32, corner[1] as f32);
                overlay.shift(-corner);
                painter.paint(overlay, &target.color)?;
                overlay.shift(corner);
            }
            let readback = self.start_readback(&target, corner);
            if let Some(earlier) = picture.last_tile.replace(readback) {
                self.read(earlier, &mut picture.image)?;
            }
        }
        self.target = Some(target);
        Ok(picture)
    }

    /// Waits for that picture, but not for any that was started after it.
    pub(crate) fn finish(&mut self, mut picture: PendingPicture) -> Result<RgbaImage> {
        if let Some(tile) = picture.last_tile {
            self.read(tile, &mut picture.image)?;
        }
        Ok(picture.image)
    }

    fn start_readback(&mut self, target: &Target, corner: [u32; 2]) -> Readback {
        let (gpu, size) = (self.renderer.gpu(), target.size());
        let bytes = row_bytes(size[0]) * size[1] as usize;
        let buffer = match self.spare_buffer.take() {
            Some(spare) if spare.size() == bytes as u64 => spare,
            _ => writable_buffer(gpu, bytes, wgpu::BufferUsages::MAP_READ),
        };
        let bytes_per_row = Some(row_bytes(size[0]) as u32);
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let texture = target.color.texture();
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        let submission = gpu.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        Readback { buffer, rect: Rect { corner, size }, submission }
    }

    fn read(&mut self, Readback { buffer, rect, submission }: Readback, image: &mut RgbaImage) -> Result<()> {
        self.renderer.gpu().wait_for(Some(submission))?;
        let unreadable = |error| Error::new(format!("the picture could not be read: {error}"));
        let bytes = buffer.get_mapped_range(..).map_err(unreadable)?;
        let [left, top] = rect.corner.map(|place| place as usize);
        // The last tiles may reach past the picture's edge.
        let width = rect.size[0].min(image.width() - rect.corner[0]) as usize;
        let image_row_bytes = PIXEL_BYTES * image.width() as usize;
        let image_rows = image.chunks_exact_mut(image_row_bytes).skip(top);
        for (image_row, row) in image_rows.zip(bytes.chunks_exact(row_bytes(rect.size[0]))) {
            let part = &mut image_row[PIXEL_BYTES * left..][..PIXEL_BYTES * width];
            part.copy_from_slice(&row[..PIXEL_BYTES * width]);
            for pixel in part.as_chunks_mut().0 {
                straighten_alpha(pixel);
            }
        }
        drop(bytes);
        buffer.unmap();
        self.spare_buffer = Some(buffer);
        Ok(())
    }
}

fn row_bytes(width: u32) -> usize {
    (PIXEL_BYTES * width as usize).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize)
}

fn straighten_alpha([color @ .., alpha]: &mut [u8; PIXEL_BYTES]) {
    match u32::from(*alpha) {
        255 => {}
        // What is not there is white, so that a tool that scales with no regard to alpha gives no dark fringe.
        0 => *color = [255; 3],
        alpha => *color = color.map(|channel| ((u32::from(channel) * 255 + alpha / 2) / alpha).min(255) as u8),
    }
}
