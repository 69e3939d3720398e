//! What the window needs of the system under it. The desktop and the browser each give the same names.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;

use std::path::PathBuf;

#[cfg(target_family = "wasm")]
pub use self::browser::*;
#[cfg(not(target_family = "wasm"))]
pub use self::desktop::*;

/// What comes of asking the user for files, or for a name to save under.
pub enum Answer {
    /// There are none if the user has cancelled.
    Paths(Vec<PathBuf>),
    /// The window must ask for itself, starting from this text.
    NoDialog(String),
    #[cfg_attr(not(target_family = "wasm"), expect(dead_code, reason = "a desktop's dialog tells of no failure"))]
    Failed(crate::Error),
}
