//! A real-time GPU viewer for hierarchical skeletons.
//!
//! Imports point one way: `math ← rig ← eval ← {formats, scene} ← {editor, render} ← ui ← app`.
//!
//! ```
//! use skelview::rig::Edits;
//!
//! let rig = skelview::formats::example("humanoid")?.rig;
//! let edits = Edits::from([(rig.free_joint_named("larm/elbow")?, -90.0)]);
//! let worlds = skelview::eval::evaluate(&rig, &skelview::eval::pose_at(&rig, None, &edits));
//! let hand = worlds[rig.node_named("larm/hand")?].w_axis;
//! assert!((hand.z - 0.255).abs() < 1e-9, "the forearm points straight ahead");
//! # Ok::<(), skelview::Error>(())
//! ```

#![deny(unsafe_code)]

#[cfg(feature = "viewer")]
pub mod app;
#[cfg(feature = "viewer")]
pub mod editor;
mod error;
pub mod eval;
pub mod formats;
pub mod limits;
pub mod math;
#[cfg(feature = "viewer")]
pub mod render;
pub mod rig;
pub mod scene;
#[cfg(feature = "viewer")]
pub mod ui;
mod words;

pub use error::{Error, Place, Result};
pub use glam;
