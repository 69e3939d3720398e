//! The boxes that stand for meshes that could not be read.

use glam::{DAffine3, DQuat, DVec3};

use crate::math::nearest_rotation;
use crate::rig::{Geometry, Node, RigBuilder, Role, Shape, Step};

/// A box's side, as a share of a long offset between two nodes.
const SIDE_SHARE: f64 = 0.3;
/// In the file's units, for a rig whose nodes are all at one point.
const FALLBACK_SIDE: f64 = 0.2;
/// A beam's width, as a share of a box's side.
const BEAM_SHARE: f64 = 0.6;
/// Beams are added if more than this many nodes have their shapes for each one that lacks them.
const WHOLE_NODES_FOR_BEAMS: usize = 3;

/// Its size is set by [`size_placeholders`]. The mesh's own scale says nothing about that.
pub fn placeholder(matrix: DAffine3) -> Shape {
    let rigid = DAffine3::from_rotation_translation(nearest_rotation(matrix.matrix3), matrix.translation);
    Shape { role: Role::Placeholder, ..Shape::new(Geometry::Box(DVec3::ONE), rigid) }
}

/// Gives each placeholder a size in keeping with the distances between the nodes.
pub fn size_placeholders(mut builder: RigBuilder) -> RigBuilder {
    let side = long_offset(&builder.nodes).map_or(FALLBACK_SIDE, |length| SIDE_SHARE * length);
    for shape in builder.nodes.iter_mut().flat_map(|node| &mut node.shapes) {
        if shape.role == Role::Placeholder {
            shape.geometry = Geometry::Box(DVec3::splat(side));
        }
    }

    // A robot that lacks a mesh or two would look broken apart. One that lacks most of them shows its bones instead.
    let missing = builder.nodes.iter().filter(|node| lacks_a_mesh(node)).count();
    let whole = builder.nodes.iter().filter(|node| !node.shapes.is_empty()).count() - missing;
    if whole > WHOLE_NODES_FOR_BEAMS * missing {
        add_beams(&mut builder.nodes, BEAM_SHARE * side);
    }
    builder
}

/// The length that two thirds of the nodes' fixed translations are shorter than.
fn long_offset(nodes: &[Node]) -> Option<f64> {
    let fixed_steps = nodes.iter().flat_map(|node| &node.steps).filter_map(Step::fixed);
    let mut lengths: Vec<f64> = fixed_steps.map(|step| step.affine().translation.length()).collect();
    lengths.retain(|&length| length > 0.0);
    lengths.sort_by(f64::total_cmp);
    lengths.get(lengths.len() * 2 / 3).copied()
}

fn lacks_a_mesh(node: &Node) -> bool {
    node.shapes.iter().any(|shape| shape.role == Role::Placeholder)
}

/// Joins each node that lacks a mesh to its children.
fn add_beams(nodes: &mut [Node], width: f64) {
    for child in 0..nodes.len() {
        let Some(parent) = nodes[child].parent else { continue };
        if !nodes.get(parent).is_some_and(lacks_a_mesh) {
            continue;
        }
        let end = nodes[child].fixed_origin();
        let Some(direction) = end.try_normalize() else { continue };
        let middle = DAffine3::from_rotation_translation(DQuat::from_rotation_arc(DVec3::Y, direction), end / 2.0);
        let geometry = Geometry::Box(DVec3::new(width, end.length(), width));
        nodes[parent].shapes.push(Shape { geometry, ..placeholder(middle) });
    }
}
