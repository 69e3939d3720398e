//! Bind group layouts, and pipelines that are built the first time that they are used.

use std::collections::HashMap;

use super::target::{COLOR_FORMAT, DEPTH_FORMAT};
use super::{Gpu, Quality};
use crate::scene::{Style, Vertex};

const COMMON: &str = include_str!("../../shaders/common.wgsl");

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Pass {
    Shadow,
    Ground(Quality),
    Figure(Quality, Style),
}

pub(super) struct Pipelines {
    device: wgpu::Device,
    pub frame_layout: wgpu::BindGroupLayout,
    pub list_layout: wgpu::BindGroupLayout,
    pub shadow_layout: wgpu::BindGroupLayout,
    figure_shader: wgpu::ShaderModule,
    ground_shader: wgpu::ShaderModule,
    built: HashMap<Pass, wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu) -> Self {
        use wgpu::{BindingType, BufferBindingType, ShaderStages};
        let device = gpu.device.clone();
        let layout = |bindings: &[(ShaderStages, BindingType)]| {
            let entry =
                |(binding, &(visibility, ty))| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
            let entries: Vec<_> = (0..).zip(bindings).map(entry).collect();
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
        };
        let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let uniform = (ShaderStages::VERTEX_FRAGMENT, buffer(BufferBindingType::Uniform));
        let storage = (ShaderStages::VERTEX, buffer(BufferBindingType::Storage { read_only: true }));
        let depth_map = BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Depth,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let comparison = BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
        let shader = |label, source: &str| {
            let source = wgpu::ShaderSource::Wgsl([COMMON, source].concat().into());
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source })
        };
        Self {
            frame_layout: layout(&[uniform, storage]),
            list_layout: layout(&[storage, uniform]),
            shadow_layout: layout(&[(ShaderStages::FRAGMENT, depth_map), (ShaderStages::FRAGMENT, comparison)]),
            figure_shader: shader("figure", include_str!("../../shaders/figure.wgsl")),
            ground_shader: shader("ground", include_str!("../../shaders/ground.wgsl")),
            built: HashMap::new(),
            device,
        }
    }

    pub fn get(&mut self, pass: Pass) -> &wgpu::RenderPipeline {
        if !self.built.contains_key(&pass) {
            self.built.insert(pass, self.build(pass));
        }
        &self.built[&pass]
    }

    fn build(&self, pass: Pass) -> wgpu::RenderPipeline {
        let (frame, list, shadow) = (Some(&self.frame_layout), Some(&self.list_layout), Some(&self.shadow_layout));
        let (module, groups, vertex, fragment, samples) = match pass {
            Pass::Shadow => (&self.figure_shader, vec![frame, list], "shadow_vertex", None, 1),
            Pass::Ground(quality) => {
                (&self.ground_shader, vec![frame, None, shadow], "vertex", Some("fragment"), quality.samples())
            }
            Pass::Figure(quality, style) => {
                let fragment = if style == Style::Solid { "solid" } else { "unshadowed" };
                (&self.figure_shader, vec![frame, list, shadow], "vertex", Some(fragment), quality.samples())
            }
        };
        let is_ground = matches!(pass, Pass::Ground(_));
        let blends = is_ground || matches!(pass, Pass::Figure(_, Style::Ghost));
        let layout = wgpu::PipelineLayoutDescriptor { label: None, bind_group_layouts: &groups, immediate_size: 0 };
        let vertices = [Some(wgpu::VertexBufferLayout {
            array_stride: size_of::<Vertex>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3],
        })];
        let blend = blends.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let targets =
            [Some(wgpu::ColorTargetState { format: COLOR_FORMAT, blend, write_mask: wgpu::ColorWrites::ALL })];
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&format!("{pass:?}")),
            layout: Some(&self.device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: Default::default(),
                buffers: if is_ground { &[] } else { &vertices },
            },
            primitive: wgpu::PrimitiveState {
                cull_mode: (!is_ground).then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(!blends),
                depth_compare: Some(if is_ground {
                    wgpu::CompareFunction::Always
                } else {
                    wgpu::CompareFunction::Greater
                }),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
            fragment: fragment.map(|entry_point| wgpu::FragmentState {
                module,
                entry_point: Some(entry_point),
                compilation_options: Default::default(),
                targets: &targets,
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
