//! The one model that every format is read into: nodes, steps, joints, shapes and clips.

#![warn(missing_docs)]
#![cfg_attr(not(feature = "viewer"), allow(dead_code, unused_imports, reason = "some of it serves only the window"))]

mod asset;
mod body;
mod builder;
mod channels;
mod checks;
mod clip;
mod correctives;
mod curve;
mod format;
mod inertia;
mod inputs;
mod joint;
mod keyframes;
mod material;
mod mesh;
mod motion;
mod options;
mod placement;
mod primitives;
mod report;
mod robot;
mod shape;
pub(crate) mod shared;
mod step;
mod texture;

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::OnceLock;

use glam::{DAffine3, DVec3};
use serde::{Deserialize, Serialize};

pub use asset::{Asset, RigSource};
pub(crate) use asset::{MeshFile, NodeOrigin};
pub(crate) use body::opposite_name;
pub use body::{Body, BodyPart, Limb, LimbKind, Side};
pub(crate) use builder::parents_first;
pub use builder::{BuildError, Culprit, RigBuilder};
pub use channels::{Channel, NodeChannels};
pub(crate) use clip::frame_at;
pub use clip::{Clip, ClipOrigin, Gap, Table, Track};
pub(crate) use correctives::Correctives;
pub use curve::{Curve, CurveKey, Ease, Turns};
pub use format::Format;
pub use inertia::Inertia;
pub use inputs::{Inputs, OutsideData, TextFile};
pub use joint::{AngleUnit, Follows, Joint, JointKind, JointRole, LengthUnit, Units};
pub use keyframes::Keyframes;
pub use material::{AlphaMode, Map, Material};
pub(crate) use mesh::set_smooth_normals;
pub use mesh::{Bone, Displacement, MAX_INFLUENCES, Mesh, MeshInstance, MeshVertex};
pub use motion::{BoneMap, Motion, MotionFile, NodeMatches};
pub use options::{BodyChoice, MeshUp, OpenOptions, OptionsTaken, QuaternionOrder};
pub use placement::{Floor, Placement, PlacementOverrides};
pub(crate) use primitives::{Primitive, Vertex};
pub(crate) use report::Report;
pub use report::{Note, NoteKind};
pub use robot::Tie;
pub use shape::{Geometry, Role, Shape};
pub(crate) use shape::{linear_from_srgb, parse_color, srgb_from_linear};
pub use step::{Drive, Step};
pub(crate) use texture::metal_from_specular;
pub use texture::{ImageFile, OpacityCode, Pixels, SpecularGloss, Texture, Wrap};

use crate::{Error, Result, words};

/// Joint values that the user has set, by joint index. They override the clip.
pub type Edits = BTreeMap<usize, f64>;

/// A frame in the hierarchy: a bone, a link, or anything else that has a matrix.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Node {
    /// Unique in its rig.
    pub name: String,
    /// The index of the node that it hangs from, which in a [`Rig`] is below its own. A root has none.
    pub parent: Option<usize>,
    /// The local matrix is the product of these, left to right.
    pub steps: Vec<Step>,
    /// What is drawn in its frame.
    pub shapes: Vec<Shape>,
    /// A camera, a light or the holder of a skinned mesh. Its place says nothing about the figure.
    pub is_helper: bool,
    /// The part of a person that the file says it is, in VRM's words, such as `leftUpperLeg`.
    pub body_part: Option<String>,
    /// A point that a capture system has tracked. It has a position, and no rotation.
    pub is_marker: bool,
    /// The other markers to which a line is drawn from this one.
    pub sticks: Vec<usize>,
    /// For a robot's link.
    pub inertia: Option<Box<Inertia>>,
    /// The loops that close at it.
    pub ties: Vec<Tie>,
}

impl Node {
    /// False for a helper that nothing is drawn around.
    pub(crate) fn is_in_figure(&self) -> bool {
        let is_loose = |instance: &MeshInstance| instance.mesh.outliers().any(|vertex| vertex.weights[0] == 0);
        !self.is_helper || self.shapes.iter().any(|shape| !shape.is_skinned() || shape.mesh().is_some_and(is_loose))
    }

    /// Whether its whole translation is a set of joints, as in an imported scene or at a capture's root.
    pub fn has_free_position(&self) -> bool {
        let drives = || self.steps.iter().filter_map(Step::drive);
        drives().any(|drive| matches!(drive, Drive::Position { .. }))
            || drives().filter(|drive| matches!(drive, Drive::Slide { .. })).count() >= 3
    }

    /// Where its first joint is in its parent's frame: the translation of the fixed steps before that joint.
    pub(crate) fn fixed_origin(&self) -> DVec3 {
        let leading_steps = self.steps.iter().map_while(Step::fixed);
        leading_steps.fold(DAffine3::IDENTITY, |product, step| product * step.affine()).translation
    }

    /// The words that tell which part of a body it is: what the file says of that, or else its name.
    pub fn part_name(&self) -> &str {
        self.body_part.as_deref().unwrap_or(&self.name)
    }

    /// Those of its shapes that are triangle meshes.
    pub fn meshes(&self) -> impl Iterator<Item = &MeshInstance> {
        self.shapes.iter().filter_map(Shape::mesh)
    }

    /// The joints that the node reads, in its steps and then in its morph targets. One may come twice.
    pub fn joints(&self) -> impl Iterator<Item = usize> + '_ {
        let driven = self.steps.iter().filter_map(Step::drive).map(Drive::joints);
        driven.chain(self.meshes().map(|mesh| mesh.morph_joints.clone())).flatten()
    }
}

/// An immutable forest of nodes, stored depth first, so that a subtree is a range and nothing recurses.
///
/// A *pose* of a rig is a slice with one number for each of its joints.
///
/// Methods that take an index panic if it is out of range, as slices do. The methods that find a node or a joint by
/// name give only good ones, and [`check_node`](Self::check_node) and [`check_joint`](Self::check_joint) test any
/// other.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Rig {
    nodes: Vec<Node>,
    subtree_ends: Vec<usize>,
    depths: Vec<usize>,
    joints: Vec<Joint>,
    owners: Vec<usize>,
    joint_indices: HashMap<String, usize>,
    /// Each follower comes after the joint that it follows.
    followers: Vec<(usize, Follows)>,
    units: Units,
    is_robot: bool,
    #[serde(skip)]
    body: OnceLock<Body>,
    /// With none, a person who has no shapes does.
    wears_mannequin: Option<bool>,
}

impl Rig {
    /// Depth first, so that each comes after its parent.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// One for each number of a pose, in the same order.
    pub fn joints(&self) -> &[Joint] {
        &self.joints
    }

    /// Each joint that follows another, with its rule. One comes after any follower that it follows.
    pub fn followers(&self) -> &[(usize, Follows)] {
        &self.followers
    }

    /// The free joint that decides `joint`, which may be itself, and how fast `joint` moves with it.
    pub fn leader(&self, joint: usize) -> (usize, f64) {
        let mut leader = joint;
        let mut times = 1.0;
        while let Some(follows) = self.joints[leader].follows {
            leader = follows.leader;
            times *= follows.times;
        }
        (leader, times)
    }

    /// How fast `joint` moves with the free joint that decides it, in `pose`.
    pub(crate) fn gear_ratio(&self, mut joint: usize, pose: &[f64]) -> f64 {
        let mut ratio = 1.0;
        while let Some(follows) = self.joints[joint].follows {
            ratio *= follows.slope(pose[follows.leader]);
            joint = follows.leader;
        }
        ratio
    }

    /// The joints that the user may set.
    pub fn free_joints(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.joints.len()).filter(|&joint| self.joints[joint].follows.is_none())
    }

    /// The unit of every angle in a pose.
    pub fn angle_unit(&self) -> AngleUnit {
        self.units.angle
    }

    /// The units of the angles and lengths in a pose.
    pub fn units(&self) -> Units {
        self.units
    }

    /// The role of the joints that a step reads.
    pub fn role_of(&self, drive: &Drive) -> JointRole {
        self.joints[drive.joints().start].role
    }

    /// The node and all its descendants.
    pub fn subtree(&self, node: usize) -> Range<usize> {
        node..self.subtree_ends[node]
    }

    /// The number of ancestors.
    pub fn depth(&self, node: usize) -> usize {
        self.depths[node]
    }

    /// The nodes that hang directly from `node`, in order.
    pub fn children(&self, node: usize) -> impl Iterator<Item = usize> + '_ {
        let inside = move |child: usize| if child < self.subtree_ends[node] { Some(child) } else { None };
        std::iter::successors(inside(node + 1), move |&child| inside(self.subtree_ends[child]))
    }

    /// The node, its parent, and so on up to its root.
    pub fn lineage(&self, node: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }

    /// The first node that reads a joint.
    pub fn owner(&self, joint: usize) -> usize {
        self.owners[joint]
    }

    /// Those of all the nodes, in order.
    pub fn shapes(&self) -> impl Iterator<Item = &Shape> {
        self.nodes.iter().flat_map(|node| &node.shapes)
    }

    /// Whether it has anything to draw besides bones. Collision geometry does not count.
    pub fn has_shapes(&self) -> bool {
        self.shapes().any(|shape| shape.role != Role::Collision)
    }

    /// Whether it is a set of markers, and no skeleton.
    pub fn has_markers(&self) -> bool {
        self.nodes.iter().any(|node| node.is_marker)
    }

    /// Whether the mannequin fits it: it is a whole person, with no body of its own from a model.
    pub fn can_wear_mannequin(&self) -> bool {
        self.body().is_whole_person() && !self.has_own_body()
    }

    /// Whether the mannequin is drawn and exported without being asked for.
    pub fn wears_mannequin(&self) -> bool {
        self.wears_mannequin.unwrap_or_else(|| !self.has_shapes()) && self.can_wear_mannequin()
    }

    /// Whether one of its shapes is a fitted body.
    pub fn has_own_body(&self) -> bool {
        self.shapes().any(|shape| shape.role == Role::Body)
    }

    /// What the user or the reader has said of the mannequin, if anything.
    pub(crate) fn mannequin_choice(&self) -> Option<bool> {
        self.wears_mannequin
    }

    pub(crate) fn set_wears_mannequin(&mut self, wears_mannequin: bool) {
        self.wears_mannequin = Some(wears_mannequin);
    }

    /// The same rig with these transforms in front of each root.
    pub(crate) fn behind(mut self, transforms: &[crate::math::Transform]) -> Self {
        for root in self.nodes.iter_mut().filter(|node| node.parent.is_none()) {
            root.steps.splice(..0, transforms.iter().copied().map(Step::Fixed));
        }
        self
    }

    /// The same rig with a skin in place of its other shapes.
    pub(crate) fn wearing(mut self, skin: Shape) -> Self {
        for node in &mut self.nodes {
            node.shapes.clear();
        }
        self.nodes[0].shapes.push(skin);
        self
    }

    /// The same rig, with its fitted body in this colour.
    pub(crate) fn with_body_color(mut self, color: [u8; 3]) -> Self {
        for shape in self.nodes.iter_mut().flat_map(|node| &mut node.shapes).filter(|shape| shape.role == Role::Body) {
            std::sync::Arc::make_mut(&mut shape.material).color = Some(color);
        }
        self
    }

    /// The index of the node with exactly this name. It searches the whole list.
    pub fn find_node(&self, name: &str) -> Option<usize> {
        self.nodes.iter().position(|node| node.name == name)
    }

    /// The index of the joint with exactly this name.
    pub fn find_joint(&self, name: &str) -> Option<usize> {
        self.joint_indices.get(name).copied()
    }

    /// Like [`find_joint`](Self::find_joint), but nothing for a joint that follows another.
    pub fn find_free_joint(&self, name: &str) -> Option<usize> {
        self.find_joint(name).filter(|&joint| self.joints[joint].follows.is_none())
    }

    /// The node with this name, or an error that gives the nearest match.
    pub fn node_named(&self, name: &str) -> Result<usize> {
        let names = self.nodes.iter().map(|node| node.name.as_str());
        self.find_node(name).ok_or_else(|| Error::new(words::unknown("node", name, names)))
    }

    /// The joint with this name, if the user may set it.
    pub fn free_joint_named(&self, name: &str) -> Result<usize> {
        let free = self.joints.iter().filter(|joint| joint.follows.is_none()).map(|joint| joint.name.as_str());
        let Some(index) = self.find_joint(name) else {
            return Err(Error::new(match self.find_joint(&format!("{name}.x")) {
                Some(_) => format!("`{name}` has one joint for each axis: use `{name}.x`, `{name}.y` or `{name}.z`"),
                None => words::unknown("joint", name, free),
            }));
        };
        match self.joints[index].follows {
            Some(follows) => {
                let leader = &self.joints[follows.leader].name;
                Err(Error::new(format!("joint `{name}` follows `{leader}`; set that joint instead")))
            }
            None => Ok(index),
        }
    }
}
