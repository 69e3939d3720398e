//! The background, the grid and the shadows on it. The grid is shaded once for as long as the camera stands still.

use bytemuck::{Pod, Zeroable};
use glam::{DMat4, DVec3, DVec4};
use wgpu::{BindingResource, BufferUsages, LoadOp, TextureFormat, TextureUsages, TextureView};

use super::pipelines::{Pipeline, Pipelines};
use super::recent::Recent;
use super::resources::{bind, flat_pass, texture, writable_buffer};
use super::shaders::Shader;
use super::shadow_area::ShadowArea;
use super::target::COLOR_FORMAT;
use super::{DrawStats, Gpu, Target};
use crate::Result;
use crate::scene::{Background, RenderScene};

/// The ground reaches this many half-heights of the picture from the camera's target, and this many figures' sizes.
const GROUND_IN_HALF_HEIGHTS: f64 = 4.5;
const GROUND_IN_FIGURES: f64 = 1.5;
/// About this many cells of the grid fit in half the picture's height, until the next power of ten takes over.
const CELLS_IN_HALF_HEIGHT: f64 = 5.0;
/// Along one cell of the coarsest of the three grids.
const FINEST_CELLS: f64 = 100.0;
/// In perspective, the ground is cut off this near to the camera, as a share of its radius.
const NEAREST_GROUND: f64 = 1e-3;

/// The look of the ground on a background, all from 0 to 1.
struct GroundStyle {
    line_brightness: f32,
    fill_opacity: f32,
    shadow_opacity: f32,
}

impl GroundStyle {
    fn on(background: Background) -> Self {
        match background {
            _ if background.is_dark() => Self { line_brightness: 1.0, fill_opacity: 0.07, shadow_opacity: 0.8 },
            Background::Color(_) => Self { line_brightness: 0.0, fill_opacity: 0.025, shadow_opacity: 0.5 },
            Background::Transparent => Self { line_brightness: 0.0, fill_opacity: 0.0, shadow_opacity: 0.5 },
        }
    }
}

/// Matches `Ground` in `ground.wgsl`, which describes the fields.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct GroundUniform {
    clip_from_square: [f32; 16],
    centre: [f32; 2],
    radius: f32,
    spacing: f32,
    detail: f32,
    brightness: f32,
    opacity: f32,
    padding: f32,
}

impl GroundUniform {
    fn for_grid(scene: &RenderScene, clip_from_world: DMat4) -> Self {
        let style = GroundStyle::on(scene.background);
        let level = (half_height(scene) / CELLS_IN_HALF_HEIGHT).log10();
        let spacing = 10_f64.powf(level.floor());
        let (centre, radius) = (scene.camera.target.with_z(scene.environment.floor), radius(scene));
        let world_from_square = DMat4::from_translation(centre) * DMat4::from_scale(DVec3::splat(radius));
        let coarsest = FINEST_CELLS * spacing;
        Self {
            clip_from_square: clip_from_square(scene, clip_from_world, world_from_square),
            centre: (centre - (centre / coarsest).round() * coarsest).truncate().as_vec2().into(),
            radius: radius as f32,
            spacing: spacing as f32,
            detail: (1.0 - (level - level.floor())) as f32,
            brightness: style.line_brightness,
            opacity: style.fill_opacity,
            padding: 0.0,
        }
    }

    fn for_shadows(scene: &RenderScene, clip_from_world: DMat4, area: &ShadowArea) -> Self {
        Self {
            clip_from_square: clip_from_square(scene, clip_from_world, area.world_from_square),
            opacity: GroundStyle::on(scene.background).shadow_opacity,
            ..Self::zeroed()
        }
    }
}

fn half_height(scene: &RenderScene) -> f64 {
    scene.camera.distance * scene.camera.tan_half_fov()
}

fn radius(scene: &RenderScene) -> f64 {
    (GROUND_IN_HALF_HEIGHTS * half_height(scene)).max(GROUND_IN_FIGURES * scene.environment.size)
}

/// The near and far planes fit the figures, so the floor has a depth of its own that only the camera's back clips.
fn clip_from_square(scene: &RenderScene, clip_from_world: DMat4, world_from_square: DMat4) -> [f32; 16] {
    let depth = if scene.camera.orthographic { 0.5 } else { NEAREST_GROUND * radius(scene) };
    let mut rows = (clip_from_world * world_from_square).transpose();
    rows.z_axis = DVec4::W * depth;
    rows.transpose().as_mat4().to_cols_array()
}

/// All that the background with its grid depends on.
#[derive(PartialEq, Eq, Hash)]
struct GridKey {
    uniform: Vec<u8>,
    background: Background,
    size: [u32; 2],
    format: TextureFormat,
}

pub(super) struct Ground {
    gpu: Gpu,
    grid_uniform: wgpu::Buffer,
    shadow_uniform: wgpu::Buffer,
    sampler: wgpu::Sampler,
    /// Bound where the grid has no image to read.
    blank: TextureView,
    /// A grid is kept from the second time that it is asked for, since a camera that moves never asks twice.
    grids: Recent<GridKey, Option<Target>>,
}

impl Ground {
    pub fn new(gpu: &Gpu) -> Self {
        let uniform = || writable_buffer(gpu, size_of::<GroundUniform>(), BufferUsages::UNIFORM);
        let linear = wgpu::FilterMode::Linear;
        let smooth = wgpu::SamplerDescriptor { mag_filter: linear, min_filter: linear, ..Default::default() };
        Self {
            gpu: gpu.clone(),
            grid_uniform: uniform(),
            shadow_uniform: uniform(),
            sampler: gpu.device.create_sampler(&smooth),
            blank: texture(gpu, [1, 1], COLOR_FORMAT, 1, TextureUsages::TEXTURE_BINDING),
            grids: Recent::brief(),
        }
    }

    /// Begins the pass on the target, with the background and the grid in place.
    pub fn begin<'a>(
        &mut self,
        encoder: &'a mut wgpu::CommandEncoder,
        pipelines: &mut Pipelines,
        scene: &RenderScene,
        clip_from_world: DMat4,
        target: &Target,
        stats: &mut DrawStats,
    ) -> Result<wgpu::RenderPass<'a>> {
        let clear = LoadOp::Clear(clear_color(scene.background));
        if !scene.ground || !scene.grid {
            return Ok(flat_pass(encoder, &target.color, clear));
        }
        let uniform = GroundUniform::for_grid(scene, clip_from_world);
        let (size, format) = (target.size(), target.format());
        let key =
            GridKey { uniform: bytemuck::bytes_of(&uniform).to_vec(), background: scene.background, size, format };
        let is_new = self.grids.get(&key).is_none();
        self.gpu.queue.write_buffer(&self.grid_uniform, 0, &key.uniform);
        let group = self.group(pipelines, &self.grid_uniform, &self.blank);
        let mut draw_grid = |pass: &mut wgpu::RenderPass| {
            draw(pass, pipelines, "grid", format, &group);
            stats.draw_calls += 1;
        };

        let kept = self.grids.get_or_make(key, || None);
        if is_new {
            let mut pass = flat_pass(encoder, &target.color, clear);
            draw_grid(&mut pass);
            return Ok(pass);
        }
        let grid = match kept {
            Some(grid) => grid,
            None => {
                let grid = Target::with_format(&self.gpu, size, format)?;
                draw_grid(&mut flat_pass(encoder, &grid.color, clear));
                kept.insert(grid)
            }
        };
        let (from, to) = (grid.color.texture(), target.color.texture());
        encoder.copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), to.size());
        Ok(flat_pass(encoder, &target.color, LoadOp::Load))
    }

    /// `darkness` covers the area.
    pub fn draw_shadows(
        &self,
        pass: &mut wgpu::RenderPass,
        pipelines: &mut Pipelines,
        scene: &RenderScene,
        clip_from_world: DMat4,
        (area, darkness): (&ShadowArea, &TextureView),
        format: TextureFormat,
    ) {
        let uniform = GroundUniform::for_shadows(scene, clip_from_world, area);
        self.gpu.queue.write_buffer(&self.shadow_uniform, 0, bytemuck::bytes_of(&uniform));
        let group = self.group(pipelines, &self.shadow_uniform, darkness);
        draw(pass, pipelines, "shadow", format, &group);
    }

    fn group(&self, pipelines: &Pipelines, uniform: &wgpu::Buffer, image: &TextureView) -> wgpu::BindGroup {
        let resources =
            [uniform.as_entire_binding(), BindingResource::TextureView(image), BindingResource::Sampler(&self.sampler)];
        bind(&self.gpu, &pipelines.layouts.square, resources)
    }

    pub fn end_picture(&mut self) {
        self.grids.end_picture();
    }
}

fn draw(
    pass: &mut wgpu::RenderPass,
    pipelines: &mut Pipelines,
    fragment: &'static str,
    format: TextureFormat,
    group: &wgpu::BindGroup,
) {
    pass.set_pipeline(pipelines.get(Pipeline::Square { shader: Shader::Ground, fragment, format, blends: true }));
    pass.set_bind_group(0, group, &[]);
    pass.draw(0..4, 0..1);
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
