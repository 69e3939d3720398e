//! What each heading of a table means.

use std::collections::HashMap;

use crate::rig::{AngleUnit, JointKind, LengthUnit, Rig};

/// Where several columns could be the clock, the one whose name comes first here is.
const CLOCK_NAMES: [&str; 14] = [
    "time",
    "time_from_start",
    "__time",
    "times",
    "timestamp",
    "stamp",
    "elapsed",
    "seconds",
    "secs",
    "sec",
    "milliseconds",
    "millis",
    "micros",
    "t",
];

/// The ways to write each unit of time, without a plural's s, and the seconds in it.
const TIME_UNITS: [(&[&str], f64); 5] = [
    (&["s", "sec", "second"], 1.0),
    (&["ms", "msec", "milli", "millisec", "millisecond"], 1e-3),
    (&["us", "µs", "μs", "usec", "µsec", "μsec", "micro", "microsec", "microsecond"], 1e-6),
    (&["ns", "nsec", "nano", "nanosec", "nanosecond"], 1e-9),
    (&["min", "minute"], 60.0),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Column {
    Clock {
        /// Its place in [`CLOCK_NAMES`].
        rank: usize,
        unit: ClockUnit,
    },
    /// The fraction of a ROS stamp, whose whole seconds are in the clock's column.
    Nanoseconds,
    Joint(usize, AngleUnit),
    Other,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ClockUnit {
    Seconds(f64),
    NotGiven,
    Unknown,
}

/// What a heading can name.
pub struct Headings<'a> {
    pub rig: &'a Rig,
    lower_case_joints: HashMap<String, usize>,
}

impl<'a> Headings<'a> {
    pub fn new(rig: &'a Rig) -> Self {
        // In reverse, so that of two names that differ only in case the first stays.
        let joints = rig.joints().iter().enumerate().rev();
        Self { rig, lower_case_joints: joints.map(|(index, joint)| (joint.name.to_lowercase(), index)).collect() }
    }

    /// A heading may end in its unit: `elbow (deg)`, `time [ms]`.
    pub fn column(&self, heading: &str) -> Column {
        let heading = heading.trim_start_matches(['#', '%', '\'']).trim();
        if let Some(joint) = self.rig.find_joint(heading) {
            return Column::Joint(joint, self.rig.angle_unit());
        }
        let (name, unit) =
            heading.strip_suffix([')', ']']).and_then(|rest| rest.rsplit_once(['(', '['])).unwrap_or((heading, ""));
        let (name, unit) = (name.trim(), unit.trim().to_lowercase());
        match self.joint_named(name) {
            Some(joint) => joint_column(joint, &unit, self.rig),
            None => clock_column(&name.to_lowercase(), &unit),
        }
    }

    fn joint_named(&self, name: &str) -> Option<usize> {
        // Loggers write `/joint_states/elbow/position` and `elbow.pos`.
        let logged = ["/position", ".position", ".pos"].iter().find_map(|end| name.strip_suffix(end));
        (self.rig.find_joint(name))
            .or_else(|| self.rig.find_joint(logged?))
            .or_else(|| self.rig.find_joint(logged?.rsplit('/').next()?))
            .or_else(|| self.lower_case_joints.get(&name.to_lowercase()).copied())
    }
}

/// True for a row's number, and for what logs keep beside a joint's position.
pub fn is_no_position(heading: &str) -> bool {
    let heading = heading.to_lowercase();
    let last_word = heading.rsplit(['/', '.', '_', ' ']).next().unwrap_or_default();
    ["frame", "index", "step", "seq"].contains(&&*heading)
        || ["velocity", "vel", "acceleration", "effort", "torque"].contains(&last_word)
}

fn joint_column(joint: usize, unit: &str, rig: &Rig) -> Column {
    let kind = rig.joints()[joint].kind;
    match unit {
        "" => Column::Joint(joint, rig.angle_unit()),
        "deg" | "degs" | "degree" | "degrees" | "°" if kind.is_angle() => Column::Joint(joint, AngleUnit::Degrees),
        "rad" | "rads" | "radian" | "radians" if kind.is_angle() => Column::Joint(joint, AngleUnit::Radians),
        // Some loggers give every column of a robot the unit of its hinges.
        "m" | "rad" if kind == JointKind::Slide && rig.units().length == LengthUnit::Metres => {
            Column::Joint(joint, rig.angle_unit())
        }
        _ => Column::Other,
    }
}

/// What a heading that names no joint is. Its unit may also be the last word of the name, as in `time_ms`, `t/ms` and
/// `time in ms`, or the whole name.
fn clock_column(name: &str, unit: &str) -> Column {
    let clock = |name: &str, unit: ClockUnit| {
        CLOCK_NAMES.iter().position(|known| *known == name).map(|rank| Column::Clock { rank, unit })
    };
    if !unit.is_empty() {
        let unit = unit.strip_prefix("in ").unwrap_or(unit);
        return clock(name, seconds_in(unit).map_or(ClockUnit::Unknown, ClockUnit::Seconds)).unwrap_or(Column::Other);
    }
    if ["nanosec", "nsec", "nsecs"].contains(&name) {
        return Column::Nanoseconds;
    }
    let with_last_word = || {
        let (start, last) = name.rsplit_once(['_', ' ', '/', '.', '-'])?;
        let start = start.trim_end_matches([' ', '/', ',']);
        let start = start.strip_suffix(" in").or(start.strip_suffix("_in")).unwrap_or(start);
        clock(start, ClockUnit::Seconds(seconds_in(last)?))
    };
    // A column called `secs` may still hold stamps in another unit, which their size then tells.
    let own_unit = match seconds_in(name) {
        Some(seconds) if seconds != 1.0 => ClockUnit::Seconds(seconds),
        _ => ClockUnit::NotGiven,
    };
    clock(name, own_unit).or_else(with_last_word).unwrap_or(Column::Other)
}

fn seconds_in(unit: &str) -> Option<f64> {
    let unit = unit.trim_end_matches('.');
    let find = |unit: &str| TIME_UNITS.iter().find(|(names, _)| names.contains(&unit)).map(|(_, seconds)| *seconds);
    find(unit).or_else(|| find(unit.strip_suffix('s')?))
}
