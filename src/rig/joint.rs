//! A joint is one number of the pose.

use serde::{Deserialize, Serialize};

use crate::error::bail;
use crate::{Result, words};

/// A value may pass a limit by this share of itself, since converting between units rounds.
const LIMIT_SLACK: f64 = 1e-9;

/// What a rig's angles are in. It is the unit that the format's users think in, and says nothing else about the rig.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum AngleUnit {
    /// 360 to a turn.
    Degrees,
    /// 2π to a turn.
    Radians,
}

impl AngleUnit {
    /// An angle in this unit, in degrees.
    pub fn to_degrees(self, angle: f64) -> f64 {
        if self == Self::Radians { angle.to_degrees() } else { angle }
    }

    /// An angle given in `unit`, in this unit.
    pub fn convert(self, angle: f64, unit: Self) -> f64 {
        match (unit, self) {
            (Self::Degrees, Self::Radians) => angle.to_radians(),
            (Self::Radians, Self::Degrees) => angle.to_degrees(),
            _ => angle,
        }
    }

    /// In the plural, to follow a number.
    pub fn name(self) -> &'static str {
        if self == Self::Radians { "radians" } else { "degrees" }
    }
}

/// What the value of a sliding joint is measured in.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum LengthUnit {
    /// The file's own unit, whose size the rig's [`Placement`](super::Placement) gives.
    #[default]
    File,
    /// The format defines every length to be in metres.
    Metres,
}

impl LengthUnit {
    /// In the plural, to follow a number.
    pub fn name(self) -> &'static str {
        match self {
            Self::File => "file units",
            Self::Metres => "metres",
        }
    }
}

/// The units of the numbers in a rig's poses.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Units {
    /// For hinges and balls.
    pub angle: AngleUnit,
    /// For slides.
    pub length: LengthUnit,
}

/// Why a rig has a joint. The reader states it, since only the format tells.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum JointRole {
    /// A way in which the figure is meant to move: a bone's rotation, or any joint that a robot declares.
    Articulation,
    /// A position or a scale that the format lets any bone have. It can carry a whole figure from its root or hips,
    /// but anywhere else it stretches the figure, so posing leaves it alone.
    Offset,
}

/// What a joint's number means.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum JointKind {
    /// An angle about one axis.
    Hinge,
    /// One of a ball's three angles.
    Ball,
    /// A distance along one axis.
    Slide,
    /// A factor along one axis.
    Scale,
    /// The weight of a morph target.
    Morph,
}

impl JointKind {
    /// True for a hinge or a ball, whose values are in the rig's [`AngleUnit`].
    pub fn is_angle(self) -> bool {
        matches!(self, Self::Hinge | Self::Ball)
    }

    /// One word in lower case, as `skelview info` prints it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Hinge => "hinge",
            Self::Ball => "ball",
            Self::Slide => "slide",
            Self::Scale => "scale",
            Self::Morph => "morph",
        }
    }
}

/// A rule that decides one joint from another: value = times · leader + plus, and for a curved one higher powers too.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Follows {
    /// The index of the joint that is followed, which may itself follow another.
    pub leader: usize,
    /// The gear ratio.
    pub times: f64,
    /// The follower's value when the leader is at 0.
    pub plus: f64,
    /// The factors of the leader's square, cube and fourth power.
    pub curve: [f64; 3],
}

impl Follows {
    /// A plain gear.
    pub fn linear(leader: usize, times: f64, plus: f64) -> Self {
        Self { leader, times, plus, curve: [0.0; 3] }
    }

    /// The follower's value where the leader's is `x`.
    pub fn value(&self, x: f64) -> f64 {
        let [square, cube, fourth] = self.curve;
        self.plus + x * (self.times + x * (square + x * (cube + x * fourth)))
    }

    /// The derivative of that.
    pub fn slope(&self, x: f64) -> f64 {
        let [square, cube, fourth] = self.curve;
        self.times + x * (2.0 * square + x * (3.0 * cube + x * 4.0 * fourth))
    }
}

/// One number of a pose.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Joint {
    /// Unique in its rig. The three joints of a ball end in `.x`, `.y` and `.z`.
    pub name: String,
    /// What the number means, and so its unit.
    pub kind: JointKind,
    /// Whether the figure is meant to move this way.
    pub role: JointRole,
    /// The lower limit. Limits bound sliders and the solver, but clips and typed values may pass them.
    pub min: Option<f64>,
    /// The upper limit.
    pub max: Option<f64>,
    /// Its value where neither a clip nor an edit gives one.
    pub rest: f64,
    /// With a rule, the joint cannot be set.
    pub follows: Option<Follows>,
    /// The fastest that a robot's joint is rated for, in its own unit a second.
    pub max_speed: Option<f64>,
    /// True if no motor or stiff spring holds it, so that it goes where a closed loop takes it.
    pub is_passive: bool,
}

impl Joint {
    /// An articulation with no limits that rests at 0.
    pub fn new(name: impl Into<String>, kind: JointKind) -> Self {
        let role = JointRole::Articulation;
        Self {
            name: name.into(),
            kind,
            role,
            min: None,
            max: None,
            rest: 0.0,
            follows: None,
            max_speed: None,
            is_passive: false,
        }
    }

    /// Reads `30`, `30deg` or `0.5rad` as a value of this joint in a rig whose angles are in `unit`.
    pub fn parse_value(&self, text: &str, unit: AngleUnit) -> Result<f64> {
        let lower = text.trim().to_lowercase().replace('−', "-");
        let suffixes = [("deg", AngleUnit::Degrees), ("°", AngleUnit::Degrees), ("rad", AngleUnit::Radians)];
        let with_unit = suffixes.iter().find_map(|&(suffix, unit)| Some((lower.strip_suffix(suffix)?, unit)));
        let (digits, given_unit) = with_unit.unwrap_or((&lower, unit));
        if with_unit.is_some() && !self.kind.is_angle() {
            bail!("`{}` is a {}, so it takes a plain number, not the angle `{text}`", self.name, self.kind.name());
        }
        match digits.trim().parse().map(|value| unit.convert(value, given_unit)) {
            Ok(value) if value.is_finite() => Ok(value),
            _ => {
                let examples = if self.kind.is_angle() { "30, 30deg or 0.5rad" } else { "0.25" };
                bail!("`{}` is not a value for `{}`: write a finite number such as {examples}", text.trim(), self.name)
            }
        }
    }

    /// Whether a value is within the limits, give or take rounding.
    pub fn allows(&self, value: f64) -> bool {
        let slack = LIMIT_SLACK * value.abs();
        self.min.is_none_or(|min| value >= min - slack) && self.max.is_none_or(|max| value <= max + slack)
    }

    /// The limits and their unit, in words.
    pub fn limits_text(&self, units: Units) -> String {
        let unit = match self.kind {
            JointKind::Hinge | JointKind::Ball => units.angle.name(),
            JointKind::Slide => units.length.name(),
            JointKind::Scale | JointKind::Morph => "",
        };
        match (self.min.map(|min| words::number(min, 6)), self.max.map(|max| words::number(max, 6))) {
            (Some(min), Some(max)) => format!("{min} to {max} {unit}"),
            (Some(min), None) => format!("at least {min} {unit}"),
            (None, Some(max)) => format!("at most {max} {unit}"),
            (None, None) => "no limits".to_owned(),
        }
    }

    /// What to tell the user if `value` is outside the limits.
    pub fn limit_warning(&self, value: f64, units: Units) -> Option<String> {
        if self.allows(value) {
            return None;
        }
        let value = words::number(value, 6);
        let limits = self.limits_text(units);
        Some(format!("`{}` = {value} is outside its limits, {limits}; it is used as given", self.name))
    }
}
