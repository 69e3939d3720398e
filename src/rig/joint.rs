//! A joint is one number of the pose.

use crate::error::bail;
use crate::{Result, words};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AngleUnit {
    Degrees,
    Radians,
}

impl AngleUnit {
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

    pub fn name(self) -> &'static str {
        if self == Self::Radians { "radians" } else { "degrees" }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum JointKind {
    Hinge,
    /// One of a ball's three angles.
    Ball,
    Slide,
    Scale,
    /// The weight of a morph target.
    Morph,
}

impl JointKind {
    pub fn is_angle(self) -> bool {
        matches!(self, Self::Hinge | Self::Ball)
    }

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

/// value = times · leader + plus
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Follows {
    pub leader: usize,
    pub times: f64,
    pub plus: f64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Joint {
    pub name: String,
    pub kind: JointKind,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub rest: f64,
    pub follows: Option<Follows>,
}

impl Joint {
    /// A joint with no limits that rests at 0.
    pub fn new(name: impl Into<String>, kind: JointKind) -> Self {
        Self { name: name.into(), kind, min: None, max: None, rest: 0.0, follows: None }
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

    pub fn allows(&self, value: f64) -> bool {
        let slack = 1e-9 * value.abs();
        self.min.is_none_or(|min| value >= min - slack) && self.max.is_none_or(|max| value <= max + slack)
    }

    /// The limits and their unit, in words.
    pub fn limits_text(&self, unit: AngleUnit) -> String {
        // Only URDF has radians, and its lengths are metres.
        let length_unit = if unit == AngleUnit::Radians { "metres" } else { "file units" };
        let unit = if self.kind.is_angle() {
            unit.name()
        } else if self.kind == JointKind::Slide {
            length_unit
        } else {
            ""
        };
        match (self.min.map(|min| words::number(min, 6)), self.max.map(|max| words::number(max, 6))) {
            (Some(min), Some(max)) => format!("{min} to {max} {unit}"),
            (Some(min), None) => format!("at least {min} {unit}"),
            (None, Some(max)) => format!("at most {max} {unit}"),
            (None, None) => "no limits".to_owned(),
        }
    }

    /// What to tell the user if `value` is outside the limits.
    pub fn limit_warning(&self, value: f64, unit: AngleUnit) -> Option<String> {
        (!self.allows(value)).then(|| {
            let (value, limits) = (words::number(value, 6), self.limits_text(unit));
            format!("`{}` = {value} is outside its limits, {limits}; it is used as given", self.name)
        })
    }
}
