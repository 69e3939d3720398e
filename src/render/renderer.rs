//! The passes of one picture: shadows, the ground, then the figures.

use glam::dvec2;
use wgpu::{BindingResource, BufferUsages};

use super::draws::{Draw, DrawData, DrawUniform};
use super::instances::Instances;
use super::lists::{GpuList, Lists};
use super::models::Models;
use super::pipelines::{Pass, Pipelines};
use super::resources::{bind, writable_buffer};
use super::target::{DEPTH_FORMAT, attachment, cleared_depth};
use super::uniform::FrameUniform;
use super::{Gpu, Quality, RenderScene, Target};
use crate::Result;
use crate::error::bail;
use crate::scene::{Background, Frustum, Model, Style};

/// Overlays take the depths above this, so they hide one another but nothing else hides them.
const OVERLAY_DEPTH: f32 = 0.5;

/// With more figures in view, the fast quality saves half its time by leaving out their small shadows.
const MOST_FAST_SHADOWS: usize = 60;

struct ShadowMap {
    view: wgpu::TextureView,
    group: wgpu::BindGroup,
}

/// What a picture took.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct DrawStats {
    pub draw_calls: usize,
    pub triangles: u64,
    /// Those that culling left in view.
    pub figures: usize,
}

pub struct Renderer {
    gpu: Gpu,
    pipelines: Pipelines,
    uniform: wgpu::Buffer,
    /// The two lists of [`DrawData`].
    draw_buffers: [wgpu::Buffer; 2],
    /// Bound in place of a scene's matrices, for the ground.
    spare_group: Option<wgpu::BindGroup>,
    instances: Instances,
    /// By quality.
    shadow_maps: [ShadowMap; 2],
    models: Models,
    lists: Lists,
    pictures: u64,
    /// Kept from one snapshot to the next, for films.
    pub(super) spare_target: Option<Target>,
    pub(super) painter: Option<super::OverlayPainter>,
    /// Off, every figure is drawn in full, even out of view. The picture should be the same.
    pub culls: bool,
    /// Above 1, only every so many figures of a crowd are drawn, to time one that would take too long.
    pub stride: usize,
}

const DRAW_USAGES: [BufferUsages; 2] = [BufferUsages::UNIFORM, BufferUsages::STORAGE];

impl Renderer {
    pub fn new(gpu: &Gpu) -> Self {
        let pipelines = Pipelines::new(gpu);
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
            shadow_maps: [384, 2048].map(shadow_map),
            uniform: writable_buffer(gpu, size_of::<FrameUniform>(), BufferUsages::UNIFORM),
            draw_buffers: DRAW_USAGES.map(|usage| writable_buffer(gpu, 4096, usage)),
            spare_group: None,
            instances: Instances::new(gpu),
            models: Models::new(gpu, &pipelines.texture_layout),
            lists: Lists::new(),
            pictures: 0,
            spare_target: None,
            painter: None,
            culls: true,
            stride: 1,
            pipelines,
        }
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Poses what has changed into upload memory. The result copies that to the instance buffers, and must be
    /// submitted before the next call. [`draw`](Self::draw) does both, so this is for timing them apart.
    pub fn write_matrices(&mut self, shot: &RenderScene) -> Result<wgpu::CommandBuffer> {
        self.instances.write(shot.parts.iter().map(|part| part.scene), self.pictures)
    }

    /// Submits the picture.
    pub fn draw(&mut self, shot: &RenderScene, target: &Target) -> Result<DrawStats> {
        self.pictures += 1;
        let copies = self.write_matrices(shot)?;
        self.gpu.queue.submit([copies]);
        self.upload_lists(shot)?;
        let (frame, [width, height]) = (FrameUniform::new(shot), target.size().map(|side| side as f32));
        self.gpu.queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(&frame));

        let ShadowMap { view: shadow_view, group: shadow_group } = &self.shadow_maps[shot.quality as usize];
        let (shadow_view, shadow_group, mut data) = (shadow_view.clone(), shadow_group.clone(), DrawData::default());
        // Shadows are blurred over a few texels, so their casters can be coarser.
        let views = [
            (frame.shadow_from_world(), glam::DVec2::splat(shadow_view.texture().width().min(512).into())),
            (shot.clip_from_world(), dvec2(width.into(), height.into())),
        ];
        let frustums =
            views.map(
                |(matrix, size)| {
                    if self.culls && shot.setting.has_many { Frustum::new(matrix, size) } else { Frustum::ALL }
                },
            );
        let mut cull = |pass| data.cull(shot, &self.instances, &self.lists, pass, self.stride);
        let draws = cull((frustums[1], shot.quality, 0.8));
        let is_figure = |draw: &&Draw| shot.parts[draw.part].list.every_figure && shot.parts[draw.part].opacity == 1.0;
        let mut work = DrawStats {
            figures: draws.iter().filter(is_figure).map(|draw| draw.figures as usize).sum(),
            ..DrawStats::default()
        };

        let has_shadows = shot.quality == Quality::Best || work.figures * self.stride <= MOST_FAST_SHADOWS;
        let shadow_draws = if has_shadows { cull((frustums[0], Quality::Fast, 0.0)) } else { Vec::new() };
        let ground_group = self.upload_draws(&data);

        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            depth_stencil_attachment: Some(cleared_depth(&shadow_view, wgpu::StoreOp::Store)),
            ..Default::default()
        });
        self.draw_batches(&mut pass, shot, &shadow_draws, None, &mut work)?;
        drop(pass);

        let mut pass = target.begin(&mut encoder, shot.quality, clear_color(shot.background));
        pass.set_bind_group(2, &shadow_group, &[]);
        if shot.ground {
            pass.set_bind_group(0, &ground_group, &[0]);
            pass.set_pipeline(self.pipelines.get(Pass::Ground(shot.quality)));
            pass.draw(0..6, 0..1);
            work.draw_calls += 1;
        }
        for style in [Style::Solid, Style::Glass, Style::Ghost, Style::Overlay] {
            let (from, to) = if style < Style::Ghost { (0.0, OVERLAY_DEPTH) } else { (OVERLAY_DEPTH, 1.0) };
            pass.set_viewport(0.0, 0.0, width, height, from, to);
            self.draw_batches(&mut pass, shot, &draws, Some(style), &mut work)?;
        }
        drop(pass);
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.check().map(|()| work)
    }

    fn upload_lists(&mut self, shot: &RenderScene) -> Result<()> {
        for part in &shot.parts {
            let uploaded = match self.lists.remove(&part.list.version()) {
                Some((uploaded, _)) => uploaded,
                None => GpuList::new(&self.gpu, &self.pipelines.list_layout, part)?,
            };
            uploaded
                .batches
                .iter()
                .try_for_each(|batch| self.models.prepare(&batch.model, part.scene, self.pictures))?;
            self.lists.insert(part.list.version(), (uploaded, self.pictures));
        }
        self.models.forget_unused(self.pictures);
        self.lists.retain(|_, (_, last_used)| super::is_recent(*last_used, self.pictures));
        Ok(())
    }

    /// Gives each chunk of matrices its bind group, and returns one for the ground.
    fn upload_draws(&mut self, data: &DrawData) -> wgpu::BindGroup {
        let contents: [&[u8]; 2] = [bytemuck::cast_slice(&data.uniforms), bytemuck::cast_slice(&data.seen)];
        for ((buffer, bytes), usage) in self.draw_buffers.iter_mut().zip(contents).zip(DRAW_USAGES) {
            if bytes.len() as u64 > buffer.size() {
                *buffer = writable_buffer(&self.gpu, bytes.len() * 3 / 8 * 4, usage);
                self.spare_group = None;
            }
            self.gpu.queue.write_buffer(buffer, 0, bytes);
        }
        let [draws, seen] = &self.draw_buffers;
        let group = |matrices: &wgpu::Buffer| {
            let one_draw = wgpu::BufferBinding {
                buffer: draws,
                offset: 0,
                size: wgpu::BufferSize::new(size_of::<DrawUniform>() as u64),
            };
            let (uniform, one_draw) = (self.uniform.as_entire_binding(), BindingResource::Buffer(one_draw));
            bind(
                &self.gpu,
                &self.pipelines.frame_layout,
                [uniform, matrices.as_entire_binding(), one_draw, seen.as_entire_binding()],
            )
        };
        let chunks = self.instances.scenes.values_mut().flat_map(|scene| &mut scene.chunks);
        for chunk in chunks.filter(|chunk| chunk.group.is_none() || self.spare_group.is_none()) {
            chunk.group = Some(group(&chunk.buffer));
        }
        self.spare_group.get_or_insert_with(|| group(seen)).clone()
    }

    /// With no style, this is the shadow pass.
    fn draw_batches(
        &mut self,
        pass: &mut wgpu::RenderPass,
        shot: &RenderScene,
        draws: &[Draw],
        style: Option<Style>,
        work: &mut DrawStats,
    ) -> Result<()> {
        let quality = if style.is_some() { shot.quality } else { Quality::Fast };
        for draw in draws {
            let part = &shot.parts[draw.part];
            let (list, _) = &self.lists[&part.list.version()];
            let wanted = match (style.unwrap_or(Style::Solid), part.opacity < 1.0) {
                (style, false) => style,
                (Style::Glass, true) => Style::Solid,
                _ => continue,
            };
            let group = &self.instances.scenes[&part.scene.id()].chunks[draw.chunk].group;
            for batch in list.batches.iter().filter(|batch| batch.style == wanted) {
                let (items, is_mesh) = (batch.items(draw.left_out), matches!(batch.model, Model::Mesh(..)));
                let Some(end) = items.end.checked_mul(draw.figures) else {
                    bail!("the crowd has too many shapes to draw")
                };
                if items.is_empty() {
                    continue;
                }
                let kind = style.map_or(Pass::Shadow { is_mesh }, |style| Pass::Figure { quality, style, is_mesh });
                pass.set_pipeline(self.pipelines.get(kind));
                pass.set_bind_group(0, group.as_ref(), &[draw.uniform_offset]);
                pass.set_bind_group(1, &list.group, &[]);
                let fineness = (batch.sides(draw.detail, quality, list.items), batch.error(draw.detail, quality));
                work.triangles +=
                    self.models.draw(pass, &batch.model, part.scene, fineness, items.start * draw.figures..end);
                work.draw_calls += 1;
            }
        }
        Ok(())
    }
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
