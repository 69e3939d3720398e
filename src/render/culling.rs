//! Which copies of a figure a pass draws, and how finely.

use super::matrices::Chunk;
use crate::eval::Extents;
use crate::math::Bounds;
use crate::scene::{DetailLevel, Frustum, Quality, RenderObject};

/// What one pass sees, and how finely it draws.
#[derive(Clone, Copy)]
pub(super) struct Culling {
    pub frustum: Frustum,
    pub quality: Quality,
    /// True if figures that are out of view are left out, and small ones get simpler meshes.
    pub is_thrifty: bool,
    /// Of a crowd, only every so many copies are taken.
    pub stride: usize,
    /// True for the key light, which sees only the solids.
    pub is_for_shadows: bool,
}

/// For each level of detail, the copies that are drawn at it.
type CopiesByDetail = [Vec<usize>; DetailLevel::FULL.0 + 1];

impl Culling {
    /// The copies are counted from the chunk's first.
    pub fn sort_copies(&self, object: &RenderObject, chunk: &Chunk) -> CopiesByDetail {
        let posed = object.posed;
        let mut by_detail = CopiesByDetail::default();
        let mut add_if_seen = |copy: usize, bounds: Bounds| {
            let detail = match self.frustum.detail(bounds, posed.margin(), posed.size()) {
                // Shadows are blurred, so their casters need little detail.
                Some(detail) if self.is_for_shadows && self.is_thrifty => detail.min(DetailLevel::FINEST_SIMPLIFIED),
                Some(detail) => detail,
                None if self.is_thrifty => return,
                None => DetailLevel::FULL,
            };
            by_detail[detail.0].push(copy);
        };
        if !object.list.is_figure {
            // Guides may lie anywhere, and are only for the first copy.
            if chunk.figures.start == 0 {
                by_detail[DetailLevel::FULL.0].push(0);
            }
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
