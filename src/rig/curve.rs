//! A number or a rotation that changes over time.

use glam::DQuat;
use serde::{Deserialize, Serialize};

use crate::math::slerp;

/// How a curve passes from one key to the next.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ease {
    /// At a steady speed, with a corner at each key.
    Linear,
    /// Starts and ends at rest, flows through the keys between, and never overshoots one.
    Smooth,
}

impl Ease {
    /// As clip files write it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Linear => "linear",
            Self::Smooth => "smooth",
        }
    }
}

/// A key of a cubic Hermite curve. Slopes are per second.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct CurveKey {
    /// In seconds.
    pub time: f64,
    /// In the unit of the joint that it moves.
    pub value: f64,
    /// As the curve arrives.
    pub slope_in: f64,
    /// As the curve leaves.
    pub slope_out: f64,
}

/// A number over time. Two keys at one time make a jump, and the end values hold outside the keys.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Curve {
    /// At least one, in order of time.
    pub keys: Vec<CurveKey>,
}

impl Curve {
    /// A curve through `(time, value)` points.
    pub(crate) fn through(points: &[(f64, f64)], ease: Ease) -> Self {
        let chord = |from: usize| match (points.get(from), points.get(from.wrapping_add(1))) {
            (Some(a), Some(b)) if b.0 > a.0 => (b.1 - a.1) / (b.0 - a.0),
            _ => 0.0,
        };
        let keys = points.iter().enumerate().map(|(index, &(time, value))| {
            let before = chord(index.wrapping_sub(1));
            let after = chord(index);
            // The harmonic mean is at most twice the smaller chord, which keeps each piece monotonic.
            let smooth = if before * after > 0.0 { 2.0 * before * after / (before + after) } else { 0.0 };
            let (slope_in, slope_out) = if ease == Ease::Linear { (before, after) } else { (smooth, smooth) };
            CurveKey { time, value, slope_in, slope_out }
        });
        Self { keys: keys.collect() }
    }

    /// False if it has one value throughout.
    pub fn varies(&self) -> bool {
        self.keys.iter().any(|key| key.value != self.keys[0].value || key.slope_in != 0.0 || key.slope_out != 0.0)
    }

    /// Its value at a time in seconds. At a jump, that is the later key's.
    pub fn at(&self, time: f64) -> f64 {
        let next = self.keys.partition_point(|key| key.time <= time);
        let (Some(a), Some(b)) = (self.keys.get(next.wrapping_sub(1)), self.keys.get(next)) else {
            return self.keys[next.saturating_sub(1)].value;
        };
        let (span, rise) = (b.time - a.time, b.value - a.value);
        let t = (time - a.time) / span;
        let bend = (a.slope_out * span - rise) * (1.0 - t) - (b.slope_in * span - rise) * t;
        a.value + t * (rise + (1.0 - t) * bend)
    }
}

/// A rotation over time, with at least one key.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Turns {
    /// Times and unit quaternions, with the shortest turn between each pair. Two keys at one time make a jump.
    Slerp(Vec<(f64, DQuat)>),
    /// A quaternion's x, y, z and w, to be normalised.
    Cubic([Curve; 4]),
}

impl Turns {
    /// The unit quaternion at a time in seconds. The end rotations hold outside the keys.
    pub fn at(&self, time: f64) -> DQuat {
        match self {
            Self::Slerp(keys) => {
                let next = keys.partition_point(|key| key.0 <= time);
                match (keys.get(next.wrapping_sub(1)), keys.get(next)) {
                    (Some(a), Some(b)) => slerp(a.1, b.1, (time - a.0) / (b.0 - a.0)),
                    _ => keys[next.saturating_sub(1)].1,
                }
            }
            Self::Cubic(curves) => glam::DVec4::from(curves.each_ref().map(|curve| curve.at(time)))
                .try_normalize()
                .map_or(DQuat::IDENTITY, DQuat::from_vec4),
        }
    }

    /// False if it has one rotation throughout.
    pub fn varies(&self) -> bool {
        match self {
            Self::Slerp(keys) => keys.iter().any(|key| key.1 != keys[0].1),
            Self::Cubic(curves) => curves.iter().any(Curve::varies),
        }
    }
}
