//! Whether the colours of a mesh's vertices are meant to be seen.

use super::display_color;
use crate::formats::context::Context;
use crate::rig::{AlphaMode, Material, NoteKind};

/// What programs give every vertex that was never painted: black, trimesh's grey, MeshLab's grey and white.
const UNPAINTED: [[u8; 3]; 4] = [[0; 3], [102; 3], [192; 3], [255; 3]];
/// Some files give colours from 0 to 255. A channel above this shows that.
const BRIGHTEST_UNIT_COLOR: f64 = 2.0;

/// How to read the colours of one mesh.
#[derive(Clone, Copy)]
pub struct VertexColors {
    /// The numbers that stand for white, and for solid.
    full_color: f64,
    full_alpha: f64,
    has_alpha: bool,
}

impl VertexColors {
    /// Judges all the colours of a mesh, in sRGB. Nothing if it was never painted.
    pub fn of(colors: impl Iterator<Item = [f64; 4]> + Clone) -> Option<Self> {
        let full = |channels: std::ops::Range<usize>| {
            let is_in_bytes = |color: [f64; 4]| color[channels.clone()].iter().any(|&own| own > BRIGHTEST_UNIT_COLOR);
            if colors.clone().any(is_in_bytes) { 255.0 } else { 1.0 }
        };
        let mut reading = Self { full_color: full(0..3), full_alpha: full(3..4), has_alpha: true };
        let bytes = colors.map(move |color| reading.bytes(color));
        // An alpha of 0 all over is one that was never set.
        reading.has_alpha = bytes.clone().any(|color| color[3] > 0) && bytes.clone().any(|color| color[3] < u8::MAX);
        let is_unpainted = UNPAINTED.iter().any(|usual| bytes.clone().all(|color| color[..3] == *usual));
        if is_unpainted && !reading.has_alpha { None } else { Some(reading) }
    }

    pub fn bytes(self, [r, g, b, alpha]: [f64; 4]) -> [u8; 4] {
        let alpha = if self.has_alpha { alpha / self.full_alpha } else { 1.0 };
        display_color([r / self.full_color, g / self.full_color, b / self.full_color, alpha])
    }

    /// Makes the material show the colours. Under a texture they are masks for a game's shaders, or a scan's coarser
    /// copy of it, so then this gives nothing.
    pub fn show_in(self, material: &mut Material, context: &mut Context) -> Option<Self> {
        if material.color_map.is_some() {
            context.note(NoteKind::Detail, "Vertex colours are left out where there is a texture.");
            return None;
        }
        material.color.get_or_insert(Material::WHITE);
        if self.has_alpha {
            material.alpha_mode = AlphaMode::Blend;
        }
        Some(self)
    }
}
