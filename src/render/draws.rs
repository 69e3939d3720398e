//! Culling: the figures that each pass draws, grouped by their level of detail.

use bytemuck::{Pod, Zeroable};

use super::instances::{Chunk, Instances};
use super::lists::Lists;
use crate::eval::Extents;
use crate::math::Bounds;
use crate::scene::{DetailLevel, Frustum, Quality, RenderObject, RenderScene};

/// Matches `Draw` in `figure.wgsl`, padded to the alignment of a dynamic offset.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct DrawUniform {
    tint: [f32; 4],
    selection: [u32; 2],
    hover: u32,
    opacity: f32,
    nodes: u32,
    lanes: u32,
    first_seen: u32,
    figures: u32,
    swell: f32,
    least_radius: f32,
    scale: f32,
    padding: [[u32; 7]; 7],
}

impl DrawUniform {
    /// Only the first copy of a crowd shows the selection.
    fn of(object: &RenderObject, has_first_copy: bool) -> Self {
        let (selection, hover) = if has_first_copy { (object.selection, object.hover) } else { (None, None) };
        let selected_nodes = selection.map_or(0..0, |node| object.posed.rig().subtree(node));
        let tint = object.tint.unwrap_or_default();
        let [r, g, b] = tint.color.map(|channel| f32::from(channel) / 255.0);
        Self {
            tint: [r, g, b, tint.strength],
            selection: [selected_nodes.start as u32, selected_nodes.end as u32],
            hover: hover.map_or(u32::MAX, |node| node as u32),
            opacity: object.opacity,
            nodes: object.posed.worlds().len() as u32,
            lanes: object.posed.lanes() as u32,
            scale: object.posed.scale() as f32,
            ..Self::zeroed()
        }
    }
}

/// Copies of one object that share a buffer and a level of detail.
pub(super) struct Draw {
    pub object: usize,
    pub chunk: usize,
    pub detail: DetailLevel,
    pub figures: u32,
    pub uniform_offset: u32,
    /// The area of the items that are too small to draw.
    pub left_out: f64,
}

/// What one pass sees, and how finely it draws.
#[derive(Clone, Copy)]
pub(super) struct Culling {
    pub frustum: Frustum,
    pub quality: Quality,
    /// Bones get a radius of at least this many pixels.
    pub least_bone_pixels: f64,
    /// Of a crowd, only every so many copies are taken.
    pub stride: usize,
}

/// For each level of detail, the copies that are drawn at it.
type CopiesByDetail = [Vec<u32>; DetailLevel::FULL.0 + 1];

impl Culling {
    fn sort_copies(&self, object: &RenderObject, chunk: &Chunk) -> CopiesByDetail {
        let posed = object.posed;
        let mut by_detail = CopiesByDetail::default();
        let mut add_if_seen = |copy: usize, bounds: Bounds| {
            if let Some(detail) = self.frustum.detail(bounds, posed.margin(), posed.size()) {
                by_detail[detail.0].push(copy as u32);
            }
        };
        if !object.list.is_figure {
            // Guides may lie anywhere.
            by_detail[DetailLevel::FULL.0].push(0);
        } else if posed.copies() == 1 {
            add_if_seen(0, posed.node_bounds());
        } else {
            for copy in (0..chunk.figures.len()).step_by(self.stride) {
                add_if_seen(copy, Extents::of(&chunk.extents, copy));
            }
        }
        by_detail
    }
}

/// What the shaders read of all the draws of a picture.
#[derive(Default)]
pub(super) struct DrawData {
    pub uniforms: Vec<DrawUniform>,
    pub seen: Vec<u32>,
}

impl DrawData {
    /// The draws of one pass. What the shaders need for them is added to `self`.
    pub fn cull(&mut self, scene: &RenderScene, instances: &Instances, lists: &Lists, culling: Culling) -> Vec<Draw> {
        let least_radius = (culling.least_bone_pixels * culling.frustum.pixel()) as f32;
        let mut draws = Vec::new();
        for (index, object) in scene.objects.iter().enumerate() {
            let list = &lists[&object.list.version()];
            let chunks = &instances.rigs[&object.posed.id()].chunks;
            let chunks = if object.list.is_figure { &chunks[..] } else { &chunks[..1] };
            for (chunk_index, chunk) in chunks.iter().enumerate() {
                // Near figures first, so that they hide the far ones early.
                for (level, copies) in culling.sort_copies(object, chunk).iter().enumerate().rev() {
                    if copies.is_empty() {
                        continue;
                    }
                    let (detail, figures) = (DetailLevel(level), copies.len() as u32);
                    let (left_out, swell) = list.thinning(detail, culling.quality);
                    let uniform_offset = size_of_val(&self.uniforms[..]) as u32;
                    draws.push(Draw { object: index, chunk: chunk_index, detail, figures, uniform_offset, left_out });
                    self.uniforms.push(DrawUniform {
                        first_seen: self.seen.len() as u32,
                        figures,
                        swell,
                        least_radius,
                        ..DrawUniform::of(object, chunk_index == 0)
                    });
                    self.seen.extend(copies);
                }
            }
        }
        draws
    }
}
