//! A rig's steps as glTF nodes, each a translation, a rotation and a scale.
//!
//! A turn after an uneven scale is a shear, which one such node cannot hold. So a new node starts there.

use std::f64::consts::PI;

use glam::{DQuat, DVec3};

use crate::math::{Transform, nearest_rotation, split_stretch};
use crate::rig::{Placement, Rig, Step};

/// Factors that differ by less than this share are one even scale.
const EVEN_SCALE_TOLERANCE: f64 = 1e-9;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Trs {
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
}

impl Trs {
    const IDENTITY: Self = Self { translation: DVec3::ZERO, rotation: DQuat::IDENTITY, scale: DVec3::ONE };
    pub const PATHS: [&str; 3] = ["translation", "rotation", "scale"];

    /// The numbers of each path. Only a rotation has a fourth.
    pub fn numbers(&self) -> [[f32; 4]; 3] {
        let rotation = self.rotation.normalize().into();
        [self.translation.extend(0.0), rotation, self.scale.extend(0.0)].map(|part| part.as_vec4().into())
    }
}

/// The product of the steps so far, as glTF nodes. How many there are must not depend on the pose, since keys animate
/// them.
struct Product<'a> {
    done: &'a mut Vec<Trs>,
    last: Trs,
    is_uneven: bool,
}

impl Product<'_> {
    fn translate(&mut self, offset: DVec3) {
        self.last.translation += self.last.rotation * (self.last.scale * offset);
    }

    fn turn(&mut self, rotation: DQuat) {
        if std::mem::take(&mut self.is_uneven) {
            self.done.push(std::mem::replace(&mut self.last, Trs::IDENTITY));
        }
        self.last.rotation *= rotation;
    }

    fn scale(&mut self, factors: DVec3) {
        self.last.scale *= factors;
        self.is_uneven |=
            factors.max_element() - factors.min_element() > EVEN_SCALE_TOLERANCE * factors.abs().max_element();
    }

    fn apply(&mut self, transform: Transform, unit: f64) {
        match transform {
            Transform::Translate(offset) => self.translate(offset * unit),
            Transform::Rotate { axis, degrees } => self.turn(DQuat::from_axis_angle(axis, degrees.to_radians())),
            Transform::Scale(factors) => self.scale(factors),
            Transform::Reflect(normal) => {
                self.turn(DQuat::from_axis_angle(normal, PI));
                self.scale(DVec3::NEG_ONE);
            }
            Transform::Shear(_) | Transform::Matrix(_) => {
                let (first, factors, second) = split_stretch(transform.affine().matrix3);
                self.translate(transform.affine().translation * unit);
                self.turn(first);
                self.scale(factors);
                if second != DQuat::IDENTITY {
                    self.turn(second);
                }
            }
        }
    }
}

/// Adds the glTF nodes for one node of the rig, in metres and with Y up.
pub fn add_chain(rig: &Rig, node: usize, pose: &[f64], placement: Placement, chain: &mut Vec<Trs>) {
    let mut product = Product { done: chain, last: Trs::IDENTITY, is_uneven: false };
    if rig.nodes()[node].parent.is_none() {
        let turn = |up| nearest_rotation(Placement::new(up, 1.0).world_from_file().matrix3);
        product.turn(turn(crate::math::SignedAxis::Y).inverse() * turn(placement.up));
    }
    for step in &rig.nodes()[node].steps {
        step.resolve(pose, rig.angle_unit(), |transform, _| {
            product.apply(transform, placement.unit);
            // A scale that a joint drives may be uneven in another pose.
            product.is_uneven |= matches!((step, transform), (Step::Driven(_), Transform::Scale(_)));
        });
    }
    product.done.push(product.last);
}
