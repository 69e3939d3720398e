//! Drawing with wgpu. The window, `skelview render` and the tests all use this one renderer.

mod draws;
mod gpu;
mod instances;
mod lists;
mod models;
mod overlay;
mod pipelines;
mod renderer;
mod resources;
mod simplify;
mod snapshot;
mod target;
mod uniform;

pub use gpu::Gpu;
pub use overlay::{Overlay, OverlayPainter};
pub use renderer::{DrawStats, Renderer};
pub use snapshot::{snapshot, snapshot_in_steps};
pub use target::Target;

pub use crate::scene::{Quality, RenderScene};

impl Quality {
    fn samples(self) -> u32 {
        if self == Self::Best { 4 } else { 1 }
    }
}

/// Whether to keep what was last used in that picture. A window may draw a few views in turn.
fn is_recent(last_used: u64, now: u64) -> bool {
    last_used + 4 > now
}
