//! Frames and see-through copies at any matrix.

use glam::{DAffine3, DQuat, DVec3, dvec3};

use super::skeleton::{arrow, bone_radius};
use super::{AXIS_COLORS, DrawItem, DrawList, Model, PosedRig, Style};
use crate::rig::{Primitive, Role};

const GHOST_COLOR: [u8; 3] = [255, 214, 102];
const GHOST_ALPHA: f32 = 0.5;
const MOST_GHOST_NODES: usize = 500;

impl DrawList {
    /// Arrows along the columns of `frame`, in which a column of length 1 is `length` metres long.
    pub(crate) fn add_frame(&mut self, frame: DAffine3, length: f64, radius: f64) {
        for (axis, color) in AXIS_COLORS.into_iter().enumerate() {
            for (primitive, matrix) in arrow(frame.matrix3.col(axis) * length, radius) {
                let item = DrawItem::on_node(0, DAffine3::from_translation(frame.translation) * matrix, color);
                self.add(Style::Overlay, primitive, item.in_world());
            }
        }
    }

    /// The node and all that hangs from it, as it would be if the node's world matrix were `world`.
    pub(crate) fn add_ghost(&mut self, posed: &PosedRig, node: usize, world: DAffine3) {
        let rig = posed.rig();
        let members = rig.subtree(node).take(MOST_GHOST_NODES);
        let solids = |member: usize| {
            rig.nodes()[member].shapes.iter().filter(|shape| shape.role == Role::Visual && !shape.is_skinned())
        };
        let has_solids = members.clone().flat_map(solids).next().is_some();

        // For each member, counting from `node`.
        let mut worlds = vec![world];
        for member in members {
            if let Some(parent) = rig.nodes()[member].parent
                && member != node
            {
                worlds.push(worlds[parent - node] * posed.local(member));
                if !has_solids {
                    let [from, to] = [parent, member].map(|end| worlds[end - node].translation);
                    self.add_ghost_bone(from, to, posed.size());
                }
            }
            for shape in solids(member) {
                let (model, item) = DrawItem::of_shape(0, shape, worlds[member - node]);
                self.add_ghost_item(model, item);
            }
        }
    }

    fn add_ghost_bone(&mut self, from: DVec3, to: DVec3, figure_size: f64) {
        let Some(direction) = (to - from).try_normalize() else { return };
        let length = from.distance(to);
        let radius = bone_radius(length, figure_size);
        let turn = DQuat::from_rotation_arc(DVec3::Y, direction);
        let matrix = DAffine3::from_scale_rotation_translation(dvec3(radius, length, radius), turn, from);
        self.add_ghost_item(Primitive::Bone.into(), DrawItem::on_node(0, matrix, GHOST_COLOR));
    }

    fn add_ghost_item(&mut self, model: Model, item: DrawItem) {
        self.add(Style::Ghost, model.bare(), item.in_world().with_color(GHOST_COLOR).with_alpha(GHOST_ALPHA));
    }
}
