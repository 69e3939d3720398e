//! The part of a picture that figures can reach. A software driver pays for every pixel that it multisamples.

use glam::{DMat4, DVec2, DVec3, dvec2};

use super::lists::Lists;
use super::target::Rect;
use crate::scene::RenderScene;

/// Sides are multiples of this, so that a texture serves for many frames of a film.
const SIDE_STEP: u32 = 32;
/// For thickened bones and rounding.
const SPARE_PIXELS: f64 = 4.0;
/// A mesh's box is judged by a few of its vertices. This is the room for the others, as a share of the figure's size.
const ROOM_AROUND_MESHES: f64 = 0.06;

/// A box in the canonical square that grows to hold balls.
struct Cover {
    clip_from_world: DMat4,
    /// The most that x, y and w change in a metre.
    slopes: DVec3,
    min: DVec2,
    max: DVec2,
}

impl Cover {
    fn new(clip_from_world: DMat4) -> Self {
        let slopes = DVec3::from([0, 1, 3].map(|row| clip_from_world.row(row).truncate().length()));
        Self { clip_from_world, slopes, min: DVec2::INFINITY, max: DVec2::NEG_INFINITY }
    }

    fn add_everything(&mut self) {
        self.min = DVec2::NEG_ONE;
        self.max = DVec2::ONE;
    }

    fn add_ball(&mut self, centre: DVec3, radius: f64) {
        let clip = self.clip_from_world * centre.extend(1.0);
        let (middle, reach) = (dvec2(clip.x, clip.y), self.slopes * radius);
        if !clip.is_finite() || clip.w <= reach.z {
            self.add_everything();
            return;
        }
        for w in [clip.w - reach.z, clip.w + reach.z] {
            self.min = self.min.min((middle - reach.truncate()) / w);
            self.max = self.max.max((middle + reach.truncate()) / w);
        }
    }

    fn pixels(&self, picture_size: [u32; 2]) -> Rect {
        // Rows count down from the top.
        let (first, last) = (dvec2(self.min.x, -self.max.y), dvec2(self.max.x, -self.min.y));
        let mut rect = Rect::whole(picture_size);
        for (axis, side) in picture_size.into_iter().enumerate() {
            let pixel = |canonical: f64| (canonical + 1.0) / 2.0 * f64::from(side);
            let start = (pixel(first[axis]) - SPARE_PIXELS).clamp(0.0, side.into()) as u32;
            let end = (pixel(last[axis]) + SPARE_PIXELS).clamp(0.0, side.into()) as u32;
            rect.size[axis] = end.saturating_sub(start).max(1).next_multiple_of(SIDE_STEP).min(side);
            rect.corner[axis] = start.min(side - rect.size[axis]);
        }
        rect
    }
}

/// A rectangle that holds all the objects, in a picture of `size` pixels.
pub(super) fn covered_rect(scene: &RenderScene, lists: &Lists, clip_from_world: DMat4, size: [u32; 2]) -> Rect {
    let mut cover = Cover::new(clip_from_world);
    for object in &scene.objects {
        let (posed, list) = (object.posed, lists.of(object));
        if list.nodes.is_empty() {
            continue;
        }
        // Guides may lie anywhere, and a morph target's weight has no bound.
        if !object.list.is_figure || posed.copies() > 1 || list.has_morphs {
            return Rect::whole(size);
        }
        for &node in &list.nodes {
            cover.add_ball(posed.worlds()[node].translation, posed.margin());
        }
        // The margin holds for the clip's usual poses, and the box for this one.
        if posed.rig().has_shapes() || object.list.has_solid_shapes() {
            for corner in posed.bounds().corners() {
                cover.add_ball(corner, ROOM_AROUND_MESHES * posed.size());
            }
        }
    }
    cover.pixels(size)
}
