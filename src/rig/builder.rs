//! Turns nodes in any order into a valid [`Rig`].

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use glam::DVec3;

use super::{
    AngleUnit, Drive, Follows, Geometry, Joint, JointKind, JointRole, LengthUnit, MeshInstance, MeshVertex, Node, Rig,
    Step, Units,
};
use crate::math::{Axis, EulerOrder};
use crate::{Error, limits, words};

/// Nodes refer to their parents, and steps to their joints, by position in these lists.
/// Building sorts the nodes depth first and leaves the joints where they are.
#[derive(Debug, Clone, Default)]
pub struct RigBuilder {
    /// In any order, as long as no node is its own ancestor.
    pub nodes: Vec<Node>,
    /// In the order that a pose will have them.
    pub joints: Vec<Joint>,
    /// What the values of the sliding joints are in.
    pub length_unit: LengthUnit,
    /// See [`Rig::is_robot`].
    pub is_robot: bool,
}

/// The entry of the builder that is at fault, so that a reader can give its line.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Culprit {
    /// The whole, which has no nodes or too many.
    Rig,
    /// An index into [`RigBuilder::nodes`].
    Node(usize),
    /// An index into [`RigBuilder::joints`].
    Joint(usize),
}

/// Why some nodes and joints do not make a rig. `?` turns it into an [`Error`].
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct BuildError {
    /// What has to be mended.
    pub culprit: Culprit,
    /// The cause, with the name of the node or the joint.
    pub message: String,
}

impl From<BuildError> for Error {
    fn from(error: BuildError) -> Self {
        Self::new(error.message)
    }
}

fn fault<T>(culprit: Culprit, message: String) -> Result<T, BuildError> {
    Err(BuildError { culprit, message })
}

impl RigBuilder {
    /// Adds a node with no shapes, and returns its index in the builder.
    pub fn add_node(&mut self, name: impl Into<String>, parent: Option<usize>, steps: Vec<Step>) -> usize {
        self.nodes.push(Node { name: name.into(), parent, steps, ..Node::default() });
        self.nodes.len() - 1
    }

    /// Returns the joint's index, for a step to read.
    pub fn add_joint(&mut self, joint: Joint) -> usize {
        self.joints.push(joint);
        self.joints.len() - 1
    }

    /// Adds the joints `STEMx`, `STEMy` and `STEMz`, and returns the first.
    fn add_triple(&mut self, stem: &str, kind: JointKind, role: JointRole, rest: DVec3) -> usize {
        let first = self.joints.len();
        for axis in Axis::ALL {
            let name = format!("{stem}{}", axis.name());
            self.joints.push(Joint { role, rest: rest[axis.index()], ..Joint::new(name, kind) });
        }
        first
    }

    /// A rotation by the new joints `NAME.x`, `NAME.y` and `NAME.z`.
    pub fn add_ball(&mut self, name: &str, order: EulerOrder, rest: DVec3) -> Drive {
        Drive::Ball {
            first: self.add_triple(&format!("{name}."), JointKind::Ball, JointRole::Articulation, rest),
            order,
        }
    }

    /// A translation by the new joints `NAME.tx`, `NAME.ty` and `NAME.tz`.
    pub fn add_position(&mut self, name: &str, role: JointRole, rest: DVec3) -> Drive {
        Drive::Position { first: self.add_triple(&format!("{name}.t"), JointKind::Slide, role, rest) }
    }

    /// A scale by the new joints `NAME.sx`, `NAME.sy` and `NAME.sz`.
    pub fn add_stretch(&mut self, name: &str, rest: DVec3) -> Drive {
        Drive::Stretch {
            first: self.add_triple(&format!("{name}.s"), JointKind::Scale, JointRole::Offset, rest),
            inverse: false,
        }
    }

    /// For an imported file, whose joints are named after nodes and so may clash.
    pub(crate) fn build_imported(mut self, angle_unit: AngleUnit) -> Result<Rig, BuildError> {
        words::make_unique(self.joints.iter_mut().map(|joint| &mut joint.name));
        self.build(angle_unit)
    }

    /// Checks everything, and sorts the nodes depth first. Names must be unique, indices must exist, numbers must be
    /// finite, and neither parents nor followers may form a cycle.
    pub fn build(self, angle_unit: AngleUnit) -> Result<Rig, BuildError> {
        Ok(self.build_with_order(angle_unit)?.0)
    }

    /// Like [`build`](Self::build), and also gives each node's index in the builder.
    pub fn build_with_order(self, angle_unit: AngleUnit) -> Result<(Rig, Vec<usize>), BuildError> {
        limits::check_node_count(self.nodes.len()).or_else(|error| fault(Culprit::Rig, error.message))?;
        self.check_nodes()?;
        let joint_indices = self.index_joints()?;
        let followers = self.order_followers()?;
        let order = self.depth_first_order()?;

        let Self { nodes, mut joints, length_unit, is_robot } = self;
        let units = Units { angle: angle_unit, length: length_unit };
        for &(joint, follows) in &followers {
            joints[joint].rest = follows.value(joints[follows.leader].rest);
        }
        let nodes = reordered(nodes, &order);
        let mut depths = vec![0; nodes.len()];
        for (index, node) in nodes.iter().enumerate() {
            depths[index] = node.parent.map_or(0, |parent| depths[parent] + 1);
        }
        // Backward, so that children come before their parents, and a joint ends up with the first node that reads it.
        let mut subtree_ends: Vec<usize> = (1..=nodes.len()).collect();
        let mut owners = vec![0; joints.len()];
        for (index, node) in nodes.iter().enumerate().rev() {
            for joint in node.joints() {
                owners[joint] = index;
            }
            if let Some(parent) = node.parent {
                subtree_ends[parent] = subtree_ends[parent].max(subtree_ends[index]);
            }
        }
        let body = Default::default();
        Ok((
            Rig {
                nodes,
                subtree_ends,
                depths,
                joints,
                owners,
                joint_indices,
                followers,
                units,
                is_robot,
                body,
                wears_mannequin: None,
            },
            order,
        ))
    }

    fn check_nodes(&self) -> Result<(), BuildError> {
        if self.nodes.is_empty() {
            return fault(Culprit::Rig, "the rig has no nodes".into());
        }
        let mut names = HashSet::with_capacity(self.nodes.len());
        for (index, node) in self.nodes.iter().enumerate() {
            let problem = if !names.insert(node.name.as_str()) {
                "is repeated: each node needs a name of its own"
            } else if node.parent.is_some_and(|parent| parent >= self.nodes.len()) {
                "has a parent that does not exist"
            } else if node.sticks.iter().any(|&other| other >= self.nodes.len()) {
                "has a stick to a node that does not exist"
            } else if node.ties.iter().any(|tie| tie.other >= Some(self.nodes.len())) {
                "is tied to a node that does not exist"
            } else if !self.has_joints_of(node) {
                "uses a joint that does not exist"
            } else if node.meshes().any(|instance| !self.has_bones_of(instance)) {
                "has a mesh whose skin names a bone that does not exist"
            } else if !node.steps.iter().all(Step::is_finite) {
                "has a number that is not finite"
            } else {
                continue;
            };
            return fault(Culprit::Node(index), format!("node `{}` {problem}", node.name));
        }
        Ok(())
    }

    fn has_joints_of(&self, node: &Node) -> bool {
        let count = self.joints.len();
        // The first is tested first, since the end of a wild index's range could overflow.
        let fits = |drive: &Drive| drive.first_joint() < count && drive.joints().end <= count;
        let has_weights = |joints: &Range<usize>| joints.start <= joints.end && joints.end <= count;
        node.steps.iter().filter_map(Step::drive).all(fits)
            && node
                .meshes()
                .all(|instance| has_weights(&instance.morph_joints) && has_weights(&instance.deforming_joints()))
    }

    fn has_bones_of(&self, MeshInstance { mesh, skin, .. }: &MeshInstance) -> bool {
        let is_in_skin = |vertex: &MeshVertex| vertex.influences().all(|(bone, _)| bone < skin.len());
        skin.is_empty()
            || (skin.iter().all(|bone| bone.node < self.nodes.len()) && mesh.vertices().iter().all(is_in_skin))
    }

    fn index_joints(&self) -> Result<HashMap<String, usize>, BuildError> {
        let mut indices = HashMap::with_capacity(self.joints.len());
        for (index, joint) in self.joints.iter().enumerate() {
            let problem = if indices.insert(joint.name.clone(), index).is_some() {
                "is repeated: each joint needs a name of its own"
            } else if joint.min.zip(joint.max).is_some_and(|(min, max)| min > max) {
                "has a min above its max"
            } else if !joint.rest.is_finite() {
                "has a value that is not finite"
            } else if joint.follows.is_some_and(|follows| follows.leader >= self.joints.len()) {
                "follows a joint that does not exist"
            } else {
                continue;
            };
            return fault(Culprit::Joint(index), format!("joint `{}` {problem}", joint.name));
        }
        Ok(indices)
    }

    fn order_followers(&self) -> Result<Vec<(usize, Follows)>, BuildError> {
        match parents_first(self.joints.iter().map(|joint| joint.follows.map(|follows| follows.leader)).collect()) {
            Ok(order) => Ok(order.into_iter().filter_map(|joint| Some((joint, self.joints[joint].follows?))).collect()),
            Err(joint) => {
                fault(Culprit::Joint(joint), format!("joint `{}` follows itself: a cycle", self.joints[joint].name))
            }
        }
    }

    fn depth_first_order(&self) -> Result<Vec<usize>, BuildError> {
        parents_first(self.nodes.iter().map(|node| node.parent).collect()).or_else(|node| {
            fault(Culprit::Node(node), format!("node `{}` is its own ancestor: a cycle", self.nodes[node].name))
        })
    }
}

/// A forest in depth-first order with siblings as given, or else an entry that lies on a cycle.
pub(crate) fn parents_first(parents: Vec<Option<usize>>) -> Result<Vec<usize>, usize> {
    let count = parents.len();
    // The roots are the children of one more entry, at `count`.
    let mut first_child = vec![None; count + 1];
    let mut next_sibling = vec![None; count];
    for (index, parent) in parents.iter().enumerate().rev() {
        next_sibling[index] = first_child[parent.unwrap_or(count)].replace(index);
    }
    let mut order = Vec::with_capacity(count);
    let mut reached = vec![false; count];
    let mut pending: Vec<usize> = first_child[count].into_iter().collect();
    while let Some(index) = pending.pop() {
        order.push(index);
        reached[index] = true;
        pending.extend(next_sibling[index]);
        pending.extend(first_child[index]);
    }
    // What no root leads to is on a cycle or hangs from one, so its ancestors come round to one that is on it.
    let Some(mut stray) = reached.iter().position(|reached| !reached) else { return Ok(order) };
    while !reached[stray] {
        reached[stray] = true;
        stray = parents[stray].unwrap_or(stray);
    }
    Err(stray)
}

/// The nodes in `order`, with their references to one another renumbered.
fn reordered(mut nodes: Vec<Node>, order: &[usize]) -> Vec<Node> {
    let mut new_index = vec![0; order.len()];
    for (new, &old) in order.iter().enumerate() {
        new_index[old] = new;
    }
    for node in &mut nodes {
        node.parent = node.parent.map(|old| new_index[old]);
        for other in node.sticks.iter_mut().chain(node.ties.iter_mut().flat_map(|tie| &mut tie.other)) {
            *other = new_index[*other];
        }
        for shape in &mut node.shapes {
            let Geometry::Mesh(instance) = &mut shape.geometry else { continue };
            for bone in &mut instance.skin {
                bone.node = new_index[bone.node];
            }
        }
    }
    order.iter().map(|&old| std::mem::take(&mut nodes[old])).collect()
}
