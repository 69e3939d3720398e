//! Layers and colours. Colours are sRGB.

use crate::rig::{Rig, Role, Side};

pub const AXIS_COLORS: [[u8; 3]; 3] = [[240, 98, 92], [124, 200, 96], [92, 156, 250]];
pub const SELECTION_COLOR: [u8; 3] = [70, 214, 200];

/// Blue and orange stay apart in each common kind of colour blindness.
pub fn side_color(side: Option<Side>) -> [u8; 3] {
    match side {
        Some(Side::Left) => [84, 164, 240],
        Some(Side::Right) => [245, 158, 66],
        None => [208, 211, 218],
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layer {
    Shapes,
    Bones,
    Ground,
    Axes,
    Labels,
    Trails,
    Collision,
    /// The axes and limits of hinges and slides.
    Joints,
    /// How strongly the selected node pulls on a skin.
    Weights,
    /// The poses just before and after.
    Ghosts,
}

impl Layer {
    pub const ALL: [Self; 10] = [
        Self::Shapes,
        Self::Bones,
        Self::Ground,
        Self::Axes,
        Self::Labels,
        Self::Trails,
        Self::Ghosts,
        Self::Collision,
        Self::Joints,
        Self::Weights,
    ];

    pub fn name(self) -> &'static str {
        ["shapes", "bones", "ground", "axes", "labels", "trails", "collision", "joints", "weights", "ghosts"]
            [self as usize]
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Layers(u16);

impl Layers {
    /// The ground and the rig's shapes. Bones stand in where there are none, or where most meshes are missing.
    pub fn usual(rig: &Rig) -> Self {
        let count = |role: Role| rig.shapes().filter(|shape| shape.role == role).count();
        let (shapes, bones) = (rig.has_shapes(), count(Role::Placeholder) >= count(Role::Visual));
        [(Layer::Ground, true), (Layer::Shapes, shapes), (Layer::Bones, bones)]
            .into_iter()
            .filter(|on| on.1)
            .map(|on| on.0)
            .collect()
    }

    pub fn has(self, layer: Layer) -> bool {
        self.0 & 1 << layer as u16 != 0
    }

    pub fn toggle(&mut self, layer: Layer) {
        self.0 ^= 1 << layer as u16;
    }
}

impl FromIterator<Layer> for Layers {
    fn from_iter<I: IntoIterator<Item = Layer>>(layers: I) -> Self {
        Self(layers.into_iter().fold(0, |bits, layer| bits | 1 << layer as u16))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Background {
    Color([u8; 3]),
    Transparent,
}

impl Default for Background {
    fn default() -> Self {
        Self::Color([38, 41, 48])
    }
}

impl Background {
    /// True if lines and text on it should be light. Transparent pictures mostly end up on white paper.
    pub fn is_dark(self) -> bool {
        matches!(self, Self::Color([r, g, b]) if 2 * u32::from(r) + 7 * u32::from(g) + u32::from(b) < 1150)
    }
}
