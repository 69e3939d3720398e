//! The ways of projecting that the lab compares.

use glam::DMat4;

use super::{Camera, Factor, View, from_rows};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lens {
    Orthographic,
    /// w = z/d, where d is the camera's distance. Every point lands on the plane z = d.
    Simple,
    Full,
    FullOverNear,
}

impl Lens {
    pub fn of(camera: &Camera) -> Self {
        if camera.orthographic { Self::Orthographic } else { Self::Full }
    }

    /// The matrix that comes before B, which gives w = 1 on the plane that it leaves in place.
    pub fn warp(self, view: &View) -> DMat4 {
        match self {
            Self::Orthographic => DMat4::IDENTITY,
            Self::Simple => {
                let [x, y, z, _] = super::rows(DMat4::IDENTITY);
                from_rows([x, y, z, [0.0, 0.0, view.camera.distance.recip(), 0.0]])
            }
            Self::Full | Self::FullOverNear => view.box_from_frustum() * view.near.recip(),
        }
    }

    /// The projection matrix's factors, left to right. B is the first.
    pub fn factors(self, view: &View) -> Vec<Factor> {
        let orthographic = matches!(self, Self::Orthographic | Self::Simple);
        let b = Factor::new("B", View { camera: Camera { orthographic, ..view.camera }, ..*view }.canonical_from_box());
        match self {
            Self::Orthographic => vec![b],
            Self::Simple => vec![b, Factor::new("w = z/d", self.warp(view))],
            Self::Full => vec![b, Factor::new("P", view.box_from_frustum())],
            Self::FullOverNear => vec![b, Factor::new("P / n", self.warp(view))],
        }
    }

    pub fn clip_from_view(self, view: &View) -> DMat4 {
        self.factors(view).iter().map(|factor| factor.matrix).product()
    }

    /// View space on its way to the box (`stage` 0 to 1) and then to the canonical volume (1 to 2).
    pub fn morph(self, view: &View, stage: f64) -> DMat4 {
        let toward = |matrix: DMat4, share: f64| DMat4::IDENTITY * (1.0 - share) + matrix * share;
        toward(self.factors(view)[0].matrix, (stage - 1.0).max(0.0)) * toward(self.warp(view), stage.min(1.0))
    }
}
