//! Drawing with wgpu. The window, `skelview render` and the tests all use this one renderer.

mod adapters;
mod coverage;
mod culling;
mod draws;
mod figure_pass;
mod gpu;
mod ground;
mod images;
mod lists;
mod materials;
mod matrices;
mod models;
mod overlay;
mod pipelines;
mod recent;
mod renderer;
mod resources;
mod shaders;
mod shadow_area;
mod simplify;
mod snapshot;
mod tables;
mod target;
mod uniform;

#[cfg(not(target_family = "wasm"))]
pub(crate) use adapters::Adapters;
pub use gpu::Gpu;
#[doc(hidden)]
pub use overlay::{Overlay, OverlayPainter};
pub use renderer::{DrawStats, Renderer};
#[doc(hidden)]
pub use shaders::Shader;
pub(crate) use shaders::{FIGURE as FIGURE_SHADER, MESH as MESH_SHADER};
pub(crate) use snapshot::PendingPicture;
pub use snapshot::Snapshots;
pub use target::Target;
