//! What is wrong with a clip: the scores that papers report, and findings with their nodes and frames.
//!
//! `trace` follows every node through the clip. `scores` reads the figures from that, `ground` finds the faults of the
//! feet and the floor, and `breaks` those of the motion itself. Lengths are in the usual person's metres, and are scaled
//! by the figure's size.

mod breaks;
mod ground;
mod robot;
mod scores;
mod trace;

use std::ops::Range;

pub use self::scores::Scores;
use self::trace::Trace;
use super::checks::{check_clip, check_edits};
use super::feet::{Contacts, Feet};
use super::{Fault, Solids};
use crate::Result;
use crate::math::runs;
use crate::rig::{Clip, Edits, Placement, Rig};
use crate::words::number;

/// A kind of fault in a clip.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum FindingKind {
    /// A foot that bears the figure moves along the ground. The amount is how far.
    Slide,
    /// A joint is under the floor. The amount is its greatest depth.
    Penetration,
    /// All of the figure is over the floor, and is not falling. The amount is its usual height.
    Floating,
    /// A joint leaves its course between two frames. The amount is how far.
    Jump,
    /// A bone turns over between two frames. The amount is the angle.
    Flip,
    /// A joint shakes from frame to frame. The amount is by how much.
    Jitter,
    /// A bone is not as long as usual. The amount is the greatest difference.
    Stretch,
    /// The file has no data for a node. The amount is for how long.
    Gap,
    /// A robot's joint is past its limit. The amount is by how much.
    Limit,
    /// It is faster than it is rated for. The amount is its speed.
    Speed,
    /// Two of a robot's links are in one another. The amount is how deep.
    SelfCollision,
    /// No real body has a link's inertia. The amount is by how much its greatest moment passes the other two.
    Inertia,
    /// A robot that is still would fall. The amount is how far its centre of mass is outside its support.
    Balance,
}

impl FindingKind {
    /// As `skelview check` prints it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Slide => "slide",
            Self::Penetration => "penetration",
            Self::Floating => "floating",
            Self::Jump => "jump",
            Self::Flip => "flip",
            Self::Jitter => "jitter",
            Self::Stretch => "stretch",
            Self::Gap => "gap",
            Self::Limit => "limit",
            Self::Speed => "speed",
            Self::SelfCollision => "self_collision",
            Self::Inertia => "inertia",
            Self::Balance => "balance",
        }
    }
}

/// Something that is usual in a clip, and that explains a finding.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// The jump out of a calibration pose at the start.
    TPose,
    /// The sliding of a figure on a treadmill, or in a game's cycle.
    OnTheSpot,
}

impl Cause {
    /// As `skelview check` prints it.
    pub fn name(self) -> &'static str {
        match self {
            Self::TPose => "a T pose",
            Self::OnTheSpot => "steps on the spot",
        }
    }
}

/// One fault in a clip.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// What is wrong.
    pub kind: FindingKind,
    /// The index of the node where it starts, or is worst.
    pub node: usize,
    /// The node that a robot's link runs into.
    pub other: Option<usize>,
    /// The robot's joint that is at fault.
    pub joint: Option<usize>,
    /// The end is left out.
    pub frames: Range<usize>,
    /// In its [`unit`](Self::unit).
    pub amount: f64,
    /// The amount over the least that is reported, by which findings of different kinds can be ranked.
    pub severity: f64,
    /// One that has a cause ranks last.
    pub cause: Option<Cause>,
}

impl Finding {
    fn remark(kind: FindingKind, cause: Cause, node: usize, frames: Range<usize>, amount: f64) -> Self {
        Self {
            severity: f64::MIN_POSITIVE,
            cause: Some(cause),
            ..Self::of(Fault::new(kind, node, amount, 1.0), frames)
        }
    }

    fn of(Fault { kind, node, other, joint, amount, severity }: Fault, frames: Range<usize>) -> Self {
        Self { kind, node, other, joint, frames, amount, severity, cause: None }
    }

    /// Of its amount.
    pub fn unit(&self, rig: &Rig) -> &'static str {
        let is_angle = self.joint.is_some_and(|joint| rig.joints()[joint].kind.is_angle());
        match self.kind {
            FindingKind::Flip => "deg",
            FindingKind::Gap => "s",
            FindingKind::Inertia => "kg m^2",
            FindingKind::Limit if is_angle => "rad",
            FindingKind::Speed if is_angle => "rad/s",
            FindingKind::Speed => "m/s",
            _ => "m",
        }
    }

    /// Such as `jump of 0.55 m at LeftFoot, frames 200..202`.
    pub fn describe(&self, rig: &Rig) -> String {
        let Range { start, end } = self.frames;
        let frames = if end == start + 1 { format!("frame {start}") } else { format!("frames {start}..{end}") };
        if let Some(cause) = self.cause {
            return format!("{} on {frames}", cause.name());
        }
        let decimals = match self.kind {
            FindingKind::Flip => 0,
            FindingKind::Inertia => 9,
            _ => 3,
        };
        let (kind, amount, unit) = (self.kind.name(), number(self.amount, decimals), self.unit(rig));
        let place = self.joint.map_or(&rig.nodes()[self.node].name, |joint| &rig.joints()[joint].name);
        let other = self.other.map_or(String::new(), |other| format!(" with {}", rig.nodes()[other].name));
        format!("{kind} of {amount} {unit} at {place}{other}, {frames}")
    }
}

/// Where a clip plays, and on how large a figure.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Stage {
    pub placement: Placement,
    /// In the world, in metres. Keypoints in a picture have none.
    pub floor: Option<f64>,
    /// The node that carries the figure about, and the figure's longest side.
    pub anchor: usize,
    pub size: f64,
}

/// All that is measured of one clip.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Review {
    /// The figures that papers report.
    pub scores: Scores,
    /// Worst first.
    pub findings: Vec<Finding>,
    /// For a figure with two legs.
    pub contacts: Option<Contacts>,
    pub(crate) feet: Option<Feet>,
}

impl Review {
    pub(crate) fn of(rig: &Rig, clip: &Clip, edits: &Edits, stage: Stage) -> Result<Self> {
        check_clip(rig, Some(clip))?;
        check_edits(rig, edits)?;
        if clip.frames == 0 {
            return Ok(Self::default());
        }
        let solids = if rig.is_robot() { Some(Solids::of(rig)) } else { None };
        let trace = Trace::of(rig, clip, edits, stage, solids.as_ref())?;
        let contacts = trace.feet.as_ref().map(|feet| Contacts::find(&trace.soles, clip.fps, feet.scale));
        let mut findings = breaks::find(&trace, clip);
        if let Some(contacts) = &contacts {
            findings.extend(ground::find(&trace, contacts));
        }
        if let Some(solids) = &solids {
            findings.extend(robot::find(rig, solids, Some(clip), edits, stage));
        }
        findings.sort_by(|a, b| b.severity.total_cmp(&a.severity));
        Ok(Self { scores: Scores::of(&trace), findings, contacts, feet: trace.feet })
    }

    /// With no clip. Only a robot can have anything wrong with that.
    pub(crate) fn of_pose(rig: &Rig, edits: &Edits, stage: Stage) -> Result<Self> {
        check_edits(rig, edits)?;
        let mut findings =
            if rig.is_robot() { robot::find(rig, &Solids::of(rig), None, edits, stage) } else { Vec::new() };
        findings.sort_by(|a, b| b.severity.total_cmp(&a.severity));
        Ok(Self { findings, ..Self::default() })
    }

    /// That of its worst finding, or 0.
    pub fn severity(&self) -> f64 {
        self.findings.first().map_or(0.0, |finding| finding.severity)
    }
}

/// For each frame, the node that has a fault there and the amount.
type Marks = Vec<Option<(usize, f64)>>;

/// How marks become findings.
struct Rule {
    kind: FindingKind,
    /// Of an amount.
    least: f64,
    /// In frames.
    longest_break: usize,
    shortest: usize,
}

impl Rule {
    /// One for each run of marks, at its worst.
    fn findings(&self, marks: &Marks) -> Vec<Finding> {
        let mut findings = Vec::new();
        for frames in runs(marks.len(), self.longest_break, |frame| marks[frame].is_some()) {
            if frames.len() >= self.shortest
                && let Some(&(node, amount)) = marks[frames.clone()].iter().flatten().max_by(|a, b| a.1.total_cmp(&b.1))
            {
                findings.push(self.finding(node, frames, amount));
            }
        }
        findings
    }

    fn finding(&self, node: usize, frames: Range<usize>, amount: f64) -> Finding {
        Finding::of(Fault::new(self.kind, node, amount, self.least), frames)
    }
}
