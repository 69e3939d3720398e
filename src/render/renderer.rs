//! The passes of one picture: shadows, the ground, then the figures.

use glam::{DMat4, DVec2, dvec2};
use wgpu::{BindingResource, BufferUsages};

use super::draws::{Culling, Draw, DrawData, DrawUniform};
use super::instances::Instances;
use super::lists::{GpuList, Lists};
use super::models::{Fineness, Models};
use super::pipelines::{Pass, Pipelines};
use super::resources::{bind, is_recent, writable_buffer};
use super::target::{DEPTH_FORMAT, attachment, cleared_depth};
use super::uniform::FrameUniform;
use super::{Gpu, Target};
use crate::Result;
use crate::error::bail;
use crate::scene::{Background, Frustum, Model, Quality, RenderScene, Style};

/// Overlays take the depths above this, so they hide one another but nothing else hides them.
const OVERLAY_DEPTH: f32 = 0.5;
/// With more figures in view, the fast quality saves half its time by leaving out their small shadows.
const MOST_FAST_SHADOWS: usize = 60;
/// In texels, at the fast quality and at the best.
const SHADOW_MAP_SIDES: [u32; 2] = [384, 2048];
/// Shadows are blurred over a few texels, so their casters need no more detail than a map of this side would show.
const SHADOW_DETAIL_SIDE: u32 = 512;
/// Among many figures, a thinner bone would fall between the pixels.
const LEAST_BONE_PIXELS: f64 = 0.8;
const FIRST_DRAW_BUFFER_BYTES: usize = 4096;
/// Of the two lists of [`DrawData`].
const DRAW_USAGES: [BufferUsages; 2] = [BufferUsages::UNIFORM, BufferUsages::STORAGE];

#[derive(Clone)]
struct ShadowMap {
    view: wgpu::TextureView,
    group: wgpu::BindGroup,
}

/// What a picture took.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct DrawStats {
    /// Over all passes.
    pub draw_calls: usize,
    /// Over all passes.
    pub triangles: u64,
    /// Those that culling left in view.
    pub figures: usize,
}

/// Draws [`RenderScene`]s. It keeps what it has uploaded, so one renderer should serve many pictures.
pub struct Renderer {
    gpu: Gpu,
    pipelines: Pipelines,
    uniform: wgpu::Buffer,
    /// The two lists of [`DrawData`].
    draw_buffers: [wgpu::Buffer; 2],
    /// Bound in place of a rig's matrices. Nothing once the draw buffers have been replaced.
    ground_group: Option<wgpu::BindGroup>,
    instances: Instances,
    /// By quality.
    shadow_maps: [ShadowMap; 2],
    models: Models,
    lists: Lists,
    pictures: u64,
    /// Off, every figure is drawn in full, even out of view. The picture should be the same.
    pub culls: bool,
    /// Above 1, only every so many figures of a crowd are drawn, to time one that would take too long.
    pub(crate) stride: usize,
}

impl Renderer {
    /// Pipelines are built later, when they are first used.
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
            shadow_maps: SHADOW_MAP_SIDES.map(shadow_map),
            uniform: writable_buffer(gpu, size_of::<FrameUniform>(), BufferUsages::UNIFORM),
            draw_buffers: DRAW_USAGES.map(|usage| writable_buffer(gpu, FIRST_DRAW_BUFFER_BYTES, usage)),
            ground_group: None,
            instances: Instances::new(gpu),
            models: Models::new(gpu, &pipelines.texture_layout),
            lists: Lists::new(),
            pictures: 0,
            culls: true,
            stride: 1,
            pipelines,
        }
    }

    /// The device that it draws on.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Poses what has changed into upload memory. The result copies that to the instance buffers, and must be
    /// submitted before the next call. [`draw`](Self::draw) does both, so this is for timing them apart.
    pub(crate) fn write_matrices(&mut self, scene: &RenderScene) -> Result<wgpu::CommandBuffer> {
        self.instances.write(scene.objects.iter().map(|object| object.posed), self.pictures)
    }

    /// Submits the picture, and does not wait for it.
    pub fn draw(&mut self, scene: &RenderScene, target: &Target) -> Result<DrawStats> {
        self.pictures += 1;
        let copies = self.write_matrices(scene)?;
        self.gpu.queue.submit([copies]);
        self.upload_lists(scene)?;
        let frame = FrameUniform::new(scene);
        self.gpu.queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(&frame));

        let shadow_map = self.shadow_maps[scene.quality as usize].clone();
        let mut data = DrawData::default();
        let draws = data.cull(scene, &self.instances, &self.lists, self.picture_culling(scene, target));
        let mut stats = DrawStats { figures: count_figures(scene, &draws), ..DrawStats::default() };
        let mut shadow_draws = Vec::new();
        if scene.quality == Quality::Best || stats.figures * self.stride <= MOST_FAST_SHADOWS {
            let culling = self.shadow_culling(scene, frame.shadow_from_world(), &shadow_map);
            shadow_draws = data.cull(scene, &self.instances, &self.lists, culling);
        }
        let ground_group = self.upload_draws(&data);

        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            depth_stencil_attachment: Some(cleared_depth(&shadow_map.view, wgpu::StoreOp::Store)),
            ..Default::default()
        });
        self.draw_batches(&mut pass, scene, &shadow_draws, None, &mut stats)?;
        drop(pass);

        let mut pass = target.begin(&mut encoder, scene.quality, clear_color(scene.background));
        pass.set_bind_group(2, &shadow_map.group, &[]);
        if scene.ground {
            pass.set_bind_group(0, &ground_group, &[0]);
            pass.set_pipeline(self.pipelines.get(Pass::Ground(scene.quality)));
            pass.draw(0..6, 0..1);
            stats.draw_calls += 1;
        }
        let [width, height] = target.size().map(|side| side as f32);
        for style in [Style::Solid, Style::Glass, Style::Ghost, Style::Overlay] {
            let (farthest, nearest) = if style < Style::Ghost { (0.0, OVERLAY_DEPTH) } else { (OVERLAY_DEPTH, 1.0) };
            pass.set_viewport(0.0, 0.0, width, height, farthest, nearest);
            self.draw_batches(&mut pass, scene, &draws, Some(style), &mut stats)?;
        }
        drop(pass);
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.check()?;
        Ok(stats)
    }

    fn frustum(&self, scene: &RenderScene, clip_from_world: DMat4, size: DVec2) -> Frustum {
        if self.culls && scene.environment.has_many { Frustum::new(clip_from_world, size) } else { Frustum::ALL }
    }

    fn picture_culling(&self, scene: &RenderScene, target: &Target) -> Culling {
        let [width, height] = target.size().map(f64::from);
        let frustum = self.frustum(scene, scene.clip_from_world(), dvec2(width, height));
        Culling { frustum, quality: scene.quality, least_bone_pixels: LEAST_BONE_PIXELS, stride: self.stride }
    }

    fn shadow_culling(&self, scene: &RenderScene, shadow_from_world: DMat4, map: &ShadowMap) -> Culling {
        let side = map.view.texture().width().min(SHADOW_DETAIL_SIDE);
        let frustum = self.frustum(scene, shadow_from_world, DVec2::splat(side.into()));
        Culling { frustum, quality: Quality::Fast, least_bone_pixels: 0.0, stride: self.stride }
    }

    fn upload_lists(&mut self, scene: &RenderScene) -> Result<()> {
        for object in &scene.objects {
            let mut list = match self.lists.remove(&object.list.version()) {
                Some(known) => known,
                None => GpuList::new(&self.gpu, &self.pipelines.list_layout, object)?,
            };
            for batch in &list.batches {
                self.models.prepare(&batch.model, object.posed, self.pictures)?;
            }
            list.last_used = self.pictures;
            self.lists.insert(object.list.version(), list);
        }
        self.models.forget_unused(self.pictures);
        self.lists.retain(|_, list| is_recent(list.last_used, self.pictures));
        Ok(())
    }

    /// Gives each chunk of matrices its bind group, and returns one for the ground.
    fn upload_draws(&mut self, data: &DrawData) -> wgpu::BindGroup {
        let contents: [&[u8]; 2] = [bytemuck::cast_slice(&data.uniforms), bytemuck::cast_slice(&data.seen)];
        for ((buffer, bytes), usage) in self.draw_buffers.iter_mut().zip(contents).zip(DRAW_USAGES) {
            if bytes.len() as u64 > buffer.size() {
                let with_room_to_grow = (bytes.len() + bytes.len() / 2).next_multiple_of(4);
                *buffer = writable_buffer(&self.gpu, with_room_to_grow, usage);
                self.ground_group = None;
            }
            self.gpu.queue.write_buffer(buffer, 0, bytes);
        }

        let [draws, seen] = &self.draw_buffers;
        let group_with = |matrices: &wgpu::Buffer| {
            let size = wgpu::BufferSize::new(size_of::<DrawUniform>() as u64);
            let resources = [
                self.uniform.as_entire_binding(),
                matrices.as_entire_binding(),
                BindingResource::Buffer(wgpu::BufferBinding { buffer: draws, offset: 0, size }),
                seen.as_entire_binding(),
            ];
            bind(&self.gpu, &self.pipelines.frame_layout, resources)
        };
        let has_new_buffers = self.ground_group.is_none();
        for chunk in self.instances.rigs.values_mut().flat_map(|rig| &mut rig.chunks) {
            if chunk.group.is_none() || has_new_buffers {
                chunk.group = Some(group_with(&chunk.buffer));
            }
        }
        self.ground_group.get_or_insert_with(|| group_with(seen)).clone()
    }

    /// With no style, this is the shadow pass.
    fn draw_batches(
        &mut self,
        pass: &mut wgpu::RenderPass,
        scene: &RenderScene,
        draws: &[Draw],
        style: Option<Style>,
        stats: &mut DrawStats,
    ) -> Result<()> {
        let quality = if style.is_some() { scene.quality } else { Quality::Fast };
        for draw in draws {
            let object = &scene.objects[draw.object];
            let list = &self.lists[&object.list.version()];
            // A see-through figure draws its solids as glass, and nothing else.
            let wanted = match (style, object.opacity < 1.0) {
                (_, false) => style.unwrap_or(Style::Solid),
                (Some(Style::Glass), true) => Style::Solid,
                (_, true) => continue,
            };
            let group = &self.instances.rigs[&object.posed.id()].chunks[draw.chunk].group;
            for batch in list.batches.iter().filter(|batch| batch.style == wanted) {
                let items = batch.items(draw.left_out);
                if items.is_empty() {
                    continue;
                }
                let Some(end) = items.end.checked_mul(draw.figures) else {
                    bail!("the crowd has too many shapes to draw")
                };
                let is_mesh = matches!(batch.model, Model::Mesh(..));
                let kind = match style {
                    Some(style) => Pass::Figure { quality, style, is_mesh },
                    None => Pass::Shadow { is_mesh },
                };
                pass.set_pipeline(self.pipelines.get(kind));
                pass.set_bind_group(0, group.as_ref(), &[draw.uniform_offset]);
                pass.set_bind_group(1, &list.group, &[]);
                let fineness = Fineness {
                    sides: batch.sides(draw.detail, quality, list.items),
                    error: batch.error(draw.detail, quality),
                };
                let instances = items.start * draw.figures..end;
                stats.triangles += self.models.draw(pass, &batch.model, object.posed, fineness, instances);
                stats.draw_calls += 1;
            }
        }
        Ok(())
    }
}

/// Ghosts and guides do not count.
fn count_figures(scene: &RenderScene, draws: &[Draw]) -> usize {
    let of_figures = draws.iter().filter(|draw| scene.objects[draw.object].figure.is_some());
    of_figures.map(|draw| draw.figures as usize).sum()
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
