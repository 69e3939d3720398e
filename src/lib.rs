//! A real-time GPU viewer for hierarchical skeletons.
//!
#![doc = include_str!("../docs/library.md")]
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

pub use error::{Argument, Error, ErrorKind, Place, Result};
pub use glam;
