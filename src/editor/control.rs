//! One ring or arrow of the gizmo, and what a drag on it means.

use glam::{DVec2, DVec3};

use crate::eval::JointAxis;
use crate::math::{Axis, View, nearest_turn};
use crate::rig::AngleUnit;

const ARC_SEGMENTS: u32 = 64;
/// An arrow's tail and tip, in radii of the gizmo from the node.
const ARROW_ENDS: [f64; 2] = [0.25, 1.5];
const SNAP_DEGREES: f64 = 15.0;
/// A slide snaps to the power of ten below this share of the figure's size.
const SNAP_SHARE: f64 = 0.06;
/// A ring is seen edge on if the cosine between its normal and the line of sight is below this.
const EDGE_ON_COSINE: f64 = 0.3;
/// The near side of such a ring is looked for in steps of this many degrees.
const SEARCH_DEGREES: usize = 5;

/// Its places are in the world.
#[derive(Debug, Clone, Copy)]
pub struct Control {
    pub handle: JointAxis,
    /// False for one that moves the node as a tip, by inverse kinematics. Its handle then has no joint.
    pub is_joint: bool,
    pub value: f64,
    pub limits: [Option<f64>; 2],
    pub radius: f64,
}

impl Control {
    /// The axis whose colour it has.
    pub fn axis(&self) -> Axis {
        Axis::ALL[self.handle.axis.abs().max_position()]
    }

    pub fn point_at(&self, value: f64) -> DVec3 {
        self.handle.point_at(value, self.radius)
    }

    fn in_own_unit(&self, degrees: f64) -> f64 {
        self.handle.angle_unit.convert(degrees, AngleUnit::Degrees)
    }

    pub fn full_turn(&self) -> f64 {
        self.in_own_unit(360.0)
    }

    pub fn arc(&self, from: f64, to: f64) -> Vec<DVec3> {
        let value = |step: u32| from + (to - from) * f64::from(step) / f64::from(ARC_SEGMENTS);
        (0..=ARC_SEGMENTS).map(|step| self.point_at(value(step))).collect()
    }

    /// The whole ring, or the arrow's tail and tip.
    pub fn outline(&self) -> Vec<DVec3> {
        if self.handle.is_turn {
            return self.arc(0.0, self.full_turn());
        }
        ARROW_ENDS.map(|radii| self.point_at(self.value) + self.handle.direction() * self.radius * radii).into()
    }

    /// The distance from a pixel to the outline, in pixels.
    pub(super) fn gap(&self, view: &View, pixel: DVec2) -> f64 {
        let places: Vec<DVec2> = self.outline().into_iter().filter_map(|point| view.pixel(point)).collect();
        let mut least = f64::INFINITY;
        for ends in places.windows(2) {
            let along = ends[1] - ends[0];
            let share = (pixel - ends[0]).dot(along) / along.length_squared().max(f64::MIN_POSITIVE);
            least = least.min(ends[0].lerp(ends[1], share.clamp(0.0, 1.0)).distance(pixel));
        }
        least
    }

    /// The change of value for a move of the pointer between two pixels, in a drag that began at `start`.
    pub(super) fn change(&self, view: &View, start: DVec2, from: DVec2, to: DVec2) -> Option<f64> {
        let JointAxis { frame, axis, zero, .. } = self.handle;
        if !self.handle.is_turn {
            return Some(self.slide_value(view, to)? - self.slide_value(view, from)?);
        }
        let normal = frame.transform_vector3(zero).cross(frame.transform_vector3(axis.cross(zero))).try_normalize()?;
        let look = view.ray(start).direction;
        if look.dot(normal).abs() <= EDGE_ON_COSINE {
            return self.rolling_change(view, look, to - from);
        }
        let degrees = self.ring_degrees(view, to)? - self.ring_degrees(view, from)?;
        Some(self.in_own_unit(nearest_turn(degrees, 0.0)))
    }

    /// Where the pointer's ray passes nearest to the axis.
    fn slide_value(&self, view: &View, pixel: DVec2) -> Option<f64> {
        let (origin, along) = (self.handle.frame.translation, self.handle.frame.transform_vector3(self.handle.axis));
        let ray = view.ray(pixel);
        let nearest = ray.meets_plane(origin, ray.direction.reject_from(along))?;
        Some((nearest - origin).dot(along) / along.length_squared())
    }

    /// The angle is read in the joint's own frame, which undoes any scale or mirror above it.
    fn ring_degrees(&self, view: &View, pixel: DVec2) -> Option<f64> {
        let JointAxis { frame, axis, zero, .. } = self.handle;
        let spoke = view.ray(pixel).transformed(frame.inverse()).meets_plane(DVec3::ZERO, axis)?;
        Some(axis.dot(zero.cross(spoke)).atan2(zero.dot(spoke)).to_degrees())
    }

    /// Seen edge on, the ring rolls with its near side.
    fn rolling_change(&self, view: &View, look: DVec3, pixels: DVec2) -> Option<f64> {
        let one_degree = self.in_own_unit(1.0);
        let depth = |value: f64| self.point_at(value).dot(look);
        let values = (0..360).step_by(SEARCH_DEGREES).map(|degrees| one_degree * f64::from(degrees));
        let nearest = values.min_by(|&a, &b| depth(a).total_cmp(&depth(b)))?;
        let tangent = view.pixel(self.point_at(nearest + one_degree))? - view.pixel(self.point_at(nearest))?;
        Some(one_degree * pixels.dot(tangent) / tangent.length_squared())
    }

    /// To round numbers if it `snaps`, and then within the limits. `figure_size` is in metres.
    pub(super) fn settled(&self, mut value: f64, snaps: bool, figure_size: f64) -> f64 {
        if snaps {
            let step = if self.handle.is_turn {
                self.in_own_unit(SNAP_DEGREES)
            } else {
                let metres_in_a_unit = self.handle.frame.transform_vector3(self.handle.axis).length();
                10_f64.powf((SNAP_SHARE * figure_size / metres_in_a_unit).log10().floor())
            };
            value = (value / step).round() * step;
        }
        // A value that began outside a limit may stay there.
        if let [Some(low), _] = self.limits {
            value = value.max(low.min(self.value));
        }
        if let [_, Some(high)] = self.limits {
            value = value.min(high.max(self.value));
        }
        value
    }
}
