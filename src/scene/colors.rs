//! The colours of the picture, all in sRGB.

use serde::{Deserialize, Serialize};

use crate::rig::Side;

/// For x, y and z.
pub const AXIS_COLORS: [[u8; 3]; 3] = [[240, 98, 92], [124, 200, 96], [92, 156, 250]];
pub const SELECTION_COLOR: [u8; 3] = [70, 214, 200];

/// These tell figures apart, and each shows on a dark and on a light ground.
pub(super) const FIGURE_COLORS: [[u8; 3]; 8] = [
    [84, 164, 240],
    [245, 158, 66],
    [205, 110, 190],
    [70, 200, 150],
    [225, 205, 70],
    [230, 85, 80],
    [150, 130, 250],
    [160, 160, 160],
];

/// Blue and orange stay apart in each common kind of colour blindness.
pub fn side_color(side: Option<Side>) -> [u8; 3] {
    match side {
        Some(Side::Left) => [84, 164, 240],
        Some(Side::Right) => [245, 158, 66],
        None => [208, 211, 218],
    }
}

/// A colour that is mixed into a figure's own colours.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Tint {
    /// In sRGB.
    pub color: [u8; 3],
    /// From 0, which changes nothing, to 1, which replaces the figure's colours.
    pub strength: f32,
}

impl Tint {
    /// Replaces the figure's colours.
    pub fn solid(color: [u8; 3]) -> Self {
        Self { color, strength: 1.0 }
    }

    /// One tint that does what `under` and then this one would.
    pub(crate) fn over(self, under: Option<Self>) -> Self {
        let Some(under) = under else { return self };
        let under_share = under.strength * (1.0 - self.strength);
        let strength = self.strength + under_share;
        if strength <= 0.0 {
            return self;
        }
        let mix = |channel: usize| {
            f32::from(self.color[channel]) * self.strength + f32::from(under.color[channel]) * under_share
        };
        Self { color: [0, 1, 2].map(|channel| (mix(channel) / strength).round() as u8), strength }
    }
}

/// What is behind the figures.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Background {
    /// In sRGB.
    Color([u8; 3]),
    /// Only the figures, their shadows and the grid have any alpha.
    Transparent,
}

impl Default for Background {
    fn default() -> Self {
        Self::Color([38, 41, 48])
    }
}

impl Background {
    /// Plain white, as of paper.
    pub const WHITE: Self = Self::Color([255; 3]);

    /// True if lines and text on it should be light. Transparent pictures mostly end up on white paper.
    pub fn is_dark(self) -> bool {
        /// Out of 255.
        const LIGHTEST_DARK_LUMA: f32 = 115.0;
        let Self::Color(color) = self else { return false };
        let [r, g, b] = color.map(f32::from);
        0.2 * r + 0.7 * g + 0.1 * b < LIGHTEST_DARK_LUMA
    }
}
