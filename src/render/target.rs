//! The textures that a picture is drawn into.

use super::Gpu;
use crate::Result;
use crate::error::bail;
use crate::scene::Quality;

/// Shaders write sRGB numbers themselves, which is also what egui expects of a texture. Most windows have this order.
pub(super) const COLOR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Bgra8Unorm;
pub(super) const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

pub(super) fn samples(quality: Quality) -> u32 {
    match quality {
        Quality::Best => 4,
        Quality::Fast => 1,
    }
}

/// The textures that a picture is drawn into.
pub struct Target {
    /// The picture. Its pixels are BGRA in sRGB, with premultiplied alpha.
    pub color: wgpu::TextureView,
    size: [u32; 2],
    depth: wgpu::TextureView,
    multisampled_color: wgpu::TextureView,
    multisampled_depth: wgpu::TextureView,
}

impl Target {
    /// Fails if a side is 0, or longer than the device's textures can be.
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Result<Self> {
        use wgpu::TextureUsages as Usages;
        let longest = gpu.device.limits().max_texture_dimension_2d;
        if size.iter().any(|side| !(1..=longest).contains(side)) {
            bail!("a target's sides must be from 1 to {longest} pixels, not {}x{}", size[0], size[1]);
        }
        let samples = samples(Quality::Best);
        Ok(Self {
            color: attachment(gpu, size, COLOR_FORMAT, 1, Usages::TEXTURE_BINDING | Usages::COPY_SRC),
            size,
            depth: attachment(gpu, size, DEPTH_FORMAT, 1, Usages::empty()),
            multisampled_color: attachment(gpu, size, COLOR_FORMAT, samples, Usages::empty()),
            multisampled_depth: attachment(gpu, size, DEPTH_FORMAT, samples, Usages::empty()),
        })
    }

    /// The width and the height, in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    pub(super) fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        quality: Quality,
        background: wgpu::Color,
    ) -> wgpu::RenderPass<'a> {
        let (view, resolve_target, depth, store) = match quality {
            Quality::Fast => (&self.color, None, &self.depth, wgpu::StoreOp::Store),
            Quality::Best => {
                (&self.multisampled_color, Some(&self.color), &self.multisampled_depth, wgpu::StoreOp::Discard)
            }
        };
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(background), store };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target,
                ops,
            })],
            depth_stencil_attachment: Some(cleared_depth(depth, wgpu::StoreOp::Discard)),
            ..Default::default()
        })
    }
}

/// Depth runs from 1 at the near plane to 0 at the far one.
pub(super) fn cleared_depth(
    view: &wgpu::TextureView,
    store: wgpu::StoreOp,
) -> wgpu::RenderPassDepthStencilAttachment<'_> {
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store });
    wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None }
}

pub(super) fn attachment(
    gpu: &Gpu,
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    sample_count: u32,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureView {
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}
