//! How a file's axes, unit and floor enter the world.

use glam::{DAffine3, DVec3};
use serde::{Deserialize, Serialize};

use crate::math::{Axis, SignedAxis, Transform};
use crate::words;

/// A unit that is within this share of a common one takes its name.
const SAME_UNIT_SHARE: f64 = 1e-3;

/// How a file enters the world, which has Z up and is in metres.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    /// The file's axis that points up.
    pub up: SignedAxis,
    /// Metres in one unit of the file.
    pub unit: f64,
    /// Where the ground is drawn.
    pub floor: Floor,
}

/// Where the ground is drawn. The figure is never moved to meet it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Floor {
    /// At height 0, unless the figure is clearly not meant to stand there.
    #[default]
    Automatic,
    /// Under the figure's feet, wherever those are.
    UnderFeet,
    /// The same, for a file whose heights are known only up to a constant.
    Estimated,
    /// At this height in the world, in metres.
    At(f64),
}

impl Floor {
    /// As `--floor` takes it.
    pub(crate) fn option_text(self) -> Option<String> {
        match self {
            Self::Automatic | Self::Estimated => None,
            Self::UnderFeet => Some("feet".into()),
            Self::At(height) => Some(height.to_string()),
        }
    }
}

/// What the user says in place of the file, or of the guess.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct PlacementOverrides {
    /// With none, the file's own stays.
    pub up: Option<SignedAxis>,
    /// Metres in one unit of the file. With none, the file's own stays.
    pub unit: Option<f64>,
    /// If it is automatic, the file's own stays.
    pub floor: Floor,
}

impl Placement {
    pub(crate) fn new(up: impl Into<SignedAxis>, unit: f64) -> Self {
        Self { up: up.into(), unit, floor: Floor::Automatic }
    }

    /// With what the user says in place of its own.
    pub fn overridden(self, overrides: PlacementOverrides) -> Self {
        let floor = if overrides.floor == Floor::Automatic { self.floor } else { overrides.floor };
        Self { up: overrides.up.unwrap_or(self.up), unit: overrides.unit.unwrap_or(self.unit), floor }
    }

    /// The lengths that files are commonly in, with their names.
    pub const UNITS: [(f64, &str); 6] = [
        (1.0, "metres"),
        (0.1, "decimetres"),
        (0.0564, "CMU units"),
        (0.0254, "inches"),
        (0.01, "centimetres"),
        (0.001, "millimetres"),
    ];

    /// Turns the file's up axis to Z, and scales its unit to metres.
    pub fn world_from_file(&self) -> DAffine3 {
        let [turn, scale] = self.transforms();
        turn.affine() * scale.affine()
    }

    /// The two factors of [`world_from_file`](Self::world_from_file), left to right.
    pub(crate) fn transforms(&self) -> [Transform; 2] {
        let quarter_turn = if self.up.is_negative { -90.0 } else { 90.0 };
        let turn = match self.up.axis {
            Axis::X => Transform::rotate(Axis::Y, -quarter_turn),
            Axis::Y => Transform::rotate(Axis::X, quarter_turn),
            Axis::Z if self.up.is_negative => Transform::rotate(Axis::X, 180.0),
            Axis::Z => Transform::rotate(Axis::Z, 0.0),
        };
        [turn, Transform::Scale(DVec3::splat(self.unit))]
    }

    /// Such as `centimetres`, or `units of 0.3 m` for one that is not among the [`UNITS`](Self::UNITS).
    pub fn unit_name(&self) -> String {
        let known = Self::UNITS.iter().find(|(unit, _)| (unit / self.unit - 1.0).abs() < SAME_UNIT_SHARE);
        known.map_or_else(|| format!("units of {} m", words::number(self.unit, 9)), |(_, name)| (*name).to_owned())
    }
}
