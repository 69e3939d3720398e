//! A draw list in GPU memory, and how much of it each level of detail needs.

use std::collections::HashMap;
use std::f64::consts::PI;
use std::ops::Range;

use bytemuck::Zeroable;
use wgpu::BufferUsages;

use super::Gpu;
use super::resources::{bind, check_storage, filled_buffer};
use crate::Result;
use crate::rig::Primitive;
use crate::scene::{DetailLevel, DrawItem, Model, Quality, RenderObject, Style};

/// A round primitive has a multiple of this many sides.
const FEWEST_SIDES: u32 = 4;

/// By their versions.
pub(super) type Lists = HashMap<u64, GpuList>;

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
    /// The number of the picture that last drew it.
    pub last_used: u64,
}

/// An item with its size, in shares of the figure's.
struct MeasuredItem {
    item: DrawItem,
    area: f64,
    girth: f64,
}

fn measure(item: DrawItem, model: &Model, object: &RenderObject) -> MeasuredItem {
    let [girth, length] = item.girth_and_length(object.posed, object.list.bones());
    let area = 2.0 * girth * length;
    match model {
        // A mesh is never left out, since its size is not known here.
        Model::Mesh(..) => MeasuredItem { item, area: f64::INFINITY, girth },
        // A ring's sides go round the whole of it, and not only round its tube.
        Model::Primitive(Primitive::Torus) => MeasuredItem { item, area, girth: length / 4.0 },
        Model::Primitive(_) => MeasuredItem { item, area, girth },
    }
}

/// Adds to each area all the smaller ones, of any batch.
fn accumulate_areas(batches: &mut [GpuBatch]) {
    let mut areas: Vec<&mut f64> = batches.iter_mut().flat_map(|batch| batch.areas_from.iter_mut().rev()).collect();
    areas.sort_by(|a, b| a.total_cmp(b));
    let mut sum = 0.0;
    for area in areas {
        sum += *area;
        *area = sum;
    }
}

impl GpuList {
    pub fn new(gpu: &Gpu, layout: &wgpu::BindGroupLayout, object: &RenderObject) -> Result<Self> {
        let mut items: Vec<DrawItem> = Vec::new();
        let mut batches = Vec::new();
        for batch in object.list.batches() {
            let mut measured: Vec<_> = batch.items.iter().map(|&item| measure(item, &batch.model, object)).collect();
            measured.sort_by(|a, b| b.area.total_cmp(&a.area));
            batches.push(GpuBatch {
                style: batch.style,
                model: batch.model.clone(),
                first: items.len() as u32,
                areas_from: measured.iter().map(|own| own.area).collect(),
                girth: measured.iter().map(|own| own.girth).fold(0.0, f64::max),
            });
            items.extend(measured.iter().map(|own| own.item));
        }
        accumulate_areas(&mut batches);

        let count = items.len();
        // A binding may not be empty.
        items.push(DrawItem::zeroed());
        let bones = [object.list.bones(), &[Zeroable::zeroed()]].concat();
        check_storage(gpu, size_of_val(&items[..]), "shapes and bones")?;
        check_storage(gpu, size_of_val(&bones[..]), "skins")?;
        let items = filled_buffer(gpu, bytemuck::cast_slice(&items), BufferUsages::STORAGE);
        let bones = filled_buffer(gpu, bytemuck::cast_slice(&bones), BufferUsages::STORAGE);
        let group = bind(gpu, layout, [items.as_entire_binding(), bones.as_entire_binding()]);
        Ok(Self { group, batches, items: count, last_used: 0 })
    }

    /// The area of the smallest items, which are left out since they cover about a pixel in all, and how much the
    /// others swell to make up for them.
    pub fn thinning(&self, detail: DetailLevel, quality: Quality) -> (f64, f32) {
        /// Short of the whole, so that the largest item always stays.
        const MOST_LEFT_OUT: f64 = 0.999;
        let largest_of_each = self.batches.iter().filter_map(|batch| batch.areas_from.first().copied());
        let whole = largest_of_each.filter(|area| area.is_finite()).fold(0.0, f64::max);
        let allowed = (2.0 * tolerance(quality) * detail.pixel().powi(2)).min(MOST_LEFT_OUT * whole);

        let mut left_out: f64 = 0.0;
        for batch in &self.batches {
            let kept = batch.areas_from.partition_point(|&area| area > allowed);
            if let Some(&area) = batch.areas_from.get(kept) {
                left_out = left_out.max(area);
            }
        }
        let swell = if left_out > 0.0 { (whole / (whole - left_out)).sqrt() } else { 1.0 };
        (left_out, swell as f32)
    }
}

/// How far a surface may be from where it should be, in pixels.
fn tolerance(quality: Quality) -> f64 {
    match quality {
        Quality::Best => 0.25,
        Quality::Fast => 1.0,
    }
}

impl GpuBatch {
    /// Those that are larger than the last that was left out.
    pub fn items(&self, left_out: f64) -> Range<u32> {
        let kept = self.areas_from.partition_point(|&area| area > left_out || left_out == 0.0);
        self.first..self.first + kept as u32
    }

    /// The sides of a primitive. The more solids a figure has, the smaller each is, and the fewer it needs.
    pub fn sides(&self, detail: DetailLevel, quality: Quality, items: usize) -> u32 {
        let (most_when_fast, most_at_best) = match items {
            0..100 => (16, 48),
            100..1_000 => (8, 24),
            1_000..10_000 => (4, 16),
            _ => (4, 8),
        };
        let most = if quality == Quality::Best { most_at_best } else { most_when_fast };
        // A polygon is narrower than its circle all round, which would thin a whole crowd, so it gets half the room.
        let allowed_gap = tolerance(quality) * detail.pixel() / 2.0;
        let gap = |sides: u32| self.girth * (1.0 - (PI / f64::from(sides)).cos());
        (FEWEST_SIDES..most).step_by(FEWEST_SIDES as usize).find(|&sides| gap(sides) < allowed_gap).unwrap_or(most)
    }

    /// How far a mesh's surface may move, in its own unit.
    pub fn error(&self, detail: DetailLevel, quality: Quality) -> f64 {
        tolerance(quality) * detail.pixel() / self.girth
    }
}
