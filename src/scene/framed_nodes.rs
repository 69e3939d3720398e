//! Which nodes a picture of a figure must hold. Cameras, targets and markers can stand far from all that is drawn.

use glam::DAffine3;

use crate::eval::{CompiledRig, is_carrier, sample_poses};
use crate::math::Bounds;
use crate::rig::{Clip, Rig, Role, Shape};

/// So many bare nodes together are a skeleton, however far they are from the file's shapes.
const SMALLEST_SKELETON: usize = 6;

/// For each node, whether its origin counts toward the figure's bounds.
pub fn framed_nodes(rig: &Rig, clip: Option<&Clip>, anchor: usize, worlds: &[DAffine3]) -> Vec<bool> {
    if rig.has_markers() {
        return markers_on_subjects(rig, clip, anchor);
    }
    let (is_far, is_skinned) = (far_nodes(rig, worlds), rig.shapes().any(Shape::is_skinned));
    let is_framed = |node: usize| {
        // Skinned characters come with bare markers at the origin, which would hold the camera back as they walk off.
        let is_marker = is_skinned && rig.nodes()[node].parent.is_none() && rig.subtree(node).len() == 1;
        !is_marker && !is_far[node] && !is_carrier(rig, anchor, node)
    };
    (0..worlds.len()).map(is_framed).collect()
}

/// A lab has markers on its floor and its equipment. Those have no sticks, and stand still while the subject moves.
fn markers_on_subjects(rig: &Rig, clip: Option<&Clip>, anchor: usize) -> Vec<bool> {
    /// Of how far the subject goes.
    const STILL_SHARE: f64 = 0.05;
    let mut is_framed: Vec<bool> = rig.nodes().iter().map(|node| !node.sticks.is_empty()).collect();
    for &other in rig.nodes().iter().flat_map(|node| &node.sticks) {
        is_framed[other] = true;
    }
    let compiled = CompiledRig::new(rig);
    let moments: Vec<_> =
        sample_poses(rig, clip).iter().map(|pose| compiled.worlds(pose, DAffine3::IDENTITY)).collect();
    let travel = |node: usize| Bounds::of(moments.iter().map(|worlds| worlds[node].translation)).radius();
    let least_travel = STILL_SHARE * travel(anchor);
    (0..is_framed.len()).map(|node| is_framed[node] || travel(node) >= least_travel).collect()
}

/// The nodes that are farther from the shapes than those are large, unless they are part of the figure.
fn far_nodes(rig: &Rig, worlds: &[DAffine3]) -> Vec<bool> {
    let none = || vec![false; worlds.len()];
    let mut drawn = Bounds::EMPTY;
    for (node, &world) in rig.nodes().iter().zip(worlds) {
        for shape in node.shapes.iter().filter(|shape| shape.role != Role::Collision) {
            drawn = drawn.union(shape.bounds(world, worlds));
        }
    }
    if drawn.is_empty() {
        return none();
    }
    let near = drawn.padded(drawn.size().max_element());
    let (mut is_far, mut group_sizes) = (none(), vec![0; worlds.len()]);
    for (index, node) in rig.nodes().iter().enumerate().rev() {
        let place = worlds[index].translation;
        is_far[index] = place.cmplt(near.min).any() || place.cmpgt(near.max).any();
        if !is_far[index] {
            continue;
        }
        if !node.is_helper {
            group_sizes[index] += 1;
        }
        if group_sizes[index] >= SMALLEST_SKELETON || is_meant_to_be_seen(rig, index) {
            return none();
        }
        if let Some(parent) = node.parent {
            group_sizes[parent] += group_sizes[index];
        }
    }
    is_far
}

/// An imported scene brings whatever its editor held, as nodes that are free to move. Any other node was written on
/// purpose, and belongs in the picture unless it stands for a camera or for one of its frames.
fn is_meant_to_be_seen(rig: &Rig, index: usize) -> bool {
    const DEEPEST_FRAME: usize = 3;
    let node = &rig.nodes()[index];
    let is_camera = |node: usize| rig.nodes()[node].name.to_lowercase().contains("camera");
    !node.has_free_position() && !node.is_helper && !rig.lineage(index).take(DEEPEST_FRAME).any(is_camera)
}
