//! From a [`Document`] of [`Figure`]s to what is drawn.
//!
//! A [`Scene`] poses and places a document's figures for one time, and gives the [`RenderScene`] that a renderer draws.
//! Everything here is in the world, which has Z up and is in metres.

mod animation;
mod chain;
mod clip_stats;
mod colors;
mod crowd_layout;
mod document;
mod draw_item;
mod draw_list;
mod figure;
mod floor;
mod framed_nodes;
mod framing;
mod frustum;
mod guides;
mod handles;
mod label;
mod layers;
mod layout;
pub(crate) mod packing;
mod picking;
mod posed_rig;
mod posed_scene;
mod program;
mod render_scene;
mod skeleton;
mod trails;

use std::sync::atomic::{AtomicU64, Ordering};

pub use animation::Animation;
#[doc(hidden)]
pub use chain::{Explanation, ModelFactor, PointTrace, Reading};
pub use clip_stats::ClipStats;
pub(crate) use colors::{AXIS_COLORS, SELECTION_COLOR, side_color};
pub use colors::{Background, Tint};
pub use document::{Document, Layout};
pub(crate) use draw_item::{DrawItem, MeshModel, Model, SkinBone};
pub(crate) use draw_list::{Batch, DrawList, Style};
pub use figure::{Figure, Status};
pub(crate) use floor::{DEEPEST_SINKING, height_in_words};
pub use framing::Framing;
pub(crate) use frustum::{DetailLevel, Frustum};
pub use label::Label;
pub use layers::{Layer, Layers};
pub(crate) use layout::{FloorPath, Grid, JointDistances, Row};
#[doc(hidden)]
pub use picking::Hit;
pub use posed_rig::PosedRig;
pub(crate) use posed_scene::MOST_DETAILED_FIGURES;
pub use posed_scene::Scene;
#[doc(hidden)]
pub use program::{LineOwner, ProgramLine, StackMachine};
pub(crate) use render_scene::Fingerprint;
pub use render_scene::{Environment, Quality, RenderObject, RenderScene};

/// A number that is never given twice. The renderer uploads data again only when its version has changed.
fn new_version() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
