//! The steps from a root to one goal, with all that the solver may not move folded into constants.

use glam::{DAffine3, DMat3, DVec3};

use super::Goal;
use crate::eval::compiled::DriveValue;
use crate::math::nearest_rotation;
use crate::rig::{AngleUnit, Drive, Rig, Step};

/// A turn or a move by `times · variable + plus`, in radians or lengths, after a constant matrix.
struct Link {
    before: DAffine3,
    is_turn: bool,
    axis: DVec3,
    variable: usize,
    times: f64,
    plus: f64,
    /// From the last evaluation: the frame that it acts in, and its own matrix.
    frame: DAffine3,
    own: DAffine3,
}

pub(super) struct Linkage {
    links: Vec<Link>,
    tail: DAffine3,
    pub goal: Goal,
}

/// How the goal's node moves for one unit of a variable.
pub(super) struct Rate {
    pub variable: usize,
    pub velocity: DVec3,
    pub spin: DVec3,
}

impl Linkage {
    /// `variables` are joints, in order.
    pub fn new(rig: &Rig, pose: &[f64], variables: &[usize], goal: Goal) -> Self {
        let mut linkage = Self { links: Vec::new(), tail: DAffine3::IDENTITY, goal };
        let lineage: Vec<usize> = rig.lineage(goal.node).collect();
        let radians = AngleUnit::Radians.convert(1.0, rig.angle_unit());
        for step in lineage.into_iter().rev().flat_map(|node| &rig.nodes()[node].steps) {
            let mut add = |joint: usize, is_turn: bool, axis: DVec3| {
                let (leader, times) = rig.leader(joint);
                let unit = if is_turn { radians } else { 1.0 };
                let Ok(variable) = variables.binary_search(&leader) else {
                    linkage.tail *= matrix(is_turn, axis, unit * pose[joint]);
                    return;
                };
                let (before, frame, own) = (std::mem::take(&mut linkage.tail), DAffine3::IDENTITY, DAffine3::IDENTITY);
                let (times, plus) = (unit * times, unit * (pose[joint] - times * pose[leader]));
                linkage.links.push(Link { before, is_turn, axis, variable, times, plus, frame, own });
            };
            match *step {
                Step::Driven(Drive::Hinge { joint, axis }) => add(joint, true, axis),
                Step::Driven(Drive::Slide { joint, axis }) => add(joint, false, axis),
                Step::Driven(Drive::Ball { first, order }) => {
                    order.axes().into_iter().for_each(|axis| add(first + axis.index(), true, axis.vector()));
                }
                Step::Driven(Drive::Position { first }) => (0..3).for_each(|i| add(first + i, false, DVec3::AXES[i])),
                Step::Driven(drive) => {
                    linkage.tail = DriveValue::of(&drive, pose, rig.angle_unit()).after(linkage.tail)
                }
                Step::Fixed(transform) => linkage.tail *= transform.affine(),
            }
        }
        linkage
    }

    /// What is left to go at these values: the way to the target, and the turn to its rotation as a vector.
    pub fn error(&mut self, values: &[f64]) -> [DVec3; 2] {
        let mut world = DAffine3::IDENTITY;
        for link in &mut self.links {
            link.frame = world * link.before;
            link.own = matrix(link.is_turn, link.axis, link.times * values[link.variable] + link.plus);
            world = link.frame * link.own;
        }
        world *= self.tail;
        let turn = self.goal.rotation.map_or(DVec3::ZERO, |wanted| {
            let left = wanted * nearest_rotation(world.matrix3).inverse();
            let left = if left.w < 0.0 { -left } else { left };
            left.xyz().normalize_or_zero() * 2.0 * left.xyz().length().atan2(left.w)
        });
        [self.goal.target - world.transform_point3(self.goal.point), turn]
    }

    /// At the values of the last call to [`error`](Self::error). A follower gives a second rate for its leader.
    pub fn rates(&self) -> impl Iterator<Item = Rate> {
        // Carrying the point back from the tip needs no inverse, so a zero scale does no harm.
        let mut point = self.tail.transform_point3(self.goal.point);
        self.links.iter().rev().map(move |link| {
            let (frame, moved) = (link.frame.matrix3, link.own.transform_point3(point));
            point = link.before.transform_point3(moved);
            let (velocity, spin) = if link.is_turn {
                (link.axis.cross(moved), (frame * link.axis).normalize_or_zero() * frame.determinant().signum())
            } else {
                (link.axis, DVec3::ZERO)
            };
            Rate { variable: link.variable, velocity: frame * velocity * link.times, spin: spin * link.times }
        })
    }
}

fn matrix(is_turn: bool, axis: DVec3, amount: f64) -> DAffine3 {
    if is_turn {
        DAffine3::from_mat3(DMat3::from_axis_angle(axis, amount))
    } else {
        DAffine3::from_translation(axis * amount)
    }
}
