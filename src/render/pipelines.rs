//! Bind group layouts, and pipelines that are built the first time that they are used.

use std::collections::HashMap;

use super::Gpu;
use super::target::{COLOR_FORMAT, DEPTH_FORMAT, samples};
use crate::rig::{MeshVertex, Vertex};
use crate::scene::{Quality, Style};

const COMMON: &str = include_str!("../../shaders/common.wgsl");

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Pass {
    Shadow { is_mesh: bool },
    Ground(Quality),
    Figure { quality: Quality, style: Style, is_mesh: bool },
}

pub(super) struct Pipelines {
    device: wgpu::Device,
    pub frame_layout: wgpu::BindGroupLayout,
    pub list_layout: wgpu::BindGroupLayout,
    pub shadow_layout: wgpu::BindGroupLayout,
    pub texture_layout: wgpu::BindGroupLayout,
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
        let for_each_draw =
            BindingType::Buffer { ty: BufferBindingType::Uniform, has_dynamic_offset: true, min_binding_size: None };
        let storage = (ShaderStages::VERTEX, buffer(BufferBindingType::Storage { read_only: true }));
        let texture = |sample_type| BindingType::Texture {
            sample_type,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let (depth_map, image) =
            (texture(wgpu::TextureSampleType::Depth), texture(wgpu::TextureSampleType::Float { filterable: true }));
        let comparison = BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
        let shader = |label, source: &str| {
            let source = wgpu::ShaderSource::Wgsl([COMMON, source].concat().into());
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source })
        };
        Self {
            frame_layout: layout(&[uniform, storage, (ShaderStages::VERTEX_FRAGMENT, for_each_draw), storage]),
            list_layout: layout(&[storage, storage]),
            texture_layout: layout(&[
                (ShaderStages::FRAGMENT, image),
                (ShaderStages::FRAGMENT, BindingType::Sampler(wgpu::SamplerBindingType::Filtering)),
            ]),
            shadow_layout: layout(&[(ShaderStages::FRAGMENT, depth_map), (ShaderStages::FRAGMENT, comparison)]),
            figure_shader: shader(
                "figure",
                concat!(include_str!("../../shaders/figure.wgsl"), include_str!("../../shaders/mesh.wgsl")),
            ),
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
        let (figure, texture) = (&self.figure_shader, Some(&self.texture_layout));
        let (module, groups, vertex, fragment) = match pass {
            Pass::Shadow { is_mesh } => {
                (figure, vec![frame, list], if is_mesh { "mesh_shadow_vertex" } else { "shadow_vertex" }, None)
            }
            Pass::Ground(_) => (&self.ground_shader, vec![frame, None, shadow], "vertex", Some("fragment")),
            Pass::Figure { is_mesh: true, .. } => {
                (figure, vec![frame, list, shadow, texture], "mesh_vertex", Some("mesh_fragment"))
            }
            Pass::Figure { style: Style::Solid, .. } => (figure, vec![frame, list, shadow], "vertex", Some("solid")),
            Pass::Figure { .. } => (figure, vec![frame, list, shadow], "vertex", Some("unshadowed")),
        };
        let (samples, blends, is_mesh) = match pass {
            Pass::Shadow { is_mesh } => (1, false, is_mesh),
            Pass::Ground(quality) => (samples(quality), true, false),
            Pass::Figure { quality, style, is_mesh } => {
                (samples(quality), matches!(style, Style::Glass | Style::Ghost), is_mesh)
            }
        };
        let is_ground = matches!(pass, Pass::Ground(_));
        let layout = wgpu::PipelineLayoutDescriptor { label: None, bind_group_layouts: &groups, immediate_size: 0 };
        // A primitive's vertex is the start of a mesh's.
        let attributes = wgpu::vertex_attr_array![
            0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Unorm8x4, 4 => Uint16x4, 5 => Uint16x4, 6 => Unorm16x4, 7 => Unorm16x4
        ];
        let vertices = [Some(wgpu::VertexBufferLayout {
            array_stride: if is_mesh { size_of::<MeshVertex>() } else { size_of::<Vertex>() } as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: if is_mesh { &attributes } else { &attributes[..2] },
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
                cull_mode: (!is_ground && !is_mesh).then_some(wgpu::Face::Back),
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
