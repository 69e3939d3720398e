//! Bind group layouts, and pipelines that are built the first time that they are used.

use std::collections::HashMap;

use wgpu::{
    BindGroupLayout, BindingType, BlendState, Face, SamplerBindingType, ShaderStages, TextureFormat, TextureSampleType,
};

use super::Gpu;
use super::draws::Instance;
use super::shaders::Shader;
use super::target::{COLOR_FORMAT, DEPTH_FORMAT};
use crate::rig::{MeshVertex, Vertex};
use crate::scene::Style;

/// The parts of the shaders that a model needs. The rest is left out when its pipeline is built.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Features {
    Primitive { has_bones: bool },
    Mesh(MeshFeatures),
}

/// These are the overrides of the same names in `mesh.wgsl` and `material.wgsl`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct MeshFeatures {
    pub is_skinned: bool,
    pub has_color_map: bool,
    pub has_other_maps: bool,
    pub has_holes: bool,
}

/// What a pass over the figures makes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Purpose {
    /// The depth of what is nearest to the key light.
    ShadowMap,
    /// The floor's shadows, before they are blurred.
    FloorShadows,
    Picture {
        samples: u32,
        has_shadow_map: bool,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Pipeline {
    /// `cull` names the faces that a mesh leaves out.
    Figures { purpose: Purpose, style: Style, features: Features, cull: Option<Face> },
    /// Two triangles, with a uniform, an image and its sampler.
    Square { shader: Shader, fragment: &'static str, format: TextureFormat, blends: bool },
}

pub(super) struct Layouts {
    pub frame: BindGroupLayout,
    pub table: BindGroupLayout,
    pub material: BindGroupLayout,
    pub square: BindGroupLayout,
}

pub(super) struct Pipelines {
    device: wgpu::Device,
    pub layouts: Layouts,
    shaders: HashMap<Shader, wgpu::ShaderModule>,
    built: HashMap<Pipeline, wgpu::RenderPipeline>,
}

/// What differs between pipelines.
struct Recipe<'a> {
    shader: Shader,
    layouts: Vec<&'a BindGroupLayout>,
    vertex: &'static str,
    fragment: Option<&'static str>,
    constants: Vec<(&'static str, bool)>,
    buffers: Vec<Option<wgpu::VertexBufferLayout<'static>>>,
    primitive: wgpu::PrimitiveState,
    color: Option<(TextureFormat, Option<BlendState>)>,
    /// With none, there is no depth buffer.
    writes_depth: Option<bool>,
    samples: u32,
}

impl Pipelines {
    pub fn new(gpu: &Gpu) -> Self {
        let device = gpu.device.clone();
        Self { layouts: Layouts::new(&device), shaders: HashMap::new(), built: HashMap::new(), device }
    }

    pub fn get(&mut self, pipeline: Pipeline) -> &wgpu::RenderPipeline {
        self.built.entry(pipeline).or_insert_with(|| {
            let recipe = match pipeline {
                Pipeline::Figures { purpose, style, features, cull } => {
                    figure_recipe(&self.layouts, purpose, style, features, cull)
                }
                Pipeline::Square { shader, fragment, format, blends } => {
                    square_recipe(&self.layouts, shader, fragment, format, blends)
                }
            };
            let module = self.shaders.entry(recipe.shader).or_insert_with(|| {
                let source = wgpu::ShaderSource::Wgsl(recipe.shader.source().into());
                self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
            });
            build(&self.device, module, &format!("{pipeline:?}"), recipe)
        })
    }
}

impl Layouts {
    fn new(device: &wgpu::Device) -> Self {
        let ty = wgpu::BufferBindingType::Uniform;
        let buffer = BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let uniform = (ShaderStages::VERTEX_FRAGMENT, buffer);
        let texture = |sample_type: TextureSampleType| BindingType::Texture {
            sample_type,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let table = (ShaderStages::VERTEX, texture(TextureSampleType::Uint));
        let image = (ShaderStages::FRAGMENT, texture(TextureSampleType::Float { filterable: true }));
        let sampler = (ShaderStages::FRAGMENT, BindingType::Sampler(SamplerBindingType::Filtering));
        let shadow_map = (ShaderStages::FRAGMENT, texture(TextureSampleType::Depth));
        let comparison = (ShaderStages::FRAGMENT, BindingType::Sampler(SamplerBindingType::Comparison));
        Self {
            frame: layout(device, &[uniform, table, shadow_map, comparison]),
            table: layout(device, &[table]),
            material: layout(device, &[uniform, image, sampler, image, sampler, image, sampler, image, sampler]),
            square: layout(device, &[uniform, image, sampler]),
        }
    }
}

/// The bindings are numbered from 0.
fn layout(device: &wgpu::Device, bindings: &[(ShaderStages, BindingType)]) -> BindGroupLayout {
    let mut entries = Vec::new();
    for (binding, &(visibility, ty)) in (0..).zip(bindings) {
        entries.push(wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None });
    }
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

fn square_recipe<'a>(
    layouts: &'a Layouts,
    shader: Shader,
    fragment: &'static str,
    format: TextureFormat,
    blends: bool,
) -> Recipe<'a> {
    Recipe {
        shader,
        layouts: vec![&layouts.square],
        vertex: "vertex",
        fragment: Some(fragment),
        constants: Vec::new(),
        buffers: Vec::new(),
        primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
        color: Some((format, if blends { Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING) } else { None })),
        writes_depth: None,
        samples: 1,
    }
}

fn figure_recipe(
    layouts: &Layouts,
    purpose: Purpose,
    style: Style,
    features: Features,
    cull: Option<Face>,
) -> Recipe<'_> {
    let blends = matches!(style, Style::Glass | Style::Ghost);
    let (vertex, fragment) = match (features, purpose) {
        (Features::Primitive { .. }, Purpose::ShadowMap) => ("caster_vertex", None),
        (Features::Primitive { .. }, Purpose::FloorShadows) => ("caster_vertex", Some("on_floor")),
        (Features::Primitive { .. }, _) if style == Style::Solid => ("vertex", Some("solid")),
        (Features::Primitive { .. }, _) => ("vertex", Some("unshadowed")),
        (Features::Mesh(mesh), Purpose::ShadowMap) if mesh.has_holes => ("mesh_caster_vertex", Some("mesh_cut_out")),
        (Features::Mesh(_), Purpose::ShadowMap) => ("mesh_caster_vertex", None),
        (Features::Mesh(_), Purpose::FloorShadows) => ("mesh_caster_vertex", Some("mesh_on_floor")),
        (Features::Mesh(_), _) => ("mesh_vertex", Some("mesh_fragment")),
    };
    let mut recipe = Recipe {
        shader: Shader::Primitives,
        layouts: vec![&layouts.frame, &layouts.table, &layouts.table],
        vertex,
        fragment,
        constants: Vec::new(),
        buffers: vertex_buffers(matches!(features, Features::Mesh(_))),
        primitive: Default::default(),
        color: None,
        writes_depth: Some(!blends),
        samples: 1,
    };
    match features {
        Features::Primitive { has_bones } => {
            recipe.constants.push(("has_bones", has_bones));
            recipe.primitive.cull_mode = Some(Face::Back);
        }
        Features::Mesh(mesh) => {
            recipe.shader = Shader::Meshes;
            recipe.layouts.push(&layouts.material);
            recipe.constants = vec![
                ("has_bones", false),
                ("is_skinned", mesh.is_skinned),
                ("is_blended", blends),
                ("has_color_map", mesh.has_color_map),
                ("has_other_maps", mesh.has_other_maps),
                ("has_holes", mesh.has_holes),
            ];
            recipe.primitive.cull_mode = cull;
        }
    }
    match purpose {
        Purpose::ShadowMap => {}
        Purpose::FloorShadows => {
            // Every surface counts, since the lowest decides how sharp the shadow is.
            let one = wgpu::BlendFactor::One;
            let most = wgpu::BlendComponent { src_factor: one, dst_factor: one, operation: wgpu::BlendOperation::Max };
            recipe.color = Some((COLOR_FORMAT, Some(BlendState { color: most, alpha: most })));
            recipe.writes_depth = None;
            recipe.primitive.cull_mode = None;
        }
        Purpose::Picture { samples, has_shadow_map } => {
            recipe.constants.push(("has_shadow_map", has_shadow_map));
            let blend = if blends { Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING) } else { None };
            recipe.color = Some((COLOR_FORMAT, blend));
            recipe.samples = samples;
        }
    }
    recipe
}

fn vertex_buffers(is_mesh: bool) -> Vec<Option<wgpu::VertexBufferLayout<'static>>> {
    // A primitive's vertex is the start of a mesh's.
    const VERTEX: &[wgpu::VertexAttribute] = &wgpu::vertex_attr_array![
        0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Unorm8x4,
        4 => Uint16x4, 5 => Uint16x4, 6 => Unorm16x4, 7 => Unorm16x4,
    ];
    const INSTANCE: &[wgpu::VertexAttribute] = &wgpu::vertex_attr_array![8 => Uint32x3];
    let (stride, attributes) =
        if is_mesh { (size_of::<MeshVertex>(), VERTEX) } else { (size_of::<Vertex>(), &VERTEX[..2]) };
    let vertices =
        wgpu::VertexBufferLayout { array_stride: stride as u64, step_mode: wgpu::VertexStepMode::Vertex, attributes };
    let instances = wgpu::VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: INSTANCE,
    };
    vec![Some(vertices), Some(instances)]
}

fn build(device: &wgpu::Device, module: &wgpu::ShaderModule, label: &str, recipe: Recipe) -> wgpu::RenderPipeline {
    let groups: Vec<_> = recipe.layouts.into_iter().map(Some).collect();
    let layout = wgpu::PipelineLayoutDescriptor { label: None, bind_group_layouts: &groups, immediate_size: 0 };
    let constants: Vec<(&str, f64)> = recipe.constants.iter().map(|&(name, is_on)| (name, is_on.into())).collect();
    let options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
    let target = |(format, blend)| Some(wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::ALL });
    let targets = Vec::from_iter(recipe.color.map(target));
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(label),
        layout: Some(&device.create_pipeline_layout(&layout)),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(recipe.vertex),
            compilation_options: options.clone(),
            buffers: &recipe.buffers,
        },
        primitive: recipe.primitive,
        depth_stencil: recipe.writes_depth.map(|writes_depth| wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(writes_depth),
            depth_compare: Some(wgpu::CompareFunction::Greater),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count: recipe.samples, ..Default::default() },
        fragment: recipe.fragment.map(|entry_point| wgpu::FragmentState {
            module,
            entry_point: Some(entry_point),
            compilation_options: options,
            targets: &targets,
        }),
        multiview_mask: None,
        cache: None,
    })
}
