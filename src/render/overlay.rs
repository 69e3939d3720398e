//! Paints egui's output: the panels in the window, and the labels on a picture.

#![allow(missing_docs, reason = "it is public only for the tests")]

use egui::epaint::textures::TexturesDelta;
use egui::epaint::{ClippedPrimitive, Primitive};

use super::Gpu;
use crate::Result;

pub struct Overlay {
    pub primitives: Vec<ClippedPrimitive>,
    pub textures: TexturesDelta,
    pub pixels_per_point: f32,
}

impl Overlay {
    pub fn new(context: &egui::Context, shapes: Vec<egui::epaint::ClippedShape>, textures: TexturesDelta) -> Self {
        let pixels_per_point = context.pixels_per_point();
        Self { primitives: context.tessellate(shapes, pixels_per_point), textures, pixels_per_point }
    }

    pub(super) fn shift(&mut self, pixels: egui::Vec2) {
        let points = pixels / self.pixels_per_point;
        for clipped in &mut self.primitives {
            clipped.clip_rect = clipped.clip_rect.translate(points);
            if let Primitive::Mesh(mesh) = &mut clipped.primitive {
                mesh.translate(points);
            }
        }
    }
}

pub struct OverlayPainter {
    gpu: Gpu,
    pub egui: egui_wgpu::Renderer,
}

impl OverlayPainter {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        Self { gpu: gpu.clone(), egui: egui_wgpu::Renderer::new(&gpu.device, format, options) }
    }

    /// Takes in the overlay's texture changes and paints over what is in `view`.
    pub fn paint(&mut self, overlay: &mut Overlay, view: &wgpu::TextureView) -> Result<()> {
        self.gpu.check()?;
        self.gpu.clone().guarded(|| {
            self.submit(overlay, view);
            Ok(())
        })
    }

    fn submit(&mut self, overlay: &mut Overlay, view: &wgpu::TextureView) {
        let Gpu { device, queue, .. } = &self.gpu;
        for (id, changes) in overlay.textures.set.drain() {
            for change in &changes {
                self.egui.update_texture(device, queue, id, change);
            }
        }

        let size_in_pixels = [view.texture().width(), view.texture().height()];
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point: overlay.pixels_per_point };
        let mut encoder = device.create_command_encoder(&Default::default());
        let uploads = self.egui.update_buffers(device, queue, &mut encoder, &overlay.primitives, &screen);
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        let attachment = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
        let descriptor = wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
        self.egui.render(&mut encoder.begin_render_pass(&descriptor).forget_lifetime(), &overlay.primitives, &screen);
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
        for id in overlay.textures.free.drain() {
            self.egui.free_texture(&id);
        }
    }
}
