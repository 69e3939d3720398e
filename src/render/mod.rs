//! Drawing with wgpu. The window, `skelview render` and the tests all use this one renderer.

mod gpu;
mod models;
mod overlay;
mod pipelines;
mod renderer;
mod resources;
mod snapshot;
mod target;
mod uniform;

pub use gpu::Gpu;
pub use overlay::{Overlay, OverlayPainter};
pub use renderer::Renderer;
pub use snapshot::snapshot;
pub use target::Target;

pub use crate::scene::{Quality, Shot};

impl Quality {
    fn samples(self) -> u32 {
        if self == Self::Best { 4 } else { 1 }
    }
}
