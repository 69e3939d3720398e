//! Passes from one image to another: the blur of the floor's shadows, and the figures laid over the floor.

use bytemuck::{Pod, Zeroable};
use wgpu::{BindingResource, BufferUsages, LoadOp, TextureFormat, TextureView};

use super::Gpu;
use super::pipelines::{Pipeline, Pipelines};
use super::resources::{Scratch, bind, flat_pass, writable_buffer};
use super::shaders::Shader;
use super::shadow_area::ShadowArea;
use super::target::COLOR_FORMAT;

/// The standard deviations of the channels of `shadow_shares` in `light.wgsl`, as shares of a figure's size.
const BLURS: [f64; 4] = [0.004, 0.009, 0.018, 0.02];
/// In texels. With less, their squares would show.
const LEAST_BLUR: f64 = 0.6;
/// In standard deviations.
const BLUR_REACH: f64 = 2.4;

/// Matches `Blur` in `image.wgsl`, which describes the fields.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct BlurUniform {
    middle: [f32; 4],
    falloff: [f32; 4],
    texel: [f32; 2],
    taps: u32,
    padding: u32,
}

impl BlurUniform {
    fn new(area: &ShadowArea, figure_size: f64) -> Self {
        let deviations = BLURS.map(|share| (share * figure_size / area.texel).max(LEAST_BLUR));
        let taps = (BLUR_REACH * deviations.into_iter().fold(0.0, f64::max)).round() as i32;
        let weight = |deviation: f64, tap: i32| (-0.5 * (f64::from(tap) / deviation).powi(2)).exp();
        let total = |deviation: f64| (-taps..=taps).map(|tap| weight(deviation, tap)).sum::<f64>();
        Self {
            middle: deviations.map(|deviation| total(deviation).recip() as f32),
            falloff: deviations.map(|deviation| weight(deviation, 1) as f32),
            texel: area.size.map(|side| (side as f32).recip()),
            taps: taps as u32,
            padding: 0,
        }
    }
}

/// The passes of `image.wgsl`.
pub(super) struct Images {
    gpu: Gpu,
    uniform: wgpu::Buffer,
    sampler: wgpu::Sampler,
}

impl Images {
    pub fn new(gpu: &Gpu) -> Self {
        let linear = wgpu::FilterMode::Linear;
        let smooth = wgpu::SamplerDescriptor { mag_filter: linear, min_filter: linear, ..Default::default() };
        let uniform = writable_buffer(gpu, size_of::<BlurUniform>(), BufferUsages::UNIFORM);
        Self { gpu: gpu.clone(), uniform, sampler: gpu.device.create_sampler(&smooth) }
    }

    /// From what the figures have drawn for the floor, to how dark each texel of it is.
    pub fn blur(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        pipelines: &mut Pipelines,
        scratch: &mut Scratch,
        casters: &TextureView,
        area: &ShadowArea,
        figure_size: f64,
    ) -> TextureView {
        self.gpu.queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(&BlurUniform::new(area, figure_size)));
        let mut image = casters.clone();
        for (fragment, format) in [("blur_across", COLOR_FORMAT), ("blur_down", TextureFormat::R8Unorm)] {
            let result = scratch.get(fragment, area.size, format, 1);
            let mut pass = flat_pass(encoder, &result, LoadOp::Clear(wgpu::Color::TRANSPARENT));
            pass.set_pipeline(pipelines.get(Pipeline::Square {
                shader: Shader::Image,
                fragment,
                format,
                blends: false,
            }));
            self.draw(&mut pass, pipelines, &image);
            image = result;
        }
        image
    }

    /// Lays `image` over the viewport, which is of its size.
    pub fn lay_over(
        &self,
        pass: &mut wgpu::RenderPass,
        pipelines: &mut Pipelines,
        image: &TextureView,
        format: TextureFormat,
    ) {
        pass.set_pipeline(pipelines.get(Pipeline::Square {
            shader: Shader::Image,
            fragment: "copy",
            format,
            blends: true,
        }));
        self.draw(pass, pipelines, image);
    }

    fn draw(&self, pass: &mut wgpu::RenderPass, pipelines: &Pipelines, image: &TextureView) {
        let resources = [
            self.uniform.as_entire_binding(),
            BindingResource::TextureView(image),
            BindingResource::Sampler(&self.sampler),
        ];
        pass.set_bind_group(0, &bind(&self.gpu, &pipelines.layouts.square, resources), &[]);
        pass.draw(0..4, 0..1);
    }
}
