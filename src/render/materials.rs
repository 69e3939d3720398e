//! Materials and their textures in GPU memory.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use bytemuck::{Pod, Zeroable};
use glam::Affine2;
use image::RgbaImage;
use wgpu::util::DeviceExt;
use wgpu::{BindingResource, BufferUsages, TextureFormat};

use super::Gpu;
use super::resources::{bind, filled_buffer};
use crate::rig::{AlphaMode, Map, Material, Texture, Wrap};

/// For colours, and for other numbers.
const SRGB: TextureFormat = TextureFormat::Rgba8UnormSrgb;
const LINEAR: TextureFormat = TextureFormat::Rgba8Unorm;

/// Matches `Material` in `material.wgsl`, which describes the fields.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct MaterialUniform {
    uv_transforms: [[[f32; 4]; 2]; 4],
    emission: [f32; 3],
    opacity: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    cutoff: f32,
    blends: u32,
    is_unlit: u32,
    is_one_sided: u32,
    padding: u32,
}

#[derive(Clone)]
pub(super) struct GpuMaterial {
    pub group: wgpu::BindGroup,
    pub has_color_map: bool,
    pub has_other_maps: bool,
    /// Whether the colour map is anywhere less than solid.
    pub has_clear_texels: bool,
}

#[derive(Clone)]
struct GpuTexture {
    view: wgpu::TextureView,
    sampler: wgpu::Sampler,
    has_clear_texels: bool,
}

/// Each is filed under its address, which its weak reference keeps from being used again.
pub(super) struct Materials {
    gpu: Gpu,
    layout: wgpu::BindGroupLayout,
    white: GpuTexture,
    materials: HashMap<usize, (Weak<Material>, GpuMaterial)>,
    textures: HashMap<(usize, TextureFormat), (Weak<Texture>, GpuTexture)>,
}

impl Materials {
    pub fn new(gpu: &Gpu, layout: &wgpu::BindGroupLayout) -> Self {
        let white = upload(gpu, &[RgbaImage::from_pixel(1, 1, [255; 4].into())], LINEAR, Default::default(), true);
        Self { gpu: gpu.clone(), layout: layout.clone(), white, materials: HashMap::new(), textures: HashMap::new() }
    }

    pub fn get(&mut self, material: &Arc<Material>) -> GpuMaterial {
        let address = Arc::as_ptr(material) as usize;
        if let Some((_, known)) = self.materials.get(&address) {
            return known.clone();
        }
        let uploaded = self.upload_material(material);
        self.materials.insert(address, (Arc::downgrade(material), uploaded.clone()));
        uploaded
    }

    fn upload_material(&mut self, material: &Material) -> GpuMaterial {
        let maps = [
            (&material.color_map, SRGB),
            (&material.emission_map, SRGB),
            (&material.metal_rough_map, LINEAR),
            (&material.normal_map, LINEAR),
        ];
        let textures = maps.map(|(map, format)| self.texture(&map.as_ref()?.texture, format));
        let [color, emission, metal_rough, normal] = &textures;
        // Without the map that says where it glows, it would glow all over.
        let lacks_emission_map = material.emission_map.is_some() && emission.is_none();
        let uniform = MaterialUniform {
            uv_transforms: maps.map(|(map, _)| uv_rows(map.as_ref())),
            emission: if lacks_emission_map { [0.0; 3] } else { material.emission },
            opacity: material.opacity,
            metallic: material.metallic.clamp(0.0, 1.0),
            roughness: material.roughness.clamp(0.0, 1.0),
            normal_scale: if normal.is_some() { material.normal_scale } else { 0.0 },
            cutoff: if let AlphaMode::Mask { cutoff } = material.alpha_mode { cutoff } else { 0.0 },
            blends: (material.alpha_mode == AlphaMode::Blend).into(),
            is_unlit: material.is_unlit.into(),
            is_one_sided: material.is_one_sided.into(),
            padding: 0,
        };

        let buffer = filled_buffer(&self.gpu, bytemuck::bytes_of(&uniform), BufferUsages::UNIFORM);
        let mut resources = vec![buffer.as_entire_binding()];
        for texture in &textures {
            let texture = texture.as_ref().unwrap_or(&self.white);
            resources.extend([BindingResource::TextureView(&texture.view), BindingResource::Sampler(&texture.sampler)]);
        }
        GpuMaterial {
            group: bind(&self.gpu, &self.layout, resources),
            has_color_map: color.is_some(),
            has_other_maps: emission.is_some() || metal_rough.is_some() || normal.is_some(),
            has_clear_texels: color.as_ref().is_some_and(|texture| texture.has_clear_texels),
        }
    }

    /// Nothing for one that cannot be decoded.
    fn texture(&mut self, texture: &Arc<Texture>, format: TextureFormat) -> Option<GpuTexture> {
        let levels = texture.levels().as_ref().ok()?;
        let (_, uploaded) = self.textures.entry((Arc::as_ptr(texture) as usize, format)).or_insert_with(|| {
            (Arc::downgrade(texture), upload(&self.gpu, levels, format, texture.wrap, texture.is_pixelated))
        });
        Some(uploaded.clone())
    }

    pub fn end_picture(&mut self) {
        self.materials.retain(|_, (source, _)| source.strong_count() > 0);
        self.textures.retain(|_, (source, _)| source.strong_count() > 0);
    }
}

fn uv_rows(map: Option<&Map>) -> [[f32; 4]; 2] {
    let transform = map.map_or(Affine2::IDENTITY, |map| map.uv_transform);
    [0, 1].map(|row| transform.matrix2.row(row).extend(transform.translation[row]).extend(0.0).into())
}

fn upload(gpu: &Gpu, levels: &[RgbaImage], format: TextureFormat, wrap: [Wrap; 2], is_pixelated: bool) -> GpuTexture {
    let largest = gpu.device.limits().max_texture_dimension_2d;
    let levels = &levels[levels.iter().position(|level| level.width().max(level.height()) <= largest).unwrap_or(0)..];
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: levels[0].width(), height: levels[0].height(), depth_or_array_layers: 1 },
        mip_level_count: levels.len() as u32,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let pixels = levels.iter().map(|level| level.as_raw().as_slice()).collect::<Vec<_>>().concat();
    let texture = gpu.device.create_texture_with_data(&gpu.queue, &descriptor, Default::default(), &pixels);
    let [address_mode_u, address_mode_v] = wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
    });
    let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: if is_pixelated { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear },
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    });
    let has_clear_texels = levels[0].pixels().any(|texel| texel[3] < u8::MAX);
    GpuTexture { view: texture.create_view(&Default::default()), sampler, has_clear_texels }
}
