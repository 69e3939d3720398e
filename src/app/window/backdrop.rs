//! The panels' ground and the pictures, put on the window by a clear and by copies.
//!
//! They are nearly all of its pixels, and on a software driver egui's shader would take far longer over them than
//! the figure does.

use egui::epaint::ClippedShape;
use egui::{Color32, Shape};

use super::view_texture::ViewTexture;
use crate::render::Gpu;

pub struct Backdrop {
    color: Color32,
    /// Each picture that is to be copied, with the pixel of its top left corner.
    copies: Vec<(usize, [u32; 2])>,
}

impl Backdrop {
    /// Takes what it can do out of `shapes`. The pictures are left to egui if they cannot be copied to `window`.
    pub fn take(
        shapes: &mut Vec<ClippedShape>,
        context: &egui::Context,
        pictures: &[ViewTexture],
        window: &wgpu::Texture,
    ) -> Self {
        let mut backdrop = Self { color: context.global_style().visuals.panel_fill, copies: Vec::new() };
        let can_copy = |picture: &ViewTexture| {
            let is_shown = shapes.iter().any(|clipped| clipped.shape.texture_id() == picture.id);
            !is_shown || (picture.texture().format() == window.format() && !picture.is_scaled())
        };
        // It is all or none, since a picture that egui paints would cover one that was copied.
        let copies_pictures = window.usage().contains(wgpu::TextureUsages::COPY_DST) && pictures.iter().all(can_copy);
        shapes.retain(|clipped| match &clipped.shape {
            Shape::Rect(rect) => rect.fill != backdrop.color || rect.corner_radius != egui::CornerRadius::ZERO,
            Shape::Mesh(mesh) if copies_pictures => {
                let Some(picture) = pictures.iter().position(|own| own.id == mesh.texture_id) else { return true };
                let corner = (mesh.calc_bounds().min * context.pixels_per_point()).round();
                backdrop.copies.push((picture, [corner.x as u32, corner.y as u32]));
                false
            }
            _ => true,
        });
        backdrop
    }

    pub fn draw(&self, gpu: &Gpu, pictures: &[ViewTexture], window: &wgpu::TextureView) {
        let level = |level: u8| {
            if window.texture().format().is_srgb() {
                crate::rig::linear_from_srgb(level)
            } else {
                f64::from(level) / 255.0
            }
        };
        let [r, g, b, a] = self.color.to_array().map(level);
        let ops =
            wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }), store: wgpu::StoreOp::Store };
        let attachment = wgpu::RenderPassColorAttachment { view: window, depth_slice: None, resolve_target: None, ops };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        drop(encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(attachment)],
            ..Default::default()
        }));
        for &(picture, [x, y]) in &self.copies {
            let (from, to) = (pictures[picture].texture(), window.texture());
            let (width, height) =
                (from.width().min(to.width().saturating_sub(x)), from.height().min(to.height().saturating_sub(y)));
            if width > 0 && height > 0 {
                let place = wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z: 0 }, ..to.as_image_copy() };
                encoder.copy_texture_to_texture(
                    from.as_image_copy(),
                    place,
                    wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                );
            }
        }
        gpu.queue.submit([encoder.finish()]);
    }
}
