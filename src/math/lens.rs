//! The ways of projecting that the lab compares.

use glam::DMat4;

use super::{Camera, Factor, View, from_rows};

/// A way to write the projection matrix. B is [`View::canonical_from_box`], and P is [`View::box_from_frustum`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lens {
    /// B alone, so size does not depend on depth.
    Orthographic,
    /// w = z/d, where d is the camera's distance. Every point lands on the plane z = d.
    Simple,
    /// B · P, the perspective that keeps the order of depths.
    Full,
    /// B · P/n, where n is the near distance. It gives the same picture, with w = 1 on the near plane.
    FullOverNear,
}

impl Lens {
    /// The one with which this camera draws.
    pub fn of(camera: &Camera) -> Self {
        if camera.orthographic { Self::Orthographic } else { Self::Full }
    }

    /// The matrix that acts before B, scaled so that w = 1 on the plane that it leaves in place.
    pub fn warp(self, view: &View) -> DMat4 {
        match self {
            Self::Orthographic => DMat4::IDENTITY,
            Self::Simple => from_rows([
                [1.0, 0.0, 0.0, 0.0],
                [0.0, 1.0, 0.0, 0.0],
                [0.0, 0.0, 1.0, 0.0],
                [0.0, 0.0, view.camera.distance.recip(), 0.0],
            ]),
            Self::Full | Self::FullOverNear => view.box_from_frustum() * view.near.recip(),
        }
    }

    /// B for this lens, whose box is as wide as the picture is on the plane that the lens leaves in place.
    fn canonical_from_box(self, view: &View) -> DMat4 {
        let orthographic = matches!(self, Self::Orthographic | Self::Simple);
        View { camera: Camera { orthographic, ..view.camera }, ..*view }.canonical_from_box()
    }

    /// The projection matrix's factors, left to right. B is the first.
    pub fn factors(self, view: &View) -> Vec<Factor> {
        let b = Factor::new("B", self.canonical_from_box(view));
        match self {
            Self::Orthographic => vec![b],
            Self::Simple => vec![b, Factor::new("w = z/d", self.warp(view))],
            Self::Full => vec![b, Factor::new("P", view.box_from_frustum())],
            Self::FullOverNear => vec![b, Factor::new("P / n", self.warp(view))],
        }
    }

    /// The projection matrix, which is the product of the [`factors`](Self::factors).
    pub fn clip_from_view(self, view: &View) -> DMat4 {
        self.factors(view).iter().map(|factor| factor.matrix).product()
    }

    /// View space on its way to the box (`stage` 0 to 1) and then to the canonical volume (1 to 2).
    pub fn morph(self, view: &View, stage: f64) -> DMat4 {
        blend(self.canonical_from_box(view), self.warp(view), stage)
    }
}

/// From the identity to `warp` as `stage` goes from 0 to 1, and on to `b · warp` at 2.
pub(super) fn blend(b: DMat4, warp: DMat4, stage: f64) -> DMat4 {
    let toward = |matrix: DMat4, share: f64| DMat4::IDENTITY * (1.0 - share) + matrix * share;
    toward(b, (stage - 1.0).max(0.0)) * toward(warp, stage.min(1.0))
}
