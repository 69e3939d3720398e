//! The three coordinate axes.

use glam::DVec3;

/// A coordinate axis, in whichever frame is being spoken of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Axis {
    /// Along (1, 0, 0).
    X,
    /// Along (0, 1, 0).
    Y,
    /// Along (0, 0, 1).
    Z,
}

impl Axis {
    /// In the order of a vector's components.
    pub const ALL: [Self; 3] = [Self::X, Self::Y, Self::Z];

    /// Its component's place in a vector, from 0.
    pub fn index(self) -> usize {
        self as usize
    }

    /// The unit vector along it.
    pub fn vector(self) -> DVec3 {
        DVec3::AXES[self.index()]
    }

    /// `x`, `y` or `z`.
    pub fn name(self) -> &'static str {
        ["x", "y", "z"][self.index()]
    }

    /// Reads `x`, `y` or `z`, in either case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|axis| axis.name().eq_ignore_ascii_case(name))
    }

    /// The axis whose unit vector is exactly `vector`, if any.
    pub fn of(vector: DVec3) -> Option<Self> {
        Self::ALL.into_iter().find(|axis| axis.vector() == vector)
    }
}
