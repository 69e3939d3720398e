//! How far a long job has come, and whether it should stop.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use crate::Result;
use crate::error::bail;

/// What a load or an export is doing, for another thread to show.
#[derive(Debug, Clone, Default)]
pub struct Progress {
    state: Arc<Mutex<(String, f32)>>,
    is_cancelled: Arc<AtomicBool>,
}

impl Progress {
    /// The stage, and the share of the whole that is done.
    pub fn get(&self) -> (String, f32) {
        self.state.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn set(&self, stage: &str, share: f32) {
        *self.state.lock().unwrap_or_else(PoisonError::into_inner) = (stage.to_owned(), share);
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    /// Setting it cancels the work, which a signal's handler can do.
    pub fn cancel_flag(&self) -> Arc<AtomicBool> {
        self.is_cancelled.clone()
    }

    /// Fails once the work has been cancelled.
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled.load(Ordering::Relaxed) {
            bail!(kind: Interrupted, "this was interrupted, so nothing was written");
        }
        Ok(())
    }

    /// The same, and reports the item that comes next.
    pub fn step(&self, stage: &str, index: usize, count: usize) -> Result<()> {
        self.check()?;
        self.set(&format!("{stage} {} of {count}", index + 1), index as f32 / count as f32);
        Ok(())
    }

    /// Reading the file itself counts as the first fifth.
    pub(super) fn item(&self, stage: &str, index: usize, count: usize) {
        self.set(&format!("{stage} {} of {count}", index + 1), 0.2 + 0.7 * index as f32 / count as f32);
    }
}
