//! The passes of one picture: shadows, the ground, then the figures.

use std::collections::HashMap;

use wgpu::{BindingResource, BufferUsages};

use super::models::Models;
use super::pipelines::{Pass, Pipelines};
use super::resources::{GpuList, bind, check_storage, writable_buffer};
use super::target::{DEPTH_FORMAT, attachment, cleared_depth};
use super::uniform::FrameUniform;
use super::{Gpu, Quality, Shot, Target};
use crate::Result;
use crate::scene::{Background, DrawList, Model, Scene, Style};

/// Overlays take the depths above this, so they hide one another but nothing else hides them.
const OVERLAY_DEPTH: f32 = 0.5;

struct ShadowMap {
    view: wgpu::TextureView,
    group: wgpu::BindGroup,
}

pub struct Renderer {
    gpu: Gpu,
    pipelines: Pipelines,
    uniform: wgpu::Buffer,
    matrices: wgpu::Buffer,
    matrices_stamp: u64,
    frame_group: wgpu::BindGroup,
    /// By quality.
    shadow_maps: [ShadowMap; 2],
    models: Models,
    /// By stamp and figures, each with the number of the draw that last used it.
    lists: HashMap<(u64, usize), (GpuList, u64)>,
    draws: u64,
}

impl Renderer {
    pub fn new(gpu: &Gpu) -> Self {
        let pipelines = Pipelines::new(gpu);
        let uniform = writable_buffer(gpu, size_of::<FrameUniform>(), BufferUsages::UNIFORM);
        let matrices = writable_buffer(gpu, 48, BufferUsages::STORAGE);
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::GreaterEqual),
            ..Default::default()
        });
        let shadow_map = |side: u32| {
            let view = attachment(gpu, [side; 2], DEPTH_FORMAT, 1, wgpu::TextureUsages::TEXTURE_BINDING);
            let resources = [BindingResource::TextureView(&view), BindingResource::Sampler(&sampler)];
            ShadowMap { group: bind(gpu, &pipelines.shadow_layout, resources), view }
        };
        Self {
            gpu: gpu.clone(),
            frame_group: bind(
                gpu,
                &pipelines.frame_layout,
                [uniform.as_entire_binding(), matrices.as_entire_binding()],
            ),
            shadow_maps: [384, 2048].map(shadow_map),
            uniform,
            matrices,
            matrices_stamp: 0,
            models: Models::new(gpu, &pipelines.texture_layout),
            lists: HashMap::new(),
            draws: 0,
            pipelines,
        }
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Copies the world matrices to the instance buffer, unless they are there already.
    pub fn upload(&mut self, scene: &Scene) -> Result<()> {
        if self.matrices_stamp == scene.stamp() {
            return Ok(());
        }
        let bytes: &[u8] = bytemuck::cast_slice(scene.matrices().rows());
        if bytes.len() as u64 > self.matrices.size() {
            check_storage(&self.gpu, bytes.len(), "crowd's matrices")?;
            self.matrices = writable_buffer(&self.gpu, bytes.len(), BufferUsages::STORAGE);
            let resources = [self.uniform.as_entire_binding(), self.matrices.as_entire_binding()];
            self.frame_group = bind(&self.gpu, &self.pipelines.frame_layout, resources);
        }
        self.gpu.queue.write_buffer(&self.matrices, 0, bytes);
        self.matrices_stamp = scene.stamp();
        Ok(())
    }

    /// Submits the picture, and returns the number of draw calls.
    pub fn draw(&mut self, shot: &Shot, target: &Target) -> Result<usize> {
        self.upload(shot.scene)?;
        self.upload_lists(shot)?;
        self.gpu.queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(&FrameUniform::new(shot)));
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());

        let shadow_map = &self.shadow_maps[shot.quality as usize];
        let shadow_group = shadow_map.group.clone();
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            depth_stencil_attachment: Some(cleared_depth(&shadow_map.view, wgpu::StoreOp::Store)),
            ..Default::default()
        });
        pass.set_bind_group(0, &self.frame_group, &[]);
        let mut calls = self.draw_batches(&mut pass, shot, Style::Solid, true);
        drop(pass);

        let mut pass = target.begin(&mut encoder, shot.quality, clear_color(shot.background));
        pass.set_bind_group(0, &self.frame_group, &[]);
        pass.set_bind_group(2, &shadow_group, &[]);
        if shot.ground {
            pass.set_pipeline(self.pipelines.get(Pass::Ground(shot.quality)));
            pass.draw(0..6, 0..1);
            calls += 1;
        }
        let [width, height] = target.size().map(|side| side as f32);
        for style in [Style::Solid, Style::Glass, Style::Ghost, Style::Overlay] {
            let (from, to) = if style < Style::Ghost { (0.0, OVERLAY_DEPTH) } else { (OVERLAY_DEPTH, 1.0) };
            pass.set_viewport(0.0, 0.0, width, height, from, to);
            calls += self.draw_batches(&mut pass, shot, style, false);
        }
        drop(pass);
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.check().map(|()| calls)
    }

    fn upload_lists(&mut self, shot: &Shot) -> Result<()> {
        self.draws += 1;
        for list in &shot.lists {
            let key = list_key(shot, list);
            let uploaded = match self.lists.remove(&key) {
                Some((uploaded, _)) => uploaded,
                None => GpuList::new(&self.gpu, &self.pipelines.list_layout, list, key.1)?,
            };
            for (_, model, _) in &uploaded.batches {
                self.models.prepare(model, shot.scene.pose())?;
            }
            self.lists.insert(key, (uploaded, self.draws));
        }
        self.models.forget_unused();
        // A window may draw a few views in turn.
        self.lists.retain(|_, (_, last_used)| *last_used + 4 > self.draws);
        Ok(())
    }

    fn draw_batches(&mut self, pass: &mut wgpu::RenderPass, shot: &Shot, style: Style, is_shadow: bool) -> usize {
        let mut calls = 0;
        for list in &shot.lists {
            let (uploaded, _) = &self.lists[&list_key(shot, list)];
            let instance_count = uploaded.batches.last().map_or(0, |(.., instances)| instances.end);
            let sides = mesh_sides(instance_count, if is_shadow { Quality::Fast } else { shot.quality });
            for (_, model, instances) in uploaded.batches.iter().filter(|batch| batch.0 == style) {
                let is_mesh = matches!(model, Model::Mesh(..));
                let kind = if is_shadow {
                    Pass::Shadow { is_mesh }
                } else {
                    Pass::Figure { quality: shot.quality, style, is_mesh }
                };
                pass.set_pipeline(self.pipelines.get(kind));
                pass.set_bind_group(1, &uploaded.group, &[]);
                self.models.draw(pass, model, sides, instances.clone());
                calls += 1;
            }
        }
        calls
    }
}

fn list_key(shot: &Shot, list: &DrawList) -> (u64, usize) {
    (list.stamp(), if list.every_figure { shot.scene.cast().figures } else { 1 })
}

/// The more solids share a picture, the smaller each is, and the fewer sides it needs to look round.
fn mesh_sides(instances: u32, quality: Quality) -> u32 {
    let best = match instances {
        0..100 => 48,
        100..1_000 => 24,
        1_000..10_000 => 16,
        _ => 8,
    };
    if quality == Quality::Best { best } else { (best / 3_u32).next_multiple_of(4).max(8) }
}

fn clear_color(background: Background) -> wgpu::Color {
    match background {
        Background::Transparent => wgpu::Color::TRANSPARENT,
        Background::Color(color) => {
            let [r, g, b] = color.map(|channel| f64::from(channel) / 255.0);
            wgpu::Color { r, g, b, a: 1.0 }
        }
    }
}
