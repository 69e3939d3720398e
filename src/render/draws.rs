//! The draw calls of a pass. All that shares a model and a level of detail is one call, whatever figures it is on.

use std::collections::HashMap;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::DVec3;

use super::culling::Culling;
use super::lists::{GpuBatch, GpuList, Lists};
use super::matrices::{Chunk, Matrices};
use super::models::{Geometry, Models};
use super::pipelines::{Features, MeshFeatures};
use super::simplify::Care;
use super::tables::ENTRY_BYTES;
use crate::Result;
use crate::rig::{AlphaMode, Primitive};
use crate::scene::{DetailLevel, Model, RenderObject, RenderScene, Style};

/// Each sorted piece of glass is a call of its own. Past this many, the rest are drawn unsorted.
const MOST_SORTED_GLASS: usize = 300;

/// How one figure is drawn. `figure_of` in `figure.wgsl` reads it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Look {
    tint: [u8; 4],
    opacity: f32,
    swell: f32,
    scale: f32,
    selection: [u32; 2],
    hover: u32,
    lanes: u32,
}

impl Look {
    fn plain(object: &RenderObject, swell: f32) -> Self {
        let tint = object.tint.unwrap_or_default();
        let [r, g, b] = tint.color;
        Self {
            tint: [r, g, b, (255.0 * tint.strength).round() as u8],
            opacity: if object.is_see_through() { object.opacity } else { 1.0 },
            swell,
            scale: object.posed.scale() as f32,
            selection: [0, 0],
            hover: u32::MAX,
            lanes: object.posed.lanes() as u32,
        }
    }

    fn with_selection(self, object: &RenderObject) -> Self {
        let nodes = object.selection.map_or(0..0, |node| object.posed.rig().subtree(node));
        let hover = object.hover.map_or(u32::MAX, |node| node as u32);
        Self { selection: [nodes.start as u32, nodes.end as u32], hover, ..self }
    }
}

/// One item on one figure, as places in the three tables.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Instance {
    item: u32,
    matrices: u32,
    look: u32,
}

/// All that the instances of a call share.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct CallState {
    pub style: Style,
    pub features: Features,
    /// True for glass whose far side shows through its near side.
    pub has_far_side: bool,
    pub geometry: Geometry,
    pub matrices: wgpu::BindGroup,
    pub items: wgpu::BindGroup,
    pub material: Option<wgpu::BindGroup>,
}

pub(super) struct Call {
    pub state: CallState,
    pub instances: Vec<Instance>,
}

/// What is uploaded, and so can be drawn.
pub(super) struct Uploads<'a> {
    pub matrices: &'a Matrices,
    pub lists: &'a Lists,
    pub models: &'a mut Models,
}

#[derive(Default)]
pub(super) struct Draws {
    /// In the order of drawing.
    pub calls: Vec<Call>,
    /// Those in view. Ghosts and guides do not count.
    pub figures: usize,
}

impl Draws {
    /// The looks that the instances name are added to `looks`.
    pub fn new(scene: &RenderScene, culling: Culling, uploads: &mut Uploads, looks: &mut Vec<Look>) -> Result<Self> {
        let mut builder = Builder {
            culling,
            ahead: scene.camera.basis()[2],
            looks,
            draws: Self::default(),
            call_indices: HashMap::new(),
            glass: Vec::new(),
        };
        for object in &scene.objects {
            for chunk in uploads.matrices.chunks(object.posed) {
                // Near figures first, so that they hide the far ones early.
                for (level, copies) in culling.sort_copies(object, chunk).iter().enumerate().rev() {
                    if !copies.is_empty() {
                        let copies = Copies { object, list: uploads.lists.of(object), chunk, copies };
                        builder.add(&copies, DetailLevel(level), uploads.models)?;
                    }
                }
            }
        }
        Ok(builder.finish())
    }
}

/// Some copies of one object.
struct Copies<'a> {
    object: &'a RenderObject<'a>,
    list: &'a GpuList,
    chunk: &'a Chunk,
    copies: &'a [usize],
}

struct Builder<'a> {
    culling: Culling,
    /// The direction in which the camera looks.
    ahead: DVec3,
    looks: &'a mut Vec<Look>,
    draws: Draws,
    call_indices: HashMap<CallState, usize>,
    /// With how far ahead each begins.
    glass: Vec<(f64, Call)>,
}

impl Builder<'_> {
    fn add(&mut self, copies: &Copies, detail: DetailLevel, models: &mut Models) -> Result<()> {
        let Copies { object, list, .. } = *copies;
        let (left_out, swell) = list.thinning(detail, self.culling.quality);
        let figures = self.figures(copies, swell);
        if object.figure.is_some() {
            self.draws.figures += figures.len();
        }
        for batch in &list.batches {
            for style in self.styles(object, batch) {
                for (geometry, items) in self.geometries(copies, batch, batch.kept(left_out), detail, models)? {
                    let state = self.state(copies, batch, style, geometry);
                    self.add_items(object, batch, items, state, &figures);
                }
            }
        }
        Ok(())
    }

    fn add_items(
        &mut self,
        object: &RenderObject,
        batch: &GpuBatch,
        items: Range<usize>,
        state: CallState,
        figures: &[Instance],
    ) {
        if items.is_empty() || state.geometry.triangles() == 0 {
            return;
        }
        let is_own_glass = state.style == Style::Glass && !object.is_see_through() && object.posed.copies() == 1;
        if is_own_glass && self.glass.len() + items.len() <= MOST_SORTED_GLASS {
            for index in items {
                // By its near side, so that a case is drawn after what is in it.
                let bounds = batch.items[index].rough_bounds(&batch.model, object.posed, object.list.bones());
                let distance = bounds.centre().dot(self.ahead) - bounds.size().dot(self.ahead.abs()) / 2.0;
                let instances = vec![Instance { item: batch.place_of(index), ..figures[0] }];
                self.glass.push((distance, Call { state: state.clone(), instances }));
            }
            return;
        }
        let instances = self.instances_of(state);
        instances.reserve(figures.len() * items.len());
        for &figure in figures {
            instances.extend(items.clone().map(|index| Instance { item: batch.place_of(index), ..figure }));
        }
    }

    /// An instance for each copy, with no item yet.
    fn figures(&mut self, &Copies { object, chunk, copies, .. }: &Copies, swell: f32) -> Vec<Instance> {
        let plain = Look::plain(object, swell);
        let look = self.add_look(plain);
        let on_copy = |&copy: &usize| Instance { item: 0, matrices: chunk.start_of(object.posed, copy), look };
        let mut figures: Vec<Instance> = copies.iter().map(on_copy).collect();
        // Only the first copy of a crowd shows the selection.
        if chunk.figures.start + copies[0] == 0 && (object.selection.is_some() || object.hover.is_some()) {
            figures[0].look = self.add_look(plain.with_selection(object));
        }
        figures
    }

    fn add_look(&mut self, look: Look) -> u32 {
        let place = size_of_val(&self.looks[..]) / ENTRY_BYTES;
        self.looks.push(look);
        place as u32
    }

    /// The styles in which this pass draws a batch.
    fn styles(&self, object: &RenderObject, batch: &GpuBatch) -> Vec<Style> {
        let is_solid = batch.style == Style::Solid;
        if self.culling.is_for_shadows {
            let may_cast = is_solid || (batch.style == Style::Glass && object.list.is_figure);
            return if may_cast && !object.is_see_through() { vec![Style::Solid] } else { Vec::new() };
        }
        // A see-through figure draws its solids as glass, and nothing else.
        if object.is_see_through() {
            return if is_solid { vec![Style::Glass] } else { Vec::new() };
        }
        if batch.fades { vec![Style::Solid, Style::Glass] } else { vec![batch.style] }
    }

    /// What the first `kept` items of a batch are made of. A thin solid needs fewer sides than a thick one.
    fn geometries(
        &self,
        copies: &Copies,
        batch: &GpuBatch,
        kept: usize,
        detail: DetailLevel,
        models: &mut Models,
    ) -> Result<Vec<(Geometry, Range<usize>)>> {
        let quality = self.culling.quality;
        let model = match &batch.model {
            Model::Primitive(primitive) => {
                let runs = batch.runs_of_sides(kept, detail, quality, copies.list.items).into_iter();
                return Ok(runs.map(|(sides, items)| (models.primitive(*primitive, sides), items)).collect());
            }
            Model::Mesh(model) => model,
        };
        let care = match (self.culling.is_for_shadows, model.material.maps().next().is_some()) {
            (true, _) if !batch.has_alpha_holes() => Care::Outline,
            (_, true) => Care::Texture,
            (_, false) => Care::Shading,
        };
        let is_simplified = self.culling.is_thrifty && detail <= DetailLevel::FINEST_SIMPLIFIED;
        let error = if is_simplified { batch.error(detail, quality) } else { 0.0 };
        Ok(vec![(models.mesh(model, copies.object.posed, error, care)?, 0..kept)])
    }

    fn state(&self, copies: &Copies, batch: &GpuBatch, style: Style, geometry: Geometry) -> CallState {
        let mut state = CallState {
            style,
            features: Features::Primitive {
                has_bones: matches!(batch.model, Model::Primitive(Primitive::Bone | Primitive::Stick)),
            },
            has_far_side: false,
            geometry,
            matrices: copies.chunk.slot.page.group.clone(),
            items: copies.list.slot.page.group.clone(),
            material: None,
        };
        if let (Model::Mesh(model), Some(uploaded)) = (&batch.model, &batch.material) {
            let mut features = MeshFeatures {
                is_skinned: batch.is_skinned,
                has_color_map: uploaded.has_color_map,
                has_other_maps: uploaded.has_other_maps,
                has_holes: batch.has_alpha_holes() || model.material.is_one_sided,
            };
            if self.culling.is_for_shadows {
                features.has_holes = batch.has_alpha_holes();
                features.has_color_map &= features.has_holes;
                features.has_other_maps = false;
            }
            let blends = style == Style::Glass && model.material.alpha_mode == AlphaMode::Blend;
            state.features = Features::Mesh(features);
            state.has_far_side = blends && !model.material.is_one_sided;
            state.material = Some(uploaded.group.clone());
        }
        state
    }

    fn instances_of(&mut self, state: CallState) -> &mut Vec<Instance> {
        let calls = &mut self.draws.calls;
        let index = *self.call_indices.entry(state).or_insert_with_key(|state| {
            calls.push(Call { state: state.clone(), instances: Vec::new() });
            calls.len() - 1
        });
        &mut calls[index].instances
    }

    fn finish(mut self) -> Draws {
        self.glass.sort_by(|a, b| b.0.total_cmp(&a.0));
        self.draws.calls.extend(self.glass.into_iter().map(|(_, call)| call));
        self.draws.calls.sort_by_key(|call| call.state.style);
        self.draws
    }
}
