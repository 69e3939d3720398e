//! The command line and the window: the only code that starts a thread, or meets a clock, a signal or a dialog.

#[cfg(target_family = "wasm")]
mod address;
mod cli;
#[cfg(not(target_family = "wasm"))]
mod commands;
mod companions;
mod console;
mod files;
mod governor;
mod load_options;
mod opening;
#[cfg(not(target_family = "wasm"))]
pub mod scripting;
#[cfg(not(target_family = "wasm"))]
mod signals;
mod system;
mod timing;
mod unused_options;
mod values;
mod window;

#[cfg(not(target_family = "wasm"))]
pub use self::commands::main;
pub use self::files::{Files, Finished};
