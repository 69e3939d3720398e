//! Which nodes of a rig are the hips, the spine, the head and the limbs, and which are left and right.
//!
//! Names say most, where they use the usual words. Structure says the rest, so that a robot, a spider or a hand
//! has a description too.

mod bones;
mod branches;
mod names;
mod symmetry;
mod trunk;

pub(crate) use self::names::opposite_name;

use glam::{DAffine3, DVec3};

use self::bones::Bones;
use self::branches::Branches;
use self::names::{Labels, Word};
use self::trunk::Trunk;
use super::Rig;

/// The figure's own left or right.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    /// Toward +x, for a figure that has Y up and faces +z.
    Left,
    /// Toward −x, for the same figure.
    Right,
}

impl Side {
    /// Left, then right: the order of every pair of nodes.
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];
}

/// A bone of a person's arm or leg. Its node is the joint at the end nearer to the trunk.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum BodyPart {
    /// From the hip joint to the knee.
    Thigh,
    /// From the knee to the ankle.
    Shin,
    /// From the ankle to the ball of the foot.
    Foot,
    /// All the toes as one bone, from the ball of the foot.
    Toes,
    /// From the chest to the shoulder joint.
    Clavicle,
    /// From the shoulder joint to the elbow.
    UpperArm,
    /// From the elbow to the wrist.
    Forearm,
    /// From the wrist to the knuckles.
    Hand,
    /// One bone of a finger or of the thumb.
    Finger {
        /// From 0 for the thumb to 4 for the little finger.
        finger: usize,
        /// From 0 at the knuckle to at most 3.
        joint: usize,
    },
}

impl BodyPart {
    /// The long bones of a leg and its end, from the trunk outward.
    pub const LEG: [Self; 3] = [Self::Thigh, Self::Shin, Self::Foot];
    /// The long bones of an arm and its end, from the trunk outward.
    pub const ARM: [Self; 3] = [Self::UpperArm, Self::Forearm, Self::Hand];
}

/// What the names in a limb say that it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LimbKind {
    /// It names a thigh, a knee, a foot or the like. So does an animal's foreleg that ends in a foot.
    Leg,
    /// It names an elbow, a hand or the like, and no part of a leg.
    Arm,
    /// A neck, a tail, a finger of a lone hand, or a limb whose names say nothing.
    Other,
}

/// A branch of the rig that leaves the trunk. It is the whole subtree of its `root`, fingers and toes included.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limb {
    /// Whether it is a leg, an arm or neither.
    pub kind: LimbKind,
    /// `None` for a limb in the middle, such as a tail.
    pub side: Option<Side>,
    /// Its first node.
    pub root: usize,
    /// The foot of a leg or the hand of an arm, where a name tells which node that is.
    pub end: Option<usize>,
    /// The node that is farthest from the root, measured along the bones at rest.
    pub tip: usize,
}

/// The description of a rig's body, from [`Rig::body`]. Every number in it is the index of a node of that rig.
///
/// It depends on no clip. In a rig of several figures, the trunk and the bones are those of the first.
#[derive(Debug, Clone)]
pub struct Body {
    trunk: Trunk,
    bones: Bones,
    limbs: Vec<Limb>,
    mirror_pairs: Vec<[usize; 2]>,
    /// Left and right.
    ankles: [Option<usize>; 2],
    // One entry for each node.
    sides: Vec<Option<Side>>,
    is_fork: Vec<bool>,
    is_trunk: Vec<bool>,
    is_prop: Vec<bool>,
}

impl Rig {
    /// Which nodes are the hips, the spine and the limbs. The first call works that out, in time proportional to
    /// the number of nodes, and later calls are free.
    pub fn body(&self) -> &Body {
        self.body.get_or_init(|| Body::describe(self))
    }
}

impl Body {
    fn describe(rig: &Rig) -> Self {
        let labels = Labels::read(rig);
        let positions = rest_positions(rig);
        let branches = Branches::measure(rig, &labels, &positions);

        let mut own_sides: Vec<Option<Side>> = (0..rig.nodes().len()).map(|node| labels.side(node)).collect();
        let mut mirror_pairs = symmetry::pairs_by_name(rig, &labels);
        if mirror_pairs.is_empty() {
            mirror_pairs = symmetry::pairs_by_shape(rig, &positions, &branches);
            for &[left, right] in &mirror_pairs {
                own_sides[left] = Some(Side::Left);
                own_sides[right] = Some(Side::Right);
            }
        }
        let sides = inherit_sides(rig, &own_sides);
        let is_fork = branches.forks(rig, &own_sides);

        let bones = Bones::find(rig, &labels);
        let twins = symmetry::twins(rig, &mirror_pairs);
        let mut limbs = Vec::new();
        for root in branches.limb_roots(rig, &is_fork) {
            let (kind, end) = bones.kind_and_end(rig, &labels, root);
            // Two eyes give a neck no side. Only a node whose twin is in another limb does.
            let nodes = rig.subtree(root);
            let paired = nodes.clone().find(|&node| !nodes.contains(&twins[node]));
            limbs.push(Limb { kind, side: sides[paired.unwrap_or(root)], root, end, tip: branches.tip(root) });
        }

        let trunk = Trunk::find(rig, &labels, &bones, &limbs);
        let is_trunk = mark_trunk(rig, &labels, &bones, &trunk);
        let is_prop = mark_props(rig, &bones, &trunk);
        let ankles =
            Side::BOTH.map(|side| bones.get(side, BodyPart::Foot).or_else(|| bones.loose_foot(rig, &labels, side)));
        Self { trunk, bones, limbs, mirror_pairs, ankles, sides, is_fork, is_trunk, is_prop }
    }

    /// The foot's bone, even where it is a solver's target that does not hang from its leg.
    pub fn ankle(&self, side: Side) -> Option<usize> {
        self.ankles[side as usize]
    }

    /// Both of those, left and then right.
    pub fn ankles(&self) -> Option<[usize; 2]> {
        Some([self.ankles[0]?, self.ankles[1]?])
    }

    /// The node that the legs and the spine hang from, or the first from which several limbs do. A single chain
    /// has none.
    pub fn hips(&self) -> Option<usize> {
        self.trunk.hips
    }

    /// The nodes that turn, from above the hips up to the chest.
    pub fn spine(&self) -> &[usize] {
        &self.trunk.spine
    }

    /// The top of the spine, or the hips if there is no spine.
    pub fn chest(&self) -> Option<usize> {
        self.spine().last().copied().or(self.hips())
    }

    /// The nodes that turn between the chest and the head, from the chest up.
    pub fn neck(&self) -> &[usize] {
        &self.trunk.neck
    }

    /// The joint at the base of the skull.
    pub fn head(&self) -> Option<usize> {
        self.trunk.head
    }

    /// Every limb, in the order of the rig's nodes. No two share a node, and a single chain is one limb.
    pub fn limbs(&self) -> &[Limb] {
        &self.limbs
    }

    /// The node of one of a person's bones. A robot whose hip or shoulder is a row of hinges has no bones in that
    /// limb, since no one node takes a thigh's whole turn; see [`limbs`](Self::limbs).
    pub fn bone(&self, side: Side, part: BodyPart) -> Option<usize> {
        self.bones.get(side, part)
    }

    /// The left and the right bone of this kind, if both are there.
    pub fn bone_pair(&self, part: BodyPart) -> Option<[usize; 2]> {
        self.bones.pair(part)
    }

    /// Every bone that was found, with its node.
    pub fn bones(&self) -> impl Iterator<Item = (Side, BodyPart, usize)> + '_ {
        self.bones.iter()
    }

    /// Whether the names show at least one arm or leg like a person's.
    pub fn has_bones(&self) -> bool {
        !self.bones.is_empty()
    }

    /// Whether it has hips, two legs down to the feet, and two arms down to the forearms.
    pub fn is_whole_person(&self) -> bool {
        let mut parts = BodyPart::LEG.into_iter().chain([BodyPart::UpperArm, BodyPart::Forearm]);
        self.hips().is_some() && parts.all(|part| self.bone_pair(part).is_some())
    }

    /// The nodes of the bones, the hips, the spine, the neck and the head.
    pub fn landmarks(&self) -> impl Iterator<Item = usize> + '_ {
        self.bones.nodes().chain(self.trunk.nodes())
    }

    /// Each left node with its right one. They are paired by name or, if no names pair up, by the symmetry of the
    /// rest pose. Then left is taken to be +x, +y or −z, as it is in most files.
    pub fn mirror_pairs(&self) -> &[[usize; 2]] {
        &self.mirror_pairs
    }

    /// The side of a node, which is that of the limb that it is in. `None` in the middle, and for no such node.
    pub fn side(&self, node: usize) -> Option<Side> {
        self.sides.get(node).copied().flatten()
    }

    /// Whether the body divides at this node, as at the hips and the chest. A hand on an arm does not count.
    pub fn is_fork(&self, node: usize) -> bool {
        self.is_fork.get(node) == Some(&true)
    }

    /// Whether the node is a person's hips or spine, or is named as a part of the trunk.
    pub fn is_trunk(&self, node: usize) -> bool {
        self.is_trunk.get(node) == Some(&true)
    }

    /// Whether the rig is of a person with two feet, and this node is no landmark, lies between none, and is no
    /// part of a foot. Such a node may be a sword or a horse, so it says nothing of where the person stands.
    pub fn is_prop(&self, node: usize) -> bool {
        self.is_prop.get(node) == Some(&true)
    }
}

/// The origin of each node in the rest pose, in the file's own axes and units.
fn rest_positions(rig: &Rig) -> Vec<DVec3> {
    let pose: Vec<f64> = rig.joints().iter().map(|joint| joint.rest).collect();
    // The matrices of the last node's ancestors are all that a depth-first walk needs.
    let mut ancestors: Vec<DAffine3> = Vec::new();
    let mut positions = Vec::with_capacity(rig.nodes().len());
    for (index, node) in rig.nodes().iter().enumerate() {
        ancestors.truncate(rig.depth(index));
        let mut world = ancestors.last().copied().unwrap_or(DAffine3::IDENTITY);
        for step in &node.steps {
            step.resolve(&pose, rig.angle_unit(), |transform, _| world *= transform.affine());
        }
        ancestors.push(world);
        positions.push(world.translation);
    }
    positions
}

/// The outer side wins, so the right finger of a left gripper is on the left.
fn inherit_sides(rig: &Rig, own_sides: &[Option<Side>]) -> Vec<Option<Side>> {
    let mut sides: Vec<Option<Side>> = Vec::with_capacity(own_sides.len());
    for (node, &own_side) in rig.nodes().iter().zip(own_sides) {
        let inherited = node.parent.and_then(|parent| sides[parent]);
        sides.push(inherited.or(own_side));
    }
    sides
}

fn mark_trunk(rig: &Rig, labels: &Labels, bones: &Bones, trunk: &Trunk) -> Vec<bool> {
    let is_named = |node| labels.has(node, &[Word::Pelvis, Word::Hip, Word::Spine]);
    let mut is_trunk: Vec<bool> = (0..rig.nodes().len()).map(is_named).collect();
    // Without bones, the hips are only the first fork, which may be the root of a whole scene.
    if !bones.is_empty() {
        for &node in trunk.hips.iter().chain(&trunk.spine) {
            is_trunk[node] = true;
        }
    }
    is_trunk
}

fn mark_props(rig: &Rig, bones: &Bones, trunk: &Trunk) -> Vec<bool> {
    let Some(feet) = bones.pair(BodyPart::Foot) else { return Vec::new() };
    let mut is_prop = vec![true; rig.nodes().len()];
    for landmark in bones.nodes().chain(trunk.nodes()) {
        for node in rig.lineage(landmark) {
            let is_above_hips = trunk.hips.is_some_and(|hips| node < hips);
            if is_above_hips || !is_prop[node] {
                break;
            }
            is_prop[node] = false;
        }
    }
    for foot in feet {
        is_prop[rig.subtree(foot)].fill(false);
    }
    is_prop
}
