//! The passes of one picture: the shadows, the figures in a layer of their own, and then the ground under that.

use glam::{DMat4, DVec2, dvec2};
use wgpu::{BindingResource, BufferUsages, TextureUsages, TextureView};

use super::coverage::covered_rect;
use super::culling::Culling;
use super::draws::{Draws, Look, Uploads};
use super::figure_pass::{FigurePass, InstanceBuffer};
use super::ground::Ground;
use super::images::Images;
use super::lists::Lists;
use super::materials::Materials;
use super::matrices::{Matrices, RunPosing};
use super::models::Models;
use super::pipelines::{Pipelines, Purpose};
use super::resources::{Scratch, bind, texture, writable_buffer};
use super::shadow_area::{FLOOR_OVERSAMPLING, ShadowArea};
use super::tables::{ENTRY_BYTES, Slot};
use super::target::{COLOR_FORMAT, DEPTH_FORMAT, Rect, SAMPLES_AT_BEST};
use super::uniform::FrameUniform;
use super::{Gpu, Target};
use crate::Result;
use crate::scene::{Frustum, Quality, RenderScene};

/// With more figures in view, the fast quality saves half its time by leaving out their small shadows.
const MOST_FAST_SHADOWS: usize = 60;
/// A smaller figure is not seen to shade itself.
const FEWEST_SELF_SHADED_PIXELS: f64 = 40.0;

/// Among many figures, a thinner bone would fall between the pixels.
const LEAST_BONE_PIXELS: f64 = 0.8;

/// A fifth of a second's work for a GPU that skins 20 million a second.
const TRIANGLES_PER_SUBMISSION: u64 = 4_000_000;

/// What a picture took.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct DrawStats {
    /// Of the figures and the grid, over all passes.
    pub draw_calls: usize,
    /// Over all passes.
    pub triangles: u64,
    /// The pieces in which the passes over the figures were handed to the driver.
    pub submissions: usize,
    /// Those that culling left in view.
    pub figures: usize,
}

/// Draws [`RenderScene`]s. It keeps what it has uploaded, so one renderer should serve many pictures.
pub struct Renderer {
    gpu: Gpu,
    pipelines: Pipelines,
    matrices: Matrices,
    lists: Lists,
    models: Models,
    materials: Materials,
    ground: Ground,
    images: Images,
    scratch: Scratch,
    uniform: wgpu::Buffer,
    looks: Slot,
    picture_instances: InstanceBuffer,
    shadow_instances: InstanceBuffer,
    shadow_sampler: wgpu::Sampler,
    /// Bound where there is none to read.
    blank_shadow_map: TextureView,
    /// Off, every figure is drawn in full, even out of view, and over the whole picture. It should look the same.
    pub culls: bool,
    /// A pass with more than this is split, so that no submission keeps the GPU busy for long.
    pub triangles_per_submission: u64,
    /// Above 1, only every so many figures of a crowd are drawn, to time one that would take too long.
    pub(crate) stride: usize,
}

/// What casts shadows in one picture, and where.
struct Shadows {
    area: ShadowArea,
    draws: Draws,
    /// Whether they fall on the figures too.
    has_map: bool,
}

/// The figures alone, on a part of the target.
struct FigureLayer {
    image: TextureView,
    rect: Rect,
}

impl Renderer {
    /// Pipelines are built later, when they are first used.
    pub fn new(gpu: &Gpu) -> Self {
        let pipelines = Pipelines::new(gpu);
        let layouts = &pipelines.layouts;
        Self {
            gpu: gpu.clone(),
            matrices: Matrices::new(gpu, &layouts.table),
            lists: Lists::new(gpu, &layouts.table),
            models: Models::new(gpu),
            materials: Materials::new(gpu, &layouts.material),
            ground: Ground::new(gpu),
            images: Images::new(gpu),
            scratch: Scratch::new(gpu),
            uniform: writable_buffer(gpu, size_of::<FrameUniform>(), BufferUsages::UNIFORM),
            looks: Slot::alone(gpu, &layouts.table, 0),
            picture_instances: InstanceBuffer::default(),
            shadow_instances: InstanceBuffer::default(),
            shadow_sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                compare: Some(wgpu::CompareFunction::GreaterEqual),
                ..Default::default()
            }),
            blank_shadow_map: texture(gpu, [1, 1], DEPTH_FORMAT, 1, TextureUsages::TEXTURE_BINDING),
            culls: true,
            triangles_per_submission: TRIANGLES_PER_SUBMISSION,
            stride: 1,
            pipelines,
        }
    }

    /// The device that it draws on.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Poses what has changed into upload memory. The result copies that to the matrices' table, and must be
    /// submitted before the next call. [`draw`](Self::draw) does both, so this is for timing them apart.
    pub(crate) fn write_matrices(&mut self, scene: &RenderScene, run: RunPosing) -> Result<wgpu::CommandBuffer> {
        self.matrices.write(scene.objects.iter().map(|object| object.posed), run)
    }

    /// Submits the picture, and does not wait for it.
    pub fn draw(&mut self, scene: &RenderScene, target: &Target) -> Result<DrawStats> {
        self.draw_tile(scene, target.size(), [0, 0], target)
    }

    /// The same for the part of a picture of `picture_size` that starts at `corner`.
    pub(super) fn draw_tile(
        &mut self,
        scene: &RenderScene,
        picture_size: [u32; 2],
        corner: [u32; 2],
        target: &Target,
    ) -> Result<DrawStats> {
        let copies = self.write_matrices(scene, &mut |pose| pose())?;
        self.gpu.queue.submit([copies]);
        for object in &scene.objects {
            self.lists.upload(object, &mut self.materials)?;
        }
        let clip_from_view = Rect { corner, size: target.size() }.enlargement(picture_size) * scene.clip_from_view;
        let clip_from_world = clip_from_view * scene.view_from_world;

        let mut looks = Vec::new();
        let culling = self.picture_culling(scene, clip_from_world, target.size());
        let draws = self.draws(scene, culling, &mut looks)?;
        let shadows = self.shadows(scene, picture_size, draws.figures, &mut looks)?;
        self.write_looks(&looks);

        // A GPU would lose more by making textures of ever new sizes than it would save.
        let is_cropped = self.culls && self.gpu.is_software();
        let size = target.size();
        let rect = if is_cropped { covered_rect(scene, &self.lists, clip_from_world, size) } else { Rect::whole(size) };
        let mut frame = FrameUniform::new(scene, rect.enlargement(size) * clip_from_view);
        if culling.is_thrifty {
            frame.least_radius = (LEAST_BONE_PIXELS * culling.frustum.pixel()) as f32;
        }
        if let Some(shadows) = &shadows {
            frame.set_shadows(scene, &shadows.area);
        }
        self.gpu.queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(&frame));

        let mut stats = DrawStats { figures: draws.figures, ..DrawStats::default() };
        let (shadow_map, casters) = match &shadows {
            Some(shadows) => self.draw_casters(shadows, scene.ground, &mut stats)?,
            None => (None, None),
        };
        let image = self.draw_figures(&draws, scene.quality, rect.size, shadow_map.as_ref(), &mut stats)?;
        let floor_shadows = shadows.as_ref().map(|shadows| &shadows.area).zip(casters.as_ref());
        self.compose(scene, clip_from_world, floor_shadows, &FigureLayer { image, rect }, target, &mut stats)?;

        self.end_picture();
        self.gpu.check()?;
        Ok(stats)
    }

    fn picture_culling(&self, scene: &RenderScene, clip_from_world: DMat4, [width, height]: [u32; 2]) -> Culling {
        Culling {
            frustum: self.frustum(clip_from_world, dvec2(width.into(), height.into())),
            quality: scene.quality,
            is_thrifty: self.culls && scene.environment.has_many,
            stride: self.stride,
            is_for_shadows: false,
        }
    }

    fn frustum(&self, clip_from_world: DMat4, size: DVec2) -> Frustum {
        if self.culls { Frustum::new(clip_from_world, size) } else { Frustum::ALL }
    }

    fn draws(&mut self, scene: &RenderScene, culling: Culling, looks: &mut Vec<Look>) -> Result<Draws> {
        let mut uploads = Uploads { matrices: &self.matrices, lists: &self.lists, models: &mut self.models };
        Draws::new(scene, culling, &mut uploads, looks)
    }

    fn shadows(
        &mut self,
        scene: &RenderScene,
        picture_size: [u32; 2],
        figures_in_view: usize,
        looks: &mut Vec<Look>,
    ) -> Result<Option<Shadows>> {
        let pixel = 2.0 * scene.camera.distance * scene.camera.tan_half_fov() / f64::from(picture_size[1]);
        // Bones are too thin to be seen shading one another.
        let has_shapes = scene.objects.iter().any(|object| object.list.has_solid_shapes());
        let has_map = has_shapes && scene.environment.size >= FEWEST_SELF_SHADED_PIXELS * pixel;
        let are_too_many = scene.quality == Quality::Fast && figures_in_view * self.stride > MOST_FAST_SHADOWS;
        if are_too_many || !(has_map || scene.ground) {
            return Ok(None);
        }
        let longest_side = self.gpu.device.limits().max_texture_dimension_2d;
        let Some(area) = ShadowArea::fit(scene, pixel, longest_side) else { return Ok(None) };
        let culling = Culling {
            frustum: self.frustum(area.shadow_from_world, area.metres() / area.texel),
            quality: Quality::Fast,
            is_thrifty: self.culls,
            stride: self.stride,
            is_for_shadows: true,
        };
        Ok(Some(Shadows { area, draws: self.draws(scene, culling, looks)?, has_map }))
    }

    fn write_looks(&mut self, looks: &[Look]) {
        let entries = size_of_val(looks) / ENTRY_BYTES;
        if entries > self.looks.capacity {
            self.looks = Slot::alone(&self.gpu, &self.pipelines.layouts.table, entries);
        }
        self.looks.write(&self.gpu, bytemuck::cast_slice(looks));
    }

    fn frame_group(&self, shadow_map: Option<&TextureView>) -> wgpu::BindGroup {
        let resources = [
            self.uniform.as_entire_binding(),
            BindingResource::TextureView(&self.looks.page.view),
            BindingResource::TextureView(shadow_map.unwrap_or(&self.blank_shadow_map)),
            BindingResource::Sampler(&self.shadow_sampler),
        ];
        bind(&self.gpu, &self.pipelines.layouts.frame, resources)
    }

    /// Returns the shadow map, and the floor's shadows before their blur, where the picture has a use for them.
    fn draw_casters(
        &mut self,
        Shadows { area, draws, has_map }: &Shadows,
        has_floor: bool,
        stats: &mut DrawStats,
    ) -> Result<(Option<TextureView>, Option<TextureView>)> {
        let instances = &self.shadow_instances.write(&self.gpu, draws)?;
        let frame_group = &self.frame_group(None);
        let bare = FigurePass {
            purpose: Purpose::ShadowMap,
            color: None,
            resolved: None,
            depth: None,
            frame_group,
            draws,
            instances,
        };
        let (mut map, mut casters) = (None, None);
        if *has_map {
            let size = area.size.map(|side| side * area.map_oversampling);
            map = Some(self.scratch.get("shadow map", size, DEPTH_FORMAT, 1));
            self.submit(&FigurePass { depth: map.as_ref(), ..bare }, stats);
        }
        if has_floor {
            let size = area.size.map(|side| side * FLOOR_OVERSAMPLING);
            casters = Some(self.scratch.get("floor shadows", size, COLOR_FORMAT, 1));
            self.submit(&FigurePass { purpose: Purpose::FloorShadows, color: casters.as_ref(), ..bare }, stats);
        }
        Ok((map, casters))
    }

    /// On a clear background, with premultiplied alpha.
    fn draw_figures(
        &mut self,
        draws: &Draws,
        quality: Quality,
        size: [u32; 2],
        shadow_map: Option<&TextureView>,
        stats: &mut DrawStats,
    ) -> Result<TextureView> {
        let samples = if quality == Quality::Best { SAMPLES_AT_BEST } else { 1 };
        let image = self.scratch.get("figures", size, COLOR_FORMAT, 1);
        let color = self.scratch.get("figures", size, COLOR_FORMAT, samples);
        let depth = self.scratch.get("depth", size, DEPTH_FORMAT, samples);
        let pass = FigurePass {
            purpose: Purpose::Picture { samples, has_shadow_map: shadow_map.is_some() },
            color: Some(&color),
            resolved: if samples > 1 { Some(&image) } else { None },
            depth: Some(&depth),
            frame_group: &self.frame_group(shadow_map),
            draws,
            instances: &self.picture_instances.write(&self.gpu, draws)?,
        };
        self.submit(&pass, stats);
        Ok(image)
    }

    fn submit(&mut self, pass: &FigurePass, stats: &mut DrawStats) {
        pass.submit(&self.gpu, &mut self.pipelines, self.triangles_per_submission, stats);
    }

    /// The background, the grid, the shadows and the figures, each over the last.
    fn compose(
        &mut self,
        scene: &RenderScene,
        clip_from_world: DMat4,
        floor_shadows: Option<(&ShadowArea, &TextureView)>,
        figures: &FigureLayer,
        target: &Target,
        stats: &mut DrawStats,
    ) -> Result<()> {
        let Self { pipelines, scratch, images, ground, .. } = self;
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let blurred = floor_shadows.map(|(area, casters)| {
            (area, images.blur(&mut encoder, pipelines, scratch, casters, area, scene.environment.size))
        });
        let mut pass = ground.begin(&mut encoder, pipelines, scene, clip_from_world, target, stats)?;
        if let Some((area, darkness)) = &blurred {
            ground.draw_shadows(&mut pass, pipelines, scene, clip_from_world, (area, darkness), target.format());
        }
        let [[left, top], [width, height]] =
            [figures.rect.corner, figures.rect.size].map(|pair| pair.map(|n| n as f32));
        pass.set_viewport(left, top, width, height, 0.0, 1.0);
        images.lay_over(&mut pass, pipelines, &figures.image, target.format());
        drop(pass);
        self.gpu.queue.submit([encoder.finish()]);
        Ok(())
    }

    fn end_picture(&mut self) {
        // A list holds its meshes and materials, so it goes first.
        self.lists.end_picture();
        self.models.end_picture();
        self.materials.end_picture();
        self.matrices.end_picture();
        self.ground.end_picture();
        self.scratch.end_picture();
    }
}
