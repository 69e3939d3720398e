//! The steps from a root to one goal, with all that the solver may not move folded into constants.

use glam::{DAffine3, DMat3, DVec3};

use super::Goal;
use crate::eval::steps::DriveValue;
use crate::math::nearest_rotation;
use crate::rig::{AngleUnit, Drive, Rig, Step};

/// One degree of freedom, with its unit axis.
#[derive(Clone, Copy)]
enum Freedom {
    Turn(DVec3),
    Slide(DVec3),
}

impl Freedom {
    /// `amount` is in radians for a turn, and in the file's units for a slide.
    fn matrix(self, amount: f64) -> DAffine3 {
        match self {
            Self::Turn(axis) => DAffine3::from_mat3(DMat3::from_axis_angle(axis, amount)),
            Self::Slide(axis) => DAffine3::from_translation(axis * amount),
        }
    }
}

/// A constant matrix, and then a freedom by the amount `times · variable + plus`.
struct MovingStep {
    before: DAffine3,
    freedom: Freedom,
    variable: usize,
    times: f64,
    plus: f64,
    /// From the last evaluation: the world matrix of the frame that the freedom acts in, and the freedom's own matrix.
    frame: DAffine3,
    matrix: DAffine3,
}

pub struct Linkage {
    steps: Vec<MovingStep>,
    /// The constant matrix after the last moving step.
    tail: DAffine3,
    pub goal: Goal,
}

/// What is left to go, in the world.
pub struct GoalError {
    /// From the goal's point to its target.
    pub position: DVec3,
    /// The turn to the goal's rotation, as its axis times its radians.
    pub rotation: DVec3,
}

/// How the goal's point moves, and its node turns, for one unit of a variable.
pub struct Derivative {
    pub variable: usize,
    pub velocity: DVec3,
    pub angular_velocity: DVec3,
}

impl Linkage {
    /// `variables` are the joints that the solver may move, sorted. All others keep their values in `pose`.
    pub fn new(rig: &Rig, pose: &[f64], variables: &[usize], goal: Goal) -> Self {
        let mut linkage = Self { steps: Vec::new(), tail: DAffine3::IDENTITY, goal };
        let lineage: Vec<usize> = rig.lineage(goal.node).collect();
        for step in lineage.into_iter().rev().flat_map(|node| &rig.nodes()[node].steps) {
            match *step {
                Step::Driven(Drive::Hinge { joint, axis }) => {
                    linkage.add_joint(rig, pose, variables, joint, Freedom::Turn(axis));
                }
                Step::Driven(Drive::Slide { joint, axis }) => {
                    linkage.add_joint(rig, pose, variables, joint, Freedom::Slide(axis));
                }
                Step::Driven(Drive::Ball { first, order }) => {
                    for axis in order.axes() {
                        linkage.add_joint(rig, pose, variables, first + axis.index(), Freedom::Turn(axis.vector()));
                    }
                }
                Step::Driven(Drive::Position { first }) => {
                    for (joint, axis) in (first..).zip(DVec3::AXES) {
                        linkage.add_joint(rig, pose, variables, joint, Freedom::Slide(axis));
                    }
                }
                Step::Driven(stretch) => {
                    linkage.tail = DriveValue::of(&stretch, pose, rig.angle_unit()).after(linkage.tail);
                }
                Step::Fixed(transform) => linkage.tail *= transform.affine(),
            }
        }
        linkage
    }

    /// Adds a moving step if `joint` is a variable or follows one, and otherwise folds it into the tail.
    fn add_joint(&mut self, rig: &Rig, pose: &[f64], variables: &[usize], joint: usize, freedom: Freedom) {
        let amount_per_value = match freedom {
            Freedom::Turn(_) => AngleUnit::Radians.convert(1.0, rig.angle_unit()),
            Freedom::Slide(_) => 1.0,
        };
        let (leader, ratio) = (rig.leader(joint).0, rig.gear_ratio(joint, pose));
        let Ok(variable) = variables.binary_search(&leader) else {
            self.tail *= freedom.matrix(amount_per_value * pose[joint]);
            return;
        };
        self.steps.push(MovingStep {
            before: std::mem::replace(&mut self.tail, DAffine3::IDENTITY),
            freedom,
            variable,
            times: amount_per_value * ratio,
            plus: amount_per_value * (pose[joint] - ratio * pose[leader]),
            frame: DAffine3::IDENTITY,
            matrix: DAffine3::IDENTITY,
        });
    }

    /// What is left to go when the variables have these values.
    pub fn error(&mut self, values: &[f64]) -> GoalError {
        let mut world = DAffine3::IDENTITY;
        for step in &mut self.steps {
            step.frame = world * step.before;
            step.matrix = step.freedom.matrix(step.times * values[step.variable] + step.plus);
            world = step.frame * step.matrix;
        }
        world *= self.tail;

        let mut rotation = DVec3::ZERO;
        if let Some(wanted) = self.goal.rotation {
            let turn = wanted * nearest_rotation(world.matrix3).inverse();
            let shortest = if turn.w < 0.0 { -turn } else { turn };
            rotation = shortest.xyz().normalize_or_zero() * 2.0 * shortest.xyz().length().atan2(shortest.w);
        }
        GoalError { position: self.goal.target - world.transform_point3(self.goal.point), rotation }
    }

    /// At the values of the last call to [`error`](Self::error). A follower gives a second entry for its leader.
    pub fn derivatives(&self) -> impl Iterator<Item = Derivative> {
        // Carrying the point back from the tip needs no inverse, so a zero scale does no harm.
        let mut point = self.tail.transform_point3(self.goal.point);
        self.steps.iter().rev().map(move |step| {
            let frame = step.frame.matrix3;
            let point_in_frame = step.matrix.transform_point3(point);
            point = step.before.transform_point3(point_in_frame);
            let (velocity_in_frame, spin_axis) = match step.freedom {
                // A mirrored frame turns the other way.
                Freedom::Turn(axis) => {
                    (axis.cross(point_in_frame), (frame * axis).normalize_or_zero() * frame.determinant().signum())
                }
                Freedom::Slide(axis) => (axis, DVec3::ZERO),
            };
            Derivative {
                variable: step.variable,
                velocity: frame * velocity_in_frame * step.times,
                angular_velocity: spin_axis * step.times,
            }
        })
    }
}
