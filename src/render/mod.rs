//! Drawing with wgpu. The window, `skelview render` and the tests all use this one renderer.

mod adapters;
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

pub(crate) use adapters::Adapters;
pub use gpu::Gpu;
#[doc(hidden)]
pub use overlay::{Overlay, OverlayPainter};
pub(crate) use pipelines::{FIGURE as FIGURE_SHADER, MESH as MESH_SHADER};
pub use renderer::{DrawStats, Renderer};
pub use snapshot::Snapshots;
pub use target::Target;
