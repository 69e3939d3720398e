//! Records a pass over the figures. A long one is split, since Windows resets a GPU that is busy for two seconds.

use std::ops::Range;

use wgpu::{BufferUsages, Face, LoadOp, StoreOp, TextureView};

use super::draws::{Call, Draws, Instance};
use super::pipelines::{Pipeline, Pipelines, Purpose};
use super::resources::writable_buffer;
use super::{DrawStats, Gpu};
use crate::Result;
use crate::error::bail;
use crate::scene::Style;

/// Overlays take the depths above this, so they hide one another but nothing else hides them.
const OVERLAY_DEPTH: f32 = 0.5;

/// The instances of some draws, one call after another.
#[derive(Default)]
pub(super) struct InstanceBuffer(Option<wgpu::Buffer>);

impl InstanceBuffer {
    pub fn write(&mut self, gpu: &Gpu, draws: &Draws) -> Result<wgpu::Buffer> {
        let count: usize = draws.calls.iter().map(|call| call.instances.len()).sum();
        let (bytes, limit) = ((count.max(1) * size_of::<Instance>()) as u64, gpu.device.limits().max_buffer_size);
        if bytes > limit {
            bail!(kind: PastLimit, "the crowd has too many shapes for this graphics driver to draw");
        }
        let buffer = match self.0.take() {
            Some(buffer) if buffer.size() >= bytes => buffer,
            _ => {
                let with_room_to_grow = (bytes + bytes / 2).min(limit) / 4 * 4;
                writable_buffer(gpu, with_room_to_grow as usize, BufferUsages::VERTEX)
            }
        };
        let mut offset = 0;
        for call in &draws.calls {
            gpu.queue.write_buffer(&buffer, offset, bytemuck::cast_slice(&call.instances));
            offset += size_of_val(&call.instances[..]) as u64;
        }
        Ok(self.0.insert(buffer).clone())
    }
}

/// Everything starts out cleared to 0, which for depth is the far plane.
pub(super) struct FigurePass<'a> {
    pub purpose: Purpose,
    pub color: Option<&'a TextureView>,
    /// Where the mean of the samples of `color` goes, if it has several.
    pub resolved: Option<&'a TextureView>,
    pub depth: Option<&'a TextureView>,
    pub frame_group: &'a wgpu::BindGroup,
    pub draws: &'a Draws,
    pub instances: &'a wgpu::Buffer,
}

/// A call, or a part of one, with its range of the instance buffer.
type Piece<'a> = (&'a Call, Range<u32>);

impl FigurePass<'_> {
    /// Each submission has no more than `most_triangles`, unless one instance does.
    pub fn submit(&self, gpu: &Gpu, pipelines: &mut Pipelines, most_triangles: u64, stats: &mut DrawStats) {
        let submissions = split(&self.draws.calls, most_triangles);
        for (index, pieces) in submissions.iter().enumerate() {
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            let mut pass = self.begin(&mut encoder, index == 0, index + 1 == submissions.len());
            pass.set_bind_group(0, self.frame_group, &[]);
            pass.set_vertex_buffer(1, self.instances.slice(..));
            let mut style = None;
            for (call, instances) in pieces {
                if style != Some(call.state.style) {
                    style = Some(call.state.style);
                    self.set_depth_range(&mut pass, call.state.style);
                }
                self.draw(&mut pass, pipelines, call, instances, stats);
            }
            drop(pass);
            gpu.queue.submit([encoder.finish()]);
            stats.submissions += 1;
        }
    }

    fn begin<'e>(&self, encoder: &'e mut wgpu::CommandEncoder, is_first: bool, is_last: bool) -> wgpu::RenderPass<'e> {
        let store = |is_needed_later: bool| if is_needed_later || !is_last { StoreOp::Store } else { StoreOp::Discard };
        let color = self.color.map(|view| {
            let load = if is_first { LoadOp::Clear(wgpu::Color::TRANSPARENT) } else { LoadOp::Load };
            let ops = wgpu::Operations { load, store: store(self.resolved.is_none()) };
            let resolve_target = if is_last { self.resolved } else { None };
            Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target, ops })
        });
        let depth = self.depth.map(|view| {
            let load = if is_first { LoadOp::Clear(0.0) } else { LoadOp::Load };
            let depth_ops = Some(wgpu::Operations { load, store: store(self.purpose == Purpose::ShadowMap) });
            wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None }
        });
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: color.as_slice(),
            depth_stencil_attachment: depth,
            ..Default::default()
        })
    }

    fn set_depth_range(&self, pass: &mut wgpu::RenderPass, style: Style) {
        let (Purpose::Picture { .. }, Some(color)) = (self.purpose, self.color) else { return };
        let (farthest, nearest) = if style < Style::Ghost { (0.0, OVERLAY_DEPTH) } else { (OVERLAY_DEPTH, 1.0) };
        let (width, height) = (color.texture().width() as f32, color.texture().height() as f32);
        pass.set_viewport(0.0, 0.0, width, height, farthest, nearest);
    }

    fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        pipelines: &mut Pipelines,
        call: &Call,
        instances: &Range<u32>,
        stats: &mut DrawStats,
    ) {
        let state = &call.state;
        pass.set_bind_group(1, &state.matrices, &[]);
        pass.set_bind_group(2, &state.items, &[]);
        if let Some(material) = &state.material {
            pass.set_bind_group(3, material, &[]);
        }
        pass.set_vertex_buffer(0, state.geometry.vertices.slice(..));
        pass.set_index_buffer(state.geometry.indices.slice(..), wgpu::IndexFormat::Uint32);
        let culls: &[Option<Face>] = if state.has_far_side { &[Some(Face::Front), Some(Face::Back)] } else { &[None] };
        for &cull in culls {
            let pipeline =
                Pipeline::Figures { purpose: self.purpose, style: state.style, features: state.features, cull };
            pass.set_pipeline(pipelines.get(pipeline));
            pass.draw_indexed(0..3 * state.geometry.triangles(), 0, instances.clone());
            stats.draw_calls += 1;
            stats.triangles += u64::from(state.geometry.triangles()) * instances.len() as u64;
        }
    }
}

/// There is always one submission, to clear the textures.
fn split(calls: &[Call], most_triangles: u64) -> Vec<Vec<Piece<'_>>> {
    let mut submissions = Vec::new();
    let mut pieces: Vec<Piece> = Vec::new();
    let mut triangles = 0;
    let mut next = 0;
    for call in calls {
        let each = u64::from(call.state.geometry.triangles());
        let end = next + call.instances.len() as u32;
        while next < end {
            if triangles + each > most_triangles && !pieces.is_empty() {
                submissions.push(std::mem::take(&mut pieces));
                triangles = 0;
            }
            let count = ((most_triangles - triangles) / each).clamp(1, (end - next).into());
            pieces.push((call, next..next + count as u32));
            next += count as u32;
            triangles += count * each;
        }
    }
    submissions.push(pieces);
    submissions
}
