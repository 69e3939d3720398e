//! Pictures read back into memory. They are drawn in tiles, so their size is not bound by the adapter's textures.

use glam::{DMat4, dvec2};
use image::{Rgba, RgbaImage};

use super::resources::writable_buffer;
use super::target::COLOR_FORMAT;
use super::{Gpu, Overlay, OverlayPainter, Renderer, Target};
use crate::scene::RenderScene;
use crate::{Error, Result, limits};

const LARGEST_TILE_SIDE: u32 = 2048;

/// Draws pictures with no window. It keeps its device, its uploads and its textures from one to the next.
pub struct Snapshots {
    /// What draws them.
    pub renderer: Renderer,
    target: Option<Target>,
    painter: Option<OverlayPainter>,
}

impl Snapshots {
    /// On a device, such as [`Gpu::headless`] gives.
    pub fn new(gpu: &Gpu) -> Self {
        Self { renderer: Renderer::new(gpu), target: None, painter: None }
    }

    /// The picture, in sRGB with straight alpha. Fails if a side is 0 or past the limit.
    pub fn take(&mut self, scene: &RenderScene, size: [u32; 2]) -> Result<RgbaImage> {
        self.take_in_steps(scene, size, None, &|_, _| Ok(()))
    }

    /// The same with text and lines over it. It calls `before_tile` with each tile's index and their count, and stops
    /// if that fails.
    pub(crate) fn take_in_steps(
        &mut self,
        scene: &RenderScene,
        size: [u32; 2],
        mut overlay: Option<Overlay>,
        before_tile: &dyn Fn(usize, usize) -> Result<()>,
    ) -> Result<RgbaImage> {
        limits::check_image_size(size)?;
        let gpu = self.renderer.gpu().clone();
        let tile = size.map(|side| side.div_ceil(side.div_ceil(LARGEST_TILE_SIDE)));
        let target = match self.target.take() {
            Some(target) if target.size() == tile => target,
            _ => Target::new(&gpu, tile)?,
        };

        let mut image = RgbaImage::new(size[0], size[1]);
        let [columns, rows] = [0, 1].map(|axis| size[axis].div_ceil(tile[axis]));
        for index in 0..columns * rows {
            before_tile(index as usize, (columns * rows) as usize)?;
            let [left, top] = [index % columns * tile[0], index / columns * tile[1]];
            let clip_from_view = tile_from_clip(size, tile, [left, top]) * scene.clip_from_view;
            self.renderer.draw(&RenderScene { clip_from_view, ..scene.clone() }, &target)?;
            if let Some(overlay) = &mut overlay {
                let painter = self.painter.get_or_insert_with(|| OverlayPainter::new(&gpu, COLOR_FORMAT));
                let corner = egui::vec2(left as f32, top as f32);
                overlay.shift(-corner);
                painter.paint(overlay, &target.color)?;
                overlay.shift(corner);
            }
            read_tile(&gpu, &target, &mut image, [left, top])?;
        }
        self.target = Some(target);
        Ok(image)
    }
}

/// Enlarges one tile of the picture to fill the canonical volume.
fn tile_from_clip(size: [u32; 2], tile: [u32; 2], corner: [u32; 2]) -> DMat4 {
    let [size, tile, corner] = [size, tile, corner].map(|[x, y]| dvec2(x.into(), y.into()));
    let shift = (size - 2.0 * corner - tile) / tile * dvec2(1.0, -1.0);
    DMat4::from_translation(shift.extend(0.0)) * DMat4::from_scale((size / tile).extend(1.0))
}

fn read_tile(gpu: &Gpu, target: &Target, image: &mut RgbaImage, [left, top]: [u32; 2]) -> Result<()> {
    let [width, height] = target.size();
    let stride = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let buffer = writable_buffer(gpu, (stride * height) as usize, wgpu::BufferUsages::MAP_READ);
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let texture = target.color.texture();
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        texture.size(),
    );
    gpu.queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., |_| {});
    gpu.wait()?;

    let bytes =
        buffer.get_mapped_range(..).map_err(|error| Error::new(format!("the picture could not be read: {error}")))?;
    let image_width = image.width();
    for (y, row) in (top..image.height()).zip(bytes.chunks_exact(stride as usize)) {
        for (x, pixel) in (left..image_width.min(left + width)).zip(row.as_chunks().0) {
            image.put_pixel(x, y, straight_alpha(*pixel));
        }
    }
    Ok(())
}

fn straight_alpha([b, g, r, a]: [u8; 4]) -> Rgba<u8> {
    // What is not there is white, so that a tool that scales with no regard to alpha gives no dark fringe.
    if a == 0 {
        return Rgba([255, 255, 255, 0]);
    }
    if a == 255 {
        return Rgba([r, g, b, a]);
    }
    let [r, g, b] =
        [r, g, b].map(|channel| ((u32::from(channel) * 255 + u32::from(a) / 2) / u32::from(a)).min(255) as u8);
    Rgba([r, g, b, a])
}
