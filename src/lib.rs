//! A real-time GPU viewer for hierarchical skeletons.
//!
#![doc = include_str!("../docs/library.md")]
#![deny(unsafe_code)]
#![warn(missing_docs)]
// Much of what is private to the crate is there for the viewer, and some for the commands, which a browser lacks.
#![cfg_attr(target_family = "wasm", allow(dead_code))]
#![cfg_attr(not(feature = "viewer"), allow(dead_code, unused_imports))]

mod error;
pub mod eval;
pub mod formats;
pub mod limits;
pub mod math;
pub mod rig;
pub mod scene;
mod words;

#[cfg(feature = "viewer")]
mod annotate;
#[cfg(feature = "viewer")]
pub mod output;
#[cfg(feature = "viewer")]
pub mod render;

// The window is no part of the library. These are public only for the program and its tests.
#[cfg(feature = "viewer")]
#[doc(hidden)]
pub mod app;
#[cfg(feature = "viewer")]
#[doc(hidden)]
pub mod editor;
#[cfg(feature = "viewer")]
#[doc(hidden)]
pub mod lab;
#[cfg(feature = "viewer")]
#[doc(hidden)]
pub mod ui;

pub use error::{Argument, Error, ErrorKind, Result, TextPosition};
pub use glam;
