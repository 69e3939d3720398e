//! What only a robot has: mass, closed loops, and a base that may float.

use glam::{DAffine3, DMat4, DVec3};
use serde::{Deserialize, Serialize};

use super::{AngleUnit, Drive, JointRole, LimbKind, Rig, RigBuilder, Step};
use crate::math::{EulerOrder, nearest_rotation};

/// A point of one node that stays on a point of another, and so closes a loop.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Tie {
    /// In the frame of the node that has the tie.
    pub point: DVec3,
    /// With none, it is tied to the world.
    pub other: Option<usize>,
    /// In that one's frame.
    pub other_point: DVec3,
}

impl RigBuilder {
    /// The steps of a node that can be anywhere, and is at `rest` to start with. Its angles are in radians.
    pub(crate) fn add_free_joint(&mut self, name: &str, rest: DAffine3) -> [Step; 2] {
        let degrees = EulerOrder::ZYX.angles_near(nearest_rotation(rest.matrix3), DVec3::ZERO);
        let position = self.add_position(name, JointRole::Offset, rest.translation);
        [position, self.add_ball(name, EulerOrder::ZYX, degrees.map(f64::to_radians))].map(Step::Driven)
    }
}

impl Rig {
    /// Whether it is a machine from a robot description, whose limits and collision shapes are meant to hold.
    pub fn is_robot(&self) -> bool {
        self.is_robot
    }

    /// In kilograms, if the file gives any.
    pub fn mass(&self) -> Option<f64> {
        let mass: f64 = self.nodes.iter().flat_map(|node| &node.inertia).map(|inertia| inertia.mass).sum();
        if mass > 0.0 { Some(mass) } else { None }
    }

    /// Of all the nodes, whose matrices are `worlds`.
    pub fn center_of_mass(&self, worlds: &[DMat4]) -> Option<DVec3> {
        self.center_of(0..self.nodes.len(), |node, point| worlds[node].transform_point3(point))
    }

    /// `place` takes a point of a node to where it is.
    pub(crate) fn center_of(
        &self,
        nodes: std::ops::Range<usize>,
        place: impl Fn(usize, DVec3) -> DVec3,
    ) -> Option<DVec3> {
        let (mut moment, mut mass) = (DVec3::ZERO, 0.0);
        for node in nodes {
            if let Some(inertia) = &self.nodes[node].inertia {
                moment += inertia.mass * place(node, inertia.centre);
                mass += inertia.mass;
            }
        }
        if mass > 0.0 { Some(moment / mass) } else { None }
    }

    /// Whether some of its nodes are tied to others.
    pub fn has_loops(&self) -> bool {
        self.nodes.iter().any(|node| !node.ties.is_empty())
    }

    /// The root of the first of the largest trees. The others are props.
    pub(crate) fn main_root(&self) -> usize {
        let roots = (0..self.nodes.len()).filter(|&node| self.nodes[node].parent.is_none());
        roots.rev().max_by_key(|&root| self.subtree(root).len()).unwrap_or(0)
    }

    /// The node that carries most of the robot, if it can take any place and rotation.
    pub fn floating_base(&self) -> Option<usize> {
        let tree = self.subtree(self.main_root());
        let is_free = |node: usize| {
            let has = |is_kind: fn(&Drive) -> bool| self.nodes[node].steps.iter().filter_map(Step::drive).any(is_kind);
            has(|drive| matches!(drive, Drive::Position { .. })) && has(|drive| matches!(drive, Drive::Ball { .. }))
        };
        tree.clone().find(|&node| is_free(node) && 2 * self.subtree(node).len() >= tree.len())
    }

    /// Whether it is a robot that nothing holds up.
    pub(crate) fn stands_freely(&self) -> bool {
        self.is_robot && (self.floating_base().is_some() || self.leg_count() >= 2)
    }

    /// Whether it is a person or a robot whose steps can be followed.
    pub(crate) fn has_two_feet(&self) -> bool {
        self.body().ankles().is_some() || (self.is_robot && self.leg_count() == 2)
    }

    fn leg_count(&self) -> usize {
        self.body().limbs().iter().filter(|limb| limb.kind == LimbKind::Leg).count()
    }

    /// The same robot with a floating base. If it had none, six joints are added after all the others.
    pub(crate) fn with_floating_base(self: &std::sync::Arc<Self>) -> std::sync::Arc<Self> {
        if self.floating_base().is_some() || self.angle_unit() != AngleUnit::Radians {
            return self.clone();
        }
        let (nodes, joints) = (self.nodes.clone(), self.joints.clone());
        let mut builder = RigBuilder { nodes, joints, length_unit: self.units.length, is_robot: self.is_robot };
        let (root, own) = (self.main_root(), &self.nodes[self.main_root()]);
        let fixed: Vec<_> = own.steps.iter().map_while(Step::fixed).collect();
        let rest = fixed.iter().fold(DAffine3::IDENTITY, |product, step| product * step.affine());
        let steps = builder.add_free_joint(&own.name, rest);
        builder.nodes[root].steps.splice(..fixed.len(), steps);
        builder.build_imported(AngleUnit::Radians).map_or(self.clone(), Into::into)
    }
}
