//! A new limb: a node with a joint and a shape, at the end of another.

use glam::{DAffine3, DQuat, DVec3};
use toml_edit::{InlineTable, Item};

use super::declared::{Offset, OffsetSteps, Solid, items};
use super::placing::{inline_table, insert_step, lengths_text, rest_worlds, write_offset};
use super::{Editing, fresh_name, node_list};
use crate::Result;
use crate::formats::toml_files::lists;
use crate::math::Bounds;

/// In metres, in a rig that has nothing to measure by.
const FIRST_LENGTH: f64 = 0.4;
/// On a node with no shape, as a share of the rig's size.
const SHARE_OF_RIG: f64 = 0.3;
/// A shape is a rod if it is this many times as long as it is thick. A limb on a rod is a little smaller than it.
const ROD_RATIO: f64 = 1.5;
const TAPER: f64 = 0.85;
/// On any other shape, a limb is this many times as long as that is wide.
const LENGTH_ON_BODY: f64 = 1.2;
const RADIUS_OF_LENGTH: f64 = 0.07;
/// The radius of a sphere, a cone or a torus, as a share of the length that a rod would have.
const BULK_OF_LENGTH: f64 = 0.35;
/// The radius of the tube, as a share of the outer one.
const TUBE_OF_TORUS: f64 = 0.2;
/// A limb is turned by this many degrees, as often as it takes to clear those that are there already.
const FAN_DEGREES: f64 = 30.0;
const FAN_PLACES: usize = 12;
/// Two offsets whose matrices differ by less than this are the same.
const SAME_OFFSET: f64 = 1e-4;
/// By depth in the tree, so that neighbours differ.
const COLORS: [&str; 6] = ["#9682c8", "#5b8fb9", "#f2b134", "#c8553d", "#58a88a", "#d8dbe0"];

/// How a new limb moves.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum LimbJoint {
    /// About one axis.
    #[default]
    Hinge,
    /// About all three.
    Ball,
    /// Along itself.
    Slide,
    /// Not at all.
    Fixed,
}

impl LimbJoint {
    /// Each with its name.
    pub const ALL: [(Self, &str); 4] =
        [(Self::Hinge, "hinge"), (Self::Ball, "ball"), (Self::Slide, "slide"), (Self::Fixed, "no joint")];
}

/// What a new limb looks like.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "they are the shapes of a rig file")]
pub enum LimbShape {
    #[default]
    Capsule,
    Cylinder,
    Box,
    Cone,
    Sphere,
    Torus,
}

impl LimbShape {
    /// Each with its key in a rig file.
    pub const ALL: [(Self, &str); 6] = [
        (Self::Capsule, "capsule"),
        (Self::Cylinder, "cylinder"),
        (Self::Box, "box"),
        (Self::Cone, "cone"),
        (Self::Sphere, "sphere"),
        (Self::Torus, "torus"),
    ];

    fn solid(self, length: f64, radius: f64) -> Solid {
        let bulk = BULK_OF_LENGTH * length;
        let sizes = match self {
            Self::Capsule | Self::Cylinder => vec![radius, length],
            Self::Box => vec![2.0 * radius, length, 2.0 * radius],
            Self::Cone => vec![bulk, 1.5 * bulk],
            Self::Sphere => vec![bulk],
            Self::Torus => vec![bulk, radius],
        };
        self.with_sizes(sizes.into_iter().map(two_digits).collect())
    }

    /// With about this half size.
    pub(super) fn filling(self, half_size: DVec3) -> Solid {
        let (radius, length, largest) = (half_size.x.max(half_size.z), 2.0 * half_size.y, half_size.max_element());
        self.with_sizes(match self {
            Self::Capsule | Self::Cylinder | Self::Cone => vec![radius, length],
            Self::Box => (2.0 * half_size).to_array().to_vec(),
            Self::Sphere => vec![largest],
            Self::Torus => vec![(1.0 - TUBE_OF_TORUS) * largest, TUBE_OF_TORUS * largest],
        })
    }

    fn with_sizes(self, sizes: Vec<f64>) -> Solid {
        Solid { kind: Self::ALL[self as usize].1, sizes, node_from_shape: DAffine3::IDENTITY }
    }
}

/// Rounded as a person would choose it.
pub(super) fn two_digits(length: f64) -> f64 {
    format!("{length:.1e}").parse().unwrap_or(length)
}

/// The length and the radius of a limb that continues `parent`.
fn size_after(parent: &Solid) -> (f64, f64) {
    let (half, along) = (parent.scaled_half_size(), parent.outward().abs());
    let (half_length, radius) = (half.dot(along), (half * (DVec3::ONE - along)).max_element());
    if half_length > ROD_RATIO * radius {
        return (TAPER * 2.0 * half_length, TAPER * radius);
    }
    let length = LENGTH_ON_BODY * 2.0 * half.max_element();
    (length, RADIUS_OF_LENGTH * length)
}

impl Editing<'_> {
    /// Returns its full name.
    pub(super) fn add_limb(&mut self, joint: LimbJoint, shape: LimbShape) -> Result<String> {
        let (rig, prefix) = (&*self.asset.rig, self.prefix(self.node));
        let declared = self.declared(self.node);
        let solids = items(&declared, "shapes").iter().filter_map(Solid::of);
        let solids = solids.filter(|solid| solid.scaled_half_size().min_element() > 0.0);
        let farthest = solids.max_by(|a, b| a.end().length().total_cmp(&b.end().length()));
        let (length, radius) = match &farthest {
            Some(solid) => size_after(solid),
            None => (self.usual_length(), RADIUS_OF_LENGTH * self.usual_length()),
        };

        let taken = self.names_in_list();
        let name = fresh_name("limb", |name| taken.nodes.contains(name) || taken.joints.contains(name));
        let keys = [("name", name.as_str()), ("parent", &rig.nodes()[self.node].name[prefix.len()..])];
        let mut table = Item::Table(InlineTable::from_iter(keys).into_table());
        if let Some(step) = joint_step(joint, &name, two_digits(length), !rig.has_shapes()) {
            insert_step(&mut table, 0, &step)?;
        }
        write_offset(&mut table, &toml::Table::new(), self.free_offset(farthest.as_ref()))?;

        let solid = shape.solid(length, radius);
        let color = COLORS[(rig.depth(self.node) + 1) % COLORS.len()];
        let (sizes, centre) = (lengths_text(&solid.sizes), lengths_text(&[0.0, solid.half_size().y, 0.0]));
        let shape =
            format!("{{ {} = {sizes}, color = \"{color}\", steps = [{{ translate = {centre} }}] }}", solid.kind);
        lists::push(&mut table["shapes"], inline_table(&shape)?);

        let index = self.index_after_subtree();
        lists::insert(node_list(&mut self.document, &self.origins[self.node]), index, table);
        Ok(prefix + &name)
    }

    /// For a limb that has no shape to measure by, in the file's units.
    pub(super) fn usual_length(&self) -> f64 {
        let size = self.bounds_of(0..self.origins.len(), DAffine3::IDENTITY).size().max_element();
        if size > 0.0 { SHARE_OF_RIG * size } else { FIRST_LENGTH / self.asset.placement.unit }
    }

    /// Around some nodes and their shapes at rest.
    pub(super) fn bounds_of(&self, nodes: std::ops::Range<usize>, frame_from_file: DAffine3) -> Bounds {
        let rig = &*self.asset.rig;
        let worlds = rest_worlds(rig);
        let mut bounds = Bounds::EMPTY;
        for node in nodes {
            let frame_from_node = frame_from_file * worlds[node];
            bounds = bounds.union(Bounds::of([frame_from_node.translation]));
            for shape in &rig.nodes()[node].shapes {
                bounds = bounds.union(shape.bounds(frame_from_node, &worlds));
            }
        }
        bounds
    }

    /// At the end of `parent` and in line with it, but not inside another child. A limb lies along its own y axis.
    fn free_offset(&self, parent: Option<&Solid>) -> Offset {
        let (position, direction) = match parent {
            Some(solid) => {
                (solid.end(), solid.node_from_shape.transform_vector3(solid.outward()).normalize_or(DVec3::Y))
            }
            None => (DVec3::ZERO, self.asset.placement.up.vector()),
        };
        let in_line = DAffine3::from_rotation_translation(DQuat::from_rotation_arc(DVec3::Y, direction), position);
        let mut offset = Offset::of_matrix(in_line, DVec3::ZERO);
        let children = self.asset.rig.children(self.node);
        let taken: Vec<DAffine3> =
            children.map(|child| OffsetSteps::of(&self.declared(child)).offset.matrix()).collect();
        for _ in 0..FAN_PLACES {
            if !taken.iter().any(|other| other.abs_diff_eq(offset.matrix(), SAME_OFFSET)) {
                break;
            }
            offset.angles.z -= FAN_DEGREES;
        }
        offset
    }
}

/// The joint has the limb's name. The first limb of a rig is its base, so a hinge there turns it on the spot.
fn joint_step(joint: LimbJoint, name: &str, length: f64, is_base: bool) -> Option<String> {
    Some(match joint {
        LimbJoint::Hinge if is_base => format!("{{ hinge = \"{name}\", axis = \"y\", min = -180, max = 180 }}"),
        LimbJoint::Hinge => format!("{{ hinge = \"{name}\", axis = \"z\", min = -135, max = 135 }}"),
        LimbJoint::Ball => format!("{{ ball = \"{name}\" }}"),
        LimbJoint::Slide => {
            let length = lengths_text(&[length]);
            format!("{{ slide = \"{name}\", axis = \"y\", min = -{length}, max = {length} }}")
        }
        LimbJoint::Fixed => return None,
    })
}
