//! Culling: the figures that each pass draws, grouped by their level of detail.

use bytemuck::{Pod, Zeroable};

use super::instances::Instances;
use super::lists::Lists;
use crate::eval::Extents;
use crate::math::Bounds;
use crate::scene::{DetailLevel, Frustum, Quality, RenderObject, RenderScene};

/// Matches `Draw` in `figure.wgsl`, padded to the alignment of a dynamic offset.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct DrawUniform {
    placing: [f32; 4],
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
    padding: [[u32; 23]; 2],
}

/// Figures of one part that share a buffer and a level of detail.
pub(super) struct Draw {
    pub part: usize,
    pub chunk: usize,
    pub detail: DetailLevel,
    pub figures: u32,
    pub uniform_offset: u32,
    /// The area of the items that are too small to draw.
    pub left_out: f64,
}

/// What the shaders read of all the draws of a picture.
#[derive(Default)]
pub(super) struct DrawData {
    pub uniforms: Vec<DrawUniform>,
    pub seen: Vec<u32>,
}

impl DrawData {
    /// Of a crowd, only every `stride`th figure is taken. Bones get a radius of at least `least_pixels`.
    pub fn cull(
        &mut self,
        shot: &RenderScene,
        instances: &Instances,
        lists: &Lists,
        (frustum, quality, least_pixels): (Frustum, Quality, f64),
        stride: usize,
    ) -> Vec<Draw> {
        let mut draws = Vec::new();
        for (index, part) in shot.parts.iter().enumerate() {
            let (scene, placing) = (part.scene, part.placing);
            let detail = |bounds: Bounds| {
                frustum.detail(
                    placing.bounds(bounds),
                    placing.scale * scene.margin(),
                    placing.scale * scene.stats().size,
                )
            };
            let chunks = &instances.scenes[&scene.id()].chunks;
            for (chunk, own) in chunks.iter().enumerate().take(if part.list.every_figure { usize::MAX } else { 1 }) {
                let mut by_detail: [Vec<u32>; DetailLevel::FULL.0 + 1] = Default::default();
                let mut add = |figure: usize, detail: Option<DetailLevel>| {
                    detail.into_iter().for_each(|detail| by_detail[detail.0].push(figure as u32));
                };
                match (part.list.every_figure, scene.animation().figures) {
                    // Guides may lie anywhere.
                    (false, _) => add(0, Some(DetailLevel::FULL)),
                    (true, 1) => add(0, detail(scene.extent())),
                    _ => (0..own.figures.len())
                        .step_by(stride)
                        .for_each(|figure| add(figure, detail(Extents::of(&own.extents, figure)))),
                }
                // Near figures first, so that they hide the far ones early.
                for (detail, seen) in by_detail.iter().enumerate().rev().filter(|(_, seen)| !seen.is_empty()) {
                    let (figures, uniform_offset) = (seen.len() as u32, size_of_val(&self.uniforms[..]) as u32);
                    let (left_out, swell) = lists[&part.list.version()].0.thinning(DetailLevel(detail), quality);
                    draws.push(Draw {
                        part: index,
                        chunk,
                        detail: DetailLevel(detail),
                        figures,
                        uniform_offset,
                        left_out,
                    });
                    let least_radius = (least_pixels * frustum.pixel() / placing.scale) as f32;
                    self.uniforms.push(DrawUniform {
                        first_seen: self.seen.len() as u32,
                        figures,
                        swell,
                        least_radius,
                        ..uniform(part, chunk == 0)
                    });
                    self.seen.extend(seen);
                }
            }
        }
        draws
    }
}

fn uniform(part: &RenderObject, has_first_figure: bool) -> DrawUniform {
    let selection = part.selection.filter(|_| has_first_figure).map_or(0..0, |node| part.scene.rig().subtree(node));
    let [r, g, b] = part.tint.0.map(|channel| f32::from(channel) / 255.0);
    DrawUniform {
        placing: part.placing.offset.extend(part.placing.scale).as_vec4().into(),
        tint: [r, g, b, part.tint.1],
        selection: [selection.start as u32, selection.end as u32],
        hover: part.hover.filter(|_| has_first_figure).map_or(u32::MAX, |node| node as u32),
        opacity: part.opacity,
        nodes: part.scene.worlds().len() as u32,
        lanes: part.scene.lanes() as u32,
        ..Zeroable::zeroed()
    }
}
