//! The selected figure as the pointer meets it.

use glam::DVec2;

use super::derived::Derived;
use super::{Control, Viewport};
use crate::eval::Solver;
use crate::math::View;
use crate::scene::{Hit, PosedRig};

/// How near the pointer must be to a bone and to a control, in points.
pub const BONE_SLACK: f64 = 7.0;
const CONTROL_SLACK: f64 = 5.6;

/// What the pointer is on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Hover {
    /// By its place in the gizmo.
    Control(usize),
    Figure(Hit),
}

pub(super) struct PoseContext<'a> {
    derived: &'a Derived,
    pub view: View,
    pub pixels_per_point: f64,
}

impl<'a> PoseContext<'a> {
    pub fn new(derived: &'a Derived, view: View, viewport: &Viewport) -> Self {
        Self { derived, view, pixels_per_point: viewport.pixels_per_point }
    }

    pub fn posed(&self) -> &'a PosedRig {
        self.derived.posed()
    }

    pub fn solver(&self) -> &'a Solver {
        self.derived.solver()
    }

    /// The gizmo is drawn over the figure, so it comes first.
    pub fn under(&self, pixel: DVec2, gizmo: &[Control]) -> Option<Hover> {
        let gaps = gizmo.iter().map(|control| control.gap(&self.view, pixel)).enumerate();
        if let Some((index, gap)) = gaps.min_by(|a, b| a.1.total_cmp(&b.1))
            && gap < CONTROL_SLACK * self.pixels_per_point
        {
            return Some(Hover::Control(index));
        }
        let layers = self.derived.scene.layers_of(self.derived.active);
        self.posed().pick(&self.view, pixel, layers, BONE_SLACK * self.pixels_per_point).map(Hover::Figure)
    }
}
