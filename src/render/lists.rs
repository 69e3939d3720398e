//! A draw list in GPU memory, and how much of it each level of detail needs.

use std::ops::Range;

use bytemuck::Zeroable;
use wgpu::BufferUsages;

use super::Gpu;
use super::resources::{bind, check_storage, filled_buffer};
use crate::Result;
use crate::rig::Primitive;
use crate::scene::{DetailLevel, DrawItem, Model, Quality, RenderObject, Style};

/// By stamp, each with the number of the picture that last used it.
pub(super) type Lists = std::collections::HashMap<u64, (GpuList, u64)>;

pub(super) struct GpuBatch {
    pub style: Style,
    pub model: Model,
    first: u32,
    /// For each item, largest first: the area of all in the list that is no larger, over the figure's size squared.
    areas_from: Vec<f64>,
    /// As a share of the figure's size: the largest radius or, for a mesh, its unit.
    girth: f64,
}

pub(super) struct GpuList {
    pub group: wgpu::BindGroup,
    pub batches: Vec<GpuBatch>,
    pub items: usize,
}

impl GpuList {
    pub fn new(gpu: &Gpu, layout: &wgpu::BindGroupLayout, part: &RenderObject) -> Result<Self> {
        let (list, size) = (part.list, part.scene.stats().size);
        let (mut items, mut batches) = (Vec::<DrawItem>::new(), Vec::new());
        for batch in list.batches() {
            // Only an item of primitives is ever left out, since a mesh's size is not known here.
            let is_mesh = matches!(batch.model, Model::Mesh(..));
            let measure = |item: &DrawItem| {
                let [girth, length] = item.girth_and_length(part.scene, list.bones()).map(|metres| metres / size);
                let is_ring = matches!(batch.model, Model::Primitive(Primitive::Torus));
                (
                    if is_mesh { f64::INFINITY } else { 2.0 * girth * length },
                    if is_ring { length / 4.0 } else { girth },
                    *item,
                )
            };
            let mut measured: Vec<(f64, f64, DrawItem)> = batch.items.iter().map(measure).collect();
            measured.sort_by(|a, b| b.0.total_cmp(&a.0));
            batches.push(GpuBatch {
                style: batch.style,
                model: batch.model.clone(),
                first: items.len() as u32,
                areas_from: measured.iter().map(|item| item.0).collect(),
                girth: measured.iter().map(|item| item.1).fold(0.0, f64::max),
            });
            items.extend(measured.iter().map(|item| item.2));
        }
        let mut areas: Vec<&mut f64> = batches.iter_mut().flat_map(|batch| batch.areas_from.iter_mut().rev()).collect();
        areas.sort_by(|a, b| a.total_cmp(b));
        areas.into_iter().fold(0.0, |sum, area| {
            *area += sum;
            *area
        });

        let count = items.len();
        // A binding may not be empty.
        items.push(DrawItem::zeroed());
        let bones = [list.bones(), &[Zeroable::zeroed()]].concat();
        check_storage(gpu, size_of_val(&items[..]), "shapes and bones")?;
        check_storage(gpu, size_of_val(&bones[..]), "skins")?;
        let items = filled_buffer(gpu, bytemuck::cast_slice(&items), BufferUsages::STORAGE);
        let bones = filled_buffer(gpu, bytemuck::cast_slice(&bones), BufferUsages::STORAGE);
        Ok(Self {
            group: bind(gpu, layout, [items.as_entire_binding(), bones.as_entire_binding()]),
            batches,
            items: count,
        })
    }
}

/// How far a surface may be from where it should be, in pixels.
fn tolerance(quality: Quality) -> f64 {
    if quality == Quality::Best { 0.25 } else { 1.0 }
}

impl GpuBatch {
    /// Those that are at least as large as the last that was left out.
    pub fn items(&self, left_out: f64) -> Range<u32> {
        self.first..self.first + self.areas_from.partition_point(|&area| area > left_out || left_out == 0.0) as u32
    }

    /// The sides of a primitive. The more solids a figure has, the smaller each is, and the fewer it needs.
    pub fn sides(&self, detail: DetailLevel, quality: Quality, items: usize) -> u32 {
        let most = match items {
            0..100 => [16, 48],
            100..1_000 => [8, 24],
            1_000..10_000 => [4, 16],
            _ => [4, 8],
        }[quality as usize];
        let gap = |sides: u32| self.girth * (1.0 - (std::f64::consts::PI / f64::from(sides)).cos());
        // A polygon is narrower than its circle all round, which would thin a whole crowd, so it gets half the room.
        (4..most).step_by(4).find(|&sides| gap(sides) < 0.5 * tolerance(quality) * detail.pixel()).unwrap_or(most)
    }

    /// How far a mesh's surface may move, in its own unit.
    pub fn error(&self, detail: DetailLevel, quality: Quality) -> f64 {
        tolerance(quality) * detail.pixel() / self.girth
    }
}

impl GpuList {
    /// The area of the smallest items, which are left out since they cover about a pixel in all, and how much the
    /// others swell to make up for them. The largest always stays.
    pub fn thinning(&self, detail: DetailLevel, quality: Quality) -> (f64, f32) {
        let whole = self
            .batches
            .iter()
            .filter_map(|batch| batch.areas_from.first().copied().filter(|area| area.is_finite()))
            .fold(0.0, f64::max);
        let most = (2.0 * tolerance(quality) * detail.pixel().powi(2)).min(0.999 * whole);
        let last_dropped =
            |batch: &GpuBatch| batch.areas_from.get(batch.areas_from.partition_point(|&area| area > most)).copied();
        let left_out = self.batches.iter().filter_map(last_dropped).fold(0.0, f64::max);
        (left_out, if left_out > 0.0 { (whole / (whole - left_out)).sqrt() as f32 } else { 1.0 })
    }
}
