//! Bones, joint balls and axes.

use glam::{DAffine3, DQuat, DVec3, dvec3};

use super::{AXIS_COLORS, DrawItem, DrawList, PosedRig, Primitive, Style, side_color};
use crate::eval::{CompiledRig, is_carrier, sample_poses};

pub fn add_bones(list: &mut DrawList, scene: &PosedRig, style: Style) {
    let (rig, stats) = (scene.rig(), scene.stats());
    // Sizes come from the start of the clip, so that they do not depend on when the list is made.
    let pose = &sample_poses(rig, scene.animation().clip.as_deref())[0];
    let worlds = CompiledRig::new(rig).worlds(pose, scene.animation().placement.world_from_file());
    let shown = |node: &usize| !is_carrier(rig, stats.anchor, *node);

    let body = rig.body();
    let mut thickest = vec![0.0_f64; worlds.len()];
    for (index, node) in rig.nodes().iter().enumerate() {
        let Some(parent) = node.parent.filter(|parent| shown(parent) && shown(&index)) else { continue };
        let along = worlds[index].translation - worlds[parent].translation;
        let radius = (0.15 * along.length()).min(0.02 * stats.size);
        let local = (worlds[parent].matrix3.transpose() * along).abs();
        let across = DVec3::AXES[local.min_position()];
        list.add(style, Primitive::Bone, DrawItem::bone(parent, index, across, radius, side_color(body.side(index))));
        thickest[parent] = thickest[parent].max(0.75 * radius);
        thickest[index] = radius * if rig.subtree(index).len() == 1 { 0.5 } else { 0.6 };
    }
    for node in (0..worlds.len()).filter(shown) {
        let is_alone = rig.subtree(node).len() == 1 && rig.nodes()[node].parent.is_none();
        let radius = if is_alone { 0.015 * stats.size } else { thickest[node].min(0.014 * stats.size) };
        let ball = DrawItem::on_node(node, DAffine3::from_scale(DVec3::splat(radius)), side_color(body.side(node)));
        list.add(style, Primitive::Sphere, ball.unscaled());
    }
}

/// The parts of an arrow from the origin to `tip`, each with its matrix.
pub fn arrow(tip: DVec3, radius: f64) -> [(Primitive, DAffine3); 2] {
    let length = tip.length();
    let turn = DQuat::from_rotation_arc(DVec3::Y, tip.try_normalize().unwrap_or(DVec3::Y));
    let head = (8.0 * radius).min(0.5 * length);
    let part = |from: f64, to: f64, radius: f64| {
        let middle = turn * DVec3::Y * (from + to) / 2.0;
        DAffine3::from_scale_rotation_translation(dvec3(radius, (to - from) / 2.0, radius), turn, middle)
    };
    [
        (Primitive::Cylinder, part(0.0, length - head, radius)),
        (Primitive::Cone, part(length - head, length, 2.8 * radius)),
    ]
}

pub fn add_axes(list: &mut DrawList, node: usize, length: f64) {
    for (axis, color) in DVec3::AXES.into_iter().zip(AXIS_COLORS) {
        for (primitive, matrix) in arrow(axis * length, 0.028 * length) {
            list.add(Style::Overlay, primitive, DrawItem::on_node(node, matrix, color).unscaled());
        }
    }
}
