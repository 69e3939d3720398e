//! Bones, joint balls and axes.

use glam::{DAffine3, DQuat, DVec3, dvec3};

use super::{AXIS_COLORS, Animation, DrawItem, side_color};
use crate::eval::is_carrier;
use crate::rig::Primitive;

/// A bone's radius is this share of its length, up to the second share of the figure's size.
const BONE_THICKNESS: f64 = 0.15;
const THICKEST_BONE: f64 = 0.02;
/// A ball's radius, as a share of the radius of a bone that leaves it, that arrives at it, or that ends in it.
const BALL_AT_BASE: f64 = 0.75;
const BALL_AT_TIP: f64 = 0.6;
const BALL_AT_LEAF: f64 = 0.5;
/// As shares of the figure's size.
const LARGEST_BALL: f64 = 0.014;
const LONE_BALL: f64 = 0.015;
const MARKER_RADIUS: f64 = 0.009;
const STICK_RADIUS: f64 = 0.003;
/// A node's axes are this share of its longest bone, within these shares of the figure's size.
const AXIS_IN_BONE: f64 = 0.8;
const SHORTEST_AXIS: f64 = 0.035;
pub(super) const LONGEST_AXIS: f64 = 0.1;
/// As a share of the axis's length.
const AXIS_RADIUS: f64 = 0.032;
/// In radii of the arrow's shaft.
const ARROWHEAD_LENGTH: f64 = 8.0;
const ARROWHEAD_RADIUS: f64 = 2.8;

pub(super) fn bone_radius(length: f64, figure_size: f64) -> f64 {
    (BONE_THICKNESS * length).min(THICKEST_BONE * figure_size)
}

/// A ball at each marker.
pub(super) fn markers(animation: &Animation) -> Vec<DrawItem> {
    let rig = animation.rig();
    let scale = DAffine3::from_scale(DVec3::splat(MARKER_RADIUS * animation.stats().marker_scale));
    let markers = (0..rig.nodes().len()).filter(|&node| rig.nodes()[node].is_marker);
    markers.map(|node| DrawItem::on_node(node, scale, side_color(rig.body().side(node))).unscaled()).collect()
}

/// A bone to each node from its parent, and a ball at each node. Markers have sticks instead.
pub(super) fn bones(animation: &Animation) -> Vec<(Primitive, DrawItem)> {
    let (rig, stats) = (animation.rig(), animation.stats());
    // Sizes come from the start of the clip, so that they do not depend on when the list is made.
    let worlds = animation.worlds_at(animation.moment(0.0));
    let is_shown = |node: usize| !is_carrier(rig, stats.anchor, node) && !rig.nodes()[node].is_marker;
    let is_leaf = |node: usize| rig.subtree(node).len() == 1;

    let mut items = Vec::new();
    let color_of = |node: usize| side_color(rig.body().side(node));
    let mut ball_radii = vec![0.0_f64; worlds.len()];
    for (index, node) in rig.nodes().iter().enumerate() {
        for &other in &node.sticks {
            // Any direction will do that no stick is likely to lie just along.
            let across = dvec3(1.0, 2.0_f64.sqrt(), 3.0_f64.sqrt());
            let side = rig.body().side(index).filter(|&side| rig.body().side(other) == Some(side));
            let stick = DrawItem::bone(index, other, across, STICK_RADIUS * stats.marker_scale, side_color(side));
            items.push((Primitive::Stick, stick));
        }
        let Some(parent) = node.parent else { continue };
        if !is_shown(parent) || !is_shown(index) {
            continue;
        }
        let along = worlds[index].translation - worlds[parent].translation;
        let radius = bone_radius(along.length(), stats.size);
        let along_in_parent = worlds[parent].matrix3.transpose() * along;
        let across = DVec3::AXES[along_in_parent.abs().min_position()];
        items.push((Primitive::Bone, DrawItem::bone(parent, index, across, radius, color_of(index))));
        ball_radii[parent] = ball_radii[parent].max(BALL_AT_BASE * radius);
        ball_radii[index] = radius * if is_leaf(index) { BALL_AT_LEAF } else { BALL_AT_TIP };
    }

    for node in (0..worlds.len()).filter(|&node| is_shown(node)) {
        let is_alone = is_leaf(node) && !rig.nodes()[node].parent.is_some_and(is_shown);
        let radius = if is_alone { LONE_BALL * stats.size } else { ball_radii[node].min(LARGEST_BALL * stats.size) };
        let ball = DrawItem::on_node(node, DAffine3::from_scale(DVec3::splat(radius)), color_of(node));
        items.push((Primitive::Sphere, ball.unscaled()));
    }
    items
}

/// The parts of an arrow from the origin to `tip`, each with its matrix.
pub(super) fn arrow(tip: DVec3, radius: f64) -> [(Primitive, DAffine3); 2] {
    let length = tip.length();
    let turn = DQuat::from_rotation_arc(DVec3::Y, tip.try_normalize().unwrap_or(DVec3::Y));
    let head = (ARROWHEAD_LENGTH * radius).min(length / 2.0);
    let part = |from: f64, to: f64, radius: f64| {
        let middle = turn * DVec3::Y * (from + to) / 2.0;
        DAffine3::from_scale_rotation_translation(dvec3(radius, (to - from) / 2.0, radius), turn, middle)
    };
    [
        (Primitive::Cylinder, part(0.0, length - head, radius)),
        (Primitive::Cone, part(length - head, length, ARROWHEAD_RADIUS * radius)),
    ]
}

/// For each node, in metres. They are long enough to read, but short where nodes are close, as in a hand.
pub(super) fn axis_lengths(animation: &Animation) -> Vec<f64> {
    let (rig, size) = (animation.rig(), animation.stats().size);
    let worlds = animation.worlds_at(animation.moment(0.0));
    let mut longest_bones = vec![0.0_f64; worlds.len()];
    for (index, node) in rig.nodes().iter().enumerate() {
        let Some(parent) = node.parent else { continue };
        let length = worlds[index].translation.distance(worlds[parent].translation);
        for end in [index, parent] {
            longest_bones[end] = longest_bones[end].max(length);
        }
    }
    let length_for = |bone: f64| {
        let share = if bone > 0.0 { AXIS_IN_BONE * bone / size } else { LONGEST_AXIS };
        share.clamp(SHORTEST_AXIS, LONGEST_AXIS) * size
    };
    longest_bones.into_iter().map(length_for).collect()
}

/// Three arrows, `length` metres long, along a node's axes.
pub(super) fn axes(node: usize, length: f64) -> Vec<(Primitive, DrawItem)> {
    let mut items = Vec::new();
    for (axis, color) in DVec3::AXES.into_iter().zip(AXIS_COLORS) {
        for (primitive, matrix) in arrow(axis * length, AXIS_RADIUS * length) {
            items.push((primitive, DrawItem::on_node(node, matrix, color).unscaled()));
        }
    }
    items
}
