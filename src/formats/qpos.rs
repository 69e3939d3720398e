//! A robot's pose as one row of numbers, in the way of MuJoCo's `qpos`: a quaternion for each ball, and one number for
//! each other joint.

use glam::{DQuat, DVec3, DVec4};

use crate::math::EulerOrder;
use crate::rig::{Drive, QuaternionOrder, Rig, Step};

#[derive(Clone, Copy, PartialEq)]
pub enum Slot {
    Single(usize),
    /// Its angles are in radians.
    Ball {
        first: usize,
        order: EulerOrder,
    },
    /// A log's column for a joint that the robot lacks.
    Unused,
}

impl Slot {
    pub fn joints(self) -> std::ops::Range<usize> {
        match self {
            Self::Single(joint) => joint..joint + 1,
            Self::Ball { first, .. } => first..first + 3,
            Self::Unused => 0..0,
        }
    }

    /// The first of those.
    pub fn joint(self) -> usize {
        self.joints().start
    }

    fn width(self) -> usize {
        if matches!(self, Self::Ball { .. }) { 4 } else { 1 }
    }
}

/// What the columns of such a row are.
#[derive(Clone, PartialEq)]
pub struct Qpos(pub Vec<Slot>);

impl Qpos {
    /// Every joint, in the order of the file.
    pub fn of(rig: &Rig) -> Self {
        let mut slots = Vec::new();
        for drive in rig.nodes().iter().flat_map(|node| &node.steps).filter_map(Step::drive) {
            match *drive {
                Drive::Ball { first, order } => slots.push(Slot::Ball { first, order }),
                _ => slots.extend(drive.joints().map(Slot::Single)),
            }
        }
        slots.sort_by_key(|slot| slot.joint());
        Self(slots)
    }

    /// The same with the floating base first, wherever the file has it. Other free bodies keep their places.
    pub fn with_base_first(rig: &Rig) -> Self {
        let (mut qpos, base) = (Self::of(rig), rig.floating_base());
        if qpos.0.first().is_some_and(|slot| !rig.nodes()[rig.owner(slot.joint())].has_free_position()) {
            qpos.0.sort_by_key(|slot| Some(rig.owner(slot.joint())) != base);
        }
        qpos
    }

    pub fn only(&self, is_wanted: impl Fn(usize) -> bool) -> Self {
        Self(self.0.iter().copied().filter(|slot| is_wanted(slot.joint())).collect())
    }

    pub fn width(&self) -> usize {
        self.0.iter().map(|slot| slot.width()).sum()
    }

    /// The column at which each quaternion starts.
    pub fn quaternion_columns(&self) -> Vec<usize> {
        let (mut columns, mut column) = (Vec::new(), 0);
        for slot in &self.0 {
            if slot.width() > 1 {
                columns.push(column);
            }
            column += slot.width();
        }
        columns
    }

    /// A ball's angles are the nearest to those that `pose` has. A number that is missing leaves its joint as it is.
    pub fn read(&self, mut row: &[f64], quaternions: QuaternionOrder, pose: &mut [f64]) {
        for &slot in &self.0 {
            let (own, rest) = row.split_at(slot.width());
            row = rest;
            match slot {
                Slot::Single(joint) if own[0].is_finite() => pose[joint] = own[0],
                Slot::Single(_) | Slot::Unused => {}
                Slot::Ball { first, order } => {
                    let columns = if quaternions == QuaternionOrder::Wxyz { [1, 2, 3, 0] } else { [0, 1, 2, 3] };
                    let Some(unit) = DVec4::from(columns.map(|column| own[column])).try_normalize() else { continue };
                    let near = DVec3::from_slice(&pose[first..]).map(f64::to_degrees);
                    order
                        .angles_near(DQuat::from_vec4(unit), near)
                        .map(f64::to_radians)
                        .write_to_slice(&mut pose[first..]);
                }
            }
        }
    }

    /// With the scalar part of each quaternion first.
    pub fn write(&self, pose: &[f64]) -> Vec<f64> {
        let mut row = Vec::new();
        for &slot in &self.0 {
            match slot {
                Slot::Single(joint) => row.push(pose[joint]),
                Slot::Unused => row.push(f64::NAN),
                Slot::Ball { first, order } => {
                    let [x, y, z, w] =
                        order.rotation(DVec3::from_slice(&pose[first..]).map(f64::to_degrees)).to_array();
                    row.extend([w, x, y, z]);
                }
            }
        }
        row
    }
}
