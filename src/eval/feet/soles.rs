//! Where the heel and the ball of a foot are at rest: on its mesh or, with none, under its joints.

use glam::DVec3;

use crate::eval::retarget::RestingRig;
use crate::math::Bounds;

/// As shares of the leg's length, for a bare skeleton.
const USUAL_ANKLE_HEIGHT: f64 = 0.09;
const LEAST_ANKLE_HEIGHT: f64 = 0.06;
const GREATEST_ANKLE_HEIGHT: f64 = 0.16;
const UNDER_TOES: f64 = 0.01;
const BEHIND_ANKLE: f64 = 0.04;
const USUAL_BALL: f64 = 0.16;
/// The cosine of the most that a foot leans while it is flat on the floor.
const UPRIGHT: f64 = 0.99;
/// The sole is this lowest share of the mesh below the ankle.
const SOLE_THICKNESS: f64 = 0.3;
/// As shares of the sole's length, from its back. A foot with no toes rolls over its very tip.
const HEEL_PLACE: f64 = 0.1;
const BALL_PLACE: f64 = 0.75;
const TIP_PLACE: f64 = 0.93;

/// `up` and `ahead` are those of the foot, as it is at rest.
pub fn find(rig: &RestingRig, foot: usize, toes: Option<usize>, up: DVec3, ahead: DVec3, leg: f64) -> [DVec3; 2] {
    let ankle = rig.rest[foot].translation;
    let to_toes = toes.map(|toes| rig.bone(foot, toes).reject_from_normalized(up));
    let to_toes = to_toes.filter(|to_toes| to_toes.dot(ahead) > 0.0);
    let ahead = to_toes.unwrap_or(ahead).normalize_or_zero();
    let axes = [ahead, up.cross(ahead), up];
    let from_ankle = |point: DVec3| DVec3::from(axes.map(|axis| axis.dot(point - ankle)));
    let in_world = |[x, y, z]: [f64; 3]| ankle + x * axes[0] + y * axes[1] + z * axes[2];

    let vertices: Vec<DVec3> = vertices_of(rig, foot).into_iter().map(from_ankle).collect();
    let bottom = vertices.iter().map(|vertex| vertex.z).fold(f64::INFINITY, f64::min);
    if bottom.abs() < leg {
        let top = bottom + SOLE_THICKNESS * bottom.abs().max(LEAST_ANKLE_HEIGHT * leg);
        let sole = Bounds::of(vertices.into_iter().filter(|vertex| vertex.z <= top));
        let shares = [HEEL_PLACE, if toes.is_some() { BALL_PLACE } else { TIP_PLACE }];
        return shares.map(|share| in_world([sole.min.x + share * sole.size().x, sole.centre().y, bottom]));
    }
    let depths = rig.rig.subtree(foot).skip(1).map(|node| -from_ankle(rig.rest[node].translation).z / leg + UNDER_TOES);
    let lowest = depths.reduce(f64::max).map(|depth| depth.max(LEAST_ANKLE_HEIGHT));
    let least = lowest.unwrap_or(LEAST_ANKLE_HEIGHT) - UNDER_TOES;
    let stands_at_rest = up.z > UPRIGHT && (least..GREATEST_ANKLE_HEIGHT).contains(&(ankle.z / leg));
    let depth = if stands_at_rest { ankle.z } else { leg * lowest.unwrap_or(USUAL_ANKLE_HEIGHT) };
    [-BEHIND_ANKLE * leg, to_toes.map_or(USUAL_BALL * leg, DVec3::length)].map(|ahead| in_world([ahead, 0.0, -depth]))
}

/// Those that the foot or its toes move most.
fn vertices_of(rig: &RestingRig, foot: usize) -> Vec<DVec3> {
    let nodes = rig.rig.subtree(foot);
    let mut vertices = Vec::new();
    for (index, node) in rig.rig.nodes().iter().enumerate() {
        for shape in node.shapes.iter().filter(|shape| shape.role.is_visible()) {
            let world = rig.rest[index] * shape.node_from_shape;
            if let Some(skin) = shape.mesh().filter(|_| shape.is_skinned()) {
                for vertex in skin.mesh.vertices().iter().filter(|vertex| vertex.weights[0] > 0) {
                    if nodes.contains(&skin.skin[usize::from(vertex.bones[0])].node) {
                        vertices.push(skin.place(vertex, world, &rig.rest));
                    }
                }
            } else if nodes.contains(&index)
                && let Ok(mesh) = shape.geometry.triangles()
            {
                let place = |position: [f32; 3]| world.transform_point3(position.map(f64::from).into());
                vertices.extend(mesh.vertices().iter().map(|vertex| place(vertex.position)));
            }
        }
    }
    vertices
}
