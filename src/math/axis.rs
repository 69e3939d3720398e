//! The three coordinate axes.

use glam::DVec3;
use serde::{Deserialize, Serialize};

/// A coordinate axis, in whichever frame is being spoken of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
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

/// A coordinate axis or its opposite, such as the −y that is up in a picture.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SignedAxis {
    /// The axis that it lies along.
    pub axis: Axis,
    /// True if it points toward the lesser coordinates.
    pub is_negative: bool,
}

impl SignedAxis {
    /// Along (0, 1, 0).
    pub const Y: Self = Self::along(Axis::Y);
    /// Along (0, 0, 1).
    pub const Z: Self = Self::along(Axis::Z);
    /// The three axes, and then their opposites.
    pub const ALL: [Self; 6] = {
        let x = Self::along(Axis::X);
        [x, Self::Y, Self::Z, x.opposite(), Self::Y.opposite(), Self::Z.opposite()]
    };

    const fn along(axis: Axis) -> Self {
        Self { axis, is_negative: false }
    }

    /// The other way along the same axis.
    pub const fn opposite(self) -> Self {
        Self { is_negative: !self.is_negative, ..self }
    }

    /// The unit vector along it.
    pub fn vector(self) -> DVec3 {
        if self.is_negative { DVec3::ZERO - self.axis.vector() } else { self.axis.vector() }
    }

    /// Such as `y` or `-y`.
    pub fn name(self) -> &'static str {
        if self.is_negative { ["-x", "-y", "-z"][self.axis.index()] } else { self.axis.name() }
    }

    /// Reads `y`, `+y` or `-y` and the like, in either case.
    pub fn from_name(name: &str) -> Option<Self> {
        let axis = Axis::from_name(name.strip_prefix(['+', '-', '−']).unwrap_or(name))?;
        Some(Self { axis, is_negative: name.starts_with(['-', '−']) })
    }
}

impl From<Axis> for SignedAxis {
    fn from(axis: Axis) -> Self {
        Self::along(axis)
    }
}

impl PartialEq<Axis> for SignedAxis {
    fn eq(&self, axis: &Axis) -> bool {
        *self == Self::along(*axis)
    }
}
