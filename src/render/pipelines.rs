//! Bind group layouts, and pipelines that are built the first time that they are used.

use std::collections::HashMap;

use wgpu::{BindingType, BufferBindingType, SamplerBindingType, ShaderStages, TextureSampleType};

use super::Gpu;
use super::target::{COLOR_FORMAT, DEPTH_FORMAT, samples};
use crate::rig::{MeshVertex, Vertex};
use crate::scene::{Quality, Style};

const COMMON: &str = include_str!("../../shaders/common.wgsl");
pub(crate) const FIGURE: &str = include_str!("../../shaders/figure.wgsl");
pub(crate) const MESH: &str = include_str!("../../shaders/mesh.wgsl");
const GROUND: &str = include_str!("../../shaders/ground.wgsl");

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
        let device = gpu.device.clone();
        let frame = (ShaderStages::VERTEX_FRAGMENT, buffer_binding(BufferBindingType::Uniform, false));
        let draw = (ShaderStages::VERTEX_FRAGMENT, buffer_binding(BufferBindingType::Uniform, true));
        let storage = (ShaderStages::VERTEX, buffer_binding(BufferBindingType::Storage { read_only: true }, false));
        let image = texture_bindings(TextureSampleType::Float { filterable: true }, SamplerBindingType::Filtering);
        let shadow_map = texture_bindings(TextureSampleType::Depth, SamplerBindingType::Comparison);
        Self {
            frame_layout: bind_group_layout(&device, &[frame, storage, draw, storage]),
            list_layout: bind_group_layout(&device, &[storage, storage]),
            texture_layout: bind_group_layout(&device, &image),
            shadow_layout: bind_group_layout(&device, &shadow_map),
            figure_shader: shader(&device, "figure", &[COMMON, FIGURE, MESH]),
            ground_shader: shader(&device, "ground", &[COMMON, GROUND]),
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
        let blend = if blends { Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING) } else { None };
        // A mesh's own fragment shader decides which of its sides are drawn.
        let cull_mode = if is_ground || is_mesh { None } else { Some(wgpu::Face::Back) };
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
            primitive: wgpu::PrimitiveState { cull_mode, ..Default::default() },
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

fn buffer_binding(ty: BufferBindingType, has_dynamic_offset: bool) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None }
}

/// A texture and its sampler.
fn texture_bindings(sample_type: TextureSampleType, sampler: SamplerBindingType) -> [(ShaderStages, BindingType); 2] {
    let view_dimension = wgpu::TextureViewDimension::D2;
    let texture = BindingType::Texture { sample_type, view_dimension, multisampled: false };
    [(ShaderStages::FRAGMENT, texture), (ShaderStages::FRAGMENT, BindingType::Sampler(sampler))]
}

/// The bindings are numbered from 0.
fn bind_group_layout(device: &wgpu::Device, bindings: &[(ShaderStages, BindingType)]) -> wgpu::BindGroupLayout {
    let mut entries = Vec::new();
    for (binding, &(visibility, ty)) in (0..).zip(bindings) {
        entries.push(wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None });
    }
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

fn shader(device: &wgpu::Device, label: &str, sources: &[&str]) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl(sources.concat().into());
    device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source })
}
