//! A neutral body for any person's skeleton.
//!
//! `stance` stands the skeleton up with its arms half raised. `trunk`, `arm` and `leg` build a coarse cage of quads
//! around it, ring by ring, and `cage` subdivides that into a smooth skin. All of this is in metres, with x to the
//! figure's left, y up and z ahead. The lengths in the tables are for a person of 1.75 m.

mod arm;
mod cage;
mod hand;
mod leg;
mod stance;
mod trunk;

use std::sync::Arc;

use glam::{DAffine3, DVec3};

use self::cage::Cage;
use self::stance::Stance;
use crate::rig::{Bone, Clip, Geometry, Material, Mesh, MeshInstance, Placement, Rig, Role, Shape, Side};

const SUBDIVISIONS: usize = 2;
/// Fingers are thin, so their facets do not show.
const SUBDIVISIONS_OF_FINGERS: usize = 1;

/// The mannequin, fitted to one rig's proportions.
pub struct Mannequin {
    stance: Stance,
}

impl Mannequin {
    /// Nothing unless the rig [can wear it](Rig::can_wear_mannequin), and its limbs have some length. The clip shows
    /// which way the limbs bend, where the rest pose does not.
    pub fn fit(rig: &Rig, clip: Option<&Clip>, placement: Placement) -> Option<Self> {
        if !rig.can_wear_mannequin() {
            return None;
        }
        Some(Self { stance: Stance::of(rig, clip, placement)? })
    }

    /// Where it reaches past the joints: the top of the head and the tips of the hands, each in the frame of a node.
    pub(crate) fn tips(&self) -> Vec<(usize, DVec3)> {
        let stance = &self.stance;
        let mut tips = vec![(stance.head, trunk::crown(stance))];
        tips.extend(Side::BOTH.map(|side| (stance.arm(side).hand, hand::tip(stance, side))));
        self.in_own_frames(tips)
    }

    /// The same for the heel and the toe of each sole.
    pub(crate) fn soles(&self) -> Vec<(usize, DVec3)> {
        self.in_own_frames(Side::BOTH.into_iter().flat_map(|side| leg::sole(&self.stance, side)).collect())
    }

    fn in_own_frames(&self, points: Vec<(usize, DVec3)>) -> Vec<(usize, DVec3)> {
        let in_frame =
            |(node, point): (usize, DVec3)| (node, self.stance.worlds[node].inverse().transform_point3(point));
        points.into_iter().map(in_frame).collect()
    }

    /// The skinned mesh, as a shape that any node of the rig can hold.
    pub fn shape(&self) -> Shape {
        let stance = &self.stance;
        let (mut body, mut fingers) = (Cage::default(), Cage::default());
        let openings = trunk::build(&mut body, stance);
        for (side, (armhole, leghole)) in Side::BOTH.into_iter().zip(openings) {
            let wrist = arm::build(&mut body, stance, side, armhole);
            hand::build(&mut body, &mut fingers, stance, side, wrist);
            leg::build(&mut body, stance, side, leghole);
        }
        let (vertices, indices, nodes) =
            body.subdivided(SUBDIVISIONS).with(fingers.subdivided(SUBDIVISIONS_OF_FINGERS)).into_skin(stance);

        // In the file's own axes and unit, so that another program sees an upright figure of the right size.
        let bone = |node: usize| Bone {
            node,
            node_from_mesh: stance.worlds[node].inverse() * stance.file_from_stance.inverse(),
        };
        let mesh = Mesh::new(vertices, indices, Vec::new())
            .expect("a stance has finite places, and the cage's indices are its own");
        let instance =
            MeshInstance { skin: nodes.into_iter().map(bone).collect(), ..MeshInstance::rigid(Arc::new(mesh)) };
        let material = Material { color: Some(Material::BODY_COLOR), ..Material::default() };
        Shape { role: Role::Body, ..Shape::new(Geometry::Mesh(instance), DAffine3::IDENTITY).with_material(material) }
    }
}
