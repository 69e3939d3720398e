//! The rings and arrows on the selected node, and what a drag on one means.

use glam::{DAffine3, DVec2, DVec3};

use super::Editor;
use crate::eval::JointAxis;
use crate::math::{Axis, View, nearest_rotation, nearest_turn};
use crate::rig::{AngleUnit, Step};

/// In points, which are the pixels of a plain screen.
const RADIUS: f64 = 62.0;
const SNAP_DEGREES: f64 = 15.0;

/// A ring or an arrow. Its places are in the world.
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

    pub fn full_turn(&self) -> f64 {
        self.handle.angle_unit.convert(360.0, AngleUnit::Degrees)
    }

    pub fn arc(&self, from: f64, to: f64) -> Vec<DVec3> {
        (0..=64).map(|step| self.point_at(from + (to - from) * f64::from(step) / 64.0)).collect()
    }

    /// The whole ring, or the arrow's tail and tip.
    pub fn outline(&self) -> Vec<DVec3> {
        if self.handle.is_turn {
            return self.arc(0.0, self.full_turn());
        }
        [0.25, 1.5].map(|share| self.point_at(self.value) + self.handle.direction() * self.radius * share).into()
    }

    /// In pixels.
    pub(super) fn gap(&self, view: &View, pixel: DVec2) -> f64 {
        let places: Vec<DVec2> = self.outline().into_iter().filter_map(|point| view.pixel(point)).collect();
        let gap = |ends: &[DVec2]| {
            let share = (pixel - ends[0]).dot(ends[1] - ends[0]) / ends[0].distance_squared(ends[1]).max(1e-9);
            ends[0].lerp(ends[1], share.clamp(0.0, 1.0)).distance(pixel)
        };
        places.windows(2).map(gap).fold(f64::INFINITY, f64::min)
    }

    /// The change of value for a move of the pointer, in a drag that began at `start`.
    pub(super) fn change(&self, view: &View, start: DVec2, [from, to]: [DVec2; 2]) -> Option<f64> {
        let JointAxis { frame, axis, zero, angle_unit, .. } = self.handle;
        if !self.handle.is_turn {
            // Where the pointer's ray passes nearest to the axis.
            let along = frame.transform_vector3(axis);
            let value = |pixel: DVec2| {
                let ray = view.ray(pixel);
                let hit = ray.meets_plane(frame.translation, ray.direction.reject_from(along))?;
                Some((hit - frame.translation).dot(along) / along.length_squared())
            };
            return Some(value(to)? - value(from)?);
        }
        let normal = frame.transform_vector3(zero).cross(frame.transform_vector3(axis.cross(zero))).try_normalize()?;
        if view.ray(start).direction.dot(normal).abs() > 0.3 {
            // The angle is read in the joint's own frame, which undoes any scale or mirror above it.
            let degrees = |pixel: DVec2| {
                let spoke = view.ray(pixel).transformed(frame.inverse()).meets_plane(DVec3::ZERO, axis)?;
                Some(axis.dot(zero.cross(spoke)).atan2(zero.dot(spoke)).to_degrees())
            };
            return Some(angle_unit.convert(nearest_turn(degrees(to)? - degrees(from)?, 0.0), AngleUnit::Degrees));
        }
        // Seen edge on, the ring rolls with its near side.
        let (step, look) = (self.full_turn() / 360.0, view.ray(start).direction);
        let values = (0..72).map(|index| 5.0 * step * f64::from(index));
        let near = values.min_by(|a, b| self.point_at(*a).dot(look).total_cmp(&self.point_at(*b).dot(look)))?;
        let tangent = view.pixel(self.point_at(near + step))? - view.pixel(self.point_at(near))?;
        Some(step * (to - from).dot(tangent) / tangent.length_squared())
    }

    /// To round numbers if it `snaps`, and then within the limits. `size` is the figure's, in metres.
    pub(super) fn settled(&self, value: f64, snaps: bool, size: f64) -> f64 {
        let step = if self.handle.is_turn {
            self.handle.angle_unit.convert(SNAP_DEGREES, AngleUnit::Degrees)
        } else {
            10_f64.powf((0.06 * size / self.handle.frame.transform_vector3(self.handle.axis).length()).log10().floor())
        };
        let value = if snaps { (value / step).round() * step } else { value };
        let [low, high] = self.limits;
        value
            .max(low.map_or(f64::MIN, |low| low.min(self.value)))
            .min(high.map_or(f64::MAX, |high| high.max(self.value)))
    }
}

impl Editor {
    /// False in the lab, whose viewport is for looking, and among many files.
    pub fn poses_by_hand(&self) -> bool {
        !self.lab.is_open && self.many().is_none()
    }

    /// The controls of the selected node: one for each freedom that it has.
    pub fn gizmo(&self) -> Vec<Control> {
        let Some(node) = self.selection.filter(|_| self.poses_by_hand()) else { return Vec::new() };
        let (rig, world, view) = (self.rig(), self.scene.worlds()[node], self.view());
        let radius = |point: DVec3| RADIUS * self.pixels_per_point * view.pixel_size(point);
        let mut controls = Vec::new();
        if self.pose_tool.moves_tip {
            let frame = DAffine3::from_rotation_translation(nearest_rotation(world.matrix3), world.translation);
            for (is_turn, axis) in [false, true].into_iter().flat_map(|is_turn| DVec3::AXES.map(|axis| (is_turn, axis)))
            {
                let handle = JointAxis {
                    joint: 0,
                    is_turn,
                    frame,
                    axis,
                    zero: axis.any_orthonormal_vector(),
                    angle_unit: AngleUnit::Degrees,
                };
                controls.push(Control {
                    handle,
                    is_joint: false,
                    value: 0.0,
                    limits: [None; 2],
                    radius: radius(world.translation),
                });
            }
        }
        let posable = rig.nodes()[node].steps.iter().filter_map(Step::drive);
        let posable: Vec<_> = posable.filter(|drive| self.solver().is_posable(node, drive)).collect();
        for mut handle in self.scene.handles(node).into_iter().filter(|_| !self.pose_tool.moves_tip) {
            let (joint, value) = (&rig.joints()[handle.joint], self.scene.pose()[handle.joint]);
            if !handle.is_turn {
                // An arrow starts at the node, whatever other slides come after its own.
                handle.frame.translation += world.translation - handle.point_at(value, 0.0);
            }
            // A zero scale above the joint leaves nothing to take hold of.
            let is_usable = joint.follows.is_none() && handle.frame.inverse().is_finite();
            if is_usable && posable.iter().any(|drive| drive.joints().contains(&handle.joint)) {
                // Rings differ in size, so that they stay apart in gimbal lock.
                let rings = controls.iter().filter(|control| control.handle.is_turn).count().min(4);
                let radius = radius(handle.point_at(value, 0.0)) * (1.0 - 0.1 * rings as f64);
                controls.push(Control { handle, is_joint: true, value, limits: [joint.min, joint.max], radius });
            }
        }
        controls.retain(|control| control.radius > 0.0);
        controls
    }
}
