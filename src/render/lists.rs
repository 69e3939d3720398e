//! A draw list in GPU memory, and how much of it each level of detail needs.

use std::collections::BTreeSet;
use std::f64::consts::PI;
use std::ops::Range;

use super::Gpu;
use super::materials::{GpuMaterial, Materials};
use super::recent::Recent;
use super::tables::{ENTRY_BYTES, Slot, Table};
use crate::Result;
use crate::rig::{AlphaMode, Primitive};
use crate::scene::{Batch, DetailLevel, DrawItem, MeshModel, Model, Quality, RenderObject, SkinBone, Style};

/// A round primitive has a multiple of this many sides.
const FEWEST_SIDES: u32 = 4;
const ENTRIES_PER_ITEM: usize = size_of::<DrawItem>() / ENTRY_BYTES;
const ENTRIES_PER_BONE: usize = size_of::<SkinBone>() / ENTRY_BYTES;

pub(super) struct GpuBatch {
    pub style: Style,
    pub model: Model,
    /// A primitive has none.
    pub material: Option<GpuMaterial>,
    pub is_skinned: bool,
    /// Whether its material blends, and is solid in some places and see-through in others.
    pub fades: bool,
    /// Largest first.
    pub items: Vec<DrawItem>,
    /// The first item's place in the table.
    start: u32,
    /// For each item: the area of all in the list that is no larger, over the figure's size squared.
    areas_from: Vec<f64>,
    /// For each item, as a share of the figure's size: the largest radius of it and of all after it or, for a mesh,
    /// the largest unit.
    girths_from: Vec<f64>,
}

pub(super) struct GpuList {
    /// The bones of its skins, and then its items.
    pub slot: Slot,
    pub batches: Vec<GpuBatch>,
    pub items: usize,
    /// Those that move anything of it.
    pub nodes: Vec<usize>,
    pub has_morphs: bool,
}

pub(super) struct Lists {
    gpu: Gpu,
    table: Table,
    /// By their versions.
    lists: Recent<u64, GpuList>,
}

impl Lists {
    pub fn new(gpu: &Gpu, layout: &wgpu::BindGroupLayout) -> Self {
        Self { gpu: gpu.clone(), table: Table::new(gpu, layout), lists: Recent::patient() }
    }

    /// Costs little for a list that is there already.
    pub fn upload(&mut self, object: &RenderObject, materials: &mut Materials) -> Result<()> {
        let make = || GpuList::new(&self.gpu, &mut self.table, object, materials);
        self.lists.get_or_try(object.list.version(), make)?;
        Ok(())
    }

    pub fn of(&self, object: &RenderObject) -> &GpuList {
        self.lists.get(&object.list.version()).expect("every list of a picture is uploaded first")
    }

    pub fn end_picture(&mut self) {
        self.lists.end_picture();
    }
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
    fn new(gpu: &Gpu, table: &mut Table, object: &RenderObject, materials: &mut Materials) -> Result<Self> {
        let bones = object.list.bones();
        let items = object.solids();
        let slot = table.allocate(bones.len() * ENTRIES_PER_BONE + items * ENTRIES_PER_ITEM, "shapes and bones")?;

        let mut bytes: Vec<u8> = bytemuck::cast_slice(bones).to_vec();
        let mut nodes: BTreeSet<u32> = bones.iter().map(|bone| bone.node).collect();
        let mut batches = Vec::new();
        for batch in object.list.batches().iter().filter(|batch| !batch.items.is_empty()) {
            let batch = GpuBatch::new(batch, object, slot.start + (bytes.len() / ENTRY_BYTES) as u32, materials);
            for mut item in batch.items.iter().copied() {
                if item.is_skinned() {
                    item.first_bone = slot.start + item.first_bone * ENTRIES_PER_BONE as u32;
                }
                bytes.extend(bytemuck::bytes_of(&item));
                nodes.extend([item.node, item.tip]);
            }
            batches.push(batch);
        }
        slot.write(gpu, &bytes);
        accumulate_areas(&mut batches);

        let has_morphs =
            |batch: &GpuBatch| matches!(&batch.model, Model::Mesh(model) if !model.morph_joints.is_empty());
        let nodes = nodes.into_iter().map(|node| node as usize).collect();
        Ok(Self { slot, items, nodes, has_morphs: batches.iter().any(has_morphs), batches })
    }

    /// The area of the smallest items, which are left out since they cover only a few pixels in all, and how much
    /// the others swell to make up for them.
    pub fn thinning(&self, detail: DetailLevel, quality: Quality) -> (f64, f32) {
        /// Short of the whole, so that the largest item always stays.
        const MOST_LEFT_OUT: f64 = 0.999;
        /// In motion, a small figure also does without its balls and fingers: this many pixels, up to this share.
        const PIXELS_WHEN_FAST: f64 = 14.0;
        const SHARE_WHEN_FAST: f64 = 0.25;
        let largest_of_each = self.batches.iter().filter_map(|batch| batch.areas_from.first().copied());
        let whole = largest_of_each.filter(|area| area.is_finite()).fold(0.0, f64::max);
        let pixel = detail.pixel().powi(2);
        let mut allowed = (2.0 * tolerance(quality) * pixel).min(MOST_LEFT_OUT * whole);
        if quality == Quality::Fast {
            allowed = allowed.max((PIXELS_WHEN_FAST * pixel).min(SHARE_WHEN_FAST * whole));
        }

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
    fn new(batch: &Batch, object: &RenderObject, start: u32, materials: &mut Materials) -> Self {
        let mut measured: Vec<_> = batch.items.iter().map(|&item| measure(item, &batch.model, object)).collect();
        measured.sort_by(|a, b| b.area.total_cmp(&a.area));
        let mut material = None;
        let mut fades = false;
        if let Model::Mesh(model) = &batch.model {
            let uploaded = material.insert(materials.get(&model.material));
            let has_clear_vertices = || model.mesh.vertices().iter().any(|vertex| vertex.color[3] < u8::MAX);
            let blends = model.material.alpha_mode == AlphaMode::Blend;
            fades = blends && batch.style == Style::Solid && (uploaded.has_clear_texels || has_clear_vertices());
        }
        let mut girths_from: Vec<f64> = measured.iter().map(|own| own.girth).collect();
        for index in (1..girths_from.len()).rev() {
            girths_from[index - 1] = girths_from[index - 1].max(girths_from[index]);
        }
        Self {
            style: batch.style,
            model: batch.model.clone(),
            material,
            is_skinned: batch.items.iter().any(DrawItem::is_skinned),
            fades,
            items: measured.iter().map(|own| own.item).collect(),
            start,
            areas_from: measured.iter().map(|own| own.area).collect(),
            girths_from,
        }
    }

    /// How many of its items are larger than the last that was left out.
    pub fn kept(&self, left_out: f64) -> usize {
        self.areas_from.partition_point(|&area| area > left_out || left_out == 0.0)
    }

    /// Whether alpha leaves out some of its solid surface.
    pub fn has_alpha_holes(&self) -> bool {
        let is_masked = |model: &MeshModel| matches!(model.material.alpha_mode, AlphaMode::Mask { .. });
        self.fades || matches!(&self.model, Model::Mesh(model) if is_masked(model))
    }

    /// An item's place in the table.
    pub fn place_of(&self, item: usize) -> u32 {
        self.start + (item * ENTRIES_PER_ITEM) as u32
    }

    /// Splits the first `kept` items of a primitive by the sides that they need. The more `items` a figure has, the
    /// fewer sides each may take.
    pub fn runs_of_sides(
        &self,
        kept: usize,
        detail: DetailLevel,
        quality: Quality,
        items: usize,
    ) -> Vec<(u32, Range<usize>)> {
        let (most_when_fast, most_at_best) = match items {
            0..100 => (16, 48),
            100..1_000 => (8, 24),
            1_000..10_000 => (4, 16),
            _ => (4, 8),
        };
        let most = if quality == Quality::Best { most_at_best } else { most_when_fast };
        // A polygon is narrower than its circle all round, which would thin a whole crowd, so it gets half the room.
        let allowed_gap = tolerance(quality) * detail.pixel() / 2.0;
        let mut runs = Vec::new();
        let mut end = kept;
        for sides in (FEWEST_SIDES..=most).step_by(FEWEST_SIDES as usize) {
            let gap_share = 1.0 - (PI / f64::from(sides)).cos();
            let needs_more = |&girth: &f64| sides < most && girth * gap_share >= allowed_gap;
            let start = self.girths_from[..end].partition_point(needs_more);
            if start < end {
                runs.push((sides, start..end));
            }
            end = start;
            if end == 0 {
                break;
            }
        }
        runs
    }

    /// How far a mesh's surface may move, in its own unit.
    pub fn error(&self, detail: DetailLevel, quality: Quality) -> f64 {
        tolerance(quality) * detail.pixel() / self.girths_from[0]
    }
}
