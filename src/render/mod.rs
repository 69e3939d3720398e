//! Drawing with wgpu. The window, `skelview render` and the tests all use this one renderer.

mod gpu;
mod overlay;
mod pipelines;
mod renderer;
mod resources;
mod snapshot;
mod target;
mod uniform;

use glam::DMat4;

pub use gpu::Gpu;
pub use overlay::{Overlay, OverlayPainter};
pub use renderer::Renderer;
pub use snapshot::snapshot;
pub use target::Target;

use crate::math::{Camera, View};
use crate::scene::{Background, DrawList, Scene};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Quality {
    /// No anti-aliasing, coarser meshes and harder shadows: for a software driver while things move.
    Fast,
    Best,
}

impl Quality {
    fn samples(self) -> u32 {
        if self == Self::Best { 4 } else { 1 }
    }
}

/// One picture of a scene.
#[derive(Clone)]
pub struct Shot<'a> {
    pub scene: &'a Scene,
    pub lists: Vec<&'a DrawList>,
    /// Places the lights and the grid.
    pub camera: Camera,
    pub view_from_world: DMat4,
    pub clip_from_view: DMat4,
    pub background: Background,
    pub ground: bool,
    pub selection: Option<usize>,
    pub quality: Quality,
}

impl<'a> Shot<'a> {
    /// At the best quality, on the usual background, with no ground and no selection.
    pub fn new(scene: &'a Scene, lists: Vec<&'a DrawList>, view: &View) -> Self {
        Self {
            scene,
            lists,
            camera: view.camera,
            view_from_world: view.camera.view_from_world(),
            clip_from_view: view.clip_from_view(),
            background: Background::default(),
            ground: false,
            selection: None,
            quality: Quality::Best,
        }
    }
}
