//! Frames and see-through copies at any matrix.

use glam::{DAffine3, DQuat, DVec3, dvec3};

use super::skeleton::arrow;
use super::{AXIS_COLORS, DrawItem, DrawList, Model, PosedRig, Primitive, Style};
use crate::rig::Role;

const GHOST_COLOR: [u8; 3] = [255, 214, 102];
const MOST_NODES: usize = 500;

impl DrawList {
    /// Arrows along the columns of `frame`, in which a column of length 1 is `length` metres long.
    pub fn add_frame(&mut self, frame: DAffine3, length: f64, radius: f64) {
        for (axis, color) in AXIS_COLORS.into_iter().enumerate() {
            for (primitive, matrix) in arrow(frame.matrix3.col(axis) * length, radius) {
                let item = DrawItem::on_node(0, DAffine3::from_translation(frame.translation) * matrix, color);
                self.add(Style::Overlay, primitive, item.in_world());
            }
        }
    }

    /// The node and all that hangs from it, as it would be if the node's world matrix were `world`.
    pub fn add_ghost(&mut self, scene: &PosedRig, node: usize, world: DAffine3) {
        let rig = scene.rig();
        let members = rig.subtree(node).take(MOST_NODES);
        let solids = |member: usize| {
            rig.nodes()[member].shapes.iter().filter(|shape| shape.role == Role::Visual && !shape.is_skinned())
        };
        let as_bones = members.clone().flat_map(solids).next().is_none();
        let mut add = |primitive: Model, item: DrawItem| {
            self.add(Style::Ghost, primitive, item.in_world().with_color(GHOST_COLOR).with_alpha(0.5))
        };
        let mut worlds = vec![world];
        for member in members {
            if let Some(parent) = rig.nodes()[member].parent.filter(|_| member != node) {
                let from = worlds[parent - node];
                worlds.push(from * scene.local(member));
                let along = worlds[member - node].translation - from.translation;
                if let Some(direction) = along.try_normalize().filter(|_| as_bones) {
                    let radius = (0.15 * along.length()).min(0.022 * scene.stats().size);
                    let (size, turn) =
                        (dvec3(radius, along.length(), radius), DQuat::from_rotation_arc(DVec3::Y, direction));
                    add(
                        Primitive::Bone.into(),
                        DrawItem::on_node(
                            0,
                            DAffine3::from_scale_rotation_translation(size, turn, from.translation),
                            GHOST_COLOR,
                        ),
                    );
                }
            }
            for shape in solids(member) {
                let (primitive, item) = DrawItem::of_shape(0, shape, worlds[member - node]);
                add(primitive, item);
            }
        }
    }
}
