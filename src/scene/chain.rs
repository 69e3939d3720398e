//! A node's world matrix as a product, and a point's way from that node to its pixel.

#![allow(missing_docs, reason = "it is public only for the tests")]

use std::ops::Range;

use glam::{DAffine3, DMat4, DVec2, DVec3, DVec4};

use super::PosedRig;
use crate::math::{Convention, Factor, Lens, Transform, View};
use crate::rig::Rig;

/// One factor of the product from the root.
#[derive(Debug, Clone, PartialEq)]
pub struct ModelFactor {
    pub node: usize,
    pub transform: Transform,
    pub joints: Range<usize>,
}

impl ModelFactor {
    /// The joint that drives it, if one does. For a position, the name that its three joints share.
    pub fn joint_name<'a>(&self, rig: &'a Rig) -> Option<&'a str> {
        let name = &rig.joints()[self.joints.clone()].first()?.name;
        Some(if self.joints.len() > 1 { name.strip_suffix('x').unwrap_or(name) } else { name })
    }

    /// True for a scale that undoes or repeats an ancestor's, which some of FBX's inherit types need.
    pub fn is_correction(&self, rig: &Rig) -> bool {
        self.joints.clone().any(|joint| rig.owner(joint) != self.node)
    }

    pub fn factor(&self, rig: &Rig, radians: bool) -> Factor {
        let cause = if self.is_correction(rig) { ", correcting inherited scale," } else { "" };
        let mut label = format!("{}: {}", rig.nodes()[self.node].name, self.transform.label(radians));
        if let Some(joint) = self.joint_name(rig) {
            label += &format!("{cause} by {joint}");
        }
        Factor::new(label, self.transform.matrix())
    }
}

/// The two ways to read a product.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    /// Each factor moves the object about the fixed axes.
    RightToLeft,
    /// Each factor moves the object's own frame, about that frame's axes.
    LeftToRight,
}

impl Reading {
    /// The index of the factor that acts at `step`, counting from 0.
    pub fn factor_at(self, step: usize, factors: usize) -> usize {
        if self == Self::LeftToRight { step } else { factors - 1 - step }
    }

    /// The product once `progress` of its factors, which need not be a whole number, have acted.
    pub fn product(self, factors: &[Transform], progress: f64) -> DAffine3 {
        let mut product = DAffine3::IDENTITY;
        for step in 0..factors.len().min(progress.ceil() as usize) {
            let factor = factors[self.factor_at(step, factors.len())].partial(progress - step as f64);
            product = if self == Self::LeftToRight { product * factor } else { factor * product };
        }
        product
    }
}

/// Every matrix between a node and the picture. In skelview's convention, the GPU is given these products.
#[derive(Debug, Clone)]
pub struct Explanation {
    pub model_factors: Vec<Factor>,
    pub view_factors: Vec<Factor>,
    pub projection_factors: Vec<Factor>,
    pub model: DMat4,
    pub view: DMat4,
    pub projection: DMat4,
}

/// A point (w = 1) or a vector (w = 0) in each space.
#[derive(Debug, Clone, Copy)]
pub struct PointTrace {
    pub convention: Convention,
    pub object: DVec4,
    pub world: DVec4,
    pub camera: DVec4,
    pub clip: DVec4,
    /// Nothing where w is 0 in clip space.
    pub ndc: Option<DVec3>,
    pub pixel: Option<DVec2>,
}

impl PointTrace {
    /// Why the point is not in the picture.
    pub fn why_unseen(&self) -> Option<&'static str> {
        let ndc = if self.clip.w > 0.0 { self.ndc } else { None };
        let [near, far] = self.convention.depths();
        let toward_far = |ndc: DVec3| (ndc.z - near) / (far - near);
        match ndc {
            None => Some("not in front of the camera"),
            Some(ndc) if toward_far(ndc) < 0.0 => Some("nearer than the near plane"),
            Some(ndc) if toward_far(ndc) > 1.0 => Some("beyond the far plane"),
            Some(ndc) if ndc.x.abs().max(ndc.y.abs()) > 1.0 => Some("outside the picture"),
            Some(_) => None,
        }
    }
}

#[doc(hidden)]
impl PosedRig {
    fn local_factors(&self, node: usize) -> Vec<ModelFactor> {
        let mut factors = Vec::new();
        for step in &self.rig().nodes()[node].steps {
            step.resolve(self.pose(), self.rig().angle_unit(), |transform, joints| {
                factors.push(ModelFactor { node, transform, joints });
            });
        }
        factors
    }

    pub fn local(&self, node: usize) -> DAffine3 {
        self.local_factors(node).iter().map(|factor| factor.transform.affine()).fold(DAffine3::IDENTITY, |a, b| a * b)
    }

    /// What comes before the root: the figure's place among others, if it has been moved, and then its placement.
    pub fn leading_factors(&self) -> Vec<Factor> {
        let mut factors = Vec::new();
        if self.place() != DAffine3::IDENTITY {
            factors.push(Factor::new("place", self.place().into()));
        }
        factors.push(Factor::new("placement", self.animation().placement().world_from_file().into()));
        factors
    }

    /// From the root down to `node`, left to right.
    pub fn model_factors(&self, node: usize) -> Vec<ModelFactor> {
        let lineage: Vec<usize> = self.rig().lineage(node).collect();
        lineage.into_iter().rev().flat_map(|node| self.local_factors(node)).collect()
    }

    /// The pose of `node` in the frame of `other`, unless a zero scale leaves that frame with no inverse.
    pub fn relative_pose(&self, node: usize, other: usize) -> Option<DAffine3> {
        /// Of the box that the frame's unit axes span.
        const LEAST_VOLUME: f64 = 1e-12;
        let frame = self.worlds()[other];
        let [x, y, z] = [0, 1, 2].map(|axis| frame.matrix3.col(axis).normalize_or_zero());
        if x.cross(y).dot(z).abs() > LEAST_VOLUME { Some(frame.inverse() * self.worlds()[node]) } else { None }
    }

    pub fn explain(&self, node: usize, view: &View, convention: Convention, radians: bool) -> Explanation {
        let mut model_factors = self.leading_factors();
        model_factors.extend(self.model_factors(node).iter().map(|own| own.factor(self.rig(), radians)));
        let factor = |transform: &Transform| Factor::new(transform.label(radians), transform.matrix());
        Explanation {
            model_factors,
            view_factors: convention.view_transforms(&view.camera).iter().map(factor).collect(),
            projection_factors: convention.projection_factors(Lens::of(&view.camera), view),
            model: self.worlds()[node].into(),
            view: convention.view_from_world(&view.camera),
            projection: convention.clip_from_view(Lens::of(&view.camera), view),
        }
    }

    pub fn trace(&self, node: usize, object: DVec4, view: &View, convention: Convention) -> PointTrace {
        let world = DMat4::from(self.worlds()[node]) * object;
        let camera = convention.view_from_world(&view.camera) * world;
        let clip = convention.clip_from_view(Lens::of(&view.camera), view) * camera;
        let divided = clip.truncate() / clip.w;
        let ndc = if divided.is_finite() { Some(divided) } else { None };
        PointTrace { convention, object, world, camera, clip, ndc, pixel: ndc.map(|ndc| view.pixel_from_ndc(ndc)) }
    }
}
