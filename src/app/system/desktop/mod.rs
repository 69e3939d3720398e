//! Threads, the system's dialogs, and the user's own folders.

mod choosing;
mod kept_work;
mod settings;
mod tasks;
mod watching;

pub use self::choosing::choose;
pub use self::kept_work::{FoundWork, WorkStore};
pub use self::settings::{read_settings, write_settings};
pub use self::tasks::{spawn, spawn_each, wait_for};
pub use self::watching::Watcher;
