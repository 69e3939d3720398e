//! The same camera, written as skelview draws with it and as OpenGL does.

use glam::{DMat4, dvec3};

use super::lens::blend;
use super::{Axis, Camera, Factor, Lens, Transform, View, from_rows};

/// Which way z points in view space, and what depths the canonical volume has. A point's pixel is the same in both.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Convention {
    /// z is ahead, and depth runs from 1 at the near plane to 0 at the far one. The GPU is given these matrices.
    #[default]
    Skelview,
    /// z is toward the viewer, and depth runs from −1 to 1, as with `gluLookAt`, `gluPerspective` and `glOrtho`.
    OpenGl,
}

impl Convention {
    /// Reads `skelview` or `opengl`, in either case.
    pub fn from_name(name: &str) -> Option<Self> {
        match name.to_ascii_lowercase().as_str() {
            "skelview" => Some(Self::Skelview),
            "opengl" => Some(Self::OpenGl),
            _ => None,
        }
    }

    /// The canonical depths of the near plane and of the far plane.
    pub fn depths(self) -> [f64; 2] {
        match self {
            Self::Skelview => [1.0, 0.0],
            Self::OpenGl => [-1.0, 1.0],
        }
    }

    /// Takes skelview's view space to this one. It is its own inverse.
    pub fn view_from_native(self) -> DMat4 {
        match self {
            Self::Skelview => DMat4::IDENTITY,
            Self::OpenGl => DMat4::from_scale(dvec3(1.0, 1.0, -1.0)),
        }
    }

    /// Takes skelview's clip space to this one.
    pub fn clip_from_native(self) -> DMat4 {
        let [near, far] = self.depths();
        from_rows([[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, near - far, far], [0.0, 0.0, 0.0, 1.0]])
    }

    /// The view matrix's factors, left to right. OpenGL's view space is right-handed, so it needs no flip.
    pub fn view_transforms(self, camera: &Camera) -> Vec<Transform> {
        match self {
            Self::Skelview => camera.view_transforms().to_vec(),
            Self::OpenGl => vec![
                Transform::rotate(Axis::X, -camera.phi),
                Transform::rotate(Axis::Z, -90.0 - camera.theta),
                Transform::Translate(-camera.position()),
            ],
        }
    }

    /// The view matrix.
    pub fn view_from_world(self, camera: &Camera) -> DMat4 {
        self.view_transforms(camera).iter().map(Transform::matrix).product()
    }

    /// The projection matrix's factors, left to right: B, and then the lens's warp if it has one.
    pub fn projection_factors(self, lens: Lens, view: &View) -> Vec<Factor> {
        let mut factors = lens.factors(view);
        for (index, factor) in factors.iter_mut().enumerate() {
            let after = if index == 0 { self.clip_from_native() } else { self.view_from_native() };
            factor.matrix = after * factor.matrix * self.view_from_native();
        }
        factors
    }

    /// The projection matrix.
    pub fn clip_from_view(self, lens: Lens, view: &View) -> DMat4 {
        self.projection_factors(lens, view).iter().map(|factor| factor.matrix).product()
    }

    /// As [`Lens::morph`], from this view space to this canonical volume.
    pub fn morph(self, lens: Lens, view: &View, stage: f64) -> DMat4 {
        let flip = self.view_from_native();
        blend(self.projection_factors(lens, view)[0].matrix, flip * lens.warp(view) * flip, stage)
    }
}
